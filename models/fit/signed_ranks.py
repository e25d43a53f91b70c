"""Wilcoxon's signed-rank test, which assumes nothing of how people vary."""

from functools import lru_cache

import numpy as np
from scipy.special import ndtr

from reachlab.models.fields import Array

_MOST_FOR_EXACT = 100


def signed_rank_p(differences: Array) -> float:
    """Wilcoxon's one-sided p for differences above zero. A plan asks thousands of times, too often for SciPy's."""
    differences = differences[differences != 0]
    count = len(differences)
    against = int((np.flatnonzero(differences[np.abs(differences).argsort()] < 0) + 1).sum())
    if count <= _MOST_FOR_EXACT:
        return float(_signed_rank_tails(count)[against])
    return float(ndtr((against + 0.5 - count * (count + 1) / 4) / np.sqrt(count * (count + 1) * (2 * count + 1) / 24)))


@lru_cache(maxsize=_MOST_FOR_EXACT + 1)
def _signed_rank_tails(count: int) -> Array:
    """For each sum, the chance that a random subset of the ranks adds up to no more."""
    chances = np.ones(1)
    for rank in range(1, count + 1):
        chances = (np.append(chances, np.zeros(rank)) + np.append(np.zeros(rank), chances)) / 2
    return chances.cumsum()
