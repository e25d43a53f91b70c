"""Reading each row's conditions: the rotation or clamp, the feedback, the effector, the target and the trial type."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from reachlab.models.data.columns.names import is_unperturbed
from reachlab.models.data.columns.roles import Columns
from reachlab.models.data.columns.table import (
    FEW_VALUES,
    FLAGS,
    DataTable,
    cell_numbers,
    is_number,
    label_key,
    labels,
    marks,
    numbers_among,
    rarer_label,
    words_among,
)
from reachlab.models.data.options import TRIAL_TYPES, Reading, labels_option, pairs_in
from reachlab.models.data.questions import Question, about_column, choice, giving, setting
from reachlab.models.data.reading.layout import Layout
from reachlab.models.errors import InputError, explained, not_one_of, quoted
from reachlab.models.fields import Array, number, one_of
from reachlab.models.numerals import counted
from reachlab.models.observer.reaches import MAX_FLASHES, REACH_CM
from reachlab.models.paradigms import Paradigm

ANGLE, FEEDBACK, ARM, FLASHES = range(4)
"""The columns of a table of conditions. ANGLE is the clamp's on a clamped trial, and otherwise the perturbation."""
FEEDBACKS = ("none", "full", "clamp", "flashes", "channel")
UNSEEN, FULL, CLAMPED, FLASHED, CHANNEL = range(len(FEEDBACKS))
"""The values of the column FEEDBACK, which index FEEDBACKS."""

_Flashes = tuple[float, ...]

_FEEDBACK = {word: float(code) for code, word in enumerate(FEEDBACKS)} | FLAGS
_FEEDBACK |= dict.fromkeys(("visible", "on", "cursor"), FULL)
_FEEDBACK |= dict.fromkeys(("hidden", "off", "invisible"), UNSEEN)
_UNSEEN_WORDS = re.compile(r"(?<![a-z])no[\W_]?(fb|feedback|cursor|vision)", re.IGNORECASE)
_CLAMP_WORDS = re.compile(r"(?<!no)(?<!non)(?<!un)(?<!no.)(?<!non.)(?:(clamp)|channel)", re.IGNORECASE)
DIRECTIONS = dict.fromkeys(("cw", "clockwise"), -1.0)
DIRECTIONS |= dict.fromkeys(("ccw", "counterclockwise", "counter-clockwise", "anticlockwise", "anti-clockwise"), 1.0)
_FULL_WORDS = re.compile(r"online|endpoint|terminal|continuous|veridical|rotat|aligned|normal", re.IGNORECASE)
_ALIKE = {UNSEEN: (UNSEEN,), CLAMPED: (CLAMPED, CHANNEL), CHANNEL: (CLAMPED, CHANNEL)}
_EFFECTORS = {"wrist": 0.0, "arm": 1.0, "shoulder": 1.0}

EMPTY = "empty"
"""The label of an empty cell."""
_MAX_LISTED = 36


class RowConditions(NamedTuple):
    """What the participant was shown, for each row of a file."""

    conditions: Array
    """A row for each of the file's."""
    flashes: list[_Flashes]
    blank: np.ndarray
    """Which rows have no rotation."""


def feedback_in(columns: Columns, typed: Mapping[str, np.ndarray], reading: Reading, notes: list[str]) -> Array:
    """The code of each row's feedback, as far as it is named. `typed` has the rows of each type of trial."""
    rows = len(typed["hidden"])
    feedback = (
        _feedback_in(columns["feedback"], reading, notes) if "feedback" in columns else np.full(rows, float(FULL))
    )
    if "hidden" in columns:
        feedback[_marks_of(columns["hidden"], UNSEEN) == 1] = UNSEEN
    feedback[typed["hidden"]] = UNSEEN
    if "channel" in columns:
        feedback[_marks_of(columns["channel"], CHANNEL) == 1] = CHANNEL
    feedback[typed["channel"]] = CHANNEL
    return feedback


