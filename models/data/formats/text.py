"""Reading a table from text, such as CSV: its encoding, its separator, its header and its rows."""

import csv
import io
import re
import warnings
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from math import inf
from typing import NamedTuple

import pandas as pd
from charset_normalizer import from_bytes

from reachlab.models.data.columns.names import role_by_name
from reachlab.models.data.columns.table import (
    HEAD_ROWS,
    MAX_COLUMNS,
    MISSING,
    DataTable,
    distinct,
    is_number,
    within_limits,
)
from reachlab.models.errors import InputError, quoted

KINDS = "give text such as CSV, a workbook, a MATLAB or R file, or a zip of these"

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_NO_TRIAL = re.compile(r'\n(?![\dA-Za-rt-z])(?:[ \t\xa0,;|"-]*+|[#%](?: .*)?|"?sep=."?|```\w*)(?=\n)')
"""Empty rows, rules of dashes, comments, code fences and Excel's "sep=" line."""
_PLAIN_NUMBER = re.compile(r"[-+]?(?!0\d)(\d+[.,]?\d*|[.,]\d+)([eE][-+]\d+)?")

_UNIT = re.compile(r"[(\[]?(deg(rees)?|°|rad(ians)?|ms|s|sec|[cm]m|#|-|)[)\]]?", re.IGNORECASE)

_Row = list[str]


class NoTable(InputError):
    """The file holds no table of numbers. Among several files or sheets, such a one is skipped."""


class Ragged(InputError):
    """A row has more cells than there are `names`. Its number, where known, counts from the first below the header."""

    def __init__(self, cause: str, names: Sequence[str] = (), row: int | None = None) -> None:
        super().__init__(cause)
        self.names, self.row = names, row


class _Header(NamedTuple):
    names: _Row
    over: _Row
    """The heading in the row above that spans each column, if any."""
    rows: int
    """How many rows come before the data."""


def decoded(content: bytes) -> str:
    """The text in a file's bytes. Anything that is clearly not text is refused."""
    # Text that is valid in several encodings is in the first of them. A table is too unlike prose to rank them by.
    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=inf)
    text = next((str(match) for name in _ENCODINGS for match in matches if name in match.could_be_from_charset), "\0")
    if content and ("\0" in text or text.lstrip().startswith(("{", "<", "%PDF"))):
        raise InputError(f"the file is not a table; {KINDS}")
    return text if content else ""


def table_in_text(text: str, separator: str | None = None, as_typed: Collection[str] = ()) -> DataTable:
    """The table in a text. Without a `separator`, the one that splits its first rows is used.

    Columns that name people or groups stay as they were typed, and so do those in `as_typed`, which is in lower case.
    """
    if re.search(r"\r(?!\n)", text):
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace("\r", "")  # which is thrice as quick as replacing the pairs
    within_limits(lines := text.count("\n"), 1)
    comments = re.findall(r"(?m)^[#%] (.*)", text[:10_000])
    whole, text = text, _without_empty_rows(text)
    if not text:
        raise NoTable("the file is empty")
    separator = separator or _separator_of(text)
    rows, ends = zip(*_first_rows(text, separator), strict=True)
    lists_people = {"participant", "group"} <= set(map(role_by_name, rows[0]))  # which it may do without a number
    if not lists_people and not any(is_number(cell) for row in rows for cell in row):
        raise NoTable(f"the file has no rows of numbers; {KINDS}")
    header = _header_of(rows, _quotes_row_names(text[ends[-2] :][:1] if len(ends) > 1 else "", separator))
    head = rows[header.rows :]
    if not head:
        raise NoTable(f"the file has no rows of data; {KINDS}")
    width = max(len(header.names), *map(len, head))
    within_limits(lines if text is whole else text.count("\n"), width)
    for number, row in enumerate(head, 1):
        if any(row[len(header.names) :]):
            cause = f"the row {quoted(separator.join(row))} has more cells than the header above it"
            raise NoTable(cause) if _is_prose(rows) else Ragged(cause, header.names, number)
    if not lists_people and _is_prose(rows) and separator in " ;":
        raise NoTable(f"the file has no rows of numbers; {KINDS}")

    cells = header.names
    if not header.rows and comments:  # NumPy writes the header as a comment
        commented = next(_first_rows(f"{comments[-1]}\n", separator))[0]
        cells = commented if len(commented) == width else cells
    names = distinct([*cells, *[""] * (width - len(cells))], header.over)
    starts = (0, *ends)
    body = text[starts[header.rows] :]
    is_numbered = bool({"participant", "trial"} & set(map(role_by_name, names)))
    if header.rows and is_numbered:  # files joined with their headers
        body = body.replace(f"\n{text[starts[header.rows - 1] : starts[header.rows]]}", "\n")
    naming = {name for name in names if role_by_name(name) in ("participant", "group") or name.casefold() in as_typed}
    over = {name: label for name, label in zip(names, header.over, strict=False) if label}
    gaps = [] if is_numbered or len(whole) <= len(text) else list(_empty_rows(whole, separator, header.rows, width))
    del whole, text  # each copy of a large file counts, and parsing takes most
    content = body.encode()
    del body
    frame = _parsed(content, separator, names, naming, head)
    return DataTable(frame, over=over, empty_rows=tuple(at for at in gaps if at < len(frame)))


