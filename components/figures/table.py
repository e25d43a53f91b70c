"""A table to print, in the place of a figure."""

from typing import NamedTuple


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
