"""Where the lanes above the panels stand, and what they say. Lengths are in points, from the strip's top left."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from reachlab.components.figures.description import Lane, Span
from reachlab.components.figures.lane_pictures import Picture, Tile, directions_of, pictures_of

if TYPE_CHECKING:
    from reachlab.components.export.lettering import Type

# In font sizes.
ROW, TARGETS, NAME_GAP = 1.15, 1.4, 0.6
_LOW, _TALL, _ALONE, _BETWEEN = 1.3, 2.3, 3.0, 0.25
_INDENT, _AIR, _BREAK = 0.3, 0.15, 0.3

_MOST_TALL = 6
_TAB_SHARE = 0.7


class Piece(NamedTuple):
    tile: Tile
    left: float
    right: float
    text: str
    indent: float


@dataclass(frozen=True)
class Row:
    name: str
    picture: Picture
    top: float
    """Of its tiles."""
    pieces: tuple[Piece, ...]


@dataclass(frozen=True)
class Strip:
    lanes: tuple[Row, ...]
    span: Span
    names_above: bool
    """Whether each name has a line of its own, being too long for the margin."""
    tall: float
    """The height of one lane."""
    headroom: float
    """How much of that is a row for labels. At 0 they stand beside the shape, on its free side."""
    tabs: bool
    """Whether the lanes are too low for either, so that each label covers the start of its shape."""
    height: float


def gutter(lanes: tuple[Lane, ...], font: "Type", sheet_width: float) -> float:
    """The margin that the names ask for; none if they would take too much of the sheet."""
    widest = max((font.width(lane.label) + NAME_GAP * font.size for lane in lanes), default=0)
    return widest if widest < max(sheet_width / 5, min(sheet_width / 3, sheet_width - 50 * font.size)) else 0.0


def set_out(
    lanes: tuple[Lane, ...], span: Span, margin: float, width: float, font: "Type", sheet_height: float | None
) -> Strip | None:
    if not lanes or width <= 0:
        return None
    em = font.size
    above = any(font.width(lane.label) + NAME_GAP * em > margin + 1e-6 for lane in lanes)
    pictures = pictures_of(lanes, span)
    tall, headroom = (_ALONE if len(lanes) == 1 else _TALL) * em, ROW * em if pictures[0].headroom else 0.0
    tabs = len(lanes) > _MOST_TALL or len(lanes) * (tall + headroom) > (sheet_height or math.inf) / 4
    if tabs:
        tall, headroom = _LOW * em, 0.0
    tall += headroom
    rows, top, scale = [], 0.0, width / (span[1] - span[0])
    for picture in pictures:
        name = font.wrapped(picture.lane.label, width) if above else picture.lane.label
        top += font.height(name) if above else 0
        # Without headroom, a break's mark is level with the labels.
        marked = set() if headroom else {tile.start for tile in picture.tiles if tile.start == tile.end}
        pieces = []
        for tile in picture.tiles:
            left, right = (tile.start - span[0]) * scale, (tile.end - span[0]) * scale
            clear = _BREAK * em if tile.start in marked else 0.0
            room = (right - left) * (_TAB_SHARE if tabs else 1) - clear
            room -= TARGETS * em if directions_of(tile.item) and tabs else 0
            texts = map(str, picture.wordings(tile) if room > 0 else ())
            text = next((text for text in texts if font.width(text) + _AIR * em <= room), "")
            pieces.append(Piece(tile, left, right, text, clear + min(_INDENT * em, (room - font.width(text)) / 2)))
        rows.append(Row(name, picture, top, tuple(pieces)))
        top += tall + _BETWEEN * em
    return Strip(tuple(rows), span, above, tall, headroom, tabs, top - _BETWEEN * em)


def key_of(lanes: tuple[Lane, ...], span: Span) -> str:
    """A sentence for the caption, which explains the marks that these lanes have."""
    pictures = pictures_of(lanes, span)
    shapes = [picture.shape for picture in pictures if picture.shape]
    items = [tile.item for picture in pictures for tile in picture.tiles]
    found = {name for shape in shapes for name in (*shape.textures, *shape.breaks)} | {item.kind for item in items}
    meanings = (
        ("the line is the rotation", shapes),
        ("pale is the wrist and dark the arm", pictures[0].two_effectors),
        ("grey marks a hidden cursor", "hidden" in found),
        ("hatching marks a clamp", "clamp" in found),
        ("stippling marks reaches without aiming", "no-aim" in found),
        ("a bar at the foot is a cue", any(shape.cues for shape in shapes)),
        ("dots on a circle are the targets", any(map(directions_of, items))),
        ("a ring is a rest", "rest" in found),
        ("a diamond is a day break", "day" in found),
    )
    said = ", ".join(words for words, applies in meanings if applies)
    return f"In the sequence{'s' if len(lanes) > 1 else ''} on top, {said}." if said else ""
