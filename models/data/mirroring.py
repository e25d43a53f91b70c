"""Counterbalanced schedules: finding mirror images, and flipping them so that all run the same way."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reachlab.models.data.options import Reading
from reachlab.models.data.questions import Question, choice
from reachlab.models.data.recordings import Data, Recording
from reachlab.models.data.shared_lanes import sharing_lanes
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
    """The recordings as the user chose.

    With "flip", all start the same way: that of the first perturbed participant in a rotation, and otherwise the
    positive one. With "overall", all are perturbed that way on the whole.
    """
    if reading.mirrored is None:
        _ask_about_mirror_images(recordings)
    if reading.mirrored not in ("flip", "overall"):
        return list(recordings)
    sides = list(map(side_of if reading.mirrored == "flip" else _leaning, recordings))
    way = next(filter(None, sides), 1) if recordings[0].paradigm.is_rotation else 1
    turned = [_mirror_image(each) if side == -way else each for each, side in zip(recordings, sides, strict=True)]
    if flipped := sum(len(each.participants) for each, side in zip(recordings, sides, strict=True) if side == -way):
        notes.append(f"The values and mirrored schedules of {counted(flipped, 'participant')} were flipped.")
    return sharing_lanes(turned)


def ask_if_nobody_was_turned(recordings: Sequence[Recording], opposite: int, notes: list[str]) -> None:
    """Asks what was meant by a flip that turned nobody, if some schedules or `opposite` hands run the other way."""
    lanes = Counter(side for each in recordings for side in [_leaning(each, clearly=True)] * len(each.participants))
    if count := opposite or min(lanes[1], lanes[-1]):
        doubt = f"the flip turns nobody, since all schedules begin alike, though {count:,} went the other way overall"
        ways = {"overall": "turn those too", "keep": "leave everyone as they are"}
        raise choice(doubt, "mirrored", ways)
    notes.append("Nobody had a mirrored schedule, so nobody was flipped.")


def _leaning(recording: Recording, clearly: bool = False) -> int:
    """The sign of the perturbation on the whole. With `clearly`, it is 0 unless most of it has that sign."""
    angles = recording.schedule.angles
    if abs(angles.sum()) > np.abs(angles).sum() / 2 or not clearly:
        return int(np.sign(angles.sum())) or side_of(recording)
    return 0


def _mirror_image(recording: Recording) -> Recording:
    lane = recording.lane.model_copy(update={"sequence": mirror_of(recording.lane.sequence)})
    return replace(recording.flipped(), lane=lane)


def _ask_about_mirror_images(recordings: Sequence[Recording]) -> None:
    """Channel trials hide the perturbation, and fall elsewhere for each. So there, opposite ones count as mirrored."""
    seen: dict[tuple, Recording] = {}
    for each in recordings:
        trace = each.schedule.angles if each.channel is None else np.array([float(side_of(each))])
        if trace.any() and (first := seen.get((each.group, (0 - trace).tobytes()))):
            raise question_about(first, each)
        seen[each.group, (trace + 0.0).tobytes()] = each
