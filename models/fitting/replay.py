"""One participant's likelihood, with the errors that they really saw replayed through a learner.

    hand = −prediction + offset + drift + execution noise
    next drift = drift_retention · drift + planning noise

Given the errors the prediction is known, so a Kalman filter on the drift gives the likelihood. Its innovations, divided
by their SDs and multiplied by the geometric mean of those SDs, make that a problem of least squares.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from reachlab.models.data.recordings import Recording
from reachlab.models.fields import Array
from reachlab.models.fitting.ordering import slow_lasting
from reachlab.models.fitting.problems import derives_in, records_of
from reachlab.models.fitting.results import effective
from reachlab.models.fitting.search import Predict, least_squares
from reachlab.models.fitting.space import Space
from reachlab.models.fitting.workers import Pulse
from reachlab.models.kernels import Kernel
from reachlab.models.learners.learner import Learner
from reachlab.models.parameters import Parameter
from reachlab.models.trials.engine import engine_of
from reachlab.models.trials.schedule import Schedule

STARTS = 5
_LEAST_VARIANCE = 1e-4
"""deg². A fit to noiseless values is exact only to rounding, which must not decide between models."""
_NOISE = (  # a space in each name keeps it apart from those of typed learners
    Parameter("hand offset", "", "The hand's constant bias", 0.0, -90, 90, usual=(-2, 2)),
    Parameter("drift retention", "", "Share of the drift kept per step", 0.9, usual=(0.7, 1)),
    Parameter("planning share", "", "Planning noise's share of a step's new variance", 0.03, usual=(0, 0.2)),
)
NO_LEARNER = Space((), {}, {})


class Found(NamedTuple):
    """What a participant's fit gives, besides the learner's parameters."""

    log_likelihood: float
    estimated: float
    free_run_gain: float
    """How much less squared error the learner leaves than a constant does, when it runs on its own errors."""
    offset: float
    drift_retention: float
    planning_noise: float
    execution_noise: float


@dataclass(frozen=True, eq=False)
class Replay:
    """Without a learner it is the baseline: the same noise, and nothing learned."""

    learner: Learner | None
    space: Space
    person: Recording

    @cached_property
    def schedule(self) -> Schedule:
        """The lane's schedule, with this participant's own targets, cues and instructions."""
        steps = self.person.schedule.steps.copy()
        for name in ("target", "cue", "aim"):
            if (own := getattr(self.person, name)) is not None:
                steps[name] = np.where(np.isfinite(own[0]), own[0], steps[name])
        steps.flags.writeable = False
        return replace(self.person.schedule, steps=steps)

    @cached_property
    def hand(self) -> Array:
        return np.array(self.person.hand[0], dtype=float)

    @cached_property
    def reaches(self) -> int:
        return int(np.isfinite(self.hand).sum())

    def innovations(self, rows: Array) -> Array:
        """The scaled innovations, for rows of the learner's parameters followed by the three of the noise."""
        return _filtered(self.hand, self._predictions(rows, self._errors), rows)[0]

    def solve(self, pulse: Pulse) -> Array:
        """The fields of `Found`, and then all the learner's parameters. The starts are the same in every fit."""
        space = Space(
            self.space.declared + _NOISE,
            {**self.space.values, **{p.name: p.default for p in _NOISE}},
            {**self.space.bounds, **{p.name: (p.low, p.high) for p in _NOISE}},
        )
        space = effective(self.innovations, space, len(space.free) + 1)
        starts, zeros, ones = space.starts(STARTS, 0), np.zeros(self.reaches), np.ones(self.reaches)

        def search(predict: Predict) -> Array:
            return least_squares(predict, space, zeros, ones, starts, pulse)

        row = space.rows(slow_lasting(self.innovations, space, search)[None])
        return np.concatenate([self.assess(row, len(space.free) + 1), row[0, : -len(_NOISE)]])

    def assess(self, row: Array, estimated: int) -> Found:
        """The fit at one row of parameters, with the size of the noise that makes it likeliest."""
        scaled, scale = _filtered(self.hand, self._predictions(row, self._errors), row)
        with np.errstate(all="ignore"):
            variance = max(float(np.nan_to_num(np.mean(scaled**2), nan=1e30, posinf=1e30)), _LEAST_VARIANCE)
            gain = np.nanvar(self.hand) - np.var((self.hand + self._predictions(row, None)[0])[np.isfinite(self.hand)])
        score = -self.reaches / 2 * (math.log(2 * math.pi * variance) + 1)
        (offset, retention, share), total = row[0, -len(_NOISE) :], variance / scale[0] ** 2
        noises = math.sqrt(share * total), math.sqrt((1 - share) * total)
        return Found(score, estimated, self.reaches * float(np.nan_to_num(gain, nan=-1e30)), offset, retention, *noises)

    @cached_property
    def _errors(self) -> Array:
        return self.schedule.steps["rotation"] + self.hand

    @cached_property
    def _run(self) -> partial[None]:
        assert self.learner
        return partial(engine_of(self.learner).run, self.schedule)

    @cached_property
    def _derives(self) -> bool:
        return derives_in(self.space)

    def _predictions(self, rows: Array, errors: Array | None) -> Array:
        if self.learner is None:
            return np.zeros((len(rows), len(self.hand)))
        records = records_of(self.learner, rows[:, : -len(_NOISE)].copy(), self._derives)
        out = np.empty((len(self.learner.outputs), len(rows), len(self.hand)))
        self._run(records, out, errors=None if errors is None else errors - rows[:, -len(_NOISE), None])
        return out[1]


@Kernel
def _filtered(hand: Array, predictions: Array, rows: Array) -> tuple[Array, Array]:
    """For each row, the scaled innovations of the reaches that are there, and the scale. The two noises sum to 1."""
    reaches = 0
    for value in hand:
        reaches += not np.isnan(value)
    scaled, scales = np.empty((len(rows), reaches)), np.empty(len(rows))
    for run in range(len(rows)):
        offset, retention, share = rows[run, -3], rows[run, -2], rows[run, -1]
        drift, doubt, logs, product, reach = 0.0, share, 0.0, 1.0, 0
        for step in range(len(hand)):
            if not np.isnan(hand[step]):
                miss, variance = hand[step] + predictions[run, step] - offset - drift, doubt + 1 - share
                scaled[run, reach], gain = miss / np.sqrt(variance), doubt / variance
                drift, doubt, product, reach = drift + gain * miss, doubt * (1 - gain), product * variance, reach + 1
                if product > 1e100:  # a logarithm at each step would take most of the time
                    logs, product = logs + np.log(product), 1.0
            drift, doubt = retention * drift, retention * retention * doubt + share
        scales[run] = np.exp((logs + np.log(product)) / (2 * reaches))
        for reach in range(reaches):
            scaled[run, reach] *= scales[run]
    return scaled, scales
