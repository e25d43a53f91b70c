"""A mixed-effects model, solved by Laplace's approximation. It knows nothing of learners.

    θᵢ ~ Normal(μ of i's group, diag τ²)

Each round takes every person's log likelihood as a parabola about where they stand. The model is then linear, so μ, τ²
and everyone's next θ follow in closed form (Lindstrom & Bates 1990). A person whose move did less than it promised is
damped, as in Levenberg–Marquardt. μ is integrated out, which makes τ² a restricted (REML) estimate. A rough search
does only that, and the last one also follows the slope of Laplace's volume term.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from reachlab.models.fields import Array
from reachlab.models.progress import Progress, unreported

PRIOR_PEOPLE = 2
"""τ² is estimated as if so many more people had the prior's variance."""
MOST_ROUNDS = 300
_ROUGHLY, _SETTLED = 1e-3, 5e-5
"""For each person, the gain in log density that is not worth another round."""
_STEADY = 0.01
"""The same for a change in log τ²."""
_LONGEST_MOVE, _FASTEST_FALL = 2.0, 0.4
"""In one round: of a coordinate, and of log τ², which would collapse while everyone still stands at their start."""
_NUDGE = 0.003


class Prior(NamedTuple):
    """Each array has a value for each coordinate of θ."""

    centre: Array
    sd: Array
    """Of μ about the centre."""
    variance: Array
    """The τ² that is expected."""
    spreads: int = 0
    """How many of the τ² count as values that were fitted."""


class Parabolas(NamedTuple):
    """Each person's log likelihood about one point."""

    at: Array
    """(people, coordinates)"""
    height: Array
    slope: Array
    information: Array
    """(people, coordinates, coordinates): Fisher's."""

    def damped(self, by: Array) -> "Parabolas":
        return self._replace(information=self.information + by[..., None] * np.eye(self.at.shape[-1]))

    def gain(self, move: Array) -> Array:
        return ((self.slope - _times(self.information, move) / 2) * move).sum(axis=-1)


@dataclass(frozen=True, eq=False)
class Estimate:
    """What some people say of μ, at a given τ²."""

    marginals: Parabolas
    """Each person's log likelihood as a function of μ, with their own θ integrated out."""
    members: Array
    """(groups, people): 1 where a person is in a group."""
    prior: Prior
    variance: Array
    """τ²"""

    @cached_property
    def covariance(self) -> Array:
        """(groups, coordinates, coordinates): of each group's μ."""
        return _inverse(self._by_group(self.marginals.information) + np.diag(self.prior.sd**-2.0))

    @cached_property
    def covariances(self) -> Array:
        """That, and then the sandwich of Huber (1967), which takes people's scatter as it is. A doubt is the larger.

        The model has people's values normal and unrelated, and their drift brief. The sandwich needs none of this,
        but from few people it is often too small.
        """
        at, _, slope, information = self.marginals
        scores, sizes = slope - _times(information, self.own_means - at), self.members.sum(axis=1)[:, None, None]
        scatter = self._by_group(scores[..., :, None] * scores[..., None, :]) * sizes / np.maximum(sizes - 1, 1)
        return np.array([self.covariance, self.covariance @ (scatter + np.diag(self.prior.sd**-2.0)) @ self.covariance])

    @cached_property
    def means(self) -> Array:
        """(groups, coordinates): μ."""
        at, _, slope, information = self.marginals
        pulls = slope + _times(information, at - self.prior.centre)
        return self.prior.centre + _times(self.covariance, self.members @ pulls)

    @cached_property
    def own_means(self) -> Array:
        """(people, coordinates): the μ of each person's group."""
        return self.members.T @ self.means

    @cached_property
    def evidence(self) -> Array:
        """Each person's log evidence, less an equal share of what the population's own values cost.

        A μ costs what Occam's razor says: how far it is from its prior, and how much the data narrowed it. A τ² costs
        its distance from the prior and, as in BIC, ½·log N.
        """
        marginals, prior = self.marginals, self.prior
        own, ratio = marginals.height + marginals.gain(self.own_means - marginals.at), prior.variance / self.variance
        narrowed = 2 * np.log(prior.sd).sum() - np.linalg.slogdet(self.covariance)[1]
        of_means = (((self.means - prior.centre) / prior.sd) ** 2).sum(axis=-1) + narrowed
        of_spreads = PRIOR_PEOPLE * (ratio - 1 - np.log(ratio)).sum() + prior.spreads * np.log(len(own))
        return own - (of_means.sum() + of_spreads) / (2 * len(own))

    @property
    def degrees_of_freedom(self) -> float:
        """Those of τ². One person's doubt comes from their trials alone, which are many."""
        groups, people = self.members.shape
        return people - groups + PRIOR_PEOPLE if people > 1 else np.inf

    def _by_group(self, matrices: Array) -> Array:
        """The sum over each group's people."""
        return (self.members @ matrices.reshape(len(matrices), -1)).reshape(-1, *matrices.shape[1:])


