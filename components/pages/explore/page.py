"""The Sweeps page: sweeps and simulated cohorts of the selected group and model, and the card that sets them up."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from reachlab.components import html
from reachlab.components.figures.timeline import item_label
from reachlab.components.pages.explore.report import explore_report
from reachlab.components.pages.explore.sweep_figure import SIGNALS, nearest_cell, setting
from reachlab.components.pages.explore.work import finished, progress_of, so_far
from reachlab.components.runtime import file_store
from reachlab.components.runtime.gestures import Gesture, do, gesture, set_value
from reachlab.components.runtime.page import TITLES, Page, Screen
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.controls import button, choice, select, text_box
from reachlab.components.widgets.frames import field, labelled, note, plot, progress, region
from reachlab.components.widgets.learner_panel import learner_panel
from reachlab.components.widgets.population import population_fields
from reachlab.models.explore.api import applied, grid_of, ranges_of, usual_count
from reachlab.models.explore.grids import Grid, Sweep, Varied, table_of, variables_of
from reachlab.models.explore.people import data_table
from reachlab.models.explore.scores import SCORES, measures_in
from reachlab.models.numerals import counted
from reachlab.models.study.edits.places import changed, put
from reachlab.models.study.sequence import written_blocks
from reachlab.models.study.study import Study
from reachlab.models.study.view import Range

_VIEW = ("view", "explore")
_MAX_BLOCKS = 100
"""How many a menu lists."""
_MODES = {"fan": "Fan of curves", "map": "Heat map", "cohort": "Cohort"}


def _head(screen: Screen) -> list[Any]:
    study, mode = screen.study, screen.study.view.explore.mode
    parts = [choice(_MODES, mode, _setter("mode"), "What to explore", "explore-mode")]
    if (group := study.selected_group) and mode != "cohort":
        names = {each.name: each.name for each in study.visible_groups}
        parts.append(select(names, group.name, do(set_value, place=["view", "group"]), "Group", "explore-group"))
        sequence = " · ".join(item_label(item, group.paradigm) for item in group.sequence[:12]) + (
            " · …" if group.sequence[12:] else ""
        )
        parts.append(html.Span(sequence, className="quiet sequence", title=sequence))
    label, tip = ("Save data", "A row for each participant and step") if mode == "cohort" else ("Save table", "As CSV")
    return [*parts, button(label, do(save_explored), tip, name="explore-save")]


def _plot(screen: Screen) -> Any:
    now = screen.once(progress_of)
    if now.problem:
        return html.P(now.problem, className="quiet empty", role="status")
    if not now.explored:
        return None
    click = do(apply_cell) if isinstance(now.explored.result, Sweep) else None
    drawn = plot(screen, now.explored.figure(), click=click, width=860, font=screen.look().font * 1.08)
    return html.Div(drawn, className="outdated" if now.explored.outdated else "", disable_n_clicks=True)


def _cell_text(grid: Grid, cell: Sequence[int]) -> str:
    chosen = zip(grid.axes.items(), cell, strict=True)
    return ", ".join(setting(target, values[index], full=True) for (target, values), index in chosen)


def _foot(screen: Screen) -> Any:
    now = screen.once(progress_of)
    result = now.explored.result if now.explored and not now.explored.outdated else None
    if now.problem:
        return None
    if now.share is not None:
        runs = result.runs if isinstance(result, Sweep) else None
        return progress(now.share, f"Refining: {counted(runs, 'run')} a cell so far" if runs else "Simulating")
    if not isinstance(result, Sweep):
        return html.Span("These participants are simulated, and their data file says so.", className="quiet")
    extremes, grid = [], result.grid
    if not np.isfinite(result.scores).any():
        return html.Span("The learner's equations are undefined at all of these values.", className="quiet")
    for word, flat in (("Lowest", np.nanargmin(result.scores)), ("Highest", np.nanargmax(result.scores))):
        cell = [int(index) for index in np.unravel_index(flat, grid.shape)]
        text, tip = (
            f"{word}: {grid.group.paradigm.amount(result.scores.flat[flat], 2)}",
            f"Set {_cell_text(grid, cell)}",
        )
        extremes.append(button(text, do(apply_values, cell=cell), tip, name=word.lower()))
    what = "cell" if len(grid.axes) == 2 else "curve or a dot"
    gaps = " Values at which the learner is undefined are left empty." if np.isnan(result.scores).any() else ""
    return [html.Span(f"Click a {what} to apply it.{gaps}", className="quiet"), *extremes]


@gesture
def apply_cell(session: Session, x: float, y: float, panel: str) -> Session:
    """A click on the heat map, on one of the fan's curves, or on the measure below them."""
    explored = so_far(session)
    if not explored or not isinstance(found := explored.result, Sweep):
        return session
    if panel != "fan":
        return apply_values(session, nearest_cell(found.grid, (x, y)))
    curves, step = (curve[session.study.view.explore.signal] for curve in found.curves), round(x) - 1
    gaps = [np.fmin(abs(curve[step] - y), np.inf) if step < len(curve) else np.inf for curve in curves]
    return apply_values(session, [min(reversed(range(len(gaps))), key=gaps.__getitem__)])  # of equals, the one on top


