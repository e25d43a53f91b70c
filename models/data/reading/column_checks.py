"""Questions about unused columns that would change the result if they meant what they seem to."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from reachlab.models.data.columns.cells import labels, rarer_label, words_in
from reachlab.models.data.columns.names import coordinates_among, hand_rank, is_perturbed, mentions, role_by_name
from reachlab.models.data.columns.roles import Columns, measure_one_person, participants_among
from reachlab.models.data.columns.table import Table, like_angles
from reachlab.models.data.lanes import ANGLE, CLAMPED, FEEDBACK, FULL, UNSEEN
from reachlab.models.data.questions import Question, about_column, giving
from reachlab.models.data.reading import trial_numbers
from reachlab.models.data.reading.conditions import DIRECTIONS, directions_in, feedback_named, unrotated, wrong_signs
from reachlab.models.data.reading.evidence import UNUSUAL_CURSOR, feedback_marked_by, late_start, marks_wild_reaches
from reachlab.models.data.reading.layout import Layout
from reachlab.models.data.reading.value_checks import bad_reaches
from reachlab.models.errors import InputError, quoted
from reachlab.models.fields import Array

_MARKS = {CLAMPED: "clamp", UNSEEN: "hidden"}
"""The role of a column that marks each of these."""
_MEANINGS = {"feedback": "0 means hidden", "hidden": "1 means hidden", "clamp": "1 marks a clamp"}
_BAD = re.compile(r"outl|excl|invalid|reject|bad|remov|discard|drop|omit|art[ie]fact|abort", re.IGNORECASE)
_GOOD = re.compile(r"valid|good|incl|keep|usable|accept|select|(?<![a-z])(ok|use)(?![a-z])", re.IGNORECASE)
_SIGNS = re.compile(r"dir|sign|cw|counter|flip|mirror|^cb$", re.IGNORECASE)
_ANSWERS = 8
"""How many columns are offered for one role."""


def missing_hand_error(table: Table, roles: Mapping[str, str], unused: Sequence[str]) -> InputError:
    """The error for a table with no column of hand angles. It offers the columns that might hold them."""
    if name := next((name for name, role in roles.items() if role == "aim_report"), None):
        doubt = f"column {quoted(name)} holds aim reports, which are read together with the file of reaches"
        return Question(doubt, [giving(name, "hand", "look at them alone, in place of the hand")])
    rotation = next((table.values(name) for name, role in roles.items() if role == "rotation"), None)

    def likeness(name: str) -> tuple[bool, bool, float]:
        values = table.values(name)
        opposed = 0.0 if rotation is None else -pd.Series(values).corr(pd.Series(rotation + 1e-9 * values))
        return not mentions(name, "other"), like_angles(values), np.nan_to_num(opposed)

    measures = sorted((name for name in unused if table.kind(name) == "measure"), key=likeness, reverse=True)
    positions = [name for name in coordinates_among(table.names) if name in measures]
    measures = [name for name in measures if name not in positions]
    if positions and all(mentions(name, "other") or not like_angles(table.values(name)) for name in measures):
        return InputError(
            f"the file holds positions ({', '.join(positions)}) and no hand angles; add a column with each reach's"
            " direction from its start, in degrees, which is atan2(y, x), and keep one row for each reach"
        )
    if not measures:
        listed = ", ".join(table.names)
        return Question(f"none of the columns ({listed}) holds hand angles", role="hand")
    answers = [giving(name, "hand", "it holds the hand angles") for name in measures[:_ANSWERS]]
    return Question("no column has a name for hand angles", answers, role="hand")


def ask_about_wide_columns(table: Table, measured: Sequence[str], unused: Sequence[str]) -> None:
    """Asks which columns are participants, if that is unclear in a table with no participant column."""
    if len(measured) > 1 and not table.hints and measure_one_person(table, list(measured)):
        answers = [giving(name, "hand", "it holds the hand angles") for name in measured[:_ANSWERS]]
        both = " and ".join(map(quoted, measured[:2]))
        raise Question(f"{both} look like measures of one person's reaches, and not like participants", answers)
    if any(map(hand_rank, measured)):
        return
    initials = re.compile(r"[A-Z]{2,3}").fullmatch
    for name in unused if len(measured) > 1 and all(map(initials, measured)) else ():
        if initials(name) and table.kind(name) == "measure" and like_angles(table.values(name)):
            raise about_column("may be a participant's initials", name, {"hand": "it holds their hand angles"})
    nameless = [name for name in unused if role_by_name(name) is None]
    if len(measured) > 1 and nameless:
        alike = participants_among(table, [*measured, *nameless], by_values=False)
        if odd := [name for name in nameless if name in alike]:
            ways = {"ignore": "do not use the column", "hand": "it is a participant too"}
            raise about_column("holds values unlike the other participants' hand angles", odd[0], ways)


def ask_about_long_columns(table: Table, unused: Sequence[str], columns: Columns) -> None:
    """Asks about an unused column of a long table that seems to mark participants, groups, days or blocks."""
    person = labels(columns["participant"])[0] if unused and "participant" in columns else None
    for name in unused:
        if table.kind(name) in ("measure", "counter", "empty") and not mentions(name, "person"):
            continue
        codes, texts = labels(table.frame[name])
        if len(texts) < 2 or len(texts) > len(codes) / 2:
            continue
        part = codes + 1 if person is None else person * (len(texts) + 1) + codes + 1
        parts = len(pd.unique(part))
        divides_people = person is not None and parts == person.max() + 1
        if person is None and mentions(name, "person") and not mentions(name, "stage", "other", "group", "session"):
            raise about_column("may say whose reach each row is", name, {"participant": "it names participants"})
        is_grouping = re.search(r"cond|group|cohort", name, re.IGNORECASE) or (
            mentions(name, "group") and table.kind(name) == "words"
        )
        if divides_people and "group" not in columns and is_grouping:
            raise about_column("divides the participants", name, {"group": "it names their groups"})
        if person is not None and not divides_people and "day" not in columns and mentions(name, "session"):
            raise about_column("may mark day breaks", name, {"day": "each change is a new day"})
        # Where trial numbers repeat, they are asked about; where they run on in one participant, nothing is lost.
        if divides_people or codes.min() < 0 or mentions(name, "stage") or ("trial" in columns and person is not None):
            continue
        in_runs = np.count_nonzero(np.diff(part)) < parts
        in_turns = (
            person is None and table.kind(name) == "words" and (codes[len(texts) :] == codes[: -len(texts)]).all()
        )
        if (in_runs or in_turns) and len(part) >= 5 * parts and trial_numbers.are_whole_sessions(part, columns):
            roles = trial_numbers.roles_for(name, whole=True, has_people=person is not None)
            ways = {role: meaning for role, meaning in roles.items() if role != "block" or "trial" in columns}
            raise about_column("has a whole schedule of trials for each of its values", name, ways)


def ask_about_exclusions(table: Table, unused: Sequence[str]) -> None:
    """Asks about an unused column whose name or crosses seem to mark the bad reaches, or the good ones."""
    for name in (name for name in unused if table.kind(name) in ("words", "flag")):
        crosses = words_in(table.frame[name]) in ({"x"}, {"*"})
        role = "excluded" if _BAD.search(name) else "valid" if _GOOD.search(name) else "excluded" if crosses else None
        if role and 0 < (count := bad_reaches(table.frame[name], role).sum()) < len(table.frame):
            doubt = f"may mark the {'bad' if role == 'excluded' else 'good'} reaches"
            raise about_column(doubt, name, {role: f"drop the {count:,} that it rules out"})


def ask_about_the_rotation(table: Table, unused: Sequence[str]) -> None:
    """Asks whether an unused column holds the rotation, if it has 0° and a few other angles."""
    named = [name for name in unused if re.search(r"rot|pert|shift|offset|vmr", name, re.IGNORECASE)]
    for name in (*named, *unused):
        if table.kind(name) == "setting" and not mentions(name, "stage", "session", "other", "person"):
            values = table.values(name)[np.isfinite(table.values(name))]
            in_blocks = name in named or (np.diff(values) != 0).mean() < 0.3
            if in_blocks and 0 in values and np.abs(values).max() <= 360 and (np.diff(np.unique(values)) != 1).any():
                raise about_column("may hold the rotation", name, {"rotation": "it is the cursor's rotation"})


def ask_about_phases(table: Table, unused: Sequence[str], conditions: Array) -> None:
    """Asks about an unused column that says when the rotation was off, if the rotation is never 0°."""
    if not conditions[:, ANGLE].all():
        return
    for name in unused:
        is_switch = table.kind(name) == "flag" and is_perturbed(name)
        if (is_switch or table.kind(name) == "words") and 0 < unrotated(table.frame[name]).mean() < 1:
            doubt = "marks trials without a rotation, though the rotation is never 0"
            raise about_column(doubt, name, {"rotated": "the rotation was off on those trials"})


def ask_about_the_start(
    columns: Columns, chosen: Mapping[str, str], layout: Layout, conditions: Array, hand: Array
) -> None:
    """Asks about a rotation that is never 0°, if the hand stays still at first as it would in a baseline."""
    name = str(columns["rotation"].name) if "rotation" in columns else None
    if name is None or name.casefold() in map(str.casefold, chosen) or not conditions[:, ANGLE].all():
        return
    is_one_size = len(np.unique(np.abs(conditions[:, ANGLE]))) == 1
    if is_one_size and (conditions[:, FEEDBACK] == FULL).any() and (trials := late_start(layout, conditions, hand)):
        doubt = f"gives a rotation on every trial, but nobody adapts for the first {trials:,} or so"
        ways = {"ignore": "it gives only the size; take the schedule from a study", "rotation": "it was always on"}
        raise about_column(doubt, name, ways)


def ask_about_feedback(table: Table, unused: Sequence[str], columns: Columns, conditions: Array) -> None:
    """Asks about an unused column that says "no cursor" or "clamp" on rows that would count as full feedback."""
    full = conditions[:, FEEDBACK] == FULL
    for name in unused:
        if table.kind(name) == "words":
            codes, texts = labels(table.frame[name])
            for text in (texts[code] for code in pd.unique(codes[full]) if code >= 0):
                if (code := feedback_named(text)) is not None:
                    ways = {_MARKS[code] if "feedback" in columns else "feedback": "go by this column"}
                    raise about_column(f"says {quoted(text)} on rows that would count as full feedback", name, ways)
        if table.kind(name) not in ("flag", "setting"):
            continue
        there, code = table.values(name)[full], feedback_named(name)
        if (
            code is not None
            and (np.nan_to_num(there) != 0).any()
            and (table.kind(name) == "flag" or _MARKS[code] == "clamp")
        ):
            raise about_column("may mark trials without full feedback", name, {_MARKS[code]: "it marks them"})
        mixed = table.kind(name) == "flag" and (there == 0).any() and (there == 1).any()
        if code is None and mixed and re.search(r"feedb|fb|curs|vis", name, re.IGNORECASE):
            raise about_column("may say when the cursor was seen", name, {"feedback": _MEANINGS["feedback"]})


def ask_about_wild_reaches(table: Table, unused: Sequence[str], hand: Array) -> None:
    """Asks about an unused flag whose reaches lie far from their neighbours, since it may mark the bad ones."""
    for name in unused:
        if table.kind(name) != "flag" or mentions(name, "other", "stage"):
            continue
        for role, bad in (("excluded", table.values(name) == 1), ("valid", table.values(name) == 0)):
            if marks_wild_reaches(bad, hand[0]):
                ways = {role: f"drop the {bad.sum():,} that it rules out"}
                raise about_column("marks reaches that lie far from their neighbours", name, ways)


def ask_about_cursor_flags(table: Table, unused: Sequence[str], layout: Layout, conditions: Array, hand: Array) -> None:
    """Asks about an unused column of two values, if people learned under one of them as if they had no cursor."""
    for name in (name for name in unused if not mentions(name, "other", "stage")):
        if table.kind(name) == "flag":
            if roles := feedback_marked_by(table.values(name), layout, conditions, hand):
                raise about_column(UNUSUAL_CURSOR, name, {role: _MEANINGS[role] for role in roles})
        elif table.kind(name) in ("words", "setting") and (rarer := rarer_label(table.frame[name])):
            flag, label = rarer
            ways = {"hidden": f"{quoted(label)} means hidden"}
            if table.kind(name) == "words":  # numbers would be the clamp's angles
                ways["clamp"] = f"{quoted(label)} marks a clamp"
            if roles := [role for role in feedback_marked_by(flag, layout, conditions, hand) if role in ways]:
                raise about_column(UNUSUAL_CURSOR, name, {role: ways[role] for role in roles})


def ask_about_direction(table: Table, unused: Sequence[str], layout: Layout, conditions: Array) -> None:
    """Asks about an unused column that calls some rotations clockwise, if their signs do not."""
    for name in (name for name in unused if table.kind(name) in ("words", "flag", "setting")):
        texts = words_in(table.frame[name])
        signed = _SIGNS.search(name) and texts in ({"-1", "1"}, {"-1", "0", "1"}, {"-1"})
        flagged = re.search(r"cw", name, re.IGNORECASE) and len(texts) == 2 and table.kind(name) == "flag"
        says = signed or flagged or any(DIRECTIONS.get(text, 1) < 0 for text in texts)
        if says and wrong_signs(conditions[:, ANGLE], directions_in(table.frame[name]), layout).any():
            raise about_column("may give the rotations their sign", name, {"direction": "clockwise is negative"})


def ask_about_the_clamp(table: Table, columns: Columns, chosen: Mapping[str, str]) -> None:
    """Asks about a clamp size that is on every row, if no column says on which trials the clamp was on."""
    name = str(columns["clamp_size"].name) if "clamp_size" in columns else None
    if name is None or "clamp" in columns or name.casefold() in map(str.casefold, chosen):
        return
    named = "feedback" in columns and any(feedback_named(text) for text in labels(columns["feedback"])[1])
    if not named and np.nan_to_num(table.values(name)).all():
        doubt = "gives a clamp on every row, and no column says when it was on"
        raise about_column(doubt, name, {"clamp": "every trial with a cursor was clamped"})
