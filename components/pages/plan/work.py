"""The simulated studies behind the Plan page, as a background job."""

from dataclasses import dataclass

from reachlab.components.runtime import jobs
from reachlab.components.runtime.page import Screen
from reachlab.models.analysis.planning import Plan
from reachlab.models.explore.plans import plan
from reachlab.models.explore.selection import planned_models
from reachlab.models.fitting.workers import Workers
from reachlab.models.trials.compiling import prepare

_SLOT = "plan"


@dataclass(frozen=True)
class Planned:
    """The plan, as far as it has come."""

    plan: Plan | None = None
    share: float | None = None
    """Of the work, while some is left."""
    problem: str | None = None


def planned(screen: Screen) -> Planned:
    study, models = screen.study, planned_models(screen.study)
    request = (study.visible_groups, models, study.seed, study.view.explore.population, study.view.plan)

    def work(job: jobs.Job) -> Plan:
        for model in models:
            prepare(model.learner)
        return plan(study, workers=Workers(lambda share, _stage: job.report(share)))

    if screen.session.looking.get("plan-paused"):
        jobs.cancel(screen.session.tab, _SLOT)
        return Planned(share=0)
    job = jobs.watch(screen, _SLOT, request, work)
    return Planned(job.result, None if job.done else job.progress, job.error)
