"""The workbench's frame, and what fills it."""

from functools import partial
from typing import Any

from reachlab.components import html
from reachlab.components.figures.report import Report
from reachlab.components.pages.workbench import cautions, editing, inspector, lanes, panels, readout, why
from reachlab.components.pages.workbench.legends import legends
from reachlab.components.pages.workbench.palette import palette
from reachlab.components.pages.workbench.report import workbench_report
from reachlab.components.pages.workbench.small_multiples import small_multiples
from reachlab.components.runtime.gestures import do, on
from reachlab.components.runtime.page import TITLES, Overlay, Page, Region, Screen
from reachlab.components.runtime.solver import whole
from reachlab.components.widgets import learner_panel
from reachlab.components.widgets.controls import attributes, button, icon
from reachlab.components.widgets.frames import region
from reachlab.components.widgets.native import Field
from reachlab.models.presets import story_of


def _transport() -> html.Div:
    """Playback happens in the browser, so these controls make no gesture."""

    def control(action: str, tip: str) -> html.Button:
        extra = on(playback=action) | attributes(action, label=tip)
        return html.Button(className=f"quiet icon-button {action}", title=tip, **extra)

    stops = Field(type="checkbox", className="stops", defaultChecked=True, **attributes("stops"))
    return html.Div(
        [
            html.Div(
                [
                    control("back", "One step back (,)"),
                    control("play", "Play or pause (Space)"),
                    control("on", "One step on (.)"),
                ]
            ),
            Field(type="range", className="scrub", **attributes("scrub", label="Trials shown so far")),
            html.Label([stops, "Pause at blocks"], className="check", title="Stop before each block, to ask the room"),
        ],
        className="transport",
    )


def _layout() -> Any:
    add = button([icon("plus"), "Group"], do(editing.add_group), "Add a group", kind="quiet", name="add-group")
    stage = [
        lanes.frame(region("lanes")),
        html.Div([add, region("remark"), region("tools")], className="toolbar"),
        lanes.divider(),
        html.Div([region("plots"), region("legends")], className="panels"),
        region("cursor"),
    ]
    side = [
        region("inspector", "card"),
        region("learner", "card"),
        html.Div(
            [region("readout-tabs"), region("multiples"), region("blocks"), html.Div(className="why")],
            className="card readout",
        ),
    ]
    return html.Div(
        [
            html.Div(
                [
                    region("story", "story"),
                    region("palette", "palette"),
                    html.Div(stage, className="stage"),
                    _transport(),
                ],
                className="bench",
            ),
            html.Aside(side, className="side"),
        ],
        className="workbench with-side",
    )


def page_with(overlay: Overlay) -> Page:
    """The workbench. `overlay` adds the user's own data to its figure."""

    def report(screen: Screen) -> Report:
        found = workbench_report(screen.study, whole)
        return found.finished_by(lambda _, figure: overlay(screen, figure))

    shown = partial(panels.figure_of, overlay)
    regions: dict[str, Region] = {
        "story": _story,
        "palette": palette,
        "lanes": lanes.lanes,
        "remark": cautions.remark,
        "tools": panels.tools,
        "plots": partial(panels.plots, shown),
        "legends": partial(legends, shown),
        "cursor": why.cursor,
        "inspector": inspector.inspector,
        "learner": learner_panel.learner_panel,
        "readout-tabs": readout.tabs,
        "multiples": small_multiples,
        "blocks": readout.blocks,
    }
    return Page(
        TITLES["workbench"],
        _layout,
        regions,
        live=("plots", "cursor", "blocks"),
        report=report,
    )


def _story(screen: Screen) -> list[Any]:
    question, task = story_of(screen.study)
    return [html.P([html.B(question), " ", task], **attributes("story"))]
