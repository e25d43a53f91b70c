"""The steps from a table to recordings. `data_in` runs them in order, and any of them may raise a Question."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from reachlab.models.data.cleaning import cleaned, left_out_note
from reachlab.models.data.columns.names import hand_rank
from reachlab.models.data.columns.table import FLAGS, DataTable, cell_numbers, labels, marks, measurements
from reachlab.models.data.flips import ask_about_opposites
from reachlab.models.data.options import Reading
from reachlab.models.data.reading import angles, checks, measure, other_columns, schedules
from reachlab.models.data.reading.conditions import (
    ANGLE,
    CHANNEL,
    CLAMPED,
    FEEDBACK,
    ask_about_empty_feedback,
    feedback_in,
    shown_in,
)
from reachlab.models.data.reading.layout import (
    Person,
    ask_about_shared_names,
    grouped_by_names,
    groups_over,
)
from reachlab.models.data.reading.schedules import timing_in
from reachlab.models.data.reading.trials import Trials, ask_about_returns, kept_columns, return_rows, trials_in
from reachlab.models.data.recordings import Data, Recording
from reachlab.models.data.shared_lanes import with_typical_lane
from reachlab.models.errors import InputError
from reachlab.models.fields import Array
from reachlab.models.numerals import counted
from reachlab.models.study.experiment import Experiment


@dataclass(frozen=True, eq=False)
class _Schedules:
    """What the participants were shown."""

    lanes: list[schedules.Followed]
    conditions: Array | None
    """Of each row, where the file's own columns give them."""
    channel: np.ndarray
    """Which rows are channel trials."""
    factor: float = 1.0
    """The degrees in one unit of a hand angle."""


def data_in(
    table: DataTable, roles: Mapping[str, str], reading: Reading, study: Experiment | None, has_rotations: bool,
    averaged: bool,
) -> Data:  # fmt: skip
    """The recordings in a table whose columns have these roles.

    The lanes of a `study` take the place of the file's own schedule. Without `has_rotations`, every perturbation is
    left at 0, and nothing is concluded from them. With `averaged`, schedules that would cancel are asked about.
    """
    notes: list[str] = []
    paradigm = measure.paradigm_in(table, roles, reading, study)
    trials = trials_in(table, dict(roles), paradigm, reading, notes)
    if reading.others is None and len(trials.measured) == 1 and "hand" not in reading.columns.values():
        measure.ask_about_rivals(trials.table, trials.measured[0], trials.unused, paradigm)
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
                paradigm, bool(reading.trial_types),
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
        recordings = measure.measured_on_channels(recordings, bool(followed.channel.any()), notes)
    if paradigm.is_rotation and (not trials.simulated or reading.angles):
        recordings = angles.from_errors(recordings, trials.measured[0], reading, notes)
    notes += _closing_notes(recordings, has_rotations)
    kept = kept_columns(trials, has_own_schedule=study is None and has_rotations)
    data = Data(
        tuple(map(with_typical_lane, recordings)), tuple(notes), trials.roles, simulated=trials.simulated,
        first_trial=trials.layout.skipped + 1, has_rotations=has_rotations, others=trials.table.frame[kept],
    )  # fmt: skip
    data = cleaned(data, reading, check=None if study or table.stated else checks.check_behaviour)
    if averaged:
        ask_about_opposites(data)
    return data


def _given_schedules(trials: Trials, study: Experiment, reading: Reading, notes: list[str]) -> _Schedules:
    lanes = list(schedules.given_schedules(study, trials.columns, trials.layout, reading, notes))
    marking = {role: column for role, column in trials.columns.items() if role == "channel"}
    channel = feedback_in(marking, trials.typed, reading, notes) == CHANNEL
    if not trials.paradigm.is_rotation:
        return _Schedules(lanes, None, channel)
    return _Schedules(lanes, None, channel, checks.degrees_per_unit(trials.values, np.empty(0), reading, notes)[0])


