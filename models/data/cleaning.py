"""The flips, exclusions, baselines and cycles that the user asks for. Each change is counted in a note."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from reachlab.models.data.flips import ask_if_nobody_was_turned, unmirrored, with_signs_checked
from reachlab.models.data.lanes import cycles_in, in_cycles
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import Question
from reachlab.models.data.recordings import MEASURES, Data, Recording, mean_of, spread_of
from reachlab.models.data.shared_lanes import with_typical_lane, without_scattered_channels
from reachlab.models.errors import InputError, explained, quoted
from reachlab.models.fields import MAX_NAME, Array, number
from reachlab.models.numerals import counted
from reachlab.models.study.edits.places import distinct_name
from reachlab.models.study.sequence import Block, Table, unroll
from reachlab.models.study.tables import table_of

ADJUSTMENTS = ("exclude", "unseen", "beyond", "baseline", "baseline_by", "outliers", "outlier_window", "cycle")
"""The options of a Reading that `adjusted` applies. They can change without the file being read again."""
REFINEMENTS = {"baseline_by": "baseline", "outlier_window": "outliers"}
"""Options that mean something only beside another."""
USUAL_WINDOW = 5
"""The reaches in a moving average."""
_MAX_LISTED = 12
"""How many participants an error lists."""


def cleaned(data: Data, reading: Reading, check: Callable[[Data, Reading], None] | None = None) -> Data:
    """The data as it was read, after the flips and changes that the user asked for. `check` sees it once flipped."""
    try:
        turned = _flipped(data, reading)
    except Question:
        if not reading.exclude:
            raise
        # The doubt may be only about those who are excluded.
        data = adjusted(data, Reading(exclude=reading.exclude))
        turned, reading = _flipped(data, reading), reading.model_copy(update={"exclude": ()})
    if check:
        check(turned, reading)
    return adjusted(turned, reading)


def adjusted(data: Data, reading: Reading) -> Data:
    """The data after the options in ADJUSTMENTS, which are applied in that order."""
    notes, recordings = list(data.notes), list(data.recordings)
    for option, needed in REFINEMENTS.items():
        if getattr(reading, option) and not getattr(reading, needed):
            raise InputError(f"give {needed} too", [option])
    if reading.exclude:
        recordings = _without_excluded(recordings, _participants_named(reading.exclude, data.participants), notes)
    if reading.unseen:
        recordings = _unseen_without_aim(recordings, notes)
    recordings = list(map(_with_instructions, recordings))
    if reading.beyond:
        recordings = _without_far_reaches(recordings, reading.beyond, notes)
    if reading.baseline:
        by_target = reading.baseline_by == "target"
        recordings = _minus_baseline(recordings, *reading.baseline, data.first_trial - 1, by_target, notes)
    if reading.outliers:
        recordings = _without_outliers(recordings, reading.outliers, reading.outlier_window, notes)
    if (cycle := reading.cycle or 1) > 1:
        longest = max(data.recordings, key=lambda each: len(each.schedule))
        edges = np.append(_cycle_starts(longest, cycle), len(longest.schedule)) + data.first_trial
        data = replace(data, cycle_edges=tuple(edges.tolist()))
        recordings = _in_cycles(recordings, cycle, notes)
    is_cleaned = bool(reading.beyond or reading.baseline or reading.outliers)
    return replace(data, recordings=tuple(recordings), notes=tuple(notes), trials_per_step=cycle, is_cleaned=is_cleaned)


def leaving_out(recordings: Sequence[Recording], gone: Sequence[Any]) -> tuple[list[Recording], list[str]]:
    """The recordings without the participants for whom `gone` is true, and the names of those."""
    pairs = list(zip(recordings, gone, strict=True))
    kept = [each.among(np.flatnonzero(~out)) if out.any() else each for each, out in pairs if not out.all()]
    return kept, [each.participants[index] for each, out in pairs for index in np.flatnonzero(out)]


def left_out_note(names: Sequence[str], why: str) -> str:
    return f"{counted(len(names), 'participant')} left out, {why}: {', '.join(names)}."


def _cycle_starts(recording: Recording, cycle: int) -> np.ndarray:
    """The trial, from 0, with which each cycle starts. No cycle crosses from one block to the next."""
    schedule = without_scattered_channels(recording, cycle).schedule
    blocks = zip(schedule.blocks, schedule.edges, strict=False)
    return np.concatenate([cycles_in(block, cycle, schedule.paradigm) + at for block, at in blocks])


def _flipped(data: Data, reading: Reading) -> Data:
    notes = list(data.notes)
    recordings, opposite = with_signs_checked(data, reading, notes)
    recordings = unmirrored(recordings, reading, notes)
    if reading.mirrored == "flip" and len(notes) == len(data.notes) + (reading.sign == "flip"):
        ask_if_nobody_was_turned(recordings, opposite, notes)
    turned = _turned(data.recordings, recordings) if reading.sign or reading.mirrored else frozenset()
    recordings = list(_with_lane_names(recordings))
    return replace(data, recordings=tuple(recordings), notes=tuple(notes), mirrored=reading.mirrored, turned=turned)


def _turned(saved: Sequence[Recording], now: Sequence[Recording]) -> frozenset[str]:
    """The participants whose values now have the other sign."""
    hands = {name: hand for each in saved for name, hand in zip(each.participants, each.hand, strict=True)}
    pairs = (pair for each in now for pair in zip(each.participants, each.hand, strict=True))
    return frozenset(name for name, hand in pairs if np.nansum(hand * hands[name]) < 0)


def _participants_named(names: Sequence[str], participants: Sequence[str]) -> set[str]:
    """The participants whom the user named. Letter case is forgiven, and so is a list with commas."""
    exact, folded = set(participants), {name.casefold(): name for name in participants}
    found = set()
    for given in names:
        for name in [given] if given in exact or given.casefold() in folded else map(str.strip, given.split(",")):
            if name not in exact and name.casefold() not in folded:
                more = f" and {len(participants) - _MAX_LISTED:,} more" if len(participants) > _MAX_LISTED else ""
                listed = ", ".join(participants[:_MAX_LISTED]) + more
                raise InputError(f"no participant is named {quoted(name)}; they are {listed}", ["exclude"])
            found.add(name if name in exact else folded[name.casefold()])
    return found


def _without_excluded(recordings: Sequence[Recording], excluded: set[str], notes: list[str]) -> list[Recording]:
    gone = [np.array([name in excluded for name in each.participants]) for each in recordings]
    kept, names = leaving_out(recordings, gone)
    if not kept:
        raise InputError("that would leave no participant", ["exclude"])
    notes.append(f"{counted(len(names), 'participant')} excluded: {', '.join(names)}.")
    return kept


def _unseen_without_aim(recordings: Sequence[Recording], notes: list[str]) -> list[Recording]:
    result, count = [], 0
    for each in recordings:
        steps = each.schedule.steps
        unseen = np.broadcast_to(np.isinf(steps["blur"]), each.hand.shape)
        result.append(replace(each, aim=np.where(unseen, 0.0, steps["aim"] if each.aim is None else each.aim)))
        count += int(unseen.sum())
    notes.append(f"Trials without a cursor were taken as probes without aiming ({counted(count, 'trial')}).")
    return result


def _with_instructions(recording: Recording) -> Recording:
    """The recording with a lane that says not to aim wherever most of its participants were told so."""
    if recording.aim is None:
        return recording
    share = mean_of(recording.aim)
    aim = np.where(np.isnan(share), recording.schedule.steps["aim"], share) >= 0.5
    if np.array_equal(aim, recording.schedule.steps["aim"]):
        return recording
    stretches = iter(np.split(aim, recording.schedule.edges[1:-1]))

    def instructed(stretch: Block | Table) -> Block | Table:
        own = next(stretches)
        if (own == own[0]).all():
            return stretch.model_copy(update={"aim": bool(own[0])})
        return table_of(stretch, recording.paradigm).model_copy(update={"aim": tuple(own.tolist())})

    sequence = tuple(item.mapped(instructed) for item in unroll(recording.lane.sequence))
    return replace(recording, lane=recording.lane.model_copy(update={"sequence": sequence}))


def _without_far_reaches(recordings: Sequence[Recording], limit: float, notes: list[str]) -> list[Recording]:
    paradigm = recordings[0].paradigm
    with explained("beyond"):
        number(limit if limit % 1 else int(limit), paradigm.scale, 2 * paradigm.limit)
    distance = f"{paradigm.stated(limit)} from {'the target' if paradigm.is_rotation else '0'}"
    far = [np.abs(each.hand) > limit for each in recordings]
    notes.append(f"Reaches more than {distance} were dropped ({counted(sum(map(np.sum, far)), 'reach')}).")
    recordings = [
        each if each.probe is None else replace(each, probe=np.where(np.abs(each.probe) > limit, np.nan, each.probe))
        for each in _dropping(recordings, far)
    ]
    kept, names = leaving_out(recordings, [np.isnan(each.hand).all(axis=1) for each in recordings])
    if not kept:
        raise InputError(f"every reach is more than {distance}", ["beyond"])
    if names:
        notes.append(left_out_note(names, "having no other reach"))
    return kept


def _minus_baseline(
    recordings: Sequence[Recording], first: int, last: int, skipped: int, by_target: bool, notes: list[str]
) -> list[Recording]:
    """Subtracts each participant's mean of trials `first` to `last`. The data begins at trial `skipped` + 1."""
    end = skipped + max(each.hand.shape[1] for each in recordings)
    if not skipped < first <= last <= end:
        start = f", which start at {skipped + 1}" if skipped else ""
        raise InputError(f"{first}:{last} is not a stretch of the {end - skipped:,} trials{start}", ["baseline"])
    trials = slice(first - 1 - skipped, last - skipped)
    kept, names = leaving_out(recordings, [np.isnan(each.hand[:, trials]).all(axis=1) for each in recordings])
    if not kept:
        raise InputError(f"no participant has a reach in trials {first}–{last}", ["baseline"])
    if by_target and any(each.target is None for each in kept):
        raise InputError("the data gives no targets; give their column the role target", ["baseline_by"])
    result, lacking = [], 0
    for each in kept:
        targets = each.target if by_target else None
        means, without = _baselines(each.hand, targets, trials)
        probe = None if each.probe is None else each.probe - _baselines(each.probe, targets, trials)[0]
        result.append(replace(each, hand=each.hand - means, probe=probe))
        lacking += int(without.sum())
    if 2 * lacking > sum(np.isfinite(each.hand).sum() for each in kept):
        raise InputError(f"most reaches went to targets that have no reach in trials {first}–{last}", ["baseline_by"])
    people, where = counted(sum(len(each.participants) for each in kept), "participant"), " at each target" * by_target
    notes.append(f"Each participant's mean of trials {first}–{last}{where} was subtracted ({people}).")
    if lacking:
        notes.append(f"A target without a reach there has the mean of all targets ({counted(lacking, 'reach')}).")
    if names:
        notes.append(left_out_note(names, "having no reach in the baseline"))
    return result


