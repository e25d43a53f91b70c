"""Writing reaches as one table, tidy or in the OpenMotor format. Either reads back as the same data."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from reachlab.models.data.columns.table import distinct, marks, numbers_among
from reachlab.models.data.endpoints import Endpoints
from reachlab.models.data.formats.openmotor import NO_AIM, RUN_EXCLUDED, TRIAL_EXCLUDED, VALUES
from reachlab.models.data.formats.stated import KEPT, OUR_COLUMNS
from reachlab.models.data.recordings import UNLEARNED, Data, Recording
from reachlab.models.errors import InputError
from reachlab.models.fields import Array
from reachlab.models.trials.run import schedule_columns
from reachlab.models.trials.schedule import DAY_SECONDS, Schedule

COLUMNS = """
dataset experiment study subject person id_type person_link group prior_exposure subject_excluded_by_authors
subject_exclusion_reason learner age sex handedness visual_acuity_logmar medication_state device setting population
trial trial_orig session block phase trial_kind break_before time_s gap_before_s target_angle target_id
stimulus_angle target_size_deg target_distance_norm target_visible_during_move display_scale target_event
target_jump jump_time_ms probe_kind probe_location_deg instr_goal goal_angle_deg instr_strategy strategy_angle_deg
instr_disclosure instr_report aim_report_timing cue_elements cue_onset_to_go_ms prep_time_lo_ms prep_time_hi_ms
target_to_go_ms fb_cued hand_used hand_angle hand_angle_fb hand_measure hand_extent rt_ms mt_ms aim_report
hand_report excluded_by_authors fb_visible fb_mode fb_form online_cursor fb_endpoint_transform_only rotation clamp
mirror_axis_deg gain translation_xy fb_spread_deg n_cursors cursor_error cursor_extent_error fb_delay_ms
fb_duration_ms outcome_channels reward score score_max reward_space reward_center_deg reward_halfwidth_deg hit
speed_warning other_warning
""".split()  # noqa: SIM905
"""Those of the format, in its order."""
_SIGNED = (
    "hand_angle_fb", "hand_report", "cursor_error", "target_jump", "goal_angle_deg", "strategy_angle_deg",
    "probe_location_deg", "reward_center_deg",
)  # fmt: skip
"""Angles from the target that no recording holds. They turn with a participant who was flipped."""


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
        more = _targets_and_cues(schedule) | dict(more)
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


def _targets_and_cues(schedule: Schedule) -> dict[str, Array]:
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
    return _targets_and_cues(schedule) | timed | own | dict(schedule.conditions) | dict(recording.conditions)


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


def openmotor_table(data: Data | Endpoints, name: str = "reachlab") -> pd.DataFrame:
    """The format's columns, empty where the data does not say, and then the file's others. `name` is the set's."""
    tidy = tidy_table(data)
    assert isinstance(data, Data)
    if not data.paradigm.is_rotation:
        raise InputError(f"OpenMotor's reaches are hand angles, and this data holds the {data.paradigm.measure}")
    if data.trials_per_step > 1:
        raise InputError("OpenMotor has a row for each trial, so it cannot hold cycles")
    extras = {key: tidy[key] for key in tidy if key not in (*OUR_COLUMNS, *COLUMNS, UNLEARNED)}
    extras = {key: column for key, column in extras.items() if key.removesuffix(" (file)") not in COLUMNS}
    extras |= {"effector": tidy["effector"]} if (tidy["effector"] != "arm").any() else {}
    extras |= {key: tidy[key] for key in ("probe", *["simulated"] * data.simulated) if key in tidy}

    signs = np.where(tidy["subject"].isin(data.turned), -1.0, 1.0)
    own = {key: tidy[key] for key in COLUMNS if key in tidy and tidy[key].count()}
    own |= {key: signs * numbers_among(own[key]) + 0.0 for key in _SIGNED if key in own}
    usual = {"dataset": name, "experiment": "exp1", "person": tidy["subject"], "hand_angle_fb": tidy["hand_angle"]}
    stated = usual | own | dict(_stated_conditions(tidy)) | dict(_timing(tidy))
    return pd.DataFrame({key: stated.get(key, np.nan) for key in COLUMNS} | extras, index=tidy.index)


def _stated_conditions(tidy: pd.DataFrame) -> Iterator[tuple[str, Any]]:
    def said(column: str, among: tuple[str, ...], otherwise: Any) -> pd.Series:
        """The file's own label, where it is among those that are true of the trial."""
        own = tidy.get(f"{column} (file)", tidy.get(column, pd.Series(np.nan, tidy.index))).astype(object)
        return own.where(own.isin(among), otherwise)

    seen, angle = (tidy["fb_visible"] == 1) | tidy["flashes_cm"].fillna("").astype(bool), tidy["rotation"]
    modes = {"none": ~seen, "unknown": angle.isna(), "other": tidy["flashes_cm"].fillna("").astype(bool)}
    modes |= {"clamped": tidy["clamp"].notna(), "rotated": angle != 0}
    mode = said(UNLEARNED, VALUES["fb_mode"], np.select(list(modes.values()), list(modes), "veridical"))
    yield "group", tidy["group"].where(tidy["group"] != "")
    yield "trial", tidy["trial"] - 1
    yield "trial_kind", said("trial_kind", VALUES["trial_kind"], "reach")
    yield "target_angle", tidy["target"] % 360
    yield "fb_visible", said("fb_visible", ("online", "endpoint"), "unknown").where(seen, "none")
    yield "fb_mode", mode
    yield "rotation", angle.where(mode.isin(("rotated", "veridical")) | ((mode == "none") & (angle != 0)))
    yield "clamp", angle.where(mode == "clamped")
    yield "cue_elements", tidy["cue"]
    aiming = said(
        "instr_strategy", tuple(each for each in VALUES["instr_strategy"] if each not in NO_AIM), "unspecified"
    )
    yield "instr_strategy", aiming.where(tidy["aim"].fillna(1) != 0, said("instr_strategy", NO_AIM, "forbidden"))
    for key in (RUN_EXCLUDED, TRIAL_EXCLUDED):
        yield key, marks(tidy[key]) == 1 if key in tidy else False


def _timing(tidy: pd.DataFrame) -> Iterator[tuple[str, Any]]:
    """A file's own times stay. Otherwise they are those of the intervals, rests and days, as far as it has them."""
    by_run = tidy["subject"]
    first, days = ~by_run.duplicated(), tidy["day"].groupby(by_run).diff().fillna(0)
    rest = (60 * tidy["rest_minutes"]).where(~first, 0).round(6)
    away = rest + DAY_SECONDS * days
    yield "break_before", first | (away > 0)
    if "gap_before_s" in tidy and "session" in tidy:
        return
    yield "session", days.groupby(by_run).cumsum().astype(int)
    yield "gap_before_s", away.where(away > 0 if "interval" in tidy else rest > 0)
    if "interval" in tidy:
        yield "time_s", (tidy["interval"].groupby(by_run).shift().fillna(0) + away).groupby(by_run).cumsum().round(6)
