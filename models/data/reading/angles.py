"""Converting a file's values to hand angles from the target.

They may be directions in the room, angles past a half turn, or the cursor's errors.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from reachlab.models.data.columns.names import mentions, role_by_name
from reachlab.models.data.columns.table import DataTable, labels
from reachlab.models.data.options import Reading, labels_option
from reachlab.models.data.questions import Question, choice, giving, setting
from reachlab.models.data.recordings import Recording
from reachlab.models.errors import quoted
from reachlab.models.fields import Array
from reachlab.models.numerals import counted

_SAMPLE = 5_000
_MANY_ROWS = 20_000
_FIRST_TRIALS = 5
"""On these, nobody has adapted much yet."""
_MAX_TARGETS = 36
_SPACINGS = (45, 15, 10, 22.5, 5, 2.5)
"""Targets usually lie at multiples of one of these, the likeliest first."""
AS_THEY_ARE = "they are hand angles from the target"


class _Jump(NamedTuple):
    """How far the values move when the rotation changes, on that very trial, as a share of the change.

    A hand cannot know of the change yet, so its share is 0. A cursor's is 1.
    """

    share: float
    error: float
    """The share's standard error."""
    level: float
    """The values as a share of the rotation, over all trials."""


def wrapped(angle: Array) -> Array:
    """The same angles from −180° to 180°. Those that are already in that range keep every digit."""
    return np.where(np.abs(angle) > 180, np.round((angle + 180) % 360 - 180, 10), angle)


def within_a_turn(hand: Array, notes: list[str]) -> Array:
    """Wraps the hand angles, and notes how many that changed."""
    if count := (np.abs(hand) > 180).sum():
        notes.append(f"Angles past ±180° were wrapped ({counted(count, 'value')}).")
    return wrapped(hand) if count else hand


def from_the_target(
    hand: Array, target: Array | None, position: np.ndarray, reading: Reading, notes: list[str]
) -> Array:
    """Subtracts the target's direction, if the values are directions in the room.

    `hand` is (columns of hand angles, rows); `target` and `position` have a value for each row.
    """
    if reading.angles == "absolute" and target is None:
        only = setting("target", "DEGREES", "the only target's direction")
        raise Question("directions in the room need the targets' too", role="target", templates=[only])
    if target is None or reading.angles in ("hand", "error"):
        return hand
    if reading.angles is None and reading.target is None and not follows(hand[0], target):
        if _first_distance(hand - target, position) < _first_distance(hand, position) - 25:
            ways = {"absolute": "they are directions in the room; subtract the target", "hand": AS_THEY_ARE}
            raise choice("the first reaches lie at the target's direction, and not at 0°", "angles", ways)
        return hand
    reaches = counted(np.isfinite(hand).sum(), "reach")
    notes.append(f"The values are directions in the room, so the target's was subtracted ({reaches}).")
    return wrapped(np.round(hand - target, 10))


def reports_from_the_target(
    report: Array, target: Array | None, position: np.ndarray, what: str, notes: list[str]
) -> Array:
    """Subtracts the target's direction from the aim reports or probes, if they are directions in the room."""
    known = np.isfinite(report)
    if target is not None and known.any():
        early = position - position[known].min()
        if (
            follows(report[known], target[known])
            or _first_distance(report - target, early) < _first_distance(report, early) - 25
        ):
            notes.append(f"The {what} are directions in the room, so the target's was subtracted.")
            report = np.round(report - target, 10)
    return wrapped(report)


def follows(values: Array, target: Array) -> bool:
    """Whether the values move with the target when it changes from one row to the next."""
    moves, changes = np.diff(values[:_SAMPLE]), wrapped(np.diff(target[:_SAMPLE]))
    used = np.isfinite(moves) & (np.abs(changes) > 2)
    if used.sum() < 4:
        return False
    left, whole = (np.median(np.abs(wrapped(each[used]))) for each in (moves - changes, moves))
    return bool(left < 0.6 * whole)


def ask_about_unnamed_targets(table: DataTable, unused: Sequence[str], hand: Array, position: np.ndarray) -> None:
    """Asks whether an unused column holds the targets, if the values move with it.

    Another measure of the same reaches does so too, but then the values start near 0°.
    """
    kinds = ("setting", "measure") if _first_distance(hand, position) > 20 else ("setting",)
    names = [name for name in unused if table.kind(name) in kinds and follows(hand[0], table.values(name))]
    if names := sorted(names, key=lambda name: table.frame[name].iloc[:_SAMPLE].nunique()):
        answers = [giving(name, "target", "it is the target's direction") for name in names[:3]]
        doubt = f"the values follow column {quoted(names[0])}, as directions in the room follow the targets"
        raise Question(doubt, [*answers, setting("angles", "hand", AS_THEY_ARE)], columns=names[:3], role="target")