def _baselines(values: Array, targets: Array | None, trials: slice) -> tuple[Array, np.ndarray]:
    """What is subtracted from each value, and where that is the whole baseline's mean for want of its target's."""
    overall = np.broadcast_to(np.nan_to_num(mean_of(values[:, trials], axis=1))[:, None], values.shape)
    if targets is None:
        return overall, np.zeros(values.shape, bool)
    rows = pd.DataFrame({"person": np.indices(values.shape)[0].ravel(), "target": np.round(targets, 1).ravel() % 360})
    within = np.full(values.shape, np.nan)
    within[:, trials] = values[:, trials]
    own = rows.assign(value=within.ravel()).groupby(["person", "target"])["value"].transform("mean").to_numpy()
    lacking = np.isnan(own := own.reshape(values.shape))
    return np.where(lacking, overall, own), lacking & np.isfinite(values)


def _without_outliers(
    recordings: Sequence[Recording], limit: float, window: int | None, notes: list[str]
) -> list[Recording]:
    """Drops values far from their trial's mean or, with a `window`, from the participant's own moving average.

    Of n values none lies more than (n − 1)/√n SD from their mean. Where that is no more than the limit, the trial's
    mean could show nothing, so the moving average is used there too.
    """
    far, counts = [], Counter[str]()
    for each in recordings:
        seen = np.isfinite(each.hand)
        by_trial = seen & _can_stand_out(seen.sum(axis=0), limit) & (window is None)
        by_own = seen & ~by_trial & _can_stand_out(0.8 * seen.sum(axis=1, keepdims=True), limit)
        found = {"trial": by_trial & (np.abs(each.hand - each.mean) > limit * spread_of(each.hand))}
        found["own"] = by_own & _far_from_own(each.hand, limit, window or USUAL_WINDOW) if by_own.any() else by_own
        far.append(found["trial"] | found["own"])
        counts.update({key: int(out.sum()) for key, out in found.items()})
        counts.update(by_trial=int(by_trial.sum()), by_own=int(by_own.sum()), seen=int(seen.sum()))
    if not (judged := counts["by_trial"] + counts["by_own"]):
        raise InputError(f"there are too few reaches for any to lie {limit:g} SD from their mean", ["outliers"])
    if counts["by_trial"]:
        notes.append(f"Values past {limit:g} SD of their trial were dropped ({counted(counts['trial'], 'value')}).")
    if counts["by_own"]:
        start = "Values" if window else "Where a trial has too few participants to show an outlier, values"
        average = f"the participant's own moving average of {window or USUAL_WINDOW} reaches"
        notes.append(f"{start} past {limit:g} SD of {average} were dropped ({counted(counts['own'], 'value')}).")
    if left := counts["seen"] - judged:
        notes.append(f"Participants with too few reaches to show an outlier keep them ({counted(left, 'value')}).")
    return _dropping(recordings, far)