@dataclass(frozen=True, eq=False)
class Solution:
    """The model's exact solution for these parabolas and this τ²."""

    parabolas: Parabolas
    members: Array
    prior: Prior
    variance: Array

    @cached_property
    def estimate(self) -> Estimate:
        at, height, slope, information = self.parabolas
        move = _times(self._doubts, slope)
        volume = np.linalg.slogdet(self._doubts)[1] - np.log(self.variance).sum()
        height = height + ((slope * move).sum(axis=-1) + volume) / 2
        marginals = Parabolas(at, height, move / self.variance, self._doubts @ information / self.variance[:, None])
        return Estimate(marginals, self.members, self.prior, self.variance)

    @cached_property
    def modes(self) -> Array:
        """(people, coordinates): each person's likeliest θ."""
        at, _, slope, _ = self.parabolas
        return at + _times(self._doubts, slope + (self.estimate.own_means - at) / self.variance)

    def next_variance(self, share: float = 1.0) -> Array:
        """A better τ², by MacKay's (1992) rule. It has the fixed point of EM, and gets there in far fewer rounds.

        With a `share`, it is what so much of the people would give.
        """
        estimate = self.estimate
        weights, covariances = estimate.marginals.information, estimate.covariance[self.members.argmax(axis=0)]
        spent_on_means = ((weights @ covariances) * weights).sum(axis=-1)
        telling = self.variance * (_diagonal(weights) - spent_on_means).sum(axis=0)
        squares = ((self.modes - estimate.own_means) ** 2).sum(axis=0)
        return (share * squares + PRIOR_PEOPLE * self.prior.variance) / (share * np.maximum(telling, 0) + PRIOR_PEOPLE)

    def log_prior(self, at: Array) -> Array:
        """Of each person's θ, but for a constant."""
        return -((at - self.estimate.own_means) ** 2 / self.variance).sum(axis=-1) / 2

    @cached_property
    def _doubts(self) -> Array:
        """The covariance of each person's θ, given μ."""
        return _inverse(self.parabolas.information + np.diag(1 / self.variance))


class Likelihoods(Protocol):
    def parabolas(self, at: Array) -> Parabolas: ...

    def bends(self, at: Array) -> Array:
        """For each coordinate z of a value v, v″(z) / v′(z)."""


class Measurable(Likelihoods, Protocol):
    def information(self, at: Array) -> Array: ...


@dataclass(frozen=True, eq=False)
class WithVolumes:
    """Likelihoods with Laplace's term for the volume about each person's θ, −½·log det(information + 1/τ²).

    Without it, μ is drawn to where people's differences are cheapest to fit, and where the data leaves a ridge it goes
    far along that. Its slope is by finite differences in the first coordinates. The others stay as in `near`.
    """

    people: Measurable
    near: Solution
    first: int

    def parabolas(self, at: Array) -> Parabolas:
        found, held = self.people.parabolas(at), self.near.parabolas.at.copy()
        held[:, : self.first] = at[:, : self.first]
        nudges, precision = _NUDGE * np.eye(self.first + 1, at.shape[1], -1), np.diag(1 / self.near.variance)
        volumes = np.array([-np.linalg.slogdet(self.people.information(held + e) + precision)[1] / 2 for e in nudges])
        found.slope[:, : self.first] += (volumes[1:] - volumes[0]).T / _NUDGE
        return found._replace(height=np.where(np.isfinite(volumes).all(axis=0), found.height + volumes[0], -np.inf))

    def bends(self, at: Array) -> Array:
        return self.people.bends(at)


