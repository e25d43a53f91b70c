"""The Export dialog's choices for a schedule: which groups, and whether each participant has their own."""

from typing import Any

from reachlab.components import html
from reachlab.components.figures.description import Figure
from reachlab.components.runtime.gestures import do, gesture
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.states import PageState
from reachlab.components.widgets.controls import checkbox, text_box
from reachlab.components.widgets.frames import labelled, row
from reachlab.models.errors import explained
from reachlab.models.fields import number
from reachlab.models.study.study import Study


class ScheduleOptions(PageState, name="schedule options", belongs_to="tab"):
    """Those of `reachlab.schedule` that were given."""

    participants: int | None = None
    counterbalance: bool | None = None
    seed: int | None = None


class _Unscheduled(PageState, name="unscheduled", belongs_to="dialog"):
    groups: tuple[str, ...] = ()


def scheduled_study(session: Session, figure: Figure) -> Study:
    """The study whose schedule is written: the whole of the user's own, unless the figure shows another."""
    printed = session.study.view.export.rename if figure.groups and not figure.recipe else {}
    own = {(printed.get(group.name, group.name), group.sequence) for group in session.study.groups}
    return session.study if all((g.name, g.sequence) in own for g in figure.study.groups) else figure.study


def ticked_groups(session: Session, design: Study) -> list[str]:
    """All whenever the dialog opens, since a group that is left out changes who joins the others."""
    return [group.name for group in design.groups if group.name not in session.state(_Unscheduled).groups]


def groups_written(session: Session, figure: Figure) -> str:
    """What to tell of a saved schedule, whose groups need not be those of the figure."""
    design = scheduled_study(session, figure)
    names = [group.name for group in design.groups if group.steps]
    count = len(set(names) & set(ticked_groups(session, design)))
    of_all = f"all {count} groups" if count == len(names) else f"{count} of the {len(names)} groups"
    return f"Saved the schedule of {of_all if len(names) > 1 else 'one group'}."


@gesture
def tick_scheduled_group(session: Session, key: str, value: bool) -> Session:
    others = [name for name in session.state(_Unscheduled).groups if name != key]
    return session.with_state(_Unscheduled, groups=others if value else [*others, key])


def schedule_people(session: Session, usual: int | None = None) -> dict[str, Any]:
    """The options of `reachlab.schedule`; none while there is no number of participants, given or `usual`."""
    chosen = session.state(ScheduleOptions).model_dump(exclude_none=True)
    return chosen | {"participants": count} if (count := chosen.get("participants") or usual) else {}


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
    return session.with_state(ScheduleOptions, **{key: value})


def schedule_boxes(session: Session, usual: int | None = None) -> list[html.Div]:
    """The task has them too, with a `usual` number, so that it and the exported schedule agree."""
    people = schedule_people(session, usual)

    def box(key: str, tip: str, usual: str) -> Any:
        change = do(set_schedule_option, key=key)
        return text_box(people.get(key), change, tip, placeholder=usual, name=f"schedule-{key}")

    either = "Empty for one schedule a group; with a number, a zip with a CSV for each person"
    count = box("participants", "Each has a schedule of their own" if usual else either, "–")
    rows = [row(labelled("Room for" if usual else "One each for", count, "participants a group"))]
    if people:
        balanced, tip = people.get("counterbalance", True), "Every second participant gets the opposite signs"
        seed = box("seed", "Seeds each person's shuffled orders and random draws", str(session.study.seed))
        change = do(set_schedule_option, key="counterbalance")
        rows.append(
            row(checkbox("Counterbalance signs", balanced, change, tip, "counterbalance"), labelled("Seed", seed))
        )
    return rows
