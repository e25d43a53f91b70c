"""Converting a lane between trials and cycles, and giving it other conditions."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reachlab.models.paradigms import Paradigm
from reachlab.models.study.building import MAX_BLOCKS, runs_in, sequence_from
from reachlab.models.study.edits.places import changed
from reachlab.models.study.sequence import Block, Group, Table, unroll
from reachlab.models.study.tables import table_of
from reachlab.models.trials.schedule import lay_out, schedule_of

ROUNDING = 0.0101
"""How many degrees a ramp may stray from a line, as when it was saved with two decimals."""


def lane_with(lane: Group, columns: Mapping[str, ArrayLike], most_blocks: int = MAX_BLOCKS) -> Group:
    """The lane with these values on its steps. The columns and `most_blocks` are as `sequence_from` takes them."""
    schedule = schedule_of(lane)
    own = {name: schedule.column(name) for name in ("rotation", *schedule.used)}
    breaks = {name: schedule.steps[name] for name in ("rest_minutes", "days")}
    rounding = ROUNDING * lane.paradigm.scale
    return lane.doing(sequence_from(own | breaks | dict(columns), most_blocks=most_blocks, rounding=rounding))


def in_trials(lane: Group, trials_per_step: int) -> Group:
    """The same lane with a step for each trial."""

    def longer(block: Block | Table) -> Block | Table:
        if isinstance(block, Block) and block.plain:
            interval = block.interval and block.interval / trials_per_step
            return block.model_copy(update={"steps": block.steps * trials_per_step, "interval": interval})
        columns = table_of(block, lane.paradigm).taken(np.repeat(range(block.steps), trials_per_step)).columns
        intervals = [each and each / trials_per_step for each in columns["interval"]]
        return Table.of(columns | {"target": block.trial_targets(trials_per_step), "interval": intervals})

    return lane.doing(item.mapped(longer) for item in unroll(lane.sequence))


def in_cycles(lane: Group, cycle: int) -> Group:
    """The same lane with a step for each cycle. Every block starts a cycle, so its last may be short."""

    def binned(block: Block | Table) -> Block | Table:
        if isinstance(block, Table) or not block.plain:
            return _averaged(table_of(block, lane.paradigm), cycles_in(block, cycle, lane.paradigm))
        update: dict[str, float] = {"steps": -(-block.steps // cycle)}
        if block.rotation_to is not None:
            ramp = np.linspace(block.rotation, block.rotation_to, block.steps)
            last = ramp[(block.steps - 1) // cycle * cycle :]
            update |= {"rotation": float(ramp[:cycle].mean()), "rotation_to": float(last.mean())}
        return block.model_copy(update=update)

    return lane.doing(item.mapped(binned) for item in unroll(lane.sequence))


def cycles_in(block: Block | Table, cycle: int, paradigm: Paradigm) -> NDArray[np.intp]:
    """The steps, from 0, with which the cycles start. In a table, none crosses a change of conditions."""
    if block.plain:
        return np.arange(0, block.steps, cycle)
    schedule = lay_out((table_of(block, paradigm),), paradigm)
    rows = {name: schedule.column(name) for name in ("rotation", "clamp", "feedback", "effector", "flashes")}
    return np.concatenate([np.arange(start, stop, cycle) for start, stop in runs_in(rows, ROUNDING * paradigm.scale)])


def _averaged(table: Table, starts: NDArray[np.intp]) -> Table:
    """A row for each cycle, with its mean rotation and otherwise the conditions of its first trial."""
    means = np.add.reduceat(table.rotation, starts) / np.diff(starts, append=table.steps)
    return changed(table.taken(starts), rotation=means.clip(min(table.rotation), max(table.rotation)))
