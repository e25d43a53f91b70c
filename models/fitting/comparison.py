"""The fits of several models to one set of data, and what they say together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from reachlab.models.data.recordings import Data, Recording, mean_of
from reachlab.models.errors import explained
from reachlab.models.fields import Array, one_of
from reachlab.models.fitting.people import FEWEST_REACHES, People
from reachlab.models.fitting.problems import by_recording
from reachlab.models.fitting.results import Fit
from reachlab.models.fitting.verdict import CLEAR, LEFT_OUT, NONE_EXPLAINS, Verdict, competes
from reachlab.models.study.edits.places import changed
from reachlab.models.study.experiment import MAX_GROUPS, Model
from reachlab.models.study.study import Study
from reachlab.models.trials.simulation import simulate

FITTED_TO = {"all": "the mean", "group": "each group's mean", "participant": "each participant"}
"""What the curves are fitted to, by a method's `by`."""


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    data: Data
    models: tuple[Model, ...]
    """As they were before the fit."""
    fits: tuple[Fit, ...]
    """For each scope in turn, a fit for each model."""
    method: Mapping[str, Any]
    scopes: Sequence[tuple[Recording, ...]]
    """What each round of fits was to: everyone, a group or a participant."""
    people: tuple[People, ...] = ()
    """Each learner's fits by participants' own likelihoods, which decide the verdict. One that samples has none."""
    awaited: tuple[Model, ...] = ()
    """The models that were asked for, and have not been fitted yet."""

    @cached_property
    def judged(self) -> Verdict:
        return Verdict(self.people)

    def of(self, label: str) -> tuple[Fit, ...]:
        labels = [model.label for model in self.models]
        with explained("model"):
            return self.fits[labels.index(one_of(label, labels)) :: len(labels)]

    def ranking(self) -> pd.DataFrame:
        """A row for each model, the best by BIC first. Over several scopes, criteria add up and errors are averaged."""
        measures = pd.DataFrame([{"model": fit.model, "free": len(fit.bounds)} | fit.measures for fit in self.fits])
        how = {key: "sum" if key in ("aic", "bic", "log_likelihood") else "mean" for key in measures.columns[2:]}
        table = measures.groupby("model", sort=False).agg({"free": "max"} | how)
        return table.sort_values("bic", kind="stable")

    @property
    def best(self) -> str:
        """The model in the lead, however narrowly. `winner` says whether that lead is clear."""
        if self.people:
            return (self.people[0] if len(self.people) == 1 else self.judged.leader).model.label
        return min((model.label for model in self.models), key=lambda label: sum(fit.bic for fit in self.of(label)))

    @property
    def winner(self) -> str | None:
        return self.judged.winner if self.people and not any(map(competes, self.awaited)) else None

    @property
    def explains(self) -> bool:
        """Whether some model beats a baseline that does not learn: failing `people`, a constant hand angle by BIC."""
        if self.people:
            return bool(self.judged.explaining)

        def lead(fit: Fit) -> float:
            penalty = max(len(fit.bounds) - 1, 0) * np.log(fit.points)
            return -fit.points * np.log(max(1 - fit.r_squared, 1e-12)) - penalty

        return any(sum(map(lead, self.of(model.label))) >= CLEAR for model in self.models)

    def title(self, label: str) -> str:
        return self._model(label).title

    def people_of(self, label: str) -> People | None:
        return next((each for each in self.people if each.model.label == label), None)

    def verdict(self, titles: bool = False) -> str:
        """It calls the models by their labels, or else by their `titles`."""
        names = {model.label: model.title if titles else model.label for model in (*self.models, *self.awaited)}
        if awaited := [names[model.label] for model in self.awaited if competes(model)]:
            return f"No verdict yet: it waits for {' and '.join(awaited)}."
        sampled = [names[model.label] for model in self.models if not competes(model)]
        return " ".join([self._finding(names), *(f"{name} {LEFT_OUT}" for name in sampled)])

    def _finding(self, names: Mapping[str, str]) -> str:
        if len(self.people) > 1:
            return self.judged.sentence(names)
        if not self.people and sum(map(competes, self.models)) > 1:
            return f"No verdict: that needs participants with at least {FEWEST_REACHES} reaches each."
        if not self.explains and any(map(competes, self.models)):
            return NONE_EXPLAINS
        share = max(np.mean([fit.r_squared for fit in self.of(self.best)]).item(), 0)
        where = " on average" if len(self.scopes) > 1 else " of the mean" if len(self.data.participants) > 1 else ""
        return f"{names[self.best]} explains {share:.0%} of the variance{where}."

    def curves(self, label: str) -> list[Array]:
        """A model's hand angle for each of the data's recordings. Fits to participants give their mean."""
        found: dict[str, list[Array]] = {each.lane.name: [] for each in self.data.recordings}
        for fit, recordings in zip(self.of(label), self.scopes, strict=True):
            for each, curve in zip(recordings, by_recording(fit.predicted, recordings), strict=True):
                found[each.lane.name].append(-curve)
        return [mean_of(np.array(curves)) for curves in found.values()]

    def participant_curves(self, label: str) -> dict[str, Array]:
        """A model's hand angle for each participant, by the fit that they were part of."""
        return {
            name: hand
            for fit, recordings in zip(self.of(label), self.scopes, strict=True)
            for each, hand in zip(recordings, by_recording(0 - fit.predicted, recordings), strict=True)
            for name in each.participants
        }

    def state_curves(self, label: str, state: str) -> list[Array]:
        """Like `curves`, for one of the model's states, with the sign of the hand."""
        model = self._model(label)
        found: dict[str, list[Array]] = {each.lane.name: [] for each in self.data.recordings}
        for fit, recordings in zip(self.of(label), self.scopes, strict=True):
            for each in recordings:
                found[each.lane.name].append(0 - simulate(each.lane, changed(model, parameters=fit.parameters))[state])
        return [mean_of(np.array(curves)) for curves in found.values()]

    def table(self) -> pd.DataFrame:
        table = pd.DataFrame([fit.row() | {"data_notes": " ".join(self.data.notes)} for fit in self.fits])
        return table[sorted(table.columns, key=lambda name: name in ("warnings", "data_notes"))]

    def document(self) -> dict[str, Any]:
        data = self.data
        described = {"participants": len(data.participants), "simulated": data.simulated, "columns": dict(data.columns)}
        return {
            "fits": [fit.document() for fit in self.fits],
            "people": [row for each in self.people for row in each.document()],
            "typical": {
                each.model.label: {name: each.typical(name)._asdict() for name in each.free} for each in self.people
            },
            "typical_by_group": {
                each.model.label: {
                    group: {
                        name: each.typical(name, group)._asdict() for name in each.free if each.moved(name, group).any()
                    }
                    for group in each.groups
                }
                for each in self.people
                if len(each.groups) > 1
            },
            "differences": {each.model.label: [d._asdict() for d in each.differences()] for each in self.people},
            "best": self.winner,
            "verdict": self.verdict(),
            "method": dict(self.method),
            "data": described | {"notes": list(data.notes)},
        }

    def fitted(self, label: str) -> Model:
        """A model with its fitted values; over several scopes, with the median of each."""
        fits = self.of(label)
        model = self._model(label)
        kept = {"runs": model.parameters["runs"]} if model.learner.samples else {}
        return changed(model, parameters=fits[0].parameters | _medians(fits) | kept)

    def study(self) -> Study:
        """The data's schedules as lanes, with the fitted models, the best first. It holds none of the data.

        Where groups were fitted apart, each lane has its own group's values.
        """
        labels, study = dict.fromkeys([self.best, *self.ranking().index]), study_of(self.data)
        lanes = study.groups
        if self.method["by"] != "all" and len(self.data.groups) > 1:
            recordings = self.data.recordings[: len(lanes)]
            lanes = tuple(changed(each.lane, parameters=self._values_in(each.group)) for each in recordings)
        return changed(study, groups=lanes, models=tuple(map(self.fitted, labels)))

    def _model(self, label: str) -> Model:
        return next(model for model in self.models if model.label == label)

    def _values_in(self, group: str) -> dict[str, dict[str, float]]:
        own = {m.label: [fit for fit in self.of(m.label) if fit.scope.get("group", "") == group] for m in self.models}
        return {label: values for label, fits in own.items() if (values := _medians(fits))}

    def __repr__(self) -> str:
        return self.verdict()


def _medians(fits: Sequence[Fit]) -> dict[str, float]:
    """The median of each parameter that any of these fits moved."""
    names = dict.fromkeys(name for fit in fits for name in fit.bounds)
    return {name: float(np.median(np.array([fit.parameters[name] for fit in fits], float))) for name in names}


def joined(parts: Sequence[Comparison]) -> Comparison:
    """Fits of different models to the same data and scopes, as one comparison."""
    by_model = [part.of(model.label) for part in parts for model in part.models]
    fits = tuple(fit for together in zip(*by_model, strict=True) for fit in together)
    models = tuple(model for part in parts for model in part.models)
    return replace(parts[0], models=models, fits=fits, people=tuple(each for part in parts for each in part.people))


def study_of(data: Data) -> Study:
    with explained():
        lanes = tuple(each.lane for each in data.recordings[:MAX_GROUPS])
        return Study(groups=lanes, trials_per_step=data.trials_per_step)
