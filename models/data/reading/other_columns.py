"""The one question about the columns that have no role, and that could yet be part of the schedule.

Which columns are asked about follows from a rule. Names and labels only add to them, and say what to offer first.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from reachlab.models.data.columns.names import is_perturbed, mentions, role_by_name, says_something_else
from reachlab.models.data.columns.roles import usual_gap
from reachlab.models.data.columns.table import FEW_VALUES, DataTable, labels, words_among
from reachlab.models.data.options import TRIAL_TYPES, labels_option
from reachlab.models.data.questions import Answer, Question, giving, setting
from reachlab.models.data.reading.checks import bad_reaches
from reachlab.models.data.reading.conditions import (
    ANGLE,
    CHANNEL,
    CLAMPED,
    DIRECTIONS,
    EMPTY,
    FEEDBACK,
    FULL,
    UNSEEN,
    directions_in,
    feedback_named,
    unrotated,
    wrong_signs,
)
from reachlab.models.data.reading.layout import Layout
from reachlab.models.errors import quoted
from reachlab.models.fields import Array
from reachlab.models.paradigms import Paradigm

_TYPES = {UNSEEN: "hidden", CLAMPED: "clamp", CHANNEL: "channel"}
_BAD = re.compile(r"outl|excl|invalid|reject|bad|remov|discard|drop|omit|art[ie]fact|abort", re.IGNORECASE)
_GOOD = re.compile(r"valid|good|incl|keep|usable|accept|select|(?<![a-z])(ok|use)(?![a-z])", re.IGNORECASE)
_SIGNS = re.compile(r"dir|sign|cw|counter|flip|mirror|^cb$", re.IGNORECASE)
_OF_THE_CURSOR = re.compile(r"feedb|fb|curs|vis", re.IGNORECASE)
_MAX_LABELS = 100
"""Of a column with more, the labels are not read."""
_ROUNDING = 0.11
"""In degrees: a cursor lies this near to the hand plus the rotation, if both were saved to one decimal."""
_LEAST_TRIALS = 3
"""Fewer than this of a kind, for each participant, may be accidents."""
_NONE_IS = "no other column is part of the schedule"


class Others(NamedTuple):
    """The unused columns of a table, and what is known of its rows without them."""

    table: DataTable
    unused: Sequence[str]
    said: Collection[str]
    """The columns that the user has given a role, or whose labels they have explained."""
    roles: Mapping[str, str]
    layout: Layout
    hand: Array
    """(columns of the measure, rows)"""
    conditions: Array | None
    """None where a study gives the schedule."""
    paradigm: Paradigm
    has_types: bool
    """Whether the labels of any column have been given types of trial."""


def ask_about(others: Others) -> None:
    """Asks about every column that changes within a participant and has few values, or that seems to have a role."""
    likely = {name: next(_likely_answers(others, name), None) for name in others.unused}
    if others.conditions is not None:  # the name of a block may say what was seen in it
        blocks = [name for name, role in others.roles.items() if role == "block" and others.table.is_wordy(name)]
        for name in (name for name in blocks if name not in others.said):
            suggested = chain(
                _of_feedback(others, name, others.conditions), _of_the_rotation(others, name, others.conditions)
            )
            likely |= dict(zip([name], suggested, strict=False))
    asked = [name for name, answer in likely.items() if answer or _could_be_schedule(others, name)]
    if not asked:
        return
    by_column = {name: [*filter(None, [likely[name]])] for name in asked}
    for name, answers in by_column.items():
        answers += [
            each for each in _possible_answers(others, name) if each.settings != getattr(likely[name], "settings", 0)
        ]
    answers = [
        setting(
            "others",
            "ignore",
            "it is no part of the schedule" if len(asked) == 1 else "none of them is part of the schedule",
        )
    ]
    if first := {name: answer for name, answer in likely.items() if answer}:
        answers.insert(0, _together(first))
    kinds = setting("trial_types", "NAME: LABEL=TYPE", f"a type is one of {', '.join(TRIAL_TYPES)}")
    described = "; ".join(f"{quoted(name)} ({_values_of(others.table, name)})" for name in asked)
    doubt = f"{'this column has' if len(asked) == 1 else 'these columns have'} no role, and could change the result"
    templates = [giving("NAME", "ROLE", "any role"), kinds]
    is_open = len(first) < len(asked) and not _is_feedback_known(others, first.values())
    raise Question(f"{doubt}: {described}", answers, by_column=by_column, templates=templates, is_open=is_open)


def _is_feedback_known(others: Others, likely: Iterable[Answer]) -> bool:
    """Whether anything says what was seen on each trial. If not, any unexplained column may be the one that does."""
    roles = {*others.roles.values(), *(role for each in likely for role in each.settings.get("columns", {}).values())}
    is_typed = others.has_types or any("trial_types" in each.settings for each in likely)
    return is_typed or not roles.isdisjoint(("feedback", "hidden", "clamp", "channel"))


def _could_be_schedule(others: Others, name: str) -> bool:
    table = others.table
    if others.conditions is None or says_something_else(name) or not table.has_few(name):
        return False
    role = role_by_name(name)
    if role == "target" and not table.is_wordy(name):  # they are only numbered
        return False
    if role not in (None, "ignore") and role in others.roles.values() and role not in ("hand", "feedback", "cue"):
        return False  # it repeats the column that has this role, or the user chose another in its place
    codes, texts = table.labels(name)
    if role == "feedback" and table.kind(name) == "flag":
        return bool(((table.values(name) == 1) & (others.conditions[:, FEEDBACK] == UNSEEN)).any())
    return 0 < len(texts) < len(codes) and _changes_within(others.layout, codes)


def _changes_within(layout: Layout, codes: np.ndarray) -> bool:
    """Whether any participant has several of these codes."""
    first = np.zeros(len(layout.units), int)
    first[layout.unit] = codes
    return bool((first[layout.unit] != codes).any())


def _values_of(table: DataTable, name: str) -> str:
    codes, texts = table.labels(name) if table.has_few(name) else labels(table.frame[name].iloc[:2_000], digits=4)
    shown = [text if len(text) <= 24 else f"{text[:23]}…" for text in texts[: 8 if len(texts) <= 8 else 3]]
    return ", ".join([*shown, *(["…"] if len(texts) > 8 else []), *([EMPTY] if codes.min() < 0 else [])])


def _together(answers: Mapping[str, Answer]) -> Answer:
    """One answer that gives each of these, and settles the other columns. A role goes to the first that wants it."""
    settings: dict[str, Any] = {}
    meanings = []
    for name, answer in answers.items():
        roles = answer.settings.get("columns", {})
        if set(roles.values()) & set(settings.get("columns", {}).values()) - {"feedback", "excluded", "valid"}:
            continue
        meanings.append(f"{name}: {answer.meaning}")
        for option, value in answer.settings.items():
            if option == "columns":
                value = settings.get(option, {}) | value
            elif option == "trial_types":
                value = [*settings.get(option, []), value]
            settings[option] = value
    return Answer("; ".join([*meanings, _NONE_IS]), settings | {"others": "ignore"})


def _typed(name: str, kinds: Mapping[str, str]) -> Answer:
    meaning = " and ".join(f"on {quoted(label)} {TRIAL_TYPES[kind]}" for label, kind in kinds.items())
    return setting("trial_types", labels_option(name, kinds), meaning)


def _possible_answers(others: Others, name: str) -> Iterator[Answer]:
    """What a column of two or three values most often says."""
    table, taken = others.table, set(others.roles.values())
    texts = table.labels(name)[1]
    if others.conditions is not None and (kinds := _cursor_kinds(others, name, others.conditions)):
        yield _typed(name, dict.fromkeys(kinds, "hidden"))
    elif others.conditions is not None and _changes_within(others.layout, table.labels(name)[0]):
        if "rotation" not in taken and not table.is_wordy(name):
            yield giving(name, others.paradigm.perturbation_column, f"it is the {others.paradigm.perturbation}")
        if others.paradigm.is_force_field:
            in_the_field = pd.unique(table.labels(name)[0][others.conditions[:, FEEDBACK] == FULL])
            found = [texts[code] for code in in_the_field if code >= 0]
            yield from (_typed(name, {text: "channel"}) for text in found if 1 < len(found) <= 3)
        elif table.kind(name) == "flag" and not taken & {"feedback", "hidden", "clamp"}:
            yield giving(name, "hidden", "1 means no cursor")
            yield giving(name, "feedback", "0 means no cursor")
            yield giving(name, "clamp", "1 marks a clamp")
        elif len(texts) <= 3:
            yield from (_typed(name, {text: "hidden"}) for text in texts)
    yield giving(name, "ignore", "it is no part of the schedule")


def _likely_answers(others: Others, name: str) -> Iterator[Answer]:
    """What a column's name or labels suggest that it is, where that would change the result."""
    table, taken = others.table, set(others.roles.values())
    kind = table.kind(name)
    is_a_start = re.search(r"time|onset|clock|stamp", name, re.IGNORECASE) and not re.search(r"(?i)end|stop|fin", name)
    if is_a_start and "time" not in taken and kind != "counter" and (gap := usual_gap(table, name)) > 0:
        unit = {"time_unit": "ms"} if gap > 300 else {}
        yield Answer(f"it is when each trial began{', in ms' if unit else ''}", {"columns": {name: "time"}} | unit)
    if others.conditions is not None and (kinds := _cursor_kinds(others, name, others.conditions)):
        yield _typed(name, kinds)
    if kind in ("measure", "counter", "empty") or table.frame[name].iloc[:2_000].nunique() > _MAX_LABELS:
        return
    codes, texts = table.labels(name)
    changes = _changes_within(others.layout, codes)
    yield from _of_rows(others, name)
    if others.conditions is not None:
        yield from _of_feedback(others, name, others.conditions)
        yield from _of_the_rotation(others, name, others.conditions)
    if "participant" in taken and len(texts) > 1:
        is_grouping = re.search(r"cond|group|cohort|^exp(?!l)|study|treatment|diagnos", name, re.IGNORECASE) or (
            mentions(name, "group") and kind == "words"
        )
        if not changes and is_grouping and "group" not in taken and len(texts) < max(len(others.layout.units), 3):
            yield giving(name, "group", "it names the groups")
        if changes and "day" not in taken and mentions(name, "session"):
            yield giving(name, "day", "each change is a new day")


