"""The conditions of Vetter & Wolpert 2000: no flash, one, or one with another at 10 cm."""

from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import Any

from reachlab.models.presets.preset import Preset
from reachlab.models.reach.conditions import CONTEXTS, ContextFlash, Reach
from reachlab.models.study import Study
from reachlab.models.views.reach import ReachView
from reachlab.models.views.view import View

PLACES_CM = {"rotation": (4, 6, 8, 10, 12, 14, 16), "translation": (5, 8, 10, 12, 15)}
ANCHOR_CM = 10
_SECTION = "Vetter & Wolpert 2000"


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


def study_of(reaches: Iterable[Reach], **view: Any) -> Study:
    """A study that opens on the One reach page."""
    return Study(reaches=tuple(reaches), view=View(page="reach", reach=ReachView(**view)))


def paper(*experiments: str, **view: Any) -> Study:
    """All the conditions of some experiments, with an early, a late and a conflicting flash on show."""
    shown = []
    for experiment in experiments:
        left, right = CONTEXTS[experiment]
        alone = singles(experiment, right)
        shown += [alone[0], alone[-1], doubles(experiment, left, right)[-2]]
    reaches = (reach for experiment in experiments for reach in conditions(experiment))
    return study_of(reaches, shown=tuple(reach.name for reach in shown), **view)


PRESETS = (
    Preset(
        "vetter-wolpert-2000", _SECTION, "All 66 reaches", "The rotation and translation experiments.",
        lambda: paper(*CONTEXTS),
    ),
    Preset(
        "vetter-wolpert-2000-fig10", _SECTION, "Three reaches", "One flash, two that agree and two that conflict.",
        lambda: study_of(trio("rotation")),
    ),
)  # fmt: skip
