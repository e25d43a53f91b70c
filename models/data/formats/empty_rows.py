"""Rows of empty cells in a table that does not number its trials. To drop one that is a trial would shift the rest."""

from dataclasses import replace

import numpy as np

from reachlab.models.data.columns.roles import names_by_role
from reachlab.models.data.columns.table import DataTable
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import choice
from reachlab.models.numerals import counted

EMPTY_ROWS = {"keep": "they are trials on which every reach is missing", "skip": "they are no trials"}


def with_empty_rows(table: DataTable, reading: Reading) -> DataTable:
    """The table with its empty rows back in their places, if the user says that they are trials."""
    above = np.array(table.empty_rows, int)
    roles = names_by_role(table, reading.columns) if len(above) else {}
    if not len(above) or {"trial", "participant"} & roles.keys():
        return table
    rows = counted(len(above), "empty row")
    if reading.empty_rows is None and not _are_spacing(table, roles.get("rotation"), above):
        doubt = f"the table has {rows}, the first after trial {above[0]:,}, and no column numbers the trials"
        raise choice(doubt, "empty_rows", EMPTY_ROWS if above.any() else dict(reversed(EMPTY_ROWS.items())))
    if reading.empty_rows != "keep":
        return replace(table, empty_rows=(), notes=(*table.notes, f"Rows that are no trials were skipped ({rows})."))
    frame = table.frame.reindex(np.insert(np.arange(len(table.frame)), above, -1)).reset_index(drop=True)
    return replace(table, frame=frame, empty_rows=())


def _are_spacing(table: DataTable, rotation: str | None, above: np.ndarray) -> bool:
    """Whether an empty row follows every row, or one stands alone under the header or wherever the rotation changes."""
    if len(set(above) - {0}) == len(table.frame) - 1:
        return True
    if rotation is None or len(set(above)) < len(above):
        return False
    codes = table.labels(rotation)[0]
    return bool(((above == 0) | (codes[above] != codes[above - 1])).all())
