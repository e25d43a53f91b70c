"""Guessing the role of each column of a table from its name and its values."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from reachlab.models.data.columns.names import (
    GENERAL_ROLES,
    ROLES,
    SHARED_ROLES,
    bare,
    coordinates_among,
    hand_rank,
    mentions,
    role_by_name,
)
from reachlab.models.data.columns.table import (
    DataTable,
    is_unnamed,
    labels,
    like_angles,
    same_reaches,
    seconds_in,
    words_among,
)
from reachlab.models.data.questions import Question, giving
from reachlab.models.errors import InputError, not_one_of, quoted

Columns = dict[str, pd.Series]
"""The column that has each role, such as columns["rotation"]."""

_OF_NUMBERS = ("hand", "trial", "clamp_size", "target", "aim_report", "probe", "rest", "interval", "endpoint")
_FEEDBACK_PAIR = re.compile(r"(online|endpoint|terminal)(fb|feedback)")
"""Two flags that together say whether the cursor was seen at all."""


def roles_of(table: DataTable, chosen: Mapping[str, str], strict: bool = True) -> dict[str, str]:
    """The role of each column: the one that the user chose, or else our guess.

    With `strict`, it is an error if the user named a column that the table lacks.
    """
    picked = _chosen_by_user(table, chosen, strict)
    guessed = {name: table.hints.get(name) or _guess(table, name) for name in table.names}
    pair = [name for name in table.names if _FEEDBACK_PAIR.fullmatch(bare(name)) and table.kind(name) == "flag"]
    if len(pair) > 1 and "feedback" not in guessed.values():
        guessed |= dict.fromkeys(pair, "feedback")
    guessed = _without_copies(table, guessed)

    roles = guessed | picked
    person = next((name for name, role in roles.items() if role == "participant"), None)
    is_long = bool(person and ({"trial", "rotation"} & set(roles.values()) or not table.frame[person].is_unique))
    hands = [name for name, role in guessed.items() if role == "hand"]
    is_wide = not is_long and _are_numbered(hands) and not measure_one_person(table, hands)
    if not hands and "endpoint" not in roles.values():
        unknown = [name for name, role in guessed.items() if role is None and picked.get(name, "hand") == "hand"]
        positions = coordinates_among(table.names)
        unknown = [name for name in unknown if name not in positions]
        hands = [] if is_long else participants_among(table, unknown)
        named = [name for name, role in picked.items() if role == "hand"]
        # To name one of these columns as the hand is to say that the others are not.
        is_wide = (
            len(hands) > 1
            and not measure_one_person(table, hands)
            and (_are_numbered(hands) or not {*named} & {*hands})
        )
        if not is_wide and (best := _best_named(table, unknown)):
            hands = best
        guessed |= dict.fromkeys(hands, "hand")

    # To choose a column for a role is to pass over the one that was guessed for it.
    displaced = set(picked.values()) - ({"hand"} if is_wide else set())
    return {name: "ignore" if role is None or role in displaced else role for name, role in guessed.items()} | picked


def roles_for(table: DataTable, name: str) -> list[str]:
    """The roles that a column's values allow."""
    barred = {*GENERAL_ROLES.values(), *(_OF_NUMBERS if table.is_wordy(name) else ())}
    return [role for role in ROLES if role not in barred]


def roles_in_part(table: DataTable, chosen: Mapping[str, str]) -> dict[str, str]:
    """The roles in one of several files or sheets, which need not have every column that the user named."""
    if (key := tuple(chosen.items())) not in table.known_roles:
        table.known_roles[key] = roles_of(table, chosen, strict=False)
    return table.known_roles[key]


def names_by_role(table: DataTable, chosen: Mapping[str, str]) -> dict[str, str]:
    """The name of the first column of each role, in one of several files or sheets."""
    return {role: name for name, role in reversed(roles_in_part(table, chosen).items())}


