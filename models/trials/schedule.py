"""A group's sequence laid out step by step, as the arrays that kernels read."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from math import inf, radians
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from reachlab.models.fields import Array, Records
from reachlab.models.observer.reaches import Flash
from reachlab.models.observer.tracking import DURATION
from reachlab.models.paradigms import ROTATION, Paradigm
from reachlab.models.study.conditions import CLAMPING, CONDITIONS, Condition, Feedback, as_input, condition_called
from reachlab.models.study.sequence import Block, Break, Group, Item, Table, unroll
from reachlab.models.study.stretches import Rows, column_of

DAY_SECONDS = 86_400

STEP = np.dtype(
    [
        # A word is held as its place among the condition's words: `upper_arm` is 0 for the wrist, and 1 for the arm.
        *((each.field, float) for each in CONDITIONS.values() if each.field),
        ("clamped", float),  # 1 where the error is `clamp`, whatever the hand did
        ("blur", float),  # deg² added per cm² of visual noise: 0 with full feedback, infinite with none
        ("rest_minutes", float),  # before this step
        ("days", float),  # day breaks before this step
    ]
)


class Sight(NamedTuple):
    """What is seen of the cursor during a reach."""

    feedback: Feedback
    flashes: tuple[Flash, ...] = ()

    @property
    def flashes_cm(self) -> tuple[float, ...]:
        return tuple(flash.at_cm for flash in self.flashes)

    @property
    def blur(self) -> float:
        if self.feedback not in ("none", "flashes"):
            return 0.0
        information = sum(radians(at) ** 2 for at in self.flashes_cm)
        return 1 / information if information else inf


@dataclass(frozen=True, eq=False)
class Schedule:
    steps: Records
    """One STEP for each step; read-only."""
    blocks: tuple[Block | Table, ...]
    """In the order that they happen, after repeats. A table counts as one block."""
    edges: NDArray[np.intp]
    """Block i covers steps[edges[i]:edges[i + 1]]."""
    sights: tuple[Sight, ...]
    """Each kind of feedback that occurs."""
    sight_of_step: NDArray[np.intp]
    paradigm: Paradigm = ROTATION
    usual_interval: float = DURATION
    conditions: Mapping[str, Array] = field(default_factory=dict)
    """The user's own, by name: a value for each step, which is 0 where a block does not have it."""
    timed: bool = False
    """Whether any step states its interval."""
    seconds_after: float = 0.0
    """The breaks that follow the last step."""

    def __len__(self) -> int:
        return len(self.steps)

    @cached_property
    def block_of_step(self) -> NDArray[np.intp]:
        return np.repeat(np.arange(len(self.blocks)), np.diff(self.edges))

    @cached_property
    def angles(self) -> Array:
        """The perturbation of each step: the clamp's angle where there is one, and otherwise the rotation."""
        return np.where(self.steps["clamped"], self.steps["clamp"], self.steps["rotation"])

    @cached_property
    def at_its_limit(self) -> bool:
        """Whether any perturbation is the paradigm's largest, to which a larger one is held."""
        return (
            bool(len(self))
            and max(np.abs(self.steps[key]).max() for key in ("rotation", "clamp")) >= self.paradigm.limit
        )

    @cached_property
    def measured(self) -> NDArray[np.bool_]:
        """The steps that give a measurement. In a force field, only channel trials do."""
        return self.steps["clamped"] > 0 if self.paradigm.is_force_field else np.ones(len(self), bool)

    @cached_property
    def pauses(self) -> Array:
        """The seconds of the rests and day breaks before each step."""
        return self.steps["rest_minutes"] * 60 + self.steps["days"] * DAY_SECONDS

    @cached_property
    def dt(self) -> Array:
        """The seconds from the start of each step to the start of the next, breaks included."""
        return self.steps["interval"] + np.append(self.pauses, self.seconds_after)[1:]

    def input(self, name: str) -> Array | None:
        """What a learner reads under this name on each step, or None if no step has it."""
        if name == "dt":
            return self.dt
        if name in CONDITIONS:
            return self.column(name).astype(float)
        alike = [values for key, values in self.conditions.items() if as_input(key) == as_input(name)]
        return sum(alike[1:], alike[0]) if alike else None

    def lacks(self, inputs: Iterable[str]) -> list[str]:
        """Those of a learner's inputs that no step has."""
        return [name for name in inputs if self.input(name) is None]

    def column(self, name: str) -> np.ndarray:
        """A condition's value on each step, as a study holds it."""
        if name not in CONDITIONS:
            return self.conditions.get(name, np.zeros(len(self)))
        condition = CONDITIONS[name]
        if not condition.field:
            return np.fromiter((getattr(sight, name) for sight in self.sights), object).take(self.sight_of_step)
        values = self.steps[condition.field]
        if condition.kind == "word":
            return np.array(condition.words, object).take(values.astype(int))
        return values.astype({"whole": int, "switch": bool}.get(condition.kind, float), copy=False)

    @cached_property
    def used(self) -> tuple[str, ...]:
        """The conditions in which some step departs from the default, and all of the user's own."""

        def departs(each: Condition) -> bool:
            if not each.field:
                return any(getattr(sight, each.name) != each.default for sight in self.sights)
            return (
                self.timed
                if each.name == "interval"
                else bool((self.steps[each.field] != _code(each, each.default)).any())
            )

        return (*(name for name, each in CONDITIONS.items() if departs(each)), *self.conditions)

    def changed(self, columns: Mapping[str, Any]) -> Self:
        """With other values on its steps, such as one participant's own. Its blocks stay as they are.

        A key is a field of STEP, "feedback" with a word for each step, or else the name of a condition of the user's.
        """
        steps, own = self.steps.copy(), dict(self.conditions)
        changes: dict[str, Any] = {}
        for name, values in columns.items():
            if name == "feedback":
                flashes = self.column("flashes")
                sights = [
                    Sight(word, at if word == "flashes" else ()) for word, at in zip(values, flashes, strict=True)
                ]
                changes["sights"], changes["sight_of_step"] = _seen(steps, [sights], np.array([0, len(steps)]))
            elif name in (STEP.names or ()):
                steps[name] = values
            else:
                own[name] = np.broadcast_to(np.asarray(values, float), len(steps))
        steps.flags.writeable = False
        return replace(self, steps=steps, conditions=own, timed=self.timed or "interval" in columns, **changes)

    def span(self, index: int) -> slice:
        """The steps of one block. A negative index counts from the end."""
        index = range(len(self.blocks))[index]
        return slice(self.edges[index], self.edges[index + 1])

    def block_at(self, step: int) -> Block:
        """The block that a step is in or, if the steps of that differ, a block of that step alone."""
        index = self.block_of_step[step]
        block = self.blocks[index]
        if isinstance(block, Block) and block.plain and len(block.targets) == 1:
            return block
        rows, within = _rows_of(block), step - self.edges[index]
        row = {key: value[within] if isinstance(value, list) else value for key, value in rows.items()}
        row |= {key: self.steps[each.field][step] for key, each in CONDITIONS.items() if each.in_study_unit}
        own = {key: row.pop(key) for key in block.conditions}
        return Block(steps=1, targets=(row.pop("target"),), conditions=own, **row)


