"""Plans whose studies are each fitted: which learner is true, and whether two groups differ in a parameter.

The power comes from simulated studies that share no participants, each analysed as a real one would be. A few at
several sizes say roughly where it reaches 80%. More are then simulated at that size, which may move as they come in,
until the power there is known well enough.
"""

import math
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from reachlab.models.data.recordings import Recording
from reachlab.models.errors import InputError
from reachlab.models.explore.api import planned_models
from reachlab.models.explore.people import MAX_ROWS, AllAtOnce, Cohort, simulate_people
from reachlab.models.fields import Array
from reachlab.models.fit.api import candidates_of, default_verdict, require_learning
from reachlab.models.fit.likelihood import Sample
from reachlab.models.fit.population import PopulationFit, population_fits
from reachlab.models.fit.space import freed_in, logit
from reachlab.models.fit.verdict import FEWEST_TO_TEST, LEFT_OUT, are_one_model, clear_winner, competes
from reachlab.models.fit.workers import Task, Workers
from reachlab.models.numerals import joined_with_and, shown, significant
from reachlab.models.parameters import find
from reachlab.models.plan.assumptions import Assumed, compared_parameter, simulated_groups, unknowing
from reachlab.models.plan.result import (
    ALPHA,
    ALWAYS,
    MOST,
    NO_EFFECT,
    OUT_OF_REACH,
    WANTED,
    Basis,
    Curve,
    Plan,
    SampleSize,
)
from reachlab.models.plan.windows import early_power
from reachlab.models.progress import Progress, part_of
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Group
from reachlab.models.study.view import Population
from reachlab.models.trials.schedule import schedule_of

FEWEST_STEPS = 10
"""A lane with fewer measurements says too little of a person to plan a fit."""
UNDECIDED = -1
"""The outcome of a study that has no clear winner."""
_LARGE_STUDY = 100
_DESIGN_REPEATS = 12
_IMITATED = 0.25
"""Degrees of RMS between two fits of one large study that say no more than its luck."""

STUDIES_A_REPEAT = 12
_STUDIES_A_TASK = 5
_MOST_ROUNDS = 40
_NEAR = 0.25
"""Studies count toward the power at another size by a normal weight, with this SD in the logarithm of the size."""
_PRIOR_MEAN, _PRIOR_SD = np.array([0.0, 2.5]), np.array([4.0, 1.5])
"""Of the power's log odds, and of their slope in the logarithm of the size. A t test's is about 3 near 80%."""

Judge = Callable[[tuple[Recording, ...]], int]
"""From a study's data to its outcome."""


class _LargeStudy(NamedTuple):
    """One study, for what depends on the schedule and not on the size."""

    recovery: dict[str, tuple[Array, Array]]
    """By parameter of the true learner, the true and the fitted value of each person on whom it has an effect."""
    twins: set[tuple[int, int]]
    """The places of each two learners that are one model."""
    gap: float
    """The RMS between the typical curves of the true learner and of the nearest other, where they are measured."""
    fit: PopulationFit


@dataclass(frozen=True)
class StudySource:
    """Where studies come from."""

    truth: Model
    groups: tuple[Group, ...]
    people: Population
    seed: int

    def cohorts(self, size: int, number: int) -> list[Cohort]:
        seed = self.seed, zlib.crc32(self.truth.label.encode()), size, number
        chances = (AllAtOnce(size, *seed, index) for index in range(len(self.groups)))
        return [simulate_people(each, self.truth, self.people, next(chances)) for each in self.groups]