def shown_in(
    columns: Columns, feedback: Array, typed_clamps: np.ndarray, layout: Layout, reached: np.ndarray,
    paradigm: Paradigm, reading: Reading, notes: list[str],
) -> RowConditions:  # fmt: skip
    """The conditions of each row. `columns` must hold a rotation, and `reached` says which rows have a reach."""
    word, zero, channel = paradigm.perturbation, paradigm.stated(0), feedback == CHANNEL
    rotation = np.where(channel, 0.0, cell_numbers(columns["rotation"]))
    if reading.blanks == "previous":
        notes.append(f"Rows with no {word} were given the one above ({counted(np.isnan(rotation).sum(), 'row')}).")
        rotation = pd.Series(np.where(channel, np.nan, rotation)).ffill().fillna(0).to_numpy()
    blank, coded = np.isnan(rotation), rotation == (np.nan if reading.clamp_code is None else reading.clamp_code)
    clamped, angle = _clamps(columns, feedback == CLAMPED, np.where(blank | coded, 0.0, rotation), blank, notes)
    clamped = clamped | typed_clamps
    if "rotated" in columns:
        off = unrotated(columns["rotated"]) & (angle != 0)
        angle, name = np.where(off, 0.0, angle), quoted(columns["rotated"].name)
        notes.append(f"The {word} was {zero} where column {name} says so ({counted(off.sum(), 'row')}).")
    if paradigm.is_rotation:
        angle = _within_a_turn(angle, notes)
    if "direction" in columns:
        angle = _with_signs(angle, columns["direction"], layout, notes)
    if reading.overshoot == "clamp":
        clamped = clamped | (angle != 0)
        notes.append("Every rotation was taken for a clamp of that angle.")

    seen = (feedback != UNSEEN) & ~channel
    blank &= ~clamped & seen
    if reading.blanks is None:
        is_odd = bool((clamped | coded | channel).any() or (blank & reached)[layout.position == 0].any())
        _ask_about_blanks(blank if paradigm.is_force_field else blank[reached], is_odd, paradigm)
    if blank.any():
        meaning = f"a {word} of" if reading.blanks == "zero" else "a clamp at"
        notes.append(f"Rows with no {word} were taken as {meaning} {zero} ({counted(blank.sum(), 'row')}).")
    if count := (coded & seen).sum():
        code = f"{reading.clamp_code:g}"
        notes.append(f"Rows with a {word} of {code} were taken as a clamp at {zero} ({counted(count, 'row')}).")
    feedback = np.where((clamped | coded | (blank & (reading.blanks != "zero"))) & seen, CLAMPED, feedback)

    conditions = np.zeros((len(rotation), FLASHES + 1), order="F")
    flashes: list[_Flashes] = [()]
    if "flashes" in columns:
        codes, texts = labels(columns["flashes"])
        flashes += [_flashes(text) for text in texts]
        conditions[:, FLASHES] = codes + 1
        feedback[codes >= 0] = FLASHED
    conditions[:, ANGLE], conditions[:, FEEDBACK] = np.where(channel, 0.0, angle) + 0.0, feedback
    conditions[:, ARM] = _arms_in(columns["effector"]) if "effector" in columns else 1
    return RowConditions(conditions, flashes, blank)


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
    words = {text: float(feedback_named(text) in _ALIKE[code] or text == "x") for text in texts}
    if not any(words.values()) and (texts or code == UNSEEN) and (two := rarer_label(column)):
        return two[0]
    return cell_numbers(column, words | FLAGS if any(words.values()) else FLAGS)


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
        size = cell_numbers(columns["clamp_size"])
    given = clamped & ~np.isnan(size)
    # The rotation may already hold the clamp's angle, with its sign, beside a flag or a size that has none.
    turned = given & (angle != 0)
    if turned.any() and (np.abs(angle[turned]) == np.abs(size[turned])).all() and (size[turned] > 0).all():
        return clamped, angle
    if named.any() and is_flag and "clamp_size" not in columns and (named == (clamp == 1)).all() and turned.any():
        return clamped, angle
    return clamped, np.where(given, size, angle)


def feedback_named(text: str) -> int | None:
    """The code of a clamp, a channel or no feedback, where a text such as "error_clamp" or "No cursor 2" names one."""
    if found := _CLAMP_WORDS.search(text):
        return CLAMPED if found[1] else CHANNEL
    return UNSEEN if _UNSEEN_WORDS.search(text) else None


def _feedback_in(column: pd.Series, reading: Reading, notes: list[str]) -> Array:
    """The code of each row's feedback. In a column that the user chose, an unknown word means full feedback."""
    texts = words_among(column)
    words = {text: float(FULL) for text in texts if _FULL_WORDS.search(text)}
    words |= {text: float(code) for text in texts if (code := feedback_named(text)) is not None} | _FEEDBACK
    if others := sorted(text for text in texts - words.keys() if not is_number(text)):
        if "feedback" not in reading.columns.values():
            doubt = f"says {quoted(others[0])}, which is not one of {', '.join(FEEDBACKS)}"
            raise about_column(doubt, str(column.name), {"feedback": "every unknown word is full feedback"})
        words |= dict.fromkeys(others, FULL)
        notes.append(f"In column {quoted(column.name)}, other words were taken as full feedback: {', '.join(others)}.")
    if codes := sorted(text for text in texts if is_number(text) and not re.fullmatch(r"[01]([.,]0*)?", text)):
        name = str(column.name)
        if len(codes) > FEW_VALUES:
            raise about_column("holds other numbers than 0 and 1, which say whether the cursor was seen", name, {})
        said = reading.trial_types_of(name)
        answers = [
            setting("trial_types", labels_option(name, said | dict.fromkeys(codes, kind)), f"there {TRIAL_TYPES[kind]}")
            for kind in ("full", "hidden", "clamp")
        ]
        each = setting("trial_types", labels_option(name, dict.fromkeys(codes[:3], "TYPE")), "a type for each")
        doubt = f"column {quoted(name)} also holds {', '.join(codes)}, where 0 or 1 says whether the cursor was seen"
        ignored = giving(name, "ignore", "it is no part of the schedule")
        raise Question(doubt, [*answers, ignored], columns=[name], templates=[each], is_open=True)
    return np.nan_to_num(cell_numbers(column, words), nan=FULL)


