"""Making tables of a MATLAB or R file's variables. Each vector or matrix that fits the reaches is a column."""

import re
from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from reachlab.models.data.columns.names import hand_rank, role_by_name, shared_start
from reachlab.models.data.columns.table import Table, distinct, like_angles, listed, same_reaches, within_limits
from reachlab.models.data.formats.orientation import trials_in_rows
from reachlab.models.data.formats.text import NoTable
from reachlab.models.data.formats.variables import Struct, Variable
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import Question, giving

Scope = dict[str, Variable]
"""The arrays of one struct or table, or those at the top of the file."""

_OF_PEOPLE = ("participant", "group", "direction")
_OF_TRIALS = ("rotation", "trial", "block", "clamp", "feedback", "hidden", "target", "cue", "break")
_CHOSEN = 9
"""The rank of a variable that the user called the hand."""


def tables_in(file: Struct, reading: Reading) -> tuple[dict[str, Table], bool]:
    """A table for each set of reaches in the file, by name, and whether the sets are clearly groups."""
    said = {name.casefold(): role.lower() for name, role in reading.columns.items()}
    scopes = dict(_scopes(file, ""))
    ranks = {
        path: {name: _rank(name, each, said, reading.sheet) for name, each in scope.items()}
        for path, scope in scopes.items()
    }
    best = {path: max(own.values(), default=0) for path, own in ranks.items()}
    least = 2 if max(best.values()) >= 2 else 1
    holders = [path for path in scopes if best[path] >= least or _is_picked(path, reading.sheet, scopes[path])]
    if not holders:  # what is measured may be no angle
        ranks = {path: {name: int(each.is_measure) for name, each in scope.items()} for path, scope in scopes.items()}
        best = {path: max(own.values(), default=0) for path, own in ranks.items()}
        holders = [path for path in scopes if best[path]]
    if not holders:
        deep = [name for scope in scopes.values() for name, each in scope.items() if each.values.ndim > 2]
        aside = f"; {', '.join(deep)} cannot be read, having more than two dimensions or being no array" if deep else ""
        raise NoTable(f"the file holds no vector, matrix or table of measured numbers{aside}")

    tables, are_groups = {}, False
    for path in holders:
        scope = _with_shared_variables(path, scopes, holders)
        if headed := _with_headings(scope):
            tables[path or "variables"] = headed
            continue
        hands = [name for name, rank in ranks[path].items() if rank == best[path]]
        matrices = [name for name in hands if scope[name].values.ndim == 2]
        if not matrices:
            length = _commonest([scope[name].values.size for name in hands])
            tables[path or "variables"] = _of_vectors(scope, length)
            continue
        if len(matrices) > 1 and reading.sheet is None and _are_measures([scope[name] for name in matrices]):
            answers = [giving(name, "hand", "it holds the hand angles") for name in matrices]
            raise Question(f"{listed(matrices)} look like measures of the same reaches", answers, columns=matrices)
        stem = shared_start(matrices) if len(matrices) > 1 else ""
        for name in matrices:
            own = _variables_of_matrix(matrices, name, stem, scope)
            single = len(matrices) == 1 and path and name != reading.sheet
            tables[path if single else name] = _of_matrix(name, own, best[path] > 1, said, reading)
        are_groups = hand_rank(stem) > 2 and len(holders) == 1
    return tables, are_groups


def _scopes(struct: Struct, path: str) -> Iterator[tuple[str, Scope]]:
    yield path, {name: each for name, each in struct.items() if isinstance(each, Variable)}
    for name, each in struct.items():
        if isinstance(each, dict):
            yield from _scopes(each, name if not path or name.startswith(f"{path} ") else f"{path}.{name}")


