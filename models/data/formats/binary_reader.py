"""A script that reads workbooks, MATLAB files and R files, and prints a line of JSON for each.

The libraries for these formats can crash on a damaged file, or ask for any amount of memory, so they get a process of
their own. Its input is a JSON list of each file's kind and path. It imports nothing of reachlab, to start quickly.

A workbook becomes the tab-separated text of each sheet. A variable becomes a number, a text, a list,
{"fields": {name: variable}}, {"shape": …, "numbers": base64 of doubles}, or null if it is of no use.
"""

import base64
import csv
import io
import json
import re
import struct
import sys
import warnings
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

STRAY_CELL = "look for a stray cell far from it (Ctrl+End goes there), and delete that cell's row and column"
_MAX_MEMORY = 2 * 2**30
_ZLIB_ELEMENT = 15


class Refused(Exception):
    """A file that will not be read, with a message for the user."""


class Allowance:
    """How much all the files together may hold, once unpacked."""

    def __init__(self, limit: int, unit: str, scale: int = 1) -> None:
        self.limit = self.left = limit
        self.message = f"unpacks to more than {limit // scale:,} {unit}, which is the limit"

    def spend(self, amount: int) -> None:
        self.left -= amount
        if self.left < 0:
            raise Refused(self.message)


def workbook(path: str, _size: Allowance, cells: Allowance) -> dict[str, str]:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum

    try:
        book, sheets = CalamineWorkbook.from_filelike(io.BytesIO(Path(path).read_bytes())), {}
    except PasswordError:
        raise Refused("is protected by a password; save a copy without one") from None
    for name in (each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet):
        try:
            sheet = book.get_sheet_by_name(name)
        except CalamineError as error:
            if spanned := re.search(r"Cell limit exceeded \((\d+)", str(error)):
                raise _too_wide(name, f"{int(spanned[1]):,} cells") from None
            raise
        if sheet.height * sheet.width > cells.limit:
            raise _too_wide(name, f"{sheet.height:,} rows and {sheet.width:,} columns")
        cells.spend(sheet.height * sheet.width)
        rows: list[list[Any]] = sheet.to_python(preserve_errors=True)
        try:
            merged = sheet.merged_cell_ranges
        except CalamineError:  # ods does not tell
            merged = []
        top, left = sheet.start or (0, 0)
        for (first, column), (last, _) in merged:  # a cell that spans several rows belongs to each
            if first >= top and 0 <= column - left < sheet.width:
                for row in rows[first - top + 1 : last - top + 1]:
                    row[column - left] = rows[first - top][column - left]
        text = io.StringIO()
        csv.writer(text, delimiter="\t").writerows(map(_typed, row) for row in rows)
        sheets[name] = text.getvalue()
    return sheets


def _too_wide(sheet: str, span: str) -> Refused:
    return Refused(
        f"has a sheet, “{sheet}”, that spans {span}, which is too large. If its table is smaller, {STRAY_CELL}"
    )


def _typed(cell: Any) -> Any:
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() else cell
    return getattr(cell, "value", cell)  # an error, such as #DIV/0!


def matlab(path: str, size: Allowance, cells: Allowance) -> Any:
    content = Path(path).read_bytes()
    order = "<" if content[126:128] == b"IM" else ">"
    if struct.unpack_from(f"{order}H", content, 124) == (0x200,):
        _measure_hdf5(path, size)
    else:
        at = 128
        while at + 8 <= len(content):
            kind, length = struct.unpack_from(f"{order}II", content, at)
            if kind == _ZLIB_ELEMENT:
                size.spend(len(zlib.decompressobj().decompress(content[at + 8 : at + 8 + length], size.left + 1)))
            at += 8 + length

    from matio import load_from_mat

    return _plain({name: value for name, value in load_from_mat(path).items() if not name.startswith("__")}, cells)


