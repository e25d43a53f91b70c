"""The One reach page: its frame, its toolbar and its plots."""

from dataclasses import replace
from typing import Any, get_args

from reachlab.components import html
from reachlab.components.figures.description import Axis, Panel
from reachlab.components.figures.reach import reach_figure, reach_report
from reachlab.components.figures.screen import to_plotly
from reachlab.components.pages.reach import editing, settings, tracks
from reachlab.components.runtime.gestures import do, on, set_value
from reachlab.components.runtime.page import TITLES, Page, Screen
from reachlab.components.widgets.controls import attributes, button, choice, icon, select
from reachlab.components.widgets.frames import region
from reachlab.components.widgets.native import Plot
from reachlab.models.observer.reaches import CONTEXTS
from reachlab.models.reach import edits
from reachlab.models.study.view import ExperimentName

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
        add = do(editing.add_reach_flash, context=context)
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
        button([icon("plus"), "Reach"], do(editing.add_reach), "Add a reach", kind="quiet", name="add-reach"),
        *([select(more, "", do(editing.bring_out_reach), "Show another reach", "other-reaches")] if others else []),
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
        "reach-observer": settings.observer,
        "reach-rivals": settings.rivals,
        "reach-trials": settings.trials,
        "reach-inspector": settings.inspector,
    },
    live=("reach-tracks", "reach-plots"),
    report=lambda screen: reach_report(screen.study),
)
