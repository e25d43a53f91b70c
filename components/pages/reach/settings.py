"""The side of the One reach page: the observer, its rivals, the simulated trials and the selected reach."""

from typing import Any

from reachlab.components import html
from reachlab.components.figures.reach import rival_style
from reachlab.components.pages.reach import editing
from reachlab.components.pages.reach.tracks import SIDES
from reachlab.components.runtime.gestures import do, set_value
from reachlab.components.runtime.page import Screen
from reachlab.components.widgets.controls import button, checkbox, choice, icon_button, text_box
from reachlab.components.widgets.frames import labelled, note, row, stroke
from reachlab.components.widgets.observer_card import observer_card
from reachlab.components.widgets.sliders import parameter_row
from reachlab.models.observer.reaches import CONTEXTS
from reachlab.models.parameters import Parameter
from reachlab.models.reach import edits
from reachlab.models.reach.accounts import RIVALS
from reachlab.models.study.view import MAX_MOTOR_NOISE

_MOTOR_NOISE = Parameter(
    "motor_noise", "σₘ", "Standard deviation added to each end point; ours, not in the paper's model",
    0.0, 0, MAX_MOTOR_NOISE, "cm", usual=(0, 1),
)  # fmt: skip
_IDLE = {
    "rotation": {"span_translation"},
    "translation": {"span_rotation"},
    "transition": {"span_rotation", "span_translation", "constant_speed"},
}


def observer(screen: Screen) -> list[Any]:
    return observer_card(screen, _IDLE[edits.experiment_of(screen.study)])


def rivals(screen: Screen) -> list[Any]:
    boxes = [
        checkbox(
            html.Span([stroke(screen, rival_style(name, None)), rival.label], className="check"),
            name in screen.study.view.reach.rivals,
            do(editing.overlay_reach_rival, name=name),
            rival.meaning,
            f"rival-{name}",
        )
        for name, rival in RIVALS.items()
    ]
    return [row(html.H2("The paper's rivals")), html.Div(boxes, className="rival-boxes")]


def trials(screen: Screen) -> list[Any] | None:
    study, view = screen.study, screen.study.view.reach
    if edits.experiment_of(study) not in CONTEXTS:
        return None

    def setting(field: str) -> Any:
        return do(set_value, place=["view", "reach", field])

    whose = {False: "selected", True: f"all {len(edits.available(study))}"}
    heading = html.H2(checkbox("Simulated trials", view.histogram, setting("histogram"), name="histogram"))
    if not view.histogram:
        return None if screen.session.presenting else [row(heading)]
    return [
        row(heading, choice(whose, view.pooled, setting("pooled"), "Which reaches", "pooled")),
        parameter_row(_MOTOR_NOISE, view.motor_noise, setting("motor_noise")),
        row(
            labelled("Trials", text_box(view.trials, setting("trials"), "Number of simulated trials", name="trials")),
            labelled("Seed", text_box(study.seed, do(set_value, place=["seed"]), "Seed of the noise", name="seed")),
        ),
    ]


def inspector(screen: Screen) -> list[Any] | None:
    if edits.experiment_of(screen.study) not in CONTEXTS:
        return None
    reach = edits.selected(screen.study)
    name = text_box(reach.name, do(editing.rename_reach, reach=reach.name), "The reach's name", name="reach-name")
    remove = icon_button("trash", "Remove this reach", do(editing.remove_reach, reach=reach.name), name="remove-reach")
    rows: list[Any] = []
    for index, flash in enumerate(reach.flashes):
        which = {"reach": reach.name, "index": index}
        context = [html.I(className=f"glimpse {SIDES[reach.side_of(flash)]}"), flash.context]
        place = text_box(flash.at_cm, do(editing.move_reach_flash, **which), "Place of the flash", name="flash-cm")
        rows.append(
            row(
                button(context, do(editing.flip_reach_flash, **which), "Flip to the other context"),
                labelled("at", place, "cm"),
                icon_button("close", "Remove this flash", do(editing.remove_reach_flash, **which)),
            )
        )
    nothing = note("No flashes: drag one onto the reach.")
    return [row(html.H2("Reach"), name, remove), *(rows or [nothing])]
