"""Reading a schedule from a table: cells pasted from a spreadsheet, a file, or our own export."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from reachlab.models.data.columns.names import bare, role_by_name
from reachlab.models.data.columns.table import DataTable, is_number, numbers_among, text_of
from reachlab.models.data.formats.files import File, files_at, unpacked
from reachlab.models.data.formats.opening import opened_table
from reachlab.models.data.formats.text import NoTable, Ragged, table_in_text
from reachlab.models.data.options import Reading
from reachlab.models.data.schedules.lanes import (
    NAMES,
    Columns,
    column_key,
    completed,
    counts_or_numbers,
    is_bookkeeping,
    lane_of_rows,
    may_be_own,
    meant_by,
    read_column,
    refusal,
    rows_by_lane,
    trials_per_step,
)
from reachlab.models.errors import InputError, explained, quoted
from reachlab.models.paradigms import ROTATION, Paradigm, paradigm_of
from reachlab.models.study.edits.places import changed, distinct_name
from reachlab.models.study.experiment import MAX_GROUPS
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study
from reachlab.models.trials.running_order import MAX_TRIALS

TEXTS = (".csv", ".tsv", ".txt")
WORKBOOKS = (".xlsx", ".xls", ".ods")
_ANGLES = {"rotation", "clamp"}
_FEEDBACKS = {"feedback", "clamp", "channel", "hidden"}
_WITHOUT_FEEDBACK = re.compile(r"((error)?clamp(ed)?|channel|no(feedback|cursor|vision))(trials?|block|phase)?\d*")
_EXPORTED = {"trial", "step", "day", "block", "feedback", "clamp", "rest_minutes"}
"""Columns that our own exported schedules have together, and no table of reaches."""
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

    @property
    def paradigm(self) -> Paradigm:
        return self.groups[0].paradigm


def read_schedule(path: str | Path, paradigm: str | dict[str, Any] | Paradigm = ROTATION) -> Study:
    """A study with a lane for each group in a table that has a row for each trial or for each block.

    A zip or a folder may hold several such tables. `paradigm` is for one that does not state its own, as those of
    `schedule` do outside a rotation study.
    """
    found = _lanes_in_files(unpacked(files_at([path])), paradigm_of(paradigm))
    with explained():
        return Study(paradigm=found.paradigm, groups=found.groups, trials_per_step=found.trials_per_step)


def schedule_in(given: Sequence[File], paradigm: Paradigm = ROTATION) -> Lanes | None:
    """The lanes in these files if all of them hold schedules, and None if any holds something else, such as data."""
    files = unpacked(given) if any(_suffix(file) == ".zip" for file in given) else given
    if len(files) == 1 and _suffix(files[0]) in WORKBOOKS and len(files[0].content) <= _MAX_WORKBOOK_BYTES:
        table = _if_schedule(files[0])
        return _lanes_in(table, Path(files[0].name).stem, paradigm) if table else None
    if all(_suffix(file) in TEXTS and _begins_as_schedule(file) for file in files):
        return _lanes_in_files(files, paradigm)
    return None


def _suffix(file: File) -> str:
    return Path(file.name).suffix.lower()


def _begins_as_schedule(file: File) -> bool:
    content = file.content
    if len(content) > _GLANCE_BYTES:  # up to the end of a line, which in UTF-16 is two bytes
        end = content.rfind(b"\n", 0, _GLANCE_BYTES) + 1
        content = content[: end + end % 2 if content.startswith(b"\xff\xfe") else end]
    try:
        return _if_schedule(File(file.name, content)) is not None
    except InputError:
        return True


def _if_schedule(file: File) -> DataTable | None:
    """The file's table, if it is a schedule. One with a row that is too long is refused."""
    with _by_row():
        try:
            table = _with_counts(opened_table([file], Reading(empty_rows="skip")))
        except Ragged as ragged:
            if _is_schedule(ragged.names):
                raise
            return None
        except InputError:
            return None
    return table if _is_schedule(table.names, _without_numbers(table)) else None


