"""The variables of a MATLAB or R file as plain arrays, with cells and struct arrays laid side by side."""

import base64
from typing import Any, NamedTuple

import numpy as np

from reachlab.models.data.columns.names import hand_rank, mentions
from reachlab.models.data.columns.table import kind_of, within_limits


class Variable(NamedTuple):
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


Struct = dict[str, "Variable | Struct"]
_UNUSABLE = Variable(np.empty((0, 0, 0)))


def variables_in(found: dict[str, Any]) -> Struct:
    """The variables in a file, from the JSON that `binary_reader` printed for it."""
    return {name: _decoded(name, value) for name, value in found["fields"].items()}


def _decoded(name: str, found: Any) -> Variable | Struct:
    if found is None:
        return _UNUSABLE
    if isinstance(found, list):
        if all(isinstance(each, float | int | str) for each in found):
            return Variable(np.array(found, object if any(isinstance(each, str) for each in found) else float))
        return _side_by_side(name, [_decoded(name, each) for each in found])
    if not isinstance(found, dict):
        return Variable(np.array(found, object if isinstance(found, str) else float))
    if "fields" in found:
        return variables_in(found)
    values = np.frombuffer(base64.b64decode(found["numbers"])).reshape(found["shape"])
    return Variable(values if values.size else np.array(np.nan))


def _side_by_side(name: str, items: list[Variable | Struct]) -> Variable | Struct:
    """The elements of a cell or a struct array as one variable: scalars make a vector, and vectors a matrix."""
    structs = [item for item in items if isinstance(item, dict)]
    if structs:
        if any(map(_holds_a_group, structs)):
            return {f"{name} {number}": item for number, item in enumerate(structs, 1)}
        if mentions(name, "stage", "session") and any(_length(item) > 1 for item in structs):
            return _end_to_end("day" if mentions(name, "session") else "block", structs)
        blank = Variable(np.array(np.nan))
        fields = dict.fromkeys(key for item in structs for key in item)
        return {key: _side_by_side("", [item.get(key, blank) for item in structs]) for key in fields}

    arrays = [item.values for item in items if isinstance(item, Variable)]
    dimensions = max(array.ndim for array in arrays)
    kind = float if all(array.dtype.kind == "f" for array in arrays) else object
    if dimensions == 0:
        return Variable(np.array([array.item() for array in arrays], kind))
    if dimensions == 1:
        within_limits(max(array.size for array in arrays) * len(arrays), 1)
        matrix = np.full((max(array.size for array in arrays), len(arrays)), np.nan, kind)
        for column, array in enumerate(arrays):
            matrix[: array.size, column] = array
        return Variable(matrix, upright=True)
    if dimensions == 2 and hand_rank(name) > 2:  # a matrix for each group
        return {f"{name} {number}": item for number, item in enumerate(items, 1)}
    return _UNUSABLE


def _holds_a_group(struct: Struct) -> bool:
    """Whether a struct's reaches are a matrix, and so belong to several participants."""
    own = {name: each for name, each in struct.items() if isinstance(each, Variable) and each.is_measure}
    best = max(map(hand_rank, own), default=0)
    return bool(own) and all(each.values.ndim == 2 for name, each in own.items() if hand_rank(name) == best)


def _length(struct: Struct) -> int:
    vectors = {name: each for name, each in struct.items() if isinstance(each, Variable) and each.values.ndim == 1}
    return len(vectors[max(vectors, key=hand_rank)].values) if vectors else 1


def _end_to_end(role: str, structs: list[Struct]) -> Struct:
    """One participant's blocks or days as vectors over all their trials."""
    lengths = [_length(struct) for struct in structs]
    joined: Struct = {role: Variable(np.repeat(np.arange(1.0, len(structs) + 1), lengths))}
    for key in structs[0]:
        parts = [each.values for struct in structs if isinstance(each := struct.get(key), Variable)]
        if len(parts) == len(structs) and all(p.shape in ((), (n,)) for p, n in zip(parts, lengths, strict=True)):
            joined[key] = Variable(np.concatenate([np.broadcast_to(p, n) for p, n in zip(parts, lengths, strict=True)]))
        else:
            joined[key] = _UNUSABLE
    return joined
