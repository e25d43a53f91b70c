"""Finding the column that was measured, and the paradigm that it was measured in.

In a force field only channel trials are measured, and the field has a unit of its own.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from reachlab.models.data.columns.names import coordinates_among, hand_rank, mentions, role_by_name
from reachlab.models.data.columns.roles import Columns, measure_one_person, participants_among
from reachlab.models.data.columns.table import (
    FEW_VALUES,
    DataTable,
    is_unnamed,
    like_angles,
    marks,
    names_listed,
    same_reaches,
)
from reachlab.models.data.options import Reading, labels_option
from reachlab.models.data.questions import Answer, Question, giving, setting
from reachlab.models.data.reading.conditions import CHANNEL, CLAMPED, feedback_named
from reachlab.models.data.recordings import Recording, channels_in
from reachlab.models.errors import InputError, quoted
from reachlab.models.fields import Array
from reachlab.models.numerals import counted
from reachlab.models.paradigms import ROTATION, Paradigm
from reachlab.models.study.experiment import Experiment

OWN_PARADIGM = setting(
    "paradigm",
    {"measure": "NAME", "unit": "UNIT", "size": 1},
    "a measure of your own, with a usual perturbation's size",
)
IN_A_FIELD = setting("paradigm", "force_field", "it is a force field, and the values are its adaptation index")
_OF_A_FIELD = re.compile(r"channel|field|force|curl|viscos|viscous|(?<![a-z])ff(?![a-z])", re.IGNORECASE)
_AN_INDEX = re.compile(r"adapt|index|coef|compens|force", re.IGNORECASE)
_OTHER_UNIT = re.compile(r"[\s_(\[](cm|mm|px|pixels|N|percent|pct|%)[)\]]?$", re.IGNORECASE)

_EVERY_TRIAL = {"name": "Force field", "measure": "adaptation index", "size": 1}


def paradigm_in(table: DataTable, roles: Mapping[str, str], reading: Reading, study: Experiment | None) -> Paradigm:
    """The paradigm that the user, the format or a study states. It asks if the file looks like a force field's."""
    if study is not None and study.groups:
        if reading.paradigm is not None and reading.paradigm != study.paradigm:
            cause = f"the data's paradigm is {reading.paradigm.name.lower()}, but the study's is"
            raise InputError(f"{cause} {study.paradigm.name.lower()}", ["schedule"])
        if not study.paradigm.is_rotation:
            return study.paradigm
    if reading.paradigm is not None or study is not None or reading.units in ("degrees", "radians"):
        return reading.paradigm or ROTATION
    measured = [name for name, role in roles.items() if role == "hand"]
    indices = [name for name in measured or table.names if _AN_INDEX.search(name) and table.kind(name) == "measure"]
    fields = [name for name in table.names if _OF_A_FIELD.search(name) or _says_channel(table, name, roles)]
    fields = [name for name in fields if table.frame[name].nunique() > 1]
    is_small = bool(measured) and np.nanpercentile(np.abs(np.append(table.values(measured[0]), 0)), 95) < 3
    if (is_small and (indices or fields)) or (fields and (indices or not measured)):
        why = [f"column {quoted(name)} looks like an adaptation index" for name in indices[:1]]
        why += [f"column {quoted(name)} speaks of a field or a channel" for name in fields[:1] if name not in indices]
        rotation = setting("paradigm", "rotation", "it is a rotation, and the values are hand angles")
        is_likely = is_small or not measured or any("channel" in name.lower() for name in fields)
        raise Question(
            ", and ".join(why),
            [IN_A_FIELD, rotation] if is_likely else [rotation, IN_A_FIELD],
            columns=[*indices[:1], *fields[:1]],
            templates=[OWN_PARADIGM],
        )
    return ROTATION


def _says_channel(table: DataTable, name: str, roles: Mapping[str, str]) -> bool:
    is_kinds = roles[name] in ("ignore", "feedback", "rotation") and table.is_wordy(name) and table.has_few(name)
    return is_kinds and any("channel" in text.lower() for text in table.labels(name)[1])


def measured_in(table: DataTable, roles: Mapping[str, str], unused: Sequence[str], paradigm: Paradigm) -> list[str]:
    """The columns of the measure: one, or in a wide table one for each participant. It asks if there is none."""
    measured = [name for name, role in roles.items() if role == "hand"]
    if not measured:
        raise _no_measure(table, roles, unused, paradigm)
    for name in measured if paradigm.is_rotation else ():
        if unit := _OTHER_UNIT.search(name):
            doubt = f"column {quoted(name)} is in {unit[1]}, but a hand angle is in degrees from the target"
            raise Question(doubt, columns=[name], role="hand", templates=[OWN_PARADIGM])
    return measured


