"""Finding each participant's schedule, in the file's columns or a study's lanes, with their intervals and rests."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice

import numpy as np
import pandas as pd

from reachlab.models.data.columns.names import mentions, unit_factor
from reachlab.models.data.columns.roles import Columns
from reachlab.models.data.columns.table import (
    FEW_VALUES,
    DataTable,
    cell_numbers,
    is_number,
    labels,
    marks,
    measurements,
    numbers_among,
    seconds_in,
)
from reachlab.models.data.lanes import ROUNDING, in_trials
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import NoSchedule, Question, about_column, choice, giving, setting
from reachlab.models.data.reading.conditions import (
    ANGLE,
    ARM,
    CHANNEL,
    CLAMPED,
    FEEDBACK,
    FEEDBACKS,
    FLASHED,
    FLASHES,
    RowConditions,
    feedback_named,
)
from reachlab.models.data.reading.layout import Layout
from reachlab.models.data.shared_lanes import MAX_COMPARED, SCATTERED, run_lengths
from reachlab.models.errors import InputError, explained, not_one_of, quoted
from reachlab.models.fields import Array
from reachlab.models.numerals import counted
from reachlab.models.observer.reaches import Flash
from reachlab.models.paradigms import Paradigm
from reachlab.models.study.building import sequence_from
from reachlab.models.study.conditions import CONDITIONS
from reachlab.models.study.experiment import MAX_TOTAL_STEPS, Experiment
from reachlab.models.study.sequence import Group, Rest
from reachlab.models.trials.schedule import DAY_SECONDS

_MAX_PHASES = 40
_A_PERTURBATION = re.compile(r"rot|pert|shift|offset|vmr|field|force|gain|jump", re.IGNORECASE)

Followed = tuple[Group, list[int]]
"""A lane, and the units of a layout that followed it."""

LONG_GAP = 30
"""Seconds. Of a longer gap between two trials, what passes the participant's median is a rest."""
_MAX_REST = 10_080
_INTERVAL = CONDITIONS["interval"]


def ask_about_the_rotation(table: DataTable, unused: Sequence[str], is_channel: np.ndarray, paradigm: Paradigm) -> None:
    """Asks which unused column holds the perturbation, if any is 0 at times and has a few other values."""
    found = {}
    for name in (name for name in unused if not table.is_wordy(name)):
        values = table.values(name)[~is_channel & np.isfinite(table.values(name))]
        if not (0 in values and values.any()):
            continue
        levels, is_named = np.unique(values), bool(_A_PERTURBATION.search(name))
        is_plain = table.kind(name) == "setting" and not mentions(name, "stage", "session", "other", "person")
        in_blocks = is_named or (is_plain and (np.diff(values) != 0).mean() < 0.3)
        is_count = bool((np.diff(levels) == 1).all() and levels[0] == 0)
        if in_blocks and (not paradigm.is_rotation or (np.abs(values).max() <= 360 and not is_count)):
            found[name] = (not is_named, is_count, len(levels) > 16)
    if names := sorted(found, key=found.__getitem__)[:FEW_VALUES]:
        answers = [giving(name, paradigm.perturbation_column, f"it is the {paradigm.perturbation}") for name in names]
        answers.append(setting("columns", dict.fromkeys(names, "ignore"), "the file does not give it"))
        raise Question(
            f"no column is named for the {paradigm.perturbation}",
            answers,
            columns=names,
            role=paradigm.perturbation_column,
        )


def ask_about_the_clamp(table: DataTable, columns: Columns, reading: Reading) -> None:
    """Asks about a clamp size that is on every row, if no column says on which trials the clamp was on."""
    name = str(columns["clamp_size"].name) if "clamp_size" in columns else None
    if (
        name is None
        or "clamp" in columns
        or reading.trial_types
        or name.casefold() in map(str.casefold, reading.columns)
    ):
        return
    named = "feedback" in columns and any(feedback_named(text) for text in labels(columns["feedback"])[1])
    if not named and np.nan_to_num(table.values(name)).all():
        doubt = "gives a clamp on every row, and no column says when it was on"
        raise about_column(doubt, name, {"clamp": "every trial with a cursor was clamped"})


def require_rotations(columns: Columns, layout: Layout, paradigm: Paradigm) -> None:
    """Raises NoSchedule unless a column gives the perturbations as numbers."""
    if "rotation" in columns and columns["rotation"].dtype.kind in "fi" and columns["rotation"].notna().any():
        return
    words, what = labels(columns["rotation"])[1] if "rotation" in columns else [], paradigm.perturbation
    if not any(map(is_number, words)):
        holds = f"its {what}s are words, such as {', '.join(words[:4])}" if words else f"no column holds the {what}"
        raise NoSchedule(
            f"the file has no usable schedule: {holds}", _phase_lengths(columns, layout), paradigm.perturbation_column
        )