def ask_about_numbered_targets(
    table: DataTable, unused: Sequence[str], hand: Array, position: np.ndarray, baseline: int
) -> None:
    """Asks for the targets' directions, if the values differ by a label far more than they scatter.

    Only the first trials count, or the `baseline` trials before any rotation, since learning differs by target too.
    """
    hand, position = hand[:, :_MANY_ROWS], position[:_MANY_ROWS]
    for name in unused:
        is_whole = table.kind(name) != "empty" and np.isin(np.nan_to_num(table.values(name)[:500]), range(100)).all()
        codes, texts = labels(table.frame[name].iloc[:_MANY_ROWS]) if is_whole else (position, [])
        if not 2 <= len(texts) <= _MAX_TARGETS:
            continue
        is_named = role_by_name(name) == "target" or re.search(r"targ|tgt", name, re.IGNORECASE)
        if not is_named and (np.diff(codes) != 0).mean() < 0.3:
            continue
        early = position < max(baseline, 3 * len(texts))
        if len(np.unique(position[early & (codes >= 0)])) < 2 * len(texts):  # row numbers never come again
            continue
        found = {code: _centre(hand[:, early & (codes == code)]) for code in range(len(texts))}
        offsets = [offsets for _, offsets in found.values() if len(offsets) > 1]
        if len(offsets) < 2:
            continue
        centres = np.array([centre for centre, offsets in found.values() if len(offsets) > 1])
        scatter = 1.5 * np.median(np.abs(np.concatenate(offsets)))  # the SD of a normal spread, by its median
        apart = np.abs(wrapped(centres - centres[:, None])).max()
        error = scatter / min(map(len, offsets)) ** 0.5
        if apart > max(4 * scatter, 8 * error, 9):
            every = [found[code] if len(found[code][1]) else _centre(hand[:, codes == code]) for code in found]
            directions = _rounded(np.array([centre for centre, _ in every]), max(3 * error, 2))
            said = {text: f"{angle:g}" for text, angle in sorted(zip(texts, directions, strict=True))}
            where = ", ".join(f"{text} at {angle}°" for text, angle in said.items())
            answers = [
                setting("targets", labels_option(name, said), f"the targets were {where}, as the first reaches suggest")
            ]
            raise Question(
                f"the first reaches differ by {apart:.0f}° with column {quoted(name)}, like directions in the room,"
                " but it only names the targets",
                [*answers, setting("angles", "hand", AS_THEY_ARE)],
            )


def ask_about_directions(unused: Sequence[str], hand: Array, position: np.ndarray) -> None:
    """Asks whether the values are directions in the room, if they start far from 0° and no target is given."""
    if (start := _first_distance(hand, position)) > 60:
        first = np.radians(hand[:, position < _FIRST_TRIALS])
        mean = np.nanmean(np.exp(1j * first))
        only = f"{15 * round(np.degrees(np.angle(mean)) / 15) % 360}"
        answers = [setting("target", int(only), f"the only target was at {only}°")] if abs(mean) > 0.9 else []
        doubt = f"the first reaches are about {start:.0f}° from 0, like directions in the room, but there is no target"
        if name := next((name for name in unused if role_by_name(name) == "target"), None):
            doubt += f": column {quoted(name)} only names them, so put their directions in it"
        raise Question(doubt, [*answers, setting("angles", "hand", AS_THEY_ARE)], role="target")


def ask_about_unsigned(name: str, hand: Array, rotation: Array, position: np.ndarray) -> None:
    """Asks about values that scatter down to 0 before any rotation and never pass it, as absolute errors do."""
    if (hand < 0).any():
        return
    before = hand[:, position < position[rotation != 0].min(initial=position.max() + 1)]
    before = before[np.isfinite(before)]
    if len(before) >= 30 and len(np.unique(before)) > 5 and before.min() < np.median(before) / 4:
        doubt = (
            f"column {quoted(name)} is never negative, as if it held the sizes of errors without their directions;"
            " a learner needs angles that have a sign"
        )
        raise Question(doubt, [setting("angles", "hand", AS_THEY_ARE)], columns=[name], role="hand", is_open=True)


