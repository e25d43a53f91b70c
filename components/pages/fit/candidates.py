"""The learners that the Fit page offers, and the user's settings for each."""

from contextlib import suppress
from typing import Any

from reachlab.models.errors import InputError
from reachlab.models.fitting.space import space_of
from reachlab.models.learners import LEARNERS
from reachlab.models.study.edits.places import changed
from reachlab.models.study.model import Model
from reachlab.models.study.study import Study
from reachlab.models.trials.simulation import default_model

OTHER_WORK = ("observer", "contrasts")
"""The page's work that belongs to no learner, and whose names no learner may take."""


def offered(study: Study) -> dict[str, Model]:
    """By label: each built-in learner at its defaults, and the study's typed ones with their values."""
    typed = [changed(model, label=key_of(model)) for model in study.models if model.equations]
    return {name: default_model(name) for name in LEARNERS} | {model.label: model for model in typed}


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
