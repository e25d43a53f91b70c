"""The experimenter's schedule for a study's visible groups."""

from typing import Any

import pandas as pd

from reachlab.models.errors import InputError
from reachlab.models.study.study import Study, require_study
from reachlab.models.trials.running_order import running_order


def schedule(study: Study, participants: Any = None, *, seed: Any = None, counterbalance: bool = True) -> pd.DataFrame:
    """A row for each trial of each visible group. A rest stands on the first trial after it.

    With `participants`, each group has that many people, each with rows of their own. All that the design shuffles
    or draws is drawn afresh for each, from `seed` (by default the study's). With `counterbalance`, every second
    person of a group gets the opposite signs.
    """
    require_study(study)
    groups = [group for group in study.visible_groups if group.steps]
    if not groups:
        raise InputError("there is no schedule to write; give a visible group at least one block")
    return running_order(study, groups, participants, seed, counterbalance)
