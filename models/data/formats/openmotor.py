"""Reading OpenMotor, the field's common format, by its specification (physicalintelligencelab.github.io/openmotor).

Its columns stay in the table. Beside them go columns of our own, which say the same in the roles that reading knows.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from reachlab.models.data.columns.table import DataTable, cell_numbers, labels, marks, measurements, names_listed
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import Question, choice, setting
from reachlab.models.data.recordings import UNLEARNED, Data
from reachlab.models.errors import InputError, not_one_of, quoted
from reachlab.models.fields import Array
from reachlab.models.numerals import counted
from reachlab.models.study.conditions import CONDITIONS
from reachlab.models.study.sequence import Rest
from reachlab.models.trials.schedule import DAY_SECONDS

VALUES = {
    "trial_kind": ("reach", "demo", "missing", "proprio_probe", "aim_report_only", "other"),
    "fb_visible": ("none", "online", "endpoint", "unknown"),
    "fb_mode": ("none", "veridical", "rotated", "clamped", "mirror", "gain", "other", "unknown"),
    "instr_strategy": ("forbidden", "remove", "allowed", "maintain", "given_with_angle", "unspecified"),
}
"""The labels that each of these columns may hold."""
NO_AIM = ("forbidden", "remove")
RUN_EXCLUDED, TRIAL_EXCLUDED = "subject_excluded_by_authors", "excluded_by_authors"
OUR_EXTRAS = ("effector", "probe")
"""Columns that the format lacks, which we write after its own. Each is named for its role."""
_REQUIRED = {"subject", "trial", "trial_kind", "hand_angle", "fb_visible", "fb_mode", "rotation", "clamp"}
_ROLES = {
    "subject": "participant", "group": "group", "trial": "trial", "hand_angle": "hand", "rotation": "rotation",
    "clamp": "clamp_size", "target_angle": "target", "aim_report": "aim_report", "cue_elements": "cue",
    **{name: name for name in OUR_EXTRAS},
}  # fmt: skip
_READ = {
    *_ROLES, *VALUES, RUN_EXCLUDED, TRIAL_EXCLUDED, "experiment", "person", "session", "time_s", "gap_before_s",
    "break_before", "hand_angle_fb",
}  # fmt: skip
_STATED = {
    "paradigm": "rotation", "units": "degrees", "angles": "hand", "groups": "none", "returns": "keep",
    "others": "ignore", "sign": "keep", "missing_code": "none",
}  # fmt: skip
_LEFT_OUT = "left out, whom the authors excluded"
_COMPANIONS = ("columns.csv", "participants.csv")
_LONG_GAP, _NIGHT, _MAX_REST = 30, 8 * 3600, 7 * DAY_SECONDS
"""Seconds. A longer gap than the first is a rest, and sessions that are less than a night apart share their day."""


def is_companion(name: str) -> bool:
    """Whether a file is named like those that stand beside the trials in a set."""
    return PurePosixPath(name).name.casefold() in _COMPANIONS


def is_openmotor(table: DataTable) -> bool:
    return set(map(_spelt, table.names)) >= _REQUIRED


def with_participants(table: DataTable, people: DataTable) -> DataTable:
    """The trials with the further columns of participants.csv."""
    for key in ("subject", "person"):
        if key in table.names and key in people.names and people.frame[key].is_unique:
            more = people.frame.set_index(people.frame[key].astype(str)).drop(
                columns=list(table.names), errors="ignore"
            )
            rows = more.reindex(table.frame[key].astype(str)).set_axis(table.frame.index)
            return replace(table, frame=pd.concat([table.frame, rows], axis=1))
    return table.noting("Files not used", ["participants.csv"])


def as_specified(table: DataTable, reading: Reading) -> DataTable | None:
    """One experiment of an OpenMotor table, with every role stated; None for a table of another format."""
    if not is_openmotor(table):
        return None
    notes = list(table.notes)
    frame = _one_experiment(table.frame.rename(columns=_spelt), reading.experiment, notes)
    follows = reading.authors_exclusions != "ignore"
    frame = _without_excluded_runs(frame, notes) if follows else frame
    frame = frame.assign(**{name: _as_labelled(frame[name]) for name in VALUES if name in frame})
    # A gap says nothing of its trial, which is then as the others in the group had it.
    frame = _rows(
        frame, ~(_is(frame, "trial_kind", "missing") & ~_is(frame, "fb_mode", "veridical", "rotated", "clamped"))
    )
    if frame.empty:
        raise InputError("every trial is marked as missing")

    own = dict(_conditions(frame, reading, notes)) | dict(_timing(frame, notes))
    frame = frame.assign(**own, **dict(_measures(frame, notes)), **dict(_filled(frame)))
    roles = {
        name: role for name, role in _ROLES.items() if name in frame and (name in _REQUIRED or frame[name].count())
    }
    roles |= {name: name.removesuffix("_minutes") for name in own.keys() - {*_ROLES, UNLEARNED}}
    if follows and (_marked(frame, TRIAL_EXCLUDED) & frame["hand_angle"].notna()).any():
        roles[TRIAL_EXCLUDED] = "excluded"
    elif not follows and (_marked(frame, RUN_EXCLUDED) | _marked(frame, TRIAL_EXCLUDED)).any():
        notes.append("The participants and trials that the authors excluded are included.")
    if "person" in frame and (again := (frame.groupby("person")["subject"].nunique() > 1).sum()):
        notes.append(f"Each run counts as a participant, though {counted(again, 'person')} made several.")
    hints = dict.fromkeys(frame.columns, "ignore") | roles
    return DataTable(frame, hints, notes=tuple(notes), stated=_STATED)


def has_stated_signs(data: Data) -> bool:
    """Whether the data came from a set, whose signs are the specification's whatever people did."""
    return data.columns.keys() >= _REQUIRED


