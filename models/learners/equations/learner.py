"""Making a `Learner` from equations, built in or typed, and writing them out for people with a step's numbers."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, lru_cache, partial
from types import SimpleNamespace
from typing import Any

import numpy as np

from reachlab.models.errors import InputError
from reachlab.models.fields import Array
from reachlab.models.learners.common import flash_variance, trust
from reachlab.models.learners.equations.functions import Functions, fields_of, functions_of, only_decays
from reachlab.models.learners.equations.parsing import Equations, Term, equations_in
from reachlab.models.learners.explanation import Explanation, error_line, paradigm_at
from reachlab.models.learners.learner import RUNAWAY, Learner, Signal, Trial, panel_of
from reachlab.models.numerals import shown
from reachlab.models.parameters import Parameter

TYPED = "equations"
"""The name of a model whose learner is its own equations."""
FIRST_EQUATIONS = "prediction = x\nx <- A*x + B*error"
FIRST_VALUES = {"A": 0.98, "B": 0.1}
USUAL_RANGE = (0.0, 1.0)
MAX_VALUE = 1e6
_WIDENING = 'widen its range, under "All parameters" on the page or as "ranges" in the study'


def learner_from(text: str, parameters: tuple[Parameter, ...], **more: Any) -> Learner:
    """The learner of these equations. `parameters` declares all that they use, and `more` is passed to `Learner`."""
    equations = equations_in(text)
    fields, functions = fields_of(equations), functions_of(equations, [each.name for each in parameters])
    more = {"explain": explaining(text, parameters), "equations": lambda _: text, **more}
    signals = more.pop("signals", None) or _signals(equations)
    return Learner(
        parameters=parameters,
        **functions._asdict(),
        inputs=equations.inputs,
        decays=only_decays(equations),
        global_states=tuple(fields[name] for name in equations.global_states),
        signals=tuple(replace(each, field=fields[each.field or each.name]) for each in signals),
        **more,
    )


def explaining(text: str, parameters: tuple[Parameter, ...]) -> Callable[[Mapping[str, Any]], Explanation]:
    """A learner's `explain`, which fills one step's numbers into these equations."""
    equations, symbols = equations_in(text), {each.name: each.symbol for each in parameters}
    functions = cache(lambda: functions_of(equations, list(symbols)))
    return lambda at: _explanation_of(equations, functions(), symbols, at)


@lru_cache(maxsize=64)
def typed_learner(text: str, ranges: tuple[tuple[str, tuple[float, float]], ...] = ()) -> Learner:
    """The learner that a user typed. Each parameter's default is the middle of its range."""
    equations = equations_in(text)
    spans = {name: dict(ranges).get(name, USUAL_RANGE) for name in equations.parameters}
    return learner_from(
        text,
        tuple(
            Parameter(name, "", "A parameter of your equations", sum(span) / 2, *span, widening=_WIDENING)
            for name, span in spans.items()
        ),
        name=TYPED,
        title="Your learner",
        summary="A learner that is typed as a few equations.",
        source="typed equations",
        step_unit="",
        verify=partial(_verify, equations),
    )


def range_for(value: float) -> tuple[float, float]:
    """0 to 1 if that holds the value, or else a round range that has room on both sides of it."""
    if 0 <= value <= 1:
        return USUAL_RANGE
    decade = 10.0 ** math.floor(math.log10(max(abs(value), 0.5) * 1.5))
    end = next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= 1.5 * abs(value))
    return (0.0 if value > 0 else -end), end


def _signals(equations: Equations) -> list[Signal]:
    states = [Signal(name, name, "state") for name in equations.updates]
    others = [Signal(name, name, panel_of(name)) for name in equations.quantities if name != "prediction"]
    return [*states, *others] or [Signal("constant", "prediction", "state", field="prediction")]


def _verify(equations: Equations, outputs: Mapping[str, Array]) -> None:
    """Refuses a result with a number that is undefined or has overflowed, by the step and line where that began."""
    found = []
    for line in equations.lines:
        values = outputs[line.name].reshape(-1, outputs[line.name].shape[-1] or 1)
        wrong = ~(np.abs(values) <= (RUNAWAY if line.name == "prediction" else np.finfo(float).max))
        if wrong.any():
            step = int(wrong.any(axis=0).argmax())
            # A state is reported at the start of the step after the one that made it.
            found.append((step + 1 - line.updates, line.number, line.name, values[wrong[:, step], step][0]))
    if found:
        step, number, name, value = min(found)
        undefined = "divides by zero, or takes the logarithm or root of a negative number"
        cause = undefined if np.isnan(value) else "overflows: the learner runs away"
        raise InputError(f"at step {max(step, 1):,}, {name} on line {number} {cause}")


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


def _explanation_of(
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