def require_sizes(shown: RowConditions, columns: Columns, layout: Layout) -> None:
    """Raises NoSchedule if the rotations are only 0 and ±1, which says when they were on but not their size."""
    size = np.abs(shown.conditions[shown.conditions[:, FEEDBACK] != CLAMPED, ANGLE])
    if size.max(initial=0) == 1 and not (size % 1).any():
        doubt = f"column {quoted(columns['rotation'].name)} says when the rotation was on, but not its size"
        raise NoSchedule(doubt, _phase_lengths(columns, layout), "rotation", [setting("units", "degrees", "it is 1°")])


def require_in_range(angles: Array, column: str, paradigm: Paradigm) -> None:
    """Refuses a perturbation that the paradigm does not have."""
    if (wild := np.abs(angles) > paradigm.limit).any():
        place = f"row {wild.argmax() + 1:,} of column {quoted(column)}"
        cause = f"{angles[wild.argmax()]:g} in {place} is out of range"
        cause += f"; a {paradigm.perturbation} of this paradigm is at most ±{paradigm.stated(paradigm.limit)}"
        if paradigm.is_rotation:
            raise InputError(cause)
        usual = setting("field_size", float(np.abs(angles).max()) / paradigm.size, "the largest is a usual one")
        raise Question(cause, templates=[usual], columns=[column])


def own_schedules(
    shown: RowConditions, layout: Layout, known: np.ndarray, paradigm: Paradigm, notes: list[str]
) -> list[Followed]:
    """The lanes that the file's own columns give. Rows that are not `known` say nothing of their trials."""
    with explained("schedule"):
        tables = _distinct_schedules(layout, shown.conditions, known, notes)
        return [(_lane_of(table, days, shown, paradigm), units) for table, days, units in tables]


