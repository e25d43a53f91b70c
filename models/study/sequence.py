"""What a group does: blocks and tables of steps, rests, day breaks, and repeats of these.

Every kind of item has `steps` and `size`, and these methods:

- `mirrored()`: its mirror image;
- `unrolled()`: the blocks, tables and breaks that it stands for, in order;
- `reseeded(count)`: itself, with all that is random or shuffled in it drawn from other seeds;
- `mapped(change)`: itself, with each block and table in it passed through `change`.
"""

import random
from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from reachlab.models.errors import InputError, Place, explained
from reachlab.models.fields import Frozen, Name, Seed, between, number
from reachlab.models.observer.tracking import DURATION
from reachlab.models.paradigms import ROTATION, AnyParadigm, Paradigm
from reachlab.models.study.blocks import Block, later_seed, shuffled
from reachlab.models.study.conditions import Feedback
from reachlab.models.study.stretches import GENERAL_NAMES, MAX_STEPS, Count, Size
from reachlab.models.study.tables import Table

__all__ = [
    "MAX_DEPTH", "MAX_ITEMS", "MAX_STEPS", "Block", "Break", "Count", "Day", "Feedback", "Group", "Item",
    "Repeat", "Rest", "Size", "Table", "mirror_of", "size", "stretches_in", "unroll",
]  # fmt: skip

MAX_ITEMS = 300_000
MAX_DEPTH = 4


class Break(Frozen):
    """Time that passes between two steps."""

    steps: ClassVar[int] = 0
    size: ClassVar[Size] = Size(0, 1, 0)

    def mirrored(self) -> Self:
        return self

    def unrolled(self, earlier: int = 0) -> Iterator[Self]:
        yield self

    def reseeded(self, count: int) -> Self:
        return self

    def mapped(self, change: Callable[[Any], Any]) -> Self:
        return self


class Rest(Break):
    """A pause of some `minutes` within a day."""

    kind: Literal["rest"] = "rest"
    minutes: Annotated[float, between(0, 10_080)] = 5.0
    days: ClassVar[int] = 0


class Day(Break):
    """A night between two sessions."""

    kind: Literal["day"] = "day"
    minutes: ClassVar[float] = 0.0
    days: ClassVar[int] = 1


class Repeat(Frozen):
    """A `sequence` several `times` over. With `shuffle`, each pass has an order of its own, drawn from `seed`."""

    kind: Literal["repeat"] = "repeat"
    times: Count
    shuffle: bool = False
    seed: Seed = 0
    sequence: tuple["Item", ...]

    @model_validator(mode="after")
    def _not_empty_or_too_deep(self) -> Self:
        if not self.sequence:
            raise InputError("a repeat needs at least one item", ["sequence"])
        if self.size.depth > MAX_DEPTH:
            raise InputError(f"repeats nest more than {MAX_DEPTH} deep")
        return self

    @property
    def size(self) -> Size:
        inner = size(self.sequence)
        return Size(self.times * inner.steps, self.times * inner.items, inner.depth + 1)

    @property
    def steps(self) -> int:
        return self.size.steps

    def mirrored(self) -> Self:
        return self.mapped(lambda stretch: stretch.mirrored())

    def unrolled(self, earlier: int = 0) -> Iterator[Block | Table | Rest | Day]:
        """`earlier` counts the passes that the repeats around this one have made."""
        draw = random.Random(self.seed).random
        for done in range(earlier * self.times, (earlier + 1) * self.times):
            for item in shuffled(self.sequence, draw) if self.shuffle else self.sequence:
                yield from item.unrolled(done)

    def reseeded(self, count: int) -> Self:
        sequence = tuple(item.reseeded(count) for item in self.sequence)
        return self.model_copy(update={"seed": later_seed(self.seed, count), "sequence": sequence})

    def mapped(self, change: Callable[[Any], Any]) -> Self:
        return self.model_copy(update={"sequence": tuple(item.mapped(change) for item in self.sequence)})


Item = Annotated[Block | Table | Rest | Day | Repeat, Field(discriminator="kind")]


def _without_empty(parameters: dict[str, Any]) -> dict[str, Any]:
    return {label: values for label, values in parameters.items() if values}


