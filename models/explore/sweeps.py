"""The sweep that a study's view describes: of the selected model, in the selected group."""

from collections.abc import Container, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from reachlab.models.analysis.scores import MEASURES, measured_block
from reachlab.models.analysis.sweep_axes import Variable, variables_of, with_blocks_set, written_blocks
from reachlab.models.analysis.sweeps import Grid, run_sweep, table_of
from reachlab.models.errors import InputError, explained, not_one_of, quoted
from reachlab.models.explore.selection import focused
from reachlab.models.fields import Array
from reachlab.models.study.edits.group_values import with_own_value
from reachlab.models.study.edits.learners import with_parameter
from reachlab.models.study.edits.places import changed, put
from reachlab.models.study.experiment import Model
from reachlab.models.study.group_values import model_in
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study
from reachlab.models.study.views.explore import Range

if TYPE_CHECKING:
    import pandas as pd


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
    range. With neither, it is the sweep of the study's Sweeps page. Varying one thing gives a row for each value and
    step, with the measure beside it; with a `measure`, or two things, there is a row for each cell.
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
    """The study with its Sweeps page on this sweep, so that its figure is the sweep's. Arguments are `sweep`'s."""
    study = focused(study, model, group)
    known = variables_of(study.selected_model, study.selected_group)
    given = [_range_in(text, known) for text in ranges]
    _targets_named(study, [str(each.name) for each in given])
    fields = dict(zip("xy", given, strict=False), measure=measure, block=block)
    fields["mode"] = {0: "map" if study.view.explore.mode == "map" else "fan", 1: "fan", 2: "map"}[len(given)]
    explore = changed(study.view.explore, **{key: value for key, value in fields.items() if value is not None})
    if block is not None:
        measured_block(_group_of(study), MEASURES[explore.measure], explore.block)
    return put(study, ["view", "explore"], explore)


def ranges_of(study: Study) -> dict[Variable, Range]:
    """The view's one or two axes. An axis that names nothing in this model or group takes the first free name."""
    view, variables = study.view.explore, variables_of(study.selected_model, study.selected_group)
    wanted = [view.x, view.y] if view.mode == "map" else [view.x]
    spare = (name for name in variables if name not in [each.name for each in wanted])
    found: dict[Variable, Range] = {}
    for each in wanted:
        usable = each.name in variables and variables[each.name] not in found
        if not (name := each.name if usable else next(spare, None)):
            raise InputError("this learner and this group have too few things to vary")
        found[variables[name]] = each if usable else Range(name=name, count=each.count)
    return found


def grid_of(study: Study) -> Grid:
    """The sweep that the study's view describes."""
    count = usual_count(study)
    return _grid(study, {variable: variable.values(given, count) for variable, given in ranges_of(study).items()})


def usual_count(study: Study) -> int:
    """How many values a range has unless it says."""
    return 6 if study.view.explore.mode != "map" or study.selected_model.learner.samples else 50


def grid_over(study: Study, values: Mapping[str, Any]) -> Grid:
    """The view's sweep, over these values by name in place of its ranges."""
    axes = {}
    for variable in _targets_named(study, list(values)):
        with explained(variable.name):
            axes[variable] = variable.parameter.check_array(values[variable.name])
            if axes[variable].ndim != 1 or not axes[variable].size:
                raise InputError("give a flat list of values to sweep over")
    return _grid(study, axes)


def applied(study: Study, grid: Grid, cell: Sequence[int]) -> Study:
    """The study with one cell's values set: in the group where it has its own, and otherwise in the model."""
    chosen = {variable: float(values[i]) for (variable, values), i in zip(grid.axes.items(), cell, strict=True)}
    index, lane = study.models.index(study.selected_model), study.groups.index(grid.group)
    study = put(study, ["groups", lane], with_blocks_set(grid.group, chosen))
    for variable, value in chosen.items():
        if variable.name in grid.group.parameters.get(grid.model.label, ()):
            study = with_own_value(study, lane, grid.model, variable.name, value)
        elif not variable.place:
            study = with_parameter(study, index, variable.name, value)
    return study


def _grid(study: Study, axes: Mapping[Variable, Array]) -> Grid:
    view, group = study.view.explore, _group_of(study)
    blocks = len(list(written_blocks(group.sequence)))
    wanted = view.block if view.block and view.block <= blocks else None  # it may have been chosen for another group
    block, _ = measured_block(group, MEASURES[view.measure], wanted)
    return Grid(study, group, model_in(group, study.selected_model), axes, view.measure, block)


def _group_of(study: Study) -> Group:
    if not (group := study.selected_group) or not group.steps:
        raise InputError("there is nothing to sweep yet; give the selected group at least one block")
    return group


def _targets_named(study: Study, names: list[str]) -> list[Variable]:
    variables = variables_of(study.selected_model, study.selected_group)
    if len(names) > 2 or len(set(names)) < len(names):
        raise InputError(f"a sweep varies one or two different things, not {', '.join(names)}")
    for name in names:
        if name not in variables:
            raise not_one_of(name, list(variables)[:40])
    return [variables[name] for name in names]


def _range_in(text: str, known: Container[str]) -> Range:
    """From NAME, NAME=LOW:HIGH or NAME=LOW:HIGH:COUNT. Capitals matter only in a typed parameter's name."""
    name, equals, numbers = str(text).partition("=")
    name = name if name.strip() in known else name.lower()
    parts = numbers.split(":") if equals else []
    if len(parts) not in (0, 2, 3):
        raise InputError(f"{quoted(text)} is not a range; write NAME, NAME=LOW:HIGH or NAME=LOW:HIGH:COUNT")
    with explained(name.strip()):
        return Range.model_validate(dict(zip(("low", "high", "count"), parts, strict=False), name=name))
