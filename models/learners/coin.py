"""COIN, the contextual inference model of Heald, Lengyel & Wolpert 2021: its parameters and signals.

The inference itself is in coin_filter.py.
"""

from collections.abc import Mapping
from typing import Any

from reachlab.models.learners.coin_filter import MAX_CONTEXTS, kernel
from reachlab.models.learners.common import (
    DAY_STEPS,
    FLASH_NOISE,
    REST_STEPS,
)
from reachlab.models.learners.explanation import Explanation, error_line, paradigm_at
from reachlab.models.learners.learner import Learner, MotorNoise, Pooling, Signal
from reachlab.models.numerals import shown
from reachlab.models.parameters import Parameter


def explain(at: Mapping[str, Any]) -> Explanation:
    return [
        ("u = Σ P(context)·state", paradigm_at(at).amount(at["prediction"])),
        error_line(at, "u"),
        ("k = Σ P(context | y)·V / (V + σ²)", shown(at["gain"], 3)),
    ]


def _size(name: str, symbol: str, meaning: str, default: float, usual: tuple[float, float], **more: Any) -> Parameter:
    return Parameter(name, symbol, f"{meaning}, as a share of the scale", default, 1e-5, 1, "", "log", usual, **more)


_HELD: dict[str, Any] = {"fitted": False, "advanced": True}
_NUMBERS = range(1, MAX_CONTEXTS + 1)
_BY_CONTEXT = (
    *(Signal(f"state_{j}", f"context {j}", "state", occasional=True) for j in _NUMBERS),
    *(Signal(f"posterior_context_{j}", f"context {j}", "posterior", occasional=True) for j in _NUMBERS),
    Signal("posterior_novel", "novel", "posterior"),
)

LEARNER = Learner(
    name="coin",
    title="COIN",
    summary="Keeps a memory for each context that it infers, and blends them by how likely each context is.",
    source="Heald, Lengyel & Wolpert 2021, Nature 600:489",
    family="Effectors and contexts",
    parameters=(
        Parameter("stickiness", "ρ", "Extra chance that a context stays on", 0.2501, 0, 0.999, usual=(0, 0.95)),
        Parameter("retention_mean", "μₐ", "Prior mean of a context's retention", 0.9425, 0, 0.9999, usual=(0.8, 0.995)),
        _size("process_noise", "σq", "SD that a context's state wanders by per step", 0.0089, (0.001, 0.1)),
        Parameter(
            "concentration", "α", "How far all contexts share their transition probabilities", 8.955, 0.01, 10_000,
            scale="log", usual=(0.1, 100),
        ),
        Parameter("bias", "", "Give each context a bias: the implicit part", False, scale="switch", fitted=False),
        Parameter("runs", "R", "Independent runs that are averaged", 100, 1, 10_000, "", "count", (1, 500), False),
        _size("motor_noise", "σₘ", "SD of motor noise", 0.0182, (0.002, 0.3), advanced=True),
        _size("sensory_noise", "σₛ", "SD of sensory noise", 0.03, (0.003, 0.3), **_HELD),
        Parameter(
            "retention_sd", "sₐ", "Prior SD of a context's retention", 1 / 837.1, 1e-5, 1, "", "log", (1e-4, 0.1),
            advanced=True,
        ),
        _size("drift_sd", "sd", "Prior SD of a context's drift per step", 1 / 1222.7, (1e-4, 0.1), advanced=True),
        _size("bias_sd", "sb", "Prior SD of a context's bias", 1 / 70, (0.001, 1), **_HELD),
        Parameter("novelty", "γ", "Readiness to expect a new context", 0.1, 0.01, 10, scale="log", **_HELD),
        Parameter("cue_novelty", "γₑ", "Readiness to expect a new cue", 0.1, 0.01, 10, scale="log", **_HELD),
        Parameter(
            "cue_concentration", "αₑ", "How far all contexts share their cue probabilities", 25.0, 0.01, 10_000,
            scale="log", usual=(0.1, 1000), advanced=True,
        ),
        Parameter("scale", "", "The perturbation that counts as 1", 30.0, 1, 180, "°", usual=(5, 90), **_HELD),
        Parameter("particles", "P", "Particles in each run", 100, 1, 2000, "", "count", (10, 500), **_HELD),
        Parameter("max_contexts", "K", "Most contexts that it can hold", 10, 1, MAX_CONTEXTS, scale="count", **_HELD),
        DAY_STEPS,
        REST_STEPS,
        FLASH_NOISE,
    ),
    signals=(
        Signal("blend", "blend", "state", total=True),
        *_BY_CONTEXT,
        Signal("implicit", "implicit", "state", occasional=True),
        Signal("explicit", "explicit", "state", occasional=True),
        Signal("gain", "blend", "gain"),
        Signal("variance", "blend", "uncertainty", total=True),
        Signal("contexts", "known contexts", None),
        Signal("share_kept", "particles kept", None),
    ),
    main=("stickiness", "retention_mean", "process_noise", "runs"),
    kernel=kernel,
    samples=True,
    motor_noise=MotorNoise("motor_noise", "scale"),
    lighter={"particles": 10},
    pooling=Pooling(tuple(signal.name for signal in _BY_CONTEXT), kind="contexts", share="share_kept"),
    axes={"state": "state (°)", "gain": "Kalman gain", "posterior": "P(context)", "uncertainty": "variance (deg²)"},
    explain=explain,
    notes=lambda own: {
        "posterior": f"numbered as created, unmatched; {own['share_kept'].mean():.0%} of particles kept"
    },
)  # fmt: skip
