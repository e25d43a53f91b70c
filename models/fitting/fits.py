"""Fitting learners to data: the fits, their bootstrap intervals, and how well they predict others."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy.special import ndtr, stdtrit

from reachlab.models.data.cleaning import leaving_out, left_out_note
from reachlab.models.data.recordings import Data, Recording
from reachlab.models.errors import InputError, explained
from reachlab.models.fields import Array, require_unique
from reachlab.models.fit_method import Method
from reachlab.models.fitting.comparison import Comparison, joined
from reachlab.models.fitting.freeing import freed_in
from reachlab.models.fitting.likelihood import SampledProblem
from reachlab.models.fitting.people import People, members_of
from reachlab.models.fitting.problems import Problem
from reachlab.models.fitting.results import effective
from reachlab.models.fitting.space import Settings, Space, space_of
from reachlab.models.fitting.verdict import competes
from reachlab.models.fitting.workers import Task, Workers
from reachlab.models.progress import Report, part_of
from reachlab.models.study.experiment import Model

SAMPLED_RUNS = 16
"""How many runs each evaluation of a learner that samples takes, unless `runs` is set."""
_CHUNK = 50
"""How many bootstrap refits make one task."""
_ENOUGH_REACHES = 10
"""How many reaches a participant needs for a fit of their own, counted from the start of the perturbation."""


Candidate = tuple[Model, Space]


def candidates_of(
    models: Sequence[Model], settings: Mapping[str, Settings], freed: Collection[str] = ()
) -> list[Candidate]:
    """Each model with the space of its free parameters, among them those that a schedule has `freed`.

    `settings` are keyed by a model's label.
    """
    if not models:
        raise InputError("give at least one model")
    require_unique((model.label for model in models), "models", "label")
    found = []
    for model in models:
        with explained(model.label):
            own: dict[str, Any] = {p.name: "free" for p in model.learner.parameters if p.name in freed}
            if model.learner.samples:
                own["runs"] = SAMPLED_RUNS
            space = space_of(model.learner.parameters, model.parameters, {**own, **settings.get(model.label, {})})
            found.append((model, space))
    return found


def entrants_of(models: Sequence[Model], recordings: tuple[Recording, ...]) -> list[People]:
    """The participants' fits, not yet made, on which the default fit of these recordings bases its verdict."""
    members = members_of(recordings)
    return [People(*each, members) for each in candidates_of(models, {}, freed_in(recordings)) if competes(each[0])]


def problem_of(candidate: Candidate, recordings: tuple[Recording, ...], seed: int) -> Problem:
    model, space = candidate
    problem = (SampledProblem if model.learner.samples else Problem)(model, space, recordings, seed)
    points = sum(int(np.isfinite(each.mean).sum()) for each in recordings)
    with explained(*recordings[0].participants if len(problem.everyone) == 1 else ()):
        moving = effective(problem.predictor(), space, points)
    return problem if moving is space else replace(problem, space=moving)


def compare(
    data: Data, candidates: Sequence[Candidate], method: Method, workers: Workers, defer: bool = False
) -> Comparison:
    """With `defer`, participants' own likelihoods are not fitted until something asks for them."""
    require_learning(data.recordings)
    whole = _less_dropouts(data)
    data, members = whole if method.by == "participant" else data, members_of(whole.recordings)
    alone = fewest_participants(data, method.by) < 2
    if alone and (method.bootstrap or method.folds):
        raise InputError("a bootstrap and held-out participants need at least 2 participants in each fit")
    if method.folds == 1 or 0 < method.bootstrap < 20:
        raise InputError("give at least 2 folds" if method.folds == 1 else "give a bootstrap of at least 20 refits")
    if method.folds is None:
        method = method.model_copy(update={"folds": 0 if alone or len(candidates) < 2 else 5})
    parts = []
    for model, space in candidates:
        people = (People(model, space, members),) if members and competes(model) else ()
        parts.append(_fit(data, (model, space), people, method, workers, defer))
    return joined(parts)


def require_learning(recordings: Sequence[Recording]) -> None:
    if not any(each.schedule.steps[key].any() for each in recordings for key in ("rotation", "clamp")):
        raise InputError("the schedule has no rotation, so there is no learning to fit")


def _less_dropouts(data: Data) -> Data:
    """The data without participants who have too few reaches. The threshold is at most half the median count."""
    onsets = [int((each.schedule.angles != 0).argmax()) for each in data.recordings]
    counts = [np.isfinite(r.hand[:, onset:]).sum(axis=1) for r, onset in zip(data.recordings, onsets, strict=True)]
    enough = min(_ENOUGH_REACHES, np.median(np.concatenate(counts)) / 2)
    kept, names = leaving_out(data.recordings, [own < enough for own in counts])
    note = left_out_note(names, "having too few reaches for a fit of their own")
    return replace(data, recordings=tuple(kept), notes=(*data.notes, note)) if names else data


