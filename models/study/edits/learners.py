"""Edits to a study's models: their values, those in which groups differ, and the match of one model to another."""

import zlib

from reachlab.models.errors import InputError, explained
from reachlab.models.fields import MAX_NAME
from reachlab.models.learners.equations.learner import TYPED
from reachlab.models.parameters import Values, find
from reachlab.models.study.edits.equations import first_typed, typed_copy, widened, with_typed_value
from reachlab.models.study.edits.looks import with_looks_of
from reachlab.models.study.edits.places import changed, distinct_name, put, unused_name
from reachlab.models.study.looks import line_key
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study
from reachlab.models.study.values import batch_of


def index_of(study: Study, label: str) -> int:
    labels = [model.label for model in study.models]
    if label not in labels:
        raise InputError("that learner has just been removed")
    return labels.index(label)


def model_labelled(study: Study, label: str) -> Model:
    return study.models[index_of(study, label)]


def in_effect(model: Model) -> Values:
    """The model's parameters, with those that another overrides at their derived values."""
    values, run = model.parameters, batch_of(model, {})
    derived = (p.name for p in model.learner.parameters if p.overridden_by and values[p.overridden_by] is not None)
    return values | {name: float(run[name]) for name in derived}


def with_parameter(study: Study, index: int, name: str, value: object) -> Study:
    """Set one parameter. Setting one that was derived keeps its siblings' values and turns the source off."""
    model = study.models[index]
    if model.equations:
        return put(study, ("models", index), with_typed_value(model, name, value))
    source = find(model.learner.parameters, name).overridden_by
    values = in_effect(model) | {source: None} if source else model.parameters
    return put(study, ("models", index, "parameters"), values | {name: value})


def with_parameter_set(model: Model, name: str) -> Model:
    """With a published set of values. The advanced ones that no set speaks of, such as rest steps, stay as they are."""
    sets = model.learner.parameter_sets
    apart = (p.name for p in model.learner.parameters if p.advanced and all(p.name not in s for s in sets.values()))
    return changed(model, parameters={each: model.parameters[each] for each in apart} | dict(sets[name]))


def parameter_set_of(model: Model) -> str | None:
    """The name of the published set that the model has, if any."""
    return next((name for name in model.learner.parameter_sets if with_parameter_set(model, name) == model), None)


def with_model(study: Study, model: str | Model, replacing: int | None = None) -> Study:
    """Add a model, or a learner at its defaults, or put it in another's place, and select it."""
    models = list(study.models)
    index = len(models) if replacing is None else replacing
    labels = [model.label for number, model in enumerate(models) if number != index]
    with explained("models", index):
        new = model if isinstance(model, Model) else first_typed() if model == TYPED else Model(name=model)
        models[index : index + 1] = [changed(new, label=unused_name(new.label, labels)) if new.label in labels else new]
    return with_looks_of(study, changed(study, models=models, view=changed(study.view, model=models[index].label)))


def with_typed_copy(study: Study, index: int) -> Study:
    """Add a model's copy as equations, in which each group has the values that it has in the original."""
    original = study.models[index]
    study = with_model(study, changed(typed_copy(original), label=f"{original.title[: MAX_NAME - 5]} copy"))
    copy = study.models[-1]
    for number, group in enumerate(study.groups):
        own = group.parameters.get(original.label, {})
        values = {
            name: float(value) if isinstance(value, bool) else value
            for name, value in own.items()
            if name in copy.parameters
        }
        if values:
            study = put(study, ("groups", number, "parameters"), group.parameters | {copy.label: values})
    return study


def with_typed_hidden(study: Study, before: Study) -> Study:
    """With the typed learners of the study that it replaces, hidden, since nothing else holds their equations."""
    models, hidden = list(study.models), list(study.view.hidden_lines)
    for model in (each for each in before.models if each.equations and each not in study.models):
        models.append(changed(model, label=distinct_name(model.label, [each.label for each in models])))
        hidden.append(line_key(models[-1].label))
    return changed(study, models=models, view=changed(study.view, hidden_lines=hidden))


def without_model(study: Study, index: int) -> Study:
    models = [model for number, model in enumerate(study.models) if number != index]
    return with_looks_of(study, changed(study, models=models))


def relabelled_model(study: Study, index: int, label: str) -> Study:
    after = put(study, ("models", index, "label"), label)
    old, new = study.models[index].label, after.models[index].label
    after = changed(after, groups=relabelled(study.groups, old, new))
    return with_looks_of(study, put(after, ("view", "model"), new), models={old: new} if new != old else None)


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


def with_match(study: Study, refitted: Model, target: Model) -> Study:
    study = put(study, ("models", index_of(study, refitted.label)), refitted)
    return put(study, ("view", "matched"), checksum_of(study, refitted, target))


def matched_pair(study: Study) -> tuple[Model, Model] | None:
    """The refitted model and its target, unless either of them or a visible group has changed since."""
    if not study.view.matched:
        return None
    pairs = ((model, target) for model in study.models for target in study.models if model is not target)
    pair = next((pair for pair in pairs if _of_models(*pair) == study.view.matched[0]), None)
    return pair if pair and checksum_of(study, *pair) == study.view.matched else None


def checksum_of(study: Study, model: Model, target: Model) -> tuple[int, int]:
    """Checksums of the two models, and of all else that decides their curves. Names and labels do not count."""
    parts = [str((study.seed, study.trials_per_step))]
    for group in study.visible_groups:
        own = [sorted(group.parameters.get(each.label, {}).items()) for each in (model, target)]
        parts += [group.model_dump_json(include={"sequence"}), str(own)]
    return _of_models(model, target), zlib.crc32("".join(parts).encode())


def _of_models(*models: Model) -> int:
    return zlib.crc32("".join(model.model_dump_json(exclude={"label"}) for model in models).encode())
