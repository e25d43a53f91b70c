"""The fits behind the Fit page: the learners on offer, the settings of each, and their background jobs."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from reachlab.components.pages.fit.loading import loaded, remembered
from reachlab.components.pages.fit.state import FitChoices, analysis_of, in_view, with_analysis, with_in_view
from reachlab.components.runtime import jobs
from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.models.data.analysis import Fitting
from reachlab.models.data.endpoints import Endpoints
from reachlab.models.data.recordings import Data
from reachlab.models.errors import InputError
from reachlab.models.fit import api
from reachlab.models.fit.api import USUAL_FOLDS, candidates_of
from reachlab.models.fit.comparison import Comparison, joined
from reachlab.models.fit.means import fewest_participants
from reachlab.models.fit.methods import methods_text
from reachlab.models.fit.space import Space, freed_in, space_of
from reachlab.models.fit.verdict import competes
from reachlab.models.fit.workers import Workers
from reachlab.models.learners import LEARNERS
from reachlab.models.observer import tracking
from reachlab.models.study.edits.equations import widened
from reachlab.models.study.edits.places import changed
from reachlab.models.study.model import Model
from reachlab.models.study.study import Study
from reachlab.models.trials.compiling import prepare
from reachlab.models.trials.simulation import default_model

USUAL = Fitting(models=("two_rate", "single_rate"))
"""What the page fits until the analysis says otherwise."""
_CALLED_FOR = {"kalman": "effectors", "competition": "aiming"}
_OF_TWO_EFFECTORS = ("kalman", "delta", "gated")
_OTHER_WORK = ("observer",)
"""The page's work that belongs to no learner, and whose names no learner may take."""
_USUAL_BOOTSTRAP = 200


def offered(study: Study) -> dict[str, Model]:
    """By label: each built-in learner at its defaults, and the study's typed ones with their values."""
    typed = [changed(model, label=_key_of(model)) for model in study.models if model.equations]
    return {name: default_model(name) for name in LEARNERS} | {model.label: model for model in typed}


def listed(session: Session, ticked: Mapping[str, Model]) -> dict[str, Model]:
    """The learners with a box to tick. With one effector, those of wrist and arm would only repeat `single_rate`."""
    hidden = () if "effectors" in _bears_on(session) else _OF_TWO_EFFECTORS
    return {name: model for name, model in offered(session.study).items() if name not in hidden} | dict(ticked)


def _key_of(model: Model) -> str:
    """What a model of the workbench goes by among those that are offered."""
    if not model.equations:
        return model.name
    return f"{model.label} (typed)" if model.label in (*LEARNERS, *_OTHER_WORK) else model.label


def _still_valid(model: Model, settings: dict[str, Any]) -> dict[str, Any]:
    """Typed equations may have lost a parameter, or changed its range, since it was set here."""
    if not model.equations:
        return settings
    valid = {}
    for name, setting in settings.items():
        with suppress(InputError):
            space_of(model.learner.parameters, model.parameters, {name: setting})
            valid[name] = setting
    return valid


def known_learners(session: Session) -> dict[str, Model]:
    """By label, all that can be fitted: what the study offers, and the models that the analysis brought along."""
    brought = (analysis_of(session).fit or USUAL).models
    return offered(session.study) | {each.label: each for each in brought if isinstance(each, Model)}


def fitting_of(session: Session) -> Fitting:
    """What is to be fitted and how, as far as the study's typed learners still allow it."""
    fitting, known = analysis_of(session).fit or _usual(session), known_learners(session)
    passed_over = {*fitting.labels, *session.state(FitChoices).unticked}
    typed = [label for label, model in known.items() if model.equations and label not in passed_over]
    models = (*(each for each in fitting.models if isinstance(each, Model) or each in known), *typed)
    valid = {key: _still_valid(known[key], own) if key in known else own for key, own in fitting.parameters.items()}
    return fitting.model_copy(update={"models": models, "parameters": valid})


def with_fitting(session: Session, **fields: Any) -> Session:
    fitting = changed(fitting_of(session), **fields)
    unticked = [key for key, model in offered(session.study).items() if model.equations and key not in fitting.labels]
    return with_analysis(
        session.with_state(FitChoices, unticked=unticked), fit=None if fitting == _usual(session) else fitting
    )