class Group(Frozen):
    """People who go through one `sequence` of blocks, tables, breaks and repeats: a lane on the page."""

    name: Name
    sequence: tuple[Item, ...] = ()
    parameters: Annotated[dict[str, dict[str, Any]], AfterValidator(_without_empty)] = Field(default={})
    """By a model's label, the values in which this group differs. The experiment checks them."""
    paradigm: AnyParadigm = ROTATION
    usual_interval: float = DURATION
    """The seconds of a step that gives no interval."""

    set_by_study: ClassVar[tuple[str, ...]] = ("paradigm", "usual_interval")

    def __hash__(self) -> int:
        return hash((self.name, self.sequence))

    @model_serializer(mode="wrap")
    def _only_what_applies(self, serialize: SerializerFunctionWrapHandler) -> Any:
        usual = {"parameters": {}, "paradigm": ROTATION.document, "usual_interval": DURATION}
        written = {key: value for key, value in serialize(self).items() if value != usual.get(key)}
        return written if self.paradigm.is_rotation else _in_general_words(written)

    def within(self, paradigm: Paradigm, usual_interval: float) -> Self:
        """The group as a study with this paradigm and this length of a reach holds it."""
        if self.paradigm == paradigm and self.usual_interval == usual_interval:
            return self
        return self.model_copy(update={"paradigm": paradigm, "usual_interval": usual_interval})

    def doing(self, sequence: Iterable[Item], name: str = "") -> "Group":
        """A group of the same study with another sequence, and no values of its own."""
        with explained():
            return Group(name=name or self.name, sequence=tuple(sequence)).within(self.paradigm, self.usual_interval)

    def require_in_range(self) -> None:
        """Refuses a value that its paradigm does not have. A group can be made before it is known whose it is."""
        limit, names = self.paradigm.limit * (1 + 1e-12), {} if self.paradigm.is_rotation else GENERAL_NAMES
        for place, stretch in written_blocks(self.sequence):
            for key, value in stretch.extents.items():
                if abs(value) > limit:
                    rows = (
                        [getattr(stretch, key).index(value)] if stretch.kind == "table" and stretch.varies(key) else []
                    )
                    with explained(*place, names.get(key, key), *rows):
                        number(
                            int(value) if value % 1 == 0 else value, 0 if key in ("jitter", "walk") else -limit, limit
                        )
            if names and "flashes" in stretch.feedbacks:
                raise InputError("only a rotation study has flashes", [*place, "feedback"])

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        found = size(self.sequence)
        for count, limit, what in ((found.steps, MAX_STEPS, "steps"), (found.items, MAX_ITEMS, "items")):
            if count > limit:
                raise InputError(f"{count:,} {what} after repeats; the limit is {limit:,} a group", ["sequence"])
        return self

    @property
    def steps(self) -> int:
        return sum(item.steps for item in self.sequence)


def _in_general_words(written: dict[str, Any]) -> dict[str, Any]:
    """A group or an item as a file has it outside a rotation study, where the arm goes without saying."""
    inner = {"sequence": [_in_general_words(item) for item in written["sequence"]]} if "sequence" in written else {}
    kept = ((key, value) for key, value in written.items() if key != "effector" or value != "arm")
    return {GENERAL_NAMES.get(key, key): value for key, value in kept} | inner


def written_blocks(sequence: Iterable[Item], place: Place = ()) -> Iterator[tuple[Place, Block | Table]]:
    """Each block and table once, as it is written, with its place: one inside a repeat stands for all its passes."""
    for index, item in enumerate(sequence):
        if isinstance(item, Repeat):
            yield from written_blocks(item.sequence, (*place, "sequence", index))
        elif not isinstance(item, Break):
            yield (*place, "sequence", index), item


def size(sequence: Iterable[Item]) -> Size:
    """How large a sequence is after repeats, found without unrolling it."""
    steps = items = depth = 0
    for item in sequence:
        own = item.size
        steps, items, depth = steps + own.steps, items + own.items, max(depth, own.depth)
    return Size(steps, items, depth)


def unroll(sequence: Iterable[Item]) -> Iterator[Block | Table | Rest | Day]:
    """The items in the order that they happen. As a sequence, they give the same schedule."""
    for item in sequence:
        yield from item.unrolled()


def stretches_in(sequence: Iterable[Item]) -> Iterator[Block | Table]:
    """The blocks and tables in the order that they happen."""
    return (item for item in unroll(sequence) if isinstance(item, Block | Table))


def mirror_of(sequence: Iterable[Item]) -> tuple[Item, ...]:
    return tuple(item.mirrored() for item in sequence)


def has_two_effectors(sequence: Iterable[Item]) -> bool:
    return len({each for stretch in stretches_in(sequence) for each in stretch.effectors}) > 1
