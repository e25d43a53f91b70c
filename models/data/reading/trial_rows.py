"""Which rows of a table are trials. Those of instructions, fixations or the way back are not."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from reachlab.models.data.columns.table import Table
from reachlab.models.data.formats.empty_rows import EMPTY_ROWS
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import Question, choice, setting
from reachlab.models.data.reading.angles import wrapped
from reachlab.models.data.reading.layout import Layout
from reachlab.models.errors import InputError, quoted
from reachlab.models.fields import Array
from reachlab.models.numerals import counted

_NO_TRIAL = re.compile(
    r"instruct|fixat|keyboard|button|survey|preload|fullscreen|consent|welcome|debrief|message|call.function",
    re.IGNORECASE,
)
_BEHIND = 135
"""A reach further than this many degrees from the target goes the opposite way."""

Roles = Mapping[str, str]


def skipped_in(table: Table, roles: Roles, typed: np.ndarray, reading: Reading, notes: list[str]) -> np.ndarray:
    """The rows that are no trials. `typed` are those whose labels the user gave that type."""
    skipped = typed | return_rows(table, roles) if reading.returns == "skip" else typed
    empty = np.logical_and.reduce([np.isnan(table.values(name)) for name in _having(roles, "hand")])
    if (empty & ~skipped).any() and not empty.all() and not table.stated:
        skipped = skipped | _between_trials(table, roles, empty, skipped, reading)
    if skipped.all():
        raise InputError("that would leave no trial", ["trial_types"])
    if skipped.any():
        notes.append(f"Rows that are no trials were skipped ({counted(skipped.sum(), 'row')}).")
    return skipped


def only(table: Table, roles: Roles, kept: np.ndarray) -> Table:
    """The table of these rows. The numbers that only other rows had are taken out of its count of trials."""
    frame = table.frame
    for name in _having(roles, "trial")[:1]:
        rows = pd.DataFrame({"owner": _owners(table, roles, ("participant", "group")), "trial": table.values(name)})
        if rows[kept].duplicated().any():  # the numbers start again
            rows["owner"] = _owners(table, roles, ("participant", "group", "day", "block"))
        gone = pd.Series(~kept).groupby([rows["owner"], rows["trial"]]).all().groupby(level=0).cumsum()
        frame = frame.assign(**{name: rows["trial"] - gone.reindex(pd.MultiIndex.from_frame(rows)).to_numpy(float)})
    return replace(table, frame=frame[kept].reset_index(drop=True))


def return_rows(table: Table, roles: Roles) -> np.ndarray:
    """Every second row of each participant whose reaches go one way and the other by turns."""
    person = _owners(table, roles, ("participant", "group"))
    numbered = [table.values(name) for name in _having(roles, "trial")]
    turn = (numbered[0] if numbered else pd.Series(person).groupby(person).cumcount().to_numpy()) % 2
    hands = np.array([table.values(name) for name in _having(roles, "hand")[:10]])
    distance = pd.DataFrame(np.abs(wrapped(hands)).T).median(axis=1)
    for name in _having(roles, "target"):  # the values may be directions in the room
        from_target = pd.Series(np.abs(wrapped(hands[0] - table.values(name))))
        distance = from_target if from_target.quantile(0.25) < distance.quantile(0.25) else distance
    return (distance.groupby([person, np.nan_to_num(turn)]).transform("median") > _BEHIND).to_numpy()


def ask_about_returns(hand: Array, position: np.ndarray) -> None:
    """Asks about every second reach, if it points away from the target. `hand` is (columns, rows)."""
    behind, seen = np.abs(hand[0]) > _BEHIND, np.isfinite(hand[0])
    turns = (behind[1:] != behind[:-1])[seen[1:] & seen[:-1] & (np.diff(position) == 1)]
    if len(turns) >= 8 and turns.mean() > 0.8:
        ways = {
            "skip": "it is the way back, and no trial",
            "turn": "it is a trial, to a target on the opposite side",
            "keep": "leave it as it is",
        }
        raise choice("every second reach lies near 180° from the target", "returns", ways)


def ask_about_gaps(layout: Layout, column: str, reading: Reading) -> None:
    """Asks about trial numbers that nobody has, if they are many. `column` holds the numbers."""
    gaps = int((np.bincount(layout.position) == 0).sum())
    if gaps > max(layout.shape[1] / 5, 3) and reading.empty_rows != "keep":
        answers = [
            setting("duplicates", "order", "they were no trials; number the rows in the file's order"),
            setting("empty_rows", "keep", "they were trials like the one before, and their reaches are missing"),
        ]
        doubt = (
            f"no row has {gaps:,} of the {layout.shape[1]:,} trial numbers that column {quoted(column)} runs through"
        )
        raise Question(doubt, answers, columns=[column])


def _between_trials(table: Table, roles: Roles, empty: np.ndarray, skipped: np.ndarray, reading: Reading) -> np.ndarray:
    """Those of the rows without a reach that are no trials. It asks where nothing tells them from missing reaches."""
    found = skipped.copy()
    blank = empty.copy()
    for name in _having(roles, "rotation"):
        blank &= table.labels(name)[0] < 0 if table.is_wordy(name) else np.isnan(table.values(name))
    for name in (name for name, role in roles.items() if role in ("trial", "ignore")):
        if roles[name] == "trial" or (table.kind(name) == "counter" and blank.any()):
            unnumbered = np.isnan(table.values(name))
            if not (unnumbered & ~empty).any():
                found |= unnumbered & (empty if roles[name] == "trial" else blank)
        elif table.kind(name) == "words":
            codes, texts = table.labels(name)
            named = {code for code, text in enumerate(texts[:100]) if _NO_TRIAL.search(text)}
            found |= np.isin(codes, list(named - set(np.unique(codes[~empty])))) if named else False

    # Where a missing rotation is a clamp, a row without either is just a missing reach.
    has_clamps = any(np.isnan(table.values(name)[~empty & ~skipped]).any() for name in _having(roles, "rotation"))
    doubtful = blank & ~found
    if has_clamps or not doubtful.any() or not {"participant", "rotation"} <= set(roles.values()):
        return found
    if "trial" in roles.values() and doubtful.mean() < 0.25:
        return found
    if reading.empty_rows is None:
        doubt = f"there is neither a reach nor a rotation on {counted(doubtful.sum(), 'row')}"
        people = _owners(table, roles, ("participant", "group"))
        are_everyones = len(np.unique(np.bincount(people, doubtful))) == 1
        raise choice(doubt, "empty_rows", dict(reversed(EMPTY_ROWS.items())) if are_everyones else EMPTY_ROWS)
    return found | doubtful if reading.empty_rows == "skip" else found


def _owners(table: Table, roles: Roles, parts: tuple[str, ...]) -> np.ndarray:
    """For each row, a number that differs wherever a column of one of these roles does."""
    owner = np.zeros(len(table.frame), int)
    for name in (name for part in parts for name in _having(roles, part)):
        codes, texts = table.labels(name)
        owner = pd.factorize(owner * (len(texts) + 1) + codes)[0]
    return owner


def _having(roles: Roles, role: str) -> list[str]:
    return [name for name in roles if roles[name] == role]
