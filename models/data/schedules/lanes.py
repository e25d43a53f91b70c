"""From the cells of a schedule to lanes: each column is read and checked, and then the rows become blocks."""

import re
from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from functools import partial
from itertools import groupby
from typing import Any

from reachlab.models.data.columns.names import bare, role_by_name, unit_factor
from reachlab.models.data.columns.table import FLAGS, MISSING
from reachlab.models.errors import InputError, explained, not_one_of, quoted
from reachlab.models.fields import MAX_NAME, number, tidied
from reachlab.models.observer.reaches import MAX_FLASHES, REACH_CM, Flash
from reachlab.models.paradigms import Paradigm
from reachlab.models.study.building import sequence_from
from reachlab.models.study.conditions import CONDITIONS, Condition, condition_called, is_taken
from reachlab.models.study.sequence import MAX_STEPS, Group, stretches_in
from reachlab.models.trials.running_order import MAX_TRIALS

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

_NAMING = ("step", "block", "group", "participant", "paradigm")
_BOOKKEEPING = {"", "mirrored", "cycle", "phase", "epoch", "index", "row", "note", "notes", "comment", "comments"}
NAMES = ", ".join([*(each.header for each in CONDITIONS.values()), "rest_minutes", "day", "block", "group"])

_USUAL = {name: each.default for name, each in CONDITIONS.items()} | {
    "day": 1,
    "block": "",
    "group": "",
    "participant": "",
}
_MAY_BE_EMPTY = {"rotation", "clamp", "flashes", "interval", "rest", "paradigm", "block", "channel"}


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


def column_key(name: str) -> str | None:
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


def completed(given: Columns, notes: list[str]) -> Columns:
    """Every column that a lane needs, with a value in each row. An empty cell that needs one is refused."""
    rows = len(next(iter(given.values())))
    for key in (key for key in KEYS if key in given and key not in _MAY_BE_EMPTY):
        if None in given[key]:
            raise refusal(given[key].index(None), key, "the cell is empty, and others in the column are not")
    columns = {key: [usual] * rows for key, usual in _USUAL.items()} | given
    columns |= {key: [value or 0.0 for value in values] for key, values in given.items() if key not in KEYS}
    if "block" in given:  # where "null" has been read as a missing value
        columns["block"] = [label or "null" for label in given["block"]]
    if "no_aim" in given:
        columns["aim"] = [free and not told for free, told in zip(columns["aim"], given["no_aim"], strict=True)]
    columns["rest"] = [minutes or 0.0 for minutes in given.get("rest", [0] * rows)]
    columns["flashes"] = [flashes or () for flashes in given.get("flashes", [()] * rows)]
    columns |= _perturbations(given, columns["flashes"], notes)
    for row, (flashes, feedback) in enumerate(zip(columns["flashes"], columns["feedback"], strict=True)):
        if flashes and feedback != "flashes":
            raise refusal(row, "flashes", f"flashes have no effect where the feedback is {feedback}")
        if feedback == "flashes" and not flashes and "step" not in given:  # our own export may have none
            raise refusal(row, "flashes_cm", "the feedback is flashes, so say where they are, such as 5 10")
    return _by_trial(columns) if "count" in given else columns


def _by_trial(columns: Columns) -> Columns:
    """From a row for each block to a row for each of its trials. `row` keeps the place of each in the table."""
    counts = columns.pop("count")
    if sum(counts) > MAX_TRIALS:
        raise InputError(f"{sum(counts):,} trials; the limit is {MAX_TRIALS:,}")
    rows = [row for row, count in enumerate(counts) for _ in range(count)]
    rests = [
        0.0 if trial else minutes
        for minutes, count in zip(columns["rest"], counts, strict=True)
        for trial in range(count)
    ]
    repeated = {key: [values[row] for row in rows] for key, values in columns.items() if key not in ("trial", "step")}
    return repeated | {"rest": rests, "block": [row + 1 for row in rows], "row": rows}


