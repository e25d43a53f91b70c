"""A parameter's row (symbol, name, slider, box, unit and reset), and the context observer's card of such rows."""

import math
from collections.abc import Container, Sequence
from typing import Any

from reachlab.components import html
from reachlab.components.runtime.gestures import Gesture, do, gesture, on, set_value
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.controls import attributes, button, checkbox, choice, icon_button, menu, text_box
from reachlab.components.widgets.frames import row
from reachlab.components.widgets.native import Field
from reachlab.models.observer.tracking import PARAMETERS, PUBLISHED
from reachlab.models.parameters import Parameter, Value, find
from reachlab.models.study.study import Study


def parameter_row(parameter: Parameter, value: Value, gesture: Gesture, derived: bool = False) -> html.Div:
    """Sends the new `value` with the gesture. `derived` marks one that another parameter now sets."""
    words = parameter.words
    tip = f"{parameter.symbol or words}: {parameter.meaning}" + (f" ({parameter.unit})" if parameter.unit else "")
    if parameter.scale == "switch":
        switch = checkbox(parameter.meaning, bool(value), gesture)
        return html.Div(switch, className="switch", **attributes(f"param-{parameter.name}"))

    default = "off" if parameter.default is None else f"{parameter.default:.4g}"
    reset = gesture | {"value": parameter.default}
    return html.Div(
        [
            parameter_name(parameter),
            *value_controls(parameter, value, gesture, words, tip),
            icon_button("undo", f"Reset {words} to {default}", reset, disabled=value == parameter.default),
        ],
        className="parameter idle" if derived or value is None else "parameter",
        title=tip,
        **attributes(f"param-{parameter.name}"),
    )


def as_entered(parameters: Sequence[Parameter], name: str, value: Any) -> Any:
    """A parameter that can be off is turned off by an empty box, or by the word."""
    return None if value in ("", "off") and find(parameters, name).default is None else value


def parameter_name(parameter: Parameter) -> html.Span:
    """A typed parameter has no symbol but its name."""
    words = parameter.words if parameter.symbol else None
    return html.Span([html.Var(parameter.symbol or parameter.name), words], className="name")


def value_controls(parameter: Parameter, value: Value, gesture: Gesture, words: str, tip: str) -> list[Any]:
    """The middle of a row: the slider, the box and the unit."""
    return [
        _slider(parameter, value, gesture, tip),
        text_box(_short(value), gesture, f"Exact value of {words}", placeholder="off"),
        html.Span(parameter.unit, className="unit"),
    ]


def _short(value: Value) -> Value:
    """A long number is cut to fit its box; the study keeps all of it."""
    if value is None or len(f"{value:.10g}") <= 8:
        return value
    return float(f"{value:.{4 if abs(value) >= 0.001 else 3}g}")


def _slider(parameter: Parameter, value: Value, gesture: Gesture, label: str) -> Any:
    (low, high), log = parameter.span, parameter.scale == "log"
    at = (low + high) / 2 if value is None else min(max(value, low), high)
    if log:
        low, high, at, step = math.log10(low), math.log10(high), math.log10(at), 0.01
    else:
        step = 1 if parameter.scale == "count" else 10 ** math.floor(math.log10((high - low) / 100) + 1e-9)
    aria = attributes(label=label, valuetext="off" if value is None else f"{value:.4g}")
    slider = Field(
        type="range", role="slider", min=low, max=high, step=step, value=at, **on(change=gesture, log=log), **aria
    )
    return html.Div(slider, className="slider")


def at_hand(study: Study, offered: Sequence[Parameter]) -> tuple[Sequence[str], html.Details]:
    """The names of the sliders that a talk shows, and the menu in which they are chosen."""
    kept = tuple(each.name for each in offered[:2]) if study.view.at_hand is None else study.view.at_hand
    boxes = [checkbox(p.words, p.name in kept, do(keep_at_hand, name=p.name, usual=kept)) for p in offered]
    return kept, menu("Sliders", boxes, "at-hand", "Choose the sliders to keep at hand")


@gesture
def keep_at_hand(session: Session, name: str, value: bool, usual: Sequence[str] = ()) -> Session:
    """`usual` are those that are shown until a choice is made."""
    kept = usual if session.study.view.at_hand is None else session.study.view.at_hand
    return session.with_view(at_hand=[*(each for each in kept if each != name), *([name] if value else [])])


def observer_card(screen: Screen, leave_out: Container[str] = ()) -> list[Any]:
    observer = screen.study.observer
    reset = do(set_value, place=["observer"], value={})
    published = button("Published", reset, "Go back to the paper's values", disabled=observer == PUBLISHED)
    offered = [each for each in PARAMETERS if each.name not in leave_out]
    kept, chooser = at_hand(screen.study, offered) if screen.session.presenting else (None, None)
    card: list[Any] = [row(html.H2("Context observer"), chooser or published)]
    for parameter in (each for each in offered if kept is None or each.name in kept):
        value, change = observer[parameter.name], do(set_value, place=["observer", parameter.name])
        if parameter.name == "constant_speed":
            profiles = choice({False: "minimum jerk", True: "constant"}, value, change, "Speed profile", "speed")
            card.append(row(html.Span("Speed", className="quiet"), profiles))
        else:
            card.append(parameter_row(parameter, value, change))
    return card
