"""From data and some learners to their comparison, by the method that was chosen."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from reachlab.models.data.recordings import Data, Recording
from reachlab.models.errors import InputError, explained
from reachlab.models.fields import require_unique
from reachlab.models.fit.comparison import Comparison
from reachlab.models.fit.fitted_learner import FittedLearner, FittedToEveryone, FittedToMeans
from reachlab.models.fit.freeing import freed_in
from reachlab.models.fit.likelihood import Sample
from reachlab.models.fit.means import fewest_participants, fitted_to_means, less_dropouts
from reachlab.models.fit.population import population_fits
from reachlab.models.fit.space import Candidate, Settings, space_of
from reachlab.models.fit.verdict import Verdict, competes
from reachlab.models.fit.workers import Workers
from reachlab.models.fit_method import Method
from reachlab.models.numerals import counted
from reachlab.models.study.model import Model

SAMPLED_RUNS = 16
"""How many runs each evaluation of a learner that samples takes, unless `runs` is set."""
USUAL_FOLDS = 5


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


def default_verdict(
    models: Sequence[Model], recordings: tuple[Recording, ...], workers: Workers, stage: str = "fitting"
) -> Verdict:
    """The verdict of the default fit of these recordings. None of the models may sample."""
    candidates = candidates_of(models, {}, freed_in(recordings))
    *entrants, baseline = population_fits([*candidates, None], Sample(recordings), workers, stage=stage)
    return Verdict(entrants, baseline)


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


def require_learning(recordings: Sequence[Recording]) -> None:
    if not any(each.schedule.steps[key].any() for each in recordings for key in ("rotation", "clamp")):
        raise InputError(
            f"the schedule has no {recordings[0].lane.paradigm.perturbation}, so there is no learning to fit"
        )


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
