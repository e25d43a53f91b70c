"""The learners that the Fit page offers, and the user's settings for each."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from reachlab.components.pages.fit.cache import remembered
from reachlab.components.pages.fit.loading import loaded
from reachlab.components.pages.fit.state import Analysing, analysis_of, with_analysis
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.models.data.analysis import Fitting
from reachlab.models.data.recordings import Data
from reachlab.models.errors import InputError
from reachlab.models.fit.space import space_of
from reachlab.models.learners import LEARNERS
from reachlab.models.study.edits.places import changed
from reachlab.models.study.experiment import MAX_MODELS
from reachlab.models.study.looks import line_key
from reachlab.models.study.model import Model
from reachlab.models.study.study import Study
from reachlab.models.trials.simulation import default_model

USUAL = Fitting(models=("two_rate", "single_rate"))
"""What the page fits until the analysis says otherwise."""
_CALLED_FOR = {"kalman": "effectors", "competition": "aiming"}
_OF_TWO_EFFECTORS = ("kalman", "delta", "gated")
OTHER_WORK = ("observer",)
"""The page's work that belongs to no learner, and whose names no learner may take."""


def offered(study: Study) -> dict[str, Model]:
    """By label: each built-in learner at its defaults, and the study's typed ones with their values."""
    typed = [changed(model, label=key_of(model)) for model in study.models if model.equations]
    return {name: default_model(name) for name in LEARNERS} | {model.label: model for model in typed}


def listed(session: Session, ticked: Mapping[str, Model]) -> dict[str, Model]:
    """The learners with a box to tick. With one effector, those of wrist and arm would only repeat `single_rate`."""
    hidden = () if "effectors" in _bears_on(session) else _OF_TWO_EFFECTORS
    return {name: model for name, model in offered(session.study).items() if name not in hidden} | dict(ticked)


def with_typed_kept(fitted: Study, before: Study) -> Study:
    """The typed learners that were not fitted stay in the study, hidden, since nothing else holds their equations."""
    taken = {model.label for model in fitted.models}
    kept = [model for label, model in offered(before).items() if model.equations and label not in taken]
    if len(fitted.models) + len(kept) > MAX_MODELS:
        raise InputError(f"with your typed learners, that would be over {MAX_MODELS} learners; untick some others")
    view = changed(fitted.view, hidden_lines=tuple(line_key(model.label) for model in kept))
    return changed(fitted, models=(*fitted.models, *kept), view=view)


def key_of(model: Model) -> str:
    """What a model of the workbench goes by among those that are offered."""
    if not model.equations:
        return model.name
    return f"{model.label} (typed)" if model.label in (*LEARNERS, *OTHER_WORK) else model.label


def still_valid(model: Model, settings: dict[str, Any]) -> dict[str, Any]:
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
    passed_over = {*fitting.labels, *session.state(Analysing).unticked}
    typed = [label for label, model in known.items() if model.equations and label not in passed_over]
    models = (*(each for each in fitting.models if isinstance(each, Model) or each in known), *typed)
    valid = {key: still_valid(known[key], own) if key in known else own for key, own in fitting.parameters.items()}
    return fitting.model_copy(update={"models": models, "parameters": valid})


def with_fitting(session: Session, **fields: Any) -> Session:
    fitting = changed(fitting_of(session), **fields)
    unticked = [key for key, model in offered(session.study).items() if model.equations and key not in fitting.labels]
    return with_analysis(
        session.with_state(Analysing, unticked=unticked), fit=None if fitting == _usual(session) else fitting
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
