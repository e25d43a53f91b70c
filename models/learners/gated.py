"""A Kalman learner behind a gate (ours): on each step, either its memory applies or it is naive again.

Krakauer et al. 2006 suggest such a mixture of experts; the gate compares likelihoods, as Vetter & Wolpert 2000 do.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from reachlab.models.learners import kalman, wrist_and_arm
from reachlab.models.learners.explanation import Explanation, error_line, paradigm_at
from reachlab.models.learners.kalman import State, blend, observe, prior_of, spread
from reachlab.models.learners.learner import Learner, Signal, Trial
from reachlab.models.numerals import pair, shown
from reachlab.models.parameters import Parameter


def gate(apparent: float, remembered: float, hazard: float, variance: float) -> float:
    """g, the posterior of "naive", which expects no rotation, against the memory, which expects `remembered`."""
    evidence = ((apparent - remembered) ** 2 - apparent**2) / (2 * variance)
    return 1 / (1 + np.exp(-np.log(hazard / (1 - hazard)) - evidence))


class Signals(NamedTuple):
    w_arm: float
    variance_arm: float
    gain_upper_arm: float
    gain_wrist: float
    posterior_memory: float
    posterior_naive: float


def predict(state: State, trial: Trial, p: Any) -> float:
    return (1 - p.hazard) * kalman.predict(state, trial, p)


def naive(state: State, trial: Trial, p: Any) -> float:
    """g, the posterior of "naive" after this trial. Without feedback it is the prior."""
    if not trial.seen:
        return p.hazard
    apparent = trial.error + predict(state, trial, p)
    return gate(apparent, kalman.predict(state, trial, p), p.hazard, p.spread**2 + trial.variance)


def report(state: State, trial: Trial, p: Any) -> Signals:
    w_arm, variance_arm, k1, k2 = kalman.report(state, trial, p)
    n1, n2, _ = observe(prior_of(p), trial.arm, p.noise + trial.variance)
    g = naive(state, trial, p)
    return Signals(w_arm, variance_arm, k1 + g * (n1 - k1), k2 + g * (n2 - k2), 1 - g, g)


def update(state: State, trial: Trial, p: Any) -> State:
    restart = naive(state, trial, p) * trial.seen  # without feedback nothing can call the memory into doubt
    apparent = trial.error + predict(state, trial, p)
    surprise = apparent - kalman.predict(state, trial, p)
    k1, k2, after = observe(kalman.covariance_of(state), trial.arm, p.noise + trial.variance)
    n1, n2, afresh = observe(prior_of(p), trial.arm, p.noise + trial.variance)
    w1 = (1 - restart) * (state.w_upper_arm + k1 * surprise) + restart * n1 * apparent
    w2 = (1 - restart) * (state.w_wrist + k2 * surprise) + restart * n2 * apparent
    cov = spread(blend(after, afresh, restart), p.retention**2, p.drift)
    return kalman.state_of(p.retention * w1, p.retention * w2, cov)


def rest(state: State, steps: float, days: float, p: Any) -> State:
    return kalman.after_break(state, steps, days, 1.0, p)


def explain(at: Mapping[str, Any]) -> Explanation:
    error = error_line(at, "(1 − h)·cᵀŵ")
    if at["blur"] == np.inf:
        keep = at["retention"]
        return [error, ("ŵ ← A·ŵ", pair(keep * at["w_upper_arm"], keep * at["w_wrist"], paradigm_at(at).digits()))]
    return [
        error,
        ("g = P(naive | r)", shown(at["posterior_naive"], 3)),
        ("k = (1 − g)·k(P) + g·k(P₀)", pair(at["gain_upper_arm"], at["gain_wrist"], 3)),
    ]


LEARNER = Learner(
    name="gated",
    title="Gated Kalman (ours)",
    summary="A Kalman learner that starts afresh when no perturbation explains what it sees better than its memory.",
    source=f"Ours, after a suggestion in {wrist_and_arm.SOURCE}",
    family=wrist_and_arm.FAMILY,
    theory_of=wrist_and_arm.THEORY_OF,
    step_unit=wrist_and_arm.STEP_UNIT,
    parameters=(
        Parameter("hazard", "h", "Prior chance on each step that the memory no longer applies", 0.02, usual=(0, 0.3)),
        Parameter("spread", "s", "SD of the perturbation that a hypothesis allows", 8.0, 0.1, 180, "°", "log", (1, 60)),
        *kalman.PARAMETERS,
    ),
    signals=(
        *kalman.SIGNALS,
        Signal("posterior_memory", "memory", "posterior"),
        Signal("posterior_naive", "naive", "posterior"),
    ),
    start=kalman.start,
    predict=predict,
    update=update,
    report=report,
    rest=rest,
    weighs_flashes=True,
    axes={**kalman.LEARNER.axes, "gain": "blended gain", "posterior": "P(hypothesis)"},
    explain=explain,
    caveat=(
        "Our own model, unpublished. Its hazard and spread were chosen on the nine human contrasts, so its miss on "
        "them is in-sample. Its aftereffects last about one step, and an opposite wrist block wipes out the arm's "
        "savings."
    ),
    main=("hazard", "spread", "noise", "history"),
    derive=kalman.derive_prior,
)  # fmt: skip
