"""Recognising workbooks, MATLAB files and R files, and running `binary_reader.py` on them in a separate process."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from reachlab.models.data.columns.table import MAX_CELLS
from reachlab.models.data.formats import binary_reader
from reachlab.models.data.formats.files import MAX_BYTES, File
from reachlab.models.errors import InputError

_SECONDS = 120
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
    lines = iter(_run_reader([(kind, file) for kind, file in zip(kinds, files, strict=True) if kind]))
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


def _run_reader(files: Sequence[tuple[str, File]]) -> list[bytes]:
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
