"""The search for the draft with the widest gap.

It keeps the best draft of each shape, and varies one of the leading shapes at a time. A new order of blocks seldom
does well until its lengths are tuned, and in this way it need only beat drafts of its own shape to get that chance.

Drafts are ranked by quick estimates, so the search is drawn to any schedule on which those overstate the gap. After
each round the leaders are refitted thoroughly, which corrects the estimates too. Only a confirmed gap can win.
"""

from collections.abc import Hashable, Sequence
from functools import partial
from math import inf
from random import Random
from typing import NamedTuple

from reachlab.models.plan.design.drafts import Draft, Frame, mirrored
from reachlab.models.plan.design.gaps import Contest, Tick
from reachlab.models.progress import Report
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.sequence import Group
from reachlab.models.trials.schedule import lay_out, schedule_of

_STARTS = 200
_ROUNDS = ((60, 2000), (30, 2000), (12, 1500), (4, 1000), (1, 500))
"""How many shapes are kept, and how many changes are tried."""
_CONFIRMED = 2
"""The leaders of a round."""
_ITEM_WEIGHT = 0.998
"""Each block and break scales the score by this, so that none is kept that does next to nothing."""
_MIRROR_WEIGHT = 0.9999
"""Of two mirror images that do as well, the one that begins with a positive angle wins."""


class Scored(NamedTuple):
    score: float
    draft: Draft


class Search:
    """A draft's score is the narrowest of its gaps in these contests."""

    def __init__(self, experiment: Experiment, frame: Frame, contests: Sequence[Contest]) -> None:
        self._experiment, self._frame, self._contests = experiment, frame, list(contests)
        self._random = Random(experiment.seed)
        self._leaders: dict[Hashable, Scored] = {}
        self._tried: set[Draft] = set()

    def best(self, report: Report) -> Draft:
        work, done = _STARTS + sum(tries for _, tries in _ROUNDS), _STARTS
        for start in range(_STARTS):
            report(start / work)
            self._try(self._frame.drawn(self._random), _ROUNDS[0][0])
        confirmed: dict[Draft, Scored] = {}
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

    def _ranked(self) -> list[Scored]:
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
            self._leaders[shape] = Scored(score, draft)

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

    def _confirmed(self, draft: Draft, tick: Tick) -> Scored:
        if not self._estimate(draft, 0.0):
            return Scored(0.0, draft)
        group = self._group(draft)
        gaps = [contest.confirm(group, self._experiment.seed, tick).rms for contest in self._contests]
        return Scored(_weight(draft) * min(gaps) * float(schedule_of(group).measured.mean()) ** 0.5, draft)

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
