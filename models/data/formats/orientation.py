"""Deciding whether a matrix or a table has a row for each trial or a column for each."""

import numpy as np
import pandas as pd

from reachlab.models.data.columns.cells import labels
from reachlab.models.data.columns.names import role_by_name
from reachlab.models.data.columns.table import Table, distinct, within_limits
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import choice
from reachlab.models.fields import Array

_CLEAR = 0.75
"""The values decide only if the `_roughness` along one side is under this share of that along the other."""


def trials_in_rows(name: str, matrix: Array) -> bool:
    """Whether a matrix has a row for each trial, judged by its shape and its values. It asks if they leave a doubt."""
    rows, columns = matrix.shape
    down, across = _roughness(matrix), _roughness(matrix.T)
    by_values = True if down < _CLEAR * across else False if across < _CLEAR * down else None
    by_length = rows >= columns
    if by_values == by_length or (by_values is None and max(rows, columns) >= 2 * min(rows, columns)):
        return by_length
    ways = {
        "rows": f"{rows:,} trials of {columns:,} participants",
        "columns": f"{columns:,} trials of {rows:,} participants",
    }
    likely = by_length if by_values is None else by_values
    doubt = f"{name} has {rows:,} rows and {columns:,} columns, and its trials may run either way"
    raise choice(doubt, "trials_in", ways if likely else dict(reversed(ways.items())))


def with_trials_in_rows(table: Table, reading: Reading) -> Table:
    """The table, transposed if its trials run along its rows and no column names participants."""
    roles = {role_by_name(name) for name in table.names} | {role.lower() for role in reading.columns.values()}
    first = table.names[0]
    headings = labels(table.frame[first])[1] if table.kind(first) == "words" else []
    headed = len(headings) == len(table.frame)
    if reading.trials_in == "rows" or table.hints:
        return table
    if headed and len(table.names) > 3 and "rotation" in map(role_by_name, headings):
        return _transposed(table, headings)
    if "participant" in roles:
        return table
    if reading.trials_in is None:
        unlabelled = not roles & {"rotation", "trial", "hand"} and len(table.names) > max(len(table.frame), 20)
        if not unlabelled or trials_in_rows("the table", _matrix(table, table.names[headed:])):
            return table
    return _transposed(table, headings if headed else None)


def _transposed(table: Table, headings: list[str] | None) -> Table:
    within_limits(len(table.names), len(table.frame))
    cells = table.frame.iloc[:, 1 if headings else 0 :].to_numpy().T
    names = distinct(headings or [f"row {number + 1}" for number in range(len(table.frame))])
    note = f"Each of the table's {len(cells):,} columns was taken for a trial."
    return Table(pd.DataFrame(cells, columns=names), left_out=table.left_out, notes=(*table.notes, note))


def _matrix(table: Table, names: tuple[str, ...]) -> Array:
    return np.array([table.values(name) for name in names]).T


def _roughness(matrix: Array) -> float:
    """How much neighbouring rows differ, against rows far apart: near 1 for people, and less along a learning curve."""
    if len(matrix) < 4:
        return 1.0
    near, far = (np.abs(matrix[lag:] - matrix[:-lag]) for lag in (1, len(matrix) // 2))
    typical = [float(np.mean(each[np.isfinite(each)])) if np.isfinite(each).any() else 0.0 for each in (near, far)]
    return typical[0] / typical[1] if typical[1] else 1.0