def _lanes_in_files(files: Sequence[File], paradigm: Paradigm) -> Lanes:
    """The lanes of several files. If their trials per step differ, every trial becomes a step."""
    if len(files) == 1:
        return _lanes_in_file(files[0], paradigm)
    _within_limit(len(files))

    def read(by_trial: bool) -> Iterator[Lanes]:
        for file in files:
            try:
                yield _lanes_in_file(file, paradigm, by_trial)
            except InputError as error:
                raise InputError(f"{file.name}: {error}") from None

    found = list(read(by_trial=False))
    if len({each.paradigm for each in found}) > 1:
        raise InputError("the files are of different paradigms, and a study has one")
    notes = dict.fromkeys(note for each in found for note in each.notes)
    if len({each.trials_per_step for each in found}) > 1:
        found = list(read(by_trial=True))
    _within_limit(sum(len(each.groups) for each in found))
    groups: list[Group] = []
    for group in (group for each in found for group in each.groups):
        groups.append(changed(group, name=distinct_name(group.name, [each.name for each in groups])))
    return Lanes(tuple(groups), found[0].trials_per_step, True, tuple(notes))


def _lanes_in_file(file: File, paradigm: Paradigm, by_trial: bool = False) -> Lanes:
    with _by_row():
        table = opened_table([file], Reading(empty_rows="skip"))
    return _lanes_in(table, Path(file.name).stem, paradigm, by_trial)


def _within_limit(lanes: int) -> None:
    if lanes > MAX_GROUPS:
        raise InputError(f"{lanes:,} groups or participants; a study holds {MAX_GROUPS}")


def pasted(text: str, paradigm: Paradigm = ROTATION) -> Lanes:
    """The lanes in pasted cells. One column or row of numbers is rotations; anything else needs a row of names."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    cells = [cell.strip() for cell in (text.rstrip().split("\t") if len(lines) == 1 else text.rstrip().splitlines())]
    if lines and len(lines) > 1 and column_key(lines[0]) == "rotation" and "\t" not in text:
        cells = cells[cells.index(lines[0]) + 1 :]
    elif not (lines and is_number(next(filter(None, cells)).removesuffix(paradigm.unit))):
        cells = []
    if cells:  # an empty one is a trial too, so it is kept, and refused by its row
        return _lanes({"rotation": read_column("rotation", "rotation", cells, paradigm)}, "Pasted", [], paradigm)
    try:
        with _by_row():
            table = table_in_text(text, "\t" if "\t" in text or (lines and column_key(lines[0])) else None)
    except NoTable:
        raise InputError(_NO_NAMES) from None
    return _lanes_in(table, "Pasted", paradigm)


@contextmanager
def _by_row() -> Iterator[None]:
    """Rewords the error for a row that is too long, so that it names the row."""
    try:
        yield
    except Ragged as ragged:
        if ragged.row is None:
            raise
        raise InputError(f"row {ragged.row:,} has more cells than the {len(ragged.names)} of the header") from None


def _lanes_in(table: DataTable, name: str, paradigm: Paradigm, by_trial: bool = False) -> Lanes:
    """The lanes in a table. One is called `name` unless a column names groups. With `by_trial`, each row is a step."""
    table = _with_counts(table)
    names = _names_by_key(table)
    if len(table.frame) > MAX_TRIALS:
        raise InputError(f"{len(table.frame):,} rows; the limit is {MAX_TRIALS:,}")
    cells = {key: _cells(table, column) for key, column in names.items() if table.frame[column].notna().any()}
    for key in sorted(cells.keys() & {"trial", "count"} or cells.keys() & {"step"}):
        if (meant := counts_or_numbers(key, names[key], cells[key], cells.get("block"))) not in cells:
            cells[meant], names[meant] = cells.pop(key), names.pop(key)
    if stated := set(cells.pop("paradigm", ())) - {""}:
        with explained("paradigm"):
            paradigm = paradigm_of(stated.pop() if len(stated) == 1 else sorted(stated))
    if paradigm.is_rotation and bare(field := names.get("rotation", "")).endswith("field"):
        raise InputError(f"{quoted(field)} is of a force field, and the study is of a rotation; change its paradigm")
    if not cells.keys() & _FEEDBACKS:
        _refuse_feedback_in_labels(table)
    given = {key: read_column(key, names[key], each, paradigm) for key, each in cells.items()}
    if not given.keys() & _ANGLES:
        raise InputError("the rotation is empty in every row")
    unused = [column for column in table.names if column not in names.values() and not is_bookkeeping(column)]
    own = [key for key in given if column_key(names[key]) is None]
    notes = [
        f"{what}: {', '.join(found)}."
        for what, found in (("Conditions of your own", own), ("Not used", unused))
        if found
    ]
    return _lanes(given, name, notes, paradigm, by_trial)


def _with_counts(table: DataTable) -> DataTable:
    """Columns of each block's first and last trial become one of its length, if they follow on from row to row."""
    first, last = (
        next((name for name in table.names if re.fullmatch(f"(trial)?({words})(trial|step)?", bare(name))), None)
        for words in ("start|first|from|begin", "end|last|to|stop")
    )
    if first is None or last is None:
        return table
    starts, ends = numbers_among(table.frame[first]), numbers_among(table.frame[last])
    if not (ends >= starts).all() or not ((starts == 1) | (starts == np.roll(ends, 1) + 1))[1:].all():
        return table
    counts = {} if "count" in map(column_key, table.names) else {"N trials": ends - starts + 1}
    return replace(table, frame=table.frame.drop(columns=[first, last]).assign(**counts))


