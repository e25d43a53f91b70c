"""Which parameters a fit moves, within what bounds, on what scale, and where its search starts.

A search sees each free parameter as a position from 0 to 1 between its bounds, on the parameter's own scale. People
vary on other `Coordinates`, the log odds of a value's place between its bounds. Far from the upper bound that is its
logarithm, so one scale serves shares and variances alike.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np

from reachlab.models.data.recordings import Recording
from reachlab.models.errors import InputError, explained, quoted
from reachlab.models.fields import Array, Records
from reachlab.models.kernels import Kernel
from reachlab.models.learners.common import DAY_STEPS, REST_STEPS, WIDTH
from reachlab.models.parameters import Parameter, Values, find
from reachlab.models.study.model import Model
from reachlab.models.trials.schedule import Schedule

ParameterSettings = Mapping[str, Any]
"""By a parameter's name: a value to hold it at, (low, high) to bound it, "free" or "fixed"."""

SLOW, FAST = "slow_retention", "fast_retention"
_INSIDE = 0.02
"""A value on a bound has no log odds, so it is moved this share of its usual range inward."""
_FURTHEST = 30.0


@dataclass(frozen=True, eq=False)
class Space:
    declared: tuple[Parameter, ...]
    values: Values
    """The value of every parameter. The search for the free ones starts here."""
    bounds: Mapping[str, tuple[float, float]]
    """The bounds of each free parameter."""
    idle: tuple[str, ...] = ()
    """The parameters that are held because they have no effect on this data."""

    @cached_property
    def free(self) -> tuple[Parameter, ...]:
        return tuple(parameter for parameter in self.declared if parameter.name in self.bounds)

    @cached_property
    def base(self) -> Array:
        """`values` as a kernel takes them."""
        return np.array([self.values[parameter.name] for parameter in self.declared], dtype=float)

    @cached_property
    def axes(self) -> Array:
        """A row for each free parameter: its place among the declared, its bounds, and a shift.

        The scale is log(value + shift), or linear where the shift is NaN.
        """
        rows = []
        for parameter in self.free:
            low, high = self.bounds[parameter.name]
            shift = (0.0 if low > 0 else parameter.span[0] / 100 or 1e-6) if parameter.scale == "log" else np.nan
            rows.append((self.declared.index(parameter), low, high, shift))
        return np.array(rows, dtype=float).reshape(-1, 4)

    def numbers(self, positions: Array) -> Array:
        """The free parameters' values, for one position or a row of values for each of several."""
        return self.rows(np.atleast_2d(positions))[:, self.columns].reshape(positions.shape)

    def positions(self, numbers: Array) -> Array:
        _, low, high, shift = self.axes.T
        numbers = np.minimum(np.maximum(numbers, low), high)
        curved = np.log((numbers + shift) / (low + shift)) / np.log((high + shift) / (low + shift))
        return np.where(np.isnan(shift), (numbers - low) / (high - low), curved)

    def rows(self, positions: Array) -> Array:
        """All the parameters, a row for each row of positions."""
        return _rows(np.ascontiguousarray(positions), self.base, self.axes)

    def at(self, position: Array) -> Values:
        return self.values | {
            p.name: value for p, value in zip(self.free, self.numbers(position).tolist(), strict=True)
        }

    @cached_property
    def usual(self) -> Array:
        """The lowest and the highest position of each parameter's usual range."""
        low, high = self.positions(np.array([parameter.span for parameter in self.free]).reshape(-1, 2).T)
        return np.array([np.where(high > low, low, 0), np.where(high > low, high, 1)])

    def starts(self, count: int, seed: int) -> Array:
        """The given values, and then a seeded Latin hypercube over each parameter's usual range."""
        low, high = self.usual
        return np.vstack([self.position_of(self.base), low + (high - low) * _hypercube(count - 1, len(low), seed)])

    @cached_property
    def columns(self) -> np.ndarray:
        return self.axes[:, 0].astype(int)

    def position_of(self, row: Array) -> Array:
        """From a row of all the parameters. One that is off stands halfway."""
        position = self.positions(row[self.columns])
        return np.where(np.isnan(position), 0.5, position)

    def holding(self, names: Collection[str]) -> Self:
        bounds = {name: span for name, span in self.bounds.items() if name not in names}
        return replace(self, bounds=bounds, idle=tuple(names)) if names else self


Candidate = tuple[Model, Space]
"""A model, and what a fit may change of it."""


def value_at(position: float, low: float, high: float, shift: float) -> float:
    if position <= 0 or position >= 1:
        return low if position <= 0 else high
    if np.isnan(shift):
        return low + (high - low) * position
    return min(max(low, (low + shift) * ((high + shift) / (low + shift)) ** position - shift), high)


@Kernel
def _rows(positions: Array, base: Array, axes: Array) -> Array:
    rows = np.empty((len(positions), len(base)))
    for row, position in enumerate(positions):
        for column, value in enumerate(base):
            rows[row, column] = value
        for index, (place, low, high, shift) in enumerate(axes):
            rows[row, int(place)] = value_at(position[index], low, high, shift)
    return rows


