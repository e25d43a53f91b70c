"""The steps from a table to recordings. `data_in` runs them in order, and any of them may raise a Question."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from reachlab.models.data.cleaning import cleaned, left_out_note
from reachlab.models.data.columns.cells import FLAGS, MISSING, labels, marks, measurements, numbers
from reachlab.models.data.columns.names import ROLES, SHARED_ROLES, hand_rank, role_by_name
from reachlab.models.data.columns.roles import Columns, column_for
from reachlab.models.data.columns.table import Table, listed
from reachlab.models.data.mirroring import ask_about_opposites
from reachlab.models.data.options import TRIAL_TYPES, Reading
from reachlab.models.data.reading import (
    angles,
    behaviour,
    force_fields,
    labelled,
    measure,
    other_columns,
    participants,
    schedules,
    trial_rows,
    value_checks,
)
from reachlab.models.data.reading.conditions import (
    ANGLE,
    CHANNEL,
    CLAMPED,
    FEEDBACK,
    ask_about_empty_feedback,
    feedback_in,
    shown_in,
)
from reachlab.models.data.reading.layout import Layout, layout_of
from reachlab.models.data.reading.times import timing_in
from reachlab.models.data.recordings import UNUSED, Data, Recording
from reachlab.models.data.shared_lanes import with_typical_lane
from reachlab.models.errors import InputError, quoted
from reachlab.models.fields import Array
from reachlab.models.numerals import counted
from reachlab.models.paradigms import Paradigm
from reachlab.models.study.experiment import Experiment

_UNMARKED = {"feedback": 1, "hidden": 0, "clamp": 0, "channel": 0}
"""What a column of each of these roles holds on a usual trial."""
_KEPT_ROLES = ("ignore", "block", "time", "direction", "rotated", "excluded", "valid")


@dataclass(frozen=True, eq=False)
class Trials:
    """The rows of a table, once it is known which columns hold the measure and where each row belongs."""

    table: Table
    paradigm: Paradigm
    roles: dict[str, str]
    columns: Columns
    measured: list[str]
    """The names of the columns of the measure. A wide table has several."""
    unused: list[str]
    """The columns that have no role, and about which the user has said nothing."""
    said: set[str]
    """The columns about which they have."""
    typed: dict[str, np.ndarray]
    """The rows of each of the TRIAL_TYPES."""
    values: Array
    """(columns of the measure, rows), in the file's own unit."""
    layout: Layout
    simulated: bool
    source_rows: np.ndarray
    """For each row, that of the table from which it came."""


@dataclass(frozen=True, eq=False)
class Followed:
    """What the participants were shown."""

    lanes: list[schedules.Followed]
    conditions: Array | None
    """Of each row, where the file's own columns give them."""
    channel: np.ndarray
    """Which rows are channel trials."""
    factor: float = 1.0
    """The degrees in one unit of a hand angle."""


def data_in(
    table: Table, roles: Mapping[str, str], reading: Reading, study: Experiment | None, has_rotations: bool,
    averaged: bool,
) -> Data:  # fmt: skip
    """The recordings in a table whose columns have these roles.

    The lanes of a `study` take the place of the file's own schedule. Without `has_rotations`, every perturbation is
    left at 0, and nothing is concluded from them. With `averaged`, schedules that would cancel are asked about.
    """
    notes: list[str] = []
    paradigm = measure.paradigm_in(table, roles, reading, study)
    trials = _trials_in(table, dict(roles), paradigm, reading, notes)
    if study is not None and has_rotations:
        followed = _given_schedules(trials, study, reading, notes)
    else:
        followed = _own_schedules(trials, reading, has_rotations, notes)

    beside = _beside_the_hand(trials, followed.factor, reading, notes)
    hand = _measure(trials, followed, beside.get("target"), reading, notes)
    if reading.others is None:
        other_columns.ask_about(
            other_columns.Others(
                trials.table, trials.unused, trials.said, trials.roles, trials.layout, hand, followed.conditions,
                paradigm,
            )
        )  # fmt: skip

    grids = {name: trials.layout.first_of(column) for name, column in beside.items()}
    grids |= (
        timing_in(trials.columns, trials.layout, reading, notes) if study is None or "time" in trials.columns else {}
    )
    recordings = list(_recordings(trials, followed.lanes, hand, grids, followed.channel, reading, notes))
    if not recordings:
        raise InputError(f"the file holds no {paradigm.measure} on a trial that has a schedule")
    if paradigm.is_force_field and not table.stated:
        recordings = force_fields.measured_on_channels(recordings, bool(followed.channel.any()), notes)
    if paradigm.is_rotation and (not trials.simulated or reading.angles):
        recordings = angles.from_errors(recordings, trials.measured[0], reading, notes)
    notes += _closing_notes(recordings, has_rotations)
    kept = _kept_columns(trials, has_own_schedule=study is None and has_rotations)
    data = Data(
        tuple(map(with_typical_lane, recordings)), tuple(notes), trials.roles, simulated=trials.simulated,
        first_trial=trials.layout.skipped + 1, has_rotations=has_rotations, others=trials.table.frame[kept],
    )  # fmt: skip
    data = cleaned(data, reading, check=None if study or table.stated else behaviour.check)
    if averaged:
        ask_about_opposites(data)
    return data


