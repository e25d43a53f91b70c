"""Tables as files that a spreadsheet opens safely: CSV, TSV or a workbook, and a schedule as an archive of them."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import orjson

from reachlab.models.errors import InputError
from reachlab.models.outputs import file_content
from reachlab.models.study.study import Study

if TYPE_CHECKING:
    import pandas as pd

TABLE_ENDINGS = (".csv", ".tsv", ".xlsx")
SCHEDULE_ENDINGS = (*TABLE_ENDINGS, ".zip")
MAX_WORKBOOK_ROWS = 1_048_575
"""Excel's limit, less the header."""
_ROWS_AT_ONCE = 5_000
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def table_content(table: "pd.DataFrame", ending: str) -> bytes:
    """The table in the format that a file's ending names, and as CSV if it names none."""
    return b"".join(table_pieces([table], ending, len(table)))


def as_csv(table: "pd.DataFrame") -> str:
    return table_content(table, ".csv").decode()


def table_pieces(parts: Iterable["pd.DataFrame"], ending: str, rows: int) -> Iterator[bytes]:
    """`table_content` for a table of so many `rows` that comes in parts, which have the same columns."""
    if ending == ".xlsx":
        yield _as_workbook(parts, rows)
        return
    separator = "\t" if ending == ".tsv" else ","
    for number, part in enumerate(parts):
        if not number:
            yield separator.encode().join(_field(name, separator) for name in part.columns) + b"\n"
        for first in range(0, len(part), _ROWS_AT_ONCE):
            columns = [_fields(column, separator) for _, column in part.iloc[first : first + _ROWS_AT_ONCE].items()]
            yield b"\n".join(map(separator.encode().join, zip(*columns, strict=True))) + b"\n"


def _fields(column: "pd.Series", separator: str) -> list[bytes]:
    """Numbers are not rounded. orjson writes them about ten times as fast as pandas, but has no word for infinity."""
    if column.dtype in (np.float64, np.int64) and not np.isinf(values := np.ascontiguousarray(column)).any():
        return orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1].replace(b"null", b"").split(b",")
    if column.dtype == object:  # which may hold both 1 and True, or lists
        return [_field(cell, separator) for cell in column.where(column.notna(), "")]
    codes, cells = column.factorize()
    return np.array([*(_field(cell, separator) for cell in cells), b""], dtype=object)[codes].tolist()


def _field(cell: object, separator: str) -> bytes:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    text = f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else str(cell)
    needs_quotes = any(mark in text for mark in (separator, '"', "\n", "\r"))
    return ('"' + text.replace('"', '""') + '"' if needs_quotes else text).encode()


def _as_workbook(parts: Iterable["pd.DataFrame"], rows: int) -> bytes:
    """One sheet. Its cells have types, so text needs no apostrophe."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    if rows > MAX_WORKBOOK_ROWS:
        raise InputError(f"the table has {rows:,} rows, and Excel holds {MAX_WORKBOOK_ROWS:,}; write a .csv")
    book = Workbook(write_only=True)
    sheet = book.create_sheet("reachlab")
    sheet.freeze_panes = "A2"

    def cell_of(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value))
        cell.data_type = "s"  # or "=1+1" would be a formula, and "#N/A" an error
        return cell

    for number, part in enumerate(parts):
        if not number:
            sheet.append([cell_of(name) for name in part.columns])
        for row in part.astype(object).where(part.notna(), None).itertuples(index=False):
            sheet.append([cell_of(value) for value in row])
    book.save(file := io.BytesIO())
    return file.getvalue()


def schedule_content(study: Study, ending: str = ".csv", **people: Any) -> bytes:
    """`people` are the options of `reachlab.schedule`."""
    from reachlab.models.trials.running_order import schedule

    table = schedule(study, **people)
    if ending != ".zip":
        return table_content(table, ending)
    by = "participant" if "participant" in table else "group"
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for number, (whose, rows) in enumerate(table.groupby(by, sort=False), 1):
            name = f"{whose}.csv" if by == "participant" else f"{number}-{_file_name(str(whose))}.csv"
            # An entry made this way has a fixed date, so the same schedule gives the same bytes.
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, file_content(table_content(rows, ".csv"), name), zipfile.ZIP_DEFLATED)
    return file.getvalue()


def _file_name(text: str) -> str:
    return "-".join(re.findall(r"\w+", text))[:60] or "group"
