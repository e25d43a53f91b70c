"""What a designed schedule may be made of."""

import re
from itertools import chain
from typing import Annotated, Any

from pydantic import BeforeValidator

from reachlab.models.errors import InputError, explained
from reachlab.models.fields import Frozen, between, number, one_of
from reachlab.models.paradigms import Paradigm
from reachlab.models.study.sequence import MAX_ITEMS, Group

MIN_STEPS, MAX_STEPS = 10, 2_000
MAX_BLOCKS = 20
USUAL_BLOCKS = 6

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
"""All that can be allowed in a rotation study, with the words for it."""
USUAL_KINDS = ("rotation", "washout", "clamp", "no_feedback", "no_aim")
_ELSEWHERE = {
    "force_field": {"rotation": "field", "washout": "null", "clamp": "channel"},
    "own": {
        "rotation": "perturbations",
        "washout": "washouts",
        "clamp": "clamps at 0",
        "angled_clamp": "clamps of any size",
        "no_feedback": "no feedback",
    },
}
_OTHER_NAMES = {"field": "rotation", "perturbation": "rotation", "null": "washout", "channel": "clamp"}


def kinds_in(paradigm: Paradigm) -> dict[str, str]:
    """The kinds that a paradigm has, in its words."""
    return KINDS if paradigm.is_rotation else _ELSEWHERE[paradigm.kind] | BREAKS


def _listed(given: Any) -> list[Any]:
    """The members of a list, in which a text may hold several with commas between them."""
    members = given if isinstance(given, list | tuple | set | frozenset | range) else [given]
    parts = (re.findall(r"[^,\s][^,]*", each) if isinstance(each, str) else [each] for each in members)
    return list(chain.from_iterable(parts))


def _kinds(given: Any) -> tuple[str, ...]:
    typed = (re.sub(r"[-\s]", "_", str(each).strip().lower()) for each in _listed(given))
    named = {_OTHER_NAMES.get(each) or one_of(each, KINDS) for each in typed}
    if named.isdisjoint(BLOCKS):
        raise InputError("allow at least one kind of block, such as rotation")
    return tuple(kind for kind in KINDS if kind in named)


def _numbers(given: Any) -> tuple[int, ...]:
    return tuple(sorted({int(number(each, 1, MAX_ITEMS, whole=True)) for each in _listed(given)}))


class Limits(Frozen):
    steps: Annotated[int, between(MIN_STEPS, MAX_STEPS, whole=True)] | None = None
    """None takes the length of the lane that is to be improved on."""
    max_rotation: Annotated[float, between(0, 1e9)] | None = None
    """The largest perturbation or clamp, in the study's unit. None is the paradigm's usual one."""
    allow: Annotated[tuple[str, ...], BeforeValidator(_kinds)] | None = None
    """None takes those of the usual kinds that the paradigm has."""
    blocks: Annotated[int, between(1, MAX_BLOCKS, whole=True)] | None = None
    """The most that the lane may have. None is six, or as many as a lane has of which only some blocks change."""
    change: Annotated[tuple[int, ...], BeforeValidator(_numbers)] = ()
    """The lane's blocks that may change, counted from 1. Without any, the whole schedule is designed afresh."""

    def largest_in(self, paradigm: Paradigm) -> float:
        with explained("max_rotation"):
            given = paradigm.size if self.max_rotation is None else self.max_rotation
            return number(given, paradigm.scale, paradigm.limit)

    def allowed_in(self, paradigm: Paradigm) -> tuple[str, ...]:
        offered = kinds_in(paradigm)
        for kind in self.allow or ():
            if kind not in offered:
                raise InputError(f"this paradigm has no {kind}; it has {', '.join(offered.values())}", ["allow"])
        return self.allow or tuple(kind for kind in USUAL_KINDS if kind in offered)

    def most_blocks(self, lane: Group) -> int:
        return self.blocks or max(USUAL_BLOCKS, sum(bool(item.steps) for item in lane.sequence) if self.change else 0)
