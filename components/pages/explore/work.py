"""The simulation behind the Sweeps page, as a background job."""

import time
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from reachlab.components.figures.description import Figure
from reachlab.components.pages.explore.cohort_figure import cohort_figure
from reachlab.components.pages.explore.sweep_figure import sweep_figure
from reachlab.components.runtime import jobs
from reachlab.components.runtime.failures import told
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.models.errors import InputError
from reachlab.models.explore.api import applied, cohorts_of, grid_of, groups_to
from reachlab.models.explore.grids import Grid, Sweep, run_sweep
from reachlab.models.explore.people import Cohort
from reachlab.models.study.study import Study
from reachlab.models.trials.compiling import prepare

_SLOT = "explore"


@dataclass(frozen=True)
class Explored:
    """A sweep or the cohorts, with the study that they are of."""

    study: Study
    result: Sweep | list[Cohort]
    outdated: bool = False
    """Whether it only stands in until the next is ready."""

    def figure(self) -> Figure:
        if isinstance(self.result, Sweep):
            return sweep_figure(self.study, self.result)
        return cohort_figure(self.study, self.result)


@dataclass(frozen=True)
class ExploredSoFar:
    explored: Explored | None = None
    share: float | None = None
    """Of the present pass, while there is one."""
    problem: str | None = None


@dataclass(frozen=True)
class _Task:
    study: Study
    grid: Grid | None

    @classmethod
    def of(cls, study: Study) -> Self:
        return cls(study, None if study.view.explore.mode == "cohort" else grid_of(study))

    @property
    def request(self) -> object:
        """All that decides the numbers. The varied values are left out, so that applying a cell starts nothing."""
        study, view, grid = self.study, self.study.view, self.grid
        if not grid:
            return groups_to(study, "simulate"), study.selected_model, view.explore.population, study.seed
        corner = applied(study, grid, (0,) * len(grid.axes))
        axes = [(target.name, values.tobytes()) for target, values in grid.axes.items()]
        group = corner.selected_group and corner.stepped(corner.selected_group)
        return group, corner.selected_model, axes, grid.measure_name, grid.block, study.seed

    def work(self, job: jobs.Job) -> Explored:
        model, report = self.study.selected_model, partial(job.report, rest=True)
        prepare(model.learner)
        if not self.grid:
            return Explored(self.study, cohorts_of(self.study, report))
        # A learner that samples gives rough pictures first, for a third more work in all.
        runs = int(model.parameters["runs"] or 1) if model.learner.samples else 1
        for fewer in sorted({runs // 4**power for power in range(1, 8)} - {0}):
            job.result = Explored(self.study, run_sweep(self.grid, report, fewer))
        return Explored(self.study, run_sweep(self.grid, report))

    def adopt(self, found: Explored) -> Explored:
        """The numbers that a job found, with the present study and grid, whose view may have changed since."""
        if found.outdated:
            return found
        if self.grid and isinstance(found.result, Sweep):
            return Explored(self.study, replace(found.result, grid=self.grid))
        return Explored(self.study, found.result)


def progress_of(screen: Screen) -> ExploredSoFar:
    try:
        task = _Task.of(screen.study)
        request = task.request
    except InputError as error:
        jobs.cancel(screen.session.tab, _SLOT)
        return ExploredSoFar(problem=told(error, study=screen.study))
    last = jobs.find(screen.session.tab, _SLOT)
    before = replace(last.result, outdated=True) if last and last.result else None
    job = jobs.watch(screen, _SLOT, request, task.work, before)
    share = None if job.done else job.progress
    return ExploredSoFar(job.result and task.adopt(job.result), share, job.error)


def so_far(session: Session) -> Explored | None:
    """What the page is showing, if it is of the present study."""
    task, job = _Task.of(session.study), jobs.find(session.tab, _SLOT)
    current = job and job.request == task.request and job.result and not job.result.outdated
    return task.adopt(job.result) if job and current else None


def finished(session: Session, wait: bool = True) -> Explored:
    """The whole result, for a file."""
    task, job = _Task.of(session.study), jobs.find(session.tab, _SLOT)
    if not job or job.cancelled or job.request != task.request:
        return task.work(jobs.Job(tabs={session.tab}, watched=float("inf")))
    while not job.finished.wait(1):
        if not wait:
            raise InputError("this is still being simulated; save it once it is complete")
        job.watched = time.monotonic()
    if job.error or job.cancelled:
        raise InputError(job.error or "the study changed while this was being simulated")
    return task.adopt(job.result)
