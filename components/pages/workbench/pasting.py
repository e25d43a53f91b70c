"""Schedules that come in as cells: pasted from a spreadsheet, or dropped as a file."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.ids import slots_of
from reachlab.components.runtime.session import Session
from reachlab.models.data.formats.files import File
from reachlab.models.errors import InputError
from reachlab.models.numerals import counted
from reachlab.models.study.edits.designs import with_lanes
from reachlab.models.study.edits.lanes import items_at, rearranged
from reachlab.models.study.edits.places import changed
from reachlab.models.study.sequence import Table

if TYPE_CHECKING:
    from reachlab.models.data.schedules.reading import Lanes


@gesture
def paste_cells(session: Session, text: str) -> Session:
    """Pasted cells replace a selected table, and otherwise become a lane."""
    from reachlab.models.data.schedules.reading import pasted

    try:
        lanes = pasted(text)
    except InputError as error:
        raise InputError(f"Nothing was pasted: {error}") from None
    slots = slots_of(session.ids, session.selection) if len(session.selection) == 1 else []
    if slots and len(lanes.groups) == 1 and isinstance(items_at(session.study, slots)[0], Table):
        study = rearranged(session.study, slots, slots[0], lanes.groups[0].sequence)
        return _told(session.with_study(study), "Replaced the table with", lanes).with_effect(offer_undo=True)
    return _added(session, lanes)


def opened_schedule(session: Session, files: Sequence[File]) -> Session | None:
    """With the files' lanes added, or None unless they hold schedules."""
    from reachlab.models.data.schedules.reading import schedule_in

    lanes = schedule_in(files)
    return _added(session, lanes) if lanes else None


def _added(session: Session, lanes: "Lanes") -> Session:
    study = session.study
    if not any(group.steps for group in study.groups):
        study = changed(study, trials_per_step=lanes.trials_per_step)
    session = replace(session.with_study(with_lanes(study, lanes.groups, lanes.named)), selection=[])
    count = len(lanes.groups)
    return _told(
        session.with_view(page="workbench", zoom=None), f"Added {count} lanes," if count > 1 else "Added", lanes
    )


def _told(session: Session, done: str, lanes: "Lanes") -> Session:
    notes, steps = list(lanes.notes), sum(group.steps for group in lanes.groups)
    if (trials := session.study.trials_per_step) != lanes.trials_per_step:
        notes.append(f"Trials per step is {trials} in this study, and was {lanes.trials_per_step} in the table.")
    return session.with_notice(" ".join([f"{done} {counted(steps, 'step')}.", *notes]))