def _of_rows(others: Others, name: str) -> Iterator[Answer]:
    """Where a column seems to mark bad reaches, or rows that are no trials."""
    table, reached = others.table, np.isfinite(others.hand).any(axis=0)
    column, kind = table.frame[name], table.kind(name)
    if kind in ("words", "flag"):
        crosses = words_among(column) in ({"x"}, {"*"})
        role = "excluded" if _BAD.search(name) else "valid" if _GOOD.search(name) else "excluded" if crosses else None
        for each in (
            [role] if role else ["excluded", "valid"] if kind == "flag" and not says_something_else(name) else []
        ):
            bad = bad_reaches(column, each) & reached
            if 0 < bad.sum() < reached.sum() and (role or _are_wild(bad, others.hand[0] / others.paradigm.scale)):
                yield giving(name, each, f"drop the {bad.sum():,} reaches that it rules out")
    if kind == "words" and not others.paradigm.is_force_field and not says_something_else(name):
        codes, texts = table.labels(name)
        unreached = np.isin(codes, np.setdiff1d(codes[codes >= 0], codes[reached]))
        counts = np.bincount(others.layout.unit, unreached)
        if counts.min() == counts.max() > 0:  # by design, and not by accident
            yield _typed(name, {texts[code]: "skip" for code in np.unique(codes[unreached])})