def _can_stand_out(count: np.ndarray, limit: float) -> np.ndarray:
    """Whether one of so many values can lie past `limit` SD, with some room for the scatter of the others."""
    return count - 1 > 1.05 * limit * np.sqrt(count)


def _far_from_own(hand: Array, limit: float, window: int) -> np.ndarray:
    """The reaches past `limit` SD of a participant's deviations from their centred moving average.

    A wild reach drags the average from its neighbours, so a reach must be as far from the moving median too.
    """
    order = np.argsort(np.isnan(hand), axis=1, kind="stable")
    in_a_row = np.take_along_axis(hand, order, axis=1).T
    moving = pd.DataFrame(in_a_row).rolling(window, center=True, min_periods=1)
    from_mean, from_median = in_a_row - moving.mean().to_numpy(), in_a_row - moving.median().to_numpy()
    far = np.zeros(hand.shape, bool)
    distance = np.minimum(np.abs(from_mean), np.abs(from_median))
    np.put_along_axis(far, order, (distance > limit * spread_of(from_mean)).T, axis=1)
    return far


def _dropping(recordings: Sequence[Recording], reaches: Sequence[np.ndarray]) -> list[Recording]:
    return [replace(each, hand=np.where(out, np.nan, each.hand)) for each, out in zip(recordings, reaches, strict=True)]


