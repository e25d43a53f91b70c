"""Simulated participants, for cohorts and plans. Each has their own parameters, and the noises that a fit allows for.

measured = sign · prediction + offset + drift + motor noise
next drift = 0.8 · drift + planning noise

The drift and the motor noise move the cursor too, and so are learned from.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from reachlab.models.errors import InputError
from reachlab.models.fields import Array, Records
from reachlab.models.parameters import Parameter
from reachlab.models.progress import Progress, part_of, unreported
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Group
from reachlab.models.study.values import batch_of, model_in
from reachlab.models.study.view import Population
from reachlab.models.trials.sampling import in_order
from reachlab.models.trials.schedule import schedule_of
from reachlab.models.trials.simulation import run_batch, verified

if TYPE_CHECKING:
    import pandas as pd

MAX_ROWS = 5_000_000
_STEPS_AT_ONCE = 50_000


@dataclass(frozen=True, eq=False)
class Cohort:
    group: Group
    parameters: Records
    """Each participant's true values."""
    hand: Array
    """The measure, (participants, steps): the prediction with the paradigm's sign, plus motor noise. NaN on a step
    that gives none."""

    @property
    def mean(self) -> Array:
        return self.hand.mean(axis=0)

    @property
    def standard_error(self) -> Array:
        """NaN for a single participant."""
        people, steps = self.hand.shape
        return self.hand.std(axis=0, ddof=1) / np.sqrt(people) if people > 1 else np.full(steps, np.nan)


class Chance(Protocol):
    """Where the random numbers of some people come from."""

    def normals(self, width: int) -> Array:
        """(people, width)"""

    def seeds(self) -> list[int]:
        """One for each person's run of a learner that samples."""


class EachTheirOwn:
    """A stream for each person, so that a larger cohort begins with the smaller."""

    def __init__(self, count: int, *seed: int) -> None:
        self._streams = [np.random.default_rng([*seed, person]) for person in range(count)]

    def normals(self, width: int) -> Array:
        return np.array([each.standard_normal(width) for each in self._streams])

    def seeds(self) -> list[int]:
        return [int(each.integers(2**62)) for each in self._streams]


