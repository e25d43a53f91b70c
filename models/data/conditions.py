"""What each row of a data file says that the participant was shown."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from reachlab.models.data.cells import FLAGS, is_number, labels, numbers
from reachlab.models.data.lanes import ANGLE, ARM, DAYS, FEEDBACK, FEEDBACKS, FLASHES, REST, Flashes
from reachlab.models.data.questions import Question, Reading, counted
from reachlab.models.errors import InputError, explained, quoted
from reachlab.models.fields import Array, number
from reachlab.models.observer.flashes import MAX_FLASHES, REACH_CM
from reachlab.models.study.sequence import Rest

_NONE, _FULL, _CLAMP, _FLASHED = range(len(FEEDBACKS))
_FEEDBACK = {word: float(code) for code, word in enumerate(FEEDBACKS)} | FLAGS
_FEEDBACK |= dict.fromkeys(("online", "continuous", "visible", "on"), _FULL) | {"hidden": _NONE, "off": _NONE}
_HIDDEN = re.compile(r"(?<![a-z])no[\W_]?(fb|feedback|cursor|vision)", re.IGNORECASE)
_CLAMPED = re.compile(r"(?<!no)(?<!non)(?<!un)(?<!no.)(?<!non.)(clamp|channel)", re.IGNORECASE)
DIRECTIONS = dict.fromkeys(("cw", "clockwise"), -1.0) | dict.fromkeys(
    ("ccw", "counterclockwise", "counter-clockwise"), 1.0
)
_EFFECTORS = {"wrist": 0.0, "arm": 1.0, "shoulder": 1.0}


class Shown(NamedTuple):
    conditions: Array
    """A row for each of the file's, as `lanes.sequence_of` takes them, but with no day breaks yet."""
    flashes: list[Flashes]
    blank: np.ndarray
    """Which rows have no rotation."""


def shown_in(columns: Mapping[str, pd.Series], trial: np.ndarray, reading: Reading, notes: list[str]) -> Shown:
    """`columns` are by role, and hold a rotation. `trial` is each row's, from 0, or −1 where it has no reach."""
    rotation = numbers(columns["rotation"])

    def optional(role: str, default: float, words: dict[str, float] | None = None) -> Array:
        return numbers(columns[role], words) if role in columns else np.full(len(rotation), default)

    def marks(role: str, code: int) -> Array:
        """Flags or numbers; or words, of which those that name this feedback are 1."""
        texts = [text.lower() for text in labels(columns[role])[1] if not is_number(text)] if role in columns else []
        words = {text: float(feedback_named(text) == code) for text in texts}
        return optional(role, np.nan, words | FLAGS if any(words.values()) else FLAGS)

    feedback = _feedback_in(columns["feedback"], reading, notes) if "feedback" in columns else optional("", _FULL)
    feedback[marks("hidden", _NONE) == 1] = _NONE
    if reading.blanks == "previous":
        notes.append(f"Rows with no rotation were given the one above ({np.isnan(rotation).sum():,}).")
        rotation = pd.Series(rotation).ffill().fillna(0).to_numpy()
    blank, coded = np.isnan(rotation), rotation == reading.clamp_code
    angle = np.where(blank | coded, 0.0, rotation)
    _within_a_turn(angle)
    if (clockwise := (optional("direction", 1, DIRECTIONS) < 0) & (angle > 0)).any():
        angle = np.where(clockwise, -angle, angle)
        notes.append(f"Rotations marked as clockwise were made negative ({clockwise.sum():,}).")

    clamp = marks("clamp", _CLAMP)
    filled = ~np.isnan(clamp)
    if (feedback == _CLAMP).any():
        clamped, angle = feedback == _CLAMP, np.where((feedback == _CLAMP) & filled, clamp, angle)
    elif np.isin(clamp[filled], (0, 1)).all() and (clamp[filled].any() or not filled.any() or filled[~blank].all()):
        clamped = clamp == 1
    else:  # angles, or zeros among blanks
        clamped = clamp != 0 if filled.all() else filled
        angle = np.where(clamped, clamp, angle)
        notes.append(f"Column {quoted(columns['clamp'].name)} was taken as the clamp's angle.")
        _within_a_turn(angle)

    seen = feedback != _NONE
    blank &= ~clamped & seen
    if reading.blanks is None:
        _doubt_blanks(blank[trial >= 0], odd=bool((clamped | coded).any() or blank[trial == 0].any()))
    meaning = "a rotation of" if reading.blanks == "zero" else "a clamp at"
    if blank.any():
        notes.append(f"Rows with no rotation were taken as {meaning} 0° ({blank.sum():,}).")
    if count := (coded & seen).sum():
        notes.append(f"Rows with a rotation of {reading.clamp_code:g} were taken as a clamp at 0° ({count:,}).")
    feedback = np.where((clamped | coded | (blank & (reading.blanks != "zero"))) & seen, _CLAMP, feedback)

    conditions = np.zeros((len(rotation), DAYS + 1))
    flashes: list[Flashes] = [()]
    if "flashes" in columns:
        codes, texts = labels(columns["flashes"])
        flashes += [_flashes(text) for text in texts]
        conditions[:, FLASHES] = codes + 1
        feedback[codes >= 0] = _FLASHED
    if "effector" in columns:
        _only(columns["effector"], _EFFECTORS, flags=False)
    conditions[:, ANGLE], conditions[:, FEEDBACK] = angle + 0.0, feedback
    conditions[:, ARM] = pd.Series(optional("effector", 1, _EFFECTORS)).ffill().fillna(1)
    conditions[:, REST] = np.nan_to_num(optional("rest", 0))
    if "rest" not in columns and (breaks := np.nan_to_num(optional("break", 0, FLAGS)) != 0).any():
        conditions[:, REST] = breaks * Rest().minutes
        notes.append(f"Each break became a rest of {Rest().minutes:g} minutes ({breaks.sum():,}).")
    return Shown(conditions, flashes, blank)


