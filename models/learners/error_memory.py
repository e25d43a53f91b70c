"""A memory of errors, after Herzfeld, Vaswani, Marko & Shadmehr 2014.

An error that is followed by one of the same sign was worth learning from, so sensitivity to errors of that size rises.
The rule is stated from a secondary account of the paper, and the defaults are ours.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from reachlab.models.fields import Array
from reachlab.models.learners.explanation import Explanation, error_line, paradigm_at, state_line
from reachlab.models.learners.learner import Learner, Signal, Trial
from reachlab.models.numerals import shown
from reachlab.models.parameters import Parameter

CENTRES = np.arange(-36.0, 37.0)
"""The errors that the basis functions prefer, in units of `spacing`: by default every 5° from −180° to 180°."""


class State(NamedTuple):
    state: float
    last_error: float
    weights: Array


class Signals(NamedTuple):
    gain: float


def basis(error: float, centre: float, tuning: float) -> float:
    """gᵢ(e) = exp(−(e − cᵢ)² / 2σ²), with all three in units of `spacing`."""
    distance = error - centre
    return np.exp(-0.5 * (distance / tuning) ** 2) if abs(distance) < 9 * tuning else 0.0  # else below the rounding


def in_spacings(error: float, p: Any) -> tuple[float, float]:
    """The error, held within the outermost centres, and the tuning."""
    return min(max(error / p.spacing, CENTRES[0]), CENTRES[-1]), p.tuning / p.spacing


def sensitivity(weights: Array, error: float, p: Any) -> float:
    total, (size, tuning) = p.rate, in_spacings(error, p)
    for index, weight in enumerate(weights):
        if weight:
            total += weight * basis(size, CENTRES[index], tuning)
    return min(max(total, 0.0), 1.0)


def start(p: Any) -> State:
    return State(0.0, 0.0, np.zeros(len(CENTRES)))


def predict(state: State, trial: Trial, p: Any) -> float:
    return state.state


def report(state: State, trial: Trial, p: Any) -> Signals:
    return Signals(trial.seen * sensitivity(state.weights, trial.error, p))


def update(state: State, trial: Trial, p: Any) -> State:
    x = p.retention * state.state + sensitivity(state.weights, trial.error, p) * trial.error
    change = p.sensitivity_rate * np.sign(trial.error * state.last_error)
    if not change:
        return State(x, trial.error, state.weights)
    weights, length = np.empty(len(CENTRES)), 0.0
    size, tuning = in_spacings(state.last_error, p)
    for index, centre in enumerate(CENTRES):
        weights[index] = basis(size, centre, tuning)
        length += weights[index] ** 2
    for index, weight in enumerate(state.weights):
        weights[index] = weight + change * weights[index] / length  # w ← w + β·sign(e·e′)·g(e′) / g(e′)ᵀg(e′)
    return State(x, trial.error, weights)


def explain(at: Mapping[str, Any]) -> Explanation:
    return [
        error_line(at, "x"),
        ("k = clip(B + wᵀg(e), 0, 1)", shown(at["gain"], 3)),
        state_line("x ← A·x + k·e", at["retention"], at["state"], at["gain"], at["error"], paradigm_at(at)),
    ]


LEARNER = Learner(
    name="error_memory",
    title="Memory of errors",
    summary="Grows more sensitive to errors that persist, and less to those that flip, which gives savings.",
    source="After Herzfeld, Vaswani, Marko & Shadmehr 2014, Science 345:1349",
    family="Time course of learning",
    parameters=(
        Parameter("retention", "A", "Share of the state kept per step", 0.98, usual=(0.8, 1)),
        Parameter("rate", "B", "Share of an error that is learned at first", 0.1),
        Parameter("sensitivity_rate", "β", "Change in sensitivity after each pair of errors", 0.002, usual=(0, 0.02)),
        Parameter("tuning", "σ", "How far that spreads to errors of other sizes", 10.0, 2, 180, "°", "log", (3, 40)),
        Parameter(
            "spacing", "Δ", "Distance between the 73 errors that it keeps a sensitivity for", 5.0, 0.1, 5, "°",
            fitted=False, advanced=True, varies=False,
        ),
    ),
    start=start,
    predict=predict,
    update=update,
    report=report,
    decays=True,
    global_states=("last_error", "weights"),
    signals=(Signal("state", "state", "state"), Signal("gain", "sensitivity", "gain")),
    axes={"state": "state x (°)", "gain": "sensitivity"},
    explain=explain,
)  # fmt: skip
