"""Placing each row of a data file: whose reach it is, in which group, and on which trial."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from reachlab.models.data.columns.names import are_numbered_afresh, mentions, shared_start
from reachlab.models.data.columns.roles import Columns
from reachlab.models.data.columns.table import (
    MISSING,
    DataTable,
    cell_numbers,
    kind_of,
    labels,
    names_listed,
    numbers_among,
)
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import Question, about_column, choice, giving
from reachlab.models.data.reading import trial_numbers
from reachlab.models.errors import InputError, quoted
from reachlab.models.fields import Array
from reachlab.models.numerals import counted
from reachlab.models.study.sequence import MAX_STEPS

MAX_PARTICIPANTS = 10_000
MAX_REACHES = 20_000_000

Person = tuple[str, str]
"""A group, which may be empty, and a name."""

_PREFIXED = re.compile(r"([^\W\d]\D*?)[\W_]*\d+")


@dataclass(frozen=True, eq=False)
class Layout:
    """The place of each row in a grid of units by trials.

    In a long table a unit is a participant. In a wide one it is a set of rows, which all its columns share.
    """

    units: list[tuple[str, str]]
    """The group and participant of each; either may be empty."""
    unit: np.ndarray
    position: np.ndarray
    day: np.ndarray
    """For each row: its unit, its trial from 0, and the day breaks so far."""
    kept: np.ndarray
    skipped: int
    """The trials before the file's first, where its numbers start above 1."""

    @cached_property
    def shape(self) -> tuple[int, int]:
        return len(self.units), int(self.position.max()) + 1

    @cached_property
    def _place(self) -> np.ndarray:
        return self.unit * self.shape[1] + self.position

    @cached_property
    def _is_in_order(self) -> bool:
        """Whether there is one row for every place, in order, so that a column need only be reshaped."""
        return np.array_equal(self._place, np.arange(np.prod(self.shape)))

    def first_of(self, values: Array) -> Array:
        """A column as (units, trials). Of rows that share a place, the first is taken."""
        if self._is_in_order:
            return values.reshape(self.shape)
        grid = np.full(self.shape, np.nan)
        grid.flat[self._place[::-1]] = values[::-1]
        return grid

    def spread(self, values: Array) -> Array:
        """A column as (units, trials). Rows that share a place are averaged."""
        if self._is_in_order:
            return values.reshape(self.shape)
        used = self.kept & np.isfinite(values)
        place, size = self._place[used], np.prod(self.shape)
        with np.errstate(invalid="ignore"):
            return (np.bincount(place, values[used], size) / np.bincount(place, minlength=size)).reshape(self.shape)