def column_for(roles: Mapping[str, str], role: str) -> str | None:
    """The name of the column with this role, if there is one. It asks if there are several."""
    names = [name for name in roles if roles[name] == role]
    if len(names) > 1:
        answers = [giving(name, role, "use this one") for name in names[:8]]
        raise Question(
            f"{' and '.join(map(quoted, names[:2]))} could each be the {role} column", answers, columns=names
        )
    return names[0] if names else None


def participants_among(table: DataTable, unknown: list[str], by_values: bool = True) -> list[str]:
    """The columns of a wide table that could each be a participant, such as p1, p2 and p3 but not "gain"."""
    numeric = [name for name in unknown if not table.is_wordy(name)]
    likely = [name for name in numeric if not is_unnamed(name)] or numeric
    numbered = [name for name in likely if re.search(r"\d", name)]
    is_series = 2 * len(numbered) > len(likely) and len({re.sub(r"\d", "", name) for name in numbered}) == 1
    if is_series and "rotation" in map(role_by_name, table.names) and table.kind(numbered[0]) == "measure":
        return numbered

    likely = [name for name in likely if table.kind(name) in ("measure", "empty")] or likely
    likely = [name for name in likely if re.search(r"\d", name)] if _are_numbered(likely) else likely
    # R calls participants X1 and X2, so numbered names are kept even if all of them seem to be about something else.
    for topic in ("other", "summary", "error"):
        rest = [name for name in likely if not (mentions(name, topic) or mentions(table.over.get(name, ""), topic))]
        likely = rest if rest or (topic == "other" and not _are_numbered(likely)) else likely
    measured = [name for name in likely if table.kind(name) == "measure"]
    if measured and _are_numbered(likely):
        return likely
    angles = [name for name in measured if like_angles(table.values(name))] if by_values else []
    return angles or measured or [name for name in likely if table.kind(name) in ("setting", "flag")]


def measure_one_person(table: DataTable, names: list[str]) -> bool:
    """Whether columns that would pass for participants are rather several measures of one person's reaches."""
    if _are_numbered(names) and not mentions(names[0], "angle", "hand", "error"):
        return False
    if not _are_numbered(names) and (len({*map(hand_rank, names)}) > 1 or any(map(role_by_name, names))):
        return True
    first = [table.values(name) for name in names[:8]]
    return any(same_reaches(one, other) for at, one in enumerate(first) for other in first[:at])


def _are_numbered(names: list[str]) -> bool:
    """Whether there are several names and most hold a number, as participants' names do."""
    return len(names) > 1 and 2 * sum(bool(re.search(r"\d", name)) for name in names) > len(names)


def _best_named(table: DataTable, unknown: list[str]) -> list[str]:
    """The measures whose names suit hand angles best, if any do."""
    ranks = {name: hand_rank(name) for name in unknown if hand_rank(name) and table.kind(name) == "measure"}
    return [name for name, rank in ranks.items() if rank == max(ranks.values())]


def _chosen_by_user(table: DataTable, chosen: Mapping[str, str], strict: bool) -> dict[str, str]:
    """The user's choices by the columns' own names. A matrix's name stands for all of its columns."""
    by_case = {name.casefold(): name for name in table.names} | {name: name for name in table.names}
    picked: dict[str, str] = {}
    for typed, role in chosen.items():
        key = typed.strip().casefold()
        names = [by_case[each] for each in (typed, key) if each in by_case][:1]
        names = names or [name for name in table.names if re.fullmatch(rf"{re.escape(key)} \d+", name.casefold())]
        if not names and strict:
            if key not in map(str.casefold, table.left_out):
                raise not_one_of(typed, table.names, ["columns"])
            if role != "ignore":
                raise InputError(f"{quoted(typed)} has a value neither for each trial nor for each participant")
        if strict and names and role in picked.values() and role not in SHARED_ROLES:
            raise InputError(f"only one column can be the {role}", ["columns", typed])
        picked |= dict.fromkeys(names, role)
    return picked


