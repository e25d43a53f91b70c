"""Fitting a learner to the means: the fits, their bootstrap intervals, and how well they predict others."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy.special import ndtr, stdtrit

from reachlab.models.data.analysis import Method
from reachlab.models.data.cleaning import leaving_out, left_out_note
from reachlab.models.data.recordings import Data, Recording
from reachlab.models.errors import explained
from reachlab.models.fields import Array
from reachlab.models.fit.fitted_learner import FittedToMeans
from reachlab.models.fit.problems import Problem, SampledProblem
from reachlab.models.fit.results import effective
from reachlab.models.fit.space import Candidate
from reachlab.models.fit.workers import Task, Workers
from reachlab.models.progress import Progress, part_of

_CHUNK = 50
"""How many bootstrap refits make one task."""
_ENOUGH_REACHES = 10
"""How many reaches a participant needs for a fit of their own, counted from the start of the perturbation."""


def _problem_of(candidate: Candidate, recordings: tuple[Recording, ...], seed: int) -> Problem:
    model, space = candidate
    problem = (SampledProblem if model.learner.samples else Problem)(model, space, recordings, seed)
    points = sum(int(np.isfinite(each.mean).sum()) for each in recordings)
    with explained(*recordings[0].participants if len(problem.everyone) == 1 else ()):
        moving = effective(problem.predictor(), space, points)
    return problem if moving is space else replace(problem, space=moving)


def less_dropouts(data: Data) -> Data:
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


def fitted_to_means(
    data: Data, candidate: Candidate, method: Method, workers: Workers, preview: Callable[[FittedToMeans], None]
) -> FittedToMeans:
    """One model's fit to each scope. `preview` is given it before its intervals and held-out errors."""
    model, (scopes, recordings) = candidate[0], zip(*_scopes(data, method.by), strict=True)
    problems = [_problem_of(candidate, each, method.seed) for each in recordings]

    def run(stage: str, tasks: list[list[Any]]) -> list[Array]:
        flat = [task for own in tasks for task in own]
        results = iter(workers.run(f"{model.label}: {stage}", flat, model.learner.samples))
        return [np.concatenate([next(results) for _ in own]) for own in tasks]

    starts = [problem.space.starts(method.starts, method.seed) for problem in problems]
    best = run("fitting", [[partial(p.solve, p.everyone, s)] for p, s in zip(problems, starts, strict=True)])
    fits = [
        replace(problem.assess(at, lambda share: workers.progress(share, f"{model.label}: checking")), scope=scope)
        for problem, at, scope in zip(problems, best, scopes, strict=True)
    ]
    preview(FittedToMeans(model, data, tuple(fits), recordings))
    if method.folds:
        tasks = [_held_out(p, s, method.folds, method.seed) for p, s in zip(problems, starts, strict=True)]
        errors = run("holding out", tasks)
        fits = [replace(f, held_out=e[e[:, 0].argsort(), 1]) for f, e in zip(fits, errors, strict=True)]
    if method.bootstrap:
        draws = run("bootstrap", [_resampled(*each, method) for each in zip(problems, best, starts, strict=True)])
        fits = [replace(f, intervals=_intervals(p, d)) for f, p, d in zip(fits, problems, draws, strict=True)]
    return FittedToMeans(model, data, tuple(fits), recordings)


def _groups(problem: Problem) -> list[np.ndarray]:
    """The indices of each group's participants."""
    group = np.repeat([r.group for r in problem.recordings], [len(r.participants) for r in problem.recordings])
    return [np.flatnonzero(group == name) for name in dict.fromkeys(group)]


def _held_out(problem: Problem, starts: Array, folds: int, seed: int) -> list[Task]:
    random = np.random.default_rng([seed, 1])
    order = np.concatenate([random.permutation(members) for members in _groups(problem)])
    return [partial(_predict, problem, order[fold::folds], starts) for fold in range(min(folds, len(order)))]


def _predict(problem: Problem, left_out: np.ndarray, starts: Array, report: Progress) -> Array:
    """Rows of (participant, error) for those left out. The search starts afresh, so their data cannot guide it."""
    counts = problem.everyone.copy()
    counts[left_out] = 0
    return np.column_stack([left_out, problem.errors(problem.solve(counts, starts, report))[left_out]])


def _resampled(problem: Problem, best: Array, starts: Array, method: Method) -> list[Task]:
    draws, size = range(method.bootstrap), 1 if problem.model.learner.samples else _CHUNK
    return [partial(_refit, problem, best, starts, draws[first : first + size]) for first in draws[::size]]


def _refit(problem: Problem, best: Array, starts: Array, draws: range, report: Progress) -> Array:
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
