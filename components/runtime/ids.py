"""Names for groups and items that outlast an edit.

A gesture may be made while the last is still on its way, so it cannot point at an item by position.
"""

import secrets
from collections.abc import Iterator, Sequence
from typing import Any

from reachlab.models.errors import InputError
from reachlab.models.study.edits.lanes import Slot
from reachlab.models.study.study import Study

Ids = list[list[str]]
"""For each group: its own id, then those of its items."""

_GONE = "that has just been removed"


def fresh_ids(study: Study) -> Ids:
    return [[_new() for _ in range(len(group.sequence) + 1)] for group in study.groups]


def carried(ids: Ids, old: Study, new: Study) -> Ids:
    """Whatever an edit kept or moved keeps its id; what it replaced hands its id on."""
    if len(old.groups) == len(new.groups) and all(a is b for a, b in zip(old.groups, new.groups, strict=True)):
        return ids
    group_ids = _hand_on([row[0] for row in ids], old.groups, new.groups)
    item_ids = iter(_hand_on([each for row in ids for each in row[1:]], list(_items(old)), list(_items(new))))
    return [[own, *(next(item_ids) for _ in group.sequence)] for own, group in zip(group_ids, new.groups, strict=True)]


def group_index(ids: Ids, group: str) -> int:
    for index, row in enumerate(ids):
        if row[0] == group:
            return index
    raise InputError(_GONE)


def slots_of(ids: Ids, items: Sequence[str]) -> list[Slot]:
    """Where the items are, in the study's order."""
    wanted = set(items)
    slots = [Slot(g, i) for g, row in enumerate(ids) for i, each in enumerate(row[1:]) if each in wanted]
    if not slots:
        raise InputError(_GONE if items else "select an item first")
    return slots


def _new() -> str:
    return secrets.token_hex(4)


def _items(study: Study) -> Iterator[Any]:
    return (item for group in study.groups for item in group.sequence)


def _hand_on(ids: list[str], old: Sequence[Any], new: Sequence[Any]) -> list[str]:
    holders: dict[int, list[str]] = {}
    for name, part in zip(reversed(ids), reversed(old), strict=True):
        holders.setdefault(id(part), []).append(name)
    kept = [holders[id(part)].pop() if holders.get(id(part)) else None for part in new]
    taken = set(kept)
    freed = (name for name in ids if name not in taken)
    return [name or next(freed, None) or _new() for name in kept]
