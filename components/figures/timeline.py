"""Where groups and their items lie on the step axis that lanes and plots share. Step n is centred on n."""

from collections.abc import Iterable, Iterator

from reachlab.components.figures.description import Axis, Lane, Span
from reachlab.components.figures.identity import lane_hue
from reachlab.components.figures.item_words import wordings
from reachlab.models.paradigms import Paradigm
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.sequence import Group, Item
from reachlab.models.study.study import Study
from reachlab.models.trials.schedule import schedule_of

_EMPTY_STEPS = 100


def offset_of(group: Group, align: str) -> int:
    """What is added to a group's step number to give its position."""
    return -int(schedule_of(group).edges[-2]) if align == "last_block" and group.steps else 0


def whole_span(study: Study) -> Span:
    """From the first step to the last, of all that is shown."""
    pinned = study.view.pinned.groups if study.view.pinned else ()
    groups = [g for g in (*study.groups, *pinned) if g.name not in study.view.hidden_groups and g.steps]
    offsets = [offset_of(group, study.view.align) for group in groups]
    ends = [offset + group.steps for offset, group in zip(offsets, groups, strict=True)]
    return min(offsets, default=0) + 0.5, max(ends, default=_EMPTY_STEPS) + 0.5


def shown_span(study: Study) -> Span:
    """The zoom, unless an edit has left nothing within it."""
    whole, zoom = whole_span(study), study.view.zoom
    return zoom if zoom and zoom[0] < whole[1] and zoom[1] > whole[0] else whole


def step_axis(study: Study, span: Span | None = None) -> Axis:
    unit = "trial" if study.trials_per_step == 1 else f"cycle of {study.trials_per_step} trials"
    origin = ", counted from the last block" if study.view.align == "last_block" else ""
    return Axis(f"step ({unit}){origin}", span or shown_span(study))


def step_word(experiment: Experiment) -> str:
    """What a paper calls a step."""
    return "trial" if experiment.trials_per_step == 1 else "cycle"


def trial_label(study: Study, aligned: bool = False) -> str:
    """The axis of steps, in a paper's words."""
    origin = ", counted from the last block" if aligned and study.view.align == "last_block" else ""
    return step_word(study) + origin


def describe(item: Item, paradigm: Paradigm, effector: bool | None = None) -> str:
    """An item in words, such as "arm +30°, no feedback". Unless told, it names the effector in a rotation study."""
    return str(wordings(item, paradigm, paradigm.is_rotation if effector is None else effector)[0])


def extents(items: Iterable[Item], offset: int) -> Iterator[tuple[Item, float, float]]:
    """Each item with the positions of its left and right edge."""
    end = offset + 0.5
    for item in items:
        start, end = end, end + item.steps
        yield item, start, end


def lane_of(study: Study, group: Group) -> Lane:
    return Lane(group, lane_hue(study, group.name), offset_of(group, study.view.align), step_word(study))
