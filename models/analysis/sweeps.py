"""Sweeps: the selected model in the selected group, over a grid of one or two varied things."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from reachlab.models.analysis.exploring import Report, focused, unreported
from reachlab.models.analysis.scores import MEASURES, Batch, Measure, measured_block
from reachlab.models.analysis.sweep_axes import Target, targets_of, with_blocks_set, written_blocks
from reachlab.models.errors import InputError, explained, not_one_of, quoted
from reachlab.models.fields import Array, Records
from reachlab.models.study.batches import batch_of
from reachlab.models.study.edits.group_values import with_own_value
from reachlab.models.study.edits.learners import with_parameter
from reachlab.models.study.edits.places import changed, put
from reachlab.models.study.experiment import Model
from reachlab.models.study.group_values import model_in
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study
from reachlab.models.study.views.explore import Range
from reachlab.models.trials.schedule import schedule_of

if TYPE_CHECKING:
    import pandas as pd

MAX_CELLS = 1_000_000
MAX_STEPS = 500_000_000
"""Over all cells and runs."""
MAX_CURVE_STEPS = 5_000_000
_CHUNK_STEPS = 30_000
"""How much is simulated at a time: little enough to stay in the processor's cache."""


@dataclass(frozen=True, eq=False)
class Grid:
    """What is to be swept."""

    study: Study
    group: Group
    axes: Mapping[Target, Array]

    @cached_property
    def model(self) -> Model:
        return model_in(self.group, self.study.selected_model)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.axes.values()))

    @property
    def measure(self) -> Measure:
        return MEASURES[self.study.view.explore.measure]

    @cached_property
    def block(self) -> int:
        """The number of the measured block."""
        return measured_block(self.group, self.measure, self.study.view.explore.block)[0]


@dataclass(frozen=True, eq=False)
class Sweep:
    grid: Grid
    scores: Array
    """The measure, in the grid's shape."""
    curves: list[dict[str, Array]]
    """The error and the prediction for each value, where one thing is varied."""
    runs: int | None = None
    """Given while a learner that samples has had fewer runs than it asks for."""


def sweep(
    study: Study,
    *ranges: str,
    measure: str | None = None,
    block: int | None = None,
    model: str | Model | None = None,
    group: str | None = None,
    **values: Any,
) -> "pd.DataFrame":
    """A table of a sweep over one or two parameters, or a block's length or rotation (block2_steps, block2_rotation).

    Give each as a keyword with its values, or as text: "noise=1:9:50" is 50 values from 1 to 9, and "noise" its usual
    range. With neither, it is the sweep of the study's Explore page. Varying one thing gives a row for each value and
    step; with a `measure`, or two things, there is a row for each cell.
    """
    study = sweeping(study, *ranges, measure=measure, block=block, model=model, group=group)
    if values and ranges:
        raise InputError("give the values either as keywords or as text, not both")
    found = run_sweep(grid_over(study, values) if values else grid_of(study))
    return table_of(found, curves=measure is None)


def sweeping(
    study: Study,
    *ranges: str,
    measure: str | None = None,
    block: int | None = None,
    model: str | Model | None = None,
    group: str | None = None,
) -> Study:
    """The study with its Explore page on this sweep, so that its figure is the sweep's. Arguments are `sweep`'s."""
    study = focused(study, model, group)
    known = targets_of(study.selected_model, study.selected_group)
    given = [_range_in(text, known) for text in ranges]
    _targets_named(study, [str(each.name) for each in given])
    fields = dict(zip("xy", given, strict=False), measure=measure, block=block)
    fields["mode"] = {0: "map" if study.view.explore.mode == "map" else "fan", 1: "fan", 2: "map"}[len(given)]
    explore = changed(study.view.explore, **{key: value for key, value in fields.items() if value is not None})
    if block is not None:
        measured_block(_group_of(study), MEASURES[explore.measure], explore.block)
    return put(study, ["view", "explore"], explore)


