"""Checks on a learner that a user registers, so that mistakes show at once and not in the middle of a run."""

from contextlib import suppress

import numpy as np

from reachlab.models.errors import InputError, quoted
from reachlab.models.learners.common import FIXED_RATE_NOISE, OWN_USE, SCHEDULE, SHARED, is_among
from reachlab.models.learners.learner import Learner, Trial


def check(learner: Learner) -> None:
    if not learner.samples:
        _check_names(learner)
        _check_functions(learner)


def _check_names(learner: Learner) -> None:
    """Refuses names that reachlab uses. The engine would read a parameter called `width` as its own."""
    engines = {each.name: each.meaning for each in SHARED if not (learner.weighs_flashes and each is FIXED_RATE_NOISE)}
    for parameter in learner.parameters:
        if engines.get(parameter.name, parameter.meaning) != parameter.meaning or is_among(parameter.name, OWN_USE):
            raise InputError(
                f"{learner.name}: reachlab has its own use for {quoted(parameter.name)}; rename that parameter"
            )
    for signal in learner.signals:
        if is_among(signal.name, SCHEDULE) or learner.outputs.count(signal.name) > 1:
            raise InputError(f"{learner.name}: there is already a column {quoted(signal.name)}; rename that signal")


def _check_functions(learner: Learner) -> None:
    assert learner.start and learner.predict and learner.update
    p, trial = learner.named(*np.array(learner.defaults)), learner.trial(Trial(1.0, 1.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0))
    with np.errstate(all="ignore"), suppress(ArithmeticError):  # a run tells of that, with its step
        state = learner.start(p)
        blind, told = (learner.predict(state, trial._replace(error=error), p) for error in (np.nan, 1.0))
        if np.isnan(blind) and not np.isnan(told):
            raise InputError(f"{learner.name}: predict cannot use trial.error, which comes after the prediction")
        if getattr(learner.update(state, trial, p), "_fields", None) != state._fields:
            raise InputError(f"{learner.name}: update must return the next state, a {type(state).__name__}")
