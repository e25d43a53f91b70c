"""From a table to recordings: the steps of reading a data file, in order."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby

import numpy as np
import pandas as pd

from reachlab.models.data import cleaning, column_checks, value_checks
from reachlab.models.data.arrangement import Layout, layout_of, schedules_in
from reachlab.models.data.cells import is_number, labels, numbers
from reachlab.models.data.columns import ROLES, column_for, roles_of, unchosen
from reachlab.models.data.conditions import shown_in
from reachlab.models.data.lanes import ANGLE, FEEDBACK, FEEDBACKS, in_trials, sequence_of
from reachlab.models.data.questions import NoSchedule, Question, Reading, counted
from reachlab.models.data.recordings import UNUSED, Data, Recording
from reachlab.models.data.tables import Table
from reachlab.models.errors import InputError, explained, not_one_of, quoted
from reachlab.models.fields import Array
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.sequence import Group, Item

_MAX_PHASES = 40

Followed = tuple[tuple[Item, ...], list[int]]
"""A sequence, and the units of a layout that followed it."""


def data_in(table: Table, reading: Reading, study: Experiment | None = None) -> Data:
    """The recordings in a table. The lanes of a `study` take the place of the file's own schedule."""
    roles = roles_of(table, reading.columns)
    measured = [name for name, role in roles.items() if role == "hand"]
    if not measured:
        listed = ", ".join(table.names[:12])
        raise InputError(f"none of the columns ({listed}) holds hand angles; name one, as in --column NAME=hand")
    value_checks.in_angles(measured)
    frame = table.read(measured)
    unasked = frame[unchosen(roles, reading.columns)]
    named = {role: column_for(roles, role) for role in ROLES if role not in ("hand", "ignore")}
    columns = {role: frame[name] for role, name in named.items() if name is not None}
    unused = [name for name, role in roles.items() if role == "ignore" and name.casefold() != "simulated"]
    notes = [f"{UNUSED}: {', '.join(unused[:12])}."] if unused else []
    if len(measured) == 1 or "participant" in columns:
        column_checks.about_people(unasked, columns)
        column_checks.about_exclusions(unasked)
    else:
        column_checks.about_initials(unasked, measured)

    values = np.array([numbers(frame[name]) for name in measured])
    value_checks.no_row_of_means(values)
    if "participant" in columns and len(measured) > 1:
        columns, values = _trials_across(columns, values, roles)
    values = value_checks.without_codes(value_checks.less_flagged(values, columns, notes), reading, notes)
    layout = layout_of(columns, values.shape[1], len(values), reading, notes)

    if study is None:
        followed, factor = _own_schedules(columns, unasked, layout, values, reading, notes)
    else:
        followed = list(_given_schedules(study, columns, layout, reading, notes))
        factor, _ = value_checks.degrees_per_unit(values, np.empty(0), reading, notes)
    hand = factor * np.stack([layout.spread(column) for column in values], axis=1)
    recordings = list(_recordings(followed, layout, hand, measured, notes))
    if missing := sum(np.isnan(each.hand).sum() for each in recordings):
        notes.append(f"Missing reaches were skipped ({missing:,}).")
    simulated = "simulated" in map(str.casefold, roles)
    data = Data(tuple(recordings), tuple(notes), roles, simulated=simulated, first_trial=layout.skipped + 1)
    return cleaning.cleaned(data, reading)


def _trials_across(columns: dict[str, pd.Series], values: Array, roles: Mapping[str, str]) -> tuple[dict, Array]:
    """A table with a row for each participant and a column for each trial, made long."""
    if columns.keys() - {"participant", "group"}:
        column_for(roles, "hand")  # a long table has one
    owners = pd.DataFrame(columns)
    if owners.duplicated().any():
        raise InputError("a participant has several rows, but no column numbers the trials; give --column NAME=trial")
    return {role: column.repeat(len(values)) for role, column in columns.items()}, values.T.reshape(1, -1)


