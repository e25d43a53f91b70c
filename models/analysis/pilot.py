"""Participants like those of a pilot study: the typical values, spread and noise of the fit to its data."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reachlab.models.analysis.participants import Participants
from reachlab.models.analysis.pools import unknowing
from reachlab.models.data.recordings import Data
from reachlab.models.errors import InputError
from reachlab.models.fitting.fits import default_verdict, require_learning
from reachlab.models.fitting.likelihood import DRIFT_RETENTION
from reachlab.models.fitting.verdict import FEWEST_TO_TEST
from reachlab.models.fitting.workers import Workers
from reachlab.models.study.edits.places import changed
from reachlab.models.study.experiment import Model


@dataclass(frozen=True)
class Pilot:
    models: tuple[Model, ...]
    """With the typical values of their fits to the data."""
    people: Participants
    note: str


def pilot_of(data: Data, models: Sequence[Model], workers: Workers) -> Pilot:
    """Fit each model to everyone. The noise and the spread are those of the one that fits best."""
    data.require_learnable()
    require_learning(data.recordings)
    if (count := len(data.participants)) < FEWEST_TO_TEST:
        raise InputError(f"it takes {FEWEST_TO_TEST} participants to say how people differ, and the data has {count}")
    models, data = unknowing(models), data.with_inputs([name for each in models for name in each.learner.inputs])
    verdict = default_verdict(models, data.recordings, workers, "fitting the data")
    best, typical = verdict.leader, []
    for model, fit in zip(models, verdict.entrants, strict=True):
        values = {name: each.value for name, each in fit.typical().items() if name in fit.free}
        typical.append(changed(model, parameters=model.parameters | values))
    (offset, execution, planning), noises = best.noise_names[:3], best.typical_noises()
    people = Participants(
        noise=noises[execution],
        planning_noise=noises[planning],
        spread=float(np.median([best.spread[name] for name in best.free] or [0])),
        noise_spread=best.spread[execution],
        offset=best.spread[offset],
        drift_retention=DRIFT_RETENTION,
    )
    note = (
        f"The learners have the typical values of the data's {count:,} participants, "
        f"whose noise and spread come from the fit of {best.usual_model.title}."
    )
    return Pilot(tuple(typical), people, note)
