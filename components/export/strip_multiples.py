"""A small plot for each of many groups, under the exported lanes. Lengths are points from the strip's top left."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from reachlab.components.figures.description import Lane, Panel, Style
from reachlab.components.figures.geometry import thinned
from reachlab.components.figures.identity import FEW_GROUPS
from reachlab.components.figures.outcomes import COMPARED
from reachlab.components.figures.scales import x_span, y_span
from reachlab.components.figures.short_names import short_names
from reachlab.models.fields import Array

if TYPE_CHECKING:
    from reachlab.components.export.lettering import Type

# In font sizes.
_WIDE, _TALL, _GAP = 6.5, 3.4, 0.6


class Cell(NamedTuple):
    name: str
    corner: tuple[float, float]
    """The top left of its name."""
    axes: tuple[Array, ...]
    curves: tuple[tuple[Style, Array], ...]


class Multiples(NamedTuple):
    heading: str
    top: float
    bottom: float
    cells: tuple[Cell, ...]


def multiples_of(
    lanes: Sequence[Lane], panels: Sequence[Panel], top: float, width: float, font: "Type"
) -> Multiples | None:
    """Small plots of the first panel that compares the groups, if they are too many for colour to tell apart."""
    panel = next((panel for panel in panels if panel.key in COMPARED), None)
    names = tuple(lane.label for lane in lanes if lane.group.steps)
    if not panel or len(names) <= FEW_GROUPS:
        return None
    gap = _GAP * font.size
    rows = math.ceil(len(names) / max(int(width / (_WIDE * font.size)), 1))
    columns = math.ceil(len(names) / rows)
    heading = font.wrapped(f"Each group’s {panel.y.label}, on the axes of its panel below", width)
    first, across = top + 1.5 * gap + font.height(heading), (width + gap) / columns
    down = font.line + _TALL * font.size + gap / 2
    cells = tuple(
        _cell(panel, forms, (index % columns * across, first + index // columns * down), across - gap, font)
        for index, forms in enumerate(short_names(names))
    )
    return Multiples(heading, top + gap, first + rows * down, cells)


def _cell(panel: Panel, forms: list[str], corner: tuple[float, float], width: float, font: "Type") -> Cell:
    (left, top), steps, values = (corner[0], corner[1] + font.line), x_span(panel), y_span(panel)

    def placed(x: Sequence[float] | Array, y: Sequence[float] | Array) -> Array:
        shares = (np.asarray(y) - values[0]) / (values[1] - values[0])
        heights = np.where(abs(shares - 0.5) <= 0.5 + 1e-9, top + _TALL * font.size * (1 - shares), np.nan)
        return np.column_stack([np.interp(x, steps, (left, left + width)), heights])

    own = (each for each in panel.series if each.meta.get("group") == forms[0] and each.kind == "line")
    lines = [thinned(each, steps) for each in own if each.style.emphasis not in ("ghost", "guide")]
    inside = [(line.x >= steps[0]) & (line.x <= steps[1]) for line in lines]
    return Cell(
        name=next((form for form in forms if font.width(form) <= width), forms[-1]),
        corner=corner,
        axes=(placed([steps[0]] * 2, values), placed(steps, [0, 0])),
        curves=tuple((line.style, placed(line.x[at], line.y[at])) for line, at in zip(lines, inside, strict=True)),
    )
