"""A study's results as one tidy table."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from reachlab.models.progress import Report, part_of, unreported
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.sequence import Group
from reachlab.models.trials.outcome import Outcome, outcome_of
from reachlab.models.trials.schedule import Schedule, schedule_of

_ROWS_KEPT = 1_000_000


class Results:
    """A table with a row for each group, model and step, which can be taken in parts so that it is never held whole.

    Making it runs every model once, to learn the columns and to meet any error early. `hand` adds the hand angle.
    """

    def __init__(self, study: Experiment, hand: bool = False, report: Report = unreported) -> None:
        self._study, self._design = study, uses_design(study.groups)
        groups = study.groups or [Group(name="none")]  # an empty study still has its columns
        pairs = [(group, model) for group in groups for model in study.models]
        self._pairs = [(group, model) for group, model in pairs if group.steps] or pairs
        self._kept: dict[int, Outcome] = {}
        """The outcomes that are small, or too slow to find twice."""
        self.rows = sum(group.steps for group, _ in pairs)
        names = dict.fromkeys(["group", "model", *schedule_columns(schedule_of(Group(name="none")), self._design)])
        for index, (group, model) in enumerate(self._pairs):
            outcome = outcome_of(study, group, model, part_of(report, index, len(self._pairs)))
            names |= dict.fromkeys([*_signals_of(outcome), *(["hand_angle"] if hand else [])])
            if model.learner.samples or self.rows <= _ROWS_KEPT:
                self._kept[index] = outcome
        self.columns = sorted(names, key=lambda name: name.startswith("posterior_"))

    @property
    def plain_ascii(self) -> bool:
        names = (name for group, model in self._pairs for name in (group.name, model.label))
        return "".join([*self.columns, *names]).isascii()

    def parts(self, report: Report = unreported) -> Iterator[pd.DataFrame]:
        """The rows of each group and model, in order. Every part has all the columns."""
        return (pd.DataFrame(values, copy=False) for values in self._values(report))

    def whole(self) -> pd.DataFrame:
        """Filled in place, since joining the parts would take twice the memory."""
        columns: dict[str, Any] = {}
        first = 0
        for values in self._values(unreported):
            last = first + len(values["step"])
            for name, value in values.items():
                if name not in columns:
                    kind = object if pd.api.types.is_string_dtype(pd.Series(value).dtype) else np.result_type(value)
                    columns[name] = np.empty(self.rows, kind)
                columns[name][first:last] = value
            first = last
        texts = {name: pd.array(each, "str", copy=False) for name, each in columns.items() if each.dtype == object}
        return pd.DataFrame(columns | texts, copy=False)

    def _values(self, report: Report) -> Iterator[dict[str, Any]]:
        for index, (group, model) in enumerate(self._pairs):
            report(index / len(self._pairs))
            outcome = self._kept.get(index) or outcome_of(self._study, group, model)
            values = {"group": group.name, "model": model.label} | schedule_columns(schedule_of(group), self._design)
            values |= {name: outcome[name] for name in _signals_of(outcome)} | {"hand_angle": 0 - outcome["prediction"]}
            yield {name: values.get(name, np.nan) for name in self.columns}


def _signals_of(outcome: Outcome) -> list[str]:
    return ["error", "prediction", *(signal.name for signal in outcome.signals)]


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
