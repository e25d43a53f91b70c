"""What the user can do to a plan."""

from contextlib import suppress
from typing import Any

from reachlab.components.runtime import file_store
from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.session import Session
from reachlab.models.errors import InputError
from reachlab.models.outputs import json_text
from reachlab.models.study.edits.group_values import with_own_value
from reachlab.models.study.edits.learners import model_labelled

PAUSED, RECOVERY, WITHOUT_DATA = "plan-paused", "plan-recovery", "plan-without-data"


@gesture
def set_plan(session: Session, name: str, value: Any) -> Session:
    """An emptied box goes back to the usual value."""
    return session.put(["view", "plan", name], None if value == "" else value).with_looking(PAUSED, False)


@gesture
def toggle_planned(session: Session, name: str, value: bool) -> Session:
    """A lone learner is given a rival, which then stands ticked too."""
    from reachlab.models.explore.plans import true_models

    others = []
    with suppress(InputError):  # none of the study's learners competes
        others = [model.label for model in true_models(session.study) if model.label != name]
    changed = set_plan(session, "learners", [*others, name] if value else others)
    if not value and name in [model.label for model in true_models(changed.study)]:
        raise InputError("it takes two learners to tell apart; tick another first")
    return changed


@gesture
def set_planned_group(session: Session, names: list[str], index: int, value: str) -> Session:
    """`names` are the two that are compared. Choosing the other one swaps them."""
    other = names[index] if value == names[1 - index] else names[1 - index]
    return set_plan(session, "groups", [other, value] if index else [value, other])


@gesture
def set_planned_window(session: Session, value: str) -> Session:
    from reachlab.models.explore.plans import contrast_of, window_ends

    session = set_plan(session, "window", window_ends(value))
    contrast_of(session.study)  # refuses a window that the groups do not have
    return session


@gesture
def set_planned_value(session: Session, group: str, model: str, name: str, value: Any) -> Session:
    """Gives a group its own value of a parameter, as the workbench does."""
    study = session.study
    index = [each.name for each in study.groups].index(group)
    study = with_own_value(study, index, model_labelled(study, model), name, value)
    return set_plan(session.with_study(study), "parameter", name)


@gesture
def plan_from_data(session: Session, value: bool) -> Session:
    return session.with_private(WITHOUT_DATA, not value).with_looking(PAUSED, False)


@gesture
def pause_plan(session: Session, value: bool) -> Session:
    return session.with_looking(PAUSED, value)


@gesture
def show_recovery(session: Session, value: str) -> Session:
    return session.with_looking(RECOVERY, value)


@gesture
def save_plan(session: Session, form: str) -> Session:
    from reachlab.components.export.spreadsheet import as_csv
    from reachlab.components.pages.plan.work import latest

    if (plan := latest(session)) is None:
        raise InputError("this is still being simulated; save it once it is complete")
    content = as_csv(plan.table()) if form == "csv" else json_text(plan.document())
    return file_store.download(session, content, f"simulated-plan.{form}")
