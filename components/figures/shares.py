"""Shares stacked as bands: where each lies, and where there is room to name it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reachlab.components.figures.description import Series, Span
from reachlab.models.fields import Array

# As parts of the panel's height and width.
_THICK, _NARROWEST, _WIDEST = 0.15, 0.015, 0.22
_WIDE, _TALL = 0.09, 0.45
"""Ample room for a name."""
_CORE = 0.8
_MAX_NAMES = 3


class Band(NamedTuple):
    series: Series
    bottom: Array
    top: Array


class Room(NamedTuple):
    """A rectangle inside a band, in parts of the panel from its lower left corner."""

    label: str
    left: float
    right: float
    bottom: float
    top: float


def stacked(series: Iterable[Series], ghosts: bool = False) -> Iterator[Band]:
    """The shares among these series, or their ghosts, from the lowest up."""
    top: Array | float = 0.0
    for each in series:
        if each.kind == "share" and (each.style.emphasis == "ghost") == ghosts:
            bottom, top = top + np.zeros_like(each.y), top + each.y
            yield Band(each, bottom, top)


def rooms(series: Iterable[Series], span: Span) -> Iterator[Room]:
    """Room in each band's longest thick stretches. A renderer writes the names that fit, upright if need be."""
    for band in stacked(series):
        x = (band.series.x - span[0]) / (span[1] - span[0])
        half = (x[-1] - x[0]) / (len(x) - 1) / 2 if len(x) > 1 else 0.5
        edges = np.clip(x - half, 0, 1), np.clip(x + half, 0, 1)
        share = np.where(edges[0] < edges[1], band.series.y, 0)
        for stretch in _longest(share >= _THICK, *edges)[:_MAX_NAMES]:
            # Where the band takes over from its neighbours it is thin, so its core is tried too.
            cores = _longest(share[stretch] >= _CORE * share[stretch].max(), edges[0][stretch], edges[1][stretch])
            parts = [slice(stretch.start + core.start, stretch.start + core.stop) for core in cores[:1]]
            best = max((room for part in (*parts, stretch) for room in _rooms(band, part, *edges)), key=_roominess)
            if best.top - best.bottom >= _THICK / 2:
                yield best


def _longest(mask: NDArray[np.bool_], lefts: Array, rights: Array) -> list[slice]:
    """The stretches in which the mask holds, the longest first, without those too narrow for any name."""
    padded = np.concatenate([[False], mask, [False]])
    first, stop = np.flatnonzero(padded[1:] != padded[:-1]).reshape(-1, 2).T
    lengths = rights[stop - 1] - lefts[first]
    order = np.argsort(-lengths.round(6), kind="stable")
    return [slice(int(first[run]), int(stop[run])) for run in order[lengths[order] >= _NARROWEST]]


def _rooms(band: Band, part: slice, lefts: Array, rights: Array) -> Iterator[Room]:
    """Rectangles along a stretch, the middle one first."""
    length = part.stop - part.start
    count = min(length, max(int(np.searchsorted(lefts, lefts[part.start] + _WIDEST)) - part.start, 1))
    for along in (0.5, 0.25, 0.75, 0, 1) if count < length else (0,):
        start = part.start + round(along * (length - count))
        within = slice(start, start + count)
        edges = (lefts[start], rights[start + count - 1], band.bottom[within].max(), band.top[within].min())
        room = Room(band.series.label, *(round(float(edge), 3) for edge in edges))
        yield room
        if room.top - room.bottom >= _TALL:
            return


def _roominess(room: Room) -> float:
    """How well a name fits, lying or else upright; 1 is ample."""
    wide, tall = room.right - room.left, room.top - room.bottom
    return max(min(wide / _WIDE, tall / _TALL, 1), min(wide / _WIDE * 2.5, tall, 0.5) * tall)
