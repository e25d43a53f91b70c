"""Statistical tests of what a column means, from how the hand angles behave."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from reachlab.models.data.lanes import ANGLE, CLAMPED, FEEDBACK, FULL, UNSEEN
from reachlab.models.data.reading.layout import Layout
from reachlab.models.data.recordings import Recording, mean_of
from reachlab.models.fields import Array

UNUSUAL_CURSOR = "marks trials on which people seem to have learned as if without the usual cursor"
"""What a question says of a column in which `feedback_marked_by` finds something."""
_LEARNERS = np.array(list(product((0.8, 0.9, 0.95, 0.98, 0.995), (0.01, 0.03, 0.06, 0.1, 0.15, 0.25, 0.4)))).T
"""The retentions and rates that are tried."""
_PEOPLE, _TRIALS = 20, 1_000
"""How many participants and trials the simple learners are fitted to."""
_REACHES = 60_000
"""How many reaches `_extra_correction` uses. Its effect is small, so it needs many."""
_CONVINCING = 30
"""Twice the log of the likelihood ratio. It is high, since a one-state learner leaves correlated residuals."""


class Jump(NamedTuple):
    """How far the values move when the rotation changes, on that very trial, as a share of the change.

    A hand cannot know of the change yet, so its share is 0. A cursor's is 1.
    """

    share: float
    error: float
    """The share's standard error."""
    level: float
    """The values as a share of the rotation, over all trials."""


def jump_in(recordings: Sequence[Recording]) -> Jump:
    """Measures the `Jump` of the values, which tells a cursor's error from a hand angle."""
    moved = changed = level = size = 0.0
    jitters = []
    for each in recordings:
        steps, hand = each.schedule.steps, each.hand[: 10 * _PEOPLE]
        rotation = np.where(steps["clamped"], np.nan, steps["rotation"])
        change, moves = np.diff(rotation), np.diff(hand)
        ramping = np.abs(np.diff(change, prepend=np.inf)) < 0.05  # a hand follows a ramp too
        change = np.where(np.isfinite(moves) & np.isfinite(change) & ~ramping, change, 0)
        shown = np.where(np.isfinite(hand) & np.isfinite(rotation), rotation, 0)
        moved, changed = moved + (np.nan_to_num(moves) * change).sum(), changed + (change**2).sum()
        level, size = level + (np.nan_to_num(hand) * shown).sum(), size + (shown**2).sum()
        jitters.append(np.abs(moves[np.isfinite(moves)]))
    if not changed:
        return Jump(0.0, np.inf, 0.0)
    noise = 1.5 * float(np.median(np.concatenate(jitters)))  # the SD of a normal spread, by its median
    return Jump(moved / changed, noise / changed**0.5, level / size if size else 0.0)


def feedback_marked_by(flag: Array, layout: Layout, conditions: Array, hand: Array) -> list[str]:
    """The roles, best first, that would let a simple learner explain the reaches clearly better if the flag had them.

    `flag` and `conditions` have a row for each of the file's, and `hand` is (columns of hand angles, rows).
    """
    on = _first_few(layout, flag)
    if not ((on == 0).any(axis=1) & (on == 1).any(axis=1)).any():
        return []
    values, seen, clamped, angle = _sample(layout, conditions, hand)
    readings = {
        "feedback": (seen & (on != 0), clamped, angle),
        "hidden": (seen & (on != 1), clamped, angle),
        "clamp": (seen, clamped | (on == 1), angle),
    }
    plain, count = _misfit(values, seen, clamped, angle), np.isfinite(values).sum()
    gains = {role: count * np.log(plain / _misfit(values, *shown)) for role, shown in readings.items()}
    if better := [role for role in gains if gains[role] > max(_CONVINCING, 0.02 * count)]:
        return sorted(better, key=lambda role: -gains[role])
    error = np.where(conditions[:, FEEDBACK] == FULL, hand[0] + conditions[:, ANGLE], np.nan)
    people = 1 + _REACHES // layout.shape[1]
    more, doubt = _extra_correction(*(layout.first_of(each)[:people] for each in (flag, hand[0], error)))
    return [] if abs(more) < max(4 * doubt, 0.04) else ["feedback"] if more > 0 else ["hidden", "clamp"]


