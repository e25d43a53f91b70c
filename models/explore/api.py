"""`reachlab.sweep` and `reachlab.cohort`: the sweep and the cohorts that a study's view describes.

They are of the selected model and group, unless the caller chooses others.
"""

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from reachlab.models.errors import InputError, explained, not_one_of, quoted
from reachlab.models.explore.grids import (
    Grid,
    Varied,
    run_sweep,
    table_of,
    variables_of,
    with_blocks_set,
    written_blocks,
)
from reachlab.models.explore.people import Cohort, data_table, simulate_cohorts
from reachlab.models.explore.scores import SCORES, measured_block
from reachlab.models.fields import Array
from reachlab.models.learners import LEARNERS
from reachlab.models.progress import Progress, unreported
from reachlab.models.study.edits.learners import with_own_value, with_parameter
from reachlab.models.study.edits.places import changed, put, unused_name
from reachlab.models.study.experiment import MAX_MODELS
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study, require_study
from reachlab.models.study.values import model_in
from reachlab.models.study.view import PlanSettings, Range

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
        measured_block(_group_of(study), SCORES[explore.measure], explore.block)
    return put(study, ["view", "explore"], explore)


def ranges_of(study: Study) -> dict[Varied, Range]:
    """The view's one or two axes. An axis that names nothing in this model or group takes the first free name."""
    view, variables = study.view.explore, variables_of(study.selected_model, study.selected_group)
    wanted = [view.x, view.y] if view.mode == "map" else [view.x]
    spare = (name for name in variables if name not in [each.name for each in wanted])
    found: dict[Varied, Range] = {}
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


def _grid(study: Study, axes: Mapping[Varied, Array]) -> Grid:
    view, group = study.view.explore, _group_of(study)
    blocks = len(list(written_blocks(group.sequence)))
    wanted = view.block if view.block and view.block <= blocks else None  # it may have been chosen for another group
    block, _ = measured_block(group, SCORES[view.measure], wanted)
    return Grid(study, group, model_in(group, study.selected_model), axes, view.measure, block)


def _group_of(study: Study) -> Group:
    if not (group := study.selected_group) or not group.steps:
        raise InputError("there is nothing to sweep yet; give the selected group at least one block")
    return group


def _targets_named(study: Study, names: list[str]) -> list[Varied]:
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


if TYPE_CHECKING:
    import pandas as pd


def cohort(
    study: Study, *, model: str | Model | None = None, seed: int | None = None, **population: float
) -> "pd.DataFrame":
    """Simulated participants for each group, as a data file's rows: one for each participant and step.

    `participants` (a group), `noise` (the SD of motor noise, in the study's unit), `spread` (of the parameters between
    people) and the other keys of a plan's `people` replace the study's. `model` is a study's label, or any learner.
    """
    return data_table(cohorts_of(populated(study, model, seed, **population)))


def populated(study: Study, model: str | Model | None = None, seed: int | None = None, **population: Any) -> Study:
    """The study with its Sweeps page on this cohort."""
    study = focused(study, model)
    people = changed(study.view.explore.population, **{k: v for k, v in population.items() if v is not None})
    study = put(study, ["view", "explore"], changed(study.view.explore, mode="cohort", population=people))
    return study if seed is None else put(study, ["seed"], seed)


def cohorts_of(study: Study, report: Progress = unreported) -> list[Cohort]:
    """A cohort for each visible group, under the selected model."""
    view, groups = study.view, groups_to(study, "simulate")
    seeded = [group.model_copy(update={"name": view.former_names.get(group.name, group.name)}) for group in groups]
    cohorts = simulate_cohorts(seeded, study.selected_model, view.explore.population, study.seed, report)
    return [replace(cohort, group=group) for cohort, group in zip(cohorts, groups, strict=True)]


def groups_to(study: Study, verb: str) -> tuple[Group, ...]:
    """The visible groups that have steps, as learners meet them. `verb` words the error where there are none."""
    if not (groups := tuple(study.stepped(group) for group in study.visible_groups if group.steps)):
        raise InputError(f"there is nothing to {verb} yet; give a visible group at least one block")
    return groups


def focused(study: Study, model: str | Model | None = None, group: str | None = None) -> Study:
    """The study on its Sweeps page, with this model and group selected. A model that it lacks is added."""
    require_study(study)
    names = [each.name for each in study.groups]
    if group is not None and group not in names:
        raise not_one_of(group, names, ["group"])
    chosen = study.selected_model if model is None else model_for(study, model)
    models = study.models
    if chosen not in models:
        if chosen.label in (labels := [each.label for each in models]):
            chosen = changed(chosen, label=unused_name(chosen.label, labels))
        models = (*models[: MAX_MODELS - 1], chosen)
    hidden = tuple(name for name in study.view.hidden_groups if name != group)
    view = changed(
        study.view, page="explore", model=chosen.label, group=group or study.view.group, hidden_groups=hidden
    )
    return changed(study, models=models, view=view)


def offered_models(study: Study) -> dict[str, Model]:
    """By label: the study's models with their values, and then the other built-in learners at their defaults."""
    taken = {word for model in study.models for word in (model.label, model.name)}
    return {model.label: model for model in study.models} | {
        n: Model(name=n, paradigm=study.paradigm) for n in LEARNERS if n not in taken
    }


def planned_models(study: Study, settings: PlanSettings) -> tuple[Model, ...]:
    """The learners that a plan's settings tick, or else the study's."""
    ticked = settings.learners
    return tuple(model for label, model in offered_models(study).items() if label in ticked) or study.models


def model_for(study: Study, model: str | Model) -> Model:
    """The study's model with this label or this learner, or else that learner with its defaults."""
    if isinstance(model, Model):
        return model.within(study.paradigm)
    name = str(model).strip().lower()
    own = [each for each in study.models if each.label == model] + [each for each in study.models if each.name == name]
    if not own and name not in LEARNERS:
        raise not_one_of(model, dict.fromkeys([*(each.label for each in study.models), *LEARNERS]), ["model"])
    return own[0] if own else Model(name=name, paradigm=study.paradigm)
