"""Finding the best position in a space, with SciPy: by least squares where a model is smooth, and otherwise without."""

import warnings
from collections.abc import Callable
from itertools import count
from typing import Any

import numpy as np
from numba import njit
from scipy.optimize import leastsq, minimize

from reachlab.models.fields import Array
from reachlab.models.fitting.space import Space
from reachlab.models.fitting.workers import Pulse

Predict = Callable[[Array], Array]
"""From rows of all the parameters to a row of predictions for each. It may reuse its result's memory."""

_STEP = 1e-7
_FAR_OFF = 1e9
_TRIES = 30
"""For each free parameter, in a search without slopes."""


def least_squares(predict: Predict, space: Space, target: Array, weight: Array, starts: Array, pulse: Pulse) -> Array:
    """The position with the least sum of (weight × (prediction − target))², from each start in turn.

    MINPACK knows no bounds, so each of its moves is made from the last position that it accepted, and cut off at
    the bounds. One call of the model gives the residuals and their Jacobian together.
    """
    size = len(space.free)
    if not size:
        return np.empty(0)
    rows, axes, ones = np.tile(space.base, (size + 1, 1)), space.axes, np.ones(size)
    jacobian, offset, tried = np.empty((size, len(target))), np.empty(size), np.empty((2, size))
    last: list[Any] = [None, None]

    def residuals(x: Array) -> Array:
        if (key := x.tobytes()) != last[0]:  # SciPy looks at the start three times
            _place(x, offset, tried, axes, rows)
            last[:] = key, _differences(predict(rows), target, weight, tried[0], jacobian)
        return last[1]

    def slopes(_x: Array) -> Array:
        offset[:] = tried[1]  # MINPACK asks for slopes only where it has just accepted a move
        return jacobian

    def descend(start: Array, tolerance: float) -> tuple[float, Array]:
        offset[:], last[0] = start - 1, None
        x, _ = leastsq(residuals, ones, Dfun=slopes, col_deriv=True, ftol=tolerance, maxfev=400, factor=0.3, diag=ones)
        left = residuals(x)
        return float(left @ left), tried[0].copy()

    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # a start may end without converging
        # Every start goes far enough to be ranked, and only the best goes all the way.
        ends = []
        for index, start in enumerate(starts):
            pulse(index / len(starts))
            ends.append(descend(start, 1e-4))
        return descend(min(ends, key=lambda end: end[0])[1], 1e-10)[1]


def without_slopes(rough_cost: Callable[[Array], float], starts: Array, pulse: Pulse) -> Array:
    """The position of least cost, by a simplex from the best start, where sampling leaves no slopes to follow."""
    if not starts.shape[1]:
        return np.empty(0)
    budget, tries = _TRIES * starts.shape[1], count()

    def cost(position: Array) -> float:
        pulse(min(next(tries) / (budget + len(starts)), 1))
        return rough_cost(position)

    best = min(starts, key=cost)
    simplex = np.vstack([best, best + np.diag(np.where(best > 0.5, -0.12, 0.12))])
    options = {"initial_simplex": simplex, "maxfev": budget, "adaptive": len(best) > 2, "xatol": 1e-3, "fatol": 0.05}
    return minimize(cost, best, method="Nelder-Mead", bounds=[(0, 1)] * len(best), options=options).x


def slopes_at(predict: Predict, space: Space, position: Array) -> tuple[Array, Array]:
    """The prediction, and its slope along each free parameter's position: (free, points)."""
    step = np.where(position > 0.5, -_STEP, _STEP)
    curves = predict(space.rows(np.vstack([position, position + np.diag(step)])))
    return curves[0].copy(), (curves[1:] - curves[0]) / step[:, None]


@njit(cache=True, nogil=True)
def _place(x: Array, offset: Array, tried: Array, axes: Array, rows: Array) -> None:
    """Write the parameters at x to every row, and nudge one of them in each row after the first.

    `tried` takes the position, and the offset that would put x there with nothing cut off.
    """
    for index, (column, low, high, shift) in enumerate(axes):
        position = min(max(x[index] + offset[index], 0.0), 1.0)
        position = round(position) if abs(position - 0.5) > 0.5 - 1e-12 else position
        tried[0, index], tried[1, index] = position, position - x[index]
        for row in range(len(rows)):
            at = position + (0 if row != index + 1 else -_STEP if position > 0.5 else _STEP)
            if np.isnan(shift):
                rows[row, int(column)] = low + (high - low) * at
            else:
                rows[row, int(column)] = max(low, (low + shift) * ((high + shift) / (low + shift)) ** at - shift)


@njit(cache=True, nogil=True)
def _differences(curves: Array, target: Array, weight: Array, position: Array, jacobian: Array) -> Array:
    residuals = weight * (curves[0] - target)
    if not residuals @ residuals < _FAR_OFF**2:  # a learner that runs away, or NaN
        jacobian[:] = 0
        return np.full(len(target), _FAR_OFF)
    for index, at in enumerate(position):
        per_step = 1 / (-_STEP if at > 0.5 else _STEP)
        for point in range(len(target)):
            jacobian[index, point] = per_step * weight[point] * (curves[index + 1, point] - curves[0, point])
        if at in (0.0, 1.0) and (jacobian[index] @ residuals > 0) == (at == 0):
            jacobian[index] = 0  # it presses against its bound
    return residuals
