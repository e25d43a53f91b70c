"""Signs that the numbers in a file do not mean what they seem to, and the remedy that the user chose."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from reachlab.models.data.cells import FLAGS, numbers
from reachlab.models.data.questions import Question, Reading
from reachlab.models.errors import InputError, quoted
from reachlab.models.fields import Array

_RADIANS = 3.2


def without_codes(hand: Array, reading: Reading, notes: list[str]) -> Array:
    if reading.missing_code is None:
        _doubt_fillers(hand)
    elif reading.missing_code != "none" and (count := (hand == reading.missing_code).sum()):
        hand = np.where(hand == reading.missing_code, np.nan, hand)
        notes.append(f"Values of {reading.missing_code:g} were taken as missing ({count:,}).")
    wild = np.unique(hand[np.abs(hand) > 360])
    if len(wild) == 1:
        code = f"{wild[0]:.15g}"
        raise Question(f"a hand angle of {code} looks like a code", "missing_code", {code: "it marks a missing reach"})
    if len(wild):
        raise InputError(f"{wild[0]:g} and {wild[-1]:g} cannot be hand angles; give degrees from the target")
    if not np.isfinite(hand).any():
        raise InputError("the file holds no hand angle: every reach is missing")
    if np.nanmin(hand) >= 0 and np.nanmax(hand) > 270:
        raise InputError("the hand angles run from 0 to 360; give them from −180 to 180, with the target at 0")
    return hand


def _doubt_fillers(hand: Array) -> None:
    """A filler is a possible angle, but comes far more often than any near it, and between other values."""
    for filler, least in ((-99, 2), (99, 2), (0, max(5, hand.size / 100))):
        equal = np.pad(hand == filler, ((0, 0), (1, 1)))
        if (lone := (equal[:, 1:-1] & ~equal[:, :-2] & ~equal[:, 2:]).sum()) >= least:
            near = hand[(np.abs(hand - filler) <= 5) & (hand != filler)]
            if lone > 5 * np.unique(near, return_counts=True)[1].max(initial=0):
                ways = {str(filler): "they mark missing reaches", "none": "they are real angles"}
                raise Question(f"{equal.sum():,} hand angles are exactly {filler}", "missing_code", ways)


def no_row_of_means(values: Array) -> None:
    """A spreadsheet's last rows often sum up those above, and would pass for trials. `values` is (columns, rows)."""
    rows = values.shape[1]
    for row in range(max(rows - 4, 4), rows) if len(values) > 1 else ():
        above = pd.DataFrame(values[:, :row].T)
        if (above.std() > 1).all() and np.allclose(values[:, row], above.mean(), rtol=0, atol=0.051):
            raise InputError(f"row {row + 1:,} holds the means of the rows above it; remove it, and any below")


def in_angles(names: Sequence[str]) -> None:
    for name in names:
        if unit := re.search(r"[\s_(\[](cm|mm|px|pixels)[)\]]?$", name, re.IGNORECASE):
            raise InputError(f"column {quoted(name)} is in {unit[1]}; give hand angles, in degrees from the target")


def degrees_per_unit(hand: Array, angles: Array, reading: Reading, notes: list[str]) -> tuple[float, float]:
    """What the hand angles and the file's rotations are to be multiplied by."""
    small = {"hand angles": np.nanmax(np.abs(hand)), "rotations": np.abs(angles).max(initial=0)}
    suspects = [name for name, largest in small.items() if 0 < largest <= _RADIANS]
    if suspects and reading.units is None:
        doubt = f"the {' and '.join(suspects)} stay within ±{max(small[name] for name in suspects):.2g}, as radians do"
        raise Question(doubt, "units", {"radians": "convert them to degrees", "degrees": "leave them as they are"})
    if reading.units != "radians":
        return 1.0, 1.0
    if not suspects:
        raise InputError("neither the hand angles nor the rotations can be radians: both go past π", ["units"])
    notes.append(f"The {' and '.join(suspects)} were converted from radians.")
    hand_factor, angle_factor = (float(np.degrees(1)) if name in suspects else 1.0 for name in small)
    return hand_factor, angle_factor


def less_flagged(hand: Array, columns: Mapping[str, pd.Series], notes: list[str]) -> Array:
    """`hand` is (columns of hand angles, rows), and `columns` are by role."""
    for role, flag in (("excluded", 1), ("valid", 0)):
        if role in columns:
            out = (numbers(columns[role], FLAGS) == flag) & np.isfinite(hand)
            notes.append(f"Reaches with {flag} in column {quoted(columns[role].name)} were dropped ({out.sum():,}).")
            hand = np.where(out, np.nan, hand)
    return hand