@lru_cache(maxsize=32)
def _hypercube(count: int, size: int, seed: int) -> Array:
    random = np.random.default_rng(seed)
    return (random.random((count, size)).argsort(axis=0) + random.random((count, size))) / max(count, 1)


def space_of(declared: tuple[Parameter, ...], values: Values, settings: ParameterSettings) -> Space:
    """The space that `settings` describe. A parameter without a setting is free if it is declared `fitted`."""
    values = dict(values)
    bounds = {p.name: (p.low, p.high) for p in declared if p.fitted and can_be_free(p)}
    for name, setting in settings.items():
        parameter = find(declared, name)
        bounds.pop(name, None)
        with explained(name):
            if isinstance(setting, tuple | list) or setting == "free":
                bounds[name] = _bounds(parameter, (parameter.low, parameter.high) if setting == "free" else setting)
            elif setting != "fixed":
                values[name] = parameter.check(setting)
    for parameter in declared:
        source = parameter.overridden_by
        if source and (source in bounds or values[source] is not None):
            if settings.get(parameter.name, "fixed") != "fixed":
                raise InputError(f"follows from {source}, so it cannot also be set or fitted", [parameter.name])
            bounds.pop(parameter.name, None)
    return Space(declared, values, bounds)


def can_be_free(parameter: Parameter) -> bool:
    return parameter.scale in ("linear", "log")


def _bounds(parameter: Parameter, given: Any) -> tuple[float, float]:
    if not can_be_free(parameter):
        raise InputError("is a count or a switch, so a fit cannot move it; give a value")
    checked: list[Any] = [parameter.check(bound) for bound in given if bound is not None]
    if len(checked) != 2 or checked[0] >= checked[1]:
        raise InputError(f"{quoted(given)} is not a lower bound and then a higher")
    return checked[0], checked[1]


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
        shares = _expit(at)
        (low, high), fast = self.bounds, self._fast
        numbers = low + (high - low) * shares
        if fast is not None:
            numbers[..., fast] = low[fast] + (self._ceiling(numbers) - low[fast]) * shares[..., fast]
        return numbers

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
        ceilings = np.broadcast_to(high, numbers.shape).copy()
        if self._fast is not None:
            ceilings[..., self._fast] = self._ceiling(numbers)
        shares = (numbers - low) / np.maximum(ceilings - low, 1e-300)
        return logit(np.where(shares < 1, shares, 1 - _INSIDE))

    def own_log_odds(self, at: Array) -> Array:
        """Each value's log odds between its own bounds, whatever the others are. Intervals are even on this scale."""
        low, high = self.bounds
        return logit((self.numbers(at) - low) / (high - low))

    def from_own_log_odds(self, log_odds: Array) -> Array:
        return self.bounds[0] + (self.bounds[1] - self.bounds[0]) * _expit(log_odds)

    @cached_property
    def _fast(self) -> int | None:
        """The place of the fast retention, if it is free and there is a slow one."""
        return self.names.index(FAST) if FAST in self.names and SLOW in self.space.values else None

    def _ceiling(self, numbers: Array) -> Array:
        """The most that the fast retention may be."""
        slow = numbers[..., self.names.index(SLOW)] if SLOW in self.names else float(self.space.values[SLOW] or 0)
        return np.minimum(np.maximum(slow, self.bounds[0, self._fast]), self.bounds[1, self._fast])


def _expit(log_odds: Array) -> Array:
    return 1 / (1 + np.exp(-np.minimum(np.maximum(log_odds, -_FURTHEST), _FURTHEST)))


def logit(shares: Array) -> Array:
    shares = np.clip(shares, _expit(np.array(-_FURTHEST)), _expit(np.array(_FURTHEST)))
    return np.log(shares / (1 - shares))


def freed_by(schedules: Iterable[Schedule]) -> set[str]:
    """The names of those that say what a learner makes of these schedules' rests, days and probed directions."""
    return {name for schedule in schedules for name in _freed_by(schedule)}


def freed_in(recordings: Sequence[Recording]) -> set[str]:
    """The same for data, in which each participant may have a schedule of their own."""
    return freed_by({schedule for each in recordings for schedule in each.schedules})


def _freed_by(schedule: Schedule) -> list[str]:
    perturbed = np.flatnonzero(schedule.angles)
    if not len(perturbed):
        return []
    since, after = schedule.steps[perturbed[0] :], schedule.steps[perturbed[0] + 1 :]
    bears = {REST_STEPS: after["rest_minutes"].any(), DAY_STEPS: after["days"].any(), WIDTH: _probes(since)}
    return [parameter.name for parameter, does in bears.items() if does]


def _probes(steps: Records) -> bool:
    """Whether some direction is reached for and never perturbed, which is not so where all are trained in turn."""
    directions, seen = steps["target"] % 360, steps["blur"] < np.inf
    taught = seen & (np.where(steps["clamped"], steps["clamp"], steps["rotation"]) != 0)
    return bool(taught.any() and not np.isin(directions, directions[taught]).all())