def _rank(name: str, variable: Variable, said: Mapping[str, str], sheet: str | None) -> int:
    """How likely a variable is to hold the reaches: 0 if it cannot, 1 by its values alone, and more by its name."""
    role = said.get(name.casefold())
    if not variable.is_numeric or variable.values.ndim not in (1, 2) or role not in (None, "hand", "adaptation"):
        return 0
    if role or (name == sheet and variable.values.ndim == 2):
        return _CHOSEN
    if role_by_name(name) not in (None, "hand", "endpoint", "aim_report"):
        return 0
    if hand_rank(name):
        return 1 + hand_rank(name) if variable.is_measure or hand_rank(name) > 3 else 0
    if variable.values.ndim == 2:  # its columns may be different things
        return int(any(_like_reaches(column) for column in variable.values.T[:50]))
    return int(_like_reaches(variable.values))


def _like_reaches(values: np.ndarray) -> bool:
    return Variable(values).is_measure and like_angles(values)


def _is_picked(path: str, sheet: str | None, scope: Scope) -> bool:
    return path == sheet and any(each.values.ndim in (1, 2) for each in scope.values())


def _with_shared_variables(path: str, scopes: Mapping[str, Scope], holders: list[str]) -> Scope:
    """The variables of one struct of reaches, and those of structs without reaches, such as one of settings."""
    scope = dict(scopes[path])
    for other, variables in scopes.items():
        owner = max((each for each in holders if other.startswith(f"{each}.")), key=len, default=path)
        if other not in holders and owner == path:
            for name, each in variables.items():
                scope[f"{other or 'file'}.{name}" if name in scope else name] = each
    return scope


def _variables_of_matrix(matrices: list[str], name: str, stem: str, scope: Scope) -> Scope:
    """The variables that belong with one of several matrices, as rotation_young does with hand_young."""
    endings = {each: each.removeprefix(stem) for each in matrices} if stem else {}
    own = {}
    for key, variable in scope.items():
        owner = next((each for each, ending in endings.items() if ending and key.endswith(ending)), None)
        if key == name or (key not in matrices and owner is None):
            own[key] = variable
        elif key not in matrices and owner == name:
            own[key.removesuffix(endings[name]).rstrip("_ ")] = variable
    return own


def _are_measures(matrices: list[Variable]) -> bool:
    """Whether any two of the matrices are measures of the same reaches."""
    pairs = combinations((each.values for each in matrices[:10]), 2)
    return any(one.shape == other.shape and same_reaches(one.ravel(), other.ravel()) for one, other in pairs)


def _commonest(lengths: list[int]) -> int:
    return max(lengths, key=lambda length: length * lengths.count(length))


def _with_headings(scope: Scope) -> Table | None:
    """The table of a matrix that has a list of its columns' names beside it, if there is one."""
    lists = {key: each.values for key, each in scope.items() if each.values.ndim == 1 and not each.is_numeric}
    for key, texts in lists.items():
        names = distinct([str(text) for text in texts])
        fitting = [name for name, each in scope.items() if each.values.shape[1:] == (len(names),)]
        if len(fitting) == 1 and max(map(hand_rank, names)) and {*map(role_by_name, names)} & {*_OF_TRIALS}:
            frame = pd.DataFrame(scope[fitting[0]].values, columns=names)
            return Table(frame, left_out=tuple(name for name in scope if name not in (key, *fitting)))
    return None


def _listed_trials(name: str, variable: Variable, trials: int) -> np.ndarray | None:
    """A flag for each trial, where a variable such as noFbTrials lists some by their numbers from 1."""
    numbers = variable.values
    if (
        not re.search(r"(trials|idx|ind(ex|ices))$", name, re.IGNORECASE)
        or numbers.ndim != 1
        or not variable.is_numeric
    ):
        return None
    flag = np.isin(np.arange(1, trials + 1), numbers)
    return flag.astype(float) if flag.sum() == len(numbers) and (np.diff(numbers) > 0).all() else None


def _of_vectors(scope: Scope, length: int) -> Table:
    """The table of the vectors that have this length."""
    fitting = {name: each.values for name, each in scope.items() if each.values.shape == (length,)}
    fitting |= {
        name: np.repeat(each.values, length) for name, each in scope.items() if _describes_one_person(name, each)
    }
    flags = {name: _listed_trials(name, each, length) for name, each in scope.items() if name not in fitting}
    fitting |= {name: flag for name, flag in flags.items() if flag is not None}
    within_limits(length, len(fitting))
    return Table(pd.DataFrame(fitting), left_out=tuple(name for name in scope if name not in fitting))


