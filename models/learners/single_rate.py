"""One state that learns a share of each error and forgets a share of itself: x ← A·x + B·e."""

from collections.abc import Mapping
from typing import Any

from numba import njit

from reachlab.models.fields import Array, Records
from reachlab.models.learners.learner import (
    DAY_STEPS,
    FIXED_RATE_NOISE,
    FLASH_NOISE,
    REST_STEPS,
    Learner,
    Signal,
    Working,
    error_line,
    error_of,
    idle_steps,
    state_line,
    trust,
)
from reachlab.models.parameters import Parameter


@njit(cache=True, nogil=True)
def kernel(steps: Records, runs: Records, out: Array) -> None:
    for run, p in enumerate(runs):
        x = 0.0
        for t, step in enumerate(steps):
            if step.rest_minutes or step.days:
                x *= p.retention ** idle_steps(step, p)

            error, gain = error_of(step, x), p.rate * trust(step, p)
            for signal, value in enumerate((error, x, x, gain)):
                out[signal, run, t] = value

            x = p.retention * x + gain * error


def explain(at: Mapping[str, Any]) -> Working:
    return [error_line(at, "x"), state_line("x ← A·x + B·e", at["retention"], at["state"], at["gain"], at["error"])]


LEARNER = Learner(
    name="single_rate",
    title="Single rate",
    summary="One memory for every effector, which learns and forgets at fixed rates.",
    source="The single-state model of Smith, Ghazizadeh & Shadmehr 2006, PLoS Biology 4:e179",
    step_unit="one trial",
    parameters=(
        Parameter("retention", "A", "Share of the state kept from one step to the next", 0.98, usual=(0.8, 1)),
        Parameter("rate", "B", "Share of the error that is learned", 0.1),
        DAY_STEPS,
        REST_STEPS,
        FIXED_RATE_NOISE,
        FLASH_NOISE,
    ),
    signals=(Signal("state", "state", "state"), Signal("gain", "rate", "gain")),
    kernel=kernel,
    axes={"state": "state x (°)", "gain": "rate B"},
    explain=explain,
)
