"""A table in print: columns as wide as their text needs, three rules, and its key beneath. Lengths are in points."""

import math
from dataclasses import dataclass
from itertools import product
from typing import Any

from matplotlib.figure import Figure as Canvas
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from reachlab.components.export.lettering import Type, faces_for
from reachlab.components.export.placement import POINTS_PER_MM, text_sizes
from reachlab.components.figures.description import Cell, Figure
from reachlab.components.figures.palette import LIGHT
from reachlab.models.errors import InputError

_SHADE, _GREY_SHADE = "#ccece3", "#e2e2e2"
_QUIET = 0.85
"""The size of the key, and of what stands beneath a cell's text, against the rest."""
_UNBROKEN = 12
"""A cell of up to this many letters stays on one line."""
_SMALLEST_PT = 7
"""A table that is still too long for its height at this size loses its last rows, and says so."""


@dataclass(frozen=True)
class TableLayout:
    font: Type
    width: float
    height: float
    columns: list[float]
    rows: list[list[Cell]]
    """With their text wrapped."""
    heights: list[float]
    key: str


def table_layout(figure: Figure) -> TableLayout:
    """With the largest text that the size in `figure.study.view.export` has room for.

    A table that is too wide for any goes on beneath itself, if its height is free.
    """
    wanted = figure.study.view.export
    width, height = wanted.width_mm * POINTS_PER_MM, wanted.height_mm and wanted.height_mm * POINTS_PER_MM
    whole = [[cell._replace(text=cell.with_verdict) for cell in row] for row in figure.table]
    faces = faces_for([figure.caption, *(cell.text + cell.beneath for row in whole for cell in row)])
    sizes = [wanted.font_pt] if wanted.font_pt else text_sizes(wanted.width_mm)
    for parts, size in product(range(1, 2 if height or any(row[0].heading for row in whole[1:]) else 5), sizes):
        font, rows = Type(size, tuple(face.name for face in faces)), _folded(whole, parts)
        if not (columns := _columns(rows, font, width - 2)):
            continue
        wrapped = [[_wrapped(cell, font, room) for cell, room in zip(row, columns, strict=True)] for row in rows]
        heights = [max(_height(cell, font) for cell in row) + 0.5 * size for row in wrapped]
        may_cut = size == sizes[-1] and (size <= _SMALLEST_PT or not wanted.font_pt)
        for count in range(len(rows), 1 if may_cut else len(rows) - 1, -1):
            cut = f"The first {count - 1:,} of {len(rows) - 1:,} rows. " if count < len(rows) else ""
            key = _quiet(font).wrapped(cut + figure.caption, sum(columns))
            needed = sum(heights[:count]) + _quiet(font).height(key) + size
            if needed <= (height or needed):
                spare = min(((height or needed) - needed) / count, 0.8 * size)
                spread = [each + spare for each in heights[:count]]
                return TableLayout(font, width, height or needed, columns, wrapped[:count], spread, key)
    raise InputError(f"this table does not fit with text at {sizes[-1]:g} pt; give it more room, or smaller text")


def _folded(rows: list[list[Cell]], parts: int) -> list[list[Cell]]:
    """Its columns in this many parts, one beneath the other, each with the columns that name the rows."""
    columns = len(rows[0])
    naming = 2 if columns > 2 and len({row[0].text for row in rows}) < len(rows) else 1  # as a group and a participant
    each = math.ceil((columns - naming) / parts)
    stacked = [[*row[:naming], *row[start : start + each]] for start in range(naming, columns, each) for row in rows]
    return [[*row, *[Cell("")] * (naming + each - len(row))] for row in stacked]


def _columns(rows: list[list[Cell]], font: Type, room: float) -> list[float] | None:
    """Each gets what its longest word takes, and a share of the rest by how much more it could use."""

    def least(cell: Cell) -> float:
        text = font.width(cell.text) if len(cell.text) <= _UNBROKEN else font.longest_word(cell.text)
        return max(text, _quiet(font).longest_word(cell.beneath))

    def most(cell: Cell) -> float:
        text = (font.width(cell.text), _quiet(font).width(cell.beneath))
        return max(text) / (2 if cell.heading and len(cell.text) > 2 * _UNBROKEN else 1)

    columns = list(zip(*rows, strict=True))
    narrow = [max(map(least, column)) + _gap(font) for column in columns]
    wide = [max(own, max(map(most, column)) + _gap(font)) for own, column in zip(narrow, columns, strict=True)]
    if sum(narrow) > room:
        return None
    if sum(wide) <= room:
        return [each * min(room / sum(wide), 2) for each in wide]
    share = (room - sum(narrow)) / (sum(wide) - sum(narrow))
    return [low + share * (high - low) for low, high in zip(narrow, wide, strict=True)]


def paint_table(sheet: Canvas, layout: TableLayout, greyscale: bool) -> None:
    font, inset = layout.font, _gap(layout.font) / 2
    start = (layout.width - sum(layout.columns)) / 2

    def at(x: float, y: float) -> tuple[float, float]:
        return x / layout.width, 1 - y / layout.height

    def write(text: str, x: float, y: float, face: Type, colour: str, align: str) -> None:
        style: dict[str, Any] = {"fontproperties": face.properties(), "color": colour, "ha": align}
        for number, line in enumerate(text.splitlines()):
            sheet.text(*at(x, y + (number + 0.8) * face.line), line, **style)

    def rule(y: float, colour: str, weight: float) -> None:
        ends = zip(at(start, y), at(layout.width - start, y), strict=True)
        sheet.add_artist(Line2D(*ends, color=colour, linewidth=weight * font.size))

    top = 1.0
    for index, (row, height) in enumerate(zip(layout.rows, layout.heights, strict=True)):
        left = start
        for column, (cell, width) in enumerate(zip(row, layout.columns, strict=True)):
            if cell.holds:
                size = (width - 2) / layout.width, (2 - height) / layout.height
                shade = _GREY_SHADE if greyscale else _SHADE
                sheet.add_artist(Rectangle(at(left + 1, top + 1), *size, facecolor=shade, zorder=0))
            x, align = (left + width / 2, "center") if column else (left + inset, "left")
            y = top + (height - _height(cell, font)) / 2
            write(cell.text, x, y, font, LIGHT.ink, align)
            write(cell.beneath, x, y + font.height(cell.text), _quiet(font), LIGHT.muted, align)
            left += width
        beside_a_heading = row[0].heading or layout.rows[index - 1][0].heading
        rule(top, *((LIGHT.ink, 0.06) if beside_a_heading else (LIGHT.hairline, 0.04)))
        top += height
    rule(top, LIGHT.ink, 0.06)
    write(layout.key, start, top + font.size / 2, _quiet(font), LIGHT.muted, "left")


def _wrapped(cell: Cell, font: Type, width: float) -> Cell:
    room = width - _gap(font) + 0.01
    return cell._replace(text=font.wrapped(cell.text, room), beneath=_quiet(font).wrapped(cell.beneath, room))


def _height(cell: Cell, font: Type) -> float:
    return font.height(cell.text) + _quiet(font).height(cell.beneath)


def _quiet(font: Type) -> Type:
    return Type(max(font.size * _QUIET, min(font.size, 6)), font.families)


def _gap(font: Type) -> float:
    return 0.6 * font.size