def _own_schedules(
    columns: Mapping[str, pd.Series],
    unasked: pd.DataFrame,
    layout: Layout,
    values: Array,
    reading: Reading,
    notes: list[str],
) -> tuple[list[Followed], float]:
    """The schedules in the file, and the degrees in one unit of its hand angles."""
    words = labels(columns["rotation"])[1] if "rotation" in columns else []
    if not any(map(is_number, words)):
        holds = f"its rotations are words ({', '.join(words[:4])})" if words else "no column holds the rotation"
        raise NoSchedule(f"the file has no usable schedule: {holds}", _phases(columns, layout))
    reached = np.isfinite(values).any(axis=0)
    conditions, flashes, blank = shown_in(columns, np.where(reached, layout.position, -1), reading, notes)
    column_checks.about_feedback(unasked, columns, conditions)
    column_checks.about_direction(unasked, conditions)
    rotations = conditions[conditions[:, FEEDBACK] != FEEDBACKS.index("clamp"), ANGLE]
    factor, angle_factor = value_checks.degrees_per_unit(values, rotations, reading, notes)
    if angle_factor != 1:
        conditions[:, ANGLE] = np.round(conditions[:, ANGLE] * angle_factor, 9)
    # A row with neither a rotation nor a reach says nothing, where other participants can.
    silent = blank & ~reached & (len(layout.units) > 1)
    with explained("schedule"):
        tables = schedules_in(layout, conditions, ~silent, notes)
        return [(sequence_of(table, flashes), units) for table, units in tables], factor


def _phases(columns: Mapping[str, pd.Series], layout: Layout) -> list[int]:
    """The lengths of the stretches over which the first unit's rotation, in words or numbers, stays the same."""
    if "rotation" not in columns:
        return [layout.shape[1]]
    codes = pd.Series(layout.spread(labels(columns["rotation"])[0].astype(float))[0]).ffill().bfill()
    lengths = [len(list(run)) for _, run in groupby(codes)]
    return lengths if len(lengths) <= _MAX_PHASES else [layout.shape[1]]


def _given_schedules(
    study: Experiment, columns: Mapping[str, pd.Series], layout: Layout, reading: Reading, notes: list[str]
) -> Iterator[Followed]:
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
            raise Question(f"{len(fitting)} lanes of the study have {trials:,} trials", "lane", ways)
        lane = fitting.get(key) if key in lanes else next(iter(fitting.values()), None)
        if lane is None:
            lengths = sorted({each.steps for each in ([lanes[key]] if key in lanes else lanes.values())}) or [0]
            doubt = f"the data has {trials:,} trials, but the study's lanes have {', '.join(map(str, lengths))} steps"
            raise NoSchedule(doubt, _phases(columns, layout) if trials == layout.shape[1] else [trials])
        notes.append(f"The schedule{f' of group {group}' if group else ''} is the lane {quoted(lane.name)}.")
        yield in_trials(lane.sequence, trials // lane.steps), units


def _recordings(
    followed: list[Followed], layout: Layout, hand: Array, measured: list[str], notes: list[str]
) -> Iterator[Recording]:
    """`hand` is (units, columns of hand angles, trials)."""
    shared = Counter(person for _, person in layout.units)

    def name(unit: int, column: str) -> str:
        group, person = layout.units[unit]
        return f"{group} {person or column}" if shared[person] > 1 else person or column

    for sequence, units in followed:
        with explained("schedule"):
            lane = Group(name="Data", sequence=sequence)
        names = np.array([name(unit, column) for unit in units for column in measured[: hand.shape[1]]], dtype=object)
        rows = hand[units, :, : lane.steps].reshape(len(names), -1)
        present = np.isfinite(rows).any(axis=1)
        if not present.all():
            left = names[~present]
            notes.append(f"{counted(len(left), 'participant')} left out, having no reach: {', '.join(left[:12])}.")
        if present.any():
            yield Recording(layout.units[units[0]][0], lane, tuple(names[present]), rows[present])
