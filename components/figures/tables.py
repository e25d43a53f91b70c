"""Tables of rounded numbers, as cells for a page and as aligned lines for a terminal. A missing number is a dash."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from reachlab.models.numerals import significant

if TYPE_CHECKING:
    from reachlab.models.fit.results import Fit


class Cell(NamedTuple):
    text: str
    beneath: str = ""
    """In a quieter colour."""
    shaded: bool = False


class Table(NamedTuple):
    rows: list[list[Cell]]
    """The first row and the first column hold names."""
    key: str
    """How to read it."""


Rows = list[list[str]]
"""A table whose first row is its header."""


def short(value: float | None) -> str:
    return "–" if value is None else significant(value)


def fixed(value: float, digits: int) -> str:
    return "–" if value != value else f"{value:z,.{digits}f}".replace("-", "−")


def aligned(rows: Rows) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) for row in rows]
    return "\n".join(line.rstrip() for line in lines)


def paragraphs(parts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, parts)) + "\n"


Namer = Callable[[str], str]
"""What a parameter is called: in a terminal as it is typed, and on the page in words."""


def parameter_rows(fit: "Fit", named: Namer = str) -> Rows:
    rows = [["parameter", "value", *(["95% interval"] if fit.intervals else []), ""]]
    for name in fit.bounds:
        interval = [" to ".join(map(short, fit.intervals[name]))] if fit.intervals else []
        rows.append([named(name), short(fit.parameters[name]), *interval, fit.warnings.get(name, "")])
    return rows


def idle_note(fit: "Fit", named: Namer = str) -> str:
    from reachlab.models.fit.results import NO_EFFECT

    idle = [named(name) for name, text in fit.warnings.items() if text == NO_EFFECT]
    return f"Held, having no effect here: {', '.join(idle)}." if idle else ""
