"""Checks on what was read: that the numbers are no codes, sums or radians, and that the schedule fits what people did.

Where a check fails, it asks.
"""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from reachlab.models.data.columns.table import DataTable, marks
from reachlab.models.data.options import Reading, labels_option
from reachlab.models.data.questions import Answer, Question, about_column, choice, setting
from reachlab.models.data.reading.measure import IN_A_FIELD
from reachlab.models.data.recordings import Data, Recording, mean_of, spread_of
from reachlab.models.errors import InputError, quoted
from reachlab.models.fields import Array
from reachlab.models.numerals import counted
from reachlab.models.paradigms import Paradigm

_RADIANS = 3.2
_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average|median|sd):?", re.IGNORECASE)

_PAST = 1.15
"""A hand that stays beyond this many times the rotation is not cancelling it."""


def without_codes(hand: Array, paradigm: Paradigm, reading: Reading, simulated: bool, notes: list[str]) -> Array:
    """The values with NaN for the user's missing code. It asks about any value that looks like such a code.

    A simulated learner may run away to any size, so its large values are accepted.
    """
    if reading.missing_code not in (None, "none") and (count := (hand == reading.missing_code).sum()):
        hand = np.where(hand == reading.missing_code, np.nan, hand)
        notes.append(f"Values of {reading.missing_code:g} were taken as missing ({counted(count, 'value')}).")
    if not np.isfinite(hand).any():
        raise InputError(f"the file holds no {paradigm.measure}: every one is missing")
    if reading.missing_code is None:
        _ask_about_fillers(hand, paradigm)
    return hand


def ask_about_large_values(hand: Array, paradigm: Paradigm, reading: Reading, simulated: bool) -> None:
    """Asks about a value that cannot be an unwrapped angle: one past two turns, or one whole number repeated."""
    large = hand[np.abs(hand) > paradigm.limit]
    values, counts = np.unique(large, return_counts=True)
    is_whole, turns = values % 1 == 0, np.abs(values) / (2 * paradigm.limit)
    is_code = is_whole & (turns >= 1) & (2 * counts > len(large)) & (reading.missing_code != "none")
    wild = values[is_code | ((turns >= 2) & (is_whole | (not simulated)))]
    if len(wild) == 1:
        code = float(wild[0]) * (100 if reading.units == "percent" else 1)
        answers = [setting("missing_code", code, "it marks a missing reach")]
        answers += [setting("missing_code", "none", "it was measured")] if abs(wild[0]) < 4 * paradigm.limit else []
        raise Question(f"a value of {code:.15g} for the {paradigm.measure} looks like a code", answers)
    if len(wild) and paradigm.is_rotation:
        raise InputError(f"{wild[0]:g} and {wild[-1]:g} cannot be hand angles; give degrees from the target")
    if len(wild):
        usual = f"a usual {paradigm.perturbation} is {paradigm.stated(paradigm.size)}"
        raise InputError(f"{wild[0]:g} and {wild[-1]:g} are out of range for the {paradigm.measure}, where {usual}")


def _ask_about_fillers(hand: Array, paradigm: Paradigm) -> None:
    """Asks about a 0 or ±99 that comes far more often than the values near it, since it may mean a missing reach."""
    for filler, least in ((-99, 2), (99, 2), (0, max(5, hand.size / 100))):
        if np.count_nonzero(hand == filler) < least:
            continue
        equal = np.pad(hand == filler, ((0, 0), (1, 1)))
        if (lone := (equal[:, 1:-1] & ~equal[:, :-2] & ~equal[:, 2:]).sum()) >= least:
            near = hand[(np.abs(hand - filler) <= 5 * paradigm.scale) & (hand != filler)]
            if lone > 5 * np.unique(near, return_counts=True)[1].max(initial=0):
                answers = [setting("missing_code", filler, "they mark missing reaches")]
                answers.append(setting("missing_code", "none", "they were measured"))
                raise Question(f"{equal.sum():,} values of the {paradigm.measure} are exactly {filler}", answers)


