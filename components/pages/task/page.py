"""The page on which you do the selected lane yourself, and your reaches arrive over the learners' predictions."""

from dataclasses import replace
from typing import Any

import numpy as np

from reachlab.components import html
from reachlab.components.figures.curves import curves_figure
from reachlab.components.figures.description import Figure, Series, Style
from reachlab.components.figures.identity import hue_of
from reachlab.components.figures.printed_curves import curves_report
from reachlab.components.figures.scales import y_span
from reachlab.components.figures.screen import to_plotly
from reachlab.components.figures.task_sketch import Part, sketch_of, sketch_svg
from reachlab.components.runtime.documents import show_page
from reachlab.components.runtime.gestures import do, set_value
from reachlab.components.runtime.page import TITLES, Page, Screen
from reachlab.components.runtime.solver import solver_of, whole
from reachlab.components.widgets.controls import button, choice, icon, select
from reachlab.components.widgets.frames import alert, note, region
from reachlab.components.widgets.native import Drawing, Reaching
from reachlab.models.errors import InputError
from reachlab.models.numerals import counted
from reachlab.models.study.edits.places import changed
from reachlab.models.study.study import Study
from reachlab.models.study.view import View
from reachlab.models.task.shortening import is_long, shortened

_SCATTER = 15
"""The degrees by which the plot reaches past its curves, to hold a person's reaches."""


def _lane(study: Study) -> Study:
    """The selected lane alone, with its own colour, as the plot is to show it."""
    group, view = study.selected_group, study.view
    hues = {group.name: hue_of(study, group.name) or 0} if group else {}
    shown = View(panels=("hand",), result_panels=(), hues=hues, dashes=view.dashes, hidden_lines=view.hidden_lines)
    return changed(study, groups=(group,) if group else (), view=shown, scenes=())


def _to_do(study: Study) -> Study:
    return _lane(study) if study.view.task_in_full else shortened(_lane(study))


def head(screen: Screen) -> list[Any]:
    study, lane = screen.study, _lane(screen.study)
    page, title = ("reach", "One reach") if study.reaches and not study.groups else ("workbench", "Workbench")
    parts = [button([icon("left"), title], do(show_page, page=page), kind="quiet", name="leave-task")]
    if group := study.selected_group:
        names = {each.name: each.name for each in study.visible_groups}
        parts.append(select(names, group.name, do(set_value, place=["view", "group"]), "The lane", "task-lane"))
    sketch = screen.once(_sketch)
    if sketch and study.groups:
        ways, change = {False: "Do it", True: "In pictures"}, do(set_value, place=["view", "task_sketched"])
        parts.append(choice(ways, study.view.task_sketched, change, "Do the task, or show it", "task-sketched"))
    if is_long(lane) and not study.view.task_sketched:
        brief, whole = (counted(e.groups[0].steps * e.trials_per_step, "reach") for e in (shortened(lane), lane))
        versions = {False: f"Short version: {brief}", True: f"In full: {whole}"}
        change = do(set_value, place=["view", "task_in_full"])
        parts.append(choice(versions, study.view.task_in_full, change, "How much of the lane to do", "task-in-full"))
    return parts


def _sketch(screen: Screen) -> list[Part]:
    return sketch_of(screen.study, screen.once(solver_of))


def stage(screen: Screen) -> Any:
    from reachlab.components.export.task_file import task_document
    from reachlab.models.task.layout import left_out, task_of

    if screen.study.view.task_sketched and (sketch := screen.once(_sketch)):
        return Drawing(markup=sketch_svg(sketch, screen.look().theme), className="task-pictures")
    lane = _to_do(screen.study)
    try:
        task = task_document(task_of(lane))
    except InputError as error:
        return alert(error.cause, "task-refused")
    drawn = to_plotly(_figure(screen, lane), screen.look(font=screen.look().font * 1.1, height=900))
    return [Reaching(task=task, figure=drawn), note(unshown) if (unshown := left_out(lane)) else None]


def _figure(screen: Screen, lane: Study) -> Figure:
    """The workbench's plot of the hand angle, with a place for each reach. The browser fills those in."""
    figure = curves_figure(lane, screen.once(solver_of))
    (panel,), per_step = figure.panels, lane.trials_per_step
    x = (np.arange(lane.groups[0].steps * per_step) + 0.5) / per_step + 0.5
    meta = {"group": lane.groups[0].name, "model": "you", "signal": "hand_angle"}
    yours = Series("Your reaches", x, np.full(len(x), np.nan), Style(), "points", meta=meta)
    low, high = y_span(panel)
    y = replace(panel.y, span=(low - _SCATTER, high + _SCATTER))
    marks = tuple(mark for mark in panel.marks if mark.kind != "highlight")
    shown = replace(panel, series=(*panel.series, yours), y=y, marks=marks)
    return replace(figure, panels=(shown,))


def _layout() -> Any:
    return html.Div([region("task-head", "row"), region("task-stage")], className="trying")


PAGE = Page(
    TITLES["task"],
    _layout,
    {"task-head": head, "task-stage": stage},
    report=lambda screen: curves_report(_to_do(screen.study), whole),
)
