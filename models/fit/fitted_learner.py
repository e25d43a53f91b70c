"""One learner as it was fitted, by either method: the values that are reported, and the curves that they give."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reachlab.models.data.recordings import Data, Recording, mean_of
from reachlab.models.fields import Array
from reachlab.models.fit.population import PRIOR_SD, PopulationFit
from reachlab.models.fit.problems import by_recording
from reachlab.models.fit.results import NO_EFFECT, UNIDENTIFIED, Fit, goodness_of
from reachlab.models.study.edits.places import changed
from reachlab.models.study.model import Model
from reachlab.models.trials.simulation import simulate

_NEAR_A_BOUND = 0.001
"""As a share of the range."""


@dataclass(frozen=True, eq=False)
class FittedToMeans:
    """By least squares, or for a learner that samples by its own likelihood."""

    model: Model
    """As it was before the fit."""
    data: Data
    fits: tuple[Fit, ...]
    scopes: Sequence[tuple[Recording, ...]]
    """What each of `fits` was to: everyone, a group or a participant."""

    @property
    def to(self) -> str:
        scope = self.fits[0].scope
        return "each participant" if "participant" in scope else "each group's mean" if scope else "the mean"

    @property
    def differs_by_group(self) -> bool:
        return "group" in self.fits[0].scope

    def values(self, group: str | None = None) -> dict[str, float]:
        """The free parameters, in one group or in all. Where one was fitted several times, it has its median."""
        fits = [fit for fit in self.fits if group is None or fit.scope.get("group", "") == group]
        names = dict.fromkeys(name for fit in fits for name in fit.bounds)
        return {name: float(np.median(np.array([fit.parameters[name] for fit in fits], float))) for name in names}

    def curves(self, measure: str = "hand") -> list[Array] | None:
        """For each of the data's recordings, with the measure's sign. Fits to participants give their mean."""
        if measure != "hand":
            aim = self.model.learner.aim_report
            return self.state_curves(aim) if measure == "aim_report" and aim in self.model.learner.outputs else None
        return self._averaged([by_recording(fit.predicted, own) for fit, own in self._paired])

    def state_curves(self, state: str) -> list[Array]:
        """Like `curves`, for one of the learner's signals."""
        models = (changed(self.model, parameters=fit.parameters) for fit in self.fits)
        return self._averaged(
            [
                [simulate(each.lane, model)[state] for each in own]
                for model, own in zip(models, self.scopes, strict=True)
            ]
        )

    def participant_curves(self) -> dict[str, Array]:
        """By the fit that each was part of."""
        return {
            name: each.schedule.paradigm.sign * curve + 0.0
            for fit, own in self._paired
            for each, curve in zip(own, by_recording(fit.predicted, own), strict=True)
            for name in each.participants
        }

    @property
    def _paired(self) -> list[tuple[Fit, tuple[Recording, ...]]]:
        return list(zip(self.fits, self.scopes, strict=True))

    def _averaged(self, predictions: list[list[Array]]) -> list[Array]:
        found: dict[str, list[Array]] = {each.lane.name: [] for each in self.data.recordings}
        for recordings, curves in zip(self.scopes, predictions, strict=True):
            for each, curve in zip(recordings, curves, strict=True):
                found[each.lane.name].append(each.schedule.paradigm.sign * curve + 0.0)
        return [mean_of(np.array(curves)) for curves in found.values()]


