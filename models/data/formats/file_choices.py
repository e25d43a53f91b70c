"""Which of several files are read, and which hold a second measure: aim reports, or probes without a cursor.

None that could be a participant's is passed over unless the user says so.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

import numpy as np
import pandas as pd

from reachlab.models.data.columns.names import coordinates_among, hand_rank
from reachlab.models.data.columns.roles import names_by_role, roles_in_part
from reachlab.models.data.columns.table import FEW_VALUES, DataTable, distinct, names_listed
from reachlab.models.data.formats.files import is_data, pattern_of, stem_of
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import Answer, Question, giving, setting
from reachlab.models.fields import Array

ROLES = {"aims": "aim_report", "probes": "probe"}
"""The options that name such a file, and the role of what it holds."""
_AIMS = re.compile(r"report|(?<![a-z])aims?(?![a-z])", re.IGNORECASE)
"""Not "aiming", which may be a group."""
_PROBES = re.compile(r"no[\W_]?(cursor|feedback|fb)|probe", re.IGNORECASE)


def _is_called(name: str, given: str) -> bool:
    """Whether the user means this file, by a path that may be longer or shorter than its name, or by a pattern."""
    name, given = f"/{name}", "/" + given.replace("\\", "/").strip("/")
    return (
        stem_of(name) == given
        or name.endswith(given)
        or given.endswith(name)
        or ("*" in given and fnmatchcase(name, f"*{given}*"))
    )


def said_of(name: str, reading: Reading) -> str | None:
    """What the user said to do with a file: "read", "ignore" or nothing."""
    said = (what for given, what in reading.files.items() if _is_called(name, given))
    return reading.files.get(name) or next(said, None)


def for_files(names: Collection[str], what: str, meaning: str) -> Answer:
    """The answer that reads or ignores these files. Many are named by their patterns."""
    return setting("files", dict.fromkeys(names if len(names) <= FEW_VALUES else map(pattern_of, names), what), meaning)


def passed_over(tables: Mapping[str, DataTable], empty: Mapping[str, str], reading: Reading) -> list[str]:
    """Those of the tables that plainly hold no reaches. It asks about any other file that is unlike the rest.

    `empty` says, for each file in which no table was found, why not.
    """
    roles = {name: names_by_role(table, reading.columns) for name, table in tables.items()}
    chosen = {name.casefold() for name in reading.columns}
    hands = {name: own.get("hand", "") for name, own in roles.items()}
    ranks = {name: 4 if hand.casefold() in chosen else hand_rank(hand) for name, hand in hands.items()}
    paths = [
        name
        for name, table in tables.items()
        if ranks[name] < 2 and "rotation" not in roles[name] and coordinates_among(table.names)
    ]
    paths = paths if len(paths) < len(tables) else []
    unsaid = [name for name in tables if name not in paths and not said_of(name, reading)]

    stems = {stem_of(name) for name in tables if is_data(name)}
    if strays := [name for name in unsaid if stems and not is_data(name)]:
        ways = [for_files(strays, "read", "read with the others"), for_files(strays, "ignore", "leave out")]
        are_copies = all(stem_of(name) in stems for name in strays)
        doubt = f"there are reaches in {names_listed(strays)} too, without a data file's ending"
        raise Question(doubt, ways[::-1] if are_copies else ways)
    patterns = {pattern_of(name) for name in tables}
    if lost := [name for name in empty if pattern_of(name) in patterns]:
        doubt = f"no reach is found in {names_listed(lost)}, named like the others ({empty[lost[0]].partition(';')[0]})"
        raise Question(doubt, [for_files(lost, "ignore", "go on without")])
    if max(ranks.values()) > 2 and (unlike := [name for name in unsaid if not ranks[name]]):
        ways = [for_files(unlike, "ignore", "leave out"), for_files(unlike, "read", "read with the others")]
        raise Question(f"no column of {names_listed(unlike)} is named for hand angles, as in the other files", ways)
    return paths


def measures_among(tables: Mapping[str, DataTable], reading: Reading) -> dict[str, str]:
    """The role of what each such table holds: as the user says or, for aim reports, as its name or a column's does."""
    found: dict[str, str] = {}
    for option, role in ROLES.items():
        if given := getattr(reading, option):
            last = stem_of(given.replace("\\", "/").rstrip("/").rpartition("/")[2])
            named = [name for name in tables if _is_called(name, given)]
            found |= dict.fromkeys(named or (name for name in tables if last in stem_of(name).split("/")), role)
    chosen = {name.casefold() for name in reading.columns}
    for name, table in tables.items() if reading.aims is None else ():
        roles = names_by_role(table, reading.columns)
        hand = roles.get("hand", "")
        has_reaches = hand_rank(hand) > 2 or hand.casefold() in chosen
        if not has_reaches if "aim_report" in roles else hand and _AIMS.search(stem_of(name).rpartition("/")[2]):
            found.setdefault(name, "aim_report")
    return found


