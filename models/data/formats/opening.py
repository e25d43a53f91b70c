"""Opening files of any format as one table of named columns."""

import codecs
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from reachlab.models.data.columns.table import Table
from reachlab.models.data.formats import combining, file_choices, matrices, measure_files, openmotor
from reachlab.models.data.formats.binary_files import binary_kind, read_binary
from reachlab.models.data.formats.empty_rows import with_empty_rows
from reachlab.models.data.formats.files import File, is_data, stem_of, unpacked
from reachlab.models.data.formats.orientation import with_trials_in_rows
from reachlab.models.data.formats.stated import with_stated_roles
from reachlab.models.data.formats.text import KINDS, NoTable, decoded, table_in_text
from reachlab.models.data.formats.variables import variables_in
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import Question, choice
from reachlab.models.errors import InputError, not_one_of, quoted

ALL = "all"
"""The answer that takes every sheet."""
_GLANCE_BYTES = 1_000_000

OPENING_OPTIONS = frozenset(
    ("sheet", "trials_in", "order", "columns", "files", "empty_rows", "aims", "probes", "aims_from", "probes_from")
) | {"experiment", "authors_exclusions"}
"""The options of a Reading on which the table depends."""


class Opened(NamedTuple):
    """A file after unpacking."""

    file: File
    found: Any
    """What `binary_reader` made of it; for text, None."""
    parsed: dict[tuple[str, frozenset[str]], Table]
    """The tables of its text or its sheets, so that an answer does not have them parsed again."""

    def table(self, sheet: str, reading: Reading) -> Table:
        naming = frozenset(
            name.casefold() for name, role in reading.columns.items() if role in ("participant", "group")
        )
        if (sheet, naming) not in self.parsed:
            separator = "\t" if self.found else None
            self.parsed[sheet, naming] = table_in_text(
                self.found[sheet] if self.found else decoded(self.file.content), separator, naming
            )
        return self.parsed[sheet, naming]


Contents = list[Opened]


def table_of(files: Sequence[File], reading: Reading) -> Table:
    """The one table that these files hold together."""
    return table_from(contents_of(files), reading)


def contents_of(given: Sequence[File]) -> Contents:
    """Unpacks and parses the files. This is the slow part of opening them, and no option changes its result."""
    files = unpacked(given)
    return [Opened(file, found, {}) for file, found in zip(files, read_binary(files), strict=True)]


def glance_at(given: Sequence[File]) -> None:
    """Quickly refuses files that are too large or clearly hold no table, without reading all of a large one."""
    files = unpacked(given)
    if len(files) == 1 and binary_kind(files[0]) is None:
        start = files[0].content[:_GLANCE_BYTES]
        if len(files[0].content) <= _GLANCE_BYTES:
            table_in_text(decoded(start))
        elif b"\0" in start and not start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise InputError(f"the file is not a table; {KINDS}")


def table_from(contents: Contents, reading: Reading) -> Table:
    """The table in files that `contents_of` has opened. Several are combined, with their names as a column."""
    table = _table_in(contents[0], reading) if len(contents) == 1 else _table_in_several(contents, reading)
    for option in () if openmotor.is_openmotor(table) else ("experiment", "authors_exclusions"):
        if getattr(reading, option):
            raise InputError("this is for a set in the OpenMotor format, and the data is in another", [option])
    for option, role in measure_files.ROLES.items():
        if (name := getattr(reading, option)) and role not in table.hints.values():
            raise InputError(f"no file or sheet beside the reaches is named {quoted(name)}", [option])
    return with_stated_roles(table, reading)


def _table_in_several(contents: Contents, reading: Reading) -> Table:
    names = [each.file.name for each in contents]
    if len(set(names)) < len(names):
        raise InputError(f"two files are named {Counter(names).most_common(1)[0][0]}; rename one")
    if table := _openmotor_set(contents, reading):
        return table
    named = [name for name in names if reading.sheet in (name, PurePosixPath(stem_of(name)).name)]
    inner = reading.model_copy(update={"sheet": None}) if named else reading
    tables, empty = {}, {}
    for name, each in zip(names, contents, strict=True):
        try:
            if file_choices.said_of(name, reading) != "ignore":
                tables[name] = _table_in(each, inner)
        except NoTable as error:
            empty[name] = error.cause
        except Question:
            raise
        except InputError as error:
            if is_data(name) or not any(map(is_data, names)):
                raise InputError(f"{name}: {error}") from None
            empty[name] = error.cause
    if not tables:
        raise NoTable(f"none of the files holds a table of numbers; {KINDS}")
    main = combining.with_reaches(tables, reading)
    if named:
        others = [name for name in main if name not in named]
    else:
        others = file_choices.passed_over({name: tables[name] for name in main}, empty, reading)
    tables = {name: each for name, each in tables.items() if name not in others}
    return combining.combined(tables, "file", reading).noting("Files not used", set(names) - tables.keys())


