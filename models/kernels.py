"""Plain functions that run as machine code. numba is slow to start, so it is imported only when one needs it."""

import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

STARTING_SECONDS = 0.3
"""About what numba takes to start, and to load a kernel from disk."""
COMPILING_SECONDS = 1.5
"""About what it takes to compile one."""
_USUAL_STEP_SECONDS = 8e-6


class Kernel:
    """A plain function that is compiled at its first call, with the plain functions that it calls."""

    def __init__(self, function: Callable[..., Any], inline: bool = False) -> None:
        self.function, self._inline = function, inline

    def __call__(self, *arguments: Any) -> Any:
        return self.compiled(*arguments)

    @cached_property
    def compiled(self) -> Any:
        from reachlab.models.compiler.translation import jitted

        return jitted(self.function, self._inline)


class PatientKernel(Kernel):
    """A kernel that runs as Python until waiting for its machine code would have been quicker.

    `no_work` are arguments of the right types with which it does next to nothing.
    """

    _seconds_before_loading, _seconds_before_compiling = 0.0, COMPILING_SECONDS

    def __init__(self, function: Callable[..., Any], no_work: tuple[Any, ...], inline: bool = False) -> None:
        super().__init__(function, inline)
        self._no_work = no_work
        self.ready = self.uncompilable = self._looked = False
        self.refused_at = ""
        self.spent, self._steps = 0.0, 0
        """The processor's seconds that it has taken as Python, and the steps that it made in them."""

    @staticmethod
    def expect(steps: int) -> None:
        """Say how much work a new process has before it, for all kernels.

        Python finishes a small job before numba would have started. For a large one it compiles at once, since the
        machine code also serves the next such process.
        """
        if "numba" in sys.modules:
            return
        if steps * _USUAL_STEP_SECONDS < STARTING_SECONDS:
            PatientKernel._seconds_before_loading = STARTING_SECONDS
        else:
            PatientKernel._seconds_before_compiling = 0.0

    def run(self, steps: int, *arguments: Any) -> Any:
        """Call it in the quicker way. `steps` is the size of the job."""
        if self.ready or self.made_ready_for(steps):
            return self.compiled(*arguments)
        with self.as_python(steps) as function:
            return function(*arguments)

    def made_ready_for(self, steps: int) -> bool:
        """Loads or compiles it if a job of this size repays that, and says whether it is ready."""
        pace = self.spent / self._steps if self._steps > 100 else _USUAL_STEP_SECONDS
        seconds = self.spent + pace * steps
        if not (self.uncompilable or self._looked) and seconds >= self._seconds_before_loading:
            self.load()
        if not (self.uncompilable or self.ready) and seconds > self._seconds_before_compiling:
            self.compile()
        return self.ready

    @contextmanager
    def as_python(self, steps: int) -> Iterator[Callable[..., Any]]:
        began = time.thread_time()
        yield self.function
        self.spent, self._steps = self.spent + time.thread_time() - began, self._steps + steps

    def load(self) -> bool:
        """Take up the machine code if it is on disk, and say whether it is."""
        from reachlab.models.compiler.translation import without_compiling

        self.ready = self.ready or without_compiling(lambda: self(*self._no_work))
        self._looked, PatientKernel._seconds_before_loading = True, 0.0
        return self.ready

    def compile(self) -> None:
        """A function that numba cannot compile goes on as Python."""
        try:
            self(*self._no_work)
            self.ready = True
        except Exception as refusal:  # numba refuses with errors of many kinds
            place = re.search(r'File "(.+)", line (\d+)', str(refusal))
            self.uncompilable = True
            self.refused_at = f" (see line {place[2]} of {place[1]})" if place else ""
