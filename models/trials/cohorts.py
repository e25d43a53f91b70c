"""Simulated participants: each has parameters of their own, and a hand that strays from where it was aimed."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from reachlab.models.edits import changed
from reachlab.models.errors import InputError, explained
from reachlab.models.experiment import Model
from reachlab.models.fields import Array
from reachlab.models.sequence import Group
from reachlab.models.study import Shown
from reachlab.models.trials.schedule import Records, schedule_of
from reachlab.models.trials.simulation import batch_of, run_batch
from reachlab.models.views.explore import Population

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


def simulate_cohort(group: Group, model: Model, population: Population, seed: int = 0, stream: int = 0) -> Cohort:
    """One group's participants. Each `stream` gives other people, and a larger cohort begins with the smaller."""
    schedule, learner = schedule_of(group), model.learner
    _within_limit(population.participants * len(schedule))
    draws = [np.random.default_rng([seed, stream, person]) for person in range(population.participants)]
    scores = np.array([draw.standard_normal(len(learner.parameters)) for draw in draws])
    people = batch_of(model, _varied(model, population.spread * scores))
    people = np.broadcast_to(people, len(draws)).copy()
    hand = np.empty((len(draws), len(schedule)))
    for person, draw in enumerate(draws):
        slips = population.noise * draw.standard_normal(len(schedule))
        # A slip of the hand moves the cursor as a rotation would, so it is seen and learned from, unless clamped.
        steps = schedule.steps.copy()
        steps["rotation"] += slips
        steps.flags.writeable = False
        result = run_batch(learner, replace(schedule, steps=steps), people[person : person + 1])
        hand[person] = slips - result["prediction"][0]
    return Cohort(group, people, hand)


def _varied(model: Model, shifts: Array) -> dict[str, Array]:
    """The fitted parameters, moved by `shifts` in log odds, so that none leaves its range."""
    varied = {}
    for parameter, shift in zip(model.learner.parameters, shifts.T, strict=True):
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
