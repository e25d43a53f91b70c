"""The values in which a group differs from a study's models."""

from reachlab.models.parameters import Values, find
from reachlab.models.study.batches import batch_of
from reachlab.models.study.edits.places import changed
from reachlab.models.study.experiment import Model
from reachlab.models.study.sequence import Group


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