def follows_authors(data: Data) -> bool:
    """Whether participants or trials were left out because the authors had."""
    return data.columns.get(TRIAL_EXCLUDED) == "excluded" or any(_LEFT_OUT in note for note in data.notes)


def offer_of_the_excluded(data: Data) -> Question | None:
    again = setting("authors_exclusions", "ignore", "include them all")
    return Question("what the authors excluded is left out", [again]) if follows_authors(data) else None


def _spelt(name: str) -> str:
    """A column's name as the format spells it, if it is one of those that are read."""
    key = name.casefold().replace(" ", "_")
    return key if key in _READ else name


def _one_experiment(frame: pd.DataFrame, chosen: str | None, notes: list[str]) -> pd.DataFrame:
    codes, names = labels(frame["experiment"]) if "experiment" in frame else (np.zeros(len(frame), int), [])
    if names and codes.min() < 0:
        codes, names = np.where(codes < 0, len(names), codes), [*names, "unnamed"]
    if chosen is None and len(names) > 1:
        sizes = frame["subject"].groupby(codes).nunique()
        ways = {name: counted(size, "participant") for name, size in zip(names, sizes, strict=True)}
        raise choice(f"the set holds {len(names)} experiments, each with its own design", "experiment", ways)
    if chosen is None:
        return frame
    if chosen.casefold() not in (folded := [name.casefold() for name in names]):
        raise not_one_of(chosen, names, ["experiment"]) if names else InputError("the set names none", ["experiment"])
    notes.append(f"This is experiment {quoted(names[at := folded.index(chosen.casefold())])} of {len(names)}.")
    return _rows(frame, codes == at)


