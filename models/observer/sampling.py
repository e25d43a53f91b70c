"""Simulated trials, in which each flash is seen with noise."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reachlab.models.fields import Array
from reachlab.models.observer.conditions import Reach
from reachlab.models.observer.endpoints import Moments, Observer, beliefs, mixed, moments_of, spans
from reachlab.models.observer.rivals import RIVALS


class Trials(NamedTuple):
    """The end point in cm of each trial, under the two ways of acting on the same belief."""

    mixing: Array
    switching: Array


def sample(reaches: Sequence[Reach], observer: Observer, trials: int, seed: int, motor_noise: float = 0.0) -> Trials:
    """Trials that go through the reaches in turn. `motor_noise` is the standard deviation of an end point."""
    which = np.arange(trials) % len(reaches)
    moments = Moments(*(values[which] for values in moments_of(reaches)))
    random = np.random.default_rng(seed)
    # Drawn in this order, a new flash leaves the noise of everything else as it was.
    toss, scatter = random.integers(2, size=trials), random.normal(0, motor_noise, trials)
    noise = random.normal(0, np.sqrt(observer["visual_noise"]), moments.seen.shape[::-1]).T
    course = beliefs(moments._replace(seen=moments.seen + noise), observer)
    belief, chosen = course[:, -1], RIVALS["switching"].acted_on(course, moments.apart > 0)[:, -1]
    span = spans(reaches, observer)[which]
    return Trials(mixed(belief, span) + scatter, mixed(np.where(chosen == 0.5, toss, chosen), span) + scatter)
