"""Reading and checking the cells of a schedule, column by column."""

import re
from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from functools import partial
from typing import Any

from reachlab.models.data.columns.cells import FLAGS, MISSING
from reachlab.models.data.columns.names import bare, role_by_name, unit_factor
from reachlab.models.errors import InputError, not_one_of, quoted
from reachlab.models.fields import number, tidied
from reachlab.models.observer.reaches import MAX_FLASHES, REACH_CM, Flash
from reachlab.models.paradigms import Paradigm
from reachlab.models.study.conditions import CONDITIONS, Condition, condition_called, is_taken
from reachlab.models.study.sequence import MAX_STEPS

Columns = dict[str, list[Any]]
"""By key, a value for each row; None where a cell is empty."""

_YES_NO = {"1": True, "0": False}
_FLAGS = _YES_NO | {word: bool(flag) for word, flag in FLAGS.items()}
_FORGIVEN = {
    "feedback": {"flash": "flashes", "clamped": "clamp"} | {k: "full" if seen else "none" for k, seen in _FLAGS.items()}
}
_COUNTED = "(trials?|steps?|reach(es)?|cycles?)"
_COUNT = re.compile(
    f"(n|no|nr|num|number)(of)?{_COUNTED}|{_COUNTED}(count|perblock)|n|count|(block)?length|repetitions|reps"
)
_PLURAL = re.compile("trials|steps|reaches|cycles")


def _word(allowed: Mapping[str, Any], forgiven: Mapping[str, Any], cell: str) -> Any:
    word = re.sub(r"[.,]0*$", "", cell.casefold())
    if word not in allowed and word not in forgiven:
        raise not_one_of(cell, allowed)
    return allowed[word] if word in allowed else forgiven[word]


def _number(condition: Condition, paradigm: Paradigm, name: str, cell: str) -> float:
    """A number, perhaps with its unit. Where none is in the thousands, a comma in one is a decimal comma."""
    low, high = (-paradigm.limit, paradigm.limit) if condition.in_study_unit else (condition.low, condition.high)
    if cell.casefold() in _FLAGS and (condition.name == "clamp" or condition.name not in CONDITIONS):
        return float(_FLAGS[cell.casefold()])
    unit = paradigm.unit if condition.in_study_unit else condition.unit
    text = cell.removesuffix(unit).strip() or cell
    text = text.replace(",", ".") if high < 1000 and re.fullmatch(r"[-+−]?\d*,\d+", text) else text
    return _in_unit(unit, low, high, name, text, whole=condition.kind == "whole")


def _in_unit(unit: str, low: float, high: float, name: str, cell: str, whole: bool = False) -> float:
    """A number in `unit`, from a column whose name may state another."""
    if (factor := unit_factor(name, unit)) == 1:
        return number(cell, low, high, whole=whole)
    if factor < 0.01 and re.fullmatch(r"\d{1,3}\.\d{3}", cell):  # milliseconds are more often in the thousands
        raise InputError(f"{quoted(cell)} is ambiguous; write it without a separator of thousands")
    return tidied(number(cell, low / factor, high / factor) * factor)


def _count(cell: str) -> int:
    """A number of trials, given as such or as the first and the last: "41-120"."""
    if ends := re.fullmatch(r"(\d+)\s*(?:-|–|:|to)\s*(\d+)", cell):
        cell = str(int(ends[2]) - int(ends[1]) + 1)
    return int(number(cell, 1, MAX_STEPS, whole=True))


def _flashes(cell: str) -> tuple[Flash, ...]:
    places = re.split(r",?\s+|;\s*", cell)
    if len(places) > MAX_FLASHES:
        raise InputError(f"{len(places)} flashes; the limit is {MAX_FLASHES}")
    return tuple(Flash(at_cm=number(at, 0, REACH_CM)) for at in places)


