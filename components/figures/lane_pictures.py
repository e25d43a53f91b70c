"""How lanes look: the one description that the page and the exported strip both draw."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

import numpy as np

from reachlab.components.figures.description import Lane, Span, Ticks
from reachlab.components.figures.item_words import Wording, joint_wordings, wordings
from reachlab.components.figures.lane_shapes import Shape, angle_range, effectors_of, shape_of
from reachlab.components.figures.timeline import extents
from reachlab.models.fields import Array
from reachlab.models.paradigms import Paradigm
from reachlab.models.study.sequence import Block, Item, stretches_in
from reachlab.models.trials.schedule import Schedule, lay_out, schedule_of

MAX_TILES = 150
_SLIVER = 0.06
"""The share of the step axis under which an item is too narrow for a label."""
_MOST_NOTED_LANES, _MOST_NOTES, _MOST_IN_A_NOTE = 4, 2, 4


class Tile(NamedTuple):
    """The part of an item that is in sight, on the step axis. A break has no width."""

    number: int
    """The item's index in its sequence."""
    item: Item
    start: float
    end: float
    cut: bool
    """Whether the item goes on to the right."""
    free: Literal["above", "below", "neither"]
    """The side of zero that its shape leaves free for a label."""


class Note(NamedTuple):
    """What is written under a run of items that are too narrow for their own labels."""

    start: float
    end: float
    room: Span
    """The part of the step axis that the words may take."""
    wordings: tuple[str, ...]
    """From the fullest to the shortest."""


@dataclass(frozen=True, eq=False)
class LanePicture:
    lane: Lane
    tiles: tuple[Tile, ...]
    """Of too many to read, only the wide ones."""
    shape: Shape | None
    """In the group's own steps, to which `lane.offset` is added; None if no step is in sight."""
    angles: Span
    """The range of the shape's height. All lanes share it, so that they can be compared."""
    two_effectors: bool
    """Whether these lanes have both, so that labels name them and the arm is drawn darker."""
    headroom: bool
    """Whether some item of these lanes has no free side, so that labels want a row of their own above the shapes."""
    notes: tuple[Note, ...]
    scale: Ticks
    """The lowest and the highest angle, in a lane whose labels do not give them."""

    def wordings(self, tile: Tile) -> tuple[Wording, ...]:
        return wordings(tile.item, self.lane.group.paradigm, self.two_effectors)


def pictures_of(lanes: Sequence[Lane], span: Span, kept: tuple[str, int] | None = None) -> list[LanePicture]:
    """`kept` names a lane and an item of it, which has a tile however crowded the lane is."""
    schedules = [schedule_of(lane.group) for lane in lanes]
    two_effectors = len({name for schedule in schedules for name in effectors_of(schedule)}) > 1
    tiles = [_tiles(lane, schedule.angles, span, kept) for lane, schedule in zip(lanes, schedules, strict=True)]
    headroom = any(_crosses_zero(lane.group.sequence) for lane in lanes)
    ends = [angle for schedule in schedules for angle in angle_range(schedule)]
    limit = max(map(abs, ends), default=0.0) or 1.0
    angles = (min(ends), max(ends)) if headroom else (-limit, limit)  # without headroom, labels need the free side
    pictures = []
    for lane, schedule, own in zip(lanes, schedules, tiles, strict=True):
        steps = _steps_within(lane, span)
        first, last = steps.start, min(steps.stop, len(schedule))
        shape = shape_of(schedule, first, last) if first < last else None
        notes = _notes(own, span, lane.group.paradigm, two_effectors) if len(lanes) <= _MOST_NOTED_LANES else ()
        pictures.append(LanePicture(lane, own, shape, angles, two_effectors, headroom, notes, _scale(lane, schedule)))
    return pictures


