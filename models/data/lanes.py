"""Building a lane from the conditions of each trial, and converting a lane between trials and cycles."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from reachlab.models.fields import Array
from reachlab.models.observer.flashes import Flash
from reachlab.models.study.building import runs_in, sequence_from
from reachlab.models.study.edits.places import changed
from reachlab.models.study.sequence import Block, Feedback, Item, Table, unroll
from reachlab.models.study.tables import table_of
from reachlab.models.trials.schedule import lay_out

ANGLE, FEEDBACK, ARM, FLASHES, REST, DAYS = range(6)
"""The columns of a table of conditions. ANGLE is the clamp's on a clamped trial, and otherwise the rotation."""
FEEDBACKS: tuple[Feedback, ...] = ("none", "full", "clamp", "flashes")
UNSEEN, FULL, CLAMPED, FLASHED = range(len(FEEDBACKS))
"""The values of the column FEEDBACK, which index FEEDBACKS."""

_ROUNDING = 0.0101
"""How many degrees a ramp may stray from a line, as when it was saved with two decimals."""

Flashes = tuple[float, ...]


def sequence_of(conditions: Array, flashes: Sequence[Flashes]) -> tuple[Item, ...]:
    """The items that give these conditions, a row a trial. FLASHES indexes `flashes`."""
    feedback = conditions[:, FEEDBACK].astype(int)
    shown = np.fromiter((tuple(Flash(at_cm=at) for at in each) for each in [*flashes, ()]), object)
    columns = {
        "rotation": np.where(feedback == CLAMPED, 0.0, conditions[:, ANGLE]),
        "clamp": np.where(feedback == CLAMPED, conditions[:, ANGLE], 0.0),
        "feedback": np.array(FEEDBACKS, object)[feedback],
        "effector": np.array(["wrist", "arm"], object)[conditions[:, ARM].astype(int)],
        "flashes": shown[np.where(feedback == FLASHED, conditions[:, FLASHES].astype(int), -1)],
        "rest_minutes": conditions[:, REST],
        "days": conditions[:, DAYS],
    }
    return sequence_from(columns, rounding=_ROUNDING)


def in_trials(sequence: Sequence[Item], trials_per_step: int) -> tuple[Item, ...]:
    """The same lane with a step for each trial."""

    def longer(block: Block | Table) -> Block | Table:
        if isinstance(block, Block) and block.plain:
            return block.model_copy(update={"steps": block.steps * trials_per_step})
        table = table_of(block).taken(np.repeat(range(block.steps), trials_per_step))
        return Table.of(table.columns | {"target": block.trial_targets(trials_per_step)})

    return tuple(item.mapped(longer) for item in unroll(sequence))


def in_cycles(sequence: Sequence[Item], cycle: int) -> tuple[Item, ...]:
    """The same lane with a step for each cycle. Every block starts a cycle, so its last may be short."""

    def binned(block: Block | Table) -> Block | Table:
        if isinstance(block, Table) or not block.plain:
            return _averaged(table_of(block), cycles_in(block, cycle))
        update: dict[str, float] = {"steps": -(-block.steps // cycle)}
        if block.rotation_to is not None:
            ramp = np.linspace(block.rotation, block.rotation_to, block.steps)
            last = ramp[(block.steps - 1) // cycle * cycle :]
            update |= {"rotation": float(ramp[:cycle].mean()), "rotation_to": float(last.mean())}
        return block.model_copy(update=update)

    return tuple(item.mapped(binned) for item in unroll(sequence))


def cycles_in(block: Block | Table, cycle: int) -> NDArray[np.intp]:
    """The steps, from 0, with which the cycles start. In a table, none crosses a change of conditions."""
    if block.plain:
        return np.arange(0, block.steps, cycle)
    schedule = lay_out((table_of(block),))
    rows = {name: schedule.column(name) for name in ("rotation", "clamp", "feedback", "effector", "flashes")}
    return np.concatenate([np.arange(start, stop, cycle) for start, stop in runs_in(rows, _ROUNDING)])


def _averaged(table: Table, starts: NDArray[np.intp]) -> Table:
    """A row for each cycle, with its mean rotation and otherwise the conditions of its first trial."""
    means = np.add.reduceat(table.rotation, starts) / np.diff(starts, append=table.steps)
    return changed(table.taken(starts), rotation=means.clip(min(table.rotation), max(table.rotation)))
