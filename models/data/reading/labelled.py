"""Columns whose labels the user explains: types of trial, and targets that are only numbered."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from reachlab.models.data.columns.cells import label_key
from reachlab.models.data.columns.table import FEW_VALUES, Table
from reachlab.models.data.options import TRIAL_TYPES, Reading, pairs_in
from reachlab.models.errors import InputError, explained, not_one_of, quoted
from reachlab.models.fields import Array, number, one_of

EMPTY = "empty"
"""The label of an empty cell."""
_MAX_LISTED = 36


class Labelled(NamedTuple):
    """What the user said of the labels of a column, by the labels' indices."""

    column: str
    said: dict[int, Any]


def targets_in(table: Table, reading: Reading) -> tuple[str, Array] | None:
    """The column that the option `targets` names, and the direction that it gives to each row."""
    if reading.targets is None:
        return None
    with explained("targets"):
        column, said = _parsed(reading.targets, table, lambda text: number(text, -360, 360))
        codes, texts = table.labels(column)
        if lacking := [text for code, text in enumerate(texts) if code not in said]:
            raise InputError(f"target {quoted(lacking[0])} has no direction")
    return column, np.array([*map(said.get, range(len(texts))), np.nan])[codes]


def trial_types_in(table: Table, reading: Reading) -> list[Labelled]:
    """The columns that the option `trial_types` names."""
    with explained("trial_types"):
        return [_parsed(text, table, lambda kind: one_of(kind.lower(), TRIAL_TYPES)) for text in reading.trial_types]


def rows_of_type(table: Table, types: list[Labelled], kind: str) -> np.ndarray:
    """The rows that have a label of one of the TRIAL_TYPES."""
    rows = np.zeros(len(table.frame), bool)
    for column, said in types:
        rows |= np.isin(table.labels(column)[0], [code for code in said if said[code] == kind])
    return rows


def note_on_types(table: Table, typed: Labelled) -> str:
    """Which label is which type, if there are few enough to say."""
    texts = [*table.labels(typed.column)[1], EMPTY]
    pairs = ", ".join(f"{texts[code]} = {kind}" for code, kind in typed.said.items())
    which = f" ({pairs})" if len(typed.said) <= FEW_VALUES else ""
    return f"The types of trial follow the labels of column {quoted(typed.column)}{which}."


def unexplained(table: Table, types: list[Labelled], name: str, usual: int) -> pd.Series:
    """A column with a `usual` value in place of the labels that have been given a type."""
    codes = [code for column, said in types if column == name for code in said]
    column = table.frame[name]
    return column.astype(object).mask(np.isin(table.labels(name)[0], codes), usual) if codes else column


def _parsed(text: str, table: Table, value_of: Callable[[str], Any]) -> Labelled:
    """Reads a text such as "type: probe=hidden, catch=clamp"."""
    named = [name for name in table.names if text.casefold().startswith(f"{name.casefold()}:")]
    column = max(named, key=len, default=None)
    if column is None or not (pairs := pairs_in(text[len(column) + 1 :])):
        raise InputError(f"give one of the file's columns as COLUMN: LABEL=VALUE, LABEL=VALUE, not {quoted(text)}")
    texts = table.labels(column)[1]
    codes = {label_key(label): code for code, label in enumerate(texts)}
    codes |= {key[:-2]: code for key, code in codes.items() if key.endswith((".0", ",0"))}
    codes.setdefault(EMPTY, -1)
    if unknown := [label for label in pairs if label_key(label) not in codes]:
        raise not_one_of(unknown[0], texts[:_MAX_LISTED], [])
    return Labelled(column, {codes[label_key(label)]: value_of(value) for label, value in pairs.items()})
