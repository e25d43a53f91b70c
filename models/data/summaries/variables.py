"""Any column of the data, laid out by participant and step, as a window's measure or as the levels that split it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from reachlab.models.data.columns.names import GENERAL_ROLES, hand_rank
from reachlab.models.data.columns.table import FLAGS, MISSING, is_number, labels, names_listed, numbers_among
from reachlab.models.data.formats.files import natural_key
from reachlab.models.data.questions import Question, setting
from reachlab.models.data.reading.checks import bad_reaches
from reachlab.models.data.recordings import MEASURES, Data, Recording, channels_in
from reachlab.models.data.summaries.windows import Comparing
from reachlab.models.errors import InputError, explained, quoted
from reachlab.models.fields import Array
from reachlab.models.numerals import counted, shown

MAX_LEVELS = 48
"""A column of more numbers than this is split at its median."""
HALVES = ("low", "high")
_SAMPLED_ROWS = 20_000

Level = float | str
Grids = dict[Recording, Array]
"""For each recording, (participants, steps)."""


def _seen(each: Recording) -> Array:
    return np.isfinite(each.schedule.steps["blur"])


def _own(name: str) -> Callable[[Recording], Array]:
    return lambda each: each.per_trial.get(name, each.schedule.steps[name])


_BY_ROLE: dict[str, Callable[[Recording], np.ndarray | None]] = {
    "hand": lambda each: each.hand,
    "aim_report": lambda each: each.aim_report,
    "probe": lambda each: each.probe,
    "rotation": lambda each: np.where(each.per_trial.get("channel", 0) == 1, 0.0, each.schedule.angles),
    "clamp": lambda each: each.schedule.steps["clamped"],
    "clamp_size": lambda each: np.where(each.schedule.steps["clamped"], each.schedule.angles, np.nan),
    "channel": lambda each: channels_in(each.schedule) if each.channel is None else each.channel,
    "feedback": _seen,
    "hidden": lambda each: 1 - _seen(each),
    "target": lambda each: each.target,
    "cue": lambda each: each.cue,
    "aim": _own("aim"),
    "no_aim": lambda each: 1 - _own("aim")(each),
    "effector": lambda each: each.schedule.steps["upper_arm"],
    "day": lambda each: 1 + np.cumsum(each.schedule.steps["days"]),
    "interval": lambda each: _own("interval")(each) if each.schedule.timed else None,
    "rest": _own("rest_minutes"),
    "break": lambda each: _own("rest_minutes")(each) > 0,
}
"""How each role's values are found in a recording. They are as they were read, flipped and cleaned."""
_OTHER_NAMES = {general: role for role, general in GENERAL_ROLES.items()} | {
    "hand_angle": "hand",
    "rest_minutes": "rest",
}
_TWINS = ("clamp_size", "hidden", "no_aim", "break", "channel")
"""They say what another role says, and are not offered."""


class SignInDoubt(Question):
    """Whether the measured column turns with the hand. Its answers are options of a Comparing."""


class Quantity(NamedTuple):
    """What is measured, and how it is written."""

    name: str
    column: str
    axis: str
    suffix: str
    decimals: int
    """As fine as one decimal of a hand angle."""

    def number(self, value: float, finer: int = 0) -> str:
        return shown(value, self.decimals + finer)

    def amount(self, value: float, finer: int = 0) -> str:
        return self.number(value, finer) + self.suffix


@dataclass(frozen=True, eq=False)
class WindowMeasure:
    quantity: Quantity
    grids: Grids
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Split:
    levels: tuple[Level, ...]
    """In rising order."""
    grids: Grids
    """Each step's index among the levels or, if it `is_halved`, its value; NaN where it has none."""
    is_halved: bool = False
    suffix: str = ""

    def named(self, level: Level) -> str:
        return level if isinstance(level, str) else f"{level:z.6g}{self.suffix}".replace("-", "−")


def measure_of(data: Data, comparing: Comparing) -> WindowMeasure:
    """The values that windows average."""
    found = _measure(data, comparing.of, comparing.of_sign)
    if not comparing.change:
        return found
    own = found.quantity
    changed = Quantity(
        f"change in {own.name}", f"{own.column}_change", f"change in {own.axis}", own.suffix, own.decimals + 1
    )
    return WindowMeasure(changed, {each: grid - _before(grid) for each, grid in found.grids.items()}, found.notes)


