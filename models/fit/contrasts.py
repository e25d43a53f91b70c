"""Fitting a learner to the nine contrasts that Krakauer et al. 2006 print for people."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from reachlab.models.data.analysis import Method
from reachlab.models.errors import explained
from reachlab.models.fields import Array
from reachlab.models.fit.problems import derives_in, records_of
from reachlab.models.fit.results import Fit, effective, least_squares_fit
from reachlab.models.fit.search import least_squares, without_slopes
from reachlab.models.fit.space import Candidate
from reachlab.models.fit.workers import Workers
from reachlab.models.presets.krakauer import GROUPS, study_of
from reachlab.models.progress import Progress
from reachlab.models.study.edits.places import changed
from reachlab.models.study.model import Model
from reachlab.models.study.study import Study
from reachlab.models.trials.contrasts import CONTRASTS, PEOPLE, miss, predicted

_SAMPLE = 2000


@dataclass(frozen=True, eq=False, repr=False)
class ContrastFit:
    model: Model
    """The model, with its fitted values."""
    fit: Fit
    left_out: Array
    """Each contrast as predicted by a fit to the other eight."""

    @property
    def miss(self) -> float:
        """The root mean square distance from people, in degrees, in sample."""
        return float(np.sqrt(self.fit.mse))

    @property
    def leave_one_out_miss(self) -> float:
        return float(miss(self.left_out))

    def document(self) -> dict[str, Any]:
        rows = zip(CONTRASTS, self.fit.predicted.tolist(), self.left_out.tolist(), strict=True)
        contrasts = [
            {"key": c.key, "contrast": c.label, "people": c.people, "fitted": a, "left_out": b} for c, a, b in rows
        ]
        return {"fits": [self.fit.document() | self._misses], "contrasts": contrasts}

    def table(self) -> pd.DataFrame:
        return pd.DataFrame([self.fit.row() | self._misses])

    def study(self) -> Study:
        """The paper's groups, with the fitted model."""
        return changed(study_of(*GROUPS, selected="7"), models=(self.model,))

    @property
    def _misses(self) -> dict[str, float]:
        return {"miss": self.miss, "leave_one_out_miss": self.leave_one_out_miss}

    def __repr__(self) -> str:
        return self.sentence(self.fit.model)

    def sentence(self, name: str) -> str:
        misses = f"{self.miss:.2f}° in sample, and by {self.leave_one_out_miss:.2f}° with each left out"
        return f"{name} misses by {misses}. Predicting no effect misses by {miss(0 * PEOPLE):.2f}°."


def contrast_fit(candidate: Candidate, method: Method, workers: Workers) -> ContrastFit:
    model, space = candidate
    with explained(model.label):
        space = effective(partial(_predict, candidate, method.seed), space, len(PEOPLE))
    predict = partial(_predict, (model, space), method.seed)
    weights = np.vstack([np.ones(len(PEOPLE)), 1 - np.eye(len(PEOPLE))])
    tasks = [partial(_solve, (model, space), weight, method) for weight in weights]
    best, *others = workers.run(f"{model.label}: fitting", tasks, model.learner.samples)
    left_out = predict(space.rows(np.array(others))).diagonal()
    fit = least_squares_fit(model.label, predict, space, best, PEOPLE, weights[0])
    return ContrastFit(
        changed(model, parameters=fit.parameters), replace(fit, held_out=(left_out - PEOPLE) ** 2), left_out
    )


def _predict(candidate: Candidate, seed: int, rows: Array) -> Array:
    model, space = candidate
    return predicted(model.learner, records_of(model.learner, rows, derives_in(space)), seed)


def _solve(candidate: Candidate, weight: Array, method: Method, report: Progress) -> Array:
    model, space = candidate
    predict = partial(_predict, candidate, method.seed)

    def costs(positions: Array) -> Array:
        return (predict(space.rows(positions)) - PEOPLE) ** 2 @ weight

    if model.learner.samples:
        return without_slopes(lambda at: costs(at[None])[0], space.starts(method.starts, method.seed), report)
    # Nine data points leave many local minima, so the starts are the best of a wide sample.
    sample = space.starts(_SAMPLE, method.seed)
    return least_squares(predict, space, PEOPLE, weight, sample[costs(sample).argsort()[: method.starts]], report)
