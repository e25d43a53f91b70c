"""Running a learner that does not sample. It simulates, or replays the errors that a person really saw.

Small jobs never wait for the compiler: the loop runs as Python until compiling it would have been quicker.
"""

import math
import re
import warnings
from collections import namedtuple
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from reachlab.models.compiler.functions import digest_of
from reachlab.models.errors import InputError
from reachlab.models.fields import Array, Records
from reachlab.models.kernels import PatientKernel
from reachlab.models.learners.common import require_short_breaks
from reachlab.models.learners.learner import Learner
from reachlab.models.trials.loop import loop_of
from reachlab.models.trials.schedule import Schedule, lay_out

MAX_DIRECTIONS = 720

_NO_ROWS, _NO_VALUES = np.empty((0, 0)), np.empty(0)


class Probes(NamedTuple):
    """What a learner would do at some steps, were it asked otherwise."""

    by_direction: Array
    """(steps, directions): its prediction for a reach in each direction."""
    by_error: Array
    """(steps, sizes): how much more it would predict next after an error of each size, than after one of 0."""


class Engine:
    """Runs one learner."""

    def __init__(self, learner: Learner) -> None:
        self.learner, self._quick_breaks = learner, bool(learner.decays or learner.rest)
        self.plain, self.directed = Loop(learner, directed=False), Loop(learner, directed=True)

    def run(
        self, schedule: Schedule, runs: Records, out: Array, slips: Array | None = None, errors: Array | None = None
    ) -> None:
        """Fills out[output, run, step] with the learner's outputs, as they are before that step's feedback is used.

        `slips` are added to its errors, as motor noise is. `errors` take their place, except where they are NaN. Each
        has a row for each run, or one for all. Neither changes what a clamp shows. A row of `out` past the last output
        takes what the learner would have predicted, had it been told not to aim.
        """
        given = slips if errors is None else errors
        rows = _NO_ROWS if given is None else np.array(given, dtype=float, order="C")
        directions = self._checked_directions(schedule, runs)
        loop = self.directed if len(directions) else self.plain
        loop.fill(schedule, runs, out, rows, errors is not None, directions, 0, _NO_VALUES, _NO_ROWS)

    def runner(self, schedule: Schedule) -> Callable[[Records, Array], None]:
        """`run` for a fit, which calls it thousands of times with one schedule, and so cannot check it each time."""
        steps = steps_for(self.learner, schedule)
        one_direction = not len(steps) or steps["target"].min() == steps["target"].max()
        unchecked = self._quick_breaks or not schedule.pauses.any()

        def run(runs: Records, out: Array) -> None:
            if self.plain.ready and unchecked and (one_direction or math.isnan(runs[0]["width"])):
                self.plain.compiled(steps, runs, out, _NO_ROWS, False, _NO_VALUES, 0, _NO_VALUES, _NO_ROWS)
            else:
                self.run(schedule, runs, out)

        return run

    def probe(self, schedule: Schedule, record: Records, steps: range, directions: Array, sizes: Array) -> Probes:
        """The learner's answers at these steps, for one record of parameters. Asking does not disturb it."""
        self._checked_directions(schedule, runs := record.reshape(1))
        own, sizes = _directions_of(schedule), np.append(sizes, 0.0)
        every, out = np.append(own, directions), np.empty((len(self.learner.outputs), 1, len(schedule)))
        probed = np.full((len(steps), len(every) + len(sizes)), np.nan)
        self.directed.fill(schedule, runs, out, _NO_ROWS, False, every, steps.start, sizes, probed)
        return Probes(probed[:, len(own) : len(every)], probed[:, len(every) : -1] - probed[:, -1:])

    def _checked_directions(self, schedule: Schedule, runs: Records) -> Array:
        """Those that need a copy of the state each. It also refuses work that would take too long."""
        if not self._quick_breaks:
            require_short_breaks(self.learner.name, schedule.steps, runs)
        directions = _directions_of(schedule)
        if len(directions) < 2 or np.isnan(runs["width"]).all():
            return _NO_VALUES
        if len(directions) > MAX_DIRECTIONS:
            raise InputError(f"a group has {len(directions):,} targets; with a width, the limit is {MAX_DIRECTIONS}")
        return directions


