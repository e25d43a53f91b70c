"""Sweeps: one model in one group, over a grid of one or two varied things.

Any of the model's parameters can vary, and so can the length and the rotation of each of the group's blocks.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from reachlab.models.errors import InputError, Place, explained
from reachlab.models.explore.scores import SCORES, Runs, Score, measured_block
from reachlab.models.fields import Array, Records
from reachlab.models.parameters import Parameter
from reachlab.models.progress import Progress, unreported
from reachlab.models.study.edits.places import changed, get, update
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import MAX_STEPS, Block, Group, Table, written_blocks
from reachlab.models.study.values import batch_of
from reachlab.models.study.view import Range
from reachlab.models.trials.schedule import schedule_of

if TYPE_CHECKING:
    import pandas as pd

MAX_CELLS = 1_000_000
MAX_TOTAL_STEPS = 500_000_000
"""Over all cells and runs."""
MAX_CURVE_STEPS = 5_000_000
_CHUNK_STEPS = 30_000
"""How much is simulated at a time: little enough to stay in the processor's cache."""


@dataclass(frozen=True)
class Varied:
    """One thing that a sweep can vary."""

    parameter: Parameter
    value: float | None
    """What it is now."""
    place: Place = ()
    """Of its block within the group; empty for a model's parameter."""

    @property
    def name(self) -> str:
        return self.parameter.name

    @property
    def words(self) -> str:
        name = self.name.replace("block", "block ") if self.place else self.name
        return f"{name.replace('_', ' ')} {self.parameter.symbol}".strip()

    @property
    def label(self) -> str:
        return f"{self.words} ({self.parameter.unit})" if self.parameter.unit else self.words

    def logarithmic(self, values: Array) -> bool:
        return self.parameter.scale == "log" and bool(values.min() > 0)

    def ends(self, given: Range) -> tuple[float, float]:
        low, high = self.parameter.span
        return low if given.low is None else given.low, high if given.high is None else given.high

    def values(self, given: Range, count: int) -> Array:
        """Evenly spaced on the parameter's own scale; whole numbers are rounded, and may be too few for `count`."""
        parameter, count = self.parameter, given.count or count
        with explained(self.name):
            low, high = sorted(parameter.check_array(self.ends(given)))
            if low == high:
                raise InputError(f"the range starts and ends at {low:g}; give two different values")
        if parameter.scale in ("count", "switch"):
            return np.linspace(low, high, min(count, int(high - low) + 1)).round()
        spaced = (np.geomspace if self.logarithmic(np.array(low)) else np.linspace)(low, high, count)
        return np.array([float(f"{value:.12g}") for value in spaced]).clip(low, high)


def variables_of(model: Model, group: Group | None) -> dict[str, Varied]:
    found = [Varied(parameter, model.parameters[parameter.name]) for parameter in model.learner.offered]
    paradigm = model.paradigm
    for number, (place, block) in enumerate(written_blocks(group.sequence if group else ()), 1):
        if isinstance(block, Table):  # it has no one length or rotation to vary
            continue
        steps = Parameter(
            f"block{number}_steps", "", "Its length", 1, 1, MAX_STEPS, scale="count",
            usual=(max(block.steps // 5, 1), min(max(2 * block.steps, 10), MAX_STEPS)),
        )  # fmt: skip
        angle = Parameter(
            f"block{number}_{paradigm.perturbation_column}", "", f"Its {paradigm.perturbation}", 0.0, -180, 180, "°",
            usual=(-60, 60),
        ).within(paradigm)  # fmt: skip
        found += [Varied(steps, block.steps, place), Varied(angle, getattr(block, _angle_of(block)), place)]
    return {variable.name: variable for variable in found}


def with_blocks_set(group: Group, values: Mapping[Varied, float]) -> Group:
    for variable, value in values.items():
        if variable.place:
            key = "steps" if variable.parameter.scale == "count" else _angle_of(get(group, variable.place))
            group = update(group, variable.place, partial(changed, **{key: value}))
    return group


def _angle_of(block: Block) -> str:
    """The field that sets what the participant sees: a clamp's angle, a ramp's end, or else the rotation."""
    return "clamp" if block.feedback == "clamp" else "rotation" if block.rotation_to is None else "rotation_to"


@dataclass(frozen=True, eq=False)
class Grid:
    """What is to be swept. A grid that is too large, or makes no sense, is refused."""

    experiment: Experiment
    """It gives the seed, and the trials in a step."""
    group: Group
    model: Model
    """With the group's own values."""
    axes: Mapping[Varied, Array]
    measure_name: str
    block: int
    """The number of the measured block, from 1 as the blocks are written."""

    def __post_init__(self) -> None:
        _check(self)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.axes.values()))

    @property
    def measure(self) -> Score:
        return SCORES[self.measure_name]


@dataclass(frozen=True, eq=False)
class Sweep:
    grid: Grid
    scores: Array
    """The measure, in the grid's shape."""
    curves: list[dict[str, Array]]
    """The error and the prediction for each value, where one thing is varied."""
    runs: int | None = None
    """The runs in each cell, if those of a learner that samples were limited."""


