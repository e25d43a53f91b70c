"""The experimenter's schedule for a study's groups."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from reachlab.models.errors import InputError
from reachlab.models.fields import chosen_names
from reachlab.models.study.study import Study, require_study
from reachlab.models.trials.running_order import running_order


def schedule(
    study: Study,
    participants: Any = None,
    *,
    seed: Any = None,
    counterbalance: bool = True,
    groups: Iterable[str] | None = None,
) -> pd.DataFrame:
    """A row for each trial of each group, hidden or not, or of the `groups` named. A rest stands on the trial after it.

    With `participants`, each group has that many people, each with rows of their own. All that the design shuffles
    or draws is drawn afresh for each, from `seed` (by default the study's). With `counterbalance`, every second
    person of a group gets the opposite signs.
    """
    require_study(study)
    names = [group.name for group in study.groups]
    wanted = names if groups is None else chosen_names(groups, names, "groups")
    written = [group for group in study.groups if group.steps and group.name in wanted]
    if not written:
        raise InputError("there is no schedule to write; choose a group that has at least one block")
    return running_order(study, written, participants, seed, counterbalance)
