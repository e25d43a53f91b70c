"""The perturbation's trace, over which models and data alike draw the hand angle."""

import numpy as np

from reachlab.components.figures.description import Mark, Series, Style
from reachlab.models.trials.schedule import Schedule

TRACE = Style(emphasis="guide")
_MAX_STRETCHES = 60


def trace_of(schedule: Schedule, name: str, offset: int = 0) -> Series:
    """The hand angle that would cancel the rotation. It has a gap wherever the hand does not steer a cursor."""
    cancels = np.where(_open_loop(schedule), np.nan, 0 - schedule.steps["rotation"])
    meta = {"group": name, "model": "schedule", "signal": "hand_angle"}
    return Series("−rotation", np.arange(1.0, len(schedule) + 1) + offset, cancels, TRACE, stepped=True, meta=meta)


def open_loop_marks(schedule: Schedule, offset: int = 0) -> tuple[Mark, ...]:
    """The stretches under a clamp or without feedback; none if they would crowd."""
    edges = np.flatnonzero(np.diff(_open_loop(schedule), prepend=False, append=False)).reshape(-1, 2) + offset + 0.5
    return tuple(Mark(start, end) for start, end in edges.tolist()) if len(edges) <= _MAX_STRETCHES else ()


def open_loop_label(schedule: Schedule) -> str:
    clamped = schedule.steps["clamped"] != 0
    if not clamped.any():
        return "no cursor"
    return "clamp, no cursor" if (_open_loop(schedule) & ~clamped).any() else "clamp"


def _open_loop(schedule: Schedule) -> np.ndarray:
    return (schedule.steps["clamped"] != 0) | np.isinf(schedule.steps["blur"])
