"""The Plan page's first tab: how many participants a study needs, and the settings of that question."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from reachlab.components import html
from reachlab.components.figures.description import Figure, Panel
from reachlab.components.figures.report import Report
from reachlab.components.pages.plan import work
from reachlab.components.pages.plan.power_figures import power_figure, recovery_figure
from reachlab.components.pages.plan.power_report import confusion_rows, power_report
from reachlab.components.pages.plan.state import PlanInView
from reachlab.components.pages.plan.work import (
    Planner,
    copy_preregistration,
    pause_plan,
    save_plan,
    set_plan,
    show_recovery,
)
from reachlab.components.runtime.gestures import do
from reachlab.components.runtime.page import Screen
from reachlab.components.widgets.controls import attributes, button, checkbox, choice, menu, menu_item, select, text_box
from reachlab.components.widgets.frames import (
    alert,
    field,
    headline,
    labelled,
    note,
    plot,
    progress,
    row,
    table,
    table_opener,
)
from reachlab.components.widgets.population import PEOPLE, seed_field
from reachlab.models.data.recordings import Data
from reachlab.models.errors import InputError
from reachlab.models.explore.api import offered_models
from reachlab.models.fit.verdict import competes
from reachlab.models.plan import assumptions
from reachlab.models.plan.result import Plan
from reachlab.models.plan.windows import pilot_groups
from reachlab.models.study.study import Study
from reachlab.models.study.view import Span

_QUESTIONS = {
    "learners": "Which learner is true?",
    "window": "Do two groups differ in a window?",
    "change": "Do people change between windows?",
    "parameter": "Do two groups differ in a parameter?",
}
_STEPS_TIP = "The first and last step, such as 41:60, or -10:-1 for the last ten"
_EFFECT_TIPS = {"ratio": "The second as a multiple of the first", "difference": "The first minus the second"}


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


def report(screen: Screen, planner: Planner) -> Report:
    so_far = planner.planned(screen)
    return power_report(so_far.plan) if so_far.plan and not so_far.doing else Report()


def _preregistration(plan: Plan) -> Any:
    if not plan.preregistration:
        return None
    copy = button("Copy", do(copy_preregistration), kind="quiet", name="copy-preregistration")
    text = html.P(plan.preregistration, className="quiet", **attributes("preregistration"))
    return html.Div([row(html.H3("For a preregistration"), copy), text], className="preregistration")


def _verdicts(plan: Plan) -> Any:
    (first, *heads), *rows = confusion_rows(plan, list(plan.titles.values()))
    title = html.H3(f"Verdicts with {plan.participants:,} a group")
    return html.Div([title, table([[first, table_opener("verdicts")], *heads], rows, "confusion")], className="beside")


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


def side(screen: Screen, planner: Planner) -> list[Any]:
    study, settings, pilot = screen.study, screen.study.view.plan, planner.pilot(screen)
    question = select(_QUESTIONS, settings.question, do(work.ask_question), "Question", "question")
    parts, in_window = [html.H2("Question"), question], settings.question in ("window", "change")
    with suppress(InputError):  # which the page tells in place of the answer
        parts += [_learner_boxes(study)] if settings.question == "learners" else _comparison(study, pilot)
    people = assumptions.people_of(study, settings)
    size = text_box(
        people.participants, do(set_plan, name="participants"), "The size that you plan", name="participants"
    )
    parts.append(field("Planned", labelled("", size, "people" if settings.question == "change" else "in each group")))

    parts.append(html.H2("People"))
    if planner.open_data(screen):
        like = f"Like those in {planner.file_name(screen)}"
        parts.append(checkbox(like, bool(pilot), do(work.plan_from_data), "Take it as the pilot", "like-data"))
    if pilot and in_window:
        return parts
    so_far = planner.planned(screen)
    fitted = so_far.plan.people if pilot and so_far.plan and not so_far.outdated else None
    for key, (title, unit, tip) in PEOPLE.items():
        awaited = pilot and not fitted and getattr(settings, key) is None
        value = None if awaited else float(f"{getattr(fitted or people, key):.3g}")
        box = text_box(value, do(set_plan, name=key), f"{tip}. Empty it to take the data's, or the study's", name=key)
        parts.append(field(title, labelled("", box, unit.format(study.paradigm.unit).strip())))
    if in_window:
        return parts
    repeats = text_box(settings.repeats, do(set_plan, name="repeats"), "More make the answer surer", name="repeats")
    seed = seed_field(study.seed if settings.seed is None else settings.seed, do(set_plan, name="seed"))
    return [*parts, html.H2("Simulated studies"), field("Repeats", labelled("", repeats, "more are surer")), seed]


def _learner_boxes(study: Study) -> Any:
    ticked = []
    with suppress(InputError):
        ticked = [model.label for model in assumptions.true_models(study, study.view.plan)]
    boxes = [
        checkbox(
            each.title, label in ticked, do(work.toggle_planned, name=label), each.learner.summary, f"plan-{label}"
        )
        for label, each in offered_models(study).items()
        if competes(each) and (label != "gated" or label in ticked or each in study.models)  # as on the Fit page
    ]
    return html.Div(boxes, className="boxes")


def _comparison(study: Study, pilot: Data | None) -> list[Any]:
    settings, parts = study.view.plan, []
    shown_by = pilot if settings.question != "parameter" else None
    of_pilot = pilot_groups(study, settings, shown_by) if shown_by else []
    titles = ("In",) if settings.question == "change" else ("Between", "and")
    lanes, recorded = list(assumptions.offered_groups(study)), list(filter(None, shown_by.groups if shown_by else ()))
    sources = [each for each in (recorded, lanes) if len(each) >= len(titles)]
    names = of_pilot or list(dict.fromkeys([*(name for name in settings.groups if name in lanes), *lanes]))
    if len({name for each in sources for name in each}) > len(titles) and len(names) >= len(titles):
        for index, title in enumerate(titles):
            choose = do(work.set_planned_group, names=names[: len(titles)], index=index)
            offered = [name for each in sources if not index or names[0] in each for name in each]  # never one of each
            options = {name: name for name in [*offered, names[index]]}
            parts.append(field(title, select(options, names[index], choose, "Group", f"compared-{index}")))

    effect = settings.effect
    simulates = not shown_by or (effect.parameter if effect else not of_pilot)
    if simulates and len(models := {model.label: model.title for model in study.models if competes(model)}) > 1:
        truth = assumptions.true_models(study, settings)[0].label
        parts.append(field("Learner", select(models, truth, do(set_plan, name="learner"), "The true learner", "truth")))
    if settings.question == "parameter":
        options, name = (
            _words(assumptions.fitted_parameters(study, settings)),
            assumptions.compared_parameter(study, settings),
        )
        parts.append(
            field("Parameter", select(options, name, do(set_plan, name="parameter"), "Parameter", "parameter"))
        )
    elif settings.question == "window":
        tip = f"{_STEPS_TIP}. Left empty, it is the error at the start of each group's last block"
        box = text_box(_typed(settings.window), do(work.set_planned_window), tip, placeholder="early", name="window")
        parts.append(field("Steps", labelled("", box, "as 41:60")))
    else:
        for index, (title, span) in enumerate(zip(("From steps", "to steps"), settings.windows, strict=True)):
            box = text_box(_typed(span), do(work.set_planned_window, index=index), _STEPS_TIP, name=f"window-{index}")
            parts.append(field(title, box))
    return [*parts, *_effect_fields(study, bool(of_pilot))]


def _effect_fields(study: Study, shown_by_pilot: bool) -> list[Any]:
    settings, effect = study.view.plan, study.view.plan.effect
    usual = "As in the pilot" if shown_by_pilot else "As simulated"
    kinds = {"": usual, "ratio": "A ratio", "difference": "A difference"}
    tip = "The effect that the study is to find. One that you state stays as it is, whatever the pilot"
    parts = [field("Effect", select(kinds, effect.kind if effect else "", do(work.choose_effect), tip, "effect"))]
    if not effect:
        return parts
    of_window = settings.question != "parameter" and not effect.parameter
    unit = "× the first" if effect.kind == "ratio" else f"{study.paradigm.unit * of_window} first − second".strip()
    box = text_box(effect.size, do(work.set_effect, name="size"), _EFFECT_TIPS[effect.kind], name="effect-size")
    parts.append(field("of", labelled("", box, unit)))
    with suppress(InputError):  # a learner without parameters to fit
        if settings.question == "window":
            options = {"": f"the {study.paradigm.measure}"} | _words(assumptions.fitted_parameters(study, settings))
            choose = do(work.set_effect, name="parameter")
            parts.append(field("in", select(options, effect.parameter or "", choose, "What differs", "effect-in")))
    return parts


def _words(names: Sequence[str]) -> dict[str, str]:
    return {name: name.replace("_", " ") for name in names}


def _typed(span: Span | None) -> str:
    return ":".join(map(str, span or ()))