def run_sweep(grid: Grid, report: Progress = unreported, runs: int | None = None) -> Sweep:
    """Simulate and measure every cell. `runs` limits the runs of a learner that samples, for a quick first picture."""
    learner, scores = grid.model.learner, np.empty(grid.shape)
    curves: list[dict[str, Array]] = []
    done = 0
    for group, cells, records in _by_group(grid):
        schedule = schedule_of(grid.experiment.stepped(group))
        _, index = measured_block(group, grid.measure, grid.block)
        if runs:
            records["runs"] = np.minimum(records["runs"], runs)
        # A measure may run groups of its own, so a short one counts as 100 steps.
        cost = max(len(schedule), 100) * (10 * int(records["runs"].max()) if learner.samples else 1)
        for start in range(0, len(cells), size := max(_CHUNK_STEPS // cost, 1)):
            batch = Runs(learner, schedule, records[start : start + size], grid.experiment.seed)
            scores.flat[cells[start : start + size]] = grid.measure.score(batch, index)
            if scores.ndim == 1:
                pairs = zip(batch.result["error"], batch.result["prediction"], strict=True)
                curves += [{"error": error.copy(), "prediction": prediction.copy()} for error, prediction in pairs]
            done += len(batch.records)
            report(done / scores.size)
    return Sweep(grid, scores, curves, runs)


def table_of(found: Sweep, curves: bool = True) -> "pd.DataFrame":
    """A row for each value and step, if there are curves and they are wanted; otherwise one for each cell."""
    return _curve_table(found) if curves and found.curves else _score_table(found)


def _score_table(found: Sweep) -> "pd.DataFrame":
    grid = found.grid
    cells = np.meshgrid(*grid.axes.values(), indexing="ij")
    return _table(grid, [each.ravel() for each in cells], {grid.measure_name: found.scores.ravel()})


def _curve_table(found: Sweep) -> "pd.DataFrame":
    (values,), lengths = found.grid.axes.values(), [len(curve["error"]) for curve in found.curves]
    columns = {"step": np.concatenate([np.arange(1, length + 1) for length in lengths])}
    columns |= {name: np.concatenate([curve[name] for curve in found.curves]) for name in found.curves[0]}
    columns[found.grid.measure_name] = np.repeat(found.scores, lengths)
    return _table(found.grid, [np.repeat(values, lengths)], columns)


def _table(grid: Grid, values: list[Array], results: Mapping[str, Any]) -> "pd.DataFrame":
    import pandas as pd

    varied = {
        variable.name: each.astype(int) if variable.parameter.scale in ("count", "switch") else each
        for variable, each in zip(grid.axes, values, strict=True)
    }
    return pd.DataFrame({"group": grid.group.name, "model": grid.model.label, **varied, **results})


def _by_group(grid: Grid) -> Iterator[tuple[Group, Any, Records]]:
    """Each group that the varied blocks make, with the flat indices of its cells and their parameters."""
    mesh = dict(zip(grid.axes, np.meshgrid(*grid.axes.values(), indexing="ij", sparse=True), strict=True))
    records = batch_of(grid.model, {variable.name: values for variable, values in mesh.items() if not variable.place})
    records, cells = np.broadcast_to(records, grid.shape), np.arange(np.prod(grid.shape)).reshape(grid.shape)
    choices: list[Any] = [range(len(v)) if variable.place else [slice(None)] for variable, v in grid.axes.items()]
    for at in product(*choices):
        chosen = {
            variable: float(grid.axes[variable][i]) for variable, i in zip(grid.axes, at, strict=True) if variable.place
        }
        yield with_blocks_set(grid.group, chosen), cells[at].flatten(), records[at].flatten()


def _check(grid: Grid) -> None:
    group, axes = grid.group, grid.axes
    if not grid.measure.of_a_block and any(variable.place for variable in axes):
        raise InputError(f"the {grid.measure.label} does not depend on this group's blocks; vary parameters instead")
    derived = {variable.parameter.overridden_by: variable.name for variable in axes}
    for variable in axes:
        if variable.name in derived:
            raise InputError(f"{variable.name} sets {derived[variable.name]}, so the two cannot be varied together")

    cells, longest = int(np.prod(grid.shape)), with_blocks_set(group, {t: v.max() for t, v in axes.items()}).steps
    runs = next((v.max() for t, v in axes.items() if t.name == "runs"), grid.model.parameters.get("runs") or 1)
    limits = [
        (cells, MAX_CELLS, "cells"),
        (cells * longest * int(runs), MAX_TOTAL_STEPS, "steps over all cells and runs"),
    ]
    if len(axes) == 1:
        limits.append((cells * longest, MAX_CURVE_STEPS, "steps over all curves"))
    for count, limit, what in limits:
        if count > limit:
            raise InputError(f"this sweep has {count:,} {what}; the limit is {limit:,}")
