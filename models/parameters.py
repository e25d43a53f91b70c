"""The declaration of a model's parameter, from which its slider, checks, fit bounds and docs are made."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from reachlab.models.errors import InputError, explained
from reachlab.models.fields import Array, number, switch, tidied
from reachlab.models.paradigms import Paradigm

Value = float | int | bool | None
Values = dict[str, Value]


@dataclass(frozen=True)
class Parameter:
    name: str
    symbol: str
    meaning: str
    default: Value
    """None marks a parameter that is off until it is given."""
    low: float = 0.0
    high: float = 1.0
    unit: str = ""
    scale: Literal["linear", "log", "count", "switch"] = "linear"
    usual: tuple[float, float] | None = None
    """The slider's range, where `low` to `high` is too wide to drag."""
    fitted: bool = True
    """Whether a fit frees it unless told otherwise."""
    advanced: bool = False
    """Whether the page lists it last, among those that are folded away."""
    overridden_by: str | None = None
    """Another parameter that, when given, derives this one."""
    widening: str = ""
    """How to go past `low` and `high`, where a user can. It follows the refusal of a value."""
    rotation_only: bool = False
    """Whether it is about flashes or the wrist, and so is not offered in other paradigms."""
    varies: bool = True
    """Whether simulated people take a draw for it. A draw more would change every saved cohort."""
    power: int | None = None
    """The power of the study's unit that it has. By default that is 1 for "°", 2 for "deg²", and otherwise 0."""

    def __post_init__(self) -> None:
        if self.power is None:
            vars(self)["power"] = {"°": 1, "deg²": 2}.get(self.unit, 0)

    def within(self, paradigm: Paradigm) -> "Parameter":
        """A parameter that was declared in degrees, with its default and ranges in this paradigm's unit."""
        if not self.power:
            return self
        factor = paradigm.scale**self.power
        return replace(
            self,
            default=self.default and tidied(self.default * factor),
            low=tidied(self.low * factor),
            high=tidied(self.high * factor),
            usual=self.usual and (self.usual[0] * factor, self.usual[1] * factor),
            unit=paradigm.unit_to(self.power),
        )

    def moved_to(self, other: "Parameter", value: Value, ratio: float) -> Value:
        """A value of this parameter as one of `other`, which is the same in a unit that is `ratio` times as fine."""
        if not self.power or value is None:
            return value
        moved = tidied(value * ratio**self.power)
        return other.default if value == self.default else min(max(moved, other.low), other.high)

    @property
    def words(self) -> str:
        return self.name.replace("_", " ")

    @property
    def label(self) -> str:
        """For an axis, with its unit."""
        return f"{self.words} ({self.unit})" if self.unit else self.words

    @property
    def span(self) -> tuple[float, float]:
        return self.usual or (self.low, self.high)

    def check(self, value: object) -> Value:
        """The value as a study stores it. One that is out of range is refused."""
        if value is None and self.default is None:
            return None
        if self.scale != "switch":
            return number(value, self.low, self.high, whole=self.scale == "count", remedy=self.widening)
        return switch(value)

    def check_array(self, values: Any) -> Array:
        """An array of checked values, as the engine takes them. A parameter that is off is NaN."""
        if np.ndim(values) == 0:
            return np.array(self.check(np.asarray(values).item()), dtype=float)
        try:
            array = np.asarray(values, dtype=float)
        except (TypeError, ValueError):
            raise InputError("is not an array of numbers") from None
        wrong = ~((array >= self.low) & (array <= self.high))
        if self.scale in ("count", "switch"):
            wrong |= array % 1 != 0
        if wrong.any():
            self.check(array[wrong][0].item())
        return array


def find(declared: Iterable[Parameter], name: str) -> Parameter:
    by_name = {parameter.name: parameter for parameter in declared}
    if name not in by_name:
        raise InputError(f"unknown parameter; the parameters here are {', '.join(by_name)}", [name])
    return by_name[name]


def spell_out(declared: tuple[Parameter, ...], given: Mapping[str, object]) -> Values:
    """Every declared parameter: as given and checked, or else its default."""
    values = {parameter.name: parameter.default for parameter in declared}
    for name, value in given.items():
        if type(value) is not type(values.get(name, ...)) or value != values[name]:
            parameter = find(declared, name)
            with explained(name):
                values[name] = parameter.check(value)
    return values
