"""The report of a sweep, or of simulated cohorts."""

from collections.abc import Callable
from functools import partial
from typing import Any

from reachlab.components.figures.report import Exhibit, Report
from reachlab.components.pages.explore.cohort_figure import cohort_figure
from reachlab.components.pages.explore.sweep_figure import sweep_figure
from reachlab.models.explore.api import cohorts_of, grid_of
from reachlab.models.explore.grids import run_sweep, table_of
from reachlab.models.explore.people import data_table
from reachlab.models.study.study import Study


def explore_report(study: Study, found: Callable[[], Any] | None = None) -> Report:
    """Of the sweep or the cohorts that the study's view asks for. `found` gives them, where they are at hand."""
    if study.view.explore.mode == "cohort":
        cohorts = found or partial(cohorts_of, study)
        exhibit = Exhibit("Cohort", lambda: cohort_figure(study, cohorts()))
        return Report({"cohort": exhibit}, table=lambda: data_table(cohorts()))
    sweep = found or (lambda: run_sweep(grid_of(study)))
    return Report({"sweep": Exhibit("Sweep", lambda: sweep_figure(study, sweep()))}, table=lambda: table_of(sweep()))
