"""Planning a study: how many participants tell learners apart, or show a difference between groups.

A small pool of simulated people gives a first answer. The pool then grows until it holds `repeats` studies of that
size, so that the answer is at least as sure as that many separate studies would make it.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from reachlab.models.analysis.participants import Participants
from reachlab.models.analysis.plan import Plan
from reachlab.models.analysis.pools import Pool
from reachlab.models.analysis.power import LADDER, MOST, Studies
from reachlab.models.analysis.questions import UNDECIDED, Contrast, InParameter, InWindow, twins_in, verdicts
from reachlab.models.data.recordings import Recording
from reachlab.models.errors import InputError
from reachlab.models.fitting.fits import require_learning
from reachlab.models.fitting.verdict import FEWEST_TO_TEST
from reachlab.models.fitting.workers import Workers
from reachlab.models.study.batches import batch_of
from reachlab.models.study.experiment import Model
from reachlab.models.study.group_values import model_in
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study

FEWEST_STEPS = 10
"""A shorter lane says too little of a person to plan a fit."""
_FIRST_POOL, _LARGEST_POOL, _WINDOW_POOL = 5, 50, 250
"""People for each repeat: in all groups together, and for a window in each group."""
_MOST_STEPS = 50_000_000
"""Over all the people of a pool."""
_WORTH_A_LARGER_POOL = 0.3
"""The power, at the most participants, from which a small pool may have missed an answer."""
_ENOUGH_FOR_RECOVERY = 100
"""Participants a group, where they are fitted for nothing else."""
_ALWAYS = (4, 8, 16, 32)
"""The sizes that every plan reports."""


@dataclass(frozen=True)
class Setting:
    groups: tuple[Group, ...]
    people: Participants
    repeats: int = 40
    seed: int = 0

    @property
    def studies(self) -> int:
        """How many are drawn from a pool at each size."""
        return min(max(5 * self.repeats, 100), 2_000)

    def reach(self, contrast: Contrast | None) -> range:
        """A verdict on fewer than six people speaks only for them, and so is never the answer."""
        if contrast:
            return range(2, MOST + 1)
        count = len(self.groups)
        return range(max(math.ceil(FEWEST_TO_TEST / count), 2), min(max(2 * MOST // count, _ALWAYS[-1]), MOST) + 1)


def participants_needed(
    lane: Group,
    models: Sequence[Model],
    people: Participants | None = None,
    seed: int = 0,
    workers: Workers | None = None,
) -> list[int | None]:
    """For each of `models` as the true one, the participants on this lane for an 80% chance that a fit names it.

    None if 200 would not do.
    """
    setting = Setting((lane,), people or Participants(), seed=seed)
    if lane.steps < FEWEST_STEPS:
        return [None] * len(models)
    reach = setting.reach(None)
    *_, found = _rounds(_pools(models, setting), verdicts, setting, reach, workers or Workers())
    return [each.needed(reach[0], reach[-1]) for each in found]


def plan_of(study: Study, setting: Setting, participants: int, contrast: Contrast | None, workers: Workers) -> Plan:
    """Simulate people from each of the study's models in turn. `workers.preview` is given each earlier answer."""
    require_learning([Recording(each.name, each, ("",), np.zeros((1, each.steps))) for each in setting.groups])
    fitted = replace(setting, groups=tuple(each for each in setting.groups if each.steps >= FEWEST_STEPS))
    planner = _Planner(study, setting, fitted, participants, workers)
    if isinstance(contrast, InWindow):
        plans = planner.window(contrast)
    else:
        plans = planner.parameter(contrast) if contrast else planner.learners()
    for plan in plans:
        if workers.preview and plan.needed:  # that no number will do is too much to say of a small pool
            workers.preview(plan)
    return plan


