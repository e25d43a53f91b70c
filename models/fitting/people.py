"""One learner fitted to each participant by their own likelihood, and what is typical of them."""

from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import combinations
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from reachlab.models.data.recordings import Recording
from reachlab.models.fields import Array
from reachlab.models.fitting.bias import PAIRS, simulated_errors, without_bias
from reachlab.models.fitting.ranks import Typical, groups_p, median_of, shift_of
from reachlab.models.fitting.replay import NO_LEARNER, Found, Replay
from reachlab.models.fitting.space import Space
from reachlab.models.fitting.workers import Workers
from reachlab.models.progress import Report
from reachlab.models.study.model import Model

FEWEST_REACHES = 10
FEWEST_TO_TEST = 6
"""With fewer participants, ranks give neither a test at 5% nor a 95% interval."""
NOISES = ("offset", "drift_retention", "planning_noise", "execution_noise")
_baselines: WeakKeyDictionary[Recording, float] = WeakKeyDictionary()
"""Each participant's AIC without learning, which all learners share."""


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
    """The fits are made by `solve` and their bias is found by `measure_bias`, or else each when it is first needed."""

    model: Model
    space: Space
    members: tuple[Recording, ...]
    """A recording for each participant."""
    _rows: Array | None = field(default=None, repr=False)
    bias: dict[str, float] | None = None
    """For each free parameter, in the log odds of its position between its bounds."""

    def solve(self, workers: Workers) -> Array:
        """A row for each participant: the baseline's AIC, and then what `Replay.solve` gives."""
        if self._rows is None:
            tasks = [partial(_fit, self.model, self.space, person) for person in self.members]
            self._rows = np.array(workers.run(f"{self.model.label}: fitting each participant", tasks))
        return self._rows

    def measure_bias(self, workers: Workers) -> dict[str, float]:
        """Each simulated person has the medians of one real participant's group, and that participant's noise."""
        if self.bias is not None:
            return self.bias
        self.solve(workers)
        if len(self.members) < FEWEST_TO_TEST or not self.free:
            self.bias = {}
            return self.bias
        medians = {group: self._medians(group) for group in self.groups}
        count = min(len(self.members), PAIRS)
        chosen, tasks = np.linspace(0, len(self.members), count, endpoint=False).astype(int), []
        for turn, index in enumerate(chosen):
            person, own = self.members[index], (self._columns[0][index], self.found("planning_noise")[index])
            simulate = partial(simulated_errors, self.model.learner, self.space, person, *own)
            tasks.append(partial(simulate, medians[person.group], range(turn, PAIRS, count)))
        errors = workers.run(f"{self.model.label}: measuring the bias", tasks)
        self.bias = {
            p.name: float(np.median(np.concatenate([own[:, column] for own in moved])))
            for column, p in enumerate(self.space.free)
            if (moved := [own for own, index in zip(errors, chosen, strict=True) if self.moved(p.name)[index]])
        }
        return self.bias

    def found(self, name: str) -> Array:
        """Each participant's value of one field of `Found`."""
        return self._solved[:, 1 + Found._fields.index(name)]

    def values(self, name: str) -> Array:
        """Each participant's value of one of the learner's parameters, whether fitted or held."""
        return self._columns[0][:, self._place(name)]

    def moved(self, name: str, group: str | None = None) -> np.ndarray:
        """Which participants had it fitted, in one group or in all. It is held where it has no effect."""
        moved = self._columns[1][:, self._place(name)] > 0
        return moved if group is None else moved & (np.array([person.group for person in self.members]) == group)

    def estimates(self, name: str, group: str | None = None) -> Array:
        """The values of the participants who had it fitted."""
        return self.values(name)[self.moved(name, group)]

    @cached_property
    def aic(self) -> Array:
        return 2 * self.found("estimated") - 2 * self.found("log_likelihood")

    @property
    def baseline_aic(self) -> Array:
        return self._solved[:, 0]

    @property
    def groups(self) -> list[str]:
        return list(dict.fromkeys(person.group for person in self.members))

    @cached_property
    def free(self) -> list[str]:
        """The parameters that were fitted for anyone."""
        return [p.name for p in self.space.free if self.moved(p.name).any()]

    def typical(self, name: str, group: str | None = None) -> Typical:
        """The median with its interval, both less the bias of the fits."""
        median = median_of(self.estimates(name, group))
        if median.low is None or not (bias := self.measure_bias(Workers()).get(name)):
            return median
        alone = Space(self.space.declared, self.space.values, {name: self.space.bounds[name]})
        return Typical(*alone.numbers(without_bias(alone.positions(np.array(median)[:, None]), bias))[:, 0].tolist())

    def differences(self) -> list[Difference]:
        """For each parameter and pair of groups that had it fitted, the Hodges–Lehmann shift and its test."""
        compared = [
            (name, pair, self.estimates(name, pair[0]), self.estimates(name, pair[1]))
            for name in self.free
            for pair in combinations([group for group in self.groups if self.moved(name, group).any()], 2)
        ]
        return [
            Difference(name, pair, *shift_of(a, b, len(compared)), float(groups_p(a, b, len(compared))))
            for name, pair, a, b in compared
        ]

    def document(self) -> list[dict[str, Any]]:
        free = {name: (self.values(name).tolist(), self.moved(name)) for name in self.free}
        return [
            {
                "participant": person.participants[0],
                "group": person.group,
                "model": self.model.label,
                "parameters": self.space.values | {n: own[index] for n, (own, moved) in free.items() if moved[index]},
                "log_likelihood": float(self.found("log_likelihood")[index]),
                "aic": float(self.aic[index]),
                "noise": {name: float(self.found(name)[index]) for name in NOISES},
            }
            for index, person in enumerate(self.members)
        ]

    @property
    def _solved(self) -> Array:
        return self.solve(Workers()) if self._rows is None else self._rows

    @cached_property
    def _columns(self) -> list[Array]:
        """Each participant's values, and which of them were fitted."""
        return np.hsplit(self._solved[:, 1 + len(Found._fields) :], 2)

    def _place(self, name: str) -> int:
        return [parameter.name for parameter in self.space.declared].index(name)

    def _medians(self, group: str) -> Array:
        row = self.space.base.copy()
        for name in (name for name in self.free if self.moved(name, group).any()):
            row[self._place(name)] = np.median(self.estimates(name, group))
        return row


def members_of(recordings: tuple[Recording, ...]) -> tuple[Recording, ...]:
    """A recording for each participant who has enough reaches for a likelihood of their own."""
    return tuple(
        each.only(index)
        for each in recordings
        for index in np.flatnonzero(np.isfinite(each.hand).sum(axis=1) >= FEWEST_REACHES).tolist()
    )


def _fit(model: Model, space: Space, person: Recording, report: Report) -> Array:
    if person not in _baselines:
        baseline = Found(*Replay(None, NO_LEARNER, person).solve(lambda _share: report(0)))
        _baselines[person] = 2 * baseline.estimated - 2 * baseline.log_likelihood
    return np.append(_baselines[person], Replay(model.learner, space, person).solve(report))
