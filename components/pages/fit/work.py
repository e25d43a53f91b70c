"""The fits behind the Fit page, as a background job for each learner."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from reachlab.components.pages.fit.cache import remembered
from reachlab.components.pages.fit.candidates import OTHER_WORK, fitting_of, known_learners
from reachlab.components.pages.fit.loading import loaded
from reachlab.components.pages.fit.state import in_view
from reachlab.components.runtime import jobs
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.models.data.endpoints import Endpoints
from reachlab.models.data.recordings import Data
from reachlab.models.errors import InputError
from reachlab.models.fit import api
from reachlab.models.fit.api import USUAL_FOLDS
from reachlab.models.fit.comparison import Comparison, joined
from reachlab.models.fit.means import fewest_participants
from reachlab.models.fit.verdict import competes
from reachlab.models.fit.workers import Workers
from reachlab.models.study.model import Model
from reachlab.models.trials.compiling import prepare


@dataclass(frozen=True)
class Work:
    """The page's fits, as far as they have come."""

    result: Any = None
    running: tuple[tuple[str, float], ...] = ()
    """What is not done yet, and its progress."""
    problems: tuple[str, ...] = ()


def work(screen: Screen) -> Work:
    known = known_learners(screen.session)
    wanted, found, running = _wanted(screen), [], []
    for name in {*known, *OTHER_WORK} - wanted.keys():
        if (job := jobs.find(screen.session.tab, f"fit-{name}")) and not job.done:
            jobs.cancel(screen.session.tab, f"fit-{name}")
    for name, (request, do) in wanted.items():
        job = jobs.find(screen.session.tab, f"fit-{name}")
        if not in_view(screen.session).paused:
            job = jobs.watch(screen, f"fit-{name}", request, do)
        elif job and not job.done:
            job.cancel()
        if job and job.request == request:
            found.append(job)
        if job not in found or not job.done or job.cancelled:
            running.append((name, job.progress if job else 0.0))
    results = [job.result for job in found if job.result is not None]
    result = next(iter(results), None)
    if isinstance(result, Comparison):
        there = {each.models[0].label for each in results}
        awaited = tuple(known[name] for name, _ in running if name not in there)
        result = _together(tuple(results), awaited, fitting_of(screen.session).method.method)
    return Work(result, tuple(running), tuple(dict.fromkeys(job.error for job in found if job.error)))


def _together(parts: tuple[Comparison, ...], awaited: tuple[Model, ...], method: str) -> Comparison:
    """It is kept with its last part, since its verdict and its checks are asked for at every gesture."""

    def made() -> Comparison:
        whole = joined(parts)
        waiting = {"method": method} if any(map(competes, awaited)) else {}
        return replace(whole, awaited=awaited, method={**whole.method, **waiting})

    return remembered(parts[-1], (*(part.learners for part in parts), *(model.label for model in awaited)), made)


def focus_of(screen: Screen) -> str | None:
    """Which of the learners fitted to the data has its parameters shown."""
    ticked, result = fitting_of(screen.session).labels, screen.once(work).result
    wanted = (in_view(screen.session).focus, result.best if isinstance(result, Comparison) else None, *ticked)
    return next((name for name in wanted if name in ticked), None)


def finished(session: Session) -> Any:
    """The result on screen, for a gesture that takes it elsewhere."""
    so_far = work(Screen(session))
    if so_far.result is None:
        raise InputError(so_far.problems[0] if so_far.problems else "there is no fit yet")
    if isinstance(so_far.result, Comparison) and so_far.result.awaited:
        raise InputError(f"{so_far.result.awaited[0].title} has not been fitted yet; let it finish, or untick it")
    return so_far.result


def _wanted(screen: Screen) -> dict[str, tuple[Any, Callable[[jobs.Job], Any]]]:
    """By slot, what is asked for and how to do it. Each learner has its own, so that none waits for another."""
    choices, known = fitting_of(screen.session), known_learners(screen.session)
    method, slow_too = choices.method, in_view(screen.session).resample_slow
    file = screen.once(loaded)
    data = file and file.data
    if isinstance(data, Endpoints):
        settings = choices.parameters.get("observer")
        return {"observer": ((data, settings), lambda _: api.fit(data, "observer", settings))}
    if not isinstance(data, Data):
        return {}

    def fitting(name: str) -> tuple[Any, Callable[[jobs.Job], Any]]:
        model, settings = known[name], choices.parameters.get(name)
        own = method
        if method.method == "mean":
            resampled = fewest_participants(data, method.by) > 1 and (slow_too or not model.learner.samples)
            folds = USUAL_FOLDS if method.folds is None else method.folds
            own = method.model_copy(update={"folds": folds} if resampled else {"bootstrap": 0, "folds": 0})

        def do(job: jobs.Job) -> Any:
            prepare(model.learner)
            show = Workers.reporting(job.report, preview=partial(setattr, job, "result"), kept=job.kept)
            return api.fit(data, model, settings, workers=show, **own.model_dump())

        return (data, model, settings, own), do

    return {name: fitting(name) for name in choices.labels}
