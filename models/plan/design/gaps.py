"""The gap that a schedule leaves between a true learner and a rival that is refitted to it.

    gap = min over the rival's parameters of Σ (truth − rival)²

The sum is over the steps that are measured. This is Atkinson and Fedorov's criterion of T-optimality. Any values of
the rival give an upper bound on it, so a refit that stops short can only overstate it.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from reachlab.models.fields import Array
from reachlab.models.fit.matching import match, model_at, refit_space
from reachlab.models.fit.problems import derives_in, records_of
from reachlab.models.fit.search import least_squares
from reachlab.models.learners.common import WIDTH
from reachlab.models.plan.design.results import Refit
from reachlab.models.progress import unreported
from reachlab.models.study.edits.places import changed
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Group
from reachlab.models.study.values import batch_of
from reachlab.models.trials.engine import engine_of
from reachlab.models.trials.schedule import Schedule, schedule_of
from reachlab.models.trials.simulation import FURTHEST

Tick = Callable[[], None]
"""Is called now and then during work that has no share of the progress. It may raise to stop it."""

_MAX_KNOWN, _MAX_RECENT = 12, 8
_SAME_VALUES = 0.02
"""Two positions this near in every parameter are kept as one."""


class Contest:
    """One learner taken as true, and one refitted to it. It remembers the values with which the rival has done well."""

    def __init__(self, truth: Model, rival: Model, examples: Sequence[Group]) -> None:
        """`examples` hold all that a schedule may, which decides the parameters that are refitted."""
        # No width within bounds is the same as none, so a free one could not follow a truth that has none.
        unspread = truth.parameters.get(WIDTH.name, 0) is None and WIDTH in rival.learner.parameters
        self._held = {WIDTH.name: None} if unspread else {}
        self.truth, self.rival = truth, (rival := changed(rival, parameters=rival.parameters | self._held))
        examples = [self._holding(group) for group in examples]
        self._space = refit_space(rival, examples, [schedule_of(group) for group in examples])
        self._true_values, self._derives = batch_of(truth, {}).reshape(1), derives_in(self._space)
        self._true_engine, self._engine = engine_of(truth.learner), engine_of(rival.learner)
        self._known, self._recent = self._space.starts(4, 0), self._space.starts(1, 0)

    def estimate(self, schedule: Schedule, to_beat: float = 0.0) -> float:
        """The RMS gap after one descent from the best known values, or any bound on it that is under `to_beat`.

        A step that is not measured counts as no gap. It is 0 where there is no `goal`, since no experiment could be
        built on that.
        """
        return self._descend(schedule, to_beat)[0]

    def confirm(self, group: Group, seed: int, tick: Tick) -> Refit:
        """The gap after a thorough refit. Its values are remembered, so no later estimate misses them."""
        if not schedule_of(group).measured.any():
            return Refit(truth=self.truth, rival=self.rival, rms=0)
        start = model_at(self.rival, self._space, self._descend(schedule_of(group), 0.0)[1])
        experiment = Experiment(paradigm=group.paradigm, groups=(self._holding(group),), models=(start,), seed=seed)
        found = match(experiment, start, self.truth, report=lambda _: tick(), measured_only=True)
        if self._space.free:
            values = np.array([found.model.parameters[parameter.name] for parameter in self._space.free], dtype=float)
            position = self._space.positions(values)
            others = self._known[np.abs(self._known - position).max(axis=1) > _SAME_VALUES]
            self._known = np.vstack([position, others])[:_MAX_KNOWN]
        return Refit(truth=self.truth, rival=found.model, rms=found.after)

    def goal(self, schedule: Schedule) -> Array | None:
        """The true learner's prediction, unless it runs away or is undefined."""
        self._true_engine.run(schedule, self._true_values, out := np.empty((2, 1, len(schedule))))
        return out[1, 0] if np.abs(out[1]).max() < FURTHEST * schedule.paradigm.scale else None

    def _holding(self, group: Group) -> Group:
        """A refit leaves alone the values that a group has of its own."""
        return changed(group, parameters={self.rival.label: self._held})

    def _descend(self, schedule: Schedule, to_beat: float) -> tuple[float, Array]:
        goal, predict = self.goal(schedule), partial(self._predict, schedule)
        if goal is None or not (measured := schedule.measured).any():
            return 0.0, self._known[0]
        starts = np.concatenate([self._known, self._recent])
        bounds = _rms(measured * (predict(self._space.rows(starts)) - goal))
        least, start = float(bounds.min()), starts[bounds.argmin()]
        if least <= to_beat or not self._space.free:
            return least, start
        position = least_squares(
            predict, self._space, goal, measured / schedule.paradigm.scale, start[None], unreported
        )
        found = float(_rms(measured * (predict(self._space.rows(position[None])) - goal))[0])
        self._recent = np.vstack([position, self._recent])[:_MAX_RECENT]
        return (found, position) if found < least else (least, start)

    def _predict(self, schedule: Schedule, rows: Array) -> Array:
        out = np.empty((2, len(rows), len(schedule)))
        self._engine.runner(schedule)(records_of(self.rival.learner, rows, self._derives), out)
        return out[1]


def _rms(differences: Array) -> Array:
    """The root mean square of each row, and infinity where it is undefined."""
    with np.errstate(all="ignore"):
        return np.fmin(np.sqrt((differences**2).mean(axis=1)), np.inf)
