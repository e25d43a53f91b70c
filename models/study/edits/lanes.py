"""The builder's edits, each a pure function from one study to the next."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from reachlab.models.errors import Place, explained
from reachlab.models.fields import MAX_NAME
from reachlab.models.observer.reaches import Flash, free_place
from reachlab.models.study.conditions import CLAMPING
from reachlab.models.study.edits.looks import with_looks_of
from reachlab.models.study.edits.places import changed, get, put, unused_name
from reachlab.models.study.sequence import (
    MAX_STEPS,
    Block,
    Feedback,
    Group,
    Item,
    Repeat,
    Table,
    mirror_of,
    stretches_in,
)
from reachlab.models.study.study import Study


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


def edited(study: Study, slots: Collection[Slot], change: Callable[[Any], Item]) -> Study:
    """Pass the items in these slots through `change`."""
    groups, wanted = list(study.groups), set(slots)
    for number in {slot.group for slot in wanted}:
        with explained("groups", number):
            old = enumerate(groups[number].sequence)
            items = [change(item) if (number, index) in wanted else item for index, item in old]
            groups[number] = changed(groups[number], sequence=items)
    return changed(study, groups=groups)


def copies_of(items: Sequence[Item], mirrored: bool = False) -> list[Item]:
    """New objects, since the page tells items apart by their identity."""
    return [item.model_copy() for item in (mirror_of(items) if mirrored else items)]


def repeat_of(study: Study, slots: Sequence[Slot], shuffle: bool, seed: int) -> Repeat:
    with explained(*slots[0].place):
        return Repeat(times=2, shuffle=shuffle, seed=seed, sequence=tuple(items_at(study, slots)))


def washout_at(study: Study, at: Slot, steps: int) -> Block:
    """A block without rotation, with the effector, targets and interval that were last trained before this place.

    Where nothing has been trained yet it is a baseline for what the lane trains first, or else for what is nearest.
    """
    sequence = study.groups[at.group].sequence
    earlier = list(stretches_in(sequence[: at.item]))
    trained = (
        each for each in (*reversed(earlier), *stretches_in(sequence[at.item :])) if np.any(_trained_steps(each))
    )
    later = stretches_in([*sequence[at.item :], *(item for group in study.groups for item in group.sequence)])
    model = next(trained, None) or (earlier[-1] if earlier else next(later, None))
    if model is None:
        return Block(effector="wrist" if study.paradigm.is_rotation else "arm", steps=steps)
    if isinstance(model, Block):
        return Block(
            steps=steps, **{key: getattr(model, key) for key in ("effector", "targets", "shuffle", "interval")}
        )
    last = max(np.flatnonzero(_trained_steps(model)), default=-1)
    return Block(effector=model.column("effector")[last], rotation=0, steps=steps)


def is_trained(group: Group) -> bool:
    """Whether the group ever sees a perturbation."""
    return any(any(_trained_steps(each)) for each in stretches_in(group.sequence))


def _trained_steps(stretch: Block | Table) -> list[bool]:
    """Whether a perturbation is seen: on each step of a table, or anywhere in a block."""
    if isinstance(stretch, Block):
        return [stretch.feedback != "none" and bool(stretch.angle or stretch.irregular)]
    rows = zip(*map(stretch.column, ("feedback", "rotation", "clamp")), strict=True)
    return [seen != "none" and bool(clamp if seen in CLAMPING else rotation) for seen, rotation, clamp in rows]


def resized(item: Item, steps: float | None = None, by: int = 0) -> Item:
    """A block of about this many steps, or `by` steps longer. A repeat gains or loses whole passes."""
    if isinstance(item, Block):
        return changed(item, steps=_count(item.steps + by if steps is None else steps))
    if isinstance(item, Repeat) and (steps is None or item.steps):
        return changed(item, times=_count(item.times + by if steps is None else item.times * steps / item.steps))
    return item


def _count(value: float) -> int:
    return min(max(round(value), 1), MAX_STEPS)


def with_feedback(stretch: Block | Table, feedback: Feedback) -> Block | Table:
    if stretch.feedback == feedback and (feedback != "flashes" or stretch.flashes):
        return stretch
    flashes = [Flash(at_cm=free_place(()))] if feedback == "flashes" else []
    return changed(stretch, feedback=feedback, flashes=flashes, clamp=0)


def with_flash(stretch: Block | Table, at_cm: float | None = None) -> Block | Table:
    """One more flash; without a place, at a free one."""
    if isinstance(stretch, Table) and stretch.varies("flashes"):
        return with_feedback(stretch, "flashes")
    flashes: Any = stretch.flashes
    flash = {"at_cm": free_place(flashes) if at_cm is None else at_cm}
    return changed(stretch, feedback="flashes", flashes=[*flashes, flash], clamp=0)


def without_flash(block: Block, index: int) -> Block:
    """A block that loses its last flash has no feedback."""
    get(block, ["flashes", index])
    flashes = block.flashes[:index] + block.flashes[index + 1 :]
    return changed(block, flashes=flashes, feedback="flashes" if flashes else "none")


def with_group(study: Study, original: Group | None = None, mirrored: bool = False) -> Study:
    """Add an empty group at the end, or a copy below its original, and select it."""
    names = [group.name for group in study.groups]
    if original:
        index = names.index(original.name) + 1
        name = f"{original.name} {'mirrored' if mirrored else 'copy'}"
        if name in names or len(name) > MAX_NAME:
            name = unused_name(name, names)
        group = changed(original, name=name, sequence=copies_of(original.sequence, mirrored))
    else:
        index, group = len(names), Group(name=unused_name("Group", names, len(names) + 1))
    groups = (*study.groups[:index], group, *study.groups[index:])
    return _with_groups(study, groups, group.name)


def moved_group(study: Study, index: int, before: int) -> Study:
    """Put a group before the one that is now at `before`, and select it."""
    groups = list(study.groups)
    groups.insert(before - 1 if index < before else before, groups.pop(index))
    return _with_groups(study, groups, study.groups[index].name)


def without_group(study: Study, index: int) -> Study:
    return with_looks_of(study, changed(study, groups=study.groups[:index] + study.groups[index + 1 :]))


def renamed_group(study: Study, index: int, name: str) -> Study:
    """The view names groups, so it follows the change."""
    old, after = study.groups[index].name, put(study, ("groups", index, "name"), name)
    new = after.groups[index].name
    if study.view.group == old:
        after = put(after, ("view", "group"), new)
    return with_looks_of(study, after, groups={old: new})


def _with_groups(study: Study, groups: Sequence[Group], selected: str) -> Study:
    return with_looks_of(study, changed(study, groups=groups, view=changed(study.view, group=selected)))
