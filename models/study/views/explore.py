"""What the Sweeps page shows. It explores the selected group and model."""

from typing import Annotated, Literal

from pydantic import Field

from reachlab.models.fields import Frozen, Name, between

MAX_PARTICIPANTS = 1_000
MAX_VALUES = 200

MeasureName = Literal["early_error", "late_error", "savings", "recovery", "rebound", "miss"]
Bound = Annotated[float, between(-1e6, 1e6)]
Noise = Annotated[float, between(0, 1e9)]
"""In the study's unit. The study holds it to the paradigm's own range."""
Spread = Annotated[float, between(0, 3)]


class Range(Frozen):
    """One axis of a sweep. What is left out takes the usual value, as does all of it if the name matches nothing."""

    name: Name | None = None
    """A parameter, or a block's length or rotation: block2_steps, block2_rotation."""
    low: Bound | None = None
    high: Bound | None = None
    count: Annotated[int, between(2, MAX_VALUES, whole=True)] | None = None


class Population(Frozen):
    """Who a simulated cohort is drawn from."""

    participants: Annotated[int, between(1, MAX_PARTICIPANTS, whole=True)] = 20
    """In each group."""
    noise: Noise = 3.0
    """The SD of motor noise on each step. The default is in degrees, and follows the paradigm."""
    spread: Spread = 0.2
    """The SD between participants of each fitted parameter's log odds within its range."""


class ExploreView(Frozen):
    mode: Literal["fan", "map", "cohort"] = "fan"
    x: Range = Field(default_factory=Range)
    y: Range = Field(default_factory=Range)
    measure: MeasureName = "early_error"
    block: Annotated[int, between(1, 300_000, whole=True)] | None = None
    """The block that is measured, from 1 as they are written; None takes the last that suits the measure."""
    signal: Literal["error", "prediction"] = "error"
    """What the fan's curves are."""
    population: Population = Field(default_factory=Population)
