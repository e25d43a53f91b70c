"""The reaches of Vetter & Wolpert 2000: flashes of the cursor, the context of each, and the paper's own conditions."""

from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import Annotated, Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, model_validator

from reachlab.models.errors import not_one_of
from reachlab.models.fields import Array, Frozen, Name, between

REACH_CM = 25.0
MAX_FLASHES = 12
_USUAL_CM = (10, 16, 4, 13, 7, 19, 22, 1, 25, 11.5, 17.5, 5.5)


class Flash(Frozen):
    """A glimpse of the cursor, `at_cm` from the start of a reach."""

    at_cm: Annotated[float, between(0, REACH_CM)]


def free_place(flashes: Iterable[Flash]) -> float:
    """Where a new flash goes: the first of the usual places that is clear of the others, or else the clearest."""
    taken = [flash.at_cm for flash in flashes]
    return max(_USUAL_CM, key=lambda place: min([2.0, *(abs(place - at) for at in taken)]))


# The second of each pair shifts the cursor rightward.
CONTEXTS = {"rotation": ("veridical", "rotated"), "translation": ("left", "right")}

ROTATION_DEGREES = 7.0
TRANSLATION_CM = 1.5
TRANSLATION_ONSET_CM = 4.0


def separation(experiment: str, distance_cm: ArrayLike) -> Array:
    """How many cm apart the two contexts' cursors are, this far into the reach."""
    distance = np.asarray(distance_cm, dtype=float)
    if experiment == "rotation":
        return distance * np.sin(np.radians(ROTATION_DEGREES))
    return TRANSLATION_CM * np.minimum(1, distance / TRANSLATION_ONSET_CM)


def cursor_offsets(experiment: str, distance_cm: ArrayLike) -> tuple[Array, Array]:
    """How many cm right of the finger each context shows the cursor."""
    apart = separation(experiment, distance_cm)
    return (0 * apart, apart) if experiment == "rotation" else (-apart / 2, apart / 2)


class ContextFlash(Flash):
    context: str


class Reach(Frozen):
    name: Name
    experiment: Literal["rotation", "translation"] = "rotation"
    flashes: Annotated[tuple[ContextFlash, ...], Field(max_length=MAX_FLASHES)] = ()

    @model_validator(mode="after")
    def _contexts_fit(self) -> Self:
        for index, flash in enumerate(self.flashes):
            if flash.context not in CONTEXTS[self.experiment]:
                raise not_one_of(flash.context, CONTEXTS[self.experiment], ["flashes", index, "context"])
        return self

    def side_of(self, flash: ContextFlash) -> int:
        """1 for a flash of the context that shifts the cursor rightward, 0 for the other."""
        return CONTEXTS[self.experiment].index(flash.context)


PLACES_CM = {"rotation": (4, 6, 8, 10, 12, 14, 16), "translation": (5, 8, 10, 12, 15)}
ANCHOR_CM = 10


def condition(experiment: Any, *flashes: tuple[str, float]) -> Reach:
    """A reach with these (context, cm) flashes, named after them."""
    name = " + ".join(f"{context}@{at:g}" for context, at in flashes) or "none"
    shown = tuple(ContextFlash(context=context, at_cm=at) for context, at in flashes)
    return Reach(name=f"{experiment} {name}", experiment=experiment, flashes=shown)


def singles(experiment: str, context: str) -> list[Reach]:
    return [condition(experiment, (context, at)) for at in PLACES_CM[experiment]]


def doubles(experiment: str, context: str, anchor: str) -> list[Reach]:
    """A flash of `context` at each place in turn, beside one of `anchor` at 10 cm."""
    places = [at for at in PLACES_CM[experiment] if at != ANCHOR_CM]
    return [condition(experiment, (context, at), (anchor, ANCHOR_CM)) for at in places]


@cache
def conditions(experiment: str) -> tuple[Reach, ...]:
    contexts = CONTEXTS[experiment]
    return (
        condition(experiment),
        *(reach for context in contexts for reach in singles(experiment, context)),
        *(reach for pair in product(contexts, contexts) for reach in doubles(experiment, *pair)),
    )


@cache
def trio(experiment: str) -> tuple[Reach, ...]:
    """The three reaches of Fig. 10: a flash at 10 cm, then none, one that agrees, or one that does not."""
    left, right = CONTEXTS[experiment]
    first, late = (right, ANCHOR_CM), PLACES_CM[experiment][-1]
    flashes = {"one flash": [first], "two agree": [first, (right, late)], "two conflict": [first, (left, late)]}
    return tuple(
        condition(experiment, *shown).model_copy(update={"name": f"{experiment.capitalize()}, {name}"})
        for name, shown in flashes.items()
    )