def _trials_in(table: Table, roles: dict[str, str], paradigm: Paradigm, reading: Reading, notes: list[str]) -> Trials:
    """Finds the measure, drops what is no trial or is marked as bad or missing, and gives each row its place."""
    types, targets = labelled.trial_types_in(table, reading), labelled.targets_in(table, reading)
    explained_columns = {name for name, _ in types} | ({targets[0]} if targets else set())
    chosen = {name.strip().casefold() for name in reading.columns}
    said = {name for name in roles if name.casefold() in chosen or (table.stated and name in table.hints)}
    said |= explained_columns
    unused = [name for name, role in roles.items() if role == "ignore" and name not in said]
    measured = measure.measured_in(table, roles, unused, paradigm)
    if "participant" not in roles.values():
        measure.ask_about_wide_columns(table, measured, unused, "hand" in reading.columns.values())
    notes += [*_notes_on_unused(table, roles, measured, explained_columns), *table.notes]
    table = _filled_down(table, roles, notes)

    typed = {kind: labelled.rows_of_type(table, types, kind) for kind in TRIAL_TYPES}
    is_trial = ~trial_rows.skipped_in(table, roles, typed["skip"], reading, notes)
    whole = table
    if not is_trial.all():
        table, typed = trial_rows.only(table, roles, is_trial), {kind: rows[is_trial] for kind, rows in typed.items()}
    notes += [f"The types of trial follow the labels of column {quoted(name)}." for name, _ in types]
    columns = _by_role(table, roles, reading)
    for role in columns.keys() & _UNMARKED.keys():
        if any(name == columns[role].name for name, _ in types):
            columns[role] = labelled.unexplained(whole, types, str(columns[role].name), _UNMARKED[role])[is_trial]
    if targets is not None:
        columns["target"] = pd.Series(targets[1][is_trial], name=targets[0])

    simulated = any(name.casefold() == "simulated" and (marks(table.frame[name]) == 1).any() for name in roles)
    values = np.array([measurements(table.frame[name]) for name in measured])
    value_checks.refuse_summary_rows(table, values)
    values = value_checks.without_marked(values, table, roles, notes)
    source_rows = np.arange(len(table.frame))
    if "participant" in columns and len(measured) > 1:
        source_rows, typed = source_rows.repeat(len(values)), {kind: np.zeros(values.size, bool) for kind in typed}
        columns, values = _trials_across(columns, values, roles)
        unused, measured = [], [""]
    if len(measured) == 1:
        participants.ask_about_long_columns(table, unused, columns)
    values = value_checks.without_codes(values, paradigm, reading, simulated, notes)
    layout = layout_of(columns, table.frame[unused], values, reading, notes)
    if "trial" in columns and not paradigm.is_force_field and not table.stated:
        trial_rows.ask_about_gaps(layout, str(columns["trial"].name), reading)
    return Trials(
        table, paradigm, roles, columns, measured, unused, said, typed, values, layout, simulated, source_rows
    )


def _given_schedules(trials: Trials, study: Experiment, reading: Reading, notes: list[str]) -> Followed:
    lanes = list(schedules.given_schedules(study, trials.columns, trials.layout, reading, notes))
    marking = {role: column for role, column in trials.columns.items() if role == "channel"}
    channel = feedback_in(marking, trials.typed, reading, notes) == CHANNEL
    if not trials.paradigm.is_rotation:
        return Followed(lanes, None, channel)
    return Followed(lanes, None, channel, value_checks.degrees_per_unit(trials.values, np.empty(0), reading, notes)[0])