def ask_about_probes(names: Sequence[str], what: str, reading: Reading) -> None:
    """Asks about those tables of reaches that are named for having no cursor, if some others are not."""
    probes = {name: found[0] for name in names if (found := _PROBES.search(name))}
    is_said = (
        reading.probes or reading.sheet or reading.order or what in reading.columns or "read" in reading.files.values()
    )
    if is_said or not 0 < len(probes) < len(names):
        return
    first, others = next(iter(probes)), [name for name in names if name not in probes]
    given = first if len(probes) == 1 else f"*{probes[first]}*"
    answers = [setting("probes", given, "they are the same people's probes without aiming, one for each trial")]
    if len(others) == 1:
        answers.append(setting("sheet", others[0], "read only these reaches"))
    else:
        answers.append(for_files(probes, "ignore", "leave them out"))
    answers.append(for_files(probes, "read", "they are further trials, or other people's"))
    raise Question(f"the reaches in {names_listed(list(probes))} seem to have been made without a cursor", answers)


def long(table: DataTable, role: str, name: str, chosen: Mapping[str, str]) -> DataTable:
    """The table with a row for each participant and trial, and its values in one column of this role."""
    roles = roles_in_part(table, chosen)
    measured = [each for each in roles if roles[each] == role] or [each for each in roles if roles[each] == "hand"]
    person = next((each for each in roles if roles[each] == "participant"), None)
    if len(measured) == 1 or (measured and person and not table.frame[person].is_unique):
        if role == "hand" or roles[measured[0]] == role:
            return replace(table, hints={**table.hints, measured[0]: role}) if len(measured) == 1 else table
        frame = table.frame.drop(columns=measured).assign(**{role: table.frame[measured[0]]})
        return replace(table, frame=frame, hints={**table.hints, role: role})
    if not measured:
        if role == "hand":
            return table
        likely = [each for each in roles if roles[each] == "ignore" and table.kind(each) == "measure"]
        answers = [giving(each, role, "it holds them") for each in likely]
        raise Question(f"no column of {name} is named for {role.replace('_', ' ')}s", answers)

    rest = [each for each in table.names if each not in measured]
    heading, values = distinct([*rest, "trial" if person else "participant", role])[-2:]
    frame = table.frame.melt(rest, measured, heading, values)
    if person:  # a column for each trial
        frame[heading] = np.repeat(np.arange(1, len(measured) + 1), len(table.frame))
    elif all(each in table.over for each in measured) and 1 < len({*table.over.values()}) <= len(measured) / 2:
        frame["group"] = frame[heading].map(table.over)
    elif measured[0] in table.hints:  # a matrix, whose columns are named after it
        frame[heading] = np.repeat(np.arange(1, len(measured) + 1), len(table.frame))
    return replace(table, frame=frame, hints={values: role})


def trials_to_match(
    table: DataTable, side: DataTable, name: str, role: str, reading: Reading
) -> tuple[Array, Array] | None:
    """The trial of each row of the reaches and of the measure, or None where their own trial numbers say it.

    It asks where the measure begins, if it has more or fewer trials than the reaches and does not say which.
    """
    option = next(f"{option}_from" for option in ROLES if ROLES[option] == role)
    start = getattr(reading, option)
    own, other = (names_by_role(each, reading.columns) for each in (table, side))
    ours, theirs = _places(table, own), _places(side, other)
    if "trial" in other:
        numbers = side.values(other["trial"])
        first = np.nanmin(table.values(own["trial"])) if "trial" in own else min(np.nanmin(numbers), 1)
        is_count = np.array_equal(numbers - first, theirs)
        if "trial" in own and (not is_count or (start is None and ours.max() == theirs.max())):
            return None
        if not is_count:
            return ours, numbers - first
        if "trial" in own and "block" not in own:
            ours = table.values(own["trial"]) - first
    if start is None and (spare := int(np.nanmax(ours) - theirs.max())):
        starts = {1: "both begin together", spare + 1: "both end together"}
        if "rotation" in own and "rotation" in other:
            shifts = _agreeing(_first_person(table, own, ours), _first_person(side, other, theirs))
            starts = {shift + 1: "their rotations then agree" for shift in shifts[:1]} | {
                at: meaning for at, meaning in starts.items() if at - 1 not in shifts[:1]
            }
        doubt = f"{name} has {theirs.max() + 1:,.0f} trials, but the reaches have {np.nanmax(ours) + 1:,.0f}"
        answers = [setting(option, at, f"its first is on trial {at:,}; {meaning}") for at, meaning in starts.items()]
        raise Question(doubt, answers, templates=[setting(option, "TRIAL", "it begins on another")])
    return ours, theirs + (1 if start is None else start) - 1


def _places(table: DataTable, roles: Mapping[str, str]) -> Array:
    """For each row, how many of its participant's lie above it."""
    owners = [table.labels(roles[role])[0] for role in ("participant", "group") if role in roles]
    rows = pd.Series(np.zeros(len(table.frame)))
    return rows.groupby(owners or rows).cumcount().to_numpy(float)


def _first_person(table: DataTable, roles: Mapping[str, str], places: Array) -> Array:
    """The sizes of the rotations, on each trial of whoever did it first."""
    return np.abs(np.nan_to_num(table.values(roles["rotation"])[np.unique(places, return_index=True)[1]]))


def _agreeing(ours: Array, theirs: Array) -> list[int]:
    """The shifts at which the shorter of two schedules lies in the longer, if there are few."""
    sign, (short, long) = (1, (theirs, ours)) if len(theirs) < len(ours) else (-1, (ours, theirs))
    tried = range(min(len(long) - len(short), 1_000) + 1)
    shifts = [sign * at for at in tried if np.array_equal(long[at : at + len(short)], short)]
    return shifts if len(shifts) == 1 else []
