"""The sliders of the context observer."""

from collections.abc import Container
from typing import Any

from reachlab.components import html
from reachlab.components.runtime.gestures import do, set_value
from reachlab.components.runtime.page import Screen
from reachlab.components.widgets.controls import button, choice
from reachlab.components.widgets.frames import row
from reachlab.components.widgets.sliders import at_hand, parameter_row
from reachlab.models.observer.tracking import PARAMETERS, PUBLISHED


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
