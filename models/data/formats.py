"""Workbooks and MATLAB files, as the text of a table."""

import csv
import io
import subprocess
import sys
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

import numpy as np
import pandas as pd

from reachlab.models.data import matlab
from reachlab.models.data.cells import is_number
from reachlab.models.data.columns import role_by_name
from reachlab.models.data.questions import Question
from reachlab.models.errors import InputError, not_one_of
from reachlab.models.fields import Array

MAX_BYTES = 100_000_000
MAX_CELLS = 20_000_000
HEAD_ROWS = 60
"""How many rows are looked at to tell what a table holds."""


@contextmanager
def _unpacking(kind: str) -> Iterator[None]:
    """The libraries behind these formats fail in many ways on a damaged file."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Exception:
        raise InputError(f"the file is damaged, or is not {kind}") from None


def sheet_as_text(content: bytes, sheet: str | None) -> str:
    from openpyxl import load_workbook

    with _unpacking("an xlsx workbook"):
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > MAX_BYTES:
            raise InputError(f"the workbook unpacks to more than {MAX_BYTES // 10**6} MB; save it as CSV")
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        sheets = {}
        for each in book.worksheets:
            each.reset_dimensions()
            numeric = [any(is_number(str(cell)) for cell in row) for row in islice(each.values, HEAD_ROWS)]
            if sum(numeric) > 2:  # a sheet of notes is passed over
                sheets[each.title] = each
        if sheet is None and len(sheets) > 1:
            raise Question(
                "the workbook has several sheets of numbers", "sheet", dict.fromkeys(sheets, "read this sheet")
            )
        if not sheets:
            raise InputError("no sheet of the workbook holds a table of numbers")
        if sheet is not None and sheet not in sheets:
            raise not_one_of(sheet, sheets, ["sheet"])
        text, cells = io.StringIO(), 0
        writer = csv.writer(text, delimiter="\t")
        for row in sheets[sheet or next(iter(sheets))].values:
            if (cells := cells + len(row) + 1) > MAX_CELLS:
                raise InputError(f"the sheet has more than {MAX_CELLS:,} cells, which is the limit")
            writer.writerow(row)
        return text.getvalue()


def matrices_as_text(content: bytes, chosen: str | None) -> str:
    """One matrix becomes a column for each participant, and several become a long table. Vectors go beside them."""
    with _unpacking("a MATLAB file of version 7 or earlier (save with -v7)"):
        script = subprocess.run([sys.executable, "-P", matlab.__file__], input=content, capture_output=True, timeout=60)
        if script.returncode == matlab.TOO_LARGE:
            raise InputError(f"the matrices hold more than {matlab.MAX_NUMBERS:,} numbers, which is the limit")
        script.check_returncode()
    names, *values = np.load(io.BytesIO(script.stdout)).values()
    if not values:
        raise InputError("the MATLAB file holds no numeric matrix; save the hand angles outside any struct or cell")
    arrays = _one_of_the_unnamed(dict(zip(names.tolist(), values, strict=True)), chosen)

    # Trials run along the longer side of the largest matrix.
    trials, people = sorted(max(arrays.values(), key=np.size).shape, reverse=True)
    upright = {name: a if len(a) == trials else a.T for name, a in arrays.items()}
    vectors = {name: a[:, 0] for name, a in upright.items() if a.shape == (trials, 1)}
    matrices = {name: a for name, a in upright.items() if a.shape == (trials, people) and people > 1}
    traits = {name: a.ravel() for name, a in arrays.items() if sorted(a.shape) == [1, people] and people < trials}
    if len(matrices) == 1 and not traits:
        ((name, matrix),) = matrices.items()
        columns = vectors | {f"{name} {number}": column for number, column in enumerate(matrix.T, 1)}
    else:
        if people > 1 and not any(role_by_name(name) == "participant" for name in (*traits, *matrices)):
            traits["participant"] = np.arange(1, people + 1)
        columns = {name: np.repeat(trait, trials) for name, trait in traits.items()}
        columns |= {name: np.tile(vector, people) for name, vector in vectors.items()}
        columns |= {name: matrix.T.ravel() for name, matrix in matrices.items()}
    return pd.DataFrame(columns).to_csv(sep="\t", index=False, na_rep="NA", float_format="%.17g")


def _one_of_the_unnamed(arrays: dict[str, Array], chosen: str | None) -> dict[str, Array]:
    """Where no name tells which of several matrices holds the hand angles, the user does."""
    unnamed = [name for name, array in arrays.items() if min(array.shape) > 1 and role_by_name(name) is None]
    if len(unnamed) < 2 or "hand" in map(role_by_name, arrays):
        return arrays
    if chosen is None:
        raise Question("the file has several matrices of numbers", "sheet", dict.fromkeys(unnamed, "read this matrix"))
    if chosen not in unnamed:
        raise not_one_of(chosen, unnamed, ["sheet"])
    return {name: array for name, array in arrays.items() if name == chosen or name not in unnamed}
