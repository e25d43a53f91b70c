"""One step's update, written out with its numbers, as the page shows it at the cursor."""

from collections.abc import Mapping
from typing import Any

from reachlab.models.numerals import added, shown

Explanation = list[tuple[str, str]]
"""Lines of (rule, the same with its numbers filled in)."""


def error_line(at: Mapping[str, Any], prediction: str) -> tuple[str, str]:
    """The line that explains the error. `prediction` is how the learner writes its prediction."""
    if at["clamped"]:
        return "e = clamp", f"{shown(at['error'])}°"
    return f"e = r − {prediction}", f"{shown(at['rotation'])} {added(-at['prediction'])} = {shown(at['error'])}°"


def state_line(rule: str, retention: float, state: float, gain: float, error: float) -> tuple[str, str]:
    """The line that explains an update of the form x ← A·x + B·e."""
    after = shown(retention * state + gain * error)
    return rule, f"{retention:.4g} × {shown(state)} {added(error)} × {gain:.3g} = {after}°"