def ranges_of(study: Study) -> dict[Target, Range]:
    """The view's one or two axes. One whose name means nothing here falls back on the model's first parameters."""
    view, targets = study.view.explore, targets_of(study.selected_model, study.selected_group)
    wanted = [view.x, view.y] if view.mode == "map" else [view.x]
    spare = (name for name in targets if name not in [each.name for each in wanted])
    found: dict[Target, Range] = {}
    for each in wanted:
        usable = each.name in targets and targets[each.name] not in found
        name = str(each.name) if usable else next(spare)
        found[targets[name]] = each if usable else Range(name=name, count=each.count)
    return found


def grid_of(study: Study) -> Grid:
    """The sweep that the study's view describes."""
    count = usual_count(study)
    return _checked(study, {target: target.values(given, count) for target, given in ranges_of(study).items()})


def usual_count(study: Study) -> int:
    return 6 if study.view.explore.mode != "map" or study.selected_model.learner.samples else 50


def grid_over(study: Study, values: Mapping[str, Any]) -> Grid:
    axes = {}
    for target in _targets_named(study, list(values)):
        with explained(target.name):
            axes[target] = target.parameter.check_array(values[target.name])
            if axes[target].ndim != 1 or not axes[target].size:
                raise InputError("give a flat list of values to sweep over")
    return _checked(study, axes)