def split_of(data: Data, comparing: Comparing) -> Split | None:
    if not (name := comparing.split_column):
        return None
    with explained("split"):
        found = _split(data, name)
    return (
        replace(found, grids={each: _before(grid) for each, grid in found.grids.items()})
        if comparing.by_previous
        else found
    )


def measurable_columns(data: Data) -> list[str]:
    """The columns besides the hand that are worth offering as a measure."""
    varying = dict(_varying(data))
    return [
        *(role for role in MEASURES[1:] if role in varying),
        *(name for name, kind in varying.items() if kind == "numbers"),
    ]


def splits_in(data: Data) -> list[str]:
    """The columns that are worth offering as a split."""
    return [name for name, kind in _varying(data) if kind != "names"]


def _varying(data: Data) -> Iterator[tuple[str, str]]:
    """Each role and other column that has several values, and whether it is a role or holds numbers, words or names."""
    for role, values_of in _BY_ROLE.items():
        own = [values for each in data.recordings[:200] if (values := values_of(each)) is not None]
        if (
            role not in (*_TWINS, *data.others)
            and own
            and len(pd.Series(np.concatenate(own, None)).dropna().unique()) > 1
        ):
            yield (role if data.paradigm.is_rotation else GENERAL_ROLES.get(role, role)), "role"
    for name, column in data.others.items():
        if len(cells := pd.Series(column.dropna().unique())) > 1:
            is_numeric = column.dtype.kind in "fiub" or _are_numbers(labels(cells[:_SAMPLED_ROWS])[1], with_flags=True)
            yield str(name), "numbers" if is_numeric else "words" if len(cells) <= MAX_LEVELS else "names"


def _find(data: Data, name: str) -> tuple[str, Grids | None]:
    """The role that a name stands for, with its values; or else the name among the data's other columns."""
    names = [*data.others, *data.columns]
    column = name if name in names else next((each for each in names if each.casefold() == name.casefold()), None)
    if column is None or (column in data.others and name.casefold() == "hand"):
        role = _OTHER_NAMES.get(name.casefold(), name.casefold())
        kept = (each for each in data.others if data.columns.get(each) == role != "ignore")
        column = None if role in _BY_ROLE else next(kept, None)
    else:
        role = data.columns.get(column, "ignore")
    if column in data.others:
        return str(column), None
    if role == "trial":
        return role, _grids(data, lambda each: data.first_step + np.arange(each.hand.shape[1]))
    if role in ("participant", "group"):
        raise InputError("groups and participants are told apart already; give a column of the trials")
    if (
        role not in _BY_ROLE
        or _BY_ROLE[role](data.recordings[0]) is None
        or (role == "rotation" and not data.has_rotations)
    ):
        raise InputError(f"the data has no column {quoted(name)}; it has {names_listed(splits_in(data), 30)}")
    return role, _grids(data, _BY_ROLE[role])


def _grids(data: Data, values_of: Callable[[Recording], np.ndarray | None]) -> Grids:
    return {each: np.broadcast_to(np.asarray(values_of(each), float), each.hand.shape) for each in data.recordings}


def _measure(data: Data, name: str | None, sign: str | None) -> WindowMeasure:
    with explained("of"):
        key, grids = _find(data, name) if name else ("hand", _grids(data, _BY_ROLE["hand"]))
    paradigm, notes = data.paradigm, list[str]()
    if grids is not None and key == "hand":
        own = Quantity(
            paradigm.measure, paradigm.measure_column, paradigm.measure_axis, paradigm.suffix, paradigm.digits()
        )
        return WindowMeasure(own, grids)
    if grids is not None and key in (*MEASURES, "rotation"):
        words = key.replace("_", " ")
        quantity = Quantity(words, key, paradigm.axis(words), paradigm.suffix, paradigm.digits())
    else:
        grids = _turned(data, key, sign, notes) if grids is None else grids
        values = np.concatenate(list(grids.values()), None)
        if not len(values := values[np.isfinite(values)]):
            raise InputError(f"column {quoted(key)} holds no number", ["of"])
        size = float(np.median(np.abs(values)) or np.abs(values).mean()) or 1.0
        quantity = Quantity(key, key, key, "", min(max(2 - math.floor(math.log10(size)), 0), 8))
    if data.is_cleaned and key != "probe":
        notes.append(f"Cut-offs, baselines and outliers are those of the {paradigm.measure}, and do not change {key}.")
    return WindowMeasure(quantity, _without_marked(data, grids), tuple(notes))


