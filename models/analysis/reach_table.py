"""A study's reaches as one table."""

import pandas as pd

from reachlab.models.errors import InputError
from reachlab.models.observer.endpoints import mixed, posteriors, spans
from reachlab.models.study.experiment import Experiment


def reach(study: Experiment) -> pd.DataFrame:
    """A row for each reach: the final probability of the rightward context, and the end point in cm."""
    if not isinstance(study, Experiment):
        raise InputError(f"give a study, as reachlab.load returns it, not a {type(study).__name__}")
    posterior = posteriors(study.reaches, study.observer)
    return pd.DataFrame(
        {
            "reach": pd.array([each.name for each in study.reaches], dtype="str"),
            "posterior": posterior,
            "endpoint_cm": mixed(posterior, spans(study.reaches, study.observer)),
        }
    )
