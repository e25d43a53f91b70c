"""How a Style is printed: as on screen, with markers wherever colour alone would not tell series apart."""

from dataclasses import dataclass
from typing import Any

from reachlab.components.figures.description import Figure, Style
from reachlab.components.figures.palette import HUES, LIGHT, PARTS, Theme, fill_of, mix, pen_of

# A shape, and whether it is filled.
_MARKERS = tuple(zip("oos^sD^vDxv+*<>Pp*<>Pp", "1011010101011111100000", strict=True))
_POINTS = "osD^"
_PALEST = "#969696"
_DASHES = ((), (4.0, 1.4), (1.1, 1.0), (4.0, 1.1, 1.1, 1.1), (2.2, 1.3), (3.0, 1.0, 1.0, 1.0, 1.0, 1.0), (1.1, 2.2))
"""In grey, those of the hues in turn, where dashes mean nothing else."""
_BARS = (("#b8b8b8", ""), ("#555555", ""), ("#ffffff", "//////"), ("#e4e4e4", ""), ("#ffffff", "xxxxxx"))
_PLAIN_BANDS = (("#ffffff", "////"), ("#e6e6e6", "...."), ("#ffffff", "xxxx"), ("#dddddd", ""))
# On screen these variants are solid, and differ by shade alone.
_SPARE_DASHES = {4: (6.0, 1.2, 1.0, 1.2, 1.0, 1.2), 6: (2.2, 3.4)}
_GREY_THEME = Theme(paper="#ffffff", ink="#000000", muted="#555555", hairline="#dddddd", highlight="#999999")


