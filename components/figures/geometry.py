"""From a figure's data to what both renderers draw: lines, points, bars and shares at their places."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reachlab.components.figures.description import Figure, Panel, Series, Span
from reachlab.components.figures.scales import off_the_scale


def as_drawn(figure: Figure) -> Figure:
    """The figure with drawing coordinates in place of its data, so no longer fit for a table."""
    if all(_is_plain(series, panel) for panel in figure.panels for series in panel.series):
        return figure
    return replace(figure, panels=tuple(map(_panel_as_drawn, figure.panels)))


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