def misfit_under(layout: Layout, conditions: Array, hand: Array) -> float:
    """How badly the best simple learner explains the reaches, if these were the conditions."""
    return _misfit(*_sample(layout, conditions, hand))


def late_start(layout: Layout, conditions: Array, hand: Array) -> int:
    """How many trials pass before anyone learns, under a rotation that is said to be always on. It is 0 if unclear."""
    values, seen, _, angle = _sample(layout, conditions, hand)
    mean = mean_of((values * np.sign(angle)).reshape(-1, angle.shape[1]), axis=0)
    seen = seen.any(axis=0) & np.isfinite(mean)
    if seen.sum() < 30:
        return 0
    level = np.abs(np.convolve(mean[seen], np.ones(5) / 5, "valid"))
    start = int(np.argmax(level > level.max() / 4))
    # A learning curve is steepest at first, so its first quarter cannot take longer than its next half.
    rise = int(np.argmax(level > 0.75 * level.max())) - start
    is_clear = level.max() > max(5, 6 * np.std(np.diff(mean[seen])) / 10**0.5)
    return int(np.flatnonzero(seen)[start]) if is_clear and start >= max(8, rise) else 0


def _sample(layout: Layout, conditions: Array, hand: Array) -> tuple[Array, np.ndarray, np.ndarray, Array]:
    """The hand angles, whether the cursor was seen, whether it was clamped, and the perturbation, as `_first_few`."""
    values = np.array([_first_few(layout, column) for column in hand[:_PEOPLE]])
    feedback, angle = (_first_few(layout, conditions[:, column]) for column in (FEEDBACK, ANGLE))
    return values, feedback > UNSEEN, feedback == CLAMPED, np.nan_to_num(angle)


def _first_few(layout: Layout, column: Array) -> Array:
    """A column as (units, trials), cut to the first units and trials so that the checks stay quick."""
    return layout.first_of(column)[:_PEOPLE, :_TRIALS]


def marks_wild_reaches(marked: np.ndarray, hand: Array) -> bool:
    """Whether the marked rows are few, and lie several times as far from the reach before as the others do."""
    jumps = np.abs(np.diff(hand, prepend=np.nan))
    theirs, others = (jumps[rows & np.isfinite(jumps)] for rows in (marked, ~marked))
    return 3 <= len(theirs) < len(others) / 8 and bool(np.median(theirs) > max(8 * np.median(others), 25))


def _extra_correction(on: Array, hand: Array, error: Array) -> tuple[float, float]:
    """How much more of an error is corrected on the next reach where the flag is on, and the standard error of that.

    It shows what a mean curve hides: people correct their own slips only when they see them. All are (people, trials).
    """
    hand = hand - mean_of(hand, axis=1)[:, None]
    now = np.s_[:, 2:-1]
    terms = [on[now] * error[now], on[now], error[now], hand[now], hand[:, 1:-2], hand[:, :-3], 1 + 0 * on[now]]
    rows = np.stack([*terms, hand[:, 3:]], axis=-1).reshape(-1, len(terms) + 1)
    rows = rows[np.isfinite(rows).all(axis=1) & (np.abs(rows[:, 2]) < 60)]
    if len(rows) < 200:
        return 0.0, np.inf
    solver = np.linalg.pinv(rows[:, :-1])
    weights = solver @ rows[:, -1]
    return -float(weights[0]), float(np.linalg.norm(solver[0] * (rows[:, -1] - rows[:, :-1] @ weights)))


def _misfit(values: Array, seen: np.ndarray, clamped: np.ndarray, angle: Array) -> float:
    """The least sum of squares among the one-state learners, each at whatever scale and sign suits it."""
    retention, rate = _LEARNERS[:, :, None]
    states = np.zeros((angle.shape[1] + 1, len(rate), len(angle)))
    for trial, state in enumerate(states[:-1]):
        error = angle[:, trial] - np.where(clamped[:, trial], 0, state)
        states[trial + 1] = retention * state + rate * seen[:, trial] * error
    present, filled = np.isfinite(values).sum(axis=0), np.nan_to_num(values)
    along, size = (
        np.einsum("tlp,pt->l", states[:-1], filled.sum(axis=0)),
        np.einsum("tlp,pt->l", states[:-1] ** 2, present),
    )
    return max(float((filled**2).sum() - (along**2 / np.where(size, size, 1)).max()), 1e-9)
