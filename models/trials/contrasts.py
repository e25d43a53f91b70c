"""The nine comparisons that Krakauer et al. 2006 print for people, and a model's answer to each."""

from dataclasses import dataclass

import numpy as np

from reachlab.models.fields import Array
from reachlab.models.presets.krakauer import GROUPS
from reachlab.models.trials.learner import Learner
from reachlab.models.trials.measures import early_error
from reachlab.models.trials.schedule import Records, schedule_of
from reachlab.models.trials.simulation import run_batch

STANDARD_ERROR = 2.2
"""Of each contrast, in degrees: our estimate from the printed p-values."""

Phase = tuple[str, int]
"""A group's number in Table 1, and the index of one of its blocks."""


@dataclass(frozen=True)
class Contrast:
    """The early error of `naive` minus that of `experienced`, in degrees."""

    key: str
    label: str
    naive: Phase
    experienced: Phase
    people: float


_WRIST, _ARM = ("1", 0), ("5a", 0)

CONTRASTS = (
    Contrast("2", "savings", _WRIST, ("2", -1), 9.86),
    Contrast("3", "interference", _WRIST, ("3", -1), -2.64),
    Contrast("4", "wrist to arm", _ARM, ("4", -1), 3.52),
    Contrast("5a", "arm to wrist", _WRIST, ("5a", -1), 5.52),
    Contrast("6", "transfer undone", _WRIST, ("6", -1), -1.046),
    Contrast("7", "interference blocked", _WRIST, ("7", -1), 6.49),
    Contrast("8", "opposite arm rotation", _WRIST, ("8", -1), 0.328),
    Contrast("9", "transfer blocked", ("10", 0), ("9", -1), -0.14),
    Contrast("arm", "naive arm minus naive wrist", _ARM, _WRIST, 5.13),
)
PEOPLE = np.array([contrast.people for contrast in CONTRASTS])


def predicted(learner: Learner, runs: Records, seed: int = 0, contrasts: tuple[Contrast, ...] = CONTRASTS) -> Array:
    """The model's contrasts, shaped (*runs.shape, contrasts). `batch_of` makes the runs."""
    numbers = {phase[0] for contrast in contrasts for phase in (contrast.naive, contrast.experienced)}
    schedules = {number: schedule_of(GROUPS[number]) for number in numbers}
    errors = {number: run_batch(learner, schedules[number], runs, seed)["error"] for number in numbers}

    def early(number: str, block: int) -> Array:
        return early_error(errors[number], schedules[number], block)

    return np.stack([early(*c.naive) - early(*c.experienced) for c in contrasts], axis=-1)


def miss(contrasts: Array) -> Array:
    """The root mean square distance from people's nine contrasts, in degrees."""
    return np.sqrt(np.mean((contrasts - PEOPLE) ** 2, axis=-1))
