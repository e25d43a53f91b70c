"""What each column of a data file is taken for."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from reachlab.models.errors import InputError, explained, not_one_of, quoted
from reachlab.models.fields import one_of

if TYPE_CHECKING:
    from reachlab.models.data.tables import Table

ROLES = {
    "hand": "Hand angle in degrees, opposite in sign to the rotation",
    "participant": "Whose reach the row is",
    "group": "The participant's group",
    "trial": "The trial's number",
    "rotation": "The cursor's rotation in degrees; missing means a clamp at 0°",
    "direction": "CW or −1 where a rotation that has no sign was clockwise",
    "clamp": "1 where the cursor was clamped at the rotation, or else the clamp's angle",
    "feedback": "0 where the cursor was hidden; or full, none, clamp, flashes",
    "hidden": "1 where the cursor was hidden",
    "flashes": "Where the cursor was flashed, in cm",
    "effector": "wrist or arm",
    "day": "A change in it is a day break",
    "break": "Not 0 where a break came before the trial",
    "rest": "Minutes of rest before the trial",
    "excluded": "1 where the reach is to be left out",
    "valid": "0 where the reach is to be left out",
    "reach": "The name of a single reach in the study",
    "endpoint": "Where that reach ended, in cm",
    "ignore": "Not used",
}

_NAMES = {
    "hand": "hand handangle handtheta handang reachdev reachdeviation reachangle reachdirection handdeviation",
    "participant": "participant participantid participants subject subjectid subj subjid sub sn ppid pp pid id "
    "subjectnumber subjectno subnum",
    "group": "group groupname groupid grp",
    "trial": "trial trialno trialnum trialnumber trialnr trialindex trials tn step",
    "rotation": "rotation rot distortion perturbation pert rotationangle rotationsize ri schedule",
    "clamp": "clamp clamped isclamp isclamped clamptrial errorclamp clampi clampangle",
    "feedback": "feedback feedbacktype fb fbvisible fbi cursorvisible",
    "hidden": "nocursor nofeedback nofb",
    "flashes": "flashes",
    "effector": "effector limb",
    "day": "day",
    "break": "breakbefore break",
    "rest": "restminutes",
    "reach": "reach",
    "endpoint": "endpoint",
    "ignore": "target targetangle ti block cycle phase epoch session condition time rt mt index x n "
    "mean average avg median sd std se sem total simulated",
}
_ROLE_OF = {name: role for role, names in _NAMES.items() for name in names.split()}
_NOBODY = re.compile(
    r"mean|average|median|target|block|(?<![a-z])(avg|sd|std|stdev|se|sem|ci|time|velocity|speed)(?![a-z])", re.I
)
"""Words in the name of a wide table's column that tell that it is no participant's."""


def roles_of(table: "Table", chosen: Mapping[str, str]) -> dict[str, str]:
    """Each column's role: as the user chose, or else by its name."""
    known = {name: role_by_name(name) for name in table.names}
    by_case = {name.casefold(): name for name in table.names}
    for name, role in known.items():
        if role == "hand" and name in table.wordy:  # "left" or "right"
            known[name] = "ignore"
    picked = {}
    for typed, role in chosen.items():
        name = typed if typed in known else by_case.get(typed.strip().casefold(), "")
        if not name:
            raise not_one_of(typed, table.names[:40], ["columns"])
        with explained("columns", typed):
            picked[name] = one_of(role.strip().lower(), ROLES)

    taken = set((known | picked).values())
    long = "participant" in taken and bool(taken & {"trial", "rotation"})
    if not long and not {"hand", "endpoint"} & set(known.values()):
        known |= dict.fromkeys(_series(table, [name for name, role in known.items() if role is None]), "hand")
    # To choose a column for a role is to pass over the one that was guessed for it.
    displaced = set(picked.values()) - (set() if long else {"hand"})
    return {name: "ignore" if role is None or role in displaced else role for name, role in known.items()} | picked


def column_for(roles: Mapping[str, str], role: str) -> str | None:
    names = [name for name in roles if roles[name] == role]
    if len(names) > 1:
        both = " and ".join(map(quoted, names[:2]))
        raise InputError(f"{both} could each be the {role} column; choose one, as in --column {names[0]}={role}")
    return names[0] if names else None


def unchosen(roles: Mapping[str, str], chosen: Mapping[str, str]) -> list[str]:
    """The columns that are left out without the user having said so."""
    said = {name.strip().casefold() for name in chosen}
    return [name for name, role in roles.items() if role == "ignore" and name.casefold() not in said]


def role_by_name(name: str) -> str | None:
    """A name counts without its case, punctuation, unit, or the number that set it apart from its twin."""
    bare = re.sub(r"\(.*\)|\[.*\]", "", name.casefold())
    return _ROLE_OF.get(re.sub(r"(?<=.)(degrees|deg|radians|rad|cm)$", "", re.sub(r"[\W_]", "", bare)))


def _series(table: "Table", unknown: list[str]) -> list[str]:
    """The columns of a wide table that hold hand angles. Among p1, p2 and p3, "gain" is not a participant."""
    numeric = [name for name in unknown if name not in table.wordy]
    named = [name for name in numeric if not re.fullmatch(r"column \d+", name)] or numeric
    numbered = [name for name in named if re.search(r"\d", name)]
    likely = numbered if 2 * len(numbered) > len(named) else named
    likely = [name for name in likely if not _NOBODY.search(name)] or likely
    measured = [name for name in likely if name not in table.whole]
    return measured if 4 * len(measured) >= 3 * len(likely) else likely
