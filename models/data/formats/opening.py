"""Opening files of any format as one table of named columns."""

import codecs
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from reachlab.models.data.columns.table import Table
from reachlab.models.data.formats import combining, matrices
from reachlab.models.data.formats.binary_files import binary_kind, read_binary
from reachlab.models.data.formats.files import File, stem_of, unpacked
from reachlab.models.data.formats.orientation import with_trials_in_rows
from reachlab.models.data.formats.text import KINDS, NoTable, decoded, table_in_text
from reachlab.models.data.formats.variables import variables_in
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import Question, choice
from reachlab.models.errors import InputError, not_one_of

ALL = "all"
"""The answer that takes every sheet."""
_GLANCE_BYTES = 1_000_000

Contents = list[tuple[File, Any]]
"""Each file after unpacking, with what `binary_reader` made of it; for text, that is None."""


def table_of(files: Sequence[File], reading: Reading) -> Table:
    """The one table that these files hold together."""
    return table_from(contents_of(files), reading)


def contents_of(given: Sequence[File]) -> Contents:
    """Unpacks and parses the files. This is the slow part of opening them, and no option changes its result."""
    files = unpacked(given)
    return list(zip(files, read_binary(files), strict=True))


def glance_at(given: Sequence[File]) -> None:
    """Quickly refuses files that are too large or clearly hold no table, without reading all of a large one."""
    files = unpacked(given)
    if len(files) == 1 and binary_kind(files[0]) is None:
        start = files[0].content[:_GLANCE_BYTES]
        if len(files[0].content) <= _GLANCE_BYTES:
            table_in_text(decoded(start))
        elif b"\0" in start and not start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise InputError(f"the file is not a table; {KINDS}")


def table_from(opened: Contents, reading: Reading) -> Table:
    """The table in files that `contents_of` has opened. Several are combined, with their names as a column."""
    if len(opened) == 1:
        return _table_in(*opened[0], reading)

    files = [file for file, _ in opened]
    named = [file.name for file in files if reading.sheet in (file.name, PurePosixPath(stem_of(file.name)).name)]
    inner = reading.model_copy(update={"sheet": None}) if named else reading
    tables, skipped = {}, []
    for file, found in opened:
        if file.name in tables:
            raise InputError(f"two files are named {file.name}; rename one")
        try:
            tables[file.name] = _table_in(file, found, inner)
        except NoTable:
            skipped.append(file.name)
        except Question:
            raise
        except InputError as error:
            raise InputError(f"{file.name}: {error}") from None
    if not tables:
        raise NoTable(f"none of the files holds a table of numbers; {KINDS}")
    if named:
        others = [name for name in combining.with_reaches(tables, reading.columns) if name not in named]
        tables, skipped = {name: each for name, each in tables.items() if name not in others}, skipped + others
    return combining.combined(tables, "file", reading).noting("Files not used", skipped)


def _table_in(file: File, found: Any, reading: Reading) -> Table:
    """The table in one file. `found` is what `binary_reader` found in it, if it is not text."""
    match binary_kind(file):
        case None:
            return with_trials_in_rows(table_in_text(decoded(file.content)), reading)
        case "workbook":
            sheets = _sheets(found, reading.sheet)
            table = _choose_table(sheets, reading, "the workbook has several sheets of numbers")
            return with_trials_in_rows(table, reading).noting("Sheets not used", found.keys() - sheets.keys())
    tables, are_groups = matrices.tables_in(variables_in(found), reading)
    if are_groups and reading.sheet is None:
        reading = reading.model_copy(update={"sheet": ALL})
    return _choose_table(tables, reading, "the file has several sets of numbers")


def _sheets(texts: Mapping[str, str], chosen: str | None) -> dict[str, Table]:
    """The sheets that hold a table of numbers. Others, such as a sheet of notes, are skipped."""
    sheets, problems = {}, []
    for name, text in texts.items():
        try:
            sheets[name] = table_in_text(text, "\t")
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
    main = combining.with_reaches(tables, reading.columns)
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
