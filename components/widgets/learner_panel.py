"""The learner's panel: which learners are overlaid, and the selected one's sliders."""

from collections.abc import Callable
from typing import Any

from reachlab.components import html
from reachlab.components.figures.identity import Compared
from reachlab.components.runtime.drafts import draft_of, with_draft
from reachlab.components.runtime.gestures import Gesture, do, gesture, on, set_value
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.controls import attributes, button, choice, icon, icon_button, menu, text_box
from reachlab.components.widgets.equation_editor import EDITOR, editor, range_rows
from reachlab.components.widgets.frames import labelled, note, row, stroke
from reachlab.components.widgets.group_values import own_rows
from reachlab.components.widgets.match import match_control
from reachlab.components.widgets.sliders import as_entered, at_hand, parameter_row
from reachlab.models.learners import LEARNERS
from reachlab.models.learners.common import WIDTH
from reachlab.models.learners.equations.learner import TYPED
from reachlab.models.learners.learner import OWN_FAMILY
from reachlab.models.observer import tracking
from reachlab.models.paradigms import Paradigm
from reachlab.models.parameters import Parameter, find
from reachlab.models.study.edits import learners
from reachlab.models.study.edits.places import changed
from reachlab.models.study.model import Model
from reachlab.models.study.study import Study
from reachlab.models.trials.schedule import schedule_of

_FIRST = 4
_OBSERVER = ("switch_rate", "visual_noise", "duration", "constant_speed")


@gesture
def set_parameter(session: Session, model: str, name: str, value: Any) -> Session:
    index = learners.index_of(session.study, model)
    old = session.study.models[index]
    value = as_entered(old.learner.parameters, name, value)
    session = session.with_study(learners.with_parameter(session.study, index, name, value))
    source = find(old.learner.parameters, name).overridden_by
    if not source or old.parameters[source] is None:
        return session
    derived = ", ".join(p.words for p in old.learner.parameters if p.overridden_by == source)
    return session.with_effect(notice=f"Turned {source} off, so it no longer sets {derived}.", offer_undo=True)


@gesture
def use_parameter_set(session: Session, model: str, value: str) -> Session:
    index = learners.index_of(session.study, model)
    old = session.study.models[index]
    session = session.put(("models", index), learners.with_parameter_set(old, value))
    return session if learners.parameter_set_of(old) else session.removed(f"the values that were set for “{old.title}”")


@gesture
def choose_learner(session: Session, value: str, replacing: str | None = None) -> Session:
    index = None if replacing is None else learners.index_of(session.study, replacing)
    old = None if index is None else session.study.models[index]
    if old and old.name == value:
        return session
    chosen = session.with_study(learners.with_model(session.study, value, index))
    if old and (work := _work_in(session.study, old)):
        chosen = with_draft(chosen, old.label, None).removed(f"{work} “{old.title}”")
    return chosen.with_effect(focus=EDITOR) if value == TYPED else chosen


def _work_in(study: Study, model: Model) -> str | None:
    """What of the user's own would go with the model."""
    if model.equations:
        return "the equations of"
    if any(group.parameters.get(model.label) for group in study.groups):
        return "the shared and the groups’ own values of"
    sets = [{}, *model.learner.parameter_sets.values()]
    usual = any(model.parameters == changed(model, parameters=each).parameters for each in sets)
    if not usual:
        return "the values that were set for"
    return "the label" if model.title == model.label else None


@gesture
def copy_as_equations(session: Session, model: str) -> Session:
    study = learners.with_typed_copy(session.study, learners.index_of(session.study, model))
    return session.with_study(study).with_effect(focus=EDITOR)


@gesture
def remove_learner(session: Session, model: str) -> Session:
    index = learners.index_of(session.study, model)
    what = f"the learner “{session.study.models[index].title}”"
    return with_draft(session, model, None).with_study(learners.without_model(session.study, index)).removed(what)


@gesture
def relabel_learner(session: Session, model: str, value: str) -> Session:
    index = learners.index_of(session.study, model)
    draft, study = (
        draft_of(session, session.study.models[index]),
        learners.relabelled_model(session.study, index, value),
    )
    return with_draft(with_draft(session, model, None), study.models[index].label, draft).with_study(study)