def _openmotor_set(contents: Contents, reading: Reading) -> Table | None:
    """The trials of a set, if that is what the files are, with what it says of its participants."""
    main = [each for each in contents if not openmotor.is_companion(each.file.name)]
    if len(main) > 1:
        main = [each for each in main if not PurePosixPath(each.file.name).name.casefold().startswith("readme")]
    if len(main) != 1 or b"trial_kind" not in main[0].file.content[:_GLANCE_BYTES].replace(b"\0", b"").lower():
        return None
    if not openmotor.is_openmotor(table := _table_in(main[0], reading)):
        return None
    for each in (each for each in contents if each.file.name.casefold().endswith("participants.csv")):
        try:
            table = openmotor.with_participants(table, each.table("", reading))
        except InputError:
            table = table.noting("Files not used", [each.file.name])
    return table


def _table_in(opened: Opened, reading: Reading) -> Table:
    """The table in one file."""
    found = opened.found
    match binary_kind(opened.file):
        case None:
            return with_empty_rows(with_trials_in_rows(opened.table("", reading), reading), reading)
        case "workbook":
            sheets = _sheets(opened, reading)
            table = _choose_table(sheets, reading, "the workbook has several sheets of numbers")
            table = with_empty_rows(with_trials_in_rows(table, reading), reading)
            return table.noting("Sheets not used", found.keys() - sheets.keys())
    tables, are_groups = matrices.tables_in(variables_in(found), reading)
    if are_groups and reading.sheet is None:
        reading = reading.model_copy(update={"sheet": ALL})
    return _choose_table(tables, reading, "the file has several sets of numbers")


def _sheets(opened: Opened, reading: Reading) -> dict[str, Table]:
    """The sheets that hold a table of numbers. Others, such as a sheet of notes, are skipped."""
    sheets, problems, chosen = {}, [], reading.sheet
    for name in opened.found:
        try:
            sheets[name] = opened.table(name, reading)
        except NoTable:
            continue
        except InputError as error:
            problems.append(InputError(f"sheet {name}: {error}"))
            if chosen in (name, ALL):
                raise problems[-1] from None
    if not sheets:
        raise problems[0] if problems else NoTable("no sheet of the workbook holds a table of numbers")
    if problems and chosen is None:
        raise choice(str(problems[0]), "sheet", dict.fromkeys(sheets, "read only this one"))
    return {name: table for name, table in sheets.items() if len(table.frame) > 2 or name == chosen} or sheets


def _choose_table(tables: dict[str, Table], reading: Reading, doubt: str) -> Table:
    """Picks the sheets or variables that hold the reaches, asking if need be, and joins any that add columns."""
    main = combining.with_reaches(tables, reading)
    by_case = {name.casefold(): name for name in tables} | {name: name for name in tables}
    if reading.sheet is not None and (name := by_case.get(reading.sheet) or by_case.get(reading.sheet.casefold())):
        wanted = [name]
    elif reading.sheet == ALL or (reading.sheet is None and len(main) == 1):
        wanted = main
    elif reading.sheet is None:
        one, every = dict.fromkeys(main, "read only this one"), {ALL: "read them all, as participants or groups"}
        raise choice(doubt, "sheet", every | one if combining.alike([tables[name] for name in main]) else one | every)
    else:
        raise not_one_of(reading.sheet, tables, ["sheet"])
    kept = {name: table for name, table in tables.items() if name in wanted or (name not in main and wanted[0] in main)}
    table = combining.combined(kept, "sheet", reading)
    return replace(table, left_out=(*table.left_out, *(name for name in tables if name not in kept)))
