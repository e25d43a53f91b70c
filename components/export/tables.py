"""The numbers that a figure plots, as a tidy table."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from reachlab.components.figures.description import Axis, Figure, Panel
from reachlab.models.fields import Array

_LAST = ("x", "x_name", "y", "y_name", "low", "high", "value", "x_axis", "y_axis")


def numbers(figure: Figure) -> pd.DataFrame:
    """A row for each point, bar or cell in view."""
    hidden = figure.study.view.export.hidden_panels
    parts = [pd.DataFrame(part) for panel in figure.panels if panel.key not in hidden for part in _parts(panel)]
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
        edges = {name: edge[keep] for name, edge in (("low", series.low), ("high", series.high)) if edge is not None}
        yield dict(series.meta) | part(series.label, series.x[keep], series.y[keep]) | edges


def _along(letter: str, axis: Axis, positions: Array) -> dict[str, Any]:
    """The values themselves where the axis is logarithmic, and the nearest name where it has categories."""
    columns = {letter: axis.values_at(positions), f"{letter}_axis": axis.name}
    if axis.ticks and any(character.isalpha() for _, text in axis.ticks for character in text.replace("e", "")):
        places, names = map(np.array, zip(*axis.ticks, strict=True))
        columns[f"{letter}_name"] = names[np.abs(positions[:, None] - places).argmin(axis=1)]
    return columns
