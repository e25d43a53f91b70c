"""Finding the best position in a space, with SciPy: by least squares where a model is smooth, and otherwise without."""

import warnings
from collections.abc import Callable
from itertools import count
from typing import Any

import numpy as np
from numba import njit
from scipy.optimize import differential_evolution, leastsq, minimize

from reachlab.models.fields import Array
from reachlab.models.fit.space import FAST, SLOW, Space, value_at
from reachlab.models.kernels import Kernel
from reachlab.models.progress import Progress

Predict = Callable[[Array], Array]
"""From rows of all the parameters to a row of predictions for each. It may reuse its result's memory."""

_STEP = 1e-7
_FAR_OFF = 1e30
_GENERATIONS = 18
_POPULATION = 3
"""The population of a differential evolution, for each free parameter."""
_SAME_VALLEY = 0.15
"""Two positions this near, as a share of each parameter's usual range, lead to the same minimum."""


def least_squares(
    predict: Predict,
    space: Space,
    target: Array,
    weight: Array,
    starts: Array,
    report: Progress,
    tolerance: float = 1e-10,
) -> Array:
    """The position with the least sum of (weight × (prediction − target))², from each start in turn.

    MINPACK knows no bounds, so each of its moves is made from the last position that it accepted, and cut off at
    the bounds. One call of the model gives the residuals and their Jacobian together.
    """
    size = len(space.free)
    if not size:
        return np.empty(0)
    rows, axes, ones = space.rows(np.zeros((size + 1, size))), space.axes, np.ones(size)
    jacobian, state = np.empty((size, size + 1)), np.full((5, size), np.nan)
    position, offset, next_offset, best, reach = state
    reach[:] = _SAME_VALLEY * (space.usual[1] - space.usual[0])
    last: list[Any] = [None, None]

    place, differences = _place.compiled, _differences.compiled

    def residuals(x: Array) -> Array:
        if (key := x.tobytes()) != last[0]:  # SciPy looks at the start three times
            place(x, state, axes, rows)
            last[:] = key, differences(predict(rows), target, weight, state, jacobian)
        return last[1]

    def slopes(_x: Array) -> Array:
        offset[:] = next_offset  # MINPACK asks for slopes only where it has just accepted a move
        return jacobian

    def descend(start: Array, ftol: float) -> float:
        offset[:], last[0] = start - 1, None
        x, _ = leastsq(residuals, ones, Dfun=slopes, col_deriv=True, ftol=ftol, maxfev=400, factor=0.3, diag=ones)
        left = residuals(x)
        return float(left @ left)

    least = np.inf
    # A start may end without converging. The filter stays, since taking it away would do so for all threads.
    warnings.filterwarnings("ignore", category=RuntimeWarning, module=__name__)
    # Every start goes far enough to be ranked, or until it meets the best so far. Only the best goes all the way.
    for index, start in enumerate(starts):
        report(index / len(starts))
        if (cost := descend(start, 1e-4)) < least:
            least, best[:] = cost, position
    reach[:] = 0
    descend(best, tolerance)
    return position.copy()


def without_slopes(rough_cost: Callable[[Array], float], starts: Array, report: Progress, effort: int = 30) -> Array:
    """The position of least cost, by Nelder–Mead from the best start, in `effort` evaluations for each parameter."""
    if not starts.shape[1]:
        return np.empty(0)
    budget, tries = effort * starts.shape[1], count()

    def cost(position: Array) -> float:
        report(min(next(tries) / (budget + len(starts)), 1))
        return rough_cost(position)

    best = min(starts, key=cost)
    simplex = np.vstack([best, best + np.diag(np.where(best > 0.5, -0.12, 0.12))])
    options = {"initial_simplex": simplex, "maxfev": budget, "adaptive": len(best) > 2, "xatol": 1e-3, "fatol": 0.05}
    return minimize(cost, best, method="Nelder-Mead", bounds=[(0, 1)] * len(best), options=options).x


def evolved(
    rough_cost: Callable[[Array], float], ranges: Array, searches: int, seed: int, report: Progress
) -> list[Array]:
    """The results of several small differential evolutions. One large one ends in a poor local minimum more often."""
    budget, tries = searches * max(_POPULATION * ranges.shape[1], 5) * (_GENERATIONS + 1), count()

    def cost(position: Array) -> float:
        report(min(next(tries) / budget, 1))
        return rough_cost(position)

    how = {"popsize": _POPULATION, "maxiter": _GENERATIONS, "tol": 0, "polish": False}
    randoms = np.random.default_rng(seed).spawn(searches)
    return [differential_evolution(cost, ranges.T, seed=random, **how).x for random in randoms]


