"""Simulated cohorts as an experimenter would plot them: mean ± SE of the measure."""

from dataclasses import replace

import numpy as np

from reachlab.components.figures.breaks import broken
from reachlab.components.figures.description import ZERO, Axis, Figure, Panel, Series, Style
from reachlab.components.figures.identity import hue_of
from reachlab.components.figures.timeline import lane_of, offset_of, step_axis, whole_span
from reachlab.models.explore.api import cohorts_of
from reachlab.models.explore.people import Cohort
from reachlab.models.study.study import Study
from reachlab.models.trials.schedule import schedule_of


def cohort_figure(study: Study, cohorts: list[Cohort] | None = None) -> Figure:
    """The figure of the study's cohorts, which are simulated unless they are given."""
    cohorts, population = cohorts or cohorts_of(study), study.view.explore.population
    series = tuple(_mean_of(study, cohort) for cohort in cohorts)
    note = f"simulated; mean ± SE of {population.participants:,}" + (" in each group" if len(cohorts) > 1 else "")
    x = step_axis(study, whole_span(study))
    panel = Panel("cohort", x, Axis(study.paradigm.measure_axis), series, marks=(ZERO,), note=note)
    caption = (
        f"Simulated participants under {study.selected_model.title}: mean ± SE of {population.participants:,} a group, "
        f"with motor noise of {study.paradigm.stated(population.noise, 6)}, "
        f"a spread of {population.spread:g} and seed {study.seed}."
    )
    strip = tuple(lane_of(study, cohort.group) for cohort in cohorts)
    return Figure("Simulated cohort", (panel,), study, shared_x=True, strip=strip, caption=caption)


def _mean_of(study: Study, cohort: Cohort) -> Series:
    name, mean, error = cohort.group.name, cohort.mean, cohort.standard_error
    x = np.arange(1.0, len(mean) + 1) + offset_of(cohort.group, study.view.align)
    low, high = (mean - error, mean + error) if len(cohort.hand) > 1 else (None, None)
    meta = {"group": name, "model": study.selected_model.label, "signal": study.paradigm.measure_column}
    line = Series(name, x, mean, Style(hue_of(study, name)), low=low, high=high, meta=meta)
    schedule = schedule_of(cohort.group)
    if schedule.measured.all():
        return broken(line, schedule)
    ends = [None if edge is None else edge[schedule.measured] for edge in (low, high)]
    return replace(line, x=x[schedule.measured], y=mean[schedule.measured], low=ends[0], high=ends[1], kind="points")
