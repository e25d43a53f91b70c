"""The builder's gestures. They find the items that ids name, and leave the edit to `models.study.edits.lanes`."""

from dataclasses import replace
from typing import Any

from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.ids import group_index, slots_of
from reachlab.components.runtime.session import Session
from reachlab.models.errors import InputError, Place
from reachlab.models.study.edits import lanes as lane_edits
from reachlab.models.study.edits.lanes import Slot
from reachlab.models.study.edits.places import get, toggled, update
from reachlab.models.study.sequence import MAX_STEPS, Block, Day, Feedback, Item, Rest

Path = list[str | int]

PALETTE: dict[str, Item] = {
    "wrist": Block(effector="wrist", rotation=30, steps=33),
    "arm": Block(effector="arm", rotation=30, steps=33),
    "washout": Block(effector="wrist", rotation=0, steps=33),
    "day": Day(),
    "rest": Rest(),
}


def _place(session: Session, item: str, path: Place = ()) -> Place:
    return (*slots_of(session.ids, [item])[0].place, *path)


def _acted_on(session: Session, item: str | None) -> list[Slot]:
    """A gesture on a selected item is one on the whole selection."""
    return slots_of(session.ids, session.selection if item is None or item in session.selection else [item])


def _landing(session: Session, group: str, before: str | None) -> Slot:
    index = group_index(session.ids, group)
    items = session.ids[index][1:]
    return Slot(index, items.index(before) if before in items else len(items))


def _rearrange(session: Session, out: list[Slot], at: Slot, new: list[Item]) -> Session:
    """Rearrange, then select what was put down, and its group."""
    session = session.with_study(lane_edits.rearranged(session.study, out, at, new))
    first = at.item - sum(slot.group == at.group and slot.item < at.item for slot in out)
    placed = session.ids[at.group][first + 1 : first + 1 + len(new)]
    return replace(session.with_view(group=session.study.groups[at.group].name), selection=placed)


@gesture
def add_item(session: Session, kind: str, group: str | None = None, before: str | None = None) -> Session:
    """Without a `group`, it goes at the end of the selected one."""
    if group is None:
        session = session if session.study.selected_group else add_group(session)
        group = session.ids[session.study.groups.index(session.study.selected_group)][0]
    at, item = _landing(session, group, before), PALETTE[kind].model_copy()
    earlier = [each for each in session.study.groups[at.group].sequence[: at.item] if each.kind == "block"]
    if kind == "washout" and earlier:  # it washes out the effector that was last trained
        item = item.model_copy(update={"effector": earlier[-1].effector})
    return _rearrange(session, [], at, [item])


@gesture
def drop_item(session: Session, item: str, group: str, before: str | None = None, copy: bool = False) -> Session:
    slots = _acted_on(session, item)
    items = lane_edits.items_at(session.study, slots)
    at = _landing(session, group, before)
    return (
        _rearrange(session, [], at, [each.model_copy() for each in items])
        if copy
        else _rearrange(session, slots, at, items)
    )


@gesture
def nudge_item(session: Session, item: str | None = None, along: int = 0, across: int = 0) -> Session:
    study, slots = session.study, _acted_on(session, item)
    first, last = slots[0], slots[-1]
    if across:
        lanes = [index for index, group in enumerate(study.groups) if group.name not in study.view.hidden_groups]
        beyond = [index for index in lanes[::across] if (index - first.group) * across > 0]
        if not beyond:
            return session
        at = Slot(beyond[0], first.item)
    else:
        at = Slot(first.group, max(first.item - 1, 0)) if along < 0 else Slot(last.group, last.item + 2)
    at = Slot(at.group, min(at.item, len(study.groups[at.group].sequence)))
    session = _rearrange(session, slots, at, lane_edits.items_at(study, slots))
    return session.with_effect(focus=item) if item else session


@gesture
def duplicate_items(session: Session, item: str | None = None) -> Session:
    slots = _acted_on(session, item)
    copies = [each.model_copy() for each in lane_edits.items_at(session.study, slots)]
    return _rearrange(session, [], Slot(slots[-1].group, slots[-1].item + 1), copies)


@gesture
def remove_items(session: Session, item: str | None = None) -> Session:
    if item is None and not session.selection:
        return session
    return session.with_study(lane_edits.rearranged(session.study, _acted_on(session, item)))


@gesture
def repeat_items(session: Session, shuffle: bool) -> Session:
    slots = _acted_on(session, None)
    session = session.with_study(lane_edits.repeated(session.study, slots, shuffle))
    return replace(session, selection=[session.ids[slots[0].group][slots[0].item + 1]])


