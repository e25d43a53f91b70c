"""Putting a schedule that a search has found into a study."""

from collections.abc import Sequence

from reachlab.models.fields import MAX_NAME
from reachlab.models.study.edits.learners import with_match
from reachlab.models.study.edits.looks import with_looks_of
from reachlab.models.study.edits.places import changed, unused_name
from reachlab.models.study.looks import dashes_of, line_key, to_store
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study


def with_designed_lane(study: Study, lane: Group, pair: Sequence[Model], refitted: Model) -> Study:
    """The study with this lane first, and nothing in view but one of the pair there and the other refitted to it.

    `refitted` has the label of the one that it is a refit of. It is added beside that one, which keeps its values.
    A plan goes on comparing the groups that it did.
    """
    models, labels = {model.label: model for model in study.models}, {}
    for model in pair:
        label = model.label if models.get(model.label, model) == model else unused_name(model.label, models)
        models[label], labels[model.label] = changed(model, label=label), label
    truth = next(models[label] for old, label in labels.items() if old != refitted.label)
    refitted = changed(refitted, label=f"{refitted.title[: MAX_NAME - 10]}, refitted")
    models[refitted.label] = refitted

    lane = changed(lane, parameters={labels[label]: own for label, own in lane.parameters.items()})
    others = [group for group in study.groups if group != lane]
    names = [group.name for group in others]
    if lane.name in names:
        lane = changed(lane, name=unused_name(lane.name, names))
    added = with_looks_of(study, changed(study, groups=(lane, *others), models=tuple(models.values())))

    compared = [group.name for group in study.visible_groups if group.name in names][:2]
    view = changed(
        added.view,
        group=lane.name,
        model=truth.label,
        hidden_groups=names,
        hidden_lines=[line_key(label) for label in models if label not in (truth.label, refitted.label)],
        dashes=_side_by_side(dashes_of(added), truth.label, refitted.label),
        zoom=None,
        plan=changed(study.view.plan, learners=tuple(labels.values()), groups=study.view.plan.groups or compared),
    )
    return with_match(changed(added, view=view), refitted, truth)


def _side_by_side(numbers: dict[str, int], first: str, second: str) -> dict[str, int]:
    """`second` trades its look for the one that follows `first`'s, since neighbouring colours are the least alike."""
    own, wanted = numbers[second], numbers[first] + 1
    traded = {label: own if number == wanted else number for label, number in numbers.items()}
    return to_store(traded | {second: wanted}, list(numbers))
