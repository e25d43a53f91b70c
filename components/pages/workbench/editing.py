"""The gestures that change the lanes: their groups, their items, and the items' fields.

They find what ids name, and leave the edit to `models.study.edits`.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

from pydantic import Field

from reachlab.components.figures.timeline import item_label
from reachlab.components.pages.workbench.switched_off import remembering
from reachlab.components.pages.workbench.viewing import acted_on, select_group, selected
from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.ids import group_index, slots_of
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.states import PageState
from reachlab.models.errors import InputError, Place, explained
from reachlab.models.fields import number
from reachlab.models.study.edits import blocks
from reachlab.models.study.edits import lanes as lane_edits
from reachlab.models.study.edits.blocks import unused_seed, with_shuffle
from reachlab.models.study.edits.lanes import Slot
from reachlab.models.study.edits.places import changed, get, toggled, update
from reachlab.models.study.sequence import MAX_STEPS, Block, Day, Feedback, Item, Rest, Table
from reachlab.models.study.study import Study
from reachlab.models.study.tables import table_of

Path = list[str | int]
_Move = tuple[list[Slot], Slot, list[Item]]
"""What is taken out, where something is put in, and what."""
_STEPS = 33
"""Where the session lists the washouts whose effector is only a guess, each with that guess."""


@gesture
def add_group(session: Session, like: str | None = None, mirrored: bool = False) -> Session:
    original = session.study.groups[group_index(session.ids, like)] if like else None
    return replace(session.with_study(lane_edits.with_group(session.study, original, mirrored)), selection=[])


@gesture
def drop_group(session: Session, group: str, before: str | None = None, copy: bool = False) -> Session:
    """Without `before`, it goes to the end."""
    index = group_index(session.ids, group)
    if copy:
        session, index = add_group(session, group), index + 1
    return _moved(session, index, group_index(session.ids, before) if before else len(session.ids))


@gesture
def nudge_group(session: Session, group: str, across: int) -> Session:
    index = group_index(session.ids, group)
    return _moved(session, index, max(index - 1, 0) if across < 0 else min(index + 2, len(session.ids)))


def _moved(session: Session, index: int, before: int) -> Session:
    return replace(session.with_study(lane_edits.moved_group(session.study, index, before)), selection=[])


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
    session = session.with_study(lane_edits.without_group(session.study, index)).removed(f"the group “{name}”")
    return session.with_effect(focus=session.ids[min(index, len(session.ids) - 1)][0]) if session.ids else session


def _fresh(study: Study, kind: str, at: Slot) -> Item:
    """What the palette's chip of this kind puts down here."""
    match kind:
        case "day" | "rest":
            return Day() if kind == "day" else Rest()
        case "wrist" | "arm":
            return Block(effector=kind, rotation=study.paradigm.size, steps=_STEPS)
    plain = lane_edits.washout_at(study, at, _STEPS)
    if kind == "washout":
        return plain
    return changed(plain, feedback="channel") if kind == "channel" else changed(plain, rotation=study.paradigm.size)


def _place(session: Session, item: str, path: Place = ()) -> Place:
    return (*slots_of(session.ids, [item])[0].place, *path)


def _landing(session: Session, group: str, before: str | None) -> Slot:
    index = group_index(session.ids, group)
    items = session.ids[index][1:]
    return Slot(index, items.index(before) if before in items else len(items))


def _by_lane(slots: list[Slot]) -> list[list[Slot]]:
    return [list(lane) for _, lane in groupby(slots, lambda slot: slot.group)]


def _rearrange(session: Session, moves: list[_Move], focus: bool) -> Session:
    """Make the moves in turn, then select what they put down. No move may shift the slots of a later one."""
    placed: list[str] = []
    for out, at, new in moves:
        session = session.with_study(lane_edits.rearranged(session.study, out, at, new))
        first = at.item - sum(slot.group == at.group and slot.item < at.item for slot in out)
        placed += session.ids[at.group][first + 1 : first + 1 + len(new)]
    session = _with_baselines_settled(selected(session, placed))
    return session.with_effect(focus=placed[-1]) if focus else session


