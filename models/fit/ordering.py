"""Keeping the state that is called slow the one that lasts."""

from collections.abc import Callable

import numpy as np

from reachlab.models.fields import Array
from reachlab.models.fit.search import Predict
from reachlab.models.fit.space import Space

SLOW, FAST = "slow_retention", "fast_retention"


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
