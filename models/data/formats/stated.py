"""Formats that state what their columns are, so that nothing about them is guessed or asked.

Each is a function that gives the table with its `hints` and its `stated` options, or None if it is of another format.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from reachlab.models.data.columns.table import DataTable, names_listed
from reachlab.models.data.formats.file_choices import for_files, said_of
from reachlab.models.data.formats.openmotor import as_specified
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import Question
from reachlab.models.errors import InputError, explained
from reachlab.models.numerals import counted
from reachlab.models.paradigms import paradigm_of

_ALWAYS = {
    "subject": "participant", "group": "group", "trial": "trial", "clamp": "clamp", "fb_visible": "feedback",
    "break_before": "break", "day": "day", "rest_minutes": "rest", "simulated": "ignore",
}  # fmt: skip
_TARGETS_AND_CUES = {"target": "target", "cue": "cue", "aim": "aim"}
KEPT = "kept_columns"
"""In our tables, it counts the columns that follow it. Any further one was added since, and may be asked about."""
OUR_COLUMNS = _ALWAYS | _TARGETS_AND_CUES | {
    "hand_angle": "hand", "adaptation": "hand", "rotation": "rotation", "perturbation": "rotation",
    "effector": "effector", "flashes_cm": "flashes", "paradigm": "ignore", "interval": "interval",
    "aim_report": "aim_report", "probe": "probe", KEPT: "ignore",
}  # fmt: skip
"""The role of each column that `reachlab data` and `reachlab cohort` write. No other in them has such a name."""
_TASK = {
    "participant": "participant", "group": "group", "trial": "trial", "rotation": "rotation", "feedback": "feedback",
    "clamp": "clamp", "hand_angle": "hand", "time": "time",
}  # fmt: skip
_AS_WRITTEN: dict[str, Any] = {
    "paradigm": "rotation", "units": "degrees", "angles": "hand", "field_size": 1, "groups": "none", "returns": "keep",
}  # fmt: skip
_UNCHECKED = {"others": "ignore", "sign": "keep", "mirrored": "keep", "missing_code": "none"}


def _our_own(table: DataTable, _reading: Reading) -> DataTable | None:
    """A table of ours. The columns that it was written with beyond our own mean nothing."""
    names = {name.casefold(): name for name in table.names}
    if not names.keys() >= _ALWAYS.keys():
        return None
    hints = {names[key]: role for key, role in OUR_COLUMNS.items() if key in names}
    stated = dict(_AS_WRITTEN)
    if "paradigm" in names:
        if len(texts := table.frame[names["paradigm"]].dropna().unique()) != 1:
            raise InputError("the column paradigm must name the same paradigm on every row")
        with explained("paradigm"):
            stated["paradigm"] = paradigm_of(str(texts[0])).document
    frame = table.frame
    if KEPT in names:
        start, count = table.names.index(names[KEPT]) + 1, np.nan_to_num(table.values(names[KEPT])[:1]).sum()
        hints = dict.fromkeys(table.names[start : start + int(count)], "ignore") | hints
        frame = frame.drop(columns=names[KEPT])
    hints |= table.hints
    if names.keys() >= _TARGETS_AND_CUES.keys():
        stated |= _UNCHECKED
        if not hints.keys() >= {*table.names}:
            del stated["others"]
    return replace(table, frame=frame, hints=hints, stated=stated)


def _of_our_task(table: DataTable, reading: Reading) -> DataTable | None:
    """The files that `reachlab task` saves. Those who were given a mirror image are turned back."""
    if not {*table.names} >= {*_TASK, "mirrored", "movement_time", "clock"}:
        return None
    frame, notes = _each_number_once(table, reading), table.notes
    if reading.mirrored != "keep" and (mirrored := table.values("mirrored") == 1).any():
        signs = np.where(mirrored, -1, 1)
        frame = frame.assign(**{name: signs * table.values(name) + 0.0 for name in ("hand_angle", "rotation", "clamp")})
        people = counted(frame["participant"][mirrored].nunique(), "participant")
        notes += (f"The values and mirrored schedules of {people} were flipped.",)
    # The clamp's angle goes where other tables have it, since an angle of 1 would pass for a mark.
    clamp = pd.to_numeric(frame["clamp"], errors="coerce")
    frame = frame.assign(rotation=frame["rotation"].where(clamp.isna(), clamp), clamp=clamp.notna().astype(int))
    optional = {
        name: OUR_COLUMNS[name] for name in (*_TARGETS_AND_CUES, "day", "effector", "flashes_cm") if name in table.names
    }
    hints = dict.fromkeys(table.names, "ignore") | _TASK | optional
    return replace(table, frame=frame, notes=notes, hints=hints, stated=_AS_WRITTEN | _UNCHECKED | {"time_unit": "s"})


def _each_number_once(table: DataTable, reading: Reading) -> pd.DataFrame:
    """The frame, with another name for whoever used a participant's number that an earlier file has."""
    if "file" not in table.names:
        return table.frame
    owners = table.frame[["participant", "file", "clock"]].drop_duplicates("file").sort_values("clock").astype(str)
    owners["turn"] = owners.groupby("participant").cumcount()
    again = owners[owners["turn"] > 0]
    if unsaid := [name for name in again["file"] if said_of(name, reading) != "read"]:
        ways = [for_files(unsaid, "read", "they are two people"), for_files(unsaid, "ignore", "keep the first")]
        is_copy = again["clock"].isin(owners["clock"][owners["turn"] == 0]).all()
        doubt = f"an earlier file has the same participant's number as {names_listed(unsaid)}"
        raise Question(doubt, ways[::-1] if is_copy else ways)
    renamed = {file: f"{name} ({turn + 1})" for name, file, _, turn in again.itertuples(index=False)}
    if not renamed:
        return table.frame
    names = table.frame["file"].astype(str).map(renamed).fillna(table.frame["participant"].astype(str))
    return table.frame.assign(participant=names)


_FORMATS: tuple[Callable[[DataTable, Reading], DataTable | None], ...] = (_our_own, _of_our_task, as_specified)


def with_stated_roles(table: DataTable, reading: Reading) -> DataTable:
    """The table as its format states it, if it has such a format."""
    return next(filter(None, (recognised(table, reading) for recognised in _FORMATS)), table)
