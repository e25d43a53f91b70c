"""Reaches as one tidy table, with a row for each participant and trial. It reads back as the same data."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from reachlab.models.data.endpoints import Endpoints
from reachlab.models.data.recordings import Data, Recording
from reachlab.models.errors import InputError
from reachlab.models.fields import Array
from reachlab.models.trials.schedule import Schedule
from reachlab.models.trials.table import schedule_columns


def tidy_table(data: Data | Endpoints) -> pd.DataFrame:
    """The table that `reachlab data` prints."""
    if not isinstance(data, Data):
        raise InputError("the table is of hand angles over trials, and this data holds end points")
    parts = [
        reach_rows(
            each.group, each.schedule, each.participants, each.hand, data.simulated, _design(each), data.first_step
        )
        for each in data.recordings
    ]
    table = pd.concat(parts, ignore_index=True).astype({"cue": "Int64", "aim": "Int64"})
    return table if data.has_rotations else table.assign(rotation=np.nan)


def reach_rows(
    group: str, schedule: Schedule, names: Sequence[str], hand: Array, simulated: bool, more: Mapping[str, Array],
    first_trial: int = 1,
) -> pd.DataFrame:  # fmt: skip
    """A row for each reach, in OpenMotor's columns, then the rest of the schedule, then the columns of `more`.

    `hand` is (participants, steps), and each of `more` is that or (steps,).
    """
    plan, (people, steps) = schedule_columns(schedule), hand.shape
    paradigm = schedule.paradigm
    clamped, breaks = ~np.isnan(plan["clamp"]), (schedule.steps["days"] > 0) | (plan["rest_minutes"] > 0)
    columns: dict[str, Any] = {
        "group": group,
        "trial": first_trial + np.arange(steps),
        paradigm.perturbation_column: schedule.angles,
        "clamp": pd.array(np.where(clamped, 1, np.nan), dtype="Int64"),
        "fb_visible": np.isfinite(schedule.steps["blur"]).astype(int),
        "break_before": breaks.astype(int),
        **{key: plan[key] for key in ("effector", "day", "rest_minutes", "flashes_cm") if key in plan},
        "simulated": simulated,
    }
    rows = pd.DataFrame(columns).take(np.tile(np.arange(steps), people))
    rows.insert(0, "subject", np.repeat(names, steps))
    rows.insert(3, paradigm.measure_column, hand.ravel())
    return rows.assign(**{name: np.broadcast_to(values, hand.shape).ravel() for name, values in more.items()})


def _design(recording: Recording) -> dict[str, Array]:
    """The columns of target, cue, instruction and aim report: each participant's own, or else their lane's."""
    steps = recording.schedule.steps
    of_lane = {name: steps[name] if steps[name].any() else np.full(len(steps), np.nan) for name in ("target", "cue")}
    own = {name: values for name, values in recording.per_trial.items() if name != "hand"}
    if "cue" in own:  # a cycle may mix cues
        own["cue"] = np.where(own["cue"] % 1 == 0, own["cue"], np.nan)
    if "aim" in own:
        own["aim"] = np.round(own["aim"])
    return of_lane | {"aim": steps["aim"]} | own
