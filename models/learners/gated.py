"""A Kalman learner behind a gate (ours): on each step, either its memory applies or it is naive again.

Krakauer et al. 2006 suggest such a mixture of experts; the gate compares likelihoods, as Vetter & Wolpert 2000 do.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numba import njit

from reachlab.models.fields import Array, Records
from reachlab.models.learners import kalman, limb
from reachlab.models.learners.kalman import blend, observe, prior_of, rested, spread
from reachlab.models.learners.learner import Learner, Signal, Working, error_line, error_of, flash_variance
from reachlab.models.numerals import pair, shown
from reachlab.models.parameters import Parameter


@njit(cache=True, inline="always", error_model="numpy")
def gate(apparent: float, remembered: float, hazard: float, variance: float) -> float:
    """g, the posterior of "naive", which expects no rotation, against the memory, which expects `remembered`."""
    evidence = ((apparent - remembered) ** 2 - apparent**2) / (2 * variance)
    return 1 / (1 + np.exp(-np.log(hazard / (1 - hazard)) - evidence))


@njit(cache=True, nogil=True, error_model="numpy")
def kernel(steps: Records, runs: Records, out: Array) -> None:
    for run, p in enumerate(runs):
        w1 = w2 = 0.0
        cov = prior = prior_of(p)
        for t, step in enumerate(steps):
            if step.rest_minutes or step.days:
                kept = limb.kept_over_break(step, p)
                w1, w2 = kept * w1, kept * w2
                cov = rested(cov, step.rest_minutes * p.rest_steps, p.retention, p.drift)
                cov = blend(prior, cov, p.overnight ** (2 * step.days))

            remembered = step.upper_arm * w1 + w2
            prediction = (1 - p.hazard) * remembered
            error, v = error_of(step, prediction), flash_variance(step, p)
            apparent = error + prediction
            g = gate(apparent, remembered, p.hazard, p.spread**2 + v) if v < np.inf else p.hazard
            restart = g if v < np.inf else 0.0  # without feedback nothing can call the memory into doubt

            k1, k2, after = observe(cov, step.upper_arm, p.noise + v)
            n1, n2, afresh = observe(prior, step.upper_arm, p.noise + v)
            gain1, gain2 = k1 + restart * (n1 - k1), k2 + restart * (n2 - k2)
            p11, p12, p22 = cov
            row = (error, prediction, w1, w2, w1 + w2, gain1, gain2, p11, p22, p11 + p22 + 2 * p12, p12, 1 - g, g)
            for signal, value in enumerate(row):
                out[signal, run, t] = value

            surprise = apparent - remembered
            w1 = p.retention * ((1 - restart) * (w1 + k1 * surprise) + restart * n1 * apparent)
            w2 = p.retention * ((1 - restart) * (w2 + k2 * surprise) + restart * n2 * apparent)
            cov = spread(blend(after, afresh, restart), p.retention**2, p.drift)


def explain(at: Mapping[str, Any]) -> Working:
    error = error_line(at, "(1 − h)·cᵀŵ")
    if at["blur"] == np.inf:
        keep = at["retention"]
        return [error, ("ŵ ← A·ŵ", pair(keep * at["w_upper_arm"], keep * at["w_wrist"]))]
    return [
        error,
        ("g = P(naive | r)", shown(at["posterior_naive"], 3)),
        ("k = (1 − g)·k(P) + g·k(P₀)", pair(at["gain_upper_arm"], at["gain_wrist"], 3)),
    ]


LEARNER = Learner(
    name="gated",
    title="Gated Kalman (ours)",
    summary="A Kalman learner that starts afresh when no rotation at all explains what it sees better than its memory.",
    source=f"Ours, after a suggestion in {limb.SOURCE}",
    step_unit=limb.STEP_UNIT,
    parameters=(
        Parameter("hazard", "h", "Prior chance on each step that the memory no longer applies", 0.02, usual=(0, 0.3)),
        Parameter("spread", "s", "SD of the rotation that a hypothesis allows", 8.0, 0.1, 180, "°", "log", (1, 60)),
        *kalman.PARAMETERS,
    ),
    signals=(
        *kalman.SIGNALS,
        Signal("posterior_memory", "memory", "posterior"),
        Signal("posterior_naive", "naive", "posterior"),
    ),
    kernel=kernel,
    axes={**kalman.LEARNER.axes, "gain": "blended gain", "posterior": "P(hypothesis)"},
    explain=explain,
    caveat=(
        "Our own model, unpublished. Its hazard and spread were chosen on the nine human contrasts, so its miss on "
        "them is in-sample. Its aftereffects last about one step, and an opposite wrist block wipes out the arm's "
        "savings."
    ),
    derive=kalman.derive_prior,
)  # fmt: skip
