"""Power from simulated studies that share no participants, each analysed as a real one would be.

A few studies at several sizes say roughly where the power reaches 80%. More are then simulated at that size, which may
move as they come in, until the power there is known well enough.
"""

import math
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from scipy.special import expit

from reachlab.models.data.recordings import Recording
from reachlab.models.explore.people import AllAtOnce, Cohort, simulate_people
from reachlab.models.fields import Array
from reachlab.models.fit.workers import Task, Workers
from reachlab.models.plan.result import WANTED, Curve, SampleSize
from reachlab.models.progress import Report
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Group
from reachlab.models.study.view import Population

STUDIES_A_REPEAT = 12
_STUDIES_A_TASK = 5
_MOST_ROUNDS = 40
_NEAR = 0.25
"""Studies count toward the power at another size by a normal weight, with this SD in the logarithm of the size."""
_PRIOR_MEAN, _PRIOR_SD = np.array([0.0, 2.5]), np.array([4.0, 1.5])
"""Of the power's log odds, and of their slope in the logarithm of the size. A t test's is about 3 near 80%."""

Judge = Callable[[tuple[Recording, ...]], int]
"""From a study's data to its outcome."""


@dataclass(frozen=True)
class Source:
    """Where studies come from."""

    truth: Model
    groups: tuple[Group, ...]
    people: Population
    seed: int

    def cohorts(self, size: int, number: int) -> list[Cohort]:
        seed = self.seed, zlib.crc32(self.truth.label.encode()), size, number
        chances = (AllAtOnce(size, *seed, index) for index in range(len(self.groups)))
        return [simulate_people(each, self.truth, self.people, next(chances)) for each in self.groups]


def recordings_of(cohorts: Sequence[Cohort]) -> tuple[Recording, ...]:
    return tuple(Recording(each.group.name, each.group, ("",) * len(each.hand), each.hand) for each in cohorts)


@dataclass(eq=False)
class Studies:
    source: Source
    judge: Judge
    success: int
    """The outcome whose share is the power."""
    reach: range
    """The sizes that may be the answer."""
    outcomes: dict[int, list[int]] = field(default_factory=dict)
    """By size."""

    def tasks(self, size: int, count: int) -> list[Task]:
        done = len(self.outcomes.get(size, ()))
        firsts = range(done, done + count, _STUDIES_A_TASK)
        return [partial(_judged, self.source, self.judge, size, first) for first in firsts]

    def curve(self, sizes: Sequence[int]) -> Curve:
        power, low, high = expit(np.array([[0], [-1.96], [1.96]]) * (found := self._log_odds(sizes))[1] + found[0])
        if not any(self.success in each for each in self.outcomes.values()):
            power = low = np.zeros(len(sizes))
        tested = np.array(sizes) >= self.reach[0]  # there, what is certain of a smaller study holds for a larger one
        return Curve(tuple(sizes), power, np.clip(np.maximum.accumulate(low * tested), low, power), high)

    def lacking(self, size: int, enough: int) -> int:
        """The studies to add, for the power at this size to be as sure as `enough` of them make a power of 80%."""
        (log_odds,), (error,) = self._log_odds([size])
        doubtful = max(abs(log_odds) - error, 0)  # a few studies that all succeed look surer than they are
        variance = float(expit(doubtful) * expit(-doubtful))
        return math.ceil(enough * variance / (WANTED * (1 - WANTED)) - 1 / (variance * error**2))

    def _log_odds(self, sizes: Sequence[int]) -> tuple[Array, Array]:
        """With their standard errors, by a logistic regression on the studies of nearby sizes.

        A study too small to be tested follows other rules, and speaks only for its own size.
        """
        tried, at = np.array(list(self.outcomes)), np.array(sizes)[:, None]
        wins, counts = np.array([(each.count(self.success), len(each)) for each in self.outcomes.values()]).T
        apart = np.log(tried / at)
        comparable = (tried == at) | (np.minimum(tried, at) >= self.reach[0])
        weights, terms = comparable * np.exp(-((apart / _NEAR) ** 2) / 2), np.stack([apart**0, apart], axis=-1)
        line = np.zeros((len(at), 2))
        for _ in range(30):
            power = expit((terms @ line[..., None])[..., 0])
            slope = (
                np.einsum("st,stj->sj", weights * (wins - counts * power), terms) - (line - _PRIOR_MEAN) / _PRIOR_SD**2
            )
            information = np.einsum("st,stj,stk->sjk", weights * counts * power * (1 - power), terms, terms)
            covariance = np.linalg.inv(information + np.diag(_PRIOR_SD**-2))
            line += np.clip((covariance @ slope[..., None])[..., 0], -1, 1)
        return line[:, 0], np.sqrt(covariance[:, 0, 0])


def _judged(source: Source, judge: Judge, size: int, first: int, report: Report) -> Array:
    outcomes = []
    for done in range(_STUDIES_A_TASK):
        report(done / _STUDIES_A_TASK)
        outcomes.append(judge(recordings_of(source.cohorts(size, first + done))))
    return np.array(outcomes, float)


def sample_size(found: Sequence[Studies]) -> SampleSize:
    """For all of these at once, among the sizes up to the largest that was tried."""
    largest = min(max(each.outcomes) for each in found)
    sizes = [size for size in found[0].reach if size <= largest]
    return SampleSize.of(*(each.curve(sizes) for each in found))


def searched(
    found: Sequence[Studies], repeats: int, workers: Workers, also: Collection[int] = (), surely: Collection[int] = ()
) -> Iterator[SampleSize]:
    """Simulates studies, and yields the answer after each round. The last is final.

    There are `also` a few studies of some other sizes, and as many as at the answer where the power is `surely` wanted.
    """
    reach, few, enough = found[0].reach, max(repeats // 4, _STUDIES_A_TASK), STUDIES_A_REPEAT * repeats
    wanted = [(each, size, few) for size in sorted({reach[0], *also, *surely}) for each in found]
    done, expected = 0, 1.3 * enough + few * len(wanted)
    for number in range(1, _MOST_ROUNDS + 1):
        tasks = [(each, size, task) for each, size, count in wanted for task in each.tasks(size, count)]
        count = _STUDIES_A_TASK * len(tasks)
        progress = partial(_progress, workers, done / expected, count / expected)
        stage = f"{found[0].source.truth.label}: simulating studies, round {number}"
        results = replace(workers, progress=progress).run(stage, [task for *_, task in tasks])
        for (each, size, _), outcomes in zip(tasks, results, strict=True):
            each.outcomes.setdefault(size, []).extend(outcomes.astype(int).tolist())
        done += count
        yield (answer := sample_size(found))

        largest = min(max(each.outcomes) for each in found)
        if not answer.needed and largest < reach[-1]:
            wanted = [(each, min(2 * largest, reach[-1]), few) for each in found]
            continue
        sizes = {*surely, *([answer.needed or reach[-1]] if answer.needed or answer.fewest else [])}
        lacks = [(each, size, each.lacking(size, enough)) for size in sorted(sizes) for each in found]
        if not (wanted := [(each, size, min(count, number * repeats)) for each, size, count in lacks if count > 0]):
            return


def _progress(workers: Workers, before: float, part: float, share: float, stage: str) -> None:
    """How many rounds it will take is not known, so past the expected number of studies the bar only creeps."""
    done = before + part * share
    workers.progress(done if done < 0.8 else 1 - 0.2 * math.exp(4 - 5 * done), stage)