def ask_about_empty_feedback(column: pd.Series, feedback: Array, reached: np.ndarray) -> None:
    """Asks about the empty cells of a column that otherwise only says that the cursor was seen."""
    empty, name = column.isna().to_numpy(), str(column.name)
    if not empty.all() and (feedback[~empty] == FULL).all() and (count := (empty & reached & (feedback == FULL)).sum()):
        answers = [
            setting("trial_types", labels_option(name, {EMPTY: kind}), f"there {TRIAL_TYPES[kind]}")
            for kind in ("hidden", "full")
        ]
        raise Question(f"column {quoted(name)} is empty on {counted(count, 'reach')}", answers, columns=[name])


def _ask_about_blanks(blank: np.ndarray, is_odd: bool, paradigm: Paradigm) -> None:
    """Asks what a missing rotation means, if most are missing or it would be odd to take them for clamps."""
    if blank.any() and (is_odd or blank.mean() > 0.5):
        word, zero = paradigm.perturbation, paradigm.stated(0)
        ways = {"clamp": f"a clamp at {zero}", "zero": f"a {word} of {zero}", "previous": "the same as the row above"}
        raise choice(f"a missing {word}, as on {counted(blank.sum(), 'row')}, may mean several things", "blanks", ways)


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


def _arms_in(column: pd.Series) -> Array:
    """1 for the arm and 0 for the wrist."""
    if others := sorted(words_among(column) - _EFFECTORS.keys()):
        raise about_column(
            f"says {quoted(others[0])}, which is not one of {', '.join(_EFFECTORS)}", str(column.name), {}
        )
    return pd.Series(cell_numbers(column, _EFFECTORS)).ffill().fillna(1).to_numpy()


def _flashes(text: str) -> _Flashes:
    with explained("flashes"):
        if len(text.split()) > MAX_FLASHES:
            raise InputError(f"{quoted(text)} has more than {MAX_FLASHES}, which is the limit")
        return tuple(number(at, 0, REACH_CM) for at in text.split())


class _Labelled(NamedTuple):
    """What the user said of the labels of a column, by the labels' indices."""

    column: str
    said: dict[int, Any]


def targets_in(table: DataTable, reading: Reading) -> tuple[str, Array] | None:
    """The column that the option `targets` names, and the direction that it gives to each row."""
    if reading.targets is None:
        return None
    with explained("targets"):
        column, said = _parsed(reading.targets, table, lambda text: number(text, -360, 360))
        codes, texts = table.labels(column)
        if lacking := [text for code, text in enumerate(texts) if code not in said]:
            raise InputError(f"target {quoted(lacking[0])} has no direction")
    return column, np.array([*map(said.get, range(len(texts))), np.nan])[codes]


def trial_types_in(table: DataTable, reading: Reading) -> list[_Labelled]:
    """The columns that the option `trial_types` names."""
    with explained("trial_types"):
        return [_parsed(text, table, lambda kind: one_of(kind.lower(), TRIAL_TYPES)) for text in reading.trial_types]


def rows_of_type(table: DataTable, types: list[_Labelled], kind: str) -> np.ndarray:
    """The rows that have a label of one of the TRIAL_TYPES."""
    rows = np.zeros(len(table.frame), bool)
    for column, said in types:
        rows |= np.isin(table.labels(column)[0], [code for code in said if said[code] == kind])
    return rows


def note_on_types(table: DataTable, typed: _Labelled) -> str:
    """Which label is which type, if there are few enough to say."""
    texts = [*table.labels(typed.column)[1], EMPTY]
    pairs = ", ".join(f"{texts[code]} = {kind}" for code, kind in typed.said.items())
    which = f" ({pairs})" if len(typed.said) <= FEW_VALUES else ""
    return f"The types of trial follow the labels of column {quoted(typed.column)}{which}."


def unexplained(table: DataTable, types: list[_Labelled], name: str, usual: int) -> pd.Series:
    """A column with a `usual` value in place of the labels that have been given a type."""
    codes = [code for column, said in types if column == name for code in said]
    column = table.frame[name]
    return column.astype(object).mask(np.isin(table.labels(name)[0], codes), usual) if codes else column


def _parsed(text: str, table: DataTable, value_of: Callable[[str], Any]) -> _Labelled:
    """Reads a text such as "type: probe=hidden, catch=clamp"."""
    named = [name for name in table.names if text.casefold().startswith(f"{name.casefold()}:")]
    column = max(named, key=len, default=None)
    if column is None or not (pairs := pairs_in(text[len(column) + 1 :])):
        raise InputError(f"give one of the file's columns as COLUMN: LABEL=VALUE, LABEL=VALUE, not {quoted(text)}")
    texts = table.labels(column)[1]
    codes = {label_key(label): code for code, label in enumerate(texts)}
    codes |= {key[:-2]: code for key, code in codes.items() if key.endswith((".0", ",0"))}
    codes.setdefault(EMPTY, -1)
    if unknown := [label for label in pairs if label_key(label) not in codes]:
        raise not_one_of(unknown[0], texts[:_MAX_LISTED], [])
    return _Labelled(column, {codes[label_key(label)]: value_of(value) for label, value in pairs.items()})