def layout_of_rows(columns: Columns, unused: pd.DataFrame, hand: Array, reading: Reading, notes: list[str]) -> Layout:
    """The place of each row. `hand` is (columns of hand angles, rows); `unused` columns may explain repeated trials."""
    width, rows = hand.shape
    columns = dict(columns)
    if "trial" in columns and reading.duplicates == "people":
        columns["participant"] = pd.Series(
            1 + trial_numbers.restarts(cell_numbers(columns["trial"]), np.zeros(rows, int))
        )
        notes.append("Each new start of the trial numbers was taken for another participant.")
    (group, groups), (person, people) = (_complete_labels(columns, role, rows) for role in ("group", "participant"))
    unit, pairs = pd.factorize(group * len(people) + person)
    if len(pairs) * width > MAX_PARTICIPANTS:
        raise InputError(f"the file has {len(pairs) * width:,} participants; the limit is {MAX_PARTICIPANTS:,}")
    units = [(groups[pair // len(people)], people[pair % len(people)]) for pair in pairs]
    day = _days(columns, unit)

    kept, skipped = np.ones(rows, bool), 0
    if "trial" in columns and reading.duplicates != "order":
        position, skipped = trial_numbers.trial_positions(
            columns, group, unit, day, reading.duplicates == "blocks", notes
        )
        twice = trial_numbers.repeated(unit, position)
        if twice.any() and reading.duplicates not in ("first", "mean"):
            raise trial_numbers.question_about_repeats(
                twice, columns, unused, unit, position, hand, reading.duplicates is not None
            )
        if twice.any():
            kept = ~twice if reading.duplicates == "first" else kept
            notes.append(
                f"Duplicate trials were {'averaged' if kept.all() else 'dropped'} ({counted(twice.sum(), 'row')})."
            )
    else:
        position = pd.Series(unit).groupby(unit).cumcount().to_numpy()
        if "trial" in columns:
            notes.append("Trials were numbered in the order of the file's rows.")
    _refuse_mistyped_name(units, unit, position, numbered="trial" in columns)
    if "trial" not in columns and reading.duplicates != "order":
        _ask_about_row_counts(units, unit, unused)

    trials = int(position.max()) + 1
    if trials > MAX_STEPS or trials * len(units) * width > MAX_REACHES:
        limits = f"{MAX_STEPS:,} trials each and {MAX_REACHES:,} in all"
        raise InputError(f"{trials:,} trials for {counted(len(units) * width, 'participant')}; the limits are {limits}")
    return Layout(units, unit, position, day, kept, skipped)


def _complete_labels(columns: Columns, role: str, rows: int) -> tuple[np.ndarray, list[str]]:
    """A column's labels, as `cells.labels` gives them. The column may be absent, but may have no empty cell."""
    if role not in columns:
        return np.zeros(rows, int), [""]
    codes, names = labels(columns[role])
    if not names or (len(names) == 1 and names[0] in MISSING):
        return np.zeros(rows, int), [""]
    if codes.min() < 0:
        cause = f"row {codes.argmin() + 1:,} has no {role} in column {quoted(columns[role].name)}"
        raise InputError(f"{cause}; fill it in on every row")
    return codes, names


def _days(columns: Columns, unit: np.ndarray) -> np.ndarray:
    """For each row, how many day breaks its participant has had."""
    codes, names = _complete_labels(columns, "day", len(unit))
    if len(names) == 1:
        return codes
    order = trial_numbers.numbers_in_labels(names)
    if order is None:  # words: each participant's days are in the order of their rows
        return trial_numbers.rank_within(unit, pd.factorize(unit * len(names) + codes)[0])
    return trial_numbers.rank_within(unit, np.unique(order, return_inverse=True)[1][codes])


def _refuse_mistyped_name(units: list[tuple[str, str]], unit: np.ndarray, position: np.ndarray, numbered: bool) -> None:
    """Refuses a participant who has only the few rows that another lacks, since that name was probably mistyped."""
    counts = np.bincount(unit)
    usual, fewest = int(np.sort(counts)[len(counts) // 2]), int(counts.argmin())
    if counts[fewest] > 3 or usual < 30:
        return
    lacking = (counts >= usual - 3) & (counts < usual)
    if numbered:
        lacking[unit[np.isin(position, position[unit == fewest])]] = False
    if lacking.any() and (not numbered or position[unit == fewest].max() > 3 or counts[fewest] == 1):
        whose, other = (quoted(" ".join(units[each]).strip()) for each in (fewest, lacking.argmax()))
        cause = f"{whose} has {counted(counts[fewest], 'row')}, where most participants have {usual:,}"
        raise InputError(f"{cause}; correct the name if it is meant to be {other}, or remove those rows")


def _ask_about_row_counts(units: list[tuple[str, str]], unit: np.ndarray, unused: pd.DataFrame) -> None:
    """Asks whether rows were dropped from a file without trial numbers, since that would shift all later trials."""
    ways = {"order": "none was dropped; number the rows in the file's order"}
    for name, column in unused.items():
        values = numbers_among(column)
        if kind_of(values) == "counter" and (np.diff(values)[np.diff(unit) == 0] > 1).any():
            raise about_column(
                "counts up with gaps, as where rows were dropped", str(name), {"trial": "it numbers the trials"}
            )
    if pd.Series(np.bincount(unit)).groupby([group for group, _ in units]).nunique().max() > 1:
        doubt = (
            "no column numbers the trials, and participants differ in their rows: a dropped one would shift the rest"
        )
        raise choice(doubt, "duplicates", ways)


def ask_about_long_columns(table: DataTable, unused: Sequence[str], columns: Columns) -> None:
    """Asks about an unused column of a long table under which the rows are several participants' or sessions'."""
    person = labels(columns["participant"])[0] if unused and "participant" in columns else None
    if "trial" in columns and person is not None:  # any trial numbers that repeat are asked about
        return
    for name in unused:
        if table.kind(name) in ("measure", "counter", "empty") and not mentions(name, "person"):
            continue
        codes, texts = table.labels(name)
        if len(texts) < 2 or len(texts) > len(codes) / 2:
            continue
        if person is None and mentions(name, "person") and not mentions(name, "stage", "other", "group", "session"):
            raise about_column("may say whose reach each row is", name, {"participant": "it names participants"})
        part = codes + 1 if person is None else person * (len(texts) + 1) + codes + 1
        parts = len(pd.unique(part))
        if (person is not None and parts == person.max() + 1) or codes.min() < 0 or mentions(name, "stage"):
            continue
        in_runs = np.count_nonzero(np.diff(part)) < parts
        in_turns = (
            person is None and table.kind(name) == "words" and (codes[len(texts) :] == codes[: -len(texts)]).all()
        )
        if (in_runs or in_turns) and len(part) >= 5 * parts and trial_numbers.are_whole_sessions(part, columns):
            roles = trial_numbers.roles_that_part(name, whole=True, has_people=person is not None)
            ways = {role: meaning for role, meaning in roles.items() if role != "block" or "trial" in columns}
            raise about_column("has a whole schedule of trials for each of its values", name, ways)


def groups_over(table: DataTable, measured: Sequence[str], notes: list[str]) -> list[str]:
    """For each column of hand angles, its group, if headings that span several columns divide them."""
    over = [table.over.get(name, "") for name in measured]
    if not all(over) or not 1 < len(set(over)) <= len(over) / 2:
        return [""] * len(measured)
    notes.append("The headings above the participants' names were taken for their groups.")
    return over


def ask_about_shared_names(table: DataTable, people: Sequence[Person], column: str, reading: Reading) -> None:
    """Asks whether those who have one name in several groups are the same people. `column` names the groups.

    Plain numbers under a column that is called a group were given afresh in each.
    """
    shared = [name for name, count in Counter(name for _, name in people).items() if count > 1]
    if not shared or table.stated or column.casefold() in map(str.casefold, reading.columns):
        return
    afresh = are_numbered_afresh(shared)
    if afresh and (column not in table.hints or column == "sheet"):
        return
    apart = giving(column, "group", "they are different people")
    same = [giving(column, role, f"they are the same people, and it names their {role}s") for role in ("day", "block")]
    doubt = f"column {quoted(column)} has the same participants ({names_listed(shared, 3)}) in several groups"
    raise Question(doubt, [apart, *same] if afresh else [*same, apart], columns=[column])


def grouped_by_names(people: Sequence[Person], reading: Reading, are_files: bool, notes: list[str]) -> list[Person]:
    """The people, in the groups that their names begin with if the user says so. It asks about the names of files."""
    if reading.groups is None and are_files and (question := offer_of_groups(people)):
        raise question
    if reading.groups != "names":
        return list(people)
    if not (prefixes := _prefixes([name for _, name in people])):
        raise InputError("not every participant's name is a group's and then a number, as control_01 is", ["groups"])
    notes.append("The groups were taken from the participants' names.")
    return [(prefixes[name], name) for _, name in people]


def offer_of_groups(people: Sequence[Person]) -> Question | None:
    """The question whether names such as control_01 and patient_01 give groups, if there are none yet."""
    sizes = Counter(_prefixes([name for _, name in people]).values())
    if len({group for group, _ in people}) > 1 or len(sizes) < 2 or min(sizes.values()) < 2:
        return None
    ways = {"names": "those are their groups", "none": "all are one group"}
    return choice(f"the participants' names begin with {names_listed(list(sizes))}", "groups", ways)


def _prefixes(names: Sequence[str]) -> Mapping[str, str]:
    """What comes before the number in each name, less any words that all names share. Empty unless all have one."""
    shared = re.sub(r"[^\W_]+$", "", shared_start(names))
    found = {name: _PREFIXED.match(name[len(shared) :]) for name in names}
    whole = all(match and not name[len(shared) + match.end() :][:1].isalnum() for name, match in found.items())
    spelt: dict[str, str] = {}
    return {name: spelt.setdefault(at[1].casefold(), at[1]) for name, at in found.items() if at} if whole else {}
