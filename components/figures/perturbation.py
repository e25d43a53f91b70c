"""The perturbation's trace, over which models and data alike draw the hand angle."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reachlab.components.figures.description import Mark, Series, Style
from reachlab.models.paradigms import Paradigm
from reachlab.models.trials.schedule import Schedule

TRACE = Style(emphasis="guide")
_MAX_STRETCHES = 60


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
        (clamp, clamped, f"Hatching marks {held}."),
        (unseen, _open_loop(schedule) & ~clamped, f"Grey shading marks trials with {unseen.entry}."),
    ):
        edges = np.flatnonzero(np.diff(steps, prepend=False, append=False)).reshape(-1, 2) + offset + 0.5
        if len(edges) <= _MAX_STRETCHES:
            marks += (replace(mark, start=start, end=end, meaning=meaning) for start, end in edges.tolist())
    return tuple(marks)


def _open_loop(schedule: Schedule) -> np.ndarray:
    return (schedule.steps["clamped"] != 0) | np.isinf(schedule.steps["blur"])
