"""Plans for a window: between two groups, or between two windows of the same people.

The power of a t test follows from a difference and its scatter. A pilot shows both, so no learner need stand between.
Without one, they are those of some thousands of simulated people.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv, nctdtr, ndtr, stdtrit

from reachlab.models.data.recordings import Data, mean_of
from reachlab.models.data.summaries.estimates import between_groups, within_participants
from reachlab.models.data.summaries.groups import PooledGroup
from reachlab.models.data.summaries.summary import summary_of
from reachlab.models.errors import InputError, quoted
from reachlab.models.explore.people import AllAtOnce, simulate_same_people
from reachlab.models.fields import Array
from reachlab.models.fit.workers import Workers
from reachlab.models.learners.learner import Learner
from reachlab.models.numerals import joined_with_and, shown, significant
from reachlab.models.paradigms import Paradigm
from reachlab.models.plan.assumptions import (
    Assumed,
    assumed,
    people_of,
    require_same_paradigm,
    require_same_steps,
    simulated_groups,
)
from reachlab.models.plan.result import (
    ALPHA,
    ALWAYS,
    MOST,
    NO_EFFECT,
    OUT_OF_REACH,
    PILOT,
    WANTED,
    Basis,
    Curve,
    Plan,
    SampleSize,
)
from reachlab.models.progress import Progress
from reachlab.models.study.edits.places import changed
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study
from reachlab.models.study.view import PlanSettings, Population, Span
from reachlab.models.trials.measures import WINDOW, signed
from reachlab.models.trials.schedule import Schedule, schedule_of

_REACH = range(2, MOST + 1)
_LADDER = (2, 3, 6, 12, 24, 48, 64, 100, 140, MOST)
_PEOPLE_A_REPEAT = 75
_STEPS_A_TASK, _MOST_STEPS = 200_000, 50_000_000
_TASKS_KEPT = 32
"""About 100 MB at most, which holds the usual number of people on lanes of up to 2,000 steps."""
_QUANTILES = (np.arange(16) + 0.5) / 16
_FEWEST_IN_A_PILOT = 3
_ROUNDING = 1e-9


@dataclass(frozen=True)
class _Window:
    """Some steps, in which each participant has a mean."""

    steps: Span | None = None
    """None is the error early in the last block."""

    @property
    def written(self) -> str:
        first, last = self.steps or (0, 0)
        if last == -1 and first < last:
            return f"the last {-first:,} steps"
        return (f"step {first}" if first == last else f"steps {first} to {last}").replace("-", "−")

    def measure(self, paradigm: Paradigm) -> str:
        if self.steps:
            return f"the {paradigm.measure} {'at' if self.steps[0] == self.steps[1] else 'over'} {self.written}"
        steps = "channel trials" if paradigm.is_force_field else "steps"
        return f"the error over the first {WINDOW} {steps} of their last block"

    def means(self, hand: Array, schedule: Schedule, whose: str) -> Array:
        """Each participant's, and NaN for one who has no measurement there. A window that no one has is refused."""
        paradigm = schedule.paradigm
        if self.steps:
            first, last = (step - 1 if step >= 0 else len(schedule) + step for step in self.steps)
            if not 0 <= first <= last < len(schedule):
                within = f"the {len(schedule):,} steps of {whose}"
                raise InputError(f"{self.written} must run forwards, and lie within {within}", ["window"])
            values = hand[:, first : last + 1]
        else:
            values = signed(schedule.steps["rotation"] - paradigm.sign * hand, schedule, -1)
            early = np.isfinite(values).cumsum(axis=1) <= WINDOW
            values = np.where(early, values, np.nan) if paradigm.is_force_field else values[:, :WINDOW]
        if not np.isfinite(values).any():
            lacking = "no channel trial" if paradigm.is_force_field else "no measurement"
            where = self.written if self.steps else "its last block"
            raise InputError(f"{whose} has {lacking} in {where}; choose other steps", ["window"])
        return mean_of(values, axis=1)

    def perturbation_in(self, schedule: Schedule, whose: str) -> float:
        """Its mean size there. Early in a block, that is the error of a hand that stays at 0."""
        sizes = np.abs(schedule.steps["rotation"]) * bool(self.steps)
        return float(abs(self.means(sizes[None], schedule, whose)[0]))

    def require_in(self, group: Group) -> None:
        schedule = schedule_of(group)
        self.means(np.where(schedule.measured, 0.0, np.nan)[None], schedule, quoted(group.name))


