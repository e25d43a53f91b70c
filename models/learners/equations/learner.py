"""Making a `Learner` from equations, for a built-in learner or one that a user has typed."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from reachlab.models.errors import InputError
from reachlab.models.fields import Array
from reachlab.models.learners.equations.decay import only_decays
from reachlab.models.learners.equations.functions import fields_of, functions_of
from reachlab.models.learners.equations.parsing import Equations, equations_in
from reachlab.models.learners.equations.writing import explanation_of
from reachlab.models.learners.learner import RUNAWAY, Learner, Signal, panel_of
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
    fields, symbols = fields_of(equations), {parameter.name: parameter.symbol for parameter in parameters}
    functions = functions_of(equations, list(symbols))
    signals = more.pop("signals", None) or _signals(equations)
    return Learner(
        parameters=parameters,
        **functions._asdict(),
        inputs=equations.inputs,
        decays=only_decays(equations),
        global_states=tuple(fields[name] for name in equations.global_states),
        signals=tuple(replace(each, field=fields[each.field or each.name]) for each in signals),
        explain=partial(explanation_of, equations, functions, symbols),
        equations=lambda _: text,
        **more,
    )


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
