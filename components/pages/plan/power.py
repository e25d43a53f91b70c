"""The Plan page's first tab: how many participants a study needs."""

from dataclasses import replace
from typing import Any

from reachlab.components import html
from reachlab.components.figures.description import Figure, Panel
from reachlab.components.figures.report import Report
from reachlab.components.pages.plan.gestures import (
    PlanInView,
    copy_preregistration,
    pause_plan,
    save_plan,
    show_recovery,
)
from reachlab.components.pages.plan.power_figures import power_figure, recovery_figure
from reachlab.components.pages.plan.power_report import confusion_rows, power_report
from reachlab.components.pages.plan.power_settings import side
from reachlab.components.pages.plan.work import Planner, latest
from reachlab.components.runtime.gestures import do
from reachlab.components.runtime.page import Screen
from reachlab.components.widgets.controls import attributes, button, choice, menu, menu_item
from reachlab.components.widgets.frames import alert, headline, note, plot, progress, row, table
from reachlab.models.plan.result import Plan

__all__ = ["head", "report", "side", "stage", "status"]


def head(screen: Screen, planner: Planner) -> list[Any]:
    so_far = planner.planned(screen)
    if so_far.doing and screen.session.state(PlanInView).paused:
        again = button("Resume", do(pause_plan, value=False), name="resume-plan")
        return [html.Span("Cancelled", className="quiet"), again]
    if so_far.doing:
        cancel = button("Cancel", do(pause_plan, value=True), name="cancel-plan")
        return [html.Div([progress(so_far.share, so_far.doing), cancel], className="progress")]
    files = [
        menu_item("Power", do(save_plan, form="csv"), "As CSV, for a spreadsheet", "plan-csv"),
        menu_item("Plan in full", do(save_plan, form="json"), "As JSON, with what it rests on", "plan-json"),
    ]
    return [menu("Save", files, "save-plan")] if so_far.plan else []


def status(screen: Screen, planner: Planner) -> Any:
    so_far = planner.planned(screen)
    if so_far.problem:
        return alert(so_far.problem)
    if not (plan := so_far.plan):
        return None
    answer = headline(plan.answer, "answer")
    detail = note(" ".join([plan.detail, *plan.notes]))
    basis = html.P(plan.basis.text, **attributes("basis")) if plan.basis and not plan.hopeless else None
    return html.Div([answer, basis, detail], className="outdated" if so_far.outdated else None)


def stage(screen: Screen, planner: Planner) -> Any:
    so_far = planner.planned(screen)
    if not (plan := so_far.plan):
        return None
    curve = plot(screen, power_figure(plan), width=860 if plan.wins is None else 520)
    power = html.Div([curve] if plan.wins is None else [curve, _verdicts(plan)], className="power")
    parts = [power, None if so_far.doing else _preregistration(plan), _recovery(screen, plan)]
    return html.Div(parts, className="planned outdated" if so_far.outdated else "planned")


def report(screen: Screen, _planner: Planner) -> Report:
    return power_report(plan) if (plan := latest(screen.session)) else Report()


def _preregistration(plan: Plan) -> Any:
    if not plan.preregistration:
        return None
    copy = button("Copy", do(copy_preregistration), kind="quiet", name="copy-preregistration")
    text = html.P(plan.preregistration, className="quiet", **attributes("preregistration"))
    return html.Div([row(html.H3("For a preregistration"), copy), text], className="preregistration")


def _verdicts(plan: Plan) -> Any:
    heads, *rows = confusion_rows(plan, list(plan.titles.values()))
    title = html.H3(f"Verdicts with {plan.participants:,} a group")
    return html.Div([title, table(heads, rows, "confusion")], className="beside")


def _recovery(screen: Screen, plan: Plan) -> Any:
    if not plan.recovery:
        return None
    titles, wanted = {each: plan.titles[each] for each in plan.recovery}, screen.session.state(PlanInView).recovery
    label = wanted if wanted in titles else next(iter(titles))
    picker = choice(titles, label, do(show_recovery), "Learner", "recovery") if len(titles) > 1 else None
    heading = row(html.H3("How well one participant's parameters are recovered"), picker)
    figure = recovery_figure(plan, label)
    return html.Div(
        [heading, html.Div([_scatter(screen, figure, each) for each in figure.panels], className="scatters")]
    )


def _scatter(screen: Screen, figure: Figure, panel: Panel) -> Any:
    """One parameter as a plot of its own, so that as many stand in a row as the page has room for."""
    bare = replace(panel, title="", x=replace(panel.x, label="true"), y=replace(panel.y, label="fitted"))
    alone = replace(figure, title=panel.title, panels=(bare,), columns=1)
    return html.Div([html.Span(panel.title), plot(screen, alone, width=200)])