def _own_schedules(trials: Trials, reading: Reading, has_rotations: bool, notes: list[str]) -> Followed:
    """The schedules in the file's own columns."""
    table, columns, layout, paradigm = trials.table, trials.columns, trials.layout, trials.paradigm
    reached = np.logical_or.reduce(np.isfinite(trials.values))
    feedback = feedback_in(columns, trials.typed, reading, notes)
    if paradigm.is_force_field and not table.stated:
        feedback = force_fields.with_channels(
            feedback, trials.typed["clamp"], table, columns, trials.unused, trials.values, reading
        )
    if "feedback" in columns and columns["feedback"].name not in trials.said:
        ask_about_empty_feedback(columns["feedback"], feedback, reached)
    schedules.ask_about_the_clamp(table, columns, reading)
    if "rotation" not in columns and has_rotations and reading.others is None:
        schedules.ask_about_the_rotation(table, trials.unused, feedback == CHANNEL, paradigm)
    clamp = columns.get("clamp_size", columns.get("clamp"))
    only_clamps = clamp is not None and table.kind(str(clamp.name)) not in ("flag", "words", "empty")
    if not has_rotations or (only_clamps and "rotation" not in columns):
        columns = columns | {"rotation": pd.Series(np.zeros(len(reached)))}
    schedules.require_rotations(columns, layout, paradigm)
    shown = shown_in(columns, feedback, trials.typed["clamp"], layout, reached, paradigm, reading, notes)
    conditions, factor = shown.conditions, 1.0
    is_clamped = conditions[:, FEEDBACK] == CLAMPED
    if paradigm.is_rotation:
        if reading.units is None:
            schedules.require_sizes(shown, columns, layout)
        factor, scale = value_checks.degrees_per_unit(trials.values, conditions[~is_clamped, ANGLE], reading, notes)
        conditions[:, ANGLE] = conditions[:, ANGLE] if scale == 1 else np.round(conditions[:, ANGLE] * scale, 9)
    elif paradigm.is_force_field or reading.field_size:
        conditions[is_clamped & (conditions[:, ANGLE] == 0) & paradigm.is_force_field, FEEDBACK] = CHANNEL
        conditions[:, ANGLE] = force_fields.in_fields(conditions[:, ANGLE], reading, notes)
    schedules.require_in_range(conditions[:, ANGLE], str(columns["rotation"].name), paradigm)

    # A row with neither a rotation nor a reach says nothing, if other rows can say what its trial was.
    is_empty = table.frame.isna().all(axis=1).to_numpy()[trials.source_rows] if reading.empty_rows == "keep" else False
    silent = (shown.blank & ~reached & (len(layout.units) > 1) & (not paradigm.is_force_field)) | is_empty
    lanes = schedules.own_schedules(shown, layout, ~silent, paradigm, notes)
    return Followed(lanes, conditions, (conditions[:, FEEDBACK] == CHANNEL) & ~silent, factor)


def _measure(trials: Trials, followed: Followed, target: Array | None, reading: Reading, notes: list[str]) -> Array:
    """The values in the paradigm's unit: in a rotation, as angles from the target within ±180° unless simulated."""
    paradigm, position, values = trials.paradigm, trials.layout.position, trials.values
    if paradigm.is_force_field:
        values = force_fields.as_index(values, reading, notes)
    value_checks.ask_about_large_values(values, paradigm, reading, trials.simulated)
    if not paradigm.is_rotation:
        return values
    degrees = followed.factor * values
    if reading.returns == "turn":
        degrees = np.round(degrees - 180 * trial_rows.return_rows(trials.table, trials.roles), 10)
    if not trials.simulated or reading.angles or reading.target is not None:
        if target is None and reading.angles is None:
            conditions = followed.conditions
            perturbed = np.zeros(1, int) if conditions is None else position[conditions[:, ANGLE] != 0]
            baseline = int(perturbed.min(initial=trials.layout.shape[1]))
            angles.ask_about_unnamed_targets(trials.table, trials.unused, degrees, position)
            if reading.returns is None:
                trial_rows.ask_about_returns(angles.wrapped(degrees), position)
            angles.ask_about_numbered_targets(trials.table, trials.unused, degrees, position, baseline)
            angles.ask_about_directions(trials.unused, degrees, position)
        degrees = angles.from_the_target(degrees, target, position, reading, notes)
    degrees = degrees if trials.simulated else angles.within_a_turn(degrees, notes)
    if reading.returns is None:
        trial_rows.ask_about_returns(degrees, position)
    return degrees