def _no_measure(table: DataTable, roles: Mapping[str, str], unused: Sequence[str], paradigm: Paradigm) -> InputError:
    """What to raise for a table with no column of the measure. It offers the columns that might hold it."""
    if name := next((name for name, role in roles.items() if role == "aim_report"), None):
        alone = giving(name, "hand", "look at them alone, in place of the hand")
        if not any(table.kind(each) == "measure" and like_angles(table.values(each)) for each in unused):
            doubt = f"column {quoted(name)} holds aim reports, which are read together with the file of reaches"
            return Question(doubt, [alone], columns=[name], role="hand")
    rotation = next((table.values(name) for name, role in roles.items() if role == "rotation"), None)

    def likeness(name: str) -> tuple[bool, bool, float]:
        values = table.values(name)
        along = 0.0 if rotation is None else pd.Series(values).corr(pd.Series(rotation + 1e-9 * values))
        return not mentions(name, "other"), like_angles(values), paradigm.sign * np.nan_to_num(along)

    measures = sorted((name for name in unused if table.kind(name) == "measure"), key=likeness, reverse=True)
    positions = [name for name in coordinates_among(table.names) if name in unused and not table.is_wordy(name)]
    measures = [name for name in measures if name not in positions]
    if paradigm.is_rotation:
        if len(positions) > 1 and all(
            mentions(name, "other") or not like_angles(table.values(name)) for name in measures
        ):
            return InputError(
                f"the file holds positions ({', '.join(positions)}) and no hand angles; add a column with each reach's"
                " direction from its start, in degrees, which is atan2(y, x), and keep one row for each reach"
            )
        if all(mentions(name, "other") and not like_angles(table.values(name)) for name in measures):
            doubt = f"no column holds hand angles; the columns are {names_listed(table.names, 20)}"
            return Question(doubt, role="hand", templates=[OWN_PARADIGM] if measures else [])
    role = "hand" if paradigm.is_rotation else "adaptation"
    answers = [giving(name, role, f"it holds the {paradigm.measure}") for name in measures[:FEW_VALUES]]
    return Question(f"no column is named for the {paradigm.measure}", answers, role=role)


def rivals_among(table: DataTable, unused: Sequence[str]) -> list[str]:
    """The columns that are named as other measures of the hand, such as its angle at peak velocity."""
    return [name for name in unused if hand_rank(name) > 2 and table.kind(name) == "measure"]


def ask_about_rivals(table: DataTable, measured: str, unused: Sequence[str], paradigm: Paradigm) -> None:
    """Asks which measure of the hand to read, since labs differ in which they report."""
    if paradigm.is_rotation and (rivals := rivals_among(table, unused)):
        names = [measured, *rivals]
        answers = [giving(name, "hand", "read this one") for name in names[:FEW_VALUES]]
        raise Question("several columns measure the hand's angle", answers, columns=names, role="hand")


def ask_about_wide_columns(table: DataTable, measured: Sequence[str], unused: Sequence[str], is_chosen: bool) -> None:
    """Asks which columns are participants in a table that has no column of their names. None is dropped unasked."""
    if len(measured) == 1:
        if not is_chosen and hand_rank(measured[0]) < 3 and measured[0] not in table.hints:
            _ask_about_one_person(table, measured[0], unused)
        return
    if not is_chosen and not table.hints and measure_one_person(table, list(measured)):
        answers = [giving(name, "hand", "it holds the hand angles") for name in measured[:FEW_VALUES]]
        both = " and ".join(map(quoted, measured[:2]))
        doubt = f"{both} look like measures of one person's reaches, and not like participants"
        raise Question(doubt, answers, columns=measured, role="hand")
    if any(map(hand_rank, measured)) or measured[0] in table.hints:
        return
    initials = re.compile(r"[A-Z]{2,3}").fullmatch
    numeric = [name for name in unused if table.kind(name) == "measure" and not is_unnamed(name)]
    nameless = [name for name in numeric if role_by_name(name) is None]
    alike = [
        name
        for name in numeric
        if like_angles(table.values(name))
        and (
            (name in nameless and not mentions(name, "summary", "error", "aim"))
            or (initials(name) and all(map(initials, measured)))
        )
    ]
    odd = [name for name in participants_among(table, [*measured, *nameless], by_values=False) if name in nameless]
    if doubtful := list(dict.fromkeys([*alike, *odd])):
        ways = {"hand": "a participant too", "ignore": "no participant"}
        likely = {name: "hand" if name in alike and _is_named_like(name, measured) else "ignore" for name in doubtful}
        first = Answer(", and ".join(f"{name} is {ways[role]}" for name, role in likely.items()), {"columns": likely})
        by_column = {name: [giving(name, role, f"it is {ways[role]}") for role in ways] for name in doubtful}
        doubt = (
            f"{names_listed([*map(quoted, doubtful)])} may be a participant's, like the {len(measured):,} that are read"
        )
        raise Question(doubt, [first], by_column=by_column)


def _ask_about_one_person(table: DataTable, name: str, unused: Sequence[str]) -> None:
    """Asks whether the only column that is read is one participant's of several, whose names misled."""
    own = table.values(name)
    alike = [each for each in unused if table.kind(each) == "measure" and like_angles(table.values(each))]
    alike = [each for each in alike if not mentions(each, "error") and not same_reaches(own, table.values(each))]
    if len(alike := [each for each in alike if each not in coordinates_among(table.names)]) > 1:
        everyone = setting("columns", dict.fromkeys([name, *alike], "hand"), "each is a participant")
        doubt = f"{names_listed([*map(quoted, alike)])} may be participants, as well as {quoted(name)}"
        raise Question(doubt, [everyone, giving(name, "hand", "there is only one")], columns=alike, role="hand")


def _is_named_like(name: str, others: Sequence[str]) -> bool:
    """Whether a name has the form of some others, as SD has that of AB and CD, and Q7 that of P1."""

    def form(text: str) -> str:
        return re.sub(r"[a-z]+", "a", re.sub(r"[A-Z]+", "A", re.sub(r"\d+", "0", text)))

    return form(name) in map(form, others)


def with_channels(
    feedback: Array, typed_clamps: np.ndarray, table: DataTable, columns: Columns, unused: Sequence[str], values: Array,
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
                answers.append(setting("trial_types", labels_option(name, dict.fromkeys(marking, "channel")), meaning))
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
