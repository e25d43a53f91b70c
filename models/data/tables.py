"""A data file as a table of named columns, whichever program saved it."""

import csv
import io
import re
import warnings
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

import pandas as pd

from reachlab.models.data.cells import MISSING, is_number
from reachlab.models.data.formats import HEAD_ROWS, MAX_BYTES, MAX_CELLS, matrices_as_text, sheet_as_text
from reachlab.models.errors import InputError, quoted

MAX_COLUMNS = 10_000


_KINDS = "give CSV, TSV, xlsx or a MATLAB .mat file"
_WHOLE = re.compile(r"-?\d+([.,]0)?")
_LIKE_A_NUMBER = re.compile(r"\W*+\d[\d\We]*", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Table:
    names: tuple[str, ...]
    head: tuple[tuple[str, ...], ...]
    """The first rows, as typed."""
    body: bytes
    separator: str

    @cached_property
    def wordy(self) -> frozenset[str]:
        """The columns whose first rows are mostly words. A number in a spelling that is refused is no word."""
        return self._where(lambda cells: 2 * sum(bool(_LIKE_A_NUMBER.fullmatch(cell)) for cell in cells) < len(cells))

    @cached_property
    def whole(self) -> frozenset[str]:
        """The columns that begin with a few dozen whole numbers, as a setting does and a measurement seldom."""
        return self._where(lambda cells: len(cells) >= 20 and all(map(_WHOLE.fullmatch, cells)))

    def _where(self, holds: Callable[[list[str]], bool]) -> frozenset[str]:
        columns = zip(self.names, zip(*self.head, strict=True), strict=True)
        return frozenset(name for name, column in columns if holds([cell for cell in column if cell not in MISSING]))

    def read(self, measured: Collection[str]) -> pd.DataFrame:
        """Every row. The columns that are not `measured` keep their text, as categories."""
        commas = self.separator != "," and any(re.fullmatch(r"-?\d+,\d+", cell) for row in self.head for cell in row)
        try:
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                return pd.read_csv(
                    io.BytesIO(self.body),
                    sep=self.separator,
                    names=self.names,
                    index_col=False,
                    dtype={name: "category" for name in self.names if name not in measured},
                    decimal="," if commas else ".",
                    na_values=MISSING,
                    keep_default_na=False,
                    skipinitialspace=True,
                )
        except ValueError as error:
            raise InputError(f"the rows below the header are uneven: {str(error).split(': ')[-1].strip()}") from None


def content_of(path: str | Path) -> bytes:
    try:
        with Path(path).expanduser().open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}") from None


def table_of(content: bytes, sheet: str | None = None) -> Table:
    if len(content) > MAX_BYTES:
        raise InputError(f"the file is larger than {MAX_BYTES // 10**6} MB, the limit for data")
    if content.startswith(b"PK\x03\x04"):
        return _from_text(sheet_as_text(content, sheet))
    if content.startswith(b"MATLAB ") and b"MAT-file" in content[:32]:
        return _from_text(matrices_as_text(content, sheet))
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text or text.lstrip().startswith(("{", "<", "%PDF")):
        raise InputError(f"the file is not a table in UTF-8 text; {_KINDS} (in Excel, save as CSV UTF-8)")
    return _from_text(text)


def _from_text(text: str) -> Table:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    # Empty rows, rules of dashes, comments and Excel's "sep=" line hold no trial.
    text = re.sub(r'(?m)^(?:[ \t\xa0,;|"-]*+|#(?: .*)?|sep=.)\n', "", text + "\n")
    if not text:
        raise InputError("the file is empty")
    separator = next((s for s in "\t;,|" if _splits(text, s)), ";")
    rows, ends = zip(*_first_rows(text, separator), strict=True)
    header = _header_of(rows)
    width = max(map(len, rows[header:]))
    if width > MAX_COLUMNS or width * text.count("\n") > MAX_CELLS:
        raise InputError(f"the table is too large; the limits are {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells")
    first = header if _is_data(rows[header], rows[header + 1 :]) else header + 1
    if first == len(rows):
        raise InputError(f"the file has no rows of data; {_KINDS}")
    for row in rows[first:]:
        if any(row[len(rows[header]) :]) or (first == header > 0):
            raise InputError(f"the row {quoted(separator.join(row))} has more cells than the header above it")
    padded = [(*row, *[""] * (width - len(row))) for row in rows[header:]]
    names = _distinct(padded[0] if first > header else [""] * width)
    return Table(names, tuple(padded[first - header :]), text[(0, *ends)[first] :].encode(), separator)


def _first_rows(text: str, separator: str) -> Iterator[tuple[list[str], int]]:
    """Each of the first rows, and where in the text it ends."""
    end = 0

    def lines() -> Iterator[str]:
        nonlocal end
        for line in re.finditer(r".*\n", text):
            if line[0].count(separator) > MAX_COLUMNS:
                raise InputError(f"the table has more than {MAX_COLUMNS:,} columns, which is the limit")
            end = line.end()
            yield line[0]

    try:
        for row in islice(csv.reader(lines(), delimiter=separator, skipinitialspace=True), HEAD_ROWS):
            yield [cell.strip() for cell in row], end
    except csv.Error:
        yield [""], end


def _splits(text: str, separator: str) -> bool:
    split = [len(row) > 1 for row, _ in _first_rows(text, separator)]
    return 2 * sum(split) > len(split)


def _header_of(rows: tuple[list[str], ...]) -> int:
    """The first row that is as wide as the table; a title is narrower. A blank above row numbers still counts."""
    reach = [max((at + 1 for at, cell in enumerate(row) if cell), default=0) for row in rows]
    usual = sorted(reach)[len(reach) // 2]
    return next(index for index, count in enumerate(reach) if count >= usual)


def _is_data(row: list[str], below: tuple[list[str], ...]) -> bool:
    """Whether a first row holds values. Distinct whole numbers above fractions are participants' numbers."""
    if not all(is_number(cell) or cell in MISSING for cell in row):
        return False
    numbered = all(cell.isdigit() for cell in row) and len(set(row)) == len(row)
    return not numbered or all(cell.lstrip("-").isdigit() for other in below for cell in other)


def _distinct(header: Collection[str]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = " ".join(cell.split())[:100] or f"column {number}"
        while name in names:
            name = f"{name} ({number})"
        names[name] = None
    return tuple(names)
