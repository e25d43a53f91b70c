"""Where the lanes above the panels stand and what they say, with a small plot for each of many groups beneath them.

Lengths are in points, from the strip's top left.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from reachlab.components.figures.description import Lane, Panel, Span, Style
from reachlab.components.figures.geometry import thinned
from reachlab.components.figures.identity import FEW_GROUPS
from reachlab.components.figures.lane_pictures import LanePicture, Note, Tile, directions_of, pictures_of
from reachlab.components.figures.outcomes import COMPARED
from reachlab.components.figures.scales import x_span, y_span
from reachlab.components.figures.short_names import short_names
from reachlab.models.fields import Array
from reachlab.models.numerals import joined_with_and

if TYPE_CHECKING:
    from reachlab.components.export.lettering import Type

# In font sizes.
ROW, TARGETS, NAME_GAP, BRACKET = 1.15, 1.4, 0.6, 0.35
_LOW, _TALL, _ALONE, _BETWEEN = 1.3, 2.3, 3.0, 0.25
_PLOT_WIDE, _PLOT_TALL, _PLOT_GAP = 6.5, 3.4, 0.6
_INDENT, _AIR, _BREAK = 0.3, 0.15, 0.3

_MOST_TALL = 6
_TAB_SHARE = 0.7
_MOST_OF_SHEET = 0.4
"""The share of a given height past which the groups' small plots are left out."""
_BREAK_NAMES = {"rest": "rest", "day": "day break"}


class SmallPlot(NamedTuple):
    name: str
    corner: tuple[float, float]
    """The top left of its name."""
    axes: tuple[Array, ...]
    curves: tuple[tuple[Style, Array], ...]


class Multiples(NamedTuple):
    heading: str
    top: float
    bottom: float
    plots: tuple[SmallPlot, ...]


