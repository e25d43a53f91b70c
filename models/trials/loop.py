"""The one loop that takes any learner through a schedule: clamps, breaks, flashes, directions, slips and replays.

It is plain Python that numba can compile, and gives the same numbers either way. Where a step teaches only in part,

    next = without feedback + share · (with feedback − without feedback)

and the share of a flash multiplies that of a direction.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from reachlab.models.fields import Array
from reachlab.models.learners.common import error_of, flash_variance, idle_steps, trust
from reachlab.models.learners.learner import RUNAWAY, Learner, Trial
from reachlab.models.trials import states

_NO_COPIES: Any = None


class _Nothing(NamedTuple):
    value: float


def loop_of(learner: Learner, directed: bool) -> Callable[..., None]:
    """The loop with this learner's functions in it. `engine.py` says what it takes.

    Unless it is `directed`, it has neither copies for directions nor probes, and so compiles to a quicker loop.
    """
    example, example_report = learner.example
    start: Any = learner.start
    predict: Any = learner.predict
    update: Any = states.guarded(learner.update, learner)
    report = learner.report or _no_report
    mix, mix_reports = states.mixer(example), states.mixer(example_report or _Nothing(0.0))
    with_globals, write = states.sharer(example, learner.global_states), states.writer(learner)
    share_of = _whole_share if learner.weighs_flashes else _flash_share
    attach, outputs = states.attacher(learner, "source.{}"), len(learner.outputs)

    def trial_of(step: Any, error: float, variance: float) -> Any:
        return attach(_trial(step, error, variance), step)

    def unseen(trial: Any) -> Any:
        return attach(_unseen(trial), trial)

    learn, pause = _learning(update, mix, unseen), _pausing(learner, update, states.fader(example))

    def probe(state: Any, copies: Any, step: Any, p: Any, directions: Array, sizes: Array, found: Array) -> None:
        """Writes the prediction for each direction, and then the next prediction after each size of error."""
        for k, direction in enumerate(directions):
            ahead = attach(Trial(np.nan, 1.0, 0.0, 0.0, step.aim, step.upper_arm, step.cue, direction), step)
            found[k] = predict(copies[k] if len(copies) else state, ahead, p)
        ahead = trial_of(step, np.nan, 0.0)
        for k, size in enumerate(sizes):
            found[len(directions) + k] = predict(learn(state, trial_of(step, size, 0.0), 1.0, p), ahead, p)

    def loop(
        steps: Any, runs: Any, out: Array, given: Array, replays: bool, directions: Array, first: int,
        sizes: Array, probed: Array,
    ) -> None:  # fmt: skip
        for run, p in enumerate(runs):
            state = mix(start(p), start(p), 0.0)  # which makes floats of any whole numbers
            row = run if len(given) > 1 else 0
            spreads = directed and len(directions) > 1 and not np.isnan(p.width)
            copies = [state] * (len(directions) if spreads else 0) if directed else _NO_COPIES
            for t, step in enumerate(steps):
                if step.rest_minutes or step.days:
                    state = pause(state, step, p)
                    if directed:
                        for k, copy in enumerate(copies):
                            copies[k] = with_globals(pause(copy, step, p), state)
                if directed and spreads:
                    state = copies[_nearest(directions, step.target)]
                if directed and first <= t < first + len(probed):
                    probe(state, copies, step, p, directions, sizes, probed[t - first])

                variance = flash_variance(step, p) if step.blur else 0.0
                prediction = predict(state, trial_of(step, np.nan, variance), p)
                error = error_of(step, prediction)
                if len(given) and not step.clamped and not np.isnan(given[row, t]):
                    error = given[row, t] if replays else error + given[row, t]
                if len(out) > outputs:
                    unaimed = Trial(np.nan, 0.0, np.inf, 0.0, 0.0, step.upper_arm, step.cue, step.target)
                    out[outputs, run, t] = predict(state, attach(unaimed, step), p)

                runaway = abs(error) > RUNAWAY
                if not variance and not runaway:  # the usual case has a short path, for speed
                    trial, share = trial_of(step, error, 0.0), 1.0
                    shown, after = report(state, trial, p), update(state, trial, p)
                else:
                    trial, share = trial_of(step, error, variance), share_of(variance, p)
                    trial = trial if trial.seen else unseen(trial)
                    shown = mix_reports(report(state, unseen(trial), p), report(state, trial, p), share)
                    after = state if runaway else learn(state, trial, share, p)
                write(out, run, t, error, prediction, state, shown)

                state = after
                if directed and spreads and not runaway:
                    for k, direction in enumerate(directions):
                        near = np.exp(-0.5 * (_angle(direction, step.target) / p.width) ** 2)
                        copies[k] = with_globals(learn(copies[k], trial, share * near, p), state)

    return loop


def _learning(update: Any, mix: Any, unseen: Any) -> Callable[..., Any]:
    def learn(state: Any, trial: Trial, share: float, p: Any) -> Any:
        """The next state, where the trial teaches this share of what it would in full."""
        after = update(state, trial, p)
        return mix(update(state, unseen(trial), p), after, share) if share < 1 and trial.seen else after

    return learn


def _pausing(learner: Learner, update: Any, fade: Any) -> Callable[..., Any]:
    """The function that takes a state through the rests and day breaks before a step."""
    rest: Any = learner.rest and states.guarded(learner.rest, learner)
    decays, without_inputs = learner.decays, states.attacher(learner, "0.0")

    def own_way(state: Any, step: Any, p: Any) -> Any:
        return rest(state, step.rest_minutes * p.rest_steps, step.days, p)

    def without_feedback(state: Any, step: Any, p: Any) -> Any:
        trial, left = without_inputs(_unseen(_trial(step, 0.0, np.inf)), step), idle_steps(step, p)
        while left > 0:
            taken = np.floor(left) if decays and left >= 1 else min(left, 1.0)
            state = fade(state, update(state, trial, p), taken)
            left -= taken
        return state

    return own_way if rest else without_feedback


def _trial(step: Any, error: float, variance: float) -> Trial:
    seen = 1.0 if variance < np.inf else 0.0
    return Trial(error, seen, variance, step.clamped, step.aim, step.upper_arm, step.cue, step.target)


def _unseen(trial: Trial) -> Trial:
    """The same trial with no cursor, clamped or true."""
    return Trial(0.0, 0.0, np.inf, 0.0, trial.aim, trial.arm, trial.cue, trial.target)


def _flash_share(variance: float, p: Any) -> float:
    return trust(variance, p.noise)


def _whole_share(variance: float, p: Any) -> float:
    return 1.0


def _no_report(state: Any, trial: Trial, p: Any) -> _Nothing:
    return _Nothing(0.0)


def _angle(direction: float, other: float) -> float:
    """From one direction to the other, within ±180°."""
    return (direction - other + 180) % 360 - 180


def _nearest(directions: Array, target: float) -> int:
    best = 0
    for k, direction in enumerate(directions):
        if abs(_angle(direction, target)) < abs(_angle(directions[best], target)):
            best = k
    return best
