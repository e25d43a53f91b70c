"""Finding the order in which a participant's files were run, where each holds one part of the session."""

import re
from collections.abc import Mapping
from itertools import pairwise, permutations

import numpy as np
import pandas as pd

from reachlab.models.data.columns.names import in_running_order
from reachlab.models.data.columns.roles import names_by_role
from reachlab.models.data.columns.table import Table
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import Question, giving, setting
from reachlab.models.errors import InputError, quoted

Session = dict[str, Table]
"""One participant's tables, by the names of their parts."""

_MAX_TRIED = 7
"""Of more parts than this, there are too many orders to try."""
_PEOPLE, _ANSWERS = 20, 6
_EDGE = 3
"""How many reaches tell where the hand was as a part began or ended."""


def in_order(
    origins: pd.DataFrame, tables: Mapping[str, Table], what: str, reading: Reading
) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """The tables' origins with each participant's parts in the order in which they were run, and a note of it."""
    owner = origins.groupby([name for name in ("folder", what) if name in origins], sort=False).ngroup()
    if "part" not in origins or origins["part"].groupby(owner).nunique().max() == 1:
        return origins.drop(columns="part", errors="ignore"), ()
    if any(name.casefold() == "part" and role in ("participant", "group") for name, role in reading.columns.items()):
        return origins, ()
    parts = list(origins["part"].unique())
    order = _as_given(reading.order, parts) if reading.order else _by_names(parts)
    if order is None:
        sessions = [
            {part: tables[str(name)] for name, part in own.items()} for _, own in origins["part"].groupby(owner)
        ]
        if all(_is_numbered_through(session, reading) for session in sessions):
            firsts = [_span(tables[name], reading)[0] for name in origins.index]
            places = sorted(range(len(origins)), key=lambda at: (owner.iloc[at], firsts[at]))
            return origins.iloc[places], (f"Each participant's {what}s were put in order by their trial numbers.",)
        raise _question(parts, sessions, what, reading)
    place = owner * len(order) + origins["part"].map(order.index)
    note = f"Each participant's {what}s were taken in this order: {', '.join(order)}."
    return origins.iloc[place.argsort(kind="stable")], (note,)


def _as_given(order: str, parts: list[str]) -> list[str]:
    given, own = ([name.strip().casefold() for name in text.split(",")] for text in (order, ",".join(parts)))
    if sorted(given) != sorted(own):
        raise InputError(f"name each of {', '.join(parts)} once, not {quoted(order)}", ["order"])
    return sorted(parts, key=lambda part: given.index(part.split(",")[0].strip().casefold()))


def _by_names(parts: list[str]) -> list[str] | None:
    """The parts sorted by the numbers in their names, or else as known phases. None if the names give no order."""
    if all(part[:1].isdigit() for part in parts) or len({re.sub(r"\d+", "0", part) for part in parts}) == 1:
        return sorted(parts, key=lambda part: [int(digits) for digits in re.findall(r"\d+", part)])
    return in_running_order(parts)


def _span(table: Table, reading: Reading) -> list[tuple[float, ...]]:
    """The first and last of a table's day, block and trial, as far as it numbers them. Empty if it has no trials."""
    names = names_by_role(table, reading.columns)
    keys = pd.DataFrame({role: table.values(names[role]) for role in ("day", "block", "trial") if role in names})
    keys = keys.dropna(axis=1, how="all").dropna()
    if "trial" not in keys or keys.empty:
        return []
    return [tuple(row) for row in keys.sort_values(list(keys)).to_numpy()[[0, -1]]]


def _is_numbered_through(session: Session, reading: Reading) -> bool:
    """Whether the trial numbers run on from one part to the next, and so give the order."""
    spans = sorted(_span(table, reading) for table in session.values())
    return all(spans) and all(before[1] < after[0] for before, after in pairwise(spans))


def _question(parts: list[str], sessions: list[Session], what: str, reading: Reading) -> Question:
    """Asks for the order. It offers first those that begin near 0°, and in which the hand jumps least between parts."""
    offsets, jumps = np.zeros(len(parts)), np.zeros((len(parts), len(parts)))
    for session in sessions[:_PEOPLE]:
        hands = {parts.index(part): _hand(table, reading) for part, table in session.items()}
        hands = {at: hand for at, hand in hands.items() if len(hand)}
        for at, hand in hands.items():
            offsets[at] += abs(hand.mean()) + abs(hand[:_EDGE].mean())
            for after, other in hands.items():
                jumps[at, after] += abs(hand[-_EDGE:].mean() - other[:_EDGE].mean())
    every = tuple(range(len(parts)))
    orders = sorted(
        permutations(every) if len(parts) <= _MAX_TRIED else [every],
        key=lambda order: offsets[order[0]] + sum(jumps[pair] for pair in pairwise(order)),
    )
    named = ([parts[at] for at in order] for order in orders[:_ANSWERS])
    answers = [setting("order", ",".join(order), f"first {', then '.join(order)}") for order in named]
    if len(sessions) == 1:
        answers.append(giving("part", "participant", "they are different participants"))
    doubt = f"nothing says in which order the {what}s {', '.join(parts)} were run"
    return Question(f"{doubt} (if it is none of these, or differs between people, number them)", answers)


def _hand(table: Table, reading: Reading) -> np.ndarray:
    """The reaches in the table's first column of hand angles."""
    name = names_by_role(table, reading.columns).get("hand")
    values = np.empty(0) if name is None else table.values(name)
    return values[np.abs(values) <= 360]
