"""A pool of simulated participants, each fitted once as the default fit would. Studies are then drawn from it."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from reachlab.models.analysis.cohorts import Cohort
from reachlab.models.analysis.participants import Participants, simulate_participants
from reachlab.models.data.recordings import Recording
from reachlab.models.fields import Array
from reachlab.models.fitting.fits import entrants_of
from reachlab.models.fitting.people import People
from reachlab.models.fitting.workers import Workers
from reachlab.models.progress import Report
from reachlab.models.study.edits.places import changed
from reachlab.models.study.experiment import Model
from reachlab.models.study.sequence import Group

_BATCH = 10
"""The participants of a group who are simulated together, and whose fits make one task."""


def default_fits(models: Sequence[Model], recordings: tuple[Recording, ...]) -> list[People]:
    """The default fit of each model, not yet made. It is told the model's switches, and none of its true values."""
    return entrants_of([model if model.equations else _at_defaults(model) for model in models], recordings)


def _at_defaults(model: Model) -> Model:
    switches = {p.name: model.parameters[p.name] for p in model.learner.parameters if p.scale == "switch"}
    return changed(model, parameters=switches)


@dataclass(eq=False)
class Pool:
    """Its people stand in batches, and each round of batches has one for each group."""

    truth: Model
    groups: tuple[Group, ...]
    models: tuple[Model, ...]
    """Those that are fitted."""
    people: Participants
    seed: int
    cohorts: list[Cohort] = field(default_factory=list)
    fits: list[People] = field(default_factory=list)
    """For each model, its fits to everyone."""

    @property
    def size(self) -> int:
        """Participants in each group."""
        return _BATCH * len(self.cohorts) // len(self.groups)

    def grow(self, size: int, workers: Workers) -> None:
        """Simulate and fit more people, until each group has at least `size`. The first are always the same."""
        numbers = range(len(self.cohorts), -(-size // _BATCH) * len(self.groups))
        if not numbers:
            return
        cohorts = [self._simulated(number) for number in numbers]
        recordings = tuple(Recording(each.group.name, each.group, ("",) * _BATCH, each.hand) for each in cohorts)
        entrants = default_fits(self.models, recordings)
        tasks = [
            partial(_fit, [replace(each, members=each.members[first : first + _BATCH]) for each in entrants])
            for first in range(0, _BATCH * len(cohorts), _BATCH)
        ]
        stage = f"{self.truth.label}: simulated participants {_BATCH * numbers.start + 1:,}–{_BATCH * numbers.stop:,}"
        found = np.concatenate(workers.run(stage, tasks))
        fits = []
        for index, each in enumerate(entrants):
            width, found = int(found[0, 0]), found[:, 1:]
            members, rows, found = each.members, found[:, :width], found[:, width:]
            if self.fits:
                members, rows = self.fits[index].members + members, np.vstack([self.fits[index].solve(workers), rows])
            fits.append(People(each.model, each.space, members, rows))
        self.cohorts, self.fits = self.cohorts + cohorts, fits

    def by_group(self, values: np.ndarray) -> np.ndarray:
        """A value for each person, as (group, participant)."""
        return values.reshape(-1, len(self.groups), _BATCH).swapaxes(0, 1).reshape(len(self.groups), -1)

    def recovery(self) -> dict[str, tuple[Array, Array]]:
        """By parameter of the true learner, each person's true and fitted value."""
        fitted = next(each for each in self.fits if each.model.label == self.truth.label)
        true = np.concatenate([each.parameters for each in self.cohorts])
        return {name: (true[name][fitted.moved(name)], fitted.estimates(name)) for name in fitted.free}

    def _simulated(self, number: int) -> Cohort:
        seed = (self.seed, zlib.crc32(self.truth.label.encode()), number)
        return simulate_participants(self.groups[number % len(self.groups)], self.truth, self.people, _BATCH, seed)


def _fit(entrants: list[People], report: Report) -> Array:
    """A row for each person. For each entrant in turn it has the length of `People`'s row, and then that row."""
    found = []
    for done, person in enumerate(entrants[0].members):
        report(done / _BATCH)
        rows = [replace(each, members=(person,)).solve(Workers())[0] for each in entrants]
        found.append(np.concatenate([[len(row), *row] for row in rows]))
    return np.array(found)
