"""The steps from a table to recordings. `data_in` runs them in order."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from reachlab.models.data.cleaning import cleaned, left_out_note
from reachlab.models.data.columns.cells import FLAGS, labels, marks, measurements, numbers
from reachlab.models.data.columns.names import ROLES, hand_rank, role_by_name
from reachlab.models.data.columns.roles import Columns, column_for, unchosen
from reachlab.models.data.columns.table import Table
from reachlab.models.data.lanes import ANGLE, CLAMPED, FEEDBACK
from reachlab.models.data.mirroring import ask_about_opposites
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


class Rows(NamedTuple):
    """The rows of a table, once it is known which columns hold the reaches and where each row belongs."""

    table: Table
    roles: dict[str, str]
    columns: Columns
    measured: list[str]
    """The names of the columns of hand angles. A wide table has several."""
    unused: list[str]
    """The columns that have no role, and about which the user has said nothing."""
    values: Array
    """(columns of hand angles, rows), in the file's own unit."""
    layout: Layout
    simulated: bool
    trial_types: label_checks.LabelValues | None


def data_in(
    table: Table, roles: Mapping[str, str], reading: Reading, study: Experiment | None, has_rotations: bool,
    averaged: bool,
) -> Data:  # fmt: skip
    """The recordings in a table whose columns have these roles.

    The lanes of a `study` take the place of the file's own schedule. Without `has_rotations`, every rotation is left
    at 0°, and nothing is concluded from the rotations.
    """
    notes: list[str] = []
    roles = {name: "ignore" if role == "rotation" and not has_rotations else role for name, role in roles.items()}
    rows = _rows_in(table, roles, reading, notes)
    followed, conditions, factor = _schedules(rows, reading, study, has_rotations, notes)

    beside = _beside_the_hand(rows.columns, rows.layout, factor, notes)
    if reading.target is not None:
        beside["target"] = np.full(rows.values.shape[1], reading.target)
    hand = _hand_angles(rows, factor * rows.values, beside.get("target"), conditions, reading, notes)
    column_checks.ask_about_wild_reaches(table, rows.unused, hand)
    if conditions is not None:
        column_checks.ask_about_the_start(rows.columns, reading.columns, rows.layout, conditions, hand)
        column_checks.ask_about_cursor_flags(table, rows.unused, rows.layout, conditions, hand)
        if rows.trial_types is None:
            label_checks.ask_about_trial_types(table, rows.unused, rows.layout, conditions, hand)

    groups = _groups_over(table, rows.measured, notes)
    recordings = list(_recordings(followed, rows.layout, hand, beside, rows.measured, groups, notes))
    if not recordings:
        raise InputError("the file holds no hand angle on a trial that has a schedule")
    if not rows.simulated or reading.angles:
        recordings = angles.from_errors(recordings, rows.measured[0], reading, notes)
    notes += _closing_notes(recordings, has_rotations)
    data = Data(
        tuple(recordings), tuple(notes), rows.roles,
        simulated=rows.simulated, first_trial=rows.layout.skipped + 1, has_rotations=has_rotations,
    )  # fmt: skip
    data = cleaned(data, reading)
    if averaged:
        ask_about_opposites(data)
    return data


def _rows_in(table: Table, roles: dict[str, str], reading: Reading, notes: list[str]) -> Rows:
    """Finds the reaches, drops those that are marked as bad or missing, and gives each row its place."""
    unused = unchosen(roles, reading.columns)
    targets, types = label_checks.targets_in(table, reading), label_checks.trial_types_in(table, reading)
    measured = [name for name, role in roles.items() if role == "hand"]
    if not measured:
        raise column_checks.missing_hand_error(table, roles, unused)
    value_checks.refuse_lengths(measured)
    columns = _by_role(table, roles)
    for role, said in (("target", targets), ("feedback", types)):
        if said is not None:
            roles[said.column] = role
            unused = [name for name in unused if name != said.column]
    if targets is not None:
        columns["target"] = pd.Series(targets.values(table), name=targets.column)
    if "participant" not in columns and "hand" not in map(str.lower, reading.columns.values()):
        column_checks.ask_about_wide_columns(table, measured, unused)
    simulated = any(name.casefold() == "simulated" and (marks(table.frame[name]) == 1).any() for name in roles)
    notes += [*_notes_on_unused(table, roles, measured), *table.notes]
    columns |= _filled_down(columns, notes)

    values = np.array([measurements(table.frame[name]) for name in measured])
    value_checks.refuse_summary_rows(values)
    if "participant" in columns and len(measured) > 1:
        columns, values = _trials_across(columns, values, roles)
        unused, measured = [], [""]
    if len(measured) == 1:
        column_checks.ask_about_long_columns(table, unused, columns)
    column_checks.ask_about_exclusions(table, unused)
    values = value_checks.without_codes(value_checks.without_marked(values, columns, notes), reading, simulated, notes)
    layout = layout_of(columns, table.frame[unused], values, reading, notes)
    return Rows(table, roles, columns, measured, unused, values, layout, simulated, types)


def _schedules(
    rows: Rows, reading: Reading, study: Experiment | None, has_rotations: bool, notes: list[str]
) -> tuple[list[schedules.Followed], Array | None, float]:
    """Who followed which schedule, each row's conditions if the file has them, and the degrees per unit of a value."""
    if study is not None:
        followed = list(schedules.given_schedules(study, rows.columns, rows.layout, reading, notes))
        return followed, None, value_checks.degrees_per_unit(rows.values, np.empty(0), reading, notes)[0]

    reached = np.logical_or.reduce(np.isfinite(rows.values))
    shown = _shown(rows, reached, reading, has_rotations, notes)
    rotations = shown.conditions[:, ANGLE][shown.conditions[:, FEEDBACK] != CLAMPED]
    factor, angle_factor = value_checks.degrees_per_unit(rows.values, rotations, reading, notes)
    if angle_factor != 1:
        shown.conditions[:, ANGLE] = np.round(shown.conditions[:, ANGLE] * angle_factor, 9)
    followed = schedules.own_schedules(shown, rows.layout, reached, notes)
    return followed, shown.conditions if has_rotations else None, factor


