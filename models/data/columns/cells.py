"""The cells of a column as numbers, marks or labels, however they were typed."""

import re
from collections.abc import Callable, Mapping
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from reachlab.models.data.columns.names import unit_factor
from reachlab.models.errors import InputError, quoted
from reachlab.models.fields import Array

MISSING = ("", "NA", "na", "NaN", "nan", "NAN", "N/A", "n/a", "#N/A", "#n/a", "NULL", "null", "-", "–", "—", ".")
FLAGS = dict.fromkeys(("true", "yes", "wahr", "vrai", "waar", "verdadero", "ja", "oui", "sí"), 1.0)
FLAGS |= dict.fromkeys(("false", "no", "falsch", "faux", "onwaar", "falso", "nein", "nee", "non"), 0.0)
"""With yes and no in other languages, and the words that Excel writes there for TRUE and FALSE."""
_NUMBER = re.compile(r"[-+−]?(\d++[.,]?\d*|[.,]\d+)(e[-+]?\d+)?\s?°?", re.IGNORECASE)
_FAILED = re.compile(r"#[^\s#]+|err:\d+|none|missing|<na>|<undefined>", re.IGNORECASE)
"""What a spreadsheet or a script writes where it could not compute a value, such as #DIV/0!."""
_GUARDED = re.compile(r"'(?=[-=+@])")
"""The apostrophe that keeps a spreadsheet from running a text as a formula."""


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def text_of(cell: Any, digits: int = 15) -> str:
    """A cell as a user would write it: 7 for 7.0, and +30° for '+30°."""
    text = f"{cell:.{digits}g}" if isinstance(cell, float) else " ".join(str(cell).split())
    return text[1:] if _GUARDED.match(text) else text


def numbers_among(column: pd.Series, words: Mapping[str, float] | None = None) -> Array:
    """A column as numbers, with NaN for every cell that is neither a number nor one of the `words`."""
    return _converted(column, words or {}, lambda _text: True)


def numbers(column: pd.Series, words: Mapping[str, float] | None = None) -> Array:
    """A column as numbers, with NaN where a cell is missing. It may hold the `words` too, and nothing else."""
    return _converted(column, words or {}, MISSING.__contains__)


def measurements(column: pd.Series) -> Array:
    """A column as `numbers` gives it, except that a formula that failed, such as #DIV/0!, is missing too."""
    return _converted(column, {}, lambda text: text in MISSING or bool(_FAILED.fullmatch(text)))


def seconds_in(column: pd.Series) -> Array:
    """A column of times as seconds: numbers, in another unit if its name says so, or texts such as 14:03:27.5."""
    values = numbers_among(column)
    if np.isfinite(values).any():
        return values * unit_factor(str(column.name), "s")
    texts = column.astype("str").str.strip().str.replace(r"^(?=\d\d?:)", "2000-01-01 ", regex=True)
    moments = pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True)
    return (moments - moments.min()).dt.total_seconds().to_numpy(float)


def _converted(column: pd.Series, words: Mapping[str, float], is_missing: Callable[[str], bool]) -> Array:
    if column.dtype.kind in "fiub" and not np.isinf(values := column.to_numpy(float)).any():
        return values
    codes, cells = pd.factorize(column)
    texts = [text_of(cell) for cell in cells.tolist()]
    values = np.array([float(_tidied(text)) if is_number(text) else words.get(text.lower(), np.nan) for text in texts])
    for index in np.flatnonzero(~np.isfinite(values)):
        if not is_missing(texts[index]):
            allowed = (
                f"one of {', '.join(words)}" if words and words is not FLAGS else "0 or 1" if words else "a number"
            )
            row = np.argmax(codes == index) + 1
            raise InputError(f"{quoted(texts[index])} in row {row:,} of column {quoted(column.name)} is not {allowed}")
        values[index] = np.nan
    return np.append(values, np.nan)[codes]


def _tidied(number: str) -> str:
    return number.replace("−", "-").replace(",", ".").rstrip("° ")


def labels(column: pd.Series, digits: int = 15) -> tuple[Any, list[str]]:
    """The index of each row's label, or −1 where it is empty, and the distinct labels.

    Labels that differ only in letter case, spaces or a final full stop are the same label.
    """
    codes, cells = pd.factorize(column)
    texts = [text_of(cell, digits) for cell in cells.tolist()]
    merged, _ = pd.factorize(np.array([label_key(text) or None for text in texts], dtype=object))
    firsts = dict(zip(merged[::-1], texts[::-1], strict=True))
    return np.append(merged, -1)[codes], [firsts[code] for code in range(merged.max(initial=-1) + 1)]


def words_in(column: pd.Series) -> set[str]:
    """The distinct labels of a column, in lower case."""
    return {text.lower() for text in labels(column)[1]}


def label_key(text: str) -> str:
    """A label in the form in which labels are compared."""
    return normalize("NFKC", text).casefold().removesuffix(".")


def rarer_label(column: pd.Series) -> tuple[Array, str] | None:
    """For a column of two labels other than 0 and 1: a flag that is 1 on the rarer one, and that label."""
    codes, texts = labels(column)
    if len(texts) != 2 or np.isin(numbers_among(pd.Series(texts), FLAGS), (0, 1)).all():
        return None
    code = int((codes == 1).sum() <= (codes == 0).sum())
    return (codes == code).astype(float), texts[code]


def marks(column: pd.Series, unmarked: str = "") -> Array:
    """1 where a cell is marked, as by 1, yes, x or a reason; 0 where it says no or is `unmarked`; NaN where empty."""
    codes, texts = labels(column)
    off = {"n", "f", "0", "0.0", "0,0", "none", *unmarked.split()}
    said = [np.nan if text in MISSING else FLAGS.get(text.lower(), float(text.lower() not in off)) for text in texts]
    return np.array([*said, np.nan])[codes]