@dataclass(eq=False)
class Studies:
    source: StudySource
    judge: Judge
    success: int
    """The outcome whose share is the power."""
    reach: range
    """The sizes that may be the answer."""
    outcomes: dict[int, list[int]] = field(default_factory=dict)
    """By size."""

    def tasks(self, size: int, count: int) -> list[Task]:
        done = len(self.outcomes.get(size, ()))
        firsts = range(done, done + count, _STUDIES_A_TASK)
        return [partial(_judged, self.source, self.judge, size, first) for first in firsts]

    def curve(self, sizes: Sequence[int]) -> Curve:
        power, low, high = expit(np.array([[0], [-1.96], [1.96]]) * (found := self._log_odds(sizes))[1] + found[0])
        if not any(self.success in each for each in self.outcomes.values()):
            power = low = np.zeros(len(sizes))
        tested = np.array(sizes) >= self.reach[0]  # there, what is certain of a smaller study holds for a larger one
        return Curve(tuple(sizes), power, np.clip(np.maximum.accumulate(low * tested), low, power), high)

    def lacking(self, size: int, enough: int) -> int:
        """The studies to add, for the power at this size to be as sure as `enough` of them make a power of 80%."""
        (log_odds,), (error,) = self._log_odds([size])
        doubtful = max(abs(log_odds) - error, 0)  # a few studies that all succeed look surer than they are
        variance = float(expit(doubtful) * expit(-doubtful))
        return math.ceil(enough * variance / (WANTED * (1 - WANTED)) - 1 / (variance * error**2))

    def _log_odds(self, sizes: Sequence[int]) -> tuple[Array, Array]:
        """With their standard errors, by a logistic regression on the studies of nearby sizes.

        A study too small to be tested follows other rules, and speaks only for its own size.
        """
        tried, at = np.array(list(self.outcomes)), np.array(sizes)[:, None]
        wins, counts = np.array([(each.count(self.success), len(each)) for each in self.outcomes.values()]).T
        apart = np.log(tried / at)
        comparable = (tried == at) | (np.minimum(tried, at) >= self.reach[0])
        weights, terms = comparable * np.exp(-((apart / _NEAR) ** 2) / 2), np.stack([apart**0, apart], axis=-1)
        line = np.zeros((len(at), 2))
        for _ in range(30):
            power = expit((terms @ line[..., None])[..., 0])
            slope = (
                np.einsum("st,stj->sj", weights * (wins - counts * power), terms) - (line - _PRIOR_MEAN) / _PRIOR_SD**2
            )
            information = np.einsum("st,stj,stk->sjk", weights * counts * power * (1 - power), terms, terms)
            covariance = np.linalg.inv(information + np.diag(_PRIOR_SD**-2))
            line += np.clip((covariance @ slope[..., None])[..., 0], -1, 1)
        return line[:, 0], np.sqrt(covariance[:, 0, 0])


def which_learner(found: Assumed, workers: Workers) -> Iterator[Plan]:
    """The plans from the first rough one to the last."""
    models, groups = found.models, tuple(filter(_can_be_fitted, found.groups))
    _require_fittable(found.groups)
    *others, last = titles = [model.title for model in models]
    left_out = [model for model in planned_models(found.study, found.settings) if not competes(model)]
    short = [group.name for group in found.groups if group not in groups]
    steps = "channel trials" if found.study.paradigm.is_force_field else "steps"
    notes = (
        *found.notes,
        *(f"{model.title} {LEFT_OUT}" for model in left_out),
        *(f"{name} has under {FEWEST_STEPS} {steps}, too few for a fit of each participant." for name in short),
    )
    aim = f"to tell {others[0]} from {last}" if len(others) == 1 else f"to tell {joined_with_and(titles)} apart"
    test = "the mixed-effects fit names the true learner as the clear winner"
    plan = replace(_empty_plan(found, aim, test, _reach_of_verdicts(len(groups) or 1)), notes=notes)
    plan = replace(plan, wins=np.zeros((len(models), len(plan.sizes), len(models))))
    if not groups:
        yield _with_early(plan, found, workers)
        return

    sources = [StudySource(truth, groups, found.people, found.seed) for truth in models]
    large = [_large_study(source, models, workers) for source in sources]
    recovery = {model.label: each.recovery for model, each in zip(models, large, strict=True) if each.recovery}
    plan = replace(plan, recovery=recovery, basis=_basis_of_verdicts(found, large))
    if twins := set.intersection(*(each.twins for each in large)):
        first, second = (titles[index] for index in min(twins))
        advice = "Leave one of the two out" if len(models) > 2 else "Choose other learners"
        answer = f"No number of participants tells {first} from {second}: they are one model on this schedule."
        plan = replace(plan, hopeless=(answer, f"{advice}, or design a schedule that parts them."), basis=None)
        if len(models) == 2:
            yield _with_early(plan, found, workers)
            return
    studies = [_verdicts(source, models, each, plan.reach) for source, each in zip(sources, large, strict=True)]
    for plan in _rounds(plan, studies, found, workers):  # noqa: B020
        yield (plan := replace(plan, wins=_wins(studies, plan)))
    yield _with_early(plan, found, workers)