def _without_excluded_runs(frame: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    names = frame["subject"][_marked(frame, RUN_EXCLUDED)].dropna().astype(str).unique().tolist()
    if (gone := frame["subject"].isin(names).to_numpy()).all():
        raise choice("the authors excluded every participant", "authors_exclusions", {"ignore": "include them all"})
    if names:
        notes.append(f"{counted(len(names), 'participant')} {_LEFT_OUT}: {names_listed(names, 3)}.")
    return _rows(frame, ~gone)


def _conditions(frame: pd.DataFrame, reading: Reading, notes: list[str]) -> Iterator[tuple[str, object]]:
    """What was seen, and who was told not to aim. A cursor that no learner can see is drawn as 0°, and named."""
    rotation, clamp = cell_numbers(frame["rotation"]), cell_numbers(frame["clamp"])
    moved = _is(frame, "trial_kind", "reach", "demo", "missing")
    seen = moved & ~_is(frame, "fb_visible", "none") & ~_is(frame, "fb_mode", "none")
    is_unknown = _is(frame, "fb_mode", "unknown") | frame["fb_mode"].isna().to_numpy()
    clamped = seen & (_is(frame, "fb_mode", "clamped") | is_unknown) & np.isfinite(clamp)
    rotated = seen & ~clamped & (_is(frame, "fb_mode", "rotated") | is_unknown) & np.isfinite(rotation)
    yield "rotation", np.where(rotated | (moved & ~seen), _within_a_turn(np.nan_to_num(rotation)), 0.0)
    yield "clamp", np.where(clamped, _within_a_turn(clamp), np.nan)
    yield "feedback", pd.Categorical.from_codes(seen.astype(int) + clamped, ["none", "full", "clamp"])
    explained = _is(frame, "fb_mode", "veridical", *map(str.casefold, reading.trial_types_of("fb_mode")))
    if (unlearned := seen & ~clamped & ~rotated & ~explained).any():
        kinds = np.select([_is(frame, "fb_mode", kind) for kind in ("mirror", "gain", "other")], [0, 1, 2], 3)
        named = pd.Categorical.from_codes(np.where(unlearned, kinds, -1), ["mirror", "gain", "other", "unknown"])
        which, trials = " or ".join(named.remove_unused_categories().categories), counted(unlearned.sum(), "trial")
        notes.append(f"Trials with {which} feedback are shown as 0°, and cannot be fitted ({trials}).")
        yield UNLEARNED, named
    if (no_aim := _is(frame, "instr_strategy", *NO_AIM)).any():
        yield "no_aim", no_aim.astype(int)


def _timing(frame: pd.DataFrame, notes: list[str]) -> Iterator[tuple[str, Array]]:
    """Days, rests and intervals, which add up to the clock where there is one."""
    runs = labels(frame["subject"])[0]
    order = np.lexsort((_numbers(frame, "trial"), runs))
    runs, as_saved = runs[order], np.argsort(order, kind="stable")
    follows = np.diff(runs, prepend=-2) == 0
    trials, sessions, since = (
        np.where(follows, np.diff(_numbers(frame, name)[order], prepend=np.nan), np.nan)
        for name in ("trial", "session", "time_s")
    )
    since[~((since > 0) & (trials > 0))] = np.nan
    usual, gap = pd.Series(since).groupby(runs).transform("median").to_numpy(), _numbers(frame, "gap_before_s")[order]
    paused = follows & (_marked(frame, "break_before")[order] | (np.where(np.isnan(gap), since, gap) > _LONG_GAP))
    gap = np.where(np.isnan(gap), np.maximum(since - usual * trials, 0), gap)
    new_day = (sessions > 0) & ~(gap < _NIGHT)
    if (untimed := paused & np.isnan(gap) & ~new_day).any():
        breaks = counted(untimed.sum(), "break")
        notes.append(f"Each break without a time became a rest of {Rest().minutes:g} minutes ({breaks}).")
    if new_day.any():
        days = counted(new_day.sum(), "day break")
        notes.append(f"A new session is a new day, unless it is timed within 8 hours ({days}).")
        yield "day", pd.Series(new_day).groupby(runs).cumsum().to_numpy()[as_saved]
    away = np.where(untimed, 60 * Rest().minutes, np.nan_to_num(gap) * (paused | new_day))
    if (rest := np.clip(away - DAY_SECONDS * new_day, 0, _MAX_REST)).any():
        yield "rest_minutes", rest[as_saved] / 60
    if np.isfinite(since).any():
        until_next, limits = np.roll((since - away) / trials, -1), CONDITIONS["interval"]
        yield "interval", np.where(until_next > 0, until_next, usual).round(6).clip(limits.low, limits.high)[as_saved]


def _measures(frame: pd.DataFrame, notes: list[str]) -> Iterator[tuple[str, Array]]:
    """The hand angles of the trials that are a participant's own reaches."""
    is_reach = _is(frame, "trial_kind", "reach") | frame["trial_kind"].isna().to_numpy()
    if count := _is(frame, "trial_kind", "demo").sum():
        notes.append(f"Instructed reaches keep their place, but not their hand angles ({counted(count, 'trial')}).")
    if count := _is(frame, "trial_kind", "proprio_probe", "aim_report_only", "other").sum():
        notes.append(f"Trials of a kind that has no reach are trials without a cursor ({counted(count, 'trial')}).")
    for name in () if is_reach.all() else {"hand_angle", "hand_angle_fb"} & {*frame.columns}:
        yield name, np.where(is_reach, measurements(frame[name]), np.nan)


def _filled(frame: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
    """To have no group, or no cue, is one more of them where others have one."""
    for name, empty in (("group", "no group"), ("cue_elements", "none")):
        if name in frame and 0 < frame[name].count() < len(frame):
            is_numbered = name == "cue_elements" and all(text.isdigit() for text in labels(frame[name])[1])
            yield name, frame[name].astype(object).fillna(0 if is_numbered else empty)


def _as_labelled(column: pd.Series) -> pd.Categorical:
    """A column of VALUES, spelt as they are. A label that the specification does not have is refused."""
    (codes, texts), known = labels(column), VALUES[str(column.name)]
    if odd := [text for text in texts if text.casefold() not in known]:
        raise InputError(f"column {quoted(column.name)} says {quoted(odd[0])}, where OpenMotor has {', '.join(known)}")
    return pd.Categorical.from_codes(codes, [text.casefold() for text in texts])


def _is(frame: pd.DataFrame, name: str, *wanted: str) -> np.ndarray:
    """The rows that have one of these labels."""
    if name not in frame:
        return np.zeros(len(frame), bool)
    return np.append(frame[name].cat.categories.isin(wanted), False)[frame[name].cat.codes]


def _marked(frame: pd.DataFrame, name: str) -> np.ndarray:
    return marks(frame[name]) == 1 if name in frame else np.zeros(len(frame), bool)


def _numbers(frame: pd.DataFrame, name: str) -> Array:
    return cell_numbers(frame[name]) if name in frame else np.full(len(frame), np.nan)


def _rows(frame: pd.DataFrame, kept: np.ndarray) -> pd.DataFrame:
    return frame if kept.all() else frame[kept].reset_index(drop=True)


def _within_a_turn(angles: Array) -> Array:
    return np.where(np.abs(angles) > 180, (angles + 180) % 360 - 180, angles)