class Loop(PatientKernel):
    """`loop.py`'s loop for one learner."""

    def __init__(self, learner: Learner, directed: bool) -> None:
        runs, out = np.empty(0, learner.record), np.empty((0, 0, 0))
        no_steps = steps_for(learner, lay_out(()))
        no_work = (no_steps, runs, out, _NO_ROWS, False, _NO_VALUES, 0, _NO_VALUES, _NO_ROWS)
        super().__init__(loop_of(learner, directed), no_work, inline=True)
        self.learner, self.directed = learner, directed

    def fill(
        self, schedule: Schedule, runs: Records, out: Array, given: Array, replays: bool, directions: Array,
        *probes: Any,
    ) -> None:  # fmt: skip
        steps, refused_before = len(runs) * len(schedule) * max(len(directions), 1), self.uncompilable
        if self.ready or self.made_ready_for(steps):
            self.compiled(steps_for(self.learner, schedule), runs, out, given, replays, directions, *probes)
            return
        if self.uncompilable and not refused_before:
            slow = f"{self.learner.name} could not be compiled{self.refused_at}, so it runs slowly, as Python"
            warnings.warn(slow, RuntimeWarning, stacklevel=1)
        out[:], rows = np.nan, _as_tuples(schedule, self.learner.inputs, self.learner.input_fields)
        with self.as_python(steps) as loop:
            for run, record in enumerate(runs.tolist()):
                p, own = self.learner.named._make(np.array(record)), slice(run, run + 1) if len(given) > 1 else slice(1)
                with _stopping_where_undefined():
                    loop(rows, [p], out[:, run : run + 1], given[own], replays, directions, *probes)


@contextmanager
def _stopping_where_undefined() -> Iterator[None]:
    """Where Python's arithmetic raises, compiled code goes on with NaN. A run that stops leaves NaN too."""
    try:
        with np.errstate(all="ignore"), suppress(ArithmeticError):
            yield
    except ValueError as error:
        if not re.match("math domain error|expected a (positive|nonnegative) input", str(error)):
            raise


def engine_of(learner: Learner) -> Engine:
    """A user's functions are looked at afresh each time, since what they refer to may have been redefined."""
    learner = learner.in_degrees or learner
    if not learner.by_a_user:
        return _engine_of(learner)
    functions = (learner.start, learner.predict, learner.update, learner.report, learner.rest)
    return _engine_of(learner, *(digest_of(each) for each in functions if each))


@lru_cache(maxsize=256)
def _engine_of(learner: Learner, *_digests: str) -> Engine:
    return Engine(learner)


@lru_cache(maxsize=64)
def _directions_of(schedule: Schedule) -> Array:
    return np.unique(schedule.steps["target"] % 360)


def steps_for(learner: Learner, schedule: Schedule) -> Records:
    """The schedule's steps as the loop takes them: with a field for each of the learner's inputs."""
    return _with_inputs(schedule, learner.inputs, learner.input_fields) if learner.inputs else schedule.steps


@lru_cache(maxsize=64)
def _with_inputs(schedule: Schedule, inputs: tuple[str, ...], fields: tuple[str, ...]) -> Records:
    steps = np.empty(len(schedule), [*schedule.steps.dtype.descr, *((field, float) for field in fields)])
    for field in schedule.steps.dtype.names or ():
        steps[field] = schedule.steps[field]
    for name, field in zip(inputs, fields, strict=True):
        steps[field] = 0.0 if (values := schedule.input(name)) is None else values
    steps.flags.writeable = False
    return steps


@lru_cache(maxsize=16)
def _as_tuples(schedule: Schedule, inputs: tuple[str, ...], fields: tuple[str, ...]) -> list[Any]:
    """The steps for the loop while it runs as Python."""
    steps = _with_inputs(schedule, inputs, fields) if inputs else schedule.steps
    return list(map(_step_class(steps.dtype.names)._make, steps.tolist()))


@lru_cache(maxsize=64)
def _step_class(fields: tuple[str, ...]) -> Any:
    return namedtuple("Step", fields)
