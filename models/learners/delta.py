"""The delta rule, Eq. 13 of Krakauer et al. 2006: the foil to their Kalman learner."""

from numba import njit

from reachlab.models.fields import Array, Records
from reachlab.models.learners import limb
from reachlab.models.learners.learner import FIXED_RATE_NOISE, FLASH_NOISE, REST_STEPS, Learner, error_of, trust
from reachlab.models.parameters import Parameter


@njit(cache=True, nogil=True)
def kernel(steps: Records, runs: Records, out: Array) -> None:
    for run, p in enumerate(runs):
        w1 = w2 = 0.0
        for t, step in enumerate(steps):
            if step.rest_minutes or step.days:
                kept = limb.kept_over_break(step, p)
                w1, w2 = kept * w1, kept * w2

            prediction = step.upper_arm * w1 + w2
            error = error_of(step, prediction)
            k2 = p.rate * trust(step, p)  # k = η·c
            k1 = k2 * step.upper_arm
            for signal, value in enumerate((error, prediction, w1, w2, w1 + w2, k1, k2)):
                out[signal, run, t] = value

            w1, w2 = p.retention * (w1 + k1 * error), p.retention * (w2 + k2 * error)


LEARNER = Learner(
    name="delta",
    title="Delta rule",
    summary="Moves the weight of each part that took part by a fixed share of the error, whatever came before.",
    source=limb.SOURCE,
    step_unit=limb.STEP_UNIT,
    parameters=(
        Parameter("rate", "η", "Share of the error that each moving part learns", 0.1),
        limb.RETENTION,
        limb.OVERNIGHT,
        REST_STEPS,
        FIXED_RATE_NOISE,
        FLASH_NOISE,
    ),
    signals=limb.SIGNALS,
    kernel=kernel,
    axes={"state": "ŵ (°)", "gain": "gain η·c"},
    explain=lambda at: limb.working(at, "k = η·c·σ² / (σ² + v)" if at["blur"] else "k = η·c"),
)
