"""The table of named columns that every format becomes, and the kinds of column that it can hold."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from reachlab.models.data.columns.cells import FLAGS, labels, numbers_among, text_of
from reachlab.models.errors import InputError
from reachlab.models.fields import Array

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

Kind = Literal["empty", "words", "flag", "counter", "setting", "measure"]
"""A flag is 0 or 1, a counter mostly rises by 1, a setting takes few values or seldom changes, and a measure varies."""


@dataclass(frozen=True, eq=False)
class Table:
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
    _kinds: dict[str, Kind] = field(default_factory=dict, init=False)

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

    def kind(self, name: str) -> Kind:
        if name not in self._kinds:
            self._kinds[name] = "words" if self.is_wordy(name) else kind_of(self.values(name))
        return self._kinds[name]

    def noting(self, heading: str, names: Collection[str]) -> Self:
        """The table with a note that lists these names, if there are any."""
        return replace(self, notes=(*self.notes, f"{heading}: {listed(sorted(names), 40)}.")) if names else self


def listed(names: Sequence[str], most: int = FEW_VALUES) -> str:
    """The first few names, and how many more there are."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def kind_of(values: Array) -> Kind:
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
