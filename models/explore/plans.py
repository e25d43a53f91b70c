"""The plan for a study's visible groups, with the participants of its Explore page."""

from reachlab.models.analysis.planning import Plan, plan_of
from reachlab.models.errors import InputError
from reachlab.models.explore.cohorts import groups_to, populated
from reachlab.models.explore.selection import planned_models
from reachlab.models.fitting.api import Models, listed, model_of, workers_of
from reachlab.models.fitting.workers import Workers
from reachlab.models.study.edits.places import changed
from reachlab.models.study.study import Study


def plan(
    study: Study,
    models: Models | None = None,
    *,
    repeats: int | None = None,
    seed: int | None = None,
    workers: Workers | str | None = None,
    **population: float | None,
) -> Plan:
    """Parameter recovery, confusion between learners and power, on `repeats` simulated studies for each learner.

    `models` replace the study's own. `participants`, `noise` and `spread` are as in `reachlab.cohort`.
    """
    if not isinstance(study, Study):
        raise InputError(f"give a study, as reachlab.load returns it, not a {type(study).__name__}")
    if models:
        own = {model.label: model for model in study.models}
        study = changed(
            study,
            models=tuple(own.get(each) or model_of(each) if isinstance(each, str) else each for each in listed(models)),
        )
    else:
        study = changed(study, models=planned_models(study))
    study = populated(study, None, seed, **population)
    asked = study.view.plan if repeats is None else changed(study.view.plan, repeats=repeats)
    study = changed(study, view=changed(study.view, page="plan", plan=asked))
    people = study.view.explore.population
    return plan_of(study, groups_to(study, "plan"), people, asked.repeats, workers_of(workers))
