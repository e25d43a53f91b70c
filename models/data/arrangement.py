"""Where each row of a data file belongs: whose it is, and which trial."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reachlab.models.data.cells import is_number, labels, numbers
from reachlab.models.data.formats import MAX_CELLS
from reachlab.models.data.lanes import DAYS, REST
from reachlab.models.data.questions import Question, Reading, counted
from reachlab.models.errors import InputError, quoted
from reachlab.models.fields import Array
from reachlab.models.study.experiment import MAX_TOTAL_STEPS
from reachlab.models.study.sequence import MAX_STEPS

MAX_PARTICIPANTS = 10_000
_TEMPLATES = 50
"""How many of a group's schedules are searched for the trials that a participant's rows leave out."""


@dataclass(frozen=True, eq=False)
class Layout:
    """A unit is a participant of a long table, or the rows that all the columns of a wide one share."""

    units: list[tuple[str, str]]
    """The group and participant of each; either may be empty."""
    unit: np.ndarray
    position: np.ndarray
    day: np.ndarray
    """For each row: its unit, its trial from 0, and the day breaks so far."""
    kept: np.ndarray
    skipped: int
    """The trials before the file's first, where its numbers start above 1."""

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.units), int(self.position.max()) + 1

    def spread(self, values: Array) -> Array:
        """A column as (units, trials). Rows that share a place are averaged."""
        used = self.kept & np.isfinite(values)
        place, size = np.ravel_multi_index((self.unit[used], self.position[used]), self.shape), np.prod(self.shape)
        with np.errstate(invalid="ignore"):
            return (np.bincount(place, values[used], size) / np.bincount(place, minlength=size)).reshape(self.shape)


