"""A schedule as the context observer sees it."""

from functools import lru_cache

import numpy as np

from reachlab.models.fields import Array
from reachlab.models.observer.across_trials import Reaches, contexts_among
from reachlab.models.observer.flashes import REACH_CM
from reachlab.models.study.conditions import CLAMPING
from reachlab.models.study.sequence import Block
from reachlab.models.trials.schedule import Schedule, Sight


@lru_cache(maxsize=8)
def contexts_of(schedule: Schedule) -> Array:
    """The rotations that the observer knows of in advance: a plain block's last, and all those of any other."""
    plain = {block.last_rotation for block in schedule.blocks if isinstance(block, Block) and not block.irregular}
    irregular = np.repeat([block.irregular for block in schedule.blocks], np.diff(schedule.edges)).astype(bool)
    return contexts_among([*plain, *np.unique(schedule.steps["rotation"][irregular]).tolist()])


def reaches_of(schedule: Schedule, apparent: Array, duration: float) -> Reaches:
    """`apparent` is the perturbation that each step seemed to have, and `duration` the seconds that a reach takes.

    The observer thinks in degrees, whatever the paradigm.
    """
    waits = np.append(0, (schedule.steps["interval"] - duration).clip(0))[:-1] if schedule.timed else 0
    sightings, scale = [_sightings(sight) for sight in schedule.sights], schedule.paradigm.scale
    return Reaches(
        contexts_of(schedule) / scale, sightings, schedule.sight_of_step, schedule.pauses + waits, apparent / scale
    )


def _sightings(sight: Sight) -> tuple[float, ...]:
    return (REACH_CM,) if sight.feedback in ("full", *CLAMPING) else sight.flashes_cm
