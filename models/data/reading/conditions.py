"""Reading each row's conditions: the rotation or the clamp, the feedback, the effector and any rest."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from reachlab.models.data.columns.cells import (
    FLAGS,
    is_number,
    labels,
    marks,
    numbers,
    numbers_among,
    rarer_label,
    words_in,
)
from reachlab.models.data.columns.names import is_unperturbed
from reachlab.models.data.columns.roles import Columns
from reachlab.models.data.lanes import (
    ANGLE,
    ARM,
    CLAMPED,
    DAYS,
    FEEDBACK,
    FEEDBACKS,
    FLASHED,
    FLASHES,
    FULL,
    REST,
    UNSEEN,
    Flashes,
)
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import Question, about_column, choice, setting
from reachlab.models.data.reading.layout import Layout
from reachlab.models.errors import InputError, explained, quoted
from reachlab.models.fields import Array, number
from reachlab.models.numerals import counted
from reachlab.models.observer.flashes import MAX_FLASHES, REACH_CM
from reachlab.models.study.sequence import Rest

_FEEDBACK = {word: float(code) for code, word in enumerate(FEEDBACKS)} | FLAGS
_FEEDBACK |= dict.fromkeys(("visible", "on", "cursor"), FULL)
_FEEDBACK |= dict.fromkeys(("hidden", "off", "invisible"), UNSEEN)
_UNSEEN_WORDS = re.compile(r"(?<![a-z])no[\W_]?(fb|feedback|cursor|vision)", re.IGNORECASE)
_CLAMP_WORDS = re.compile(r"(?<!no)(?<!non)(?<!un)(?<!no.)(?<!non.)(clamp|channel)", re.IGNORECASE)
DIRECTIONS = dict.fromkeys(("cw", "clockwise"), -1.0)
DIRECTIONS |= dict.fromkeys(("ccw", "counterclockwise", "counter-clockwise", "anticlockwise", "anti-clockwise"), 1.0)
_FULL_WORDS = re.compile(r"online|endpoint|terminal|continuous|veridical|rotat|aligned|normal", re.IGNORECASE)
_EFFECTORS = {"wrist": 0.0, "arm": 1.0, "shoulder": 1.0}


class Shown(NamedTuple):
    """What the participant was shown, for each row of a file."""

    conditions: Array
    """A row for each of the file's, as `lanes.sequence_of` takes them, but with no day breaks yet."""
    flashes: list[Flashes]
    blank: np.ndarray
    """Which rows have no rotation."""


def shown_in(columns: Columns, layout: Layout, reached: np.ndarray, reading: Reading, notes: list[str]) -> Shown:
    """The conditions of each row. `columns` must hold a rotation, and `reached` says which rows have a reach."""
    rotation = numbers(columns["rotation"])
    feedback = (
        _feedback_in(columns["feedback"], reading, notes) if "feedback" in columns else np.full(len(rotation), FULL)
    )
    if "hidden" in columns:
        feedback[_marks_of(columns["hidden"], UNSEEN) == 1] = UNSEEN
    if reading.blanks == "previous":
        notes.append(f"Rows with no rotation were given the one above ({counted(np.isnan(rotation).sum(), 'row')}).")
        rotation = pd.Series(rotation).ffill().fillna(0).to_numpy()
    blank, coded = np.isnan(rotation), rotation == (np.nan if reading.clamp_code is None else reading.clamp_code)
    clamped, angle = _clamps(columns, feedback == CLAMPED, np.where(blank | coded, 0.0, rotation), blank, notes)
    if "rotated" in columns:
        off = unrotated(columns["rotated"]) & (angle != 0)
        angle = np.where(off, 0.0, angle)
        notes.append(
            f"The rotation was 0° where column {quoted(columns['rotated'].name)} says so ({counted(off.sum(), 'row')})."
        )
    angle = _within_a_turn(angle, notes)
    if "direction" in columns:
        angle = _with_signs(angle, columns["direction"], layout, notes)

    seen = feedback != UNSEEN
    blank &= ~clamped & seen
    if reading.blanks is None:
        _ask_about_blanks(
            blank[reached], odd=bool((clamped | coded).any() or (blank & reached)[layout.position == 0].any())
        )
    meaning = "a rotation of" if reading.blanks == "zero" else "a clamp at"
    if blank.any():
        notes.append(f"Rows with no rotation were taken as {meaning} 0° ({counted(blank.sum(), 'row')}).")
    if count := (coded & seen).sum():
        notes.append(
            f"Rows with a rotation of {reading.clamp_code:g} were taken as a clamp at 0° ({counted(count, 'row')})."
        )
    feedback[(clamped | coded | (blank & (reading.blanks != "zero"))) & seen] = CLAMPED

    conditions = np.zeros((len(rotation), DAYS + 1), order="F")
    flashes: list[Flashes] = [()]
    if "flashes" in columns:
        codes, texts = labels(columns["flashes"])
        flashes += [_flashes(text) for text in texts]
        conditions[:, FLASHES] = codes + 1
        feedback[codes >= 0] = FLASHED
    conditions[:, ANGLE], conditions[:, FEEDBACK], conditions[:, ARM] = angle + 0.0, feedback, 1
    if "effector" in columns:
        _refuse_other_values(columns["effector"], _EFFECTORS, flags=False)
        conditions[:, ARM] = pd.Series(numbers(columns["effector"], _EFFECTORS)).ffill().fillna(1)
    if "rest" in columns:
        conditions[:, REST] = np.nan_to_num(numbers(columns["rest"]))
    elif "break" in columns and (breaks := marks(columns["break"]) == 1).any():
        conditions[:, REST] = breaks * Rest().minutes
        notes.append(f"Each break became a rest of {Rest().minutes:g} minutes ({counted(breaks.sum(), 'break')}).")
    return Shown(conditions, flashes, blank)


