"""Long work in the background. A region says what it wants done, and draws whatever there is so far."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from typing import Any

from reachlab.components.runtime.failures import told
from reachlab.components.runtime.page import Screen

_LIFE_SECONDS = 1800
_MAX_JOBS = 200
_PATIENCE_SECONDS = 0.05


@dataclass
class Job:
    request: Any
    progress: float = 0.0
    result: Any = None
    """What the work returned. It may also put partial results here as it goes."""
    error: str | None = None
    watched: float = field(default_factory=time.monotonic)
    cancelled: bool = False
    finished: threading.Event = field(default_factory=threading.Event)

    @property
    def done(self) -> bool:
        return self.finished.is_set()

    def report(self, progress: float) -> None:
        """The work calls this between its parts. It raises once nobody wants the result."""
        if self.cancelled or time.monotonic() - self.watched > _LIFE_SECONDS:
            raise CancelledError
        self.progress = progress


_jobs: dict[tuple[str, str], Job] = {}
_lock = threading.Lock()


def watch(screen: Screen, slot: str, request: Any, work: Callable[[Job], Any]) -> Job:
    """The tab's job in this slot. A `request` unequal to the last cancels that, and starts `work`."""
    key = (screen.session.tab, slot)
    with _lock:
        job = _jobs.pop(key, None)
        started = job is None or job.cancelled or job.request != request
        if job is None or started:
            if job:
                job.cancelled = True
            job = Job(request)
            threading.Thread(target=_run, args=(job, work), daemon=True).start()
        job.watched = time.monotonic()
        _jobs[key] = job
        while len(_jobs) > _MAX_JOBS or job.watched - next(iter(_jobs.values())).watched > _LIFE_SECONDS:
            _jobs.pop(next(iter(_jobs))).cancelled = True
    # Quick work is waited for, which saves a round trip and a flicker.
    if not job.finished.wait(_PATIENCE_SECONDS if started else 0):
        screen.again()
    return job


def find(tab: str, slot: str) -> Job | None:
    return _jobs.get((tab, slot))


def cancel(tab: str, slot: str) -> None:
    with _lock:
        if job := _jobs.pop((tab, slot), None):
            job.cancelled = True


def _run(job: Job, work: Callable[[Job], Any]) -> None:
    try:
        job.result = work(job)
    except CancelledError:
        job.cancelled = True
    except Exception as error:
        job.error = told(error, "A job")
    finally:
        job.finished.set()