class Scatter(NamedTuple):
    """What a t test's power follows from."""

    first: float
    difference: float
    """The first mean minus the second."""
    sds: tuple[float, ...]
    """Of each group, or the one of people's own differences."""

    @classmethod
    def of(cls, first: Array, second: Array, paired: bool) -> "Scatter":
        if paired:
            both = np.isfinite(first - second)
            first, second = first[both], second[both]
        sds = (float(np.nanstd(each, ddof=1)) for each in ([first - second] if paired else [first, second]))
        return cls(float(np.nanmean(first)), float(np.nanmean(first) - np.nanmean(second)), tuple(sds))

    @property
    def sd(self) -> float:
        return float(np.sqrt(np.mean(np.square(self.sds))))

    def power(self, sizes: Sequence[int], stretched: float = 1.0) -> Array:
        """Of the paired test or of Welch's, for normal scatter, with the effect `stretched` by a factor.

        Given the share of the groups' chi-squares that is the first's, which has a beta distribution, Welch's statistic
        is a scaled noncentral t with known degrees of freedom. The power is the mean over that share.
        """
        size = np.maximum(np.array(sizes, float), 2)[:, None]
        variances = np.maximum(np.square(self.sds), (_ROUNDING * max(abs(self.difference), _ROUNDING)) ** 2)
        shift = np.minimum(stretched * abs(self.difference) * np.sqrt(size / variances.sum()), 1e3)
        freedom = len(variances) * (size - 1)
        if len(variances) == 1:
            critical = stdtrit(freedom, 1 - ALPHA / 2)
        else:
            share = betaincinv(freedom / 4, freedom / 4, _QUANTILES)
            first, second = variances[0] * share, variances[1] * (1 - share)
            welch = (size - 1) * (first + second) ** 2 / (first**2 + second**2)
            critical = stdtrit(welch, 1 - ALPHA / 2) * np.sqrt(2 * (first + second) / variances.sum())
        missed = nctdtr(freedom, shift, critical) - np.nan_to_num(nctdtr(freedom, shift, -critical))
        missed = np.where(np.isnan(missed), ndtr(critical - shift), missed)  # far in its tail, the series gives up
        return np.where(np.array(sizes) > 1, 1 - missed.mean(axis=1), 0)

    def needed(self, stretched: float = 1.0) -> int | None:
        index = bisect_left(_REACH, True, key=lambda size: self.power([size], stretched)[0] >= WANTED)
        return _REACH[index] if index < len(_REACH) else None


class _Sources(NamedTuple):
    """A plan's scatter, and what it was taken from."""

    scatter: Scatter
    names: Sequence[str]
    difference_from: str
    sd_from: str
    doubt: float = 0.0
    """The half-width of the effect's 95% interval from simulating, as a share of the effect."""
    simulated: Assumed | None = None
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Sample:
    """Some simulated people, who do every lane."""

    groups: tuple[Group, ...]
    truth: Model = field(hash=False)
    learner: Learner
    """A name may be registered again for another."""
    people: Population = field(hash=False)
    count: int
    seed: tuple[int, int]


def _windows_of(settings: PlanSettings) -> list[_Window]:
    return [_Window(each) for each in settings.windows] if settings.question == "change" else [_Window(settings.window)]


def pilot_groups(study: Study, settings: PlanSettings, pilot: Data) -> list[str]:
    """The groups of the pilot that are compared. There are none if it lacks them, or if the study's were chosen."""
    names, count = [name or "Data" for name in pilot.groups], 1 if settings.question == "change" else 2
    own = [group.name for group in study.visible_groups]
    lanes = {group.name for group in study.groups}
    if lanes.difference(names).intersection(settings.groups) and settings.groups[0] in lanes:
        return []
    chosen = [name for name in dict.fromkeys([*settings.groups, *own, *names]) if name in names]
    return chosen[:count] if len(chosen) >= count else []


