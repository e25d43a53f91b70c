"""Power at any number of participants, from studies that are drawn from one pool of simulated people."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.special import ndtr, ndtri

from reachlab.models.fields import Array
from reachlab.models.progress import Report, unreported

ALPHA = 0.05
WANTED = 0.8
"""The power that counts as enough."""
MOST = 200
"""The most participants a group that a plan would ask for."""
LADDER = (2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 100, 140, MOST)
_Z = 1.96

Judge = Callable[[np.ndarray], np.ndarray]
"""From the participants of some studies, as places in the pool (study, group, participant), to each one's outcome."""


@dataclass(frozen=True, eq=False)
class Curve:
    sizes: tuple[int, ...]
    power: Array
    low: Array
    high: Array
    """The 95% interval of the power at each size."""


@dataclass(eq=False)
class Studies:
    """Simulated studies of any size. A larger study begins with the people of the smaller, so the curve is smooth."""

    judge: Judge
    success: int
    """The outcome whose share is the power."""
    groups: int
    pool: int
    """Participants in each group of the pool."""
    count: int
    seed: int
    report: Report = unreported
    _outcomes: dict[int, np.ndarray] = field(default_factory=dict)

    def outcomes(self, size: int) -> np.ndarray:
        if size not in self._outcomes:
            self.report(1)
            self._outcomes[size] = self.judge(self._drawn(size))
        return self._outcomes[size]

    def power(self, size: int) -> float:
        return float(np.mean(self.outcomes(size) == self.success))

    def curve(self, sizes: Sequence[int]) -> Curve:
        """The interval is on the probit scale, where the luck of the pool moves a normal test by √(size / pool).

        Twice that variance is the most that any test can have near 80% (Hoeffding 1948), so that is taken. The luck
        of the draws is added to it.
        """
        power = np.array([self.power(size) for size in sizes])
        inside = np.clip(power, 0.5 / self.count, 1 - 0.5 / self.count)
        probit = ndtri(inside)
        of_draws = inside * (1 - inside) / self.count * 2 * np.pi * np.exp(probit**2)
        half = _Z * np.sqrt(2 * np.array(sizes) / self.pool + of_draws)
        low, high = np.minimum(ndtr(probit - half), power), np.maximum(ndtr(probit + half), power)
        # While the power does not fall, what is certain of a smaller study holds for a larger one.
        for index in np.flatnonzero(np.diff(power) >= 0):
            low[index + 1] = max(low[index], low[index + 1])
        return Curve(tuple(sizes), power, low, high)

    def needed(self, fewest: int, most: int) -> int | None:
        """The smallest size from `fewest` to `most` that has the wanted power."""
        below = fewest - 1
        for size in [fewest, *(each for each in LADDER if fewest < each < most), most]:
            if self.power(size) >= WANTED:
                return bisect_left(range(size), True, below + 1, key=lambda each: self.power(each) >= WANTED)
            below = size
        return None

    def _drawn(self, size: int) -> np.ndarray:
        """No one is drawn twice, until a study takes so much of the pool that all studies would be alike."""
        distinct = self._distinct[..., :size]
        shape = (size - distinct.shape[-1], self.count, self.groups)
        others = np.random.default_rng([self.seed, 1]).integers(self.pool, size=shape)
        return np.concatenate([distinct, np.moveaxis(others, 0, -1)], axis=-1)

    @cached_property
    def _distinct(self) -> np.ndarray:
        random, size = np.random.default_rng([self.seed, 0]), min(self.pool // 3, MOST)
        drawn = [random.choice(self.pool, size, replace=False) for _ in range(self.count * self.groups)]
        return np.reshape(drawn, (self.count, self.groups, size))


def first_size(sizes: Sequence[int], power: Array) -> int | None:
    """Where a curve first has the wanted power, between the sizes at which it is known."""
    if not (enough := np.flatnonzero(power >= WANTED)).size:
        return None
    around = slice(max(enough[0] - 1, 0), enough[0] + 1)
    return int(np.ceil(np.interp(WANTED, power[around], sizes[around])))
