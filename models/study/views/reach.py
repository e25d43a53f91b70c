"""What the One reach and Papers pages show."""

from typing import Annotated, Literal

from reachlab.models.fields import Frozen, between

ExperimentName = Literal["rotation", "translation", "transition"]
RivalName = Literal["no_transitions", "no_noise", "switching", "weighting"]
MAX_TRIALS = 100_000
MAX_MOTOR_NOISE = 5.0


class ReachView(Frozen):
    experiment: ExperimentName | None = None
    """None takes the first reach's."""
    shown: tuple[str, ...] = ()
    """The reaches that stand side by side. If none of them is of the experiment, its first few do."""
    selected: str | None = None
    """The reach whose rivals and simulated trials are drawn."""
    rivals: tuple[RivalName, ...] = ()
    trials: Annotated[int, between(1, MAX_TRIALS, whole=True)] = 2000
    pooled: bool = False
    """Whether the simulated trials are shared among all the experiment's reaches."""
    motor_noise: Annotated[float, between(0, MAX_MOTOR_NOISE)] = 0.0
    """The standard deviation in cm that is added to each simulated end point."""


class PapersView(Frozen):
    section: Literal["krakauer", "vetter", "claims", "findings"] = "krakauer"
    learner: Literal["fitted", "generic", "study"] = "fitted"
    """What draws Krakauer et al.'s figures: one of their two parameter sets, or the study's selected model."""
