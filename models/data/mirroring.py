"""Counterbalanced schedules: finding mirror images, and flipping them so that all run the same way."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reachlab.models.data.options import Reading
from reachlab.models.data.questions import Question, choice
from reachlab.models.data.recordings import Data, Recording
from reachlab.models.numerals import counted
from reachlab.models.study.sequence import mirror_of

_OPENING = 10
"""How many perturbed steps decide which way a schedule starts."""


def side_of(recording: Recording) -> int:
    """The sign with which the perturbation starts, and 0 where there is none."""
    angles = recording.schedule.angles
    opening = angles[angles != 0][:_OPENING]
    return int(np.sign(opening.sum() or opening[:1].sum()))


def opposed(recordings: Sequence[Recording]) -> tuple[Recording, Recording] | None:
    """Two recordings that would cancel in a mean: mirror images, or perturbed mostly in opposite directions."""
    traces: dict[bytes, Recording] = {}
    leaning: dict[int, Recording] = {}
    for each in recordings:
        if not (side := side_of(each)):
            continue
        trace = each.schedule.angles + 0.0
        if side * trace.sum() > np.abs(trace).sum() / 2:
            leaning.setdefault(side, each)
        if other := traces.get((0 - trace).tobytes()) or (leaning.get(-side) if side in leaning else None):
            return other, each
        traces.setdefault(trace.tobytes(), each)
    return None


def question_about(first: Recording, second: Recording) -> Question:
    """The question to ask about two recordings that would cancel in a mean."""
    pair = f"participants {first.participants[0]} and {second.participants[0]}"
    ways = {"flip": "flip one side, and average all", "keep": "keep a mean for each side"}
    return choice(f"{pair} had mirrored schedules, which would cancel in a mean", "mirrored", ways)


def ask_about_opposites(data: Data) -> None:
    """Asks about opposite schedules in one group, which would cancel in its mean."""
    for recordings in data.by_group.values():
        if data.mirrored is None and (pair := opposed(recordings)):
            raise question_about(*pair)


def unmirrored(recordings: Sequence[Recording], reading: Reading, notes: list[str]) -> list[Recording]:
    """The recordings as the user chose. With "flip", all start the way that the first perturbed participant does."""
    if reading.mirrored is None:
        _ask_about_mirror_images(recordings)
    if reading.mirrored != "flip":
        return list(recordings)
    way = next(filter(None, map(side_of, recordings)), 1)
    joined: dict[tuple, Recording] = {}
    flipped = 0
    for each in recordings:
        if side_of(each) == -way:
            lane = each.lane.model_copy(update={"sequence": mirror_of(each.lane.sequence)})
            each, flipped = replace(each.flipped(), lane=lane), flipped + len(each.participants)
        key = (each.group, each.schedule.steps.tobytes())
        joined[key] = joined[key].joined(each) if key in joined else each
    if flipped:
        notes.append(f"The values and mirrored schedules of {counted(flipped, 'participant')} were flipped.")
    return list(joined.values())


def _ask_about_mirror_images(recordings: Sequence[Recording]) -> None:
    seen: dict[tuple, Recording] = {}
    for each in recordings:
        if first := seen.get((each.group, mirror_of(each.lane.sequence))):
            raise question_about(first, each)
        seen[each.group, each.lane.sequence] = each
