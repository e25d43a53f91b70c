"""Flipping data: mirrored schedules, so that all run the same way, and values that have the wrong sign."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import repeat

import numpy as np

from reachlab.models.data.formats.openmotor import has_stated_signs
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import Question, choice
from reachlab.models.data.recordings import Data, Recording
from reachlab.models.data.shared_lanes import sharing_lanes
from reachlab.models.errors import RunawayWarning
from reachlab.models.fields import Array
from reachlab.models.numerals import counted
from reachlab.models.study.sequence import mirror_of
from reachlab.models.trials.simulation import simulate

_OPENING = 10
"""How many perturbed steps decide which way a schedule starts."""

_COMPARED = 50
"""At most so many participants are compared with one another."""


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


def _question_about_mirrors(first: Recording, second: Recording) -> Question:
    """The question to ask about two recordings that would cancel in a mean."""
    pair = f"participants {first.participants[0]} and {second.participants[0]}"
    ways = {"flip": "flip one side, and average all", "keep": "keep a mean for each side"}
    return choice(f"{pair} had mirrored schedules, which would cancel in a mean", "mirrored", ways)


def ask_about_opposites(data: Data) -> None:
    """Asks about opposite schedules in one group, which would cancel in its mean."""
    for recordings in data.by_group.values():
        if data.mirrored is None and (pair := opposed(recordings)):
            raise _question_about_mirrors(*pair)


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
            raise _question_about_mirrors(first, each)
        seen[each.group, (trace + 0.0).tobytes()] = each


def with_signs_checked(data: Data, reading: Reading, notes: list[str]) -> tuple[list[Recording], int]:
    """The recordings after the flips that the user chose, and how many participants still move the wrong way.

    The right way is that of a learner or, where the file gives no perturbations, the way that the others move. It asks
    if many do not.
    """
    recordings, paradigm = list(data.recordings), data.paradigm
    if reading.sign == "flip":
        recordings = [each.flipped() for each in recordings]
        count = sum(np.isfinite(each.hand).sum() for each in recordings)
        notes.append(f"The sign of every value was flipped ({counted(count, 'value')}).")
    if reading.sign is not None and (reading.mirrored == "keep" or has_stated_signs(data)):
        return recordings, 0
    expected = map(typical_hand, recordings) if data.has_rotations else repeat(_commonest_curve(recordings))
    agreement = [_agreement(each.hand, curve) for each, curve in zip(recordings, expected, strict=False)]
    everyone = np.concatenate(agreement)
    wrong, right = int((everyone < -1).sum()), int((everyone > 1).sum())
    are_divided = min(wrong, right) >= len(everyone) / 5
    wrongly, rightly = ("with", "against")[:: -paradigm.sign]
    if are_divided and reading.mirrored is None:
        way = f"{wrongly} the {paradigm.perturbation}" if data.has_rotations else "the opposite way to the others"
        doubt = f"{wrong} of {len(everyone)} participants move {way}, as if their schedule were mirrored"
        raise choice(doubt, "mirrored", {"flip": "flip their values", "keep": "leave them as they are"})
    if (are_divided and reading.mirrored == "flip") or (0 < wrong <= right and reading.mirrored == "overall"):
        least = 0 if are_divided else -1
        notes.append(f"The values of {counted((everyone < least).sum(), 'participant')} were flipped.")
        signs = [np.where(each < least, -1.0, 1.0) for each in agreement]
        return [each.flipped(sign) for each, sign in zip(recordings, signs, strict=True)], 0
    is_reversed = not are_divided and wrong > right and everyone.mean() < -1 / len(everyone) ** 0.5
    if data.has_rotations and reading.sign is None and is_reversed:
        what = "a hand" if paradigm.is_rotation else f"the {paradigm.measure}"
        doubt = f"the values run {wrongly} the {paradigm.perturbation}, where {what} runs {rightly} it"
        raise choice(doubt, "sign", {"flip": "flip their sign", "keep": "leave them as they are"})
    return recordings, wrong if wrong <= right else 0


def typical_hand(recording: Recording) -> Array:
    """What `single_rate` does on this schedule. Only its shape is used, so it may run away."""
    with warnings.catch_warnings(action="ignore", category=RunawayWarning):
        return recording.paradigm.sign * simulate(recording.lane, "single_rate")["prediction"]


def _commonest_curve(recordings: Sequence[Recording]) -> Array:
    """The hand angles of the participant most like the others, sign apart, turned the way of the first like them."""
    hands = [hand for each in recordings for hand in np.nan_to_num(each.hand)]
    steps = max(map(len, hands))
    curves = np.array([np.pad(hand, (0, steps - len(hand))) for hand in hands[:: 1 + len(hands) // _COMPARED]])
    alike = np.array([_agreement(curves, curve) for curve in curves])
    best = np.abs(alike).sum(axis=1).argmax()
    return curves[best] * np.sign(alike[best, np.argmax(np.abs(alike[best]) > 1)])


def _agreement(hand: Array, expected: Array) -> Array:
    """The cosine between each participant's hand and the expected one, scaled so that past ±1 it is hardly chance."""
    seen, expected = np.isfinite(hand), expected[: hand.shape[1]]
    hand = np.where(seen, hand, 0)
    size = np.sqrt((hand**2).sum(axis=1) * (seen @ expected**2))
    convincing = np.clip(3 / np.sqrt(np.maximum(seen.sum(axis=1), 1)), 0.3, 0.8)
    return hand @ expected / np.where(size, size, 1) / convincing
