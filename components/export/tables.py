"""The numbers that a figure plots, as a tidy table, and those of a table as it stands."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from reachlab.components.export.grid import printed_panels
from reachlab.components.figures.description import Axis, Cell, Figure, Panel, Series
from reachlab.models.fields import Array
from reachlab.models.study.edits.places import unused_name

_NUMBER = re.compile(r"([−+-]?\d[\d,]*(?:\.\d+)?)\s?([°×%]|cm|)")
_LAST = ("x", "x_name", "y", "y_name", "low", "high", "value", "difference", "p", "p_holm", "x_axis", "y_axis")


def numbers(figure: Figure) -> pd.DataFrame:
    """A row for each point, bar, bin, cell or comparison in view."""
    if figure.table:
        return _cells(figure.table)
    parts = [pd.DataFrame(part) for panel in printed_panels(figure) for part in _parts(panel)]
    table = pd.concat(parts or [pd.DataFrame(columns=["panel", "series", "x", "y"])], ignore_index=True)
    first = dict.fromkeys(["panel", "series", *table])
    return table[[name for name in first if name not in _LAST] + [name for name in _LAST if name in table]]


def _cells(table: Sequence[Sequence[Cell]]) -> pd.DataFrame:
    """A column for each of the table's, and for its verdicts and its notes. Each further heading brings its own."""
    starts = [index for index, row in enumerate(table) if row[0].heading]
    parts = []
    for start, end in pairwise([*starts, len(table)]):
        columns: dict[str, Any] = {"part": [table[start][0].text] * (end - start - 1)} if starts[1:] else {}
        for index, (head, *cells) in enumerate(zip(*table[start:end], strict=True)):
            name = "row" if starts[1:] and not index else ", ".join(filter(None, head[:2])) or "note"
            name, texts = unused_name(name, list(columns)) if name in columns else name, [cell.text for cell in cells]
            columns |= _as_numbers(name, texts) if index else {name: texts}
            columns[f"{name}: holds"] = [cell.holds for cell in cells]
            columns[f"{name}: note"] = [cell.beneath for cell in cells]
        filled = {name: values for name, values in columns.items() if any(each not in (None, "") for each in values)}
        parts.append(pd.DataFrame(filled))
    return pd.concat(parts, ignore_index=True)


def _as_numbers(name: str, texts: list[str]) -> dict[str, list[Any]]:
    """Numbers if the column holds nothing else, with the unit that they share in its name; otherwise its texts."""
    found = {text: _NUMBER.fullmatch(text) for text in texts if text not in ("", "–")}
    numbers = {text: float(each[1].replace("−", "-").replace(",", "")) for text, each in found.items() if each}
    units = {each[2] for each in found.values() if each}
    if len(numbers) < len(found) or len(units) != 1:
        return {name: texts}
    return {f"{name} ({unit})" if (unit := units.pop()) else name: list(map(numbers.get, texts))}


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
