"""Reading a schedule from a table: cells pasted from a spreadsheet, a file, or our own export."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from reachlab.models.data import schedule_lanes
from reachlab.models.data.cells import is_number, text_of
from reachlab.models.data.containers import table_of
from reachlab.models.data.files import File, files_at
from reachlab.models.data.names import role_by_name
from reachlab.models.data.questions import Reading
from reachlab.models.data.schedule_cells import NAMES, Columns, is_bookkeeping, key_of, meant_by, read_column
from reachlab.models.data.tables import Table
from reachlab.models.data.text import NoTable, Ragged, table_in_text
from reachlab.models.errors import InputError, explained, quoted
from reachlab.models.study.experiment import MAX_GROUPS
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study
from reachlab.models.trials.running_order import MAX_TRIALS

TEXTS = (".csv", ".tsv", ".txt")
WORKBOOKS = (".xlsx", ".xls", ".ods")
_ANGLES = {"rotation", "clamp"}
_GLANCE_BYTES = 50_000
"""Of a text file, enough to tell what it holds."""
_MAX_WORKBOOK_BYTES = 3_000_000
"""A larger one that is dropped on the page is taken for data without a look, which would take long."""
_NO_NAMES = f"a schedule needs a row of names on top, with rotation among them; the columns are {NAMES}"


@dataclass(frozen=True)
class Lanes:
    groups: tuple[Group, ...]
    trials_per_step: int
    named: bool
    """Whether the table names its groups."""
    notes: tuple[str, ...]


def read_schedule(path: str | Path) -> Study:
    """A study with a lane for each group in a table that has a row for each trial, such as `schedule` writes."""
    with _by_row():
        found = _lanes_in(table_of(files_at([path]), Reading()), Path(path).stem)
    with explained():
        return Study(groups=found.groups, trials_per_step=found.trials_per_step)


def schedule_in(content: bytes, name: str) -> Lanes | None:
    """The lanes of a file that holds a schedule, and None for any other, such as one of data."""
    suffix = Path(name).suffix.lower()
    if suffix not in TEXTS and (suffix not in WORKBOOKS or len(content) > _MAX_WORKBOOK_BYTES):
        return None
    glance = content[:_GLANCE_BYTES] if suffix in TEXTS else content
    if glance != content:  # up to the end of a line, which in UTF-16 is two bytes
        end = glance.rfind(b"\n") + 1
        glance = content[: end + end % 2 if content.startswith(b"\xff\xfe") else end]
    table = None
    try:
        table = table_of([File(name, glance)], Reading())
        if not _is_schedule(table.names, _without_numbers(table)):
            return None
    except Ragged as ragged:
        if not _is_schedule(ragged.names):
            return None
    except InputError:
        return None
    with _by_row():
        whole = table if table and glance == content else table_of([File(name, content)], Reading())
    return _lanes_in(whole, Path(name).stem)


def pasted(text: str) -> Lanes:
    """Numbers alone, in one column or one row, are rotations. Anything else needs the columns' names above it."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    cells = lines[0].split("\t") if len(lines) == 1 else lines
    if cells and is_number(cells[0]):
        return _lanes({"rotation": read_column("rotation", "rotation", cells)}, "Pasted", [])
    try:
        with _by_row():
            table = table_in_text(text, "\t" if "\t" in text or (lines and key_of(lines[0])) else None)
    except NoTable:
        raise InputError(_NO_NAMES) from None
    return _lanes_in(table, "Pasted")


@contextmanager
def _by_row() -> Iterator[None]:
    try:
        yield
    except Ragged as ragged:
        if ragged.row is None:
            raise
        raise InputError(f"row {ragged.row:,} has more cells than the {len(ragged.names)} of the header") from None


def _lanes_in(table: Table, name: str) -> Lanes:
    """`name` is the lane's, unless a column names the groups."""
    names = _names_by_key(table)
    if len(table.frame) > MAX_TRIALS:
        raise InputError(f"{len(table.frame):,} rows; the limit is {MAX_TRIALS:,}")
    given = {}
    for key, column in names.items():
        codes, cells = pd.factorize(table.frame[column])
        if len(cells):
            given[key] = read_column(key, column, np.array([*map(text_of, cells), ""], object)[codes].tolist())
    if not given.keys() & _ANGLES:
        raise InputError("the rotation is empty in every row")
    unused = [column for column in table.names if column not in names.values() and not is_bookkeeping(column)]
    return _lanes(given, name, [f"Not used: {', '.join(unused)}."] if unused else [])


def _lanes(given: Columns, name: str, notes: list[str]) -> Lanes:
    columns = schedule_lanes.completed(given, notes)
    lanes = schedule_lanes.rows_by_lane(columns, name.strip() or "Schedule")
    if len(lanes) > MAX_GROUPS:
        raise InputError(f"{len(lanes):,} groups or participants; a study holds {MAX_GROUPS}")
    per_step = schedule_lanes.trials_per_step(columns, lanes)
    groups = [schedule_lanes.lane_of(label, columns, rows, per_step) for label, rows in lanes.items()]
    if None in groups:
        per_step, groups = 1, [schedule_lanes.lane_of(label, columns, rows, 1) for label, rows in lanes.items()]
        notes.append("Each trial became a step, so as to keep its own target.")
    return Lanes(tuple(filter(None, groups)), per_step, bool(given.keys() & {"group", "participant"}), tuple(notes))


def _is_schedule(names: Iterable[str], harmless: Iterable[str] = ()) -> bool:
    """Whether there is a rotation or a clamp, and no column that could hold hand angles. Misspelt names count."""
    keys = {name: key_of(name) or (None if role_by_name(name) else meant_by(name)) for name in names}
    others = {name for name, key in keys.items() if key is None and not is_bookkeeping(name)}
    return not _ANGLES.isdisjoint(keys.values()) and others <= set(harmless)


def _without_numbers(table: Table) -> set[str]:
    unknown = [name for name in table.names if not key_of(name)][:100]
    return {name for name in unknown if table.kind(name) in ("words", "empty")}


def _names_by_key(table: Table) -> dict[str, str]:
    """Refuses a column that it does not know, unless that holds only words."""
    names: dict[str, str] = {}
    for name in table.names:
        if (key := key_of(name)) and names.setdefault(key, name) != name:
            raise InputError(f"{quoted(names[key])} and {quoted(name)} are both the {key}; keep one")
    harmless = _without_numbers(table)
    for name in table.names:
        if key_of(name) or is_bookkeeping(name):
            continue
        if role_by_name(name) == "hand" and name not in harmless:
            raise InputError(f"{quoted(name)} holds hand angles, so this is data; open it as a file on the Fit page")
        if role_by_name(name) == "direction":
            raise InputError(f"{quoted(name)} cannot be used; write clockwise rotations as negative, and remove it")
        if meant := meant_by(name):
            raise InputError(f"no column is called {quoted(name)}; did you mean {meant}?")
        if names and name not in harmless:
            raise InputError(f"no column is called {quoted(name)}; the columns are {NAMES}")
    if not names.keys() & _ANGLES:
        raise InputError(_NO_NAMES)
    return names