def _are_wild(marked: np.ndarray, hand: Array) -> bool:
    """Whether the marked rows are few, and lie several times as far from the reach before as the others do."""
    jumps = np.abs(np.diff(hand, prepend=np.nan))
    theirs, others = (jumps[rows & np.isfinite(jumps)] for rows in (marked, ~marked))
    return 3 <= len(theirs) < len(others) / 8 and bool(np.median(theirs) > max(8 * np.median(others), 25))


def _of_feedback(others: Others, name: str, conditions: Array) -> Iterator[Answer]:
    """Where a column speaks of the cursor, and disagrees with the feedback as it has been read."""
    table, full = others.table, conditions[:, FEEDBACK] == FULL
    codes, texts = table.labels(name)
    if table.kind(name) == "words":
        named = {texts[code]: feedback_named(texts[code]) for code in pd.unique(codes[full]) if code >= 0}
        if kinds := {text: _TYPES[code] for text, code in named.items() if code is not None}:
            yield _typed(name, kinds)
        return
    values, code, is_flag = table.values(name), feedback_named(name), table.kind(name) == "flag"
    if code is not None:
        if np.nan_to_num(values[full]).any() and is_flag:
            yield _typed(name, {texts[codes[np.argmax(values == 1)]]: _TYPES[code]})
        elif np.nan_to_num(values[full]).any() and code == CLAMPED:
            yield giving(name, "clamp", "it is the clamp's angle")
    elif is_flag and _OF_THE_CURSOR.search(name) and role_by_name(name) != "feedback":
        flags = [each for each, role in others.roles.items() if role == "feedback"]
        if not flags and (values[full] == 0).any() and (values[full] == 1).any():
            yield giving(name, "feedback", "0 means no cursor")
        elif (
            all(table.kind(each) == "flag" for each in flags)
            and flags
            and (values[conditions[:, FEEDBACK] == UNSEEN] == 1).any()
        ):
            meaning = f"the cursor was seen where it or {' or '.join(flags)} is 1"
            yield Answer(meaning, {"columns": dict.fromkeys([*flags, name], "feedback")})