def in_parameter(found: Assumed, workers: Workers) -> Iterator[Plan]:
    """The plans from the first rough one to the last."""
    _require_fittable(found.groups)
    if not all(map(_can_be_fitted, found.groups)):
        raise InputError(f"each group needs {FEWEST_STEPS} measurements for its participants' parameters to be fitted")
    (truth,), name = found.models, compared_parameter(found.study, found.settings)
    source, words = StudySource(truth, found.groups, found.people, found.seed), name.replace("_", " ")
    large = _large_study(source, [truth], workers)
    if name not in large.fit.free or not large.fit.moves[:, large.fit.free.index(name)].all():
        raise InputError(f"{words} has no effect in one of these groups, so it cannot be fitted; choose another")
    who, basis = joined_with_and([group.name for group in found.groups]), _basis_of_parameter(found, name)
    test = f"the mixed-effects fit of {truth.title} gives p < {ALPHA} for {words}, corrected for its parameters"
    plan = replace(
        _empty_plan(found, f"to find that {who} differ in {words}", test, range(2, MOST + 1)),
        basis=basis,
        recovery={truth.label: large.recovery},
        hopeless=None
        if basis.difference
        else (f"{who} do not differ in {words}, so there is nothing to find.", NO_EFFECT),
    )
    yield from _rounds(
        plan, [Studies(source, partial(_differ, unknowing([truth])[0], name), 1, plan.reach)], found, workers
    )


def participants_needed(
    lane: Group, models: Sequence[Model], people: Population, seed: int, workers: Workers
) -> list[SampleSize]:
    """For each of `models` as the true one, the participants on this lane for an 80% chance that a fit names it."""
    sizes = []
    for index, truth in enumerate(models):
        source, size = StudySource(truth, (lane,), people, seed), OUT_OF_REACH
        own = Workers.reporting(part_of(lambda share: workers.progress(share, ""), index, len(models)))
        if _can_be_fitted(lane) and not (large := _large_study(source, models, own)).twins:
            *_, size = searched([_verdicts(source, models, large, _reach_of_verdicts(1))], _DESIGN_REPEATS, own)
        sizes.append(size)
    return sizes


def _can_be_fitted(group: Group) -> bool:
    return bool(schedule_of(group).measured.sum() >= FEWEST_STEPS)


