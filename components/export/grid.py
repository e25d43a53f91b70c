"""Which panels of a figure go out, under which letters and in which rows and columns."""

import re
from dataclasses import replace
from string import ascii_uppercase

from reachlab.components.figures.description import Figure, Panel

_OWN_LETTER = re.compile(r"([A-Z])  (.*)")


def lettered(figure: Figure) -> list[tuple[str, Panel]]:
    """The panels that are not hidden. Titles that begin with a paper's letters keep those."""
    panels = [figure.panels[index] for index in _shown(figure)]
    owns = [_OWN_LETTER.match(panel.title) if figure.lettered else None for panel in panels]
    letters = [
        own[1] if own else "" if any(owns) or len(panels) == 1 or not figure.lettered else ascii_uppercase[index % 26]
        for index, own in enumerate(owns)
    ]
    return [
        (letter if figure.study.view.export.letters else "", replace(panel, title=own[2]) if own else panel)
        for letter, own, panel in zip(letters, owns, panels, strict=True)
    ]


def places(figure: Figure, most_columns: int) -> list[tuple[int, int]]:
    """The row and column of each. Panels flow into fewer columns, unless each column has an x axis of its own."""
    shown = _shown(figure)
    if figure.shared_x and len({panel.x for panel in figure.panels}) > 1:
        rows, columns = ([divmod(index, figure.columns)[axis] for index in shown] for axis in (0, 1))
        return [(sorted({*rows}).index(r), sorted({*columns}).index(c)) for r, c in zip(rows, columns, strict=True)]
    most = max(min(figure.columns, len(shown), most_columns), 1)
    count = next(n for n in range(most, 0, -1) if n == figure.columns or -len(shown) % n < len(shown) / 3)
    return [divmod(index, count) for index in range(len(shown))]


def _shown(figure: Figure) -> list[int]:
    hidden = figure.study.view.export.hidden_panels
    return [index for index, panel in enumerate(figure.panels) if panel.key not in hidden]


def shown(figure: Figure) -> list[Panel]:
    return [figure.panels[index] for index in _shown(figure)]