@gesture
def apply_values(session: Session, cell: Sequence[int]) -> Session:
    grid, explore = grid_of(session.study), session.study.view.explore
    # A block's usual range follows its length, so it is written out to keep the picture still.
    for axis, (target, given) in zip("xy", ranges_of(session.study).items(), strict=False):
        if target.place:
            low, high = target.ends(given)
            explore = changed(explore, **{axis: changed(given, low=low, high=high)})
    study = put(applied(session.study, grid, cell), _VIEW, explore)
    return session.with_study(study).with_notice(f"Set {_cell_text(grid, cell)}.")


@gesture
def save_explored(session: Session) -> Session:
    from reachlab.components.export.spreadsheet import as_csv

    result = finished(session, wait=False).result
    if isinstance(result, Sweep):
        return file_store.download(session, as_csv(table_of(result)), "sweep.csv")
    return file_store.download(session, as_csv(data_table(result)), "simulated-cohort.csv")


def settings(screen: Screen) -> list[Any]:
    study, view = screen.study, screen.study.view.explore
    if view.mode == "cohort":
        return population_fields(study)
    titles = ("Across", "Up") if view.mode == "map" else ("Vary",)
    parts = []
    for title, axis, (variable, given) in zip(titles, "xy", ranges_of(study).items(), strict=False):
        parts += _range_rows(study, title, axis, variable, given)
    if view.mode == "fan":
        parts.append(field("Curves", choice(SIGNALS, view.signal, _setter("signal"), "What the curves show", "signal")))
    labels, measure = {name: each.label for name, each in measures_in(study.paradigm).items()}, SCORES[view.measure]
    parts.append(field("Measure", select(labels, view.measure, _setter("measure"), "Measure", "measure")))
    if measure.of_a_block and study.selected_group:
        blocks = {"": "the last block that suits it"} | {
            str(number): f"block {number}: {item_label(block, study.paradigm)}"
            for number, (_, block) in enumerate(written_blocks(study.selected_group.sequence), 1)
            if number <= _MAX_BLOCKS or number == view.block
        }
        chosen = str(view.block) if str(view.block) in blocks else ""
        parts.append(
            field("In", select(blocks, chosen, do(set_measured_block), "The block that is measured", "measured"))
        )
    return [*parts, note(measure.meaning)]


def _range_rows(study: Study, title: str, axis: str, variable: Varied, given: Range) -> list[Any]:
    def box(key: str, value: float, label: str) -> Any:
        return text_box(value, do(set_range, axis=axis, key=key), label, name=f"{axis}-{key}")

    variables = list(variables_of(study.selected_model, study.selected_group).values())
    names = {each.name: each.words for each in [*variables[: 2 * _MAX_BLOCKS], variable]}
    low, high = variable.ends(given)
    return [
        field(
            title,
            select(
                names, variable.name, do(set_range, axis=axis, key="name"), variable.parameter.meaning, f"{axis}-name"
            ),
        ),
        field(
            "",
            box("low", low, f"Lowest {variable.label}"),
            labelled("to", box("high", high, f"Highest {variable.label}"), variable.parameter.unit),
            labelled("", box("count", given.count or usual_count(study), "Number of values"), "values"),
        ),
    ]


def _setter(*place: str) -> Gesture:
    return do(set_value, place=[*_VIEW, *place])


@gesture
def set_range(session: Session, axis: str, key: str, value: Any) -> Session:
    """Choosing another thing to vary takes its usual range; choosing the other axis's swaps the two."""
    explore = session.study.view.explore
    ranges = dict(zip("xy", ranges_of(session.study).values(), strict=False))
    if key == "name":
        swapped = {other: ranges[axis] for other in ranges if ranges[other].name == value}
        taken = next((each for each in ranges.values() if each.name == value), None)
        ranges |= swapped | {axis: taken or Range(name=value, count=ranges[axis].count)}
    else:
        ranges[axis] = changed(ranges[axis], **{key: None if value == "" else value})
    study = put(session.study, _VIEW, changed(explore, **ranges))
    for variable, given in ranges_of(study).items():
        variable.values(given, 2)  # refuses a value that is out of range
    return session.with_study(study)


@gesture
def set_measured_block(session: Session, value: str) -> Session:
    return session.put([*_VIEW, "block"], value or None)


def _layout() -> Any:
    stage = [region("explore-head", "row"), region("explore-plot"), region("explore-foot", "row")]
    side = html.Aside([region("explore-settings", "card"), region("explore-learner", "card")], className="side")
    return html.Div([html.Div(stage, className="canvas"), side], className="explore with-side")


PAGE = Page(
    TITLES["explore"],
    _layout,
    {
        "explore-head": _head,
        "explore-plot": _plot,
        "explore-foot": _foot,
        "explore-settings": settings,
        "explore-learner": learner_panel,
    },
    live=("explore-plot", "explore-foot"),
    report=lambda screen: explore_report(screen.study, lambda: finished(screen.session).result),
)
