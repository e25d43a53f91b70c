"""The simulated studies behind the Plan page, as background jobs."""

from dataclasses import dataclass, replace
from typing import Any

from reachlab.components.pages.plan.gestures import PAUSED, WITHOUT_DATA
from reachlab.components.pages.plan.open_data import file_name, open_file
from reachlab.components.runtime import jobs
from reachlab.components.runtime.failures import told
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.models.analysis.pilot import Pilot
from reachlab.models.analysis.plan import Plan
from reachlab.models.data.recordings import Data
from reachlab.models.errors import InputError
from reachlab.models.explore import plans
from reachlab.models.explore.cohorts import groups_to
from reachlab.models.explore.selection import planned_models
from reachlab.models.fitting.workers import Workers
from reachlab.models.study.study import Study
from reachlab.models.trials.compiling import prepare

_PLAN, _PILOT = "plan", "plan-pilot"


@dataclass(frozen=True)
class Planned:
    """The plan, as far as it has come."""

    plan: Plan | None = None
    outdated: bool = False
    """Whether the plan is of earlier settings, and only stands in until the next is ready."""
    pilot: Pilot | None = None
    doing: str | None = None
    """What is under way, while something is."""
    share: float = 0.0
    problem: str | None = None


def pilot_data(screen: Screen) -> Data | None:
    """The hand angles that are open on the Fit page, once they have been read."""
    file = screen.once(open_file) if file_name(screen) else None
    return file.data if file and isinstance(file.data, Data) else None


def planned(screen: Screen) -> Planned:
    try:
        return _planned(screen)
    except InputError as error:
        jobs.cancel(screen.session.tab, _PLAN)
        return Planned(problem=told(error, study=screen.study))


def latest(session: Session) -> Plan | None:
    """The plan that the page last showed, if it is complete."""
    job = jobs.find(session.tab, _PLAN)
    return job.result.plan if job and job.done and not job.cancelled and not job.error else None


def _planned(screen: Screen) -> Planned:
    study, models, pilot = screen.study, plans.true_models(screen.study), None
    question = plans.contrast_of(study) or (groups_to(study, "plan"), planned_models(study))
    if file_name(screen) and not screen.session.private.get(WITHOUT_DATA):
        if not screen.once(open_file):
            return Planned(doing="Reading the data")
        if data := screen.once(pilot_data):

            def fit(job: jobs.Job) -> Pilot:
                return plans.pilot_for(study, data, _workers(job, study))

            job = _watched(screen, _PILOT, (data, models, study.trials_per_step), fit)
            if job.error or job.result is None:
                jobs.cancel(screen.session.tab, _PLAN)
                return Planned(doing=None if job.error else "Fitting the data", share=job.progress, problem=job.error)
            pilot = job.result

    def simulate(job: jobs.Job) -> Planned:
        workers = replace(_workers(job, study), preview=lambda plan: setattr(job, "result", Planned(plan)))
        return Planned(plans.planned(study, pilot, workers))

    size, people = study.view.explore.population.participants, plans.participants_of(study, pilot)
    request = (question, models, pilot, people, size, study.view.plan.repeats, study.seed)
    last = jobs.find(screen.session.tab, _PLAN)
    before = replace(last.result, outdated=True) if last and last.result and not last.error else Planned()
    job = _watched(screen, _PLAN, request, simulate, before)
    if job.error:
        return Planned(pilot=pilot, problem=job.error)
    doing = "Refining" if job.result.plan and not job.result.outdated else "Simulating"
    return replace(job.result, pilot=pilot, doing=doing if job.cancelled or not job.done else None, share=job.progress)


def _watched(screen: Screen, slot: str, request: Any, work: jobs.Work, meanwhile: Any = None) -> jobs.Job:
    """`jobs.watch`, except that after Cancel no work starts, and what had been found stays."""
    if not screen.session.looking.get(PAUSED):
        return jobs.watch(screen, slot, request, work, meanwhile)
    if (job := jobs.find(screen.session.tab, slot)) and not job.done:
        job.cancel()
    return job if job and job.request == request else jobs.Job(request, result=meanwhile)


def _workers(job: jobs.Job, study: Study) -> Workers:
    for model in plans.true_models(study):
        prepare(model.learner)
    return Workers.reporting(job.report, kept=job.kept)
