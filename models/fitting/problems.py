"""Fitting one learner to the means of several recordings, jointly."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reachlab.models.data.recordings import Recording, mean_of
from reachlab.models.fields import Array, Records
from reachlab.models.fitting.ordering import slow_lasting
from reachlab.models.fitting.results import Fit, least_squares_fit
from reachlab.models.fitting.search import Predict, least_squares
from reachlab.models.fitting.space import Space
from reachlab.models.learners.learner import Learner
from reachlab.models.progress import Report
from reachlab.models.study.experiment import Model
from reachlab.models.trials.engine import engine_of


@dataclass(frozen=True, eq=False)
class Problem:
    """A least-squares problem. It fits the learner's prediction to −hand, with the recordings laid end to end."""

    model: Model
    space: Space
    recordings: tuple[Recording, ...]
    seed: int

    @cached_property
    def everyone(self) -> Array:
        """A count of 1 for each participant. A bootstrap draws other counts, and holding out sets some to 0."""
        return np.ones(sum(len(each.participants) for each in self.recordings))

    def predictor(self) -> Predict:
        learner, runs = self.model.learner, len(self.space.free) + 1
        engine = engine_of(learner)
        outs = [np.empty((2, runs, len(each.schedule))) for each in self.recordings]
        lanes = [engine.runner(each.schedule, out) for each, out in zip(self.recordings, outs, strict=True)]
        curves, derives = [out[1] for out in outs], derives_in(self.space)

        def predict(rows: Array) -> Array:
            records = records_of(learner, rows, derives)
            for run in lanes:
                run(records)
            return curves[0] if len(curves) == 1 else np.hstack(curves)

        return predict

    def tallies(self, counts: Array) -> list[tuple[Array, Array, float]]:
        """For each recording: the target and the number of reaches on each step, and the number of participants."""
        found, start = [], 0
        for each in self.recordings:
            own = counts[start : (start := start + len(each.participants))]
            total, reaches = own @ each.summable
            found.append((-total / np.maximum(reaches, 1), reaches, own.sum()))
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
            [mean_of((r.hand + c) ** 2, axis=1) for r, c in zip(self.recordings, curves, strict=True)]
        )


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