class AllAtOnce:
    """Quick, for thousands of people. One seed gives the same people on lanes of any length.

    In `mirrored` pairs, the second of each has the opposite luck, which cancels most of the error in their mean.
    """

    def __init__(self, count: int, *seed: int, mirrored: bool = False) -> None:
        self._count, self._seed, self._mirrored = count, seed, mirrored
        self._turns = 0

    def normals(self, width: int) -> Array:
        random, self._turns = np.random.default_rng([*self._seed, self._turns]), self._turns + 1
        drawn = random.standard_normal((width, self._count // 2 if self._mirrored else self._count)).T
        return np.vstack([drawn, -drawn]) if self._mirrored else drawn

    def seeds(self) -> list[int]:
        return list(range(self._count))


def simulate_people(
    group: Group, model: Model, people: Population, chance: Chance, seed: int = 0, report: Progress = unreported
) -> Cohort:
    """As many participants as `chance` has. `seed` is that of a learner that samples."""
    return _on_lane(group, model, people, _Luck.drawn(model, people, chance, group.steps), seed, report)


def simulate_same_people(groups: Sequence[Group], model: Model, people: Population, chance: Chance) -> list[Cohort]:
    """The same participants on each lane, with the same noise on each step."""
    luck = _Luck.drawn(model, people, chance, max(group.steps for group in groups))
    return [_on_lane(group, model, people, luck) for group in groups]


class _Luck(NamedTuple):
    """All that chance decides about some people, whatever their lane."""

    shifts: Array
    """(people, parameters that vary), in SDs."""
    seeds: list[int]
    noise: Array
    offsets: Array | float

    @classmethod
    def drawn(cls, model: Model, people: Population, chance: Chance, steps: int) -> "_Luck":
        shifts, seeds = chance.normals(sum(each.varies for each in model.learner.parameters)), chance.seeds()
        noise = _noise(people, chance, steps)
        return cls(shifts, seeds, noise, people.offset * chance.normals(1) if people.offset else 0.0)


def _on_lane(
    group: Group, model: Model, people: Population, luck: _Luck, seed: int = 0, report: Progress = unreported
) -> Cohort:
    model = model_in(group, model)
    schedule, learner, sign = schedule_of(group), model.learner, group.paradigm.sign
    records, hand = _varied_people(model, people, luck.shifts), luck.noise[:, : len(schedule)].copy()
    if learner.samples:  # each is one run, whose observations already hold the model's own motor noise
        runs = in_order(learner, seed, ((schedule, *each) for each in zip(records, luck.seeds, strict=True)))
        for person, run in enumerate(runs):
            hand[person] += sign * run[learner.outputs.index("prediction")]
            report((person + 1) / len(hand))
    else:
        batch = max(_STEPS_AT_ONCE // len(schedule), 1)
        for some in (slice(first, first + batch) for first in range(0, len(hand), batch)):
            result = run_batch(learner, schedule, records[some], slips=-sign * hand[some])
            hand[some] += sign * verified(model, group, result)["prediction"]
            report(min(some.stop / len(hand), 1))
    hand += luck.offsets
    hand[:, ~schedule.measured] = np.nan
    return Cohort(group, records, hand)


def simulate_cohort(
    group: Group, model: Model, population: Population, seed: int = 0, stream: int = 0, report: Progress = unreported
) -> Cohort:
    """One group's participants. Each `stream` gives other people, and a larger cohort begins with the smaller."""
    _within_limit(population.participants * group.steps)
    return simulate_people(group, model, population, EachTheirOwn(population.participants, seed, stream), seed, report)


def simulate_cohorts(
    groups: Sequence[Group], model: Model, population: Population, seed: int = 0, report: Progress = unreported
) -> list[Cohort]:
    """A cohort for each group. The seed and a group's name decide who its people are."""
    if not any(schedule_of(group).measured.any() for group in groups):
        raise InputError("nothing would be measured; add channel trials, which give the adaptation index")
    _within_limit(population.participants * sum(group.steps for group in groups))
    return [
        simulate_cohort(
            group, model, population, seed, zlib.crc32(group.name.encode()), part_of(report, done, len(groups))
        )
        for done, group in enumerate(groups)
    ]


def data_table(cohorts: list[Cohort]) -> "pd.DataFrame":
    """A row for each participant and step: the columns of `reach_rows`, and those of the design if any is used."""
    import pandas as pd

    from reachlab.models.data.writing import reach_rows
    from reachlab.models.trials.run import design_columns, design_of

    design = design_of(each.group for each in cohorts)
    parts, numbers = [], count(1)
    for each in cohorts:
        schedule, names = schedule_of(each.group), [f"sim{next(numbers):03}" for _ in each.hand]
        parts.append(reach_rows(each.group.name, schedule, names, each.hand, True, design_columns(schedule, design)))
    return pd.concat(parts, ignore_index=True)


def _noise(people: Population, chance: Chance, steps: int) -> Array:
    """(people, steps): how far the hand strays from its aim."""
    noise = np.multiply(people.noise, chance.normals(steps), order="C")
    sizes = np.exp((people.noise_spread or 0) * chance.normals(2))
    noise *= sizes[:, :1]
    if people.planning_noise:
        from scipy.signal import lfilter  # these are slow to import, and most cohorts do without

        from reachlab.models.fit.likelihood import DRIFT_RETENTION

        noise += sizes[:, 1:] * lfilter([people.planning_noise], [1, -DRIFT_RETENTION], chance.normals(steps))
    return noise


def _varied_people(model: Model, people: Population, normals: Array) -> Records:
    drawn = [each for each in model.learner.parameters if each.varies]
    shifts = normals * [people.spreads.get(each.name, people.spread) for each in drawn]
    return np.broadcast_to(batch_of(model, _varied(model, drawn, shifts)), len(shifts)).copy()


def _varied(model: Model, parameters: list[Parameter], shifts: Array) -> dict[str, Array]:
    """The fitted parameters, moved by `shifts` in log odds, so that none leaves its range."""
    varied = {}
    for parameter, shift in zip(parameters, shifts.T, strict=True):
        value = model.parameters[parameter.name]
        if parameter.fitted and value is not None and parameter.scale in ("linear", "log"):
            below, above = (value - parameter.low) * np.exp(shift), parameter.high - value
            moved = parameter.low + (parameter.high - parameter.low) * below / (below + above)
            if model.parameters.get(parameter.overridden_by or "") is None:
                varied[parameter.name] = np.where(shift, np.clip(moved, parameter.low, parameter.high), value)
    return varied


def _within_limit(rows: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"{rows:,} steps over all participants; the limit is {MAX_ROWS:,}")
