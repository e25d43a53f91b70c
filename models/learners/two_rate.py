"""The two-rate model of Smith, Ghazizadeh & Shadmehr 2006: a slow and a fast state, each x ← A·x + B·e."""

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

RUNAWAY = 1e12
"""Where Bs / (1 + As) + Bf / (1 + Af) > 1 each correction overshoots the last. This keeps such a run finite."""


@njit(cache=True, nogil=True)
def kernel(steps: Records, runs: Records, out: Array) -> None:
    for run, p in enumerate(runs):
        fast = slow = resting = 0.0  # `resting` is the slow state of the effector that is not in use
        effector = 0.0
        for t, step in enumerate(steps):
            if step.rest_minutes or step.days:
                idle = idle_steps(step, p)
                kept = p.slow_retention**idle
                fast, slow, resting = p.fast_retention**idle * fast, kept * slow, kept * resting
            if p.slow_per_effector and step.upper_arm != effector:
                slow, resting, effector = resting, slow, step.upper_arm

            prediction = slow + fast
            error, share = error_of(step, prediction), trust(step, p)
            slow_gain, fast_gain = p.slow_rate * share, p.fast_rate * share
            for signal, value in enumerate((error, prediction, slow, fast, prediction, slow_gain, fast_gain)):
                out[signal, run, t] = value

            if abs(error) > RUNAWAY:
                continue
            slow = p.slow_retention * slow + slow_gain * error
            fast = p.fast_retention * fast + fast_gain * error
            resting *= p.slow_retention


def explain(at: Mapping[str, Any]) -> Working:
    return [
        error_line(at, "(slow + fast)"),
        state_line("slow ← As·slow + Bs·e", at["slow_retention"], at["slow"], at["gain_slow"], at["error"]),
        state_line("fast ← Af·fast + Bf·e", at["fast_retention"], at["fast"], at["gain_fast"], at["error"]),
    ]


LEARNER = Learner(
    name="two_rate",
    title="Two rates",
    summary="Adds a fast memory that soon forgets to a slow one that lasts.",
    source="Smith, Ghazizadeh & Shadmehr 2006, PLoS Biology 4:e179",
    step_unit="one trial",
    parameters=(
        Parameter("slow_retention", "As", "Share of the slow state kept per step", 0.992, usual=(0.9, 1)),
        Parameter("slow_rate", "Bs", "Share of the error that the slow state learns", 0.02, usual=(0, 0.2)),
        Parameter("fast_retention", "Af", "Share of the fast state kept per step", 0.59),
        Parameter("fast_rate", "Bf", "Share of the error that the fast state learns", 0.21),
        Parameter(
            "slow_per_effector", "", "Give the wrist and the arm a slow state each; they share the fast one", False,
            scale="switch", fitted=False,
        ),
        DAY_STEPS,
        REST_STEPS,
        FIXED_RATE_NOISE,
        FLASH_NOISE,
    ),
    signals=(
        Signal("slow", "slow", "state"),
        Signal("fast", "fast", "state"),
        Signal("net", "slow + fast", "state", total=True),
        Signal("gain_slow", "slow", "gain"),
        Signal("gain_fast", "fast", "gain"),
    ),
    kernel=kernel,
    axes={"state": "state x (°)", "gain": "rate B"},
    explain=explain,
)  # fmt: skip
