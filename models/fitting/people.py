"""One learner fitted to each participant by their own likelihood, and what is typical of them."""

from dataclasses import dataclass, field
from functools import partial
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np
from scipy.special import bdtr, ndtri

from reachlab.models.data.recordings import Recording
from reachlab.models.fields import Array
from reachlab.models.fitting.replay import NO_LEARNER, Found, Replay
from reachlab.models.fitting.space import Space
from reachlab.models.fitting.workers import Pulse, Workers
from reachlab.models.study.experiment import Model

FEWEST_REACHES = 10
_NOISE = ("offset", "drift_retention", "planning_noise", "execution_noise")


class Typical(NamedTuple):
    """A median, and its 95% interval. Fewer than six people give no interval."""

    value: float
    low: float | None
    high: float | None


class Difference(NamedTuple):
    """The first group minus the second. `p` and the interval allow for the number of comparisons (Bonferroni)."""

    parameter: str
    groups: tuple[str, str]
    difference: float
    low: float | None
    high: float | None
    p: float


@dataclass(eq=False)
class People:
    """The fits are made by `solve`, or else when they are first needed."""

    model: Model
    space: Space
    members: tuple[Recording, ...]
    """A recording for each participant."""
    _rows: Array | None = field(default=None, repr=False)

    def solve(self, workers: Workers) -> Array:
        """A row for each participant: the baseline's AIC, the fields of `Found`, and the learner's parameters."""
        if self._rows is None:
            tasks = [partial(_fit, self.model, self.space, person) for person in self.members]
            self._rows = np.array(workers.run(f"{self.model.label}: fitting each participant", tasks))
        return self._rows

    def found(self, name: str) -> Array:
        """Each participant's value of one field of `Found`."""
        return self.solve(Workers())[:, 1 + Found._fields.index(name)]

    def values(self, name: str) -> Array:
        """Each participant's value of one of the learner's parameters."""
        place = [parameter.name for parameter in self.space.declared].index(name)
        return self.solve(Workers())[:, 1 + len(Found._fields) + place]

    @property
    def aic(self) -> Array:
        return 2 * self.found("estimated") - 2 * self.found("log_likelihood")

    @property
    def baseline_aic(self) -> Array:
        return self.solve(Workers())[:, 0]

    @property
    def free(self) -> list[str]:
        """The parameters that were fitted, less any that had no effect and so stayed as they were for everyone."""
        given = self.space.values
        return [p.name for p in self.space.free if (self.values(p.name) != given[p.name]).any()]

    def typical(self, name: str) -> Typical:
        return typical_of(self.values(name))

    def differences(self) -> list[Difference]:
        """For each parameter and pair of groups, the Hodges–Lehmann shift and the Mann–Whitney test."""
        groups = np.array([person.group for person in self.members])
        pairs = list(combinations(dict.fromkeys(groups.tolist()), 2))
        free = self.free
        found = []
        for name, (first, second) in product(free, pairs):
            values = self.values(name)
            shift = _shift(values[groups == first], values[groups == second], len(free) * len(pairs))
            found.append(Difference(name, (first, second), *shift))
        return found

    def document(self) -> list[dict[str, Any]]:
        free = {name: self.values(name).tolist() for name in self.free}
        return [
            {
                "participant": person.participants[0],
                "group": person.group,
                "model": self.model.label,
                "parameters": {**self.space.values, **{name: own[index] for name, own in free.items()}},
                "log_likelihood": float(self.found("log_likelihood")[index]),
                "aic": float(aic),
                "noise": {name: float(self.found(name)[index]) for name in _NOISE},
            }
            for index, (person, aic) in enumerate(zip(self.members, self.aic, strict=True))
        ]


def typical_of(values: Array) -> Typical:
    """The interval is between order statistics, so it assumes nothing of how people vary."""
    values = np.sort(values)
    outside = int((bdtr(np.arange(len(values)), len(values), 0.5) <= 0.025).sum())
    ends = (float(values[outside - 1]), float(values[-outside])) if outside else (None, None)
    return Typical(float(np.median(values)), *ends)


def members_of(recordings: tuple[Recording, ...]) -> tuple[Recording, ...]:
    """A recording for each participant who has enough reaches for a likelihood of their own."""
    return tuple(
        each.only(index)
        for each in recordings
        for index in np.flatnonzero(np.isfinite(each.hand).sum(axis=1) >= FEWEST_REACHES).tolist()
    )


def _fit(model: Model, space: Space, person: Recording, pulse: Pulse) -> Array:
    baseline = Found(*Replay(None, NO_LEARNER, person).solve(lambda _share: pulse(0)))
    own = Replay(model.learner, space, person).solve(pulse)
    return np.append(2 * baseline.estimated - 2 * baseline.log_likelihood, own)


def _shift(first: Array, second: Array, comparisons: int) -> tuple[float, float | None, float | None, float]:
    from scipy.stats import mannwhitneyu

    gaps = np.sort(np.subtract.outer(first, second), axis=None)
    spread = np.sqrt(len(gaps) * (len(first) + len(second) + 1) / 12)
    outside = int(len(gaps) / 2 + ndtri(0.025 / comparisons) * spread)
    low, high = (float(gaps[outside - 1]), float(gaps[-outside])) if outside > 0 else (None, None)
    return float(np.median(gaps)), low, high, min(float(mannwhitneyu(first, second).pvalue) * comparisons, 1.0)
