"""What a plan can ask, each with the analysis that the real study would get."""

import math
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import ClassVar

import numpy as np
from scipy.stats import ttest_ind

from reachlab.models.analysis.participants import Participants, simulate_participants
from reachlab.models.analysis.pools import Pool
from reachlab.models.analysis.power import ALPHA, Studies
from reachlab.models.errors import InputError, quoted
from reachlab.models.fields import Array
from reachlab.models.fitting.people import People
from reachlab.models.fitting.ranks import groups_p
from reachlab.models.fitting.verdict import Verdict
from reachlab.models.fitting.workers import Workers
from reachlab.models.progress import Report
from reachlab.models.study.experiment import Model
from reachlab.models.study.sequence import Group
from reachlab.models.trials.measures import WINDOW, early_error
from reachlab.models.trials.schedule import schedule_of

UNDECIDED = -1
"""The outcome of a study that has no clear winner."""
_STEPS_A_TASK = 200_000
_MOST_STEPS = 50_000_000
"""Over all the people of a group who are simulated for a window."""


class _VerdictOfKnownRivals(Verdict):
    """Whether two learners are one model depends on the schedule, so it is asked once, of the whole pool."""

    twin: ClassVar[None] = None


def twins_in(pool: Pool) -> list[tuple[str, str]]:
    """The labels of each pair of learners that are one model on the pool's schedules."""
    return [(a.model.label, b.model.label) for a, b in combinations(pool.fits, 2) if Verdict([a, b]).twin]


def verdicts(pool: Pool, count: int) -> Studies:
    """Studies whose outcome is the place of their clear winner among the pool's models."""
    labels, twins = [model.label for model in pool.models], {label for pair in twins_in(pool) for label in pair}
    outcomes = {label: index for index, label in enumerate(labels) if label not in twins}
    places = pool.by_group(np.arange(len(pool.fits[0].members)))
    fits = [(each, each.solve(Workers())) for each in pool.fits]

    def outcome(drawn: np.ndarray) -> int:
        chosen = np.take_along_axis(places, drawn, axis=1).ravel()
        members = tuple(fits[0][0].members[index] for index in chosen.tolist())
        entrants = [People(each.model, each.space, members, rows[chosen]) for each, rows in fits]
        return outcomes.get(_VerdictOfKnownRivals(entrants).winner or "", UNDECIDED)

    def judge(studies: np.ndarray) -> np.ndarray:
        return np.array([outcome(drawn) for drawn in studies])

    return Studies(judge, labels.index(pool.truth.label), len(pool.groups), pool.size, count, pool.seed)


@dataclass(frozen=True)
class InParameter:
    """Whether two groups differ in a parameter, by the fit's test, which allows for the number of parameters."""

    groups: tuple[Group, Group]
    name: str

    def __str__(self) -> str:
        return self.name.replace("_", " ")

    def studies(self, pool: Pool, count: int) -> Studies:
        (fitted,) = pool.fits
        compared = [name for name in fitted.free if all(fitted.moved(name, group).any() for group in fitted.groups)]
        if self.name not in compared:
            raise InputError(f"{self} has no effect in one of these groups, so it cannot be fitted; choose another")
        first, second = pool.by_group(fitted.values(self.name))

        def judge(studies: np.ndarray) -> np.ndarray:
            return groups_p(first[studies[:, 0]], second[studies[:, 1]], len(compared)) < ALPHA

        return Studies(judge, True, 2, pool.size, count, pool.seed)


@dataclass(frozen=True)
class InWindow:
    """Whether two groups differ in each participant's mean hand angle over some steps, by Welch's test."""

    groups: tuple[Group, Group]
    steps: tuple[int, int] | None = None
    """The first and the last, from 1, or back from a lane's end if negative. None is the early error."""

    def __post_init__(self) -> None:
        for group in self.groups if self.steps else ():
            if not 0 <= (span := self._span(group)).start < span.stop <= group.steps:
                within = f"the {group.steps:,} steps of {quoted(group.name)}"
                raise InputError(f"{self._written} must run forwards, and lie within {within}", ["window"])

    def __str__(self) -> str:
        if not self.steps:
            return f"the error over the first {WINDOW} steps of their last block"
        first, last = self.steps
        if last == -1 and first < last:
            return f"the hand angle over their last {-first:,} steps"
        return f"the hand angle at step {first}" if first == last else f"the hand angle over steps {self._written}"

    def measured(self, truth: Model, people: Participants, size: int, seed: int, workers: Workers) -> Array:
        """(group, participant): the means of about `size` simulated people in each group."""
        steps = max(group.steps for group in self.groups)
        batch = min(max(_STEPS_A_TASK // steps, 1), size)
        numbers = range(math.ceil(min(size, _MOST_STEPS // steps) / batch))
        tasks = [partial(self._means, truth, people, batch, (seed, number)) for number in numbers]
        return np.hstack(workers.run(f"{truth.label}: simulating the window", tasks))

    @staticmethod
    def studies(means: Array, count: int, seed: int) -> Studies:
        def judge(studies: np.ndarray) -> np.ndarray:
            first, second = means[0][studies[:, 0]], means[1][studies[:, 1]]
            if studies.shape[-1] < 2 or not np.ptp(means, axis=1).any():
                return np.zeros(len(studies), bool)
            return ttest_ind(first, second, axis=1, equal_var=False).pvalue < ALPHA

        return Studies(judge, True, 2, means.shape[1], count, seed)

    @property
    def _written(self) -> str:
        return " to ".join(map(str, self.steps or ())).replace("-", "−")

    def _span(self, group: Group) -> slice:
        first, last = (step - 1 if step >= 0 else group.steps + step for step in self.steps or ())
        return slice(first, last + 1)

    def _means(self, truth: Model, people: Participants, count: int, seed: tuple[int, int], _report: Report) -> Array:
        means = []
        for index, group in enumerate(self.groups):
            hand, schedule = simulate_participants(group, truth, people, count, (*seed, index)).hand, schedule_of(group)
            if self.steps:
                means.append(hand[:, self._span(group)].mean(axis=1))
            else:
                means.append(early_error(schedule.steps["rotation"] + hand, schedule))
        return np.array(means)


Contrast = InWindow | InParameter