def _by_role(table: Table, roles: Mapping[str, str], reading: Reading) -> Columns:
    """The column of each role. Several flags of feedback, such as online and end point, become one: any will do."""
    flags = [name for name, role in roles.items() if role == "feedback"]
    are_meant = list(reading.columns.values()).count("feedback") > 1 or "feedback" not in map(role_by_name, flags)
    merged = len(flags) > 1 and are_meant and all(table.kind(name) == "flag" for name in flags)
    single = [role for role in ROLES if role not in SHARED_ROLES or (role == "feedback" and not merged)]
    columns = {role: table.frame[name] for role in single if (name := column_for(roles, role)) is not None}
    if merged:
        columns["feedback"] = pd.Series(np.fmax.reduce([table.values(name) for name in flags]), name=flags[0])
    return columns


def _filled_down(table: Table, roles: Mapping[str, str], notes: list[str]) -> Table:
    """Copies a participant, group, day or block down its rows, where it is written only on the first of them."""
    filled = {}
    for name in (name for name, role in roles.items() if role in ("participant", "group", "day", "block")):
        codes, texts = table.labels(name)
        blank = (codes < 0) | np.isin(codes, [code for code, text in enumerate(texts) if text in MISSING])
        if blank.mean() > 0.6 and not blank[0]:
            filled[name] = table.frame[name].mask(blank).ffill()
            notes.append(f"Empty cells in column {quoted(name)} were given the {roles[name]} above them.")
    return replace(table, frame=table.frame.assign(**filled)) if filled else table


def _kept_columns(trials: Trials, has_own_schedule: bool) -> list[str]:
    """The columns whose values no field of a Recording holds."""
    roles = set(_KEPT_ROLES)
    if list(trials.roles.values()).count("feedback") > 1:
        roles.add("feedback")
    if not has_own_schedule and not trials.table.stated:
        roles.add("rotation")
    return [name for name, role in trials.roles.items() if role in roles and not _is_ours(trials.table, name)]


def _is_ours(table: Table, name: str) -> bool:
    """Whether a column only says that the data is simulated, or what its paradigm is."""
    return name.casefold() == "simulated" or (bool(table.stated) and name.casefold() == "paradigm")


def _notes_on_unused(table: Table, roles: Mapping[str, str], measured: list[str], explained: set[str]) -> list[str]:
    """Notes that list the unused columns, and any other measure of the hand among them."""
    unused = [name for name, role in roles.items() if role == "ignore" and not _is_ours(table, name)]
    unused = [name for name in unused if name not in explained]
    notes = [f"{UNUSED}: {listed([*unused, *table.left_out], 100)}."] if unused or table.left_out else []
    others = [name for name in unused if hand_rank(name) > 2 and table.kind(name) == "measure"]
    if len(measured) == 1 and others:
        notes.append(f"The hand angle is column {quoted(measured[0])}: the file also has {', '.join(others)}.")
    return notes


def _trials_across(columns: Columns, values: Array, roles: Mapping[str, str]) -> tuple[Columns, Array]:
    """Makes a long table of one that has a row for each participant and a column for each trial."""
    owners = pd.DataFrame({role: columns[role] for role in ("participant", "group") if role in columns})
    if owners.duplicated().any():
        column_for(roles, "hand")  # it is a long table, which has one
    return {str(role): column.repeat(len(values)) for role, column in owners.items()}, values.T.reshape(1, -1)


def _beside_the_hand(trials: Trials, factor: float, reading: Reading, notes: list[str]) -> dict[str, Array]:
    """Each row's target, cue, instruction, aim report and probe, by their names in a Recording, if the file has any."""
    columns = trials.columns
    found: dict[str, Array] = {}
    if reading.target is not None:
        found["target"] = np.full(trials.values.shape[1], reading.target)
    elif "target" in columns:
        found["target"] = value_checks.in_degrees(measurements(columns["target"]), factor)
    if "cue" in columns:
        found["cue"] = _cues(columns["cue"], notes)
    if "no_aim" in columns:
        found["aim"] = 1 - np.nan_to_num(marks(columns["no_aim"]))
    elif "aim" in columns:
        found["aim"] = np.nan_to_num(numbers(columns["aim"], FLAGS), nan=1).astype(bool).astype(float)
    if trials.typed["no_aim"].any():
        found["aim"] = np.where(trials.typed["no_aim"], 0.0, found.get("aim", 1.0))
    found = {name: values for name, values in found.items() if np.isfinite(values).any()}
    for role, what in (("aim_report", "aim reports"), ("probe", "probes")):
        if role in columns and np.isfinite(values := measurements(columns[role])).any():
            values = np.where(values == reading.missing_code, np.nan, values) if reading.missing_code else values
            if trials.paradigm.is_rotation and not trials.table.stated:
                values = value_checks.reports_without_codes(value_checks.in_degrees(values, factor), what, notes)
                values = angles.reports_from_the_target(
                    values, found.get("target"), trials.layout.position, what, notes
                )
            found[role] = values
    return found


