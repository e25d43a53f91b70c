"""Checked equations as the plain functions that the engine runs.

The source is written from the parsed tree alone: each of the user's names becomes a numbered field.
"""

from collections import namedtuple
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from reachlab.models.functions import defined
from reachlab.models.learners.equations.arithmetic import OPERATIONS
from reachlab.models.learners.equations.expressions import Term
from reachlab.models.learners.equations.parsing import INPUTS, Equations
from reachlab.models.learners.learner import Trial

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
    known = OPERATIONS | {"State": namedtuple("State", states), "Report": namedtuple("Report", quantities)}

    def function(result: str, needed: Collection[str]) -> Callable[..., Any]:
        lines = [line for name, line in equations.quantities.items() if name in needed]
        body = "".join(f"    {fields[line.name]} = {_source(line.term, spelled)}\n" for line in lines)
        return defined(f"def rule(state, trial, p):\n{body}    return {result}", "rule", known)

    updated = ", ".join(_source(line.term, spelled) for line in equations.updates.values()) or "0.0"
    return Functions(
        defined(f"def start(p): return State({'0.0, ' * len(states)})", "start", known),
        function(fields["prediction"], equations.sources("prediction")),
        function(f"State({updated})", equations.quantities),
        function(f"Report({', '.join(quantities)})", equations.quantities),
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
