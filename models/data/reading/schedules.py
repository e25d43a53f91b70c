"""Finding the schedule that each participant followed, in the file's own columns or among a study's lanes."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
import pandas as pd

from reachlab.models.data.columns.cells import is_number, labels
from reachlab.models.data.columns.roles import Columns
from reachlab.models.data.lanes import ANGLE, CLAMPED, DAYS, FEEDBACK, REST, in_trials, sequence_of
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import NoSchedule, choice, setting
from reachlab.models.data.reading.conditions import Shown
from reachlab.models.data.reading.layout import Layout
from reachlab.models.errors import InputError, explained, not_one_of, quoted
from reachlab.models.fields import Array
from reachlab.models.numerals import counted
from reachlab.models.study.experiment import MAX_TOTAL_STEPS, Experiment
from reachlab.models.study.sequence import Item

_MAX_PHASES = 40
_TEMPLATES = 50
"""How many of a group's schedules are searched for the trials that a participant's rows leave out."""

Followed = tuple[tuple[Item, ...], list[int]]
"""A sequence, and the units of a layout that followed it."""


def require_rotations(columns: Columns, layout: Layout) -> None:
    """Raises NoSchedule unless a column gives the rotations as numbers."""
    if "rotation" in columns and columns["rotation"].dtype.kind in "fi" and columns["rotation"].notna().any():
        return
    words = labels(columns["rotation"])[1] if "rotation" in columns else []
    if not any(map(is_number, words)):
        holds = f"its rotations are words, such as {', '.join(words[:4])}" if words else "no column holds the rotation"
        raise NoSchedule(f"the file has no usable schedule: {holds}", _phase_lengths(columns, layout), "rotation")


def require_sizes(shown: Shown, columns: Columns, layout: Layout) -> None:
    """Raises NoSchedule if the rotations are only 0 and ±1, which says when they were on but not their size."""
    size = np.abs(shown.conditions[shown.conditions[:, FEEDBACK] != CLAMPED, ANGLE])
    if size.max(initial=0) == 1 and not (size % 1).any():
        name = quoted(columns["rotation"].name)
        doubt = f"column {name} says when the rotation was on, but not its size"
        raise NoSchedule(doubt, _phase_lengths(columns, layout), "rotation", [setting("units", "degrees", "it is 1°")])


def own_schedules(shown: Shown, layout: Layout, reached: np.ndarray, notes: list[str]) -> list[Followed]:
    """The schedules that the file's own columns give."""
    # A row with neither a rotation nor a reach is skipped, so that other participants' rows fill it in.
    silent = shown.blank & ~reached & (len(layout.units) > 1)
    with explained("schedule"):
        tables = _distinct_schedules(layout, shown.conditions, ~silent, notes)
        return [(sequence_of(table, shown.flashes), units) for table, units in tables]


def _phase_lengths(columns: Columns, layout: Layout) -> list[int]:
    """The lengths of the stretches over which the first unit's rotation, in words or numbers, stays the same."""
    if "rotation" not in columns:
        return [layout.shape[1]]
    codes = pd.Series(layout.spread(labels(columns["rotation"])[0].astype(float))[0]).ffill().bfill()
    lengths = [len(list(run)) for _, run in groupby(codes)]
    return lengths if len(lengths) <= _MAX_PHASES else [layout.shape[1]]


def given_schedules(
    study: Experiment, columns: Columns, layout: Layout, reading: Reading, notes: list[str]
) -> Iterator[Followed]:
    """For each group, the lane that the user chose, or the one of its name, or else the only one of its length."""
    lanes = {group.name.casefold(): group for group in study.groups if group.steps}
    if reading.lane is not None and reading.lane.casefold() not in lanes:
        raise not_one_of(reading.lane, (lane.name for lane in lanes.values()), ["lane"])
    for group in dict.fromkeys(group for group, _ in layout.units):
        units = [index for index, unit in enumerate(layout.units) if unit[0] == group]
        trials = int(layout.position[np.isin(layout.unit, units)].max()) + 1
        fitting = {
            key: lane for key, lane in lanes.items() if trials in (lane.steps, lane.steps * study.trials_per_step)
        }
        key = (reading.lane or group).casefold()
        if key not in lanes and len(fitting) > 1:
            ways = {lane.name: "this lane" for lane in fitting.values()}
            raise choice(f"{len(fitting)} lanes of the study have {trials:,} trials", "lane", ways)
        lane = fitting.get(key) if key in lanes else next(iter(fitting.values()), None)
        if lane is None:
            lengths = sorted({each.steps for each in ([lanes[key]] if key in lanes else lanes.values())}) or [0]
            doubt = f"the data has {trials:,} trials, but the study's lanes have {', '.join(map(str, lengths))} steps"
            raise NoSchedule(doubt, _phase_lengths(columns, layout) if trials == layout.shape[1] else [trials])
        notes.append(f"The schedule{f' of group {group}' if group else ''} is the lane {quoted(lane.name)}.")
        yield in_trials(lane.sequence, trials // lane.steps), units


def _distinct_schedules(
    layout: Layout, conditions: Array, known: np.ndarray, notes: list[str]
) -> list[tuple[Array, list]]:
    """Each distinct table of conditions, with the units that followed it.

    A trial that a participant's rows leave out takes its conditions from others in the group who agree on the rest.
    """
    conditions[:, DAYS] = layout.day
    code, kinds = _distinct_rows(conditions)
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
        notes.append(
            f"Trials that no row describes were given the conditions of the trial before ({counted(guessed, 'trial')})."
        )
    return sorted(schedules, key=lambda each: each[1][0])


def _distinct_rows(table: Array) -> tuple[np.ndarray, Array]:
    """For each row the index of its kind, and a row of each kind."""
    starts = np.append(0, 1 + np.flatnonzero((table[1:] != table[:-1]).any(axis=1)))  # of each run of equal rows
    runs = table[starts]
    code = pd.DataFrame(runs).groupby(list(range(table.shape[1])), sort=False).ngroup().to_numpy()
    return np.repeat(code, np.diff(starts, append=len(table))), runs[np.unique(code, return_index=True)[1]]