def _cursor_kinds(others: Others, name: str, conditions: Array) -> dict[str, str]:
    """The types of trial that a record of the cursor shows, by being empty or fixed where it was read as usual."""
    table, hand, angles, unit = others.table, others.hand[0], conditions[:, ANGLE], others.layout.unit
    if len(others.hand) > 1 or not others.paradigm.is_rotation or table.kind(name) not in ("measure", "setting"):
        return {}
    values, is_named = table.values(name), _OF_THE_CURSOR.search(name)
    seen = (conditions[:, FEEDBACK] == FULL) & np.isfinite(hand)
    follows = seen & (np.abs(values - hand - angles) < _ROUNDING)
    is_cursor = (follows & (is_named is not None or angles != 0)).sum() > seen.sum() / 10
    if not (is_cursor or is_named) or table.has_few(name):
        return {}

    def by_design(rows: np.ndarray) -> bool:
        counts = np.bincount(unit, rows)
        return bool(np.median(counts[np.bincount(unit, seen & np.isfinite(values)) > 0]) >= _LEAST_TRIALS)

    kinds = {EMPTY: "hidden"} if (seen & np.isfinite(values)).any() and by_design(seen & np.isnan(values)) else {}
    for value in pd.Series(values[seen & ~follows]).value_counts().index[: FEW_VALUES * bool(is_cursor)]:
        rows = seen & ~follows & (values == value)
        kind = "channel" if value == 0 else "clamp" if (angles[rows] == value).all() else None
        if (kind or abs(value) > 360) and rows.sum() > (~follows & seen).sum() / 20 and by_design(rows):
            kinds[f"{value:.15g}"] = kind or "hidden"
    return kinds


def _of_the_rotation(others: Others, name: str, conditions: Array) -> Iterator[Answer]:
    """Where a column says that a rotation which is never 0° was off, or calls some clockwise that are positive."""
    table, angles = others.table, conditions[:, ANGLE]
    column, kind, texts = table.frame[name], table.kind(name), words_among(others.table.frame[name])
    is_a_switch = kind == "words" or (kind == "flag" and (is_perturbed(name) or not table.values(name)[:5].any()))
    if is_a_switch and angles.all() and 0 < unrotated(column).mean() < 1:
        yield giving(name, "rotated", "it says when the rotation was off")
    signed = _SIGNS.search(name) and texts in ({"-1", "1"}, {"-1", "0", "1"}, {"-1"})
    flagged = re.search(r"cw", name, re.IGNORECASE) and len(texts) == 2 and kind == "flag"
    says = signed or flagged or any(DIRECTIONS.get(text, 1) < 0 for text in texts)
    if says and wrong_signs(angles, directions_in(column), others.layout).any():
        yield giving(name, "direction", "it gives the rotations their sign, and clockwise is negative")
