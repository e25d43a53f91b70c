"""What the user can do to a plan, besides setting one value."""

from reachlab.components.runtime import file_store
from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.models.errors import InputError
from reachlab.models.explore.selection import planned_models
from reachlab.models.outputs import json_text

VIEW = ("view", "plan")


@gesture
def toggle_planned(session: Session, name: str, value: bool) -> Session:
    others = [model.label for model in planned_models(session.study) if model.label != name]
    if not (labels := [*others, name] if value else others):
        raise InputError("keep at least one learner")
    return session.put([*VIEW, "learners"], labels)


@gesture
def pause_plan(session: Session, value: bool) -> Session:
    return session.with_looking("plan-paused", value)


@gesture
def show_recovery(session: Session, value: str) -> Session:
    return session.with_looking("plan-recovery", value)


@gesture
def save_plan(session: Session, form: str) -> Session:
    from reachlab.components.export.spreadsheet import as_csv
    from reachlab.components.pages.plan.work import planned

    so_far = planned(Screen(session))
    if so_far.plan is None or so_far.share is not None:
        raise InputError("this is still being simulated; save it once it is complete")
    content = as_csv(so_far.plan.table()) if form == "csv" else json_text(so_far.plan.document())
    return file_store.download(session, content, f"simulated-plan.{form}")