class _Baselines(PageState, name="baselines", belongs_to="tab"):
    guessed: dict[str, str] = Field(default_factory=dict)
    """By work and item, the effector of each block that was added to a lane with no training."""


def _with_baselines_settled(session: Session) -> Session:
    """A washout that was added with nothing in its lane to follow takes after the first block that comes."""
    waiting = session.state(_Baselines).guessed
    present = {f"{session.work} {item}": item for row in session.ids for item in row[1:]} if waiting else {}
    for key in waiting.keys() & present.keys():
        (slot,) = slots_of(session.ids, [present[key]])
        if not lane_edits.is_trained(session.study.groups[slot.group]):
            continue
        effector = lane_edits.washout_at(session.study, slot, _STEPS).effector
        if get(session.study, slot.place).effector == waiting[key] != effector:  # unless the user has set it since
            session = session.put((*slot.place, "effector"), effector)
            session = session.with_notice(f"The block at 0° now uses the {effector} too.")
        waiting = {other: guess for other, guess in waiting.items() if other != key}
        session = session.with_state(_Baselines, guessed=waiting)
    return session


def _edit(
    session: Session, change: Callable[[Any], Item], item: str | None, path: Path | None, group: str | None = None
) -> Session:
    """Change the items acted on or, with a `path`, one item inside a repeat."""
    if item and path:
        return session.with_study(update(session.study, _place(session, item, path), change))
    return session.with_study(lane_edits.edited(session.study, acted_on(session, item, group), change))


def _highlighting(session: Session, item: str | None) -> Session:
    return selected(session, [item]) if item and item not in session.selection else session


@gesture
def add_item(session: Session, kind: str, group: str | None = None, before: str | None = None) -> Session:
    """Without a `group`, it goes at the end of the selected one."""
    dropped = group is not None
    if group is None:
        session = session if session.study.selected_group else add_group(session)
        group = session.ids[session.study.groups.index(session.study.selected_group)][0]
    at = _landing(session, group, before)
    item = _fresh(session.study, kind, at)
    session = _rearrange(session, [([], at, [item])], focus=dropped)
    if isinstance(item, Block) and not lane_edits.is_trained(session.study.groups[at.group]):
        guess = {f"{session.work} {session.selection[0]}": item.effector}
        session = session.with_state(_Baselines, guessed=session.state(_Baselines).guessed | guess)
    return session


@gesture
def drop_item(session: Session, item: str, group: str, before: str | None = None, copy: bool = False) -> Session:
    slots, at = acted_on(session, item), _landing(session, group, before)
    items = lane_edits.items_at(session.study, slots)
    return _rearrange(session, [([], at, lane_edits.copies_of(items)) if copy else (slots, at, items)], focus=True)


@gesture
def nudge_item(session: Session, item: str | None = None, along: int = 0, across: int = 0) -> Session:
    """Move the items past their neighbour, or to the next lane that is shown."""
    study = session.study
    shown = [index for index, group in enumerate(study.groups) if group.name not in study.view.hidden_groups]
    lengths = [len(group.sequence) for group in study.groups]
    moves: list[_Move] = []
    for slots in _by_lane(acted_on(session, item))[:: -1 if across > 0 else 1]:  # the leading lane goes first
        lane, first, last = slots[0].group, slots[0].item, slots[-1].item
        if across:
            beyond = [index for index in shown[::across] if (index - lane) * across > 0]
            if not beyond:
                return session
            at = Slot(beyond[0], min(first, lengths[beyond[0]]))
            lengths[lane] -= len(slots)
        else:
            at = Slot(lane, max(first - 1, 0) if along < 0 else min(last + 2, lengths[lane]))
        moves.append((slots, at, lane_edits.items_at(study, slots)))
    return _rearrange(session, moves, focus=bool(item))


@gesture
def duplicate_items(session: Session, item: str | None = None, mirrored: bool = False) -> Session:
    """The copies follow their originals, in each lane."""
    moves: list[_Move] = []
    for slots in _by_lane(acted_on(session, item)):
        copies = lane_edits.copies_of(lane_edits.items_at(session.study, slots), mirrored)
        moves.append(([], Slot(slots[-1].group, slots[-1].item + 1), copies))
    return _rearrange(session, moves, focus=bool(item))


