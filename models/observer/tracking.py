"""The context observer of Vetter & Wolpert 2000: a hidden Markov filter in continuous time.

One filter serves a single reach and a whole sequence. Both hand it a list of moments, each with the
time since the last and, where the cursor was seen, how far it lay from each context's prediction.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from reachlab.models.fields import Array
from reachlab.models.kernels import PatientKernel
from reachlab.models.observer.reaches import REACH_CM
from reachlab.models.parameters import Parameter

SOURCE = "Vetter & Wolpert 2000, Journal of Neurophysiology 84:1026"
VISUAL_NOISE = 0.22
DURATION = 1.15

PARAMETERS = (
    Parameter("switch_rate", "q", "How often the context is believed to change", 0.45, 0, 100, "1/s", usual=(0, 3)),
    Parameter("visual_noise", "σᵥ²", "Variance of the seen cursor", VISUAL_NOISE, 0, 100, "cm²", usual=(0, 2)),
    Parameter("duration", "T", "How long a reach takes", DURATION, 0.05, 60, "s", usual=(0.2, 3), fitted=False),
    Parameter("span_rotation", "Dᵣ", "End point's shift when sure, under rotation", 1.3, 0, 25, "cm", usual=(0, 3)),
    Parameter(
        "span_translation", "Dₜ", "End point's shift when sure, under translation", 1.3, 0, 25, "cm", usual=(0, 3)
    ),
    Parameter(
        "constant_speed", "", "Move at constant speed, not with minimum jerk", False, scale="switch", fitted=False
    ),
)  # fmt: skip
PUBLISHED = {parameter.name: parameter.default for parameter in PARAMETERS}

# σᵥ² = 0 is taken as a limit. At this variance 0.01 mm decides, yet equal and opposite evidence still cancels.
_LEAST_NOISE = 1e-9


def distance_at(phase: ArrayLike, constant_speed: bool = False) -> Array:
    """How many cm the finger has gone when the share `phase` of the reach's time has passed."""
    t = np.asarray(phase, dtype=float)
    return REACH_CM * (t if constant_speed else t**3 * (10 - 15 * t + 6 * t**2))


def phase_at(distance_cm: ArrayLike, constant_speed: bool = False) -> Array:
    """The inverse of `distance_at`."""
    share = np.asarray(distance_cm, dtype=float) / REACH_CM
    return share if constant_speed else INVERSION.run(2 * share.size, share.ravel()).reshape(share.shape)


def _invert_minimum_jerk(shares: Array) -> Array:
    phases = np.empty_like(shares)
    for index, share in enumerate(shares):
        # The profile is symmetric, and its first half can be solved to full precision.
        low, high, target = 0.0, 0.5, min(share, 1 - share)
        for _ in range(52):
            t = (low + high) / 2
            low, high = (t, high) if t * t * t * (10 - 15 * t + 6 * t * t) < target else (low, t)
        phases[index] = low if share <= 0.5 else 1 - low
    return phases


def track(seconds: ArrayLike, misfit: ArrayLike, switch_rate: ArrayLike, visual_noise: ArrayLike) -> Array:
    """The posterior over contexts after each moment, from a uniform start.

    `seconds` (..., moments) is the time since the previous moment. `misfit` (..., moments, contexts) is the
    squared distance in cm² from the seen cursor to each context's; a moment with nothing seen has zeros.
    The leading axes and the two parameters broadcast, and the result has the shape of `misfit` under them.
    """
    seconds, misfit = np.asarray(seconds, dtype=float), np.asarray(misfit, dtype=float)
    batch = np.broadcast_shapes(seconds.shape[:-1], misfit.shape[:-2], np.shape(switch_rate), np.shape(visual_noise))
    moments, contexts = misfit.shape[-2:]

    def per_run(values: ArrayLike, *shape: int) -> Array:
        spread = np.broadcast_to(values, (*batch, *shape))
        return np.array(spread, dtype=float, order="C").reshape(int(np.prod(batch)), *shape)

    belief = per_run(misfit, moments, contexts)
    FILTER.run(belief.size, per_run(seconds, moments), belief, per_run(switch_rate), per_run(visual_noise))
    return belief.reshape(*batch, moments, contexts)


def _filter(seconds: Array, belief: Array, switch_rate: Array, visual_noise: Array) -> None:
    """Overwrite each moment's misfit in `belief` with its posterior."""
    runs, moments, contexts = belief.shape
    p, log_p = np.empty(contexts), np.empty(contexts)
    for run in range(runs):
        rate = switch_rate[run] * contexts / max(contexts - 1, 1)
        variance = max(visual_noise[run], _LEAST_NOISE)
        p[:], log_p[:] = 1 / contexts, 0.0
        for moment in range(moments):
            now = belief[run, moment]
            mixed = -math.expm1(-rate * seconds[run, moment])
            least, best, total = now.min(), -np.inf, 0.0
            for k in range(contexts):
                if mixed > 1e-300:  # p ← 1/K + (p − 1/K)·exp(−q·K/(K−1)·Δt)
                    log_p[k] = math.log(p[k] * (1 - mixed) + mixed / contexts)
                log_p[k] -= (now[k] - least) / (2 * variance)  # Bayes' rule, in logs
                best = max(best, log_p[k])
            for k in range(contexts):
                log_p[k] -= best
                p[k] = math.exp(log_p[k])
                total += p[k]
            for k in range(contexts):
                now[k] = p[k] = p[k] / total


INVERSION = PatientKernel(_invert_minimum_jerk, (np.empty(0),))
FILTER = PatientKernel(_filter, (np.empty((0, 0)), np.empty((0, 0, 0)), np.empty(0), np.empty(0)))