def _empty_rows(text: str, separator: str, header_rows: int, width: int) -> Iterator[int]:
    """For each row of empty cells below the header, how many rows of data lie above it. A blank line has one cell."""
    above = -header_rows
    for line in text.split("\n"):
        if not _NO_TRIAL.match(f"\n{line}\n"):
            above += 1
            continue
        is_a_row = (width == 1 or separator in line) and not re.search(r"--|[#%=`]", line)
        if is_a_row and (above > 0 or (above == 0 and header_rows and "-" not in line)):  # dashes there are units
            yield above


def _without_empty_rows(text: str) -> str:
    """The text without the rows that `_NO_TRIAL` matches, ending in a line break. A clean text is not copied."""
    text = _NO_TRIAL.sub("", text if text.endswith("\n") else f"{text}\n")
    first = _NO_TRIAL.match("\n" + text[: text.find("\n") + 1])
    return text[first.end() :] if first else text


def _parsed(body: bytes, separator: str, names: Sequence[str], naming: set[str], head: Sequence[_Row]) -> pd.DataFrame:
    """The rows below the header. Columns `naming` people, or not beginning with plain numbers, stay as text."""
    commas = separator != "," and any(re.fullmatch(r"-?\d+,\d+", cell) for row in head for cell in row)
    texts = set(naming)
    for row in head[: 10 if len(names) < 100 else 1]:
        cells = zip(names, row, strict=False)
        texts |= {name for name, cell in cells if cell not in MISSING and not _PLAIN_NUMBER.fullmatch(cell)}
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame = pd.read_csv(
                io.BytesIO(body),
                sep=r"\s+" if separator == " " else separator,
                names=names,
                index_col=False,
                dtype=dict.fromkeys(texts, "category") | dict.fromkeys(naming, "str"),  # or 001 would become 1
                decimal="," if commas else ".",
                na_values={name: [""] if name in naming else MISSING for name in names} if naming else MISSING,
                keep_default_na=False,
                skipinitialspace=True,
            )
        return frame.astype(dict.fromkeys(naming, "category")) if naming else frame
    except ValueError as error:
        cause, line = str(error).split(": ")[-1].strip(), re.search(r"fields in line (\d+)", str(error))
        raise Ragged(f"the rows below the header are uneven: {cause}", names, int(line[1]) if line else None) from None


def _separator_of(text: str) -> str:
    separator = next((each for each in "\t;,| " if _splits(text, each)), ";")
    only_decimal = not re.search(r"\D,|,\D", text[: text.find("\n", 2000)])
    return " " if separator == "," and only_decimal and _splits(text, " ") else separator


def _splits(text: str, separator: str) -> bool:
    if text.find(separator, 0, 100_000) < 0:
        return False
    split = [len(row) > 1 for row, _ in _first_rows(text, separator)]
    return 2 * sum(split) > len(split)


