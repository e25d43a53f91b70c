"""Which of the parameters that are usually held a schedule bears on."""

from collections.abc import Iterable, Sequence

import numpy as np

from reachlab.models.data.recordings import Recording
from reachlab.models.fields import Records
from reachlab.models.learners.common import DAY_STEPS, REST_STEPS, WIDTH
from reachlab.models.trials.schedule import Schedule


def freed_by(schedules: Iterable[Schedule]) -> set[str]:
    """The names of those that say what a learner makes of these schedules' rests, days and probed directions."""
    return {name for schedule in schedules for name in _freed_by(schedule)}


def freed_in(recordings: Sequence[Recording]) -> set[str]:
    """The same for data, in which each participant may have a schedule of their own."""
    return freed_by({schedule for each in recordings for schedule in each.schedules})


def _freed_by(schedule: Schedule) -> list[str]:
    perturbed = np.flatnonzero(schedule.angles)
    if not len(perturbed):
        return []
    since, after = schedule.steps[perturbed[0] :], schedule.steps[perturbed[0] + 1 :]
    bears = {REST_STEPS: after["rest_minutes"].any(), DAY_STEPS: after["days"].any(), WIDTH: _probes(since)}
    return [parameter.name for parameter, does in bears.items() if does]


def _probes(steps: Records) -> bool:
    """Whether some direction is reached for and never perturbed, which is not so where all are trained in turn."""
    directions, seen = steps["target"] % 360, steps["blur"] < np.inf
    taught = seen & (np.where(steps["clamped"], steps["clamp"], steps["rotation"]) != 0)
    return bool(taught.any() and not np.isin(directions, directions[taught]).all())