def solved(
    people: Likelihoods, start: Array, members: Array, prior: Prior, report: Progress = unreported,
    variance: Array | None = None,
) -> tuple[Solution, bool]:  # fmt: skip
    """The solution from each person's `start`, and whether the search converged.

    With a `variance` the start is taken to be near, and the search goes further.
    """
    first_damping, enough = (4.0, _ROUGHLY) if variance is None else (0.05, _SETTLED)
    here, damping = people.parabolas(start), np.full(len(start), first_damping)
    variance = prior.variance if variance is None else variance
    change, pace = np.zeros(len(variance)), np.ones(len(variance))
    for done in range(MOST_ROUNDS):
        report(1 - 0.92**done)
        # Toward a bound, a coordinate flattens the likelihood by a curvature that Fisher's information leaves out.
        bent = here.damped(np.maximum(-here.slope * people.bends(here.at), 0))
        step = Solution(bent.damped(damping[:, None]), members, prior, variance)
        move = step.modes - here.at
        move *= np.minimum(1, _LONGEST_MOVE / np.maximum(np.abs(move).max(axis=1, keepdims=True), 1e-300))
        there = people.parabolas(here.at + move)

        drawn_in = step.log_prior(there.at) - step.log_prior(here.at)
        promised, gained = bent.gain(move) + drawn_in, there.height - here.height + drawn_in
        stays = ~(gained > 0)
        for old, new in zip(here, there, strict=True):
            new[stays] = old[stays]
        worse, as_promised = ~(gained > promised / 4) & (promised > 1e-7), gained > promised * 0.6
        own_damping = np.where(worse, np.maximum(damping * 5, 0.3), np.where(as_promised, damping / 3, damping))
        if _log_density(there, members, prior, variance) >= _log_density(here, members, prior, variance):
            here, damping = there, own_damping
        else:  # each did better about the new μ, but that was a poor one
            damping = np.maximum(np.maximum(damping * 3, own_damping), 0.3)

        solution = solution_at(people, here, members, prior, variance)
        change, before = np.maximum(np.log(solution.next_variance() / variance), -_FASTEST_FALL), change
        pace = np.where(change * before < 0, pace / 2, np.minimum(pace * 1.2, 1))  # or τ² might swing for ever
        variance = variance * np.exp(pace * change)
        if promised.mean() < enough and np.abs(pace * change).max() < _STEADY:
            return solution, True
    return solution, False


def solution_at(people: Likelihoods, parabolas: Parabolas, members: Array, prior: Prior, variance: Array) -> Solution:
    """The solution in which everyone's mode is where they stand. At a kink, their slopes would promise more.

    Of the curvature toward a bound it keeps what a whole group shares. The rest would cancel between people.
    """
    slope = (parabolas.at - members.T @ _means(parabolas.at, members, prior, variance)) / variance
    shared = members.T @ (members @ slope / members.sum(axis=1, keepdims=True))
    bent = parabolas.damped(np.maximum(-shared * people.bends(parabolas.at), 0))
    return Solution(bent._replace(slope=slope), members, prior, variance)


def _means(at: Array, members: Array, prior: Prior, variance: Array) -> Array:
    """The likeliest μ, if everyone's θ were known."""
    return prior.centre + members @ (at - prior.centre) / (members.sum(axis=1, keepdims=True) + variance / prior.sd**2)


def _log_density(parabolas: Parabolas, members: Array, prior: Prior, variance: Array) -> float:
    """Of the data, everyone's θ and that μ, but for a constant. Each round raises it."""
    means = _means(parabolas.at, members, prior, variance)
    squares = ((parabolas.at - members.T @ means) ** 2 / variance).sum() + (
        ((means - prior.centre) / prior.sd) ** 2
    ).sum()
    return float(parabolas.height.sum() - squares / 2)


def _inverse(matrices: Array) -> Array:
    return np.asarray(np.linalg.inv(matrices), float)


def _times(matrices: Array, vectors: Array) -> Array:
    return (matrices @ vectors[..., None])[..., 0]


def _diagonal(matrices: Array) -> Array:
    return np.diagonal(matrices, axis1=-2, axis2=-1)