def run_sweep(grid: Grid, report: Report = unreported, runs: int | None = None) -> Sweep:
    """`runs` caps those of a learner that samples, for a first impression."""
    learner, scores = grid.model.learner, np.empty(grid.shape)
    curves: list[dict[str, Array]] = []
    done = 0
    for group, cells, records in _by_group(grid):
        schedule, index = schedule_of(grid.study.stepped(group)), measured_block(group, grid.measure, grid.block)[1]
        if runs:
            records["runs"] = np.minimum(records["runs"], runs)
        # A measure may run groups of its own, so a short one counts as 100 steps.
        cost = max(len(schedule), 100) * (10 * int(records["runs"].max()) if learner.samples else 1)
        for start in range(0, len(cells), size := max(_CHUNK_STEPS // cost, 1)):
            batch = Batch(learner, schedule, records[start : start + size], grid.study.seed)
            scores.flat[cells[start : start + size]] = grid.measure.score(batch, index)
            if scores.ndim == 1:
                pairs = zip(batch.result["error"], batch.result["prediction"], strict=True)
                curves += [{"error": error.copy(), "prediction": prediction.copy()} for error, prediction in pairs]
            done += len(batch.records)
            report(done / scores.size)
    return Sweep(grid, scores, curves, runs)


def applied(grid: Grid, cell: Sequence[int]) -> Study:
    """The study with one cell's values set: in the group where it has its own, and otherwise in the model."""
    chosen = {target: float(values[i]) for (target, values), i in zip(grid.axes.items(), cell, strict=True)}
    index, lane = grid.study.models.index(grid.study.selected_model), grid.study.groups.index(grid.group)
    study = put(grid.study, ["groups", lane], with_blocks_set(grid.group, chosen))
    for target, value in chosen.items():
        if target.name in grid.group.parameters.get(grid.model.label, ()):
            study = with_own_value(study, lane, grid.model, target.name, value)
        elif not target.place:
            study = with_parameter(study, index, target.name, value)
    return study


def table_of(found: Sweep, curves: bool = True) -> "pd.DataFrame":
    """A row for each value and step, if there are curves and they are wanted; otherwise one for each cell."""
    return _curve_table(found) if curves and found.curves else _score_table(found)


def _score_table(found: Sweep) -> "pd.DataFrame":
    grid = found.grid
    cells = np.meshgrid(*grid.axes.values(), indexing="ij")
    return _table(grid, [each.ravel() for each in cells], {grid.study.view.explore.measure: found.scores.ravel()})


def _curve_table(found: Sweep) -> "pd.DataFrame":
    (values,), lengths = found.grid.axes.values(), [len(curve["error"]) for curve in found.curves]
    columns = {"step": np.concatenate([np.arange(1, length + 1) for length in lengths])}
    columns |= {name: np.concatenate([curve[name] for curve in found.curves]) for name in found.curves[0]}
    return _table(found.grid, [np.repeat(values, lengths)], columns)


def _table(grid: Grid, values: list[Array], results: Mapping[str, Any]) -> "pd.DataFrame":
    import pandas as pd

    varied = {
        target.name: each.astype(int) if target.parameter.scale in ("count", "switch") else each
        for target, each in zip(grid.axes, values, strict=True)
    }
    return pd.DataFrame({"group": grid.group.name, "model": grid.model.label, **varied, **results})


def _by_group(grid: Grid) -> Iterator[tuple[Group, Any, Records]]:
    """Each group that the varied blocks make, with the flat indices of its cells and their parameters."""
    mesh = dict(zip(grid.axes, np.meshgrid(*grid.axes.values(), indexing="ij", sparse=True), strict=True))
    records = batch_of(grid.model, {target.name: values for target, values in mesh.items() if not target.place})
    records, cells = np.broadcast_to(records, grid.shape), np.arange(np.prod(grid.shape)).reshape(grid.shape)
    choices: list[Any] = [range(len(v)) if target.place else [slice(None)] for target, v in grid.axes.items()]
    for at in product(*choices):
        chosen = {target: float(grid.axes[target][i]) for target, i in zip(grid.axes, at, strict=True) if target.place}
        yield with_blocks_set(grid.group, chosen), cells[at].flatten(), records[at].flatten()


def _checked(study: Study, axes: Mapping[Target, Array]) -> Grid:
    group = _group_of(study)
    if (study.view.explore.block or 0) > len(list(written_blocks(group.sequence))):
        study = put(study, ["view", "explore", "block"], None)  # chosen for another group
    grid = Grid(study, group, axes)
    if grid.measure.suits is None and any(target.place for target in axes):
        raise InputError(f"the {grid.measure.label} does not depend on this group's blocks; vary parameters instead")
    derived = {target.parameter.overridden_by: target.name for target in axes}
    for source in derived.keys() & {target.name for target in axes}:
        raise InputError(f"{source} sets {derived[source]}, so the two cannot be varied together")

    cells, longest = int(np.prod(grid.shape)), with_blocks_set(group, {t: v.max() for t, v in axes.items()}).steps
    runs = next((v.max() for t, v in axes.items() if t.name == "runs"), grid.model.parameters.get("runs") or 1)
    limits = [(cells, MAX_CELLS, "cells"), (cells * longest * int(runs), MAX_STEPS, "steps over all cells and runs")]
    for count, limit, what in limits + [(cells * longest, MAX_CURVE_STEPS, "steps over all curves")] * (len(axes) == 1):
        if count > limit:
            raise InputError(f"this sweep has {count:,} {what}; the limit is {limit:,}")
    return grid


def _group_of(study: Study) -> Group:
    if not (group := study.selected_group) or not group.steps:
        raise InputError("there is nothing to sweep yet; give the selected group at least one block")
    return group


def _targets_named(study: Study, names: list[str]) -> list[Target]:
    targets = targets_of(study.selected_model, study.selected_group)
    if len(names) > 2 or len(set(names)) < len(names):
        raise InputError(f"a sweep varies one or two different things, not {', '.join(names)}")
    for name in names:
        if name not in targets:
            raise not_one_of(name, list(targets)[:40])
    return [targets[name] for name in names]


def _range_in(text: str, known: Container[str]) -> Range:
    """From NAME, NAME=LOW:HIGH or NAME=LOW:HIGH:COUNT. Capitals matter only in a typed parameter's name."""
    name, equals, numbers = str(text).partition("=")
    name = name if name.strip() in known else name.lower()
    parts = numbers.split(":") if equals else []
    if len(parts) not in (0, 2, 3):
        raise InputError(f"{quoted(text)} is not a range; write NAME, NAME=LOW:HIGH or NAME=LOW:HIGH:COUNT")
    with explained(name.strip()):
        return Range.model_validate(dict(zip(("low", "high", "count"), parts, strict=False), name=name))
