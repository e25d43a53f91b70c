"""From a figure's data to what both renderers draw: lines, points, bars, stacked shares and legends.

A long line is thinned to what its pixels can show. Zoomed in, every point is back.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reachlab.components.figures.description import Entry, Figure, Panel, Series, Span, Style
from reachlab.components.figures.scales import off_the_scale
from reachlab.models.fields import Array

_THICK, _NARROWEST, _WIDEST = 0.15, 0.015, 0.22
_WIDE, _TALL = 0.09, 0.45
"""Ample room for a name."""
_CORE = 0.8
_MAX_NAMES = 3
BUCKETS = 800


def as_drawn(figure: Figure) -> Figure:
    """The figure with drawing coordinates in place of its data, so no longer fit for a table."""
    if all(_is_plain(series, panel) for panel in figure.panels for series in panel.series):
        return figure
    return replace(figure, panels=tuple(map(_panel_as_drawn, figure.panels)))


def entries_of(panel: Panel) -> tuple[Entry, ...]:
    """A panel's own legend, with any data that was laid over it; or else its series. Then its shading."""
    entries: dict[str, Entry] = {}
    for series in panel.series:
        if series.label and (panel.legend is None or series.meta.get("model") == "data"):
            entries.setdefault(series.label, Entry(series.label, series.style, series.kind))
    shading = dict.fromkeys(Entry(mark.entry, Style(), mark.kind) for mark in panel.marks if mark.entry)
    return (*(panel.legend or ()), *entries.values(), *shading)


def repeats_y(panel: Panel, left: Panel) -> bool:
    """Whether the y axis of the panel to its left serves this one too."""
    return panel.y.span is not None and panel.y == left.y


def repeats_title(panel: Panel, above: Panel) -> bool:
    """Whether the title is that of a whole column, and stands above it already."""
    return bool(panel.title) and panel.title == above.title


def _is_plain(series: Series, panel: Panel) -> bool:
    unshifted = isinstance(series.shift, float) and not series.shift
    plain = unshifted and not series.dotted and series.kind not in ("histogram", "rows")
    return plain and not off_the_scale(series, panel.y.span).any()


def _panel_as_drawn(panel: Panel) -> Panel:
    parts = [part for series in panel.series for part in _parts(series)]
    return replace(panel, series=(*parts, *(head for part in parts for head in _arrowheads(part, panel.y.span))))


def _arrowheads(series: Series, span: Span | None) -> Iterator[Series]:
    """One at the edge for each dot that lies past it."""
    if span is None or not off_the_scale(series, span).any():
        return
    height = (series.y - span[0]) / (span[1] - span[0])
    for past, edge, beyond in ((height > 1, 0.96, "^"), (height < 0, 0.04, "v")):
        if past.any():
            style = replace(series.style, emphasis="normal", beyond=beyond)  # type: ignore[arg-type]
            yield Series("", series.x[past], np.full(past.sum(), span[0] + edge * (span[1] - span[0])), style, "points")


def _parts(series: Series) -> Iterator[Series]:
    series = replace(series, x=series.x + series.shift, shift=0.0)
    x, y = series.x, series.y
    if series.kind == "histogram":
        edges = np.append(x - series.width / 2, x[-1] + series.width / 2)
        style = replace(series.style, marked=False)
        outline = replace(series, kind="line", style=style, x=np.repeat(edges, 2), y=np.pad(np.repeat(y, 2), 1))
        yield outline if series.style.hollow else replace(outline, low=0 * outline.y, high=outline.y)
    elif series.kind == "rows":
        stems = np.column_stack([0 * x, x, np.nan * x]).ravel()[:-1]
        heights = np.column_stack([y, y, np.nan * y]).ravel()[:-1]
        yield replace(series, kind="line", x=stems, y=heights, meta={})
        yield replace(series, kind="points", label="")
    elif series.dotted:
        yield replace(series, dotted=False)
        yield replace(series, kind="points", label="", low=None, high=None, dotted=False, meta={})
    else:
        yield series


# As parts of the panel's height and width.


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


def thinned(series: Series, span: Span) -> Series:
    """The points within the span; of more than four to a bucket, only each bucket's lowest and highest.

    Shares must keep the same x and their sum, so they become each bucket's mean.
    """
    if series.kind not in ("line", "share") or len(series.x) <= 4 * BUCKETS:
        return series
    first, last = np.searchsorted(series.x, span)
    keep = np.arange(max(first - 1, 0), min(last + 1, len(series.x)))
    if len(keep) > 4 * BUCKETS and series.kind == "share":
        starts = np.arange(0, len(keep), -(-len(keep) // BUCKETS))
        sizes = np.diff(starts, append=len(keep))
        x, y = (np.add.reduceat(values[keep], starts) / sizes for values in (series.x, series.y))
        return replace(series, x=x, y=y)
    if len(keep) > 4 * BUCKETS:
        gaps = keep[np.isnan(series.y[keep])]
        breaks = gaps if len(gaps) < BUCKETS / 4 else keep[:0]  # they stay while there is room to see them
        outline = keep[outline_of(series.y[keep], -(-len(keep) // BUCKETS))]
        keep = np.unique(np.concatenate([outline, breaks, keep[[0, -1]]]))
    low, high = (None if edge is None else edge[keep] for edge in (series.low, series.high))
    return replace(series, x=series.x[keep], y=series.y[keep], low=low, high=high)


def outline_of(values: np.ndarray, size: int) -> np.ndarray:
    """The indices, in order, of the lowest and the highest in each run of `size` values. NaN is passed over."""
    buckets = np.pad(values, (0, -len(values) % size), mode="edge").reshape(-1, size)
    gaps, first = np.isnan(buckets), np.arange(0, len(values), size)
    lowest, highest = np.where(gaps, np.inf, buckets).argmin(axis=1), np.where(gaps, -np.inf, buckets).argmax(axis=1)
    return np.unique(np.concatenate([first + lowest, first + highest]))
