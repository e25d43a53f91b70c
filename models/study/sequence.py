"""What a group does: blocks of steps, rests, day breaks, and repeats of these."""

import random
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from reachlab.models.errors import InputError
from reachlab.models.fields import Frozen, Name, Seed, between
from reachlab.models.observer.flashes import MAX_FLASHES, Flash

MAX_STEPS = 100_000
MAX_ITEMS = 300_000
MAX_DEPTH = 4

Degrees = Annotated[float, between(-180, 180)]
Count = Annotated[int, between(1, MAX_STEPS, whole=True)]
Feedback = Literal["full", "none", "flashes", "clamp"]


class Block(Frozen):
    kind: Literal["block"] = "block"
    effector: Literal["wrist", "arm"]
    rotation: Degrees
    rotation_to: Degrees | None = None
    steps: Count
    feedback: Feedback = "full"
    flashes: Annotated[tuple[Flash, ...], Field(max_length=MAX_FLASHES)] = ()
    clamp: Degrees = 0.0

    @model_validator(mode="after")
    def _feedback_fits(self) -> Self:
        for key in ("flashes", "clamp"):
            if getattr(self, key) and self.feedback != key:
                raise InputError(f'has no effect unless "feedback" is "{key}"', [key])
        return self

    @model_serializer(mode="wrap")
    def _only_what_applies(self, serialize: SerializerFunctionWrapHandler) -> Any:
        unused = {"flashes", "clamp"} - {self.feedback}
        return {key: value for key, value in serialize(self).items() if key not in unused and value is not None}

    @property
    def last_rotation(self) -> float:
        return self.rotation if self.rotation_to is None else self.rotation_to


class Rest(Frozen):
    kind: Literal["rest"] = "rest"
    minutes: Annotated[float, between(0, 10_080)] = 5.0


class Day(Frozen):
    kind: Literal["day"] = "day"


class Repeat(Frozen):
    kind: Literal["repeat"] = "repeat"
    times: Count
    shuffle: bool = False
    seed: Seed = 0
    sequence: tuple["Item", ...]

    @model_validator(mode="after")
    def _not_empty_or_too_deep(self) -> Self:
        if not self.sequence:
            raise InputError("a repeat needs at least one item", ["sequence"])
        if size([self]).depth > MAX_DEPTH:
            raise InputError(f"repeats nest more than {MAX_DEPTH} deep")
        return self


Item = Annotated[Block | Rest | Day | Repeat, Field(discriminator="kind")]


class Group(Frozen):
    name: Name
    sequence: tuple[Item, ...] = ()

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        found = size(self.sequence)
        for count, limit, what in ((found.steps, MAX_STEPS, "steps"), (found.items, MAX_ITEMS, "items")):
            if count > limit:
                raise InputError(f"{count:,} {what} after repeats; the limit is {limit:,} a group", ["sequence"])
        return self

    @property
    def steps(self) -> int:
        return size(self.sequence).steps


class Size(NamedTuple):
    steps: int
    items: int
    depth: int


def size(sequence: Iterable[Item]) -> Size:
    """How large a sequence is after repeats, found without unrolling it."""
    steps = items = depth = 0
    for item in sequence:
        if item.kind == "repeat":
            inner = size(item.sequence)
            steps += item.times * inner.steps
            items += item.times * inner.items
            depth = max(depth, inner.depth + 1)
        else:
            steps += item.steps if item.kind == "block" else 0
            items += 1
    return Size(steps, items, depth)


def unroll(sequence: Iterable[Item]) -> Iterator[Block | Rest | Day]:
    """The items in the order that they happen."""
    for item in sequence:
        if item.kind != "repeat":
            yield item
            continue
        # Python guarantees the stream of random(), but not of shuffle(): a saved order must never change.
        draw = random.Random(item.seed).random
        for _ in range(item.times):
            yield from unroll(_sorted_by(draw, item.sequence) if item.shuffle else item.sequence)


def _sorted_by(draw: Any, items: Iterable[Item]) -> list[Item]:
    return sorted(items, key=lambda _: draw())
