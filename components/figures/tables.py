"""Tables of rounded numbers, as figures for a page or for print, and as lines for a terminal."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from reachlab.components.figures.description import Cell, Figure
from reachlab.models.numerals import significant
from reachlab.models.study.study import Study

if TYPE_CHECKING:
    from reachlab.models.fit.results import Fit


Rows = list[list[str]]
"""A table whose first row is its header."""


def table_figure(title: str, rows: Sequence[Sequence[str | Cell]], study: Study, key: str = "") -> Figure:
    """A table that goes wherever a figure does. Its first row is a heading, and short rows are filled up."""
    width, table = max(map(len, rows)), list[tuple[Cell, ...]]()
    for row in rows:
        cells = [cell if isinstance(cell, Cell) else Cell(cell) for cell in (*row, *[""] * (width - len(row)))]
        table.append(tuple(cell._replace(heading=cells[0].heading or not table) for cell in cells))
    return Figure(title, (), study, caption=key, table=tuple(table))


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


def in_words(name: str) -> str:
    return name.replace("_", " ")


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
