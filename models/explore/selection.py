"""Choosing the model and the group that are explored."""

from reachlab.models.errors import not_one_of
from reachlab.models.learners import LEARNERS
from reachlab.models.study.edits.places import changed, unused_name
from reachlab.models.study.experiment import MAX_MODELS, Model
from reachlab.models.study.study import Study, require_study
from reachlab.models.study.views.plan import PlanSettings


def focused(study: Study, model: str | Model | None = None, group: str | None = None) -> Study:
    """The study on its Sweeps page, with this model and group selected. A model that it lacks is added."""
    require_study(study)
    names = [each.name for each in study.groups]
    if group is not None and group not in names:
        raise not_one_of(group, names, ["group"])
    chosen = study.selected_model if model is None else model_for(study, model)
    models = study.models
    if chosen not in models:
        if chosen.label in (labels := [each.label for each in models]):
            chosen = changed(chosen, label=unused_name(chosen.label, labels))
        models = (*models[: MAX_MODELS - 1], chosen)
    hidden = tuple(name for name in study.view.hidden_groups if name != group)
    view = changed(
        study.view, page="explore", model=chosen.label, group=group or study.view.group, hidden_groups=hidden
    )
    return changed(study, models=models, view=view)


def offered_models(study: Study) -> dict[str, Model]:
    """By label: the study's models with their values, and then the other built-in learners at their defaults."""
    taken = {word for model in study.models for word in (model.label, model.name)}
    return {model.label: model for model in study.models} | {
        n: Model(name=n, paradigm=study.paradigm) for n in LEARNERS if n not in taken
    }


def planned_models(study: Study, settings: PlanSettings) -> tuple[Model, ...]:
    """The learners that a plan's settings tick, or else the study's."""
    ticked = settings.learners
    return tuple(model for label, model in offered_models(study).items() if label in ticked) or study.models


def model_for(study: Study, model: str | Model) -> Model:
    """The study's model with this label or this learner, or else that learner with its defaults."""
    if isinstance(model, Model):
        return model.within(study.paradigm)
    name = str(model).strip().lower()
    own = [each for each in study.models if each.label == model] + [each for each in study.models if each.name == name]
    if not own and name not in LEARNERS:
        raise not_one_of(model, dict.fromkeys([*(each.label for each in study.models), *LEARNERS]), ["model"])
    return own[0] if own else Model(name=name, paradigm=study.paradigm)
