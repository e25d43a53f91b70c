"""What `kalman`, `delta` and `gated` share: one weight for the upper arm and one for the wrist.

This is the form of the learners in Krakauer et al. 2006.
"""

from collections.abc import Mapping
from typing import Any

from reachlab.models.learners.explanation import Explanation, error_line, paradigm_at
from reachlab.models.learners.learner import Signal
from reachlab.models.numerals import added, pair
from reachlab.models.parameters import Parameter

SOURCE = "Krakauer, Mazzoni, Ghazizadeh, Ravindran & Shadmehr 2006, PLoS Biology 4:e316"
FAMILY = "Effectors and contexts"
THEORY_OF = "rotations of the wrist and the arm"
STEP_UNIT = "a cycle of 8 reaches"

RETENTION = Parameter("retention", "A", "Share of ŵ kept from one step to the next", 0.9968, usual=(0.9, 1))
OVERNIGHT = Parameter("overnight", "A*", "Share of ŵ kept across a day break", 0.79)

SIGNALS = (
    Signal("w_upper_arm", "upper arm", "state"),
    Signal("w_wrist", "wrist", "state"),
    Signal("w_arm", "arm (sum)", "state", total=True),
    Signal("gain_upper_arm", "upper arm", "gain"),
    Signal("gain_wrist", "wrist", "gain"),
)


def kept_over_break(steps: float, days: float, p: Any) -> float:
    """The share of ŵ that outlasts a rest of this many steps, and this many day breaks."""
    return p.retention**steps * p.overnight**days


def explanation(at: Mapping[str, Any], gain_rule: str, gain_numbers: str = "") -> Explanation:
    """The lines that explain one step: the error, the gain by `gain_rule`, and the new weights."""
    w1, w2, k1, k2 = at["w_upper_arm"], at["w_wrist"], at["gain_upper_arm"], at["gain_wrist"]
    error, keep, digits = at["error"], at["retention"], paradigm_at(at).digits()
    after = pair(keep * (w1 + k1 * error), keep * (w2 + k2 * error), digits)
    return [
        error_line(at, "cᵀŵ"),
        (gain_rule, f"{gain_numbers} = {pair(k1, k2, 3)}".removeprefix(" = ")),
        ("ŵ ← A (ŵ + e·k)", f"{keep:.4g} ({pair(w1, w2, digits)} {added(error, digits)}·k) = {after}"),
    ]
