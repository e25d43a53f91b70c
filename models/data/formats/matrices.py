"""Making tables of a MATLAB or R file's variables. Each vector or matrix that fits the reaches is a column.

The variables first become plain arrays. The last part decides whether a matrix, or a table of any format, has a row for
each trial or a column for each.
"""

import base64
import re
from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from reachlab.models.data.columns.names import hand_rank, mentions, role_by_name, shared_start
from reachlab.models.data.columns.table import (
    DataTable,
    distinct,
    kind_of,
    labels,
    like_angles,
    names_listed,
    same_reaches,
    within_limits,
)
from reachlab.models.data.formats.text import NoTable
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import Question, choice, giving
from reachlab.models.fields import Array

_Struct = dict[str, "_Variable | _Struct"]

_OF_PEOPLE = ("participant", "group", "direction")
_OF_TRIALS = ("rotation", "trial", "block", "clamp", "feedback", "hidden", "target", "cue", "break")
_CHOSEN = 9
"""The rank of a variable that the user called the hand."""

_CLEAR = 0.75
"""The values decide only if the `_roughness` along one side is under this share of that along the other."""


class _Variable(NamedTuple):
    values: np.ndarray
    """A scalar, a vector or a matrix, of floats or of texts. One of three dimensions stands for anything else."""
    upright: bool = False
    """Whether the matrix is known to have a column for each participant."""

    @property
    def is_numeric(self) -> bool:
        return self.values.dtype.kind == "f"

    @property
    def is_measure(self) -> bool:
        if not self.is_numeric or self.values.ndim not in (1, 2):
            return False
        return all(kind_of(self.values.ravel(order)) == "measure" for order in ("C", "F"))


_UNUSABLE = _Variable(np.empty((0, 0, 0)))


def variables_in(found: dict[str, Any]) -> _Struct:
    """The variables in a file, from the JSON that `binary_reader` printed for it."""
    return {name: _decoded(name, value) for name, value in found["fields"].items()}


def _decoded(name: str, found: Any) -> _Variable | _Struct:
    if found is None:
        return _UNUSABLE
    if isinstance(found, list):
        if all(isinstance(each, float | int | str) for each in found):
            return _Variable(np.array(found, object if any(isinstance(each, str) for each in found) else float))
        return _side_by_side(name, [_decoded(name, each) for each in found])
    if not isinstance(found, dict):
        return _Variable(np.array(found, object if isinstance(found, str) else float))
    if "fields" in found:
        return variables_in(found)
    values = np.frombuffer(base64.b64decode(found["numbers"])).reshape(found["shape"])
    return _Variable(values if values.size else np.array(np.nan))


def _side_by_side(name: str, items: list[_Variable | _Struct]) -> _Variable | _Struct:
    """The elements of a cell or a struct array as one variable: scalars make a vector, and vectors a matrix."""
    structs = [item for item in items if isinstance(item, dict)]
    if structs:
        if any(map(_holds_a_group, structs)):
            return {f"{name} {number}": item for number, item in enumerate(structs, 1)}
        if mentions(name, "stage", "session") and any(_length(item) > 1 for item in structs):
            return _end_to_end("day" if mentions(name, "session") else "block", structs)
        blank = _Variable(np.array(np.nan))
        fields = dict.fromkeys(key for item in structs for key in item)
        return {key: _side_by_side("", [item.get(key, blank) for item in structs]) for key in fields}

    arrays = [item.values for item in items if isinstance(item, _Variable)]
    dimensions = max(array.ndim for array in arrays)
    kind = float if all(array.dtype.kind == "f" for array in arrays) else object
    if dimensions == 0:
        return _Variable(np.array([array.item() for array in arrays], kind))
    if dimensions == 1:
        within_limits(max(array.size for array in arrays) * len(arrays), 1)
        matrix = np.full((max(array.size for array in arrays), len(arrays)), np.nan, kind)
        for column, array in enumerate(arrays):
            matrix[: array.size, column] = array
        return _Variable(matrix, upright=True)
    if dimensions == 2 and hand_rank(name) > 2:  # a matrix for each group
        return {f"{name} {number}": item for number, item in enumerate(items, 1)}
    return _UNUSABLE


def _holds_a_group(struct: _Struct) -> bool:
    """Whether a struct's reaches are a matrix, and so belong to several participants."""
    own = {name: each for name, each in struct.items() if isinstance(each, _Variable) and each.is_measure}
    best = max(map(hand_rank, own), default=0)
    return bool(own) and all(each.values.ndim == 2 for name, each in own.items() if hand_rank(name) == best)