def from_errors(recordings: list[Recording], name: str, reading: Reading, notes: list[str]) -> list[Recording]:
    """Subtracts the rotation, if the values are the cursor's errors. `name` is that of their column."""
    if reading.angles in ("hand", "absolute"):
        return recordings
    jump, is_named = _jump_in(recordings), mentions(name, "error")
    is_cursor = 0.7 < jump.share < 1.5 and jump.share - 3 * jump.error > 0.3
    is_opposite = -1.5 < jump.share < -0.7 and jump.share + 3 * jump.error < -0.3 and jump.level > 0.6 * jump.share
    if reading.angles is None and not (is_named and (is_cursor or is_opposite)):
        ways = {"error": "they are the cursor's errors", "hand": AS_THEY_ARE}
        if is_cursor or is_opposite:
            raise choice("the values jump with the rotation at once and then shrink, as an error does", "angles", ways)
        if is_named and abs(jump.share) + 2 * jump.error > 0.6:
            likely = ways if abs(jump.level) < 0.45 else dict(reversed(ways.items()))
            raise choice("the values may be the hand's error or the cursor's", "angles", likely)
        if reading.sign is None and jump.error > 0.5 and 0.1 < jump.level < 0.45:  # as under a gradual rotation
            signs = [
                setting("sign", "flip", "they are hand angles of the other sign"),
                setting("sign", "keep", AS_THEY_ARE),
            ]
            raise choice("the values run a little with the rotation", "angles", {"error": ways["error"]}, signs)
        return recordings
    if is_opposite and reading.sign is None:
        doubt = "the errors start against the rotation, as the target less the cursor does"
        raise Question(doubt, [setting("sign", "flip", "flip their sign"), setting("sign", "keep", "leave it")])

    sign = -1 if reading.sign == "flip" else 1  # the flip itself comes later
    hands = [_without_rotation(each, sign) for each in recordings]
    notes.append("The values are the cursor's errors, so the rotation was subtracted.")
    if lost := sum(
        np.isfinite(each.hand).sum() - np.isfinite(hand).sum() for each, hand in zip(recordings, hands, strict=True)
    ):
        notes.append(
            f"Errors that only repeat the clamp say nothing of the hand, and were dropped ({counted(lost, 'reach')})."
        )
    return [replace(each, hand=hand) for each, hand in zip(recordings, hands, strict=True)]


def _without_rotation(recording: Recording, sign: int) -> Array:
    steps = recording.schedule.steps
    clamped = steps["clamped"] > 0
    hand = wrapped(np.round(recording.hand - sign * np.where(clamped, 0, steps["rotation"]), 10))
    apart = np.abs(recording.hand - sign * steps["clamp"])[:, clamped]
    if not (apart > 0.01).any():
        hand[:, clamped] = np.nan
    return hand


def _first_distance(values: Array, position: np.ndarray) -> float:
    """How far from 0° the values typically are on the first trials."""
    first = np.abs(wrapped(values[..., position < _FIRST_TRIALS]))
    return float(np.nanmedian(first)) if np.isfinite(first).any() else 0.0


def _jump_in(recordings: Sequence[Recording]) -> _Jump:
    """Measures the `_Jump` of the values, which tells a cursor's error from a hand angle."""
    moved = changed = level = size = 0.0
    jitters = []
    for each in recordings:
        steps, hand = each.schedule.steps, each.hand[:200]
        rotation = np.where(steps["clamped"], np.nan, steps["rotation"])
        change, moves = np.diff(rotation), np.diff(hand)
        ramping = np.abs(np.diff(change, prepend=np.inf)) < 0.05  # a hand follows a ramp too
        change = np.where(np.isfinite(moves) & np.isfinite(change) & ~ramping, change, 0)
        shown = np.where(np.isfinite(hand) & np.isfinite(rotation), rotation, 0)
        moved, changed = moved + (np.nan_to_num(moves) * change).sum(), changed + (change**2).sum()
        level, size = level + (np.nan_to_num(hand) * shown).sum(), size + (shown**2).sum()
        jitters.append(np.abs(moves[np.isfinite(moves)]))
    if not changed:
        return _Jump(0.0, np.inf, 0.0)
    noise = 1.5 * float(np.median(np.concatenate(jitters)))  # the SD of a normal spread, by its median
    return _Jump(moved / changed, noise / changed**0.5, level / size if size else 0.0)


def _centre(angles: Array) -> tuple[float, Array]:
    """The middle of some directions, and how far each is from it."""
    angles = angles[np.isfinite(angles)]
    if not len(angles):
        return 0.0, angles
    mean = np.degrees(np.angle(np.exp(1j * np.radians(angles)).mean()))
    centre = float(mean + np.median(wrapped(angles - mean)))
    return centre, wrapped(angles - centre)


def _rounded(directions: Array, tolerance: float) -> Array:
    """The directions on the likeliest grid that fits them all."""
    grids = (spacing * np.round(directions / spacing) + 0.0 for spacing in _SPACINGS)
    return next(grid for grid in grids if np.abs(grid - directions).max() <= tolerance)
