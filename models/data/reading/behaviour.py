"""Checking the file's own schedule against what people did. Where the two cannot both be right, it asks."""

import numpy as np

from reachlab.models.data.options import Reading, labelled
from reachlab.models.data.questions import Answer, Question, about_column, setting
from reachlab.models.data.recordings import Data, Recording, mean_of, spread_of
from reachlab.models.fields import Array

_PAST = 1.15
"""A hand that stays beyond this many times the rotation is not cancelling it."""


def check(data: Data, reading: Reading) -> None:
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
            unseen = {**clamp.settings, "trial_types": labelled(column, {"0": "hidden"})}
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
