"""Fitting the within-reach observer to end points, by least squares on each condition's mean as its authors did."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from reachlab.models.data.cells import labels, numbers
from reachlab.models.data.columns import column_for, roles_of
from reachlab.models.data.questions import Reading
from reachlab.models.data.tables import Table
from reachlab.models.errors import InputError, explained, quoted
from reachlab.models.fields import Array
from reachlab.models.fitting.fits import Method
from reachlab.models.fitting.results import Fit, effective, least_squares_fit
from reachlab.models.fitting.search import least_squares
from reachlab.models.fitting.space import Settings, space_of
from reachlab.models.fitting.workers import quiet
from reachlab.models.observer.conditions import Reach
from reachlab.models.observer.endpoints import beliefs, mixed, moments_of, spans
from reachlab.models.observer.paper_conditions import conditions
from reachlab.models.observer.tracking import PARAMETERS
from reachlab.models.study.edits.places import changed
from reachlab.models.study.study import Study


@dataclass(frozen=True, eq=False)
class Endpoints:
    reaches: tuple[Reach, ...]
    mean: Array
    """Of each reach, in cm right of where a reach without feedback ends."""
    standard_error: Array
    notes: tuple[str, ...]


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


def holds_endpoints(table: Table, reading: Reading) -> bool:
    roles = set(roles_of(table, reading.columns).values())
    return "endpoint" in roles and "hand" not in roles


def endpoints_in(table: Table, reading: Reading, study: Study | None = None) -> Endpoints:
    """Rows name a reach of the study, or one of Vetter & Wolpert's conditions."""
    roles = roles_of(table, reading.columns)
    reach, endpoint, person = (column_for(roles, role) for role in ("reach", "endpoint", "participant"))
    if reach is None or endpoint is None:
        raise InputError("end points need a column reach, with each reach's name, and a column endpoint_cm")
    if reading.baseline or reading.outliers or reading.cycle or reading.sign == "flip":
        raise InputError("a baseline, outliers, cycles and a flip of sign apply to hand angles, not to end points")
    frame = table.read([endpoint])
    codes, names = labels(frame[reach])
    everything = (*conditions("rotation"), *conditions("translation"), *(study.reaches if study else ()))
    known = {" ".join(each.name.casefold().split()): each for each in everything}
    for name in (name for name in names if name.casefold() not in known):
        raise InputError(f"no reach is named {quoted(name)}; give --schedule STUDY, a study that holds it")

    rows = frame.assign(
        code=codes, cm=numbers(frame[endpoint]), who=labels(frame[person])[0] if person else frame.index
    )
    used = rows[(rows["code"] >= 0) & rows["cm"].notna()]
    if used.empty:
        raise InputError("the file holds no end point: every one is missing")
    summary = used.groupby(["code", "who"])["cm"].mean().groupby("code").agg(["mean", "sem"])
    notes = [f"Missing end points were skipped ({len(rows) - len(used):,})."] * (len(used) < len(rows))
    reaches = tuple(known[names[code].casefold()] for code in summary.index)
    return Endpoints(reaches, summary["mean"].to_numpy(copy=True), summary["sem"].to_numpy(), tuple(notes))


def observer_fit(data: Endpoints, study: Study, settings: Settings, method: Method) -> ObserverFit:
    moments = moments_of(data.reaches)

    def predict(rows: Array) -> Array:
        observer = {parameter.name: column for parameter, column in zip(PARAMETERS, rows.T, strict=True)}
        return mixed(beliefs(moments, observer)[..., -1], spans(data.reaches, observer))

    with explained("observer"):
        space = effective(predict, space_of(PARAMETERS, study.observer, settings), len(data.mean))
    weight = np.ones(len(data.mean))
    best = least_squares(predict, space, data.mean, weight, space.starts(method.starts, method.seed), quiet)
    return ObserverFit(data, least_squares_fit("observer", predict, space, best, data.mean, weight))
