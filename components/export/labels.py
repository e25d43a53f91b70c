"""The words around a printed panel: its ticks' labels, and above it its brackets, its marks' labels and its note.

matplotlib picks round numbers, but would let one label run into the next.
"""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator

from reachlab.components.export.lettering import Type
from reachlab.components.figures.description import Axis, Panel, Span, Ticks

BRACKET = 0.3
"""The length of a bracket's legs, in font sizes."""
_NUMBER = re.compile(r"[-−+]?[\d.,]+(e[-−+]?\d+)?")


@dataclass(frozen=True)
class Scale:
    span: Span
    ticks: Ticks
    depth: float
    """How far the labels reach from the axis."""
    overhang: float = 0.0
    """How far the last label reaches past its end."""
    turned: bool = False
    fits: bool = True
    """False if the labels touch even when turned."""


def across(axis: Axis, span: Span, length: float, font: Type, whole: bool) -> Scale:
    """A horizontal axis `length` points long."""
    ticks, turned = _ticks(axis, span, min(max(round(length / font.size / 4), 3), 10), whole), False

    def crowded(ticks: Ticks, breadth: Callable[[str], float] = font.width, gap: float = font.size / 2) -> bool:
        return any(
            abs(b - a) / (span[1] - span[0]) * length < (breadth(left) + breadth(right)) / 2 + gap
            for (a, left), (b, right) in pairwise(ticks)
        )

    if crowded(ticks) and not _numeric(ticks):
        slot = min(abs(b[0] - a[0]) for a, b in pairwise(ticks)) / (span[1] - span[0]) * length
        room = slot - font.size / 2
        turned = any(font.width(word) > room for _, text in ticks for word in text.split())
        ticks = tuple((at, font.wrapped(text, 14 * font.size if turned else room)) for at, text in ticks)
    while _numeric(ticks) and crowded(ticks):
        ticks = _thinned(ticks)
    extent, breadth = (font.width, font.height) if turned else (font.height, font.width)
    overhang = [breadth(text) / 2 - (span[1] - at) / (span[1] - span[0]) * length for at, text in ticks]
    depth, fits = max((extent(text) for _, text in ticks), default=0), not crowded(ticks, breadth, -0.2 * font.size)
    return Scale(span, ticks, depth, max([0, *overhang]), turned, fits)


def upright(axis: Axis, span: Span, length: float, font: Type, room: float) -> Scale:
    """A vertical axis, whose labels may be `room` wide."""
    ticks = _ticks(axis, span, min(max(round(length / font.size / 2), 3), 5))
    scale = length / abs(span[1] - span[0])
    while _numeric(ticks) and any(abs(b[0] - a[0]) * scale < 1.1 * font.size for a, b in pairwise(ticks)):
        ticks = _thinned(ticks)
    if not _numeric(ticks):
        ticks = tuple((at, font.wrapped(text, room)) for at, text in ticks)
    return Scale(span, ticks, max((font.width(text) for _, text in ticks), default=0))


def counts_steps(panel: Panel) -> bool:
    """Whether all its x are whole, as steps and participants are. Those are not ticked in halves."""
    return bool(panel.series) and not any((each.x[np.isfinite(each.y)] % 1).any() for each in panel.series)


def least_height(axis: Axis, font: Type, room: float) -> float:
    """What an axis of categories needs to name them all."""
    if not axis.ticks or _numeric(axis.ticks):
        return 0.0
    return len(axis.ticks) * max(font.height(font.wrapped(text, room)) for _, text in axis.ticks)


def _ticks(axis: Axis, span: Span, most: int, whole: bool = False) -> Ticks:
    low, high = sorted(span)
    if axis.ticks is not None:
        return tuple((at, text) for at, text in axis.ticks if low <= at <= high)
    locator = MaxNLocator(
        most, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=min(max(int(high - low), 1), 3) if whole else 3
    )
    places = locator.tick_values(low, high)
    step = places[1] - places[0]
    return tuple(
        (at, _number(at, step, max(-low, high))) for at in places if low - step / 1e9 <= at <= high + step / 1e9
    )


def _number(value: float, step: float, largest: float) -> str:
    if abs(value) < step / 2:
        return "0"
    power = math.floor(math.log10(step) + 1e-3)
    if 1e-4 < largest < 1e7:
        text = f"{value:{',' if largest >= 1e4 else ''}.{max(-power, 0)}f}"
    else:
        text = re.sub(r"e\+?(-?)0*", r"e\1", f"{value:.{max(math.floor(math.log10(largest)) - power, 0)}e}")
    return text.replace("-", "−")


def _numeric(ticks: Ticks) -> bool:
    return all(_NUMBER.fullmatch(text) for _, text in ticks)


def _thinned(ticks: Ticks) -> Ticks:
    """Every other one: the even multiples, which are the rounder."""
    return ticks[round(ticks[0][0] / (ticks[1][0] - ticks[0][0] or 1)) % 2 :: 2]


class Words(NamedTuple):
    """A line or a few above a panel: how far from its left edge, and how far their top is above it, in points."""

    text: str
    left: float
    rise: float
    muted: bool = False
    bracket: Span | None = None
    """The ends of one that lies beneath the text."""


def remarks_of(panel: Panel, span: Span, wide: float, font: Type) -> list[Words]:
    """The words above a panel, each on the lowest line that has room for it."""
    low, high = span
    scale, em = wide / (high - low), font.size
    wanted: list[tuple[str, float, Span | None]] = []
    brackets = [each for each in panel.brackets if each.label]
    cramped = any(font.width(each.label) > scale - em for each in brackets)  # a category is one unit wide
    for bracket in brackets:
        ends = (bracket.start - low) * scale, (bracket.end - low) * scale
        text = bracket.label.replace(", ", "\n") if cramped else bracket.label
        wanted.append((text, sum(ends) / 2, ends))
    for mark in (each for each in panel.marks if each.label and each.axis == "x"):
        start, end = max(mark.start, low), min(mark.start if mark.end is None else mark.end, high)
        if start <= end:
            wanted.append((font.wrapped(mark.label, wide), ((start + end) / 2 - low) * scale, None))
    if panel.note:
        wanted.append((font.wrapped(panel.note, wide), wide, None))

    placed: list[tuple[Span, Words]] = []
    for text, middle, legs in wanted:
        width = font.width(text)
        left = min(max(middle - width / 2, 0), wide - width)
        first, _, _, last = sorted((left, left + width, *(legs or (left, left))))
        gap = 0.4 * em if legs else em
        beneath = (words.rise for (start, end), words in placed if first < end + gap and start < last + gap)
        rise = max(beneath, default=0.1 * em) + font.height(text) + ((BRACKET + 0.2) * em if legs else 0)
        placed.append(((first, last), Words(text, left, rise, not legs, legs)))
    return [words for _, words in placed]
