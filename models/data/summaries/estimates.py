"""Means and differences of participants' values, with 95% intervals, tests and effect sizes.

A participant without a value is NaN and is not counted. What too few participants cannot give is NaN too.
The tests are those of scipy.stats, which is imported when the first is made, since that takes half a second.
"""

import math
import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtrit

from reachlab.models.fields import Array


class MeanEstimate(NamedTuple):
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


class Anova(NamedTuple):
    """Welch's test of whether any of several groups differ."""

    f: float
    df: int
    df_error: float
    p: float


def mean_with_interval(values: Array) -> MeanEstimate:
    """The mean, with Student's 95% interval."""
    values = values[np.isfinite(values)]
    n = len(values)
    mean = float(values.mean()) if n else math.nan
    if n < 2:
        return MeanEstimate(n, mean, math.nan, math.nan, math.nan)
    sd = float(values.std(ddof=1))
    half = float(stdtrit(n - 1, 0.975)) * sd / math.sqrt(n)
    return MeanEstimate(n, mean, mean - half, mean + half, sd)


def between_groups(first: Array, second: Array) -> Difference:
    """First minus second, by Welch's test. The effect size is Hedges' g."""
    from scipy.stats import ttest_ind

    a, b = mean_with_interval(first), mean_with_interval(second)
    n, difference = a.n + b.n, a.mean - b.mean
    if not a.sd + b.sd > 0:
        return _untested(n, difference)
    pooled_sd = math.sqrt(((a.n - 1) * a.sd**2 + (b.n - 1) * b.sd**2) / (n - 2))
    hedges_g = difference / pooled_sd * (1 - 3 / (4 * (n - 2) - 1))
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # about a group of equal values
        test = ttest_ind(first[np.isfinite(first)], second[np.isfinite(second)], equal_var=False)
    return _tested(n, difference, test, hedges_g)


def within_participants(first: Array, second: Array) -> Difference:
    """First minus second in those who have both, by the paired t test. The effect size is Cohen's dz."""
    from scipy.stats import ttest_rel

    change, both = mean_with_interval(first - second), np.isfinite(first - second)
    if not change.sd > 1e-12 * abs(change.mean):
        return _untested(change.n, change.mean)
    return _tested(change.n, change.mean, ttest_rel(first[both], second[both]), change.mean / change.sd)


def among_groups(groups: Sequence[Array]) -> Anova:
    """Welch's ANOVA of the groups that have any value. Each of those needs two that differ."""
    from scipy.stats import f_oneway

    samples = [values[np.isfinite(values)] for values in groups if np.isfinite(values).any()]
    if (count := len(samples)) < 2 or not all(np.ptp(each) > 0 for each in samples):
        return Anova(math.nan, max(count - 1, 0), math.nan, math.nan)
    test = f_oneway(*samples, equal_var=False)
    sizes, weights = np.array([(len(each), len(each) / each.var(ddof=1)) for each in samples]).T
    df_error = (count**2 - 1) / (3 * np.sum((1 - weights / weights.sum()) ** 2 / (sizes - 1)))  # SciPy omits it
    return Anova(float(test.statistic), count - 1, float(df_error), float(test.pvalue))


def holm(p_values: Sequence[float]) -> list[float]:
    """Each p, corrected for the number of tests by Holm's method."""
    given = np.array(p_values, float)
    order = np.argsort(given)[: np.isfinite(given).sum()]
    corrected = np.full(len(given), np.nan)
    corrected[order] = np.minimum(np.maximum.accumulate(given[order] * np.arange(len(order), 0, -1)), 1)
    return corrected.tolist()


def _tested(n: int, difference: float, test: Any, effect_size: float) -> Difference:
    numbers = (*test.confidence_interval(), test.statistic, test.df, test.pvalue)
    low, high, t, df, p = map(float, numbers)
    return Difference(n, difference, low, high, t, df, p, effect_size)


def _untested(n: int, difference: float) -> Difference:
    return Difference(n, difference, *[math.nan] * 6)
