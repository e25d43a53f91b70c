"""The learners that the Fit page offers, and the user's settings for each."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from reachlab.models.errors import InputError
from reachlab.models.fitting.space import space_of
from reachlab.models.learners import LEARNERS
from reachlab.models.study.edits.places import changed
from reachlab.models.study.experiment import MAX_MODELS
from reachlab.models.study.looks import line_key
from reachlab.models.study.model import Model
from reachlab.models.study.study import Study
from reachlab.models.trials.simulation import default_model

OTHER_WORK = ("observer",)
"""The page's work that belongs to no learner, and whose names no learner may take."""


def offered(study: Study) -> dict[str, Model]:
    """By label: each built-in learner at its defaults, and the study's typed ones with their values."""
    typed = [changed(model, label=key_of(model)) for model in study.models if model.equations]
    return {name: default_model(name) for name in LEARNERS} | {model.label: model for model in typed}


def listed(study: Study, ticked: Mapping[str, Model]) -> dict[str, Model]:
    """The learners with a box to tick. `gated` is made for one paper, so it has a box only while it is in use."""
    in_use = any(model.name == "gated" for model in study.models)
    return {name: model for name, model in offered(study).items() if name != "gated" or in_use} | dict(ticked)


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
