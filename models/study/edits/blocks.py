"""Edits to a block's targets and randomness, and to a table's cells; and adding whole lanes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Any

from reachlab.models.errors import InputError
from reachlab.models.observer.reaches import Flash
from reachlab.models.study.conditions import CONDITIONS, as_input
from reachlab.models.study.edits.places import changed, distinct_name
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.sequence import Block, Group, Item, Repeat, Table, written_blocks
from reachlab.models.study.study import Study

RANDOM_KINDS: dict[str, tuple[Any, Any]] = {
    "jitter": (0.0, 4.0),
    "walk": (0.0, 1.0),
    "stay": (None, 0.5),
    "shuffle": (False, True),
    "probe_shuffle": (False, True),
}
"""Each field's value when it is off, and when it has just been switched on. An SD is in degrees."""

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
    value = RANDOM_KINDS[kind][on]
    if kind in ("jitter", "walk"):
        value = float(f"{value * experiment.paradigm.scale:.1g}")
    block = changed(block, seed=seed, **{kind: value})
    return changed(block, seed=block.seed if block.random else 0, mirror=block.mirror and block.irregular)


def with_shuffle(repeat: Repeat, on: bool, experiment: Experiment) -> Repeat:
    """A repeat that is shuffled for the first time gets a seed that no other has."""
    first = on and not repeat.shuffle and not repeat.seed
    return changed(repeat, shuffle=on, seed=unused_seed(experiment) if first else repeat.seed)


def unused_seed(experiment: Experiment, start: int = 0) -> int:
    """The first seed from `start` on that no random block and no shuffled repeat has."""
    taken = {seed for group in experiment.groups for seed in _seeds_in(group.sequence)}
    return next(seed for seed in (each % 2**32 for each in count(start)) if seed not in taken)


def _seeds_in(sequence: Iterable[Item]) -> Iterator[int]:
    for item in sequence:
        if (isinstance(item, Block) and item.random) or (isinstance(item, Repeat) and item.shuffle):
            yield item.seed
        if isinstance(item, Repeat):
            yield from _seeds_in(item.sequence)


def with_cell(table: Table, key: str, row: int, value: Any) -> Table:
    return with_cells(table, [key], row, [[value]])


def with_cells(table: Table, keys: Sequence[str], first: int, rows: Sequence[Sequence[Any]]) -> Table:
    """With these rows of values for `keys`, from the row `first` down. Those past the end begin as the last one is.

    A row that changes its feedback loses its clamp and flashes, or gets the flashes of the other rows.
    """
    if not 0 <= first < table.steps:
        raise InputError(f"the table has no row {first + 1:,}")
    more = max(first + len(rows) - table.steps, 0)
    columns = {name: [*column, *column[-1:] * more] for name, column in table.columns.items()}
    usual_flashes = next(filter(None, columns["flashes"]), _FIRST_FLASH)
    for row, values in enumerate(rows, first):
        for key, value in zip(keys, values, strict=True):
            if key == "feedback" and value != columns[key][row]:
                columns["clamp"][row] = 0.0
                columns["flashes"][row] = usual_flashes if value == "flashes" else ()
            columns[key][row] = _as_typed(key, value) if isinstance(value, str) else value
    return Table.of(columns)


def _as_typed(key: str, text: str) -> Any:
    if key == "flashes":
        return [{"at_cm": at} for at in numbers_in(text)]
    if key == "aim":
        return {"1": True, "true": True, "0": False, "false": False}.get(text, text)
    return 0.0 if key == "clamp" and not text else text


def with_condition(stretch: Block | Table, name: str, value: Any) -> Block | Table:
    """Sets a condition on all its steps. An empty value takes one of the user's own away, and resets any other."""
    if name in CONDITIONS:
        return changed(stretch, **{name: CONDITIONS[name].default if value == "" else value})
    own = stretch.conditions | {name: value}
    return changed(stretch, conditions={key: each for key, each in own.items() if each != ""})


def own_conditions_of(experiment: Experiment) -> list[str]:
    """The names of the user's own conditions: those that any lane has, and then those that a learner reads in vain."""
    stretches = (stretch for group in experiment.groups for _, stretch in written_blocks(group.sequence))
    names = {as_input(name): name for stretch in stretches for name in stretch.conditions}
    read = (name for model in experiment.models for name in model.learner.inputs if name not in ("dt", *CONDITIONS))
    return list(dict.fromkeys([*names.values(), *(name for name in read if as_input(name) not in names)]))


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
