"""Fitting one learner to the means of several recordings, jointly."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from reachlab.models.data.recordings import Recording, mean_of
from reachlab.models.fields import Array, Records
from reachlab.models.fit.ordering import slow_lasting
from reachlab.models.fit.results import Fit, least_squares_fit
from reachlab.models.fit.search import Predict, least_squares
from reachlab.models.fit.space import Space
from reachlab.models.learners.learner import Learner
from reachlab.models.progress import Report
from reachlab.models.study.model import Model
from reachlab.models.trials.engine import engine_of, steps_for
from reachlab.models.trials.schedule import Schedule

_OF_THE_LANE = ("target", "cue", "aim", "interval")
"""A learner reads an interval only as its input `dt`."""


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

    def solve(self, counts: Array, starts: Array, report: Report) -> Array:
        target, weight = self.targets(counts)

        def search(predict: Predict) -> Array:
            return least_squares(predict, self.space, target, weight, starts, report)

        return slow_lasting(self.predictor(), self.space, search)

    def curve(self, position: Array) -> Array:
        return self.predictor()(self.space.rows(np.tile(position, (len(position) + 1, 1))))[0].copy()

    def assess(self, position: Array, report: Report) -> Fit:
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
