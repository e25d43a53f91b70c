"""Which items a gesture acts on, and the gestures that select them."""

from dataclasses import replace

from reachlab.components.figures.description import Span
from reachlab.components.figures.timeline import extents, offset_of, shown_span
from reachlab.components.pages.workbench.viewing import set_zoom
from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.ids import group_index, slots_of
from reachlab.components.runtime.session import Session
from reachlab.models.errors import InputError
from reachlab.models.study.edits.lanes import Slot
from reachlab.models.study.edits.places import toggled

_MARGIN = 0.1


def acted_on(session: Session, item: str | None = None, group: str | None = None) -> list[Slot]:
    """All of a group's items, or the item, or else the selection. A selected item stands for the whole selection."""
    if group is None:
        return slots_of(session.ids, session.selection if item is None or item in session.selection else [item])
    items = session.ids[group_index(session.ids, group)][1:]
    if not items:
        raise InputError("this group has no items yet")
    return slots_of(session.ids, items)


def selected(session: Session, items: list[str], shown: str | None = None) -> Session:
    """Select these items. One of them, the last unless given, comes into view and its group is selected too."""
    (slot,) = slots_of(session.ids, [shown or items[-1]])
    session = replace(session.with_view(group=session.study.groups[slot.group].name), selection=items)
    return _panned_to(session, slot) if session.study.view.zoom else session


def _panned_to(session: Session, slot: Slot) -> Session:
    """If the item is out of sight, pan just far enough to show it, or as much of it as the zoom holds."""
    study, group = session.study, session.study.groups[slot.group]
    _, start, end = list(extents(group.sequence, offset_of(group, study.view.align)))[slot.item]
    low, high = shown_span(study)
    if (start < high and end > low) or low <= start == end <= high:
        return session
    margin = _MARGIN * (high - low)
    shift = start - margin - low if end <= low else min(start - margin - low, end + margin - high)
    return set_zoom(session, low + shift, high + shift)


@gesture
def select_item(session: Session, item: str, extend: bool = False) -> Session:
    return selected(session, list(toggled(tuple(session.selection), item)) if extend else [item], item)


@gesture
def select_at(session: Session, group: str, at: float, among: Span | None = None, extend: bool = False) -> Session:
    """A click on a lane's shape selects the item there, though it be too narrow for a tile; beside it, the group.

    A click on the label of some narrow items selects the nearest `among` their steps.
    """
    index = group_index(session.ids, group)
    lane, view = session.study.groups[index], session.study.view
    at = min(max(at, among[0]), among[1] - 0.5) if among else at
    placed = zip(session.ids[index][1:], extents(lane.sequence, offset_of(lane, view.align)), strict=True)
    item = next((name for name, (_, start, end) in placed if start <= at < end), None)
    if item is None or lane.name in view.hidden_groups:
        return select_group(session, group)
    return select_item(session, item, extend).with_effect(focus=item)


@gesture
def select_neighbour(session: Session, item: str, along: int) -> Session:
    """Go `along` a lane by so many items, to one that may be out of sight. Before the first is the group's name."""
    (slot,) = slots_of(session.ids, [item])
    own, *items = session.ids[slot.group]
    if slot.item + along < 0:
        return select_group(session, own).with_effect(focus=own)
    neighbour = items[min(slot.item + along, len(items) - 1)]
    return selected(session, [neighbour]).with_effect(focus=neighbour)


@gesture
def extend_selection(session: Session, along: int, item: str | None = None) -> Session:
    """Take in the next item to the left or the right."""
    slots = acted_on(session, item)
    edge = slots[0] if along < 0 else slots[-1]
    items, index = session.ids[edge.group][1:], edge.item + along
    if not 0 <= index < len(items):
        return session
    session = selected(session, [*(session.ids[slot.group][slot.item + 1] for slot in slots), items[index]])
    return session.with_effect(focus=items[index]) if item else session


@gesture
def select_lane(session: Session, item: str | None = None, group: str | None = None) -> Session:
    """Select every item of a group, or of this item's lane."""
    lane = acted_on(session, group=group)[0].group if item is None else slots_of(session.ids, [item])[0].group
    return selected(session, session.ids[lane][1:], item)


@gesture
def select_group(session: Session, group: str) -> Session:
    name = session.study.groups[group_index(session.ids, group)].name
    hidden = [other for other in session.study.view.hidden_groups if other != name]
    return replace(session.with_view(group=name, hidden_groups=hidden), selection=[])
