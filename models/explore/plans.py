"""The plan that a study's view asks for."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from reachlab.models.analysis.participants import Participants
from reachlab.models.analysis.pilot import Pilot, pilot_of
from reachlab.models.analysis.plan import Plan
from reachlab.models.analysis.planning import Setting, plan_of
from reachlab.models.analysis.questions import Contrast, InParameter, InWindow
from reachlab.models.data.analysis import Analysis, AnalysisFile, GivenAnalysis, analysis_from
from reachlab.models.data.api import data_for
from reachlab.models.data.recordings import Data
from reachlab.models.data.summaries.windows import ends_of
from reachlab.models.errors import InputError, explained, not_one_of
from reachlab.models.explore.cohorts import groups_to, populated
from reachlab.models.explore.selection import planned_models
from reachlab.models.fitting.api import Models, listed, model_of, workers_of
from reachlab.models.fitting.fits import candidates_of
from reachlab.models.fitting.freeing import freed_by
from reachlab.models.fitting.verdict import LEFT_OUT, competes
from reachlab.models.fitting.workers import Workers
from reachlab.models.study.edits.places import changed, put
from reachlab.models.study.experiment import Model
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study, require_study
from reachlab.models.study.views.explore import Population
from reachlab.models.trials.schedule import schedule_of


def plan(
    study: Study,
    models: Models | None = None,
    *,
    window: Any = None,
    parameter: str | None = None,
    groups: Sequence[str] | None = None,
    data: Data | str | Path | pd.DataFrame | None = None,
    participants: int | None = None,
    seed: int | None = None,
    workers: Workers | str | None = None,
    analysis: GivenAnalysis = None,
    save_analysis: str | Path | None = None,
    **settings: float | None,
) -> Plan:
    """The participants a group that give 80% power to tell the learners apart, or to find a difference between groups.

    `models` replace the study's own. A `window` (first and last step, or "early") or a `parameter` asks for the
    difference between two `groups`, by default the first two, under the first of `models`. With `data`, the simulated
    people are like its participants; an `analysis` says how to read it, and `save_analysis` names a file for that.
    The other keywords are noise, planning_noise, spread and repeats.
    """
    require_study(study)
    asked: dict[str, Any] = {key: value for key, value in settings.items() if value is not None}
    asked |= _question(study, window, parameter, groups)
    if models:
        own = {model.label: model for model in study.models}
        chosen = tuple(own.get(each) or model_of(each) if isinstance(each, str) else each for each in listed(models))
        study, asked["learners"] = _with_models(study, chosen), ()
    study = populated(study, None, seed, participants=participants)
    study = put(study, ["view", "plan"], changed(study.view.plan, **asked))
    if parameter is not None and parameter not in (names := fitted_parameters(study)):
        raise not_one_of(parameter, names, ["parameter"])
    workers = workers_of(workers)
    if data is None:
        if analysis is not None or save_analysis is not None:
            raise InputError("an analysis is one of data; give the data too")
        return planned(study, None, workers)
    reaches = _reaches(data, analysis_from(analysis))
    AnalysisFile(save_analysis, reaches.sources).write(reaches.analysis)
    return planned(study, pilot_for(study, reaches, workers), workers)


def planned(study: Study, pilot: Pilot | None, workers: Workers) -> Plan:
    """The plan of the study's view. `workers.preview` is given the earlier, rougher answers."""
    contrast, models = contrast_of(study), pilot.models if pilot else true_models(study)
    groups = contrast.groups if contrast else groups_to(study, "plan")
    setting = Setting(groups, participants_of(study, pilot), study.view.plan.repeats, study.seed)
    left_out = [] if contrast else [model for model in planned_models(study) if not competes(model)]
    notes = (*([pilot.note] if pilot else []), *(f"{model.title} {LEFT_OUT}" for model in left_out))

    def noted(plan: Plan) -> Plan:
        return replace(plan, notes=notes + plan.notes)

    if preview := workers.preview:
        workers = replace(workers, preview=lambda plan: preview(noted(plan)))
    shown = put(_with_models(study, models), ["view", "page"], "plan")
    return noted(plan_of(shown, setting, study.view.explore.population.participants, contrast, workers))


