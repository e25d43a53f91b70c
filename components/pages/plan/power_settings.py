"""The settings of a plan: its question, and who is simulated."""

from contextlib import suppress
from typing import Any

from dash import html

from reachlab.components.pages.plan import gestures
from reachlab.components.pages.plan.gestures import set_plan
from reachlab.components.pages.plan.open_data import file_name
from reachlab.components.pages.plan.work import pilot_data, planned
from reachlab.components.runtime.gestures import do, set_value
from reachlab.components.runtime.page import Screen
from reachlab.components.widgets.controls import checkbox, select, text_box
from reachlab.components.widgets.frames import field, labelled
from reachlab.components.widgets.population import PEOPLE, participants_field, seed_field
from reachlab.models.analysis.questions import InParameter
from reachlab.models.errors import InputError
from reachlab.models.explore import plans
from reachlab.models.explore.cohorts import groups_to
from reachlab.models.explore.selection import offered_models
from reachlab.models.fitting.verdict import competes
from reachlab.models.study.edits.learners import in_effect
from reachlab.models.study.group_values import model_in
from reachlab.models.study.study import Study

_QUESTIONS = {
    "learners": "Which learner is true?",
    "window": "Do two groups differ in a window?",
    "parameter": "Do two groups differ in a parameter?",
}
_WINDOW_TIP = (
    "The first and last step, such as 41:60, or -10:-1 for the last ten. "
    "Left empty, it is the error at the start of each group's last block"
)


def side(screen: Screen) -> list[Any]:
    study, view = screen.study, screen.study.view.plan
    parts = [
        html.H2("Question"),
        select(_QUESTIONS, view.question, do(set_plan, name="question"), "Question", "question"),
    ]
    with suppress(InputError):  # which the page tells in place of the answer
        parts += [_learner_boxes(study)] if view.question == "learners" else _between_groups(screen)
    repeats = text_box(view.repeats, do(set_plan, name="repeats"), "More make the answer surer", name="repeats")
    return [
        *parts,
        html.H2("Simulated people"),
        *_people(screen),
        html.H2("Simulated studies"),
        participants_field(study, "Planned"),
        field("Repeats", labelled("", repeats, "more are surer, and slower")),
        seed_field(study),
    ]


def _learner_boxes(study: Study) -> Any:
    ticked = []
    with suppress(InputError):
        ticked = [model.label for model in plans.true_models(study)]
    boxes = [
        checkbox(
            each.title, label in ticked, do(gestures.toggle_planned, name=label), each.learner.summary, f"plan-{label}"
        )
        for label, each in offered_models(study).items()
        if competes(each) and (label != "gated" or label in ticked or each in study.models)  # as on the Fit page
    ]
    return html.Div(boxes, className="boxes")


def _between_groups(screen: Screen) -> list[Any]:
    study, parts = screen.study, []
    names = [group.name for group in plans.compared_groups(study)]
    if len(offered := {group.name: group.name for group in groups_to(study, "plan")}) > 2:
        for index, title in enumerate(("Between", "and")):
            choose = do(gestures.set_planned_group, names=names, index=index)
            parts.append(field(title, select(offered, names[index], choose, "Group", f"compared-{index}")))
    if len(models := {model.label: model.title for model in study.models if competes(model)}) > 1:
        choose = do(set_value, place=["view", "model"])
        parts.append(
            field("Learner", select(models, plans.true_models(study)[0].label, choose, "The true learner", "truth"))
        )
    if study.view.plan.question == "parameter":
        return [*parts, *_parameter_fields(screen)]
    typed = ":".join(map(str, study.view.plan.window or ()))
    box = text_box(typed, do(gestures.set_planned_window), _WINDOW_TIP, placeholder="early", name="window")
    return [*parts, field("Steps", labelled("", box, "as 41:60, or -10:-1"))]


def _parameter_fields(screen: Screen) -> list[Any]:
    study, pilot = screen.study, screen.once(planned).pilot
    contrast, truth = plans.contrast_of(study), (pilot.models if pilot else plans.true_models(study))[0]
    assert isinstance(contrast, InParameter)
    names = {name: name.replace("_", " ") for name in plans.fitted_parameters(study)}
    parts = [field("Parameter", select(names, contrast.name, do(set_plan, name="parameter"), "Parameter", "parameter"))]
    for index, group in enumerate(contrast.groups):
        value = in_effect(model_in(group, truth))[contrast.name]
        change = do(gestures.set_planned_value, group=group.name, model=truth.label, name=contrast.name)
        box = text_box(value and float(f"{value:.4g}"), change, f"{contrast} in {group.name}", name=f"value-{index}")
        parts.append(field("", labelled("", box, f"in {group.name}")))
    return parts


def _people(screen: Screen) -> list[Any]:
    study, parts = screen.study, []
    if screen.once(pilot_data):
        used, tip = (
            not screen.session.private.get(gestures.WITHOUT_DATA),
            "Take their values, spread and noise from its fit",
        )
        parts.append(
            checkbox(f"Like those in {file_name(screen)}", used, do(gestures.plan_from_data), tip, "like-data")
        )
    people = plans.participants_of(study, screen.once(planned).pilot)
    for key, (title, unit, tip) in PEOPLE.items():
        value = float(f"{getattr(people, key):.3g}")
        box = text_box(value, do(set_plan, name=key), f"{tip}. Empty it to take the data's, or the usual", name=key)
        parts.append(field(title, labelled("", box, unit.format(study.paradigm.unit).strip())))
    return parts
