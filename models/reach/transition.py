"""Vetter & Wolpert's transition experiment: how a belief fades over several movements once feedback stops."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reachlab.models.fields import Array
from reachlab.models.observer.endpoints import Observer
from reachlab.models.observer.tracking import track
from reachlab.models.reach.accounts import MODEL, Account

SEEN_MOVEMENTS, BLIND_MOVEMENTS = 3, 4


class Run(NamedTuple):
    """The two contexts that a person knows, each as the height in cm that the finger takes under it."""

    label: str
    shown: float
    other: float


RISING = Run("after learning, from 4 cm", 4, 8)
RUNS = (RISING, Run("after learning, from 8 cm", 8, 4), Run("before learning, from 4 cm", 4, 0))


class Drift(NamedTuple):
    movement: Array
    """How many movements have been made."""
    belief: Array
    """The probability of the context that feedback showed."""
    height: Array


def follow(
    seconds: Array, offset: Array, shown: NDArray[np.bool_], apart: float, observer: Observer, account: Account
) -> Array:
    """The belief in the context at 0 cm over the one at `apart`, as a cursor at `offset` is shown or not."""
    settings = account.observer(observer)
    misfit = shown[:, None] * (offset[:, None] - np.array([0, apart])) ** 2
    belief = track(np.diff(seconds, prepend=0), misfit, settings["switch_rate"], settings["visual_noise"])
    return account.believed(belief[:, 0], shown)


def drift_of(run: Run, observer: Observer, account: Account = MODEL) -> Drift:
    """The belief and the finger's height over a run. Feedback counts once, at the end of each movement with it."""
    blind = SEEN_MOVEMENTS + np.linspace(0, BLIND_MOVEMENTS, 10 * BLIND_MOVEMENTS + 1)
    movement = np.concatenate([np.arange(1, SEEN_MOVEMENTS), blind], dtype=float)
    seconds, shown = movement * observer["duration"], movement <= SEEN_MOVEMENTS
    belief = follow(seconds, 0 * seconds, shown, run.other - run.shown, observer, account)
    return Drift(movement, belief, run.other + (run.shown - run.other) * account.acted_on(belief, shown))
