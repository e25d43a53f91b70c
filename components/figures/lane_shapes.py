"""A schedule as a shape: the angle that each step imposes, and the stretches in which something else is special.

Positions are the group's own step numbers, with step n centred on n, and heights are in the study's unit.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from reachlab.models.fields import Array
from reachlab.models.trials.schedule import Schedule

Texture = Literal["hidden", "clamp", "no-aim", "own"]
Mask = NDArray[np.bool_]

MAX_LEVELS = 800
MAX_STRETCHES = 200
MAX_BREAKS = 100
CUE_SHADES = 3


@dataclass(frozen=True, eq=False)
class Steps:
    """A step line: `heights[i]` holds from `edges[i]` to `edges[i + 1]`. A NaN leaves a gap."""

    edges: Array
    heights: Array


@dataclass(frozen=True, eq=False)
class Shape:
    """Each mapping holds only what the schedule has. Stretches are rows of a start and an end."""

    span: tuple[float, float]
    fills: dict[str, Steps]
    """By effector: the area between zero and the angle, wherever the cursor is seen."""
    lines: dict[str, Steps]
    """The angle, where the cursor is "seen" and where the reach is "blind"."""
    textures: dict[Texture, Array]
    """Where the cursor is hidden (wholly, or but for flashes), where it is clamped, where people do not aim, and where
    a condition of the user's own is not 0."""
    cues: dict[int, Array]
    """Where a cue is given, by the shade that stands for it."""
    breaks: dict[str, Array]
    """The positions of each "rest" and "day", those inside repeats too."""


@lru_cache(maxsize=128)
def angle_range(schedule: Schedule) -> tuple[float, float]:
    """The lowest and the highest angle, with zero between them."""
    return float(schedule.angles.min(initial=0)), float(schedule.angles.max(initial=0))


@lru_cache(maxsize=128)
def effectors_of(schedule: Schedule) -> set[str]:
    arm = schedule.steps["upper_arm"] > 0
    return {name for name, used in (("wrist", ~arm), ("arm", arm)) if used.any()}


@lru_cache(maxsize=128)
def shape_of(schedule: Schedule, first: int, last: int) -> Shape:
    """The shape of `schedule.steps[first:last]`, which must hold a step. Its size is bounded, however many they are."""
    steps, origin = schedule.steps[first:last], first + 0.5
    angles, arm, seen = schedule.angles[first:last], steps["upper_arm"] > 0, np.isfinite(steps["blur"])
    kept, edges = _levels(angles, arm, seen)

    def parts(masks: dict[str, Mask], otherwise: float) -> dict[str, Steps]:
        present = {name: mask[kept] for name, mask in masks.items() if mask[kept].any()}
        return {name: Steps(edges + origin, np.where(mask, angles[kept], otherwise)) for name, mask in present.items()}

    own = np.reshape([each[first:last] for each in schedule.conditions.values()], (-1, len(steps)))
    textures: dict[Texture, Mask] = {
        "hidden": steps["blur"] > 0,
        "clamp": steps["clamped"] > 0,
        "no-aim": steps["aim"] == 0,
        "own": np.count_nonzero(own, axis=0) > 0,
    }
    shades = np.where(steps["cue"] != 0, (steps["cue"] - 1) % CUE_SHADES, -1)
    breaks = {"rest": np.flatnonzero(steps["rest_minutes"]), "day": np.flatnonzero(steps["days"])}
    return Shape(
        span=(origin, last + 0.5),
        fills=parts({"wrist": seen & ~arm, "arm": seen & arm}, 0.0),
        lines=parts({"seen": seen, "blind": ~seen}, np.nan),
        textures={name: _stretches(mask) + origin for name, mask in textures.items() if mask.any()},
        cues={shade: _stretches(shades == shade) + origin for shade in range(CUE_SHADES) if shade in shades},
        breaks={
            kind: at[:: -(-len(at) // MAX_BREAKS)].astype(float) + origin for kind, at in breaks.items() if len(at)
        },
    )


def _levels(angles: Array, arm: Mask, seen: Mask) -> tuple[NDArray[np.intp], Array]:
    """The steps that stand for all, and the edges between them.

    Equal neighbours count as one. Where that leaves too many, each bucket keeps its lowest and its highest.
    """
    count = len(angles)
    changes = (angles[1:] != angles[:-1]) | (arm[1:] != arm[:-1]) | (seen[1:] != seen[:-1])
    kept = np.flatnonzero(np.concatenate([[True], changes]))
    if len(kept) <= MAX_LEVELS:
        return kept, np.append(kept, count).astype(float)
    size = -(-2 * count // MAX_LEVELS)
    buckets = np.pad(angles, (0, -count % size), mode="edge").reshape(-1, size)
    starts = np.arange(0, count, size)
    extremes = np.sort([buckets.argmin(axis=1), buckets.argmax(axis=1)], axis=0) + starts
    middles = (starts + np.minimum(starts + size, count)) / 2
    return extremes.T.ravel(), np.append(np.column_stack([starts, middles]).ravel(), count)


def _stretches(mask: Mask) -> Array:
    """Where the mask holds. Of too many stretches, each bucket has one, as long as all of its own together."""
    stretches = np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)
    if len(stretches) <= MAX_STRETCHES:
        return stretches.astype(float)
    starts = np.arange(0, len(mask), -(-len(mask) // MAX_STRETCHES))
    lengths = np.add.reduceat(mask.astype(float), starts)
    return np.column_stack([starts, starts + lengths])[lengths > 0]
