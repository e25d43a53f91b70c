"""Columns that no name gave a role, but whose loss would change the result. Each is asked about."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from reachlab.models.data.cells import FLAGS, labels
from reachlab.models.data.conditions import DIRECTIONS, feedback_named
from reachlab.models.data.lanes import ANGLE, FEEDBACK, FEEDBACKS
from reachlab.models.data.questions import ColumnQuestion
from reachlab.models.errors import quoted
from reachlab.models.fields import Array

_MARKS = {FEEDBACKS.index("clamp"): "clamp", FEEDBACKS.index("none"): "hidden"}
"""The role of a column that marks each of these."""


def about_people(unused: pd.DataFrame, columns: Mapping[str, pd.Series]) -> None:
    """Of a long table: who the participants are, which group each is in, and where the days end."""
    for name, column in unused.items():
        name, person = str(name), columns.get("participant")
        if column.nunique() < 2:
            continue
        if person is None:
            if re.search(r"subj|particip|person|name", name, re.IGNORECASE):
                raise ColumnQuestion("may say whose reach each row is", name, {"participant": "it names participants"})
        elif "group" not in columns and re.search(r"cond|group", name, re.IGNORECASE) and _splits(column, columns):
            raise ColumnQuestion("divides the participants", name, {"group": "it names their groups"})
        elif "day" not in columns and re.search(r"session|day", name, re.IGNORECASE) and _changes(column, person):
            raise ColumnQuestion("may mark day breaks", name, {"day": "each change is a new day"})


def about_exclusions(unused: pd.DataFrame) -> None:
    for name, column in unused.items():
        on, off = _sides(labels(column)[1])
        if on and re.search(r"outlier|exclu|invalid|reject|bad", str(name), re.IGNORECASE):
            raise ColumnQuestion("may mark bad reaches", str(name), {"excluded": "drop the reaches marked 1"})
        if on and off and re.search(r"valid|good|includ|keep", str(name), re.IGNORECASE):
            raise ColumnQuestion("may mark good reaches", str(name), {"valid": "drop the reaches marked 0"})


def about_feedback(unused: pd.DataFrame, columns: Mapping[str, pd.Series], conditions: Array) -> None:
    """Rows that are about to count as full feedback, though another column says that they had none, or a clamp."""
    full = conditions[:, FEEDBACK] == FEEDBACKS.index("full")
    for name, column in unused.items():
        name, (codes, texts) = str(name), labels(column)
        there = [texts[code] for code in np.unique(codes[full]) if code >= 0]
        for text in there:
            if (code := feedback_named(text)) is not None:
                ways = {_MARKS[code] if "feedback" in columns else "feedback": "go by this column"}
                raise ColumnQuestion(f"says {quoted(text)} on rows that would count as full feedback", name, ways)
        on, off = _sides(there)
        if (code := feedback_named(name)) is not None and on:
            raise ColumnQuestion("may mark trials without full feedback", name, {_MARKS[code]: "1 marks them"})
        if code is None and on and off and re.search(r"feedback|fb|cursor|visib", name, re.IGNORECASE):
            raise ColumnQuestion("may say when the cursor was seen", name, {"feedback": "0 means hidden"})


def about_direction(unused: pd.DataFrame, conditions: Array) -> None:
    """Rotations that are all positive, beside a column that calls some of them clockwise."""
    if (conditions[:, ANGLE] < 0).any():
        return
    for name, column in unused.items():
        codes, texts = labels(column)
        there = {texts[code].lower() for code in np.unique(codes[conditions[:, ANGLE] > 0]) if code >= 0}
        signed = re.search(r"dir|sign|cw", str(name), re.IGNORECASE) and there & {"-1", "-1.0", "−1"}
        if signed or any(DIRECTIONS.get(text, 1) < 0 for text in there):
            raise ColumnQuestion(
                "may give the rotations their sign", str(name), {"direction": "CW and −1 are negative"}
            )


def about_initials(unused: pd.DataFrame, measured: Sequence[str]) -> None:
    """In a wide table of participants' initials, RT and SD may be people too."""
    initials = re.compile(r"[A-Z]{2,3}").fullmatch
    for name in map(str, unused) if all(map(initials, measured)) else ():
        if initials(name):
            raise ColumnQuestion("may be a participant's initials", name, {"hand": "it holds their hand angles"})


def _sides(texts: list[str]) -> tuple[bool, bool]:
    """Whether a flag is ever on, and ever off. What is no flag is neither."""
    said = [FLAGS.get(text.lower(), {"0": 0, "1": 1}.get(text.removesuffix(".0"))) for text in texts]
    return (False, False) if None in said else (1 in said, 0 in said)


def _changes(column: pd.Series, person: pd.Series) -> bool:
    return bool(column.groupby(person, observed=True).nunique().max() > 1)


def _splits(column: pd.Series, columns: Mapping[str, pd.Series]) -> bool:
    """Whether it is one for each participant, or tells apart those who share a number. A phase does neither."""
    if not _changes(column, columns["participant"]):
        return True
    keys = pd.DataFrame({role: columns[role] for role in ("participant", "trial", "day") if role in columns})
    return "trial" in keys and keys.duplicated().any() and not keys.assign(label=column).duplicated().any()
