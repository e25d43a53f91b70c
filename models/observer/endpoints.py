"""Where single reaches end: the observer's belief after the flashes mixes the two contexts' end points."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from reachlab.models.fields import Array
from reachlab.models.observer.reaches import REACH_CM, Reach, separation
from reachlab.models.observer.tracking import PUBLISHED, phase_at, track

Observer = Mapping[str, Any]
"""Parameters by name. One left out has its published value, and arrays broadcast against each other."""


class Moments(NamedTuple):
    """Moments in order along some reaches, each array (..., reaches, moments). The last is the reach's end."""

    distance: Array
    phase: Array
    """The share of the time that a minimum-jerk reach takes to get there."""
    apart: Array
    """The cm between the contexts' cursors at a flash. It is 0 where nothing is shown, which teaches nothing."""
    seen: Array
    """The cm from the left context's cursor to the one seen."""


def moments_of(reaches: Sequence[Reach], looks: Sequence[float] = ()) -> Moments:
    """A moment for each flash of each reach, and one at each distance in `looks`, before any flash there."""
    width = max((len(reach.flashes) for reach in reaches), default=0)
    rows = [
        sorted([(at, 0, 0) for at in looks] + [(f.at_cm, 1, reach.side_of(f)) for f in reach.flashes])
        + [(REACH_CM, 0, 0)] * (1 + width - len(reach.flashes))
        for reach in reaches
    ]
    distance, shown, side = np.array(rows, dtype=float).reshape(-1, len(looks) + width + 1, 3).transpose(2, 0, 1)
    rotated = _rotated(reaches)[:, None]
    apart = shown * np.where(rotated, separation("rotation", distance), separation("translation", distance))
    return Moments(distance, phase_at(distance), apart, apart * side)


def beliefs(moments: Moments, observer: Observer) -> Array:
    """The probability of the rightward context after each moment: (*parameters' shape, reaches, moments)."""
    steady, duration = (_value(observer, name)[..., None] for name in ("constant_speed", "duration"))
    phase = np.where(steady, phase_at(moments.distance, True), moments.phase)
    misfit = np.stack([moments.seen, moments.seen - moments.apart], axis=-1) ** 2
    seconds = np.diff(phase, prepend=0.0) * duration
    return track(seconds, misfit, _value(observer, "switch_rate"), _value(observer, "visual_noise"))[..., 1]


def spans(reaches: Sequence[Reach], observer: Observer) -> Array:
    """For each reach, D: the cm that it would end from the middle if the observer were sure of the context."""
    return np.where(_rotated(reaches), _value(observer, "span_rotation"), _value(observer, "span_translation"))


def mixed(belief: ArrayLike, span: ArrayLike) -> Array:
    """The end point, D·(1 − 2p). A cursor that is believed to lie rightward is cancelled by pointing left."""
    return np.multiply(span, 1 - np.multiply(2, belief)) + 0.0  # adding zero turns −0 into 0


def posteriors(reaches: Sequence[Reach], observer: Observer) -> Array:
    """The probability of the rightward context as each reach ends: (*parameters' shape, reaches)."""
    return beliefs(moments_of(reaches), observer)[..., -1]


def endpoints(reaches: Sequence[Reach], observer: Observer) -> Array:
    """Each reach's end, in cm right of where a reach without feedback ends: (*parameters' shape, reaches)."""
    return mixed(posteriors(reaches, observer), spans(reaches, observer))


def _rotated(reaches: Sequence[Reach]) -> Any:
    return np.array([reach.experiment == "rotation" for reach in reaches], dtype=bool)


def _value(observer: Observer, name: str) -> Array:
    """One parameter, with an axis to broadcast over reaches."""
    return np.asarray(observer.get(name, PUBLISHED[name]), dtype=float)[..., None]
