"""From files of any format to one table of named columns."""

import codecs
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import inf
from pathlib import Path, PurePosixPath
from typing import Any

from charset_normalizer import from_bytes

from reachlab.models.data.columns.table import MAX_CELLS, Table
from reachlab.models.data.formats import binary_reader, combining, matrices
from reachlab.models.data.formats.files import MAX_BYTES, File, stem_of, unpacked
from reachlab.models.data.formats.orientation import upright
from reachlab.models.data.formats.text import KINDS, NoTable, table_in_text
from reachlab.models.data.formats.variables import variables_in
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import Question
from reachlab.models.errors import InputError, not_one_of

ALL = "all"
"""The answer that takes every sheet."""
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SECONDS = 120
_GLANCE = 1_000_000
_BINARY = {
    "workbook": (rb"PK\x03\x04|\xd0\xcf\x11\xe0", "a workbook"),
    "matlab": (rb"(?s)MATLAB .{0,20}MAT-file", "a MATLAB file"),
    "r": (rb"RD[XAB][23]\r?\n|[XB]\n[\0\2\3]|A\r?\n[23]\r?\n\d{6}", "an R file"),
}
"""By kind: how a file begins, and what to call it."""


Contents = list[tuple[File, Any]]
"""Each file after unpacking, with what `binary_reader` made of it; for text, that is None."""


def table_of(files: Sequence[File], reading: Reading) -> Table:
    return table_from(contents_of(files), reading)


def contents_of(given: Sequence[File]) -> Contents:
    """The slow part of opening files, which no answer of the user's changes."""
    files = unpacked(given)
    return list(zip(files, _opened(files), strict=True))


def glance_at(given: Sequence[File]) -> None:
    """Refuse what is too large, or plainly no table, without the time that reading a large file takes."""
    files = unpacked(given)
    if len(files) == 1 and _kind_of(files[0]) is None:
        start = files[0].content[:_GLANCE]
        if len(files[0].content) <= _GLANCE:
            table_in_text(_text_of(start))
        elif b"\0" in start and not start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise InputError(f"the file is not a table; {KINDS}")


def table_from(opened: Contents, reading: Reading) -> Table:
    """Several files are joined into one table, with their names as a column."""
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
    """`found` is what `binary_reader` made of a file that is not text."""
    match _kind_of(file):
        case None:
            return upright(table_in_text(_text_of(file.content)), reading)
        case "workbook":
            sheets = _sheets(found, reading.sheet)
            table = _chosen(sheets, reading, "the workbook has several sheets of numbers")
            return upright(table, reading).noting("Sheets not used", found.keys() - sheets.keys())
    tables, are_groups = matrices.tables_in(variables_in(found), reading)
    if are_groups and reading.sheet is None:
        reading = reading.model_copy(update={"sheet": ALL})
    return _chosen(tables, reading, "the file has several sets of numbers")


def _kind_of(file: File) -> str | None:
    return next((kind for kind, (start, _) in _BINARY.items() if re.match(start, file.content)), None)


def _text_of(content: bytes) -> str:
    # Text that is valid in several encodings is in the first of them. A table is too unlike prose to rank them by.
    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=inf)
    text = next((str(match) for name in _ENCODINGS for match in matches if name in match.could_be_from_charset), "\0")
    if content and ("\0" in text or text.lstrip().startswith(("{", "<", "%PDF"))):
        raise InputError(f"the file is not a table; {KINDS}")
    return text if content else ""


def _opened(files: Sequence[File]) -> Iterator[Any]:
    """What `binary_reader` makes of each file, and None for text. All share one process, which is slow to start."""
    kinds = [_kind_of(file) for file in files]
    lines = iter(_read_apart([(kind, file) for kind, file in zip(kinds, files, strict=True) if kind]))
    for kind, file in zip(kinds, files, strict=True):
        if kind is None:
            yield None
            continue
        line, name = next(lines, b""), file.name if len(files) > 1 else "the file"
        if not line.endswith(b"\n"):
            raise InputError(f"{name} is damaged, is too large, or is not {_BINARY[kind][1]}")
        answer = json.loads(line)
        if "refused" in answer:
            raise InputError(f"{name} {answer['refused']}")
        yield answer["found"]


def _read_apart(files: Sequence[tuple[str, File]]) -> list[bytes]:
    if not files:
        return []
    with tempfile.TemporaryDirectory(prefix="reachlab-") as folder:
        paths = [Path(folder, str(number)) for number in range(len(files))]
        for path, (_, file) in zip(paths, files, strict=True):
            path.write_bytes(file.content)
        listed = [(kind, str(path)) for path, (kind, _) in zip(paths, files, strict=True)]
        try:
            return subprocess.run(
                [sys.executable, "-P", binary_reader.__file__],
                input=json.dumps({"files": listed, "bytes": MAX_BYTES, "cells": MAX_CELLS}).encode(),
                capture_output=True,
                timeout=_SECONDS,
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each thread's buffers count as memory
            ).stdout.splitlines(keepends=True)
        except subprocess.TimeoutExpired:
            raise InputError(f"the data could not be opened within {_SECONDS} seconds; save it as CSV") from None


def _sheets(texts: Mapping[str, str], chosen: str | None) -> dict[str, Table]:
    """The sheets that hold a table of numbers. One of notes is passed over."""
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
        raise Question(str(problems[0]), "sheet", dict.fromkeys(sheets, "read only this one"))
    return {name: table for name, table in sheets.items() if len(table.frame) > 2 or name == chosen} or sheets


def _chosen(tables: dict[str, Table], reading: Reading, doubt: str) -> Table:
    """The one table of reaches among a file's sheets or variables, or all of them, with any that add to it."""
    main = combining.with_reaches(tables, reading.columns)
    by_case = {name.casefold(): name for name in tables} | {name: name for name in tables}
    if reading.sheet is not None and (name := by_case.get(reading.sheet) or by_case.get(reading.sheet.casefold())):
        wanted = [name]
    elif reading.sheet == ALL or (reading.sheet is None and len(main) == 1):
        wanted = main
    elif reading.sheet is None:
        one, every = dict.fromkeys(main, "read only this one"), {ALL: "read them all, as participants or groups"}
        raise Question(doubt, "sheet", every | one if combining.alike([tables[name] for name in main]) else one | every)
    else:
        raise not_one_of(reading.sheet, tables, ["sheet"])
    kept = {name: table for name, table in tables.items() if name in wanted or (name not in main and wanted[0] in main)}
    table = combining.combined(kept, "sheet", reading)
    return replace(table, left_out=(*table.left_out, *(name for name in tables if name not in kept)))