def in_window(study: Study, settings: PlanSettings, pilot: Data | None, workers: Workers) -> Plan:
    """The plan for the question "window" or "change"."""
    paired, windows, paradigm = settings.question == "change", _windows_of(settings), study.paradigm
    if paired and windows[0] == windows[1]:
        raise InputError("the two are the same; give two windows that differ", ["window"])
    found = _from_pilot(study, settings, pilot, workers) if pilot else _simulated(study, settings, None, workers)
    scatter, effect = found.scatter, settings.effect
    if effect and not effect.parameter:
        scatter = scatter._replace(difference=scatter.first - effect.applied_to(scatter.first))
        ratio = f"stated as a ratio: the second is {significant(effect.size)} times {paradigm.amount(scatter.first)}"
        found = found._replace(scatter=scatter, difference_from=ratio if effect.kind == "ratio" else "as stated")
    if paired:
        what = f"the {paradigm.measure} of {found.names[0]}"
        where = f"between {windows[0].written} and {windows[1].written}"
        aim, same = f"to find that {what} changes {where}", f"The{what[3:]} does not change {where}"
    else:
        who, what = joined_with_and(found.names), windows[0].measure(paradigm)
        aim, same = f"to find that {who} differ in {what}", f"{who} do not differ in {what}"

    nothing = abs(scatter.difference) < _ROUNDING * paradigm.scale
    factors = (1, 1 + found.doubt, 1 - found.doubt)
    size = OUT_OF_REACH if nothing else SampleSize(*map(scatter.needed, factors))
    planned = people_of(study, settings).participants
    last = max(ALWAYS[-1], planned, 3 * (size.needed or MOST))
    sizes = tuple(sorted({*ALWAYS, planned, size.needed or MOST, *(each for each in _LADDER if each <= last)}))
    power, high, low = (scatter.power(sizes, factor) for factor in factors)
    test, simulated = "the paired t test" if paired else "Welch's test", found.simulated
    return Plan(
        simulated.shown if simulated else changed(study, view=changed(study.view, page="plan", plan=settings)),
        aim,
        f"{test} of the participants' means gives p < {ALPHA}, two-sided",
        planned,
        _REACH,
        size,
        {simulated.models[0].label if simulated and not pilot else PILOT: Curve(sizes, power, low, high)},
        f"The power is that of {test} for normal scatter with these values.",
        _basis(found, paradigm),
        simulated.people if simulated and not pilot else None,
        (f"{same}, so there is nothing to find.", NO_EFFECT) if nothing else None,
        notes=found.notes,
    )


def early_power(found: Assumed, truth: Model, sizes: Sequence[int], workers: Workers) -> Array:
    """To find that the first two groups differ in their early error."""
    two = replace(found, models=(truth,), groups=found.groups[:2])
    first, second = _simulated_means(two, [_Window()], workers)
    return Scatter.of(first, second, paired=False).power(sizes)


def _basis(found: _Sources, paradigm: Paradigm) -> Basis:
    scatter, amount = found.scatter, paradigm.amount
    effect_size = abs(scatter.difference) / scatter.sd if scatter.sd > _ROUNDING * paradigm.scale else None
    sds = list(dict.fromkeys(amount(each, 2) for each in scatter.sds))
    spread = f"SDs of {' and '.join(sds)}" if len(sds) > 1 else f"an SD of {sds[0]}"
    paired = len(scatter.sds) == 1
    size = "" if effect_size is None else f": an effect size of {'dz' if paired else 'd'} = {shown(effect_size, 2)}"
    text = (
        f"This rests on a difference of {amount(abs(scatter.difference), 2)} ({found.difference_from}) and {spread} "
        f"{'in that difference ' * paired}between people ({found.sd_from}){size}."
    )
    return Basis(scatter.difference, found.difference_from, scatter.sd, found.sd_from, effect_size, text)


def _simulated(study: Study, settings: PlanSettings, pilot: Data | None, workers: Workers) -> _Sources:
    found = assumed(study, settings, pilot, workers)
    first, second = _simulated_means(found, _windows_of(settings), workers)
    scatter, effect, paired = (
        Scatter.of(first, second, settings.question == "change"),
        settings.effect,
        len(found.groups) == 1,
    )
    source = f"simulated from {found.models[0].title}" + (", fitted to the pilot" if pilot else "")
    if effect and effect.parameter and not paired:
        values = " and ".join(significant(each, 3) for each in found.values(effect.parameter))
        source += f", with a {effect.parameter.replace('_', ' ')} of {values}"
    by_source: dict[str, list[str]] = {}
    for key, words in {"noise": "motor noise", "planning_noise": "planning noise", "spread": "spread"}.items():
        by_source.setdefault(found.source_of(key), []).append(words)
    sd_from = "simulated; " + "; ".join(f"{joined_with_and(words)} {origin}" for origin, words in by_source.items())
    names = [group.name for group in found.groups]
    return _Sources(scatter, names, source, sd_from, 1.96 / math.sqrt(len(first)), found, found.notes)