@dataclass(frozen=True, eq=False)
class FittedToEveryone:
    """By the population fit. Its curves are those of each group's typical values and offsets."""

    model: Model
    population: PopulationFit
    to = "everyone, with each person's own values"
    differs_by_group = True

    @cached_property
    def fits(self) -> tuple[Fit, ...]:
        """One for each group."""
        return tuple(map(self._of_group, self.population.sample.groups))

    @cached_property
    def own_fits(self) -> tuple[Fit, ...]:
        """One for each participant."""
        population, space = self.population, self.population.coordinates.space
        own, fits = {name: values.tolist() for name, values in population.own.items()}, list[Fit]()
        for each, curves in self._by_recording(population.own_curves):
            bounds, idle = self._bounds(each.group)
            for name, hand, curve in zip(each.participants, each.hand, curves[:, 0], strict=True):
                values = space.values | {key: own[key][len(fits)] for key in bounds}
                noise = {key: own[key][len(fits)] for key in population.noise_names}
                scope = ({"group": each.group} if each.group else {}) | {"participant": name}
                goodness = goodness_of(curve, np.nan_to_num(hand), np.isfinite(hand))
                predicted = each.schedule.paradigm.sign * curve
                fits.append(Fit(self.model.label, values, bounds, idle, predicted, *goodness, scope=scope, noise=noise))
        return tuple(fits)

    def values(self, group: str | None = None) -> dict[str, float]:
        """The typical values of the free parameters, in one group or in all."""
        return {
            name: each.value for name, each in self.population.typical(group).items() if name in self.population.free
        }

    def curves(self, measure: str = "hand") -> list[Array] | None:
        """For each of the data's recordings, the mean over its people's schedules."""
        if measure not in (measures := self.population.sample.measures):
            return None
        own = self._by_recording(self.population.typical_curves)
        return [curves[:, measures.index(measure)].mean(axis=0) for _, curves in own]

    def state_curves(self, state: str) -> list[Array]:
        """Like `curves`, for one of the learner's signals, on each lane."""
        sample = self.population.sample
        models = {
            g: changed(self.model, parameters=fit.parameters) for g, fit in zip(sample.groups, self.fits, strict=True)
        }
        return [
            sample.paradigm.sign * simulate(each.lane, models[each.group])[state] + 0.0 for each in sample.recordings
        ]

    def participant_curves(self) -> dict[str, Array]:
        """By each one's own values and offset."""
        own = self._by_recording(self.population.own_curves)
        return {
            name: curve for each, curves in own for name, curve in zip(each.participants, curves[:, 0], strict=True)
        }

    def _by_recording(self, curves: Array) -> list[tuple[Recording, Array]]:
        sample = self.population.sample
        return list(zip(sample.recordings, sample.by_recording(curves), strict=True))

    def _bounds(self, group: str) -> tuple[dict[str, tuple[float, float]], dict[str, str]]:
        """Those of the parameters that have an effect in this group, and a warning for each of the others."""
        space = self.population.coordinates.space
        bounds = {name: span for name, span in space.bounds.items() if self.population.has_effect(name, group)}
        return bounds, dict.fromkeys([*space.idle, *(name for name in space.bounds if name not in bounds)], NO_EFFECT)

    def _of_group(self, group: str) -> Fit:
        population, (bounds, warnings) = self.population, self._bounds(group)
        typical, doubts = population.typical(group), population.doubts(group)
        for name, (low, high) in bounds.items():
            share = (typical[name].value - low) / (high - low)
            if doubts[name] > PRIOR_SD / 2:
                linear = next(p.scale == "linear" for p in population.coordinates.space.free if p.name == name)
                bound = linear and not _NEAR_A_BOUND < share < 1 - _NEAR_A_BOUND
                warnings[name] = f"sits on its {'upper' if share > 0.5 else 'lower'} bound" if bound else UNIDENTIFIED

        own = [
            (each, curves[:, 0])
            for each, curves in self._by_recording(population.typical_curves)
            if each.group == group
        ]
        curve = np.concatenate([np.nan_to_num(mean_of(curves + 0 * each.hand)) for each, curves in own])
        target = np.concatenate([np.nan_to_num(each.mean) for each, _ in own])
        weight = np.concatenate([np.sqrt(len(each.participants)) * np.isfinite(each.mean) for each, _ in own])
        return Fit(
            self.model.label,
            population.coordinates.space.values | self.values(group),
            bounds,
            warnings,
            population.sample.paradigm.sign * np.concatenate([curves.mean(axis=0) for _, curves in own]),
            *goodness_of(curve, target, weight),
            scope={"group": group} if group else {},
            intervals={name: (each.low, each.high) for name, each in typical.items()},
            noise=population.typical_noises(group),
        )


FittedLearner = FittedToMeans | FittedToEveryone