def schedule_of(group: Group) -> Schedule:
    return lay_out(group.sequence, group.paradigm, group.usual_interval)


@lru_cache(maxsize=8)
def _rows_of(block: Block | Table) -> Rows:
    return block.rows()


@lru_cache(maxsize=64)
def lay_out(sequence: tuple[Item, ...], paradigm: Paradigm = ROTATION, usual_interval: float = DURATION) -> Schedule:
    blocks: list[Block | Table] = []
    pauses = []
    minutes = days = 0.0
    for item in unroll(sequence):
        if isinstance(item, Break):
            minutes, days = minutes + item.minutes, days + item.days
        else:
            blocks.append(item)
            pauses.append((minutes, days))
            minutes = days = 0.0

    edges = np.cumsum([0, *(block.steps for block in blocks)], dtype=np.intp)
    steps = np.zeros(edges[-1], STEP)
    steps["rest_minutes"][edges[:-1]], steps["days"][edges[:-1]] = np.reshape(pauses, (-1, 2)).T
    once = {id(block): block for block in blocks}  # the passes of a repeat share their blocks
    rows_of = {key: block.rows() for key, block in once.items()}
    rows = [rows_of[id(block)] for block in blocks]
    for each in CONDITIONS.values():
        if each.field:
            values = _by_step([_code(each, row[each.name]) if each.words else row[each.name] for row in rows], edges)
            steps[each.field] = values.clip(-paradigm.limit, paradigm.limit) if each.in_study_unit else values
    untimed = np.isnan(steps["interval"])
    steps["interval"][untimed] = usual_interval
    names = dict.fromkeys(name for block in once.values() for name in block.conditions)
    own = {name: _by_step([row.get(name, condition_called(name).default) for row in rows], edges) for name in names}

    sights_of = {key: _sights_in(rows_of[key], block.steps) for key, block in once.items()}
    sights, sight_of_step = _seen(steps, [sights_of[id(block)] for block in blocks], edges)
    steps.flags.writeable = False
    after = minutes * 60 + days * DAY_SECONDS
    return Schedule(
        steps, tuple(blocks), edges, sights, sight_of_step, paradigm, usual_interval, own, not untimed.all(), after
    )


def _code(condition: Condition, value: Any) -> Any:
    """A value, or a list of them, as an array of steps holds it."""
    if not condition.words:
        return value
    return list(map(condition.words.index, value)) if isinstance(value, list) else condition.words.index(value)


def _by_step(values: Sequence[Any], edges: NDArray[np.intp]) -> Array:
    """From each block's one value, or its list of them, to a value for each step. None becomes NaN."""
    spread = np.array([0 if isinstance(each, list) else each for each in values], float).repeat(edges[1:] - edges[:-1])
    for index, each in enumerate(values):
        if isinstance(each, list):
            spread[edges[index] : edges[index + 1]] = each
    return spread


def _sights_in(rows: Rows, steps: int) -> Sight | list[Sight]:
    if not isinstance(rows["feedback"], list) and not isinstance(rows["flashes"], list):
        return Sight(rows["feedback"], rows["flashes"])
    return list(map(Sight, column_of(rows, "feedback", steps), column_of(rows, "flashes", steps)))


def _seen(
    steps: Records, by_block: Sequence[Sight | list[Sight]], edges: NDArray[np.intp]
) -> tuple[tuple[Sight, ...], NDArray[np.intp]]:
    """The kinds of feedback, and that of each step. It fills in the fields of `steps` that follow from them."""
    sights: dict[Sight, int] = defaultdict(lambda: len(sights))
    numbered = [[sights[one] for one in each] if isinstance(each, list) else sights[each] for each in by_block]
    sight_of_step = _by_step(numbered, edges).astype(np.intp)
    steps["clamped"] = np.take([sight.feedback in CLAMPING for sight in sights], sight_of_step)
    steps["blur"] = np.take([sight.blur for sight in sights], sight_of_step)
    return tuple(sights), sight_of_step
