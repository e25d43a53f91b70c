"""Schedules that come in as cells: pasted from a spreadsheet, or dropped as a file."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from reachlab.components.runtime.failures import told
from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.ids import slots_of
from reachlab.components.runtime.session import Session
from reachlab.models.data.formats.files import File
from reachlab.models.errors import InputError
from reachlab.models.numerals import counted
from reachlab.models.study.edits.blocks import with_cells, with_lanes
from reachlab.models.study.edits.lanes import items_at, rearranged
from reachlab.models.study.edits.paradigms import in_paradigm
from reachlab.models.study.edits.places import changed, get
from reachlab.models.study.sequence import Table

if TYPE_CHECKING:
    from reachlab.models.data.schedules.reading import Lanes


@gesture
def paste_cells(session: Session, text: str) -> Session:
    """Pasted cells replace a selected table, and otherwise become a lane."""
    from reachlab.models.data.schedules.reading import pasted

    try:
        lanes = pasted(text, session.study.paradigm)
    except InputError as error:
        raise InputError(f"Nothing was pasted: {error}") from None
    session = _in_paradigm_of(lanes, session)
    slots = slots_of(session.ids, session.selection) if len(session.selection) == 1 else []
    if slots and len(lanes.groups) == 1 and isinstance(items_at(session.study, slots)[0], Table):
        study = rearranged(session.study, slots, slots[0], lanes.groups[0].sequence)
        return _told(session.with_study(study), "Replaced the table with", lanes).with_effect(offer_undo=True)
    return _added(session, lanes)


@gesture
def paste_at_cell(session: Session, item: str, path: list[str | int], keys: list[str], row: int, text: str) -> Session:
    """As in a spreadsheet, values go down from the cell in `row`, and rightward through the columns `keys`.

    Cells under a row of names are a table of their own.
    """
    rows = [[cell.strip().lower() for cell in line.split("\t")] for line in text.rstrip("\r\n").splitlines()]
    if re.match(r"[^\W\d]", rows[0][0]):  # only a column of numbers has boxes
        return paste_cells(session, text)
    width, last = max(map(len, rows)), row + len(rows)
    if width > len(keys):
        raise InputError(f"Nothing was pasted: there are {width} columns, and only {len(keys)} from this cell on")
    rows = [cells + [""] * (width - len(cells)) for cells in rows]
    place = (*slots_of(session.ids, [item])[0].place, *path)
    try:
        table = with_cells(get(session.study, place), keys[:width], row, rows)
    except InputError as error:
        raise InputError(f"Nothing was pasted: {told(error)}") from None
    where = f"rows {row + 1:,} to {last:,}" if len(rows) > 1 else f"row {last:,}"
    return session.put(place, table).with_effect(
        notice=f"Pasted {', '.join(keys[:width])} in {where}.", offer_undo=True
    )


def opened_schedule(session: Session, files: Sequence[File]) -> Session | None:
    """With the files' lanes added, or None unless they hold schedules."""
    from reachlab.models.data.schedules.reading import schedule_in

    lanes = schedule_in(files, session.study.paradigm)
    return _added(_in_paradigm_of(lanes, session), lanes) if lanes else None


def _in_paradigm_of(lanes: "Lanes", session: Session) -> Session:
    """An empty study takes the paradigm that a table states. Any other must have it already."""
    study = session.study
    if lanes.paradigm == study.paradigm:
        return session
    if any(group.steps for group in study.groups):
        theirs, ours = lanes.paradigm.name, study.paradigm.name
        raise InputError(
            f"the table’s paradigm is “{theirs}”, and this study’s is “{ours}”; change it, or start from Empty"
        )
    return session.with_study(in_paradigm(study, lanes.paradigm)[0])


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
