"""Participants who share a lane, though each has their own intervals, rests and channel trials."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from reachlab.models.data.lanes import lane_with
from reachlab.models.data.recordings import Recording, channels_in
from reachlab.models.fields import Array
from reachlab.models.study.building import MAX_BLOCKS
from reachlab.models.study.sequence import Group
from reachlab.models.trials.schedule import Schedule

MAX_COMPARED = 50
"""With how many of a group's lanes a participant's trials are compared."""
SCATTERED = 5
"""Fewer channel trials than this in a row lie within a block, and the lane shows its perturbation behind them."""
_SHARED = ("days", "upper_arm", "rotation", "clamp", "clamped", "blur")
"""The fields of a step on which those who share a lane agree. On a channel trial, only the first two count."""


def with_typical_lane(recording: Recording) -> Recording:
    """The recording with a lane that has everyone's channel trials, and the median intervals and rests."""
    schedule = recording.schedule
    columns: dict[str, Any] = {}
    if recording.rest_minutes is not None:
        rests = _median(recording.rest_minutes, schedule.steps["rest_minutes"])
        columns["rest_minutes"] = np.where(2 * (recording.rest_minutes > 0).sum(axis=0) > _present(recording), rests, 0)
    if recording.interval is not None and np.isfinite(recording.interval).any():
        intervals = _median(recording.interval, usual := np.nanmedian(recording.interval))
        is_regular = np.count_nonzero(np.diff(intervals)) < MAX_BLOCKS
        columns["interval"] = intervals if is_regular else np.full(len(schedule), float(f"{usual:.3g}"))
    if recording.channel is not None:
        everyone = (recording.channel != 0).all(axis=0) & (recording.channel == 1).any(axis=0)
        columns |= _channels_on(everyone, schedule)
    return replace(recording, lane=lane_with(recording.lane, columns)) if columns else recording


def lane_as_run(recording: Recording) -> Group:
    """The lane to simulate or to run again. Where each had channel trials of their own, it has one person's.

    With only those that are everyone's, most of the experiment might go unmeasured.
    """
    if recording.channel is None:
        return recording.lane
    counts = np.nansum(recording.channel, axis=1)
    own = recording.channel[np.argsort(counts, kind="stable")[len(counts) // 2]] == 1
    if not (columns := _channels_on(own, recording.schedule)):
        return recording.lane
    blocks = np.searchsorted(recording.schedule.edges, np.arange(len(own)), side="right")
    return lane_with(recording.lane, columns | {"block": blocks}, most_blocks=1)  # a table for each block


def _channels_on(steps: np.ndarray, schedule: Schedule) -> dict[str, Any]:
    """The columns that make channel trials of these steps; none if they are so already."""
    if not (steps & ~channels_in(schedule)).any():
        return {}
    feedback = np.where(steps, "channel", schedule.column("feedback"))
    return {"feedback": feedback, "clamp": np.where(steps, 0.0, schedule.steps["clamp"])}


def without_scattered_channels(recording: Recording, longest: int) -> Recording:
    """With only the channel trials that are everyone's and come at least so many in a row, as when cycles are steps."""
    channels = channels_in(recording.schedule)
    scattered = channels & (run_lengths(channels) < longest)
    feedback = np.where(scattered, "full", recording.schedule.column("feedback"))
    lane = lane_with(recording.lane, {"feedback": feedback}) if scattered.any() else recording.lane
    return replace(recording, lane=lane, channel=None)


def run_lengths(values: np.ndarray) -> np.ndarray:
    """For each value, the length of the run of equal ones that it lies in."""
    run = np.cumsum(np.append(False, values[1:] != values[:-1]))
    return np.bincount(run)[run]


def sharing_lanes(recordings: Iterable[Recording]) -> list[Recording]:
    """The recordings, with those of a group joined whose lanes differ only in what is each participant's own."""
    sets: dict[tuple, list[list[Recording]]] = {}
    for each in recordings:
        steps = each.schedule.steps
        fields = _SHARED[:2] if each.channel is not None else (*_SHARED, "target", "cue")
        alike = sets.setdefault((each.group, *((steps[name] + 0.0).tobytes() for name in fields)), [])
        fitting = (own for own in alike[:MAX_COMPARED] if all(_agree(each.schedule, one.schedule) for one in own[:3]))
        if (found := next(fitting, None)) is None:
            alike.append(found := [])
        found.append(each)
    return [_joined(own) for alike in sets.values() for own in alike]


def _agree(first: Schedule, second: Schedule) -> bool:
    known = ~channels_in(first) & ~channels_in(second)
    return all(np.array_equal(first.steps[name][known], second.steps[name][known]) for name in _SHARED)


def _joined(recordings: Sequence[Recording]) -> Recording:
    first = recordings[0]
    if len(recordings) == 1:
        return first
    names = tuple(name for each in recordings for name in each.participants)
    joined = first.remade(names, lambda values_of: np.concatenate([values_of(each) for each in recordings]))
    if first.channel is not None:  # a step is as the first lane has it on which it is no channel trial
        source = np.argmin([channels_in(each.schedule) for each in recordings], axis=0)
        columns = {
            name: np.array([each.schedule.column(name) for each in recordings])[source, np.arange(len(source))]
            for name in ("rotation", "clamp", "feedback")
        }
        joined = replace(joined, lane=lane_with(first.lane, columns))
    return with_typical_lane(joined)


def _present(recording: Recording) -> np.ndarray:
    return np.isfinite(np.asarray(recording.rest_minutes)).sum(axis=0)


def _median(values: Array, otherwise: Array | float) -> Array:
    """The median down each column of what is not missing."""
    ordered, count = np.sort(values, axis=0), np.isfinite(values).sum(axis=0)
    middle = np.take_along_axis(ordered, np.array([np.maximum(count - 1, 0) // 2, count // 2]), axis=0).mean(axis=0)
    return np.where(count > 0, middle, otherwise)
