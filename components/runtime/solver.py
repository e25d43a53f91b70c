"""How the page gets outcomes without waiting for a slow learner.

A learner that samples is run by one worker a core, shared by all visitors, and a drawing takes the mean so far.
Workers serve only what some tab asked for in its latest drawing, so an edit cancels the work that it outdates.
"""

import threading
import time
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from reachlab.components.runtime.failures import told
from reachlab.components.runtime.page import Screen
from reachlab.models.errors import InputError
from reachlab.models.fields import Array
from reachlab.models.study.batches import batch_of
from reachlab.models.study.experiment import Experiment, Model
from reachlab.models.study.sequence import Group
from reachlab.models.trials.compiling import prepare
from reachlab.models.trials.outcome import Outcome, Solver, outcome_of, outcome_so_far
from reachlab.models.trials.sampling import CORES, Tally, one_run
from reachlab.models.trials.schedule import schedule_of

MAX_STEPS_HELD = 200_000
"""Over all visitors. COIN's sums take 1 to 2 kB a step."""
_OVERHEAD_STEPS = 100
_LEASE_SECONDS = 3.0
_PATIENCE_SECONDS = 0.1


class _Work:
    """All the runs of one model in one group."""

    def __init__(self, group: Group, model: Model, seed: int) -> None:
        self.schedule, self.record, self.seed = schedule_of(group), batch_of(model, {}), seed
        self.tally, self.goal = Tally(model.learner, len(self.schedule)), int(self.record["runs"])
        self.running: dict[int, Array] = {}
        """The halt flag of each run under way."""
        self.early: dict[int, Array] = {}
        """Runs that finished before their turn to be added."""
        self.error: str | None = None

    def next_run(self) -> int | None:
        numbers = range(self.tally.runs, min(self.tally.runs + 2 * CORES, 0 if self.error else self.goal))
        return next((number for number in numbers if number not in self.running and number not in self.early), None)

    def add(self, number: int, run: Array) -> None:
        self.early[number] = run
        while self.tally.runs in self.early:
            self.tally.add(self.early.pop(self.tally.runs))


@dataclass
class _Drawing:
    """What one tab asked for when it was last drawn."""

    others: Hashable
    """All that decides the curves of the learners that do not sample."""
    wanted: dict[Hashable, int] = field(default_factory=dict)
    """The size of each work, by its key."""
    time: float = field(default_factory=time.monotonic)


_works: dict[Hashable, _Work] = {}
"""The one least recently asked for comes first."""
_drawings: dict[str, _Drawing] = {}
_workers: list[threading.Thread] = []
_changed = threading.Condition()


def solver_of(screen: Screen) -> Solver:
    """The solver for one drawing; regions share it through `screen.once(solver_of)`."""
    quick = [_identity(model) for model in screen.study.models if not model.learner.samples]
    drawing = _Drawing((screen.study.groups, *quick) if quick else None)
    with _changed:
        _forget_idle_tabs()
        last, _drawings[screen.session.tab] = _drawings.get(screen.session.tab), drawing
    # A moment's wait for the first run saves a blank frame, but never holds up another learner's new curve.
    patient = not quick or (last is not None and last.others == drawing.others)
    return partial(_solve, screen, drawing, drawing.time + _PATIENCE_SECONDS * patient)


def whole(experiment: Experiment, group: Group, model: Model) -> Outcome:
    """`outcome_of` for a background job, which reuses the runs that the page has finished."""
    with _changed:
        work = _works.get(_key(experiment, group, model))
        if work and work.tally.runs == work.goal:
            return outcome_so_far(experiment, group, model, work.tally)
    prepare(model.learner)
    return outcome_of(experiment, group, model)


def _solve(
    screen: Screen, drawing: _Drawing, deadline: float, experiment: Experiment, group: Group, model: Model
) -> Outcome | None:
    if not model.learner.samples:
        return outcome_of(experiment, group, model)
    key = _key(experiment, group, model)
    with _changed:
        drawing.wanted[key], drawing.time = group.steps + _OVERHEAD_STEPS, time.monotonic()
        if sum(drawing.wanted.values()) > MAX_STEPS_HELD:
            drawing.wanted.clear()
            raise InputError(f"the page shows {model.name} for {MAX_STEPS_HELD:,} steps in all; hide some groups")
        work = _works.pop(key, None) or (_Work(group, model, experiment.seed) if _make_room(key) else None)
        if work is None:
            screen.again(1000)
            return None
        _works[key] = work
        _wake_workers()
        _changed.wait_for(lambda: work.tally.runs or work.error, deadline - time.monotonic())
        if work.error:
            raise InputError(work.error)
        if work.tally.runs < work.goal:
            screen.again(150 if work.tally.runs else 50)
        return outcome_so_far(experiment, group, model, work.tally) if work.tally.runs else None


def _key(experiment: Experiment, group: Group, model: Model) -> Hashable:
    return group.sequence, _identity(model), experiment.seed


def _identity(model: Model) -> Hashable:
    return model.name, *model.parameters.values()


def _forget_idle_tabs() -> None:
    for tab in [tab for tab, drawing in _drawings.items() if time.monotonic() - drawing.time > 600]:
        del _drawings[tab]


def _wanted() -> dict[Hashable, int]:
    """A tab that waits for runs is redrawn several times a second, so one that has gone quiet wants none."""
    recent = (drawing for drawing in _drawings.values() if time.monotonic() - drawing.time < _LEASE_SECONDS)
    return {key: size for drawing in recent for key, size in drawing.wanted.items()}


def _make_room(new: Hashable) -> bool:
    """Stops the runs that nobody wants, and drops such work until the new one fits, if it can."""
    wanted = _wanted()
    held = wanted.get(new, 0) + sum(len(work.schedule) + _OVERHEAD_STEPS for work in _works.values())
    for key in [key for key in _works if key not in wanted]:
        for halt in _works[key].running.values():
            halt[0] = 1
        if held > MAX_STEPS_HELD:
            held -= len(_works.pop(key).schedule) + _OVERHEAD_STEPS
    return held <= MAX_STEPS_HELD


def _wake_workers() -> None:
    while len(_workers) < CORES:
        _workers.append(threading.Thread(target=_serve, daemon=True))
        _workers[-1].start()
    _changed.notify_all()


def _next_task() -> tuple[_Work, int] | None:
    """The run that sharpens a mean most: first runs come before anyone's later ones."""
    works = (_works[key] for key in _wanted() if key in _works)
    tasks = [(work, number) for work in works if (number := work.next_run()) is not None]
    return min(tasks, key=lambda task: (task[1] + 1) * len(task[0].schedule), default=None)


def _serve() -> None:
    while True:
        with _changed:
            while (task := _next_task()) is None:
                _changed.wait()
            work, number = task
            halt = work.running[number] = np.zeros(1)
        run = _attempt(work, number, halt)
        with _changed:
            del work.running[number]
            if run is not None and not halt[0]:
                work.add(number, run)
            _changed.notify_all()


def _attempt(work: _Work, number: int, halt: Array) -> Array | None:
    try:
        prepare(work.tally.learner)
        return one_run(work.tally.learner, work.schedule, work.record, work.seed, number, halt)
    except Exception as error:
        work.error = told(error, "A run")
    return None
