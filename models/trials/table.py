"""A study's results as one tidy table."""

from typing import Any

import numpy as np
import pandas as pd

from reachlab.models.errors import InputError
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.sequence import Group
from reachlab.models.trials.outcome import outcome_of
from reachlab.models.trials.schedule import Schedule, schedule_of


def run(study: Experiment) -> pd.DataFrame:
    """A row for each group, model and step. A cell that does not apply is NaN."""
    if not isinstance(study, Experiment):
        raise InputError(f"give a study, as reachlab.load returns it, not a {type(study).__name__}")
    parts = []
    for group in study.groups or [Group(name="none")]:  # an empty study still has its columns
        plan = schedule_columns(schedule_of(group))
        for model in study.models:
            outcome = outcome_of(study, group, model)
            names = ["error", "prediction", *(signal.name for signal in outcome.signals)]
            columns = {"group": group.name, "model": model.label} | plan
            parts.append(pd.DataFrame(columns | {name: outcome[name] for name in names}))
    table = pd.concat([part for part in parts if len(part)] or parts, ignore_index=True)
    return table[sorted(table.columns, key=lambda name: name.startswith("posterior_"))]


def schedule_columns(schedule: Schedule) -> dict[str, Any]:
    """What the experimenter does on each step."""
    steps, block = schedule.steps, schedule.block_of_step

    def per_block(texts: list[Any]) -> Any:
        return pd.array(texts, dtype="str").take(block)

    flashes = [" ".join(f"{flash.at_cm:.15g}" for flash in b.flashes) or None for b in schedule.blocks]
    return {
        "step": np.arange(1, len(schedule) + 1),
        "day": 1 + np.cumsum(steps["days"]).astype(int),
        "block": block + 1,
        "effector": per_block([b.effector for b in schedule.blocks]),
        "rotation": steps["rotation"],
        "feedback": per_block([b.feedback for b in schedule.blocks]),
        "clamp": np.where(steps["clamped"], steps["clamp"], np.nan),
        "flashes_cm": per_block(flashes),
        "rest_minutes": steps["rest_minutes"],
    }
