"""The way to change a study: replace the value at a place, and check every part that contains it."""

from collections.abc import Callable, Collection, Iterable
from itertools import count
from typing import Any, TypeVar

from pydantic import BaseModel

from reachlab.models.errors import InputError, Place, explained
from reachlab.models.fields import EDIT, MAX_NAME

Part = TypeVar("Part")


def get(part: Any, place: Place) -> Any:
    """The value at a place such as ["groups", 0, "name"]."""
    for key in place:
        try:
            part = vars(part)[str(key)] if isinstance(part, BaseModel) else part[key]
        except (LookupError, TypeError):
            raise InputError("is no longer there", place) from None
    return part


def put(part: Part, place: Place, value: Any) -> Part:
    """A copy with `value` at `place`. Whatever lies off that path is shared with the original."""
    if not place:
        return value
    key, *deeper = place
    with explained():
        old = get(part, [key])
    with explained(key):
        new = put(old, deeper, value)
    if isinstance(part, BaseModel):
        return changed(part, **{str(key): new})
    if isinstance(part, tuple):
        return tuple(new if index == key else each for index, each in enumerate(part))  # type: ignore[return-value]
    return {**part, key: new}  # type: ignore[dict-item, return-value]


def update(part: Part, place: Place, change: Callable[[Any], Any]) -> Part:
    """A copy with the value at `place` passed through `change`."""
    old = get(part, place)
    with explained(*place):
        new = change(old)
    return put(part, place, new)


def changed(part: Any, **fields: Any) -> Any:
    """A checked copy of one part of a study, with some of its fields replaced together."""
    with explained():
        return type(part).model_validate(vars(part) | fields, context=EDIT)


def toggled(members: tuple[Part, ...], member: Part) -> tuple[Part, ...]:
    return tuple(each for each in members if each != member) if member in members else (*members, member)


def distinct_name(name: str, taken: Collection[str]) -> str:
    """The name itself if it is not taken, and otherwise the name with a number after it."""
    return unused_name(name, taken) if name in taken else name


def unused_name(stem: str, taken: Iterable[str], start: int = 2) -> str:
    """The stem with the first number after it that makes a new name."""
    used = set(taken)
    return next(name for n in count(start) if (name := f"{stem[: MAX_NAME - 4]} {n}") not in used)
