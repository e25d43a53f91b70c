"""The Explore page: sweeps and simulated cohorts of the selected group and model."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from dash import html

from reachlab.components.figures.cohort import cohort_figure
from reachlab.components.figures.description import Figure
from reachlab.components.figures.sweep import SIGNALS, nearest_cell, setting, sweep_figure
from reachlab.components.figures.timeline import describe
from reachlab.components.pages.workbench.learners import learner_panel
from reachlab.components.shell import jobs, locker
from reachlab.components.shell.gestures import Gesture, do, gesture, set_value
from reachlab.components.shell.page import Page, Screen
from reachlab.components.shell.session import Session
from reachlab.components.widgets.controls import button, choice, select, text_box
from reachlab.components.widgets.layout import labelled, plot, progress, region, row
from reachlab.models.edits import changed, put
from reachlab.models.errors import InputError
from reachlab.models.study import Study
from reachlab.models.trials.cohorts import cohorts_of, data_table
from reachlab.models.trials.compiling import prepare
from reachlab.models.trials.scores import MEASURES
from reachlab.models.trials.sweeps import Grid, Sweep, applied, grid_of, ranges_of, run_sweep, table_of, usual_count
from reachlab.models.trials.targets import Target, targets_of, written_blocks
from reachlab.models.views.explore import Range

_SLOT = "explore"
_VIEW = ["view", "explore"]
_MODES = {"fan": "Fan of curves", "map": "Heat map", "cohort": "Cohort"}
_UNWATCHED_SECONDS = 5
_MAX_BLOCKS = 100
"""How many a menu lists."""


@dataclass(frozen=True)
class _Task:
    """The work behind what the view shows."""

    request: Hashable
    work: Callable[[jobs.Job], Any]
    grid: Grid | None = None

    def figure(self, study: Study, result: Any) -> Figure:
        return sweep_figure(study, replace(result, grid=self.grid)) if self.grid else cohort_figure(study, result)


def _task_of(study: Study) -> _Task:
    view, model = study.view.explore, study.selected_model
    if view.mode == "cohort":

        def simulate(job: jobs.Job) -> Any:
            prepare(model.learner)
            return cohorts_of(study, _reporter(job))

        return _Task((study.groups, study.view.hidden_groups, model, view.population, study.seed), simulate)

    grid = grid_of(study)

    def sweep(job: jobs.Job) -> Sweep:
        prepare(model.learner)
        # A learner that samples gives a rough picture first, at a third more work in all.
        runs = int(model.parameters["runs"] or 1) if model.learner.samples else 1
        for fewer in sorted({runs // 4**power for power in range(1, 8)} - {0}):
            job.result = run_sweep(grid, _reporter(job), fewer)
        return run_sweep(grid, _reporter(job))

    # The varied values are no part of the request, so that applying a cell does not start the sweep again.
    corner = applied(grid, (0,) * len(grid.axes))
    axes = [(target.name, values.tobytes()) for target, values in grid.axes.items()]
    request = (corner.selected_group, corner.selected_model, *axes, view.measure, grid.block, study.seed)
    return _Task(request, sweep, grid)


def _reporter(job: jobs.Job) -> Callable[[float], None]:
    def report(share: float) -> None:
        job.report(share)
        while time.monotonic() - job.watched > _UNWATCHED_SECONDS:  # the work rests while the user is elsewhere
            time.sleep(0.2)
            job.report(share)

    return report


def _finished(session: Session) -> tuple[_Task, Any]:
    """The task with its whole result, for a file."""
    task, job = _task_of(session.study), jobs.find(session.tab, _SLOT)
    if job and job.request == task.request and not job.cancelled:
        if not job.finished.wait(2):
            raise InputError("this is still being simulated; try again once it is complete")
        if job.error:
            raise InputError(job.error)
        return task, job.result
    return task, task.work(jobs.Job(task.request, watched=float("inf")))


@dataclass(frozen=True)
class _Shown:
    task: _Task | None = None
    job: jobs.Job | None = None
    problem: str | None = None


def _shown(screen: Screen) -> _Shown:
    try:
        task = _task_of(screen.study)
    except InputError as error:
        jobs.cancel(screen.session.tab, _SLOT)
        return _Shown(problem=str(error))
    job = jobs.watch(screen, _SLOT, task.request, task.work)
    return _Shown(task, job, job.error)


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
    for target, given in ranges_of(study).items():
        target.values(given, 2)  # refuses a value that is out of range
    return session.with_study(study)


@gesture
def set_measured_block(session: Session, value: str) -> Session:
    return session.put([*_VIEW, "block"], value or None)


@gesture
def apply_cell(session: Session, x: float, y: float = 0, panel: str = "map") -> Session:
    """A click on the heat map, on the measure beside the fan, or on one of the fan's curves."""
    grid = grid_of(session.study)
    if panel != "fan":
        return apply_values(session, nearest_cell(grid, (x, y)))
    signal, step = session.study.view.explore.signal, round(x) - 1
    job = jobs.find(session.tab, _SLOT)
    curves = job.result.curves if job and isinstance(job.result, Sweep) else []
    gaps = [abs(curve[signal][step] - y) if step < len(curve[signal]) else np.inf for curve in curves]
    return apply_values(session, (int(np.argmin(gaps)),)) if len(gaps) == grid.shape[0] else session


