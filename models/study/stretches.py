"""What blocks and tables share: each is a stretch of steps, with a row of conditions for each step."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer

from reachlab.models.fields import Frozen, between
from reachlab.models.observer.flashes import MAX_FLASHES, Flash

MAX_STEPS = 100_000
MAX_ANGLE = 180
MAX_DIRECTION = 360
MAX_CUE = 999

Degrees = Annotated[float, between(-MAX_ANGLE, MAX_ANGLE)]
Direction = Annotated[float, between(-MAX_DIRECTION, MAX_DIRECTION)]
Cue = Annotated[int, between(-MAX_CUE, MAX_CUE, whole=True)]
Count = Annotated[int, between(1, MAX_STEPS, whole=True)]
Effector = Literal["wrist", "arm"]
Feedback = Literal["full", "none", "flashes", "clamp"]
Flashes = Annotated[tuple[Flash, ...], Field(max_length=MAX_FLASHES)]


class Size(NamedTuple):
    steps: int
    items: int
    depth: int


class Sight(NamedTuple):
    """What is seen of the cursor during a reach."""

    feedback: Feedback
    flashes_cm: tuple[float, ...] = ()


class Rows(NamedTuple):
    """The conditions of a stretch. Each is one value for all its steps, or a `list` with a value for each."""

    rotation: float | list[float]
    arm: bool | list[bool]
    clamp: float | list[float]
    target: float | list[float]
    cue: int | list[int]
    aim: bool | list[bool]
    sight: Sight | list[Sight]

    def column(self, key: str, steps: int) -> Any:
        """A new list of one condition, with a value for each of so many steps."""
        value = getattr(self, key)
        return list(value) if isinstance(value, list) else [value] * steps


class Stretch(Frozen):
    """The base of `Block` and `Table`."""

    @model_serializer(mode="wrap")
    def _only_what_applies(self, serialize: SerializerFunctionWrapHandler) -> Any:
        unused = self._unused_keys()
        return {key: value for key, value in serialize(self).items() if key not in unused}

    def _unused_keys(self) -> set[str]:
        raise NotImplementedError

    def _at_default(self, *keys: str) -> set[str]:
        return {key for key in keys if getattr(self, key) == self.__pydantic_fields__[key].default}

    def unrolled(self, earlier: int = 0) -> Iterator[Self]:
        yield self

    def reseeded(self, count: int) -> Self:
        return self

    def mapped(self, change: Callable[[Any], Any]) -> Self:
        return change(self)


def opposite(angle: float) -> float:
    """Minus the angle, and never −0."""
    return 0.0 - angle
