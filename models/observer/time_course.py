"""One reach from start to end: the belief over time, and a path for the finger."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reachlab.models.fields import Array
from reachlab.models.observer.conditions import Reach
from reachlab.models.observer.endpoints import Observer, beliefs, mixed, moments_of, spans
from reachlab.models.observer.flashes import REACH_CM
from reachlab.models.observer.rivals import MODEL, Account
from reachlab.models.observer.tracking import distance_at, phase_at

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