def _usual(session: Session) -> Fitting:
    """With the learner that the data's design calls for, if any."""
    bears_on = _bears_on(session)
    return USUAL.model_copy(update={"models": (*USUAL.models, *(n for n in _CALLED_FOR if _CALLED_FOR[n] in bears_on))})


def _bears_on(session: Session) -> set[str]:
    """Whether the open data has two "effectors", and whether it says anything of "aiming"."""
    file = loaded(Screen(session))
    if not (file and isinstance(data := file.data, Data)):
        return set()

    def found() -> set[str]:
        steps = [each.steps for each in {schedule for own in data.recordings for schedule in own.schedules}]
        told = any(not own["aim"].all() for own in steps)
        measured = any(each.aim_report is not None or each.probe is not None for each in data.recordings)
        has = {"effectors": any(np.ptp(own["upper_arm"]) for own in steps), "aiming": told or measured}
        return {name for name, does in has.items() if does}

    return remembered(data, "bears on", found)


@dataclass(frozen=True)
class _Work:
    """The page's fits, as far as they have come."""

    result: Any = None
    running: tuple[tuple[str, float], ...] = ()
    """What is not done yet, and its progress."""
    problems: tuple[str, ...] = ()


def work(screen: Screen) -> _Work:
    known = known_learners(screen.session)
    wanted, found, running = _wanted(screen), [], []
    for name in {*known, *_OTHER_WORK} - wanted.keys():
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
    return _Work(result, tuple(running), tuple(dict.fromkeys(job.error for job in found if job.error)))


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


@gesture
def set_fit_method(session: Session, name: str, value: Any) -> Session:
    """A fit of the mean starts with a bootstrap, which is where its intervals come from."""
    options = {name: value or 0} | ({"bootstrap": _USUAL_BOOTSTRAP} if value == "mean" else {})
    options |= {"by": "all"} if value == "population" else {}
    return with_fitting(session, method=fitting_of(session).method.with_options(**options))


@gesture
def set_fit_pair(session: Session, y: str, x: str, axis: str, value: str) -> Session:
    return with_in_view(session, pair=(value, x) if axis == "y" else (y, value))


@gesture
def toggle_fitted(session: Session, name: str, value: bool) -> Session:
    fitting = fitting_of(session)
    ticked = dict(zip(fitting.labels, fitting.models, strict=True))
    models = (
        {**ticked, name: ticked.get(name, name)} if value else {k: v for k, v in ticked.items() if k != name}
    ).values()
    return with_in_view(with_fitting(session, models=tuple(models)), focus=name if value else None)


def _with_room_for(session: Session, model: str, name: str, value: Any) -> Session:
    """A typed learner's range widens to hold a bound or a value, as it does on the workbench."""
    models = [widened(each, name, value) if _key_of(each) == model else each for each in session.study.models]
    return session.with_study(changed(session.study, models=models))


@gesture
def set_fit_parameter(session: Session, model: str, name: str, key: str, value: Any) -> Session:
    """`key` is "state" (free or fixed), "value", "low" or "high"."""
    if key != "state" and value != "":
        session = _with_room_for(session, model, name, value)
    settings = fitting_of(session).parameters
    if key in ("low", "high"):
        low, high = space_for(session, model, settings.get(model, {})).bounds[name]
        value = [value, high] if key == "low" else [low, value]
    own = settings.get(model, {}) | {name: "fixed" if value == "" else value}
    space_for(session, model, own)  # refuses what cannot be
    return with_in_view(with_fitting(session, parameters=settings | {model: own}), focus=model)


@gesture
def copy_methods(session: Session) -> Session:
    return session.with_effect(copy_text=methods_text(finished(session))).with_notice("Methods copied.")


def space_for(session: Session, model: str, settings: dict[str, Any]) -> Space:
    if model == "observer":
        return space_of(tracking.PARAMETERS, dict(tracking.PUBLISHED), settings)
    data = file.data if (file := loaded(Screen(session))) else None
    freed = remembered(data, "freed", lambda: freed_in(data.recordings)) if isinstance(data, Data) else ()
    known = known_learners(session)[model]
    known = known.converted(data.paradigm) if isinstance(data, Data) else known
    return candidates_of([known], {model: settings}, freed)[0][1]
