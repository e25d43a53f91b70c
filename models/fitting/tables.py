"""A data file as a table of named columns, whichever program saved it."""

import csv
import io
import re
import subprocess
import sys
import warnings
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from reachlab.models.errors import InputError, not_one_of, quoted
from reachlab.models.fields import Array
from reachlab.models.fitting import matlab
from reachlab.models.fitting.columns import role_by_name
from reachlab.models.fitting.questions import Question

MAX_BYTES = 100_000_000
MAX_CELLS = 20_000_000
MAX_COLUMNS = 10_000
MISSING = ("", "NA", "na", "NaN", "nan", "NAN", "N/A", "n/a", "#N/A", "#n/a", "NULL", "null", "-", "–", "—", ".")

_HEAD_ROWS = 60
_KINDS = "give CSV, TSV, xlsx or a MATLAB .mat file"
_NUMBER = re.compile(r"[-+−]?(\d++[.,]?\d*|[.,]\d+)(e[-+]?\d+)?\s?°?", re.IGNORECASE)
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

        def mostly_words(column: tuple[str, ...]) -> bool:
            cells = [cell for cell in column if cell not in MISSING]
            return 2 * sum(bool(_LIKE_A_NUMBER.fullmatch(cell)) for cell in cells) < len(cells)

        return frozenset(
            name for name, column in zip(self.names, zip(*self.head, strict=True), strict=True) if mostly_words(column)
        )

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
        return _from_text(_sheet_as_text(content, sheet))
    if content.startswith(b"MATLAB ") and b"MAT-file" in content[:32]:
        return _from_text(_matrices_as_text(content))
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text or text.lstrip().startswith(("{", "<", "%PDF")):
        raise InputError(f"the file is not a table in UTF-8 text; {_KINDS}")
    return _from_text(text)


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def numbers(column: pd.Series, words: dict[str, float] | None = None) -> Array:
    """A column as numbers, with NaN where a cell is missing. `words` are others that it may hold."""
    if column.dtype.kind in "fiu" and not np.isinf(column).any():
        return column.to_numpy(float)
    codes, cells = pd.factorize(column)
    text = pd.Series(cells.astype(str)).str.strip()
    tidy = text.str.replace("−", "-").str.replace(",", ".").str.rstrip("° ").str.lower()
    values = pd.to_numeric(tidy, errors="coerce").astype(float).fillna(tidy.map(words or {}).astype(float)).to_numpy()
    for index in np.flatnonzero(~np.isfinite(values) & ~text.isin(MISSING))[:1]:
        allowed = f"one of {', '.join(words)}" if words else "a number"
        row = np.argmax(codes == index) + 1
        raise InputError(f"{quoted(text[index])} in row {row:,} of column {quoted(column.name)} is not {allowed}")
    return np.append(values, np.nan)[codes]


def labels(column: pd.Series) -> tuple[Any, list[str]]:
    """For each row the index of its label, or −1, and the labels. Letter case and spaces tell none apart."""
    codes, cells = pd.factorize(column)
    texts = [" ".join(str(cell).split()) for cell in cells]
    merged, _ = pd.factorize(pd.Series([text.casefold() or None for text in texts], dtype=object))
    firsts = dict(zip(merged[::-1], texts[::-1], strict=True))
    return np.append(merged, -1)[codes], [firsts[code] for code in range(merged.max(initial=-1) + 1)]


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
        for row in islice(csv.reader(lines(), delimiter=separator, skipinitialspace=True), _HEAD_ROWS):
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


@contextmanager
def _unpacking(kind: str) -> Iterator[None]:
    """The libraries behind these formats fail in many ways on a damaged file."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Exception:
        raise InputError(f"the file is damaged, or is not {kind}") from None


def _sheet_as_text(content: bytes, sheet: str | None) -> str:
    from openpyxl import load_workbook

    with _unpacking("an xlsx workbook"):
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > MAX_BYTES:
            raise InputError(f"the workbook unpacks to more than {MAX_BYTES // 10**6} MB; save it as CSV")
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        sheets = {}
        for each in book.worksheets:
            each.reset_dimensions()
            numeric = [any(is_number(str(cell)) for cell in row) for row in islice(each.values, _HEAD_ROWS)]
            if sum(numeric) > 2:  # a sheet of notes is passed over
                sheets[each.title] = each
        if sheet is None and len(sheets) > 1:
            raise Question(
                "the workbook has several sheets of numbers", "sheet", dict.fromkeys(sheets, "read this sheet")
            )
        if not sheets:
            raise InputError("no sheet of the workbook holds a table of numbers")
        if sheet is not None and sheet not in sheets:
            raise not_one_of(sheet, sheets, ["sheet"])
        text, cells = io.StringIO(), 0
        writer = csv.writer(text, delimiter="\t")
        for row in sheets[sheet or next(iter(sheets))].values:
            if (cells := cells + len(row) + 1) > MAX_CELLS:
                raise InputError(f"the sheet has more than {MAX_CELLS:,} cells, which is the limit")
            writer.writerow(row)
        return text.getvalue()


def _matrices_as_text(content: bytes) -> str:
    """One matrix becomes a column for each participant, and several become a long table. Vectors go beside them."""
    with _unpacking("a MATLAB file of version 7 or earlier (save with -v7)"):
        script = subprocess.run([sys.executable, "-P", matlab.__file__], input=content, capture_output=True, timeout=60)
        if script.returncode == matlab.TOO_LARGE:
            raise InputError(f"the matrices hold more than {matlab.MAX_NUMBERS:,} numbers, which is the limit")
        script.check_returncode()
    names, *values = np.load(io.BytesIO(script.stdout)).values()
    if not values:
        raise InputError("the MATLAB file holds no numeric matrix; save the hand angles outside any struct or cell")
    arrays = dict(zip(names.tolist(), values, strict=True))

    # Trials run along the longer side of the largest matrix.
    trials, people = sorted(max(arrays.values(), key=np.size).shape, reverse=True)
    upright = {name: a if len(a) == trials else a.T for name, a in arrays.items()}
    vectors = {name: a[:, 0] for name, a in upright.items() if a.shape == (trials, 1)}
    matrices = {name: a for name, a in upright.items() if a.shape == (trials, people) and people > 1}
    traits = {name: a.ravel() for name, a in arrays.items() if sorted(a.shape) == [1, people] and people < trials}
    if len(matrices) == 1 and not traits:
        ((name, matrix),) = matrices.items()
        columns = vectors | {f"{name} {number}": column for number, column in enumerate(matrix.T, 1)}
    else:
        if not any(role_by_name(name) == "participant" for name in (*traits, *matrices)):
            traits["participant"] = np.arange(1, people + 1)
        columns = {name: np.repeat(trait, trials) for name, trait in traits.items()}
        columns |= {name: np.tile(vector, people) for name, vector in vectors.items()}
        columns |= {name: matrix.T.ravel() for name, matrix in matrices.items()}
    return pd.DataFrame(columns).to_csv(sep="\t", index=False, na_rep="NA", float_format="%.17g")
