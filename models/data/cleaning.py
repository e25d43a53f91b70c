"""Changes that the user asks for. Each is counted in a note."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from reachlab.models.data.lanes import in_cycles
from reachlab.models.data.questions import Question, Reading, counted
from reachlab.models.data.recordings import Data, Recording, mean_of, spread_of
from reachlab.models.data.signs import against_the_rotation
from reachlab.models.errors import InputError
from reachlab.models.fields import MAX_NAME
from reachlab.models.study.edits.places import unused_name
from reachlab.models.study.sequence import Group, mirror_of


def cleaned(data: Data, reading: Reading) -> Data:
    """The data as it was read, after the flips and changes that the user asked for."""
    notes = list(data.notes)
    recordings = against_the_rotation(data.recordings, reading, notes)
    recordings = list(_named(unmirrored(recordings, reading, notes)))
    if reading.baseline:
        recordings = less_baseline(recordings, *reading.baseline, data.first_trial - 1, notes)
    if reading.outliers:
        recordings = less_outliers(recordings, reading.outliers, notes)
    if (cycle := reading.cycle or 1) > 1:
        recordings = binned(recordings, cycle, notes)
    return replace(data, recordings=tuple(recordings), notes=tuple(notes), trials_per_step=cycle)


def unmirrored(recordings: Sequence[Recording], reading: Reading, notes: list[str]) -> list[Recording]:
    """Where two schedules of a group mirror each other, the second joins the first with its values flipped."""
    joined: dict[tuple, Recording] = {}
    flipped = 0
    for each in recordings:
        key = (each.group, mirror_of(each.lane.sequence))
        if key not in joined or reading.mirrored == "keep":
            joined[each.group, each.lane.sequence] = each
            continue
        first = joined[key]
        if reading.mirrored is None:
            pair = f"participants {first.participants[0]} and {each.participants[0]}"
            ways = {"flip": "flip one side, and average all", "keep": "keep a mean for each side"}
            raise Question(f"{pair} had mirrored schedules, which would cancel in a mean", "mirrored", ways)
        joined[key] = first.joined(each.flipped())
        flipped += len(each.participants)
    if flipped:
        notes.append(f"The values and mirrored schedules of {counted(flipped, 'participant')} were flipped.")
    return list(joined.values())


def less_baseline(
    recordings: Sequence[Recording], first: int, last: int, skipped: int, notes: list[str]
) -> list[Recording]:
    """The recordings begin with trial `skipped` + 1."""
    end = skipped + min(each.hand.shape[1] for each in recordings)
    if not skipped < first <= last <= end:
        trials = f"{end - skipped:,} trials" + f", which start at {skipped + 1}" * bool(skipped)
        raise InputError(f"{first}:{last} is not a stretch of the {trials}", ["baseline"])
    levels = [mean_of(each.hand[:, first - 1 - skipped : last - skipped], axis=1) for each in recordings]
    for each, level in zip(recordings, levels, strict=True):
        for index in np.flatnonzero(np.isnan(level))[:1]:
            cause = f"participant {each.participants[index]} has no reach in trials {first}–{last}"
            raise InputError(cause, ["baseline"])
    notes.append(f"Each participant's mean of trials {first}–{last} was subtracted ({sum(map(len, levels)):,}).")
    return [replace(each, hand=each.hand - level[:, None]) for each, level in zip(recordings, levels, strict=True)]


def less_outliers(recordings: Sequence[Recording], limit: float, notes: list[str]) -> list[Recording]:
    far = [np.abs(each.hand - each.mean) > limit * spread_of(each.hand) for each in recordings]
    notes.append(f"Values past {limit:g} SD of their trial were dropped ({sum(map(np.sum, far)):,}).")
    return [replace(each, hand=np.where(out, np.nan, each.hand)) for each, out in zip(recordings, far, strict=True)]


def binned(recordings: Sequence[Recording], cycle: int, notes: list[str]) -> list[Recording]:
    """A step for each cycle of trials. No cycle crosses from one block to the next."""
    result, cycles, short = [], 0, 0
    for each in recordings:
        schedule, seen = each.schedule, np.isfinite(each.hand)
        starts = np.flatnonzero((np.arange(len(schedule)) - schedule.edges[schedule.block_of_step]) % cycle == 0)
        with np.errstate(invalid="ignore"):
            hand = np.add.reduceat(np.where(seen, each.hand, 0), starts, 1) / np.add.reduceat(seen, starts, 1, int)
        lane = Group(name=each.lane.name, sequence=in_cycles(each.lane.sequence, cycle))
        result.append(replace(each, lane=lane, hand=hand))
        cycles, short = cycles + len(starts), short + sum(block.steps % cycle > 0 for block in schedule.blocks)
    ends = f", {short:,} of them cut short by a block's end" if short else ""
    notes.append(f"Trials were averaged in cycles of {cycle}, one step each ({cycles:,}{ends}).")
    return result


def _named(recordings: list[Recording]) -> Iterator[Recording]:
    """Each lane under its group's name, numbered where the group has several."""
    taken: set[str] = set()
    lanes, done = Counter(each.group for each in recordings), Counter[str]()
    for each in recordings:
        done[each.group] += 1
        name = re.sub(r"[\x00-\x1f\x7f\ufffe\uffff]", "", each.group)[: MAX_NAME - 10].strip() or "Data"
        name = f"{name} {done[each.group]}" if lanes[each.group] > 1 else name
        taken.add(name := unused_name(name, taken) if name in taken else name)
        yield replace(each, lane=each.lane.model_copy(update={"name": name}))
