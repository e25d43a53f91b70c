"""Values that have no effect while something is switched off, such as a clamp's angle without the clamp.

A study holds only what has an effect. So the session keeps them, and they come back with their switch.
"""

from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from pydantic import Field

from reachlab.components.runtime.ids import slots_of
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.states import PageState
from reachlab.models.errors import Place
from reachlab.models.study.edits.places import changed, get
from reachlab.models.study.sequence import Block, Item, Repeat, Table

Arguments = ParamSpec("Arguments")
Kept = dict[str, Any]

_IN_EFFECT: dict[str, Callable[[Block], object]] = {
    "clamp": lambda block: block.feedback == "clamp",
    "flashes": lambda block: block.feedback == "flashes",
    "probe": lambda block: block.probe_every,
    "probe_shuffle": lambda block: block.probe_every,
    "shuffle": lambda block: len(block.targets) > 1,
    "jitter": lambda block: block.jitter,
    "walk": lambda block: block.walk,
    "stay": lambda block: block.stay is not None,
    "mirror": lambda block: block.jitter or block.walk,
    "seed": lambda block: block.random,
}
_MOST_ROWS = 1_000
"""Of a table's column, since the session travels with every gesture. Undo brings back any number."""


class _SwitchedOff(PageState, name="switched off", belongs_to="tab"):
    by_item: dict[str, dict[str, Kept]] = Field(default_factory=dict)
    """By an item's id, and then by the path within it."""


def remembering(
    switch: Callable[Concatenate[Session, Arguments], Session],
) -> Callable[Concatenate[Session, Arguments], Session]:
    """For a gesture that moves no item: it keeps the values that it switches off, and restores those it switches on."""

    @wraps(switch)
    def switched(before: Session, /, *arguments: Arguments.args, **named: Arguments.kwargs) -> Session:
        after, earlier = switch(before, *arguments, **named), before.state(_SwitchedOff).by_item
        kept: dict[str, dict[str, Kept]] = {}
        for (_, *names), was, now in zip(before.ids, before.study.groups, after.study.groups, strict=True):
            for name, old_item, new_item in zip(names, was.sequence, now.sequence, strict=True):
                own = dict(earlier.get(name, {}))
                for path, old, new in _changes(old_item, new_item):
                    exchange = _of_block if isinstance(old, Block) else _of_table
                    own[str(path)], restored = exchange(old, new, own.get(str(path), {}))
                    if restored is not new:
                        after = after.put((*slots_of(after.ids, [name])[0].place, *path), restored)
                if any(own.values()):
                    kept[name] = own
        return after.with_state(_SwitchedOff, by_item=kept)

    return switched


def _changes(old: Item, new: Item, path: Place = ()) -> Iterator[tuple[Place, Any, Any]]:
    """The blocks and tables in an item that an edit has changed."""
    if isinstance(old, Repeat) and old is not new:
        for index, inner in enumerate(old.sequence):
            yield from _changes(inner, get(new, ("sequence", index)), (*path, "sequence", index))
    elif old is not new:
        yield path, old, new


def _of_block(old: Block, new: Block, kept: Kept) -> tuple[Kept, Block]:
    gone = {key for key, on in _IN_EFFECT.items() if on(old) and not on(new)}
    back = {key: kept[key] for key, on in _IN_EFFECT.items() if key in kept and on(new) and not on(old)}
    block = changed(new, **back) if back else new
    if "seed" in kept and block.random and not old.random:  # a shuffle that came back brings its seed
        block = changed(block, seed=kept["seed"])
    left = {key: value for key, value in kept.items() if key not in back}
    return left | old.model_dump(mode="json", include=gone), block


def _of_table(old: Table, new: Table, kept: Kept) -> tuple[Kept, Table]:
    columns, restored = new.columns, False
    kept = dict(kept)
    for key in ("clamp", "flashes"):
        rows = dict(kept.get(key, {}))
        for row, (was, now, value) in enumerate(
            zip(old.column("feedback"), columns["feedback"], old.column(key), strict=True)
        ):
            if was == key != now and len(rows) < _MOST_ROWS:
                rows[str(row)] = value if key == "clamp" else [flash.model_dump() for flash in value]
            elif now == key != was and str(row) in rows:
                columns[key][row], restored = rows.pop(str(row)), True
        kept[key] = rows
    return kept, Table.of(columns) if restored else new
