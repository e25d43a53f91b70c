"""What blocks and tables share: each is a stretch of steps, with a row of conditions for each step."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any, ClassVar, NamedTuple, Self

from pydantic import AliasChoices, BeforeValidator, Field, SerializerFunctionWrapHandler, model_serializer

from reachlab.models.fields import Frozen, between, tidied
from reachlab.models.observer.reaches import MAX_FLASHES, Flash
from reachlab.models.study.conditions import CONDITIONS

MAX_STEPS = 100_000
GENERAL_NAMES = {"rotation": "perturbation", "rotation_to": "perturbation_to"}
"""What two keys are called outside a rotation study. Either name is read in any."""

Count = Annotated[int, between(1, MAX_STEPS, whole=True)]
Flashes = Annotated[tuple[Flash, ...], Field(max_length=MAX_FLASHES)]

Rows = dict[str, Any]
"""Every condition of a stretch by name, its own too: one value for all its steps, or a `list` with a value for each."""


class Size(NamedTuple):
    steps: int
    items: int
    depth: int


def checked_as(name: str) -> BeforeValidator:
    """Annotates a field that holds one value of this condition."""
    return BeforeValidator(CONDITIONS[name].check)


def either_name(key: str) -> Any:
    """Annotates a field that may be given under its general name."""
    return Field(validation_alias=AliasChoices(key, GENERAL_NAMES[key]))


def column_of(rows: Rows, name: str, steps: int) -> list[Any]:
    """A new list of one condition, with a value for each of so many steps."""
    return list(rows[name]) if isinstance(rows[name], list) else [rows[name]] * steps


class Stretch(Frozen):
    """The base of `Block` and `Table`."""

    other_names: ClassVar[dict[str, str]] = GENERAL_NAMES

    @model_serializer(mode="wrap")
    def _only_what_applies(self, serialize: SerializerFunctionWrapHandler) -> Any:
        fields, always = self.__pydantic_fields__, self._always_written()
        unused = {key for key, value in vars(self).items() if key not in always and value == fields[key].default}
        return {key: value for key, value in serialize(self).items() if key not in unused}

    def _always_written(self) -> set[str]:
        """The keys that a file has even at their defaults."""
        return {"kind", "effector", "rotation", "feedback"}

    @property
    def condition_names(self) -> tuple[str, ...]:
        """The names of its conditions: those that are built in, and then its own."""
        return (*CONDITIONS, *vars(self)["conditions"])

    @property
    def further(self) -> list[str]:
        """Its own conditions, and those other plain numbers that it sets, such as an interval."""
        plain = (name for name, each in CONDITIONS.items() if each.is_plain_number)
        return [
            *(name for name in plain if set(self.distinct(name)) != {CONDITIONS[name].default}),
            *self.condition_names[len(CONDITIONS) :],
        ]

    def stated(self, name: str) -> Any:
        """A condition as it is written: one value, or a tuple of them."""
        return getattr(self, name) if name in CONDITIONS else vars(self)["conditions"][name]

    def distinct(self, name: str) -> tuple[Any, ...]:
        """The values that it states for a condition other than the flashes, each once."""
        given = self.stated(name)
        return tuple(dict.fromkeys(given)) if isinstance(given, tuple) else (given,)

    def scaled(self, factor: float) -> Self:
        """With every perturbation multiplied by this factor."""
        raise NotImplementedError

    def mirrored(self) -> Self:
        """Every rotation and clamp changes its sign, the drawn ones too. The targets stay where they are."""
        return self.scaled(-1)

    def unrolled(self, earlier: int = 0) -> Iterator[Self]:
        yield self

    def reseeded(self, count: int) -> Self:
        return self

    def mapped(self, change: Callable[[Any], Any]) -> Self:
        return change(self)


def times(value: Any, factor: float) -> Any:
    """One value, a tuple of them or None, multiplied by the factor. It is never −0."""
    if isinstance(value, tuple):
        return tuple(times(each, factor) for each in value)
    if value is None or abs(factor) == 1:
        return value and value * factor
    return tidied(value * factor)
