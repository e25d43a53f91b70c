"""The table of named columns that every format becomes, and its cells as numbers, marks or labels."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self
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

MAX_COLUMNS = 10_000
MAX_ROWS = 20_000_000
MAX_CELLS = 60_000_000
FEW_VALUES = 8
"""A column with no more values than this could say what kind of trial each row is."""
HEAD_ROWS = 60
"""How many rows are looked at to find the header."""
_SAMPLE = 2_000
"""How many of a column's values are looked at to tell its kind."""
_LIKE_A_NUMBER = re.compile(r"\W*+\d[\d\We]*|#.*", re.IGNORECASE)

ColumnKind = Literal["empty", "words", "flag", "counter", "setting", "measure"]
"""A flag is 0 or 1, a counter mostly rises by 1, a setting takes few values or seldom changes, and a measure varies."""


@dataclass(frozen=True, eq=False)
class DataTable:
    frame: pd.DataFrame
    hints: Mapping[str, str] = field(default_factory=dict)
    """Roles that are known from how the files were arranged, such as that of a column of the files' names."""
    over: Mapping[str, str] = field(default_factory=dict)
    """For a column under a heading that spans several, that heading."""
    left_out: tuple[str, ...] = ()
    """The variables and sheets that are in no column."""
    notes: tuple[str, ...] = ()
    empty_rows: tuple[int, ...] = ()
    """For each empty row that could be a trial, how many rows of the frame lie above it."""
    stated: Mapping[str, Any] = field(default_factory=dict)
    """The options of a Reading that the file's format settles. The user's own win."""
    known_roles: dict[tuple, dict[str, str]] = field(default_factory=dict, init=False)
    """What `roles_in_part` has found, by the user's choices."""
    _values: dict[str, Array] = field(default_factory=dict, init=False)
    _labels: dict[str, tuple[np.ndarray, list[str]]] = field(default_factory=dict, init=False)
    _kinds: dict[str, ColumnKind] = field(default_factory=dict, init=False)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(self.frame.columns)

    def head(self, rows: int, columns: int) -> list[list[str]]:
        cells = self.frame.iloc[:rows, :columns].to_numpy(object)
        return [["" if pd.isna(cell) else text_of(cell, digits=7) for cell in row] for row in cells]

    def values(self, name: str) -> Array:
        """A column as numbers, with NaN for any cell that is none."""
        if name not in self._values:
            self._values[name] = numbers_among(self.frame[name], FLAGS)
        return self._values[name]

    def labels(self, name: str) -> tuple[np.ndarray, list[str]]:
        """A column as `cells.labels` gives it."""
        if name not in self._labels:
            self._labels[name] = labels(self.frame[name])
        return self._labels[name]

    def has_few(self, name: str) -> bool:
        """Whether a column has at most FEW_VALUES values."""
        start = self.frame[name].iloc[:_SAMPLE]
        return start.nunique() <= 3 * FEW_VALUES and len(self.labels(name)[1]) <= FEW_VALUES

    def is_wordy(self, name: str) -> bool:
        return name in self._texts and _is_wordy(self.frame[name])

    @cached_property
    def _texts(self) -> set[str]:
        return {name for name, kind in self.frame.dtypes.items() if kind.kind not in "fiub"}

    def kind(self, name: str) -> ColumnKind:
        if name not in self._kinds:
            self._kinds[name] = "words" if self.is_wordy(name) else kind_of(self.values(name))
        return self._kinds[name]

    def noting(self, heading: str, names: Collection[str]) -> Self:
        """The table with a note that lists these names, if there are any."""
        return replace(self, notes=(*self.notes, f"{heading}: {names_listed(sorted(names), 40)}.")) if names else self