def _cues(column: pd.Series, notes: list[str]) -> Array:
    """Each row's cue. Whole numbers stay as they are, and other labels are numbered from 1 in alphabetical order."""
    codes, texts = labels(column)
    if all(re.fullmatch(r"-?\d+", text) or text.lower() in FLAGS for text in texts):
        return numbers(column, FLAGS)
    order = sorted(texts, key=str.casefold)
    notes.append(f"The cues were numbered from 1: {', '.join(order)}.")
    return np.array([*(order.index(text) + 1.0 for text in texts), np.nan])[codes]


def _recordings(
    trials: Trials, lanes: list[schedules.Followed], values: Array, grids: dict[str, Array], channel: np.ndarray,
    reading: Reading, notes: list[str],
) -> Iterator[Recording]:  # fmt: skip
    """A recording for each group and lane. `values` is (columns, rows), and each of the `grids` is (units, trials)."""
    layout = trials.layout
    hand = np.stack([layout.spread(column) for column in values], axis=1)
    present = np.logical_or.reduce(np.isfinite(hand), axis=2)
    people = _people(trials, present, reading, notes)
    shared = Counter(person for _, person in people.values())
    names = {key: f"{group} {person}" if shared[person] > 1 else person for key, (group, person) in people.items()}
    if left := [name for key, name in names.items() if not present[key]]:
        notes.append(left_out_note(left, "having no reach"))

    grids = grids | ({"channel": layout.first_of(channel.astype(float))} if channel.any() else {})
    sources = np.nan_to_num(layout.first_of(trials.source_rows.astype(float)), nan=-1).astype(np.int32)[..., None]
    for lane, units in lanes:
        members: dict[str, list[tuple[int, int]]] = {}
        for unit in units:
            for at in np.flatnonzero(present[unit]).tolist():
                members.setdefault(people[unit, at][0], []).append((unit, at))
        for group, keys in members.items():
            (rows, columns), steps = np.array(keys).T, lane.steps
            arrays: dict[str, Any] = {name: grid[rows, :steps] for name, grid in (grids | {"rows": sources}).items()}
            if "aim" in arrays:
                arrays["aim"] = np.nan_to_num(arrays["aim"], nan=1)
            yield Recording(group, lane, tuple(names[key] for key in keys), hand[rows, columns, :steps], **arrays)


def _people(
    trials: Trials, present: np.ndarray, reading: Reading, notes: list[str]
) -> dict[tuple[int, int], participants.Person]:
    """The group and name for each unit of the layout and column of the measure."""
    table, measured, units = trials.table, trials.measured, trials.layout.units
    groups = participants.groups_over(table, measured, notes)
    # The columns of one group's file are empty in the rows of another's.
    exists = present | ~present.any(axis=0) if len(measured) > 1 else np.ones_like(present)
    if len(measured) == 1 and hand_rank(measured[0]):
        measured = ["1"]  # the only participant of a file that names none
    keys = [(unit, at) for unit, at in np.argwhere(exists).tolist()]
    people = [(units[unit][0] or groups[at], units[unit][1] or measured[at]) for unit, at in keys]
    if {"group", "participant"} <= trials.columns.keys():
        participants.ask_about_shared_names(table, people, str(trials.columns["group"].name), reading)
    are_files = "participant" in trials.columns and trials.columns["participant"].name in ("file", "sheet")
    return dict(zip(keys, participants.grouped_by_names(people, reading, are_files, notes), strict=True))


def _closing_notes(recordings: list[Recording], has_rotations: bool) -> Iterator[str]:
    paradigm = recordings[0].paradigm
    word = paradigm.perturbation
    if missing := sum((np.isnan(each.hand) & each.measured).sum() for each in recordings):
        yield f"Missing reaches were skipped ({counted(missing, 'reach')})."
    if not has_rotations:
        yield f"The file gives no {word}s, so it cannot be fitted, and the sign of its values was not checked."
    elif all(np.isinf(each.schedule.steps["blur"]).all() for each in recordings):
        yield "No trial has feedback, so a learner has nothing to learn from."
    elif not any(each.schedule.angles.any() for each in recordings):
        yield f"The {word} is {paradigm.stated(0)} on every trial, so a learner has nothing to learn."
