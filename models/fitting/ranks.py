"""Statistics of ranks, which assume nothing of how people vary."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, ndtr, ndtri

from reachlab.models.fields import Array

_MOST_FOR_EXACT = 100


class Typical(NamedTuple):
    """A value and its 95% interval. Fewer than six people give no interval."""

    value: float
    low: float | None
    high: float | None


def median_of(values: Array) -> Typical:
    """The median, with an interval between order statistics."""
    values = np.sort(values)
    outside = int((bdtr(np.arange(len(values)), len(values), 0.5) <= 0.025).sum())
    ends = (float(values[outside - 1]), float(values[-outside])) if outside else (None, None)
    return Typical(float(np.median(values)), *ends)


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


def groups_p(first: Array, second: Array, comparisons: int = 1) -> Array:
    """The Mann–Whitney test along the last axis, with Bonferroni's correction. Many rows cost little more than one."""
    from scipy.stats import mannwhitneyu

    return np.minimum(np.nan_to_num(mannwhitneyu(first, second, axis=-1).pvalue, nan=1) * comparisons, 1)


def shift_of(first: Array, second: Array, comparisons: int = 1) -> Typical:
    """The Hodges–Lehmann shift, with a 95% interval under Bonferroni's correction."""
    gaps = np.sort(np.subtract.outer(first, second), axis=None)
    spread = np.sqrt(len(gaps) * (len(first) + len(second) + 1) / 12)
    outside = int(len(gaps) / 2 + ndtri(0.025 / comparisons) * spread)
    ends = (float(gaps[outside - 1]), float(gaps[-outside])) if outside > 0 else (None, None)
    return Typical(float(np.median(gaps)), *ends)
