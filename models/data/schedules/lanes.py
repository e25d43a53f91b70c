"""Building lanes from the checked columns of a schedule."""

from itertools import groupby, pairwise
from typing import Any

import numpy as np

from reachlab.models.data.schedules.cells import Columns, refusal
from reachlab.models.errors import explained
from reachlab.models.fields import MAX_NAME
from reachlab.models.study.sequence import Block, Day, Group, Item, Rest, Table
from reachlab.models.study.tables import COLUMNS

_USUAL = {
    "effector": "arm",
    "target": 0.0,
    "cue": 0,
    "aim": True,
    "day": 1,
    "block": "",
    "group": "",
    "participant": "",
}
_STRAIGHT = 1e-9
"""How many degrees a ramp may stray from a line, as when a spreadsheet has rounded its last digits."""


def completed(given: Columns, notes: list[str]) -> Columns:
    """Every column that a lane needs, with a value in each row. An empty cell that needs one is refused."""
    rows = len(next(iter(given.values())))
    for key in given.keys() & {*_USUAL, "feedback", "no_aim", "hidden", "trial", "step"}:
        if None in given[key]:
            raise refusal(given[key].index(None), key, "the cell is empty, and others in the column are not")
    columns = {key: [usual] * rows for key, usual in _USUAL.items()} | given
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
    return columns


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
    hidden = given.get("hidden", blank)
    for row, (rotation, clamp, feedback) in enumerate(zip(rotations, clamps, stated, strict=True)):
        feedback = "none" if hidden[row] else feedback or ("flashes" if flashes[row] else "full")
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
    same = [columns[key] for key in (*COLUMNS, "day", "block") if key != "target"]
    for first, *others in steps:
        differs = any(column[row] != column[first] for row in others for column in same)
        if differs or len(others) + 1 != len(steps[0]) or any(columns["rest"][row] for row in others):
            return 1
    return len(steps[0]) if len(steps[0]) <= 100 else 1


def lane_of(name: str, columns: Columns, rows: list[int], per_step: int) -> Group | None:
    """The lane of these rows, or None if their targets need a step for each trial.

    Each stretch between breaks becomes a table. With a column of blocks, each block becomes a `Block` if it is regular,
    and a table if not.
    """
    day, exported = columns["day"], "step" in columns and columns["block"][0]
    before = [1 if exported else day[rows[0]], *(day[row] for row in rows)]
    starts = [
        at
        for at, row in enumerate(rows)
        if not at
        or day[row] != before[at]
        or columns["rest"][row]
        or columns["block"][row] != columns["block"][rows[at - 1]]
    ]
    items: list[Item] = []
    for start, stop in pairwise([*starts, len(rows)]):
        first = rows[start]
        if start and day[first] < before[start]:
            raise refusal(first, "day", f"day {day[first]} comes after day {before[start]}")
        items += [Rest(minutes=columns["rest"][first])] if columns["rest"][first] else []
        items += [Day() for _ in range(day[first] - before[start])]
        table = Table.of(**{key: [columns[key][row] for row in rows[start:stop:per_step]] for key in COLUMNS})
        targets = [columns["target"][row] for row in rows[start:stop]]
        block = _as_block(table, targets, per_step) if columns["block"][first] else None
        if not block and table.trial_targets(per_step) != targets:
            return None
        items.append(block or table)
    with explained():
        return Group(name=name, sequence=tuple(items))


def _as_block(table: Table, targets: list[float], per_step: int) -> Block | None:
    """The block with the same steps and this target on each trial, if there is one."""
    first, last = table.rotation[0], table.rotation[-1]
    straight = np.abs(np.linspace(first, last, table.steps) - table.rotation).max() <= _STRAIGHT
    if not straight or any(table.varies(key) for key in COLUMNS if key not in ("rotation", "target")):
        return None
    turn = list(dict.fromkeys(targets))
    if any(target != turn[trial % len(turn)] for trial, target in enumerate(targets)):
        if per_step == 1:
            return None
        turn = targets
    shared = {key: getattr(table, key) for key in COLUMNS if key not in ("rotation", "target")}
    with explained():
        return Block(
            rotation=first,
            rotation_to=None if last == first else last,
            steps=table.steps,
            targets=tuple(turn),
            **shared,
        )
