"""A study's results as one tidy table."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from reachlab.models.study.experiment import Experiment
from reachlab.models.study.sequence import Group
from reachlab.models.trials.outcome import outcome_of
from reachlab.models.trials.schedule import Schedule, schedule_of


def results_table(study: Experiment, hand: bool = False) -> pd.DataFrame:
    """A row for each group, model and step. `hand` adds the hand angle."""
    parts, design = [], uses_design(study.groups)
    for group in study.groups or [Group(name="none")]:  # an empty study still has its columns
        plan = schedule_columns(schedule_of(group), design)
        for model in study.models:
            outcome = outcome_of(study, group, model)
            names = ["error", "prediction", *(signal.name for signal in outcome.signals)]
            columns = {"group": group.name, "model": model.label} | plan
            columns |= {name: outcome[name] for name in names}
            parts.append(pd.DataFrame(columns | ({"hand_angle": 0 - outcome["prediction"]} if hand else {})))
    table = pd.concat([part for part in parts if len(part)] or parts, ignore_index=True)
    return table[sorted(table.columns, key=lambda name: name.startswith("posterior_"))]


def schedule_columns(schedule: Schedule, design: bool = False) -> dict[str, Any]:
    """What the experimenter does on each step. `design` adds the target, the cue and the instruction to aim."""
    steps = schedule.steps

    def by_sight(texts: list[Any]) -> Any:
        return pd.array(texts, dtype="str").take(schedule.sight_of_step)

    columns = {
        "step": np.arange(1, len(schedule) + 1),
        "day": 1 + np.cumsum(steps["days"]).astype(int),
        "block": schedule.block_of_step + 1,
        "effector": pd.array(["wrist", "arm"], dtype="str").take(steps["upper_arm"].astype(int)),
        "rotation": steps["rotation"],
        "feedback": by_sight([sight.feedback for sight in schedule.sights]),
        "clamp": np.where(steps["clamped"], steps["clamp"], np.nan),
        "flashes_cm": by_sight([" ".join(f"{at:.15g}" for at in s.flashes_cm) or None for s in schedule.sights]),
        "rest_minutes": steps["rest_minutes"],
    }
    if design:
        columns |= {"target": steps["target"], "cue": steps["cue"].astype(int), "aim": steps["aim"].astype(int)}
    return columns


def uses_design(groups: Iterable[Group]) -> bool:
    """Whether any step has a target other than 0°, a cue, or the instruction not to aim."""
    laid_out = (schedule_of(group).steps for group in groups)
    return any(steps["target"].any() or steps["cue"].any() or not steps["aim"].all() for steps in laid_out)
