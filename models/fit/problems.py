"""Fitting one learner to the means of several recordings, jointly.

Most are fitted by least squares. One that samples is fitted by its own likelihood, as Heald, Lengyel & Wolpert 2021 fit
COIN: what a participant saw is unknown, so the likelihood is the mean over runs, each with its own sensory noise.
"""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy.special import logsumexp

from reachlab.models.data.recordings import Recording, mean_of
from reachlab.models.fields import Array, Records
from reachlab.models.fit.results import Fit, fit_at, least_squares_fit
from reachlab.models.fit.search import Predict, evolved, least_squares, slow_lasting, without_slopes
from reachlab.models.fit.space import Space
from reachlab.models.learners.learner import Learner
from reachlab.models.progress import Progress, part_of
from reachlab.models.study.model import Model
from reachlab.models.trials.engine import engine_of, steps_for
from reachlab.models.trials.schedule import Schedule
from reachlab.models.trials.simulation import sample_runs

_OF_THE_LANE = ("target", "cue", "aim", "interval")
"""A learner reads an interval only as its input `dt`."""

_COHORTS = 200
_LIGHT_RUNS = 8
_STARTS_A_SEARCH = 3
_TRIES = 15
"""The evaluations that Nelder–Mead gets for each free parameter."""


@dataclass(frozen=True, eq=False)
class Problem:
    """A least-squares problem. It fits the learner's prediction to the means, with the recordings laid end to end."""

    model: Model
    space: Space
    recordings: tuple[Recording, ...]
    seed: int

    @cached_property
    def everyone(self) -> Array:
        """A count of 1 for each participant. A bootstrap draws other counts, and holding out sets some to 0."""
        return np.ones(sum(len(each.participants) for each in self.recordings))

    @property
    def sign(self) -> int:
        return self.recordings[0].schedule.paradigm.sign

    @cached_property
    def _schedules(self) -> list[list[tuple[Schedule, Array]]]:
        return [_shares(self.model.learner, each) for each in self.recordings]

    def predictor(self) -> Predict:
        learner, runs = self.model.learner, len(self.space.free) + 1
        engine, derives = engine_of(learner), derives_in(self.space)
        outs = [np.empty((2, runs, len(each.schedule))) for each in self.recordings]
        lanes = [[(engine.runner(schedule), share) for schedule, share in each] for each in self._schedules]

        def curve(lane: list[tuple[Any, Array]], records: Records, out: Array) -> Any:
            if len(lane) == 1:
                lane[0][0](records, out)
                return out[1]
            total = np.zeros(out[1].shape)
            for run, share in lane:
                run(records, out)
                total += share * out[1]
            return total

        def predict(rows: Array) -> Array:
            records = records_of(learner, rows, derives)
            curves = [curve(lane, records, out) for lane, out in zip(lanes, outs, strict=True)]
            return curves[0] if len(curves) == 1 else np.hstack(curves)

        return predict

    def tallies(self, counts: Array) -> list[tuple[Array, Array, float]]:
        """For each recording: the target and the number of reaches on each step, and the number of participants."""
        found, start = [], 0
        for each in self.recordings:
            own = counts[start : (start := start + len(each.participants))]
            total, reaches = own @ each.summable
            found.append((self.sign * total / np.maximum(reaches, 1), reaches, own.sum()))
        return found

    def targets(self, counts: Array) -> tuple[Array, Array]:
        """The means and their weights. A mean of more participants counts for more."""
        tallies = self.tallies(counts)
        weights = [np.sqrt(people) * (reaches > 0) for _, reaches, people in tallies]
        return np.concatenate([target for target, _, _ in tallies]), np.concatenate(weights)

    def solve(self, counts: Array, starts: Array, report: Progress) -> Array:
        target, weight = self.targets(counts)

        def search(predict: Predict) -> Array:
            return least_squares(predict, self.space, target, weight, starts, report)

        return slow_lasting(self.predictor(), self.space, search)

    def curve(self, position: Array) -> Array:
        return self.predictor()(self.space.rows(np.tile(position, (len(position) + 1, 1))))[0].copy()

    def assess(self, position: Array, report: Progress) -> Fit:
        return least_squares_fit(self.model.label, self.predictor(), self.space, position, *self.targets(self.everyone))

    def errors(self, position: Array) -> Array:
        """Each participant's mean squared error."""
        curves = by_recording(self.curve(position), self.recordings)
        return np.concatenate(
            [mean_of((r.hand - self.sign * c) ** 2, axis=1) for r, c in zip(self.recordings, curves, strict=True)]
        )


def _shares(learner: Learner, recording: Recording) -> list[tuple[Schedule, Array]]:
    """The schedules behind a recording's mean, each with its share of the mean on each step.

    People who differ only in their targets, cues or instructions have the lane's.
    """
    fields = [name for name in steps_for(learner, recording.schedule).dtype.names or () if name not in _OF_THE_LANE]

    def key(schedule: Schedule) -> bytes:
        return b"".join(steps_for(learner, schedule)[name].tobytes() for name in fields)

    keys = {each: key(each) for each in {recording.schedule, *recording.schedules}}
    standing_for, counts = {keys[recording.schedule]: recording.schedule}, dict[Schedule, Any]()
    for schedule, seen in zip(recording.schedules, np.isfinite(recording.hand), strict=True):
        schedule = standing_for.setdefault(keys[schedule], schedule)
        counts[schedule] = counts.get(schedule, 0) + seen + 1e-9  # where no one was measured, all count alike
    total = sum(counts.values())
    return [(schedule, count / total) for schedule, count in counts.items()]


def by_recording(values: Array, recordings: tuple[Recording, ...]) -> list[Array]:
    return np.split(values, np.cumsum([each.hand.shape[1] for each in recordings])[:-1])


def derives_in(space: Space) -> bool:
    """Whether some parameters follow from another."""
    sources = {parameter.overridden_by for parameter in space.declared if parameter.overridden_by}
    return any(source in space.bounds or space.values[source] is not None for source in sources)


def records_of(learner: Learner, rows: Array, derives: bool) -> Records:
    """Rows of parameters as a kernel takes them, in the same memory."""
    records = np.frombuffer(rows, learner.record)
    if derives and learner.derive:
        learner.derive(records)
    return records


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

    def solve(self, counts: Array, starts: Array, report: Progress) -> Array:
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

    def assess(self, position: Array, report: Progress) -> Fit:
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
