"""A model's parameters as the array that the engine takes, with one record for each run."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from reachlab.models.errors import InputError, explained
from reachlab.models.fields import Records
from reachlab.models.parameters import find
from reachlab.models.study.experiment import Model

MAX_RUN_STEPS = 50_000_000


def batch_of(model: Model, changes: Mapping[str, Any], steps: int = 1) -> Records:
    """The model's parameters as records, one for each element of the broadcast `changes`."""
    learner = model.learner
    arrays = {}
    for name, values in changes.items():
        parameter = find(learner.parameters, name)
        with explained(name):
            arrays[name] = parameter.check_array(values)
    try:
        shape = np.broadcast(*arrays.values()).shape if arrays else ()
    except ValueError:
        shapes = ", ".join(f"{name} {array.shape}" for name, array in arrays.items())
        raise InputError(f"the parameters' shapes do not broadcast: {shapes}") from None
    if (size := math.prod(shape) * max(steps, 1)) > MAX_RUN_STEPS:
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
