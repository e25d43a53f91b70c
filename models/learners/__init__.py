"""The registry of learners. A new one is a file in this folder and an entry here."""

from reachlab.models.errors import InputError, quoted
from reachlab.models.learners import (
    coin,
    competition,
    delta,
    error_memory,
    gated,
    kalman,
    pea,
    premo,
    single_rate,
    two_rate,
)
from reachlab.models.learners.checks import check
from reachlab.models.learners.equations.learner import TYPED
from reachlab.models.learners.learner import Learner

_MODULES = (kalman, delta, gated, coin, single_rate, two_rate, error_memory, pea, premo, competition)
LEARNERS = {module.LEARNER.name: module.LEARNER for module in _MODULES}
BUILT_IN = frozenset(LEARNERS)


def register(learner: Learner) -> None:
    """Make a learner of your own known by its name, in this process. Registering it again replaces it."""
    if learner.name in BUILT_IN or learner.name == TYPED:
        raise InputError(f"{learner.name} is one of reachlab's own learners; choose another name")
    if learner.name != learner.name.strip().lower():
        raise InputError(f"{quoted(learner.name)} is not a learner's name; use lower case")
    check(learner)
    LEARNERS[learner.name] = learner
