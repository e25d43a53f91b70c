"""Building a lane from a row of conditions for each step. Data files and pasted schedules both come this way."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import cycle, islice, pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from reachlab.models.errors import explained
from reachlab.models.fields import Array
from reachlab.models.study.conditions import CLAMPING, CONDITIONS
from reachlab.models.study.sequence import Block, Day, Item, Rest, Table

MAX_BLOCKS = 24
"""Between two breaks. A schedule that needs more is irregular."""
_MARKS = ("rest_minutes", "days", "block")


def sequence_from(
    columns: Mapping[str, ArrayLike], *, most_blocks: int = MAX_BLOCKS, rounding: float = 1e-9, trials_per_step: int = 1
) -> tuple[Item, ...]:
    """The items that give these rows. Each column is a condition, built in or not, with its values as a study has them.

    Three more columns may mark where a part begins: `rest_minutes` and `days` are the breaks before a row, and `block`
    is any label. A part becomes blocks or, where it would need more than `most_blocks`, one table. A ramp may stray
    from a line by `rounding`. With `trials_per_step`, so many rows make a step, and differ only in their targets.
    """
    rows = {name: _array(values) for name, values in columns.items()}
    count = len(rows["rotation"])
    minutes, days, label = (rows.pop(name, np.zeros(count)) for name in _MARKS)
    starts = np.flatnonzero(_changes([label]) | (minutes != 0) | (days != 0))
    items: list[Item] = []
    for start, stop in pairwise([*starts, count]):
        with explained():
            items += [Rest(minutes=minutes[start])] if minutes[start] else []
        items += [Day() for _ in range(int(days[start]))]
        part = {name: values[start:stop:trials_per_step] for name, values in rows.items()}
        targets = rows["target"][start:stop] if "target" in rows else None
        items += _blocks(part, targets, trials_per_step, most_blocks, rounding) or [Table.of(part)]
    return tuple(items)


def runs_in(rows: Mapping[str, np.ndarray], rounding: float) -> Iterator[tuple[int, int]]:
    """The start and stop of each run of rows that is level or one ramp, and alike in all else but its targets."""
    others = [values for name, values in rows.items() if name not in ("rotation", "target")]
    rotation = rows["rotation"].astype(float, copy=False)
    for start, stop in pairwise([*np.flatnonzero(_changes(others or [np.zeros(len(rotation))])), len(rotation)]):
        clamped = "feedback" in rows and rows["feedback"][start] in CLAMPING
        for first, last in _stretches(rotation[start:stop], None if clamped else rounding):
            yield int(start + first), int(start + last)


def _array(values: Any) -> np.ndarray:
    """One entry for each row, also where the entries are tuples."""
    return values if isinstance(values, np.ndarray) else np.fromiter(values, object)


def _changes(columns: list[np.ndarray]) -> np.ndarray:
    """Which rows differ from the row above. The first does."""
    return np.append(True, np.any([column[1:] != column[:-1] for column in columns], axis=0))


def _blocks(
    part: Mapping[str, np.ndarray], targets: np.ndarray | None, per_step: int, most: int, rounding: float
) -> list[Block]:
    """The part as blocks, or none if it is irregular."""
    runs = list(islice(runs_in(part, rounding), most + 1))
    if len(runs) > most:
        return []
    blocks = []
    for start, stop in runs:
        order = [0.0] if targets is None else targets[start * per_step : stop * per_step].tolist()
        turn = list(dict.fromkeys(order))
        if order != list(islice(cycle(turn), len(order))):
            if per_step == 1:
                return []
            turn = order
        first = {name: values[start : start + 1].tolist()[0] for name, values in part.items() if name != "target"}
        blocks.append(_block(tuple(first.items()), float(part["rotation"][stop - 1]), stop - start, tuple(turn)))
    return blocks


@lru_cache(maxsize=4096)
def _block(first: tuple[tuple[str, Any], ...], last_rotation: float, steps: int, targets: tuple[float, ...]) -> Block:
    built_in = {name: value for name, value in first if name in CONDITIONS}
    own = {name: value for name, value in first if name not in CONDITIONS}
    ramp = None if last_rotation == built_in["rotation"] else last_rotation
    with explained():
        return Block(**built_in, rotation_to=ramp, steps=steps, targets=targets, conditions=own)


def _stretches(angles: Array, rounding: float | None) -> Iterator[tuple[int, int]]:
    """The start and stop of each ramp and each level stretch. Without a `rounding` there are no ramps."""
    done = 0
    ramps = _ramps(angles, rounding) if rounding is not None and len(angles) > 3 else ()
    for start, stop in [*ramps, (len(angles), len(angles))]:
        start = max(start, done)
        yield from pairwise(done + np.append(np.flatnonzero(np.diff(angles[done:start], prepend=np.inf)), start - done))
        if stop > start:
            yield start, stop
        done = stop


def _ramps(angles: Array, rounding: float) -> Iterator[tuple[int, int]]:
    """The start and stop of each run of four or more angles that lie on a sloping line."""
    rise = np.diff(angles)
    bends = (np.abs(np.diff(rise)) > 2 * rounding) | (rise[1:] * rise[:-1] <= 0)
    edges = np.concatenate([[0], np.flatnonzero(bends) + 1, [len(rise)]])
    for index in np.flatnonzero(np.diff(edges) >= 3):
        ramp = angles[edges[index] : edges[index + 1] + 1]
        if np.abs(ramp - np.linspace(ramp[0], ramp[-1], len(ramp))).max() <= rounding:
            yield edges[index], edges[index + 1] + 1
