"""The bias of participants' fitted parameters, measured by a parametric bootstrap.

In a few hundred trials a slow drift passes in part for learning, so that everyone's fit errs to the same side, and more
participants do not help. Here people are simulated at the fitted values and fitted again, which shows by how much.

Their drift is a random walk, since its fitted retention is itself too low, and gives back little of the bias.
The fit's planning noise runs high, and that of a refit with a random walk runs low, so its steps have their geometric
mean. This removes only a part of the bias: about half on `rebound`.
"""

from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from reachlab.models.data.recordings import Recording
from reachlab.models.fields import Array
from reachlab.models.fitting.replay import NOISE, Replay, with_noise
from reachlab.models.fitting.space import Space
from reachlab.models.learners.learner import Learner
from reachlab.models.progress import Report

PAIRS = 100
"""Of simulated people. The noise of one is that of the other with its sign turned, so that chance largely cancels."""
_MARGIN = 1e-3
"""Keeps the log odds of a position on a bound finite."""


def simulated_errors(
    learner: Learner,
    space: Space,
    person: Recording,
    own: Array,
    planning_noise: float,
    typical: Array,
    pairs: range,
    report: Report,
) -> Array:
    """A row for each simulated person: for each free parameter, the log odds of the fitted position less the true.

    They have the `typical` values, and this person's schedule, gaps and noise.
    `own` and `planning_noise` are from this person's fit.
    """
    replay, walking, free = Replay(learner, space, person), with_noise(space, walking=True), with_noise(space)
    usual = np.array([parameter.default for parameter in NOISE])
    noise = replay.assess(replay.best_row(walking, walking.position_of(np.append(own, usual))[None])[None], 0)
    truth, steps, errors = np.append(typical, usual), len(replay.hand), []
    start, step_size = free.position_of(truth), np.sqrt(planning_noise * noise.planning_noise)
    for done, pair in enumerate(pairs):
        report(done / len(pairs))
        planning, execution = np.random.default_rng(pair).standard_normal((2, steps))
        slips = step_size * planning.cumsum() + noise.execution_noise * execution
        for signed in (slips, -slips):
            hand = np.where(np.isnan(replay.hand), np.nan, signed - replay.free_run(truth, signed))
            row = Replay(learner, space, replace(person, hand=hand[None])).best_row(free, start[None])
            errors.append(_log_odds(free.position_of(row)) - _log_odds(start))
    return np.array(errors)[:, : -len(NOISE)]


def without_bias(positions: Array, bias: float) -> Array:
    """The positions less a bias in their log odds. One on a bound stays there."""
    moved = (expit(_log_odds(positions) - bias) - _MARGIN) / (1 - 2 * _MARGIN)
    return np.where((positions > 0) & (positions < 1), moved.clip(0, 1), positions)


def _log_odds(positions: Array) -> Array:
    return logit(_MARGIN + (1 - 2 * _MARGIN) * positions)
