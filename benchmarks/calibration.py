"""How often verdicts, intervals and group differences are right, in simulated studies.

    python -m benchmarks.calibration [--studies N] [--seed N] [--cases 0,3]

Each study draws its own design of a kind, and its own people, who learn from their own scatter. Those with one or two
rates are simulated here by a loop of their own, with planning noise in the state that lasts. The others come from the
engine, with a drift in their slips. Neither is the model that is fitted.
"""

import argparse
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter
from scipy.special import expit, logit

import reachlab
from reachlab.models.data.recordings import Data, Recording
from reachlab.models.fields import Array
from reachlab.models.paradigms import FORCE_FIELD, ROTATION
from reachlab.models.study.values import batch_of
from reachlab.models.trials.engine import engine_of
from reachlab.models.trials.schedule import Schedule, schedule_of

RATES = {
    "single_rate": {"retention": 0.97, "rate": 0.15},
    "two_rate": {"slow_retention": 0.995, "slow_rate": 0.04, "fast_retention": 0.7, "fast_rate": 0.25},
}
"""The typical person's values. They are not the defaults, on which the priors are centred."""
_AWAY_FROM_DEFAULTS = 0.3
"""For the other learners, the SD in log odds by which each study's typical values are drawn."""
Blocks = tuple[reachlab.Block, ...]
_block = partial(reachlab.Block, effector="arm", rotation=0)


def _reversal(random: Generator) -> Blocks:
    size, first, taught, turned, last = random.integers((20, 15, 80, 8, 20), (46, 41, 161, 21, 51)).tolist()
    learning = _block(rotation=size, steps=taught), _block(rotation=-size, steps=turned)
    return _block(steps=first), *learning, _block(steps=last, feedback="clamp", clamp=0)


def _washout(random: Generator) -> Blocks:
    size, first, taught, last = random.integers((20, 15, 60, 30), (46, 41, 141, 81)).tolist()
    return _block(steps=first), _block(rotation=size, steps=taught), _block(steps=last)


def _clamps(random: Generator) -> Blocks:
    sizes, steps = random.permutation(random.integers((2, 10, 45), (6, 21, 91))).tolist(), int(random.integers(30, 51))
    pairs = ((_block(steps=steps, feedback="clamp", clamp=size), _block(steps=20)) for size in sizes)
    return _block(steps=15), *(block for pair in pairs for block in pair)


def _probes(random: Generator) -> Blocks:
    size, taught, probed, passes = random.integers((25, 12, 2, 4), (61, 25, 6, 7)).tolist()
    one = _block(rotation=size, steps=taught), _block(steps=probed, aim=False, feedback="none")
    return _block(steps=25), *one * passes, _block(steps=30)


def _relearning(random: Generator) -> Blocks:
    size, first, taught, washed, again = random.integers((25, 10, 40, 8, 30), (61, 31, 91, 31, 61)).tolist()
    learning = _block(rotation=size, steps=taught), _block(steps=washed), _block(rotation=size, steps=again)
    return _block(steps=first), *learning, _block(steps=20, feedback="none")


def _staircase(random: Generator) -> Blocks:
    count, steps = random.integers((6, 12), (11, 31)).tolist()
    sizes = random.choice([-30, -15, 0, 15, 30, 45], count).tolist()
    return _block(steps=15), _block(rotation=30, steps=steps), *(_block(rotation=size, steps=steps) for size in sizes)


def _channels(random: Generator) -> Blocks:
    """In a force field, where only the channel trials are measured."""
    every, first, taught, turned, last = random.integers((4, 4, 18, 10, 30), (8, 9, 31, 21, 81)).tolist()

    def stretch(field: int) -> Blocks:
        return _block(rotation=field, steps=every - 1), _block(steps=1, feedback="channel")

    reversal = _block(rotation=-1, steps=turned), _block(steps=last, feedback="channel")
    return *stretch(0) * first, *stretch(1) * taught, *reversal


