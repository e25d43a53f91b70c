"""All work in the background. A region says what it wants done, and draws whatever there is so far."""

import gc
import itertools
import multiprocessing
import sys
import threading
import time
from collections.abc import Callable, Container, Hashable
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass, field
from functools import cache
from queue import PriorityQueue
from typing import Any

import numpy as np

from reachlab.components.runtime import file_store
from reachlab.components.runtime.failures import told
from reachlab.components.runtime.page import Screen
from reachlab.models.fields import Array
from reachlab.models.trials.sampling import CORES

_LIFE_SECONDS = 1800
_LEASE_SECONDS = 3.0
"""A tab that waits for a job is redrawn several times a second, so one that is quiet for this long has left."""
_RELOADING_SECONDS = 5.0
"""A tab that has left its page is given this long to come back, as it does after a reload."""
_UNWINDING_SECONDS = 1.0
"""By then, the threads that worked on a dropped job no longer refer to it."""
_CACHES_OF_TEXT = ("reachlab.components.export", "reachlab.components.figures", "reachlab.models.data")
_Cached: Any = type(cache(len))
_YOUNG_SECONDS = 1.0
"""Most jobs end within this time, so until then they are looked at more often."""

Work = Callable[["Job"], Any]
_waiting: PriorityQueue[tuple[float, int, "Job", Callable[[], Any], Future]] = PriorityQueue()
_tickets = itertools.count()


@dataclass(eq=False)
class Job:
    request: Any = None
    size: int = 1
    result: Any = None
    """What the work returned. It may also put partial results here as it goes."""
    progress: float = 0.0
    error: str | None = None
    tabs: set[str] = field(default_factory=set)
    made: float = field(default_factory=time.monotonic)
    watched: float = field(default_factory=time.monotonic)
    halt: Array = field(default_factory=lambda: np.zeros(1))
    """Nonzero once cancelled. It is an array so that a compiled kernel can read it in mid-run."""
    finished: threading.Event = field(default_factory=threading.Event)
    kept: dict[Any, Any] = field(default_factory=dict)
    """Finished parts of the work. If it is cancelled, the next job with the same request inherits them."""
    uploads: frozenset[str] = frozenset()
    """The files that its tab had open when it began. It may hold anything of theirs, and so goes with any of them."""

    @property
    def done(self) -> bool:
        return self.finished.is_set()

    @property
    def cancelled(self) -> bool:
        return bool(self.halt[0])

    @property
    def wanted(self) -> bool:
        return bool(self.tabs) and time.monotonic() - self.watched < _LEASE_SECONDS

    def cancel(self) -> None:
        self.halt[0] = 1

    def report(self, progress: float, rest: bool = False) -> None:
        """The work calls this between its parts. It raises once cancelled, and can `rest` while no tab is looking."""
        self.progress = progress
        while not self.cancelled and time.monotonic() - self.watched < _LIFE_SECONDS:
            if self.wanted or not rest:
                return
            time.sleep(0.1)
        raise CancelledError

    def on_a_core(self, rank: float, task: Callable[[], Any]) -> Future:
        """Queue a part of the work for the workers that all visitors share, one a core. The lowest rank goes first."""
        if (ticket := next(_tickets)) == 0:
            for _ in range(CORES):
                threading.Thread(target=_serve, daemon=True).start()
        _waiting.put((rank, ticket, self, task, future := Future[Any]()))
        return future

    def run(self, work: Work) -> None:
        try:
            self.result, self.kept = work(self), {}
        except CancelledError:
            self.cancel()
        except Exception as error:
            self.error = None if self.cancelled else told(error, "A job")  # its processes may have been stopped
        finally:
            self.finished.set()


