"""Building a lane from the conditions of each trial, and converting a lane between trials and cycles."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, islice, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reachlab.models.fields import Array
from reachlab.models.observer.flashes import Flash
from reachlab.models.study.edits.places import changed
from reachlab.models.study.sequence import Block, Day, Feedback, Item, Rest, Table, unroll
from reachlab.models.study.tables import table_of
from reachlab.models.trials.schedule import lay_out

ANGLE, FEEDBACK, ARM, FLASHES, REST, DAYS = range(6)
"""The columns of a table of conditions. ANGLE is the clamp's on a clamped trial, and otherwise the rotation."""
FEEDBACKS: tuple[Feedback, ...] = ("none", "full", "clamp", "flashes")
UNSEEN, FULL, CLAMPED, FLASHED = range(len(FEEDBACKS))
"""The values of the column FEEDBACK, which index FEEDBACKS."""

MAX_BLOCKS = 24
"""Between two breaks. A schedule that needs more is irregular."""
_ROUNDING = 0.0101
"""How many degrees a ramp may stray from a line, as when it was saved with two decimals."""

Flashes = tuple[float, ...]
Kind = tuple[Feedback, Any, Any]
"""All that a trial has besides its angle: the feedback, the effector and the flashes."""


def sequence_of(conditions: Array, flashes: Sequence[Flashes]) -> tuple[Item, ...]:
    """The items that give these conditions, a row a trial. FLASHES indexes `flashes`.

    What lies between two breaks becomes blocks or, where those would be too many, one table.
    """
    items: list[Item] = []
    for part in np.split(conditions, np.flatnonzero(conditions[1:, REST:].any(axis=1)) + 1):
        minutes, days = part[0, REST:].tolist()
        items += [*([Rest(minutes=minutes)] if minutes else []), *(Day() for _ in range(int(days)))]
        kinds = [
            (FEEDBACKS[int(feedback)], bool(arm), int(flash))
            for feedback, arm, flash in part[:, FEEDBACK:REST].tolist()
        ]
        runs = list(islice(_runs(part[:, ANGLE], kinds), MAX_BLOCKS + 1))
        if len(runs) > MAX_BLOCKS:
            items.append(_table(part[:, ANGLE], kinds, flashes))
            continue
        for first, last, steps, (feedback, arm, flash) in runs:
            items.append(_block(first, last, steps, feedback, arm, flashes[flash] if feedback == "flashes" else ()))
    return tuple(items)


def in_trials(sequence: Sequence[Item], trials_per_step: int) -> tuple[Item, ...]:
    """The same lane with a step for each trial."""

    def longer(block: Block | Table) -> Block | Table:
        if isinstance(block, Block) and block.plain:
            return block.model_copy(update={"steps": block.steps * trials_per_step})
        table = table_of(block).taken(np.repeat(range(block.steps), trials_per_step))
        return Table.of(**vars(table) | {"target": block.trial_targets(trials_per_step)})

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
    table = table_of(block)
    kinds = list(zip(*map(table.column, ("feedback", "effector", "flashes")), strict=True))
    edges = np.cumsum([0, *(steps for _, _, steps, _ in _runs(lay_out((table,)).angles, kinds))])
    return np.concatenate([np.arange(start, stop, cycle) for start, stop in pairwise(edges)])


def _averaged(table: Table, starts: NDArray[np.intp]) -> Table:
    """A row for each cycle, with its mean rotation and otherwise the conditions of its first trial."""
    means = np.add.reduceat(table.rotation, starts) / np.diff(starts, append=table.steps)
    return changed(table.taken(starts), rotation=means.clip(min(table.rotation), max(table.rotation)))


def _runs(angles: Array, kinds: Sequence[Kind]) -> Iterator[tuple[float, float, int, Kind]]:
    """The first angle, last angle, length and kind of each run of trials that one block could hold."""
    done = 0
    for kind, alike in groupby(kinds):
        start, done = done, done + len(list(alike))
        for first, last, steps in _stretches(angles[start:done], ramps=kind[0] != "clamp"):
            yield first, last, steps, kind


def _table(angles: Array, kinds: Sequence[Kind], flashes: Sequence[Flashes]) -> Table:
    clamped = np.array([feedback == "clamp" for feedback, _, _ in kinds])
    shown = [tuple(Flash(at_cm=at) for at in each) for each in flashes]
    flashed = [shown[flash] if feedback == "flashes" else () for feedback, _, flash in kinds]
    return Table.of(
        effector=["arm" if arm else "wrist" for _, arm, _ in kinds],
        rotation=np.where(clamped, 0.0, angles),
        feedback=[feedback for feedback, _, _ in kinds],
        flashes=flashed if any(flashed) else (),
        clamp=np.where(clamped, angles, 0.0),
    )


def _stretches(angles: Array, ramps: bool) -> Iterator[tuple[float, float, int]]:
    """The first angle, last angle and length of each ramp and each level stretch."""
    done = 0
    for start, stop in [*(_ramps(angles) if ramps and len(angles) > 3 else ()), (len(angles), len(angles))]:
        start = max(start, done)
        level = angles[done:start]
        for first, last in pairwise([*np.flatnonzero(np.diff(level, prepend=np.inf)), len(level)]):
            yield float(level[first]), float(level[first]), int(last - first)
        if stop > start:
            yield float(angles[start]), float(angles[stop - 1]), int(stop - start)
        done = stop


def _ramps(angles: Array) -> Iterator[tuple[int, int]]:
    """The start and stop of each run of four or more angles that lie on a sloping line."""
    rise = np.diff(angles)
    bends = (np.abs(np.diff(rise)) > 2 * _ROUNDING) | (rise[1:] * rise[:-1] <= 0)
    edges = np.concatenate([[0], np.flatnonzero(bends) + 1, [len(rise)]])
    for index in np.flatnonzero(np.diff(edges) >= 3):
        ramp = angles[edges[index] : edges[index + 1] + 1]
        if np.abs(ramp - np.linspace(ramp[0], ramp[-1], len(ramp))).max() <= _ROUNDING:
            yield edges[index], edges[index + 1] + 1


@lru_cache(maxsize=4096)
def _block(first: float, last: float, steps: int, feedback: Feedback, arm: bool, flashes: Flashes) -> Block:
    clamped = feedback == "clamp"
    return Block(
        effector="arm" if arm else "wrist",
        rotation=0 if clamped else first,
        rotation_to=None if last == first else last,
        steps=steps,
        feedback=feedback,
        flashes=tuple(Flash(at_cm=at) for at in flashes),
        clamp=first if clamped else 0,
    )
