"""What a sweep can vary: each of a model's parameters, and the length and rotation of each of a group's blocks."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from reachlab.models.errors import InputError, Place, explained
from reachlab.models.fields import Array
from reachlab.models.parameters import Parameter
from reachlab.models.study.edits.places import changed, get, update
from reachlab.models.study.experiment import Model
from reachlab.models.study.sequence import MAX_STEPS, Block, Group, Table, written_blocks
from reachlab.models.study.views.explore import Range


@dataclass(frozen=True)
class Variable:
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


def variables_of(model: Model, group: Group | None) -> dict[str, Variable]:
    found = [Variable(parameter, model.parameters[parameter.name]) for parameter in model.learner.offered]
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
        found += [Variable(steps, block.steps, place), Variable(angle, getattr(block, _angle_of(block)), place)]
    return {variable.name: variable for variable in found}


def with_blocks_set(group: Group, values: Mapping[Variable, float]) -> Group:
    for variable, value in values.items():
        if variable.place:
            key = "steps" if variable.parameter.scale == "count" else _angle_of(get(group, variable.place))
            group = update(group, variable.place, partial(changed, **{key: value}))
    return group


def _angle_of(block: Block) -> str:
    """The field that sets what the participant sees: a clamp's angle, a ramp's end, or else the rotation."""
    return "clamp" if block.feedback == "clamp" else "rotation" if block.rotation_to is None else "rotation_to"