def _in_cycles(recordings: Sequence[Recording], cycle: int, notes: list[str]) -> list[Recording]:
    """Averages each cycle into one step, which keeps a target, cue or instruction only if all its trials share it."""
    result, cycles, short = [], 0, 0
    for each in recordings:
        starts, each = _cycle_starts(each, cycle), without_scattered_channels(each, cycle)
        if each.interval is None and each.schedule.timed:
            each = replace(each, interval=np.broadcast_to(each.schedule.steps["interval"], each.hand.shape))
        ways = dict.fromkeys(MEASURES, _cycle_means) | dict.fromkeys(("interval", "rest_minutes"), _cycle_sums)
        arrays: dict[str, Any] = {
            name: ways.get(name, _shared_in_cycle)(values, starts) for name, values in each.per_trial.items()
        }
        if each.rows is not None:
            trials = starts[:, None] + np.arange(cycle)
            within = trials < np.append(starts[1:], each.lane.steps)[:, None]
            arrays["rows"] = np.where(within, each.rows[:, np.where(within, trials, 0), 0], -1)
        result.append(with_typical_lane(replace(each, lane=in_cycles(each.lane, cycle), **arrays)))
        cycles, short = cycles + len(starts), short + int(np.sum(np.diff(starts, append=each.lane.steps) < cycle))
    ends = f", {short:,} of them cut short by a block's end" if short else ""
    notes.append(f"Trials were averaged in cycles of {cycle}, one step each ({counted(cycles, 'cycle')}{ends}).")
    return result


def _cycle_means(values: Array, starts: np.ndarray) -> Array:
    seen = np.isfinite(values)
    with np.errstate(invalid="ignore"):
        return np.add.reduceat(np.where(seen, values, 0), starts, 1) / np.add.reduceat(seen, starts, 1, int)


def _cycle_sums(values: Array, starts: np.ndarray) -> Array:
    return _cycle_means(values, starts) * np.diff(starts, append=values.shape[1])


def _shared_in_cycle(values: Array, starts: np.ndarray) -> Array:
    lowest = np.fmin.reduceat(values, starts, 1)
    return np.where(lowest == np.fmax.reduceat(values, starts, 1), lowest, np.nan)


def _with_lane_names(recordings: list[Recording]) -> Iterator[Recording]:
    """Names each lane after its group, with a number where the group has several."""
    taken: set[str] = set()
    lanes, done = Counter(each.group for each in recordings), Counter[str]()
    for each in recordings:
        done[each.group] += 1
        name = re.sub(r"[\x00-\x1f\x7f\ufffe\uffff]", "", each.group)[: MAX_NAME - 10].strip() or "Data"
        name = f"{name} {done[each.group]}" if lanes[each.group] > 1 else name
        taken.add(name := distinct_name(name, taken))
        yield replace(each, lane=each.lane.model_copy(update={"name": name}))