def _measure_hdf5(path: str, size: Allowance) -> None:
    """Counts the bytes of a version 7.3 file, and refuses links to other files, which MATLAB never writes."""
    import h5py

    with h5py.File(path) as file:
        links: dict[str, Any] = {}
        file.visititems_links(links.__setitem__)
        for name, link in links.items():
            item = file[name] if isinstance(link, h5py.HardLink) else None
            if item is None or (isinstance(item, h5py.Dataset) and (item.external or item.is_virtual)):
                raise Refused("refers to data outside itself")
            size.spend(getattr(item, "nbytes", 0))


def r(path: str, _size: Allowance, cells: Allowance) -> Any:
    import rdata

    found = rdata.read_rds(path, default_encoding="utf_8")
    return _plain(found if isinstance(found, Mapping) else {"data": found}, cells)


def _plain(value: Any, cells: Allowance) -> Any:
    """A MATLAB or R value as the JSON that this module's docstring describes."""
    if isinstance(value, str | float):
        return value

    import numpy as np
    import pandas as pd

    def fields(items: Any) -> Any:
        return {"fields": {str(name): _plain(each, cells) for name, each in items}}

    if isinstance(value, Mapping | pd.DataFrame):
        return fields(value.items())
    if isinstance(value, list | tuple):
        return [_plain(each, cells) for each in value]
    if isinstance(own := getattr(value, "properties", None), Mapping) and {"varnames", "data"} <= own.keys():
        names = (name.item() for name in own["varnames"].flat)  # a table of an old MATLAB
        return fields(zip(names, own["data"].flat, strict=True))
    if hasattr(value, "coords"):  # an R matrix whose rows or columns have names
        named = value.ndim == 2 and value.dims[1] in value.coords
        return _plain(value.to_pandas() if named else value.to_numpy(), cells)
    if isinstance(value, pd.Categorical):  # MATLAB's has two dimensions
        value = np.asarray(value, object)
    if isinstance(value, pd.Series | pd.api.extensions.ExtensionArray):
        numeric = value.dtype.kind in "fiub"
        value = pd.Series(value).to_numpy(float if numeric else object, na_value=np.nan)
    if not isinstance(value, np.ndarray | np.generic | int | float):
        return None

    array = np.squeeze(value)
    if array.dtype.kind in "fiub" and array.ndim <= 2:
        cells.spend(array.size)
        numbers = np.ma.filled(array.astype(float), np.nan)
        numbers = np.where(np.isnan(numbers), np.nan, numbers)  # R's NA is a NaN that warns when it is used
        if not array.ndim:
            return float(numbers)
        return {"shape": array.shape, "numbers": base64.b64encode(numbers.tobytes()).decode()}
    if not array.size:
        return float("nan")
    if array.dtype.names:
        structs = [fields((name, each[name]) for name in array.dtype.names) for each in array.flat]
        return structs[0] if not array.ndim else structs if array.ndim == 1 else None
    if array.dtype.kind not in "OUT" or array.ndim > 2:
        return None
    cells.spend(array.size)
    if array.ndim < 2:
        return _plain(array.tolist(), cells)
    columns = [_plain(list(column), cells) for column in array.T]
    if all(isinstance(column[0], str) for column in columns) and len({each[0] for each in columns}) == len(columns):
        return {"fields": {column[0]: column[1:] for column in columns}}  # a cell array with a row of headings
    return columns if all(isinstance(cell, float | str) for column in columns for cell in column) else None


def main() -> None:
    if sys.platform == "linux":
        import resource

        now, most = resource.getrlimit(resource.RLIMIT_DATA)
        if now == resource.RLIM_INFINITY or now > _MAX_MEMORY:  # a lower limit, as on a cluster, stays
            resource.setrlimit(resource.RLIMIT_DATA, (_MAX_MEMORY, most))
    warnings.simplefilter("ignore")
    asked = json.load(sys.stdin)
    size, cells = Allowance(asked["bytes"], "MB", 10**6), Allowance(asked["cells"], "cells")
    for kind, path in asked["files"]:
        try:
            answer = {"found": {"workbook": workbook, "matlab": matlab, "r": r}[kind](path, size, cells)}
        except Refused as refusal:
            answer = {"refused": str(refusal)}
        print(json.dumps(answer), flush=True)
        if "refused" in answer:
            return


if __name__ == "__main__":
    main()
