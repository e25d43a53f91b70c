"""Which part of an experiment would tell several learners apart."""

from collections.abc import Sequence

import numpy as np

from reachlab.models.fields import Array
from reachlab.models.paradigms import ROTATION, Paradigm
from reachlab.models.trials.measures import WINDOW
from reachlab.models.trials.outcome import Outcome

NEGLIGIBLE = 0.1
"""Degrees: no experiment would see a smaller gap."""


def disagreement(errors: Sequence[Array], paradigm: Paradigm = ROTATION) -> range | None:
    """The steps, from 0, over which the error curves lie furthest apart; None if they never part.

    It is the widest gap averaged over a window of steps, and the steps around it where the gap is over half as wide.
    If those are more than a quarter of all, which would point to nothing, it is the quarter with the widest gap.
    """
    if len(errors) < 2 or not len(errors[0]):
        return None
    gap = np.ptp(errors, axis=0)
    width = min(WINDOW, len(gap))
    start = int(np.convolve(gap, np.ones(width), "valid").argmax())
    window = gap[start : start + width]
    if not window.max() >= NEGLIGIBLE * paradigm.scale:
        return None
    peak = start + int(window.argmax())
    narrow = np.flatnonzero(gap < window.mean() / 2)
    wide = range(narrow[narrow < peak].max(initial=-1) + 1, narrow[narrow > peak].min(initial=len(gap)))
    longest = max(width, len(gap) // 4)
    if len(wide) <= longest:
        return wide
    sums = np.cumsum(np.concatenate([[0], gap[wide.start : wide.stop]]))
    return wide[int((sums[longest:] - sums[:-longest]).argmax()) :][:longest]


def gap_over(steps: range, first: Outcome, second: Outcome) -> tuple[float, bool]:
    """The mean gap between two predictions, and whether it is within 3 SE of the mean of a learner that samples."""
    gap = float(np.abs(first["prediction"] - second["prediction"])[steps].mean())
    variance = 0.0
    for outcome in (first, second):
        if outcome.runs and (band := outcome.bands.get("prediction")):
            variance += float(((band[1] - band[0])[steps].mean() / 2) ** 2) / outcome.runs
    return gap, gap < 3 * variance**0.5
