"""Pooling the participants of a group for its mean, whichever schedules they followed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reachlab.models.data.mirroring import opposed, side_of
from reachlab.models.data.recordings import Data, Recording, mean_of, standard_error_of
from reachlab.models.fields import Array
from reachlab.models.trials.schedule import Schedule

_SIDES = {1: "+", -1: "−", 0: "0"}


@dataclass(frozen=True, eq=False)
class Pool:
    """Participants who are averaged together. Arrays are as long as the longest schedule, and padded with NaN."""

    name: str
    recordings: tuple[Recording, ...]

    @cached_property
    def participants(self) -> list[str]:
        return [name for each in self.recordings for name in each.participants]

    @cached_property
    def steps(self) -> int:
        return max(each.hand.shape[1] for each in self.recordings)

    @cached_property
    def hand(self) -> Array:
        """(participants, steps)"""
        return self.stacked(each.hand for each in self.recordings)

    @cached_property
    def schedule(self) -> Schedule:
        """The schedule to draw. Where there are several, it has their mean angles and the commonest feedback."""
        longest = max((each.schedule for each in self.recordings), key=len)
        if len(self.recordings) == 1:
            return longest
        steps, schedules = longest.steps.copy(), [each.schedule for each in self.recordings]
        steps["rotation"] = steps["clamp"] = self.average(each.angles for each in schedules)
        steps["clamped"] = self.average(each.steps["clamped"] for each in schedules) > 0.5
        steps["blur"] = np.where(self.average(np.isinf(each.steps["blur"]) for each in schedules) > 0.5, np.inf, 0)
        return replace(longest, steps=steps)

    def per_trial(self, name: str) -> Array | None:
        """(participants, steps) of `target` or `aim_report`, where the file gives it."""
        if name not in self.recordings[0].per_trial:
            return None
        return self.stacked(each.per_trial[name] for each in self.recordings)

    def average(self, curves: Iterable[Array]) -> Array:
        """The mean of one curve for each recording, each weighted by its number of participants."""
        stacked = self.stacked(np.asarray(curve, float)[None] for curve in curves)
        people = np.array([[len(each.participants)] for each in self.recordings]) * np.isfinite(stacked)
        with np.errstate(invalid="ignore"):
            return (people * np.nan_to_num(stacked)).sum(axis=0) / people.sum(axis=0)

    def stacked(self, arrays: Iterable[Array]) -> Array:
        """One array for each recording, as one for the pool."""
        return np.vstack([np.pad(a, ((0, 0), (0, self.steps - a.shape[1])), constant_values=np.nan) for a in arrays])


def pools_of(data: Data) -> list[Pool]:
    """A pool for each group, or for each side of a group whose mirrored schedules were not flipped."""
    return [pool for group, own in data.by_group.items() for pool in _sides(group or "Data", own)]


def mean_and_error(values: Array) -> tuple[Array, Array]:
    """Down each column, the mean and its standard error."""
    return mean_of(values), standard_error_of(values)


def _sides(name: str, recordings: Sequence[Recording]) -> list[Pool]:
    """One pool, or a pool for each direction if the recordings would cancel in a mean."""
    if not opposed(recordings):
        return [Pool(name, tuple(recordings))]
    sides: dict[int, list[Recording]] = {}
    for each in recordings:
        sides.setdefault(side_of(each), []).append(each)
    return [Pool(f"{name} ({_SIDES[side]})", tuple(own)) for side, own in sides.items()]
