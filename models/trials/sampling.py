"""Many runs of a learner that samples. Each run has its own stream, and they are always added up in order."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np

from reachlab.models.fields import Array, Records
from reachlab.models.learners.learner import Learner
from reachlab.models.progress import Progress, unreported
from reachlab.models.trials.schedule import Schedule

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
BANDED = ("error", "prediction")


def one_run(learner: Learner, schedule: Schedule, record: Records, seed: int, number: int, halt: Array) -> Array:
    """The outputs of run `number`, shaped (outputs, steps); unfinished if halt[0] was set meanwhile."""
    out = np.empty((len(learner.outputs), 1, len(schedule)))
    kernel: Any = learner.kernel
    kernel(schedule.steps, np.reshape(record, 1), out, np.random.Generator(np.random.SFC64([seed, number])), halt)
    return out[:, 0]


def in_order(learner: Learner, seed: int, jobs: Iterable[tuple[Schedule, Records, int]]) -> Iterator[Array]:
    """`one_run` for each (schedule, record, number), on all cores, with only a few results held at a time."""
    halt = np.zeros(1)
    pending: deque[Future[Array]] = deque()
    with ThreadPoolExecutor(CORES) as pool:
        try:
            for schedule, record, number in jobs:
                pending.append(pool.submit(one_run, learner, schedule, record, seed, number, halt))
                if len(pending) > 2 * CORES:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            halt[0] = 1


class Tally:
    """The mean and spread of the runs added so far."""

    def __init__(self, learner: Learner, steps: int) -> None:
        self.learner, self.runs = learner, 0
        self._sums = np.zeros((len(learner.outputs), steps))
        self._squares = np.zeros((len(BANDED), steps))
        self._pools: dict[float, Array] = {}
        """For each kind of run: the sum of its weights, and then the weighted sum of each pooled signal."""

    def add(self, run: Array) -> None:
        self._sums += run
        self._squares += run[: len(BANDED)] ** 2
        self.runs += 1
        if pooling := self.learner.pooling:
            (kinds,), weighted = run[self._rows(pooling.kind)], run[self._rows(pooling.share, *pooling.signals)]
            weighted[1:] *= weighted[0]
            for kind in np.unique(kinds):
                pool = self._pools.setdefault(kind, np.zeros(weighted.shape))
                np.add(pool, weighted, out=pool, where=kinds == kind)

    def means(self) -> Array:
        """Shaped (outputs, steps)."""
        means = self._sums / self.runs
        if (pooling := self.learner.pooling) and self._pools:
            best, *others = (self._pools[kind] for kind in sorted(self._pools))
            for pool in others:
                best = np.where(pool[0] > best[0], pool, best)
            means[self._rows(pooling.share)] = best[0] / self.runs
            means[self._rows(*pooling.signals)] = best[1:] / best[0]
        return means

    def _rows(self, *names: str) -> list[int]:
        return [self.learner.outputs.index(name) for name in names]

    def bands(self) -> dict[str, tuple[Array, Array]]:
        """One SD over runs either side of the mean."""
        if self.runs < 2:
            return {}
        means = self._sums[: len(BANDED)] / self.runs
        sds = np.sqrt(np.maximum(self._squares - self.runs * means**2, 0) / (self.runs - 1))
        return {name: (mean - sd, mean + sd) for name, mean, sd in zip(BANDED, means, sds, strict=True)}


def tallies(
    learner: Learner, schedule: Schedule, records: Records, seed: int, report: Progress = unreported
) -> Iterator[Tally]:
    """For each record, the tally of as many runs as it asks for. All records meet the same random streams.

    `report` is told the share of the current record's runs.
    """
    runs = in_order(learner, seed, ((schedule, r, number) for r in records for number in range(int(r["runs"]))))
    for record in records:
        tally = Tally(learner, len(schedule))
        while tally.runs < record["runs"]:
            tally.add(next(runs))
            report(tally.runs / record["runs"])
        yield tally
