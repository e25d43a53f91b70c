"""Edits to a block's targets and randomness, and to a table's cells; and adding whole lanes."""

import re
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

from reachlab.models.errors import InputError
from reachlab.models.observer.flashes import Flash
from reachlab.models.study.edits.places import changed, distinct_name
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.sequence import Block, Group, Table
from reachlab.models.study.study import Study
from reachlab.models.study.tables import COLUMNS

RANDOM_KINDS: dict[str, tuple[Any, Any]] = {
    "jitter": (0.0, 4.0),
    "walk": (0.0, 1.0),
    "stay": (None, 0.5),
    "shuffle": (False, True),
}
"""Each field's value when it is off, and when it has just been switched on."""

_FIRST_FLASH = (Flash(at_cm=10),)


def evenly_spaced(number: int, first: float = 0) -> list[float]:
    return [(first + 360 * index / number) % 360 for index in range(number)]


def fan(width: int, centre: float = 0, apart: int = 15) -> list[float]:
    """Targets within ±`width` of the centre."""
    return [(centre + offset + 180) % 360 - 180 for offset in range(-width, width + 1, apart)]


def numbers_in(text: str) -> list[str]:
    """The entries of a typed list. Commas part them, unless semicolons do."""
    return re.findall(r"[^;\s]+" if ";" in text else r"[^,\s]+", text)


def with_targets(block: Block, targets: Iterable[Any]) -> Block:
    targets = list(targets) or [0]
    return changed(block, targets=targets, shuffle=block.shuffle and len(targets) > 1)


def with_target_toggled(block: Block, direction: float) -> Block:
    """Add a target, or take it away. The last one stays, and a rising order is kept."""
    others = [target for target in block.targets if (target - direction) % 360]
    if not others:
        raise InputError("a block needs a target; add another before you take this one away")
    if len(others) < len(block.targets):
        return with_targets(block, others)
    added = [*others, direction - 360 if direction > 180 and min(others) < 0 else direction]
    return with_targets(block, sorted(added) if others == sorted(others) else added)


def with_random(block: Block, kind: str, on: bool, experiment: Experiment) -> Block:
    """Switch one kind of randomness. A block that becomes random gets a seed that no other has."""
    seed = unused_seed(experiment) if on and not block.random else block.seed
    block = changed(block, seed=seed, **{kind: RANDOM_KINDS[kind][on]})
    return changed(block, seed=block.seed if block.random else 0, mirror=block.mirror and block.irregular)


def unused_seed(experiment: Experiment, start: int = 0) -> int:
    taken = set()

    def noted(stretch: Block | Table) -> Block | Table:
        if isinstance(stretch, Block) and stretch.random:
            taken.add(stretch.seed)
        return stretch

    for group in experiment.groups:
        for item in group.sequence:
            item.mapped(noted)
    return next(seed for seed in (each % 2**32 for each in count(start)) if seed not in taken)


def with_cell(table: Table, key: str, row: int, value: Any) -> Table:
    """A row that changes its feedback loses its clamp and flashes, or gets the flashes of the other rows."""
    if not 0 <= row < table.steps:
        raise InputError(f"the table has no row {row + 1:,}")
    columns = {name: list(table.column(name)) for name in COLUMNS}
    if key == "feedback" and value != columns[key][row]:
        columns["clamp"][row] = 0.0
        columns["flashes"][row] = next(filter(None, columns["flashes"]), _FIRST_FLASH) if value == "flashes" else ()
    columns[key][row] = value
    return Table.of(**columns)


def with_lanes(study: Study, lanes: Sequence[Group], named: bool) -> Study:
    """Add groups at the end, and select the first. They take the place of the selected group if that is empty.

    Unless they are `named`, the first keeps the name of the group that it replaces.
    """
    groups, selected = list(study.groups), study.selected_group
    at = len(groups)
    if selected and not selected.sequence:
        at = groups.index(selected)
        lanes = [
            changed(groups.pop(at), sequence=lanes[0].sequence, name=(lanes[0] if named else selected).name),
            *lanes[1:],
        ]
    for index, lane in enumerate(lanes, at):
        groups.insert(index, changed(lane, name=distinct_name(lane.name, [group.name for group in groups])))
    hidden = [name for name in study.view.hidden_groups if name in {group.name for group in study.groups}]
    return changed(study, groups=groups, view=changed(study.view, group=groups[at].name, hidden_groups=hidden))
