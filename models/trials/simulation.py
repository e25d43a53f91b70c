"""Running a learner through a group's sequence, for one set of parameters or for many at once."""

import warnings
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from reachlab.models.errors import InputError, MissingInputWarning, RunawayWarning, explained, quoted
from reachlab.models.fields import Array, Records, number
from reachlab.models.learners import LEARNERS
from reachlab.models.learners.learner import Learner
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Group, Table
from reachlab.models.study.values import batch_of, model_in
from reachlab.models.trials.engine import engine_of
from reachlab.models.trials.sampling import in_order, tallies
from reachlab.models.trials.schedule import Schedule, schedule_of

FURTHEST = 200
"""Degrees. No rotation calls for a larger prediction, even with some overshoot."""


def simulate(
    group: Group | ArrayLike, model: str | Model = "kalman", *, seed: int = 0, **parameters: Any
) -> dict[str, Array]:
    """Each of a learner's signals by name, shaped (*parameters' shape, steps).

    `group` is one of a study's groups, or a plain list or array with the perturbation of each step, as in
    `simulate([0] * 20 + [30] * 80, "two_rate")`. Those steps have full feedback and one target, and are in degrees
    unless `model` is of a study with another paradigm.

    `model` is a learner's name, or one of a study's models. The keywords replace its parameters, and
    broadcast against each other as in NumPy. `seed` matters only to a learner that samples.
    """
    group, chosen, schedule, runs = _prepared(group, model, parameters)
    return verified(chosen, group, run_batch(chosen.learner, schedule, runs, seed))


def replay(group: Group | ArrayLike, model: str | Model, errors: ArrayLike, **parameters: Any) -> dict[str, Array]:
    """Like `simulate`, but the learner is shown the errors that a person really saw, one for each step.

    Where an error is NaN it sees its own. A clamp still shows its angle, and a step without feedback nothing.
    """
    group, chosen, schedule, runs = _prepared(group, model, parameters)
    if chosen.learner.samples:
        raise InputError(f"{chosen.label} draws its own observations, so it cannot replay a person's")
    try:
        seen = np.asarray(errors, dtype=float)
    except (TypeError, ValueError):
        raise InputError("is not an array of numbers", ["errors"]) from None
    if seen.shape != (len(schedule),) or np.isinf(seen).any():
        raise InputError(f"give one angle, or NaN, for each of the group's {len(schedule):,} steps", ["errors"])
    return verified(chosen, group, run_batch(chosen.learner, schedule, runs, errors=seen[None]))


def _prepared(
    given: Group | ArrayLike, model: str | Model, parameters: dict[str, Any]
) -> tuple[Group, Model, Schedule, Records]:
    group = given if isinstance(given, Group) else _group_meeting(given)
    chosen = model_in(group, model if isinstance(model, Model) else default_model(model))
    group = group.within(chosen.paradigm, group.usual_interval)
    schedule = schedule_of(group)
    if schedule.at_its_limit:  # a group that is in no study has not been checked
        group.require_in_range()
    return group, chosen, schedule, batch_of(chosen, parameters, len(schedule))


def _group_meeting(perturbations: Any) -> Group:
    """A group with a step for each of these numbers."""
    values = perturbations.tolist() if hasattr(perturbations, "tolist") else perturbations
    if not isinstance(values, list | tuple | range):
        either = "one group, such as study.groups[0], or a list with the perturbation of each step"
        raise InputError(f"give {either}, not a {type(perturbations).__name__}")
    if not values or isinstance(values[0], list | tuple | Group):
        raise InputError("give one group, or one number for each step in a flat list, as in [0, 0, 30, 30]")
    try:
        return Group(name="the perturbations", sequence=(Table.of({"rotation": values}),))
    except InputError as error:
        raise InputError(error.cause.replace("in row", "at step"), ["perturbations"]) from None


def verified(model: Model, group: Group, outputs: dict[str, Array]) -> dict[str, Array]:
    """Refuses outputs that are undefined, and warns of a learner that runs away or lacks an input."""
    prediction, verify = outputs["prediction"], model.learner.verify
    peak = max(prediction.max(), -prediction.min()) if prediction.size else 0
    try:
        if verify:
            verify(outputs)
        if not peak < np.inf:
            raise InputError(
                f"a division by zero or an overflow stops it at step {_first_step(~np.isfinite(prediction)):,}"
            )
    except InputError as error:
        raise InputError(f"{model.title} in {quoted(group.name)}: {error}") from None
    if peak > (furthest := FURTHEST * model.paradigm.scale):
        step, suffix = _first_step(np.abs(prediction) > furthest), model.paradigm.suffix
        reach = f"it passes {model.paradigm.stated(furthest)} at step {step:,}, and reaches {peak:,.4g}{suffix}"
        warnings.warn(f"{model.label} runs away in {quoted(group.name)}: {reach}", RunawayWarning, stacklevel=3)
    for name in schedule_of(group).lacks(model.learner.inputs) if model.learner.inputs and prediction.size else ():
        lacking = f"{model.label} reads {quoted(name)}, which no step of {quoted(group.name)} has, so it is taken as 0"
        warnings.warn(lacking, MissingInputWarning, stacklevel=3)
    return outputs


def _first_step(where: np.ndarray) -> int:
    return 1 + int(where.reshape(-1, where.shape[-1]).any(axis=0).argmax())


def run_batch(learner: Learner, schedule: Schedule, runs: Records, seed: int = 0, **given: Array) -> dict[str, Array]:
    """`simulate` for parameters that are already checked. `given` are the engine's `slips` or `errors`."""
    out = np.empty((len(learner.outputs), runs.size, len(schedule)))
    if learner.samples:
        for index, tally in enumerate(tallies(learner, schedule, runs.reshape(-1), checked_seed(seed))):
            out[:, index] = tally.means()
    else:
        engine_of(learner).run(schedule, runs.reshape(-1), out, **given)
    return dict(zip(learner.outputs, out.reshape(len(out), *runs.shape, len(schedule)), strict=True))


def sample_runs(
    learner: Learner, schedule: Schedule, parameters: Records, seed: int, numbers: range
) -> dict[str, Array]:
    """Single runs of a learner that samples, for one record of parameters; each output is (len(numbers), steps)."""
    out = np.empty((len(learner.outputs), len(numbers), len(schedule)))
    for index, run in enumerate(in_order(learner, seed, ((schedule, parameters, each) for each in numbers))):
        out[:, index] = run
    return dict(zip(learner.outputs, out, strict=True))


def checked_seed(seed: object) -> int:
    with explained("seed"):
        return int(number(seed, 0, 2**63, whole=True))


def default_model(name: str) -> Model:
    return _default_model(name, LEARNERS.get(name))


@lru_cache(maxsize=64)
def _default_model(name: str, _registered: Learner | None) -> Model:
    with explained("model"):
        return Model(name=name)
