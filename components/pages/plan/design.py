"""The Plan page's second tab: the search for the schedule that best tells two learners apart."""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from reachlab.components import html
from reachlab.components.figures.report import Report
from reachlab.components.pages.plan.design_figure import design_figure
from reachlab.components.pages.plan.design_gestures import (
    SEARCH,
    Designing,
    Searched,
    SearchUnderWay,
    finish_design,
    problem_of,
    start_design,
    stop_design,
    use_design,
)
from reachlab.components.pages.plan.design_report import advice, design_report, design_rows
from reachlab.components.pages.plan.design_settings import side
from reachlab.components.pages.plan.work import Planner
from reachlab.components.runtime import jobs
from reachlab.components.runtime.failures import sentence
from reachlab.components.runtime.gestures import do, on
from reachlab.components.runtime.page import Screen
from reachlab.components.widgets.controls import Kind, attributes, button
from reachlab.components.widgets.frames import alert, headline, plot, progress, table
from reachlab.models.explore.api import offered_models
from reachlab.models.fit.workers import Workers
from reachlab.models.plan.assumptions import people_of, pilot_fit
from reachlab.models.plan.design.api import design
from reachlab.models.plan.design.results import Design, Needed
from reachlab.models.plan.result import people_in_words
from reachlab.models.study.study import Study

__all__ = ["head", "report", "side", "stage", "status"]

_NEEDED = "design-needed"
_LIKE_THE_DATA = "They scatter and differ as those of the open data do, but learn with the workbench's values."
_INVITATION = (
    "Two theories differ only by what is left once one has been refitted to the other. "
    "Search finds the schedule that leaves the most, and says whether it needs fewer people than your lane."
)


def head(screen: Screen, planner: Planner) -> list[Any]:
    if screen.session.state(SearchUnderWay).run:
        job = _search(screen)
        if job.done and not job.cancelled:
            return [html.Span(**on(now=do(finish_design)))]
        return [progress(job.progress, "Searching"), button("Stop", do(stop_design), name="stop-design")]
    if not screen.once(_found) or problem_of(screen.session):
        return [button("Search", do(start_design), kind="primary", name="start-design")]
    needed = screen.once(_Counting(planner)).needed
    kind: Kind = "primary" if needed and needed.saves_people else "plain"
    use = button("Use in workbench", do(use_design), "Add the design as a lane", kind=kind, name="use-design")
    return [button("Search", do(start_design), name="start-design"), use]


def status(screen: Screen, planner: Planner) -> Any:
    if problem := problem_of(screen.session):
        return alert(problem, "design-problem")
    if not (found := screen.once(_found)):
        return None
    outdated = Designing.of(screen.session).readjusted or _outdated(found, screen.study)
    since = html.Strong(" The settings, the lane or a learner have changed since this search.") if outdated else None
    counted = screen.once(_Counting(planner))
    waiting = (
        "The participants could not be counted."
        if counted.failed
        else "Counting the participants that each lane needs…"
    )
    return [
        headline(advice(found, counted.needed), "design-answer")
        if counted.needed
        else headline(waiting, "design-waiting"),
        html.P([f"{found.headline} {found.direction}", since], className="quiet", **attributes("design-direction")),
    ]


def stage(screen: Screen, planner: Planner) -> Any:
    if problem_of(screen.session):
        return None
    if not (found := screen.once(_found)):
        return html.P(_INVITATION, className="quiet invitation")
    counted = screen.once(_Counting(planner))
    heads, *rows = design_rows(found, counted.needed)
    parts = [
        table(heads, rows, "design-table"),
        html.Div(counted.note, className="quiet"),
        plot(screen, design_figure(found), width=860),
    ]
    return html.Div(parts, className="designed outdated" if screen.session.state(SearchUnderWay).run else "designed")


def report(screen: Screen, _planner: Planner) -> Report:
    return design_report(found) if (found := screen.once(_found)) else Report()


def _found(screen: Screen) -> Design | None:
    return Designing.of(screen.session).found


def _search(screen: Screen) -> jobs.Job:
    """The search's job. It starts afresh if the question changes on the way, as it can by Undo."""
    study, asked = screen.study, Searched.of(screen.session)

    def work(job: jobs.Job) -> Design:
        return design(
            asked.pair, study, group=asked.lane.name if asked.lane else None, progress=job.report, **dict(asked.limits)
        )

    return jobs.watch(screen, SEARCH, (screen.session.state(SearchUnderWay).run, asked), work)


class _Counted(NamedTuple):
    needed: Needed | None
    note: Any
    """A line about the counts, or how far they have come."""
    failed: bool = False


@dataclass(frozen=True)
class _Counting:
    """The participants that the two lanes need. The people are those of the first tab."""

    planner: Planner

    def __call__(self, screen: Screen) -> _Counted:
        study, settings, found, pilot = (
            screen.study,
            screen.study.view.plan,
            screen.once(_found),
            self.planner.pilot(screen),
        )
        if not found or screen.session.state(SearchUnderWay).run:
            jobs.cancel(screen.session.tab, _NEEDED)
            return _Counted(None, "")

        def work(job: jobs.Job) -> _Counted:
            fit = pilot_fit(study, pilot, found.models, Workers(lambda *_: job.report(0))).leader if pilot else None
            people = people_of(study, settings, fit)
            note = f"The counts are for 80% power. {people_in_words(people, study)}" + f" {_LIKE_THE_DATA}" * bool(
                pilot
            )
            return _Counted(found.needed(people, partial(job.report, rest=True)), note)

        job = jobs.watch(screen, _NEEDED, (found, people_of(study, settings), pilot), work)
        if job.error:
            return _Counted(None, sentence(job.error), failed=True)
        return job.result or _Counted(None, progress(job.progress, "Simulating studies"))


def _outdated(found: Design, study: Study) -> bool:
    lane = next((group for group in study.groups if group.name == found.before.group.name), None)
    offered = offered_models(study)
    if not lane or lane.sequence != found.before.group.sequence or study.trials_per_step != found.trials_per_step:
        return True
    own = found.before.group.parameters
    return any(offered.get(m.label) != m or lane.parameters.get(m.label) != own.get(m.label) for m in found.models)
