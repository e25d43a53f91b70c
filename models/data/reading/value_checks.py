"""Checks that the numbers were measured, and are not codes or sums, and that angles are not in radians."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from reachlab.models.data.columns.cells import marks
from reachlab.models.data.columns.table import Table
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import Question, choice, setting
from reachlab.models.data.reading.measure import IN_A_FIELD
from reachlab.models.errors import InputError, quoted
from reachlab.models.fields import Array
from reachlab.models.numerals import counted
from reachlab.models.paradigms import Paradigm

_RADIANS = 3.2
_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average|median|sd):?", re.IGNORECASE)


def without_codes(hand: Array, paradigm: Paradigm, reading: Reading, simulated: bool, notes: list[str]) -> Array:
    """The values with NaN for the user's missing code. It asks about any value that looks like such a code.

    A simulated learner may run away to any size, so its large values are accepted.
    """
    if reading.missing_code not in (None, "none") and (count := (hand == reading.missing_code).sum()):
        hand = np.where(hand == reading.missing_code, np.nan, hand)
        notes.append(f"Values of {reading.missing_code:g} were taken as missing ({counted(count, 'value')}).")
    if not np.isfinite(hand).any():
        raise InputError(f"the file holds no {paradigm.measure}: every one is missing")
    if reading.missing_code is None:
        _ask_about_fillers(hand, paradigm)
    return hand


def ask_about_large_values(hand: Array, paradigm: Paradigm, reading: Reading, simulated: bool) -> None:
    """Asks about a value that cannot be an unwrapped angle: one past two turns, or one whole number repeated."""
    large = hand[np.abs(hand) > paradigm.limit]
    values, counts = np.unique(large, return_counts=True)
    is_whole, turns = values % 1 == 0, np.abs(values) / (2 * paradigm.limit)
    is_code = is_whole & (turns >= 1) & (2 * counts > len(large)) & (reading.missing_code != "none")
    wild = values[is_code | ((turns >= 2) & (is_whole | (not simulated)))]
    if len(wild) == 1:
        code = float(wild[0]) * (100 if reading.units == "percent" else 1)
        answers = [setting("missing_code", code, "it marks a missing reach")]
        answers += [setting("missing_code", "none", "it was measured")] if abs(wild[0]) < 4 * paradigm.limit else []
        raise Question(f"a value of {code:.15g} for the {paradigm.measure} looks like a code", answers)
    if len(wild) and paradigm.is_rotation:
        raise InputError(f"{wild[0]:g} and {wild[-1]:g} cannot be hand angles; give degrees from the target")
    if len(wild):
        usual = f"a usual {paradigm.perturbation} is {paradigm.stated(paradigm.size)}"
        raise InputError(f"{wild[0]:g} and {wild[-1]:g} are out of range for the {paradigm.measure}, where {usual}")


def _ask_about_fillers(hand: Array, paradigm: Paradigm) -> None:
    """Asks about a 0 or ±99 that comes far more often than the values near it, since it may mean a missing reach."""
    for filler, least in ((-99, 2), (99, 2), (0, max(5, hand.size / 100))):
        if np.count_nonzero(hand == filler) < least:
            continue
        equal = np.pad(hand == filler, ((0, 0), (1, 1)))
        if (lone := (equal[:, 1:-1] & ~equal[:, :-2] & ~equal[:, 2:]).sum()) >= least:
            near = hand[(np.abs(hand - filler) <= 5 * paradigm.scale) & (hand != filler)]
            if lone > 5 * np.unique(near, return_counts=True)[1].max(initial=0):
                answers = [setting("missing_code", filler, "they mark missing reaches")]
                answers.append(setting("missing_code", "none", "they were measured"))
                raise Question(f"{equal.sum():,} values of the {paradigm.measure} are exactly {filler}", answers)


def refuse_summary_rows(table: Table, values: Array) -> None:
    """Refuses a final row of sums or means, which would pass for a trial. `values` is (columns, rows)."""
    last = table.frame.iloc[-1]
    for name in (name for name, cell in last.iloc[:50].items() if _SUMMARY.fullmatch(str(cell))):
        if (table.frame[name] == last[name]).sum() == 1:
            raise InputError(f"the last row is headed {quoted(last[name])}, and is no trial; remove it")
    values = values[:50]
    for row in range(max(values.shape[1] - 4, 4), values.shape[1]):
        above, last = values[:, :row], values[:, row]
        if np.abs(last).max() > 180 and np.allclose(last, np.nansum(above, axis=1), rtol=0, atol=0.051):
            raise InputError(f"row {row + 1:,} holds the sums of the rows above it; remove it, and any below")
        spread = pd.DataFrame(above.T) if len(values) > 1 else None
        if spread is not None and (spread.std() > 1).all() and np.allclose(last, spread.mean(), rtol=0, atol=0.051):
            raise InputError(f"row {row + 1:,} holds the means of the rows above it; remove it, and any below")


def degrees_per_unit(hand: Array, angles: Array, reading: Reading, notes: list[str]) -> tuple[float, float]:
    """What the hand angles and the file's rotations are to be multiplied by."""
    small = {"hand angles": np.nanmax(np.abs(hand)), "rotations": np.abs(angles).max(initial=0)}
    # Directions in the room go up to a whole turn.
    limits = {"hand angles": _RADIANS * (2 if np.nanmin(hand) >= 0 or reading.units else 1), "rotations": _RADIANS}
    suspects = [name for name, largest in small.items() if 0 < largest <= limits[name]]
    if suspects and reading.units is None:
        doubt = f"the {' and '.join(suspects)} stay within ±{max(small[name] for name in suspects):.2g}, as radians do"
        ways = {"radians": "convert them to degrees", "degrees": "leave them as they are"}
        raise choice(doubt, "units", ways, [IN_A_FIELD] if "hand angles" in suspects and not reading.paradigm else [])
    if reading.units == "percent":
        raise InputError("only an adaptation index can be in percent", ["units"])
    if reading.units != "radians":
        return 1.0, 1.0
    if not suspects:
        raise InputError("neither the hand angles nor the rotations can be radians: both go past π", ["units"])
    notes.append(f"The {' and '.join(suspects)} were converted from radians.")
    hand_factor, angle_factor = (float(np.degrees(1)) if name in suspects else 1.0 for name in small)
    return hand_factor, angle_factor