def layout_of(columns: Mapping[str, pd.Series], rows: int, width: int, reading: Reading, notes: list[str]) -> Layout:
    """`columns` are by role, and `width` is the number of columns of hand angles."""
    (group, groups), (person, people) = (labelled(columns, role, rows) for role in ("group", "participant"))
    unit, pairs = pd.factorize(group * len(people) + person)
    if len(pairs) * width > MAX_PARTICIPANTS:
        raise InputError(f"the file has {len(pairs) * width:,} participants; the limit is {MAX_PARTICIPANTS:,}")
    units = [(groups[pair // len(people)], people[pair % len(people)]) for pair in pairs]

    day, days = labelled(columns, "day", rows)
    if all(map(is_number, days)):
        day = numbers(columns["day"])
    elif all(len(re.findall(r"\d+", each)) == 1 for each in days):  # "Day 2" follows "Day 1" in any order of rows
        day = np.array([float(re.sub(r"\D", "", each)) for each in days])[day]
    day = pd.Series(day).groupby(unit).rank(method="dense").to_numpy(int) - 1

    _doubt_row_counts(units, np.bincount(unit), numbered="trial" in columns or reading.duplicates == "order")
    position = pd.Series(unit).groupby(unit).cumcount().to_numpy()
    kept, skipped = np.ones(rows, bool), 0
    if "trial" in columns and reading.duplicates != "order":
        position, skipped = _positions(columns["trial"], unit, day, notes)
        twice = _repeated(unit, position)
        if twice.any() and reading.duplicates is None:
            row = int(twice.argmax())
            whose = f" of participant {units[unit[row]][1]}" if "participant" in columns else ""
            doubt = f"trial {columns['trial'].iloc[row]}{whose} comes twice, and {twice.sum():,} in all are repeated"
            ways = {"first": "keep the first", "mean": "average them", "order": "number the rows in the file's order"}
            raise Question(doubt, "duplicates", ways)
        if twice.any():
            kept = ~twice if reading.duplicates == "first" else kept
            notes.append(f"Duplicate trials were {'averaged' if kept.all() else 'dropped'} ({twice.sum():,}).")
    elif "trial" in columns:
        notes.append("Trials were numbered in the order of the file's rows.")

    trials = int(position.max()) + 1
    if trials > MAX_STEPS or trials * len(units) * width > MAX_CELLS:
        limits = f"{MAX_STEPS:,} trials each and {MAX_CELLS:,} in all"
        raise InputError(f"{trials:,} trials for {counted(len(units) * width, 'participant')}; the limits are {limits}")
    return Layout(units, unit, position, day, kept, skipped)


def labelled(columns: Mapping[str, pd.Series], role: str, rows: int) -> tuple[np.ndarray, list[str]]:
    """`cells.labels` for a column that may be absent, but has no gaps."""
    if role not in columns:
        return np.zeros(rows, int), [""]
    codes, names = labels(columns[role])
    if not names:
        return np.zeros(rows, int), [""]
    if codes.min() < 0:
        raise InputError(f"row {codes.argmin() + 1:,} has no {role} in column {quoted(columns[role].name)}")
    return codes, names


def schedules_in(layout: Layout, conditions: Array, known: np.ndarray, notes: list[str]) -> list[tuple[Array, list]]:
    """Each distinct table of conditions, with the units that followed it.

    A trial that a participant's rows leave out takes its conditions from others in the group who agree on the rest.
    """
    conditions[:, DAYS] = layout.day
    code = pd.DataFrame(conditions).groupby(list(range(DAYS + 1)), sort=False).ngroup().to_numpy()
    kinds = conditions[np.unique(code, return_index=True)[1]]
    grid = np.full(layout.shape, -1, np.int32)
    rows = np.flatnonzero(known)[::-1]  # of two rows in one place, the first is written last
    grid[layout.unit[rows], layout.position[rows]] = code[rows]

    found: dict[str, dict[bytes, tuple[np.ndarray, list[int]]]] = {group: {} for group, _ in layout.units}
    steps = 0
    for unit in np.argsort((grid < 0).sum(axis=1), kind="stable").tolist():
        row, templates = grid[unit], found[layout.units[unit][0]]
        match = templates.get(row.tobytes())
        if match is None and row.min() < 0:
            others = (other for other, _ in zip(templates.values(), range(_TEMPLATES), strict=False))
            match = next((other for other in others if ((other[0] == row) | (other[0] < 0) | (row < 0)).all()), None)
        if match is None:
            match = templates[row.tobytes()] = (row.copy(), [])
            if (steps := steps + len(row)) > MAX_TOTAL_STEPS:
                raise InputError(f"the different schedules have over {MAX_TOTAL_STEPS:,} trials, which is the limit")
        np.maximum(match[0], row, out=match[0])
        match[1].append(unit)

    schedules, guessed = [], 0
    for template, members in (each for templates in found.values() for each in templates.values()):
        given = np.flatnonzero(template >= 0)
        if not len(given):
            continue
        template = template[: given[-1] + 1]
        table = kinds[template[given[np.maximum(np.cumsum(template >= 0) - 1, 0)]]]
        table[template < 0, REST] = 0
        table[:, DAYS] = np.diff(table[:, DAYS], prepend=table[0, DAYS]) != 0
        guessed += len(template) - len(given)
        schedules.append((table, sorted(members)))
    if guessed:
        notes.append(f"Trials that no row describes were given the conditions of the trial before ({guessed:,}).")
    return sorted(schedules, key=lambda each: each[1][0])


def _doubt_row_counts(units: list[tuple[str, str]], counts: np.ndarray, numbered: bool) -> None:
    usual, fewest = int(np.median(counts)), int(counts.argmin())
    if counts[fewest] <= 3 and usual >= 30:
        whose = quoted(" ".join(units[fewest]).strip())
        cause = f"{whose} has {counted(counts[fewest], 'row')}, where most participants have {usual:,}"
        raise InputError(f"{cause}; correct the name if it is mistyped, or remove those rows")
    uneven = pd.Series(counts).groupby([group for group, _ in units]).nunique().max() > 1
    if uneven and not numbered:
        doubt = (
            "no column numbers the trials, and participants differ in their rows: a dropped one would shift the rest"
        )
        raise Question(doubt, "duplicates", {"order": "none was dropped; number the rows in the file's order"})


def _positions(column: pd.Series, unit: np.ndarray, day: np.ndarray, notes: list[str]) -> tuple[np.ndarray, int]:
    """Each row's trial from 0, and how many trials came before the first."""
    trial = numbers(column)
    for row in np.flatnonzero(~(np.abs(trial) < 1e9) | (trial % 1 != 0))[:1]:
        raise InputError(f"row {row + 1:,} of column {quoted(column.name)} does not hold a whole trial number")
    position = (trial - trial.min()).astype(int)
    first, last = pd.Series(position).groupby(unit).agg(["min", "max"]).to_numpy().T
    if len(first) > 1 and (np.sort(first)[1:] > np.sort(last)[:-1]).all():
        notes.append("The trial numbers run on across participants, so each was counted from their own first.")
        return position - first[unit], 0
    by_day = pd.Series(position).groupby(day)
    if day.any() and _repeated(unit, position).any() and by_day.min().max() == 0:  # the count starts again each day
        position = position + np.cumsum([0, *(by_day.max() + 1)])[day]
    return position, max(int(trial.min()) - 1, 0)


def _repeated(unit: np.ndarray, position: np.ndarray) -> np.ndarray:
    return pd.Series(unit * (position.max() + 1) + position).duplicated().to_numpy()
