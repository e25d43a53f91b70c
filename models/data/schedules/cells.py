"""Reading and checking the cells of a schedule, column by column."""

import re
from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from functools import partial
from typing import Any

from reachlab.models.data.columns.cells import FLAGS, MISSING
from reachlab.models.data.columns.names import bare, role_by_name
from reachlab.models.errors import InputError, not_one_of, quoted
from reachlab.models.fields import number
from reachlab.models.observer.flashes import MAX_FLASHES, REACH_CM, Flash
from reachlab.models.study.stretches import MAX_ANGLE, MAX_CUE, MAX_DIRECTION

Columns = dict[str, list[Any]]
"""By key, a value for each row; None where a cell is empty."""

_YES_NO = {"1": True, "0": False}
_FLAGS = _YES_NO | {word: bool(flag) for word, flag in FLAGS.items()}
_FEEDBACK = {word: word for word in ("full", "none", "flashes", "clamp")}
_FEEDBACK_TOO = {"flash": "flashes", "clamped": "clamp"} | {k: "full" if seen else "none" for k, seen in _FLAGS.items()}


def _word(allowed: Mapping[str, Any], forgiven: Mapping[str, Any], cell: str) -> Any:
    word = re.sub(r"[.,]0*$", "", cell.casefold())
    if word not in allowed and word not in forgiven:
        raise not_one_of(cell, allowed)
    return allowed[word] if word in allowed else forgiven[word]


def _angle(limit: float, cell: str) -> float:
    """An angle within ±`limit`. No angle is in the thousands, so a comma in one is a decimal comma."""
    return number(cell.replace(",", ".") if re.fullmatch(r"[-+−]?\d*,\d+\s?°?", cell) else cell, -limit, limit)


def _clamp(cell: str) -> float:
    return float(_FLAGS[cell.casefold()]) if cell.casefold() in _FLAGS else _angle(MAX_ANGLE, cell)


def _flashes(cell: str) -> tuple[Flash, ...]:
    places = re.split(r",?\s+|;\s*", cell)
    if len(places) > MAX_FLASHES:
        raise InputError(f"{len(places)} flashes; the limit is {MAX_FLASHES}")
    return tuple(Flash(at_cm=number(at, 0, REACH_CM)) for at in places)


_READERS: dict[str, Callable[[str], Any]] = {
    "rotation": partial(_angle, MAX_ANGLE),
    "feedback": partial(_word, _FEEDBACK, _FEEDBACK_TOO),
    "clamp": _clamp,
    "flashes": _flashes,
    "effector": partial(_word, {"wrist": "wrist", "arm": "arm"}, {}),
    "target": partial(_angle, MAX_DIRECTION),
    "cue": partial(number, low=-MAX_CUE, high=MAX_CUE, whole=True),
    "aim": partial(_word, _YES_NO, _FLAGS),
    "no_aim": partial(_word, _YES_NO, _FLAGS),
    "hidden": partial(_word, _YES_NO, _FLAGS),
    "rest": partial(number, low=0, high=10_080),
    "day": partial(number, low=0, high=10_000, whole=True),
    "trial": partial(number, low=0, high=10**9, whole=True),
    "step": str,
    "block": str,
    "group": str,
    "participant": str,
}
_SPELLINGS = {bare(key): key for key in _READERS} | {"restminutes": "rest"}
_BOOKKEEPING = {"", "mirrored", "cycle", "phase", "epoch", "index", "row", "note", "notes", "comment", "comments"}
NAMES = "rotation, feedback, clamp, flashes_cm, effector, target, cue, aim, rest_minutes, day, block, group"


def key_of(name: str) -> str | None:
    """Which of a schedule's columns this name stands for, by its name in schedules or in data files."""
    key = _SPELLINGS.get(bare(name)) or role_by_name(name)
    return "clamp" if key == "clamp_size" else key if key in _READERS else None


def is_bookkeeping(name: str) -> bool:
    """Whether a column, such as one of notes or row numbers, can be skipped without a word."""
    return bare(name) in _BOOKKEEPING or name == "column 1"  # an unnamed first column numbers the rows


def meant_by(name: str) -> str | None:
    """The column that an unknown name may be a misspelling of."""
    close = get_close_matches(bare(name), _SPELLINGS, 1, 0.75)
    return _SPELLINGS[close[0]] if close else None


def read_column(key: str, name: str, cells: Sequence[str]) -> list[Any]:
    """The checked value of each cell, and None for an empty one."""
    values: dict[str, Any] = dict.fromkeys(MISSING)
    for row, cell in enumerate(cells):
        if cell not in values:
            try:
                values[cell] = _READERS[key](cell)
            except InputError as error:
                raise refusal(row, name, error.cause) from None
    return [values[cell] for cell in cells]


def refusal(row: int, column: str, cause: str) -> InputError:
    """The error for one cell. `row` counts from 0, at the first row below the header."""
    return InputError(f"row {row + 1:,}, column {quoted(column)}: {cause}")