def reports_without_codes(report: Array, what: str, notes: list[str]) -> Array:
    """The aim reports or probes with NaN for a code such as 999, which files often write where there was no report."""
    if count := (coded := np.abs(report) > 360).sum():
        notes.append(f"{what.capitalize()} past ±360 were taken as missing ({counted(count, 'value')}).")
    return np.where(coded, np.nan, report)


def in_degrees(target: Array, factor: float) -> Array:
    """Converts targets or aim reports from radians if the hand angles were, unless they are too large for radians."""
    return np.round(factor * target, 6) if factor != 1 and not (np.abs(target) > 2 * _RADIANS).any() else target


def bad_reaches(column: pd.Series, role: str) -> np.ndarray:
    """The rows that a column of the role "excluded" or "valid" leaves out."""
    if role == "excluded":
        return marks(column, "ok keep kept good valid include included") == 1
    valid = marks(column, "bad invalid exclude excluded reject rejected outlier")
    return valid == 0 if (valid == 0).any() or np.isnan(valid).all() else np.isnan(valid)


def without_marked(hand: Array, table: Table, roles: Mapping[str, str], notes: list[str]) -> Array:
    """The values, with NaN on the rows that a column of the role "excluded" or "valid" leaves out."""
    for name in (name for name, role in roles.items() if role in ("excluded", "valid")):
        out = bad_reaches(table.frame[name], roles[name]) & np.isfinite(hand)
        notes.append(f"Reaches that column {quoted(name)} rules out were dropped ({counted(out.sum(), 'reach')}).")
        hand = np.where(out, np.nan, hand)
    return hand
