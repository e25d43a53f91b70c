"""From data and some learners to their comparison. The page, the command line and Python all come through here."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from reachlab.models.data.analysis import AnalysisFile, Fitting, GivenAnalysis, Method, analysis_from
from reachlab.models.data.api import data_for, record_of
from reachlab.models.data.endpoints import Endpoints
from reachlab.models.data.recordings import Data, Recording
from reachlab.models.errors import InputError, explained
from reachlab.models.fields import require_unique
from reachlab.models.fit.comparison import Comparison
from reachlab.models.fit.contrasts import ContrastFit, contrast_fit
from reachlab.models.fit.endpoints import ObserverFit, observer_fit
from reachlab.models.fit.fitted_learner import FittedLearner, FittedToEveryone, FittedToMeans
from reachlab.models.fit.likelihood import Sample
from reachlab.models.fit.means import fewest_participants, fitted_to_means, less_dropouts
from reachlab.models.fit.population import population_fits
from reachlab.models.fit.space import Candidate, ParameterSettings, freed_in, space_of
from reachlab.models.fit.verdict import Verdict, competes
from reachlab.models.fit.workers import Workers
from reachlab.models.numerals import counted
from reachlab.models.observer.tracking import PARAMETERS
from reachlab.models.parameters import Parameter
from reachlab.models.study.edits.places import changed
from reachlab.models.study.model import Model
from reachlab.models.study.study import Study

Models = str | Model | Sequence[str | Model]

SAMPLED_RUNS = 16
"""How many runs each evaluation of a learner that samples takes, unless `runs` is set."""
USUAL_FOLDS = 5


def fit(
    data: Data | Endpoints | str | Path | pd.DataFrame,
    models: Models | None = None,
    parameters: ParameterSettings | None = None,
    *,
    only: Sequence[str] | None = None,
    method: Literal["population", "mean"] | None = None,
    by: Literal["all", "group", "participant"] | None = None,
    starts: int | None = None,
    seed: int | None = None,
    bootstrap: int | None = None,
    folds: int | None = None,
    workers: Workers | str | None = None,
    analysis: GivenAnalysis = None,
    save_analysis: str | Path | None = None,
) -> Comparison | ObserverFit:
    """Fit each model to the data: by default `two_rate`, or the observer where the data is end points.

    `parameters` holds, by name or as "model.name", a value to fix, (low, high), "free" or "fixed"; `only` frees
    just those named. The usual `method` is one mixed-effects fit of everyone, which gives a verdict. "mean" is least
    squares on the mean, `by` all, group or participant, and `bootstrap` resamples or `folds` of held-out participants
    choose it. The search has so many `starts`, from a `seed`. `workers` may be a Dask scheduler's address. What is not
    given is as the `analysis` has it, and `save_analysis` names a file for all that was chosen.
    """
    analysis = analysis_from(analysis)
    data = data_for(data, analysis)
    before = (analysis if models else record_of(data, analysis)).fit or Fitting()
    how = before.method.with_options(method=method, by=by, starts=starts, seed=seed, bootstrap=bootstrap, folds=folds)
    saved = AnalysisFile(save_analysis, data.sources)
    own = {each.label: each for each in before.models if isinstance(each, Model)}
    named = listed_models(models or before.models or ("two_rate" if isinstance(data, Data) else "observer"))
    named = [own.get(each, each) if isinstance(each, str) else each for each in named]
    if isinstance(data, Endpoints) != (named == ["observer"]):
        raise InputError("the observer is fitted to end points (reach, endpoint_cm), and learners to hand angles")
    learners = [as_model(each).converted(data.paradigm) for each in named] if isinstance(data, Data) else []
    declared = {model.label: model.learner.parameters for model in learners} or {"observer": PARAMETERS}
    given = _settings(declared, parameters, only)
    settings = {label: before.parameters.get(label, {}) | given[label] for label in declared}

    result: Comparison | ObserverFit
    if isinstance(data, Data):
        candidates = candidates_of(learners, settings, freed_in(data.recordings))
        result = compare(data, candidates, how, workers_of(workers))
    elif how.by != "all" or how.bootstrap or how.folds:
        raise InputError("the observer is fitted to the mean end points only, with no bootstrap or folds")
    else:
        result = observer_fit(data, Study(), settings["observer"], how)

    names = [each.lower().strip() if isinstance(each, str) else each for each in named]
    chosen = changed(before, models=names, parameters={key: own for key, own in settings.items() if own}, method=how)
    saved.write(record := changed(record_of(data, analysis), fit=chosen))
    return replace(result, data=replace(result.data, analysis=record))  # type: ignore[arg-type]


def fit_contrasts(
    model: str | Model = "gated",
    parameters: ParameterSettings | None = None,
    *,
    only: Sequence[str] | None = None,
    workers: Workers | str | None = None,
    starts: int = 10,
    seed: int = 0,
) -> ContrastFit:
    """Fit a learner to the nine contrasts of Krakauer et al. 2006, and again with each left out in turn."""
    (candidate,) = _candidates([model], parameters, only)
    return contrast_fit(candidate, changed(Method(), starts=starts, seed=seed), workers_of(workers))


def candidates_of(
    models: Sequence[Model], settings: Mapping[str, ParameterSettings], freed: Collection[str] = ()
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


def compare(data: Data, candidates: Sequence[Candidate], method: Method, workers: Workers) -> Comparison:
    """A learner that samples is always fitted to the mean. `workers.preview` is given each fit of the mean early."""
    data.require_learnable()
    require_learning(data.recordings)
    data = data.with_inputs([name for model, _ in candidates for name in model.learner.inputs])
    judged = [each for each in candidates if method.method == "population" and competes(each[0])]
    if not judged:
        data = less_dropouts(data) if method.by == "participant" else data
        method = _for_means(method, fewest_participants(data, method.by) < 2, len(candidates))
    learners, baseline = dict[str, FittedLearner](), None
    if judged:
        _require_enough(data, judged)
        sample = Sample(data.recordings)
        *entrants, baseline = population_fits([*judged, None], sample, workers, method.starts, method.seed)
        learners = {
            each.label: FittedToEveryone(model, each) for (model, _), each in zip(judged, entrants, strict=True)
        }

    def preview(first: FittedToMeans) -> None:
        if workers.preview:
            workers.preview(Comparison(data, (first,), method.model_dump()))

    for model, space in (each for each in candidates if each not in judged):
        learners[model.label] = fitted_to_means(data, (model, space), method, workers, preview)
    return Comparison(data, tuple(learners[model.label] for model, _ in candidates), method.model_dump(), baseline)


def default_verdict(
    models: Sequence[Model], recordings: tuple[Recording, ...], workers: Workers, stage: str = "fitting"
) -> Verdict:
    """The verdict of the default fit of these recordings. None of the models may sample."""
    candidates = candidates_of(models, {}, freed_in(recordings))
    *entrants, baseline = population_fits([*candidates, None], Sample(recordings), workers, stage=stage)
    return Verdict(entrants, baseline)


def require_learning(recordings: Sequence[Recording]) -> None:
    if not any(each.schedule.steps[key].any() for each in recordings for key in ("rotation", "clamp")):
        raise InputError(
            f"the schedule has no {recordings[0].lane.paradigm.perturbation}, so there is no learning to fit"
        )


def listed_models(models: Models) -> list[str | Model]:
    return [models] if isinstance(models, str | Model) else list(models)


def as_model(model: str | Model) -> Model:
    with explained("model"):
        return model if isinstance(model, Model) else Model(name=model)


def workers_of(workers: Workers | str | None) -> Workers:
    if isinstance(workers, int):
        raise InputError("give the address of a Dask scheduler; without one, all cores are used", ["workers"])
    return workers if isinstance(workers, Workers) else Workers(scheduler=workers)


def _candidates(
    named: list[str | Model],
    parameters: ParameterSettings | None,
    only: Sequence[str] | None,
    freed: Collection[str] = (),
) -> list[Candidate]:
    models = [as_model(each) for each in named]
    return candidates_of(models, _settings({m.label: m.learner.parameters for m in models}, parameters, only), freed)


def _settings(
    declared: Mapping[str, tuple[Parameter, ...]], parameters: ParameterSettings | None, only: Sequence[str] | None
) -> dict[str, dict[str, Any]]:
    """The settings by model. A parameter that is named without a model applies to every model that has it."""
    found: dict[str, dict[str, Any]] = {
        label: {p.name: "fixed" for p in own if only is not None and p.scale != "count"}
        for label, own in declared.items()
    }
    freed = dict.fromkeys([only] if isinstance(only, str) else only or (), "free")
    for key, setting in {**freed, **(parameters or {})}.items():
        owner, _, name = key.rpartition(".")
        having = [label for label, own in declared.items() if owner in ("", label) and name in (p.name for p in own)]
        if not having:
            names = dict.fromkeys(p.name for own in declared.values() for p in own)
            raise InputError(f"unknown parameter; those of {' and '.join(declared)} are {', '.join(names)}", [key])
        for label in having:
            found[label][name] = setting
    return found


def _require_enough(data: Data, candidates: Sequence[Candidate]) -> None:
    points = sum(int(np.isfinite(each.hand).sum()) for each in data.recordings)
    if points <= (free := max(len(space.free) for _, space in candidates)):
        raise InputError(f"{counted(points, 'value')} cannot settle {counted(free, 'free parameter')}")


def _for_means(method: Method, alone: bool, learners: int) -> Method:
    """`alone` says that some fit is to one participant."""
    if alone and (method.bootstrap or method.folds):
        raise InputError("a bootstrap and held-out participants need at least 2 participants in each fit")
    if method.folds == 1 or 0 < method.bootstrap < 20:
        raise InputError("give at least 2 folds" if method.folds == 1 else "give a bootstrap of at least 20 refits")
    usual = 0 if alone or learners < 2 else USUAL_FOLDS
    return method.model_copy(update={"method": "mean", "folds": usual if method.folds is None else method.folds})
