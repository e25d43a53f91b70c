"""The Export dialog's choice between a schedule for each group and one for each participant."""

from typing import Any

from dash import html

from reachlab.components.runtime.gestures import do, gesture
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.controls import checkbox, text_box
from reachlab.components.widgets.frames import labelled, row
from reachlab.models.errors import explained
from reachlab.models.fields import number

_KEY = "schedule"


def people_of(session: Session) -> dict[str, Any]:
    """The options of `reachlab.schedule`; none while there is to be one schedule for each group."""
    chosen = session.looking.get(_KEY, {})
    return chosen if chosen.get("participants") else {}


@gesture
def set_schedule_option(session: Session, key: str, value: Any) -> Session:
    from reachlab.models.trials.running_order import checked_participants

    if value == "":
        value = None
    elif key == "participants":
        value = checked_participants(value)
    elif key == "seed":
        with explained("seed"):
            value = number(value, 0, 2**32 - 1, whole=True)
    return session.with_looking(_KEY, session.looking.get(_KEY, {}) | {key: value})


def schedule_options(session: Session) -> list[html.Div]:
    people = people_of(session)

    def box(key: str, tip: str, usual: str) -> Any:
        change = do(set_schedule_option, key=key)
        return text_box(people.get(key), change, tip, placeholder=usual, name=f"schedule-{key}")

    count = box("participants", "Empty for one schedule a group; with a number, a zip with a CSV for each person", "–")
    rows = [row(labelled("One each for", count, "participants a group"))]
    if people:
        balanced, tip = people.get("counterbalance", True), "Every second participant gets the opposite signs"
        seed = box("seed", "Seeds each person's shuffled orders and random draws", str(session.study.seed))
        change = do(set_schedule_option, key="counterbalance")
        rows.append(
            row(checkbox("Counterbalance signs", balanced, change, tip, "counterbalance"), labelled("Seed", seed))
        )
    return rows
