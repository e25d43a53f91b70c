"""The two-rate model of Smith, Ghazizadeh & Shadmehr 2006: a slow and a fast state, each x ← A·x + B·e."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from reachlab.models.learners.explanation import Explanation, error_line, paradigm_at, state_line
from reachlab.models.learners.learner import Learner, Signal, Trial
from reachlab.models.parameters import Parameter


class State(NamedTuple):
    fast: float
    slow_shared: float
    """The slow state of both effectors, or of the wrist where each has its own."""
    slow_arm: float


class Report(NamedTuple):
    slow: float
    gain_slow: float
    gain_fast: float


def start(p: Any) -> State:
    return State(0.0, 0.0, 0.0)


def slow_in_use(state: State, trial: Trial, p: Any) -> float:
    return state.slow_arm if p.slow_per_effector and trial.arm else state.slow_shared


def predict(state: State, trial: Trial, p: Any) -> float:
    return slow_in_use(state, trial, p) + state.fast


def report(state: State, trial: Trial, p: Any) -> Report:
    return Report(slow_in_use(state, trial, p), p.slow_rate * trial.seen, p.fast_rate * trial.seen)


def update(state: State, trial: Trial, p: Any) -> State:
    fast = p.fast_retention * state.fast + p.fast_rate * trial.error
    slow = p.slow_retention * slow_in_use(state, trial, p) + p.slow_rate * trial.error
    if not p.slow_per_effector:
        return State(fast, slow, 0.0)
    if trial.arm:
        return State(fast, p.slow_retention * state.slow_shared, slow)
    return State(fast, slow, p.slow_retention * state.slow_arm)


_EQUATIONS = """prediction = slow + fast
slow <- slow_retention*slow + slow_rate*error
fast <- fast_retention*fast + fast_rate*error"""
_EQUATIONS_PER_EFFECTOR = """prediction = (slow_arm if arm else slow_wrist) + fast
slow_arm <- slow_retention*slow_arm + slow_rate*error*arm
slow_wrist <- slow_retention*slow_wrist + slow_rate*error*(1 - arm)
fast <- fast_retention*fast + fast_rate*error"""


def explain(at: Mapping[str, Any]) -> Explanation:
    error, paradigm = at["error"], paradigm_at(at)
    return [
        error_line(at, "(slow + fast)"),
        state_line("slow ← As·slow + Bs·e", at["slow_retention"], at["slow"], at["gain_slow"], error, paradigm),
        state_line("fast ← Af·fast + Bf·e", at["fast_retention"], at["fast"], at["gain_fast"], error, paradigm),
    ]


LEARNER = Learner(
    name="two_rate",
    title="Two rates",
    summary="Adds a fast memory that soon forgets to a slow one that lasts.",
    source="Smith, Ghazizadeh & Shadmehr 2006, PLoS Biology 4:e179",
    family="Time course of learning",
    parameters=(
        Parameter("slow_retention", "As", "Share of the slow state kept per step", 0.992, usual=(0.9, 1)),
        Parameter("slow_rate", "Bs", "Share of the error that the slow state learns", 0.02, usual=(0, 0.2)),
        Parameter("fast_retention", "Af", "Share of the fast state kept per step", 0.59),
        Parameter("fast_rate", "Bf", "Share of the error that the fast state learns", 0.21),
        Parameter(
            "slow_per_effector", "", "Give the wrist and the arm a slow state each; they share the fast one", False,
            scale="switch", fitted=False, rotation_only=True,
        ),
    ),
    signals=(
        Signal("slow", "slow", "state"),
        Signal("fast", "fast", "state"),
        Signal("net", "slow + fast", "state", total=True, field="prediction"),
        Signal("gain_slow", "slow", "gain"),
        Signal("gain_fast", "fast", "gain"),
    ),
    start=start,
    predict=predict,
    update=update,
    report=report,
    decays=True,
    equations=lambda values: _EQUATIONS_PER_EFFECTOR if values["slow_per_effector"] else _EQUATIONS,
    axes={"state": "state x (°)", "gain": "rate B"},
    explain=explain,
)  # fmt: skip
