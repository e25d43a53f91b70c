"""Who the participants are: the column that tells them apart, their names and their groups."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from reachlab.models.data.columns.cells import labels
from reachlab.models.data.columns.names import are_numbered_afresh, mentions, shared_start
from reachlab.models.data.columns.roles import Columns
from reachlab.models.data.columns.table import Table, listed
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import Question, about_column, choice, giving
from reachlab.models.data.reading import trial_numbers
from reachlab.models.errors import InputError, quoted

Person = tuple[str, str]
"""A group, which may be empty, and a name."""

_PREFIXED = re.compile(r"([^\W\d]\D*?)[\W_]*\d+")


def ask_about_long_columns(table: Table, unused: Sequence[str], columns: Columns) -> None:
    """Asks about an unused column of a long table under which the rows are several participants' or sessions'."""
    person = labels(columns["participant"])[0] if unused and "participant" in columns else None
    if "trial" in columns and person is not None:  # any trial numbers that repeat are asked about
        return
    for name in unused:
        if table.kind(name) in ("measure", "counter", "empty") and not mentions(name, "person"):
            continue
        codes, texts = table.labels(name)
        if len(texts) < 2 or len(texts) > len(codes) / 2:
            continue
        if person is None and mentions(name, "person") and not mentions(name, "stage", "other", "group", "session"):
            raise about_column("may say whose reach each row is", name, {"participant": "it names participants"})
        part = codes + 1 if person is None else person * (len(texts) + 1) + codes + 1
        parts = len(pd.unique(part))
        if (person is not None and parts == person.max() + 1) or codes.min() < 0 or mentions(name, "stage"):
            continue
        in_runs = np.count_nonzero(np.diff(part)) < parts
        in_turns = (
            person is None and table.kind(name) == "words" and (codes[len(texts) :] == codes[: -len(texts)]).all()
        )
        if (in_runs or in_turns) and len(part) >= 5 * parts and trial_numbers.are_whole_sessions(part, columns):
            roles = trial_numbers.roles_for(name, whole=True, has_people=person is not None)
            ways = {role: meaning for role, meaning in roles.items() if role != "block" or "trial" in columns}
            raise about_column("has a whole schedule of trials for each of its values", name, ways)


def groups_over(table: Table, measured: Sequence[str], notes: list[str]) -> list[str]:
    """For each column of hand angles, its group, if headings that span several columns divide them."""
    over = [table.over.get(name, "") for name in measured]
    if not all(over) or not 1 < len(set(over)) <= len(over) / 2:
        return [""] * len(measured)
    notes.append("The headings above the participants' names were taken for their groups.")
    return over


def ask_about_shared_names(table: Table, people: Sequence[Person], column: str, reading: Reading) -> None:
    """Asks whether those who have one name in several groups are the same people. `column` names the groups.

    Plain numbers under a column that is called a group were given afresh in each.
    """
    shared = [name for name, count in Counter(name for _, name in people).items() if count > 1]
    if not shared or table.stated or column.casefold() in map(str.casefold, reading.columns):
        return
    afresh = are_numbered_afresh(shared)
    if afresh and (column not in table.hints or column == "sheet"):
        return
    apart = giving(column, "group", "they are different people")
    same = [giving(column, role, f"they are the same people, and it names their {role}s") for role in ("day", "block")]
    doubt = f"column {quoted(column)} has the same participants ({listed(shared, 3)}) in several groups"
    raise Question(doubt, [apart, *same] if afresh else [*same, apart], columns=[column])


def grouped_by_names(people: Sequence[Person], reading: Reading, are_files: bool, notes: list[str]) -> list[Person]:
    """The people, in the groups that their names begin with if the user says so. It asks about the names of files."""
    if reading.groups is None and are_files and (question := offer_of_groups(people)):
        raise question
    if reading.groups != "names":
        return list(people)
    if not (prefixes := _prefixes([name for _, name in people])):
        raise InputError("not every participant's name is a group's and then a number, as control_01 is", ["groups"])
    notes.append("The groups were taken from the participants' names.")
    return [(prefixes[name], name) for _, name in people]


def offer_of_groups(people: Sequence[Person]) -> Question | None:
    """The question whether names such as control_01 and patient_01 give groups, if there are none yet."""
    sizes = Counter(_prefixes([name for _, name in people]).values())
    if len({group for group, _ in people}) > 1 or len(sizes) < 2 or min(sizes.values()) < 2:
        return None
    ways = {"names": "those are their groups", "none": "all are one group"}
    return choice(f"the participants' names begin with {listed(list(sizes))}", "groups", ways)


def _prefixes(names: Sequence[str]) -> Mapping[str, str]:
    """What comes before the number in each name, less any words that all names share. Empty unless all have one."""
    shared = re.sub(r"[^\W_]+$", "", shared_start(names))
    found = {name: _PREFIXED.match(name[len(shared) :]) for name in names}
    whole = all(match and not name[len(shared) + match.end() :][:1].isalnum() for name, match in found.items())
    spelt: dict[str, str] = {}
    return {name: spelt.setdefault(at[1].casefold(), at[1]) for name, at in found.items() if at} if whole else {}