def _length(struct: _Struct) -> int:
    vectors = {name: each for name, each in struct.items() if isinstance(each, _Variable) and each.values.ndim == 1}
    return len(vectors[max(vectors, key=hand_rank)].values) if vectors else 1


def _end_to_end(role: str, structs: list[_Struct]) -> _Struct:
    """One participant's blocks or days as vectors over all their trials."""
    lengths = [_length(struct) for struct in structs]
    joined: _Struct = {role: _Variable(np.repeat(np.arange(1.0, len(structs) + 1), lengths))}
    for key in structs[0]:
        parts = [each.values for struct in structs if isinstance(each := struct.get(key), _Variable)]
        if len(parts) == len(structs) and all(p.shape in ((), (n,)) for p, n in zip(parts, lengths, strict=True)):
            joined[key] = _Variable(
                np.concatenate([np.broadcast_to(p, n) for p, n in zip(parts, lengths, strict=True)])
            )
        else:
            joined[key] = _UNUSABLE
    return joined


_Scope = dict[str, _Variable]
"""The arrays of one struct or table, or those at the top of the file."""


def tables_in(file: _Struct, reading: Reading) -> tuple[dict[str, DataTable], bool]:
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
            raise Question(
                f"{names_listed(matrices)} look like measures of the same reaches", answers, columns=matrices
            )
        stem = shared_start(matrices) if len(matrices) > 1 else ""
        for name in matrices:
            own = _variables_of_matrix(matrices, name, stem, scope)
            single = len(matrices) == 1 and path and name != reading.sheet
            tables[path if single else name] = _of_matrix(name, own, best[path] > 1, said, reading)
        are_groups = hand_rank(stem) > 2 and len(holders) == 1
    return tables, are_groups


def _scopes(struct: _Struct, path: str) -> Iterator[tuple[str, _Scope]]:
    yield path, {name: each for name, each in struct.items() if isinstance(each, _Variable)}
    for name, each in struct.items():
        if isinstance(each, dict):
            yield from _scopes(each, name if not path or name.startswith(f"{path} ") else f"{path}.{name}")


def _rank(name: str, variable: _Variable, said: Mapping[str, str], sheet: str | None) -> int:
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
    return _Variable(values).is_measure and like_angles(values)


def _is_picked(path: str, sheet: str | None, scope: _Scope) -> bool:
    return path == sheet and any(each.values.ndim in (1, 2) for each in scope.values())


def _with_shared_variables(path: str, scopes: Mapping[str, _Scope], holders: list[str]) -> _Scope:
    """The variables of one struct of reaches, and those of structs without reaches, such as one of settings."""
    scope = dict(scopes[path])
    for other, variables in scopes.items():
        owner = max((each for each in holders if other.startswith(f"{each}.")), key=len, default=path)
        if other not in holders and owner == path:
            for name, each in variables.items():
                scope[f"{other or 'file'}.{name}" if name in scope else name] = each
    return scope


def _variables_of_matrix(matrices: list[str], name: str, stem: str, scope: _Scope) -> _Scope:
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


def _are_measures(matrices: list[_Variable]) -> bool:
    """Whether any two of the matrices are measures of the same reaches."""
    pairs = combinations((each.values for each in matrices[:10]), 2)
    return any(one.shape == other.shape and same_reaches(one.ravel(), other.ravel()) for one, other in pairs)


def _commonest(lengths: list[int]) -> int:
    return max(lengths, key=lambda length: length * lengths.count(length))


def _with_headings(scope: _Scope) -> DataTable | None:
    """The table of a matrix that has a list of its columns' names beside it, if there is one."""
    lists = {key: each.values for key, each in scope.items() if each.values.ndim == 1 and not each.is_numeric}
    for key, texts in lists.items():
        names = distinct([str(text) for text in texts])
        fitting = [name for name, each in scope.items() if each.values.shape[1:] == (len(names),)]
        if len(fitting) == 1 and max(map(hand_rank, names)) and {*map(role_by_name, names)} & {*_OF_TRIALS}:
            frame = pd.DataFrame(scope[fitting[0]].values, columns=names)
            return DataTable(frame, left_out=tuple(name for name in scope if name not in (key, *fitting)))
    return None


def _listed_trials(name: str, variable: _Variable, trials: int) -> np.ndarray | None:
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


