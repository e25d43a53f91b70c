"""From a figure's data to what both renderers draw: lines, points, bars and shares at their places."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reachlab.components.figures.description import Figure, Panel, Series


def as_drawn(figure: Figure) -> Figure:
    """The figure with drawing coordinates in place of its data, so no longer fit for a table."""
    if all(_is_plain(series) for panel in figure.panels for series in panel.series):
        return figure
    return replace(figure, panels=tuple(map(_panel_as_drawn, figure.panels)))


def repeats_y(panel: Panel, left: Panel) -> bool:
    """Whether the y axis of the panel to its left serves this one too."""
    return panel.y.span is not None and panel.y == left.y


def repeats_title(panel: Panel, above: Panel) -> bool:
    """Whether the title is that of a whole column, and stands above it already."""
    return bool(panel.title) and panel.title == above.title


def _is_plain(series: Series) -> bool:
    unshifted = isinstance(series.shift, float) and not series.shift
    return unshifted and not series.dotted and series.kind not in ("histogram", "rows")


def _panel_as_drawn(panel: Panel) -> Panel:
    return replace(panel, series=tuple(part for series in panel.series for part in _parts(series)))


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