@gesture
def apply_values(session: Session, cell: tuple[int, ...]) -> Session:
    grid = grid_of(session.study)
    # A block's usual range follows its length, so the ranges are written out to keep the picture still.
    ranges = {
        axis: given if not target.place else changed(given, **_ends(target, given))
        for axis, (target, given) in zip("xy", ranges_of(session.study).items(), strict=False)
    }
    study = put(applied(grid, tuple(cell)), _VIEW, changed(session.study.view.explore, **ranges))
    return session.with_study(study).with_notice(f"Set {_cell_text(grid, cell)}.")


@gesture
def save_explored(session: Session) -> Session:
    from reachlab.components.export.spreadsheet import as_csv

    task, result = _finished(session)
    if task.grid:
        return locker.download(session, as_csv(table_of(replace(result, grid=task.grid))), "sweep.csv")
    return locker.download(session, as_csv(data_table(result)), "simulated-cohort.csv")


def _figure(session: Session) -> Figure:
    task, result = _finished(session)
    return task.figure(session.study, result)


def _ends(target: Target, given: Range) -> dict[str, float]:
    return dict(zip(("low", "high"), target.ends(given), strict=True))


def _cell_text(grid: Grid, cell: tuple[int, ...]) -> str:
    return ", ".join(
        setting(target, values[i], full=True) for (target, values), i in zip(grid.axes.items(), cell, strict=True)
    )


def _setter(*place: str) -> Gesture:
    return do(set_value, place=[*_VIEW, *place])


def _head(screen: Screen) -> list[Any]:
    study, mode = screen.study, screen.study.view.explore.mode
    parts = [choice(_MODES, mode, _setter("mode"), "What to explore", "explore-mode")]
    if (group := study.selected_group) and mode != "cohort":
        names = {each.name: each.name for each in study.visible_groups}
        parts.append(select(names, group.name, do(set_value, place=["view", "group"]), "Group", "explore-group"))
        sequence = " · ".join(describe(item) for item in group.sequence[:12]) + " · …" * (len(group.sequence) > 12)
        parts.append(html.Span(sequence, className="quiet sequence", title=sequence))
    label, tip = ("Save data", "A row for each participant and step") if mode == "cohort" else ("Save table", "As CSV")
    return [*parts, button(label, do(save_explored), tip, name="explore-save")]


def _plot(screen: Screen) -> Any:
    shown = screen.once(_shown)
    if shown.problem:
        return html.P(f"{shown.problem[0].upper()}{shown.problem[1:]}.", className="quiet empty", role="status")
    if not shown.task or not shown.job or shown.job.result is None:
        return None
    figure = shown.task.figure(screen.study, shown.job.result)
    return plot(
        screen, figure, click=do(apply_cell) if shown.task.grid else None, width=860, font=screen.look().font * 1.08
    )


def _foot(screen: Screen) -> Any:
    shown = screen.once(_shown)
    if shown.problem or not shown.task or not shown.job:
        return None
    grid, result = shown.task.grid, shown.job.result
    if not shown.job.done:
        so_far = (
            f"Mean of {result.runs} run{'s' * (result.runs > 1)} so far"
            if isinstance(result, Sweep) and result.runs
            else "Simulating"
        )
        return progress(shown.job.progress, so_far)
    if not grid:
        return html.Span("These participants are simulated, and their data file says so.", className="quiet")
    extremes = []
    for word, flat in (("Lowest", result.scores.argmin()), ("Highest", result.scores.argmax())):
        cell = [int(i) for i in np.unravel_index(flat, grid.shape)]
        text = f"{word}: {result.scores.flat[flat]:z.2f}°".replace("-", "−")
        extremes.append(
            button(text, do(apply_values, cell=cell), f"Set {_cell_text(grid, tuple(cell))}", name=word.lower())
        )
    what = "cell" if len(grid.axes) == 2 else "curve or a dot"
    return [html.Span(f"Click a {what} to apply it.", className="quiet"), *extremes]


