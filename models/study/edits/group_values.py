"""Edits to the values in which groups differ."""

from reachlab.models.errors import explained
from reachlab.models.parameters import find
from reachlab.models.study.edits.equations import widened
from reachlab.models.study.edits.places import changed, put
from reachlab.models.study.experiment import Model
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study


def with_own_value(study: Study, index: int, model: Model, name: str, value: object) -> Study:
    """Give the group at `index` its own value of one of a model's parameters."""
    own, place = study.groups[index].parameters, ("groups", index, "parameters")
    with explained(*place, model.label, name):
        wide = widened(model, name, value)
        value = find(wide.learner.parameters, name).check(value)
    if wide is not model:
        study = changed(study, models=[wide if each.label == model.label else each for each in study.models])
    return put(study, place, own | {model.label: own.get(model.label, {}) | {name: value}})


def without_own_value(study: Study, index: int, model: Model, name: str) -> Study:
    own = study.groups[index].parameters
    rest = {key: value for key, value in own.get(model.label, {}).items() if key != name}
    return put(study, ("groups", index, "parameters"), own | {model.label: rest})


def relabelled(groups: tuple[Group, ...], old: str, new: str) -> tuple[Group, ...]:
    """The groups, with their values for the model `old` passed to its new label."""
    return tuple(
        changed(group, parameters={new if label == old else label: own for label, own in group.parameters.items()})
        if old in group.parameters
        else group
        for group in groups
    )
