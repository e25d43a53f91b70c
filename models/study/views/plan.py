"""The settings of a plan. The view holds those of the Plan page."""

from typing import Annotated, Literal, Self

from reachlab.models.fields import Frozen, Seed, between, tidied
from reachlab.models.study.sequence import MAX_STEPS
from reachlab.models.study.views.explore import Noise, Participants, Spread, noises_scaled

Step = Annotated[int, between(-MAX_STEPS, MAX_STEPS, whole=True)]
Span = tuple[Step, Step]
"""The first and the last step, from 1, or counted back from the end if negative."""


class Effect(Frozen):
    """The effect that a study is to find. It holds whatever the learner's values and the pilot are."""

    kind: Literal["ratio", "difference"]
    size: Annotated[float, between(-1e9, 1e9)]
    """The second as a multiple of the first, or the first minus the second."""
    parameter: str | None = None
    """In which two groups differ. None is the mean in a window."""

    def applied_to(self, first: float) -> float:
        return first * self.size if self.kind == "ratio" else first - self.size


class PlanSettings(Frozen):
    question: Literal["learners", "window", "change", "parameter"] = "learners"
    learners: tuple[str, ...] = ()
    """Labels of the study's models, or names of other learners. Without any, the study's models are taken."""
    learner: str | None = None
    """The label of the one that is true, in the other questions. None is the selected one."""
    groups: tuple[str, ...] = ()
    """Those that are compared, in the study or the pilot. The first ones stand in for any that are missing."""
    window: Span | None = None
    """In which two groups are compared. None is the start of the last block."""
    windows: tuple[Span, Span] = ((1, 10), (-10, -1))
    """Between which the same people change."""
    parameter: str | None = None
    """None is one in which the groups differ."""
    effect: Effect | None = None
    """None takes it from the pilot, or from the groups as they are."""
    participants: Participants | None = None
    """The planned number in each group."""
    noise: Noise | None = None
    planning_noise: Noise | None = None
    spread: Spread | None = None
    """Each of these four that is None is the pilot's, or else that of the study's people."""
    repeats: Annotated[int, between(3, 10_000, whole=True)] = 40
    """How long a plan simulates. The answer is as sure as twelve times so many studies make it."""
    seed: Seed | None = None
    """None is the study's."""

    def scaled(self, ratio: float) -> Self:
        """In a unit that is `ratio` times as fine."""
        effect = self.effect
        if effect and effect.kind == "difference" and effect.parameter is None:
            effect = effect.model_copy(update={"size": tidied(effect.size * ratio)})
        return self.model_copy(update=noises_scaled(self, ratio) | {"effect": effect})
