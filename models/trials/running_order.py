"""`reachlab.schedule`: what an experimenter follows, with a row for each trial of each group or participant."""

import random
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from reachlab.models.errors import InputError, explained
from reachlab.models.fields import chosen_names, number
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.sequence import Group, mirror_of
from reachlab.models.study.study import Study, require_study
from reachlab.models.trials.run import design_of, schedule_columns
from reachlab.models.trials.schedule import lay_out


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


MAX_TRIALS = 2_000_000
MAX_PARTICIPANTS = 1_000
"""In a group."""


def running_order(
    study: Experiment, groups: list[Group], participants: Any = None, seed: Any = None, counterbalance: bool = True
) -> pd.DataFrame:
    """A row for each trial of these groups, or of each of their `participants`. `reachlab.schedule` explains them."""
    if participants is None and (seed is not None or not counterbalance):
        raise InputError("a seed and counterbalancing are for participants' own schedules; say how many participants")
    each = 1 if participants is None else checked_participants(participants)
    if (trials := each * study.trials_per_step * sum(group.steps for group in groups)) > MAX_TRIALS:
        raise InputError(
            f"the schedule would have {trials:,} trials; the limit is {MAX_TRIALS:,}, so choose fewer groups"
        )
    with explained("seed"):
        seed = study.seed if seed is None else int(number(seed, 0, 2**32 - 1, whole=True))

    lanes = [({"group": group.name}, group) for group in groups]
    if participants is not None:
        lanes = list(_people(groups, each, seed, counterbalance))
    design = design_of(groups)
    parts = [pd.DataFrame(whose | _trials(lane, study.trials_per_step, design)) for whose, lane in lanes]
    table = pd.concat(parts, ignore_index=True)
    return table if study.paradigm.is_rotation else table.assign(paradigm=study.paradigm.text)


def checked_participants(participants: Any) -> int:
    with explained("participants"):
        return int(number(participants, 1, MAX_PARTICIPANTS, whole=True))


def _people(groups: list[Group], each: int, seed: int, counterbalance: bool) -> Iterator[tuple[dict[str, Any], Group]]:
    """People join the groups in turn, so a larger study begins with the smaller."""
    draw = random.Random(seed).random
    for turn in range(each):
        mirrored = counterbalance and turn % 2 == 1
        for index, group in enumerate(groups):
            shift = int(draw() * 2**32)
            sequence = tuple(item.reseeded(shift) for item in group.sequence)
            name = f"p{turn * len(groups) + index + 1:03}"
            whose = {"participant": name, "group": group.name, "mirrored": int(mirrored)}
            yield whose, group.model_copy(update={"sequence": mirror_of(sequence) if mirrored else sequence})


def _trials(lane: Group, per_step: int, design: tuple[str, ...]) -> dict[str, Any]:
    # Past the cache, which holds what the page is showing.
    laid_out = lay_out.__wrapped__(lane.sequence, lane.paradigm, lane.usual_interval)
    trial = np.arange(len(laid_out) * per_step)
    columns = {name: column.take(trial // per_step) for name, column in schedule_columns(laid_out, design).items()}
    columns["rest_minutes"] *= trial % per_step == 0
    if "interval" in design:
        columns["interval"] /= per_step
    if "target" in design and per_step > 1:
        columns["target"] = np.concatenate([block.trial_targets(per_step) for block in laid_out.blocks])
    return {"trial": trial + 1} | columns