def _simulated_means(found: Assumed, windows: Sequence[_Window], workers: Workers) -> Array:
    """(2, people). The same people do both lanes, so that the difference of their means has next to no error."""
    for group in found.groups:
        for window in windows:
            window.require_in(group)
    steps, truth = max(group.steps for group in found.groups), found.models[0]
    pairs = max(min(_PEOPLE_A_REPEAT * found.settings.repeats, _MOST_STEPS // steps) // 2, 10)
    parts = min(math.ceil(2 * pairs * steps / _STEPS_A_TASK), pairs)
    people = found.people.model_copy(update={"participants": 1})  # the planned size has no part in who they are
    sample = partial(_Sample, found.groups, truth, truth.learner, people, 2 * math.ceil(pairs / parts))
    tasks = [partial(_means_of, sample((found.seed, part)), windows) for part in range(parts)]
    return np.hstack(workers.run(f"{truth.label}: simulating the window", tasks))


def _means_of(sample: _Sample, windows: Sequence[_Window], _report: Progress) -> Array:
    hands = zip(sample.groups, _hands_of(sample), strict=True)
    return np.array([each.means(hand, schedule_of(group), "") for group, hand in hands for each in windows])


@lru_cache(maxsize=_TASKS_KEPT)
def _hands_of(sample: _Sample) -> list[Array]:
    """They are kept, so that another window, planned size or effect in the measure needs no new simulation."""
    chance = AllAtOnce(sample.count, *sample.seed, mirrored=True)
    return [each.hand for each in simulate_same_people(sample.groups, sample.truth, sample.people, chance)]


def _from_pilot(study: Study, settings: PlanSettings, pilot: Data, workers: Workers) -> _Sources:
    """The scatter is always the pilot's. A learner gives the difference only where the pilot does not show it."""
    require_same_paradigm(study, pilot)
    paired, effect, summary = settings.question == "change", settings.effect, summary_of(pilot, {})
    pools, names = {pool.name: pool for pool in summary.pools}, pilot_groups(study, settings, pilot)
    notes = [note for note in summary.notes if "opposite" in note]
    if any(getattr(settings, key) is not None for key in ("noise", "planning_noise", "spread")):
        notes.append("The scatter is the pilot's, so the noise and spread that were set do not enter it.")
    if names:
        means = [_pilot_means(pools[name], window) for name in names for window in _windows_of(settings)]
        scatter, counts = Scatter.of(means[0], means[1], paired), [int(np.isfinite(each).sum()) for each in means]
        sd_from = f"from the pilot's {min(counts) if paired else ' and '.join(map(str, counts))} participants"
        if not effect:
            tested = (within_participants if paired else between_groups)(means[0], means[1])
            ends = sorted(np.sign(scatter.difference) * np.array([tested.low, tested.high]))
            interval = " to ".join(pilot.paradigm.amount(end) for end in ends)
            notes.append(f"The pilot's difference has a 95% interval of {interval}.")
    else:
        require_same_steps(study, pilot)
        means = [np.array([_pilot_means(pool, each) for each in _windows_of(settings)]) for pool in pools.values()]
        scatter = _pooled([each[0] - each[1] if paired else each[0] for each in means], means, paired)
        sd_from = f"from the pilot's {sum(np.isfinite(each).all(axis=0).sum() for each in means):,} participants"
        notes += _unlike_the_pilot(simulated_groups(study, settings), _windows_of(settings), list(pools.values()))
    if (effect and effect.parameter and not paired) or not (effect or names):
        found = _simulated(study, changed(settings, groups=names or settings.groups), pilot, workers)
        scatter = scatter._replace(difference=found.scatter.difference)
        return found._replace(scatter=scatter, sd_from=sd_from, doubt=0.0, notes=tuple(notes))
    names = names or [group.name for group in simulated_groups(study, settings)]
    return _Sources(scatter, names, "from the pilot", sd_from, notes=tuple(notes))


def _unlike_the_pilot(groups: Sequence[Group], windows: Sequence[_Window], pools: Sequence[PooledGroup]) -> list[str]:
    """Says so if the pilot's people, whose scatter is taken, met a perturbation of another size in a window."""
    for group, window in product(groups, windows):
        ours = window.perturbation_in(schedule_of(group), quoted(group.name))
        theirs = min((window.perturbation_in(pool.schedule, "") for pool in pools), key=lambda each: abs(each - ours))
        if not math.isclose(ours, theirs, rel_tol=0.1):
            amount, where = group.paradigm.amount, window.written if window.steps else "the last block"
            return [
                f"In {where} the perturbation is {amount(ours)} for {group.name}, and was {amount(theirs)} in the"
                " pilot, whose scatter may not carry over."
            ]
    return []


def _pooled(tested: Sequence[Array], means: Sequence[Array], paired: bool) -> Scatter:
    """The SD within the pilot's groups, for groups that it does not have."""
    values = [each[np.isfinite(each)] for each in tested]
    sd = math.sqrt(sum(len(each) * each.var() for each in values) / sum(len(each) - 1 for each in values))
    return Scatter(float(np.nanmean(np.hstack(means)[0])), 0.0, (sd,) if paired else (sd, sd))


def _pilot_means(pool: PooledGroup, window: _Window) -> Array:
    whose = f"the pilot's {quoted(pool.name)}"
    means = window.means(pool.hand, pool.schedule, whose)
    if (count := np.isfinite(means).sum()) < _FEWEST_IN_A_PILOT:
        raise InputError(
            f"it takes {_FEWEST_IN_A_PILOT} participants to say how people differ, and {whose} has {count}"
        )
    return means