def _first_rows(text: str, separator: str) -> Iterator[tuple[_Row, int]]:
    """Each of the first rows, and where in the text it ends."""
    end = 0

    def lines() -> Iterator[str]:
        nonlocal end
        for found in re.finditer(r".*\n", text):
            line = " ".join(found[0].split()) if separator == " " else found[0]
            if line.count(separator) > MAX_COLUMNS:
                raise InputError(f"the table has more than {MAX_COLUMNS:,} columns, which is the limit")
            end = found.end()
            yield line

    try:
        for row in islice(csv.reader(lines(), delimiter=separator, skipinitialspace=True), HEAD_ROWS):
            yield [cell.strip() for cell in row], end
    except csv.Error:
        yield [""], end


def _is_prose(rows: Sequence[_Row]) -> bool:
    """Whether most rows hold no number."""
    return 2 * sum(any(is_number(cell) or cell in MISSING[1:] for cell in row) for row in rows) < len(rows)


def _quotes_row_names(first_character: str, separator: str) -> bool:
    """Whether an extra cell in each row can be R's name for the row. Between commas it may be half of a decimal."""
    return separator != "," or first_character == '"'


def _header_of(rows: Sequence[_Row], row_names: bool) -> _Header:
    """The header, which is the last row of words above the numbers. A title is narrower, or further up.

    With `row_names`, a header that is one cell short may stand above rows that begin with R's name for them.
    """
    reach = [max((at + 1 for at, cell in enumerate(row) if cell), default=0) for row in rows]
    usual = sorted(reach)[len(reach) // 2]
    numeric = [at for at in range(min(usual, HEAD_ROWS)) if 2 * sum(_holds_value(row, at) for row in rows) > len(rows)]

    def has_words(row: _Row) -> bool:
        return any(re.search(r"[^\W\d]", row[at]) and not _holds_value(row, at) for at in numeric if at < len(row))

    def is_data(row: _Row) -> bool:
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
            return _Header(names, ["", *groups[1:]], first + 1)
    if above and all(map(_UNIT.fullmatch, row)):
        units = (f"{name} ({unit.strip('()[]')})" if unit else name for name, unit in zip(above, row, strict=False))
        return _Header([*units, *above[len(row) :]], [], first + 1)
    if (
        (has_words(row) and not (above and is_data(row)))
        or _numbers_people(row, below)
        or (not numeric and not any(map(is_number, row)))
    ):
        return _merged_with_above(above, row, first + 1)
    if not above and any(role_by_name(cell) not in (None, "rotation") for cell in row):  # such as "subject, 1, 2, 3"
        return _Header(row, [], 1)
    if row_names and len(above) == len(row) - 1 > 0 and _has_row_names(rows[first:]):
        return _Header(["", *above], [], first)
    return _Header(above or [""] * max(map(len, rows)), [], first)


def _merged_with_above(above: _Row, row: _Row, rows: int) -> _Header:
    """A header whose gaps are filled from the row above, where merged cells leave them."""
    above = [*above, *[""] * len(row)][: len(row)]
    stacked = any(upper and lower in ("", upper) for upper, lower in zip(above, row, strict=True)) or not above[0]
    if not stacked or sum(map(bool, above)) < 2:
        return _Header(row, [], rows)
    spans: list[str] = []
    for cell in above:
        spans.append(cell or (spans[-1] if spans else ""))
    over = [span if lower not in ("", span) else "" for span, lower in zip(spans, row, strict=True)]
    return _Header([lower or upper for upper, lower in zip(above, row, strict=True)], over, rows)


def _holds_value(row: _Row, at: int) -> bool:
    """Whether a cell holds a number or a missing value. A spelling that is refused later, such as (1.5), counts."""
    return at < len(row) and (is_number(row[at].strip("()-")) or row[at] in MISSING[1:])


def _has_row_names(rows: Sequence[_Row]) -> bool:
    return len({len(row) for row in rows}) == 1 and len({row[0] for row in rows}) == len(rows) and all(rows[0][:2])


def _numbers_people(row: _Row, below: Sequence[_Row]) -> bool:
    """Whether a row holds participants' numbers: distinct whole numbers, above rows of fractions."""
    cells = [cell for cell in row[not row[0].isdigit() :] if cell]  # a corner cell may hold a word
    numbered = all(cell.isdigit() for cell in cells) and len(set(cells)) == len(cells) > 0
    return numbered and any(re.search(r"\d[.,]\d", cell) for other in below for cell in other)
