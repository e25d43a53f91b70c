"""Planning a study on simulated cohorts: what comes back, which learners are told apart, and at what size."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from reachlab.models.analysis.cohorts import simulate_cohort
from reachlab.models.data.recordings import Recording
from reachlab.models.fields import Array
from reachlab.models.fitting.fits import candidates_of, problem_of, require_learning
from reachlab.models.fitting.problems import Problem
from reachlab.models.fitting.results import least_squares_fit
from reachlab.models.fitting.space import Space
from reachlab.models.fitting.workers import Pulse, Workers, quiet
from reachlab.models.study.edits.places import changed
from reachlab.models.study.experiment import Model
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study
from reachlab.models.study.views.explore import Population
from reachlab.models.trials.measures import early_error
from reachlab.models.trials.schedule import schedule_of
from reachlab.models.trials.simulation import simulate

ALPHA = 0.05
_STARTS = 5
_TRUTH_SPREAD = 0.6
"""The SD, in log odds, of the true values around the study's in parameter recovery."""


@dataclass(frozen=True, eq=False, repr=False)
class Plan:
    study: Study
    """It holds the models and the seed, and travels in the plan's figures."""
    groups: tuple[Group, ...]
    population: Population
    sizes: tuple[int, ...]
    """Participants in each group."""
    recovery: Mapping[str, Mapping[str, tuple[Array, Array]]]
    """By model and parameter: the true and the fitted value in each simulated study."""
    winners: Array
    """(true model, repeat, size): the index of the model with the lowest BIC."""
    detected: Array | None
    """The same shape: whether the first two groups differed in the early error of their last block."""

    @property
    def labels(self) -> list[str]:
        return [model.label for model in self.study.models]

    @property
    def titles(self) -> dict[str, str]:
        """What people see each model called, by its label."""
        return {model.label: model.title for model in self.study.models}

    @property
    def confusion(self) -> Array:
        """(true, chosen): the share of simulated studies, at the planned size."""
        chosen = self.winners[:, :, self.sizes.index(self.population.participants)]
        return np.mean(chosen[:, :, None] == np.arange(len(chosen)), axis=1)

    @property
    def power(self) -> Array:
        """(true model, size): the share of simulated studies in which the true model wins."""
        return np.mean(self.winners == np.arange(len(self.winners))[:, None, None], axis=1)

    @property
    def notes(self) -> list[str]:
        held = [model.title for model in self.study.models if model.learner.samples]
        notes = [f"{title} competes with its mean at the study's values, and is not refitted." for title in held]
        if any(group.parameters for group in self.groups):
            notes.append("Groups are simulated with their own values, except for recovery; a fit shares one set.")
        return notes

    def table(self) -> pd.DataFrame:
        """A row for each true model and size: the share of studies that each model wins."""
        rows = []
        for true, label in enumerate(self.labels):
            for index, size in enumerate(self.sizes):
                row = {"true_model": label, "participants": size}
                row |= {
                    f"{name}_wins": np.mean(self.winners[true, :, index] == i) for i, name in enumerate(self.labels)
                }
                rows.append(
                    row | ({} if self.detected is None else {"groups_differ": self.detected[true, :, index].mean()})
                )
        return pd.DataFrame(rows)

    def document(self) -> dict[str, Any]:
        def by_label(rows: Any) -> dict[str, Any]:
            return dict(zip(self.labels, rows, strict=True))

        recovery = {
            label: {name: recovered(*pair) for name, pair in parameters.items()}
            for label, parameters in self.recovery.items()
        }
        power = {"participants": list(self.sizes), "true_model_wins": by_label(self.power.tolist())}
        if self.detected is not None:
            power["groups_differ"] = by_label(self.detected.mean(axis=1).tolist())
        return {
            "simulated": self.population.model_dump() | {"repeats": self.winners.shape[1]},
            "recovery": recovery,
            "confusion": by_label(map(by_label, self.confusion.tolist())),
            "power": power,
            "notes": self.notes,
        }

    def __repr__(self) -> str:
        size, right = self.population.participants, self.confusion.diagonal()
        hardest = self.study.models[right.argmin()].title
        worst = f", and least often when it is {hardest} ({right.min():.0%})" if np.ptp(right) else ""
        return f"With {size} participants a group, the true learner wins in {right.mean():.0%} of studies{worst}."


def recovered(true: Array, fitted: Array) -> dict[str, float | None]:
    """How well the fitted values match the true. The correlation is None where either is constant."""
    correlation = float(np.corrcoef(true, fitted)[0, 1]) if np.ptp(true) and np.ptp(fitted) else None
    error = fitted - true
    return {"correlation": correlation, "bias": float(error.mean()), "rmse": float(np.sqrt(np.mean(error**2)))}


