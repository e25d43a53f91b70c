"""Fitting a learner that samples by its own likelihood, as Heald, Lengyel & Wolpert 2021 fit COIN.

What a participant saw is unknown, so the likelihood is the mean over runs, each with its own sensory noise.
"""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy.special import logsumexp

from reachlab.models.fields import Array
from reachlab.models.fit.problems import Problem, records_of
from reachlab.models.fit.results import Fit, fit_at
from reachlab.models.fit.search import Predict, evolved, without_slopes
from reachlab.models.progress import Report, part_of
from reachlab.models.trials.simulation import sample_runs

_COHORTS = 200
_LIGHT_RUNS = 8
_STARTS_A_SEARCH = 3
_TRIES = 15
"""The evaluations that Nelder–Mead gets for each free parameter."""


def log_likelihood(runs: Array, target: Array, reaches: Array, motor_sd: float) -> float:
    """log of the mean over runs of Π N(target; run, σₘ² / S), on the steps with S > 0 reaches."""
    seen = reaches > 0
    variance = motor_sd**2 / reaches[seen]
    each = -0.5 * ((runs[:, seen] - target[seen]) ** 2 / variance + np.log(2 * np.pi * variance)).sum(axis=1)
    return float(logsumexp(each) - np.log(len(runs)))


def _scatter(curve: Array, target: Array, reaches: Array) -> float:
    """The SD of a single reach that makes the means likeliest around this curve."""
    return float(np.sqrt(reaches @ (curve - target) ** 2 / np.count_nonzero(reaches)))


@dataclass(frozen=True, eq=False)
class SampledProblem(Problem):
    """Every evaluation uses the same seed, so that differences in likelihood come from the parameters alone."""

    def predictor(self) -> Predict:
        return lambda rows: np.array([np.concatenate([runs[0] for runs in self._runs(row, 1)]) for row in rows])

    def solve(self, counts: Array, starts: Array, report: Report) -> Array:
        """Search widely with a cheaper version of the model, then refine the best result with the full one."""
        if not self.space.free:
            return np.empty(0)
        tallies, searches = self.tallies(counts), -(-len(starts) // _STARTS_A_SEARCH)
        limits = {"runs": _LIGHT_RUNS, **self.model.learner.lighter}
        light = {name: min(self._value(name), most) for name, most in limits.items()}
        lighter = replace(self, space=replace(self.space, values=self.space.values | light))
        rough, ranges = partial(lighter._cost, tallies), self._likely_ranges()
        found = evolved(rough, ranges, searches, self.seed, part_of(report, 0, 2))
        rivals = np.array([*found, starts[0]])
        return without_slopes(partial(self._cost, tallies), rivals, part_of(report, 1, 2), _TRIES)

    def _cost(self, tallies: list[tuple[Array, Array, float]], position: Array) -> float:
        return -self._score(position, tallies)[0]

    def _likely_ranges(self) -> Array:
        """The ranges to search: a little wider than usual, with that of motor noise taken from the data's scatter."""
        low, high = self.space.usual
        ranges = np.clip([low - (high - low) / 10, high + (high - low) / 10], 0, 1)
        jumps = np.concatenate([np.diff(each.hand).ravel() for each in self.recordings])
        noise = self.model.learner.motor_noise
        for index, parameter in enumerate(self.space.free):
            if noise and parameter.name == noise.sd and np.isfinite(jumps).any():
                scatter = np.sqrt(np.nanmean(jumps**2) / 2) / (self._value(noise.unit) if noise.unit else 1)
                ends = self.space.positions(np.outer([0.7 * scatter, 2 * scatter], np.ones(len(low))))[:, index]
                ranges[:, index] = ends if ends[0] < ends[1] else ranges[:, index]
        return ranges

    def curve(self, position: Array) -> Array:
        return self._score(position, self.tallies(self.everyone))[1]

    def assess(self, position: Array, report: Report) -> Fit:
        # The search is biased toward its own seed's runs, so the fit is scored on fresh ones.
        fresh, tallies = replace(self, seed=self.seed + 1), self.tallies(self.everyone)
        score, curve = fresh._score(position, tallies)
        vague = []
        for index, move in enumerate(np.diag(np.diff(self.space.usual, axis=0)[0] / 2)):
            report(index / len(position))
            sides = (np.clip(position + side * move, 0, 1) for side in (-1, 1))
            vague.append(all(fresh._score(side, tallies)[0] > score - 2 for side in sides))
        target, weight = self.targets(self.everyone)
        estimated = len(position) + (0 if self.model.learner.motor_noise else len(tallies))
        return fit_at(self.model.label, self.space, position, vague, curve, target, weight, score, estimated)

    def _score(self, position: Array, tallies: list[tuple[Array, Array, float]]) -> tuple[float, Array]:
        """The log likelihood, and the mean of the runs."""
        values: Any = self.space.at(position)
        noise = self.model.learner.motor_noise
        score, pools = 0.0, self._runs(self.space.rows(position[None])[0], values["runs"])
        for runs, (target, reaches, people) in zip(pools, tallies, strict=True):
            if people > 1:  # each simulated cohort draws its participants from the one pool of runs (ours)
                random = np.random.default_rng(self.seed)
                runs = random.multinomial(int(people), np.full(len(runs), 1 / len(runs)), _COHORTS) @ runs / people
            sd = noise.degrees(values) if noise else _scatter(runs.mean(axis=0), target, reaches)
            score += log_likelihood(runs, target, reaches, max(sd, 1e-6))
        return score, np.concatenate([runs.mean(axis=0) for runs in pools])

    def _runs(self, row: Array, runs: int) -> list[Array]:
        learner = self.model.learner
        record = records_of(learner, row, derives=False)
        return [sample_runs(learner, r.schedule, record, self.seed, range(runs))["prediction"] for r in self.recordings]

    def _value(self, name: str) -> Any:
        return self.space.values[name]