def unrotated(column: pd.Series) -> np.ndarray:
    """The rows on which a flag is off, or a phase such as "Baseline 2" has no rotation."""
    codes, texts = labels(column)
    return np.array([*map(is_unperturbed, texts), False])[codes] | (marks(column) == 0)


def directions_in(column: pd.Series) -> Array:
    """−1 for clockwise, 1 for counter-clockwise, and NaN for neither. In a flag named CW or CCW, 1 means that."""
    values = numbers_among(column, DIRECTIONS | FLAGS)
    said = re.search(r"(?<![a-z])(is)?(c?cw)(?![a-z])", str(column.name), re.IGNORECASE)
    if said and np.isin(values[np.isfinite(values)], (0, 1)).all():
        return (2 * values - 1) * DIRECTIONS[said[2].lower()]
    return np.where(values == 0, np.nan, np.sign(values))


def wrong_signs(angle: Array, direction: Array, layout: Layout) -> np.ndarray:
    """The rows whose angle lacks the sign of their direction.

    Where each participant has one direction, it is that of their first rotation, and a counter-rotation turns with it.
    Where both directions have the wrong sign, the file has signs by the other convention, and no row lacks one.
    """
    turning = np.flatnonzero((angle != 0) & np.isfinite(direction))
    by_unit = pd.Series(direction[turning]).groupby(layout.unit[turning])
    if (by_unit.min() != by_unit.max()).any():
        wrong = angle * direction < 0
        return np.zeros_like(wrong) if wrong[turning].all() else wrong & (angle > 0)
    backwards = turning[np.argsort(-layout.position[turning], kind="stable")]
    first = np.zeros(len(layout.units), bool)
    first[layout.unit[backwards]] = angle[backwards] * direction[backwards] < 0  # the earliest is written last
    wrong = first[layout.unit] & (angle != 0)
    return np.zeros_like(wrong) if len(np.unique(direction[turning][wrong[turning]])) > 1 else wrong


def _with_signs(angle: Array, column: pd.Series, layout: Layout, notes: list[str]) -> Array:
    wrong = wrong_signs(angle, directions_in(column), layout)
    if wrong.any():
        notes.append(f"Rotations were given the sign that column {quoted(column.name)} says ({wrong.sum():,} changed).")
    return np.where(wrong, -angle, angle)


def _marks_of(column: pd.Series, code: int) -> Array:
    """A column that marks one kind of feedback, as numbers.

    Among words, an x or a name for that feedback counts as 1. If there is neither, the rarer of two labels does.
    """
    texts = [] if column.dtype.kind in "fiu" else [text.lower() for text in labels(column)[1] if not is_number(text)]
    words = {text: float(feedback_named(text) == code or text == "x") for text in texts}
    if not any(words.values()) and (texts or code == UNSEEN) and (two := rarer_label(column)):
        return two[0]
    return numbers(column, words | FLAGS if any(words.values()) else FLAGS)


