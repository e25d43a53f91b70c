"""A pool of simulated participants, fitted together as the default fit would. Studies are then drawn from it."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from reachlab.models.analysis.cohorts import Cohort
from reachlab.models.analysis.participants import Participants, simulate_participants
from reachlab.models.data.recordings import Recording
from reachlab.models.fields import Array
from reachlab.models.fitting.fits import default_verdict
from reachlab.models.fitting.population import PopulationFit
from reachlab.models.fitting.verdict import Verdict
from reachlab.models.fitting.workers import Workers
from reachlab.models.study.edits.places import changed
from reachlab.models.study.experiment import Model
from reachlab.models.study.sequence import Group

_BATCH = 10
"""The participants of a group who are simulated together."""


def unknowing(models: Sequence[Model]) -> list[Model]:
    """The models as a fit is given them: with their switches, and none of their true values."""
    return [model if model.equations else _at_defaults(model) for model in models]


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
    verdict: Verdict | None = None

    @property
    def fits(self) -> Sequence[PopulationFit]:
        """For each model, its fit to everyone."""
        return self.verdict.entrants if self.verdict else ()

    @property
    def size(self) -> int:
        """Participants in each group."""
        return _BATCH * len(self.cohorts) // len(self.groups)

    def grow(self, size: int, workers: Workers) -> None:
        """Simulate more people, until each group has at least `size`, and fit all. The first are always the same."""
        numbers = range(len(self.cohorts), -(-size // _BATCH) * len(self.groups))
        if not numbers:
            return
        self.cohorts = self.cohorts + [self._simulated(number) for number in numbers]
        recordings = tuple(
            Recording(group.name, group, ("",) * self.size, np.vstack([each.hand for each in own]))
            for group, own in zip(self.groups, self._by_group, strict=True)
        )
        stage = f"{self.truth.label}: fitting {self.size * len(self.groups):,} simulated participants"
        self.verdict = default_verdict(unknowing(self.models), recordings, workers, stage)

    def recovery(self) -> dict[str, tuple[Array, Array]]:
        """By parameter of the true learner, the true and the fitted value of each person on whom it has an effect."""
        fitted = next(each for each in self.fits if each.label == self.truth.label)
        true = np.concatenate([each.parameters for own in self._by_group for each in own])
        moved = np.repeat(fitted.moves, self.size, axis=0).T
        return {name: (true[name][own], fitted.own[name][own]) for name, own in zip(fitted.free, moved, strict=True)}

    @property
    def _by_group(self) -> list[list[Cohort]]:
        return [self.cohorts[index :: len(self.groups)] for index in range(len(self.groups))]

    def _simulated(self, number: int) -> Cohort:
        seed = (self.seed, zlib.crc32(self.truth.label.encode()), number)
        return simulate_participants(self.groups[number % len(self.groups)], self.truth, self.people, _BATCH, seed)
