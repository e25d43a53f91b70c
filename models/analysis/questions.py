"""What a plan can ask, each with the analysis that the real study would get."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import combinations

import numpy as np
from scipy.stats import ttest_ind

from reachlab.models.analysis.participants import Participants, simulate_participants
from reachlab.models.analysis.pools import Pool
from reachlab.models.analysis.power import ALPHA, Judge, Studies
from reachlab.models.errors import InputError, quoted
from reachlab.models.fields import Array
from reachlab.models.fitting.mixed import Estimate
from reachlab.models.fitting.population import PopulationFit
from reachlab.models.fitting.verdict import are_one_model, clear_winner
from reachlab.models.fitting.workers import Workers
from reachlab.models.progress import Report
from reachlab.models.study.experiment import Model
from reachlab.models.study.sequence import Group
from reachlab.models.trials.measures import WINDOW, early_error
from reachlab.models.trials.schedule import schedule_of

UNDECIDED = -1
"""The outcome of a study that has no clear winner."""
_PEOPLE_AT_ONCE = 5_000
_STEPS_A_TASK = 200_000
_MOST_STEPS = 50_000_000
"""Over all the people of a group who are simulated for a window."""


def twins_in(pool: Pool) -> list[tuple[str, str]]:
    """The labels of each pair of learners that are one model on the pool's schedules."""
    return [(a.label, b.label) for a, b in combinations(pool.fits, 2) if are_one_model(a, b)]


def verdicts(pool: Pool, count: int) -> Studies:
    """Studies whose outcome is the place of their clear winner among the pool's models.

    Each study has typical values of its own, and the pool's spread. Whether two learners are one model depends on the
    schedule, so it is asked once, of the whole pool.
    """
    assert pool.verdict
    labels, twins = [model.label for model in pool.models], {label for pair in twins_in(pool) for label in pair}
    outcomes: dict[int | None, int] = {index: index for index, label in enumerate(labels) if label not in twins}
    estimates, size = [each.estimate for each in (*pool.fits, pool.verdict.baseline)], pool.size

    def judge(studies: np.ndarray) -> np.ndarray:
        places = _places_among(studies, size)
        evidence = np.stack([each.of_studies(places).evidence for each in estimates], axis=1)
        return np.array([outcomes.get(clear_winner(each[:-1], each[-1]), UNDECIDED) for each in evidence])

    return Studies(_in_parts(judge), labels.index(pool.truth.label), len(pool.groups), size, count, pool.seed)


def _places_among(studies: np.ndarray, size: int) -> np.ndarray:
    """From places within groups of this size, as (study, group, participant), to places among all their people."""
    return studies + size * np.arange(studies.shape[1])[:, None]


def _in_parts(judge: Judge) -> Judge:
    def judged(studies: np.ndarray) -> np.ndarray:
        parts = np.array_split(studies, min(math.ceil(studies.size / _PEOPLE_AT_ONCE), len(studies)))
        return np.concatenate([judge(each) for each in parts])

    return judged


@dataclass(frozen=True)
class InParameter:
    """Whether two groups differ in a parameter, by the fit's test, which allows for the number of parameters."""

    groups: tuple[Group, Group]
    name: str

    def __str__(self) -> str:
        return self.name.replace("_", " ")

    def studies(self, pool: Pool, count: int) -> Studies:
        (fitted,) = pool.fits
        if self.name not in fitted.free or not fitted.moves[:, fitted.free.index(self.name)].all():
            raise InputError(f"{self} has no effect in one of these groups, so it cannot be fitted; choose another")
        size = pool.size

        def judge(studies: np.ndarray) -> np.ndarray:
            estimate = _with_spread_of(fitted, studies.shape[-1] / size).of_studies(_places_among(studies, size))
            return fitted.tested(estimate, (0, 1)).p[:, fitted.free.index(self.name)] < ALPHA

        return Studies(_in_parts(judge), True, 2, size, count, pool.seed)


@lru_cache(maxsize=1)
def _with_spread_of(fitted: PopulationFit, share: float) -> Estimate:
    """With the spread that a study of this share of the people would find. In a small one the prior counts for more."""
    return replace(fitted.solution, variance=fitted.solution.next_variance(share)).estimate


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