DESIGNS: dict[str, Callable[[Generator], tuple]] = {
    "`rebound`": lambda _: reachlab.load("rebound").groups[0].sequence,
    "reversal": _reversal,
    "washout": _washout,
    "clamps": _clamps,
    "probes": _probes,
    "channels": _channels,
    "relearning": _relearning,
    "staircase": _staircase,
}


class Case(NamedTuple):
    truth: str
    rival: str
    design: str
    people: int
    spread: float = 0.5
    planning: float = 0.5
    besides: str = ""
    """"tails": heavy ones, and 5% of reaches missing; "wild": 1% of reaches go anywhere; "aims": they are reported."""


CASES = (
    Case("two_rate", "single_rate", "`rebound`", 20, planning=1),
    Case("two_rate", "single_rate", "reversal", 20, 0.8, besides="tails"),
    Case("two_rate", "single_rate", "reversal", 20, besides="wild"),
    Case("two_rate", "single_rate", "channels", 20),
    Case("two_rate", "single_rate", "relearning", 20),
    Case("two_rate", "single_rate", "staircase", 20, besides="wild"),
    Case("two_rate", "single_rate", "reversal", 60, besides="tails"),
    Case("two_rate", "single_rate", "reversal", 6),
    Case("single_rate", "two_rate", "`rebound`", 20, 0.2, 0),
    Case("single_rate", "two_rate", "reversal", 20, 0.8, besides="wild"),
    Case("single_rate", "two_rate", "channels", 20),
    Case("single_rate", "two_rate", "relearning", 20, planning=1),
    Case("single_rate", "two_rate", "staircase", 6, 0.8, besides="tails"),
    Case("single_rate", "two_rate", "washout", 60, planning=1, besides="tails"),
    Case("single_rate", "two_rate", "reversal", 6),
    Case("pea", "premo", "clamps", 20, besides="tails"),
    Case("premo", "pea", "clamps", 20, besides="tails"),
    Case("pea", "premo", "washout", 20),
    Case("premo", "pea", "washout", 20),
    Case("competition", "two_rate", "washout", 20, besides="aims"),
    Case("two_rate", "competition", "reversal", 20, besides="aims"),
    Case("competition", "two_rate", "probes", 20, besides="tails"),
    Case("competition", "two_rate", "reversal", 20),
)


def study(case: Case, random: Generator) -> tuple[Data, dict[str, float]]:
    """Two equal groups, with 3° of execution noise and offsets with an SD of 1°, and their typical values."""
    paradigm = FORCE_FIELD if case.design == "channels" else ROTATION
    lane = reachlab.Group(name="a", sequence=DESIGNS[case.design](random), paradigm=paradigm)
    schedule, shape = schedule_of(lane), (case.people, lane.steps)
    slips = 3 * (random.standard_t(3, shape) / np.sqrt(3) if case.besides == "tails" else random.standard_normal(shape))
    simulate = _by_own_loop if case.truth in RATES else _by_engine
    typical, hand, aims = simulate(case, schedule, slips, random)
    hand += paradigm.scale * random.standard_normal((case.people, 1))
    if case.besides == "wild":
        hand = np.where(random.random(shape) < 0.01, random.uniform(-180, 180, shape), hand)
    hand[~schedule.measured | (random.random(shape) < (0.05 if case.besides == "tails" else 0))] = np.nan
    aims = aims + 2 * random.standard_normal(shape) if case.besides == "aims" else None
    everyone = Recording("", lane, tuple(map(str, range(case.people))), hand, aim_report=aims)
    halves = zip("ab", np.split(np.arange(case.people), 2), strict=True)
    groups = (replace(everyone.among(rows), group=g, lane=lane.model_copy(update={"name": g})) for g, rows in halves)
    return Data(tuple(groups), simulated=True), typical


Simulated = tuple[dict[str, float], Array, Array]
"""The typical values, what is measured, and the aims."""


