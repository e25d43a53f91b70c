"""A schedule as the context observer sees it."""

from functools import lru_cache

import numpy as np

from reachlab.models.fields import Array
from reachlab.models.observer.across_trials import Reaches, contexts_among
from reachlab.models.observer.flashes import REACH_CM
from reachlab.models.study.sequence import Block
from reachlab.models.study.stretches import Sight
from reachlab.models.trials.schedule import Schedule

DAY_SECONDS = 86_400


@lru_cache(maxsize=8)
def contexts_of(schedule: Schedule) -> Array:
    """The rotations that the observer knows of in advance: a plain block's last, and all those of any other."""
    plain = {block.last_rotation for block in schedule.blocks if isinstance(block, Block) and not block.irregular}
    irregular = np.repeat([block.irregular for block in schedule.blocks], np.diff(schedule.edges)).astype(bool)
    return contexts_among([*plain, *np.unique(schedule.steps["rotation"][irregular]).tolist()])


def reaches_of(schedule: Schedule, apparent: Array) -> Reaches:
    """`apparent` is the rotation that each step seemed to have."""
    pauses = schedule.steps["rest_minutes"] * 60 + schedule.steps["days"] * DAY_SECONDS
    sightings = [_sightings(sight) for sight in schedule.sights]
    return Reaches(contexts_of(schedule), sightings, schedule.sight_of_step, pauses, apparent)


def _sightings(sight: Sight) -> tuple[float, ...]:
    return (REACH_CM,) if sight.feedback in ("full", "clamp") else sight.flashes_cm
