"""Fitting the within-reach observer to end points, by least squares on each condition's mean as its authors did."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from reachlab.models.data.analysis import Method
from reachlab.models.data.endpoints import Endpoints
from reachlab.models.errors import explained
from reachlab.models.fields import Array
from reachlab.models.fit.results import Fit, effective, least_squares_fit
from reachlab.models.fit.search import least_squares
from reachlab.models.fit.space import ParameterSettings, space_of
from reachlab.models.observer.endpoints import beliefs, mixed, moments_of, spans
from reachlab.models.observer.tracking import PARAMETERS
from reachlab.models.progress import unreported
from reachlab.models.study.edits.places import changed
from reachlab.models.study.study import Study


@dataclass(frozen=True, eq=False, repr=False)
class ObserverFit:
    data: Endpoints
    fit: Fit

    def study(self) -> Study:
        """The reaches, with the fitted observer."""
        return changed(Study(), reaches=self.data.reaches, observer=self.fit.parameters)

    def table(self) -> pd.DataFrame:
        return pd.DataFrame([self.fit.row()])

    def document(self) -> dict[str, Any]:
        return {"fits": [self.fit.document()], "data": {"notes": list(self.data.notes)}}

    def __repr__(self) -> str:
        return (
            f"The observer explains {max(self.fit.r_squared, 0):.0%} of the variance of {self.fit.points} end points."
        )


def observer_fit(data: Endpoints, study: Study, settings: ParameterSettings, method: Method) -> ObserverFit:
    moments = moments_of(data.reaches)

    def predict(rows: Array) -> Array:
        observer = {parameter.name: column for parameter, column in zip(PARAMETERS, rows.T, strict=True)}
        return mixed(beliefs(moments, observer)[..., -1], spans(data.reaches, observer))

    with explained("observer"):
        space = effective(predict, space_of(PARAMETERS, study.observer, settings), len(data.mean))
    weight = np.ones(len(data.mean))
    best = least_squares(predict, space, data.mean, weight, space.starts(method.starts, method.seed), unreported)
    return ObserverFit(data, least_squares_fit("observer", predict, space, best, data.mean, weight))
