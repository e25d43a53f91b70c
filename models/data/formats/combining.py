"""Combining several files or sheets into one table.

Tables of reaches are stacked. Those of another measure, a schedule or facts about participants are joined to them.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from reachlab.models.data.columns.cells import label_key
from reachlab.models.data.columns.names import are_numbered_afresh, bare, hand_rank, mentions, role_by_name
from reachlab.models.data.columns.roles import names_by_role, roles_in_part
from reachlab.models.data.columns.table import FEW_VALUES, Table, distinct, within_limits
from reachlab.models.data.formats import measure_files
from reachlab.models.data.formats.empty_rows import with_empty_rows
from reachlab.models.data.formats.file_names import origins_of
from reachlab.models.data.formats.file_order import in_order
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import Question, giving, setting
from reachlab.models.errors import InputError, quoted
from reachlab.models.numerals import counted

Chosen = Mapping[str, str]
"""The roles that the user gave to columns."""

_NEEDED = ("participant", "trial", "rotation", "feedback", "hand")
"""If one file has a column of such a role, all must, since empty cells in it would have a meaning."""
_KEYS = ("participant", "group", "day", "block", "trial")


def with_reaches(tables: Mapping[str, Table], reading: Reading) -> list[str]:
    """The names of the tables that hold reaches, and not another measure, a schedule or a row about each person."""
    measures = measure_files.measures_among(tables, reading)
    rest = [name for name in tables if name not in measures]
    return [name for name in rest if not _is_supplement(tables[name], reading.columns)] or rest or list(tables)


def alike(tables: Sequence[Table]) -> bool:
    """Whether they have the same columns, apart from the numbers in their names."""
    return len({frozenset(re.sub(r"\d", "", bare(name)) for name in table.names) for table in tables}) == 1


def combined(tables: Mapping[str, Table], what: str, reading: Reading) -> Table:
    """All the tables as one. A new column named `what`, "file" or "sheet", says where each row came from."""
    if len(tables) == 1:
        return next(iter(tables.values()))
    chosen, main = reading.columns, with_reaches(tables, reading)
    measure_files.ask_about_probes(main, what, reading)
    measures = {name: role for name, role in measure_files.measures_among(tables, reading).items() if name not in main}
    tables = {
        name: measure_files.long(each, measures.get(name, "hand"), name, chosen)
        if measures and (name in main or name in measures)
        else each
        for name, each in ((name, with_empty_rows(each, reading)) for name, each in tables.items())
    }
    kinds: dict[str | tuple[str, ...], dict[str, Table]] = {}
    for name in (name for name in tables if name not in main):
        kinds.setdefault(measures.get(name) or tables[name].names, {})[name] = tables[name]

    # Those of a kind are named as the reaches beside them are, unless one is alone, such as participants.tsv.
    folders = {name.rpartition("/")[0] for name in main}
    unnamed = {
        kind: [name for name in sides if len(sides) > 1 and "participant" not in names_by_role(sides[name], chosen)]
        for kind, sides in kinds.items()
    }
    beside = [name for names in unnamed.values() for name in names if name.rpartition("/")[0] in folders]
    origins = origins_of([*main, *beside], what)
    ordered, notes = in_order(origins.loc[main], tables, what, reading)
    table = _stacked(tables, ordered, what, chosen)
    table = replace(table, notes=(*table.notes, *notes))
    for kind, sides in kinds.items():
        own = origins_of(list(sides), what) if unnamed[kind] else pd.DataFrame(index=list(sides))
        own = origins.loc[list(sides)] if sides.keys() <= set(beside) else own
        table = _joined(table, _stacked(sides, own, what, chosen), list(sides), reading, str(kind))
    return table


def _is_supplement(table: Table, chosen: Chosen) -> bool:
    """Whether a table holds no reaches, but only a schedule or a row about each participant."""
    roles = roles_in_part(table, chosen)
    hands = [name for name, role in roles.items() if role == "hand"]
    said = {name.casefold() for name in chosen}
    if "endpoint" in roles.values() or any(hand_rank(name) > 2 or name.casefold() in said for name in hands):
        return False
    person = next((name for name, role in roles.items() if role == "participant"), None)
    if person and table.frame[person].is_unique:
        return True
    return not any(table.kind(name) == "measure" for name, role in roles.items() if role in ("hand", "ignore"))


def _stacked(tables: Mapping[str, Table], origins: pd.DataFrame, what: str, chosen: Chosen) -> Table:
    """The tables that `origins` lists, one below the other in its order, with columns for where each came from."""
    if len(origins) == 1:
        return tables[origins.index[0]]
    tables = {name: tables[name] for name in origins.index}
    frames, hints, is_wide = _aligned(tables, chosen)
    lengths = [len(frame) for frame in frames]
    within_limits(sum(lengths), len({name for frame in frames for name in frame}))
    frame = pd.concat(frames, ignore_index=True)
    added = {}
    for column, own in origins.items():
        if own.nunique() > 1:
            added[column] = f"{column} name" if column in frame else str(column)
            frame.insert(0, added[column], pd.Categorical(own).repeat(lengths))
    table = Table(
        frame,
        hints | {added[column]: "ignore" for column in added if role_by_name(str(column)) is None},
        {name: label for each in tables.values() for name, label in each.over.items()},
        tuple(dict.fromkeys(name for each in tables.values() for name in each.left_out)),
        tuple(dict.fromkeys(note for each in tables.values() for note in each.notes)),
    )
    roles = names_by_role(table, chosen)
    said = {name.casefold() for name in chosen}
    hints = dict(table.hints) | ({added["folder"]: "group"} if "folder" in added and "group" not in roles else {})
    if what in added and added[what] not in said:
        if "participant" not in roles and not is_wide:
            hints[added[what]] = "participant"
        elif "group" not in roles and "folder" not in added and _are_groups(table, added[what], roles, tables, chosen):
            hints[added[what]] = "group"
    return replace(table, hints=hints)


def _aligned(tables: Mapping[str, Table], chosen: Chosen) -> tuple[list[pd.DataFrame], dict[str, str], bool]:
    """The tables with one spelling for each column, the roles that their containers gave, and whether they are wide."""
    roles = {name: roles_in_part(table, chosen) for name, table in tables.items()}
    is_wide = any(list(own.values()).count("hand") > 1 for own in roles.values())
    spelling: dict[str, str] = {}
    hints: dict[str, str] = {}
    frames = []
    for name, table in tables.items():
        own = list(roles[name].values())
        names: dict[str, str] = {}
        for column, role in roles[name].items():
            only = role != "ignore" and own.count(role) == 1 and not (is_wide and role == "hand")
            spelt = spelling.setdefault(f"the {role}" if only else column.casefold(), column)
            names[column] = column if spelt in names.values() or spelt in table.names else spelt
        frames.append(table.frame.rename(columns=names))
        hints |= {names[column]: role for column, role in table.hints.items()}
        hints |= {names[column]: "hand" for column, role in roles[name].items() if role == "hand" and is_wide}
    for role in _NEEDED:
        having = [name for name in tables if role in roles[name].values()]
        if having and len(having) < len(tables):
            lacking = next(name for name in tables if name not in having)
            raise InputError(f"{having[0]} has a {role} column, but {lacking} has none; give them the same columns")
    return frames, hints, is_wide


def _are_groups(
    table: Table, origin: str, roles: Mapping[str, str], tables: Mapping[str, Table], chosen: Chosen
) -> bool:
    """Whether each table is a group's: it holds several participants, and none of another's."""
    if "participant" not in roles:
        heads = [
            name.casefold()
            for each in tables.values()
            for name, role in roles_in_part(each, chosen).items()
            if role == "hand" and name not in each.hints and not re.fullmatch(r"(column|row) \d+", name)
        ]
        if len(set(heads)) < len(heads):
            raise _same_people(tables, origin, roles, are_numbered_afresh(list(set(heads))))
        return True
    if table.hints.get(roles["participant"]):
        return True
    person, people = table.labels(roles["participant"])
    pairs = pd.DataFrame({"origin": table.frame[origin], "person": person}).drop_duplicates()
    if pairs["person"].is_unique:
        return not pairs["origin"].is_unique
    keys = [name for role, name in roles.items() if role in _KEYS]
    repeated = "trial" in roles and table.frame.duplicated(keys).mean() > 0.1
    if repeated and not mentions(origin, "session"):
        raise _same_people(tables, origin, roles, are_numbered_afresh(people))
    return False


def _same_people(tables: Mapping[str, Table], origin: str, roles: Mapping[str, str], afresh: bool) -> Question:
    """Asks about tables that have the same names of participants. Plain numbers may have been given `afresh`."""
    rotation = roles.get("rotation", "")
    names = sorted(tables, key=lambda name: rotation in tables[name].names and not tables[name].values(rotation).any())
    groups = giving(origin, "group", "they are groups of different people")
    answers = [setting("sheet", name, "read only these reaches") for name in names[:FEW_VALUES]]
    answers = [groups, *answers] if afresh else [*answers, groups]
    if "participant" in roles and all(
        each.frame[roles["participant"]].nunique() == 1
        for each in tables.values()
        if roles["participant"] in each.names
    ):
        answers.insert(0, giving(origin, "participant", "each is another participant's"))
    answers += [giving(origin, "day", "they are days, in this order"), giving(origin, "block", "they are blocks")]
    if len(names) == 2:
        answers += [setting("probes", name, "it holds probes without a cursor or aiming") for name in names[::-1]]
        answers += [setting("aims", name, "it holds aim reports") for name in names[::-1]]
    doubt = f"both {' and '.join(names[:2])} hold the same trials of participants with the same names"
    return Question(doubt, answers, columns=[origin])


def _joined(table: Table, side: Table, names: list[str], reading: Reading, kind: str) -> Table:
    """The table with the columns that `side` adds, matched by participant and trial. A measure adds only itself."""
    chosen, is_measure = reading.columns, kind in measure_files.ROLES.values()
    own, other = names_by_role(table, chosen), names_by_role(side, chosen)
    keys = [role for role in _KEYS if role in own and role in other]
    known = {bare(name) for name in table.names}
    new = [
        name
        for name, role in roles_in_part(side, chosen).items()
        if bare(name) not in known and (role not in own or role in ("ignore", "hand")) and role not in keys
    ]
    ours, theirs = (_row_keys(each, [roles[role] for role in keys]) for each, roles in ((table, own), (side, other)))
    if is_measure:
        new, trials = [other[kind]], measure_files.trials_to_match(table, side, names[0], kind, reading)
        if trials is not None:
            keys = [*(role for role in keys if role in ("participant", "group")), "trial"]
            ours, theirs = [*ours[: len(keys) - 1], trials[0]], [*theirs[: len(keys) - 1], trials[1]]
    rows = pd.MultiIndex.from_arrays(theirs) if keys else None
    found = rows.get_indexer(pd.MultiIndex.from_arrays(ours)) if rows is not None and rows.is_unique else None
    if found is None or not new or (found < 0).all():
        if is_measure:
            what = f"{kind.replace('_', ' ')}s"
            raise InputError(f"the {what} in {names[0]} cannot be matched with the reaches by participant and trial")
        return table.noting("Tables not used, as they add nothing to the reaches", names)

    added = side.frame[new].reset_index(drop=True).reindex(found).reset_index(drop=True)
    added.columns = pd.Index(distinct([*table.names, *new])[len(table.names) :])
    source = names[0].rpartition("/")[2]
    note = f"Columns were matched by {' and '.join(keys)}: {', '.join(map(quoted, added))} from {source}."
    lost = len(side.frame) - len(np.unique(found[found >= 0]))
    notes = [note, f"Rows that match no reach were left out ({counted(lost, 'row')}): in {source}."] if lost else [note]
    hints = {name: role for name, role in roles_in_part(table, chosen).items() if role == "hand" and name not in chosen}
    hints |= {name: "ignore" for name in new if role_by_name(name) is None}
    if is_measure:
        hints |= ({own[kind]: "ignore"} if kind in own else {}) | {added.columns[0]: kind}
    frame = pd.concat([table.frame, added], axis=1)
    return replace(table, frame=frame, hints={**table.hints, **hints}, notes=(*table.notes, *notes))


def _row_keys(table: Table, names: list[str]) -> list[np.ndarray]:
    """Each row's labels in these columns, without case or leading zeros."""
    levels = []
    for name in names:
        codes, texts = table.labels(name)
        levels.append(np.array([*(label_key(text).lstrip("0") for text in texts), "\0"], object)[codes])
    return levels
