"""The settings of a fit besides its learners and their parameters. An analysis keeps every one of them."""

from typing import Annotated, Literal

from reachlab.models.fields import Frozen, Seed, between


class Method(Frozen):
    by: Literal["all", "group", "participant"] = "all"
    starts: Annotated[int, between(1, 1000, whole=True)] = 10
    bootstrap: Annotated[int, between(0, 100_000, whole=True)] = 0
    folds: Annotated[int, between(0, 1000, whole=True)] | None = None
    """The folds of cross-validation over participants. None is 5 where models are compared, and otherwise 0."""
    seed: Seed = 0
