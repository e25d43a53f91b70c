"""One step's update, written out with its numbers, as the page shows it at the cursor."""

from collections.abc import Mapping
from typing import Any

from reachlab.models.numerals import added
from reachlab.models.paradigms import ROTATION, Paradigm

Explanation = list[tuple[str, str]]
"""Lines of (rule, the same with its numbers filled in)."""

PARADIGM = "the paradigm"
"""The key under which a step's values hold it. No name in equations can be the same."""


def paradigm_at(at: Mapping[str, Any]) -> Paradigm:
    return at.get(PARADIGM, ROTATION)


def error_line(at: Mapping[str, Any], prediction: str) -> tuple[str, str]:
    """The line that explains the error. `prediction` is how the learner writes its prediction."""
    paradigm = paradigm_at(at)
    if at["clamped"]:
        return f"e = {'channel' if paradigm.is_force_field else 'clamp'}", paradigm.amount(at["error"])
    difference = f"{paradigm.number(at['rotation'])} {added(-at['prediction'], paradigm.digits())}"
    return f"e = {paradigm.perturbation[0]} − {prediction}", f"{difference} = {paradigm.amount(at['error'])}"


def state_line(
    rule: str, retention: float, state: float, gain: float, error: float, paradigm: Paradigm = ROTATION
) -> tuple[str, str]:
    """The line that explains an update of the form x ← A·x + B·e."""
    terms = f"{retention:.4g} × {paradigm.number(state)} {added(error, paradigm.digits())} × {gain:.3g}"
    return rule, f"{terms} = {paradigm.amount(retention * state + gain * error)}"
