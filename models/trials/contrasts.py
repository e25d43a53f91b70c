"""The nine comparisons that Krakauer et al. 2006 print for people, and a model's answer to each."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from reachlab.models.fields import Array, Records
from reachlab.models.learners.learner import Learner
from reachlab.models.presets.krakauer import GROUPS
from reachlab.models.trials.measures import early_error
from reachlab.models.trials.schedule import schedule_of
from reachlab.models.trials.simulation import run_batch

STANDARD_ERROR = 2.2
"""Of each contrast, in degrees: our estimate from the printed p-values."""

Phase = tuple[str, int]
"""A group's number in Table 1, and the index of one of its blocks."""


@dataclass(frozen=True)
class PrintedContrast:
    """The early error of `naive` minus that of `experienced`, in degrees."""

    key: str
    label: str
    naive: Phase
    experienced: Phase
    people: float


_WRIST, _ARM = ("1", 0), ("5a", 0)

CONTRASTS = (
    PrintedContrast("2", "savings", _WRIST, ("2", -1), 9.86),
    PrintedContrast("3", "interference", _WRIST, ("3", -1), -2.64),
    PrintedContrast("4", "wrist to arm", _ARM, ("4", -1), 3.52),
    PrintedContrast("5a", "arm to wrist", _WRIST, ("5a", -1), 5.52),
    PrintedContrast("6", "transfer undone", _WRIST, ("6", -1), -1.046),
    PrintedContrast("7", "interference blocked", _WRIST, ("7", -1), 6.49),
    PrintedContrast("8", "opposite arm rotation", _WRIST, ("8", -1), 0.328),
    PrintedContrast("9", "transfer blocked", ("10", 0), ("9", -1), -0.14),
    PrintedContrast("arm", "naive arm minus naive wrist", _ARM, _WRIST, 5.13),
)
PEOPLE = np.array([contrast.people for contrast in CONTRASTS])

CONTROLS = (
    PrintedContrast("5b", "shoulder to wrist", _WRIST, ("5b", -1), 7.75),
    PrintedContrast("5d", "wrist to shoulder", ("5b", 0), ("5d", -1), 4.5),
    PrintedContrast("5c", "arm to wrist, one direction against the other", ("5c", -1), ("5a", -1), 0.475),
    PrintedContrast("shoulder", "naive shoulder minus naive wrist", ("5b", 0), _WRIST, 6.46),
)
"""Printed for groups of three people, and so shown but not scored."""


def groups_in(contrasts: Iterable[PrintedContrast]) -> list[str]:
    """The numbers of the groups that these compare, in the order of Table 1."""
    used = {phase[0] for contrast in contrasts for phase in (contrast.naive, contrast.experienced)}
    return [number for number in GROUPS if number in used]


def early(errors: Mapping[str, Array], phase: Phase) -> Array:
    """The early error of a phase, from each group's errors by its number."""
    number, block = phase
    return early_error(errors[number], schedule_of(GROUPS[number]), block)


def measured(errors: Mapping[str, Array], contrasts: tuple[PrintedContrast, ...] = CONTRASTS) -> Array:
    return np.stack([early(errors, c.naive) - early(errors, c.experienced) for c in contrasts], axis=-1)


def predicted(
    learner: Learner, runs: Records, seed: int = 0, contrasts: tuple[PrintedContrast, ...] = CONTRASTS
) -> Array:
    """The model's contrasts, shaped (*runs.shape, contrasts). `batch_of` makes the runs."""
    errors = {n: run_batch(learner, schedule_of(GROUPS[n]), runs, seed)["error"] for n in groups_in(contrasts)}
    return measured(errors, contrasts)


def miss(contrasts: Array) -> Array:
    """The root mean square distance from people's nine contrasts, in degrees."""
    return np.sqrt(np.mean((contrasts - PEOPLE) ** 2, axis=-1))
