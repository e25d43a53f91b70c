"""The fits of several models to one set of data, and what they say together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from reachlab.models.data.recordings import Data, Recording, mean_of
from reachlab.models.errors import explained
from reachlab.models.fields import Array, one_of
from reachlab.models.fitting.problems import by_recording
from reachlab.models.fitting.results import Fit
from reachlab.models.study.edits.places import changed
from reachlab.models.study.experiment import MAX_GROUPS, Model
from reachlab.models.study.study import Study
from reachlab.models.trials.simulation import simulate

CLEAR = 6
"""A difference in BIC that counts as strong evidence."""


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
        return min((model.label for model in self.models), key=lambda label: sum(fit.bic for fit in self.of(label)))

    @property
    def explains(self) -> bool:
        """Whether some model's BIC is clearly below that of a constant hand angle, which does not learn."""

        def lead(fit: Fit) -> float:
            penalty = max(len(fit.bounds) - 1, 0) * np.log(fit.points)
            return -fit.points * np.log(max(1 - fit.r_squared, 1e-12)) - penalty

        return any(sum(map(lead, self.of(model.label))) >= CLEAR for model in self.models)

    def title(self, label: str) -> str:
        return next(model.title for model in self.models if model.label == label)

    def verdict(self, titles: bool = False) -> str:
        """It calls the models by their labels, or else by their `titles`."""
        names = {model.label: model.title if titles else model.label for model in self.models}
        sampled = [names[model.label] for model in self.models if model.learner.samples and len(self.models) > 1]
        return " ".join(
            [self._finding(names), *(f"{name}'s BIC varies with the seed, so try others." for name in sampled)]
        )

    def _finding(self, names: Mapping[str, str]) -> str:
        if not self.explains:
            return "None of these learners explains the data: none beats a baseline that does not learn."
        table = self.ranking()
        if len(table) == 1:
            where = " on average" if len(self.scopes) > 1 else " of the mean" if len(self.data.participants) > 1 else ""
            return f"{names[self.best]} explains {max(table['r_squared'].iloc[0], 0):.0%} of the variance{where}."
        (first, second), lead = table.index[:2], table["bic"].iloc[1] - table["bic"].iloc[0]
        winner = names[first]
        opening = (
            f"{winner} explains the data best: its BIC" if lead >= CLEAR else f"No clear winner: the BIC of {winner}"
        )
        text = f"{opening} is {lead:,.1f} below that of {names[second]}"
        pairs = list(zip(self.of(first), self.of(second), strict=True))
        wins = [a.held_out < b.held_out for a, b in pairs if a.held_out is not None and b.held_out is not None]
        if wins:
            everyone = np.concatenate(wins)
            joint = "and" if everyone.mean() > 0.5 else "but"
            return f"{text}, {joint} it predicts {everyone.sum()} of {len(everyone)} held-out participants better."
        if len(pairs) > 1:
            lower = sum(a.bic < b.bic for a, b in pairs)
            return f"{text} in all, and lower for {lower} of {len(pairs)} {self.method['by']}s."
        return f"{text}."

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
        model = next(model for model in self.models if model.label == label)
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
            "best": self.best if self.explains else None,
            "verdict": self.verdict(),
            "method": dict(self.method),
            "data": described | {"notes": list(data.notes)},
        }

    def fitted(self, label: str) -> Model:
        """A model with its fitted values; over several scopes, with the median of each."""
        fits = self.of(label)
        medians = {name: np.median(np.array([f.parameters[name] for f in fits], float)) for name in fits[0].bounds}
        model = next(model for model in self.models if model.label == label)
        kept = {"runs": model.parameters["runs"]} if model.learner.samples else {}
        return changed(model, parameters=fits[0].parameters | {name: float(v) for name, v in medians.items()} | kept)

    def study(self) -> Study:
        """The data's schedules as lanes, with the fitted models, the best first. It holds none of the data."""
        return changed(study_of(self.data), models=tuple(map(self.fitted, self.ranking().index)))

    def __repr__(self) -> str:
        return self.verdict()


def joined(parts: Sequence[Comparison]) -> Comparison:
    """Fits of different models to the same data and scopes, as one comparison."""
    by_model = [part.of(model.label) for part in parts for model in part.models]
    fits = tuple(fit for together in zip(*by_model, strict=True) for fit in together)
    return replace(parts[0], models=tuple(model for part in parts for model in part.models), fits=fits)


def study_of(data: Data) -> Study:
    with explained():
        lanes = tuple(each.lane for each in data.recordings[:MAX_GROUPS])
        return Study(groups=lanes, trials_per_step=data.trials_per_step)