def _clamps(
    columns: Columns, named: np.ndarray, angle: Array, blank: np.ndarray, notes: list[str]
) -> tuple[np.ndarray, Array]:
    """Which rows are clamped, and each row's angle. `named` are those whose feedback is called a clamp."""
    column = columns.get("clamp", columns.get("clamp_size"))
    if column is None:
        return named, angle
    clamp = _marks_of(column, CLAMPED)
    filled = ~np.isnan(clamp)
    is_flag = "clamp" in columns and ((clamp == 0) | (clamp == 1) | ~filled).all()
    if named.any():
        clamped, size = named, clamp
    elif is_flag and (clamp[filled].any() or not filled.any() or filled[~blank].all()):
        clamped, size = clamp == 1, np.full(len(clamp), np.nan)
    else:  # angles, or zeros among blanks
        clamped, size = clamp != 0 if filled.all() else filled, clamp
        if clamped.any():
            notes.append(f"Column {quoted(column.name)} was taken as the clamp's angle.")
    if "clamp_size" in columns:
        size = numbers(columns["clamp_size"])
    given = clamped & ~np.isnan(size)
    # The rotation may already hold the clamp's angle, with its sign, beside a flag or a size that has none.
    turned = given & (angle != 0)
    if turned.any() and (np.abs(angle[turned]) == np.abs(size[turned])).all() and (size[turned] > 0).all():
        return clamped, angle
    if named.any() and is_flag and "clamp_size" not in columns and (named == (clamp == 1)).all() and turned.any():
        return clamped, angle
    return clamped, np.where(given, size, angle)


def feedback_named(text: str) -> int | None:
    """The code of a clamp or of no feedback, where a text such as "error_clamp" or "No cursor 2" names one."""
    return CLAMPED if _CLAMP_WORDS.search(text) else UNSEEN if _UNSEEN_WORDS.search(text) else None


def _feedback_in(column: pd.Series, reading: Reading, notes: list[str]) -> Array:
    """The code of each row's feedback. In a column that the user chose, an unknown word means full feedback."""
    texts = words_in(column)
    words = {text: float(FULL) for text in texts if _FULL_WORDS.search(text)}
    words |= {text: float(code) for text in texts if (code := feedback_named(text)) is not None} | _FEEDBACK
    if others := sorted(text for text in texts - words.keys() if not is_number(text)):
        if "feedback" not in map(str.lower, reading.columns.values()):
            doubt = f"says {quoted(others[0])}, which is not one of {', '.join(FEEDBACKS)}"
            raise about_column(doubt, str(column.name), {"feedback": "every unknown word is full feedback"})
        words |= dict.fromkeys(others, FULL)
        notes.append(f"In column {quoted(column.name)}, other words were taken as full feedback: {', '.join(others)}.")
    _refuse_other_values(column, words)
    return np.nan_to_num(numbers(column, words), nan=FULL)


def _ask_about_blanks(blank: np.ndarray, odd: bool) -> None:
    """Asks what a missing rotation means, if most are missing or it would be `odd` to take them for clamps."""
    if blank.any() and (odd or blank.mean() > 0.5):
        ways = {"clamp": "a clamp at 0°", "zero": "a rotation of 0°", "previous": "the same as the row above"}
        raise choice(
            f"a missing rotation, as on {counted(blank.sum(), 'row')}, may mean several things", "blanks", ways
        )


def _within_a_turn(angle: Array, notes: list[str]) -> Array:
    """Reads a rotation such as 330° as −30°. Others past 180°, such as 360 or 333, are asked about as codes."""
    wild = np.unique(angle[np.abs(angle) > 180])
    if len(wild) and ((wild >= 270) & (wild < 360)).all() and (len(wild) > 1 or wild[0] % 5 == 0):
        notes.append(f"Rotations from 270° to 360° were taken as negative ({counted((angle > 180).sum(), 'row')}).")
        return np.where(angle > 180, np.round(angle - 360, 10), angle)
    if len(wild) == 1:
        code = f"{wild[0]:.15g}"
        turned = f" (if it is an angle, write {(wild[0] + 180) % 360 - 180:g})" if abs(wild[0]) < 360 else ""
        clamp = setting("clamp_code", float(wild[0]), "it marks a clamp at 0°")
        raise Question(f"a rotation of {code} looks like a code{turned}", [clamp])
    if len(wild):
        raise InputError(f"the rotations {wild[0]:g} and {wild[-1]:g} are out of range; give −180 to 180")
    return angle


def _refuse_other_values(column: pd.Series, words: dict[str, float], flags: bool = True) -> None:
    """Refuses any cell that is not one of the words or, with `flags`, 0 or 1."""
    for text in labels(column)[1]:
        if text.lower() not in words and not (flags and re.fullmatch(r"[01]([.,]0*)?", text)):
            allowed = ", ".join([*(("0", "1") if flags else ()), *(word for word in words if word not in FLAGS)])
            raise about_column(f"says {quoted(text)}, which is not one of {allowed}", str(column.name), {})


def _flashes(text: str) -> Flashes:
    with explained("flashes"):
        if len(text.split()) > MAX_FLASHES:
            raise InputError(f"{quoted(text)} has more than {MAX_FLASHES}, which is the limit")
        return tuple(number(at, 0, REACH_CM) for at in text.split())