@dataclass(frozen=True)
class _Planner:
    """Each question yields plans, from the first rough one to the last."""

    study: Study
    setting: Setting
    fitted: Setting
    """With only those groups whose participants have enough steps for a fit of their own."""
    participants: int
    workers: Workers

    def learners(self) -> Iterator[Plan]:
        models, groups, reach = self.study.models, self.setting.groups, self.setting.reach(None)
        early = []
        if len(groups) > 1:
            early = [self._in_window(InWindow((groups[0], groups[1])), model, 25)[0] for model in models]
        if self.fitted.groups:
            pools, reach = _pools(models, self.fitted), self.fitted.reach(None)
            rounds = _rounds(pools, verdicts, self.fitted, reach, self.workers)
        else:
            undecided = Studies(lambda studies: np.full(len(studies), UNDECIDED), 0, 1, 10**6, 100, 0)
            pools, rounds = [], iter([[undecided] * len(models)])
        for found in rounds:
            plan = self._plan(found, reach, pools)
            named = np.array([[each.outcomes(size) for size in plan.sizes] for each in found])
            yield replace(
                plan,
                wins=np.mean(named[..., None] == np.arange(len(models)), axis=2),
                detected=np.array([each.curve(plan.sizes).power for each in early]) if early else None,
                twins=tuple(sorted(set.intersection(*(set(twins_in(pool)) for pool in pools)))) if pools else (),
            )

    def window(self, contrast: InWindow) -> Iterator[Plan]:
        (truth,), reach = self.study.models, self.setting.reach(contrast)
        studies, difference = self._in_window(contrast, truth, _WINDOW_POOL)
        first, second = ((group.sequence, model_in(group, truth)) for group in contrast.groups)
        plan = _contrasted(self._plan([studies], reach, []), contrast, 0.0 if first == second else difference)
        yield plan
        if self.fitted.groups:
            (pool,) = _pools([truth], self.fitted)
            pool.grow(min(_pool_size(self.fitted, _FIRST_POOL), _ENOUGH_FOR_RECOVERY), self.workers)
            yield replace(plan, recovery={truth.label: pool.recovery()})

    def parameter(self, contrast: InParameter) -> Iterator[Plan]:
        if self.fitted != self.setting:
            raise InputError(f"each group needs {FEWEST_STEPS} steps for its participants' parameters to be fitted")
        pools, reach = _pools(self.study.models, self.setting), self.setting.reach(contrast)
        first, second = (batch_of(model_in(group, pools[0].truth), {})[contrast.name] for group in contrast.groups)
        for found in _rounds(pools, contrast.studies, self.setting, reach, self.workers):
            yield _contrasted(self._plan(found, reach, pools), contrast, float(first - second))

    def _in_window(self, contrast: InWindow, truth: Model, people_a_repeat: int) -> tuple[Studies, float]:
        """The studies, and the true difference. They need no fits, so there can be many more of them."""
        setting = self.setting
        size = people_a_repeat * setting.repeats
        means = contrast.measured(truth, setting.people, size, setting.seed, self.workers)
        studies = contrast.studies(means, min(max(size // 3, 100), 5_000), setting.seed)
        return studies, float(means[0].mean() - means[1].mean())

    def _plan(self, found: list[Studies], reach: range, pools: Sequence[Pool]) -> Plan:
        needed = _needed(found, reach)
        last = max(_ALWAYS[-1], self.participants, min(3 * (needed or MOST), reach[-1]))
        sizes = {*_ALWAYS, self.participants, needed or reach[-1], *(n for n in LADDER if n in reach and n <= last)}
        curves = {m.label: each.curve(sorted(sizes)) for m, each in zip(self.study.models, found, strict=True)}
        recovery = {pool.truth.label: own for pool in pools if (own := pool.recovery())}
        short = [group.name for group in self.setting.groups if group not in self.fitted.groups]
        notes = tuple(
            f"{name} has under {FEWEST_STEPS} steps, too few for a fit of each participant." for name in short
        )
        setting = self.setting
        return Plan(
            self.study, setting.people, self.participants, setting.repeats, reach, needed, curves, recovery, notes=notes
        )


def _contrasted(plan: Plan, contrast: Contrast, difference: float) -> Plan:
    """The plan as one of a difference between groups. Where there is none, finding one is no success."""
    needed = plan.needed if difference else None
    return replace(plan, contrast=contrast, difference=difference, needed=needed, detected=plan.power)


def _pools(models: Sequence[Model], setting: Setting) -> list[Pool]:
    return [Pool(truth, setting.groups, tuple(models), setting.people, setting.seed) for truth in models]


def _pool_size(setting: Setting, people_a_repeat: float) -> int:
    """The participants in each group of a pool."""
    steps = sum(group.steps for group in setting.groups)
    if 10 * steps > _MOST_STEPS:
        raise InputError(
            f"{steps:,} steps are too many to plan; the limit is {_MOST_STEPS // 10:,}, so hide some groups"
        )
    return min(math.ceil(people_a_repeat * setting.repeats / len(setting.groups)), _MOST_STEPS // steps)


def _rounds(
    pools: Sequence[Pool], draw: Callable[[Pool, int], Studies], setting: Setting, reach: range, workers: Workers
) -> Iterator[list[Studies]]:
    """The studies of each pool: from a glimpse if someone is watching, then a small pool, then a larger if need be."""
    found: dict[int, Studies] = {}

    def grown(sizes: list[int], count: int) -> Iterator[list[Studies]]:
        growing = [index for index, pool in enumerate(pools) if pool.size < sizes[index] or index not in found]
        for done, index in enumerate(growing):
            pools[index].grow(sizes[index], _sharing(workers, done, len(growing)))
            studies = draw(pools[index], count)
            found[index] = replace(studies, report=lambda share: workers.progress(share, "analysing the studies"))
        if growing:
            yield list(found.values())

    if workers.preview:
        yield from grown([_pool_size(setting, 1)] * len(pools), setting.studies // 4)
        found.clear()
    yield from grown([_pool_size(setting, _FIRST_POOL)] * len(pools), setting.studies)
    yield from grown([_pool_size(setting, _people_a_repeat(each, reach)) for each in found.values()], setting.studies)


def _people_a_repeat(studies: Studies, reach: range) -> int:
    if needed := studies.needed(reach[0], reach[-1]):
        return min(needed * studies.groups, _LARGEST_POOL)
    return _LARGEST_POOL if studies.power(reach[-1]) >= _WORTH_A_LARGER_POOL else 0


def _needed(found: Sequence[Studies], reach: range) -> int | None:
    """The smallest size that is enough whichever learner is true."""
    size = reach[0]
    while True:
        sizes = [each.needed(size, reach[-1]) or math.inf for each in found]
        if max(sizes) in (size, math.inf):
            return size if max(sizes) == size else None
        size = int(max(sizes))


def _sharing(workers: Workers, index: int, count: int) -> Workers:
    """Workers whose progress is one of `count` equal parts of the whole."""
    return replace(workers, progress=lambda share, stage: workers.progress((index + share) / count, stage))
