"""Reaches as a table in the OpenMotor format. It reads back as the same data."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from reachlab.models.data.columns.cells import marks, numbers_among
from reachlab.models.data.endpoints import Endpoints
from reachlab.models.data.formats.openmotor import NO_AIM, RUN_EXCLUDED, TRIAL_EXCLUDED, VALUES
from reachlab.models.data.formats.stated import OUR_COLUMNS
from reachlab.models.data.recordings import UNLEARNED, Data
from reachlab.models.data.tidy import tidy_table
from reachlab.models.errors import InputError
from reachlab.models.trials.schedule import DAY_SECONDS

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
    stated = usual | own | dict(_design(tidy)) | dict(_timing(tidy))
    return pd.DataFrame({key: stated.get(key, np.nan) for key in COLUMNS} | extras, index=tidy.index)


def _design(tidy: pd.DataFrame) -> Iterator[tuple[str, Any]]:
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
