"""Each participant's likelihood under a learner that runs freely on their schedule. For each measure,

    measured = sign · prediction + offset + drift + execution noise
    next drift = 0.8 · drift + planning noise

A Kalman filter on the drift gives the likelihood, and skips what was not measured. Its innovations are normal out to
3 SDs and fall off as a power beyond, so that a wild reach moves neither the drift nor the fit.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from reachlab.models.data.recordings import MEASURES, Recording, mean_of
from reachlab.models.fields import Array, Records
from reachlab.models.fit.mixed import Parabolas
from reachlab.models.fit.problems import derives_in, records_of
from reachlab.models.fit.search import dot
from reachlab.models.fit.space import Coordinates
from reachlab.models.kernels import Kernel
from reachlab.models.learners.learner import Learner
from reachlab.models.paradigms import Paradigm
from reachlab.models.trials.engine import engine_of
from reachlab.models.trials.schedule import Schedule

NOISES = ("offset", "execution_noise", "planning_noise")
"""What each measure adds to the learner's parameters. Their coordinates are degrees, and two logarithms."""
DRIFT_RETENTION = 0.8
"""A drift that lasted longer would pass for learning, and the learner's values would not reproduce the data. Left free
up to this, it goes there on real data, and a brief one cannot be told from execution noise."""
TAILS_FROM = 3.0
LEAST_NOISE = 0.1
"""Degrees. Without a floor, someone who always reports the same aim would have an infinite likelihood."""
_TAIL = TAILS_FROM * math.exp(-(TAILS_FROM**2) / 2) / (TAILS_FROM**2 - 1)
_AREA = math.sqrt(2 * math.pi) * math.erf(TAILS_FROM / math.sqrt(2)) + 2 * _TAIL
_NUDGE, _ROUNDING = 1e-6, 1e-11
_PROBED_SETS = 6
_USUAL_RUNS = 500
"""About how often a fit takes a learner through each person's schedule."""
_STEPS_A_BATCH = 8_000
"""Over its people. Their curves then stay in the processor's cache."""


class Batch(NamedTuple):
    """People who share a schedule."""

    schedule: Schedule
    people: np.ndarray
    """Their places in the sample."""
    measured: Array
    """(measures, people, steps)"""


