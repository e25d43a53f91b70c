"""The gestures behind what a block folds away, and a table's cells."""

from collections.abc import Callable
from functools import partial
from typing import Any

from reachlab.components.pages.workbench.switched_off import remembering
from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.ids import slots_of
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.states import State
from reachlab.models.errors import explained
from reachlab.models.fields import number
from reachlab.models.study.edits import blocks
from reachlab.models.study.edits.places import changed, update
from reachlab.models.study.sequence import MAX_STEPS, Block, Table
from reachlab.models.study.tables import table_of

Path = list[str | int]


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


class RowsShown(State, name="table rows", belongs_to="tab"):
    table: str | None = None
    first: int = 1


@gesture
def show_rows(session: Session, table: str, value: Any) -> Session:
    """`value` is the first row that a table's inspector shows, counted from 1."""
    with explained("row"):
        return session.with_state(RowsShown, table=table, first=number(value, 1, MAX_STEPS, whole=True))
