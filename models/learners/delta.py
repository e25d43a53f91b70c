"""The delta rule, Eq. 13 of Krakauer et al. 2006: the foil to their Kalman learner."""

from typing import Any, NamedTuple

from reachlab.models.learners import wrist_and_arm
from reachlab.models.learners.learner import Learner, Trial
from reachlab.models.parameters import Parameter


class State(NamedTuple):
    w_upper_arm: float
    w_wrist: float


class Signals(NamedTuple):
    w_arm: float
    gain_upper_arm: float
    gain_wrist: float


def start(p: Any) -> State:
    return State(0.0, 0.0)


def predict(state: State, trial: Trial, p: Any) -> float:
    return trial.arm * state.w_upper_arm + state.w_wrist


def report(state: State, trial: Trial, p: Any) -> Signals:
    gain = p.rate * trial.seen
    return Signals(state.w_upper_arm + state.w_wrist, gain * trial.arm, gain)  # k = η·c


def update(state: State, trial: Trial, p: Any) -> State:
    change = p.rate * trial.error
    return State(p.retention * (state.w_upper_arm + trial.arm * change), p.retention * (state.w_wrist + change))


def rest(state: State, steps: float, days: float, p: Any) -> State:
    kept = wrist_and_arm.kept_over_break(steps, days, p)
    return State(kept * state.w_upper_arm, kept * state.w_wrist)


LEARNER = Learner(
    name="delta",
    title="Delta rule",
    summary="Moves the weight of each part that took part by a fixed share of the error, whatever came before.",
    source=wrist_and_arm.SOURCE,
    family=wrist_and_arm.FAMILY,
    theory_of=wrist_and_arm.THEORY_OF,
    step_unit=wrist_and_arm.STEP_UNIT,
    parameters=(
        Parameter("rate", "η", "Share of the error that each moving part learns", 0.1),
        wrist_and_arm.RETENTION,
        wrist_and_arm.OVERNIGHT,
    ),
    signals=wrist_and_arm.SIGNALS,
    start=start,
    predict=predict,
    update=update,
    report=report,
    rest=rest,
    axes={"state": "ŵ (°)", "gain": "gain η·c"},
    explain=lambda at: wrist_and_arm.explanation(at, "k = η·c·σ² / (σ² + v)" if at["blur"] else "k = η·c"),
)
