"""Running a learner through a group's sequence, for one set of parameters or for many at once."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from reachlab.models.errors import InputError, explained
from reachlab.models.experiment import Model
from reachlab.models.fields import Array, number
from reachlab.models.parameters import find
from reachlab.models.sequence import Group
from reachlab.models.trials.learner import Learner
from reachlab.models.trials.sampling import in_order, tallies
from reachlab.models.trials.schedule import Records, Schedule, schedule_of

MAX_RUN_STEPS = 50_000_000


def simulate(group: Group, model: str | Model = "kalman", *, seed: int = 0, **parameters: Any) -> dict[str, Array]:
    """Each of a learner's signals by name, shaped (*parameters' shape, steps).

    `model` is a learner's name, or one of a study's models. The keywords replace its parameters, and
    broadcast against each other as in NumPy. `seed` matters only to a learner that samples.
    """
    if not isinstance(group, Group):
        raise InputError(f"give one group, such as study.groups[0], not a {type(group).__name__}")
    chosen = model if isinstance(model, Model) else default_model(model)
    schedule = schedule_of(group)
    return run_batch(chosen.learner, schedule, batch_of(chosen, parameters, len(schedule)), seed)


def batch_of(model: Model, changes: Mapping[str, Any], steps: int = 1) -> Records:
    """The model's parameters as records, one for each element of the broadcast `changes`."""
    learner = model.learner
    arrays = {}
    for name, values in changes.items():
        parameter = find(learner.parameters, name)
        with explained(name):
            arrays[name] = parameter.check_array(values)
    try:
        shape = np.broadcast_shapes(*(array.shape for array in arrays.values()))
    except ValueError:
        shapes = ", ".join(f"{name} {array.shape}" for name, array in arrays.items())
        raise InputError(f"the parameters' shapes do not broadcast: {shapes}") from None
    if (size := np.prod(shape, dtype=float) * max(steps, 1)) > MAX_RUN_STEPS:
        raise InputError(f"{size:,.0f} steps over all runs; the limit is {MAX_RUN_STEPS:,} a call")

    runs = np.empty(shape, learner.record)
    runs[...] = tuple(np.nan if value is None else value for value in model.parameters.values())
    if learner.derive:
        # Setting a derived parameter takes over from the one that derived it, as its slider does.
        sources = {find(learner.parameters, name).overridden_by for name in arrays} - {None, *arrays}
        for source in sources:
            learner.derive(runs.reshape(-1))
            runs[source] = np.nan
    for name, array in arrays.items():
        runs[name] = array
    if learner.derive:
        learner.derive(runs.reshape(-1))
    return runs


def run_batch(learner: Learner, schedule: Schedule, runs: Records, seed: int = 0) -> dict[str, Array]:
    """`simulate` for parameters that are already checked."""
    out = np.empty((len(learner.outputs), runs.size, len(schedule)))
    if learner.samples:
        for index, tally in enumerate(tallies(learner, schedule, runs.reshape(-1), checked_seed(seed))):
            out[:, index] = tally.means()
    else:
        kernel: Any = learner.kernel
        kernel(schedule.steps, runs.reshape(-1), out)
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


@cache
def default_model(name: str) -> Model:
    with explained("model"):
        return Model(name=name)