def _by_own_loop(case: Case, schedule: Schedule, slips: Array, random: Generator) -> Simulated:
    typical, scale = np.array(list(RATES[case.truth].values())), schedule.paradigm.scale
    own = expit(logit(typical) + case.spread * random.standard_normal((case.people, len(typical))))
    done, state = scale * slips, np.zeros((case.people, len(typical) // 2))
    for t, step in enumerate(schedule.steps):
        done[:, t] += state.sum(axis=1)
        error = np.full(case.people, step["clamp"]) if step["clamped"] else step["rotation"] - done[:, t]
        state = own[:, ::2] * state + own[:, 1::2] * error[:, None] * np.isfinite(step["blur"])
        state[:, 0] += scale * case.planning * random.standard_normal(case.people)
    return RATES[case.truth], schedule.paradigm.sign * done, 0 * done


def _by_engine(case: Case, schedule: Schedule, slips: Array, random: Generator) -> Simulated:
    model, typical, own = reachlab.Model(name=case.truth), {}, {}
    for p in (p for p in model.learner.parameters if p.fitted):
        middle = logit((np.array(p.default) - p.low) / (p.high - p.low)) + _AWAY_FROM_DEFAULTS * random.normal()
        values = p.low + (p.high - p.low) * expit(middle + case.spread * np.append(0, random.normal(size=case.people)))
        typical[p.name], own[p.name] = float(values[0]), values[1:]
    slips = slips + lfilter([case.planning], [1, -0.95], random.standard_normal(slips.shape))
    outputs = model.learner.outputs
    engine_of(model.learner).run(schedule, batch_of(model, own), out := np.empty((len(outputs), *slips.shape)), slips)
    return typical, slips - out[1], -out[outputs.index("explicit")] if "explicit" in outputs else 0 * slips


@dataclass
class Tally:
    """Counts of studies."""

    studies: int = 0
    right: int = 0
    wrong: int = 0
    unconverged: int = 0
    groups_differ: int = 0
    misses: int = 0
    """The true learner failed a check of itself."""
    covered: dict[str, int] = field(default_factory=dict)


def tally(case: Case, seeds: Iterable[Generator]) -> Tally:
    found = Tally()
    for random in seeds:
        data, typical = study(case, random)
        result = reachlab.fit(data, [case.truth, case.rival])
        fit, checks = result.populations[case.truth], result.checks_by_model[case.truth]
        found.studies += 1
        found.right += result.winner == case.truth
        found.wrong += result.winner == case.rival
        found.unconverged += bool(result.judged.unconverged)
        found.groups_differ += any(each.p < 0.05 for each in fit.differences)
        found.misses += any(each.fails(len(checks), result.paradigm.scale) for each in checks)
        intervals = fit.typical()
        for name, value in typical.items():
            inside = name in intervals and intervals[name].low <= value <= intervals[name].high
            found.covered[name] = found.covered.get(name, 0) + inside
    return found


def row(case: Case, found: Tally) -> str:
    def share(count: int) -> str:
        return f"{100 * count / found.studies:.0f}"

    who = f"`{case.truth}`", f"`{case.rival}`", case.design, case.people, case.spread, f"{case.planning:g}°"
    counts = map(share, (found.right, found.wrong, found.unconverged, found.groups_differ, found.misses))
    cells = (*who, case.besides, *counts, ", ".join(map(share, found.covered.values())))
    return f"| {' | '.join(map(str, cells))} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--studies", type=int, default=100, help="for each row")
    parser.add_argument("--seed", type=int, default=2031)
    parser.add_argument("--cases", default=",".join(map(str, range(len(CASES)))), help="the rows, counted from 0")
    given = parser.parse_args()
    heads = "truth, rival, design, people, spread, planning noise, besides, right, wrong, no convergence, groups differ"
    print(f"| {heads.replace(',', ' |')} | misses | covered |\n{'| --- ' * 13}|")
    for number in map(int, given.cases.split(",")):
        seeds = (np.random.default_rng([given.seed, number, each]) for each in range(given.studies))
        print(row(CASES[number], tally(CASES[number], seeds)), flush=True)