class Jobs:
    """Jobs by key, whose sizes add up to at most `capacity`. Those that were watched longest ago make room."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.held: dict[Hashable, Job] = {}
        self.lock = threading.RLock()

    def watch(self, tab: str, key: Hashable, new: Job, work: Work) -> Job:
        """The job under `key` if it has the request of `new`; otherwise `new`, which is cancelled if it has no room."""
        with self.lock:
            job = self.held.pop(key, None)
            if job is None or job.cancelled or job.request != new.request:
                if job:
                    job.cancel()
                    new.kept = job.kept if job.request == new.request else {}
                if not self._make_room((job := new).size):
                    job.cancel()
                    job.finished.set()
                    return job
            job.tabs.add(tab)
            job.watched, self.held[key] = time.monotonic(), job
        if job is new:
            threading.Thread(target=job.run, args=[work], daemon=True).start()
        return job

    def release(self, tab: str, kept: Container[Hashable]) -> list[Job]:
        """The tab's jobs but for those `kept`, which it gives up. Unfinished ones stop unless another tab has them."""
        with self.lock:
            released = [job for key, job in self.held.items() if tab in job.tabs and key not in kept]
            for job in released:
                job.tabs.discard(tab)
                if not job.tabs and not job.done:
                    job.cancel()
        return released

    def drop(self, unwanted: Callable[[Job], bool]) -> list[Job]:
        """Cancels and forgets these jobs, and gives them."""
        with self.lock:
            dropped = [self.held.pop(key) for key, job in list(self.held.items()) if unwanted(job)]
        for job in dropped:
            job.cancel()
        return dropped

    def _make_room(self, size: int) -> bool:
        size += sum(job.size for job in self.held.values())
        for key, job in list(self.held.items()):
            if size <= self.capacity and time.monotonic() - job.watched < _LIFE_SECONDS:
                break
            if not job.wanted:
                self.held.pop(key).cancel()
                size -= job.size
        return size <= self.capacity


SLOTS = Jobs(200)
"""Each tab's own jobs, by the tab and the name of a slot."""


def watch(screen: Screen, slot: str, request: Any, work: Work, meanwhile: Any = None, patience: float = 0.05) -> Job:
    """The tab's job in this slot. A `request` unequal to the last cancels that, and starts `work`.

    `meanwhile` is a new job's result until it has one of its own. It is waited for `patience` seconds, which saves a
    round trip and a flicker where the work is quick.
    """
    new = Job(request, result=meanwhile, uploads=file_store.uploads_of(screen.session))
    job = SLOTS.watch(screen.session.tab, (screen.session.tab, slot), new, work)
    if not job.finished.wait(patience if job is new else 0) or job.cancelled:
        screen.again(50 if time.monotonic() - job.made < _YOUNG_SECONDS else 200)
    return job


def find(tab: str, slot: str) -> Job | None:
    return SLOTS.held.get((tab, slot))


def cancel(tab: str, slot: str) -> None:
    with SLOTS.lock:
        SLOTS.held.pop((tab, slot), Job()).cancel()


def tab_left(tab: str) -> None:
    """A tab was closed or is reloading. What it has not asked for again in a moment stops, and can later go on."""

    def stop() -> None:
        with SLOTS.lock:
            for job in SLOTS.held.values():
                if tab in job.tabs and not (job.done or job.wanted):
                    job.cancel()

    (timer := threading.Timer(_RELOADING_SECONDS, stop)).daemon = True
    timer.start()


def stop_all(patience: float = 2.0) -> None:
    """For a server that is ending: starts no more jobs, cancels all, ends their workers, and waits for them."""
    SLOTS.capacity = 0
    running = SLOTS.drop(lambda job: not job.done)
    for worker in multiprocessing.active_children():
        worker.terminate()
    deadline = time.monotonic() + patience
    for job in running:
        job.finished.wait(max(deadline - time.monotonic(), 0))


def _drop_jobs_of_closed_files() -> None:
    with SLOTS.lock:
        if ends := [job.finished for job in SLOTS.drop(lambda job: not file_store.holds(job.uploads))]:
            threading.Thread(target=_collect_garbage, args=[ends], name="collector", daemon=True).start()


file_store.AFTER_LETTING_GO.append(_drop_jobs_of_closed_files)


def _collect_garbage(ends: list[threading.Event]) -> None:
    """Objects that refer to each other wait for a collection, which an idle server would never make.

    Names from the data also stay in the caches that measure, shorten and classify text, so those are emptied. They are
    sought in their modules: `gc.get_objects` would also hold a tuple that another thread is building, and break it.
    """
    for end in ends:
        end.wait()
    time.sleep(_UNWINDING_SECONDS)
    for name, module in sys.modules.copy().items():
        for each in vars(module).copy().values() if name.startswith(_CACHES_OF_TEXT) else ():
            if type(each) is _Cached and each.__module__ == name:
                each.cache_clear()
    frozen = gc.get_freeze_count()  # a server exempts all that it held at its start, which may include data
    gc.unfreeze()
    gc.collect()
    if frozen:
        gc.freeze()


def _serve() -> None:
    while True:
        *_, job, task, future = _waiting.get()
        try:
            future.set_result(None if job.cancelled else task())
        except Exception as error:
            future.set_exception(error)
