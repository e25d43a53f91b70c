"""The One reach page: its frame, toolbar and plots, and at its side the observer, its rivals and the selected reach."""

from dataclasses import replace
from typing import Any, get_args

from reachlab.components import html
from reachlab.components.figures.description import Axis, Panel
from reachlab.components.figures.reach import reach_figure, reach_report, rival_style
from reachlab.components.figures.screen import to_plotly
from reachlab.components.pages.reach import tracks
from reachlab.components.pages.reach.tracks import SIDES
from reachlab.components.runtime.gestures import do, on, set_value
from reachlab.components.runtime.page import TITLES, Page, Screen
from reachlab.components.widgets.controls import (
    attributes,
    button,
    checkbox,
    choice,
    icon,
    icon_button,
    menu,
    select,
    text_box,
)
from reachlab.components.widgets.frames import labelled, note, region, row, stroke
from reachlab.components.widgets.native import Plot
from reachlab.components.widgets.sliders import observer_card, parameter_row
from reachlab.models.observer.reaches import CONTEXTS
from reachlab.models.parameters import Parameter
from reachlab.models.reach import edits
from reachlab.models.reach.accounts import RIVALS
from reachlab.models.study.view import MAX_MOTOR_NOISE, ExperimentName

_MOTOR_NOISE = Parameter(
    "motor_noise", "σₘ", "Standard deviation added to each end point; ours, not in the paper's model",
    0.0, 0, MAX_MOTOR_NOISE, "cm", usual=(0, 1),
)  # fmt: skip
_IDLE = {
    "rotation": {"span_translation"},
    "translation": {"span_rotation"},
    "transition": {"span_rotation", "span_translation", "constant_speed"},
}
_QUESTION = "How much does one glimpse tell?"
_TASK = "People point without seeing their hand, and flashes of a cursor hint which way it is displaced."
_TRANSITION = "People have learnt to point 4 or 8 cm too high. Three movements show them which; then the cursor goes."


def _toolbar(screen: Screen) -> list[Any]:
    experiment = edits.experiment_of(screen.study)
    names = {name: name.capitalize() for name in get_args(ExperimentName)}
    tabs = choice(names, experiment, do(set_value, place=["view", "reach", "experiment"]), "Experiment", "experiment")
    if experiment not in CONTEXTS:
        return [tabs, html.Span(_TRANSITION, className="quiet")]

    chips = []
    for context, side in zip(CONTEXTS[experiment], tracks.SIDES, strict=True):
        add = do(tracks.add_reach_flash, context=context)
        extra = on(click=add, drag={"kind": "reach-flash", "gesture": add}) | attributes(f"palette-{context}")
        tip = f"A glimpse of the cursor under the {context} context. Drag it onto a reach, or click."
        chips.append(html.Button([html.I(className=f"glimpse {side}"), context.capitalize()], title=tip, **extra))
    shown = edits.shown(screen.study)
    others = {reach.name: reach.name for reach in edits.available(screen.study) if reach not in shown}
    more = {"": f"Show one of {len(others)} more"} | others
    return [
        tabs,
        html.Span("Drag in a flash", className="quiet"),
        *chips,
        button([icon("plus"), "Reach"], do(tracks.add_reach), "Add a reach", kind="quiet", name="add-reach"),
        *([select(more, "", do(tracks.bring_out_reach), "Show another reach", "other-reaches")] if others else []),
    ]


def _beside_tracks(panel: Panel) -> Panel:
    """The tracks and the rivals' boxes are the legend; and an axis that holds still is quicker to paint."""
    panel = replace(panel, series=tuple(replace(series, label="") for series in panel.series))
    if panel.key != "trials":
        return replace(panel, weight=max(len(panel.y.ticks or ()) / 4, 1))  # a line of text for each end point
    return replace(panel, y=Axis(panel.y.label, (-3, 103)))


def _plots(screen: Screen) -> Any:
    lines = screen.once(tracks.lines)
    figure = reach_figure(screen.study, lines)
    if lines:
        figure = replace(figure, panels=tuple(map(_beside_tracks, figure.panels[1:])), columns=1)
    return Plot(figure=to_plotly(figure, screen.look(height=540)), label=figure.title)


def observer(screen: Screen) -> list[Any]:
    return observer_card(screen, _IDLE[edits.experiment_of(screen.study)])


def rivals(screen: Screen) -> list[Any]:
    chosen = screen.study.view.reach.rivals
    boxes = {
        name: checkbox(
            html.Span([stroke(screen, rival_style(name, None)), rival.label], className="check"),
            name in chosen,
            do(tracks.overlay_reach_rival, name=name),
            rival.meaning,
            f"rival-{name}",
        )
        for name, rival in RIVALS.items()
    }
    shown = [box for name, box in boxes.items() if name in chosen or not screen.session.presenting]
    others = [box for box in boxes.values() if box not in shown]
    more = menu("Add", others, "rivals", "Overlay a rival") if others else None
    return [row(html.H2("The paper's rivals"), more), html.Div(shown, className="rival-boxes")]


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
    name = text_box(reach.name, do(tracks.rename_reach, reach=reach.name), "The reach's name", name="reach-name")
    remove = icon_button("trash", "Remove this reach", do(tracks.remove_reach, reach=reach.name), name="remove-reach")
    rows: list[Any] = []
    for index, flash in enumerate(reach.flashes):
        which = {"reach": reach.name, "index": index}
        context = [html.I(className=f"glimpse {SIDES[reach.side_of(flash)]}"), flash.context]
        place = text_box(flash.at_cm, do(tracks.move_reach_flash, **which), "Place of the flash", name="flash-cm")
        rows.append(
            row(
                button(context, do(tracks.flip_reach_flash, **which), "Flip to the other context"),
                labelled("at", place, "cm"),
                icon_button("close", "Remove this flash", do(tracks.remove_reach_flash, **which)),
            )
        )
    nothing = note("No flashes: drag one onto the reach.")
    return [row(html.H2("Reach"), name, remove), *(rows or [nothing])]


def _layout() -> Any:
    key = html.Div([html.Span(name, className=name) for name in ("mixing", "switching")], className="key")
    plots = html.Div([region("reach-plots"), key], className="reach-plots")
    stage = html.Div([region("reach-tracks"), plots], className="reach-stage")
    side = [region(name, "card") for name in ("reach-observer", "reach-rivals", "reach-trials", "reach-inspector")]
    story = html.Div(html.P([html.B(_QUESTION), " ", _TASK]), className="story")
    main = html.Div([story, region("reach-toolbar"), stage], className="reach-bench")
    return html.Div([main, html.Aside(side, className="side")], className="one-reach with-side")


PAGE = Page(
    TITLES["reach"],
    _layout,
    {
        "reach-toolbar": _toolbar,
        "reach-tracks": tracks.tracks,
        "reach-plots": _plots,
        "reach-observer": observer,
        "reach-rivals": rivals,
        "reach-trials": trials,
        "reach-inspector": inspector,
    },
    live=("reach-tracks", "reach-plots"),
    report=lambda screen: reach_report(screen.study),
)
