"""A table: any schedule, written out step by step."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal, Self, get_args

import numpy as np
from pydantic import BeforeValidator, TypeAdapter, model_validator

from reachlab.models.errors import InputError, explained
from reachlab.models.fields import number, one_of, switch
from reachlab.models.observer.flashes import Flash
from reachlab.models.study.blocks import Block
from reachlab.models.study.stretches import (
    MAX_ANGLE,
    MAX_CUE,
    MAX_DIRECTION,
    MAX_STEPS,
    Effector,
    Feedback,
    Flashes,
    Rows,
    Sight,
    Size,
    Stretch,
    opposite,
)

COLUMNS = ("rotation", "effector", "feedback", "flashes", "clamp", "target", "cue", "aim")

_FLASHES: TypeAdapter[tuple[Flash, ...]] = TypeAdapter(Flashes, config={"defer_build": True})


def _column(cell: Callable[[Any], Any], all_valid: Callable[[Any], bool] = lambda _: False) -> Callable[[Any], Any]:
    """A validator for one value or a list of them. `all_valid` can pass a whole list at once, which is much quicker."""

    def checked(given: Any) -> Any:
        given = given.tolist() if hasattr(given, "tolist") else given
        if not isinstance(given, list | tuple | range):
            return cell(given)
        if len(given) > MAX_STEPS:
            raise InputError(f"{len(given):,} rows; the limit is {MAX_STEPS:,}")
        return tuple(given) if all_valid(given) else tuple(_in_row(cell, each, row) for row, each in enumerate(given))

    return checked


def _in_row(cell: Callable[[Any], Any], value: Any, row: int) -> Any:
    try:
        with explained():
            return cell(value)
    except InputError as error:
        raise InputError(f"in row {row + 1:,}, {error.cause}", [row, *error.place]) from None


def _numbers(limit: float, whole: bool = False) -> BeforeValidator:
    def all_valid(values: Any) -> bool:
        if set(map(type, values)) != {int if whole else float}:
            return False
        array = np.array(values)
        return bool(np.abs(array).max() <= limit) and (whole or not np.signbit(array[array == 0]).any())

    return BeforeValidator(_column(partial(number, low=-limit, high=limit, whole=whole), all_valid))


def _words(kind: Any) -> BeforeValidator:
    allowed = get_args(kind)
    cell = partial(one_of, allowed=allowed)
    return BeforeValidator(_column(cell, lambda values: sum(map(values.count, allowed)) == len(values)))


def _flashes(given: Any) -> Any:
    return _column(_FLASHES.validate_python)(given) if _nested(given) else _FLASHES.validate_python(given)


def _nested(flashes: Any) -> bool:
    return isinstance(flashes, list | tuple) and bool(flashes) and isinstance(flashes[0], list | tuple)


class Table(Stretch):
    """A step for each entry of `rotation`. Every other column is one value, or has an entry for each step."""

    kind: Literal["table"] = "table"
    effector: Annotated[Effector | tuple[Effector, ...], _words(Effector)]
    rotation: Annotated[tuple[float, ...], _numbers(MAX_ANGLE)]
    feedback: Annotated[Feedback | tuple[Feedback, ...], _words(Feedback)] = "full"
    flashes: Annotated[tuple[Flash, ...] | tuple[tuple[Flash, ...], ...], BeforeValidator(_flashes)] = ()
    clamp: Annotated[float | tuple[float, ...], _numbers(MAX_ANGLE)] = 0.0
    target: Annotated[float | tuple[float, ...], _numbers(MAX_DIRECTION)] = 0.0
    cue: Annotated[int | tuple[int, ...], _numbers(MAX_CUE, whole=True)] = 0
    aim: Annotated[
        bool | tuple[bool, ...], BeforeValidator(_column(switch, lambda values: set(map(type, values)) == {bool}))
    ] = True

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not self.rotation:
            raise InputError("a table needs at least one row", ["rotation"])
        for key in filter(self.varies, COLUMNS):
            if (rows := len(getattr(self, key))) != self.steps:
                lacking = f"row {min(rows, self.steps) + 1:,} has no {key if rows < self.steps else 'rotation'}"
                raise InputError(f"{rows:,} entries for {self.steps:,} rotations, so {lacking}", [key])
        for key in ("flashes", "clamp"):
            cause = f'has no effect unless "feedback" is "{key}"'
            if self.varies(key):
                for row, (value, feedback) in enumerate(zip(getattr(self, key), self.column("feedback"), strict=True)):
                    if value and feedback != key:
                        raise InputError(f"in row {row + 1:,}, it {cause}", [key, row])
            elif getattr(self, key) and key not in self.feedbacks:
                raise InputError(cause, [key])
        return self

    def _unused_keys(self) -> set[str]:
        return self._at_default("flashes", "clamp", "target", "cue", "aim")

    @classmethod
    def of(cls, **columns: Any) -> Self:
        """From a list for each column. A column whose entries are all alike is written as one value."""
        with explained():
            table = cls(**columns)
        alike = {}
        for key in filter(table.varies, COLUMNS[1:]):
            rows = zip(table.column(key), table.column("feedback"), strict=True)
            values = {value for value, feedback in rows if key not in ("clamp", "flashes") or feedback == key}
            if len(values) <= 1:
                alike[key] = values.pop() if values else cls.model_fields[key].default
        return table.model_copy(update=alike)

    def varies(self, key: str) -> bool:
        """Whether a column has an entry for each step."""
        return _nested(self.flashes) if key == "flashes" else isinstance(getattr(self, key), tuple)

    def column(self, key: str) -> tuple[Any, ...]:
        """A value for each step. One clamp or one set of flashes goes only to the steps with that feedback."""
        value = getattr(self, key)
        if self.varies(key):
            return value
        if key in ("clamp", "flashes"):
            return tuple(value if feedback == key else type(value)() for feedback in self.column("feedback"))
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
        return next(filter(None, (clamp if seen == "clamp" else rotation for rotation, clamp, seen in rows)), 0.0)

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
        seen = zip(self.column("feedback"), self.column("flashes"), strict=True)
        return Rows(
            arm=[effector == "arm" for effector in self.column("effector")],
            sight=[Sight(feedback, tuple(flash.at_cm for flash in flashes)) for feedback, flashes in seen],
            **{key: list(self.column(key)) for key in ("rotation", "clamp", "target", "cue", "aim")},
        )

    def trial_targets(self, trials_per_step: int) -> list[float]:
        return np.repeat(self.column("target"), trials_per_step).tolist()

    def mirrored(self) -> Self:
        """Every rotation and clamp changes its sign. The targets stay where they are."""
        clamp = tuple(map(opposite, self.clamp)) if isinstance(self.clamp, tuple) else opposite(self.clamp)
        return self.model_copy(update={"rotation": tuple(map(opposite, self.rotation)), "clamp": clamp})

    def taken(self, rows: Any) -> Self:
        """A table of these rows, which are counted from 0."""
        columns = {key: self.column(key) for key in COLUMNS}
        return self.of(**{key: [column[row] for row in rows] for key, column in columns.items()})

    def opening(self, steps: int) -> Self:
        return self.taken(range(min(self.steps, steps)))

    def at_one_target(self) -> Self:
        return self.model_copy(update={"target": 0.0})


def table_of(stretch: Block | Table) -> Table:
    """The same steps, written out."""
    if isinstance(stretch, Table):
        return stretch
    rows = stretch.rows()
    feedback = [sight.feedback for sight in rows.column("sight", stretch.steps)]
    return Table.of(
        effector=stretch.effector,
        feedback=feedback,
        flashes=stretch.flashes,
        **{key: rows.column(key, stretch.steps) for key in ("rotation", "clamp", "target", "cue", "aim")},
    )
