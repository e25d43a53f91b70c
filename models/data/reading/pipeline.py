"""From a table to recordings: the steps of reading a data file, in order."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from reachlab.models.data import cleaning
from reachlab.models.data.columns.cells import FLAGS, labels, marks, measurements, numbers
from reachlab.models.data.columns.names import ROLES, hand_rank, role_by_name
from reachlab.models.data.columns.roles import column_for, roles_of, unchosen
from reachlab.models.data.columns.table import Table
from reachlab.models.data.lanes import ANGLE, FEEDBACK, FEEDBACKS
from reachlab.models.data.options import Reading
from reachlab.models.data.reading import angles, column_checks, label_checks, schedules, value_checks
from reachlab.models.data.reading.conditions import Shown, shown_in
from reachlab.models.data.reading.layout import Layout, layout_of
from reachlab.models.data.recordings import UNUSED, Data, Recording
from reachlab.models.errors import InputError, explained, quoted
from reachlab.models.fields import Array
from reachlab.models.numerals import counted
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.sequence import Group

Columns = dict[str, pd.Series]
"""The columns that have a role, by it."""


def data_in(table: Table, reading: Reading, study: Experiment | None = None) -> Data:
    """The recordings in a table. The lanes of a `study` take the place of the file's own schedule."""
    roles = roles_of(table, reading.columns)
    unasked = unchosen(roles, reading.columns)
    targets, types = label_checks.targets_in(table, reading), label_checks.trial_types_in(table, reading)
    measured = [name for name, role in roles.items() if role == "hand"]
    if not measured:
        raise column_checks.about_the_hand(table, roles, unasked)
    value_checks.in_angles(measured)
    columns = _by_role(table, roles)
    for role, said in (("target", targets), ("feedback", types)):
        if said is not None:
            roles[said.column] = role
            unasked = [name for name in unasked if name != said.column]
    if targets is not None:
        columns["target"] = pd.Series(targets.values(table), name=targets.column)
    if "participant" not in columns and "hand" not in map(str.lower, reading.columns.values()):
        column_checks.about_participants(table, measured, unasked)
    simulated = any(name.casefold() == "simulated" and (marks(table.frame[name]) == 1).any() for name in roles)
    notes = [*_unused(table, roles, measured), *table.notes]
    columns |= _filled_down(columns, notes)

    values = np.array([measurements(table.frame[name]) for name in measured])
    value_checks.no_closing_summary(values)
    if "participant" in columns and len(measured) > 1:
        columns, values = _trials_across(columns, values, roles)
        unasked, measured = [], [""]
    if len(measured) == 1:
        column_checks.about_people(table, unasked, columns)
    column_checks.about_exclusions(table, unasked)
    values = value_checks.without_codes(value_checks.less_flagged(values, columns, notes), reading, simulated, notes)
    layout = layout_of(columns, table.frame[unasked], values, reading, notes)

    if study is None:
        reached = np.logical_or.reduce(np.isfinite(values))
        shown = _shown(table, columns, unasked, layout, reached, reading, notes)
        if types is not None:
            shown = shown._replace(conditions=label_checks.with_feedback(shown.conditions, types.values(table)))
            notes.append(f"The feedback follows the labels of column {quoted(types.column)}.")
        rotations = shown.conditions[shown.conditions[:, FEEDBACK] != FEEDBACKS.index("clamp"), ANGLE]
        factor, angle_factor = value_checks.degrees_per_unit(values, rotations, reading, notes)
        if angle_factor != 1:
            shown.conditions[:, ANGLE] = np.round(shown.conditions[:, ANGLE] * angle_factor, 9)
        followed = schedules.own_schedules(shown, layout, reached, notes)
    else:
        followed = list(schedules.given_schedules(study, columns, layout, reading, notes))
        factor, _ = value_checks.degrees_per_unit(values, np.empty(0), reading, notes)

    beside = _beside_the_hand(columns, layout, factor, notes)
    if reading.target is not None:
        beside["target"] = np.full(values.shape[1], reading.target)
    values = factor * values
    if not simulated or reading.angles or reading.target is not None:
        if "target" not in beside and reading.angles is None:
            perturbed = layout.position[shown.conditions[:, ANGLE] != 0] if study is None else np.zeros(1, int)
            baseline = int(perturbed.min(initial=layout.shape[1]))
            angles.doubt_unnamed_targets(table, unasked, values)
            label_checks.doubt_numbered_targets(table, unasked, values, layout.position, baseline)
            angles.doubt_directions(unasked, values, layout.position)
        values = angles.from_the_target(values, beside.get("target"), layout.position, reading, notes)
    if not simulated:
        values = angles.within_a_turn(values, notes)
    if study is None:
        column_checks.about_the_start(columns, reading.columns, layout, shown.conditions, values)
        column_checks.about_flags(table, unasked, layout, shown.conditions, values)
        if types is None:
            label_checks.doubt_trial_types(table, unasked, layout, shown.conditions, values)

    recordings = list(
        _recordings(followed, layout, values, beside, measured, _groups_over(table, measured, notes), notes)
    )
    if not recordings:
        raise InputError("the file holds no hand angle on a trial that has a schedule")
    if not simulated or reading.angles:
        recordings = angles.from_errors(recordings, measured[0], reading, notes)
    notes += _remarks(recordings)
    data = Data(tuple(recordings), tuple(notes), roles, simulated=simulated, first_trial=layout.skipped + 1)
    return cleaning.cleaned(data, reading)