def _turned(data: Data, column: str, sign: str | None, notes: list[str]) -> Grids:
    """One of the other columns. Another measure of the hand turns with it, and one of a single sign does not."""
    if data.others[column].dtype.kind not in "fiub" and not _are_numbers(
        labels(data.others[column])[1], with_flags=True
    ):
        raise InputError(f"column {quoted(column)} holds words, so it can split a window but not be measured", ["of"])
    grids = dict(zip(data.recordings, data.numbers(column), strict=True))
    if not (flipped := data.turned.intersection(data.participants)):
        return grids
    people = counted(len(flipped), "participant")
    if sign is None and (values := np.concatenate(list(grids.values()), None))[values < 0].size:
        if hand_rank(column) < 3:
            answers = [
                setting("of_sign", "flip", "it is a direction, and turns with the hand"),
                setting("of_sign", "keep", "it stays as it was saved"),
            ]
            raise SignInDoubt(f"column {quoted(column)} has negative values, and {people} were flipped", answers)
        sign = "flip"
    if sign != "flip":
        return grids
    notes.append(f"Column {quoted(column)} was flipped with the hand ({people}).")
    signs = {each: np.array([[-1.0 if name in flipped else 1.0] for name in each.participants]) for each in grids}
    return {each: signs[each] * grid for each, grid in grids.items()}


def _without_marked(data: Data, grids: Grids) -> Grids:
    """A trial that the file marks as bad gives no measure, and nor does a cycle of only such trials."""
    marking = [
        (name, role) for name, role in data.columns.items() if role in ("excluded", "valid") and name in data.others
    ]
    if not marking:
        return grids
    bad = np.append(np.logical_or.reduce([bad_reaches(data.others[name], role) for name, role in marking]), True)
    return {each: np.where(bad[np.asarray(each.rows)].all(axis=2), np.nan, grid) for each, grid in grids.items()}


def _split(data: Data, name: str) -> Split:
    key, grids = _find(data, name)
    suffix = (
        "" if grids is None else "°" if key == "target" else data.paradigm.suffix * (key in (*MEASURES, "rotation"))
    )
    if grids is None:
        if (column := data.others[key]).dtype.kind not in "fiu":
            codes, texts = labels(column)
            if not _are_numbers(texts):
                if len(levels := sorted(texts, key=natural_key)) > MAX_LEVELS:
                    raise InputError(f"column {quoted(key)} has {len(texts):,} labels, and a split takes {MAX_LEVELS}")
                return Split(tuple(levels), _coded(data, np.append(list(map(levels.index, texts)), np.nan)[codes]))
        if pd.Series(by_row := numbers_among(column)).nunique() > MAX_LEVELS:
            return Split(HALVES, dict(zip(data.recordings, data.numbers(key), strict=True)), is_halved=True)
        grids = _coded(data, by_row)
    rounded = {each: np.round(grid, 9) + 0.0 for each, grid in grids.items()}
    values = np.sort(pd.Series(np.concatenate(list(rounded.values()), None)).dropna().unique())
    if len(values) > MAX_LEVELS:
        return Split(HALVES, grids, is_halved=True)
    codes = {each: np.where(np.isnan(grid), np.nan, np.searchsorted(values, grid)) for each, grid in rounded.items()}
    return Split(
        ("wrist", "arm")[int(values[0]) :] if key == "effector" else tuple(values.tolist()), codes, suffix=suffix
    )


def _coded(data: Data, by_row: Array) -> Grids:
    """A value for each row of the other columns, laid out. A cycle has one only if all its trials share it."""
    values, grids = np.append(by_row, np.nan), {}
    for each in data.recordings:
        lowest = np.fmin.reduce(own := values[np.asarray(each.rows)], axis=2)
        grids[each] = np.where(lowest == np.fmax.reduce(own, axis=2), lowest, np.nan)
    return grids


def _are_numbers(texts: list[str], with_flags: bool = False) -> bool:
    return all(is_number(text) or text in MISSING or (with_flags and text.lower() in FLAGS) for text in texts)


def _before(grid: Array) -> Array:
    """Each step's value on the step before."""
    return np.hstack([np.full((len(grid), 1), np.nan), grid[:, :-1]])
