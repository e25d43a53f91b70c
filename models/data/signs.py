"""Whether the hand angles run against the rotation, as a hand does, and the flips that the user chose."""

import warnings
from collections.abc import Sequence

import numpy as np

from reachlab.models.data.options import Reading
from reachlab.models.data.questions import Question
from reachlab.models.data.recordings import Recording
from reachlab.models.errors import RunawayWarning
from reachlab.models.fields import Array
from reachlab.models.numerals import counted
from reachlab.models.trials.simulation import simulate


def against_the_rotation(recordings: Sequence[Recording], reading: Reading, notes: list[str]) -> list[Recording]:
    """The recordings with a sign that opposes the rotation, in everyone."""
    if reading.sign == "flip":
        recordings = [each.flipped() for each in recordings]
        notes.append(f"The sign of every value was flipped ({sum(np.isfinite(r.hand).sum() for r in recordings):,}).")
    agreement = [_agreement(each) for each in recordings]
    everyone = np.concatenate(agreement)
    wrong, right = (everyone < -1).sum(), (everyone > 1).sum()
    if min(wrong, right) >= len(everyone) / 5:
        if reading.mirrored is None:
            doubt = (
                f"{wrong} of {len(everyone)} participants move with the rotation, as if their schedule were mirrored"
            )
            raise Question(doubt, "mirrored", {"flip": "flip their values", "keep": "leave them as they are"})
        if reading.mirrored == "flip":
            notes.append(f"The values of {counted((everyone < 0).sum(), 'participant')} were flipped.")
            signs = [np.where(each < 0, -1.0, 1.0) for each in agreement]
            return [each.flipped(sign) for each, sign in zip(recordings, signs, strict=True)]
    elif reading.sign is None and wrong > right and everyone.mean() < -1 / np.sqrt(len(everyone)):
        ways = {"flip": "flip their sign", "keep": "leave them as they are"}
        raise Question("the values run with the rotation, where a hand runs against it", "sign", ways)
    return list(recordings)


def typical_hand(recording: Recording) -> Array:
    """The hand of a plain learner on this schedule. Only its shape matters, so it may run away under a large clamp."""
    with warnings.catch_warnings(action="ignore", category=RunawayWarning):
        return -simulate(recording.lane, "single_rate")["prediction"]


def _agreement(recording: Recording) -> Array:
    """For each participant, the cosine with a learner's hand, in units of what would be hard to put down to chance."""
    seen = np.isfinite(recording.hand)
    hand, typical = np.where(seen, recording.hand, 0), typical_hand(recording)
    size = np.sqrt((hand**2).sum(axis=1) * (seen @ typical**2))
    convincing = np.clip(3 / np.sqrt(np.maximum(seen.sum(axis=1), 1)), 0.3, 0.8)
    return hand @ typical / np.where(size, size, 1) / convincing
