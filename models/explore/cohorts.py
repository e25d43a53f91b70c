"""The simulated cohorts that a study's view describes."""

from typing import TYPE_CHECKING, Any

from reachlab.models.analysis.cohorts import Cohort, data_table, simulate_cohorts
from reachlab.models.errors import InputError
from reachlab.models.explore.selection import focused
from reachlab.models.progress import Report, unreported
from reachlab.models.study.edits.places import changed, put
from reachlab.models.study.experiment import Model
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study

if TYPE_CHECKING:
    import pandas as pd


def cohort(
    study: Study, *, model: str | Model | None = None, seed: int | None = None, **population: float
) -> "pd.DataFrame":
    """Simulated participants for each group, as a data file's rows: one for each participant and step.

    `participants` (a group), `noise` (the SD of motor noise, in the study's unit), `spread` (of the parameters between
    people) and the other keys of a plan's `people` replace the study's. `model` is a study's label, or any learner.
    """
    return data_table(cohorts_of(populated(study, model, seed, **population)))


def populated(study: Study, model: str | Model | None = None, seed: int | None = None, **population: Any) -> Study:
    """The study with its Sweeps page on this cohort."""
    study = focused(study, model)
    people = changed(study.view.explore.population, **{k: v for k, v in population.items() if v is not None})
    study = put(study, ["view", "explore"], changed(study.view.explore, mode="cohort", population=people))
    return study if seed is None else put(study, ["seed"], seed)


def cohorts_of(study: Study, report: Report = unreported) -> list[Cohort]:
    """A cohort for each visible group, under the selected model."""
    population = study.view.explore.population
    return simulate_cohorts(groups_to(study, "simulate"), study.selected_model, population, study.seed, report)


def groups_to(study: Study, verb: str) -> tuple[Group, ...]:
    """The visible groups that have steps, as learners meet them. `verb` words the error where there are none."""
    if not (groups := tuple(study.stepped(group) for group in study.visible_groups if group.steps)):
        raise InputError(f"there is nothing to {verb} yet; give a visible group at least one block")
    return groups