def plan_of(study: Study, groups: tuple[Group, ...], population: Population, count: int, workers: Workers) -> Plan:
    """Simulate these groups under each of the study's models, with its seed. A lone model gets a rival."""
    if len(study.models) == 1:
        name = "single_rate" if "two_rate" in (study.models[0].name, study.models[0].label) else "two_rate"
        study = changed(study, models=(*study.models, Model(name=name)))
    seed, repeats = study.seed, range(count)
    sizes = tuple(sorted({4, 8, 16, 32, population.participants}))

    blank = tuple(Recording(group.name, group, ("",), np.zeros((1, group.steps))) for group in groups)
    require_learning(blank)
    rivals = [
        _mean_of_runs(model, groups, seed) if model.learner.samples else problem_of((model, space), blank, seed)
        for model, space in candidates_of(study.models, {})
    ]
    recovery, contests = {}, []
    for model, rival in zip(study.models, rivals, strict=True):
        if isinstance(rival, Problem) and rival.space.free:
            alike = tuple(changed(group, parameters={}) for group in groups)
            tasks = [partial(_recover, rival, alike, population, repeat) for repeat in repeats]
            true, fitted = np.transpose(workers.run(f"{model.label}: recovery", tasks), (1, 2, 0))
            recovery[model.label] = {p.name: pair for p, *pair in zip(rival.space.free, true, fitted, strict=True)}
        tasks = [partial(_contest, model, rivals, groups, population, sizes, seed, repeat) for repeat in repeats]
        contests.append(workers.run(f"{model.label}: confusion and power", tasks, model.learner.samples))
    winners, detected = np.moveaxis(np.array(contests), 2, 0)
    return Plan(study, groups, population, sizes, recovery, winners, detected if len(groups) > 1 else None)  # type: ignore[arg-type]


def _mean_of_runs(model: Model, groups: tuple[Group, ...], seed: int) -> Array:
    return np.concatenate([simulate(group, model, seed=seed)["prediction"] for group in groups])


def _cohorts(model: Model, groups: tuple[Group, ...], population: Population, seed: int, number: int) -> list[Array]:
    """The hand angles of each group in one simulated study."""
    return [simulate_cohort(g, model, population, seed, number * len(groups) + i).hand for i, g in enumerate(groups)]


def _fitted(problem: Problem, hands: list[Array]) -> tuple[Problem, Array]:
    pairs = zip(problem.recordings, hands, strict=True)
    problem = replace(problem, recordings=tuple(replace(r, participants=("",) * len(h), hand=h) for r, h in pairs))
    return problem, problem.solve(problem.everyone, problem.space.starts(_STARTS, problem.seed), quiet)


def _recover(problem: Problem, groups: tuple[Group, ...], population: Population, repeat: int, _pulse: Pulse) -> Array:
    """The true values of one simulated study, and the fitted."""
    anyone = Population(participants=1, spread=_TRUTH_SPREAD)
    drawn = simulate_cohort(groups[0], problem.model, anyone, problem.seed + 1, repeat).parameters[0]
    true = {parameter.name: float(drawn[parameter.name]) for parameter in problem.space.free}
    model = changed(problem.model, parameters=problem.model.parameters | true)
    _, position = _fitted(problem, _cohorts(model, groups, population, problem.seed + 2, repeat))
    return np.array([list(true.values()), problem.space.numbers(position)])


def _contest(
    model: Model, rivals: list[Problem | Array], groups: tuple[Group, ...], population: Population,
    sizes: tuple[int, ...], seed: int, repeat: int, pulse: Pulse,
) -> Array:  # fmt: skip
    """For each size of one simulated study: the winning model, and whether the first two groups differ."""
    everyone = _cohorts(model, groups, changed(population, participants=sizes[-1]), seed, repeat)
    found = []
    for done, size in enumerate(sizes):
        pulse(done / len(sizes))
        hands = [hand[:size] for hand in everyone]
        found.append((np.argmin([_bic(rival, hands) for rival in rivals]), _differ(groups[:2], hands[:2])))
    return np.array(found, dtype=float).T


def _bic(rival: Problem | Array, hands: list[Array]) -> float:
    if isinstance(rival, Problem):
        problem, position = _fitted(rival, hands)
        return problem.assess(position, quiet).bic
    target = -np.concatenate([hand.mean(axis=0) for hand in hands])
    nothing = Space((), {}, {})
    return least_squares_fit("", lambda _: rival[None], nothing, np.empty(0), target, np.ones(len(target))).bic


def _differ(groups: tuple[Group, ...], hands: list[Array]) -> bool:
    """Whether two groups differ, by Welch's test on the early error of their last blocks."""
    if len(groups) < 2 or len(hands[0]) < 2:
        return False
    from scipy.stats import ttest_ind

    schedules = map(schedule_of, groups)
    early = [early_error(s.steps["rotation"] + hand, s) for s, hand in zip(schedules, hands, strict=True)]
    return bool(np.ptp(early[0]) + np.ptp(early[1]) and ttest_ind(*early, equal_var=False).pvalue < ALPHA)