def feedback_named(text: str) -> int | None:
    """The code of a clamp or of no feedback, where a text such as "error_clamp" or "No cursor 2" names one."""
    return _CLAMP if _CLAMPED.search(text) else _NONE if _HIDDEN.search(text) else None


def _feedback_in(column: pd.Series, reading: Reading, notes: list[str]) -> Array:
    """In a column that the user chose, such as one of phases, any other word is full feedback."""
    texts = {text.lower() for text in labels(column)[1]}
    words = {text: float(code) for text in texts if (code := feedback_named(text)) is not None} | _FEEDBACK
    others = sorted(text for text in texts - words.keys() if not is_number(text))
    if others and "feedback" in map(str.lower, reading.columns.values()):
        words |= dict.fromkeys(others, _FULL)
        notes.append(
            f"In column {quoted(column.name)}, other words were taken as full feedback: {', '.join(others[:12])}."
        )
    _only(column, words)
    return np.nan_to_num(numbers(column, words), nan=_FULL)


def _doubt_blanks(blank: np.ndarray, odd: bool) -> None:
    """A missing rotation is a clamp, unless most are missing, or that is `odd`: it comes first, or others mark one."""
    if blank.any() and (odd or blank.mean() > 0.5):
        ways = {"clamp": "a clamp at 0°", "zero": "a rotation of 0°", "previous": "the same as the row above"}
        raise Question(
            f"a missing rotation, as on {counted(blank.sum(), 'row')}, may mean several things", "blanks", ways
        )


def _within_a_turn(angle: Array) -> None:
    wild = np.unique(angle[np.abs(angle) > 180])
    if len(wild) == 1:
        code = f"{wild[0]:.15g}"
        turned = f" (if it is an angle, write {(wild[0] + 180) % 360 - 180:g})" * bool(abs(wild[0]) < 360)
        raise Question(
            f"a rotation of {code} looks like a code{turned}", "clamp_code", {code: "it marks a clamp at 0°"}
        )
    if len(wild):
        raise InputError(f"the rotations {wild[0]:g} and {wild[-1]:g} are out of range; give −180 to 180")


def _only(column: pd.Series, words: dict[str, float], flags: bool = True) -> None:
    """Refuse numbers that would pass for one of the words."""
    for text in labels(column)[1]:
        if text.lower() not in words and not (flags and re.fullmatch(r"[01]([.,]0*)?", text)):
            allowed = ", ".join(["0", "1"] * flags + list(words)[:20])
            cause = f"{quoted(text)} in column {quoted(column.name)} is not one of {allowed}"
            raise InputError(f"{cause}; correct it, or give --column {column.name}=ignore")


def _flashes(text: str) -> Flashes:
    with explained("flashes"):
        if len(text.split()) > MAX_FLASHES:
            raise InputError(f"{quoted(text)} has more than {MAX_FLASHES}, which is the limit")
        return tuple(number(at, 0, REACH_CM) for at in text.split())
