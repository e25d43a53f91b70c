"""What lies along the step axis that lanes and plots share: items, breaks, the perturbation's trace and shading.

Step n is centred on n.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from reachlab.components.figures.description import Axis, Lane, Mark, Series, Span, Style
from reachlab.components.figures.identity import lane_hue
from reachlab.components.figures.item_words import wordings
from reachlab.models.paradigms import Paradigm
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.sequence import Group, Item
from reachlab.models.study.study import Study
from reachlab.models.trials.schedule import Schedule, schedule_of

_EMPTY_STEPS = 100
TRACE = Style(emphasis="guide")
_MAX_STRETCHES = 60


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


def item_label(item: Item, paradigm: Paradigm, effector: bool | None = None) -> str:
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


def broken(series: Series, schedule: Schedule) -> Series:
    """A series with a value for each step, with a gap before each later block."""
    # Each block's steps move one place further on, which leaves the gaps.
    starts, places = schedule.edges[1:-1], np.arange(len(schedule)) + schedule.block_of_step
    gaps = starts + np.arange(len(starts))

    def parted(values: Any, filling: Any = np.nan) -> Any:
        spread = np.empty(len(places) + len(gaps))
        spread[places], spread[gaps] = values, filling
        return spread

    low, high = (None if edge is None else parted(edge) for edge in (series.low, series.high))
    return replace(series, x=parted(series.x, series.x[starts] - 0.5), y=parted(series.y), low=low, high=high)


def traces_of(schedule: Schedule, name: str, offset: int = 0) -> Iterator[Series]:
    """The perturbation and any clamp but 0, with the measure's sign, so that a hand which cancels one lies on it."""
    steps, x, paradigm = schedule.steps, np.arange(1.0, len(schedule) + 1) + offset, schedule.paradigm
    for key, shown in (("rotation", ~_open_loop(schedule)), ("clamp", steps["clamped"] * steps["clamp"] != 0)):
        if shown.any():
            word, column = (key, key) if key == "clamp" else (paradigm.perturbation, paradigm.perturbation_column)
            label, y = (
                ("−" if paradigm.sign < 0 else "") + word,
                np.where(shown, paradigm.sign * steps[key] + 0.0, np.nan),
            )
            yield Series(label, x, y, TRACE, stepped=True, meta={"group": name, "model": "schedule", "signal": column})


def trace_told(paradigm: Paradigm, whose: str = "") -> str:
    """A caption's sentence on those traces."""
    return f"The thin stepped line is the perturbation{whose}{', with its sign turned' * (paradigm.sign < 0)}."


def open_loop_marks(schedule: Schedule, offset: int = 0) -> tuple[Mark, ...]:
    """The stretches under a clamp and those without feedback, each in its own shading; none that would crowd."""
    paradigm, clamped = schedule.paradigm, schedule.steps["clamped"] != 0
    clamp, unseen = Mark(0, kind="clamped", entry="clamp"), Mark(0, entry="no feedback")
    held = "trials in an error clamp, where the error is fixed whatever is done"
    if paradigm.is_force_field:
        clamp, held = replace(clamp, entry="channel"), "channel trials, on which the index is measured"
    if paradigm.is_rotation:
        unseen = replace(unseen, entry="no cursor")
    marks: list[Mark] = []
    for mark, steps, meaning in (
        (clamp, clamped, f"A hatched background marks {held}."),
        (unseen, _open_loop(schedule) & ~clamped, f"Grey shading marks trials with {unseen.entry}."),
    ):
        edges = np.flatnonzero(np.diff(steps, prepend=False, append=False)).reshape(-1, 2) + offset + 0.5
        if len(edges) <= _MAX_STRETCHES:
            marks += (replace(mark, start=start, end=end, meaning=meaning) for start, end in edges.tolist())
    return tuple(marks)


def _open_loop(schedule: Schedule) -> np.ndarray:
    return (schedule.steps["clamped"] != 0) | np.isinf(schedule.steps["blur"])