@gesture
def repeat_items(session: Session, shuffle: bool, item: str | None = None, group: str | None = None) -> Session:
    """In each lane, a repeat stands where the first of its items stood. A shuffled one has its own seed."""
    moves: list[_Move] = []
    seed = -1
    for slots in _by_lane(acted_on(session, item, group)):
        seed = unused_seed(session.study, seed + 1) if shuffle else 0
        moves.append((slots, slots[0], [lane_edits.repeat_of(session.study, slots, shuffle, seed)]))
    return _rearrange(session, moves, focus=bool(item))


@gesture
def unwrap_repeat(session: Session, item: str) -> Session:
    slots = slots_of(session.ids, [item])
    inner = list(get(session.study, slots[0].place).sequence)
    return _rearrange(session, [(slots, slots[0], inner)], focus=True).removed("the repeat, and kept one pass of it")


@gesture
def remove_items(session: Session, item: str | None = None) -> Session:
    """The focus passes to the item that takes their place. That is not selected, since the user has not chosen it."""
    slots = acted_on(session, item)
    items, lane = lane_edits.items_at(session.study, slots), slots[0].group
    what = f"“{item_label(items[0], session.study.paradigm)}”" if len(items) == 1 else f"{len(items):,} items"
    if slots[-1].group == lane:
        what += f" from {session.study.groups[lane].name}"
    session = session.with_study(lane_edits.rearranged(session.study, slots)).removed(what)
    own, *left = session.ids[lane]
    if session.selection:
        return session
    if not left:
        return select_group(session, own).with_effect(focus=f"{own}-empty")
    session = session.with_view(group=session.study.groups[lane].name)
    return session.with_effect(focus=left[min(slots[0].item, len(left) - 1)])


@gesture
def shuffle_repeat(session: Session, item: str, path: Path, value: bool) -> Session:
    change = partial(with_shuffle, on=value, experiment=session.study)
    return session.with_study(update(session.study, _place(session, item, path), change))


@gesture
def set_field(session: Session, item: str, path: Path, value: Any) -> Session:
    """An emptied box switches a ramp off."""
    return session.put(_place(session, item, path), None if value == "" and path[-1] == "rotation_to" else value)


@gesture
def flip_item(session: Session, item: str | None = None, path: Path | None = None, group: str | None = None) -> Session:
    return _edit(session, lambda each: each.mirrored(), item, path, group)


@gesture
def resize_item(
    session: Session,
    item: str | None = None,
    group: str | None = None,
    value: float | None = None,
    by: int = 0,
    held: Any = None,
) -> Session:
    """To `value` steps, or `by` steps or passes. `held` is for the drawing: the axis stays put during the drag."""
    return _highlighting(_edit(session, partial(lane_edits.resized, steps=value, by=by), item, None, group), item)


@gesture
@remembering
def set_feedback(
    session: Session,
    value: Feedback,
    item: str | None = None,
    path: Path | None = None,
    group: str | None = None,
    another: bool = False,
) -> Session:
    """On every block and table, inside repeats too. With `another`, those that have flashes gain one more."""
    if not (item or group or session.selection):
        raise InputError("select a block first, or drag the feedback onto a block or a group's name")
    found = []

    def change(stretch: Any) -> Any:
        found.append(stretch)
        return lane_edits.with_flash(stretch) if another else lane_edits.with_feedback(stretch, value)

    session = _edit(session, lambda each: each.mapped(change), item, path, group)
    if not found:
        raise InputError("a break has no feedback; choose a block")
    if any(isinstance(stretch, Table) and stretch.varies("feedback") for stretch in found):
        session = session.removed("the feedback that the table’s rows had of their own")
    elif value != "flashes" and any(stretch.flashes for stretch in found):
        session = session.removed("the flashes")
    return select_group(session, group) if group else _highlighting(session, item)


@gesture
def add_flash(session: Session, item: str, path: Path, value: float | None = None) -> Session:
    change = partial(lane_edits.with_flash, at_cm=value)
    return session.with_study(update(session.study, _place(session, item, path), change))


@gesture
def remove_flash(session: Session, item: str, path: Path, index: int) -> Session:
    place = _place(session, item, path)
    session = session.with_study(update(session.study, place, partial(lane_edits.without_flash, index=index)))
    last = not get(session.study, place).flashes
    return session.removed("the last flash, so the block has no feedback" if last else "a flash")


