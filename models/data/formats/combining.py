"""Combining several files or sheets into one table.

Tables of reaches are stacked. Their names may say whose they are, in which group, and which part of the session, and a
participant's parts are put in the order in which they were run. Tables of another measure, of a schedule or of facts
about participants are joined to them.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise, permutations

import numpy as np
import pandas as pd

from reachlab.models.data.columns.names import (
    are_numbered_afresh,
    bare,
    hand_rank,
    in_running_order,
    mentions,
    role_by_name,
    shared_start,
)
from reachlab.models.data.columns.roles import names_by_role, roles_in_part
from reachlab.models.data.columns.table import FEW_VALUES, DataTable, distinct, label_key, within_limits
from reachlab.models.data.formats import file_choices
from reachlab.models.data.formats.empty_rows import with_empty_rows
from reachlab.models.data.formats.files import stem_of
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import Question, giving, setting
from reachlab.models.errors import InputError, quoted
from reachlab.models.numerals import counted

Chosen = Mapping[str, str]
"""The roles that the user gave to columns."""

_NEEDED = ("participant", "trial", "rotation", "feedback", "hand")
"""If one file has a column of such a role, all must, since empty cells in it would have a meaning."""
_KEYS = ("participant", "group", "day", "block", "trial")

Labels = dict[str, Sequence[str]]
"""By the name of a column, its label for each table."""

_STAGE = re.compile(
    r"(?:[\W_]*(?<![a-z])(day|session|sess?|block|blk|run|part|phase|set)|(?<=\d)[-_ ]?(b))[\W_]?(\d+)", re.IGNORECASE
)
_STAGE_COLUMNS = {"day": "day", "session": "session", "sess": "session", "ses": "session"}
_TAIL = re.compile(r"(.*?)(?:[-_ ]([^\W\d_]+\d*|\d+))?")

_Parts = dict[str, DataTable]
"""One participant's tables, by the names of their parts."""

_MAX_TRIED = 7
"""Of more parts than this, there are too many orders to try."""
_PEOPLE, _ANSWERS = 20, 6
_EDGE = 3
"""How many reaches tell where the hand was as a part began or ended."""


def with_reaches(tables: Mapping[str, DataTable], reading: Reading) -> list[str]:
    """The names of the tables that hold reaches, and not another measure, a schedule or a row about each person."""
    measures = file_choices.measures_among(tables, reading)
    rest = [name for name in tables if name not in measures]
    return [name for name in rest if not _is_supplement(tables[name], reading.columns)] or rest or list(tables)


def alike(tables: Sequence[DataTable]) -> bool:
    """Whether they have the same columns, apart from the numbers in their names."""
    return len({frozenset(re.sub(r"\d", "", bare(name)) for name in table.names) for table in tables}) == 1


def combined(tables: Mapping[str, DataTable], what: str, reading: Reading) -> DataTable:
    """All the tables as one. A new column named `what`, "file" or "sheet", says where each row came from."""
    if len(tables) == 1:
        return next(iter(tables.values()))
    chosen, main = reading.columns, with_reaches(tables, reading)
    file_choices.ask_about_probes(main, what, reading)
    measures = {name: role for name, role in file_choices.measures_among(tables, reading).items() if name not in main}
    tables = {
        name: file_choices.long(each, measures.get(name, "hand"), name, chosen)
        if measures and (name in main or name in measures)
        else each
        for name, each in ((name, with_empty_rows(each, reading)) for name, each in tables.items())
    }
    kinds: dict[str | tuple[str, ...], dict[str, DataTable]] = {}
    for name in (name for name in tables if name not in main):
        kinds.setdefault(measures.get(name) or tables[name].names, {})[name] = tables[name]

    # Those of a kind are named as the reaches beside them are, unless one is alone, such as participants.tsv.
    folders = {name.rpartition("/")[0] for name in main}
    unnamed = {
        kind: [name for name in sides if len(sides) > 1 and "participant" not in names_by_role(sides[name], chosen)]
        for kind, sides in kinds.items()
    }
    beside = [name for names in unnamed.values() for name in names if name.rpartition("/")[0] in folders]
    origins = _origins_of([*main, *beside], what)
    ordered, notes = _in_running_order(origins.loc[main], tables, what, reading)
    table = _stacked(tables, ordered, what, chosen)
    table = replace(table, notes=(*table.notes, *notes))
    for kind, sides in kinds.items():
        own = _origins_of(list(sides), what) if unnamed[kind] else pd.DataFrame(index=list(sides))
        own = origins.loc[list(sides)] if sides.keys() <= set(beside) else own
        table = _joined(table, _stacked(sides, own, what, chosen), list(sides), reading, str(kind))
    return table