def refuse_summary_rows(table: DataTable, values: Array) -> None:
    """Refuses a final row of sums or means, which would pass for a trial. `values` is (columns, rows)."""
    last = table.frame.iloc[-1]
    for name in (name for name, cell in last.iloc[:50].items() if _SUMMARY.fullmatch(str(cell))):
        if (table.frame[name] == last[name]).sum() == 1:
            raise InputError(f"the last row is headed {quoted(last[name])}, and is no trial; remove it")
    values = values[:50]
    for row in range(max(values.shape[1] - 4, 4), values.shape[1]):
        above, last = values[:, :row], values[:, row]
        if np.abs(last).max() > 180 and np.allclose(last, np.nansum(above, axis=1), rtol=0, atol=0.051):
            raise InputError(f"row {row + 1:,} holds the sums of the rows above it; remove it, and any below")
        spread = pd.DataFrame(above.T) if len(values) > 1 else None
        if spread is not None and (spread.std() > 1).all() and np.allclose(last, spread.mean(), rtol=0, atol=0.051):
            raise InputError(f"row {row + 1:,} holds the means of the rows above it; remove it, and any below")


def degrees_per_unit(hand: Array, angles: Array, reading: Reading, notes: list[str]) -> tuple[float, float]:
    """What the hand angles and the file's rotations are to be multiplied by."""
    small = {"hand angles": np.nanmax(np.abs(hand)), "rotations": np.abs(angles).max(initial=0)}
    # Directions in the room go up to a whole turn.
    limits = {"hand angles": _RADIANS * (2 if np.nanmin(hand) >= 0 or reading.units else 1), "rotations": _RADIANS}
    suspects = [name for name, largest in small.items() if 0 < largest <= limits[name]]
    if suspects and reading.units is None:
        doubt = f"the {' and '.join(suspects)} stay within ±{max(small[name] for name in suspects):.2g}, as radians do"
        ways = {"radians": "convert them to degrees", "degrees": "leave them as they are"}
        raise choice(doubt, "units", ways, [IN_A_FIELD] if "hand angles" in suspects and not reading.paradigm else [])
    if reading.units == "percent":
        raise InputError("only an adaptation index can be in percent", ["units"])
    if reading.units != "radians":
        return 1.0, 1.0
    if not suspects:
        raise InputError("neither the hand angles nor the rotations can be radians: both go past π", ["units"])
    notes.append(f"The {' and '.join(suspects)} were converted from radians.")
    hand_factor, angle_factor = (float(np.degrees(1)) if name in suspects else 1.0 for name in small)
    return hand_factor, angle_factor


def reports_without_codes(report: Array, what: str, notes: list[str]) -> Array:
    """The aim reports or probes with NaN for a code such as 999, which files often write where there was no report."""
    if count := (coded := np.abs(report) > 360).sum():
        notes.append(f"{what.capitalize()} past ±360 were taken as missing ({counted(count, 'value')}).")
    return np.where(coded, np.nan, report)


def in_degrees(target: Array, factor: float) -> Array:
    """Converts targets or aim reports from radians if the hand angles were, unless they are too large for radians."""
    return np.round(factor * target, 6) if factor != 1 and not (np.abs(target) > 2 * _RADIANS).any() else target


def bad_reaches(column: pd.Series, role: str) -> np.ndarray:
    """The rows that a column of the role "excluded" or "valid" leaves out."""
    if role == "excluded":
        return marks(column, "ok keep kept good valid include included") == 1
    valid = marks(column, "bad invalid exclude excluded reject rejected outlier")
    return valid == 0 if (valid == 0).any() or np.isnan(valid).all() else np.isnan(valid)


def without_marked(hand: Array, table: DataTable, roles: Mapping[str, str], notes: list[str]) -> Array:
    """The values, with NaN on the rows that a column of the role "excluded" or "valid" leaves out."""
    for name in (name for name, role in roles.items() if role in ("excluded", "valid")):
        out = bad_reaches(table.frame[name], roles[name]) & np.isfinite(hand)
        notes.append(f"Reaches that column {quoted(name)} rules out were dropped ({counted(out.sum(), 'reach')}).")
        hand = np.where(out, np.nan, hand)
    return hand


def check_behaviour(data: Data, reading: Reading) -> None:
    """Asks about a rotation that the hand goes well past, or that is always on though nobody adapts at first."""
    column = next((name for name, role in data.columns.items() if role == "rotation"), None)
    if column is None or not data.has_rotations or not data.paradigm.is_rotation:
        return
    if column.casefold() not in map(str.casefold, reading.columns):
        _ask_about_a_late_start(data, column)
    if reading.overshoot is None and not data.simulated:
        _ask_about_overshoot(data, column)


