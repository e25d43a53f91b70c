"""What a designed schedule may be made of."""

import re
from itertools import chain
from typing import Annotated, Any

from pydantic import BeforeValidator

from reachlab.models.errors import InputError
from reachlab.models.fields import Frozen, between, number, one_of
from reachlab.models.paradigms import MAX_DEGREES
from reachlab.models.study.sequence import MAX_ITEMS

MIN_STEPS, MAX_STEPS = 10, 2_000
MAX_BLOCKS = 20

BLOCKS = {
    "rotation": "rotations",
    "washout": "washouts",
    "clamp": "clamps at 0°",
    "angled_clamp": "clamps at any angle",
    "no_feedback": "no feedback",
    "no_aim": "no-aim probes",
}
BREAKS = {"rest": "rests", "day": "day breaks"}
KINDS = BLOCKS | BREAKS | {"effectors": "both effectors"}
"""All that can be allowed, with the words for it."""


def _listed(given: Any) -> list[Any]:
    """The members of a list, in which a text may hold several with commas between them."""
    members = given if isinstance(given, list | tuple | set | frozenset | range) else [given]
    parts = (re.findall(r"[^,\s][^,]*", each) if isinstance(each, str) else [each] for each in members)
    return list(chain.from_iterable(parts))


def _kinds(given: Any) -> tuple[str, ...]:
    named = {one_of(re.sub(r"[-\s]", "_", str(each).strip().lower()), KINDS) for each in _listed(given)}
    if named.isdisjoint(BLOCKS):
        raise InputError("allow at least one kind of block, such as rotation")
    return tuple(kind for kind in KINDS if kind in named)


def _numbers(given: Any) -> tuple[int, ...]:
    return tuple(sorted({int(number(each, 1, MAX_ITEMS, whole=True)) for each in _listed(given)}))


class Limits(Frozen):
    steps: Annotated[int, between(MIN_STEPS, MAX_STEPS, whole=True)] | None = None
    """None takes the length of the lane that is to be improved on."""
    max_rotation: Annotated[float, between(1, MAX_DEGREES)] = 30.0
    allow: Annotated[tuple[str, ...], BeforeValidator(_kinds)] = (
        "rotation", "washout", "clamp", "no_feedback", "no_aim",
    )  # fmt: skip
    blocks: Annotated[int, between(1, MAX_BLOCKS, whole=True)] = 6
    """The most that the lane may have. One that already has more gains none."""
    change: Annotated[tuple[int, ...], BeforeValidator(_numbers)] = ()
    """The lane's blocks that may change, counted from 1. Without any, the whole schedule is designed afresh."""
