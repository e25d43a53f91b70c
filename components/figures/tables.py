"""Tables of rounded numbers, as cells for a page and as aligned lines for a terminal. A missing number is a dash."""

from collections.abc import Iterable

from reachlab.models.numerals import significant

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
