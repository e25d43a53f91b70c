"""Equations written out for people: each rule, and the same with one step's numbers filled in."""

from collections.abc import Callable, Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np

from reachlab.models.learners.common import flash_variance, trust
from reachlab.models.learners.equations.expressions import Term
from reachlab.models.learners.equations.functions import Functions, fields_of
from reachlab.models.learners.equations.parsing import Equations
from reachlab.models.learners.explanation import Explanation, error_line, paradigm_at
from reachlab.models.learners.learner import Trial
from reachlab.models.numerals import shown

_RANKS = {"choice": 0, "comparison": 1, "+": 2, "-": 2, "*": 3, "/": 3, "negative": 4, "^": 5}
_SIGNS = {"-": "−", "<=": "≤", ">=": "≥", "!=": "≠", "==": "="}


def written(term: Term, spell: Callable[[str], str], times: str = "·", least: int = 0) -> str:
    """A term as text, with only the brackets that it needs. `spell` gives the text for each name."""
    rank = _RANKS.get(term.text if term.kind == "arithmetic" else term.kind, 6)

    def part(index: int, needs: int) -> str:
        return written(term.parts[index], spell, times, needs)

    match term.kind:
        case "number" | "name":
            text = spell(term.text) if term.kind == "name" else f"{float(term.text):.10g}"
            rank = _RANKS["+"] if text.startswith("−") else rank
        case "call":
            text = f"{term.text}({', '.join(part(index, 0) for index in range(len(term.parts)))})"
        case "negative":
            text = f"−{part(0, _RANKS['*'])}"
        case "choice":
            text = f"{part(0, 1)} if {part(1, 1)} else {part(2, 0)}"
        case _ if term.text == "^":
            text = part(0, 6) + ("²" if term.parts[1] == Term("number", "2.0") else f"^{part(1, 6)}")
        case _:
            sign = times if term.text == "*" else f" {_SIGNS.get(term.text, term.text)} "
            text = part(0, max(rank, 2)) + sign + part(1, rank + 1)
    return f"({text})" if rank < least else text


def in_one_line(equations: Equations) -> str:
    """All the equations on one line, for a caption."""
    rules = [f"{line.name} {'←' if line.updates else '='} {written(line.term, str)}" for line in equations.lines]
    return "; ".join(
        [
            *(f"input {name}" for name in equations.inputs),
            *rules,
            *(f"global {name}" for name in equations.global_states),
        ]
    )


def explanation_of(
    equations: Equations, functions: Functions, symbols: Mapping[str, str], at: Mapping[str, Any]
) -> Explanation:
    """Each equation with one step's numbers. `symbols` has the parameters in the order that the functions take."""
    variance = flash_variance(SimpleNamespace(blur=at["blur"]), SimpleNamespace(flash_noise=at["flash_noise"]))
    seen, share, fields = float(variance < np.inf), trust(variance, at["noise"]), fields_of(equations)
    trial = Trial(
        at["error"] * seen, seen, variance, at["clamped"], at["aim"], at["upper_arm"], at["cue"], at["target"]
    )
    given = (*trial, *(at[name] for name in equations.inputs))
    p = np.array([at[name] for name in symbols], dtype=float)
    state = functions.start(p)._replace(**{fields[name]: np.float64(at[name]) for name in equations.updates})
    with np.errstate(all="ignore"):
        results = functions.report(state, given, p)._asdict() | functions.update(state, given, p)._asdict()
    values = {**at, **trial._asdict(), **{name: results[fields[name]] for name in equations.quantities}}

    def number(name: str, value: float) -> str:
        digits = 4 if name in symbols else 3 if abs(value) < 1 or abs(value) > 1e6 else 0
        return f"{value:z.{digits}g}".replace("-", "−") if digits else paradigm_at(at).number(value)

    lines = []
    for line in equations.lines:
        rule = written(line.term, lambda name: symbols.get(name) or {"error": "e"}.get(name, name))
        filled = written(line.term, lambda name: number(name, values[name]), " × ")
        result = number(line.name, results[fields[line.name]])
        numbers = result if line.term.kind in ("name", "number") else f"{filled} = {result}"
        lines.append((f"{line.name} {'←' if line.updates else '='} {rule}", numbers))
        if line.name == "prediction":
            lines.append(error_line(at, "prediction"))
    if 0 < share < 1:
        lines.append(("share of the feedback that is applied: σ² / (σ² + v)", shown(share, 3)))
    return lines
