"""The perturbation's trace, over which models and data alike draw the hand angle."""

from collections.abc import Iterator

import numpy as np

from reachlab.components.figures.description import Mark, Series, Style
from reachlab.models.trials.schedule import Schedule

TRACE = Style(emphasis="guide")
_MAX_STRETCHES = 60
_KINDS = {"no cursor": "no cursor", "clamp": "a clamp", "clamp, no cursor": "a clamp or no cursor"}


def traces_of(schedule: Schedule, name: str, offset: int = 0) -> Iterator[Series]:
    """The rotation and any clamp but 0°, with their signs turned, so that a hand which cancels one lies on it."""
    steps, x = schedule.steps, np.arange(1.0, len(schedule) + 1) + offset
    for column, shown in (("rotation", ~_open_loop(schedule)), ("clamp", steps["clamped"] * steps["clamp"] != 0)):
        if shown.any():
            meta = {"group": name, "model": "schedule", "signal": column}
            yield Series(f"−{column}", x, np.where(shown, 0 - steps[column], np.nan), TRACE, stepped=True, meta=meta)


def open_loop_marks(schedule: Schedule, offset: int = 0) -> tuple[Mark, ...]:
    """The stretches under a clamp or without feedback; none if they would crowd."""
    edges = np.flatnonzero(np.diff(_open_loop(schedule), prepend=False, append=False)).reshape(-1, 2) + offset + 0.5
    if not 0 < len(edges) <= _MAX_STRETCHES:
        return ()
    meaning = f"Grey shading marks steps with {_KINDS[open_loop_label(schedule)]}."
    return tuple(Mark(start, end, meaning=meaning) for start, end in edges.tolist())


def open_loop_label(schedule: Schedule) -> str:
    clamped = schedule.steps["clamped"] != 0
    if not clamped.any():
        return "no cursor"
    return "clamp, no cursor" if (_open_loop(schedule) & ~clamped).any() else "clamp"


def _open_loop(schedule: Schedule) -> np.ndarray:
    return (schedule.steps["clamped"] != 0) | np.isinf(schedule.steps["blur"])
