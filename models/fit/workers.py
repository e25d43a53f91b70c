"""Running independent fits: here, on all cores, or on a Dask cluster. Where they run changes no result."""

import json
import os
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from reachlab.models.errors import InputError
from reachlab.models.fields import Array
from reachlab.models.processes import work_for
from reachlab.models.progress import Progress, unreported

Task = Callable[[Progress], Array]

_WORTH_PROCESSES = 4.0
"""Other processes are started only if more than this many seconds of work are left. They are the processor's seconds:
where work is slow because the machine is busy, more processes would only slow it further."""
_pool = threading.Lock()
"""joblib has one pool of processes, so one visitor uses it at a time."""


@dataclass(frozen=True)
class Workers:
    progress: Callable[[float, str], None] = lambda _share, _stage: None
    scheduler: str | None = None
    """The address of a Dask scheduler."""
    journal: Path | None = None
    """A file that keeps each finished task, so that the same run can go on after an interruption."""
    preview: Callable[[Any], None] | None = None
    """Is called with the fits as soon as they exist, before their intervals and held-out errors do."""
    kept: dict[str, dict[int, Array]] | None = None
    """As `journal`, but in memory: by stage, the finished tasks."""

    @classmethod
    def reporting(cls, report: Progress, **fields: Any) -> "Workers":
        """For a caller that wants only the share of the work that is done, and not the name of its stage."""
        return cls(lambda share, _stage: report(share), **fields)

    def run(self, stage: str, tasks: Sequence[Task], threaded: bool = False) -> list[Array]:
        """Run the tasks, and give their results in order. Tasks that are `threaded` use all cores themselves."""
        done = self._recalled(stage)
        left = {index: task for index, task in enumerate(tasks) if index not in done}
        told = f"{stage} ({len(done):,} kept from the interrupted run)" if done else stage

        def report(share: float) -> None:
            self.progress((len(done) + share) / max(len(tasks), 1), told)

        report(0)
        results: Any = _on_dask(left, report, self.scheduler) if self.scheduler else _nearby(left, report, threaded)
        with closing(results):
            for index, result in results:
                done[index] = result
                if self.journal:
                    with suppress(OSError), self.journal.open("a") as file:
                        file.write("\n" + json.dumps([stage, index, result.tolist()]))
                report(0)
        return [done[index] for index in range(len(tasks))]

    def _recalled(self, stage: str) -> dict[int, Array]:
        done = {} if self.kept is None else self.kept.setdefault(stage, {})
        with suppress(OSError):
            for line in self.journal.read_bytes().splitlines() if self.journal else ():
                with suppress(ValueError, TypeError):  # the interruption may have cut a line short
                    kept, index, result = json.loads(line)
                    if kept == stage:
                        done[index] = np.array(result, dtype=float)
        return done


def _nearby(tasks: Mapping[int, Task], report: Progress, threaded: bool) -> Iterator[tuple[int, Array]]:
    """Run tasks in this process, and move the rest to all cores once they look long enough."""
    left, spent = dict(tasks), 0.0
    for index, task in tasks.items():
        # The first task may have waited for a kernel to load, so it says little about the rest.
        ahead = spent / max(len(tasks) - len(left) - 1, 1) * len(left)
        if not threaded and len(left) > 1 and ahead > _WORTH_PROCESSES and _pool.acquire(blocking=False):
            try:
                yield from _on_all_cores(left)
            finally:
                _pool.release()
            return
        start = time.thread_time()
        result = task(report)
        if len(left) < len(tasks):
            spent += time.thread_time() - start
        del left[index]
        yield index, result


def _on_all_cores(tasks: Mapping[int, Task]) -> Iterator[tuple[int, Array]]:
    from joblib import Parallel, delayed

    ours = {"initializer": work_for, "initargs": (os.getpid(),)}
    how = {"return_as": "generator_unordered", "batch_size": 1, "max_nbytes": None, "idle_worker_timeout": 10}
    stopped = threading.Event()
    results = Parallel(-1, **how, **ours)(delayed(_numbered)(*each) for each in tasks.items() if not stopped.is_set())
    try:
        yield from iter(partial(next, results, None), None)
    finally:
        # The few tasks under way are left to end: joblib prints a traceback if it is closed as it hands out the next.
        stopped.set()
        list(results)


def _on_dask(tasks: Mapping[int, Task], report: Progress, scheduler: str) -> Iterator[tuple[int, Array]]:
    if not tasks:
        return
    try:
        from distributed import Client, as_completed
    except ImportError:
        raise InputError('a scheduler needs the cluster extra: pip install ".[cluster]" in a clone') from None
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(f"no Dask scheduler answers at {scheduler}") from None
    with client:
        futures = [client.submit(_numbered, *each, pure=False) for each in tasks.items()]
        report(0)
        for future in as_completed(futures, loop=client.loop):
            yield future.result()


def _numbered(index: int, task: Task) -> tuple[int, Array]:
    return index, task(unreported)
