"""Vetter & Wolpert's model of one reach and its four rival accounts: the course of a reach, and noisy trials."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from reachlab.models.fields import Array
from reachlab.models.observer.endpoints import Moments, Observer, beliefs, mixed, moments_of, spans
from reachlab.models.observer.reaches import REACH_CM, Reach
from reachlab.models.observer.tracking import distance_at, phase_at

# Evidence that cancels leaves p at ½ only to rounding.
_TIE = 1e-6


@dataclass(frozen=True, eq=False)
class Account:
    label: str
    meaning: str
    changes: Mapping[str, float] = field(default_factory=dict)
    """The observer's parameters that it replaces."""
    holds: bool = False
    """Whether the belief stands still while nothing is seen."""
    switches: bool = False
    """Whether it acts on the likelier context alone."""

    def observer(self, observer: Observer) -> Observer:
        return {**observer, **self.changes}

    def believed(self, belief: Array, shown: ArrayLike) -> Array:
        """This account's belief at each moment, given the filter's belief and whether the cursor was shown."""
        return _as_last_shown(belief, shown) if self.holds else belief

    def acted_on(self, belief: Array, shown: ArrayLike) -> Array:
        """The weight of the context in the movement: the belief itself, or under switching 0 or 1, and ½ at a tie."""
        if not self.switches:
            return belief
        # While nothing is seen a belief fades toward ½ but never reaches it, so the likelier context stays the same.
        seen = _as_last_shown(belief, shown)
        return np.where(np.abs(seen - 0.5) < _TIE, 0.5, seen > 0.5)


def _as_last_shown(belief: Array, shown: ArrayLike) -> Array:
    """For each moment along the last axis, the belief when the cursor was last shown, and ½ before the first time."""
    latest = np.maximum.accumulate(np.where(shown, np.arange(belief.shape[-1]), -1), axis=-1)
    return np.where(latest < 0, 0.5, np.take_along_axis(belief, latest, axis=-1))


MODEL = Account("model", "Expects the context to change, sees with noise, and mixes the two movements")
RIVALS = {
    "no_transitions": Account(
        "no transitions", "q = 0: the context cannot change, so the order of flashes is lost", {"switch_rate": 0}
    ),
    "no_noise": Account("no noise", "σᵥ² = 0: the last flash decides", {"visual_noise": 0}),
    "switching": Account("switching", "Makes the likelier context's movement, not a mixture", switches=True),
    "weighting": Account("weighting", "Favours recent flashes, but holds its belief while it sees nothing", holds=True),
}


_PHASES = np.linspace(0, 1, 41)[:-1]


@dataclass(frozen=True, eq=False)
class Course:
    """A value for each moment. A flash's place comes twice: just before it, and just after."""

    seconds: Array
    distance: Array
    belief: Array
    """The probability of the rightward context."""
    aim: Array
    """Where the reach would end on the present belief, in cm."""

    @property
    def endpoint(self) -> float:
        return float(self.aim[-1])

    @cached_property
    def finger(self) -> Array:
        """A sideways path in cm that always heads straight for the aim. Ours: the model gives only its end."""
        left = REACH_CM - self.distance
        path = np.zeros_like(self.aim)
        for now in range(1, len(path)):
            to_go = left[now] / left[now - 1] if left[now] else 0.0
            path[now] = self.aim[now] + (path[now - 1] - self.aim[now]) * to_go
        return path

    def finger_at(self, flash_cm: float) -> float:
        return float(self.finger[self.distance.searchsorted(flash_cm)])


def course_of(reach: Reach, observer: Observer, account: Account = MODEL) -> Course:
    steady = observer["constant_speed"]
    moments = moments_of([reach], [*distance_at(_PHASES, steady), *{flash.at_cm for flash in reach.flashes}])
    shown = moments.apart[0] > 0
    belief = account.believed(beliefs(moments, account.observer(observer))[0], shown)
    aim = mixed(account.acted_on(belief, shown), spans([reach], observer))
    # Flashes at one place are one event, so what lies between them is no part of the course.
    moves = np.diff(moments.distance[0], prepend=-1, append=-1) != 0
    distance, belief, aim = (values[moves[:-1] | moves[1:]] for values in (moments.distance[0], belief, aim))
    return Course(phase_at(distance, steady) * observer["duration"], distance, belief, aim)


class EndPoints(NamedTuple):
    """The end point in cm of each trial, under the two ways of acting on the same belief."""

    mixing: Array
    switching: Array


def sample(reaches: Sequence[Reach], observer: Observer, trials: int, seed: int, motor_noise: float = 0.0) -> EndPoints:
    """EndPoints that go through the reaches in turn. `motor_noise` is the standard deviation of an end point."""
    which = np.arange(trials) % len(reaches)
    moments = Moments(*(values[which] for values in moments_of(reaches)))
    random = np.random.default_rng(seed)
    # Drawn in this order, a new flash leaves the noise of everything else as it was.
    toss, scatter = random.integers(2, size=trials), random.normal(0, motor_noise, trials)
    noise = random.normal(0, np.sqrt(observer["visual_noise"]), moments.seen.shape[::-1]).T
    course = beliefs(moments._replace(seen=moments.seen + noise), observer)
    belief, chosen = course[:, -1], RIVALS["switching"].acted_on(course, moments.apart > 0)[:, -1]
    span = spans(reaches, observer)[which]
    return EndPoints(mixed(belief, span) + scatter, mixed(np.where(chosen == 0.5, toss, chosen), span) + scatter)
