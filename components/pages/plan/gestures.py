"""What the user can do to a plan."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal

from reachlab.components.runtime import file_store
from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.states import State
from reachlab.models.errors import InputError
from reachlab.models.outputs import json_text
from reachlab.models.study.edits.places import changed
from reachlab.models.study.view import PlanSettings

if TYPE_CHECKING:
    from reachlab.models.plan.result import Plan


class PlanInView(State, name="in view", belongs_to="tab", page="plan"):
    tab: Literal["power", "design"] = "power"
    paused: bool = False
    recovery: str | None = None
    """The learner whose recovery is shown."""


class Pilot(State, name="pilot", belongs_to="study", page="plan"):
    unused: bool = False
    """Whether to plan without the data that is open on the Fit page."""


@gesture
def set_plan(session: Session, name: str, value: Any) -> Session:
    """An emptied box goes back to the usual value."""
    return session.put(["view", "plan", name], None if value == "" else value).with_state(PlanInView, paused=False)


@gesture
def toggle_planned(session: Session, name: str, value: bool) -> Session:
    """A lone learner is given a rival, which then stands ticked too."""
    from reachlab.models.plan.assumptions import true_models

    others = []
    with suppress(InputError):  # none of the study's learners competes
        others = [model.label for model in true_models(session.study, session.study.view.plan) if model.label != name]
    ticked = set_plan(session, "learners", [*others, name] if value else others)
    if not value and name in [model.label for model in true_models(ticked.study, ticked.study.view.plan)]:
        raise InputError("it takes two learners to tell apart; tick another first")
    return ticked


@gesture
def ask_question(session: Session, value: str) -> Session:
    """An effect belongs to the question for which it was stated."""
    return set_plan(set_plan(session, "effect", None), "question", value)


@gesture
def set_planned_group(session: Session, names: list[str], index: int, value: str) -> Session:
    """`names` are those that are compared. Choosing the other one swaps them."""
    chosen = [names[index] if name == value else name for name in names]
    chosen[index] = value
    return set_plan(session, "groups", chosen)


@gesture
def set_planned_window(session: Session, value: str, index: int | None = None) -> Session:
    """With an `index`, it is one of the two windows of the same people."""
    from reachlab.models.plan.api import window_ends

    ends = window_ends(value)
    if index is None:
        return set_plan(session, "window", ends)
    windows = list(session.study.view.plan.windows)
    windows[index] = ends or PlanSettings().windows[index]
    return set_plan(session, "windows", windows)


@gesture
def choose_effect(session: Session, value: str) -> Session:
    """It starts as a ratio of 0.7, or as a difference of a sixth of a usual perturbation or of 0.02 in a parameter."""
    settings = session.study.view.plan
    parameter = settings.effect and settings.effect.parameter
    difference = (
        0.02 if parameter or settings.question == "parameter" else float(f"{session.study.paradigm.size / 6:.1g}")
    )
    size = 0.7 if value == "ratio" else difference
    return set_plan(session, "effect", {"kind": value, "size": size, "parameter": parameter} if value else None)


@gesture
def set_effect(session: Session, name: str, value: Any) -> Session:
    """An emptied size takes the effect back."""
    effect = session.study.view.plan.effect
    kept = effect and (value != "" or name == "parameter")
    return set_plan(session, "effect", changed(effect, **{name: None if value == "" else value}) if kept else None)


@gesture
def plan_from_data(session: Session, value: bool) -> Session:
    return session.with_state(Pilot, unused=not value).with_state(PlanInView, paused=False)


@gesture
def pause_plan(session: Session, value: bool) -> Session:
    return session.with_state(PlanInView, paused=value)


@gesture
def show_recovery(session: Session, value: str) -> Session:
    return session.with_state(PlanInView, recovery=value)


@gesture
def save_plan(session: Session, form: str) -> Session:
    from reachlab.components.export.spreadsheet import as_csv

    plan = _complete(session)
    content = as_csv(plan.table()) if form == "csv" else json_text(plan.document())
    return file_store.download(session, content, f"simulated-plan.{form}")


@gesture
def copy_preregistration(session: Session) -> Session:
    return session.with_effect(copy_text=_complete(session).preregistration).with_notice("Paragraph copied.")


def _complete(session: Session) -> "Plan":
    from reachlab.components.pages.plan.work import latest

    if (plan := latest(session)) is None:
        raise InputError("this is still being simulated; wait until it is complete")
    return plan