def learner_panel(screen: Screen) -> list[Any]:
    study, model = screen.study, screen.study.selected_model
    learner, values = model.learner, learners.in_effect(model)

    def slider(parameter: Parameter) -> Any:
        derived = parameter.overridden_by is not None and values[parameter.overridden_by] is not None
        change = do(set_parameter, model=model.label, name=parameter.name)
        return [parameter_row(parameter, values[parameter.name], change, derived), *own_rows(screen, parameter)]

    if screen.session.presenting:
        kept, chooser = at_hand(study, learner.offered)
        head = row(html.H2(model.title), chooser)
        return [
            head,
            _overlaid(screen),
            html.Div([slider(p) for p in learner.parameters if p.name in kept], className="sliders"),
        ]

    watching = not any(signal.panel == "posterior" for signal in learner.signals)
    watcher = [
        parameter_row(p, study.observer[p.name], do(set_value, place=["observer", p.name]))
        for p in tracking.PARAMETERS
        if p.name in _OBSERVER
    ]
    cited = note(f"The observer is that of {tracking.SOURCE}.")
    label = text_box(model.title, do(relabel_learner, model=model.label), "Its name in legends and tables")
    about = f"{learner.summary} {learner.source}. Its defaults take a step as {learner.step_unit}."
    first = _first_sliders(study)
    more = [
        html.Summary("All parameters", **attributes("all-parameters")),
        _published(model),
        *(slider(p) for p in sorted(learner.offered, key=lambda p: p.advanced) if p.name not in first),
        row(labelled("Label", label)),
        *(range_rows(model) if model.equations else [note(about)]),
        *([html.H3("Context observer"), *watcher, cited] if watching else []),
    ]
    main = [slider(parameter) for parameter in learner.offered if parameter.name in first]
    caveat = html.P(learner.caveat, className="caveat") if learner.caveat else None
    return [
        _head(model, removable=len(study.models) > 1),
        _overlaid(screen),
        html.Div(
            [
                html.Div(editor(screen, model), key=model.label) if model.equations else caveat,
                *main,
                html.Details(more, className="more"),
            ],
            className="sliders",
        ),
    ]


def _first_sliders(study: Study) -> set[str]:
    """The learner's main parameters, those in which a group differs, and the width where there are targets for it."""
    model, groups = study.selected_model, study.visible_groups
    usual = [parameter.name for parameter in model.learner.offered if not parameter.advanced]
    first = set(usual if model.equations else model.learner.main or usual[:_FIRST])
    spreads = study.trials_per_step == 1 and any("target" in schedule_of(group).used for group in groups)
    return first.union([WIDTH.name] if spreads else [], *(group.parameters.get(model.label, ()) for group in groups))


def _published(model: Model) -> html.Div | None:
    sets, use = {name: name for name in model.learner.parameter_sets}, do(use_parameter_set, model=model.label)
    chosen = choice(sets, learners.parameter_set_of(model), use, "Published parameters", "set")
    return row(html.Span("Published values", className="quiet"), chosen) if sets else None


def _head(model: Model, removable: bool) -> html.Div:
    learner, label = model.learner, model.label
    others = _learner_list(
        lambda name: do(choose_learner, value=name, replacing=label), model.paradigm, "learner", model.name
    )
    chooser = menu(html.Span(model.title), others, "learner", "Choose another learner")
    copy = button(
        "Edit a copy", do(copy_as_equations, model=label), "Overlay this learner as equations that you can change",
        kind="quiet", name="edit-copy",
    )  # fmt: skip
    remove = icon_button("trash", f"Remove {model.title}", do(remove_learner, model=label), name="remove-model")
    rivals = _learner_list(lambda name: do(choose_learner, value=name), model.paradigm, "overlay")
    return row(
        html.Div(chooser, className="chooser"),
        copy if learner.equations and not model.equations else None,
        remove if removable else None,
        menu(icon("plus"), rivals, "overlay", "Overlay another learner"),
    )


def _overlaid(screen: Screen) -> html.Div | None:
    models, selected = screen.study.models, screen.study.selected_model
    if len(models) == 1:
        return None
    compared = Compared(screen.study)
    tabs = [
        button(
            [stroke(screen, compared.model(model.label)), model.title],
            do(set_value, place=["view", "model"], value=model.label),
            "Show this learner's sliders and inner panels",
            kind="quiet",
            pressed=model is selected,
            name="model",
        )
        for model in models
    ]
    return html.Div([*tabs, match_control(screen)], className="overlaid")


def _learner_list(
    choose: Callable[[str], Gesture], paradigm: Paradigm, name: str, current: str | None = None
) -> html.Div:
    """`choose` gives the gesture for a learner's name, and `name` begins each entry's test id."""
    families: dict[str, list[Any]] = {}
    entries = []
    for key, each in LEARNERS.items():
        remark = f" A theory of {each.theory_of}." if each.theory_of and not paradigm.is_rotation else ""
        entries.append((each.family, key, each.title, each.summary + remark, each.within(paradigm).caveat))
    entries.append((OWN_FAMILY, TYPED, "Your own…", "Type a few equations, and see their curves as you type.", ""))
    for family, key, title, summary, caveat in entries:
        extra = on(click=choose(key)) | attributes(f"{name}-{key}", current=key == current or None)
        entry = html.Button([title, html.Small(summary)], className="menu-item", title=caveat or None, **extra)
        families.setdefault(family, []).append(entry)
    return html.Div([html.Div([html.H3(family), *each]) for family, each in families.items()], className="learner-list")
