"""The results of a whole study, with a column for every signal that it plots."""

import pandas as pd

from reachlab.models.progress import Report, unreported
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.study import Shown, require_study
from reachlab.models.trials.table import Results


def run(study: Experiment) -> pd.DataFrame:
    """A row for each group, model and step. A cell that does not apply is NaN.

    Targets, cues and instructions have columns if the design uses them, and the hand angle if the study plots it.
    """
    return results_of(study).whole()


def results_of(study: Experiment, report: Report = unreported) -> Results:
    require_study(study, Experiment)
    return Results(study, isinstance(study, Shown) and "hand" in study.view.panels, report)
