"""Checked equations as the plain functions that the engine runs.

The source is written from the parsed tree alone: each of the user's names becomes a numbered field. An operation that
has no answer gives NaN, and every operation passes NaN on.
"""

from collections import namedtuple
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from reachlab.models.compiler.functions import defined
from reachlab.models.learners.equations.parsing import INPUTS, Equations, Term
from reachlab.models.learners.learner import Trial


def divide(a: float, b: float) -> float:
    return a / b if b else np.nan


def power(a: float, b: float) -> float:
    undefined = np.isnan(a) or np.isnan(b) or (a == 0 and b < 0)
    return np.nan if undefined else a * a if b == 2 else np.power(a, b)


def log(a: float) -> float:
    return np.log(a) if a > 0 else np.nan


def least(a: float, b: float) -> float:
    return a if a < b or np.isnan(a) else b


def most(a: float, b: float) -> float:
    return a if a > b or np.isnan(a) else b


def clip(a: float, low: float, high: float) -> float:
    return least(most(a, low), high)


def truth(holds: bool, a: float, b: float) -> float:
    """The result of comparing a with b, as 1 or 0."""
    return np.nan if np.isnan(a) or np.isnan(b) else 1.0 if holds else 0.0


def choose(if_so: float, condition: float, if_not: float) -> float:
    return np.nan if np.isnan(condition) else if_so if condition else if_not


def below(a: float, b: float) -> float:
    return truth(a < b, a, b)


def above(a: float, b: float) -> float:
    return truth(a > b, a, b)


def equal(a: float, b: float) -> float:
    return truth(a == b, a, b)


OPERATIONS = {
    "divide": divide, "power": power, "choose": choose, "below": below, "above": above, "equal": equal,
    "abs": abs, "sign": np.sign, "min": least, "max": most, "clip": clip,
    "exp": np.exp, "log": log, "sqrt": np.sqrt, "tanh": np.tanh,
}  # fmt: skip


_TEMPLATES = {
    "+": "({} + {})", "-": "({} - {})", "*": "({} * {})", "/": "divide({}, {})", "^": "power({}, {})",
    "<": "below({}, {})", ">": "above({}, {})", "==": "equal({}, {})",
    ">=": "(1 - below({}, {}))", "<=": "(1 - above({}, {}))", "!=": "(1 - equal({}, {}))",
}  # fmt: skip


class Functions(NamedTuple):
    start: Callable[..., Any]
    predict: Callable[..., float]
    update: Callable[..., Any]
    report: Callable[..., Any]


def fields_of(equations: Equations) -> dict[str, str]:
    """The field that holds each state and each quantity."""
    return {line.name: f"v{index}" for index, line in enumerate(equations.lines)}


def functions_of(equations: Equations, parameters: Sequence[str]) -> Functions:
    """`parameters` are the names in the order that `p` has them."""
    fields = fields_of(equations)
    states = [fields[name] for name in equations.updates] or ["none"]
    quantities = [fields[name] for name in equations.quantities]
    spelled = {name: f"p[{index}]" for index, name in enumerate(parameters)}
    spelled |= {name: f"trial[{Trial._fields.index(name)}]" for name in INPUTS}
    spelled |= {name: f"trial[{index}]" for index, name in enumerate(equations.inputs, len(Trial._fields))}
    spelled |= fields | {name: f"state.{fields[name]}" for name in equations.updates}
    known = OPERATIONS | {"State": namedtuple("State", states), "Signals": namedtuple("Signals", quantities)}

    def function(result: str, needed: Collection[str]) -> Callable[..., Any]:
        lines = [line for name, line in equations.quantities.items() if name in needed]
        body = "".join(f"    {fields[line.name]} = {_source(line.term, spelled)}\n" for line in lines)
        return defined(f"def rule(state, trial, p):\n{body}    return {result}", "rule", known)

    updated = ", ".join(_source(line.term, spelled) for line in equations.updates.values()) or "0.0"
    return Functions(
        defined(f"def start(p): return State({'0.0, ' * len(states)})", "start", known),
        function(fields["prediction"], equations.sources("prediction")),
        function(f"State({updated})", equations.quantities),
        function(f"Signals({', '.join(quantities)})", equations.quantities),
    )


def _source(term: Term, spelled: Mapping[str, str]) -> str:
    parts = [_source(part, spelled) for part in term.parts]
    match term.kind:
        case "number":
            return term.text
        case "name":
            return spelled[term.text]
        case "negative":
            return f"(-{parts[0]})"
        case "choice":
            return f"choose({', '.join(parts)})"
        case "call" if term.text in ("min", "max"):
            return _in_pairs(term.text, parts)
        case "call":
            return f"{term.text}({', '.join(parts)})"
    return _TEMPLATES[term.text].format(*parts)


def _in_pairs(function: str, parts: list[str]) -> str:
    half = len(parts) // 2
    return f"{function}({_in_pairs(function, parts[:half])}, {_in_pairs(function, parts[half:])})" if half else parts[0]


_ZERO, _CONSTANT, _OTHER = "(zero)", "(constant)", "(other)"


def only_decays(equations: Equations) -> bool:
    """Whether, without feedback, each update is its own state times something that no state changes."""
    forms = dict.fromkeys(("error", "seen", "clamped", *equations.inputs), _ZERO) | {
        name: name for name in equations.updates
    }
    for name, line in equations.quantities.items():
        forms[name] = _form(line.term, forms)
    return all(_form(line.term, forms) in (name, _ZERO) for name, line in equations.updates.items())


def _form(term: Term, forms: Mapping[str, str]) -> str:
    """What a term is without feedback: zero, a constant, a multiple of one state (its name), or something else."""
    parts = [_form(part, forms) for part in term.parts]
    kinds = set(parts)
    if term.kind == "name":
        return forms.get(term.text, _CONSTANT)
    if term.kind == "negative":
        return parts[0]
    if term.text == "*":
        varying = [part for part in parts if part != _CONSTANT] or [_CONSTANT]
        return _ZERO if _ZERO in kinds else varying[0] if len(varying) == 1 else _OTHER
    if term.text == "/" and parts[1] == _CONSTANT:
        return parts[0]
    if term.text in ("+", "-") and len(kinds - {_ZERO}) <= 1:
        return next(iter(kinds - {_ZERO}), _ZERO)
    return _CONSTANT if kinds <= {_ZERO, _CONSTANT} else _OTHER
