"""The numbers that a figure plots, as a tidy table."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from reachlab.components.export.grid import shown
from reachlab.components.figures.description import Axis, Figure, Panel, Series
from reachlab.models.fields import Array

_LAST = ("x", "x_name", "y", "y_name", "low", "high", "value", "difference", "p", "p_holm", "x_axis", "y_axis")


def numbers(figure: Figure) -> pd.DataFrame:
    """A row for each point, bar, bin, cell or comparison in view."""
    parts = [pd.DataFrame(part) for panel in shown(figure) for part in _parts(panel)]
    table = pd.concat(parts or [pd.DataFrame(columns=["panel", "series", "x", "y"])], ignore_index=True)
    first = dict.fromkeys(["panel", "series", *table])
    return table[[name for name in first if name not in _LAST] + [name for name in _LAST if name in table]]


def _parts(panel: Panel) -> Iterator[dict[str, Any]]:
    def part(label: str, x: Array, y: Array) -> dict[str, Any]:
        return {"panel": panel.key, "series": label} | _along("x", panel.x, x) | _along("y", panel.y, y)

    if heatmap := panel.heatmap:
        x, y = (grid.ravel() for grid in np.meshgrid(heatmap.x, heatmap.y))
        exact = [grid.ravel() for grid in np.meshgrid(*heatmap.settings)] if heatmap.settings else []
        yield part(heatmap.label, x, y) | dict(zip("xy", exact, strict=False)) | {"value": heatmap.values.ravel()}
    low, high = panel.x.span or (-np.inf, np.inf)
    for series in panel.series:
        keep = ~np.isnan(series.y) & (series.x >= low) & (series.x <= high)
        if series.is_data and keep.any():
            columns: dict[str, Any] = {"low": series.low, "high": series.high, **series.details}
            columns["segment"] = _segments(series)
            more = {name: np.asarray(values)[keep] for name, values in columns.items() if values is not None}
            width = {"bin_width": series.width} if series.kind == "histogram" else {}
            yield dict(series.meta) | part(series.label, series.x[keep], series.y[keep]) | more | width
    for bracket in panel.brackets:
        yield {"panel": [panel.key], "series": "", **bracket.numbers}


def _segments(series: Series) -> Array | None:
    """For a line that breaks, as between blocks, the number of the unbroken stretch that each point is in."""
    drawn = ~np.isnan(series.y)
    segments = np.cumsum(np.diff(drawn, prepend=False) & drawn, dtype=float)
    return segments if series.kind == "line" and segments[-1] > 1 else None


def _along(letter: str, axis: Axis, positions: Array) -> dict[str, Any]:
    """The values along one axis. A category has a name and no number, since its place is only where it is drawn."""
    if names := axis.categories:
        named = [names.get(round(position), "") for position in positions]
        return {letter: np.full(len(named), np.nan), f"{letter}_name": named, f"{letter}_axis": axis.name}
    return {letter: axis.values_at(positions), f"{letter}_axis": axis.name}