def _is_supplement(table: DataTable, chosen: Chosen) -> bool:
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


def _stacked(tables: Mapping[str, DataTable], origins: pd.DataFrame, what: str, chosen: Chosen) -> DataTable:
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
    table = DataTable(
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


def _aligned(tables: Mapping[str, DataTable], chosen: Chosen) -> tuple[list[pd.DataFrame], dict[str, str], bool]:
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
    table: DataTable, origin: str, roles: Mapping[str, str], tables: Mapping[str, DataTable], chosen: Chosen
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


def _same_people(tables: Mapping[str, DataTable], origin: str, roles: Mapping[str, str], afresh: bool) -> Question:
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


def _joined(table: DataTable, side: DataTable, names: list[str], reading: Reading, kind: str) -> DataTable:
    """The table with the columns that `side` adds, matched by participant and trial. A measure adds only itself."""
    chosen, is_measure = reading.columns, kind in file_choices.ROLES.values()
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
        new, trials = [other[kind]], file_choices.trials_to_match(table, side, names[0], kind, reading)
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


def _row_keys(table: DataTable, names: list[str]) -> list[np.ndarray]:
    """Each row's labels in these columns, without case or leading zeros."""
    levels = []
    for name in names:
        codes, texts = table.labels(name)
        levels.append(np.array([*(label_key(text).lstrip("0") for text in texts), "\0"], object)[codes])
    return levels


def _origins_of(names: Sequence[str], what: str) -> pd.DataFrame:
    """A row for each name, with its owner in the column `what`, and any folder, day, block or part that it shows."""
    paths = [stem_of(name) for name in names] if what == "file" else list(names)
    columns: Labels = {}
    stages = [found for path in paths if (found := _STAGE.search(path))]
    rests = [_STAGE.sub("", path, 1).strip("_- /") for path in paths]
    # B1 and B2 may be participants, unless several people have each.
    if len(stages) == len(paths) and len({found[3] for found in stages}) > 1 and (stages[0][1] or len(set(rests)) > 1):
        columns[_STAGE_COLUMNS.get((stages[0][1] or "").lower(), "block")] = [found[3] for found in stages]
        paths = rests
    return pd.DataFrame(columns | _labels(paths, what), index=list(names))


def _labels(paths: Sequence[str], what: str) -> Labels:
    """The owner, folder and part in each path. The comments give an example of each arrangement."""
    folders, stems = ([path.rpartition("/")[side] for path in paths] for side in (0, 2))
    levels = _levels(folders)
    if levels and _are_owners(folders, levels[-1], stems):
        if len(levels) != 2:  # P1/trials
            return {what: levels[0] if len(levels) == 1 else folders, "part": _without(stems, levels[-1])}
        if _are_parts(*levels) and len(set(folders)) > len(set(levels[0])):  # P1/pre/trials
            return {what: levels[0], "part": levels[1]}
        if len(set(folders)) == len(set(levels[0])):  # P1/2024-03-01/trials
            return {what: levels[0], "part": _without(stems, levels[0])}
        return {what: levels[1], "part": _without(stems, levels[1]), "folder": levels[0]}  # young/P1/trials
    if len(set(stems)) == 1:  # one participant's days
        return {what: folders}
    heads, tails = zip(*(_TAIL.fullmatch(stem).groups("") for stem in stems), strict=True)  # type: ignore[union-attr]
    is_one = len(set(heads)) == 1 and _names_a_person(heads[0]) and all(map(str.isalpha, tails))
    if is_one or (_are_parts(heads, tails) and 1 < len(set(heads)) < len(set(stems))):  # P1_early, P1_late
        return {what: heads, "part": tails, "folder": folders}
    if what == "sheet" and (hand_rank(stem := shared_start(stems)) > 2 or "." in stem):  # hand_young, data.young
        return {what: [each[len(re.sub(r"(?<=[\W_])[^\W_]+$", "", stem)) :] or each for each in stems]}
    if len(set(folders)) == len(set(stems)) == len(set(paths)):
        return {what: stems}
    return {what: stems, "folder": folders}


def _levels(folders: Sequence[str]) -> list[Sequence[str]]:
    """The folders level by level, without the levels that all share. Those of unequal depth are one level."""
    steps = [folder.split("/") for folder in folders]
    levels = zip(*steps, strict=True) if len({*map(len, steps)}) == 1 else [folders]
    return [level for level in levels if len(set(level)) > 1]


def _are_owners(folders: Sequence[str], names: Sequence[str], stems: Sequence[str]) -> bool:
    """Whether it is the folders, with these `names`, and not the files that are named after participants."""
    own = _without(stems, names)
    are_steps = all(re.match(r"\d+[\W_]?[^\W\d_]", stem) for stem in own)  # P1/2_training
    if len(set(own)) == 1 or (are_steps and all(map(_names_a_person, names))):
        return True
    is_alone, is_shared = len(set(folders)) == len(folders), len(set(own)) < len(own)
    return _are_numbered(names) and (
        (is_alone and own != stems) or ((is_alone or is_shared) and not _are_numbered(own))
    )


def _without(stems: Sequence[str], owners: Sequence[str]) -> Sequence[str]:
    """Each file's name without its folder's name in front, if all are like P1/P1_trials."""
    rests = [stem.removeprefix(owner) for stem, owner in zip(stems, owners, strict=True)]
    begin_so = all(rest != stem and not rest[:1].isalnum() for rest, stem in zip(rests, stems, strict=True))
    return [rest.strip("_- ") for rest in rests] if begin_so else stems


def _are_parts(owners: Sequence[str], parts: Sequence[str]) -> bool:
    """Whether these are participants and parts of their experiment, as in P1_2, and not groups and their members."""
    if not all(parts) or not _are_numbered(owners):
        return False
    if not _are_numbered(parts):
        return len(set(parts)) < len(parts) and not mentions(_letters(owners[0]), "group")
    return _names_a_person(owners[0])


def _names_a_person(name: str) -> bool:
    """Whether the name is like P1 or subject_03."""
    return _are_numbered([name]) and (_letters(name) in ("s", "p") or role_by_name(_letters(name)) == "participant")


def _letters(name: str) -> str:
    return re.sub(r"[\W_\d]", "", name).lower()


def _are_numbered(names: Sequence[str]) -> bool:
    return all(re.search(r"\d", name) for name in names)


def _in_running_order(
    origins: pd.DataFrame, tables: Mapping[str, DataTable], what: str, reading: Reading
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


def _span(table: DataTable, reading: Reading) -> list[tuple[float, ...]]:
    """The first and last of a table's day, block and trial, as far as it numbers them. Empty if it has no trials."""
    names = names_by_role(table, reading.columns)
    keys = pd.DataFrame({role: table.values(names[role]) for role in ("day", "block", "trial") if role in names})
    keys = keys.dropna(axis=1, how="all").dropna()
    if "trial" not in keys or keys.empty:
        return []
    return [tuple(row) for row in keys.sort_values(list(keys)).to_numpy()[[0, -1]]]


def _is_numbered_through(session: _Parts, reading: Reading) -> bool:
    """Whether the trial numbers run on from one part to the next, and so give the order."""
    spans = sorted(_span(table, reading) for table in session.values())
    return all(spans) and all(before[1] < after[0] for before, after in pairwise(spans))


def _question(parts: list[str], sessions: list[_Parts], what: str, reading: Reading) -> Question:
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


def _hand(table: DataTable, reading: Reading) -> np.ndarray:
    """The reaches in the table's first column of hand angles."""
    name = names_by_role(table, reading.columns).get("hand")
    values = np.empty(0) if name is None else table.values(name)
    return values[np.abs(values) <= 360]
