"""The observer run over a whole sequence, which gives a context posterior to learners that have none."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reachlab.models.fields import Array
from reachlab.models.observer.tracking import phase_at, track

MAX_CONTEXTS = 9


class WithinReach(NamedTuple):
    phase: Array
    """The share of the reach's time that has passed, at each moment."""
    posterior: Array
    """(moments, contexts)"""


class Reaches(NamedTuple):
    """A sequence of reaches, as the observer sees it."""

    contexts: Array
    """The rotations that the observer takes to be the possible contexts."""
    sightings: Sequence[tuple[float, ...]]
    """For each kind of reach, the distances in cm at which the cursor is seen."""
    kind: NDArray[np.intp]
    """The kind of each reach, as an index into `sightings`."""
    pauses: Array
    """The seconds that pass before each reach."""
    apparent: Array
    """The rotation that each reach seemed to have."""


def contexts_among(rotations: Iterable[float]) -> Array:
    """The contexts: 0° and each of these rotations. Where they are too many, an even grid over their range."""
    known = np.array(sorted({0.0, *rotations}))
    return known if len(known) <= MAX_CONTEXTS else np.linspace(known[0], known[-1], MAX_CONTEXTS)


def watch(reaches: Reaches, observer: dict[str, Any]) -> Array:
    """The posterior (steps, contexts) at the end of each reach."""
    step, _, posterior = _run(reaches, observer, range(0))
    return posterior[np.flatnonzero(np.diff(step, append=-1))]


def watch_closely(reaches: Reaches, observer: dict[str, Any], steps: range) -> list[WithinReach]:
    """The course of the posterior during each of a few reaches."""
    step, phase, posterior = _run(reaches, observer, steps)
    edges = np.searchsorted(step, np.arange(steps.start, steps.stop + 1))
    return [WithinReach(phase[a:b], posterior[a:b]) for a, b in pairwise(edges)]


def _moments(sightings: tuple[float, ...], constant_speed: bool, closely: bool) -> Array:
    """One reach as rows of (phase, cm at which the cursor is seen). Nothing can be learnt at 0 cm."""
    seen = list(zip(phase_at(sightings, constant_speed), sightings, strict=True))
    looks = [*np.linspace(0, 1, 21), *(phase for phase, _ in seen)] if closely else [1.0]
    return np.array(sorted(seen + [(phase, 0.0) for phase in looks]))


def _run(reaches: Reaches, observer: dict[str, Any], closely: range) -> tuple[Any, ...]:
    """The step, phase and posterior of every moment of the sequence, up to the last step that is asked for."""
    count = closely.stop or len(reaches.kind)
    if not count:
        return np.empty(0, int), np.empty(0), np.empty((0, len(reaches.contexts)))

    # Most reaches are alike: lay out each kind once, then pick every step's rows from that table.
    kinds, kind = reaches.sightings, reaches.kind[:count].copy()
    kind[closely.start : closely.stop] += len(kinds)
    tables = [
        _moments(sightings, observer["constant_speed"], close)
        for close in ((False, True) if closely else (False,))
        for sightings in kinds
    ]
    lengths = np.array([len(table) for table in tables])
    step = np.repeat(np.arange(count), lengths[kind])
    first = np.cumsum(lengths[kind]) - lengths[kind]
    row = (np.cumsum(lengths) - lengths)[kind][step] + np.arange(len(step)) - first[step]
    phase, distance = np.concatenate(tables)[row].T

    seconds = np.diff(phase, prepend=0.0) * observer["duration"]
    seconds[first] = phase[first] * observer["duration"] + reaches.pauses[:count]
    misfit = (distance[:, None] * np.radians(reaches.apparent[step, None] - reaches.contexts)) ** 2
    return step, phase, track(seconds, misfit, observer["switch_rate"], observer["visual_noise"])