def true_models(study: Study) -> tuple[Model, ...]:
    """The learners that people are simulated from: one where groups are compared, and otherwise at least two."""
    between_groups = study.view.plan.question != "learners"
    wanted = (study.selected_model, *study.models) if between_groups else planned_models(study)
    if not (models := tuple(filter(competes, wanted))):
        raise InputError(f"{wanted[0].title} {LEFT_OUT} Add another learner to plan with.")
    if between_groups or len(models) > 1:
        return models[:1] if between_groups else models
    return (*models, Model(name="single_rate" if "two_rate" in (models[0].name, models[0].label) else "two_rate"))


def participants_of(study: Study, pilot: Pilot | None = None) -> Participants:
    """What the plan sets comes first, then the pilot's, then what was set for the Sweeps page's cohort."""
    cohort = study.view.explore.population.model_dump(include={"noise", "spread"})
    usual = Participants(**{key: value for key, value in cohort.items() if value != getattr(Population(), key)})
    own = study.view.plan.model_dump(include={"noise", "planning_noise", "spread"}, exclude_none=True)
    return replace(pilot.people if pilot else usual, **own)


def pilot_for(study: Study, data: Data, workers: Workers) -> Pilot:
    if data.trials_per_step != study.trials_per_step:
        raise InputError(
            f"the data has {data.trials_per_step} trials a step and the study has {study.trials_per_step}, so its "
            "rates and noise do not carry over; make the two the same, or plan without the data"
        )
    return pilot_of(data, true_models(study), workers)


def contrast_of(study: Study) -> Contrast | None:
    view = study.view.plan
    if view.question == "learners":
        return None
    groups = compared_groups(study)
    if view.question == "window":
        return InWindow(groups, view.window)
    truth, names = true_models(study)[0], fitted_parameters(study)
    first, second = (group.parameters.get(truth.label, {}) for group in groups)
    differing = [name for name in names if first.get(name) != second.get(name)]
    return InParameter(groups, view.parameter if view.parameter in names else (differing or names)[0])


def compared_groups(study: Study) -> tuple[Group, Group]:
    known = {group.name: group for group in groups_to(study, "plan")}
    names = [name for name in dict.fromkeys([*study.view.plan.groups, *known]) if name in known]
    if len(names) < 2:
        raise InputError("a difference takes two groups; add one on the workbench, or duplicate this one")
    return known[names[0]], known[names[1]]


def fitted_parameters(study: Study) -> list[str]:
    """Those of the true learner in which the groups can be compared."""
    freed = freed_by(map(schedule_of, compared_groups(study)))
    ((model, space),) = candidates_of(true_models(study)[:1], {}, freed)
    if not space.free:
        raise InputError(f"{model.title} has no parameters to fit")
    return [parameter.name for parameter in space.free]


def _question(study: Study, window: Any, parameter: str | None, groups: Sequence[str] | None) -> dict[str, Any]:
    """The settings of the view that these arguments stand for."""
    if window is not None and parameter is not None:
        raise InputError("give a window or a parameter, not both")
    asked: dict[str, Any] = {}
    if groups:
        names = [group.name for group in groups_to(study, "plan")]
        if isinstance(groups, str) or len(groups) != 2 or groups[0] == groups[1]:
            raise InputError("give the names of two groups", ["groups"])
        for name in groups:
            if name not in names:
                raise not_one_of(name, names, ["groups"])
        asked = {"groups": groups} | ({"question": "window"} if study.view.plan.question == "learners" else {})
    if window is not None:
        return asked | {"question": "window", "window": window_ends(window)}
    return asked if parameter is None else asked | {"question": "parameter", "parameter": parameter}


def _with_models(study: Study, models: tuple[Model, ...]) -> Study:
    return changed(study, models=models, view=changed(study.view, model=models[0].label))


def _reaches(data: Data | str | Path | pd.DataFrame, analysis: Analysis) -> Data:
    found = data_for(data, analysis)
    if not isinstance(found, Data):
        raise InputError("a plan takes its people from hand angles, and this data has end points")
    return found


def window_ends(window: Any) -> tuple[Any, Any] | None:
    """The ends of a window as it was typed. Nothing, or "early", is the start of the last block."""
    if isinstance(window, str) and (window := window.strip().lower().replace("−", "-")) in ("", "early"):
        return None
    with explained("window"):
        return ends_of(window)