def _by_role(table: Table, roles: Mapping[str, str]) -> Columns:
    """Where several flags tell of feedback, such as during the reach and at its end, any one of them will do."""
    flags = [name for name, role in roles.items() if role == "feedback"]
    merged = len(flags) > 1 and all(table.kind(name) == "flag" and role_by_name(name) != "feedback" for name in flags)
    named = {
        role: column_for(roles, role) for role in ROLES if role not in ("hand", "ignore", "feedback" if merged else "")
    }
    columns = {role: table.frame[name] for role, name in named.items() if name is not None}
    if merged:
        columns["feedback"] = pd.Series(np.fmax.reduce([table.values(name) for name in flags]), name=flags[0])
    return columns


def _filled_down(columns: Columns, notes: list[str]) -> Columns:
    """The labels that are written only on the first row of each participant, group, day or block, on all its rows."""
    filled: Columns = {}
    for role in ("participant", "group", "day", "block"):
        if role in columns and (blank := columns[role].isna()).mean() > 0.6 and not blank.iloc[0]:
            filled[role] = columns[role].ffill()
            notes.append(f"Empty cells in column {quoted(columns[role].name)} were given the {role} above them.")
    return filled


def _unused(table: Table, roles: Mapping[str, str], measured: list[str]) -> list[str]:
    unused = [name for name, role in roles.items() if role == "ignore" and name.casefold() != "simulated"]
    notes = [f"{UNUSED}: {', '.join([*unused, *table.left_out])}."] if unused or table.left_out else []
    others = [name for name in unused if hand_rank(name) > 2 and table.kind(name) == "measure"]
    if len(measured) == 1 and others:
        notes.append(
            f"The hand angle is column {quoted(measured[0])}, and not another measure of it: {', '.join(others)}."
        )
    return notes


def _trials_across(columns: Columns, values: Array, roles: Mapping[str, str]) -> tuple[Columns, Array]:
    """A table with a row for each participant and a column for each trial, made long."""
    owners = pd.DataFrame({role: columns[role] for role in ("participant", "group") if role in columns})
    if owners.duplicated().any():
        column_for(roles, "hand")  # it is a long table, which has one
    kept = {role: column for role, column in columns.items() if role in ("participant", "group", "excluded", "valid")}
    return {role: column.repeat(len(values)) for role, column in kept.items()}, values.T.reshape(1, -1)


def _shown(
    table: Table, columns: Columns, unasked: list[str], layout: Layout, reached: np.ndarray, reading: Reading,
    notes: list[str],
) -> Shown:  # fmt: skip
    """What each row says was shown, once no unused column gives cause for doubt."""
    column_checks.about_the_clamp(table, columns, reading.columns)
    if "rotation" not in columns:
        column_checks.about_the_rotation(table, unasked)
        clamp = columns.get("clamp_size", columns.get("clamp"))
        if clamp is not None and table.kind(str(clamp.name)) not in ("flag", "words", "empty"):
            columns = columns | {"rotation": pd.Series(np.zeros(len(reached)))}  # an experiment of clamps alone
    schedules.require_rotations(columns, layout)
    shown = shown_in(columns, layout, reached, reading, notes)
    if reading.units is None:
        schedules.require_sizes(shown, columns, layout)
    column_checks.about_phases(table, unasked, shown.conditions)
    column_checks.about_feedback(table, unasked, columns, shown.conditions)
    column_checks.about_direction(table, unasked, layout, shown.conditions)
    return shown


