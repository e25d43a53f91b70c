"""One reach of Vetter & Wolpert's experiments, as the study file holds it."""

from typing import Annotated, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, model_validator

from reachlab.models.errors import not_one_of
from reachlab.models.fields import Array, Frozen, Name
from reachlab.models.observer.flashes import MAX_FLASHES, Flash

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
