"""Reach data once it has been read: who did which schedule, and where their hand went."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from reachlab.models.data.questions import counted
from reachlab.models.fields import Array
from reachlab.models.study.sequence import Group
from reachlab.models.trials.schedule import Schedule, schedule_of

UNUSED = "Columns not used"


@dataclass(frozen=True, eq=False)
class Recording:
    """The participants of one group who shared one schedule."""

    group: str
    lane: Group
    participants: tuple[str, ...]
    hand: Array
    """(participants, steps), in degrees; NaN where a reach is missing."""

    @cached_property
    def schedule(self) -> Schedule:
        return schedule_of(self.lane)

    @cached_property
    def mean(self) -> Array:
        return mean_of(self.hand)

    @cached_property
    def standard_error(self) -> Array:
        return spread_of(self.hand) / np.sqrt(np.maximum(np.isfinite(self.hand).sum(axis=0), 1))

    @cached_property
    def summable(self) -> Array:
        """(2, participants, steps): the hand with 0 for a missing reach, and 1 for each reach that is there."""
        seen = np.isfinite(self.hand)
        return np.array([np.where(seen, self.hand, 0), seen])

    def only(self, index: int) -> Self:
        return replace(self, participants=(self.participants[index],), hand=self.hand[index : index + 1])


@dataclass(frozen=True, eq=False)
class Data:
    recordings: tuple[Recording, ...]
    notes: tuple[str, ...] = ()
    """All that was assumed or changed on the way in, with counts."""
    columns: Mapping[str, str] = field(default_factory=dict)
    trials_per_step: int = 1
    simulated: bool = False

    @property
    def participants(self) -> list[str]:
        return [name for recording in self.recordings for name in recording.participants]

    @property
    def groups(self) -> list[str]:
        return list(dict.fromkeys(recording.group for recording in self.recordings))

    @property
    def public_notes(self) -> list[str]:
        """For a caption: without the lists that end some notes, since those may name participants."""
        return [re.sub(r": .*", ".", note) for note in self.notes if not note.startswith(UNUSED)]

    def __repr__(self) -> str:
        steps = max(recording.hand.shape[1] for recording in self.recordings)
        parts = [counted(len(self.participants), "simulated participant" if self.simulated else "participant")]
        parts += [counted(len(self.groups), "group")] * (len(self.groups) > 1)
        parts += [counted(len(self.recordings), "lane")] * (len(self.recordings) > len(self.groups))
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
