"""How a Style looks, for both renderers and for the page."""

import math
from dataclasses import dataclass
from functools import lru_cache

from reachlab.components.figures.description import Style

FONT = "Inter"

# The first eight are from the colour-blind safe schemes of Okabe & Ito and of Paul Tol, leaving out the palest.
HUES = (
    "#0072b2", "#d55e00", "#009e73", "#aa4499", "#c98a00", "#332288", "#3d9fd6",
    "#882255", "#6f9e00", "#e2606f", "#7a4a1e", "#8d6bf0", "#55657a",
)  # fmt: skip

# The states of one learner. They are unlike the first few hues, which the same screen gives to groups or learners.
PARTS = ("#7a4fd0", "#e0a100", "#e0508f", "#00a5c4", "#74a80f", "#8c5a3c", "#7b8794")
# A context's rotation: clockwise, none and counter-clockwise.
_ROTATIONS = ("#00727f", "#9aa1a9", "#99600f")
_FULL_ROTATION = 60
# The shades of the colours as they come round a second, third and fourth time.
_ROUNDS = (0.0, -0.45, 0.35, -0.7)

# Lengths of dashes and gaps in line widths, and a shade: toward ink when negative, toward paper when positive.
_VARIANTS = (
    ((), 0.0), ((3.2, 1.6), -0.55), ((1.1, 1.1), -0.12), ((5.0, 1.4, 1.0, 1.4), -0.2), ((), 0.5),
    ((7.0, 2.0), 0.25), ((), -0.7), ((1.0, 2.8), -0.55), ((3.0, 1.3, 1.0, 1.3, 1.0, 1.3), 0.3),
    ((2.0, 1.0), 0.45), ((9.0, 1.5, 3.0, 1.5), -0.35), ((1.0, 1.0, 1.0, 3.5), -0.1),
)  # fmt: skip
_WEIGHTS = {"strong": 1.4, "normal": 1.0, "thin": 0.65, "guide": 0.6, "ghost": 0.85, "beneath": 2.9}


@dataclass(frozen=True)
class Theme:
    paper: str
    ink: str
    muted: str
    hairline: str
    highlight: str
    clamp: str = "#4f8fe0"

    def of_mark(self, kind: str) -> str:
        return {"faint": self.hairline, "dashed": self.muted, "highlight": self.highlight, "clamped": self.clamp}[kind]


LIGHT = Theme(paper="#ffffff", ink="#1b2430", muted="#5b6675", hairline="#dfe3e8", highlight="#f0c419")
DARK = Theme(paper="#12161c", ink="#eef1f5", muted="#a4aebb", hairline="#323a45", highlight="#f0c419")

SEQUENTIAL = ("#fdf6d8", "#9fd6b3", "#3aa3bd", "#23589f", "#12204f")
DIVERGING = ("#2166ac", "#92c5de", "#f7f7f7", "#f4a582", "#b2182b")


@dataclass(frozen=True)
class Pen:
    colour: str
    dashes: tuple[float, ...]
    weight: float
    """As a multiple of the renderer's line width."""


@lru_cache(maxsize=1024)
def pen_of(style: Style, theme: Theme = LIGHT) -> Pen:
    dashes, shade = _VARIANTS[style.variant % len(_VARIANTS)]
    colour = _colour(style, theme)
    if theme is DARK:
        colour = mix(colour, theme.ink, 0.3)
    colour = _shaded(colour, shade, theme)
    if style.emphasis == "ghost":
        colour = mix(colour, theme.paper, 0.62)
    if style.emphasis == "beneath":
        colour = mix(colour, theme.paper, 0.45)
    return Pen(colour, dashes, _WEIGHTS[style.emphasis])


def fill_of(style: Style, theme: Theme = LIGHT) -> str:
    """The colour of a band: its line's, but pale enough to write on."""
    strength = 0.45 if style.rotation is None else 0.2 + 0.55 * abs(turn_of(style.rotation))
    return mix(theme.paper, pen_of(style, theme).colour, strength)


def turn_of(rotation: float) -> float:
    """A rotation's place on the diverging scale, from −1 to 1. The scale is fixed, and widest near 0."""
    return math.copysign(min(abs(rotation) / _FULL_ROTATION, 1) ** 0.7, rotation)


def _colour(style: Style, theme: Theme) -> str:
    if style.colour:
        return style.colour
    if style.level is not None:
        index, share = divmod(1.3 + style.level * 2.69, 1)  # the ramp's palest part is too faint for a line
        return mix(SEQUENTIAL[int(index)], SEQUENTIAL[int(index) + 1], share)
    if style.rotation is not None:
        turn = turn_of(style.rotation)
        return mix(_ROTATIONS[1], _ROTATIONS[2 if turn > 0 else 0], min(abs(turn) * 3, 1))
    colours, number = (HUES, style.hue) if style.part is None else (PARTS, style.part)
    if number is None:
        return theme.muted if style.emphasis == "guide" else theme.ink
    turns, index = divmod(number, len(colours))
    return _shaded(colours[index], _ROUNDS[turns % len(_ROUNDS)], theme)


def _shaded(colour: str, shade: float, theme: Theme) -> str:
    return mix(colour, theme.paper if shade > 0 else theme.ink, abs(shade))


def mix(colour: str, other: str, share: float) -> str:
    """`colour` moved by `share` of the way toward `other`."""
    channels = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in channels).hex()