@dataclass(frozen=True, eq=False)
class Sample:
    """The participants of one fit, in the order of their recordings."""

    recordings: tuple[Recording, ...]

    def __len__(self) -> int:
        return self.members.shape[1]

    @property
    def paradigm(self) -> Paradigm:
        return self.recordings[0].schedule.paradigm

    @cached_property
    def groups(self) -> list[str]:
        return list(dict.fromkeys(each.group for each in self.recordings))

    @cached_property
    def members(self) -> Array:
        """(groups, people): 1 where a person is in a group."""
        places = [self.groups.index(each.group) for each in self.recordings]
        return np.eye(len(self.groups))[:, np.repeat(places, [len(each.participants) for each in self.recordings])]

    @cached_property
    def measures(self) -> tuple[str, ...]:
        """The reaches, and whichever other measures anyone has."""
        own = [each.per_trial for each in self.recordings]
        return tuple(name for name in MEASURES if any(name in each and np.isfinite(each[name]).any() for each in own))

    @cached_property
    def batches(self) -> list[Batch]:
        return list(self._batches())

    def _batches(self) -> Iterator[Batch]:
        first = 0
        for each in self.recordings:
            nothing = np.full(each.hand.shape, np.nan)
            measured = np.array([each.per_trial.get(name, nothing) for name in self.measures], dtype=float)
            sharing: dict[Schedule, list[int]] = {}
            for row, schedule in enumerate(each.schedules):
                sharing.setdefault(schedule, []).append(row)
            for schedule, rows in sharing.items():
                size = max(_STEPS_A_BATCH // len(schedule), 1)
                for part in (np.array(rows[start : start + size]) for start in range(0, len(rows), size)):
                    yield Batch(schedule, first + part, np.ascontiguousarray(measured[:, part]))
            first += len(each.participants)

    def thinned(self, most: int) -> "Sample":
        """About so many of its people, evenly spaced within each group. It has the same groups and measures."""
        if len(self) <= 1.5 * most:
            return self
        chosen = np.zeros(len(self), bool)
        for people in map(np.flatnonzero, self.members):
            count = math.ceil(most * len(people) / len(self))
            chosen[people[np.linspace(0, len(people), count, endpoint=False).astype(int)]] = True
        own = zip(self.recordings, np.split(chosen, self._ends), strict=True)
        thin = Sample(tuple(each.among(np.flatnonzero(rows)) for each, rows in own if rows.any()))
        vars(thin).update(groups=self.groups, measures=self.measures)
        return thin

    @cached_property
    def _ends(self) -> np.ndarray:
        return np.cumsum([len(each.participants) for each in self.recordings])[:-1]

    def by_recording(self, values: Array) -> list[Array]:
        """From a row for each person to each recording's rows, cut to its own steps."""
        parts = np.split(values, self._ends)
        return [part[..., : each.hand.shape[1]] for part, each in zip(parts, self.recordings, strict=True)]


@dataclass(frozen=True, eq=False)
class Likelihood:
    """A person's coordinates are the learner's, and then the `NOISES` of each measure. No learner is no learning."""

    learner: Learner | None
    coordinates: Coordinates
    sample: Sample

    @property
    def free(self) -> int:
        return len(self.coordinates.names)

    @cached_property
    def effects(self) -> np.ndarray:
        """(groups, free): whether a parameter changes what is predicted of a group, at any of a few sets of values."""
        space, found = self.coordinates.space, np.zeros((len(self.sample.groups), self.free), bool)
        for numbers in space.numbers(space.starts(_PROBED_SETS, 0)) if self.free else ():
            at = self.coordinates.of(numbers) + np.eye(self.free + 1, self.free, -1) / 2
            found |= self.sample.members @ self.changes(self.coordinates.rows(at)) > 0
            if found.all():
                break
        return found

    def changes(self, rows: Array) -> np.ndarray:
        """(people, rows − 1): whether each later row of parameters predicts a measurement otherwise than the first."""
        found = np.zeros((len(self.sample), len(rows) - 1), bool)
        for batch, curves in self._curves(np.tile(rows, (len(self.sample), 1, 1))):
            for measured, curve in zip(batch.measured, curves, strict=True):
                own = curve.reshape(len(measured), len(rows), -1)
                with np.errstate(invalid="ignore"):
                    same = np.abs(own[:, 1:] - own[:, :1]) <= _ROUNDING * self.sample.paradigm.scale
                found[batch.people] |= (~same & np.isfinite(measured)[:, None]).any(axis=2)
        return found

    def without_idle(self) -> Self:
        """With the parameters held that have no effect on anyone, such as `overnight` in a study of one day."""
        moving = list(np.count_nonzero(self.effects, axis=0))
        idle = [name for name, moves in zip(self.coordinates.names, moving, strict=True) if not moves]
        return replace(self, coordinates=Coordinates(self.coordinates.space.holding(idle))) if idle else self

    def parabolas(self, at: Array, tails_from: float = TAILS_FROM) -> Parabolas:
        (count, size), free, paradigm = at.shape, self.free, self.sample.paradigm
        found = Parabolas(at, np.zeros(count), np.zeros((count, size)), np.zeros((count, size, size)))
        nudged = at[:, None, :free] + self._nudges
        add, gain = _add_measure.compiled, paradigm.sign / paradigm.scale
        for batch, curves in self._curves(self.coordinates.rows(nudged)):
            for index, curve in enumerate(curves):
                first = free + len(NOISES) * index
                add(batch.measured[index], 1 / paradigm.scale, curve, gain, batch.people, first, tails_from, *found)
        return found

    def information(self, at: Array) -> Array:
        """Fisher's, with no reach taken to be wild, so that it depends on the parameters alone."""
        return self.parabolas(at, math.inf).information

    def bends(self, at: Array) -> Array:
        """Of log odds, of an offset, and of the logarithm of an SD, since the likelihood takes its square."""
        bends = -np.tanh(at / 2)
        bends[:, self.free :] = (0, 2, 2) * len(self.sample.measures)
        return bends

    def predicted(self, at: Array) -> Array:
        """(people, measures, steps): the learner's curves with the offsets, and NaN past the end of a schedule."""
        sample = self.sample
        found = np.full((len(at), len(sample.measures), max(len(each.schedule) for each in sample.batches)), np.nan)
        for batch, curves in self._curves(self.coordinates.rows(at[:, None, : self.free])):
            found[batch.people, :, : len(batch.schedule)] = np.stack(curves, axis=1)
        return sample.paradigm.sign * found + self.noises(at)[..., :1]

    def noises(self, at: Array) -> Array:
        """(…, measures, `NOISES`), in the measure's unit."""
        offset, execution, planning = np.moveaxis(at[..., self.free :].reshape(*at.shape[:-1], -1, len(NOISES)), -1, 0)
        sizes = offset, np.hypot(np.exp(execution), LEAST_NOISE), np.exp(planning)
        return np.stack(sizes, axis=-1) * self.sample.paradigm.scale

    def start(self, learner_at: Array) -> Array:
        """Everyone at these coordinates of the learner, with as much noise as is then left over."""
        at = np.zeros((len(self.sample), self.free + len(NOISES) * len(self.sample.measures)))
        at[:, : self.free] = learner_at
        predicted, sizes = self.predicted(at), np.empty((len(at), len(self.sample.measures)))
        for batch in self.sample.batches:
            left = batch.measured.swapaxes(0, 1) - predicted[batch.people, :, : len(batch.schedule)]
            sizes[batch.people] = mean_of(np.abs(left), axis=2) / self.sample.paradigm.scale
        logs = np.log(np.clip(np.nan_to_num(sizes, nan=3), LEAST_NOISE, 100))
        at[:, self.free + 1 :: len(NOISES)], at[:, self.free + 2 :: len(NOISES)] = logs, logs - 1
        return at

    def _curves(self, rows: Array) -> Iterator[tuple[Batch, Sequence[Array]]]:
        """For each measure, the (people × runs, steps) predictions of each person's rows. They share their memory."""
        runs, batches = rows.shape[1], self.sample.batches
        room = np.empty((self._outputs + 1, runs * max(each.measured[0].size for each in batches)))
        room[-1] = 0
        if self.learner:
            records = records_of(self.learner, rows, self._derives).reshape(-1, runs)
        for index, batch in enumerate(batches):
            shape = len(batch.people) * runs, len(batch.schedule)
            out = room.reshape(-1)[: self._outputs * shape[0] * shape[1]].reshape(-1, *shape)
            if self.learner:
                self._runners[index](records[batch.people].reshape(-1), out)
            nothing = room[-1, : out[0].size].reshape(shape)
            yield batch, [nothing if row is None else out[row] for row in self._rows]

    @cached_property
    def _nudges(self) -> Array:
        return _NUDGE * np.eye(self.free + 1, self.free, -1)

    @cached_property
    def _derives(self) -> bool:
        return derives_in(self.coordinates.space)

    @cached_property
    def _rows(self) -> list[int | None]:
        """Of the engine's outputs, the one that predicts each measure. None stands for a constant."""
        if not self.learner:
            return [None] * len(self.sample.measures)
        outputs, aim = self.learner.outputs, self.learner.aim_report
        rows = {"hand": 1, "aim_report": outputs.index(aim) if aim in outputs else None, "probe": len(outputs)}
        return [rows[name] for name in self.sample.measures]

    @cached_property
    def _outputs(self) -> int:
        return len(self.learner.outputs) + 1 if self.learner and set(self._rows) - {1, None} else 2

    @cached_property
    def _runners(self) -> list[Callable[[Records, Array], None]]:
        assert self.learner
        engine = engine_of(self.learner)
        engine.plain.made_ready_for(_USUAL_RUNS * sum(each.measured[0].size for each in self.sample.batches))
        return [engine.runner(each.schedule) for each in self.sample.batches]


@Kernel
def _add_measure(
    measured: Array, per_unit: float, curves: Array, gain: float, people: np.ndarray, first: int, tails_from: float,
    at: Array, height: Array, slope: Array, information: Array,
) -> None:  # fmt: skip
    """Adds one measure to these people's parabolas. Its `NOISES` begin at the coordinate `first`.

    Each person has a curve, and then one for a nudge of each of the learner's coordinates. `per_unit` takes what was
    measured into degrees, and `gain` the curves. A name that begins with d_ is a slope.
    """
    runs, steps = len(curves) // len(people), measured.shape[1]
    places = np.arange(runs)
    places[-1] = first  # the learner's coordinates and the offset move the mean, and the two noises the variance
    pulls, d_errors, d_means = np.empty(steps), np.empty((runs, steps)), np.empty(runs)
    gains, weights = np.empty(steps), np.empty(steps)
    d_drifts, d_doubts, d_variances, d_innovations = np.empty(2), np.empty(2), np.empty(2), np.empty(2)
    for row, person in enumerate(people):
        base, offset = curves[row * runs], at[person, first]
        execution, planning = np.exp(2 * at[person, first + 1]), np.exp(2 * at[person, first + 2])
        noise, kept = execution + LEAST_NOISE**2, DRIFT_RETENTION
        drift, doubt, product, total, count = 0.0, planning, 1.0, 0.0, 0
        d_drifts[:], d_doubts[:] = 0, 0
        d_doubts[1] = 2 * planning
        own_slope, own_information = np.zeros(2), np.zeros((2, 2))
        for t in range(steps):
            gains[t] = weights[t] = pulls[t] = 0.0
            if not np.isnan(measured[row, t]):
                per_variance = 1 / (doubt + noise)
                innovation = per_unit * measured[row, t] - gain * base[t] - offset - drift
                square, weight, turn = innovation * innovation * per_variance, 1.0, 1.0
                if square > tails_from**2:
                    weight = tails_from**2 / square
                    total, turn = total - tails_from**2 * (1 - np.log(weight)) / 2, -weight
                else:
                    total -= square / 2
                product, count = product * per_variance, count + 1
                if not 1e-100 < product < 1e100:  # a logarithm at each step would take most of the time
                    total, product = total + np.log(product) / 2, 1.0
                trust, heeded = doubt * per_variance, weight * innovation
                gains[t], weights[t], pulls[t] = trust * turn, np.sqrt(weight * per_variance), heeded * per_variance
                for j in range(2):
                    d_noise = 2 * execution if j == 0 else 0.0
                    d_variances[j], d_innovations[j] = (d_doubts[j] + d_noise) * per_variance, -d_drifts[j]
                    own_slope[j] += d_variances[j] * (weight * square - 1) / 2 - pulls[t] * d_innovations[j]
                    d_trust = d_doubts[j] * per_variance - trust * d_variances[j]
                    d_heeded = turn * d_innovations[j] + (heeded * d_variances[j] if turn < 0 else 0.0)
                    d_drifts[j] += d_trust * heeded + trust * d_heeded
                    d_doubts[j] = d_trust * noise + trust * d_noise
                    for k in range(j + 1):
                        of_mean = weight * per_variance * d_innovations[j] * d_innovations[k]
                        own_information[j, k] += d_variances[j] * d_variances[k] / 2 + of_mean
                drift, doubt = drift + trust * heeded, trust * noise
            for j in range(2):
                d_drifts[j], d_doubts[j] = kept * d_drifts[j], kept * kept * d_doubts[j]
            d_doubts[1] += 2 * planning
            drift, doubt = kept * drift, kept * kept * doubt + planning
        height[person] += total + np.log(product) / 2 - count * np.log(_AREA)
        for j in range(2):
            slope[person, first + 1 + j] += own_slope[j]
            for k in range(2):
                information[person, first + 1 + j, first + 1 + k] += own_information[max(j, k), min(j, k)]

        # The slope of the mean goes through the same filter as the data did. With the steps in the outer loop, the
        # processor works on all the runs' filters at once.
        for j in range(runs):
            d_means[j], nudged = 0.0, curves[row * runs + (j + 1) % runs]
            for t in range(steps):
                d_errors[j, t] = gain / _NUDGE * (nudged[t] - base[t]) if j < runs - 1 else 1.0
        for t in range(steps):
            for j in range(runs):
                d_errors[j, t] = d_error = d_errors[j, t] - d_means[j]
                d_means[j] = kept * (d_means[j] + gains[t] * d_error)
        for j in range(runs):
            slope[person, places[j]] += dot(pulls, d_errors[j])
            for t in range(steps):
                d_errors[j, t] *= weights[t]
            for k in range(j + 1):
                both = dot(d_errors[j], d_errors[k])
                information[person, places[j], places[k]] += both
                information[person, places[k], places[j]] += both if k < j else 0.0
        if not np.isfinite(height[person] + information[person].sum()):
            height[person] = -np.inf
