"""What the Plan page asks. The planned number of participants is that of the Sweeps page's cohort."""

from typing import Annotated, Literal

from reachlab.models.fields import Frozen, between
from reachlab.models.study.sequence import MAX_STEPS
from reachlab.models.study.views.explore import Noise, Spread

Step = Annotated[int, between(-MAX_STEPS, MAX_STEPS, whole=True)]


class PlanView(Frozen):
    question: Literal["learners", "window", "parameter"] = "learners"
    learners: tuple[str, ...] = ()
    """Labels of the study's models, or names of other learners. Without any, the study's models are taken."""
    groups: tuple[str, ...] = ()
    """The two that are compared. The first visible ones stand in for any that are missing."""
    window: tuple[Step, Step] | None = None
    """Its first and last step, counted back from the end if negative. None is the start of the last block."""
    parameter: str | None = None
    """Of the selected model. None is one in which the groups differ."""
    noise: Noise | None = None
    planning_noise: Noise | None = None
    spread: Spread | None = None
    """Each of these three that is None comes from data, or else is the usual."""
    repeats: Annotated[int, between(3, 10_000, whole=True)] = 40
    """The simulated people would make this many separate studies of the size that is needed."""