def _settings(screen: Screen) -> list[Any]:
    study, view = screen.study, screen.study.view.explore
    if view.mode == "cohort":
        return _cohort_settings(study)
    titles = ("Across", "Up") if view.mode == "map" else ("Vary",)
    parts = []
    for title, axis, (target, given) in zip(titles, "xy", ranges_of(study).items(), strict=False):
        parts += _range_rows(study, title, axis, target, given)
    if view.mode == "fan":
        parts.append(
            _field("Curves", choice(SIGNALS, view.signal, _setter("signal"), "What the curves show", "signal"))
        )
    labels, measure = {name: each.label for name, each in MEASURES.items()}, MEASURES[view.measure]
    parts.append(_field("Measure", select(labels, view.measure, _setter("measure"), "Measure", "measure")))
    if measure.suits and study.selected_group:
        blocks = {"": "the last block that suits it"} | {
            str(number): f"block {number}: {describe(block)}"
            for number, (_, block) in enumerate(written_blocks(study.selected_group.sequence), 1)
            if number <= _MAX_BLOCKS or number == view.block
        }
        chosen = str(view.block) if str(view.block) in blocks else ""
        parts.append(
            _field("In", select(blocks, chosen, do(set_measured_block), "The block that is measured", "measured"))
        )
    return [*parts, html.P(measure.meaning, className="quiet")]


def _range_rows(study: Study, title: str, axis: str, target: Target, given: Range) -> list[Any]:
    def box(key: str, value: float, label: str) -> Any:
        return text_box(value, do(set_range, axis=axis, key=key), label, name=f"{axis}-{key}")

    targets = list(targets_of(study.selected_model, study.selected_group).values())
    names = {each.name: each.words for each in [*targets[: 2 * _MAX_BLOCKS], target]}
    low, high = target.ends(given)
    return [
        _field(
            title,
            select(names, target.name, do(set_range, axis=axis, key="name"), target.parameter.meaning, f"{axis}-name"),
        ),
        _field(
            "",
            box("low", low, f"Lowest {target.label}"),
            labelled("to", box("high", high, f"Highest {target.label}"), target.parameter.unit),
            labelled("", box("count", given.count or usual_count(study), "Number of values"), "values"),
        ),
    ]


def _cohort_settings(study: Study) -> list[Any]:
    population = study.view.explore.population
    rows = (
        ("Participants", "participants", "in each group", "How many are simulated in each group"),
        (
            "Motor noise",
            "noise",
            "° SD on each step",
            "How far the hand strays from its aim; the error that this causes is learned from",
        ),
        (
            "Spread",
            "spread",
            "SD of log odds",
            "How much the parameters differ between people: 0.2 moves a small rate, or 1 − retention, by about 20%",
        ),
    )
    parts = [
        _field(title, labelled("", text_box(getattr(population, key), _setter("population", key), tip, name=key), unit))
        for title, key, unit, tip in rows
    ]
    seed = text_box(study.seed, do(set_value, place=["seed"]), "The same seed gives the same people", name="seed")
    another = button(
        "Draw again", do(set_value, place=["seed"], value=(study.seed + 1) % 2**32), "Take the next seed", name="reseed"
    )
    return [*parts, _field("Seed", seed, another)]


def _field(title: str, *controls: Any) -> Any:
    return row(html.Span(title, className="title"), *controls)


def _layout() -> Any:
    stage = [region("explore-head", "row"), region("explore-plot"), region("explore-foot", "row")]
    side = html.Aside([region("explore-settings", "card"), region("explore-learner", "card")], className="side")
    return html.Div([html.Div(stage, className="canvas"), side], className="explore with-side")


PAGE = Page(
    "Explore",
    _layout,
    {
        "explore-head": _head,
        "explore-plot": _plot,
        "explore-foot": _foot,
        "explore-settings": _settings,
        "explore-learner": learner_panel,
    },
    live=("explore-plot", "explore-foot"),
    figures=lambda session: {_MODES[session.study.view.explore.mode]: lambda: _figure(session)},
)
