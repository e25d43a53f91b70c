"""The simulated participants of a plan. They have the noise that a fit allows for, and each has their own amount.

hand = −prediction + offset + drift + execution noise
next drift = drift_retention · drift + planning noise
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.signal import lfilter

from reachlab.models.analysis.cohorts import Cohort, varied_people
from reachlab.models.study.experiment import Model
from reachlab.models.study.group_values import model_in
from reachlab.models.study.sequence import Group
from reachlab.models.trials.schedule import schedule_of
from reachlab.models.trials.simulation import run_batch, verified


@dataclass(frozen=True)
class Participants:
    """Noises are the SD on each step for the typical person, in degrees.

    The defaults are near those of the 60 people of van der Vliet et al. 2018, but for the offset, which is ours.
    """

    noise: float = 3.0
    """Execution noise, which is new on each step."""
    planning_noise: float = 0.4
    """Noise that accumulates."""
    spread: float = 0.3
    """The SD between people of each fitted parameter's log odds within its range."""
    noise_spread: float = 0.25
    """The SD between people of the logarithm of each noise."""
    offset: float = 1.0
    """The SD between people of the hand's constant bias."""
    drift_retention: float = 0.98

    def __str__(self) -> str:
        noises = f"motor noise of {self.noise:.3g}°, planning noise of {self.planning_noise:.2g}°"
        return f"The participants are simulated, with {noises} and a spread of {self.spread:.2g}."


def simulate_participants(group: Group, model: Model, people: Participants, count: int, seed: Sequence[int]) -> Cohort:
    model, schedule, random = model_in(group, model), schedule_of(group), np.random.default_rng(seed)
    records = varied_people(model, people.spread, [random] * count)
    sizes = np.exp(people.noise_spread * random.standard_normal((2, count, 1)))
    execution, planning = sizes * random.standard_normal((2, count, len(schedule)))
    drift = lfilter([people.planning_noise], [1, -people.drift_retention], planning)
    slips = people.noise * execution + drift
    prediction = verified(model, group, run_batch(model.learner, schedule, records, slips=slips))["prediction"]
    return Cohort(group, records, slips - prediction + people.offset * random.standard_normal((count, 1)))
