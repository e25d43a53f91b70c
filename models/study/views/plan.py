"""What the Plan page asks. Its participants are those of the Explore page's cohort."""

from typing import Annotated

from reachlab.models.fields import Frozen, between


class PlanView(Frozen):
    learners: tuple[str, ...] = ()
    """Labels of the study's models, or names of other learners. Without any, the study's models are taken."""
    repeats: Annotated[int, between(3, 10_000, whole=True)] = 40
    """Simulated studies for each learner."""
