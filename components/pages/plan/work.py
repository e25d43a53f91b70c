"""The plan behind the Plan page, as a background job."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from reachlab.components.pages.plan.gestures import Pilot, PlanInView
from reachlab.components.runtime import jobs
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.models.data.recordings import Data
from reachlab.models.fit.workers import Workers
from reachlab.models.plan.api import plan_of
from reachlab.models.plan.assumptions import true_models
from reachlab.models.plan.result import Plan
from reachlab.models.trials.compiling import prepare

_PLAN = "plan"
_PATIENCE = 0.15
"""Seconds. A window's plan is then in the reply to the gesture that asked for it."""


@dataclass(frozen=True)
class Planned:
    """The plan, as far as it has come."""

    plan: Plan | None = None
    outdated: bool = False
    """Whether the plan is of earlier settings, and only stands in until the next is ready."""
    doing: str | None = None
    """What is under way, while something is."""
    share: float = 0.0
    problem: str | None = None


@dataclass(frozen=True)
class Planner:
    """What the page's tabs draw from. Pages do not import each other, so the site says how to get Fit's file."""

    read: Callable[[Screen], Any]
    """Gives an object with the file's `data`, or None while the file is being read."""

    def file_name(self, screen: Screen) -> str | None:
        return upload.name if (upload := screen.session.upload) else None

    def open_data(self, screen: Screen) -> Data | None:
        """The trials that are open on the Fit page, once they have been read."""
        file = screen.once(self.read) if self.file_name(screen) else None
        return file.data if file and isinstance(file.data, Data) else None

    def pilot(self, screen: Screen) -> Data | None:
        return None if screen.session.state(Pilot).unused else self.open_data(screen)

    def planned(self, screen: Screen) -> Planned:
        return screen.once(self._planned)

    def _planned(self, screen: Screen) -> Planned:
        session, study, settings = screen.session, screen.study, screen.study.view.plan
        if self.file_name(screen) and not session.state(Pilot).unused and not screen.once(self.read):
            return Planned(doing="Reading the data")
        pilot, fitted = self.pilot(screen), settings.question in ("learners", "parameter")

        def work(job: jobs.Job) -> Planned:
            for model in true_models(study, settings) if fitted else ():
                prepare(model.learner)
            workers = Workers.reporting(
                partial(job.report, rest=True),
                kept=job.kept,
                preview=lambda plan: setattr(job, "result", Planned(plan)),
            )
            return Planned(plan_of(study, settings, pilot, workers))

        view = study.view
        request = (study.essentials, view.hidden_groups, view.model, view.explore.population, settings, pilot)
        last = jobs.find(session.tab, _PLAN)
        before = replace(last.result, outdated=True) if last and last.result and not last.error else Planned()
        if not session.state(PlanInView).paused:
            job = jobs.watch(screen, _PLAN, request, work, before, 0.05 if fitted else _PATIENCE)
        else:  # after Cancel no work starts, and what had been found stays
            if last and not last.done:
                last.cancel()
            job = last if last and last.request == request else jobs.Job(request, result=before)
        if job.error:
            return Planned(problem=job.error)
        doing = "Refining" if job.result.plan and not job.result.outdated else "Simulating"
        return replace(job.result, doing=doing if job.cancelled or not job.done else None, share=job.progress)


def latest(session: Session) -> Plan | None:
    """The plan that the page last showed, if it is complete."""
    job = jobs.find(session.tab, _PLAN)
    return job.result.plan if job and job.done and not job.cancelled and not job.error else None
