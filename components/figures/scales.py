"""What both renderers work out from a panel: the range of its axes, and the points that no line reaches."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from reachlab.components.figures.description import Panel, Series, Span
from reachlab.models.fields import Array

_FEWEST, _STRAY = 5, 0.8
"""The fewest values among which one can be a stray, and the share of the others' range by which it must pass them."""


def round_step(width: float, count: int = 4) -> float:
    """The round number that cuts `width` into about `count` parts."""
    power = 10 ** math.floor(math.log10(width / count))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor * count >= width * 0.8)


def x_span(panel: Panel) -> Span:
    if panel.x.span:
        return panel.x.span
    if panel.heatmap:
        return _cell_edges(panel.heatmap.x)
    reach = max((series.width for series in panel.series if series.kind == "bars"), default=0) / 2
    low, high = _extremes([series.x for series in panel.series])
    return _padded(low - reach, high + reach, 0.03)


def y_span(panel: Panel, steady: bool = True) -> Span:
    """A `steady` one is rounded outward, so that the axis holds still through most of a drag."""
    if panel.y.span:
        return panel.y.span
    if panel.heatmap:
        return _cell_edges(panel.heatmap.y)
    values = [np.array([mark.start]) for mark in panel.marks if mark.axis == "y"]
    for series in panel.series:
        inside = _within(series.x, panel.x.span)
        edges = [each[inside] for each in (series.low, series.high) if each is not None]
        if edges and series.kind == "line" and series.meta.get("model") == "data" and np.isfinite(edges[0]).any():
            edges = [np.nanpercentile(edges, [0.5, 99.5])]  # one wild reach makes a spike in the band
        values += [series.y[inside], *edges]
        if series.kind == "bars":
            values.append(np.zeros(1))
    low, high = _extremes(values)
    if not steady:
        return _padded(low, high, 0.07)
    step = round_step(high - low, 5)
    return _padded(math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step, 0.05)


def without_strays(panel: Panel) -> Panel:
    """With a y axis that a few far-off participants do not stretch. They stand at its edge, and a note says so.

    A stray is over three interquartile ranges from the others at its place, and would nearly double the axis.
    """
    kept, outlying = [np.array([mark.start for mark in panel.marks if mark.axis == "y"])], [np.empty(0)]
    for series in panel.series:
        for x in np.unique(series.x[np.isfinite(series.y)]):
            y = series.y[(series.x == x) & np.isfinite(series.y)]
            lower, upper = np.percentile(y, [25, 75])
            far = (np.abs(y - (lower + upper) / 2) > 3.5 * (upper - lower)) & (len(y) >= _FEWEST) & (upper > lower)
            kept.append(y[~far])
            outlying.append(y[far])
    (low, high), others = _extremes(kept), np.concatenate(outlying)
    room = _STRAY * (high - low)
    stray = (others < low - room) | (others > high + room)
    if not stray.any():
        return panel
    whiskers = np.concatenate([[], *(each for s in panel.series for each in (s.low, s.high) if each is not None)])
    near = whiskers[(whiskers > low - room / 2) & (whiskers < high + room / 2)]
    y_axis = replace(panel.y, span=_padded(*_extremes([np.array([low, high]), others[~stray], near]), 0.14))
    return replace(panel, y=y_axis, note="; ".join(filter(None, [panel.note, f"{stray.sum():,} off the scale"])))


def off_the_scale(series: Series, span: Span | None) -> NDArray[np.bool_]:
    """Which of a series' dots lie past the ends of a y axis."""
    if span is None or not (series.kind == "points" or series.dotted):
        return np.zeros(len(series.y), bool)
    return (series.y < min(span)) | (series.y > max(span))


def isolated(series: Series) -> NDArray[np.bool_]:
    """Which points of a line have a break on both sides, and so need a marker to be seen."""
    drawn = np.concatenate([[False], np.isfinite(series.y), [False]])
    return drawn[1:-1] & ~drawn[:-2] & ~drawn[2:]


def _within(x: Array, span: Span | None) -> NDArray[np.bool_] | slice:
    return slice(None) if span is None else (x >= span[0]) & (x <= span[1])


def _extremes(arrays: list[Array]) -> Span:
    values = np.concatenate([np.empty(0), *arrays])
    values = values[np.abs(values) < 1e300]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    margin = max(abs(high) / 2, 0.5) if high - low <= 1e-9 * max(abs(high), 1e-3) else 0
    return low - margin, high + margin


def _padded(low: float, high: float, share: float) -> Span:
    return low - (high - low) * share, high + (high - low) * share


def _cell_edges(centres: Array) -> Span:
    half = (centres[1] - centres[0]) / 2 if len(centres) > 1 else 0.5
    return float(centres[0] - half), float(centres[-1] + half)
