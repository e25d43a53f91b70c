"""Running a learner through a group's sequence, for one set of parameters or for many at once."""

from functools import cache
from typing import Any

import numpy as np

from reachlab.models.errors import InputError, explained
from reachlab.models.fields import Array, Records, number
from reachlab.models.learners.learner import Learner
from reachlab.models.study.batches import batch_of
from reachlab.models.study.experiment import Model
from reachlab.models.study.sequence import Group
from reachlab.models.trials.sampling import in_order, tallies
from reachlab.models.trials.schedule import Schedule, schedule_of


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
