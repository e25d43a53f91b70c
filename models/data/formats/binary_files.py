"""Recognising workbooks, MATLAB files and R files, and running `binary_reader.py` on them in a separate process."""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from reachlab.models.data.formats import binary_reader
from reachlab.models.data.formats.files import File
from reachlab.models.errors import InputError
from reachlab.models.processes import run_python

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


def binary_kind(file: File) -> str | None:
    """ "workbook", "matlab" or "r", by the file's first bytes, and None for any other file."""
    return next((kind for kind, (start, _) in _BINARY.items() if re.match(start, file.content)), None)


def read_binary(files: Sequence[File]) -> Iterator[Any]:
    """What `binary_reader` finds in each file, and None for text. All share one process, which is slow to start."""
    kinds = [binary_kind(file) for file in files]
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
