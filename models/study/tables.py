"""A table: any schedule, written out step by step."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, PlainValidator, TypeAdapter, model_validator

from reachlab.models.errors import InputError, explained
from reachlab.models.observer.reaches import Flash
from reachlab.models.paradigms import ROTATION, Paradigm
from reachlab.models.study.blocks import Block
from reachlab.models.study.conditions import (
    CLAMPING,
    CONDITIONS,
    Condition,
    Effector,
    Feedback,
    OwnConditions,
    condition_called,
    own_conditions,
)
from reachlab.models.study.stretches import MAX_STEPS, Flashes, Rows, Size, Stretch, column_of, either_name, times

_FLASHES: TypeAdapter[tuple[Flash, ...]] = TypeAdapter(Flashes, config={"defer_build": True})
_SIGNED = tuple(name for name, each in CONDITIONS.items() if each.in_study_unit)


def _column(condition: Condition, given: Any) -> Any:
    """One checked value, or a tuple of them."""
    given = given.tolist() if hasattr(given, "tolist") else given
    flashes = condition.kind == "flashes"
    check = _FLASHES.validate_python if flashes else condition.check
    if not (_nested(given) if flashes else isinstance(given, list | tuple | range)):
        return check(given)
    if len(given) > MAX_STEPS:
        raise InputError(f"{len(given):,} rows; the limit is {MAX_STEPS:,}")
    if _all_valid(condition, given):
        return tuple(given)
    return tuple(_in_row(check, each, row) for row, each in enumerate(given))


def _all_valid(condition: Condition, values: Any) -> bool:
    """Passes a list that needs no change at once, which is much quicker than a check of each value."""
    if condition.kind == "word":
        return sum(map(values.count, condition.words)) == len(values)
    if set(map(type, values)) != {{"number": float, "whole": int, "switch": bool}.get(condition.kind)}:
        return False
    array = np.array(values)
    within = condition.kind == "switch" or (array.min() >= condition.low and array.max() <= condition.high)
    return bool(within) and (condition.kind != "number" or not np.signbit(array[array == 0]).any())


def _column_of(name: str) -> BeforeValidator:
    return BeforeValidator(partial(_column, CONDITIONS[name]))


def _in_row(cell: Callable[[Any], Any], value: Any, row: int) -> Any:
    try:
        with explained():
            return cell(value)
    except InputError as error:
        raise InputError(f"in row {row + 1:,}, {error.cause}", [row, *error.place]) from None


def _nested(flashes: Any) -> bool:
    return isinstance(flashes, list | tuple) and bool(flashes) and isinstance(flashes[0], list | tuple)


class Table(Stretch):
    """A step for each entry of `rotation`. Every other column is one value, or has an entry for each step."""

    kind: Literal["table"] = "table"
    effector: Annotated[Effector | tuple[Effector, ...], _column_of("effector")] = "arm"
    rotation: Annotated[tuple[float, ...], _column_of("rotation"), either_name("rotation")] = ()
    feedback: Annotated[Feedback | tuple[Feedback, ...], _column_of("feedback")] = "full"
    flashes: Annotated[tuple[Flash, ...] | tuple[tuple[Flash, ...], ...], _column_of("flashes")] = ()
    clamp: Annotated[float | tuple[float, ...], _column_of("clamp")] = 0.0
    target: Annotated[float | tuple[float, ...], _column_of("target")] = 0.0
    cue: Annotated[int | tuple[int, ...], _column_of("cue")] = 0
    aim: Annotated[bool | tuple[bool, ...], _column_of("aim")] = True
    interval: Annotated[float | tuple[float | None, ...] | None, _column_of("interval")] = None
    conditions: Annotated[dict[str, Any], PlainValidator(lambda given: own_conditions(given, _column))] = Field(
        default=OwnConditions()
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        lengths = {key: len(self.stated(key)) for key in self.condition_names if self.varies(key)}
        if "rotation" not in self.model_fields_set:
            vars(self)["rotation"] = (0.0,) * max(lengths.values())
            del lengths["rotation"]
        if not self.rotation:
            raise InputError("a table needs at least one row", ["rotation"])
        for key, rows in lengths.items():
            if rows != self.steps:
                lacking = f"row {min(rows, self.steps) + 1:,} has no {key if rows < self.steps else 'rotation'}"
                place = [key] if key in CONDITIONS else ["conditions", key]
                raise InputError(f"{rows:,} entries for {self.steps:,} rotations, so {lacking}", place)
        for key, needed in ((key, each.only_with) for key, each in CONDITIONS.items() if each.only_with):
            cause = f'has no effect unless "feedback" is "{needed}"'
            if self.varies(key):
                for row, (value, feedback) in enumerate(zip(getattr(self, key), self.column("feedback"), strict=True)):
                    if value and feedback != needed:
                        raise InputError(f"in row {row + 1:,}, it {cause}", [key, row])
            elif getattr(self, key) and needed not in self.feedbacks:
                raise InputError(cause, [key])
        return self

    @classmethod
    def of(cls, columns: Mapping[str, Any]) -> Self:
        """From a list for each condition, built in or not. One whose entries are all alike is written as one value."""
        own = {key: values for key, values in columns.items() if key not in CONDITIONS}
        with explained():
            table = cls(**{key: values for key, values in columns.items() if key in CONDITIONS}, conditions=own)
        alike = {}
        for key in (key for key in table.condition_names if key != "rotation" and table.varies(key)):
            condition = condition_called(key)
            rows = zip(table.column(key), table.column("feedback"), strict=True)
            values = {value for value, feedback in rows if condition.only_with in (None, feedback)}
            if len(values) <= 1:
                alike[key] = values.pop() if values else condition.default
        own = OwnConditions({key: alike.pop(key, values) for key, values in table.conditions.items()})
        return table.model_copy(update=alike | {"conditions": own})

    @property
    def columns(self) -> dict[str, list[Any]]:
        """A new list of each condition, with a value for each step."""
        return {key: list(self.column(key)) for key in self.condition_names}

    def varies(self, key: str) -> bool:
        """Whether a column has an entry for each step."""
        return _nested(self.flashes) if key == "flashes" else isinstance(self.stated(key), tuple)

    def column(self, key: str) -> tuple[Any, ...]:
        """A value for each step. One clamp or one set of flashes goes only to the steps with that feedback."""
        value, condition = self.stated(key), condition_called(key)
        if self.varies(key):
            return value
        if condition.only_with and value:
            return tuple(
                value if seen == condition.only_with else condition.default for seen in self.column("feedback")
            )
        return (value,) * self.steps

    @property
    def steps(self) -> int:
        return len(self.rotation)

    @property
    def size(self) -> Size:
        return Size(self.steps, 1, 0)

    @property
    def angle(self) -> float:
        """The first rotation or clamp that is not 0."""
        rows = zip(self.rotation, self.column("clamp"), self.column("feedback"), strict=True)
        return next(filter(None, (clamp if seen in CLAMPING else rotation for rotation, clamp, seen in rows)), 0.0)

    @property
    def extents(self) -> dict[str, float]:
        """By key, the furthest value of each column that is in the study's unit."""
        found = {key: getattr(self, key) for key in _SIGNED}
        return {key: max(max(v), min(v), key=abs) if isinstance(v, tuple) else v for key, v in found.items()}

    @property
    def irregular(self) -> bool:
        return True

    @property
    def plain(self) -> bool:
        return False

    @property
    def feedbacks(self) -> set[Feedback]:
        return set(self.feedback) if isinstance(self.feedback, tuple) else {self.feedback}

    @property
    def effectors(self) -> set[Effector]:
        return set(self.effector) if isinstance(self.effector, tuple) else {self.effector}

    def rows(self) -> Rows:
        by_step = {
            key
            for key in self.condition_names
            if self.varies(key) or (condition_called(key).only_with and self.stated(key))
        }
        return {key: list(self.column(key)) if key in by_step else self.stated(key) for key in self.condition_names}

    def trial_targets(self, trials_per_step: int) -> list[float]:
        return np.repeat(self.column("target"), trials_per_step).tolist()

    def scaled(self, factor: float) -> Self:
        return self.model_copy(update={key: times(getattr(self, key), factor) for key in _SIGNED})

    def taken(self, rows: Any) -> Self:
        """A table of these rows, which are counted from 0."""
        return self.of({key: [column[row] for row in rows] for key, column in self.columns.items()})

    def opening(self, steps: int) -> Self:
        return self.taken(range(min(self.steps, steps)))

    def at_one_target(self) -> Self:
        return self.model_copy(update={"target": 0.0})


def table_of(stretch: Block | Table, paradigm: Paradigm = ROTATION) -> Table:
    """The same steps, written out. Random ones are held to the paradigm's limit."""
    if isinstance(stretch, Table):
        return stretch
    rows = stretch.rows()
    columns = {key: column_of(rows, key, stretch.steps) for key in rows}
    return Table.of(columns | {key: np.clip(columns[key], -paradigm.limit, paradigm.limit) for key in _SIGNED})
