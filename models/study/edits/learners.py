"""Edits to a study's models, each a pure function from one study to the next."""

from reachlab.models.errors import explained
from reachlab.models.parameters import Values, find
from reachlab.models.study.batches import batch_of
from reachlab.models.study.edits.group_values import relabelled
from reachlab.models.study.edits.looks import with_looks_of
from reachlab.models.study.edits.places import changed, put, unused_name
from reachlab.models.study.experiment import Model
from reachlab.models.study.study import Study


def in_effect(model: Model) -> Values:
    """The model's parameters, with those that another overrides at their derived values."""
    values, run = model.parameters, batch_of(model, {})
    derived = (p.name for p in model.learner.parameters if p.overridden_by and values[p.overridden_by] is not None)
    return values | {name: float(run[name]) for name in derived}


def with_parameter(study: Study, index: int, name: str, value: object) -> Study:
    """Set one parameter. Setting one that was derived keeps its siblings' values and turns the source off."""
    model = study.models[index]
    source = find(model.learner.parameters, name).overridden_by
    values = in_effect(model) | {source: None} if source else model.parameters
    return put(study, ("models", index, "parameters"), values | {name: value})


def parameter_set_of(model: Model) -> str | None:
    """The name of the published set that the model's parameters are, if any."""
    sets = model.learner.parameter_sets
    return next((k for k in sets if Model(name=model.name, parameters=sets[k]).parameters == model.parameters), None)


def with_model(study: Study, name: str, replacing: int | None = None) -> Study:
    """Add a learner at its defaults, or put it in another's place, and select it."""
    models = list(study.models)
    index = len(models) if replacing is None else replacing
    labels = [model.label for number, model in enumerate(models) if number != index]
    with explained("models", index):
        models[index : index + 1] = [Model(name=name, label=unused_name(name, labels) if name in labels else name)]
    return with_looks_of(study, changed(study, models=models, view=changed(study.view, model=models[index].label)))


def without_model(study: Study, index: int) -> Study:
    models = [model for number, model in enumerate(study.models) if number != index]
    return with_looks_of(study, changed(study, models=models))


def relabelled_model(study: Study, index: int, label: str) -> Study:
    after = put(study, ("models", index, "label"), label)
    old, new = study.models[index].label, after.models[index].label
    after = changed(after, groups=relabelled(study.groups, old, new))
    return with_looks_of(study, put(after, ("view", "model"), new), models={old: new} if new != old else None)