def _shown(rows: Rows, reached: np.ndarray, reading: Reading, has_rotations: bool, notes: list[str]) -> Shown:
    """The conditions of each row. Any unused column that seems to contradict them is asked about."""
    table, columns, unused, layout = rows.table, rows.columns, rows.unused, rows.layout
    column_checks.ask_about_the_clamp(table, columns, reading.columns)
    if "rotation" not in columns:
        column_checks.ask_about_the_rotation(table, unused)
        clamp = columns.get("clamp_size", columns.get("clamp"))
        only_clamps = clamp is not None and table.kind(str(clamp.name)) not in ("flag", "words", "empty")
        if only_clamps or not has_rotations:
            columns = columns | {"rotation": pd.Series(np.zeros(len(reached)))}
    schedules.require_rotations(columns, layout)
    shown = shown_in(columns, layout, reached, reading, notes)
    if reading.units is None:
        schedules.require_sizes(shown, columns, layout)
    column_checks.ask_about_phases(table, unused, shown.conditions)
    column_checks.ask_about_feedback(table, unused, columns, shown.conditions)
    column_checks.ask_about_direction(table, unused, layout, shown.conditions)
    if rows.trial_types is None:
        return shown
    notes.append(f"The feedback follows the labels of column {quoted(rows.trial_types.column)}.")
    return shown._replace(conditions=label_checks.with_feedback(shown.conditions, rows.trial_types.values(table)))


def _hand_angles(
    rows: Rows, degrees: Array, target: Array | None, conditions: Array | None, reading: Reading, notes: list[str]
) -> Array:
    """The values as angles from the target, within ±180°. Simulated ones are taken as they are."""
    position = rows.layout.position
    if not rows.simulated or reading.angles or reading.target is not None:
        if target is None and reading.angles is None:
            perturbed = np.zeros(1, int) if conditions is None else position[conditions[:, ANGLE] != 0]
            baseline = int(perturbed.min(initial=rows.layout.shape[1]))
            angles.ask_about_unnamed_targets(rows.table, rows.unused, degrees)
            label_checks.ask_about_numbered_targets(rows.table, rows.unused, degrees, position, baseline)
            angles.ask_about_directions(rows.unused, degrees, position)
        degrees = angles.from_the_target(degrees, target, position, reading, notes)
    return degrees if rows.simulated else angles.within_a_turn(degrees, notes)


def _by_role(table: Table, roles: Mapping[str, str]) -> Columns:
    """The column of each role. Several flags of feedback, such as online and end point, become one: any will do."""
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
    """Copies a participant, group, day or block down its rows, where it is written only on the first of them."""
    filled: Columns = {}
    for role in ("participant", "group", "day", "block"):
        if role in columns and (blank := columns[role].isna()).mean() > 0.6 and not blank.iloc[0]:
            filled[role] = columns[role].ffill()
            notes.append(f"Empty cells in column {quoted(columns[role].name)} were given the {role} above them.")
    return filled


def _notes_on_unused(table: Table, roles: Mapping[str, str], measured: list[str]) -> list[str]:
    """Notes that list the unused columns, and any other measure of the hand among them."""
    unused = [name for name, role in roles.items() if role == "ignore" and name.casefold() != "simulated"]
    notes = [f"{UNUSED}: {', '.join([*unused, *table.left_out])}."] if unused or table.left_out else []
    others = [name for name in unused if hand_rank(name) > 2 and table.kind(name) == "measure"]
    if len(measured) == 1 and others:
        notes.append(f"The hand angle is column {quoted(measured[0])}: the file also has {', '.join(others)}.")
    return notes


def _trials_across(columns: Columns, values: Array, roles: Mapping[str, str]) -> tuple[Columns, Array]:
    """Makes a long table of one that has a row for each participant and a column for each trial."""
    owners = pd.DataFrame({role: columns[role] for role in ("participant", "group") if role in columns})
    if owners.duplicated().any():
        column_for(roles, "hand")  # it is a long table, which has one
    kept = {role: column for role, column in columns.items() if role in ("participant", "group", "excluded", "valid")}
    return {role: column.repeat(len(values)) for role, column in kept.items()}, values.T.reshape(1, -1)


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
    """Each row's cue. Whole numbers stay as they are, and other labels are numbered from 1 in alphabetical order."""
    codes, texts = labels(column)
    if all(re.fullmatch(r"-?\d+", text) or text.lower() in FLAGS for text in texts):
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
    """A recording for each group and schedule. `values` is (columns, rows), and `groups` has one for each column."""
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
        notes.append(left_out_note(left, "having no reach"))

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


def _closing_notes(recordings: list[Recording], has_rotations: bool) -> Iterator[str]:
    if missing := sum(np.isnan(each.hand).sum() for each in recordings):
        yield f"Missing reaches were skipped ({counted(missing, 'reach')})."
    if not has_rotations:
        yield "The file gives no rotations, so it cannot be fitted, and the sign of its hand angles was not checked."
    elif all(np.isinf(each.schedule.steps["blur"]).all() for each in recordings):
        yield "No trial has feedback, so a learner has nothing to learn from."
    elif not any(each.schedule.angles.any() for each in recordings):
        yield "The rotation is 0° on every trial, so a learner has nothing to learn."
