"""The values with which a model runs: as the engine's array of records, and with a group's own in place."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from reachlab.models.errors import InputError, explained
from reachlab.models.fields import Records
from reachlab.models.parameters import Values, find
from reachlab.models.study.edits.places import changed
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Group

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


def model_in(group: Group, model: Model) -> Model:
    """The model with this group's own values. Setting a derived parameter turns its source off, as a slider does."""
    if not group.paradigm.is_rotation:  # a group that is in no study says "rotation" for want of another
        model = model.within(group.paradigm)
    if not (own := group.parameters.get(model.label)):
        return model
    declared, values = model.learner.parameters, model.parameters | own
    sources = {find(declared, name).overridden_by for name in own} - {None, *own}
    derived = [p.name for p in declared if p.overridden_by in sources and values[str(p.overridden_by)] is not None]
    if derived:
        run = batch_of(changed(model, parameters=values), {})
        values |= {name: float(run[name]) for name in derived} | dict.fromkeys(map(str, sources)) | own
    return changed(model, parameters=values)


def own_values(group: Group, model: Model) -> Values:
    """The values that the group sets for a model, checked and in the learner's order."""
    own, values = group.parameters.get(model.label, {}), model_in(group, model).parameters
    return {name: value for name, value in values.items() if name in own}