@dataclass(frozen=True)
class Inks:
    theme: Theme
    line: float
    """The width of an ordinary line, in points."""
    greyscale: bool
    hues: tuple[int | None, ...]
    """Those of the figure's lines and points."""
    bar_styles: tuple[Style, ...]
    parts: tuple[Style, ...]
    """The looks of the lines that are one learner's states. In grey their markers follow those of the hues."""
    markers: tuple[tuple[str, str], ...]
    """Those that lines may take: none that the figure's points in ink have, which mean something else."""
    pale: frozenset[Style]
    """The looks of data beneath a fit. In grey they stay pale and solid, since dashes would pass for noise."""
    rotations: frozenset[float]
    """Those of the stacked contexts. In grey they are spread evenly from white to dark."""
    on_heatmap: bool
    dashed: frozenset[int | None]
    """The hues whose lines take a dash in grey. None does among data, or where dashes tell learners apart."""

    @classmethod
    def of(cls, figure: Figure, font_pt: float, greyscale: bool) -> "Inks":
        series = [each for panel in figure.panels for each in panel.series]
        hues = {each.style.hue for each in series if each.kind != "bars" and each.style.hue is not None}
        bars = dict.fromkeys(each.style for each in series if each.kind == "bars")
        lines = (each.style for each in reversed(series) if each.kind == "line")
        parts = dict.fromkeys(part for style in lines if (part := _part_of(style)))
        theme = _GREY_THEME if greyscale else LIGHT
        in_ink = (each.style for each in series if each.kind == "points" and each.style.hue is None)
        taken = {_POINTS[style.variant % 4] for style in in_ink}
        markers = tuple(marker for marker in _MARKERS if marker[0] not in taken)
        pale = frozenset(each.style for each in series if each.meta.get("model") == "data" and each.style.variant == 4)
        on_heatmap = any(panel.heatmap for panel in figure.panels)
        rotations = frozenset(s.style.rotation for s in series if s.kind == "share" and s.style.rotation is not None)
        looks = tuple(sorted(hues)), tuple(bars), tuple(parts), markers, pale, rotations
        hued = [s for s in series if s.kind == "line" and s.style.hue is not None and s.style not in pale]
        free = not any(each.style.variant for each in hued) and all(s.meta.get("model") != "data" for s in series)
        dashed = frozenset(each.style.hue for each in hued if free and each.style.marked)
        return cls(theme, font_pt * 0.13, greyscale, *looks, on_heatmap, dashed)

    @property
    def hairline(self) -> float:
        return max(self.line * 0.5, 0.35)

    def colour(self, style: Style) -> str:
        if not self.greyscale:
            return pen_of(style).colour
        if style.level is not None:
            return mix("#c4c4c4", "#000000", style.level)
        if style.emphasis == "beneath":
            return "#b4b4b4"
        if style.emphasis == "guide":
            return "#777777"
        if style.emphasis == "ghost" or style in self.pale:  # paler than any other; markers say whose they are
            return "#bcbcbc"
        if (part := _part_of(style)) in self.parts:  # the sum of the parts is black
            return mix("#000000", _PALEST, 0.45 + 0.55 * _shade(self.parts.index(part), len(self.parts)))
        grey = mix("#000000", _PALEST, _shade(self._rank(style), len(self.hues)))
        return mix(grey, "#ffffff", 0.2 * (style.variant % 3)) if len(self.hues) < 2 or style.hue is None else grey

    def stroke(self, style: Style) -> dict[str, Any]:
        """The properties of a line."""
        pen = pen_of(style)
        dashes = pen.dashes
        if self.greyscale and not style.variant and style.hue in self.dashed:
            dashes = _DASHES[self._rank(style) % len(_DASHES)]
        elif self.greyscale and style not in self.pale:
            dashes = _SPARE_DASHES.get(style.variant, dashes)
        line = {"color": self.colour(style), "linewidth": self.line * pen.weight}
        return line | {"linestyle": (0, dashes) if dashes else "-"} | self._marker(style, 3.1)

    def stretch(self, kind: str) -> dict[str, Any]:
        """The properties of a shaded mark. A clamp is hatched, as in the lanes."""
        theme = self.theme
        if kind == "clamped":
            ink = mix(theme.muted, theme.paper, 0.72)
            return {"facecolor": "none", "hatch": "/////", "hatchcolor": ink, "linewidth": 0}
        return {"facecolor": mix(theme.of_mark(kind), theme.paper, 0.35 if kind == "faint" else 0.8), "linewidth": 0}

    def point(self, style: Style) -> dict[str, Any]:
        plain = {"marker": _POINTS[style.variant % 4], "markersize": self.line * 3.4, "markeredgewidth": 0}
        if self.on_heatmap:  # a rim keeps it in sight on any cell
            plain |= {"markersize": self.line * 5, "markeredgecolor": "#ffffff", "markeredgewidth": self.line}
        if style.beyond:
            return plain | {"marker": style.beyond, "markersize": self.line * 5, "color": self.colour(style), "ls": ""}
        if style.hollow:
            plain |= {"markersize": self.line * 6.5, "markerfacecolor": "none", "markeredgewidth": self.line * 0.7}
        return {"color": self.colour(style), "linestyle": "none"} | plain | self._marker(style, 3.4)

    def bar(self, style: Style) -> dict[str, Any]:
        edge = {"edgecolor": self.colour(style), "linewidth": self.hairline}
        if style.variant % 4:  # where a line would be dashed
            return edge | {"facecolor": self.theme.paper, "hatch": "/.x"[style.variant % 4 - 1] * 6}
        if not self.greyscale or style.hue in self.hues or style not in self.bar_styles:
            return {"facecolor": self.colour(style), "linewidth": 0}
        fill, hatch = _BARS[self.bar_styles.index(style) % len(_BARS)]
        return {"facecolor": fill, "hatch": hatch or None, "edgecolor": "#000000", "linewidth": self.hairline * 0.7}

    def band(self, style: Style) -> dict[str, Any]:
        """The properties of a stacked share. In grey, the more counter-clockwise a context, the darker it is."""
        if not self.greyscale:
            return {"facecolor": fill_of(style), "edgecolor": self.theme.paper, "linewidth": self.hairline * 0.5}
        look = {"edgecolor": "#555555", "linewidth": self.hairline * 0.5}
        if style.rotation is None:
            fill, hatch = _PLAIN_BANDS[(style.part or 0) % len(_PLAIN_BANDS)]
            return look | {"facecolor": fill, "hatch": hatch or None, "hatchcolor": "#bbbbbb"}
        darkness = sum(each < style.rotation for each in self.rotations) / max(len(self.rotations) - 1, 1)
        return look | {"facecolor": mix("#ffffff", "#808080", min(darkness, 1))}

    def _rank(self, style: Style) -> int:
        if (part := _part_of(style)) in self.parts:
            return len(self.hues) + self.parts.index(part)
        return self.hues.index(style.hue) if style.hue in self.hues else 0

    def _marker(self, style: Style, size: float) -> dict[str, Any]:
        part = _part_of(style)
        if not style.marked or (style.hue is None and not part):
            return {}
        if self.greyscale and (part or len(self.hues) > 1):
            index = self._rank(style)
        else:  # only once the colours or the dashes have come round again
            index = (style.hue or 0) // len(HUES) + (style.part or 0) // len(PARTS) + style.variant // 12 - 1
        if index < 0:
            return {}
        (shape, filled), colour = self.markers[index % len(self.markers)], self.colour(style)
        face = colour if filled == "1" else self.theme.paper
        return {
            "marker": shape,
            "markersize": self.line * size * (1.3 if shape in "*+" else 0.85 if shape in "Ds" else 1),
            "markerfacecolor": face,
            "markeredgewidth": self.line * 0.6,
        }


def _shade(rank: int, count: int) -> float:
    """From 0 to 1, and another for each rank. Dark and pale take turns, from the ends inward."""
    share = rank // 2 / max(count - 1, 1)
    return 1 - share if rank % 2 else share


def _part_of(style: Style) -> Style | None:
    """What makes a style that of one learner's state, whatever its emphasis."""
    if style.part is None and style.rotation is None:
        return None
    return Style(part=style.part, rotation=style.rotation)
