"""One learner fitted to everyone at once: each group's typical values, how people vary, and each person's own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from reachlab.models.errors import InputError
from reachlab.models.fields import Array
from reachlab.models.fit.likelihood import NOISES, Likelihood, Sample
from reachlab.models.fit.mixed import Estimate, Prior, Solution, WithVolumes, solution_at, solved
from reachlab.models.fit.problems import Problem
from reachlab.models.fit.space import Candidate, Coordinates, Space
from reachlab.models.fit.workers import Workers
from reachlab.models.parameters import Values
from reachlab.models.progress import Progress, part_of, unreported
from reachlab.models.study.edits.places import changed
from reachlab.models.study.model import Model

PRIOR_SD = 3.0
"""Of a group's typical value about the learner's default, in log odds."""
PRIOR_VARIANCE = 0.25
"""Between people, in log odds."""
_NOISE_PRIOR = np.array([[0, 1, 0], [15, PRIOR_SD, PRIOR_SD], [2, PRIOR_VARIANCE, PRIOR_VARIANCE]])
"""The fields of `Prior` for the `NOISES` of one measure."""
_SCOUTS = 60
"""Each start is tried on about this many people, and only the better on everyone."""
_FURTHEST_START = 4.0
_NO_LEARNING = Space((), {}, {})
_NUDGE, _NO_VARIANCE = 1e-5, 1e-4
_PROBED_SETS = 4
_REDUNDANT = 1e-8
"""With the slopes cut to unit length, an eigenvalue this small is only the error of their finite differences."""


class Typical(NamedTuple):
    """A value and its 95% interval."""

    value: float
    low: float
    high: float


class ParameterDifference(NamedTuple):
    """The first group minus the second. `p` and the interval allow for the number of comparisons (Bonferroni)."""

    parameter: str
    groups: tuple[str, str]
    difference: float
    low: float
    high: float
    p: float


@dataclass(frozen=True, eq=False)
class PopulationFit:
    model: Model | None
    """As it was before the fit. None is the baseline: the same noises, and nothing learned."""
    likelihood: Likelihood
    solution: Solution
    converged: bool

    @property
    def label(self) -> str:
        return self.model.label if self.model else ""

    @property
    def usual_model(self) -> Model:
        """The model at the values where the search began, with those that the fit held."""
        assert self.model
        return changed(self.model, parameters=self.coordinates.space.values)

    @property
    def sample(self) -> Sample:
        return self.likelihood.sample

    @property
    def coordinates(self) -> Coordinates:
        return self.likelihood.coordinates

    @property
    def free(self) -> list[str]:
        return self.coordinates.names

    @property
    def estimate(self) -> Estimate:
        return self.solution.estimate

    @property
    def evidence(self) -> Array:
        return self.estimate.evidence

    @cached_property
    def moves(self) -> np.ndarray:
        """(groups, free): whether a parameter has an effect in a group."""
        return self.likelihood.effects

    @cached_property
    def noise_names(self) -> list[str]:
        """For each measure in turn. A typed learner keeps any of these names that it has for a parameter."""
        names = [noise if each == "hand" else f"{each}_{noise}" for each in self.sample.measures for noise in NOISES]
        return [f"measured_{name}" if name in self.coordinates.space.values else name for name in names]

    @cached_property
    def own(self) -> dict[str, Array]:
        """Each participant's value of each free parameter, and their noises."""
        return self._named(self.solution.modes)

    def typical_noises(self, group: str | None = None) -> dict[str, float]:
        named = self._named(self._pooled(group)[0])
        return {name: float(named[name]) for name in self.noise_names}

    @cached_property
    def held(self) -> Values:
        """The values that were not fitted, and have an effect on this data. One that is off is left out."""
        space, typical = self.coordinates.space, self.coordinates.rows(self._pooled(None)[0][: len(self.free)])
        fixed = [(at, p) for at, p in enumerate(space.declared) if p.name not in self.free and np.isfinite(typical[at])]
        rows = np.tile(typical, (len(fixed) + 1, 1))
        for row, (at, parameter) in zip(rows[1:], fixed, strict=True):
            further = max(parameter.span, key=lambda end: abs(end - row[at]))
            row[at] = 1 - row[at] if parameter.scale == "switch" else (row[at] + further) / 2
        matters = np.count_nonzero(self.likelihood.changes(rows), axis=0)
        return {p.name: space.values[p.name] for (_, p), does in zip(fixed, matters, strict=True) if does}

    @cached_property
    def spread(self) -> dict[str, float]:
        """The SD between people: in the unit for an offset, and otherwise of the log odds or a noise's logarithm."""
        if len(self.sample) == 1:
            return {}
        sds = np.sqrt(self.estimate.variance)
        sds[self._offsets] *= self.sample.paradigm.scale
        return dict(zip([*self.free, *self.noise_names], sds.tolist(), strict=True))

    def typical(self, group: str | None = None) -> dict[str, Typical]:
        """The values that have an effect in this group, and the offsets. Without a group, those of everyone."""
        mean, covariances = self._pooled(group)
        middle, sds = _own_log_odds(self.coordinates, mean, covariances)
        sides = np.array([[0], [-1], [1]]) * stdtrit(self.estimate.degrees_of_freedom, 0.975)
        values = self.coordinates.from_own_log_odds(middle + sides * sds)
        errors = np.sqrt(np.diagonal(covariances, 0, 1, 2).max(axis=0))
        offsets = (mean + sides * errors)[:, self._offsets] * self.sample.paradigm.scale
        names = [*self.free, *self.noise_names[:: len(NOISES)]]
        found = dict(zip(names, map(Typical._make, np.hstack([values, offsets]).T.tolist()), strict=True))
        return {name: each for name, each in found.items() if name not in self.free or self.has_effect(name, group)}

    def doubts(self, group: str) -> dict[str, float]:
        """The standard error of each typical value's log odds. The prior alone would leave `PRIOR_SD`."""
        return dict(zip(self.free, _own_log_odds(self.coordinates, *self._pooled(group))[1].tolist(), strict=True))

    def has_effect(self, name: str, group: str | None) -> bool:
        return group is None or bool(self.moves[self.sample.groups.index(group), self.free.index(name)])

    @cached_property
    def differences(self) -> list[ParameterDifference]:
        """For each parameter and pair of groups in which it has an effect."""
        groups, coordinates = self.sample.groups, self.coordinates
        found = []
        for pair in combinations(range(len(groups)), 2):
            test = self.tested(self.estimate, pair)
            apart = test.apart + np.array([[0], [-1], [1]]) * test.margin
            ends = [coordinates.from_own_log_odds(test.middle + side * apart / 2) for side in (1, -1)]
            for index in np.flatnonzero(self.moves[list(pair)].all(axis=0)).tolist():
                (size, low, high), names = (ends[0] - ends[1])[:, index].tolist(), (groups[pair[0]], groups[pair[1]])
                found.append(ParameterDifference(self.free[index], names, size, low, high, float(test.p[index])))
        return sorted(found, key=lambda each: self.free.index(each.parameter))

    def tested(self, estimate: Estimate, pair: tuple[int, int]) -> "GroupTest":
        """Student's test of each free parameter between two groups, in this fit or in studies drawn from it."""
        middles, sds = _own_log_odds(
            self.coordinates, estimate.means[..., pair, :], estimate.covariances[..., pair, :, :]
        )
        telling = self.moves.sum(axis=0)
        comparisons, freedom = max((telling * (telling - 1) // 2).sum(), 1), estimate.degrees_of_freedom
        apart, error = middles[..., 0, :] - middles[..., 1, :], np.maximum(np.sqrt((sds**2).sum(axis=-2)), 1e-12)
        p = np.minimum(2 * comparisons * stdtr(freedom, -np.abs(apart) / error), 1)
        return GroupTest(middles.mean(axis=-2), apart, error * stdtrit(freedom, 1 - 0.025 / comparisons), p)

    @cached_property
    def typical_curves(self) -> Array:
        """(people, measures, steps): what their group's typical values and offsets predict on each one's schedule."""
        return self.likelihood.predicted(self.estimate.own_means)

    @cached_property
    def own_curves(self) -> Array:
        """The same for each participant's own values."""
        return self.likelihood.predicted(self.solution.modes)

    @cached_property
    def _offsets(self) -> np.ndarray:
        return np.arange(len(self.free), len(self.estimate.variance), len(NOISES))

    def _named(self, at: Array) -> dict[str, Array]:
        noises = self.likelihood.noises(at).reshape(*at.shape[:-1], -1)
        values = np.concatenate([self.coordinates.numbers(at[..., : len(self.free)]), noises], axis=-1)
        return dict(zip([*self.free, *self.noise_names], values.T, strict=True))

    def _pooled(self, group: str | None) -> tuple[Array, Array]:
        """A group's μ and its covariances, or their mean by size over the groups in which each value has an effect."""
        estimate = self.estimate
        if group is not None:
            return estimate.means[index := self.sample.groups.index(group)], estimate.covariances[:, index]
        shares = estimate.members.sum(axis=1, keepdims=True) * np.ones(estimate.means.shape)
        shares[:, : len(self.free)] *= self.moves | ~self.moves.any(axis=0)
        shares /= shares.sum(axis=0)
        return (shares * estimate.means).sum(axis=0), np.einsum("gj,gk,cgjk->cjk", shares, shares, estimate.covariances)


class GroupTest(NamedTuple):
    """For each free parameter, in its own log odds."""

    middle: Array
    apart: Array
    margin: Array
    """Half the width of the 95% interval of `apart`."""
    p: Array


def _own_log_odds(coordinates: Coordinates, mean: Array, covariances: Array) -> tuple[Array, Array]:
    """Each free parameter's own log odds and its larger standard error, by the delta method."""
    free = len(coordinates.names)
    nudged = coordinates.own_log_odds(mean[..., None, :free] + _NUDGE * np.eye(free + 1, free, -1))
    slopes = (nudged[..., 1:, :] - nudged[..., :1, :]) / _NUDGE
    return nudged[..., 0, :], np.sqrt(((covariances[..., :free, :free] @ slopes) * slopes).sum(axis=-2).max(axis=0))


def population_fits(
    candidates: Sequence[Candidate | None], sample: Sample, workers: Workers, starts: int = 10, seed: int = 0,
    stage: str = "fitting",
) -> list[PopulationFit]:  # fmt: skip
    """Each candidate's fit, where None is the baseline. A finished one is kept if the work is interrupted."""
    likelihoods = [_likelihood(each, sample).without_idle() for each in candidates]
    models = [each[0] if each else None for each in candidates]
    spaces = [each.coordinates.space for each in likelihoods]
    tasks = [partial(_search, *each, sample, starts, seed) for each in zip(models, spaces, strict=True)]
    fits = []
    for model, likelihood, found in zip(models, likelihoods, workers.run(stage, tasks), strict=True):
        converged, variance, at = bool(found[0, 0]), found[1], found[2:]
        prior = _prior(model, likelihood)._replace(spreads=_independent_effects(likelihood))
        solution = solution_at(likelihood, likelihood.parabolas(at), sample.members, prior, variance)
        fits.append(PopulationFit(model, likelihood, solution, converged))
    return fits


def _likelihood(candidate: tuple[Model | None, Space] | None, sample: Sample) -> Likelihood:
    model, space = candidate or (None, _NO_LEARNING)
    return Likelihood(model.learner if model else None, Coordinates(space), sample)


def _prior(model: Model | None, likelihood: Likelihood) -> Prior:
    """A typed learner has no defaults but the values that it was given. One person alone is the typical person."""
    space = likelihood.coordinates.space
    usual = [space.values[p.name] if model and model.equations else p.default for p in space.free]
    ones = np.ones(len(usual))
    own = [likelihood.coordinates.of(np.array(usual, float)), PRIOR_SD * ones, PRIOR_VARIANCE * ones]
    centre, sd, variance = np.hstack([own, np.tile(_NOISE_PRIOR, len(likelihood.sample.measures))])
    return Prior(centre, sd, variance if len(likelihood.sample) > 1 else np.full(len(sd), _NO_VARIANCE))


def _independent_effects(likelihood: Likelihood) -> int:
    """The free parameters, where those that act only in combination count as one."""
    scouts = replace(likelihood, sample=likelihood.sample.thinned(_SCOUTS))
    space, rank = likelihood.coordinates.space, 0
    for numbers in space.numbers(space.starts(_PROBED_SETS, 0)) if space.free else ():
        with np.errstate(all="ignore"):
            found = scouts.parabolas(scouts.start(scouts.coordinates.of(numbers)))
        information = found.information[np.isfinite(found.height), : scouts.free, : scouts.free].sum(axis=0)
        lengths = np.sqrt(np.maximum(np.diag(information), _REDUNDANT))
        rank = max(rank, int((np.linalg.eigvalsh(information / np.outer(lengths, lengths)) > _REDUNDANT).sum()))
        if rank == scouts.free:
            break
    return rank


def _search(model: Model | None, space: Space, sample: Sample, starts: int, seed: int, report: Progress) -> Array:
    """Rows of one width: whether it converged, τ², and then each person's coordinates."""
    everyone = _likelihood((model, space), sample)
    scouts = replace(everyone, sample=sample.thinned(_SCOUTS))
    prior, origins = _prior(model, everyone), _origins(model, scouts, starts, seed)
    rough_part = 0.4 * len(scouts.sample) / len(sample)

    def run(likelihood: Likelihood, origin: Array, report: Progress) -> Solution:
        return solved(likelihood, likelihood.start(origin), likelihood.sample.members, prior, report)[0]

    with np.errstate(all="ignore"):
        usable = [each for each in origins if np.isfinite(scouts.parabolas(scouts.start(each)).height).all()]
        if not usable:
            raise InputError(f"{model.title if model else 'the fit'} overflows or divides by zero at every start")
        rough = _between(report, 0, rough_part)
        tried = [run(scouts, each, part_of(rough, index, len(usable))) for index, each in enumerate(usable)]
        near = max(tried, key=lambda each: each.estimate.evidence.sum())
        if scouts.sample is not sample:
            origin = sample.members.T @ near.estimate.means[:, : everyone.free]
            near = run(everyone, origin, _between(report, rough_part, 0.4))
        exact = WithVolumes(everyone, near, everyone.free) if everyone.free else everyone
        start, last = near.parabolas.at, _between(report, 0.4, 1)
        solution, converged = solved(exact, start, sample.members, prior, last, near.variance)
    return np.vstack([np.full(len(prior.sd), converged), solution.variance, solution.parabolas.at])


def _between(report: Progress, first: float, last: float) -> Progress:
    return lambda share: report(first + share * (last - first))


def _origins(model: Model | None, likelihood: Likelihood, starts: int, seed: int) -> list[Array]:
    """Where everyone starts: at the model's values, and at the best of `starts` least-squares fits of the means."""
    coordinates, space = likelihood.coordinates, likelihood.coordinates.space
    given = coordinates.of(space.base[space.columns])
    if not (model and space.free and starts > 1):
        return [given]
    problem = Problem(model, space, likelihood.sample.recordings, seed)
    best = coordinates.of(space.numbers(problem.solve(problem.everyone, space.starts(starts, seed), unreported)))
    return [given, np.clip(best, given - _FURTHEST_START, given + _FURTHEST_START)]
