"""Compiling a learner in another process.

numba compiles under one lock and mostly holds the GIL, so in a server's own process it would stall every other learner.
The other process fills numba's cache on disk, from which this one then loads in a moment.
"""

import os
import sys
import threading
from functools import cache, partial

import numpy as np

from reachlab.models.kernels import PatientKernel
from reachlab.models.learners import LEARNERS
from reachlab.models.learners.equations.learner import TYPED, typed_learner
from reachlab.models.learners.kalman import PRIOR_FROM_HISTORY
from reachlab.models.learners.learner import Learner
from reachlab.models.observer.tracking import FILTER, INVERSION
from reachlab.models.processes import run_python
from reachlab.models.study.sequence import Block, Group
from reachlab.models.trials.engine import Loop, engine_of
from reachlab.models.trials.sampling import one_run
from reachlab.models.trials.schedule import schedule_of

WORTH_COMPILING_SECONDS = 0.06
"""Once a learner has run this long as Python, it is in use and not merely being typed."""

_one_at_a_time = threading.Lock()
_in_background = threading.Lock()


def prepare(learner: Learner) -> None:
    """Returns once a learner that samples can run at once; the others always can. Call it from a background thread."""
    if learner.samples:
        with _one_at_a_time:
            _prepare(learner)


def prepare_for_many(learner: Learner, directed: bool = False) -> None:
    """Returns once a learner runs at full speed, as many runs need. Call it from a background thread."""
    if learner.samples:
        prepare(learner)
        return
    loop = engine_of(learner).directed if directed else engine_of(learner).plain
    if not (loop.uncompilable or loop.load()):
        _in_background.acquire()
        _compile_loop(loop)


def compile_soon(learner: Learner) -> None:
    """Has a learner that is in use compiled in the background, while it goes on running as Python."""
    engine = engine_of(learner)
    for loop in (engine.plain, engine.directed):
        wanted = loop.spent > WORTH_COMPILING_SECONDS and not (loop.ready or loop.uncompilable)
        if wanted and _in_background.acquire(blocking=False):
            threading.Thread(target=_compile_loop, args=(loop,), daemon=True).start()


def prepare_usual() -> None:
    """Readies what nearly every drawing runs, and then the learners that cannot start as Python.

    Call it from a background thread. Only the first start after an installation has anything to compile.
    """
    with _in_background:
        if not all(kernel.load() for kernel in _usual()):
            _elsewhere("usual")
        for kernel in _usual():
            kernel.compile()
    with _one_at_a_time:
        for learner in list(LEARNERS.values()):
            if learner.samples and not _is_on_disk(learner):
                _elsewhere("unhurried", learner.name)


def _usual() -> tuple[PatientKernel, ...]:
    return engine_of(LEARNERS["kalman"]).plain, FILTER, INVERSION, PRIOR_FROM_HISTORY


def _compile_loop(loop: Loop) -> None:
    try:
        if not loop.load():
            learner = loop.learner
            text = learner.equations({}) if learner.equations and learner.name == TYPED else ""
            _elsewhere("directed" if loop.directed else "plain", learner.name, text)
            loop.compile()
    finally:
        _in_background.release()


@cache
def _prepare(learner: Learner) -> None:
    if not _is_on_disk(learner):
        _elsewhere("plain", learner.name)
        _try_out(learner)


def _is_on_disk(learner: Learner) -> bool:
    from reachlab.models.compiler.translation import without_compiling

    return without_compiling(partial(_try_out, learner))


def _elsewhere(how: str, name: str = "", equations: str = "") -> None:
    """If this fails, as it does for a learner that only this process knows, the caller compiles it itself."""
    run_python(["-m", __name__, how, name], equations.encode())


def _try_out(learner: Learner) -> None:
    schedule = schedule_of(Group(name="trial", sequence=(Block(effector="arm", rotation=0, steps=1),)))
    one_run(learner, schedule, np.array(learner.defaults, learner.record), 0, 0, np.zeros(1))


def _main(how: str, name: str) -> None:
    if how == "usual":
        for kernel in _usual():
            kernel.compile()
        return
    if how == "unhurried" and hasattr(os, "nice"):
        os.nice(10)
    learner = typed_learner(sys.stdin.buffer.read().decode()) if name == TYPED else LEARNERS[name]
    if learner.samples:
        _try_out(learner)
    else:
        Loop(learner, how == "directed").compile()


if __name__ == "__main__":
    _main(*sys.argv[1:])
