"""The builder's edits, each a pure function from one study to the next."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from reachlab.models.errors import InputError, Place, explained
from reachlab.models.observer.flashes import Flash
from reachlab.models.study.edits.places import changed, get, put, unused_name
from reachlab.models.study.sequence import Block, Feedback, Group, Item, Repeat
from reachlab.models.study.study import Study

FIRST_FLASH_CM = 10


class Slot(NamedTuple):
    """A position in a lane."""

    group: int
    item: int

    @property
    def place(self) -> Place:
        return ("groups", self.group, "sequence", self.item)


def rearranged(study: Study, out: Collection[Slot] = (), at: Slot | None = None, new: Sequence[Item] = ()) -> Study:
    """Take the items `out`, and put `new` before the one now `at`. It adds, removes, moves and copies."""
    groups = list(study.groups)
    for number in {slot.group for slot in out} | ({at.group} if at else set()):
        items: list[Item] = []
        for index, item in enumerate((*groups[number].sequence, None)):
            if (number, index) == at:
                items += new
            if item and (number, index) not in out:
                items.append(item)
        with explained("groups", number):
            groups[number] = changed(groups[number], sequence=items)
    return changed(study, groups=groups)


def items_at(study: Study, slots: Sequence[Slot]) -> list[Item]:
    return [get(study, slot.place) for slot in slots]


def repeated(study: Study, slots: Sequence[Slot], shuffle: bool) -> Study:
    """Wrap items of one lane in a repeat, which stands where the first of them stood."""
    if len({slot.group for slot in slots}) != 1:
        raise InputError("select items of one lane to repeat them")
    with explained(*slots[0].place):
        repeat = Repeat(times=2, shuffle=shuffle, sequence=tuple(items_at(study, slots)))
    return rearranged(study, slots, slots[0], [repeat])


def with_feedback(block: Block, feedback: Feedback) -> Block:
    if feedback == block.feedback:
        return block
    flashes = [Flash(at_cm=FIRST_FLASH_CM)] if feedback == "flashes" else []
    return changed(block, feedback=feedback, flashes=flashes, clamp=0)


def with_flash(block: Block, at_cm: float) -> Block:
    return changed(block, feedback="flashes", flashes=[*block.flashes, {"at_cm": at_cm}], clamp=0)


def with_group(study: Study, original: Group | None = None) -> Study:
    """Add an empty group at the end, or a copy below its original, and select it."""
    names = [group.name for group in study.groups]
    if original:
        index = names.index(original.name) + 1
        copies = tuple(item.model_copy() for item in original.sequence)
        group = Group(name=unused_name(f"{original.name} copy", names, 1), sequence=copies)
    else:
        index, group = len(names), Group(name=unused_name("Group", names, len(names) + 1))
    groups = (*study.groups[:index], group, *study.groups[index:])
    return changed(study, groups=groups, view=changed(study.view, group=group.name))


def without_group(study: Study, index: int) -> Study:
    name = study.groups[index].name
    hidden = [other for other in study.view.hidden_groups if other != name]
    groups = [group for group in study.groups if group.name != name]
    return changed(study, groups=groups, view=changed(study.view, hidden_groups=hidden))


def renamed_group(study: Study, index: int, name: str) -> Study:
    """The view names groups, so it follows the change."""
    old, view = study.groups[index].name, study.view
    study = put(study, ("groups", index, "name"), name)
    new = study.groups[index].name
    hidden = [new if other == old else other for other in view.hidden_groups]
    pinned = view.pinned
    if pinned and old in (names := [group.name for group in pinned.groups]) and new not in names:
        pinned = put(pinned, ("groups", names.index(old), "name"), new)
    selected = new if view.group == old else view.group
    hues = {new if other == old else other: hue for other, hue in view.hues.items()}
    return changed(study, view=changed(view, group=selected, hidden_groups=hidden, hues=hues, pinned=pinned))