def slow_lasting(predict: Predict, space: Space, solve: Callable[[Predict], Array]) -> Array:
    """The position that `solve` finds, among those where the slow state retains at least as much as the fast one."""
    position = solve(predict)
    names, declared = [p.name for p in space.free], [p.name for p in space.declared]
    if not {SLOW, FAST} <= set(declared) or {SLOW, FAST}.isdisjoint(names):
        return position
    slow, fast = declared.index(SLOW), declared.index(FAST)
    row = space.rows(position[None])[0]
    if row[slow] >= row[fast]:
        return position

    twins = [{"slow": "fast", "fast": "slow"}.get(name[:4], name[:4]) + name[4:] for name in names]
    if set(twins) == set(names):
        swapped = space.positions(row[[declared.index(twin) for twin in twins]])
        curves = predict(space.rows(np.vstack([position, *[swapped] * len(position)])))
        if np.allclose(curves[0], curves[1], rtol=0, atol=1e-8):
            return swapped

    # Bounds or fixed values forbid the swap, so search again with one retention stopped at the other.
    def ordered(rows: Array) -> Array:
        rows = rows.copy()
        if FAST in names:
            rows[:, fast] = np.maximum(np.minimum(rows[:, fast], rows[:, slow]), space.bounds[FAST][0])
        if SLOW in names:
            rows[:, slow] = np.maximum(rows[:, fast], rows[:, slow])
        return rows

    row = ordered(space.rows(solve(lambda rows: predict(ordered(rows)))[None]))[0]
    return space.positions(row[[declared.index(name) for name in names]])


def slopes_at(predict: Predict, space: Space, position: Array) -> tuple[Array, Array]:
    """The prediction, and its slope along each free parameter's position: (free, points)."""
    step = np.where(position > 0.5, -_STEP, _STEP)
    curves = predict(space.rows(position + np.eye(len(step) + 1, len(step), -1) * step))
    return curves[0].copy(), (curves[1:] - curves[0]) / step[:, None]


@Kernel
def _place(x: Array, state: Array, axes: Array, rows: Array) -> None:
    """Write the parameters at x to every row, and nudge one of them in each row after the first.

    `state` receives the position, clipped to the bounds, and the offset that takes x to that position.
    """
    for index, (column, low, high, shift) in enumerate(axes):
        at = x[index] + state[1, index]
        at = 0.0 if at < 1e-12 else 1.0 if at > 1 - 1e-12 else at
        state[0, index], state[2, index] = at, at - x[index]
        rows[:, int(column)] = value_at(at, low, high, shift)
        rows[index + 1, int(column)] = value_at(at + (-_STEP if at > 0.5 else _STEP), low, high, shift)


@Kernel
def _differences(curves: Array, target: Array, weight: Array, state: Array, jacobian: Array) -> Array:
    """The residuals, and their slopes in `jacobian`, QR-reduced to free + 1 rows.

    The reduction is Gram–Schmidt on the slopes and then the residuals, and leaves the least-squares step unchanged.
    To end a descent early, the slopes are set to zero.
    """
    position, _, _, best, reach = state
    size, points = len(position), len(target)
    vectors, reduced = np.empty((size + 1, points)), np.zeros((size + 1, size + 1))
    for point in range(points):
        vectors[size, point] = weight[point] * (curves[0, point] - target[point])
    jacobian[:] = 0
    cost = dot(vectors[size], vectors[size])
    if not cost < _FAR_OFF or (np.abs(position - best) < reach).all():  # diverged, or near the best so far
        reduced[size, size] = np.sqrt(cost if cost < _FAR_OFF else _FAR_OFF)
        return reduced[size]

    for index, at in enumerate(position):
        per_step = 1 / (-_STEP if at > 0.5 else _STEP)
        for point in range(points):
            vectors[index, point] = per_step * weight[point] * (curves[index + 1, point] - curves[0, point])
        if at in (0.0, 1.0) and (dot(vectors[index], vectors[size]) > 0) == (at == 0):
            vectors[index] = 0  # it presses against its bound
    for index in range(size + 1):
        reduced[index, index] = length = np.sqrt(dot(vectors[index], vectors[index]))
        for later in range(index + 1, size + 1 if length else 0):
            reduced[later, index] = dot(vectors[later], vectors[index]) / length
            share = reduced[later, index] / length
            for point in range(points):
                vectors[later, point] -= share * vectors[index, point]
    jacobian[:] = reduced[:size]
    return reduced[size]


@njit(fastmath={"reassoc"})
def dot(first: Array, second: Array) -> float:
    total = 0.0
    for index in range(len(first)):
        total += first[index] * second[index]
    return total
