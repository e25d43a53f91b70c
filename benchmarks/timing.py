"""How a benchmark times things, and what it reports."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """One feature beside its baseline, both timed in the same run."""

    what: str
    seconds: float
    baseline: str
    baseline_seconds: float


def timed(work: Callable[[], object], repeats: int = 5, clock: Callable[[], float] = time.perf_counter) -> float:
    """The median of `repeats` calls in seconds, after one call to warm up."""
    work()
    seconds = []
    for _ in range(repeats):
        start = clock()
        work()
        seconds.append(clock() - start)
    return statistics.median(seconds)


def python(*arguments: str) -> None:
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


def command(*arguments: str) -> None:
    """Run `reachlab` with these arguments in a new process."""
    python("-m", "reachlab", *arguments)
