"""The conditions of Vetter & Wolpert 2000: no flash, one, or one with another at 10 cm."""

from functools import cache
from itertools import product
from typing import Any

from reachlab.models.observer.conditions import CONTEXTS, ContextFlash, Reach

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
