"""What the session keeps of the Plan page, but for the Design tab's own settings."""

from typing import Literal

from reachlab.components.runtime.states import PageState


class PlanInView(PageState, name="in view", belongs_to="tab", page="plan"):
    tab: Literal["power", "design"] = "power"
    paused: bool = False
    recovery: str | None = None
    """The learner whose recovery is shown."""


class Pilot(PageState, name="pilot", belongs_to="study", page="plan"):
    unused: bool = False
    """Whether to plan without the data that is open on the Fit page."""