_NAMING = ("step", "block", "group", "participant", "paradigm")
_OTHER_READERS: dict[str, Callable[[str], Any]] = {
    "no_aim": partial(_word, _YES_NO, _FLAGS),
    "hidden": partial(_word, _YES_NO, _FLAGS),
    "channel": partial(_word, _YES_NO, _FLAGS),
    "day": partial(number, low=0, high=10_000, whole=True),
    "trial": partial(number, low=0, high=10**9, whole=True),
    "count": _count,
    **dict.fromkeys(_NAMING, str),
}
"""For the columns that are no condition."""
KEYS = (*CONDITIONS, "rest", *_OTHER_READERS)
_SPELLINGS = {bare(key): key for key in KEYS} | {"restminutes": "rest"}
_BOOKKEEPING = {"", "mirrored", "cycle", "phase", "epoch", "index", "row", "note", "notes", "comment", "comments"}
NAMES = ", ".join([*(each.header for each in CONDITIONS.values()), "rest_minutes", "day", "block", "group"])


def _reader(key: str, name: str, paradigm: Paradigm) -> Callable[[str], Any]:
    if key == "rest":
        return partial(_in_unit, "minutes", 0, 10_080, name)
    if key in _OTHER_READERS:
        return _OTHER_READERS[key]
    match (condition := condition_called(key)).kind:
        case "word":
            return partial(_word, {word: word for word in condition.words}, _FORGIVEN.get(key, {}))
        case "switch":
            return partial(_word, _YES_NO, _FLAGS)
        case "flashes":
            return _flashes
    return partial(_number, condition, paradigm, name)


def key_of(name: str) -> str | None:
    """Which of a schedule's columns this name stands for, by its name in schedules or in data files."""
    if _COUNT.fullmatch(bare(name)) or _PLURAL.fullmatch(bare(name)) or re.fullmatch(r"#\s*(of )?\w+s", name):
        return "count"
    spelled = (key for key, each in CONDITIONS.items() if each.spellings and re.fullmatch(each.spellings, bare(name)))
    key = _SPELLINGS.get(bare(name)) or next(spelled, None) or role_by_name(name)
    return {"clamp_size": "clamp", "perturbation": "rotation"}.get(key or "", key if key in KEYS else None)


def may_be_own(name: str) -> bool:
    """Whether a column of numbers with this name can be a condition of the user's own."""
    return not is_taken(name) and name not in KEYS


def counts_or_numbers(key: str, name: str, cells: Sequence[str], blocks: Sequence[str] | None) -> str:
    """Whether a column such as Trial or Trials holds each block's "count", or numbers the rows ("trial" or "step").

    Its name and its values must agree, unless the name can mean only one thing.
    """
    if not re.fullmatch(_COUNTED, bare(name)) or name.startswith("#") or not cells:
        return key
    if not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return "count" if all(re.fullmatch(r"\d+\s*(-|–|:|to)\s*\d+", cell) for cell in cells) else key
    values = [int(cell) for cell in cells]
    distinct = set(values)
    dense = max(values) - min(values) < 2 * len(distinct) and (len(distinct) > 1 or values[0] <= 1)
    a_block_each = blocks is not None and len(set(blocks)) == len(blocks) > 1
    if key != "count" and dense:
        return key
    if key == "count" and not (dense and min(values) <= 1 < max(values)):
        return key
    if key == "count" and len(distinct) > 3 and not a_block_each:
        return "trial"
    raise InputError(
        f"column {quoted(name)} could count the trials of each block, or number the rows; "
        'head it "N trials" for the one, or "Trial number" for the other'
    )


def is_bookkeeping(name: str) -> bool:
    """Whether a column, such as one of notes or row numbers, can be skipped without a word."""
    return bare(name) in _BOOKKEEPING or name == "column 1"  # an unnamed first column numbers the rows


def meant_by(name: str) -> str | None:
    """The column that an unknown name may be a misspelling of."""
    close = get_close_matches(bare(name), _SPELLINGS, 1, 0.8)
    return _SPELLINGS[close[0]] if close else None


def read_column(key: str, name: str, cells: Sequence[str], paradigm: Paradigm) -> list[Any]:
    """The checked value of each cell, and None for an empty one."""
    values: dict[str, Any] = dict.fromkeys([""] if key in _NAMING else MISSING)
    read = _reader(key, name, paradigm)
    for row, cell in enumerate(cells):
        if cell not in values:
            try:
                values[cell] = read(cell)
            except InputError as error:
                raise refusal(row, name, error.cause) from None
    return [values[cell] for cell in cells]


def refusal(row: int, column: str, cause: str) -> InputError:
    """The error for one cell. `row` counts from 0, at the first row below the header."""
    return InputError(f"row {row + 1:,}, column {quoted(column)}: {cause}")
