"""Shares stacked as bands: where each lies, and where there is room to name it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from reachlab.components.figures.description import Series, Span
from reachlab.models.fields import Array

# As parts of the panel's height and width.
_THICK, _NARROWEST, _WIDEST = 0.15, 0.03, 0.22
_MAX_NAMES = 4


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
    """Room in the middle of each band's longest thick stretches. A renderer writes the names that fit."""
    for band in stacked(series):
        width = span[1] - span[0]
        x = (band.series.x - span[0]) / width
        thick = (band.series.y >= _THICK) & (x >= 0) & (x <= 1)
        if not thick.any():
            continue
        padded = np.concatenate([[False], thick, [False]])
        first, stop = np.flatnonzero(padded[1:] != padded[:-1]).reshape(-1, 2).T
        lengths = x[stop - 1] - x[first]
        longest = [run for run in np.argsort(-lengths, kind="stable")[:_MAX_NAMES] if lengths[run] >= _NARROWEST]
        for run in longest:
            yield from _room(band, x, int(first[run]), int(stop[run]))


def _room(band: Band, x: Array, first: int, stop: int) -> Iterator[Room]:
    """The tallest of five rectangles along a stretch; the middle one, unless another is clearly taller."""
    count = min(stop - first, max(int(np.searchsorted(x, x[first] + _WIDEST)) - first, 2))
    found = []
    for along in (0.5, 0.25, 0.75, 0, 1):
        start = first + round(along * (stop - first - count))
        within = slice(start, start + count)
        edges = (x[start], x[start + count - 1], band.bottom[within].max(), band.top[within].min())
        found.append(Room(band.series.label, *(round(float(edge), 3) for edge in edges)))
        if found[0].top - found[0].bottom >= 0.8:
            break
    tallest = max(room.top - room.bottom for room in found)
    if tallest >= _THICK / 2:
        yield next(room for room in found if room.top - room.bottom >= 0.8 * tallest)
