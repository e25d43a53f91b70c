"""The words that stand right above a printed panel: its brackets, its marks' labels and its note."""

from typing import NamedTuple

from reachlab.components.export.lettering import Type
from reachlab.components.figures.description import Panel, Span

BRACKET = 0.3
"""The length of a bracket's legs, in font sizes."""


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