def multiples_of(
    lanes: Sequence[Lane], panels: Sequence[Panel], top: float, width: float, font: "Type"
) -> Multiples | None:
    """Small plots of the first panel that compares the groups, if they are too many for colour to tell apart."""
    panel = next((panel for panel in panels if panel.key in COMPARED), None)
    names = tuple(lane.label for lane in lanes if lane.group.steps)
    if not panel or len(names) <= FEW_GROUPS:
        return None
    gap = _PLOT_GAP * font.size
    rows = math.ceil(len(names) / max(int(width / (_PLOT_WIDE * font.size)), 1))
    columns = math.ceil(len(names) / rows)
    heading = font.wrapped(f"Each group’s {panel.y.label} alone, to the same scale as below", width)
    first, across = top + 1.5 * gap + font.height(heading), (width + gap) / columns
    down = font.line + _PLOT_TALL * font.size + gap / 2
    plots = tuple(
        _small_plot(panel, forms, (index % columns * across, first + index // columns * down), across - gap, font)
        for index, forms in enumerate(short_names(names))
    )
    return Multiples(heading, top + gap, first + rows * down, plots)


def _small_plot(panel: Panel, forms: list[str], corner: tuple[float, float], width: float, font: "Type") -> SmallPlot:
    (left, top), steps, values = (corner[0], corner[1] + font.line), x_span(panel), y_span(panel)

    def placed(x: Sequence[float] | Array, y: Sequence[float] | Array) -> Array:
        shares = (np.asarray(y) - values[0]) / (values[1] - values[0])
        heights = np.where(abs(shares - 0.5) <= 0.5 + 1e-9, top + _PLOT_TALL * font.size * (1 - shares), np.nan)
        return np.column_stack([np.interp(x, steps, (left, left + width)), heights])

    own = (each for each in panel.series if each.meta.get("group") == forms[0] and each.kind == "line")
    lines = [thinned(each, steps) for each in own if each.style.emphasis not in ("ghost", "guide")]
    inside = [(line.x >= steps[0]) & (line.x <= steps[1]) for line in lines]
    return SmallPlot(
        name=next((form for form in forms if font.width(form) <= width), forms[-1]),
        corner=corner,
        axes=(placed([steps[0]] * 2, values), placed(steps, [0, 0])),
        curves=tuple((line.style, placed(line.x[at], line.y[at])) for line, at in zip(lines, inside, strict=True)),
    )


if TYPE_CHECKING:
    from reachlab.components.export.lettering import Type


class Piece(NamedTuple):
    tile: Tile
    left: float
    right: float
    text: str
    indent: float


class Footnote(NamedTuple):
    """A bracket from `left` to `right` under narrow items, and their labels."""

    left: float
    right: float
    text: str
    text_left: float


@dataclass(frozen=True)
class StripRow:
    name: str
    picture: LanePicture
    top: float
    """Of its tiles."""
    pieces: tuple[Piece, ...]
    notes: tuple[Footnote, ...]


@dataclass(frozen=True)
class Strip:
    lanes: tuple[StripRow, ...]
    span: Span
    names_above: bool
    """Whether each name has a line of its own, being too long for the margin or leaving that to a scale."""
    tall: float
    """The height of one lane."""
    headroom: float
    """How much of that is a row for labels. At 0 they stand beside the shape, on its free side."""
    tabs: bool
    """Whether the lanes are too low for either, so that each label covers the start of its shape."""
    key: tuple[tuple[str, str], ...]
    """The kinds of break that are marked, each with its name, to be listed on a line above the lanes."""
    multiples: Multiples | None
    height: float


def gutter(lanes: tuple[Lane, ...], font: "Type", sheet_width: float) -> float:
    """The margin that the names ask for; none if they would take too much of the sheet."""
    widest = max((font.width(lane.label) + NAME_GAP * font.size for lane in lanes), default=0)
    return widest if widest < max(sheet_width / 5, min(sheet_width / 3, sheet_width - 50 * font.size)) else 0.0


def set_out(
    lanes: tuple[Lane, ...],
    span: Span,
    margin: float,
    width: float,
    font: "Type",
    sheet_height: float | None,
    panels: Sequence[Panel] = (),
) -> Strip | None:
    if not lanes or width <= 0:
        return None
    em = font.size
    pictures = pictures_of(lanes, span)
    tall, headroom = (_ALONE if len(lanes) == 1 else _TALL) * em, ROW * em if pictures[0].headroom else 0.0
    tabs = len(lanes) > _MOST_TALL or len(lanes) * (tall + headroom) > (sheet_height or math.inf) / 4
    if tabs:
        tall, headroom = _LOW * em, 0.0
    tall += headroom
    scaled = not tabs and any(picture.scale for picture in pictures)
    above = scaled or any(font.width(lane.label) + NAME_GAP * em > margin + 1e-6 for lane in lanes)
    kinds = {tile.item.kind for picture in pictures for tile in picture.tiles}
    key = tuple((kind, name) for kind, name in _BREAK_NAMES.items() if kind in kinds)
    rows, top, scale = [], font.line if key else 0.0, width / (span[1] - span[0])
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
        notes = () if tabs else tuple(_footnote(note, picture.lane, span[0], scale, font) for note in picture.notes)
        rows.append(StripRow(name, picture, top, tuple(pieces), notes))
        top += tall + _BETWEEN * em + (BRACKET * em + font.line if notes else 0)
    top -= _BETWEEN * em
    multiples = multiples_of(lanes, panels, top, width, font)
    if multiples and multiples.bottom > _MOST_OF_SHEET * (sheet_height or math.inf):
        multiples = None
    height = multiples.bottom if multiples else top
    return Strip(tuple(rows), span, above, tall, headroom, tabs, key, multiples, height)


def _footnote(note: Note, lane: Lane, origin: float, scale: float, font: "Type") -> Footnote:
    left, right, low, high = ((at - origin) * scale for at in (note.start, note.end, *note.room))
    wordings = (re.sub(r"(?<=\d )step", lane.step, text) for text in note.wordings)
    text = next((text for text in wordings if font.width(text) <= high - low - font.size), "")
    return Footnote(left, right, text, min(max((left + right - font.width(text)) / 2, low), high - font.width(text)))


def key_of(lanes: tuple[Lane, ...], span: Span) -> str:
    """A sentence for the caption, which explains the marks that these lanes have."""
    pictures = pictures_of(lanes, span)
    shapes = [picture.shape for picture in pictures if picture.shape]
    items = [tile.item for picture in pictures for tile in picture.tiles]
    found = {name for shape in shapes for name in (*shape.textures, *shape.breaks)} | {item.kind for item in items}
    paradigm = lanes[0].group.paradigm
    meanings = (
        (f"the line is the {paradigm.perturbation}", shapes),
        ("pale fill is the wrist, dark fill the arm", pictures[0].two_effectors),
        (f"grey marks {'a hidden cursor' if paradigm.is_rotation else 'no feedback'}", "hidden" in found),
        (f"hatching marks {'channel trials' if paradigm.is_force_field else 'a clamp'}", "clamp" in found),
        ("stippling marks reaches without aiming", "no-aim" in found),
        ("a bar at the foot is a cue", any(shape.cues for shape in shapes)),
        ("a bar at the top marks where another condition is not 0", "own" in found),
        ("dots on a circle are the targets", any(map(directions_of, items))),
        ("a ring is a rest", "rest" in found),
        ("a diamond is a day break", "day" in found),
    )
    said = joined_with_and([words for words, applies in meanings if applies])
    return f"Top: the schedule{' of each group' * (len(lanes) > 1)}; {said}." if said else ""
