"""The results of a whole study, with a column for every signal that it plots."""

import pandas as pd

from reachlab.models.errors import InputError
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.study import Shown
from reachlab.models.trials.table import results_table


def run(study: Experiment) -> pd.DataFrame:
    """A row for each group, model and step. A cell that does not apply is NaN.

    Targets, cues and instructions have columns if the design uses them, and the hand angle if the study plots it.
    """
    if not isinstance(study, Experiment):
        raise InputError(f"give a study, as reachlab.load returns it, not a {type(study).__name__}")
    return results_table(study, hand=isinstance(study, Shown) and "hand" in study.view.panels)
