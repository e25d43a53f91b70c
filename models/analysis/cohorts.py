"""Simulated participants: each has parameters of their own, and a hand that strays from where it was aimed."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from reachlab.models.analysis.progress import Report, unreported
from reachlab.models.errors import InputError
from reachlab.models.fields import Array, Records
from reachlab.models.learners.common import WIDTH
from reachlab.models.parameters import Parameter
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
    """The hand's angle in degrees, (participants, steps): −prediction plus motor noise."""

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
    schedule, learner = schedule_of(group), model.learner
    _within_limit(population.participants * len(schedule))
    draws = [np.random.default_rng([seed, stream, person]) for person in range(population.participants)]
    drawn = [each for each in learner.parameters if each != WIDTH]  # a draw more would change every saved cohort
    scores = np.array([draw.standard_normal(len(drawn)) for draw in draws])
    people = np.broadcast_to(batch_of(model, _varied(model, drawn, population.spread * scores)), len(draws)).copy()
    numbers = [int(draw.integers(2**62)) for draw in draws]
    hand = np.array([population.noise * draw.standard_normal(len(schedule)) for draw in draws])

    if learner.samples:  # each is one run, whose observations already hold the model's own motor noise
        runs = in_order(learner, seed, ((schedule, *each) for each in zip(people, numbers, strict=True)))
        predictions = (run[learner.outputs.index("prediction")] for run in runs)
    else:
        alone = (run_batch(learner, schedule, people[i, ...], slips=hand[i : i + 1]) for i in range(len(hand)))
        predictions = (verified(model, group, result)["prediction"] for result in alone)
    for person, prediction in enumerate(predictions):
        hand[person] -= prediction
        report((person + 1) / len(hand))
    return Cohort(group, people, hand)


def simulate_cohorts(
    groups: Sequence[Group], model: Model, population: Population, seed: int = 0, report: Report = unreported
) -> list[Cohort]:
    """A cohort for each group. The seed and a group's name decide who its people are."""
    _within_limit(population.participants * sum(group.steps for group in groups))
    return [
        simulate_cohort(
            group, model, population, seed, zlib.crc32(group.name.encode()),
            lambda share, done=done: report((done + share) / len(groups)),  # type: ignore[misc]
        )
        for done, group in enumerate(groups)
    ]  # fmt: skip


def data_table(cohorts: list[Cohort]) -> "pd.DataFrame":
    """A row for each participant and step: OpenMotor's columns, and then the rest of the schedule."""
    import pandas as pd

    from reachlab.models.trials.table import schedule_columns, uses_design

    parts, before, design = [], 0, uses_design(each.group for each in cohorts)
    for each in cohorts:
        schedule, (people, steps) = schedule_of(each.group), each.hand.shape
        plan = schedule_columns(schedule, design)
        clamped, breaks = ~np.isnan(plan["clamp"]), (schedule.steps["days"] > 0) | (plan["rest_minutes"] > 0)
        columns = {
            "group": each.group.name,
            "trial": plan["step"],
            "rotation": np.where(clamped, plan["clamp"], plan["rotation"]),
            "clamp": pd.array(np.where(clamped, 1, np.nan), dtype="Int64"),
            "fb_visible": np.isfinite(schedule.steps["blur"]).astype(int),
            "break_before": breaks.astype(int),
            **{key: plan[key] for key in ("effector", "day", "rest_minutes", "flashes_cm")},
            **{key: plan[key] for key in ("target", "cue", "aim") if design},
            "simulated": True,
        }
        part = pd.DataFrame(columns).take(np.tile(np.arange(steps), people))
        part.insert(0, "subject", np.repeat([f"sim{before + n + 1:03}" for n in range(people)], steps))
        part.insert(3, "hand_angle", each.hand.ravel())
        parts.append(part)
        before += people
    return pd.concat(parts, ignore_index=True)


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
