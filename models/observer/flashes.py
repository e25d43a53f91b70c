"""A flash of the cursor, somewhere along a reach."""

from typing import Annotated

from reachlab.models.fields import Frozen, between

REACH_CM = 25.0
MAX_FLASHES = 12


class Flash(Frozen):
    at_cm: Annotated[float, between(0, REACH_CM)]
