"""How a Style is printed: as on screen, with markers wherever colour alone would not tell series apart."""

from dataclasses import dataclass
from typing import Any

from reachlab.components.figures.description import Figure, Style
from reachlab.components.figures.palette import HUES, LIGHT, Theme, mix, pen_of

# A shape, and whether it is filled.
_MARKERS = tuple(zip("oos^sD^vDxv+*<>Pp*<>Pp", "1011010101011111100000", strict=True))
_POINTS = "osD^"
_GREYS = ("#000000", "#8c8c8c", "#4d4d4d")
_BARS = (("#b8b8b8", ""), ("#555555", ""), ("#ffffff", "//////"), ("#e4e4e4", ""), ("#ffffff", "xxxxxx"))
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

    @classmethod
    def of(cls, figure: Figure, font_pt: float, greyscale: bool) -> "Inks":
        series = [each for panel in figure.panels for each in panel.series]
        hues = {each.style.hue for each in series if each.kind != "bars" and each.style.hue is not None}
        bars = dict.fromkeys(each.style for each in series if each.kind == "bars")
        return cls(_GREY_THEME if greyscale else LIGHT, font_pt * 0.13, greyscale, tuple(sorted(hues)), tuple(bars))

    @property
    def hairline(self) -> float:
        return max(self.line * 0.5, 0.35)

    def colour(self, style: Style) -> str:
        if not self.greyscale:
            return pen_of(style).colour
        if style.level is not None:
            return mix("#c4c4c4", "#000000", style.level)
        grey = _GREYS[self._rank(style) % len(_GREYS)]
        return mix(grey, "#ffffff", 0.7 if style.emphasis == "ghost" else 0.2 * (style.variant % 3))

    def stroke(self, style: Style) -> dict[str, Any]:
        """The properties of a line."""
        pen = pen_of(style)
        dashes = _SPARE_DASHES.get(style.variant, pen.dashes) if self.greyscale else pen.dashes
        line = {"color": self.colour(style), "linewidth": self.line * pen.weight}
        return line | {"linestyle": (0, dashes) if dashes else "-"} | self._marker(style, 3.1)

    def point(self, style: Style) -> dict[str, Any]:
        plain = {"marker": _POINTS[style.variant % 4], "markersize": self.line * 3.4, "markeredgewidth": 0}
        return {"color": self.colour(style), "linestyle": "none"} | plain | self._marker(style, 3.4)

    def bar(self, style: Style) -> dict[str, Any]:
        if not self.greyscale:
            return {"facecolor": self.colour(style), "linewidth": 0}
        fill, hatch = _BARS[self.bar_styles.index(style) % len(_BARS)]
        return {"facecolor": fill, "hatch": hatch or None, "edgecolor": "#000000", "linewidth": self.hairline * 0.7}

    def _rank(self, style: Style) -> int:
        return self.hues.index(style.hue) if style.hue in self.hues else 0

    def _marker(self, style: Style, size: float) -> dict[str, Any]:
        if style.hue is None or style.emphasis == "ghost":
            return {}
        if self.greyscale and len(self.hues) > 1:
            index = self._rank(style)
        else:  # only once the colours or the dashes have come round again
            index = style.hue // len(HUES) + style.variant // 12 - 1
        if index < 0:
            return {}
        (shape, filled), colour = _MARKERS[index % len(_MARKERS)], self.colour(style)
        face = colour if filled == "1" else self.theme.paper
        return {
            "marker": shape,
            "markersize": self.line * size * (1.3 if shape in "*+" else 0.85 if shape in "Ds" else 1),
            "markerfacecolor": face,
            "markeredgewidth": self.line * 0.6,
        }
