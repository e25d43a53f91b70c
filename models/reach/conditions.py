"""One reach of Vetter & Wolpert's experiments, as the study file holds it."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from reachlab.models.errors import not_one_of
from reachlab.models.fields import Frozen, Name
from reachlab.models.sequence import MAX_FLASHES, Flash

# The second of each pair shifts the cursor rightward.
CONTEXTS = {"rotation": ("veridical", "rotated"), "translation": ("left", "right")}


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