def fewest_participants(data: Data, by: str) -> int:
    """The number of participants in the smallest of the fits."""
    if by == "participant":
        return 1
    return min(sum(len(each.participants) for each in recordings) for _, recordings in _scopes(data, by))


def _scopes(data: Data, by: str) -> list[tuple[dict[str, str], tuple[Recording, ...]]]:
    if by == "participant":
        return [
            ({"group": each.group, "participant": name} if each.group else {"participant": name}, (each.only(index),))
            for each in data.recordings
            for index, name in enumerate(each.participants)
        ]
    if by == "group" and len(data.groups) > 1:
        return [({"group": name}, tuple(r for r in data.recordings if r.group == name)) for name in data.groups]
    return [({}, data.recordings)]


def _fit(
    data: Data, candidate: Candidate, people: tuple[People, ...], method: Method, workers: Workers, defer: bool
) -> Comparison:
    """One model's fit to each scope."""
    model, (scopes, recordings) = candidate[0], zip(*_scopes(data, method.by), strict=True)
    problems = [problem_of(candidate, each, method.seed) for each in recordings]

    def run(stage: str, tasks: list[list[Any]]) -> list[Array]:
        flat = [task for own in tasks for task in own]
        results = iter(workers.run(f"{model.label}: {stage}", flat, model.learner.samples))
        return [np.concatenate([next(results) for _ in own]) for own in tasks]

    def result() -> Comparison:
        return Comparison(data, (model,), tuple(fits), method.model_dump(), recordings, people)

    starts = [problem.space.starts(method.starts, method.seed) for problem in problems]
    best = run("fitting", [[partial(p.solve, p.everyone, s)] for p, s in zip(problems, starts, strict=True)])
    fits = [
        replace(problem.assess(at, lambda share: workers.progress(share, f"{model.label}: checking")), scope=scope)
        for problem, at, scope in zip(problems, best, scopes, strict=True)
    ]
    if people and not defer:
        people[0].solve(workers)
    if workers.preview:
        workers.preview(result())
    if method.folds:
        tasks = [_held_out(p, s, method.folds, method.seed) for p, s in zip(problems, starts, strict=True)]
        errors = run("holding out", tasks)
        fits = [replace(f, held_out=e[e[:, 0].argsort(), 1]) for f, e in zip(fits, errors, strict=True)]
    if method.bootstrap:
        draws = run("bootstrap", [_resampled(*each, method) for each in zip(problems, best, starts, strict=True)])
        fits = [replace(f, intervals=_intervals(p, d)) for f, p, d in zip(fits, problems, draws, strict=True)]
    return result()


def _groups(problem: Problem) -> list[np.ndarray]:
    """The indices of each group's participants."""
    group = np.repeat([r.group for r in problem.recordings], [len(r.participants) for r in problem.recordings])
    return [np.flatnonzero(group == name) for name in dict.fromkeys(group)]


def _held_out(problem: Problem, starts: Array, folds: int, seed: int) -> list[Task]:
    random = np.random.default_rng([seed, 1])
    order = np.concatenate([random.permutation(members) for members in _groups(problem)])
    return [partial(_predict, problem, order[fold::folds], starts) for fold in range(min(folds, len(order)))]


def _predict(problem: Problem, left_out: np.ndarray, starts: Array, report: Report) -> Array:
    """Rows of (participant, error) for those left out. The search starts afresh, so their data cannot guide it."""
    counts = problem.everyone.copy()
    counts[left_out] = 0
    return np.column_stack([left_out, problem.errors(problem.solve(counts, starts, report))[left_out]])


def _resampled(problem: Problem, best: Array, starts: Array, method: Method) -> list[Task]:
    draws, size = range(method.bootstrap), 1 if problem.model.learner.samples else _CHUNK
    return [partial(_refit, problem, best, starts, draws[first : first + size]) for first in draws[::size]]


def _refit(problem: Problem, best: Array, starts: Array, draws: range, report: Report) -> Array:
    """Each draw resamples within groups, and starts from the best fit and from one other start in turn."""
    groups, found = _groups(problem), []
    for done, draw in enumerate(draws):
        random = np.random.default_rng([problem.seed, 2, draw])
        drawn = np.concatenate([members[random.integers(len(members), size=len(members))] for members in groups])
        counts = np.bincount(drawn, minlength=len(drawn)).astype(float)
        part = part_of(report, done, len(draws))
        found.append(problem.solve(counts, np.array([best, starts[draw % len(starts)]]), part))
    return np.array(found)


def _intervals(problem: Problem, positions: Array) -> dict[str, tuple[float, float]]:
    """Expanded percentile intervals: plain ones are too narrow for the few participants of a usual study."""
    people = len(problem.everyone)
    spare = max(people - len(_groups(problem)), 1)
    tail = ndtr(np.sqrt(people / spare) * stdtrit(spare, 0.025))
    ends = problem.space.numbers(np.quantile(positions, [tail, 1 - tail], axis=0, method="weibull"))
    return {p.name: (low, high) for p, (low, high) in zip(problem.space.free, ends.T.tolist(), strict=True)}
