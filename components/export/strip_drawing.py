"""The strip of lanes, drawn by matplotlib from the description that the page draws too."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure as Canvas
from matplotlib.lines import Line2D
from matplotlib.transforms import Transform

from reachlab.components.export.lettering import Type
from reachlab.components.export.placement import Box
from reachlab.components.export.print_styles import Inks
from reachlab.components.export.strip import BRACKET, NAME_GAP, ROW, TARGETS, Multiples, Piece, Strip, StripRow
from reachlab.components.figures.description import Style
from reachlab.components.figures.lane_pictures import directions_of
from reachlab.components.figures.lane_shapes import Shape, Steps
from reachlab.components.figures.palette import mix
from reachlab.models.fields import Array

_HATCHES = {"clamp": "/////", "no-aim": "....."}
_PALENESS = {"wrist": 0.8, "arm": 0.15, "either": 0.7}
_CUES = ("#1b2430", "#e0a800", "#8f9aa8")
_GREY_CUES = ("#000000", "#c4c4c4", "#777777")
# From the back to the front. Text is at 3.
_TILE, _TEXTURE, _FILL, _LINE, _COVER, _MARK = 0.0, 0.1, 0.2, 0.3, 0.4, 0.5


class StripPainter:
    """Gathers outlines by their look and adds each look once, which keeps a file small and quick."""

    def __init__(self, strip: Strip, box: Box, font: Type, inks: Inks, write: Callable[..., None]) -> None:
        self.strip, self.box, self.font, self.inks, self.write = strip, box, font, inks, write
        self.theme = inks.theme
        self.outlines: dict[tuple[Any, ...], list[Any]] = defaultdict(list)
        self.marks: dict[str, list[tuple[float, float]]] = defaultdict(list)

    def paint(self, canvas: Canvas, points: Transform) -> None:
        for row in self.strip.lanes:
            self._lane(row)
        self._key()
        if self.strip.multiples:
            self._multiples(self.strip.multiples)
        for (kind, *properties), outlines in self.outlines.items():
            canvas.add_artist(kind(outlines, transform=points, **dict(properties)))
        ink, paper = self.theme.ink, self.theme.paper
        looks = {"rest": ("o", 0.5, paper, ink), "day": ("D", 0.52, ink, paper), "target": ("o", 0.17, ink, ink)}
        looks = {"ring": ("o", 0.9, paper, mix(ink, paper, 0.7))} | looks
        for name in filter(self.marks.get, looks):
            marker, size, face, edge = looks[name]
            look: dict[str, Any] = {"marker": marker, "ms": size * self.font.size, "mfc": face, "mec": edge}
            x, y = np.transpose(self.marks[name])
            canvas.add_artist(Line2D(x, y, ls="none", mew=self.inks.hairline, transform=points, zorder=_MARK, **look))

    def _area(self, corners: Any, colour: str, zorder: float, **look: Any) -> None:
        look = {"facecolor": colour, "zorder": zorder, "linewidth": 0} | look
        self.outlines[PolyCollection, *look.items()].append(corners)

    def _stroke(self, corners: Any, colour: str, width: float, dashes: Any = "-") -> None:
        look = {"color": colour, "linewidth": width, "linestyle": dashes, "zorder": _LINE, "joinstyle": "round"}
        self.outlines[LineCollection, *look.items()].append(corners)

    def _key(self) -> None:
        em, right = self.font.size, self.box.left + self.box.width
        for kind, name in reversed(self.strip.key):
            right -= self.font.width(name)
            self.write(name, right, self.box.top - 0.1 * em, self.theme.muted)
            self.marks[kind].append((right - 0.6 * em, self.box.top + self.font.line / 2 - 0.05 * em))
            right -= 2 * em

    def _multiples(self, multiples: Multiples) -> None:
        origin, muted = np.array([self.box.left, self.box.top]), self.theme.muted
        self.write(multiples.heading, self.box.left, self.box.top + multiples.top, muted)
        for plot in multiples.plots:
            self.write(plot.name, *(origin + plot.corner))
            for axis in plot.axes:
                self._stroke(origin + axis, mix(muted, self.theme.paper, 0.6), self.inks.hairline * 0.8)
            for style, corners in plot.curves:
                look = self.inks.stroke(replace(style, emphasis="normal"))
                colour = self.theme.ink if self.inks.greyscale else look["color"]
                self._stroke(origin + corners, colour, look["linewidth"], look["linestyle"])

    def _lane(self, row: StripRow) -> None:
        top, tall = self.box.top + row.top, self.strip.tall
        style = Style(row.picture.lane.hue, colour=row.picture.lane.colour)
        hue = self.theme.muted if self.inks.greyscale or style == Style() else self.inks.colour(style)
        if self.strip.names_above:
            self.write(row.name, self.box.left, top - self.font.height(row.name))
        else:
            self.write(
                row.name, self.box.left - NAME_GAP * self.font.size, top + (tall - self.font.line) / 2, ha="right"
            )
        if row.picture.shape:
            self._shape(row, row.picture.shape, hue, top + self.strip.headroom, top + tall)
        for left, right, text, text_left in row.notes:
            level = top + tall + BRACKET * self.font.size
            ends = [(left, top + tall), (left, level), (right, level), (right, top + tall)]
            self._stroke(np.add(ends, (self.box.left, 0)), self.theme.muted, self.inks.hairline)
            self.write(text, self.box.left + text_left, level)
        breaks: dict[float, set[str]] = defaultdict(set)
        for piece in row.pieces:
            if piece.left == piece.right:
                breaks[self.box.left + piece.left].add(piece.tile.item.kind)
            else:
                self._tile(piece, hue, top, top + tall)
        middle = top + (tall + self.strip.headroom) / 2
        for x, kinds in breaks.items():  # a rest and a day break in one place stand one above the other
            for rank, kind in enumerate(sorted(kinds)):
                self.marks[kind].append((x, middle + (rank - (len(kinds) - 1) / 2) * 0.7 * self.font.size))

    def _shape(self, row: StripRow, shape: Shape, hue: str, top: float, bottom: float) -> None:
        theme, hairline, picture = self.theme, self.inks.hairline, row.picture
        air = 0.08 * self.font.size

        def across(steps: Any) -> Any:
            ends = (self.box.left, self.box.left + self.box.width)
            return np.interp(np.add(steps, picture.lane.offset), self.strip.span, ends)

        def up(angles: Any) -> Any:
            return np.interp(angles, picture.angles, (bottom - air, top + air))

        if not self.strip.tabs:
            for at, text in picture.scale:
                level = np.clip(up(at) - self.font.line / 2, top - air, bottom - self.font.line + air)
                self.write(text, self.box.left - NAME_GAP * self.font.size, level, theme.muted, ha="right")

        def corners(steps: Steps) -> Array:
            return np.column_stack([across(np.repeat(steps.edges, 2)[1:-1]), up(np.repeat(steps.heights, 2))])

        for name, stretches in shape.textures.items():
            hatch = (
                {"hatch": _HATCHES[name], "hatchcolor": mix(theme.muted, theme.paper, 0.5)} if name in _HATCHES else {}
            )
            for left, right in across(stretches):
                if name == "own":
                    self._area(_box(left, top, right, top + 0.15 * self.font.size), theme.ink, _COVER)
                else:
                    colour = "none" if hatch else mix(theme.muted, theme.paper, 0.83)
                    self._area(_box(left, top, right, bottom), colour, _TEXTURE, **hatch)
        zero = [(x, up(0)) for x in across(shape.span)]
        self._stroke(zero, mix(theme.muted, theme.paper, 0.6), hairline * 0.8)
        for effector, steps in shape.fills.items():
            paleness = _PALENESS[effector if picture.two_effectors else "either"]
            self._area(np.vstack([zero[0], corners(steps), zero[1]]), mix(hue, theme.paper, paleness), _FILL)
        for sight, steps in shape.lines.items():
            self._stroke(corners(steps), hue, self.inks.line * 0.75, "-" if sight == "seen" else (0, (1.5, 1.5)))
        for kind, places in shape.breaks.items():
            for x in across(places):
                self._stroke([(x, top), (x, bottom)], theme.ink, hairline, "-" if kind == "day" else (0, (1, 2)))
        for shade, stretches in shape.cues.items():
            colour = (_GREY_CUES if self.inks.greyscale else _CUES)[shade]
            for left, right in across(stretches):
                self._area(_box(left, bottom - 0.22 * self.font.size, right, bottom), colour, _COVER)

    def _tile(self, piece: Piece, hue: str, top: float, bottom: float) -> None:
        theme, em, text, headroom = self.theme, self.font.size, piece.text, self.strip.headroom
        left, right = self.box.left + piece.left, self.box.left + piece.right
        self._area(_box(left, top, right, bottom), mix(hue, theme.paper, 0.95), _TILE)
        frame = [(left, top), (left, bottom), (right, bottom), (right, top), (left, top)]
        for side in [frame] if self.strip.tabs else [frame[:2], frame[2:4]]:
            self._stroke(side, mix(hue, theme.paper, 0.6), self.inks.hairline * 0.7)
        start, centre, row = left + piece.indent, (top + bottom) / 2, ROW * em
        if headroom:
            centre = top + row / 2
        elif not self.strip.tabs:
            centre += row / 2 if piece.tile.free == "below" else -row / 2
        if text:
            self.write(text, start, centre - self.font.line / 2 - 0.04 * em)
        if text and self.strip.tabs:
            inset, end = self.inks.hairline / 2, start + self.font.width(text) + 0.3 * em
            self._area(_box(left + inset, top + inset, end, bottom - inset), theme.paper, _COVER)
        elif text and not headroom and ("clamp" in text or "channel" in text):  # hatching would run through the words
            end = start + self.font.width(text)
            self._area(_box(start, centre - 0.45 * em, end, centre + 0.45 * em), mix(hue, theme.paper, 0.95), _COVER)
        if right - left > TARGETS * em and (turns := np.radians(directions_of(piece.tile.item))).size:
            upper = piece.tile.free == "below" and not headroom and not self.strip.tabs  # clear of the label
            x, y = right - TARGETS * em / 2, top + 0.65 * em if upper else bottom - 0.65 * em
            self.marks["ring"].append((x, y))
            self.marks["target"] += zip(x + 0.45 * em * np.cos(turns), y - 0.45 * em * np.sin(turns), strict=True)


def _box(left: float, top: float, right: float, bottom: float) -> list[tuple[float, float]]:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]
