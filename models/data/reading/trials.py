"""From a table to its trials: which columns hold the measure, which rows count, and where each belongs.

Rows of instructions, fixations or the way back are no trials.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from reachlab.models.data.columns.names import ROLES, SHARED_ROLES, role_by_name
from reachlab.models.data.columns.roles import Columns, column_for
from reachlab.models.data.columns.table import MISSING, DataTable, is_unnamed, marks, measurements, names_listed
from reachlab.models.data.formats.empty_rows import EMPTY_ROWS
from reachlab.models.data.options import TRIAL_TYPES, Reading
from reachlab.models.data.questions import Question, choice, setting
from reachlab.models.data.reading import checks, conditions, measure
from reachlab.models.data.reading.angles import wrapped
from reachlab.models.data.reading.layout import Layout, ask_about_long_columns, layout_of_rows
from reachlab.models.data.recordings import UNUSED
from reachlab.models.errors import InputError, quoted
from reachlab.models.fields import Array
from reachlab.models.numerals import counted
from reachlab.models.paradigms import Paradigm

_UNMARKED = {"feedback": 1, "hidden": 0, "clamp": 0, "channel": 0}
"""What a column of each of these roles holds on a usual trial."""
_KEPT_ROLES = ("ignore", "block", "time", "direction", "rotated", "excluded", "valid")

_NO_TRIAL = re.compile(
    r"instruct|fixat|keyboard|button|survey|preload|fullscreen|consent|welcome|debrief|message|call.function",
    re.IGNORECASE,
)
_BEHIND = 135
"""A reach further than this many degrees from the target goes the opposite way."""

Roles = Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Trials:
    """The rows of a table, once it is known which columns hold the measure and where each row belongs."""

    table: DataTable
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


def trials_in(
    table: DataTable, roles: dict[str, str], paradigm: Paradigm, reading: Reading, notes: list[str]
) -> Trials:
    """Finds the measure, drops what is no trial or is marked as bad or missing, and gives each row its place."""
    types, targets = conditions.trial_types_in(table, reading), conditions.targets_in(table, reading)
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

    typed = {kind: conditions.rows_of_type(table, types, kind) for kind in TRIAL_TYPES}
    is_trial = ~_skipped_in(table, roles, typed["skip"], reading, notes)
    whole = table
    if not is_trial.all():
        table, typed = _only_rows(table, roles, is_trial), {kind: rows[is_trial] for kind, rows in typed.items()}
    notes += [conditions.note_on_types(whole, each) for each in types]
    columns = _by_role(table, roles, reading)
    for role in columns.keys() & _UNMARKED.keys():
        if any(name == columns[role].name for name, _ in types):
            columns[role] = conditions.unexplained(whole, types, str(columns[role].name), _UNMARKED[role])[is_trial]
    if targets is not None:
        columns["target"] = pd.Series(targets[1][is_trial], name=targets[0])

    simulated = any(name.casefold() == "simulated" and (marks(table.frame[name]) == 1).any() for name in roles)
    values = np.array([measurements(table.frame[name]) for name in measured])
    checks.refuse_summary_rows(table, values)
    values = checks.without_marked(values, table, roles, notes)
    source_rows = np.arange(len(table.frame))
    if "participant" in columns and len(measured) > 1:
        source_rows, typed = source_rows.repeat(len(values)), {kind: np.zeros(values.size, bool) for kind in typed}
        columns, values = _trials_across(columns, values, roles)
        unused, measured = [], [""]
    if len(measured) == 1 or all(map(is_unnamed, measured)):
        ask_about_long_columns(table, unused, columns)
    values = checks.without_codes(values, paradigm, reading, simulated, notes)
    layout = layout_of_rows(columns, table.frame[unused], values, reading, notes)
    if "trial" in columns and not paradigm.is_force_field and not table.stated:
        _ask_about_gaps(layout, str(columns["trial"].name), reading)
    return Trials(
        table, paradigm, roles, columns, measured, unused, said, typed, values, layout, simulated, source_rows
    )


def kept_columns(trials: Trials, has_own_schedule: bool) -> list[str]:
    """The columns whose values no field of a Recording holds."""
    roles = set(_KEPT_ROLES)
    if list(trials.roles.values()).count("feedback") > 1:
        roles.add("feedback")
    if "cue" in trials.columns and trials.table.is_wordy(str(trials.columns["cue"].name)):  # which are numbered there
        roles.add("cue")
    if not has_own_schedule and not trials.table.stated:
        roles.add("rotation")
    kept = [name for name, role in trials.roles.items() if role in roles and not _is_ours(trials.table, name)]
    return [name for name in kept if not (is_unnamed(name) and trials.table.kind(name) == "empty")]


def _by_role(table: DataTable, roles: Mapping[str, str], reading: Reading) -> Columns:
    """The column of each role. Several flags of feedback, such as online and end point, become one: any will do."""
    flags = [name for name, role in roles.items() if role == "feedback"]
    are_meant = list(reading.columns.values()).count("feedback") > 1 or "feedback" not in map(role_by_name, flags)
    merged = len(flags) > 1 and are_meant and all(table.kind(name) == "flag" for name in flags)
    single = [role for role in ROLES if role not in SHARED_ROLES or (role == "feedback" and not merged)]
    columns = {role: table.frame[name] for role in single if (name := column_for(roles, role)) is not None}
    if merged:
        columns["feedback"] = pd.Series(np.fmax.reduce([table.values(name) for name in flags]), name=flags[0])
    return columns


def _filled_down(table: DataTable, roles: Mapping[str, str], notes: list[str]) -> DataTable:
    """Copies a participant, group, day or block down its rows, where it is written only on the first of them."""
    filled = {}
    for name in (name for name, role in roles.items() if role in ("participant", "group", "day", "block")):
        codes, texts = table.labels(name)
        blank = np.array([*(text in MISSING for text in texts), True])[codes]
        if blank.mean() > 0.6 and not blank[0]:
            filled[name] = table.frame[name].mask(blank).ffill()
            notes.append(f"Empty cells in column {quoted(name)} were given the {roles[name]} above them.")
    return replace(table, frame=table.frame.assign(**filled)) if filled else table


def _is_ours(table: DataTable, name: str) -> bool:
    """Whether a column only says that the data is simulated, or what its paradigm is."""
    return name.casefold() == "simulated" or (bool(table.stated) and name.casefold() == "paradigm")


def _notes_on_unused(table: DataTable, roles: Mapping[str, str], measured: list[str], explained: set[str]) -> list[str]:
    """Notes that list the unused columns, and any other measure of the hand among them."""
    unused = [name for name, role in roles.items() if role == "ignore" and not _is_ours(table, name)]
    unused = [name for name in unused if name not in explained]
    most = 6 if table.stated else 100  # a format that states its roles leaves no column in doubt
    notes = [f"{UNUSED}: {names_listed([*unused, *table.left_out], most)}."] if unused or table.left_out else []
    others = measure.rivals_among(table, unused)
    if len(measured) == 1 and others:
        notes.append(f"The hand angle is column {quoted(measured[0])}: the file also has {', '.join(others)}.")
    return notes


def _trials_across(columns: Columns, values: Array, roles: Mapping[str, str]) -> tuple[Columns, Array]:
    """Makes a long table of one that has a row for each participant and a column for each trial."""
    owners = pd.DataFrame({role: columns[role] for role in ("participant", "group") if role in columns})
    if owners.duplicated().any():
        column_for(roles, "hand")  # it is a long table, which has one
    return {str(role): column.repeat(len(values)) for role, column in owners.items()}, values.T.reshape(1, -1)


def _skipped_in(table: DataTable, roles: Roles, typed: np.ndarray, reading: Reading, notes: list[str]) -> np.ndarray:
    """The rows that are no trials. `typed` are those whose labels the user gave that type."""
    skipped = typed | return_rows(table, roles) if reading.returns == "skip" else typed
    empty = np.logical_and.reduce([np.isnan(table.values(name)) for name in _having(roles, "hand")])
    if (empty & ~skipped).any() and not empty.all() and not table.stated:
        skipped = skipped | _between_trials(table, roles, empty, skipped, reading)
    if skipped.all():
        raise InputError("that would leave no trial", ["trial_types"])
    if skipped.any():
        notes.append(f"Rows that are no trials were skipped ({counted(skipped.sum(), 'row')}).")
    return skipped


def _only_rows(table: DataTable, roles: Roles, kept: np.ndarray) -> DataTable:
    """The table of these rows. The numbers that only other rows had are taken out of its count of trials."""
    frame = table.frame
    for name in _having(roles, "trial")[:1]:
        rows = pd.DataFrame({"owner": _owners(table, roles, ("participant", "group")), "trial": table.values(name)})
        if rows[kept].duplicated().any():  # the numbers start again
            rows["owner"] = _owners(table, roles, ("participant", "group", "day", "block"))
        gone = pd.Series(~kept).groupby([rows["owner"], rows["trial"]]).all().groupby(level=0).cumsum()
        frame = frame.assign(**{name: rows["trial"] - gone.reindex(pd.MultiIndex.from_frame(rows)).to_numpy(float)})
    return replace(table, frame=frame[kept].reset_index(drop=True))


def return_rows(table: DataTable, roles: Roles) -> np.ndarray:
    """Every second row of each participant whose reaches go one way and the other by turns."""
    person = _owners(table, roles, ("participant", "group"))
    numbered = [table.values(name) for name in _having(roles, "trial")]
    turn = (numbered[0] if numbered else pd.Series(person).groupby(person).cumcount().to_numpy()) % 2
    hands = np.array([table.values(name) for name in _having(roles, "hand")[:10]])
    distance = pd.DataFrame(np.abs(wrapped(hands)).T).median(axis=1)
    for name in _having(roles, "target"):  # the values may be directions in the room
        from_target = pd.Series(np.abs(wrapped(hands[0] - table.values(name))))
        distance = from_target if from_target.quantile(0.25) < distance.quantile(0.25) else distance
    return (distance.groupby([person, np.nan_to_num(turn)]).transform("median") > _BEHIND).to_numpy()


def ask_about_returns(hand: Array, position: np.ndarray) -> None:
    """Asks about every second reach, if it points away from the target. `hand` is (columns, rows)."""
    behind, seen = np.abs(hand[0]) > _BEHIND, np.isfinite(hand[0])
    turns = (behind[1:] != behind[:-1])[seen[1:] & seen[:-1] & (np.diff(position) == 1)]
    if len(turns) >= 8 and turns.mean() > 0.8:
        ways = {
            "skip": "it is the way back, and no trial",
            "turn": "it is a trial, to a target on the opposite side",
            "keep": "leave it as it is",
        }
        raise choice("every second reach lies near 180° from the target", "returns", ways)


def _ask_about_gaps(layout: Layout, column: str, reading: Reading) -> None:
    """Asks about trial numbers that nobody has, if they are many. `column` holds the numbers."""
    gaps = int((np.bincount(layout.position) == 0).sum())
    if gaps > max(layout.shape[1] / 5, 3) and reading.empty_rows != "keep":
        answers = [
            setting("duplicates", "order", "they were no trials; number the rows in the file's order"),
            setting("empty_rows", "keep", "they were trials like the one before, and their reaches are missing"),
        ]
        doubt = (
            f"no row has {gaps:,} of the {layout.shape[1]:,} trial numbers that column {quoted(column)} runs through"
        )
        raise Question(doubt, answers, columns=[column])


def _between_trials(
    table: DataTable, roles: Roles, empty: np.ndarray, skipped: np.ndarray, reading: Reading
) -> np.ndarray:
    """Those of the rows without a reach that are no trials. It asks where nothing tells them from missing reaches."""
    found = skipped.copy()
    blank = empty.copy()
    for name in _having(roles, "rotation"):
        blank &= table.labels(name)[0] < 0 if table.is_wordy(name) else np.isnan(table.values(name))
    for name in (name for name, role in roles.items() if role in ("trial", "ignore")):
        if roles[name] == "trial" or (table.kind(name) == "counter" and blank.any()):
            unnumbered = np.isnan(table.values(name))
            if not (unnumbered & ~empty).any():
                found |= unnumbered & (empty if roles[name] == "trial" else blank)
        elif table.kind(name) == "words":
            codes, texts = table.labels(name)
            named = {code for code, text in enumerate(texts[:100]) if _NO_TRIAL.search(text)}
            found |= np.isin(codes, list(named - set(np.unique(codes[~empty])))) if named else False

    # Where a missing rotation is a clamp, a row without either is just a missing reach.
    has_clamps = any(np.isnan(table.values(name)[~empty & ~skipped]).any() for name in _having(roles, "rotation"))
    doubtful = blank & ~found
    if has_clamps or not doubtful.any() or not {"participant", "rotation"} <= set(roles.values()):
        return found
    if "trial" in roles.values() and doubtful.mean() < 0.25:
        return found
    if reading.empty_rows is None:
        doubt = f"there is neither a reach nor a rotation on {counted(doubtful.sum(), 'row')}"
        people = _owners(table, roles, ("participant", "group"))
        are_everyones = len(np.unique(np.bincount(people, doubtful))) == 1
        raise choice(doubt, "empty_rows", dict(reversed(EMPTY_ROWS.items())) if are_everyones else EMPTY_ROWS)
    return found | doubtful if reading.empty_rows == "skip" else found


def _owners(table: DataTable, roles: Roles, parts: tuple[str, ...]) -> np.ndarray:
    """For each row, a number that differs wherever a column of one of these roles does."""
    owner = np.zeros(len(table.frame), int)
    for name in (name for part in parts for name in _having(roles, part)):
        codes, texts = table.labels(name)
        owner = pd.factorize(owner * (len(texts) + 1) + codes)[0]
    return owner


def _having(roles: Roles, role: str) -> list[str]:
    return [name for name in roles if roles[name] == role]
