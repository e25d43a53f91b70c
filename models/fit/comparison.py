"""The fits of several learners to one set of data, and what they say together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from html import escape
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from reachlab.models.data.recordings import Data
from reachlab.models.data.shared_lanes import lane_as_run
from reachlab.models.errors import InputError, explained
from reachlab.models.fields import one_of
from reachlab.models.fit.fitted_learner import FittedLearner, FittedToEveryone
from reachlab.models.fit.likelihood import DRIFT_RETENTION
from reachlab.models.fit.population import PopulationFit
from reachlab.models.fit.results import Fit
from reachlab.models.fit.verdict import (
    LEFT_OUT,
    Check,
    Verdict,
    check_document,
    checks_of,
    competes,
    failed_checks,
    shortfall,
)
from reachlab.models.numerals import counted, joined_with_and, p_value
from reachlab.models.paradigms import Paradigm
from reachlab.models.study.edits.places import changed
from reachlab.models.study.experiment import MAX_GROUPS
from reachlab.models.study.model import Model
from reachlab.models.study.study import Study

MEANS_MISLEAD = (
    "A fit of the mean names no winner, since the mean of people who each have one rate looks like two rates."
)
_MOST_DIFFERENCES_TOLD = 2


class VerdictParts(NamedTuple):
    """The verdict in its parts, each a sentence or two, or empty."""

    finding: str
    """Which learner, and where it misses."""
    quality: str = ""
    groups: str = ""
    grounds: str = ""
    left_out: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    data: Data
    learners: tuple[FittedLearner, ...]
    method: Mapping[str, Any]
    baseline: PopulationFit | None = None
    """The population fit without learning. A fit of the mean has none."""
    awaited: tuple[Model, ...] = ()
    """The models that were asked for, and have not been fitted yet."""

    @property
    def paradigm(self) -> Paradigm:
        return self.data.paradigm

    @property
    def models(self) -> tuple[Model, ...]:
        """As they were before the fit."""
        return tuple(each.model for each in self.learners)

    @cached_property
    def populations(self) -> dict[str, PopulationFit]:
        """By label, the learners that the verdict is about."""
        return {each.model.label: each.population for each in self.learners if isinstance(each, FittedToEveryone)}

    @cached_property
    def judged(self) -> Verdict | None:
        return Verdict(list(self.populations.values()), self.baseline) if self.baseline else None

    @cached_property
    def apart(self) -> "Comparison | None":
        """Beside a population fit, the learners that sample. They are fitted to the mean, and so listed apart."""
        others = tuple(each for each in self.learners if each.model.label not in self.populations)
        return Comparison(self.data, others, {**self.method, "method": "mean"}) if self.judged and others else None

    @cached_property
    def fits(self) -> tuple[Fit, ...]:
        """For each group or participant in turn, a fit for each learner but those that are `apart`."""
        own = [self.of(label) for label in self.populations or [model.label for model in self.models]]
        return tuple(fit for together in zip(*own, strict=True) for fit in together)

    def learner(self, label: str) -> FittedLearner:
        by_label = {each.model.label: each for each in self.learners}
        with explained("model"):
            return by_label[one_of(label, by_label)]

    def of(self, label: str) -> tuple[Fit, ...]:
        """One learner's fits."""
        own = self.learner(label)
        return own.own_fits if isinstance(own, FittedToEveryone) and self.method["by"] == "participant" else own.fits

    def title(self, label: str) -> str:
        return self.learner(label).model.title

    @property
    def order(self) -> list[str]:
        """Every learner's label, the one in the lead first."""
        if self.judged:
            return [*(each.label for each in self.judged.ranked), *(self.apart.order if self.apart else ())]
        return sorted((m.label for m in self.models), key=lambda label: sum(fit.aic for fit in self.of(label)))

    @property
    def best(self) -> str:
        """The learner in the lead, however narrowly. `winner` says whether that lead is clear."""
        return self.order[0]

    @property
    def winner(self) -> str | None:
        return self.judged.winner if self.judged and not any(map(competes, self.awaited)) else None

    def verdict(self, titles: bool = False) -> str:
        """Which learner explains the data, how well, and whether the groups differ.

        It calls the learners by their labels, or else by their `titles`. A fit of the mean says why it names none.
        """
        return " ".join(filter(None, self.answer(titles)))

    def answer(self, titles: bool = False) -> VerdictParts:
        names = {model.label: model.title if titles else model.label for model in (*self.models, *self.awaited)}
        if self.method["method"] == "mean":
            return VerdictParts(self._of_means(names), grounds=MEANS_MISLEAD)
        if not self.judged or any(map(competes, self.awaited)):
            awaited = [names[model.label] for model in self.awaited if competes(model)]
            return VerdictParts(f"No verdict yet: it waits for {joined_with_and(awaited)}.")
        finding, grounds = self.judged.finding(names), self.judged.grounds(names)
        left_out = " ".join(f"{names[label]} {LEFT_OUT}" for label in (self.apart.order if self.apart else ()))
        if self.judged.unconverged or not self.judged.explains:
            return VerdictParts(f"{finding}.", grounds=grounds, left_out=left_out)
        checks, first = self.checks_by_model[self.best], names[self.best]
        whose = "Its typical values" if self.winner else f"The typical values of {first}"
        quality = f"{whose} explain {self._explained(self.best)}"
        if failed := failed_checks(checks, self.paradigm.scale):
            finding += (", but " if self.winner else f". {first} leads, but ") + shortfall(failed, self.data)
        elif any(each.se is not None for each in checks):
            quality += ", and miss no window by more than chance allows"
        return VerdictParts(f"{finding}.", f"{quality}.", self._of_groups(), grounds, left_out)

    @cached_property
    def checks_by_model(self) -> dict[str, list[Check]]:
        return {label: checks_of(each, self.data) for label, each in self.populations.items()}

    def ranking(self) -> pd.DataFrame:
        """A row for each learner, the best first: by the verdict's evidence, or in a fit of the mean by AIC.

        Over groups or participants, criteria add up and errors are averaged.
        """
        labels = [label for label in self.order if label in self.populations] or self.order
        fits = [fit for label in labels for fit in self.learner(label).fits]
        measures = pd.DataFrame([{"model": fit.model, "free": len(fit.bounds)} | fit.measures for fit in fits])
        how = {key: "sum" if key in ("aic", "bic", "log_likelihood") else "mean" for key in measures.columns[2:]}
        table = measures.groupby("model", sort=False).agg({"free": "max"} | how)
        if self.baseline:
            evidence = np.array([each.evidence for each in (*map(self.populations.__getitem__, labels), self.baseline)])
            table.insert(1, "log_evidence", evidence.sum(axis=1)[:-1])
            table.insert(2, "best_for", np.bincount(evidence.argmax(axis=0), minlength=len(evidence))[:-1])
        return table

    def table(self) -> pd.DataFrame:
        """A row for each of `fits`."""
        table = pd.DataFrame([fit.row() | {"data_notes": " ".join(self.data.notes)} for fit in self.fits])
        return table[sorted(table.columns, key=lambda name: name in ("warnings", "data_notes"))]

    def typical(self) -> pd.DataFrame:
        """A row for each learner, group and parameter: its typical value, 95% interval and spread between people."""
        rows = [
            {"model": label, "group": group, "parameter": name, **value._asdict(), "spread": each.spread.get(name)}
            for label, each in self._populations_for("typical values").items()
            for group in each.sample.groups
            for name, value in each.typical(group).items()
        ]
        return pd.DataFrame(rows)

    def people(self) -> pd.DataFrame:
        """A row for each learner and participant: their own values, offset and noises, and their log evidence."""
        self._populations_for("each participant's values and noises")
        rows = [
            {"model": fit.model, "group": "", **fit.scope, **{name: fit.parameters[name] for name in fit.bounds}}
            | {**fit.noise, **scores}
            for fit, scores in self._people
        ]
        return pd.DataFrame(rows)

    def differences(self) -> pd.DataFrame:
        """A row for each learner, parameter and pair of groups: the first minus the second, its interval and p."""
        rows = [
            (label, found.parameter, *found.groups, *found[2:])
            for label, each in self._populations_for("differences between groups").items()
            for found in each.differences
        ]
        return pd.DataFrame(rows, columns=["model", "parameter", "first", "second", "difference", "low", "high", "p"])

    def checks(self) -> pd.DataFrame:
        """A row for each learner, group, measure and window: what people did, and what the typical values predict."""
        self._populations_for("checks")
        return pd.DataFrame(self._check_documents())

    def document(self) -> dict[str, Any]:
        data, populations = self.data, self.populations
        described = {"participants": len(data.participants), "simulated": data.simulated, "columns": dict(data.columns)}

        def typical(fit: PopulationFit, group: str | None = None) -> dict[str, Any]:
            return {name: each._asdict() for name, each in fit.typical(group).items()}

        return {
            "fits": [fit.document() for fit in self.fits],
            **({"apart": [fit.document() for fit in self.apart.fits]} if self.apart else {}),
            "people": [
                {"group": "", **fit.scope, "model": fit.model, "parameters": fit.parameters, **scores}
                | {"noise": {**fit.noise, "drift_retention": DRIFT_RETENTION}}
                for fit, scores in self._people
            ],
            "typical": {label: typical(each) for label, each in populations.items()},
            "typical_by_group": {
                label: {group: typical(each, group) for group in each.sample.groups}
                for label, each in populations.items()
                if len(each.sample.groups) > 1
            },
            "spread": {label: each.spread for label, each in populations.items()},
            "differences": {label: [d._asdict() for d in each.differences] for label, each in populations.items()},
            "checks": self._check_documents(),
            "log_evidence": {label: float(each.evidence.sum()) for label, each in populations.items()},
            "converged": {label: each.converged for label, each in populations.items()},
            "best": self.winner,
            "verdict": self.verdict(),
            "method": dict(self.method),
            "data": described | {"notes": list(data.notes)},
        }

    def fitted(self, label: str) -> Model:
        """A learner with everyone's typical values, or with those of its fit to the mean."""
        own = self.learner(label)
        return changed(own.model, parameters=own.fits[0].parameters | own.values())

    def study(self) -> Study:
        """The data's schedules as lanes, with the fitted learners, the best first. It holds none of the data.

        Where groups have values of their own, so have their lanes.
        """
        study, apart = fitted_study(self.data), [each for each in self.learners if each.differs_by_group]
        lanes = study.groups
        if apart and len(self.data.groups) > 1:
            values = {g: {e.model.label: own for e in apart if (own := e.values(g))} for g in self.data.groups}
            pairs = zip(lanes, self.data.recordings, strict=False)
            lanes = tuple(changed(lane, parameters=values[each.group]) for lane, each in pairs)
        return changed(study, groups=lanes, models=tuple(map(self._for_study, self.order)))

    def _for_study(self, label: str) -> Model:
        """A learner that samples gets back the runs that it had, where its fit took fewer."""
        model, before = self.fitted(label), self.learner(label).model
        return (
            changed(model, parameters=model.parameters | {"runs": before.parameters["runs"]})
            if model.learner.samples
            else model
        )

    def _populations_for(self, what: str) -> dict[str, PopulationFit]:
        if not self.populations:
            raise InputError(
                f'{what} come from the population fit, and this is a fit of the mean; give method="population"'
            )
        return self.populations

    @cached_property
    def _people(self) -> list[tuple[Fit, dict[str, float]]]:
        found: list[tuple[Fit, dict[str, float]]] = []
        for each in (each for each in self.learners if isinstance(each, FittedToEveryone)):
            scores = zip(
                each.population.solution.parabolas.height.tolist(), each.population.evidence.tolist(), strict=True
            )
            named = (dict(zip(("log_likelihood", "log_evidence"), own, strict=True)) for own in scores)
            found += zip(each.own_fits, named, strict=True)
        return found

    def _check_documents(self) -> list[dict[str, Any]]:
        return [check_document(each, self.data) for own in self.checks_by_model.values() for each in own]

    def _explained(self, label: str) -> str:
        fits, means = self.learner(label).fits, len(self.data.participants) > len(self.data.recordings)
        share = max(np.mean([fit.r_squared for fit in fits]).item(), 0)
        of_means = means and "participant" not in fits[0].scope
        where = (
            (" of the groups' means" if fits[1:] else " of the mean") if of_means else " on average" * bool(fits[1:])
        )
        return f"{share:.0%} of the variance{where}"

    def _of_means(self, names: Mapping[str, str]) -> str:
        lowest = " has the lowest AIC, and" if len(self.learners) > 1 else ""
        return f"{names[self.best]}{lowest} explains {self._explained(self.best)}."

    def _of_groups(self) -> str:
        differences = self.populations[self.best].differences
        if not (clear := sorted((each for each in differences if each.p < 0.05), key=lambda each: each.p)):
            return "The groups do not clearly differ in any of its parameters." if differences else ""
        told = []
        for each in clear[:_MOST_DIFFERENCES_TOLD]:
            higher, lower = each.groups if each.difference > 0 else each.groups[::-1]
            told.append(f"{each.parameter.replace('_', ' ')} is higher in {higher} than in {lower} ({p_value(each.p)})")
        more = f", with {counted(len(clear) - len(told), 'other difference')}" if len(clear) > len(told) else ""
        return f"The groups differ: {joined_with_and(told)}{more}."

    def __repr__(self) -> str:
        return self.verdict()

    def _repr_html_(self) -> str:
        """A notebook shows the verdict, the ranking, and the leading learner's values."""
        values = self.typical() if self.populations else self.table().drop(columns="data_notes")
        tables = self.ranking(), values[values["model"] == self.best].set_index("model")
        return f"<p>{escape(self.verdict())}</p>" + "".join(
            each.to_html(float_format="{:.4g}".format) for each in tables
        )


def joined(parts: Sequence[Comparison]) -> Comparison:
    """Fits of different learners to the same data, as one comparison."""
    first = next((part for part in parts if part.baseline), parts[0])
    learners = tuple(each for part in parts for each in part.learners)
    inputs = [name for each in learners for name in each.model.learner.inputs]
    return replace(first, data=first.data.with_inputs(inputs), learners=learners)


def fitted_study(data: Data) -> Study:
    with explained():
        lanes = tuple(map(lane_as_run, data.recordings[:MAX_GROUPS]))
        return Study(paradigm=lanes[0].paradigm, groups=lanes, trials_per_step=data.trials_per_step)
