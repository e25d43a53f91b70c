"""Reach data once it has been read: who did which schedule, and where their hand went."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from reachlab.models.fields import Array
from reachlab.models.numerals import counted
from reachlab.models.study.sequence import Group
from reachlab.models.trials.schedule import Schedule, schedule_of

if TYPE_CHECKING:
    from reachlab.models.data.analysis import Analysis

UNUSED = "Columns not used"
MEASURES = ("hand", "aim_report", "probe")
"""The fields of a Recording that say what people did. They share one sign and one unit."""
OWN = ("target", "cue", "aim")
"""The conditions in which the participants of one lane may differ."""
PER_TRIAL = (*MEASURES, *OWN)
"""The fields of a Recording that have a value for each participant and step."""


@dataclass(frozen=True, eq=False)
class Recording:
    """The participants of one group who shared one schedule of rotations and feedback.

    Their targets, cues and instructions may differ. Each of those is (participants, steps) like `hand`, with NaN
    where a trial has none, and is None where the file does not give it at all.
    """

    group: str
    lane: Group
    participants: tuple[str, ...]
    hand: Array
    """(participants, steps), in degrees; NaN where a reach is missing."""
    target: Array | None = None
    """The target's direction in degrees."""
    cue: Array | None = None
    """A whole number that the participant could sense."""
    aim: Array | None = None
    """0 where the participant was told not to aim, and otherwise 1."""
    aim_report: Array | None = None
    """Where the participant said that they aimed, in degrees from the target, with the sign of `hand`."""
    probe: Array | None = None
    """A reach without a cursor and without aiming, made beside the trial, signed like `hand`. It teaches nothing."""

    @cached_property
    def schedule(self) -> Schedule:
        return schedule_of(self.lane)

    @cached_property
    def schedules(self) -> tuple[Schedule, ...]:
        """Each participant's schedule: the lane's, with their own conditions. Equal ones are the same object."""
        own = {name: values for name in OWN if (values := getattr(self, name)) is not None}
        distinct = {self.schedule.steps.tobytes(): self.schedule}

        def of(row: int) -> Schedule:
            steps = self.schedule.steps.copy()
            for name, values in own.items():
                steps[name] = np.where(np.isnan(values[row]), steps[name], values[row])
            steps.flags.writeable = False
            return distinct.setdefault(steps.tobytes(), replace(self.schedule, steps=steps))

        return tuple(of(row) if own else self.schedule for row in range(len(self.participants)))

    @cached_property
    def mean(self) -> Array:
        return mean_of(self.hand)

    @cached_property
    def standard_error(self) -> Array:
        return standard_error_of(self.hand)

    @cached_property
    def summable(self) -> Array:
        """(2, participants, steps): the hand with 0 for a missing reach, and 1 for each reach that is there."""
        seen = np.isfinite(self.hand)
        return np.array([np.where(seen, self.hand, 0), seen])

    @property
    def per_trial(self) -> dict[str, Array]:
        """By name, each (participants, steps) array that this recording has."""
        return {name: values for name in PER_TRIAL if (values := getattr(self, name)) is not None}

    def only(self, index: int) -> Self:
        return self.among([index])

    def among(self, indices: Sequence[int] | np.ndarray) -> Self:
        """The recording of the participants at these indices."""
        rows = np.asarray(indices, int)
        arrays: dict[str, Any] = {name: values[rows] for name, values in self.per_trial.items()}
        return replace(self, participants=tuple(self.participants[row] for row in rows), **arrays)

    def flipped(self, signs: Array | float = -1.0) -> Self:
        """With every measure multiplied by one sign, or by one for each participant."""
        factor = np.reshape(signs, (-1, 1))
        turned: dict[str, Any] = {name: factor * own + 0.0 for name, own in self.per_trial.items() if name in MEASURES}
        return replace(self, **turned)

    def joined(self, other: "Recording") -> Self:
        """With the participants of another recording of the same file and length after its own."""
        arrays: dict[str, Any] = {name: np.vstack([own, other.per_trial[name]]) for name, own in self.per_trial.items()}
        return replace(self, participants=self.participants + other.participants, **arrays)


@dataclass(frozen=True, eq=False)
class Data:
    """All the recordings of an experiment. No two participants have the same name."""

    recordings: tuple[Recording, ...]
    notes: tuple[str, ...] = ()
    """All that was assumed or changed on the way in, with counts."""
    columns: Mapping[str, str] = field(default_factory=dict)
    trials_per_step: int = 1
    simulated: bool = False
    first_trial: int = 1
    """The number that the file gives to the first trial. Users name trials by the file's numbers."""
    sources: tuple[Path, ...] = ()
    """The files that it was read from."""
    mirrored: str | None = None
    """What the user said to do with mirrored schedules: "flip", "keep", or nothing."""
    has_rotations: bool = True
    """False where the file gave none and none was needed. The lanes then hold 0°, so no learner can be fitted."""
    cycle_edges: tuple[int, ...] = ()
    """In cycles, the file's number for the first trial of each, and for the trial after the last."""
    analysis: "Analysis | None" = None
    """A record of how it was read, and in a result, of all else that was chosen."""

    @property
    def participants(self) -> list[str]:
        return [name for recording in self.recordings for name in recording.participants]

    @property
    def first_step(self) -> int:
        """The number of the first step. Trials keep the file's numbers, and cycles count from 1."""
        return self.first_trial if self.trials_per_step == 1 else 1

    @property
    def groups(self) -> list[str]:
        return list(dict.fromkeys(recording.group for recording in self.recordings))

    @property
    def by_group(self) -> dict[str, list[Recording]]:
        groups: dict[str, list[Recording]] = {}
        for each in self.recordings:
            groups.setdefault(each.group, []).append(each)
        return groups

    @property
    def public_notes(self) -> list[str]:
        """The notes for a caption. The lists that end some notes are cut off, since they may name participants."""
        return [re.sub(r": .*", ".", note) for note in self.notes if not re.match(r"\w+ not used", note)]

    def __repr__(self) -> str:
        steps = max(recording.hand.shape[1] for recording in self.recordings)
        parts = [counted(len(self.participants), "simulated participant" if self.simulated else "participant")]
        if len(self.groups) > 1:
            parts.append(counted(len(self.groups), "group"))
        if len(self.recordings) > len(self.groups):
            parts.append(counted(len(self.recordings), "lane"))
        return ", ".join([*parts, counted(steps, "trial" if self.trials_per_step == 1 else "cycle")])


def mean_of(values: Array, axis: int = 0) -> Array:
    """The mean of what is not missing, and NaN where all is."""
    seen = np.isfinite(values)
    with np.errstate(invalid="ignore"):
        return np.where(seen, values, 0).sum(axis=axis) / seen.sum(axis=axis)


def spread_of(values: Array) -> Array:
    """The sample standard deviation down each column, and NaN where it has under two values."""
    count = np.isfinite(values).sum(axis=0)
    return np.sqrt(mean_of((values - mean_of(values)) ** 2) * count / np.where(count > 1, count - 1, np.nan))


def standard_error_of(values: Array) -> Array:
    """The standard error of the mean down each column, and NaN where it has under two values."""
    return spread_of(values) / np.sqrt(np.maximum(np.isfinite(values).sum(axis=0), 1))