def _lane_of(conditions: Array, days: np.ndarray, shown: RowConditions, paradigm: Paradigm) -> Group:
    feedback, angle = conditions[:, FEEDBACK].astype(int), conditions[:, ANGLE]
    if (channel := feedback == CHANNEL).any():
        scattered = channel & (run_lengths(channel) < SCATTERED)
        angle = pd.Series(np.where(scattered, np.nan, angle)).ffill().fillna(0).to_numpy()
    flashes = np.fromiter((tuple(Flash(at_cm=at) for at in each) for each in [*shown.flashes, ()]), object)
    columns = {
        "rotation": np.where(feedback == CLAMPED, 0.0, angle),
        "clamp": np.where(feedback == CLAMPED, angle, 0.0),
        "feedback": np.array(FEEDBACKS, object)[feedback],
        "effector": np.array(["wrist", "arm"], object)[conditions[:, ARM].astype(int)],
        "flashes": flashes[np.where(feedback == FLASHED, conditions[:, FLASHES].astype(int), -1)],
        "days": days,
    }
    lane = Group(name="Data", sequence=sequence_from(columns, rounding=ROUNDING * paradigm.scale), paradigm=paradigm)
    lane.require_in_range()
    return lane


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
        yield in_trials(lane, trials // lane.steps), units


def _distinct_schedules(
    layout: Layout, conditions: Array, known: np.ndarray, notes: list[str]
) -> list[tuple[Array, np.ndarray, list[int]]]:
    """Each distinct table of conditions, with its day breaks and the units that followed it.

    A trial that a participant's rows leave out, or that was a channel for them, is as others in the group had it who
    agree on the rest.
    """
    code, kinds = _distinct_rows(conditions)
    is_channel = conditions[:, FEEDBACK] == CHANNEL
    kinds = np.vstack([conditions[is_channel.argmax()], kinds])
    # For each trial its kind and its day, both from 1. A channel's kind is 0, and a trial without a row has −1.
    grid = np.full((layout.shape[0], 2, layout.shape[1]), -1, np.int32)
    rows = slice(None, None, -1) if known.all() else np.flatnonzero(known)[::-1]  # of two in a place, the first wins
    place = (layout.unit * 2 * layout.shape[1] + layout.position)[rows]
    grid.reshape(-1)[place] = np.where(is_channel, 0, code + 1)[rows]
    grid.reshape(-1)[place + layout.shape[1]] = layout.day[rows] + 1

    found: dict[str, dict[bytes, tuple[np.ndarray, list[int]]]] = {group: {} for group, _ in layout.units}
    steps = 0
    for unit in np.argsort((grid < 1).sum(axis=(1, 2)), kind="stable").tolist():
        row, templates = grid[unit], found[layout.units[unit][0]]
        match = templates.get(row.tobytes())
        if match is None and row.min() < 1:
            others = islice(templates.values(), MAX_COMPARED)
            match = next((other for other in others if ((other[0] == row) | (other[0] < 1) | (row < 1)).all()), None)
        if match is None:
            match = templates[row.tobytes()] = (row.copy(), [])
            if (steps := steps + layout.shape[1]) > MAX_TOTAL_STEPS:
                raise InputError(f"the different schedules have over {MAX_TOTAL_STEPS:,} trials, which is the limit")
        np.maximum(match[0], row, out=match[0])
        match[1].append(unit)

    schedules, guessed = [], 0
    for template, members in (each for templates in found.values() for each in templates.values()):
        if not len(given := np.flatnonzero(template[0] >= 0)):
            continue
        kind, day = template[:, given[np.maximum(np.cumsum(template[0, : given[-1] + 1] >= 0) - 1, 0)]]
        guessed += len(kind) - len(given)
        schedules.append((kinds[kind], np.diff(day, prepend=day[0]) != 0, sorted(members)))
    if guessed:
        notes.append(
            f"Trials that no row describes were given the conditions of the trial before ({counted(guessed, 'trial')})."
        )
    return sorted(schedules, key=lambda each: each[2][0])


def _distinct_rows(table: Array) -> tuple[np.ndarray, Array]:
    """For each row the index of its kind, and a row of each kind."""
    starts = np.append(0, 1 + np.flatnonzero((table[1:] != table[:-1]).any(axis=1)))  # of each run of equal rows
    runs = table[starts]
    code = pd.DataFrame(runs).groupby(list(range(table.shape[1])), sort=False).ngroup().to_numpy()
    return np.repeat(code, np.diff(starts, append=len(table))), runs[np.unique(code, return_index=True)[1]]


def timing_in(columns: Columns, layout: Layout, reading: Reading, notes: list[str]) -> dict[str, Array]:
    """(units, trials) of `interval` and `rest_minutes`, as far as the file gives them."""
    if "time" in columns:
        return _from_the_clock(columns["time"], layout, reading, notes)
    found = {}
    if "interval" in columns:
        found["interval"] = layout.first_of(_within(columns["interval"], _INTERVAL.low, _INTERVAL.high, "seconds"))
    if "rest" in columns:
        found["rest_minutes"] = layout.first_of(np.nan_to_num(_within(columns["rest"], 0, _MAX_REST, "minutes")))
    elif "break" in columns and (breaks := marks(columns["break"]) == 1).any():
        found["rest_minutes"] = layout.first_of(breaks * Rest().minutes)
        notes.append(f"Each break became a rest of {Rest().minutes:g} minutes ({counted(breaks.sum(), 'break')}).")
    return {name: values for name, values in found.items() if (values > 0).any()}


def _within(column: pd.Series, low: float, high: float, unit: str) -> Array:
    values = cell_numbers(column) * unit_factor(str(column.name), unit)
    if (outside := (values < low) | (values > high)).any():
        place = f"row {outside.argmax() + 1:,} of column {quoted(column.name)}"
        raise InputError(f"{values[outside.argmax()]:g} in {place} is out of range; give {low:g} to {high:,g} {unit}")
    return values


def _refuse_thousands(column: pd.Series) -> None:
    """Refuses times among which some are no numbers, or in which 1,004 follows 996 and would be read as 1.004."""
    values = measurements(column) if np.isfinite(numbers_among(column)).any() else np.empty(0)
    if (wrong := (values[1:] >= 1) & (values[:-1] > 500) & (values[:-1] < 1000) & (values[1:] < 2)).any():
        row = wrong.argmax() + 1
        if (after := values[row : row + 2]).max() < 2 and len(after) > 1 and 0 < np.diff(after)[0] < 0.2:
            place = f"row {row + 1:,} of column {quoted(column.name)}"
            raise InputError(f"the time in {place} seems to have a separator of thousands; save the times without one")


def _from_the_clock(column: pd.Series, layout: Layout, reading: Reading, notes: list[str]) -> dict[str, Array]:
    """Intervals and rests that add up to the times. A clock may start again, and a trial may lack its time."""
    seconds = seconds_in(column.rename("") if reading.time_unit else column) / (
        1000 if reading.time_unit == "ms" else 1
    )
    _refuse_thousands(column)
    clock = pd.DataFrame(layout.first_of(seconds).T).interpolate(limit_area="inside").to_numpy().T
    gaps = np.round(np.diff(clock, axis=1, append=np.nan), 6)
    if not (gaps > 0).sum() > 0.75 * np.isfinite(gaps).sum():
        raise about_column("does not rise from trial to trial, as the times of their starts do", str(column.name), {})
    gaps[~(gaps > 0)] = np.nan
    if (overall := np.nanmedian(gaps)) > 300 and reading.time_unit is None:
        doubt = f"column {quoted(column.name)} rises by about {overall:,.0f} from trial to trial"
        raise choice(doubt, "time_unit", {"ms": "it is in milliseconds", "s": "it is in seconds"})
    usual = pd.DataFrame(gaps.T).median().fillna(overall).to_numpy()[:, None]
    days = np.nan_to_num(np.diff(layout.first_of(layout.day.astype(float)), axis=1, append=np.nan)) > 0
    gaps = np.where(np.isnan(gaps), usual, np.where(days, np.maximum(gaps - DAY_SECONDS, usual), gaps))
    intervals = np.where((gaps > LONG_GAP) | days, np.minimum(gaps, usual), gaps)
    rests = np.roll((gaps - intervals) / 60, 1, axis=1).clip(0, _MAX_REST)
    count = int(np.count_nonzero(rests))
    long = f", and gaps over {LONG_GAP} s became rests ({counted(count, 'rest')})" if count else ""
    notes.append(f"Column {quoted(column.name)} gave intervals of about {overall:.3g} s{long}.")
    return {"interval": intervals.clip(_INTERVAL.low, _INTERVAL.high), "rest_minutes": rests}
