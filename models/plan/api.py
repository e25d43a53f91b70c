"""How many participants a study needs: from Python's keywords to a plan's settings, and from those to the plan."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from reachlab.models.data.analysis import AnalysisFile, GivenAnalysis, analysis_from
from reachlab.models.data.api import data_for
from reachlab.models.data.recordings import Data
from reachlab.models.data.summaries.windows import ends_of
from reachlab.models.errors import InputError, explained, not_one_of, quoted
from reachlab.models.fields import number
from reachlab.models.fit.api import Models, as_model, listed_models, workers_of
from reachlab.models.fit.workers import Workers
from reachlab.models.plan.assumptions import assumed, compared_parameter, fitted_parameters, offered_groups
from reachlab.models.plan.fitted import in_parameter, which_learner
from reachlab.models.plan.result import Plan
from reachlab.models.plan.windows import in_window, pilot_groups
from reachlab.models.study.edits.places import changed
from reachlab.models.study.study import Study, require_study
from reachlab.models.study.view import Effect, PlanSettings, noises_of

GivenEffect = float | str | Mapping[str, float] | None


def plan(
    study: Study,
    models: Models | None = None,
    *,
    window: Any = None,
    parameter: str | None = None,
    ratio: GivenEffect = None,
    difference: GivenEffect = None,
    groups: str | Sequence[str] | None = None,
    data: Data | str | Path | pd.DataFrame | None = None,
    participants: int | None = None,
    noise: float | None = None,
    planning_noise: float | None = None,
    spread: float | None = None,
    repeats: int | None = None,
    seed: int | None = None,
    workers: Workers | str | None = None,
    analysis: GivenAnalysis = None,
    save_analysis: str | Path | None = None,
) -> Plan:
    """The participants that give 80% power to tell learners apart, or to find a difference.

    `models` replace the study's own, and several ask which is true. A `window` (first and last step, or "early") or a
    `parameter` asks instead whether two `groups` differ, under the first of `models`. A list of two windows asks
    whether the same people change.
    An effect is stated as a `ratio` (second to first) or a `difference` (first minus second): a number for the
    window or the parameter, or as in {"rate": 0.7}. `data` is a pilot; an `analysis` says how to read it, and
    `save_analysis` names a file for that. `participants` is the planned size. `noise`, `planning_noise` and `spread`
    describe simulated people, and more `repeats` make the answer surer. The rest is as on the study's Plan page.
    """
    require_study(study)
    given = {"participants": participants, "noise": noise, "planning_noise": planning_noise, "spread": spread}
    asked: dict[str, Any] = {
        key: value for key, value in (given | {"repeats": repeats, "seed": seed}).items() if value is not None
    }
    if models:
        own = {model.label: model for model in study.models}
        chosen = [own.get(each) or as_model(each) if isinstance(each, str) else each for each in listed_models(models)]
        study, asked = changed(study, models=chosen), asked | {"learners": (), "learner": chosen[0].label}
    names = [groups] if isinstance(groups, str) else list(groups or ())
    rivals = bool(models) and len(study.models) > 1
    asked |= _question(study.view.plan, window, parameter, _effect(ratio, difference), names, rivals)
    settings = changed(study.view.plan, **asked)
    for key, value in noises_of(settings).items():
        with explained(key):
            number(value, 0, 3 * study.paradigm.size)
    if "parameter" in asked and asked["parameter"] not in (fitted := fitted_parameters(study, settings)):
        raise not_one_of(asked["parameter"], fitted, ["parameter"])

    pilot = _pilot(data, analysis, save_analysis)
    known = [*offered_groups(study), *(pilot.groups if pilot and settings.question != "parameter" else ())]
    for name in names:
        if name not in known:
            raise not_one_of(name, dict.fromkeys(known), ["groups"])
    if (names and len(set(names)) != len(names)) or len(names) not in (0, 1 if settings.question == "change" else 2):
        raise InputError(
            f"give {'the name of one group' if settings.question == 'change' else 'the names of two groups'}",
            ["groups"],
        )
    if pilot and not set(names) <= set(offered_groups(study)) and names != pilot_groups(study, settings, pilot):
        raise InputError("give two groups of the pilot or two of the study, not one of each", ["groups"])
    return plan_of(study, settings, pilot, workers_of(workers))


def plan_of(study: Study, settings: PlanSettings, pilot: Data | None, workers: Workers) -> Plan:
    """The plan for these settings. `workers.preview` is given each earlier, rougher answer."""
    if settings.question in ("window", "change"):
        return in_window(study, settings, pilot, workers)
    if settings.question == "parameter" and settings.effect:
        effect = changed(settings.effect, parameter=compared_parameter(study, settings))
        settings = changed(settings, effect=effect)
    found = assumed(study, settings, pilot, workers)
    for result in (which_learner if settings.question == "learners" else in_parameter)(found, workers):
        if workers.preview and result.needed:  # that no number will do is too much to say of a few studies
            workers.preview(result)
    return result


def window_ends(window: Any) -> tuple[Any, Any] | None:
    """The ends of a window as it was typed. Nothing, or "early", is the start of the last block."""
    if isinstance(window, str) and (window := window.strip().lower().replace("−", "-")) in ("", "early"):
        return None
    with explained("window"):
        return ends_of(window)


def _question(
    stored: PlanSettings, window: Any, parameter: str | None, effect: Effect | None, groups: Sequence[str], rivals: bool
) -> dict[str, Any]:
    """The settings that these arguments stand for. A new question does not inherit the effect of the stored one."""
    if window is not None and parameter is not None:
        raise InputError("give a window or a parameter, not both")
    named = effect and effect.parameter
    if parameter and named and parameter != named:
        raise InputError(f"the effect is in {quoted(named)}, and the question about {quoted(parameter)}", ["parameter"])
    asked: dict[str, Any] = {}
    if window is not None:
        asked = _windows(window)
    elif parameter is not None or (named and stored.question != "window"):
        asked = {"question": "parameter", "parameter": parameter or named}
    elif stored.question == "learners" and effect:
        raise InputError("say what it is in: give a window or a parameter, or name one as in rate=0.7", [effect.kind])
    elif stored.question == "learners" and groups:
        asked = {"question": "window"}
    elif rivals and not (effect or groups):
        asked = {"question": "learners"}
    if named and asked.get("question") == "change":
        raise InputError("the same people keep their parameters; state the effect as a number", ["window"])
    return asked | ({"effect": effect} if asked or effect else {}) | ({"groups": groups} if groups else {})


def _windows(given: Any) -> dict[str, Any]:
    several = isinstance(given, list | tuple) and any(
        each is None or isinstance(each, list | tuple) or (isinstance(each, str) and not each.lstrip("-").isdigit())
        for each in given
    )
    ends = [each and window_ends(each) for each in given] if several else [window_ends(given)]
    if len(ends) == 1:
        return {"question": "window", "window": ends[0]}
    if len(ends) > 2 or None in ends:
        raise InputError("give one window, or two by their steps to compare them in the same people", ["window"])
    return {"question": "change", "windows": ends}


def _effect(ratio: GivenEffect, difference: GivenEffect) -> Effect | None:
    if ratio is not None and difference is not None:
        raise InputError("give a ratio or a difference, not both")
    kind, given = ("difference", difference) if ratio is None else ("ratio", ratio)
    if given is None:
        return None
    with explained(kind):
        if isinstance(given, Mapping) and len(given) != 1:
            raise InputError('name one parameter, as in {"rate": 0.7}')
        name, size = next(iter(given.items())) if isinstance(given, Mapping) else ("", given)
        if isinstance(given, str):
            name, _, size = given.rpartition("=")
        return Effect.model_validate({"kind": kind, "size": number(size, -1e9, 1e9), "parameter": name.strip() or None})


def _pilot(
    data: Data | str | Path | pd.DataFrame | None, analysis: GivenAnalysis, save: str | Path | None
) -> Data | None:
    if data is None:
        if analysis is not None or save is not None:
            raise InputError("an analysis is one of data; give the data too")
        return None
    found = data_for(data, analysis_from(analysis))
    if not isinstance(found, Data):
        raise InputError("a plan takes its people from a measure over trials, and this data has end points")
    AnalysisFile(save, found.sources).write(found.analysis)
    return found
