"""Reaches as one tidy table, with a row for each participant and trial. It reads back as the same data."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from reachlab.models.data.columns.table import distinct
from reachlab.models.data.endpoints import Endpoints
from reachlab.models.data.formats.stated import KEPT, OUR_COLUMNS
from reachlab.models.data.recordings import Data, Recording
from reachlab.models.errors import InputError
from reachlab.models.fields import Array
from reachlab.models.trials.run import schedule_columns
from reachlab.models.trials.schedule import Schedule


def tidy_table(data: Data | Endpoints) -> pd.DataFrame:
    """The table that `reachlab data` prints: our own columns, and then the file's others."""
    if not isinstance(data, Data):
        raise InputError("the table is of hand angles over trials, and this data holds end points")
    parts = [
        _rows(each.group, each.schedule, each.participants, each.hand, data.simulated, _own(each), data.first_step)
        for each in data.recordings
    ]
    table = pd.concat(parts, ignore_index=True).astype({"cue": "Int64", "aim": "Int64"})
    if not data.has_rotations:
        table[data.paradigm.perturbation_column] = np.nan
    names = [f"{name} (file)" if name.casefold() in OUR_COLUMNS else name for name in data.others]
    others = dict(zip(distinct([*table, *names])[table.shape[1] :], _others(data), strict=True))
    return _with_count(pd.concat([table, pd.DataFrame(others, copy=False)], axis=1) if others else table)


def reach_rows(
    group: str, schedule: Schedule, names: Sequence[str], hand: Array, simulated: bool, more: Mapping[str, Array]
) -> pd.DataFrame:
    """A row for each reach of people who share a schedule, with the columns of `more` after our own."""
    if any(name not in OUR_COLUMNS for name in more):  # our tables have other columns only after those of the design
        more = _design(schedule) | dict(more)
    return _with_count(_rows(group, schedule, names, hand, simulated, more, 1))


def _with_count(table: pd.DataFrame) -> pd.DataFrame:
    """With the column KEPT before the first that is not our own, if there is one."""
    first = next((at for at, name in enumerate(table.columns) if name not in OUR_COLUMNS), None)
    if first is None:
        return table
    count = pd.Series(table.shape[1] - first, table.index, name=KEPT)
    return pd.concat([table.iloc[:, :first], count, table.iloc[:, first:]], axis=1)


def _rows(
    group: str, schedule: Schedule, names: Sequence[str], hand: Array, simulated: bool, more: Mapping[str, Array],
    first_trial: int,
) -> pd.DataFrame:  # fmt: skip
    """A row for each reach, in OpenMotor's columns, then the rest of the schedule, then the columns of `more`.

    `hand` is (participants, steps), and each of `more` is that or (steps,). It may replace one of the schedule's.
    """
    plan, (people, steps), paradigm = schedule_columns(schedule), hand.shape, schedule.paradigm
    columns: dict[str, Any] = {
        "group": group,
        "trial": first_trial + np.arange(steps),
        paradigm.perturbation_column: schedule.angles,
        "clamp": np.where(schedule.steps["clamped"], 1, np.nan),
        "fb_visible": np.isfinite(schedule.steps["blur"]).astype(int),
        "break_before": schedule.steps["days"] > 0,
        **{key: plan[key] for key in ("effector", "day", "rest_minutes", "flashes_cm") if key in plan},
        "simulated": simulated,
        **({} if paradigm.is_rotation else {"paradigm": paradigm.text}),
    }
    rows = pd.DataFrame(columns).take(np.tile(np.arange(steps), people))
    rows.insert(0, "subject", np.repeat(names, steps))
    rows.insert(3, paradigm.measure_column, hand.ravel())
    rows = rows.assign(**{name: np.broadcast_to(values, hand.shape).ravel() for name, values in more.items()})
    rows["break_before"] = (rows["break_before"] | (rows["rest_minutes"] > 0)).astype(int)
    return rows.astype({"clamp": "Int64"})


def _design(schedule: Schedule) -> dict[str, Array]:
    steps = schedule.steps
    used = {name: steps[name] if steps[name].any() else np.full(len(steps), np.nan) for name in ("target", "cue")}
    return used | {"aim": schedule.column("aim").astype(int)}


def _own(recording: Recording) -> dict[str, Array]:
    """The columns that may differ between participants: each one's own values, or else their lane's."""
    schedule = recording.schedule
    own = {name: values for name, values in recording.per_trial.items() if name != "hand"}
    if "cue" in own:  # a cycle may mix cues
        own["cue"] = np.where(own["cue"] % 1 == 0, own["cue"], np.nan)
    if "aim" in own:
        own["aim"] = np.round(own["aim"])
    for name in own.keys() & {"interval", "rest_minutes"}:
        own[name] = np.where(np.isnan(own[name]), schedule.steps[name], own[name])
    if "channel" in own:
        channel = own.pop("channel") == 1
        own[schedule.paradigm.perturbation_column] = np.where(channel, 0.0, schedule.angles)
        own["clamp"] = np.where(channel | (schedule.steps["clamped"] > 0), 1, np.nan)
        own["fb_visible"] = (channel | np.isfinite(schedule.steps["blur"])).astype(int)
    timed = {"interval": schedule.steps["interval"]} if schedule.timed else {}
    return _design(schedule) | timed | own | dict(schedule.conditions) | dict(recording.conditions)


def _others(data: Data) -> Iterator[Any]:
    """Each of the file's other columns, on the rows of the table. A cycle has their mean, or a label that all share."""
    if data.trials_per_step > 1:
        for name, column in data.others.items():
            grids = data.numbers(str(name)) if column.dtype.kind in "fiub" else data.labels(str(name))
            yield np.concatenate([grid.ravel() for grid in grids])
    elif len(data.others.columns):
        rows = np.concatenate([np.ravel(np.asarray(each.rows)) for each in data.recordings])
        for _, column in data.others.reindex(rows).reset_index(drop=True).items():
            yield column if column.dtype.kind in "fiub" else column.astype("str")
