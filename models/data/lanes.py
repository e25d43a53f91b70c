"""From the conditions of each trial to the items of a lane, and from one lane to another."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from reachlab.models.errors import InputError
from reachlab.models.fields import Array
from reachlab.models.observer.flashes import Flash
from reachlab.models.study.sequence import Block, Day, Feedback, Item, Rest, Table, unroll
from reachlab.models.study.tables import table_of

ANGLE, FEEDBACK, ARM, FLASHES, REST, DAYS = range(6)
"""The columns of a table of conditions. ANGLE is the clamp's on a clamped trial, and otherwise the rotation."""
FEEDBACKS: tuple[Feedback, ...] = ("none", "full", "clamp", "flashes")

_ROUNDING = 0.0101
"""How many degrees a ramp may stray from a line, as when it was saved with two decimals."""

Flashes = tuple[float, ...]


def sequence_of(conditions: Array, flashes: Sequence[Flashes]) -> tuple[Item, ...]:
    """The fewest items that give these conditions, a row a trial. FLASHES indexes `flashes`."""
    changes = np.diff(conditions[:, FEEDBACK : FLASHES + 1], axis=0).any(axis=1) | conditions[1:, REST:].any(axis=1)
    items: list[Item] = []
    for start, stop in pairwise([0, *(np.flatnonzero(changes) + 1), len(conditions)]):
        _, feedback, arm, flash, minutes, days = conditions[start].tolist()
        items += [Rest(minutes=minutes)] * bool(minutes) + [Day()] * int(days)
        kind = FEEDBACKS[int(feedback)]
        for first, last, steps in _stretches(conditions[start:stop, ANGLE], ramps=kind != "clamp"):
            items.append(_block(first, last, steps, kind, bool(arm), flashes[int(flash)] if kind == "flashes" else ()))
    return tuple(items)


def in_trials(sequence: Sequence[Item], trials_per_step: int) -> tuple[Item, ...]:
    """The same lane with a step for each trial."""

    def longer(block: Block | Table) -> Block | Table:
        if isinstance(block, Block) and block.plain:
            return block.model_copy(update={"steps": block.steps * trials_per_step})
        return table_of(block).taken(np.repeat(range(block.steps), trials_per_step))

    return tuple(item.mapped(longer) for item in unroll(sequence))


def in_cycles(sequence: Sequence[Item], cycle: int) -> tuple[Item, ...]:
    """The same lane with a step for each cycle. Every block starts a cycle, so its last may be short."""

    def binned(block: Block | Table) -> Block | Table:
        if isinstance(block, Table) or not block.plain:
            return _averaged(table_of(block), cycle)
        update: dict[str, float] = {"steps": -(-block.steps // cycle)}
        if block.rotation_to is not None:
            ramp = np.linspace(block.rotation, block.rotation_to, block.steps)
            last = ramp[(block.steps - 1) // cycle * cycle :]
            update |= {"rotation": float(ramp[:cycle].mean()), "rotation_to": float(last.mean())}
        return block.model_copy(update=update)

    return tuple(item.mapped(binned) for item in unroll(sequence))


def _averaged(table: Table, cycle: int) -> Table:
    """A row for each cycle, with its mean angles. Everything else must be the same throughout a cycle."""
    starts = np.arange(0, table.steps, cycle)
    for key in ("feedback", "flashes", "effector"):
        column = table.column(key)
        if mixed := next((row for row in range(table.steps) if column[row] != column[row - row % cycle]), None):
            cause = f"the {key} changes within a cycle, on trial {mixed + 1:,} of an irregular stretch"
            raise InputError(f"{cause}; such trials cannot be averaged, so leave the cycle at 1", ["cycle"])
    counts = np.diff(starts, append=table.steps)
    means = {key: np.add.reduceat(table.column(key), starts) / counts for key in ("rotation", "clamp")}
    return Table.of(**vars(table.taken(starts)) | means)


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
