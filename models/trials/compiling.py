"""Compiling a slow learner in another process.

numba compiles under one lock and mostly holds the GIL, so in a server's own process it would stall every other learner.
The other process fills numba's cache on disk, from which this one then loads in a moment.
"""

import subprocess
import sys
import threading
from functools import cache

import numpy as np
from numba.core import event

from reachlab.models.learners.learner import Learner
from reachlab.models.study.batches import batch_of
from reachlab.models.study.sequence import Block, Group
from reachlab.models.trials.sampling import one_run
from reachlab.models.trials.schedule import schedule_of
from reachlab.models.trials.simulation import default_model

_one_at_a_time = threading.Lock()


class _NotCached(BaseException):
    pass


class _RefuseToCompile(event.Listener):
    def __init__(self) -> None:
        self.thread = threading.current_thread()

    def on_start(self, _: event.Event) -> None:
        if threading.current_thread() is self.thread:
            raise _NotCached

    def on_end(self, _: event.Event) -> None:
        pass


def prepare(learner: Learner) -> None:
    """Returns once the learner can run at once. Call it from a background thread."""
    if learner.samples:
        with _one_at_a_time:
            _prepare(learner.name)


@cache
def _prepare(name: str) -> None:
    try:
        with event.install_listener("numba:compile", _RefuseToCompile()):
            _try_out(name)
    except _NotCached:
        subprocess.run([sys.executable, "-m", __name__, name], capture_output=True, check=False)
        _try_out(name)


def _try_out(name: str) -> None:
    model = default_model(name)
    schedule = schedule_of(Group(name="trial", sequence=(Block(effector="arm", rotation=0, steps=1),)))
    one_run(model.learner, schedule, batch_of(model, {}), 0, 0, np.zeros(1))


if __name__ == "__main__":
    _try_out(sys.argv[1])