def _notes(tiles: tuple[Tile, ...], span: Span, paradigm: Paradigm, two_effectors: bool) -> tuple[Note, ...]:
    """A note under each run of items too narrow for labels, unless they are so many that their pattern says more."""
    narrow = _SLIVER * (span[1] - span[0])
    blocks = (tile for tile in tiles if tile.start < tile.end)
    runs = [tuple(run) for sliver, run in groupby(blocks, lambda tile: tile.item.steps < narrow) if sliver]
    if not runs or len(runs) > _MOST_NOTES or max(map(len, runs)) > _MOST_IN_A_NOTE:
        return ()
    bounds = [span[0], *((one[-1].end + other[0].start) / 2 for one, other in pairwise(runs)), span[1]]
    return tuple(
        Note(run[0].start, run[-1].end, room, joint_wordings([tile.item for tile in run], paradigm, two_effectors))
        for run, room in zip(runs, pairwise(bounds), strict=True)
    )


def _scale(lane: Lane, schedule: Schedule) -> Ticks:
    if not _wanders(lane.group.sequence):
        return ()
    paradigm, ends = schedule.paradigm, dict.fromkeys(angle_range(schedule))
    digits = [paradigm.digits(0 if abs(angle) >= 10 * paradigm.scale else 1) for angle in ends]
    return tuple((angle, paradigm.signed(round(angle, places))) for angle, places in zip(ends, digits, strict=True))


@lru_cache(maxsize=128)
def _wanders(sequence: tuple[Item, ...]) -> bool:
    return any(isinstance(each, Block) and (each.walk or each.jitter) for each in stretches_in(sequence))


@lru_cache(maxsize=128)
def _crosses_zero(sequence: tuple[Item, ...]) -> bool:
    """Whether any one item has angles of both signs."""
    starts = np.cumsum([0, *(item.steps for item in sequence if item.steps)])[:-1]
    angles = lay_out(sequence).angles
    return bool((np.logical_or.reduceat(angles < 0, starts) & np.logical_or.reduceat(angles > 0, starts)).any())


def _steps_within(lane: Lane, span: Span) -> slice:
    return slice(max(math.floor(span[0] - lane.offset - 0.5), 0), math.ceil(span[1] - lane.offset - 0.5))


def _tiles(lane: Lane, angles: Array, span: Span, kept: tuple[str, int] | None) -> tuple[Tile, ...]:
    low, high = span
    in_sight = [
        (number, item, max(start, low), min(end, high), end > high)
        for number, (item, start, end) in enumerate(extents(lane.group.sequence, lane.offset))
        if (start < high and end > low) or low <= start == end <= high
    ]
    narrowest = (high - low) / MAX_TILES if len(in_sight) > MAX_TILES else 0
    return tuple(
        Tile(number, item, start, end, cut, _free_side(angles[_steps_within(lane, (start, end))]))
        for number, item, start, end, cut in in_sight
        if end - start >= narrowest or (lane.label, number) == kept
    )


def _free_side(angles: Array) -> Literal["above", "below", "neither"]:
    if angles.max(initial=0) <= 0:
        return "above"
    return "below" if angles.min() >= 0 else "neither"


class Breaks(NamedTuple):
    """Breaks that follow one another. They take no steps, so their icons stand on a neighbour, the `host`."""

    tiles: tuple[Tile, ...]
    host: Tile | None
    """The next tile, or the one before if that has far more room. At the end of a lane there is none."""

    @property
    def leftward(self) -> bool:
        return self.host is not None and self.host.number < self.tiles[0].number


def breaks_of(tiles: Sequence[Tile], narrow: float) -> Iterator[Breaks]:
    """`narrow` is the number of steps under which a tile is short of room for an icon."""
    runs = [tuple(run) for _, run in groupby(tiles, lambda tile: tile.start == tile.end)]
    for index, run in enumerate(runs):
        if run[0].start < run[0].end:
            continue
        before = runs[index - 1][-1] if index else None
        after = runs[index + 1][0] if index + 1 < len(runs) else None
        cramped = before and after and after.end - after.start < min(narrow, (before.end - before.start) / 2)
        yield Breaks(run, before if cramped else after)


def directions_of(item: Item) -> tuple[float, ...]:
    """The targets of a block or a table, unless it has only the usual one."""
    given = getattr(item, "targets", None) or getattr(item, "target", 0.0)
    directions = {round(each % 360 / 5) * 5.0 for each in (given if isinstance(given, tuple) else (given,))}
    return tuple(sorted(directions)) if any(directions) else ()