def _ask_about_overshoot(data: Data, column: str) -> None:
    """One group is enough, since the others may have had a true rotation."""
    for group, recordings in data.by_group.items():
        found = [late for each in recordings if (late := _late_hands(each)) is not None]
        if not found:
            continue
        hands, sizes, errors = np.hstack(found)
        if not (known := np.isfinite(hands)).any():
            continue
        excess = (hands - _PAST * sizes)[known]
        error = np.fmax(spread_of(excess) / len(excess) ** 0.5, mean_of(errors[known]) / len(excess) ** 0.5)
        if excess.mean() > max(3 * error, 0.5):
            whose = f" of group {group}" if group and len(data.groups) > 1 else ""
            clamp = setting("overshoot", "clamp", "every rotation was a clamp of that angle")
            unseen = {**clamp.settings, "trial_types": labels_option(column, {"0": "hidden"})}
            answers = [clamp]
            if "feedback" not in data.columns.values() and not recordings[0].schedule.angles.all():
                at = 0 if _lingers(recordings[0]) else 1
                answers.insert(at, Answer(f"{clamp.meaning}, and the other trials had no cursor", unseen))
            raise Question(
                f"the hand{whose} goes to {hands[known].mean():.0f}°, well past the rotation of"
                f" {sizes[known].mean():.3g}°, as it does under a clamp",
                [*answers, setting("overshoot", "keep", "it was a rotation")],
                columns=[column],
                role="clamp",
            )


def _lingers(recording: Recording) -> bool:
    """Whether the hand keeps half its angle for ten trials after the last rotation, as it seldom does with a cursor."""
    end = np.flatnonzero(np.append(1, recording.schedule.angles))[-1]
    before, after = (mean_of(recording.mean[max(end + at, 0) : end + at + 5]) for at in (-5, 8))
    return bool(abs(after) > abs(before) / 2)


def _late_hands(recording: Recording) -> Array | None:
    """(3, participants): the hand against the largest rotation in its later half, that rotation, and the hand's SE."""
    steps = recording.schedule.steps
    rotation = np.where(steps["clamped"], np.nan, steps["rotation"])
    largest = rotation[np.nanargmax(np.abs(np.append(rotation, 0)))] if np.nan_to_num(rotation).any() else 0.0
    at = np.flatnonzero((rotation == largest) & np.isfinite(steps["blur"]))
    if not largest or len(at) < 10 or np.abs(steps["clamp"]).any():
        return None
    before = recording.hand[:, : np.flatnonzero(np.nan_to_num(rotation))[0]]
    late = -np.sign(largest) * (recording.hand[:, at[len(at) // 2 :]] - np.nan_to_num(mean_of(before, axis=1))[:, None])
    errors = spread_of(late.T) / late.shape[1] ** 0.5
    return np.array([mean_of(late, axis=1), np.full(len(late), abs(largest)), errors])


def _ask_about_a_late_start(data: Data, column: str) -> None:
    """Asks about a rotation that is never 0°, if the hand stays still at first as it would in a baseline."""
    sizes = {size for each in data.recordings for size in np.unique(np.abs(each.schedule.angles))}
    first = max(data.recordings, key=lambda each: len(each.participants))
    steps = first.schedule.steps
    if len(sizes) > 1 or 0 in sizes or steps["clamped"].all():
        return
    alike = [each for each in data.recordings if each.lane.steps == first.lane.steps]
    mean = mean_of(np.vstack([each.hand * np.sign(each.schedule.angles) for each in alike]))
    seen = np.isfinite(steps["blur"]) & np.isfinite(mean)
    if seen.sum() < 30:
        return
    level = np.abs(np.convolve(mean[seen], np.ones(5) / 5, "valid"))
    start = int(np.argmax(level > level.max() / 4))
    # A learning curve is steepest at first, so its first quarter cannot take longer than its next half.
    rise = int(np.argmax(level > 0.75 * level.max())) - start
    if level.max() > max(5, 6 * np.std(np.diff(mean[seen])) / 10**0.5) and start >= max(8, rise):
        doubt = (
            f"gives a rotation on every trial, but nobody adapts for the first {np.flatnonzero(seen)[start]:,} or so"
        )
        ways = {"ignore": "it gives only the size; take the schedule from a study", "rotation": "it was always on"}
        raise about_column(doubt, column, ways)
