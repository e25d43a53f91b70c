"""The search for a schedule. Run as a module, it prints the gaps that the manual gives, over 20 seeds."""

import statistics
from collections.abc import Iterator
from functools import partial

import reachlab
from benchmarks.timing import Row, timed
from reachlab.models.fit.matching import match

PAIR = (reachlab.Model(name="two_rate"), reachlab.Model(name="single_rate"))


def measure() -> Iterator[Row]:
    short = timed(partial(reachlab.design, PAIR, steps=164), 3)
    refit = timed(partial(match, reachlab.load("rebound"), PAIR[1], PAIR[0]), 9)
    yield Row("Python: `design`, `two_rate` against `single_rate`, 164 steps", short, "1,000 times Match", 1000 * refit)
    long = timed(partial(reachlab.design, PAIR, steps=2000), 1)
    yield Row("Python: `design` of 2,000 steps", long, "164 steps, times 2,000 / 164", short * 2000 / 164)


if __name__ == "__main__":
    ratios = sorted(reachlab.design(PAIR, steps=164, seed=seed).ratio or 0 for seed in range(20))
    print(f"{ratios[0]:.2f} to {ratios[-1]:.2f} times rebound's gap, with a median of {statistics.median(ratios):.2f}")
