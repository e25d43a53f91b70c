"""What is particular to a force field's file: only channel trials are measured, and the field has a unit of its own."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reachlab.models.data.columns.cells import marks
from reachlab.models.data.columns.roles import Columns
from reachlab.models.data.columns.table import Table
from reachlab.models.data.options import Reading, labelled
from reachlab.models.data.questions import Question, setting
from reachlab.models.data.reading.conditions import CHANNEL, CLAMPED, feedback_named
from reachlab.models.data.reading.measure import OWN_PARADIGM
from reachlab.models.data.recordings import Recording, channels_in
from reachlab.models.errors import InputError, quoted
from reachlab.models.fields import Array
from reachlab.models.numerals import counted

_EVERY_TRIAL = {"name": "Force field", "measure": "adaptation index", "size": 1}


def with_channels(
    feedback: Array, typed_clamps: np.ndarray, table: Table, columns: Columns, unused: Sequence[str], values: Array,
    reading: Reading,
) -> Array:  # fmt: skip
    """Each row's feedback, in which any clamp is a channel. If none is marked, it asks about labels that could."""
    clamped = typed_clamps | (feedback == CLAMPED) | (marks(columns["clamp"]) == 1 if "clamp" in columns else False)
    feedback = np.where(clamped, CHANNEL, feedback)
    if (feedback == CHANNEL).any():
        return feedback
    measured = np.isfinite(values) & (values != 0)
    rows = measured.any(axis=0)
    answers = []
    for name in sorted(unused, key=lambda name: not re.search(r"type|chan|kind", name, re.IGNORECASE)):
        if reading.others is None and table.has_few(name):
            codes, texts = table.labels(name)
            own = np.unique(codes[rows])
            says = [text for text in texts if feedback_named(text) == CHANNEL]
            if says or (len(own) and own[0] >= 0 and len(own) < len(texts) and rows[np.isin(codes, own)].mean() > 0.8):
                marking = says or [texts[code] for code in own]
                meaning = f"those on which {name} is {' or '.join(map(quoted, marking))}"
                answers.append(setting("trial_types", labelled(name, dict.fromkeys(marking, "channel")), meaning))
    if is_everywhere := measured.mean() > 0.95:
        answers.append(setting("paradigm", _EVERY_TRIAL, "none: every trial had the field, and has an index"))
    if answers:
        answers += [] if is_everywhere else [setting("others", "ignore", "those that have an index")]
        labels = setting("trial_types", "NAME: LABEL=channel", "those with any other label")
        raise Question("no column says which trials were channels", answers, role="channel", templates=[labels])
    return np.where(rows, CHANNEL, feedback) if len(values) == 1 else feedback


def measured_on_channels(recordings: Sequence[Recording], are_marked: bool, notes: list[str]) -> list[Recording]:
    """The recordings without any value off the channel trials.

    Unless those `are_marked`, they are the lane's and the ones that have an index, if only some have one.
    """
    found, dropped = [], 0
    for each in recordings:
        own, has_index = channels_in(each.schedule), np.isfinite(each.hand)
        if are_marked:
            own = own | (each.channel == 1)
        elif has_index.mean() <= 0.95:
            own = own | has_index
        own = np.broadcast_to(own, each.hand.shape)
        dropped += int((has_index & ~own & (each.hand != 0)).sum())
        channel = own.astype(float) if each.channel is None else np.where(np.isnan(each.channel), np.nan, own)
        found.append(replace(each, hand=np.where(own, each.hand, np.nan), channel=channel))
    if not any(np.isfinite(each.hand).any() for each in found):
        raise InputError("no channel trial has an adaptation index, and only those are measured in a force field")
    if dropped:
        notes.append(f"Values off the channel trials were dropped ({counted(dropped, 'value')}).")
    return found


def in_fields(field: Array, reading: Reading, notes: list[str]) -> Array:
    """The field as a multiple of the trained one. It is 0 on the channel trials."""
    size = reading.field_size or float(np.abs(field).max(initial=0)) or 1.0
    if size != 1:
        notes.append(f"The field was divided by {size:g}.")
    return np.round(field / size, 10) + 0.0


def as_index(values: Array, reading: Reading, notes: list[str]) -> Array:
    """The values as an adaptation index, which is 1 where adaptation is complete."""
    if reading.units == "percent":
        notes.append("The adaptation index was converted from percent.")
        return values / 100
    if reading.units is None and (high := np.nanpercentile(np.abs(values), 75)) > 5:
        doubt = f"the values reach {high:.3g}, where a complete adaptation index is 1"
        raise Question(doubt, [setting("units", "percent", "they are in percent")], templates=[OWN_PARADIGM])
    return values
