"""Means and differences of participants' values, with 95% intervals, tests and effect sizes.

A participant without a value is NaN and is not counted. What too few participants cannot give is NaN too.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from reachlab.models.fields import Array


class Mean(NamedTuple):
    n: int
    mean: float
    low: float
    high: float
    sd: float


class Difference(NamedTuple):
    n: int
    difference: float
    low: float
    high: float
    t: float
    df: float
    p: float
    """Two-sided."""
    effect_size: float


def mean_with_interval(values: Array) -> Mean:
    """The mean, with Student's 95% interval."""
    values = values[np.isfinite(values)]
    n = len(values)
    mean = float(values.mean()) if n else math.nan
    if n < 2:
        return Mean(n, mean, math.nan, math.nan, math.nan)
    sd = float(values.std(ddof=1))
    return Mean(n, mean, *_interval(mean, sd / math.sqrt(n), n - 1), sd)


def between_groups(first: Array, second: Array) -> Difference:
    """First minus second, by Welch's test. The effect size is Hedges' g."""
    a, b = mean_with_interval(first), mean_with_interval(second)
    n, difference = a.n + b.n, a.mean - b.mean
    if not a.sd + b.sd > 0:
        return _untested(n, difference)
    variance_a, variance_b = a.sd**2 / a.n, b.sd**2 / b.n
    df = (variance_a + variance_b) ** 2 / (variance_a**2 / (a.n - 1) + variance_b**2 / (b.n - 1))
    pooled_sd = math.sqrt(((a.n - 1) * a.sd**2 + (b.n - 1) * b.sd**2) / (n - 2))
    hedges_g = difference / pooled_sd * (1 - 3 / (4 * (n - 2) - 1))
    return _tested(n, difference, math.sqrt(variance_a + variance_b), df, hedges_g)


def within_participants(first: Array, second: Array) -> Difference:
    """First minus second in those who have both, by the paired t test. The effect size is Cohen's dz."""
    change = mean_with_interval(first - second)
    if not change.sd > 0:
        return _untested(change.n, change.mean)
    return _tested(change.n, change.mean, change.sd / math.sqrt(change.n), change.n - 1, change.mean / change.sd)


def holm(p_values: Sequence[float]) -> list[float]:
    """Each p, corrected for the number of tests by Holm's method."""
    given = np.array(p_values, float)
    order = np.argsort(given)[: np.isfinite(given).sum()]
    corrected = np.full(len(given), np.nan)
    corrected[order] = np.minimum(np.maximum.accumulate(given[order] * np.arange(len(order), 0, -1)), 1)
    return corrected.tolist()


def _interval(centre: float, standard_error: float, df: float) -> tuple[float, float]:
    half = float(stdtrit(df, 0.975)) * standard_error
    return centre - half, centre + half


def _tested(n: int, difference: float, standard_error: float, df: float, effect_size: float) -> Difference:
    t = difference / standard_error
    low, high = _interval(difference, standard_error, df)
    return Difference(n, difference, low, high, t, df, 2 * float(stdtr(df, -abs(t))), effect_size)


def _untested(n: int, difference: float) -> Difference:
    return Difference(n, difference, *[math.nan] * 6)
