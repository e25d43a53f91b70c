"""Tables as CSV, as tab-separated text and as Excel workbooks. Text in them never runs as a formula."""

import io
from typing import TYPE_CHECKING, Any

from reachlab.models.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

TABLE_ENDINGS = (".csv", ".tsv", ".xlsx")
MAX_WORKBOOK_ROWS = 1_048_575
"""Excel's limit, less the header."""


def table_content(table: "pd.DataFrame", ending: str) -> bytes:
    """The table in the format that a file's ending names, and as CSV if it names none."""
    if ending == ".xlsx":
        return _as_workbook(table)
    return as_csv(table, "\t" if ending == ".tsv" else ",").encode()


def as_csv(table: "pd.DataFrame", separator: str = ",") -> str:
    """Numbers are not rounded. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    safe = table.rename(columns=_as_text)
    for name in safe.select_dtypes(exclude=["number", "bool"]):
        risky = {text: _as_text(text) for text in safe[name].dropna().unique() if _as_text(text) != text}
        if risky:
            safe[name] = safe[name].replace(risky)
    return safe.to_csv(index=False, sep=separator, lineterminator="\n")


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell


def _as_workbook(table: "pd.DataFrame") -> bytes:
    """One sheet. Its cells have types, so text needs no apostrophe."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    if len(table) > MAX_WORKBOOK_ROWS:
        raise InputError(f"the table has {len(table):,} rows, and Excel holds {MAX_WORKBOOK_ROWS:,}; write a .csv")
    book = Workbook(write_only=True)
    sheet = book.create_sheet("reachlab")
    sheet.freeze_panes = "A2"

    def cell_of(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value))
        cell.data_type = "s"  # or "=1+1" would be a formula, and "#N/A" an error
        return cell

    sheet.append([cell_of(name) for name in table.columns])
    for row in table.astype(object).where(table.notna(), None).itertuples(index=False):
        sheet.append([cell_of(value) for value in row])
    book.save(file := io.BytesIO())
    return file.getvalue()
