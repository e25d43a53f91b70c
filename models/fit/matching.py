"""Refitting one model to another's curves, so that what is left between them is a difference between theories.

A search that stops short would pass for such a difference, so this one is much more thorough than a fit to data.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from reachlab.models.errors import InputError
from reachlab.models.fields import Array
from reachlab.models.fit.problems import records_of
from reachlab.models.fit.search import Predict, least_squares, slow_lasting
from reachlab.models.fit.space import ParameterSettings, Space, freed_by, space_of
from reachlab.models.learners.common import FIXED_RATE_NOISE, WIDTH
from reachlab.models.progress import Progress, unreported
from reachlab.models.study.edits.places import changed
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Group
from reachlab.models.study.values import model_in
from reachlab.models.trials.engine import engine_of
from reachlab.models.trials.outcome import Solver, outcome_of
from reachlab.models.trials.schedule import Schedule, schedule_of

MAX_STEPS = 20_000
_SCREENED = 600
"""Sets of values that are tried once each. The best of them are where searches start."""
_BEST_STARTS, _OTHER_STARTS = 20, 20
_BATCH = 50
_WORTH_A_CHANGE = 1e-6
"""Degrees of RMS."""


class Match(NamedTuple):
    model: Model
    before: float
    after: float
    """The root mean square gap between the two predictions in degrees, over every step of every group."""


def match(
    experiment: Experiment,
    model: Model,
    target: Model,
    groups: Sequence[Group] | None = None,
    solve: Solver = outcome_of,
    report: Progress = unreported,
    measured_only: bool = False,
) -> Match:
    """The model with the values that bring its prediction nearest to the target's, in these groups or in all.

    Switches stay as they are, since they choose the theory, and so do the values that a group has of its own.
    The state that is called slow is the one that lasts, in every group. With `measured_only`, steps that give no
    measurement do not count.
    """
    groups = [group for group in (experiment.groups if groups is None else groups) if group.steps]
    _require_possible(model, groups)
    schedules = [schedule_of(experiment.stepped(group)) for group in groups]
    goal = np.concatenate([_prediction(solve, experiment, group, target) for group in groups])
    counted = np.concatenate([each.measured for each in schedules]) if measured_only else slice(None)
    goal, everywhere = goal[counted], _predictor(model, groups, schedules)

    def predict(rows: Array) -> Array:
        return everywhere(rows)[:, counted]

    def gaps(rows: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.nan_to_num(np.sqrt(((predict(rows) - goal) ** 2).mean(axis=1)), nan=np.inf, posinf=np.inf)

    space = refit_space(model, groups, schedules)
    best, before = model, float(gaps(space.base[None].copy())[0])
    if not space.free:
        return Match(model, before, before)
    tried, costs = space.starts(_SCREENED, experiment.seed), np.empty(_SCREENED)
    for first in range(0, _SCREENED, _BATCH):
        report(0.1 * first / _SCREENED)
        costs[first : first + _BATCH] = gaps(space.rows(tried[first : first + _BATCH]))
    starts = np.vstack([tried[:1], tried[np.argsort(costs)[:_BEST_STARTS]], tried[1 : 1 + _OTHER_STARTS]])

    def searched(start: Array, curves: Predict) -> Array:
        return least_squares(curves, space, goal, np.ones(len(goal)), start[None], unreported)

    # Each search goes all the way by itself. In one call, a start would be dropped for merely passing near the best.
    least = before
    for done, start in enumerate(starts):
        report(0.1 + 0.9 * done / len(starts))
        found = model_at(model, space, slow_lasting(predict, space, partial(searched, start)))
        gap = float(gaps(np.array([list(found.parameters.values())], dtype=float))[0])
        if gap < least - _WORTH_A_CHANGE:
            best, least = found, gap
    return Match(best, before, least)


def _require_possible(model: Model, groups: Sequence[Group]) -> None:
    if model.learner.samples:
        raise InputError(
            f"{model.title} samples, so a refit of it may stop short and pass for a difference between theories; "
            "match another learner to it instead"
        )
    if not groups:
        raise InputError("there are no curves to match; add a block first")
    if (steps := sum(group.steps for group in groups)) > MAX_STEPS:
        raise InputError(f"{steps:,} steps are too many to match; the limit is {MAX_STEPS:,}, so hide some groups")


def _prediction(solve: Solver, experiment: Experiment, group: Group, model: Model) -> Array:
    outcome = solve(experiment, group, model)
    assert outcome, "the solver must wait for its runs"
    return outcome["prediction"]


def _predictor(model: Model, groups: Sequence[Group], schedules: Sequence[Schedule]) -> Predict:
    learner, run = model.learner, engine_of(model.learner).run
    held = []
    for group in groups:
        own, values = group.parameters.get(model.label, {}), model_in(group, model).parameters
        held.append({name: v for name, v in values.items() if name in own or v != model.parameters[name]})

    def predict(rows: Array) -> Array:
        curves = []
        for schedule, own in zip(schedules, held, strict=True):
            records = records_of(learner, rows.copy(), derives=False)
            for name, value in own.items():
                records[name] = np.nan if value is None else value
            if learner.derive:
                learner.derive(records)
            run(schedule, records, out := np.empty((len(learner.outputs), len(rows), len(schedule))))
            curves.append(out[1])
        return np.hstack(curves)

    return predict


def refit_space(model: Model, groups: Sequence[Group], schedules: Sequence[Schedule]) -> Space:
    """What a fit would free, and how the learner treats whatever rests, days, flashes and targets there are."""
    steps = np.concatenate([schedule.steps for schedule in schedules])
    applies = {
        FIXED_RATE_NOISE.name: (np.isfinite(steps["blur"]) & (steps["blur"] > 0)).any(),
        WIDTH.name: any(np.ptp(schedule.steps["target"]) for schedule in schedules),
    }
    declared, freed = model.learner.parameters, freed_by(schedules)
    settings = {p.name: "free" for p in declared if p.name in freed or applies.get(p.name)}
    settings |= {p.name: "free" for p in declared if p.default is None and _is_source(model, p.name)}
    space = space_of(declared, model.parameters, {**settings, **_within_own_retentions(model, groups)})
    # A parameter that changes nothing, wherever the others stand, keeps its value.
    idle, predict = np.ones(len(space.free), bool), _predictor(model, groups, schedules)
    for position in space.starts(9, 0) if space.free else ():
        moves = np.eye(len(position) + 1, len(position), -1) * np.where(position > 0.5, -0.1, 0.1)
        curves = predict(space.rows(position + moves))
        idle &= np.isclose(curves[1:], curves[0], rtol=1e-12, atol=1e-12, equal_nan=True).all(axis=1)
    return space.holding([parameter.name for parameter, still in zip(space.free, idle, strict=True) if still])


def _within_own_retentions(model: Model, groups: Sequence[Group]) -> ParameterSettings:
    """A group that has one of the two retentions of its own bounds the other, which it shares."""
    if model.equations:
        return {}
    slow, fast = "slow_retention", "fast_retention"
    owns = [group.parameters.get(model.label, {}) for group in groups]
    least = max((own[fast] for own in owns if fast in own and slow not in own), default=0)
    most = min((own[slow] for own in owns if slow in own and fast not in own), default=1)
    raised: ParameterSettings = {slow: (least, 1) if least < 1 else 1} if least > 0 else {}
    return {**raised, **({fast: (0, most) if most > 0 else 0} if most < 1 else {})}


def _is_source(model: Model, name: str) -> bool:
    """Whether this parameter is on, and sets others that would otherwise be free."""
    return model.parameters[name] is not None and any(p.overridden_by == name for p in model.learner.parameters)


def model_at(model: Model, space: Space, position: Array) -> Model:
    return changed(model, parameters=space.at(position))
