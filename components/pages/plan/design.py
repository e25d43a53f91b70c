"""The Plan page's second tab: the search for the schedule that best tells two learners apart."""

from collections.abc import Callable
from functools import partial
from typing import Any

from dash import html

from reachlab.components.export.design_report import caution, design_rows
from reachlab.components.figures.description import Figure
from reachlab.components.figures.design import design_figure
from reachlab.components.pages.plan.design_gestures import (
    SEARCH,
    Designing,
    Question,
    finish_design,
    problem_of,
    start_design,
    stop_design,
    use_design,
)
from reachlab.components.pages.plan.design_settings import side
from reachlab.components.pages.plan.gestures import WITHOUT_DATA
from reachlab.components.pages.plan.work import pilot_data
from reachlab.components.runtime import jobs
from reachlab.components.runtime.failures import sentence
from reachlab.components.runtime.gestures import do, on
from reachlab.components.runtime.page import Screen
from reachlab.components.widgets.controls import attributes, button
from reachlab.components.widgets.frames import alert, headline, plot, progress, table
from reachlab.models.analysis.design.results import Design, Needed
from reachlab.models.explore.design import design
from reachlab.models.explore.plans import participants_of, pilot_for
from reachlab.models.explore.selection import offered_models
from reachlab.models.fitting.workers import Workers
from reachlab.models.study.study import Study

__all__ = ["figures_of", "head", "side", "stage", "status"]

_NEEDED = "design-needed"
_LIKE_THE_DATA = "They scatter and differ as those of the open data do, but learn with the workbench's values."
_INVITATION = (
    "Two theories differ only by what is left once one has been refitted to the other. "
    "Search finds the schedule that leaves the most, and compares it with your lane."
)


def head(screen: Screen) -> list[Any]:
    if screen.session.looking.get(SEARCH):
        job = _search(screen)
        if job.done and not job.cancelled:
            return [html.Span(**on(now=do(finish_design)))]
        return [progress(job.progress, "Searching"), button("Stop", do(stop_design), name="stop-design")]
    if not screen.once(_found) or problem_of(screen.session):
        return [button("Search", do(start_design), kind="primary", name="start-design")]
    use = button("Use in workbench", do(use_design), "Add the design as a lane", kind="primary", name="use-design")
    return [button("Search", do(start_design), name="start-design"), use]


def status(screen: Screen) -> Any:
    if problem := problem_of(screen.session):
        return alert(problem, "design-problem")
    if not (found := screen.once(_found)):
        return None
    outdated = Designing.of(screen.session).readjusted or _outdated(found, screen.study)
    since = html.Strong(" The settings, the lane or a learner have changed since this search.") if outdated else None
    return [
        headline(found.headline, "design-answer"),
        html.P([found.direction, since], className="quiet", **attributes("design-direction")),
    ]


def stage(screen: Screen) -> Any:
    if problem_of(screen.session):
        return None
    if not (found := screen.once(_found)):
        return html.P(_INVITATION, className="quiet invitation")
    searching = bool(screen.session.looking.get(SEARCH))
    needed, note = (None, "") if searching else _needed(screen, found)
    heads, *rows = design_rows(found, needed)
    parts = [
        table(heads, rows, "design-table"),
        html.Div(note, className="quiet"),
        plot(screen, design_figure(found), width=860),
    ]
    return html.Div(parts, className="designed outdated" if searching else "designed")


def figures_of(screen: Screen) -> dict[str, Callable[[], Figure]]:
    return {"Design": partial(design_figure, found)} if (found := screen.once(_found)) else {}


def _found(screen: Screen) -> Design | None:
    return Designing.of(screen.session).found


def _search(screen: Screen) -> jobs.Job:
    """The search's job. It starts afresh if the question changes on the way, as it can by Undo."""
    study, asked = screen.study, Question.of(screen.session)

    def work(job: jobs.Job) -> Design:
        return design(asked.pair, study, progress=job.report, **dict(asked.limits))

    return jobs.watch(screen, SEARCH, (screen.session.looking[SEARCH], asked), work)


def _needed(screen: Screen, found: Design) -> tuple[Needed | None, Any]:
    """The participants needed, once they are known, and a line about them. Their noise is that of the first tab."""
    study, data = screen.study, None if screen.session.private.get(WITHOUT_DATA) else screen.once(pilot_data)

    def work(job: jobs.Job) -> tuple[Needed, str]:
        pilot = pilot_for(study, data, Workers(lambda *_: job.report(0))) if data else None
        people = participants_of(study, pilot)
        needed = found.needed(people, partial(job.report, rest=True))
        notes = [caution(found, needed), f"The counts are for 80% power. {people}", _LIKE_THE_DATA if data else ""]
        return needed, " ".join(filter(None, notes))

    job = jobs.watch(screen, _NEEDED, (found, participants_of(study), data), work)
    if job.error:
        return None, sentence(job.error)
    return job.result or (None, progress(job.progress, "Simulating studies"))


def _outdated(found: Design, study: Study) -> bool:
    lane = next((group for group in study.groups if group.name == found.before.group.name), None)
    offered = offered_models(study)
    if not lane or lane.sequence != found.before.group.sequence or study.trials_per_step != found.trials_per_step:
        return True
    own = found.before.group.parameters
    return any(offered.get(m.label) != m or lane.parameters.get(m.label) != own.get(m.label) for m in found.models)
