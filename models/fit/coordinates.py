"""The scale on which people vary: each free parameter as the log odds of its place between its bounds.

Far from its upper bound that is the parameter's logarithm, so one scale serves shares and variances alike.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reachlab.models.fields import Array
from reachlab.models.fit.ordering import FAST, SLOW
from reachlab.models.fit.space import Space

_INSIDE = 0.02
"""A value on a bound has no log odds, so it is moved this share of its usual range inward."""
_FURTHEST = 30.0


@dataclass(frozen=True, eq=False)
class Coordinates:
    """The fast retention is placed below the slow one, and not below its own bound, which orders the two states."""

    space: Space

    @cached_property
    def names(self) -> list[str]:
        return [parameter.name for parameter in self.space.free]

    @cached_property
    def bounds(self) -> Array:
        """(2, free): the lower and the upper bounds."""
        bounds, values = dict(self.space.bounds), self.space.values
        if SLOW in bounds and FAST in values:
            least = bounds[FAST][0] if FAST in bounds else float(values[FAST] or 0)
            bounds[SLOW] = (min(max(bounds[SLOW][0], least), bounds[SLOW][1] - 1e-9), bounds[SLOW][1])
        return np.array([bounds[name] for name in self.names], float).reshape(-1, 2).T

    def numbers(self, at: Array) -> Array:
        """The free parameters' values, along the last axis."""
        shares = expit(at)
        numbers = self.bounds[0] + (self.bounds[1] - self.bounds[0]) * shares
        return self.bounds[0] + (self._ceilings(numbers) - self.bounds[0]) * shares

    def rows(self, at: Array) -> Array:
        """All the parameters, as a kernel takes them, along the last axis."""
        rows = np.empty((*at.shape[:-1], len(self.space.declared)))
        rows[:] = self.space.base
        rows[..., self.space.columns] = self.numbers(at)
        return rows

    def of(self, numbers: Array) -> Array:
        """The coordinates of these values. One that is off stands in the middle of its usual range."""
        (low, high), spans = self.bounds, np.array([p.span for p in self.space.free], float).reshape(-1, 2).T
        numbers = np.where(np.isnan(numbers), spans.mean(axis=0), numbers)
        margin = _INSIDE * np.minimum(spans[1] - spans[0], high - low)
        numbers = np.where(numbers <= low, low + margin, np.where(numbers >= high, high - margin, numbers))
        shares = (numbers - low) / np.maximum(self._ceilings(numbers) - low, 1e-300)
        return logit(np.where(shares < 1, shares, 1 - _INSIDE))

    def own_log_odds(self, at: Array) -> Array:
        """Each value's log odds between its own bounds, whatever the others are. Intervals are even on this scale."""
        low, high = self.bounds
        return logit((self.numbers(at) - low) / (high - low))

    def from_own_log_odds(self, log_odds: Array) -> Array:
        return self.bounds[0] + (self.bounds[1] - self.bounds[0]) * expit(log_odds)

    def _ceilings(self, numbers: Array) -> Array:
        if FAST not in self.names or SLOW not in self.space.values:
            return self.bounds[1]
        ceilings, fast = np.broadcast_to(self.bounds[1], numbers.shape).copy(), self.names.index(FAST)
        slow = numbers[..., self.names.index(SLOW)] if SLOW in self.names else float(self.space.values[SLOW] or 0)
        ceilings[..., fast] = np.clip(slow, *self.bounds[:, fast])
        return ceilings


def expit(log_odds: Array) -> Array:
    return 1 / (1 + np.exp(-np.clip(log_odds, -_FURTHEST, _FURTHEST)))


def logit(shares: Array) -> Array:
    shares = np.clip(shares, expit(np.array(-_FURTHEST)), expit(np.array(_FURTHEST)))
    return np.log(shares / (1 - shares))
