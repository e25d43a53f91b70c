"""The declaration of a learner, and the few rules about feedback that all learners share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numba import njit

from reachlab.models.fields import Array, Records
from reachlab.models.numerals import added, shown
from reachlab.models.observer.tracking import VISUAL_NOISE
from reachlab.models.parameters import Parameter, Values

Kernel = Callable[[Records, Records, Array], None]
"""kernel(steps, runs, out): for each record of parameters in `runs`, fill out[:, run, step] with the error,
the prediction and then the learner's signals, all as they are before that step's feedback is used."""

Sampler = Callable[[Records, Records, Array, np.random.Generator, Array], None]
"""sampler(steps, runs, out, random, halt): the kernel of a learner that samples, for one run of one record.
It gives up once another thread sets halt[0]. A signal is NaN on steps where it does not apply."""

Working = list[tuple[str, str]]
"""One step's update, as lines of (rule, the same with its numbers filled in)."""


@dataclass(frozen=True)
class Signal:
    name: str
    """Its column in the CSV, and its key in a result."""
    label: str
    """Its name in a legend. Signals with one label are hidden together."""
    panel: Literal["state", "gain", "posterior", "uncertainty"] | None
    """None keeps it out of the plots, but not out of the CSV."""
    total: bool = False
    """Whether it is a sum of others in its panel."""
    occasional: bool = False
    """Whether it is left out of an outcome in which it never applies, being NaN or 0 throughout."""


@dataclass(frozen=True)
class Pooling:
    """Signals that mean the same only in runs of one kind. Their mean is over the commonest kind, step by step."""

    signals: tuple[str, ...]
    kind: str
    """The signal that tells the kinds apart: one of a few whole numbers."""
    share: str
    """The signal that weighs each run. In the mean, it is the share of all the weight that was kept."""


@dataclass(frozen=True, eq=False)
class Learner:
    name: str
    title: str
    summary: str
    source: str
    step_unit: str
    """What one step was in the work that the defaults come from."""
    parameters: tuple[Parameter, ...]
    signals: tuple[Signal, ...]
    kernel: Kernel | Sampler
    axes: Mapping[str, str]
    """The axis label of each panel that it fills, with the unit."""
    explain: Callable[[Mapping[str, Any]], Working]
    """The update of one step, from that step's schedule, signals and the parameters, all by name."""
    caveat: str = ""
    """Known faults, shown wherever it is offered."""
    parameter_sets: Mapping[str, Values] = field(default_factory=dict)
    """Published sets of values, each as its departures from the defaults."""
    derive: Callable[[Records], None] | None = None
    """Fills in, in place, the parameters that are `overridden_by` another."""
    samples: bool = False
    """Whether its kernel is a Sampler. It then has a parameter `runs`, and its result is the mean of that many."""
    pooling: Pooling | None = None
    notes: Callable[[Mapping[str, Array]], Mapping[str, str]] | None = None
    """From its outputs, a few words for each panel that needs them."""

    @cached_property
    def record(self) -> np.dtype[np.void]:
        """One run's parameters, as the kernel takes them."""
        return np.dtype([(parameter.name, float) for parameter in self.parameters])

    @cached_property
    def outputs(self) -> tuple[str, ...]:
        return ("error", "prediction", *(signal.name for signal in self.signals))


FLASH_NOISE = Parameter(
    "flash_noise", "σᵥ²", "Variance of a flashed cursor", VISUAL_NOISE, 0, 100, "cm²",
    usual=(0, 2), fitted=False, advanced=True,
)  # fmt: skip
REST_STEPS = Parameter(
    "rest_steps", "n", "Steps without feedback that a minute of rest counts as", 0.0, 0, 100, "1/min",
    usual=(0, 30), fitted=False, advanced=True,
)  # fmt: skip
DAY_STEPS = Parameter(
    "day_steps", "N", "Steps without feedback that a day break counts as", 30, 0, 1000, "steps", "count",
    usual=(0, 200), fitted=False, advanced=True,
)  # fmt: skip
FIXED_RATE_NOISE = Parameter(
    "noise", "σ²", "Variance of full feedback; flashes scale learning by σ² / (σ² + v)", 3.8, 1e-6, 1e6, "deg²",
    "log", usual=(0.1, 100), fitted=False, advanced=True,
)  # fmt: skip


@njit(cache=True, inline="always")
def error_of(step: Any, prediction: float) -> float:
    return step.clamp if step.clamped else step.rotation - prediction


@njit(cache=True, inline="always")
def flash_variance(step: Any, p: Any) -> float:
    """v, the variance that brief feedback adds: 0 under full feedback, and infinite under none."""
    return np.inf if step.blur == np.inf else step.blur * p.flash_noise


@njit(cache=True, inline="always")
def trust(step: Any, p: Any) -> float:
    """The share of its rate that a fixed-rate learner applies: σ² / (σ² + v)."""
    return p.noise / (p.noise + flash_variance(step, p)) if step.blur else 1.0


@njit(cache=True, inline="always")
def idle_steps(step: Any, p: Any) -> float:
    """The steps without feedback that the rests and day breaks before a step count as."""
    return step.rest_minutes * p.rest_steps + step.days * p.day_steps


def error_line(at: Mapping[str, Any], prediction: str) -> tuple[str, str]:
    """The line of working for the error, with `prediction` as the learner writes it."""
    if at["clamped"]:
        return "e = clamp", f"{shown(at['error'])}°"
    return f"e = r − {prediction}", f"{shown(at['rotation'])} {added(-at['prediction'])} = {shown(at['error'])}°"


def state_line(rule: str, retention: float, state: float, gain: float, error: float) -> tuple[str, str]:
    """The line of working for x ← A·x + B·e."""
    after = shown(retention * state + gain * error)
    return rule, f"{retention:.4g} × {shown(state)} {added(error)} × {gain:.3g} = {after}°"
