"""Building lanes from the checked columns of a schedule."""

from itertools import groupby
from typing import Any

from reachlab.models.data.schedules.cells import KEYS, Columns, refusal
from reachlab.models.errors import InputError, explained
from reachlab.models.fields import MAX_NAME
from reachlab.models.paradigms import Paradigm
from reachlab.models.study.building import sequence_from
from reachlab.models.study.conditions import CONDITIONS
from reachlab.models.study.sequence import Group, stretches_in
from reachlab.models.trials.running_order import MAX_TRIALS

_USUAL = {name: each.default for name, each in CONDITIONS.items()} | {
    "day": 1,
    "block": "",
    "group": "",
    "participant": "",
}
_MAY_BE_EMPTY = {"rotation", "clamp", "flashes", "interval", "rest", "paradigm", "block", "channel"}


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


def lane_of(name: str, columns: Columns, rows: list[int], per_step: int, paradigm: Paradigm) -> Group | None:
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
