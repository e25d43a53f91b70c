"""Which panels of a figure go out, under which letters and in which rows and columns."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from string import ascii_uppercase

import numpy as np

from reachlab.components.figures.description import Figure, Panel

_OWN_LETTER = re.compile(r"([A-Z])  (.*)")


def printed_panels(figure: Figure) -> list[Panel]:
    """The panels that are not hidden, in the order that was chosen where the figure allows a choice."""
    settings = figure.study.view.export
    panels = [panel for panel in figure.panels if panel.key not in settings.hidden_panels]
    return panels_in_order(panels, settings.panel_order) if figure.ordered_freely else panels


def panels_in_order(panels: Iterable[Panel], keys: Sequence[str]) -> list[Panel]:
    """Those that `keys` does not name come last."""
    return sorted(panels, key=lambda panel: keys.index(panel.key) if panel.key in keys else len(keys))


def lettered(figure: Figure) -> list[tuple[str, Panel]]:
    """Each shown panel with its letter. Titles that begin with a paper's letters keep those."""
    panels = printed_panels(figure)
    owns = [_OWN_LETTER.match(panel.title) if figure.lettered else None for panel in panels]
    letters = [
        own[1] if own else "" if any(owns) or len(panels) == 1 or not figure.lettered else ascii_uppercase[index % 26]
        for index, own in enumerate(owns)
    ]
    return [
        (letter if figure.study.view.export.letters else "", replace(panel, title=own[2]) if own else panel)
        for letter, own, panel in zip(letters, owns, panels, strict=True)
    ]


def places(figure: Figure, ems: float = 0) -> list[tuple[int, int]]:
    """The row and column of each, on a sheet `ems` font sizes wide, or else on a screen.

    Panels flow into fewer columns, unless each column has an x axis of its own.
    """
    panels = printed_panels(figure)
    if figure.columns == 1:
        return [(row, column) for row, count in enumerate(_rows(panels, ems)) for column in range(count)]
    if figure.shared_x and len({panel.x for panel in figure.panels}) > 1:
        rows, columns = zip(*(divmod(figure.panels.index(panel), figure.columns) for panel in panels), strict=True)
        return [(sorted({*rows}).index(r), sorted({*columns}).index(c)) for r, c in zip(rows, columns, strict=True)]
    most = int(min(figure.columns, len(panels), max((ems or math.inf) / panels[0].least_ems, 1)))
    count = next(n for n in range(most, 0, -1) if n == figure.columns or -len(panels) % n < len(panels) / 3)
    return [divmod(index, count) for index in range(len(panels))]


def _rows(stack: list[Panel], ems: float) -> Iterator[int]:
    """How many panels each row of a stack has. Small ones that follow each other share rows evenly."""
    for small, run in groupby(stack, lambda panel: panel.small):
        widths = [panel.least_ems for panel in run]
        abreast = int(np.clip(ems / max(widths), 1, len(widths))) if small else 1
        yield from map(len, np.array_split(widths, math.ceil(len(widths) / abreast)))
