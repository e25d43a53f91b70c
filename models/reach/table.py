"""A study's reaches as one table."""

import pandas as pd

from reachlab.models.observer.endpoints import mixed, posteriors, spans
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.study import require_study


def reach(study: Experiment) -> pd.DataFrame:
    """A row for each reach: the final probability of the rightward context, and the end point in cm."""
    require_study(study, Experiment)
    posterior = posteriors(study.reaches, study.observer)
    return pd.DataFrame(
        {
            "reach": pd.array([each.name for each in study.reaches], dtype="str"),
            "posterior": posterior,
            "endpoint_cm": mixed(posterior, spans(study.reaches, study.observer)),
        }
    )
