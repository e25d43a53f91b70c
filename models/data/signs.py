"""Checking that the hand angles have the right sign, and making the flips that the user chose."""

import warnings
from collections.abc import Sequence
from itertools import repeat

import numpy as np

from reachlab.models.data.formats.openmotor import has_stated_signs
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import choice
from reachlab.models.data.recordings import Data, Recording
from reachlab.models.errors import RunawayWarning
from reachlab.models.fields import Array
from reachlab.models.numerals import counted
from reachlab.models.trials.simulation import simulate

_COMPARED = 50
"""At most so many participants are compared with one another."""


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
