"""The search for the draft that leaves the widest gap between a true learner and a rival that is refitted to it.

    gap = min over the rival's parameters of Σ (truth − rival)²

The sum is over the steps that are measured. This is Atkinson and Fedorov's criterion of T-optimality. Any values of
the rival give an upper bound on it, so a refit that stops short can only overstate it.

The search keeps the best draft of each shape, and varies one of the leading shapes at a time. A new order of blocks
seldom does well until its lengths are tuned, and so it need only beat drafts of its own shape to get that chance.

Drafts are ranked by quick estimates, so the search is drawn to any schedule on which those overstate the gap. After
each round the leaders are refitted thoroughly, which corrects the estimates too. Only a confirmed gap can win.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from math import inf
from random import Random
from typing import NamedTuple

import numpy as np

from reachlab.models.fields import Array
from reachlab.models.fit.matching import match, model_at, refit_space
from reachlab.models.fit.problems import derives_in, records_of
from reachlab.models.fit.search import least_squares
from reachlab.models.learners.common import WIDTH
from reachlab.models.plan.design.drafts import Draft, Frame, mirrored
from reachlab.models.plan.design.results import Refit
from reachlab.models.progress import Progress, unreported
from reachlab.models.study.edits.places import changed
from reachlab.models.study.experiment import Experiment, Model
from reachlab.models.study.sequence import Group
from reachlab.models.study.values import batch_of
from reachlab.models.trials.engine import engine_of
from reachlab.models.trials.schedule import Schedule, lay_out, schedule_of
from reachlab.models.trials.simulation import FURTHEST

Tick = Callable[[], None]
"""Is called now and then during work that has no share of the progress. It may raise to stop it."""

_MAX_KNOWN, _MAX_RECENT = 12, 8
_SAME_VALUES = 0.02
"""Two positions this near in every parameter are kept as one."""

_STARTS = 200
_ROUNDS = ((60, 2000), (30, 2000), (12, 1500), (4, 1000), (1, 500))
"""How many shapes are kept, and how many changes are tried."""
_CONFIRMED = 2
"""The leaders of a round."""
_ITEM_WEIGHT = 0.998
"""Each block and break scales the score by this, so that none is kept that does next to nothing."""
_MIRROR_WEIGHT = 0.9999
"""Of two mirror images that do as well, the one that begins with a positive angle wins."""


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


class _Scored(NamedTuple):
    score: float
    draft: Draft


class Search:
    """A draft's score is the narrowest of its gaps in these contests."""

    def __init__(self, experiment: Experiment, frame: Frame, contests: Sequence[Contest]) -> None:
        self._experiment, self._frame, self._contests = experiment, frame, list(contests)
        self._random = Random(experiment.seed)
        self._leaders: dict[Hashable, _Scored] = {}
        self._tried: set[Draft] = set()

    def best(self, report: Progress) -> Draft:
        work, done = _STARTS + sum(tries for _, tries in _ROUNDS), _STARTS
        for start in range(_STARTS):
            report(start / work)
            self._try(self._frame.drawn(self._random), _ROUNDS[0][0])
        confirmed: dict[Draft, _Scored] = {}
        for kept, tries in _ROUNDS:
            for _ in range(tries):
                report((done := done + 1) / work)
                leaders = self._ranked()[:kept]
                parent = leaders[int(len(leaders) * self._random.random() ** 1.5)]
                self._try(self._frame.varied(parent.draft, self._random), kept)
            for _, draft in self._ranked()[:_CONFIRMED]:
                self._try(mirrored(draft), kept)
            for _, draft in self._ranked()[:_CONFIRMED]:
                if draft not in confirmed:
                    confirmed[draft] = self._confirmed(draft, partial(report, done / work))
            self._rescore([*(draft for _, draft in self._ranked()), *confirmed], kept)
        return max(confirmed.values()).draft

    def _ranked(self) -> list[_Scored]:
        return sorted(self._leaders.values(), reverse=True)

    def _try(self, draft: Draft, kept: int) -> None:
        """The draft joins the `kept` leaders if it beats the one of its shape, or else the last of them."""
        if draft in self._tried:
            return
        self._tried.add(draft)
        shape, ranked = _shape_of(draft), self._ranked()
        displaced = self._leaders.get(shape) or (ranked[-1] if len(ranked) >= kept else None)
        to_beat = displaced.score if displaced else -1.0
        if (score := self._estimate(draft, to_beat)) > to_beat:
            if displaced:
                del self._leaders[_shape_of(displaced.draft)]
            self._leaders[shape] = _Scored(score, draft)

    def _rescore(self, drafts: Sequence[Draft], kept: int) -> None:
        self._leaders, self._tried = {}, set()
        for draft in drafts:
            self._try(draft, kept)

    def _estimate(self, draft: Draft, to_beat: float) -> float:
        """A score that is under `to_beat` may be too high, since the work stops as soon as that is known."""
        group = self._group(draft)  # laid out past the cache, which holds the lanes on screen
        schedule = lay_out.__wrapped__(group.sequence, group.paradigm, group.usual_interval)
        weight, score = _weight(draft), inf
        for contest in self._contests:
            score = min(score, weight * contest.estimate(schedule, to_beat / weight))
            if score <= to_beat:
                self._contests.remove(contest)
                self._contests.insert(0, contest)  # it is likely to settle the next draft too
                break
        return score

    def _confirmed(self, draft: Draft, tick: Tick) -> _Scored:
        if not self._estimate(draft, 0.0):
            return _Scored(0.0, draft)
        group = self._group(draft)
        gaps = [contest.confirm(group, self._experiment.seed, tick).rms for contest in self._contests]
        return _Scored(_weight(draft) * min(gaps) * float(schedule_of(group).measured.mean()) ** 0.5, draft)

    def _group(self, draft: Draft) -> Group:
        return self._experiment.stepped(Group.model_construct(name="draft", sequence=self._frame.filled(draft)))


def _shape_of(draft: Draft) -> Hashable:
    """The draft without its lengths and the sizes of its angles. A mirror image has the same shape."""
    first = _first_angle(draft)
    return tuple(piece._replace(steps=0, angle=piece.angle * first > 0) for piece in draft)


def _weight(draft: Draft) -> float:
    items = len(draft) + sum(bool(piece.pause) for piece in draft)
    return _ITEM_WEIGHT**items * (_MIRROR_WEIGHT if _first_angle(draft) < 0 else 1)


def _first_angle(draft: Draft) -> float:
    return next((piece.angle for piece in draft if piece.angle), 0.0)