def _describes_one_person(name: str, variable: Variable) -> bool:
    return variable.values.ndim == 0 and role_by_name(name) in _OF_PEOPLE


def _of_matrix(name: str, scope: Scope, is_hand: bool, said: Mapping[str, str], reading: Reading) -> Table:
    """The table of one matrix of reaches: wide if only vectors of trials go with it, and otherwise long."""
    roles = {key: said.get(key.casefold(), role_by_name(key)) for key in scope}
    stored = scope[name].values.shape
    in_rows = _has_trials_in_rows(name, scope, roles, reading)
    trials, people = stored if in_rows else stored[::-1]

    matrices, of_trials, of_people = {}, {}, {}
    for key, each in scope.items():
        shape = each.values.shape
        if shape in (stored, stored[::-1]):
            matrices[key] = each.values if in_rows == (shape == stored) else each.values.T
        elif (_describes_one_person(key, each) and (people == 1 or roles[key] != "participant")) or (
            shape == (people,) and (people != trials or roles[key] in _OF_PEOPLE)
        ):
            of_people[key] = np.broadcast_to(each.values, people)
        elif shape == (trials,):
            of_trials[key] = each.values
        elif (flag := _listed_trials(key, each, trials)) is not None:
            of_trials[key] = flag
    left_out = tuple(key for key in scope if key not in matrices | of_trials | of_people)
    within_limits(trials * people, len(matrices))
    notes = () if scope[name].upright else (f"The matrix was read as {trials:,} trials of {people:,} participants.",)

    if len(matrices) == 1 and not of_people:
        within_limits(trials, people)
        each_own = {f"{name} {number}": column for number, column in enumerate(matrices[name].T, 1)}
        hints = dict.fromkeys(each_own, "hand") if is_hand else {}
        return Table(pd.DataFrame(of_trials | each_own), hints, left_out=left_out, notes=notes)

    within_limits(trials * people, len(scope) - len(left_out))
    # One value for a whole participant, such as the size of their rotation, is no schedule.
    hints = {key: "ignore" for key in of_people if roles[key] not in (None, *_OF_PEOPLE, "clamp_size")}
    hints[name] = "hand"
    if not any(roles[key] == "trial" for key in (*of_trials, *matrices)):
        of_trials = {"trial": np.arange(1, trials + 1)} | {key: of_trials[key] for key in of_trials if key != "trial"}
    if not any(roles[key] == "participant" for key in (*of_people, *matrices)):
        of_people, hints = {"participant": np.arange(1, people + 1)} | of_people, hints | {"participant": "participant"}
    columns = {key: np.repeat(values, trials) for key, values in of_people.items()}
    columns |= {key: np.tile(values, people) for key, values in of_trials.items()}
    columns |= {key: values.T.ravel() for key, values in matrices.items()}
    # Those who did fewer trials than others have nothing in any matrix from then on.
    filled = np.any([pd.notna(values) for values in matrices.values()], axis=0)
    begun = np.logical_or.accumulate(filled[::-1])[::-1].T.ravel()
    frame = pd.DataFrame(columns)[begun | (not scope[name].upright)].reset_index(drop=True)
    return Table(frame, hints, left_out=left_out, notes=notes)


def _has_trials_in_rows(name: str, scope: Scope, roles: Mapping[str, str | None], reading: Reading) -> bool:
    """Whether the matrix has a row for each trial: as the user said, as the vectors beside it say, or by its values."""
    if reading.trials_in or scope[name].upright:
        return scope[name].upright or reading.trials_in == "rows"
    rows, columns = scope[name].values.shape
    for deciding, side in ((_OF_TRIALS, rows), (_OF_PEOPLE, columns)):
        lengths = {each.values.size for key, each in scope.items() if each.values.ndim == 1 and roles[key] in deciding}
        if rows != columns and len(matching := lengths & {rows, columns}) == 1:
            return matching == {side}
    return trials_in_rows(f"the matrix {name}", scope[name].values)
