"""The perturbation's trace, over which models and data alike draw the hand angle."""

from collections.abc import Iterator

import numpy as np

from reachlab.components.figures.description import Mark, Series, Style
from reachlab.models.trials.schedule import Schedule

TRACE = Style(emphasis="guide")
_MAX_STRETCHES = 60
_KINDS = {"clamp": "a clamp", "channel": "a channel"}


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


def open_loop_marks(schedule: Schedule, offset: int = 0) -> tuple[Mark, ...]:
    """The stretches under a clamp or without feedback; none if they would crowd."""
    edges = np.flatnonzero(np.diff(_open_loop(schedule), prepend=False, append=False)).reshape(-1, 2) + offset + 0.5
    if not 0 < len(edges) <= _MAX_STRETCHES:
        return ()
    kinds = " or ".join(_KINDS.get(kind, kind) for kind in open_loop_label(schedule).split(", "))
    meaning = f"Grey shading marks steps with {kinds}."
    return tuple(Mark(start, end, meaning=meaning) for start, end in edges.tolist())


def open_loop_label(schedule: Schedule) -> str:
    clamped, paradigm = schedule.steps["clamped"] != 0, schedule.paradigm
    clamp, unseen = (
        "channel" if paradigm.is_force_field else "clamp",
        "no cursor" if paradigm.is_rotation else "no feedback",
    )
    if not clamped.any():
        return unseen
    return f"{clamp}, {unseen}" if (_open_loop(schedule) & ~clamped).any() else clamp


def _open_loop(schedule: Schedule) -> np.ndarray:
    return (schedule.steps["clamped"] != 0) | np.isinf(schedule.steps["blur"])
