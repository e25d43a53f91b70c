"""A group's participants: pooled for its mean whichever schedules they followed, and flagged where one stands out.

A flag leaves nobody out; only the user does that.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from reachlab.models.data.flips import opposed, side_of, typical_hand
from reachlab.models.data.recordings import Data, Recording, mean_of, standard_error_of
from reachlab.models.fields import Array
from reachlab.models.paradigms import Paradigm
from reachlab.models.trials.schedule import Schedule

_SIDES = {1: "+", -1: "−", 0: "0"}

_NOISY = 2.0
"""Times the group's median noise."""
_LITTLE = 0.2
"""Of the group's median learning."""


@dataclass(frozen=True, eq=False)
class PooledGroup:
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


def pooled_groups(data: Data) -> list[PooledGroup]:
    """A pool for each group, or for each side of a group whose mirrored schedules were not flipped."""
    return [pool for group, own in data.by_group.items() for pool in _sides(group or "Data", own)]


def mean_and_error(values: Array) -> tuple[Array, Array]:
    """Down each column, the mean and its standard error."""
    return mean_of(values), standard_error_of(values)


def _sides(name: str, recordings: Sequence[Recording]) -> list[PooledGroup]:
    """One pool, or a pool for each direction if the recordings would cancel in a mean."""
    if not opposed(recordings):
        return [PooledGroup(name, tuple(recordings))]
    sides: dict[int, list[Recording]] = {}
    for each in recordings:
        sides.setdefault(side_of(each), []).append(each)
    return [PooledGroup(f"{name} ({_SIDES[side]})", tuple(own)) for side, own in sides.items()]


class Flag(NamedTuple):
    kind: str
    """One of "few reaches", "noisy", "wrong sign" and "no learning"."""
    reason: str


def flags_by_participant(data: Data) -> dict[str, list[Flag]]:
    """The flags of each participant who has any."""
    found = {}
    for recordings in data.by_group.values():
        names = [name for each in recordings for name in each.participants]
        measures = np.hstack([_measures(each) for each in recordings])
        usual = np.array([_median(row) for row in measures])
        for name, own in zip(names, measures.T, strict=True):
            if flags := list(_flags(own, usual, "reaches" if data.trials_per_step == 1 else "cycles", data.paradigm)):
                found[name] = flags
    return found


def _flags(own: Array, usual: Array, unit: str, paradigm: Paradigm) -> Iterator[Flag]:
    """The flags that one participant's `_measures` earn, against the medians of their group."""
    (reaches, noise, learning, error), (usual_reaches, usual_noise, usual_learning, _) = own, usual
    if reaches < usual_reaches / 2:
        yield Flag("few reaches", f"{reaches:,.0f} {unit}, where the group's median is {usual_reaches:,.0f}")
        return
    if noise > _NOISY * usual_noise and noise > 0.5 * paradigm.scale:
        yield Flag(
            "noisy", f"{paradigm.amount(noise)} of noise, where the group's median is {paradigm.amount(usual_noise)}"
        )
    little = _LITTLE * abs(usual_learning)
    if learning < -max(little, 3 * error):
        yield Flag("wrong sign", "the hand moves with the perturbation, not against it")
    elif learning < 2 * error:
        yield Flag("no learning", "the hand does not clearly move against the perturbation")
    elif learning < little:
        yield Flag("no learning", f"{learning / abs(usual_learning):.0%} of the group's median learning")


def _measures(recording: Recording) -> Array:
    """(4, participants): the count of reaches, the noise, the learning, and its standard error.

    Learning is the slope of the hand on that of a typical learner, and NaN where there is nothing to learn.
    Noise is the SD of one reach, from the changes between successive ones, so that slow drifts add little to it.
    """
    hand, seen = recording.hand, np.isfinite(recording.hand)
    reaches = seen.sum(axis=1)
    typical = np.where(seen, typical_hand(recording), np.nan)
    has_baseline = (typical == 0).sum(axis=1, keepdims=True) >= 3  # only then can a bias be told from learning
    typical, hand = (each - np.where(has_baseline, mean_of(each, axis=1)[:, None], 0) for each in (typical, hand))
    with np.errstate(invalid="ignore", divide="ignore"):
        size = np.nansum(typical**2, axis=1)
        learning = np.nansum(typical * hand, axis=1) / size
        misses = hand - np.nan_to_num(learning)[:, None] * typical
        error = np.sqrt(np.nansum(misses**2, axis=1) / np.maximum(reaches - 2, 0) / size)
    in_a_row = np.take_along_axis(misses, np.argsort(~seen, axis=1, kind="stable"), axis=1)
    noise = np.sqrt(mean_of(np.diff(in_a_row, axis=1) ** 2, axis=1) / 2)
    return np.array([reaches, noise, learning, error])


def _median(values: Array) -> float:
    values = values[np.isfinite(values)]
    return float(np.median(values)) if len(values) else np.nan