def _edited(session: Session, item: str, path: Path, change: Callable[[Any], Any]) -> Session:
    (slot,) = slots_of(session.ids, [item])
    return session.with_study(update(session.study, (*slot.place, *path), change))


@gesture
@remembering
def set_targets(session: Session, item: str, path: Path, value: str) -> Session:
    """`value` is a typed list of directions."""
    return _edited(session, item, path, lambda block: blocks.with_targets(block, blocks.numbers_in(value)))


@gesture
@remembering
def arrange_targets(session: Session, item: str, path: Path, value: str) -> Session:
    """`value` is "even N" or "fan WIDTH". A lone target is where the pattern starts, or its middle."""

    def arranged(block: Block) -> Block:
        pattern, size = value.split()
        around = block.targets[0] if len(block.targets) == 1 else 0
        return blocks.with_targets(block, (blocks.fan if pattern == "fan" else blocks.evenly_spaced)(int(size), around))

    return _edited(session, item, path, arranged) if value else session


@gesture
@remembering
def toggle_target(session: Session, item: str, path: Path, direction: float) -> Session:
    return _edited(session, item, path, lambda block: blocks.with_target_toggled(block, direction))


@gesture
def set_passes(session: Session, item: str, path: Path, value: Any) -> Session:
    """Makes the block as long as so many passes through its targets."""
    with explained("passes"):
        passes = number(value, 0, MAX_STEPS)

    def lengthened(block: Block) -> Block:
        return changed(block, steps=max(round(passes * len(block.targets) / session.study.trials_per_step), 1))

    return _edited(session, item, path, lengthened)


@gesture
@remembering
def set_random(session: Session, item: str, path: Path, kind: str, value: bool) -> Session:
    return _edited(session, item, path, lambda block: blocks.with_random(block, kind, value, session.study))


@gesture
def draw_again(session: Session, item: str, path: Path) -> Session:
    study = session.study
    return _edited(session, item, path, lambda block: changed(block, seed=blocks.unused_seed(study, block.seed + 1)))


@gesture
@remembering
def set_probes(session: Session, item: str, path: Path, value: Any) -> Session:
    """`value` is how many steps there are from one probe to the next, or empty for no probes."""

    def probed(block: Block) -> Block:
        if not value:
            in_order = blocks.with_random(block, "probe_shuffle", False, session.study)
            return changed(in_order, probe_every=None, probe="no_aim")
        first = session.study.paradigm.is_force_field and not block.probe_every
        return changed(block, probe_every=value, probe="channel" if first else block.probe)

    return _edited(session, item, path, probed)


@gesture
def set_condition(session: Session, item: str, path: Path, name: str, value: Any) -> Session:
    return _edited(session, item, path, lambda stretch: blocks.with_condition(stretch, name, value))


@gesture
def add_condition(session: Session, item: str, path: Path, value: str) -> Session:
    """`value` is its name. It is 1 here, and so 0 on all other steps."""

    def added(stretch: Block | Table) -> Block | Table:
        return changed(stretch, conditions={**stretch.conditions, name: stretch.conditions.get(name, 1)})

    return _edited(session, item, path, added) if (name := value.strip()) else session


@gesture
def write_out(session: Session, item: str, path: Path) -> Session:
    notice = "Wrote the steps out, in place of the block’s rule."
    return _edited(session, item, path, partial(table_of, paradigm=session.study.paradigm)).with_effect(
        notice=notice, offer_undo=True
    )


@gesture
@remembering
def set_cell(session: Session, item: str, path: Path, key: str, row: int, value: Any) -> Session:
    return _edited(session, item, path, lambda table: blocks.with_cell(table, key, row, value))


class RowsShown(PageState, name="table rows", belongs_to="tab"):
    table: str | None = None
    first: int = 1


@gesture
def show_rows(session: Session, table: str, value: Any) -> Session:
    """`value` is the first row that a table's inspector shows, counted from 1."""
    with explained("row"):
        return session.with_state(RowsShown, table=table, first=number(value, 1, MAX_STEPS, whole=True))