def _perturbations(given: Columns, flashes: list[Any], notes: list[str]) -> Columns:
    """The feedback, rotation and clamp of each row.

    A clamp column holds angles, unless it holds only 0 and 1 and no feedback says "clamp": then it marks the rows
    whose rotation is a clamp's.
    """
    blank = [None] * len(flashes)
    rotations, clamps, stated = (given.get(key, blank) for key in ("rotation", "clamp", "feedback"))
    named, filled = "clamp" in stated, set(clamps) - {None}
    marks = not named and "rotation" in given and 1 in filled and filled <= {0, 1}
    sparse = None in clamps and "feedback" not in given
    from_rotation = marks or (named and not filled)
    if from_rotation:
        notes.append("On clamped rows, the rotation was taken as the clamp's angle.")

    columns: Columns = {"feedback": [], "rotation": [], "clamp": []}
    hidden, channel = (given.get(key, blank) for key in ("hidden", "channel"))
    for row, (rotation, clamp, feedback) in enumerate(zip(rotations, clamps, stated, strict=True)):
        feedback = "none" if hidden[row] else feedback or ("flashes" if flashes[row] else "full")
        feedback = "channel" if channel[row] else feedback
        if feedback == "full" and not named and (clamp or (clamp == 0 and sparse and not marks)):
            feedback = "clamp"
        if feedback == "clamp" and from_rotation:
            rotation, clamp = 0.0, rotation or 0.0
        elif feedback == "clamp" and clamp is None:
            raise refusal(row, "clamp", "the cell is empty, but the feedback is clamp; give its angle")
        elif feedback != "clamp" and clamp and not marks:
            raise refusal(row, "clamp", f"a clamp has no effect where the feedback is {feedback}")
        if rotation is None and feedback in ("full", "flashes") and "rotation" in given:
            raise refusal(row, "rotation", "the cell is empty; write 0 for no rotation")
        columns["feedback"].append(feedback)
        columns["rotation"].append(rotation or 0.0)
        columns["clamp"].append(clamp if feedback == "clamp" else 0.0)
    return columns


def rows_by_lane(columns: Columns, name: str) -> dict[str, list[int]]:
    """The rows of each group or participant, under its lane's name, in the order of their trials."""
    lanes: dict[str, list[int]] = {}
    for row, whose in enumerate(zip(columns["group"], columns["participant"], strict=True)):
        label = " ".join(filter(None, whose))[:MAX_NAME] or name
        lanes.setdefault(label, []).append(row)
    if trial := columns.get("trial"):
        for rows in lanes.values():
            if len({trial[row] for row in rows}) == len(rows):  # else they count afresh, as in each block
                rows.sort(key=trial.__getitem__)
    return lanes


def trials_per_step(columns: Columns, lanes: dict[str, list[int]]) -> int:
    """How many rows make a step, if every step has as many and they differ only in their targets; otherwise 1."""
    if "step" not in columns or "trial" not in columns:
        return 1
    steps = [list(alike) for rows in lanes.values() for _, alike in groupby(rows, columns["step"].__getitem__)]
    same = [columns[key] for key in (*_conditions_among(columns), "day", "block") if key != "target"]
    for first, *others in steps:
        differs = any(column[row] != column[first] for row in others for column in same)
        if differs or len(others) + 1 != len(steps[0]) or any(columns["rest"][row] for row in others):
            return 1
    return len(steps[0]) if len(steps[0]) <= 100 else 1


def _conditions_among(columns: Columns) -> list[str]:
    return [key for key in columns if key in CONDITIONS or key not in (*KEYS, "row")]


def lane_of_rows(name: str, columns: Columns, rows: list[int], per_step: int, paradigm: Paradigm) -> Group | None:
    """The lane of these rows, or None if their targets need a step for each trial.

    Each stretch between breaks becomes a table. With a column of blocks, each block becomes a `Block` if it is regular,
    and a table if not.
    """
    own = {key: [columns[key][row] for row in rows] for key in (*_conditions_among(columns), "rest", "day", "block")}
    day, exported = own.pop("day"), "step" in columns and columns["block"][0]
    own["days"] = [today - before for before, today in zip([1 if exported else day[0], *day], day, strict=False)]
    own["days"][0] = max(own["days"][0], 0)
    if (back := next((at for at, days in enumerate(own["days"]) if days < 0), None)) is not None:
        row = columns["row"][rows[back]] if "row" in columns else rows[back]
        raise refusal(row, "day", f"day {day[back]} comes after day {day[back - 1]}")
    own["rest_minutes"] = own.pop("rest")
    own["interval"] = [seconds and seconds * per_step for seconds in own["interval"]]
    most_blocks = 1 if own["block"][0] else 0
    sequence = sequence_from(own, most_blocks=most_blocks, rounding=1e-9 * paradigm.scale, trials_per_step=per_step)
    if [target for stretch in stretches_in(sequence) for target in stretch.trial_targets(per_step)] != own["target"]:
        return None
    with explained():
        return Group(name=name, sequence=sequence, paradigm=paradigm)
