"""A flash of the cursor, somewhere along a reach."""

from collections.abc import Iterable
from typing import Annotated

from reachlab.models.fields import Frozen, between

REACH_CM = 25.0
MAX_FLASHES = 12
_USUAL_CM = (10, 16, 4, 13, 7, 19, 22, 1, 25, 11.5, 17.5, 5.5)


class Flash(Frozen):
    at_cm: Annotated[float, between(0, REACH_CM)]


def free_place(flashes: Iterable[Flash]) -> float:
    """Where a new flash goes: the first of the usual places that is clear of the others, or else the clearest."""
    taken = [flash.at_cm for flash in flashes]
    return max(_USUAL_CM, key=lambda place: min([2.0, *(abs(place - at) for at in taken)]))
