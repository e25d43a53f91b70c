"""`reachlab.run`: a study's results as one tidy table."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from reachlab.models.progress import Progress, part_of, unreported
from reachlab.models.study.conditions import CONDITIONS, condition_called
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import ShownExperiment, require_study
from reachlab.models.trials.outcome import Outcome, outcome_of
from reachlab.models.trials.schedule import Schedule, schedule_of


def run(study: Experiment) -> pd.DataFrame:
    """A row for each group, model and step. A cell that does not apply is NaN.

    Targets, cues and instructions have columns if the design uses them, and the hand angle if the study plots it.
    """
    return results_of(study).whole()


def results_of(study: Experiment, report: Progress = unreported) -> "ResultsTable":
    require_study(study, Experiment)
    return ResultsTable(study, isinstance(study, ShownExperiment) and "hand" in study.view.panels, report)


_ROWS_KEPT = 1_000_000
_TOGETHER = ("target", "cue", "aim")
"""A table that has one of these columns has them all."""


class ResultsTable:
    """A table with a row for each group, model and step, which can be taken in parts so that it is never held whole.

    Making it runs every model once, to learn the columns and to meet any error early. `hand` adds the measure.
    """

    def __init__(self, study: Experiment, hand: bool = False, report: Progress = unreported) -> None:
        self._study, self._design = study, design_of(study.groups)
        empty = study.holding(Group(name="none"))
        groups = study.groups or [empty]  # an empty study still has its columns
        pairs = [(group, model) for group in groups for model in study.models]
        self._pairs = [(group, model) for group, model in pairs if group.steps] or pairs
        self._kept: dict[int, Outcome] = {}
        """The outcomes that are small, or too slow to find twice."""
        self.rows = sum(group.steps for group, _ in pairs)
        names = dict.fromkeys(["group", "model", *schedule_columns(schedule_of(empty), self._design)])
        self._measure = study.paradigm.measure_column
        self._taken = {*names, *([self._measure] if hand else [])}
        for index, (group, model) in enumerate(self._pairs):
            outcome = outcome_of(study, group, model, part_of(report, index, len(self._pairs)))
            names |= dict.fromkeys([*self._signals_of(outcome), *([self._measure] if hand else [])])
            if model.learner.samples or self.rows <= _ROWS_KEPT:
                self._kept[index] = outcome
        self.columns = sorted(names, key=lambda name: name.startswith("posterior_"))

    @property
    def plain_ascii(self) -> bool:
        names = (name for group, model in self._pairs for name in (group.name, model.label))
        return "".join([*self.columns, *names]).isascii()

    def parts(self, report: Progress = unreported) -> Iterator[pd.DataFrame]:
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

    def _values(self, report: Progress) -> Iterator[dict[str, Any]]:
        for index, (group, model) in enumerate(self._pairs):
            report(index / len(self._pairs))
            outcome = self._kept.get(index) or outcome_of(self._study, group, model)
            values = {"group": group.name, "model": model.label} | schedule_columns(schedule_of(group), self._design)
            values[self._measure] = outcome.measure
            values |= {column: outcome[name] for column, name in self._signals_of(outcome).items()}
            yield {name: values.get(name, np.nan) for name in self.columns}

    def _signals_of(self, outcome: Outcome) -> dict[str, str]:
        """Each signal's name by its column, which is "own_…" where the schedule or the measure has that name."""
        names = ["error", "prediction", *(signal.name for signal in outcome.signals)]
        return {f"own_{name}" if name in self._taken else name: name for name in names}


def schedule_columns(schedule: Schedule, design: Collection[str] = ()) -> dict[str, Any]:
    """What the experimenter does on each step. `design` names the further conditions that get a column."""
    steps, paradigm = schedule.steps, schedule.paradigm

    def by_sight(texts: list[Any]) -> Any:
        return pd.array(texts, dtype="str").take(schedule.sight_of_step)

    columns = {
        "step": np.arange(1, len(schedule) + 1),
        "day": 1 + np.cumsum(steps["days"]).astype(int),
        "block": schedule.block_of_step + 1,
        "effector": _values(schedule, "effector"),
        paradigm.perturbation_column: steps["rotation"],
        "feedback": by_sight([sight.feedback for sight in schedule.sights]),
        "clamp": np.where(steps["clamped"], steps["clamp"], np.nan),
        "flashes_cm": by_sight([" ".join(f"{at:.15g}" for at in s.flashes_cm) or None for s in schedule.sights]),
        "rest_minutes": steps["rest_minutes"],
    }
    if not paradigm.is_rotation:
        del columns["effector"], columns["flashes_cm"]
    return columns | design_columns(schedule, design)


def design_columns(schedule: Schedule, design: Collection[str]) -> dict[str, Any]:
    return {condition_called(name).header: _values(schedule, name) for name in design}


def _values(schedule: Schedule, name: str) -> Any:
    condition = condition_called(name)
    if condition.words:
        return pd.array(condition.words, dtype="str").take(schedule.steps[condition.field or ""].astype(int))
    return schedule.column(name).astype(int) if condition.kind == "switch" else schedule.column(name)


def design_of(groups: Iterable[Group]) -> tuple[str, ...]:
    """The conditions that these groups use, of those that do not always have a column."""
    used: dict[str, None] = {}
    for group in groups:
        unusual = (name for name in schedule_of(group).used if name == "effector" and not group.paradigm.is_rotation)
        used |= dict.fromkeys([*unusual, *(n for n in schedule_of(group).used if condition_called(n).optional)])
    used |= dict.fromkeys(_TOGETHER if used.keys() & _TOGETHER else ())
    return (*(name for name in CONDITIONS if name in used), *(name for name in used if name not in CONDITIONS))
