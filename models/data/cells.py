"""The cells of a column as numbers or as labels, however they were typed."""

import re
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from reachlab.models.errors import InputError, quoted
from reachlab.models.fields import Array

MISSING = ("", "NA", "na", "NaN", "nan", "NAN", "N/A", "n/a", "#N/A", "#n/a", "NULL", "null", "-", "–", "—", ".")
FLAGS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
_NUMBER = re.compile(r"[-+−]?(\d++[.,]?\d*|[.,]\d+)(e[-+]?\d+)?\s?°?", re.IGNORECASE)


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def numbers(column: pd.Series, words: dict[str, float] | None = None) -> Array:
    """A column as numbers, with NaN where a cell is missing. `words` are others that it may hold."""
    if column.dtype.kind in "fiu" and not np.isinf(column).any():
        return column.to_numpy(float)
    codes, cells = pd.factorize(column)
    text = pd.Series(cells.astype(str)).str.strip()
    tidy = text.str.replace("−", "-").str.replace(",", ".").str.rstrip("° ").str.lower()
    values = pd.to_numeric(tidy, errors="coerce").astype(float).fillna(tidy.map(words or {}).astype(float)).to_numpy()
    for index in np.flatnonzero(~np.isfinite(values) & ~text.isin(MISSING))[:1]:
        allowed = f"one of {', '.join(words)}" if words else "a number"
        row = np.argmax(codes == index) + 1
        raise InputError(f"{quoted(text[index])} in row {row:,} of column {quoted(column.name)} is not {allowed}")
    return np.append(values, np.nan)[codes]


def labels(column: pd.Series) -> tuple[Any, list[str]]:
    """For each row the index of its label, or −1, and the labels. Case, spaces and a last full stop tell none apart."""
    codes, cells = pd.factorize(column)
    texts = [" ".join(str(cell).split()) for cell in cells]
    keys = [normalize("NFKC", text).casefold().removesuffix(".") or None for text in texts]
    merged, _ = pd.factorize(pd.Series(keys, dtype=object))
    firsts = dict(zip(merged[::-1], texts[::-1], strict=True))
    return np.append(merged, -1)[codes], [firsts[code] for code in range(merged.max(initial=-1) + 1)]
