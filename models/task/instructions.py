"""What a participant is told, and when. No instruction names a group, a rotation or a clamp."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from reachlab.models.numerals import counted, significant


class Pause(NamedTuple):
    """It stands before a trial, until Space is pressed."""

    title: str
    lines: tuple[str, ...]
    seconds: float = 0.0
    """Of a rest, which is counted down."""


class _Rule(NamedTuple):
    title: str
    text: str
    reminder: str = ""
    """It stays on screen for as long as the rule holds."""


_EFFECTORS = {
    "wrist": _Rule("Use your wrist alone", "Rest your forearm on the table, and move only your hand.", "Wrist alone"),
    "arm": _Rule("Use your whole arm", "Keep your wrist stiff, and move from the shoulder and elbow.", "Whole arm"),
}
_AIMING = {
    0: _Rule("Do not aim", "Move your hand straight at the target, whatever the cursor does.", "Do not aim"),
    1: _Rule("You may aim again", "Do whatever gets the cursor through the target."),
}
_SIGHTS = {
    "none": _Rule("The cursor will be hidden at times", "Slice through the target all the same."),
    "flashes": _Rule("You will only glimpse the cursor at times", "It flashes on the way. Do not stop for it."),
}
_RULES: dict[Any, _Rule] = {value: rule for each in (_EFFECTORS, _AIMING, _SIGHTS) for value, rule in each.items()}
_LASTING = 8
"""A rule that comes back for fewer trials than this gets no second pause, only its reminder."""


def pauses_of(trials: Mapping[str, np.ndarray], names_effector: bool) -> dict[int, Pause]:
    """The pauses of one person's `trials`, which are columns of the running order, by the trial that follows each."""
    rules: dict[int, list[_Rule]] = {}
    changes = [
        *(_changes(trials["effector"], None) if names_effector else ()),
        *_changes(trials["aim"], 1),
        *((at, sight, 0) for at, sight, _ in _changes(trials["feedback"], None) if sight in _SIGHTS),
    ]
    met = set()
    for at, value, length in changes:
        rule = _RULES[value]
        if length >= _LASTING or (rule not in met and rule is not _AIMING[1]):
            rules.setdefault(at, []).append(rule)
        met.add(rule)

    breaks = {}
    for at in np.flatnonzero(trials["rest_minutes"]).tolist():
        minutes = float(trials["rest_minutes"][at])
        breaks[at] = Pause("Take a rest", (f"Let go of the mouse for {_span(minutes)}.",), 60 * minutes)
    for at in (1 + np.flatnonzero(np.diff(trials["day"]))).tolist():
        line = "The next part is meant for another day. Your reaches are kept in this browser until then."
        breaks[at] = Pause(f"That was day {trials['day'][at - 1]}", (line,))
    return {at: _joined(breaks.get(at), rules.get(at, [])) for at in sorted({*breaks, *rules})}


def reminders_of(trials: Mapping[str, np.ndarray], names_effector: bool) -> np.ndarray:
    """For each trial, the few words that say which rules hold."""
    effectors = [rule.reminder if names_effector else "" for rule in _EFFECTORS.values()]
    texts = [" · ".join(filter(None, (each, aim.reminder))) for each in effectors for aim in _AIMING.values()]
    return np.array(texts, object)[2 * (trials["effector"] == "arm") + trials["aim"]]


def _changes(values: np.ndarray, before: object) -> list[tuple[int, str | int, int]]:
    """Where each run of equal values starts, its value and its length. A first run of `before` is no change."""
    starts = np.flatnonzero(np.append(True, values[1:] != values[:-1]))
    runs = zip(starts.tolist(), values[starts].tolist(), np.diff(starts, append=len(values)).tolist(), strict=True)
    return [run for run in runs if run[0] or run[1] != before]


def _joined(opening: Pause | None, rules: list[_Rule]) -> Pause:
    if opening is None:
        opening, rules = Pause(rules[0].title, (rules[0].text,)), rules[1:]
    return opening._replace(lines=(*opening.lines, *(f"{rule.title}. {rule.text}" for rule in rules)))


def _span(minutes: float) -> str:
    if minutes < 1:
        return counted(max(round(60 * minutes), 1), "second")
    return "1 minute" if minutes == 1 else f"{significant(minutes, 5)} minutes"
