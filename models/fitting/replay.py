"""One participant's likelihood, with the errors that they really saw replayed through a learner.

    hand = −prediction + offset + drift + execution noise
    next drift = drift_retention · drift + planning noise

Given the errors the prediction is known, so a Kalman filter on the drift gives the likelihood. Its innovations, divided
by their SDs and multiplied by the geometric mean of those SDs, make that a problem of least squares. A missing reach is
replaced by its expectation, which includes the filter's estimate of the drift.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from reachlab.models.data.recordings import Recording
from reachlab.models.fields import Array
from reachlab.models.fitting.ordering import slow_lasting
from reachlab.models.fitting.problems import derives_in, records_of
from reachlab.models.fitting.search import Predict, least_squares, slopes_at
from reachlab.models.fitting.space import Space
from reachlab.models.kernels import Kernel
from reachlab.models.learners.learner import Learner
from reachlab.models.parameters import Parameter
from reachlab.models.progress import Report, unreported
from reachlab.models.trials.engine import engine_of
from reachlab.models.trials.schedule import Schedule

STARTS = 5
_BASELINE_STARTS = 2
NOISE = _, DRIFT_RETENTION, _ = (  # a space in each name keeps it apart from those of typed learners
    Parameter("hand offset", "", "The hand's constant bias", 0.0, -90, 90, usual=(-2, 2)),
    Parameter("drift retention", "", "Share of the drift kept per step", 0.9, usual=(0.7, 1)),
    Parameter("planning share", "", "Planning noise's share of a step's new variance", 0.03, usual=(0, 0.2)),
)
NO_LEARNER = Space((), {}, {})
_LEAST_VARIANCE = 1e-4
"""deg². A fit to noiseless values is exact only to rounding, which must not decide between models."""
_TOLERANCE = 1e-7
"""Of the sum of squares. With a thousand reaches, that is under 0.0001 in log likelihood."""
_REDUNDANT = 1e-8
"""With the slopes cut to unit length, an eigenvalue this small is only the error of their finite differences."""


class Found(NamedTuple):
    """What a participant's fit gives, besides the learner's parameters."""

    log_likelihood: float
    estimated: float
    """How many quantities AIC counts. Parameters that act only in combination count as one."""
    free_run_gain: float
    """How much less squared error the learner leaves than a constant does, when it runs on its own errors."""
    offset: float
    drift_retention: float
    planning_noise: float
    execution_noise: float


@dataclass(frozen=True, eq=False)
class Replay:
    """Without a learner it is the baseline: the same noise, and nothing learned.

    A row holds all the learner's parameters, and then the three of `NOISE`.
    """

    learner: Learner | None
    space: Space
    person: Recording

    @cached_property
    def schedule(self) -> Schedule:
        return own_schedule(self.person)

    @cached_property
    def hand(self) -> Array:
        return np.array(self.person.hand[0], dtype=float)

    @cached_property
    def reaches(self) -> int:
        return int(np.isfinite(self.hand).sum())

    def innovations(self, rows: Array) -> Array:
        """The scaled innovations of the reaches that are there, for each row."""
        return self._filter(rows)

    def solve(self, report: Report) -> Array:
        """The fields of `Found`, all the learner's parameters, and a 1 for each of those that the fit could move."""
        space, rank = self._effective(with_noise(self.space))
        row = self.best_row(space, space.starts(STARTS if self.learner else _BASELINE_STARTS, 0), report)
        moved = [parameter.name in space.bounds for parameter in self.space.declared]
        return np.concatenate([self.assess(row[None], rank + 1), row[: -len(NOISE)], moved])

    def best_row(self, space: Space, starts: Array, report: Report = unreported) -> Array:
        zeros, ones = np.zeros(self.reaches), np.ones(self.reaches)

        def search(predict: Predict) -> Array:
            return least_squares(predict, space, zeros, ones, starts, report, _TOLERANCE)

        return space.rows(slow_lasting(self._filter, space, search)[None])[0]

    def assess(self, row: Array, estimated: int) -> Found:
        """The fit at one row of parameters, with the size of the noise that makes it likeliest."""
        seen = np.isfinite(self.hand)
        with np.errstate(all="ignore"):
            variance = float(np.mean(self._filter(row) ** 2))
            gain = float(np.var(self.hand[seen]) - np.var((self.hand + self.free_run(row[0]))[seen]))
        variance = max(variance, _LEAST_VARIANCE) if math.isfinite(variance) else 1e30
        score = -self.reaches / 2 * (math.log(2 * math.pi * variance) + 1)
        (offset, retention, share), total = row[0, -len(NOISE) :], variance / self._filter.scales[0] ** 2
        noises = math.sqrt(share * total), math.sqrt((1 - share) * total)
        return Found(
            score, estimated, self.reaches * gain if math.isfinite(gain) else -1e30, offset, retention, *noises
        )

    def free_run(self, row: Array, slips: Array | None = None) -> Array:
        """The prediction of the learner when it sees its own errors, plus any slips."""
        out = np.zeros((2, 1, len(self.hand)))
        if self.learner:
            records = records_of(self.learner, row[: -len(NOISE)].copy(), derives_in(self.space))
            engine_of(self.learner).run(self.schedule, records, out, None if slips is None else slips[None])
        return out[1, 0]

    def _effective(self, space: Space) -> tuple[Space, int]:
        """The space without the parameters that change nothing, and how many independent effects the others have."""
        moving, rank = np.zeros(len(space.free), bool), 0
        for position in space.starts(STARTS, 0)[1:]:
            with np.errstate(all="ignore"):
                slopes = np.nan_to_num(slopes_at(self._filter, space, position)[1], posinf=0, neginf=0)
                lengths = np.linalg.norm(slopes, axis=1)
            slopes, moving = slopes / np.maximum(lengths, 1)[:, None], moving | (lengths > 0)
            rank = max(rank, int((np.linalg.eigvalsh(slopes @ slopes.T) > _REDUNDANT).sum()))
            if rank == len(space.free):
                break
        idle = [parameter.name for parameter, moves in zip(space.free, moving, strict=True) if not moves]
        return space.holding(idle), rank

    @cached_property
    def _filter(self) -> "_Filter":
        return _Filter(self)