def _guess(table: DataTable, name: str) -> str | None:
    """The role that a column's name suggests, if its values allow it. None means that the role is still unknown."""
    role = role_by_name(name)
    if role in (None, "ignore", "trial", "day", "rest", "break", "clamp"):
        return role  # the values of these are checked when they are read
    kind = table.kind(name)
    match role:
        case "hand" if kind == "words" or (len(table.frame) > 20 and table.frame[name].nunique() in (1, 2)):
            return "ignore"  # left or right
        case "feedback" | "reach" if kind == "measure" and table.frame[name].nunique() > 3:
            return None  # the cursor's angle, or the reach's
        case "endpoint" if "reach" not in map(role_by_name, table.names) and "cm" not in name.lower():
            return None
        case "participant" if kind == "counter" and "rotation" in map(role_by_name, table.names):
            return "ignore" if table.frame[name].is_unique else role  # it numbers the rows
        case "direction":
            return role if _gives_signs(table, name) else None if kind == "measure" else "ignore"
        case "rotation" if kind == "flag" and [*map(role_by_name, table.names)].count("rotation") > 1:
            return "rotated" if table.frame[name].nunique() == 2 else role
        case "effector" if words_among(table.frame[name]) <= {"left", "right", "l", "r"}:
            return "ignore"
        case "target" if kind == "words" or _numbers_targets(table.values(name)):
            return "ignore"
        case "aim" if kind != "flag":
            return "aim_report" if kind in ("measure", "setting") else "ignore"
        case "aim_report" if kind in ("words", "flag"):
            return "ignore"
        case "channel" if kind != "flag":
            return "ignore"
        case "time" if not 0.5 <= usual_gap(table, name) <= 120:
            return "ignore"
        case "interval" if kind == "words" or not np.nanmin(table.values(name), initial=1) > 0:
            return "ignore"
        case "cue" if kind in ("measure", "counter") and table.frame[name].nunique() > 16:
            return "ignore"
    return role


def usual_gap(table: DataTable, name: str) -> float:
    """How much a column of times usually rises from row to row, in seconds if its name has a unit; NaN if it falls."""
    gaps = np.diff(seconds_in(table.frame[name].iloc[:500]))
    gaps = gaps[np.isfinite(gaps)]
    return float(np.median(gaps)) if len(gaps) and (gaps > 0).mean() > 0.85 else np.nan


def _gives_signs(table: DataTable, name: str) -> bool:
    """Whether a column says CW or CCW, or else is −1 and 1 under a name that can mean nothing else."""
    texts = words_among(table.frame[name])
    if any(re.fullmatch(r"c?cw|(counter|anti)?.?clockwise", text) for text in texts):
        return table.kind(name) == "words" and len(texts) <= 3
    return bare(name) not in ("direction", "dir") and set(np.unique(np.nan_to_num(table.values(name)))) <= {-1, 0, 1}


def _numbers_targets(values: np.ndarray) -> bool:
    """Whether the values are 1, 2, 3 and so on, which name targets but are not their directions."""
    known = np.unique(values[np.isfinite(values)])
    return bool(len(known) and 0 < known[-1] <= max(len(known), 4) and known[0] >= 0 and not (known % 1).any())


def _without_copies(table: DataTable, guessed: dict[str, str | None]) -> dict[str, str | None]:
    """Ignores a column that repeats another, as id may repeat SN, and any second target, cue or block."""
    firsts: dict[str, str] = {}
    for name, role in guessed.items():
        if role in (None, "ignore", "hand") or name in table.hints or firsts.setdefault(role, name) == name:
            continue
        pair = [table.frame[each] for each in (firsts[role], name)]
        if role in ("participant", "group"):
            same = np.array_equal(*(pd.factorize(labels(column)[0])[0] for column in pair))
        else:
            equal = np.array_equal(table.values(firsts[role]), table.values(name), equal_nan=True)
            same = equal and not table.is_wordy(name)
        if same or role in ("target", "cue", "block", "time") or table.kind(name) == "empty":
            guessed[name] = "ignore"
    return guessed
