"""A sweep's figure: a fan of curves beside their measure, or a heat map."""

import math
from dataclasses import replace

import numpy as np

from reachlab.components.figures.description import LOG_NOTE, ZERO, Axis, Figure, Heatmap, Mark, Panel, Series, Style
from reachlab.components.figures.item_words import the_model
from reachlab.components.figures.timeline import broken, step_word, trial_label
from reachlab.models.explore.api import grid_of
from reachlab.models.explore.grids import Grid, Sweep, Varied, run_sweep, with_blocks_set
from reachlab.models.fields import Array
from reachlab.models.numerals import significant
from reachlab.models.study.edits.learners import in_effect
from reachlab.models.study.study import Study
from reachlab.models.trials.schedule import schedule_of

SIGNALS = {"error": "error", "prediction": "adaptation"}
_LEGEND_ENTRIES = 7
_MAX_RULES = 40


def sweep_figure(study: Study, found: Sweep | None = None) -> Figure:
    """The figure of the study's sweep, which is run unless it is given as `found`."""
    found = found or run_sweep(grid_of(study))
    grid, varied = found.grid, " and ".join(_range_words(*axis) for axis in found.grid.axes.items())
    caption = f"{the_model(grid.model.title).replace('t', 'T', 1)}, simulated over {varied}."
    panels = (_fan(study, found), _trend(study, found)) if found.curves else (_map(study, found),)
    figure = Figure("Sweep", panels, study, caption=caption, swept=[variable.name for variable in grid.axes])
    # A measure that brings its own groups may depend on a parameter that the study's group does not.
    return figure if grid.measure.of_a_block else replace(figure, mattering={grid.model.label: grid.model.parameters})


def nearest_cell(grid: Grid, point: tuple[float, ...]) -> tuple[int, ...]:
    """The cell at a place on the figure's axes."""
    axes = zip(grid.axes.items(), point, strict=False)
    return tuple(int(np.abs(_positions(variable, values) - at).argmin()) for (variable, values), at in axes)


def _fan(study: Study, found: Sweep) -> Panel:
    grid, signal = found.grid, study.view.explore.signal
    ((variable, values),) = grid.axes.items()
    named = set(np.linspace(0, len(values) - 1, _LEGEND_ENTRIES).round())
    schedules = [schedule_of(with_blocks_set(grid.group, {variable: value})) for value in values]
    series = []
    for index, (value, curve, schedule) in enumerate(zip(values, found.curves, schedules, strict=True)):
        label = setting(variable, value) if index in named else ""
        meta = _meta(grid, signal) | {variable.name: f"{value:.12g}"}
        line = Series(label, np.arange(1.0, len(schedule) + 1), curve[signal], _style(index, values), meta=meta)
        series.append(broken(line, schedule))
    common = np.intersect1d(schedules[0].edges[1:-1], schedules[-1].edges[1:-1])
    rules = [Mark(edge + 0.5, meaning="Faint vertical lines part the blocks.") for edge in common]
    x = Axis(trial_label(study), (0.5, max(map(len, schedules)) + 0.5))
    marks = (*(rules if len(rules) <= _MAX_RULES else ()), ZERO)
    caption = f"The {SIGNALS[signal]} on each {step_word(study)}, with a curve for each value."
    return Panel("fan", x, Axis(study.paradigm.axis(SIGNALS[signal])), tuple(series), marks=marks, caption=caption)


def _trend(study: Study, found: Sweep) -> Panel:
    grid = found.grid
    ((variable, values),) = grid.axes.items()
    x, meta = _positions(variable, values), _meta(grid, grid.measure_name)
    dots = (
        Series("", x[i : i + 1], found.scores[i : i + 1], _style(i, values), "points", meta=meta) for i in range(len(x))
    )
    series = (Series("", x, found.scores, Style(emphasis="ghost")), *dots)
    marks: tuple[Mark, ...] = ()
    if (own := _own_place(grid, variable)) is not None:
        label = setting(variable, _own_value(grid, variable) or 0.0)
        marks = (
            Mark(own, None, label, "dashed", meaning=f"The dashed vertical line is the reference value, {label}."),
        )
    y = Axis(grid.group.paradigm.axis(_measure_words(grid)))
    return Panel("measure", _axis(variable, values), y, series, marks=marks, caption=_measure_caption(study, found))


