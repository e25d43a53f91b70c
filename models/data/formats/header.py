"""Finding the header among the first rows of a table, which may also hold a title, units or merged headings."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from reachlab.models.data.columns.cells import MISSING, is_number
from reachlab.models.data.columns.names import role_by_name
from reachlab.models.data.columns.table import HEAD_ROWS

_UNIT = re.compile(r"[(\[]?(deg(rees)?|°|rad(ians)?|ms|s|sec|[cm]m|#|-|)[)\]]?", re.IGNORECASE)

Row = list[str]


class Header(NamedTuple):
    names: Row
    over: Row
    """The heading in the row above that spans each column, if any."""
    rows: int
    """How many rows come before the data."""


def header_of(rows: Sequence[Row], row_names: bool) -> Header:
    """The header, which is the last row of words above the numbers. A title is narrower, or further up.

    With `row_names`, a header that is one cell short may stand above rows that begin with R's name for them.
    """
    reach = [max((at + 1 for at, cell in enumerate(row) if cell), default=0) for row in rows]
    usual = sorted(reach)[len(reach) // 2]
    numeric = [at for at in range(min(usual, HEAD_ROWS)) if 2 * sum(_holds_value(row, at) for row in rows) > len(rows)]

    def has_words(row: Row) -> bool:
        return any(re.search(r"[^\W\d]", row[at]) and not _holds_value(row, at) for at in numeric if at < len(row))

    def is_data(row: Row) -> bool:
        """Whether it has numbers where the table does. Distinct whole numbers beside a word may be participants'."""
        values = [row[at] for at in numeric if _holds_value(row, at)]
        numbered = all(map(str.isdigit, values)) and len(set(values)) == len(values) and has_words(row)
        return 2 * len(values) > len(numeric) and not numbered and not any(map(role_by_name, row))

    first = next(at for at, count in enumerate(reach) if count >= usual)
    while first + 2 < len(rows) and has_words(rows[first + 1]) and not any(map(is_number, rows[first + 1])):
        first += 1
    while first > 1 and is_data(rows[first]) and is_data(rows[first - 1]):  # the first rows may end in empty cells
        first -= 1
    row, above, below = rows[first], rows[first - 1] if first else [], rows[first + 1 :]

    for names, groups in ((above, row), (row, above)):  # a row that gives each participant's group
        if len(above) == len(row) > 2 and role_by_name(groups[0]) == "group" and len(set(groups)) < len(groups):
            return Header(names, ["", *groups[1:]], first + 1)
    if above and all(map(_UNIT.fullmatch, row)):
        units = (f"{name} ({unit.strip('()[]')})" if unit else name for name, unit in zip(above, row, strict=False))
        return Header([*units, *above[len(row) :]], [], first + 1)
    if (
        (has_words(row) and not (above and is_data(row)))
        or _numbers_people(row, below)
        or (not numeric and not any(map(is_number, row)))
    ):
        return _merged_with_above(above, row, first + 1)
    if not above and any(role_by_name(cell) not in (None, "rotation") for cell in row):  # such as "subject, 1, 2, 3"
        return Header(row, [], 1)
    if row_names and len(above) == len(row) - 1 > 0 and _has_row_names(rows[first:]):
        return Header(["", *above], [], first)
    return Header(above or [""] * max(map(len, rows)), [], first)


def _merged_with_above(above: Row, row: Row, rows: int) -> Header:
    """A header whose gaps are filled from the row above, where merged cells leave them."""
    above = [*above, *[""] * len(row)][: len(row)]
    stacked = any(upper and lower in ("", upper) for upper, lower in zip(above, row, strict=True)) or not above[0]
    if not stacked or sum(map(bool, above)) < 2:
        return Header(row, [], rows)
    spans: list[str] = []
    for cell in above:
        spans.append(cell or (spans[-1] if spans else ""))
    over = [span if lower not in ("", span) else "" for span, lower in zip(spans, row, strict=True)]
    return Header([lower or upper for upper, lower in zip(above, row, strict=True)], over, rows)


def _holds_value(row: Row, at: int) -> bool:
    """Whether a cell holds a number or a missing value. A spelling that is refused later, such as (1.5), counts."""
    return at < len(row) and (is_number(row[at].strip("()-")) or row[at] in MISSING[1:])


def _has_row_names(rows: Sequence[Row]) -> bool:
    return len({len(row) for row in rows}) == 1 and len({row[0] for row in rows}) == len(rows) and all(rows[0][:2])


def _numbers_people(row: Row, below: Sequence[Row]) -> bool:
    """Whether a row holds participants' numbers: distinct whole numbers, above rows of fractions."""
    cells = [cell for cell in row[not row[0].isdigit() :] if cell]  # a corner cell may hold a word
    numbered = all(cell.isdigit() for cell in cells) and len(set(cells)) == len(cells) > 0
    return numbered and any(re.search(r"\d[.,]\d", cell) for other in below for cell in other)
