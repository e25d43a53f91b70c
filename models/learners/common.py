"""What all learners share: parameters, the rules for clamps, flashes and breaks, and the names that none may take."""

import re
from typing import Any

import numpy as np

from reachlab.models.errors import InputError
from reachlab.models.fields import Records
from reachlab.models.observer.tracking import VISUAL_NOISE
from reachlab.models.parameters import Parameter

FLASH_NOISE = Parameter(
    "flash_noise", "σᵥ²", "Variance of a flashed cursor", VISUAL_NOISE, 0, 100, "cm²",
    usual=(0, 2), fitted=False, advanced=True, rotation_only=True,
)  # fmt: skip
REST_STEPS = Parameter(
    "rest_steps", "n", "Steps without feedback that a minute of rest counts as", 0.0, 0, 100, "1/min",
    usual=(0, 30), fitted=False, advanced=True,
)  # fmt: skip
DAY_STEPS = Parameter(
    "day_steps", "N", "Steps without feedback that a day break counts as", 30, 0, 1000, "steps",
    usual=(0, 200), fitted=False, advanced=True,
)  # fmt: skip
FIXED_RATE_NOISE = Parameter(
    "noise", "σ²", "Variance of full feedback; flashes scale learning by σ² / (σ² + v)", 3.8, 1e-6, 1e6, "deg²",
    "log", usual=(0.1, 100), fitted=False, advanced=True, rotation_only=True,
)  # fmt: skip
WIDTH = Parameter(
    "width", "w", "How far learning spreads to other targets (SD); off treats all directions as one", None, 1, 360, "°",
    usual=(5, 90), fitted=False, advanced=True, varies=False, power=0,
)  # fmt: skip
SHARED = (DAY_STEPS, REST_STEPS, FIXED_RATE_NOISE, FLASH_NOISE, WIDTH)

MAX_IDLE_STEPS = 200_000
"""What a group's breaks may count as, for a learner that has to take them step by step."""


def error_of(step: Any, prediction: float) -> float:
    """The error on a step: the clamp's angle, or else the rotation minus the prediction."""
    return step.clamp if step.clamped else step.rotation - prediction


def flash_variance(step: Any, p: Any) -> float:
    """v, the variance that brief feedback adds: 0 under full feedback, and infinite under none."""
    return np.inf if step.blur == np.inf else step.blur * p.flash_noise


def trust(variance: float, noise: float) -> float:
    """The share of its update that a learner with fixed rates applies: σ² / (σ² + v)."""
    return noise / (noise + variance) if variance else 1.0


def idle_steps(step: Any, p: Any) -> float:
    """The steps without feedback that the rests and day breaks before a step count as."""
    return step.rest_minutes * p.rest_steps + step.days * p.day_steps


def require_short_breaks(name: str, steps: Records, runs: Records) -> None:
    """Refuses breaks that count as too many steps for a learner that takes them one by one."""
    minutes, days = steps["rest_minutes"].sum(), steps["days"].sum()
    idle = (minutes * runs["rest_steps"] + days * runs["day_steps"]).max(initial=0) if minutes or days else 0
    if idle > MAX_IDLE_STEPS:
        raise InputError(f"the rests and day breaks count as {idle:,.0f} steps; {name}'s limit is {MAX_IDLE_STEPS:,}")


SCHEDULE = "step day days block effector rotation feedback clamp flashes_cm rest_minutes blur upper_arm trial"
OWN_USE = (
    "seed runs group model study measure participant mse r_squared log_likelihood aic bic held_out_mse warnings "
    r"early_error late_error savings rebound recovery miss posterior_\w* block\d+_(steps|rotation)"
)


def is_among(name: str, taken: str) -> bool:
    """Whether the name matches one of a list of patterns, such as SCHEDULE."""
    return bool(re.fullmatch(taken.replace(" ", "|"), name))
