"""Errors for users' mistakes. Each is one sentence that gives the place and the cause."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from pydantic import ValidationError

Place = Sequence[str | int]

_KINDS = ("block", "rest", "day", "repeat", "table")
_EXPECTED = {
    "dict_type": "an object in { }",
    "model_type": "an object in { }",
    "model_attributes_type": "an object in { }",
    "tuple_type": "a list in [ ]",
    "string_type": "text in quotes",
    "bool_type": "true or false",
    "bool_parsing": "true or false",
}


class InputError(ValueError):
    """Something that the user gave cannot be used. The page and the command line show the message alone."""

    def __init__(self, cause: str, place: Place = ()) -> None:
        self.cause, self.place = _printable(cause), tuple(place)
        where = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in place)
        super().__init__(_printable(f"{where.removeprefix('.')}: {cause}" if where else cause))


def _printable(text: str) -> str:
    """Half of a surrogate pair cannot be written to a terminal or a page, so it is spelled as in JSON."""
    return text.encode(errors="backslashreplace").decode()


class RunawayWarning(UserWarning):
    """A learner's numbers are as its equations give them, but no hand could go where they say."""


class MissingInputWarning(UserWarning):
    """A learner reads a condition that no step of the lane has, and was given 0 for it."""


def quoted(value: object) -> str:
    """A value as the user would have typed it, cut short."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 60 else f"{text[:59]}…"


def not_one_of(value: object, allowed: Iterable[str], place: Place = ()) -> InputError:
    return InputError(f"{quoted(value)} is not one of {', '.join(allowed)}", place)


@contextmanager
def explained(*place: str | int) -> Iterator[None]:
    """Raise whatever fails to validate inside as an InputError, located under `place`."""
    try:
        yield
    except InputError as error:
        raise InputError(error.cause, (*place, *error.place)) from None
    except ValidationError as failure:
        first = failure.errors()[0]
        found = _translate(first)
        # pydantic puts an item's kind after its index; the file has no such level.
        path = first["loc"]
        path = tuple(p for i, p in enumerate(path) if not (p in _KINDS and i and type(path[i - 1]) is int))
        raise InputError(found.cause, (*place, *path, *found.place)) from None


def _translate(error: Any) -> InputError:
    kind, value, context = error["type"], error["input"], error.get("ctx", {})
    if isinstance(context.get("error"), InputError):
        return context["error"]
    if kind in _EXPECTED:
        return InputError(f"{quoted(value)} is not {_EXPECTED[kind]}")
    match kind:
        case "literal_error":
            return not_one_of(value, context["expected"].replace("'", "").replace(" or ", ", ").split(", "))
        case "union_tag_invalid":
            return not_one_of(value["kind"], _KINDS, ["kind"])
        case "union_tag_not_found":
            return InputError(f"missing; give one of {', '.join(_KINDS)}", ["kind"])
        case "string_unicode":
            return InputError(f"{quoted(value)} holds a character that cannot be shown")
        case "missing":
            return InputError("missing")
        case "too_long":
            return InputError(f"too many; the limit is {context['max_length']:,}")
        case "recursion_loop":
            return InputError("nested too deeply")
    return InputError(f"{quoted(value)} is not allowed: {error['msg'][0].lower()}{error['msg'][1:]}")