def _map(study: Study, found: Sweep) -> Panel:
    grid = found.grid
    centres = [_positions(*axis) for axis in grid.axes.items()]
    x, y = (np.linspace(each[0], each[-1], len(each)) for each in centres)  # evenly, even where values were rounded
    diverging = grid.measure.diverging and (found.scores < 0).any() and (found.scores > 0).any()
    columns, rows = grid.axes.values()
    heatmap = Heatmap(
        x, y, found.scores.T, grid.group.paradigm.axis(_measure_words(grid)), bool(diverging), (columns, rows)
    )
    here = [_own_place(grid, variable) for variable in grid.axes]
    label = ", ".join(setting(variable, _own_value(grid, variable) or 0.0) for variable in grid.axes)
    own = Series(
        label,
        np.array(here[:1]),
        np.array(here[1:]),
        Style(None if diverging else 1, emphasis="strong"),
        "points",
        meta=_meta(grid, "reference"),
    )
    across, up = (_axis(*axis) for axis in grid.axes.items())
    panel = Panel("map", across, up, heatmap=heatmap, caption=_measure_caption(study, found))
    return panel if None in here else replace(panel, series=(own,), remarks=(f"The dot is the reference, {label}.",))


def _positions(variable: Varied, values: Array) -> Array:
    return np.log10(values) if variable.logarithmic(values) else values


def _own_value(grid: Grid, variable: Varied) -> float | None:
    return variable.value if variable.place else in_effect(grid.model)[variable.name]


def _own_place(grid: Grid, variable: Varied) -> float | None:
    """Where the study's own value lies, if within the sweep."""
    values, value = grid.axes[variable], _own_value(grid, variable)
    if value is None or not values.min() <= value <= values.max():
        return None
    return math.log10(value) if variable.logarithmic(values) else float(value)


def _axis(variable: Varied, values: Array) -> Axis:
    if variable.parameter.scale == "switch":
        return Axis(variable.label, ticks=((0, "off"), (1, "on")))
    if not variable.logarithmic(values):
        return Axis(variable.label)
    low, high = float(values.min()), float(values.max())
    factors = (1,) if high / low > 300 else (1, 2, 5)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    ticks = [tick for power in powers for factor in factors if low <= (tick := float(f"{factor}e{power}")) <= high]
    ticks = ticks[:: math.ceil(len(ticks) / 8)] if len(ticks) > 1 else [low, high]
    return Axis(variable.label + LOG_NOTE, ticks=tuple((math.log10(tick), f"{tick:.4g}") for tick in ticks), log=True)


def setting(variable: Varied, value: float, full: bool = False) -> str:
    """One value in a few characters, or in `full` with the name of what it sets."""
    if variable.parameter.scale == "switch":
        return f"{variable.words} {'on' if value else 'off'}"
    text = f"{value:,.0f}" if abs(value) >= 1000 else significant(value)
    if full:
        return f"{variable.words} = {text}"
    if variable.place:
        unit = "steps" if variable.parameter.scale == "count" else variable.parameter.unit
        return f"{text} {unit}" if unit[:1].isalpha() else text + unit
    return f"{variable.parameter.symbol or variable.words} = {text}"


def _style(index: int, values: Array) -> Style:
    return Style(level=index / max(len(values) - 1, 1))


def _measure_words(grid: Grid) -> str:
    return grid.measure.label + f", block\N{NO-BREAK SPACE}{grid.block}" * grid.measure.of_a_block


def _measure_caption(study: Study, found: Sweep) -> str:
    """What is measured, and where it is lowest and highest."""
    grid, scores = found.grid, found.scores
    meaning = grid.measure.meaning.replace(" steps", f" {step_word(study)}s")
    block = f" in block {grid.block}" * grid.measure.of_a_block
    told = f"The {grid.measure.label}{block}: {meaning[0].lower()}{meaning[1:]}"
    if not np.isfinite(scores).any():
        return told

    def at(index: np.intp) -> str:
        cell = np.unravel_index(index, scores.shape)
        values = (setting(variable, own[place]) for (variable, own), place in zip(grid.axes.items(), cell, strict=True))
        return f"{grid.group.paradigm.amount(scores[cell])} at {' and '.join(values)}"

    return f"{told} It runs from {at(np.nanargmin(scores))} to {at(np.nanargmax(scores))}."


def _range_words(variable: Varied, values: Array) -> str:
    if variable.parameter.scale == "switch":
        return f"{variable.words} off and on"
    return f"{len(values)} values of {variable.words} from {values[0]:.6g} to {values[-1]:.6g}".replace(" -", " −")


def _meta(grid: Grid, signal: str) -> dict[str, str]:
    return {"group": grid.group.name, "model": grid.model.label, "signal": signal}
