"""A model: a learner, built in or typed as equations, with every one of its parameters set."""

import re
from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    AfterValidator,
    Field,
    SerializerFunctionWrapHandler,
    ValidationInfo,
    field_validator,
    model_serializer,
    model_validator,
)

from reachlab.models.errors import InputError, explained, quoted
from reachlab.models.fields import Frozen, Name, number, one_of
from reachlab.models.learners import BUILT_IN, LEARNERS
from reachlab.models.learners.equations.learner import MAX_VALUE, TYPED, USUAL_RANGE, range_for, typed_learner
from reachlab.models.learners.equations.parsing import equations_in
from reachlab.models.learners.learner import Learner
from reachlab.models.paradigms import ROTATION, AnyParadigm, Paradigm
from reachlab.models.parameters import Values, spell_out


class Model(Frozen):
    """The learner called `name`, with its `parameters` set. Any that are left out take their defaults."""

    name: Annotated[str, AfterValidator(lambda name: one_of(name.strip().lower(), [*LEARNERS, TYPED]))]
    label: Name = Field(default_factory=lambda known: known.get("name", ""))
    equations: str | None = None
    """The text of a learner whose name is "equations"."""
    ranges: dict[str, tuple[float, float]] = Field(default={})
    """Of those of its parameters that do not run from 0 to 1."""
    paradigm: AnyParadigm = ROTATION
    """In whose unit the parameters are."""
    parameters: dict[str, Any] = Field(default={}, validate_default=True)

    set_by_study: ClassVar[tuple[str, ...]] = ("paradigm",)

    @model_validator(mode="before")
    @classmethod
    def _check_equations(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        if str(given.get("name")).strip().lower() == TYPED:
            return given | {"ranges": _ranges_in(given)}
        for key in ("equations", "ranges"):
            if given.get(key):
                raise InputError(f'has no effect unless "name" is "{TYPED}"', [key])
        return given

    @field_validator("parameters")
    @classmethod
    def _spell_out(cls, given: dict[str, Any], info: ValidationInfo) -> Values:
        return (
            spell_out(_learner_of(info.data).parameters, given) if {"name", "paradigm"} <= info.data.keys() else given
        )

    @model_serializer(mode="wrap")
    def _only_what_applies(self, serialize: SerializerFunctionWrapHandler) -> Any:
        usual = {"ranges": {}, "parameters": {}, "paradigm": ROTATION.document}
        return {key: value for key, value in serialize(self).items() if value != usual.get(key)}

    def within(self, paradigm: Paradigm) -> Self:
        """The model as a study of this paradigm holds it.

        One that was made without a paradigm has its defaults follow the unit, and the values that were given are in it.
        """
        if paradigm == self.paradigm or not self.paradigm.is_rotation:
            return self.converted(paradigm)
        defaults = spell_out(self.learner.parameters, {})
        given = {name: value for name, value in self.parameters.items() if value != defaults[name]}
        with explained():
            return self.model_validate(vars(self) | {"paradigm": paradigm, "parameters": given})

    def converted(self, paradigm: Paradigm) -> Self:
        """The same learner in another paradigm's unit, where it gives the same curves, scaled."""
        if paradigm == self.paradigm:
            return self
        return self.model_validate(
            vars(self) | {"paradigm": paradigm, "parameters": self.values_in(paradigm, self.parameters)}
        )

    def values_in(self, paradigm: Paradigm, values: Values) -> Values:
        """Some values of this model's parameters, in another paradigm's unit."""
        pairs = zip(self.learner.parameters, self.learner.within(paradigm).parameters, strict=True)
        ratio = paradigm.size / self.paradigm.size
        return {old.name: old.moved_to(new, values[old.name], ratio) for old, new in pairs if old.name in values}

    @property
    def learner(self) -> Learner:
        return _learner_of(vars(self))

    @property
    def title(self) -> str:
        """What people see it called: "Two rates" for the default label, "Two rates 2" for a second, else its label."""
        default = re.fullmatch(rf"{re.escape(self.name)}( \d+)?", self.label)
        return self.learner.title + (default[1] or "") if default else self.label

    @property
    def whose(self) -> str:
        """Whose values it has: "defaults" until one is changed, and then, or if its equations were typed, "yours"."""
        return "yours" if self.equations or self.parameters != spell_out(self.learner.parameters, {}) else "defaults"

    def __getstate__(self) -> dict[Any, Any]:
        """A learner that the user has registered goes along to the processes that share a fit."""
        own = {} if self.name in BUILT_IN or self.name == TYPED else {self.name: LEARNERS[self.name]}
        return super().__getstate__() | {"learners": own}

    def __setstate__(self, state: dict[Any, Any]) -> None:
        LEARNERS.update(state["learners"])
        super().__setstate__(state)


def _learner_of(fields: dict[str, Any]) -> Learner:
    if fields["name"] != TYPED:
        return LEARNERS[fields["name"]].within(fields["paradigm"])
    return typed_learner(fields["equations"], tuple(fields["ranges"].items())).within(fields["paradigm"])


def _ranges_in(given: dict[str, Any]) -> dict[str, tuple[float, float]]:
    """The checked ranges of a typed model, with one for each value that lies outside 0 to 1 and has none."""
    text, ranges, values = given.get("equations"), given.get("ranges", {}), given.get("parameters", {})
    if not isinstance(text, str):
        raise InputError('give them as text, such as "prediction = x\\nx <- A*x + B*error"', ["equations"])
    with explained("equations"):
        names = equations_in(text).parameters
    if not isinstance(ranges, dict):
        raise InputError(f"{quoted(ranges)} is not an object in {{ }}", ["ranges"])
    if unknown := [name for name in ranges if name not in names]:
        raise InputError(f"unknown parameter; those of the equations are {', '.join(names)}", ["ranges", unknown[0]])
    found = {}
    for name in names:
        if name in ranges:
            with explained("ranges", name):
                found[name] = _checked_range(ranges[name])
        elif isinstance(values, dict) and name in values:
            with explained("parameters", name):
                span = range_for(number(values[name], -MAX_VALUE, MAX_VALUE))
            found |= {} if span == USUAL_RANGE else {name: span}
    return found


def _checked_range(span: Any) -> tuple[float, float]:
    ends = [number(end, -10 * MAX_VALUE, 10 * MAX_VALUE) for end in span] if isinstance(span, list | tuple) else []
    if len(ends) != 2 or ends[1] - ends[0] < 1e-12:
        raise InputError(f"{quoted(span)} is not a lower end and then a higher, such as [0, 30]")
    return ends[0], ends[1]
