"""What each row of a data file says that the participant was shown."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from reachlab.models.errors import InputError, explained, quoted
from reachlab.models.fields import Array, number
from reachlab.models.fitting.lanes import ANGLE, ARM, DAYS, FEEDBACK, FEEDBACKS, FLASHES, REST, Flashes
from reachlab.models.fitting.questions import Question, Reading
from reachlab.models.fitting.tables import labels, numbers
from reachlab.models.sequence import MAX_FLASHES, REACH_CM, Rest

_NONE, _FULL, _CLAMP, _FLASHED = range(len(FEEDBACKS))
_FLAGS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
_FEEDBACK = {word: float(code) for code, word in enumerate(FEEDBACKS)} | _FLAGS
_EFFECTORS = {"wrist": 0.0, "arm": 1.0, "shoulder": 1.0}


class Shown(NamedTuple):
    conditions: Array
    """A row for each of the file's, as `lanes.sequence_of` takes them, but with no day breaks yet."""
    flashes: list[Flashes]
    blank: np.ndarray
    """Which rows have no rotation."""


def shown_in(columns: Mapping[str, pd.Series], reading: Reading, notes: list[str]) -> Shown:
    """`columns` are by role, and hold a rotation."""
    rotation = numbers(columns["rotation"])

    def optional(role: str, default: float, words: dict[str, float] | None = None) -> Array:
        return numbers(columns[role], words) if role in columns else np.full(len(rotation), default)

    feedback = np.nan_to_num(optional("feedback", _FULL, _FEEDBACK), nan=_FULL)
    if "feedback" in columns:
        _only(columns["feedback"], _FEEDBACK)
    blank, coded = np.isnan(rotation), rotation == reading.clamp_code
    angle = np.where(blank | coded, 0.0, rotation)
    _within_a_turn(angle)

    clamp = optional("clamp", np.nan, _FLAGS)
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
    for rows, what in ((blank & ~clamped, "no rotation"), (coded, f"a rotation of {reading.clamp_code or 0:g}")):
        if count := (rows & seen).sum():
            notes.append(f"Rows with {what} were taken as a clamp at 0° ({count:,}).")
    feedback = np.where((clamped | blank | coded) & seen, _CLAMP, feedback)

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
    if "rest" not in columns and (breaks := np.nan_to_num(optional("break", 0, _FLAGS)) != 0).any():
        conditions[:, REST] = breaks * Rest().minutes
        notes.append(f"Each break became a rest of {Rest().minutes:g} minutes ({breaks.sum():,}).")
    return Shown(conditions, flashes, blank & ~clamped & seen)


def _within_a_turn(angle: Array) -> None:
    wild = np.unique(angle[np.abs(angle) > 180])
    if len(wild) == 1:
        code = f"{wild[0]:.15g}"
        raise Question(f"a rotation of {code} looks like a code", "clamp_code", {code: "it marks a clamp at 0°"})
    if len(wild):
        raise InputError(f"the rotations {wild[0]:g} and {wild[-1]:g} are out of range; give −180 to 180")


def _only(column: pd.Series, words: dict[str, float], flags: bool = True) -> None:
    """Refuse numbers that would pass for one of the words."""
    for text in labels(column)[1]:
        if text.lower() not in words and not (flags and re.fullmatch(r"[01]([.,]0*)?", text)):
            allowed = ", ".join(["0", "1"] * flags + list(words))
            cause = f"{quoted(text)} in column {quoted(column.name)} is not one of {allowed}"
            raise InputError(f"{cause}; correct it, or give --column {column.name}=ignore")


def _flashes(text: str) -> Flashes:
    with explained("flashes"):
        if len(text.split()) > MAX_FLASHES:
            raise InputError(f"{quoted(text)} has more than {MAX_FLASHES}, which is the limit")
        return tuple(number(at, 0, REACH_CM) for at in text.split())