@lru_cache(maxsize=32)
def with_noise(space: Space, walking: bool = False) -> Space:
    """A learner's space with the parameters of the noise. A drift that is `walking` has its retention held at 1."""
    held = {DRIFT_RETENTION.name: 1.0} if walking else {}
    return Space(
        space.declared + NOISE,
        {**space.values, **{p.name: p.default for p in NOISE}, **held},
        {**space.bounds, **{p.name: (p.low, p.high) for p in NOISE if p.name not in held}},
    )


def own_schedule(person: Recording) -> Schedule:
    """The lane's schedule, with this participant's own targets, cues and instructions."""
    own = {name: values[0] for name in ("target", "cue", "aim") if (values := getattr(person, name)) is not None}
    if not own:
        return person.schedule
    steps = person.schedule.steps.copy()
    for name, values in own.items():
        steps[name] = np.where(np.isfinite(values), values, steps[name])
    steps.flags.writeable = False
    return replace(person.schedule, steps=steps)


class _Filter:
    """From rows of parameters to their scaled innovations. A fit calls it a hundred times, so it reuses its memory."""

    def __init__(self, replay: Replay) -> None:
        runs, steps, learner = len(replay.space.free) + len(NOISE) + 1, len(replay.hand), replay.learner
        self.hand, self.reaches = replay.hand, replay.reaches
        self.seen = replay.schedule.steps["rotation"] + replay.hand
        self.values, self.scales = np.empty((runs, len(replay.space.declared))), np.empty(runs)
        self.errors, self.per_sd = np.empty((2, runs, steps))
        self.weights, out = np.empty((runs, steps, 2)), np.zeros((2, runs, steps))
        self.predictions, self.run = out[1], None
        if learner:
            self.records = records_of(learner, self.values, derives=False)
            self.derive = learner.derive if derives_in(replay.space) else None
            self.run = engine_of(learner).runner(replay.schedule, out, self.errors, self.weights)

    def __call__(self, rows: Array) -> Array:
        _prepare.compiled(rows, self.seen, self.values, self.errors, self.weights, self.per_sd, self.scales)
        if self.run:
            records = self.records[: len(rows)]
            if self.derive:
                self.derive(records)
            self.run(records)
        return _scaled.compiled(rows, self.hand, self.reaches, self.predictions, self.weights, self.per_sd, self.scales)


@Kernel
def _prepare(
    rows: Array, seen: Array, values: Array, errors: Array, weights: Array, per_sd: Array, scales: Array
) -> None:
    """Fills in, for each row, all that does not depend on the learner's predictions.

    That is its parameters, the errors less the offset, the filter's weights (as `Engine.runner` takes them), 1 / SD of
    each innovation, and the geometric mean of those SDs. The two noises' variances sum to 1.
    """
    for run in range(len(rows)):
        for column in range(values.shape[1]):
            values[run, column] = rows[run, column]
        offset, retention, share = rows[run, -3], rows[run, -2], rows[run, -1]
        for step in range(len(seen)):
            errors[run, step] = seen[step] - offset
        if run and retention == rows[0, -2] and share == rows[0, -1]:
            for step in range(len(seen)):
                weights[run, step, 0], weights[run, step, 1] = weights[0, step, 0], weights[0, step, 1]
                per_sd[run, step] = per_sd[0, step]
            scales[run] = scales[0]
            continue
        doubt, logs, product, reaches = share, 0.0, 1.0, 0
        for step in range(len(seen)):
            gain = 0.0
            if not np.isnan(seen[step]):
                variance = doubt + (1 - share)
                gain, per_sd[run, step] = doubt / variance, 1 / np.sqrt(variance)
                doubt, product, reaches = gain * (1 - share), product * variance, reaches + 1
                if product > 1e100:  # a logarithm at each step would take most of the time
                    logs, product = logs + np.log(product), 1.0
            weights[run, step, 0], weights[run, step, 1] = retention * (1 - gain), retention * gain
            doubt = retention * retention * doubt + share
        scales[run] = np.exp((logs + np.log(product)) / (2 * reaches))


@Kernel
def _scaled(
    rows: Array, hand: Array, reaches: int, predictions: Array, weights: Array, per_sd: Array, scales: Array
) -> Array:
    scaled, drifts, reach = np.empty((len(rows), reaches)), np.zeros(len(rows)), 0
    offsets = rows[:, -3].copy()
    for step in range(len(hand)):  # the rows go side by side, since each waits for its own last step
        if np.isnan(hand[step]):
            for run in range(len(rows)):
                drifts[run] *= weights[run, step, 0]
            continue
        for run in range(len(rows)):
            left, drift = hand[step] + predictions[run, step] - offsets[run], drifts[run]
            scaled[run, reach] = (left - drift) * per_sd[run, step] * scales[run]
            drifts[run] = weights[run, step, 0] * drift + weights[run, step, 1] * left
        reach += 1
    return scaled
