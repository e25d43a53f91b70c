"""How often verdicts, intervals and group differences are right, in simulated studies.

    python -m benchmarks.calibration [verdicts] [pairs] [--studies N] [--seed N]

Each study draws its own design of a kind, and its own people. Those with one or two rates are simulated here by a loop
of their own, with planning noise in the state that lasts. The others come from the engine, with a drift in their slips.
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter
from scipy.special import expit, logit

import reachlab
from reachlab.models.data.recordings import Data, Recording
from reachlab.models.fields import Array
from reachlab.models.fitting.fits import entrants_of
from reachlab.models.fitting.verdict import Verdict
from reachlab.models.study.batches import batch_of
from reachlab.models.trials.engine import engine_of
from reachlab.models.trials.schedule import schedule_of

TRUTHS = {
    "single_rate": {"retention": 0.98, "rate": 0.1},
    "two_rate": {"slow_retention": 0.992, "slow_rate": 0.02, "fast_retention": 0.59, "fast_rate": 0.21},
}
Blocks = tuple[reachlab.Block, ...]
_arm = partial(reachlab.Block, effector="arm", rotation=0)


def _reversal(random: Generator) -> Blocks:
    size, first, taught, turned, last = random.integers((20, 15, 80, 8, 20), (46, 41, 161, 21, 51)).tolist()
    learning = _arm(rotation=size, steps=taught), _arm(rotation=-size, steps=turned)
    return _arm(steps=first), *learning, _arm(steps=last, feedback="clamp", clamp=0)


def _washout(random: Generator) -> Blocks:
    size, first, taught, last = random.integers((20, 15, 60, 30), (46, 41, 141, 81)).tolist()
    return _arm(steps=first), _arm(rotation=size, steps=taught), _arm(steps=last)


def _clamps(random: Generator) -> Blocks:
    sizes, steps = random.permutation(random.integers((2, 10, 45), (6, 21, 91))).tolist(), int(random.integers(30, 51))
    pairs = ((_arm(steps=steps, feedback="clamp", clamp=size), _arm(steps=20)) for size in sizes)
    return _arm(steps=15), *(block for pair in pairs for block in pair)


def _probes(random: Generator) -> Blocks:
    size, taught, probed, passes = random.integers((25, 12, 2, 4), (61, 25, 6, 7)).tolist()
    one = _arm(rotation=size, steps=taught), _arm(steps=probed, aim=False, feedback="none")
    return _arm(steps=25), *one * passes, _arm(steps=30)


DESIGNS: dict[str, Callable[[Generator], tuple]] = {
    "`rebound`": lambda _: reachlab.load("rebound").groups[0].sequence,
    "reversal": _reversal,
    "washout": _washout,
    "clamps": _clamps,
    "probes": _probes,
}


class Case(NamedTuple):
    truth: str
    rival: str
    design: str
    people: int
    spread: float
    planning: float
    messy: bool
    """Whether the noise has heavy tails, and 5% of reaches are missing."""


VERDICTS = (
    Case("two_rate", "single_rate", "`rebound`", 60, 0.5, 1.0, True),
    Case("two_rate", "single_rate", "`rebound`", 20, 0.5, 1.0, False),
    Case("two_rate", "single_rate", "reversal", 60, 0.5, 0.7, True),
    Case("two_rate", "single_rate", "reversal", 20, 0.8, 0.3, True),
    Case("single_rate", "two_rate", "washout", 60, 0.5, 1.0, True),
    Case("single_rate", "two_rate", "reversal", 20, 0.8, 0.5, True),
    Case("single_rate", "two_rate", "`rebound`", 20, 0.2, 0.0, False),
)
PAIRS = (
    Case("pea", "premo", "clamps", 20, 0.5, 0.5, True),
    Case("premo", "pea", "clamps", 20, 0.5, 0.5, True),
    Case("premo", "pea", "washout", 20, 0.5, 0.5, True),
    Case("pea", "premo", "washout", 20, 0.5, 0.5, True),
    Case("competition", "two_rate", "probes", 20, 0.5, 0.5, True),
    Case("two_rate", "competition", "probes", 20, 0.5, 0.5, True),
    Case("competition", "two_rate", "reversal", 20, 0.5, 0.5, True),
)


def study(case: Case, random: Generator) -> Data:
    """Two equal groups, with 3° of execution noise and offsets with an SD of 1°."""
    lane = reachlab.Group(name="a", sequence=DESIGNS[case.design](random))
    shape = (case.people, lane.steps)
    slips = 3 * (random.standard_t(3, shape) / np.sqrt(3) if case.messy else random.standard_normal(shape))
    simulate = _by_own_loop if {case.truth, case.rival} == set(TRUTHS) else _by_engine
    hand = simulate(case, lane, slips, random) + random.standard_normal((case.people, 1))
    hand[random.random(shape) < (0.05 if case.messy else 0)] = np.nan
    return Data(
        tuple(
            Recording(name, lane.model_copy(update={"name": name}), tuple(f"{name}{n}" for n in range(len(h))), h)
            for name, h in zip("ab", np.split(hand, 2), strict=True)
        ),
        simulated=True,
    )


def _by_own_loop(case: Case, lane: reachlab.Group, slips: Array, random: Generator) -> Array:
    typical = np.array(list(TRUTHS[case.truth].values()))
    own = expit(logit(typical) + case.spread * random.standard_normal((case.people, len(typical))))
    hand, state = slips.copy(), np.zeros((case.people, len(typical) // 2))
    for t, step in enumerate(schedule_of(lane).steps):
        hand[:, t] -= state.sum(axis=1)
        error = np.full(case.people, step["clamp"]) if step["clamped"] else step["rotation"] + hand[:, t]
        state = own[:, ::2] * state + own[:, 1::2] * error[:, None]
        state[:, 0] += case.planning * random.standard_normal(case.people)
    return hand


def _by_engine(case: Case, lane: reachlab.Group, slips: Array, random: Generator) -> Array:
    model, own = reachlab.Model(name=case.truth), {}
    for p in (p for p in model.learner.parameters if p.fitted):
        value, apart = np.array(p.default), case.spread * random.standard_normal(case.people)
        own[p.name] = expit(logit(value) + apart) if p.high == 1 else value * np.exp(apart)
    slips = slips + lfilter([case.planning], [1, -0.95], random.standard_normal(slips.shape))
    engine_of(model.learner).run(schedule_of(lane), batch_of(model, own), out := np.empty((2, *slips.shape)), slips)
    return slips - out[1]


def row(case: Case, seeds: Iterator[Generator]) -> str:
    truths = TRUTHS[case.truth] if case in VERDICTS else {}
    winners, twins, differ, covered = [], 0, 0, np.zeros(len(truths), int)
    for random in seeds:
        models = [reachlab.Model(name=name) for name in (case.truth, case.rival)]
        entrants = entrants_of(models, study(case, random).recordings)
        verdict, people = Verdict(entrants), entrants[0]
        winners.append(verdict.winner)
        twins += verdict.twin is not None
        differ += any(each.p < 0.05 for each in people.differences())
        for index, (name, value) in enumerate(truths.items()):
            _, low, high = people.typical(name)
            covered[index] += low is not None and high is not None and low <= value <= high
    who = f"`{case.truth}`", case.design, case.people, case.spread, f"{case.planning:g}°", "yes" if case.messy else "no"
    last = ", ".join(map(str, covered)) if truths else twins
    counts = len(winners), winners.count(case.truth), winners.count(case.rival), differ, last
    return f"| {' | '.join(map(str, (*who, *counts)))} |"


def table(cases: tuple[Case, ...], last: str, studies: int, seed: int) -> Iterator[str]:
    yield f"| truth | design | people | spread | planning noise | tails, gaps | studies | right | wrong | groups differ | {last} |"  # noqa: E501
    yield "| --- " * 11 + "|"
    for number, case in enumerate(cases):
        yield row(case, (np.random.default_rng([seed, len(last), number, each]) for each in range(studies)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("tables", nargs="*", default=["verdicts", "pairs"])
    parser.add_argument("--studies", type=int, default=60, help="for each row; pairs get a third as many")
    parser.add_argument("--seed", type=int, default=2029)
    given = parser.parse_args()
    tables = {"verdicts": (VERDICTS, "covered", given.studies), "pairs": (PAIRS, "one model", given.studies // 3)}
    for name in given.tables:
        for line in table(*tables[name], given.seed):
            print(line, flush=True)