def _require_fittable(groups: Sequence[Group]) -> None:
    require_learning([Recording(each.name, each, ("",), np.zeros((1, each.steps))) for each in groups])
    if (steps := sum(group.steps for group in groups)) > (most := MAX_ROWS // 100):
        raise InputError(f"{steps:,} steps are too many to fit for a plan; the limit is {most:,}, so hide some groups")


def _reach_of_verdicts(groups: int) -> range:
    """A verdict on fewer than six people speaks only for them, and so is never the answer."""
    return range(max(math.ceil(FEWEST_TO_TEST / groups), 2), min(max(2 * MOST // groups, ALWAYS[-1]), MOST) + 1)


def _empty_plan(found: Assumed, aim: str, test: str, reach: range) -> Plan:
    sizes = tuple(sorted({*ALWAYS, found.people.participants, reach[0]}))
    curves = {model.label: Curve(sizes, *np.zeros((3, len(sizes)))) for model in found.models}
    planned, people = found.people.participants, found.people
    return Plan(found.shown, aim, test, planned, reach, OUT_OF_REACH, curves, "", None, people, notes=found.notes)


def _rounds(plan: Plan, studies: Sequence[Studies], found: Assumed, workers: Workers) -> Iterator[Plan]:
    settings, usual = found.settings, plan.sizes
    for size in searched(
        studies, settings.repeats, workers, usual, [settings.participants] if settings.participants else []
    ):
        size = OUT_OF_REACH if plan.hopeless else size
        sizes = sorted(
            {*studies[0].outcomes, *([size.needed] if size.needed else [])} - _crowding(studies, usual, size)
        )
        count = sum(len(outcomes) for each in studies for outcomes in each.outcomes.values())
        yield replace(
            plan,
            size=size,
            curves={each.source.truth.label: each.curve(sizes) for each in studies},
            method=f"The power comes from {count:,} simulated studies, each fitted in full (seed {found.seed}).",
        )
        if plan.hopeless:
            return


def _crowding(studies: Sequence[Studies], usual: Sequence[int], size: SampleSize) -> set[int]:
    """The sizes that the search only passed on its way to the answer."""
    return {each for each in studies[0].outcomes if size.needed and 0 < abs(math.log(each / size.needed)) < 0.3} - {
        *usual
    }


def _with_early(plan: Plan, found: Assumed, workers: Workers) -> Plan:
    with suppress(InputError):  # where nothing is measured early in a last block
        if len(found.groups) > 1:
            quiet = replace(workers, progress=lambda _, stage: workers.progress(1, stage))
            return replace(plan, early=np.array([early_power(found, each, plan.sizes, quiet) for each in found.models]))
    return plan


def _large_study(source: StudySource, models: Sequence[Model], workers: Workers) -> _LargeStudy:
    cohorts = source.cohorts(max(_LARGE_STUDY // len(source.groups), 2), 2**31)
    quiet = replace(workers, progress=lambda _, stage: workers.progress(0, stage))
    stage = f"{source.truth.label}: fitting a large study"
    fits = default_verdict(unknowing(models), _recordings_of(cohorts), quiet, stage).entrants
    fit, true = fits[models.index(source.truth)], np.concatenate([each.parameters for each in cohorts])
    moved = np.repeat(fit.moves, len(cohorts[0].hand), axis=0).T
    recovery = {name: (true[name][own], fit.own[name][own]) for name, own in zip(fit.free, moved, strict=True)}
    twins = {(a, b) for a, b in combinations(range(len(fits)), 2) if are_one_model(fits[a], fits[b])}

    def gap_to(rival: PopulationFit) -> float:
        parts = zip(fit.sample.by_recording((fit.typical_curves - rival.typical_curves)[:, 0]), cohorts, strict=True)
        return float(np.sqrt(np.mean(np.concatenate([apart[np.isfinite(each.hand)] for apart, each in parts]) ** 2)))

    return _LargeStudy(recovery, twins, min((gap_to(each) for each in fits if each is not fit), default=0), fit)


def _verdicts(source: StudySource, models: Sequence[Model], large: _LargeStudy, reach: range) -> Studies:
    judge = partial(_winner, unknowing(models), {index for pair in large.twins for index in pair})
    return Studies(source, judge, models.index(source.truth), reach)


def _winner(models: Sequence[Model], twins: set[int], recordings: tuple[Recording, ...]) -> int:
    """The place of a study's clear winner. Which learners are one model was asked once, of a large study."""
    verdict = default_verdict(models, recordings, Workers())
    best = clear_winner(np.array([each.evidence for each in verdict.entrants]), verdict.baseline.evidence)
    return UNDECIDED if best is None or best in twins or verdict.unconverged else best


def _differ(model: Model, name: str, recordings: tuple[Recording, ...]) -> int:
    (fit,) = population_fits(candidates_of([model], {}, freed_in(recordings)), Sample(recordings), Workers())
    return any(each.p < ALPHA for each in fit.differences if each.parameter == name)


def _wins(studies: Sequence[Studies], plan: Plan) -> Array:
    """The true learner has its power, and the others share the rest as they did in the studies of the nearest size."""
    wins = np.zeros((len(studies), len(plan.sizes), len(studies)))
    for true, (each, power) in enumerate(zip(studies, plan.power, strict=True)):
        for index, size in enumerate(plan.sizes):
            outcomes = np.array(each.outcomes[min(each.outcomes, key=lambda tried: abs(tried - size))])
            failed = np.bincount(outcomes[outcomes != true] - UNDECIDED, minlength=len(studies) + 1)
            wins[true, index] = (1 - power[index]) * failed[1:] / max(failed.sum(), 1)
        wins[true, :, true] = power
    return wins


def _basis_of_verdicts(found: Assumed, large: Sequence[_LargeStudy]) -> Basis:
    """The narrowest gap of a learner that the others do not imitate."""
    paradigm, gaps = found.study.paradigm, [each.gap for each in large]
    gap = min((each for each in gaps if each > _IMITATED * paradigm.scale), default=max(gaps))
    source, noise = f"simulated from {found.models[gaps.index(gap)].title}", found.people.noise
    effect_size, sd_from = gap / noise if noise else None, found.source_of("noise")
    text = (
        f"This rests on a difference of {paradigm.amount(gap, 2)} RMS between the fitted curves ({source}) and an "
        f"SD of {paradigm.amount(noise, 2)} on each step ({sd_from})"
    )
    text += "." if effect_size is None else f": an effect size of {shown(effect_size, 2)} a step."
    return Basis(gap, source, noise, sd_from, effect_size, text)


def _basis_of_parameter(found: Assumed, name: str) -> Basis:
    parameter, effect = find(found.models[0].learner.parameters, name), found.settings.effect
    first, second = values = found.values(name)
    apart = float(np.ptp(logit((np.array(values) - parameter.low) / (parameter.high - parameter.low))))
    sd, sd_from = found.people.spreads.get(name, found.people.spread), found.source_of("spread")
    if effect:
        source = f"stated as a {effect.kind} of {significant(effect.size)}"
    else:
        own = [
            each.parameters.get(found.models[0].label, {}).get(name)
            for each in simulated_groups(found.study, found.settings)
        ]
        source = "from the fit of the pilot" if found.piloted and own[0] == own[1] else "as the groups are set"
    text = (
        f"This rests on a {parameter.words} of {significant(first, 3)} against {significant(second, 3)} ({source}), "
        f"a difference of {shown(apart, 2)} in log odds, and an SD of {shown(sd, 2)} between people ({sd_from})"
    )
    text += f": an effect size of d = {shown(apart / sd, 2)}, before the noise of the fit." if sd else "."
    return Basis(first - second, source, sd, sd_from, apart / sd if sd else None, text)


def _recordings_of(cohorts: Sequence[Cohort]) -> tuple[Recording, ...]:
    return tuple(Recording(each.group.name, each.group, ("",) * len(each.hand), each.hand) for each in cohorts)


def _judged(source: StudySource, judge: Judge, size: int, first: int, report: Progress) -> Array:
    outcomes = []
    for done in range(_STUDIES_A_TASK):
        report(done / _STUDIES_A_TASK)
        outcomes.append(judge(_recordings_of(source.cohorts(size, first + done))))
    return np.array(outcomes, float)


def _sample_size(found: Sequence[Studies]) -> SampleSize:
    """For all of these at once, among the sizes up to the largest that was tried."""
    largest = min(max(each.outcomes) for each in found)
    sizes = [size for size in found[0].reach if size <= largest]
    return SampleSize.of(*(each.curve(sizes) for each in found))


def searched(
    found: Sequence[Studies], repeats: int, workers: Workers, also: Collection[int] = (), surely: Collection[int] = ()
) -> Iterator[SampleSize]:
    """Simulates studies, and yields the answer after each round. The last is final.

    There are `also` a few studies of some other sizes, and as many as at the answer where the power is `surely` wanted.
    """
    reach, few, enough = found[0].reach, max(repeats // 4, _STUDIES_A_TASK), STUDIES_A_REPEAT * repeats
    wanted = [(each, size, few) for size in sorted({reach[0], *also, *surely}) for each in found]
    done, expected = 0, 1.3 * enough + few * len(wanted)
    for number in range(1, _MOST_ROUNDS + 1):
        tasks = [(each, size, task) for each, size, count in wanted for task in each.tasks(size, count)]
        count = _STUDIES_A_TASK * len(tasks)
        progress = partial(_progress, workers, done / expected, count / expected)
        stage = f"{found[0].source.truth.label}: simulating studies, round {number}"
        results = replace(workers, progress=progress).run(stage, [task for *_, task in tasks])
        for (each, size, _), outcomes in zip(tasks, results, strict=True):
            each.outcomes.setdefault(size, []).extend(outcomes.astype(int).tolist())
        done += count
        yield (answer := _sample_size(found))

        largest = min(max(each.outcomes) for each in found)
        if not answer.needed and largest < reach[-1]:
            wanted = [(each, min(2 * largest, reach[-1]), few) for each in found]
            continue
        sizes = {*surely, *([answer.needed or reach[-1]] if answer.needed or answer.fewest else [])}
        lacks = [(each, size, each.lacking(size, enough)) for size in sorted(sizes) for each in found]
        if not (wanted := [(each, size, min(count, number * repeats)) for each, size, count in lacks if count > 0]):
            return


def _progress(workers: Workers, before: float, part: float, share: float, stage: str) -> None:
    """How many rounds it will take is not known, so past the expected number of studies the bar only creeps."""
    done = before + part * share
    workers.progress(done if done < 0.8 else 1 - 0.2 * math.exp(4 - 5 * done), stage)
