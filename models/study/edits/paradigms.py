"""Taking a study into another paradigm, or another unit."""

from typing import Any

from reachlab.models.paradigms import Paradigm
from reachlab.models.study.edits.places import changed
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Block, Group, Table, stretches_in
from reachlab.models.study.study import Study
from reachlab.models.study.view import PANELS_WITH_MEASURE, Range, View


def in_paradigm(study: Study, paradigm: Paradigm) -> tuple[Study, list[str]]:
    """The same experiment in another paradigm's unit, and a sentence for each thing that is more than rescaled."""
    fields, view, notes = _converted(study, paradigm), _view_in(study, paradigm), []
    stretches = [stretch for group in study.groups for stretch in stretches_in(group.sequence)]
    if not paradigm.is_rotation and any("flashes" in stretch.feedbacks for stretch in stretches):
        notes.append("Flashes became full feedback, since only a rotation has them.")
    if paradigm.size != study.paradigm.size and (typed := [model.title for model in study.models if model.equations]):
        notes.append(f"The values of {' and '.join(typed)} are as you set them, since typed equations have no units.")
    two_effectors = any("wrist" in stretch.effectors for stretch in stretches)
    if study.paradigm.is_rotation and not paradigm.is_rotation and not two_effectors and _is_untouched(study):
        fields["models"] = [Model(name="two_rate", paradigm=paradigm)]
        fields |= {} if stretches else {"trials_per_step": 1}
        notes.append("Two rates has taken the place of the Kalman learner, which is a theory of wrist and arm.")
    return changed(study, **fields, view=view), notes


def _is_untouched(study: Study) -> bool:
    """Whether its one learner is that with which every study begins."""
    return study.models == Experiment().models and not any(group.parameters for group in study.groups)


def _converted(experiment: Experiment, paradigm: Paradigm) -> dict[str, Any]:
    ratio, models = paradigm.size / experiment.paradigm.size, {model.label: model for model in experiment.models}

    def group_in(group: Group) -> Group:
        items = [item.mapped(lambda each: _with_its_feedback(each.scaled(ratio), paradigm)) for item in group.sequence]
        own = {label: models[label].values_in(paradigm, values) for label, values in group.parameters.items()}
        return changed(group, sequence=items, parameters=own)

    groups = [group_in(group) for group in experiment.groups]
    return {"paradigm": paradigm, "groups": groups, "models": [model.converted(paradigm) for model in models.values()]}


def _with_its_feedback(stretch: Block | Table, paradigm: Paradigm) -> Block | Table:
    """A clamp at 0 is a force field's channel, and the other way round. Only a rotation has flashes."""

    def renamed(feedback: str, clamp: float = 0.0) -> str:
        if feedback == "channel" or (feedback == "clamp" and not clamp):
            return "channel" if paradigm.is_force_field else "clamp"
        return "full" if feedback == "flashes" and not paradigm.is_rotation else feedback

    if isinstance(stretch, Table):
        columns = stretch.columns
        columns["feedback"] = list(map(renamed, columns["feedback"], columns["clamp"]))
        return Table.of(columns if paradigm.is_rotation else columns | {"flashes": ()})
    if stretch.irregular and stretch.feedback in ("clamp", "channel"):  # whose draws go to the one, but not the other
        return changed(stretch, probe=renamed(stretch.probe))
    flashes = stretch.flashes if paradigm.is_rotation else ()
    feedback = renamed(stretch.feedback, stretch.clamp)
    return changed(stretch, feedback=feedback, flashes=flashes, probe=renamed(stretch.probe))


def _view_in(study: Study, paradigm: Paradigm) -> View:
    """Noises follow the unit. A sweep's ranges and a figure's limits become the usual ones if the unit changes."""
    view, ratio = study.view, paradigm.size / study.paradigm.size
    explore = changed(view.explore, population=view.explore.population.scaled(ratio))
    if ratio != 1:
        explore = changed(explore, x=Range(name=explore.x.name), y=Range(name=explore.y.name))
        view = changed(view, export=changed(view.export, ylim={}))
    if explore.measure == "miss" and not paradigm.is_rotation:
        explore = changed(explore, measure="early_error")
    pinned = view.pinned and changed(view.pinned, **_converted(view.pinned, paradigm))
    panels = PANELS_WITH_MEASURE if view.panels == View().panels and not paradigm.is_rotation else view.panels
    return changed(view, explore=explore, plan=view.plan.scaled(ratio), pinned=pinned, panels=panels)