def _of_vectors(scope: _Scope, length: int) -> DataTable:
    """The table of the vectors that have this length."""
    fitting = {name: each.values for name, each in scope.items() if each.values.shape == (length,)}
    fitting |= {
        name: np.repeat(each.values, length) for name, each in scope.items() if _describes_one_person(name, each)
    }
    flags = {name: _listed_trials(name, each, length) for name, each in scope.items() if name not in fitting}
    fitting |= {name: flag for name, flag in flags.items() if flag is not None}
    within_limits(length, len(fitting))
    return DataTable(pd.DataFrame(fitting), left_out=tuple(name for name in scope if name not in fitting))


def _describes_one_person(name: str, variable: _Variable) -> bool:
    return variable.values.ndim == 0 and role_by_name(name) in _OF_PEOPLE


def _of_matrix(name: str, scope: _Scope, is_hand: bool, said: Mapping[str, str], reading: Reading) -> DataTable:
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
        return DataTable(pd.DataFrame(of_trials | each_own), hints, left_out=left_out, notes=notes)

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
    return DataTable(frame, hints, left_out=left_out, notes=notes)


def _has_trials_in_rows(name: str, scope: _Scope, roles: Mapping[str, str | None], reading: Reading) -> bool:
    """Whether the matrix has a row for each trial: as the user said, as the vectors beside it say, or by its values."""
    if reading.trials_in or scope[name].upright:
        return scope[name].upright or reading.trials_in == "rows"
    rows, columns = scope[name].values.shape
    for deciding, side in ((_OF_TRIALS, rows), (_OF_PEOPLE, columns)):
        lengths = {each.values.size for key, each in scope.items() if each.values.ndim == 1 and roles[key] in deciding}
        if rows != columns and len(matching := lengths & {rows, columns}) == 1:
            return matching == {side}
    return _lies_in_rows(f"the matrix {name}", scope[name].values)


def _lies_in_rows(name: str, matrix: Array) -> bool:
    """Whether a matrix has a row for each trial, judged by its shape and its values. It asks if they leave a doubt."""
    rows, columns = matrix.shape
    down, across = _roughness(matrix), _roughness(matrix.T)
    by_values = True if down < _CLEAR * across else False if across < _CLEAR * down else None
    by_length = rows >= columns
    if by_values == by_length or (by_values is None and max(rows, columns) >= 2 * min(rows, columns)):
        return by_length
    ways = {
        "rows": f"{rows:,} trials of {columns:,} participants",
        "columns": f"{columns:,} trials of {rows:,} participants",
    }
    likely = by_length if by_values is None else by_values
    doubt = f"{name} has {rows:,} rows and {columns:,} columns, and its trials may run either way"
    raise choice(doubt, "trials_in", ways if likely else dict(reversed(ways.items())))


def with_trials_in_rows(table: DataTable, reading: Reading) -> DataTable:
    """The table, transposed if its trials run along its rows and no column names participants."""
    roles = {role_by_name(name) for name in table.names} | {role.lower() for role in reading.columns.values()}
    first = table.names[0]
    headings = labels(table.frame[first])[1] if table.kind(first) == "words" else []
    headed = len(headings) == len(table.frame)
    if reading.trials_in == "rows" or table.hints:
        return table
    if headed and len(table.names) > 3 and "rotation" in map(role_by_name, headings):
        return _transposed(table, headings)
    if "participant" in roles:
        return table
    if reading.trials_in is None:
        unlabelled = not roles & {"rotation", "trial", "hand"} and len(table.names) > max(len(table.frame), 20)
        if not unlabelled or _lies_in_rows("the table", _matrix(table, table.names[headed:])):
            return table
    return _transposed(table, headings if headed else None)


def _transposed(table: DataTable, headings: list[str] | None) -> DataTable:
    within_limits(len(table.names), len(table.frame))
    cells = table.frame.iloc[:, 1 if headings else 0 :].to_numpy().T
    names = distinct(headings or [f"row {number + 1}" for number in range(len(table.frame))])
    note = f"Each of the table's {len(cells):,} columns was taken for a trial."
    return DataTable(pd.DataFrame(cells, columns=names), left_out=table.left_out, notes=(*table.notes, note))


def _matrix(table: DataTable, names: tuple[str, ...]) -> Array:
    return np.array([table.values(name) for name in names]).T


def _roughness(matrix: Array) -> float:
    """How much neighbouring rows differ, against rows far apart: near 1 for people, and less along a learning curve."""
    if len(matrix) < 4:
        return 1.0
    near, far = (np.abs(matrix[lag:] - matrix[:-lag]) for lag in (1, len(matrix) // 2))
    typical = [float(np.mean(each[np.isfinite(each)])) if np.isfinite(each).any() else 0.0 for each in (near, far)]
    return typical[0] / typical[1] if typical[1] else 1.0