def names_listed(names: Sequence[str], most: int = FEW_VALUES) -> str:
    """The first few names, and how many more there are."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def kind_of(values: Array) -> ColumnKind:
    values = values[np.isfinite(values)]
    if not len(values):
        return "empty"
    sample = values[:_SAMPLE]
    if ((sample == 0) | (sample == 1)).all() and ((values == 0) | (values == 1)).all():
        return "flag"
    steps = np.diff(sample)
    if len(sample) > 3 and (steps == 1).mean() > 0.7 and not (sample % 1).any():
        return "counter"
    levels = np.unique(sample)
    rounded = len(levels) > 5 and levels[0] < 0 and np.median(np.diff(levels)) <= 1  # to whole degrees
    few = len(levels) <= min(len(sample) / 4, 16) and not rounded
    return "setting" if few or (len(sample) >= 20 and (steps != 0).mean() < 0.3) else "measure"


def like_angles(values: Array) -> bool:
    """Whether measurements could be hand angles from the target. Times and speeds are all positive, or large."""
    sample = values[np.isfinite(values)][:_SAMPLE]
    return bool(len(sample) and np.median(np.abs(sample)) <= 90 and (len(sample) < 20 or sample.min() < 0))


def same_reaches(first: Array, second: Array) -> bool:
    """Whether two series jitter together from trial to trial, as two measures of one person's reaches do."""
    steps = np.diff([first[:_SAMPLE], second[:_SAMPLE]])
    steps = steps[:, np.isfinite(steps).all(axis=0)]
    return steps.shape[1] >= 20 and np.median(np.abs(steps[0] - steps[1])) < 0.4 * np.median(np.abs(steps))


def within_limits(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows > MAX_ROWS or rows * columns > MAX_CELLS:
        limits = f"{MAX_COLUMNS:,} columns, {MAX_ROWS:,} rows and {MAX_CELLS:,} cells"
        raise InputError(f"the table is too large; the limits are {limits}")


def distinct(header: Sequence[str], over: Sequence[str] = ()) -> list[str]:
    """A distinct name for each column. A name that repeats gains the heading `over` it, or else its number."""
    names: dict[str, None] = {}
    counts = Counter(header)
    for number, cell in enumerate(header, 1):
        name = text_of(cell)[:100] or f"column {number}"
        if counts[cell] > 1 and number <= len(over) and over[number - 1]:
            name = f"{over[number - 1]} {name}"
        while name in names:
            name = f"{name} ({number})"
        names[name] = None
    return list(names)


def is_unnamed(name: str) -> bool:
    """Whether `distinct` made this name up, for a column that had none."""
    return bool(re.fullmatch(r"column \d+", name))


def _is_wordy(column: pd.Series) -> bool:
    """Whether its first cells are mostly words. A badly spelt number, such as (1.5), does not count as a word."""
    first = column.iloc[:_SAMPLE].dropna()
    cells = [str(cell).strip().lower() for cell in (first if len(first) else column.dropna()).iloc[:HEAD_ROWS]]
    return 2 * sum(bool(_LIKE_A_NUMBER.fullmatch(cell)) or cell in FLAGS for cell in cells) < len(cells)


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def text_of(cell: Any, digits: int = 15) -> str:
    """A cell as a user would write it: 7 for 7.0, and +30° for '+30°."""
    text = f"{cell:.{digits}g}" if isinstance(cell, float) else " ".join(str(cell).split())
    return text[1:] if _GUARDED.match(text) else text


def numbers_among(column: pd.Series, words: Mapping[str, float] | None = None) -> Array:
    """A column as numbers, with NaN for every cell that is neither a number nor one of the `words`."""
    return _converted(column, words or {}, lambda _text: True)


def cell_numbers(column: pd.Series, words: Mapping[str, float] | None = None) -> Array:
    """A column as numbers, with NaN where a cell is missing. It may hold the `words` too, and nothing else."""
    return _converted(column, words or {}, MISSING.__contains__)


def measurements(column: pd.Series) -> Array:
    """A column as `cell_numbers` gives it, except that a formula that failed, such as #DIV/0!, is missing too."""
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


def words_among(column: pd.Series) -> set[str]:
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
