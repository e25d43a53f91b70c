"""What the Explore page shows."""

from typing import Annotated

from reachlab.models.fields import Frozen, between

MAX_PARTICIPANTS = 1_000


class Population(Frozen):
    """Who a simulated cohort is drawn from."""

    participants: Annotated[int, between(1, MAX_PARTICIPANTS, whole=True)] = 20
    """In each group."""
    noise: Annotated[float, between(0, 90)] = 3.0
    """The SD of motor noise on each step, in degrees."""
    spread: Annotated[float, between(0, 3)] = 0.2
    """The SD between participants of each fitted parameter's log odds within its range."""


class ExploreView(Frozen):
    pass
