"""The Plan page's first tab: how many participants a study needs."""

from collections.abc import Callable
from functools import partial
from typing import Any

from dash import html

from reachlab.components.export.plan_report import confusion_rows
from reachlab.components.figures.description import Figure
from reachlab.components.figures.plan import confusion_figure, power_figure, recovery_figure
from reachlab.components.pages.plan.gestures import VIEW, pause_plan, save_plan, show_recovery, toggle_planned
from reachlab.components.pages.plan.work import planned
from reachlab.components.runtime.failures import sentence
from reachlab.components.runtime.gestures import do, set_value
from reachlab.components.runtime.page import Screen
from reachlab.components.widgets.controls import attributes, button, checkbox, choice, menu, menu_item, text_box
from reachlab.components.widgets.frames import labelled, plot, progress, row, table
from reachlab.components.widgets.population import field, population_fields
from reachlab.models.analysis.planning import Plan
from reachlab.models.explore.selection import offered_models, planned_models


def head(screen: Screen) -> list[Any]:
    so_far = screen.once(planned)
    if screen.session.looking.get("plan-paused"):
        again = button("Start again", do(pause_plan, value=False), name="resume-plan")
        return [html.Span("Cancelled", className="quiet"), again]
    if so_far.share is not None:
        cancel = button("Cancel", do(pause_plan, value=True), name="cancel-plan")
        return [html.Div([progress(so_far.share, "Simulating"), cancel], className="progress")]
    files = [
        menu_item("Power", do(save_plan, form="csv"), "As CSV, for a spreadsheet", "plan-csv"),
        menu_item("Plan in full", do(save_plan, form="json"), "As JSON, with the method and notes", "plan-json"),
    ]
    return [menu("Save", files, "save-plan")] if so_far.plan else []


def status(screen: Screen) -> Any:
    so_far = screen.once(planned)
    if so_far.problem:
        return html.P(sentence(so_far.problem), className="problem", role="alert")
    return so_far.plan and html.P(str(so_far.plan), className="verdict", role="status", **attributes("answer"))


def stage(screen: Screen) -> Any:
    if not (plan := screen.once(planned).plan):
        return None
    heads, *rows = confusion_rows(plan, list(plan.titles.values()))
    notes = [html.P(note, className="quiet") for note in plan.notes]
    beside = html.Div([html.H3("Confusion"), table(heads, rows, "confusion"), *notes], className="beside")
    power = html.Div([plot(screen, power_figure(plan), width=560), beside], className="power")
    return html.Div([power, _recovery(screen, plan)], className="planned")


def side(screen: Screen) -> list[Any]:
    study, ticked = screen.study, [model.label for model in planned_models(screen.study)]
    repeats = text_box(study.view.plan.repeats, do(set_value, place=[*VIEW, "repeats"]), "Repeats", name="repeats")
    boxes = [
        checkbox(model.title, label in ticked, do(toggle_planned, name=label), model.learner.summary, f"plan-{label}")
        for label, model in offered_models(study).items()
    ]
    return [
        html.H2("Simulated studies"),
        *population_fields(study),
        field("Repeats", labelled("", repeats, "for each learner")),
        html.H2("Learners"),
        html.Div(boxes, className="boxes"),
    ]


def figures_of(screen: Screen) -> dict[str, Callable[[], Figure]]:
    if not (plan := screen.once(planned).plan):
        return {}
    recoveries = {f"Recovery of {plan.titles[label]}": partial(recovery_figure, plan, label) for label in plan.recovery}
    return {"Power": partial(power_figure, plan), "Confusion": partial(confusion_figure, plan), **recoveries}


def _recovery(screen: Screen, plan: Plan) -> Any:
    if not plan.recovery:
        return None
    titles, wanted = {each: plan.titles[each] for each in plan.recovery}, screen.session.looking.get("plan-recovery")
    label = wanted if wanted in titles else next(iter(titles))
    heading = row(html.H3("Parameter recovery"), choice(titles, label, do(show_recovery), "Learner", "recovery"))
    return html.Div([heading, plot(screen, recovery_figure(plan, label), width=860)], className="recovery")
