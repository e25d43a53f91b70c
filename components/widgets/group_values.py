"""A group's own values: a slider for each under the learner's, and a menu that adds one."""

from typing import Any

from reachlab.components import html
from reachlab.components.figures.description import Style
from reachlab.components.figures.identity import hue_of
from reachlab.components.figures.palette import pen_of
from reachlab.components.runtime.gestures import do, gesture, on
from reachlab.components.runtime.ids import group_index
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.controls import attributes, checkbox, icon_button, select
from reachlab.components.widgets.frames import labelled, row
from reachlab.components.widgets.sliders import as_entered, value_controls
from reachlab.models.parameters import Parameter
from reachlab.models.study.edits.learners import in_effect, model_labelled, with_own_value, without_own_value
from reachlab.models.study.values import model_in, own_values


@gesture
def add_own_value(session: Session, group: str, model: str, value: str) -> Session:
    """`value` names the parameter. It starts as the group has it now, so that no curve moves."""
    if not value:
        return session
    index, found = group_index(session.ids, group), model_labelled(session.study, model)
    now = in_effect(model_in(session.study.groups[index], found))[value]
    study = with_own_value(session.study, index, found, value, now)
    return session.with_study(study).with_effect(focus=f"{group} {value}")  # which scrolls its row into view


@gesture
def set_own_value(session: Session, group: str, model: str, name: str, value: Any) -> Session:
    found = model_labelled(session.study, model)
    value = as_entered(found.learner.parameters, name, value)
    return session.with_study(with_own_value(session.study, group_index(session.ids, group), found, name, value))


@gesture
def remove_own_value(session: Session, group: str, model: str, name: str) -> Session:
    index = group_index(session.ids, group)
    study = without_own_value(session.study, index, model_labelled(session.study, model), name)
    return session.with_study(study).removed(f"the separate {name.replace('_', ' ')} of “{study.groups[index].name}”")


def own_rows(screen: Screen, parameter: Parameter) -> list[html.Div]:
    """A row for each visible group that has its own value of this parameter of the selected learner."""
    study, label = screen.study, screen.study.selected_model.label
    return [
        _own_row(screen, index, parameter)
        for index, group in enumerate(study.groups)
        if parameter.name in group.parameters.get(label, ()) and group.name not in study.view.hidden_groups
    ]


def _own_row(screen: Screen, index: int, parameter: Parameter) -> html.Div:
    group, model = screen.study.groups[index], screen.study.selected_model
    value, words = own_values(group, model)[parameter.name], parameter.words
    which = {"group": screen.session.ids[index][0], "model": model.label, "name": parameter.name}
    tip, change = f"{words} in {group.name}", do(set_own_value, **which)
    if parameter.scale == "switch":
        controls = [checkbox("on", bool(value), change, tip), html.Span(), html.Span()]
    else:
        controls = value_controls(parameter, value, change, tip, tip)
    shared = f"Give {group.name} the same {words} as the others"
    return html.Div(
        [
            html.Span(group.name, className="name"),
            *controls,
            icon_button("close", shared, do(remove_own_value, **which), name="share"),
        ],
        className="parameter own",
        style={"--hue": pen_of(Style(hue_of(screen.study, group.name)), screen.look().theme).colour},
        title=tip,
        tabIndex=-1,
        **on(id=f"{which['group']} {parameter.name}"),
        **attributes(f"own-{parameter.name}"),
    )


def own_value_menu(screen: Screen) -> html.Div | None:
    """Chooses a parameter of the selected learner in which the selected group is to differ."""
    study, group, model = screen.study, screen.study.selected_group, screen.study.selected_model
    if group is None:
        return None
    taken = group.parameters.get(model.label, ())
    options = {p.name: f"{p.name.replace('_', ' ')} {p.symbol}" for p in model.learner.offered if p.name not in taken}
    add = do(add_own_value, group=screen.session.ids[study.groups.index(group)][0], model=model.label)
    tip = f"Give {group.name} its own value of a parameter of {model.title}"
    return row(
        labelled(
            "Its learner differs in",
            select({"": "another way…" if taken else "nothing"} | options, "", add, tip, "own-value"),
        )
    )
