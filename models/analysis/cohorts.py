"""Simulated participants: each has parameters of their own, and a hand that strays from where it was aimed."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from reachlab.models.errors import InputError
from reachlab.models.fields import Array, Records
from reachlab.models.parameters import Parameter
from reachlab.models.progress import Report, part_of, unreported
from reachlab.models.study.batches import batch_of
from reachlab.models.study.experiment import Model
from reachlab.models.study.group_values import model_in
from reachlab.models.study.sequence import Group
from reachlab.models.study.views.explore import Population
from reachlab.models.trials.sampling import in_order
from reachlab.models.trials.schedule import schedule_of
from reachlab.models.trials.simulation import run_batch, verified

if TYPE_CHECKING:
    import pandas as pd

MAX_ROWS = 5_000_000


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


def simulate_cohort(
    group: Group, model: Model, population: Population, seed: int = 0, stream: int = 0, report: Report = unreported
) -> Cohort:
    """One group's participants. Each `stream` gives other people, and a larger cohort begins with the smaller."""
    model = model_in(group, model)
    schedule, learner, sign = schedule_of(group), model.learner, group.paradigm.sign
    _within_limit(population.participants * len(schedule))
    draws = [np.random.default_rng([seed, stream, person]) for person in range(population.participants)]
    people = varied_people(model, population.spread, draws)
    numbers = [int(draw.integers(2**62)) for draw in draws]
    hand = np.array([population.noise * draw.standard_normal(len(schedule)) for draw in draws])

    if learner.samples:  # each is one run, whose observations already hold the model's own motor noise
        runs = in_order(learner, seed, ((schedule, *each) for each in zip(people, numbers, strict=True)))
        predictions = (run[learner.outputs.index("prediction")] for run in runs)
    else:
        alone = (run_batch(learner, schedule, people[i, ...], slips=-sign * hand[i : i + 1]) for i in range(len(hand)))
        predictions = (verified(model, group, result)["prediction"] for result in alone)
    for person, prediction in enumerate(predictions):
        hand[person] += sign * prediction
        report((person + 1) / len(hand))
    hand[:, ~schedule.measured] = np.nan
    return Cohort(group, people, hand)


def simulate_cohorts(
    groups: Sequence[Group], model: Model, population: Population, seed: int = 0, report: Report = unreported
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

    from reachlab.models.data.tidy import reach_rows
    from reachlab.models.trials.table import design_columns, design_of

    design = design_of(each.group for each in cohorts)
    parts, numbers = [], count(1)
    for each in cohorts:
        schedule, names = schedule_of(each.group), [f"sim{next(numbers):03}" for _ in each.hand]
        parts.append(reach_rows(each.group.name, schedule, names, each.hand, True, design_columns(schedule, design)))
    return pd.concat(parts, ignore_index=True)


def varied_people(model: Model, spread: float, draws: Sequence[np.random.Generator]) -> Records:
    """One participant's parameters for each source of random numbers."""
    drawn = [each for each in model.learner.parameters if each.varies]
    scores = np.array([draw.standard_normal(len(drawn)) for draw in draws])
    return np.broadcast_to(batch_of(model, _varied(model, drawn, spread * scores)), len(draws)).copy()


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
