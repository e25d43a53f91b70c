"""A schedule as the context observer sees it."""

import numpy as np

from reachlab.models.fields import Array
from reachlab.models.observer.across_trials import Reaches, contexts_among
from reachlab.models.observer.flashes import REACH_CM
from reachlab.models.study.sequence import Block
from reachlab.models.trials.schedule import Schedule

DAY_SECONDS = 86_400


def contexts_of(schedule: Schedule) -> Array:
    """The rotations that the observer knows of in advance."""
    return contexts_among(block.last_rotation for block in schedule.blocks)


def reaches_of(schedule: Schedule, apparent: Array) -> Reaches:
    """`apparent` is the rotation that each step seemed to have."""
    kinds: dict[tuple[float, ...], int] = {}
    kind = np.array([kinds.setdefault(_sightings(block), len(kinds)) for block in schedule.blocks], dtype=np.intp)
    pauses = schedule.steps["rest_minutes"] * 60 + schedule.steps["days"] * DAY_SECONDS
    return Reaches(contexts_of(schedule), list(kinds), kind[schedule.block_of_step], pauses, apparent)


def _sightings(block: Block) -> tuple[float, ...]:
    return (REACH_CM,) if block.feedback in ("full", "clamp") else tuple(f.at_cm for f in block.flashes)
