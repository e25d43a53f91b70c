"""Opening files of any format as one table of named columns.

Workbooks, MATLAB files and R files are read by `binary_reader.py`, in a separate process.
"""

import codecs
import json
import os
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from reachlab.models.data.columns.table import DataTable
from reachlab.models.data.formats import binary_reader, combining, file_choices, matrices, openmotor
from reachlab.models.data.formats.empty_rows import with_empty_rows
from reachlab.models.data.formats.files import File, is_data, stem_of, unpacked
from reachlab.models.data.formats.matrices import variables_in, with_trials_in_rows
from reachlab.models.data.formats.stated import with_stated_roles
from reachlab.models.data.formats.text import KINDS, NoTable, decoded, table_in_text
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import Question, choice
from reachlab.models.errors import InputError, not_one_of, quoted
from reachlab.models.processes import run_python

ALL = "all"
"""The answer that takes every sheet."""
_GLANCE_BYTES = 1_000_000

OPENING_OPTIONS = frozenset(
    ("sheet", "trials_in", "order", "columns", "files", "empty_rows", "aims", "probes", "aims_from", "probes_from")
) | {"experiment", "authors_exclusions"}
"""The options of a Reading on which the table depends."""

MAX_BYTES, MAX_CELLS = 100_000_000, 20_000_000
"""Less than for text, since their libraries take several times the memory."""
_SECONDS = 120
_STOPPED = (-9, -15)
"""The status of a process that SIGKILL or SIGTERM has ended."""
_BINARY = {
    "workbook": (rb"PK\x03\x04|\xd0\xcf\x11\xe0", "a workbook"),
    "matlab": (rb"(?s)MATLAB .{0,20}MAT-file", "a MATLAB file"),
    "r": (rb"RD[XAB][23]\r?\n|[XB]\n[\0\2\3]|A\r?\n[23]\r?\n\d{6}", "an R file"),
}
"""By kind: how a file begins, and what to call it."""


class Opened(NamedTuple):
    """A file after unpacking."""

    file: File
    found: Any
    """What `binary_reader` made of it; for text, None."""
    parsed: dict[tuple[str, frozenset[str]], DataTable]
    """The tables of its text or its sheets, so that an answer does not have them parsed again."""

    def table(self, sheet: str, reading: Reading) -> DataTable:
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


def opened_table(files: Sequence[File], reading: Reading) -> DataTable:
    """The one table that these files hold together."""
    return table_from(contents_of(files), reading)


def contents_of(given: Sequence[File]) -> Contents:
    """Unpacks and parses the files. This is the slow part of opening them, and no option changes its result."""
    files = unpacked(given)
    return [Opened(file, found, {}) for file, found in zip(files, _read_binary(files), strict=True)]


def glance_at(given: Sequence[File]) -> None:
    """Quickly refuses files that are too large or clearly hold no table, without reading all of a large one."""
    files = unpacked(given)
    if len(files) == 1 and _binary_kind(files[0]) is None:
        start = files[0].content[:_GLANCE_BYTES]
        if len(files[0].content) <= _GLANCE_BYTES:
            table_in_text(decoded(start))
        elif b"\0" in start and not start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise InputError(f"the file is not a table; {KINDS}")


def table_from(contents: Contents, reading: Reading) -> DataTable:
    """The table in files that `contents_of` has opened. Several are combined, with their names as a column."""
    table = _table_in(contents[0], reading) if len(contents) == 1 else _table_in_several(contents, reading)
    for option in () if openmotor.is_openmotor(table) else ("experiment", "authors_exclusions"):
        if getattr(reading, option):
            raise InputError("this is for a set in the OpenMotor format, and the data is in another", [option])
    for option, role in file_choices.ROLES.items():
        if (name := getattr(reading, option)) and role not in table.hints.values():
            raise InputError(f"no file or sheet beside the reaches is named {quoted(name)}", [option])
    return with_stated_roles(table, reading)


def _table_in_several(contents: Contents, reading: Reading) -> DataTable:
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


def _openmotor_set(contents: Contents, reading: Reading) -> DataTable | None:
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


def _table_in(opened: Opened, reading: Reading) -> DataTable:
    """The table in one file."""
    found = opened.found
    match _binary_kind(opened.file):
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


def _sheets(opened: Opened, reading: Reading) -> dict[str, DataTable]:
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


def _choose_table(tables: dict[str, DataTable], reading: Reading, doubt: str) -> DataTable:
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


def _binary_kind(file: File) -> str | None:
    """ "workbook", "matlab" or "r", by the file's first bytes, and None for any other file."""
    return next((kind for kind, (start, _) in _BINARY.items() if re.match(start, file.content)), None)


def _read_binary(files: Sequence[File]) -> Iterator[Any]:
    """What `binary_reader` finds in each file, and None for text. All share one process, which is slow to start."""
    kinds = [_binary_kind(file) for file in files]
    binary = [(kind, file) for kind, file in zip(kinds, files, strict=True) if kind]
    if not binary:
        yield from kinds
        return
    reader = _run_reader(binary)
    lines = iter(reader.stdout.splitlines(keepends=True))
    for kind, file in zip(kinds, files, strict=True):
        if kind is None:
            yield None
            continue
        line, name = next(lines, b""), file.name if len(files) > 1 else "the file"
        answer = json.loads(line) if line.endswith(b"\n") else {"refused": _why_ended(reader, kind)}
        if "refused" in answer:
            raise InputError(f"{name} {answer['refused']}")
        yield answer["found"]


def _run_reader(files: Sequence[tuple[str, File]]) -> subprocess.CompletedProcess[bytes]:
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each thread's buffers count as memory
    try:
        with tempfile.TemporaryDirectory(prefix="reachlab-") as folder:
            listed = [(kind, str(Path(folder, str(number)))) for number, (kind, _) in enumerate(files)]
            for (_, path), (_, file) in zip(listed, files, strict=True):
                Path(path).write_bytes(file.content)
            asked = json.dumps({"files": listed, "bytes": MAX_BYTES, "cells": MAX_CELLS}).encode()
            return run_python([binary_reader.__file__], asked, _SECONDS, environment)
    except subprocess.TimeoutExpired:
        raise InputError(f"the data could not be opened within {_SECONDS} seconds; save it as CSV") from None
    except OSError as error:
        raise InputError(
            f"the data could not be opened, which takes a temporary folder and a process: {error.strerror}"
        ) from None


def _why_ended(reader: subprocess.CompletedProcess[bytes], kind: str) -> str:
    """Why the reader gave no answer for a file. The file is blamed only where nothing else went wrong."""
    errors = reader.stderr.decode(errors="replace").strip()
    if re.search(r"MemoryError|memory allocation|cell limit|failed to map segment", errors, re.IGNORECASE):
        stray = f" If its table is small, {binary_reader.STRAY_CELL}." if kind == "workbook" else ""
        return f"needs more memory than there is for reading it; save it as CSV.{stray}".removesuffix(".")
    if missing := re.search(r"^(?:Import|ModuleNotFound)Error: (.+)", errors, re.MULTILINE):
        return f"cannot be read, because a library does not load ({missing[1].strip()}); install reachlab again"
    if reader.returncode in _STOPPED:
        return "was not read, because the process that reads it was stopped, perhaps for lack of memory"
    return f"is damaged, or is not {_BINARY[kind][1]}"
