"""The gestures that look around: selecting, zoom, cursor, alignment, hiding and pinning."""

import math
from dataclasses import replace

from reachlab.components.figures.description import Span
from reachlab.components.figures.timeline import extents, offset_of, shown_span, whole_span
from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.ids import group_index, slots_of
from reachlab.components.runtime.session import Session
from reachlab.models.errors import InputError
from reachlab.models.study.edits.lanes import Slot
from reachlab.models.study.edits.looks import with_line_toggled, with_pin_toggled
from reachlab.models.study.edits.places import toggled
from reachlab.models.study.study import Study

_MARGIN = 0.1
_LEAST_ZOOM = 4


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


@gesture
def set_zoom(session: Session, low: float | None = None, high: float | None = None) -> Session:
    """Without a range, or with one that covers everything, the axis follows the study again."""
    first, last = whole_span(session.study)
    if low is None or high is None or high - low >= last - first:
        return session.with_view(zoom=None)
    width = max(high - low, _LEAST_ZOOM)
    low = max(min((low + high - width) / 2, last - width), first)
    return session.with_view(zoom=(round(low, 2), round(low + width, 2)))


@gesture
def move_zoom(session: Session, scale: float = 1, shift: float = 0) -> Session:
    """Scale about the cursor, or pan by a share of what is shown."""
    (low, high), centre = shown_span(session.study), cursor_of(session.study)
    shift *= high - low
    return set_zoom(session, centre + (low - centre) * scale + shift, centre + (high - centre) * scale + shift)


@gesture
def set_cursor(session: Session, value: float = 0, by: int = 0, group: str | None = None) -> Session:
    """A click on a curve also selects its `group`."""
    if any(each.name == group for each in session.study.groups):
        session = session.with_view(group=group)
    low, high = shown_span(session.study)
    position = cursor_of(session.study) + by if by else round(value)
    return session.with_view(cursor=min(max(position, math.ceil(low)), math.floor(high)))


@gesture
def show_blocks_from(session: Session, value: int | str) -> Session:
    return session.with_view(first_block=value)


@gesture
def set_alignment(session: Session, value: str) -> Session:
    return session.with_view(align=value, zoom=None, cursor=None)


@gesture
def toggle_panel(session: Session, panel: str, value: bool | None = None) -> Session:
    return session.with_view(panels=toggled(session.study.view.panels, panel), enlarged=None)


@gesture
def toggle_line(session: Session, model: str, entry: str = "error") -> Session:
    return session.with_study(with_line_toggled(session.study, model, entry))


@gesture
def toggle_pin(session: Session) -> Session:
    toggled = session.with_study(with_pin_toggled(session.study))
    return toggled if toggled.study.view.pinned else toggled.removed("the ghosts")


def cursor_of(study: Study) -> int:
    """Where the cursor rests while the pointer is elsewhere."""
    low, high = shown_span(study)
    return min(max(1 if study.view.cursor is None else study.view.cursor, math.ceil(low)), math.floor(high))


@gesture
def try_lane(session: Session, group: str) -> Session:
    return session.with_view(page="task", group=group)
