"""Participants like those of a pilot study: the typical values, spread and noise of the fit to its data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from reachlab.models.analysis.participants import Participants
from reachlab.models.analysis.pools import Pool, default_fits
from reachlab.models.data.recordings import Data
from reachlab.models.errors import InputError
from reachlab.models.fields import Array
from reachlab.models.fitting.fits import require_learning
from reachlab.models.fitting.people import FEWEST_REACHES, FEWEST_TO_TEST, People
from reachlab.models.fitting.verdict import Verdict
from reachlab.models.fitting.workers import Workers
from reachlab.models.study.batches import batch_of
from reachlab.models.study.edits.places import changed
from reachlab.models.study.experiment import Model
from reachlab.models.study.sequence import Group
from reachlab.models.trials.schedule import schedule_of
from reachlab.models.trials.simulation import run_batch

_SPREADS = (0.0, 0.3, 0.6, 1.0, 1.6)
_SIMULATED = 60
"""People at each of those spreads."""
_SD_PER_DEVIATION = 1.4826
"""A normal distribution's SD, in median absolute deviations."""


@dataclass(frozen=True)
class Pilot:
    models: tuple[Model, ...]
    """With the typical values of the participants' fits."""
    people: Participants
    note: str


def pilot_of(data: Data, models: Sequence[Model], workers: Workers) -> Pilot:
    """Fit each model to each participant. The noise and the spread are those of the one that fits best."""
    require_learning(data.recordings)
    entrants = default_fits(models, data.recordings)
    if (count := len(entrants[0].members)) < FEWEST_TO_TEST:
        fewest = f"{FEWEST_TO_TEST} participants with {FEWEST_REACHES} reaches each"
        raise InputError(f"it takes {fewest} to say how people differ, and the data has {count}")
    for each in entrants:
        each.measure_bias(workers)
    best = Verdict(entrants).leader
    noise = best.found("execution_noise")
    people = Participants(
        noise=float(np.median(noise)),
        planning_noise=float(np.median(best.found("planning_noise"))),
        noise_spread=_sd(np.log(np.maximum(noise, 1e-3))),
        offset=_sd(best.found("offset")),
        drift_retention=float(np.median(best.found("drift_retention"))),
    )
    lane = max(data.recordings, key=lambda each: len(each.participants)).lane
    note = (
        f"The learners have the typical values of the data's {count:,} participants, "
        f"whose noise and spread come from the fit of {best.model.title}."
    )
    return Pilot(tuple(map(_typical, entrants)), _without_fitting_error(people, best, lane, workers), note)


def _typical(fits: People) -> Model:
    return changed(fits.model, parameters=fits.model.parameters | {n: fits.typical(n).value for n in fits.free})


def _without_fitting_error(people: Participants, fits: People, lane: Group, workers: Workers) -> Participants:
    """With the spread and the offsets at which simulated people, once fitted, differ as much as the real ones.

    Fitted values differ more than the people do, since each has an error of its own.
    """
    truth, scatters, offsets = _typical(fits), [], []
    for spread in _SPREADS:
        named = changed(truth, label=f"spread of {spread:g}")
        pool = Pool(named, (lane,), (truth,), replace(people, spread=spread, offset=0), seed=0)
        pool.grow(_SIMULATED, workers)
        scatters.append(_scatter(pool.fits[0], lane))
        offsets.append(_sd(pool.fits[0].found("offset")))
    spread = np.sqrt(np.interp(_scatter(fits, lane), np.maximum.accumulate(scatters), np.square(_SPREADS)))
    offset = np.sqrt(max(people.offset**2 - np.median(offsets) ** 2, 0))
    return replace(people, spread=float(spread), offset=float(offset))


def _scatter(fits: People, lane: Group) -> float:
    """The median over people of the mean squared gap between their fitted curve on this lane and their group's."""
    records = np.broadcast_to(batch_of(fits.model, {n: fits.values(n) for n in fits.free}), len(fits.members)).copy()
    curves = run_batch(fits.model.learner, schedule_of(lane), records)["prediction"]
    groups = np.array([person.group for person in fits.members])
    for name in set(groups):
        curves[groups == name] -= np.median(curves[groups == name], axis=0)
    return float(np.nanmedian(np.mean(curves**2, axis=1)))


def _sd(values: Array) -> float:
    """An SD that a few wild values do not move."""
    return _SD_PER_DEVIATION * float(np.median(np.abs(values - np.median(values))))
