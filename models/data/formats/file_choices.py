"""Which of several files are read. None that could be a participant's is passed over unless the user says so."""

from collections.abc import Collection, Mapping
from fnmatch import fnmatchcase

from reachlab.models.data.columns.names import coordinates_among, hand_rank
from reachlab.models.data.columns.roles import names_by_role
from reachlab.models.data.columns.table import FEW_VALUES, Table, listed
from reachlab.models.data.formats.files import is_data, pattern_of, stem_of
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import Answer, Question, setting


def is_called(name: str, given: str) -> bool:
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
    said = (what for given, what in reading.files.items() if is_called(name, given))
    return reading.files.get(name) or next(said, None)


def for_files(names: Collection[str], what: str, meaning: str) -> Answer:
    """The answer that reads or ignores these files. Many are named by their patterns."""
    return setting("files", dict.fromkeys(names if len(names) <= FEW_VALUES else map(pattern_of, names), what), meaning)


def passed_over(tables: Mapping[str, Table], empty: Mapping[str, str], reading: Reading) -> list[str]:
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
        doubt = f"there are reaches in {listed(strays)} too, without a data file's ending"
        raise Question(doubt, ways[::-1] if are_copies else ways)
    patterns = {pattern_of(name) for name in tables}
    if lost := [name for name in empty if pattern_of(name) in patterns]:
        doubt = f"no reach is found in {listed(lost)}, named like the others ({empty[lost[0]].partition(';')[0]})"
        raise Question(doubt, [for_files(lost, "ignore", "go on without")])
    if max(ranks.values()) > 2 and (unlike := [name for name in unsaid if not ranks[name]]):
        ways = [for_files(unlike, "ignore", "leave out"), for_files(unlike, "read", "read with the others")]
        raise Question(f"no column of {listed(unlike)} is named for hand angles, as in the other files", ways)
    return paths