@gesture
def unwrap_repeat(session: Session, item: str) -> Session:
    slots = slots_of(session.ids, [item])
    return _rearrange(session, slots, slots[0], list(get(session.study, slots[0].place).sequence))


@gesture
def select_item(session: Session, item: str, extend: bool = False) -> Session:
    group = session.study.groups[slots_of(session.ids, [item])[0].group]
    selection = list(toggled(tuple(session.selection), item)) if extend else [item]
    return replace(session.with_view(group=group.name), selection=selection)


@gesture
def extend_selection(session: Session, along: int) -> Session:
    """Take in the neighbour, for hands without a Shift key."""
    slots = _acted_on(session, None)
    edge = slots[0] if along < 0 else slots[-1]
    items, index = session.ids[edge.group][1:], edge.item + along
    return replace(session, selection=[*session.selection, items[index]]) if 0 <= index < len(items) else session


@gesture
def set_field(session: Session, item: str, path: Path, value: Any) -> Session:
    """An emptied box switches a ramp off. A refusal names the place as the screen shows it."""
    (slot,) = slots_of(session.ids, [item])
    try:
        return session.put((*slot.place, *path), None if value == "" and path[-1] == "rotation_to" else value)
    except InputError as error:
        where = f"{session.study.groups[slot.group].name}, item {slot.item + 1}, {str(path[-1]).replace('_', ' ')}"
        raise InputError(f"{where}: {error.cause}") from None


@gesture
def flip_item(session: Session, item: str, path: Path | None = None) -> Session:
    return session.with_study(update(session.study, _place(session, item, path or ()), lambda found: found.mirrored()))


@gesture
def resize_item(session: Session, item: str, value: float = 0, by: int = 0, held: Any = None) -> Session:
    """`held` is for the drawing: the step axis stays put while an edge is dragged."""
    place = _place(session, item)
    field = {"block": "steps", "repeat": "times"}.get(get(session.study, place).kind)
    if field is None:
        return session
    length = get(session.study, (*place, field)) + by if by else round(value)
    return session.put((*place, field), min(max(length, 1), MAX_STEPS))


@gesture
def set_feedback(session: Session, value: Feedback, item: str | None = None, path: Path | None = None) -> Session:
    """On one block, or without `item` on the selected ones."""
    places = [_place(session, item, path or ())] if item else [slot.place for slot in _acted_on(session, None)]
    blocks = [place for place in places if get(session.study, place).kind == "block"]
    if not blocks:
        raise InputError("feedback belongs to a block; select one first")
    study = session.study
    for place in blocks:
        study = update(study, place, lambda block: lane_edits.with_feedback(block, value))
    session = session.with_study(study)
    return select_item(session, item) if item else session


@gesture
def add_flash(session: Session, item: str, path: Path, value: float = lane_edits.FIRST_FLASH_CM) -> Session:
    place = _place(session, item, path)
    return session.with_study(update(session.study, place, lambda block: lane_edits.with_flash(block, value)))


@gesture
def remove_flash(session: Session, item: str, path: Path, index: int) -> Session:
    place = _place(session, item, [*path, "flashes"])
    return session.with_study(update(session.study, place, lambda flashes: flashes[:index] + flashes[index + 1 :]))


@gesture
def add_group(session: Session, like: str | None = None) -> Session:
    original = session.study.groups[group_index(session.ids, like)] if like else None
    return replace(session.with_study(lane_edits.with_group(session.study, original)), selection=[])


@gesture
def select_group(session: Session, group: str) -> Session:
    name = session.study.groups[group_index(session.ids, group)].name
    hidden = [other for other in session.study.view.hidden_groups if other != name]
    return replace(session.with_view(group=name, hidden_groups=hidden), selection=[])


@gesture
def rename_group(session: Session, group: str, value: str) -> Session:
    return session.with_study(lane_edits.renamed_group(session.study, group_index(session.ids, group), value))


@gesture
def toggle_group(session: Session, group: str) -> Session:
    name = session.study.groups[group_index(session.ids, group)].name
    return replace(session.with_view(hidden_groups=toggled(session.study.view.hidden_groups, name)), selection=[])


@gesture
def remove_group(session: Session, group: str) -> Session:
    index = group_index(session.ids, group)
    name = session.study.groups[index].name
    return session.with_study(lane_edits.without_group(session.study, index)).removed(f"the group “{name}”")
