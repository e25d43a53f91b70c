"""The groups' sequences as lanes of tiles above the panels. Lengths are in points, from the strip's top left."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from reachlab.components.figures.description import Lane, Span, Tile

if TYPE_CHECKING:
    from reachlab.components.export.lettering import Type

# In font sizes.
LANE, NAME_GAP, _BETWEEN = 1.3, 0.6, 0.22


class Piece(NamedTuple):
    tile: Tile
    left: float
    right: float
    text: str


@dataclass(frozen=True)
class Row:
    name: str
    hue: int
    top: float
    """Of its tiles."""
    pieces: tuple[Piece, ...]


@dataclass(frozen=True)
class Strip:
    lanes: tuple[Row, ...]
    names_above: bool
    """Whether each name has a line of its own, being too long for the margin."""
    height: float


def gutter(lanes: tuple[Lane, ...], font: "Type", sheet_width: float) -> float:
    """The margin that the names ask for; none if they would take too much of the sheet."""
    widest = max((font.width(lane.label) + NAME_GAP * font.size for lane in lanes), default=0)
    return widest if widest < max(sheet_width / 5, min(sheet_width / 3, sheet_width - 50 * font.size)) else 0.0


def set_out(lanes: tuple[Lane, ...], span: Span, margin: float, width: float, font: "Type") -> Strip | None:
    if not lanes or width <= 0:
        return None
    above = any(font.width(lane.label) + NAME_GAP * font.size > margin + 1e-6 for lane in lanes)
    rows, top, scale = [], 0.0, width / (span[1] - span[0])
    for lane in lanes:
        name = font.wrapped(lane.label, width) if above else lane.label
        top += font.height(name) * above
        pieces = []
        for tile in lane.tiles:
            left, right = ((min(max(edge, span[0]), span[1]) - span[0]) * scale for edge in (tile.start, tile.end))
            if left < right or (tile.start == tile.end and span[0] <= tile.start <= span[1]):
                pieces.append(Piece(tile, left, right, _words(tile, right - left, font)))
        rows.append(Row(name, lane.hue, top, tuple(pieces)))
        top += (LANE + _BETWEEN) * font.size
    return Strip(tuple(rows), above, top - _BETWEEN * font.size)


def is_blind(tile: Tile) -> bool:
    """Whether the cursor says nothing of the hand."""
    return tile.kind != "repeat" and ("clamp" in tile.label or "no feedback" in tile.label)


def _words(tile: Tile, width: float, font: "Type") -> str:
    """The fullest of the tile's names that fits. None says less than is true: "+30°" is never a clamp."""
    room = width - 0.9 * font.size
    if width < font.size:
        return ""
    first, _, rest = tile.label.partition(" ")
    if tile.kind == "repeat":
        shorter = [f"{first} × (…)", f"{first} ×"]
    else:
        terse = rest.replace(", no feedback", ", no FB")
        shorter = [f"{first[0].upper()} {rest}", f"{first[0].upper()} {terse}", terse, "clamp" * ("clamp" in rest)]
    sign = rest[0] if re.fullmatch(r"[+−][\d.]+°", rest) else ""
    return next((text for text in (tile.label, *shorter) if text and font.width(text) <= room), sign)
