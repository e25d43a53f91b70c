"""The Kalman learner of Krakauer et al. 2006. Equation numbers are the paper's.

The state is ŵ = (w1, w2) for the upper arm and the wrist, with covariance P = (p11, p12, p22).
The cue is c = (c1, 1).
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from reachlab.models.fields import Records
from reachlab.models.kernels import PatientKernel
from reachlab.models.learners import wrist_and_arm
from reachlab.models.learners.common import FLASH_NOISE, REST_STEPS
from reachlab.models.learners.explanation import Explanation, paradigm_at
from reachlab.models.learners.learner import Learner, Signal, Trial
from reachlab.models.numerals import pair, shown
from reachlab.models.parameters import Parameter

Covariance = tuple[float, float, float]

GENERIC_RETENTION, GENERIC_DRIFT, GENERIC_NOISE = 0.99, 0.5, 1.0


class State(NamedTuple):
    w_upper_arm: float
    w_wrist: float
    variance_upper_arm: float
    covariance: float
    variance_wrist: float


class Signals(NamedTuple):
    w_arm: float
    variance_arm: float
    gain_upper_arm: float
    gain_wrist: float


def state_of(w1: float, w2: float, cov: Covariance) -> State:
    return State(w1, w2, cov[0], cov[1], cov[2])


def covariance_of(state: State) -> Covariance:
    return state.variance_upper_arm, state.covariance, state.variance_wrist


def observe(cov: Covariance, c1: float, variance: float) -> tuple[float, float, Covariance]:
    """The gain, and the covariance once the error has been seen."""
    p11, p12, p22 = cov
    pc1, pc2 = c1 * p11 + p12, c1 * p12 + p22
    scale = 1 / (c1 * pc1 + pc2 + variance)
    k1, k2 = pc1 * scale, pc2 * scale  # Eq. 8: k = Pc / (cᵀPc + σ²)
    return k1, k2, (p11 - k1 * pc1, p12 - k1 * pc2, p22 - k2 * pc2)  # Eq. 9: (I − kcᵀ)P


def spread(cov: Covariance, kept: float, drift: float) -> Covariance:
    """Eq. 12: P ← A²P + Q·I, with `kept` for A²."""
    return kept * cov[0] + drift, kept * cov[1], kept * cov[2] + drift


def blend(first: Covariance, second: Covariance, share: float) -> Covariance:
    """(1 − share)·first + share·second."""
    rest = 1 - share
    return (
        rest * first[0] + share * second[0],
        rest * first[1] + share * second[1],
        rest * first[2] + share * second[2],
    )


def prior_of(p: Any) -> Covariance:
    return p.prior_upper_arm, p.prior_correlation * np.sqrt(p.prior_upper_arm * p.prior_wrist), p.prior_wrist


def rested(cov: Covariance, steps: float, retention: float, drift: float) -> Covariance:
    """Eq. 12 applied `steps` times, which need not be a whole number."""
    kept = retention ** (2 * steps)
    return spread(cov, kept, drift * (steps if retention == 1 else (1 - kept) / (1 - retention**2)))


def start(p: Any) -> State:
    return state_of(0.0, 0.0, prior_of(p))


def predict(state: State, trial: Trial, p: Any) -> float:
    return trial.arm * state.w_upper_arm + state.w_wrist


def report(state: State, trial: Trial, p: Any) -> Signals:
    w1, w2, p11, p12, p22 = state
    k1, k2, _ = observe(covariance_of(state), trial.arm, p.noise + trial.variance)
    return Signals(w1 + w2, p11 + p22 + 2 * p12, k1, k2)


def update(state: State, trial: Trial, p: Any) -> State:
    k1, k2, after = observe(covariance_of(state), trial.arm, p.noise + trial.variance)
    w1, w2 = state.w_upper_arm + k1 * trial.error, state.w_wrist + k2 * trial.error  # Eq. 6
    return state_of(p.retention * w1, p.retention * w2, spread(after, p.retention**2, p.drift))  # Eq. 12


def after_break(state: State, steps: float, days: float, relax: float, p: Any) -> State:
    """With `relax`, P returns toward the prior overnight as ŵ returns toward 0."""
    kept, cov = wrist_and_arm.kept_over_break(steps, days, p), rested(covariance_of(state), steps, p.retention, p.drift)
    if relax:
        cov = blend(prior_of(p), cov, p.overnight ** (2 * days))
    return state_of(kept * state.w_upper_arm, kept * state.w_wrist, cov)


def rest(state: State, steps: float, days: float, p: Any) -> State:
    return after_break(state, steps, days, p.relax_overnight, p)


def prior_from_history(arm_share: float) -> Covariance:
    """The P that a life of movements settles on (Eq. 10 and 12), with the generic values as in the paper."""
    cov = (1.0, 0.0, 1.0)
    for _ in range(10_000):
        # Seeing each cue with the noise divided by its share adds that share of its information.
        after = cov
        for c1, share in ((1.0, arm_share), (0.0, 1 - arm_share)):
            if share > 0:
                after = observe(after, c1, GENERIC_NOISE / share)[2]
        before, cov = cov, spread(after, GENERIC_RETENTION**2, GENERIC_DRIFT)
        if abs(cov[0] - before[0]) + abs(cov[1] - before[1]) + abs(cov[2] - before[2]) < 1e-14:
            break
    return cov


PRIOR_FROM_HISTORY = PatientKernel(prior_from_history, (0.5,))


def derive_prior(runs: Records) -> None:
    history = runs["history"]
    given = ~np.isnan(history)
    if given.any():
        shares, which = np.unique(history[given], return_inverse=True)
        p11, p12, p22 = np.array([PRIOR_FROM_HISTORY.run(1000, float(share)) for share in shares])[which].T
        runs["prior_upper_arm"][given], runs["prior_wrist"][given] = p11, p22
        runs["prior_correlation"][given] = p12 / np.sqrt(p11 * p22)


def explain(at: Mapping[str, Any]) -> Explanation:
    if at["blur"] == np.inf:
        return wrist_and_arm.explanation(at, "k, without feedback")
    c1, p12 = at["upper_arm"], at["covariance"]
    pc1, pc2 = c1 * at["variance_upper_arm"] + p12, c1 * p12 + at["variance_wrist"]
    noise = f"{at['noise']:.3g}" + (f" + {at['blur'] * at['flash_noise']:.3g}" if at["blur"] else "")
    digits = max(2 * paradigm_at(at).digits(), 2)
    numbers = f"{pair(pc1, pc2, digits)} / ({shown(c1 * pc1 + pc2, digits)} + {noise})"
    return wrist_and_arm.explanation(at, f"k = Pc / (cᵀPc + σ²{' + v' if at['blur'] else ''})", numbers)


def _prior_variance(name: str, symbol: str, part: str, default: float) -> Parameter:
    meaning = f"Variance of the {part}'s weight before the experiment"
    return Parameter(name, symbol, meaning, default, 1e-6, 1e6, "deg²", "log", (0.05, 50), overridden_by="history")


PARAMETERS = (
    wrist_and_arm.RETENTION,
    wrist_and_arm.OVERNIGHT,
    Parameter("drift", "Q", "Variance that each weight gains per step", 0.0041, 0, 1e6, "deg²", "log", (1e-4, 10)),
    # Scaling P₀, Q and σ² together changes nothing, so a fit holds σ².
    Parameter("noise", "σ²", "Variance of the seen error", 3.8, 1e-6, 1e6, "deg²", "log", (0.1, 100), fitted=False),
    _prior_variance("prior_upper_arm", "P₁₁", "upper arm", 1.7),
    _prior_variance("prior_wrist", "P₂₂", "wrist", 1.6),
    Parameter(
        "prior_correlation", "ρ", "Correlation of the two weights before the experiment",
        -1.4 / (1.7 * 1.6) ** 0.5, -0.9999, 0.9999, usual=(-0.99, 0.99), overridden_by="history",
    ),
    Parameter(
        "history", "f", "Share of everyday movements made with the whole arm; sets the three values of the prior",
        None, fitted=False,
    ),
    REST_STEPS,
    FLASH_NOISE,
)  # fmt: skip

RELAX_OVERNIGHT = Parameter(
    "relax_overnight", "", "Let P return toward the prior across a day break", False,
    scale="switch", fitted=False, advanced=True,
)  # fmt: skip

SIGNALS = (
    *wrist_and_arm.SIGNALS,
    Signal("variance_upper_arm", "upper arm", "uncertainty"),
    Signal("variance_wrist", "wrist", "uncertainty"),
    Signal("variance_arm", "arm (sum)", "uncertainty", total=True),
    Signal("covariance", "covariance", "uncertainty"),
)

LEARNER = Learner(
    name="kalman",
    title="Kalman learner",
    summary="Shares each error between the upper arm and the wrist by how unsure it is of each.",
    source=wrist_and_arm.SOURCE,
    family=wrist_and_arm.FAMILY,
    theory_of=wrist_and_arm.THEORY_OF,
    step_unit=wrist_and_arm.STEP_UNIT,
    parameters=(*PARAMETERS, RELAX_OVERNIGHT),
    signals=SIGNALS,
    start=start,
    predict=predict,
    update=update,
    report=report,
    rest=rest,
    weighs_flashes=True,
    axes={"state": "ŵ (°)", "gain": "Kalman gain", "uncertainty": "P (deg²)"},
    explain=explain,
    main=("retention", "noise", "history"),
    parameter_sets={
        "fitted": {},
        "generic": {
            "retention": GENERIC_RETENTION,
            "overnight": 0.8,
            "drift": GENERIC_DRIFT,
            "noise": GENERIC_NOISE,
            "history": 0.95,
        },
    },
    derive=derive_prior,
)