def _own_schedules(trials: Trials, reading: Reading, has_rotations: bool, notes: list[str]) -> _Schedules:
    """The schedules in the file's own columns."""
    table, columns, layout, paradigm = trials.table, trials.columns, trials.layout, trials.paradigm
    reached = np.logical_or.reduce(np.isfinite(trials.values))
    feedback = feedback_in(columns, trials.typed, reading, notes)
    if paradigm.is_force_field and not table.stated:
        feedback = measure.with_channels(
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
        factor, scale = checks.degrees_per_unit(trials.values, conditions[~is_clamped, ANGLE], reading, notes)
        conditions[:, ANGLE] = conditions[:, ANGLE] if scale == 1 else np.round(conditions[:, ANGLE] * scale, 9)
    elif paradigm.is_force_field or reading.field_size:
        conditions[is_clamped & (conditions[:, ANGLE] == 0) & paradigm.is_force_field, FEEDBACK] = CHANNEL
        conditions[:, ANGLE] = measure.in_fields(conditions[:, ANGLE], reading, notes)
    schedules.require_in_range(conditions[:, ANGLE], str(columns["rotation"].name), paradigm)

    # A row with neither a rotation nor a reach says nothing, if other rows can say what its trial was.
    is_empty = table.frame.isna().all(axis=1).to_numpy()[trials.source_rows] if reading.empty_rows == "keep" else False
    silent = (shown.blank & ~reached & (len(layout.units) > 1) & (not paradigm.is_force_field)) | is_empty
    lanes = schedules.own_schedules(shown, layout, ~silent, paradigm, notes)
    return _Schedules(lanes, conditions, (conditions[:, FEEDBACK] == CHANNEL) & ~silent, factor)


def _measure(trials: Trials, followed: _Schedules, target: Array | None, reading: Reading, notes: list[str]) -> Array:
    """The values in the paradigm's unit: in a rotation, as angles from the target within ±180° unless simulated."""
    paradigm, position, values = trials.paradigm, trials.layout.position, trials.values
    if paradigm.is_force_field:
        values = measure.as_index(values, reading, notes)
    checks.ask_about_large_values(values, paradigm, reading, trials.simulated)
    if not paradigm.is_rotation:
        return values
    degrees = followed.factor * values
    if reading.returns == "turn":
        degrees = np.round(degrees - 180 * return_rows(trials.table, trials.roles), 10)
    if not trials.simulated or reading.angles or reading.target is not None:
        if target is None and reading.angles is None:
            conditions = followed.conditions
            perturbed = np.zeros(1, int) if conditions is None else position[conditions[:, ANGLE] != 0]
            baseline = int(perturbed.min(initial=trials.layout.shape[1]))
            angles.ask_about_unnamed_targets(trials.table, trials.unused, degrees, position)
            if reading.returns is None:
                ask_about_returns(angles.wrapped(degrees), position)
            angles.ask_about_numbered_targets(trials.table, trials.unused, degrees, position, baseline)
            angles.ask_about_directions(trials.unused, degrees, position)
        degrees = angles.from_the_target(degrees, target, position, reading, notes)
    degrees = degrees if trials.simulated else angles.within_a_turn(degrees, notes)
    if reading.angles is None and followed.conditions is not None and not trials.simulated:
        angles.ask_about_unsigned(trials.measured[0], degrees, followed.conditions[:, ANGLE], position)
    if reading.returns is None:
        ask_about_returns(degrees, position)
    return degrees


def _beside_the_hand(trials: Trials, factor: float, reading: Reading, notes: list[str]) -> dict[str, Array]:
    """Each row's target, cue, instruction, aim report and probe, by their names in a Recording, if the file has any."""
    columns = trials.columns
    found: dict[str, Array] = {}
    if reading.target is not None:
        found["target"] = np.full(trials.values.shape[1], reading.target)
    elif "target" in columns:
        found["target"] = checks.in_degrees(measurements(columns["target"]), factor)
    if "cue" in columns:
        found["cue"] = _cues(columns["cue"], notes)
    if "no_aim" in columns:
        found["aim"] = 1 - np.nan_to_num(marks(columns["no_aim"]))
    elif "aim" in columns:
        found["aim"] = np.nan_to_num(cell_numbers(columns["aim"], FLAGS), nan=1).astype(bool).astype(float)
    if trials.typed["no_aim"].any():
        found["aim"] = np.where(trials.typed["no_aim"], 0.0, found.get("aim", 1.0))
    found = {name: values for name, values in found.items() if np.isfinite(values).any()}
    for role, what in (("aim_report", "aim reports"), ("probe", "probes")):
        if role in columns and np.isfinite(values := measurements(columns[role])).any():
            values = np.where(values == reading.missing_code, np.nan, values) if reading.missing_code else values
            if trials.paradigm.is_rotation and not trials.table.stated:
                values = checks.reports_without_codes(checks.in_degrees(values, factor), what, notes)
                values = angles.reports_from_the_target(
                    values, found.get("target"), trials.layout.position, what, notes
                )
            found[role] = values
    return found


def _cues(column: pd.Series, notes: list[str]) -> Array:
    """Each row's cue. Whole numbers stay as they are, and other labels are numbered from 1 in alphabetical order."""
    codes, texts = labels(column)
    if all(re.fullmatch(r"-?\d+", text) or text.lower() in FLAGS for text in texts):
        return cell_numbers(column, FLAGS)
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


def _people(trials: Trials, present: np.ndarray, reading: Reading, notes: list[str]) -> dict[tuple[int, int], Person]:
    """The group and name for each unit of the layout and column of the measure."""
    table, measured, units = trials.table, trials.measured, trials.layout.units
    groups = groups_over(table, measured, notes)
    # The columns of one group's file are empty in the rows of another's.
    exists = present | ~present.any(axis=0) if len(measured) > 1 else np.ones_like(present)
    if len(measured) == 1 and hand_rank(measured[0]):
        measured = ["1"]  # the only participant of a file that names none
    keys = [(unit, at) for unit, at in np.argwhere(exists).tolist()]
    people = [(units[unit][0] or groups[at], units[unit][1] or measured[at]) for unit, at in keys]
    if {"group", "participant"} <= trials.columns.keys():
        ask_about_shared_names(table, people, str(trials.columns["group"].name), reading)
    are_files = "participant" in trials.columns and trials.columns["participant"].name in ("file", "sheet")
    return dict(zip(keys, grouped_by_names(people, reading, are_files, notes), strict=True))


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