def _beside_the_hand(columns: Columns, layout: Layout, factor: float, notes: list[str]) -> dict[str, Array]:
    """Each row's target, cue, instruction and aim report, by their names in a Recording, where the file has any."""
    found: dict[str, Array] = {}
    if "target" in columns:
        found["target"] = value_checks.in_degrees(measurements(columns["target"]), factor)
    if "cue" in columns:
        found["cue"] = _cues(columns["cue"], notes)
    if "no_aim" in columns:
        found["aim"] = 1 - np.nan_to_num(marks(columns["no_aim"]))
    elif "aim" in columns:
        found["aim"] = np.nan_to_num(numbers(columns["aim"], FLAGS), nan=1).astype(bool).astype(float)
    found = {name: values for name, values in found.items() if np.isfinite(values).any()}
    if "aim_report" in columns and np.isfinite(report := measurements(columns["aim_report"])).any():
        report = value_checks.reports_without_codes(value_checks.in_degrees(report, factor), notes)
        found["aim_report"] = angles.reports_from_the_target(report, found.get("target"), layout.position, notes)
    return found


def _cues(column: pd.Series, notes: list[str]) -> Array:
    """Whole numbers stay as they are. Anything else is numbered from 1, in alphabetical order."""
    codes, texts = labels(column)
    if all(text.isdigit() or text.lower() in FLAGS for text in texts):
        return numbers(column, FLAGS)
    order = sorted(texts, key=str.casefold)
    notes.append(f"The cues were numbered from 1: {', '.join(order)}.")
    return np.array([*(order.index(text) + 1.0 for text in texts), np.nan])[codes]


def _groups_over(table: Table, measured: list[str], notes: list[str]) -> list[str]:
    """For each column of hand angles, its group, if headings that span several columns divide them."""
    over = [table.over.get(name, "") for name in measured]
    if not all(over) or not 1 < len(set(over)) <= len(over) / 2:
        return [""] * len(measured)
    notes.append("The headings above the participants' names were taken for their groups.")
    return over


def _recordings(
    followed: list[schedules.Followed], layout: Layout, values: Array, beside: Mapping[str, Array],
    measured: list[str], groups: list[str], notes: list[str],
) -> Iterator[Recording]:  # fmt: skip
    """`values` is (columns of hand angles, rows), and `groups` has one for each of those columns."""
    hand = np.stack([layout.spread(column) for column in values], axis=1)
    grids = {name: layout.first_of(column) for name, column in beside.items()}
    present = np.logical_or.reduce(np.isfinite(hand), axis=2)
    # The columns of one group's file are empty in the rows of another's.
    exists = present | ~present.any(axis=0) if len(measured) > 1 else np.ones_like(present)
    if len(measured) == 1 and hand_rank(measured[0]):
        measured = ["1"]  # the only participant of a file that names none
    people = {
        (unit, at): (layout.units[unit][0] or groups[at], layout.units[unit][1] or measured[at])
        for unit, at in np.argwhere(exists).tolist()
    }
    shared = Counter(person for _, person in people.values())
    names = {key: f"{group} {person}" if shared[person] > 1 else person for key, (group, person) in people.items()}
    if left := [name for key, name in names.items() if not present[key]]:
        notes.append(f"{counted(len(left), 'participant')} left out, having no reach: {', '.join(left)}.")

    for sequence, units in followed:
        with explained("schedule"):
            lane = Group(name="Data", sequence=sequence)
        members: dict[str, list[tuple[int, int]]] = {}
        for unit in units:
            for at in np.flatnonzero(present[unit]).tolist():
                members.setdefault(people[unit, at][0], []).append((unit, at))
        for group, keys in members.items():
            rows, columns = np.array(keys).T
            arrays: dict[str, Any] = {name: grid[rows, : lane.steps] for name, grid in grids.items()}
            if "aim" in arrays:
                arrays["aim"] = np.nan_to_num(arrays["aim"], nan=1)
            yield Recording(group, lane, tuple(names[key] for key in keys), hand[rows, columns, : lane.steps], **arrays)


def _remarks(recordings: list[Recording]) -> Iterator[str]:
    if missing := sum(np.isnan(each.hand).sum() for each in recordings):
        yield f"Missing reaches were skipped ({missing:,})."
    if all(np.isinf(each.schedule.steps["blur"]).all() for each in recordings):
        yield "No trial has feedback, so a learner has nothing to learn from."
    elif not any(each.schedule.angles.any() for each in recordings):
        yield "The rotation is 0° on every trial, so a learner has nothing to learn."