def _refuse_feedback_in_labels(table: DataTable) -> None:
    """A block that is only called "channel" or "no feedback" would be run with full feedback."""
    for name in table.names:
        if column_key(name) in (None, "block") and table.kind(name) == "words":
            cells = _cells(table, name)
            if label := next((each for each in dict.fromkeys(cells) if _WITHOUT_FEEDBACK.fullmatch(bare(each))), None):
                advice = 'add a column "feedback" that says full, none, clamp or channel'
                raise refusal(cells.index(label), name, f"{quoted(label)} is only a label; {advice}")


def _cells(table: DataTable, column: str) -> list[str]:
    codes, values = pd.factorize(table.frame[column])
    return np.array([*map(text_of, values), ""], object)[codes].tolist()


def _lanes(given: Columns, name: str, notes: list[str], paradigm: Paradigm, by_trial: bool = False) -> Lanes:
    columns = completed(given, notes)
    lanes = rows_by_lane(columns, name.strip() or "Schedule")
    _within_limit(len(lanes))
    per_step = 1 if by_trial else trials_per_step(columns, lanes)
    groups = [lane_of_rows(label, columns, rows, per_step, paradigm) for label, rows in lanes.items()]
    if None in groups:
        per_step, groups = 1, [lane_of_rows(label, columns, rows, 1, paradigm) for label, rows in lanes.items()]
        notes.append("Each trial became a step, so as to keep its own target.")
    return Lanes(tuple(filter(None, groups)), per_step, bool(given.keys() & {"group", "participant"}), tuple(notes))


def _is_schedule(names: Collection[str], harmless: Iterable[str] = ()) -> bool:
    """Whether there is a rotation or a clamp, and no column that could hold hand angles. Misspelt names count."""
    if set(names) >= _EXPORTED and not any(role_by_name(name) in ("hand", "adaptation") for name in names):
        return True
    keys = {name: column_key(name) or (None if role_by_name(name) else meant_by(name)) for name in names}
    others = {name for name, key in keys.items() if key is None and not is_bookkeeping(name)}
    return not _ANGLES.isdisjoint(keys.values()) and others <= set(harmless)


def _without_numbers(table: DataTable) -> set[str]:
    unknown = [name for name in table.names if not column_key(name)][:100]
    return {name for name in unknown if table.kind(name) in ("words", "empty")}


def _names_by_key(table: DataTable) -> dict[str, str]:
    """The table's name for each column of a schedule. Any other column of numbers is a condition of the user's own."""
    names: dict[str, str] = {}
    for name in table.names:
        if (key := column_key(name)) and names.setdefault(key, name) != name:
            raise InputError(f"{quoted(names[key])} and {quoted(name)} are both the {key}; keep one")
    harmless = _without_numbers(table)
    for name in table.names:
        if column_key(name) or is_bookkeeping(name):
            continue
        if role_by_name(name) == "hand" and name not in harmless:
            raise InputError(f"{quoted(name)} holds hand angles, so this is data; open it as a file on the Fit page")
        if role_by_name(name) == "direction":
            raise InputError(f"{quoted(name)} cannot be used; write clockwise rotations as negative, and remove it")
        if (meant := meant_by(name)) and meant not in names and not set(table.names) >= _EXPORTED:
            raise InputError(f"no column is called {quoted(name)}; did you mean {meant}?")
        if names and name not in harmless:
            if not may_be_own(name):
                raise InputError(f"a schedule has no column {quoted(name)}; rename it, or use one of {NAMES}")
            names[name] = name
    if not names.keys() & _ANGLES:
        raise InputError(_NO_NAMES)
    return names
