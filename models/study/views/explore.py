"""What the Sweeps page shows. It explores the selected group and model."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field

from reachlab.models.fields import Frozen, Name, between, tidied

MAX_PARTICIPANTS = 1_000
MAX_VALUES = 200

MeasureName = Literal["early_error", "late_error", "savings", "recovery", "rebound", "miss"]
Bound = Annotated[float, between(-1e6, 1e6)]
Noise = Annotated[float, between(0, 1e9)]
"""In the study's unit. The study holds it to the paradigm's own range."""
Spread = Annotated[float, between(0, 3)]
Participants = Annotated[int, between(1, MAX_PARTICIPANTS, whole=True)]
NOISES = ("noise", "planning_noise", "offset")
"""The keys of people that are in the study's unit."""


class Range(Frozen):
    """One axis of a sweep. What is left out takes the usual value, as does all of it if the name matches nothing."""

    name: Name | None = None
    """A parameter, or a block's length or rotation: block2_steps, block2_rotation."""
    low: Bound | None = None
    high: Bound | None = None
    count: Annotated[int, between(2, MAX_VALUES, whole=True)] | None = None


class Population(Frozen):
    """The people whom cohorts and plans simulate. A fit of pilot data fills in all of it.

    A cohort's people have none of what is None here, and a plan's have the usual amount.
    """

    participants: Participants = 20
    """In each group."""
    noise: Noise = 3.0
    """The SD of motor noise on each step. The default is in degrees, and follows the paradigm."""
    spread: Spread = 0.2
    """The SD between participants of each fitted parameter's log odds within its range."""
    spreads: dict[str, Annotated[float, between(0, 100)]] = Field(default={})
    """Of the parameters that have a spread of their own."""
    planning_noise: Noise | None = None
    """The SD on each step of noise that accumulates."""
    offset: Noise | None = None
    """The SD between participants of a constant bias."""
    noise_spread: Spread | None = None
    """The SD between participants of the logarithm of each noise."""

    def scaled(self, ratio: float) -> Self:
        """In a unit that is `ratio` times as fine."""
        return self.model_copy(update=noises_scaled(self, ratio))


def noises_of(settings: Frozen) -> dict[str, float]:
    """By key, those of the `NOISES` that these settings state."""
    return {key: value for key in NOISES if (value := getattr(settings, key, None)) is not None}


def noises_scaled(settings: Frozen, ratio: float) -> dict[str, Any]:
    return {key: tidied(value * ratio) for key, value in noises_of(settings).items()}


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
