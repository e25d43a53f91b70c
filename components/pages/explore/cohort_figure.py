"""Simulated cohorts as an experimenter would plot them: mean ± SE of the measure."""

from dataclasses import replace

import numpy as np

from reachlab.components.figures.description import ZERO, Axis, Figure, Panel, Series, Style
from reachlab.components.figures.identity import hue_of
from reachlab.components.figures.item_words import the_model
from reachlab.components.figures.printed_curves import result_in_words
from reachlab.components.figures.timeline import broken, lane_of, offset_of, step_word, trial_label, whole_span
from reachlab.models.explore.api import cohorts_of
from reachlab.models.explore.people import Cohort
from reachlab.models.numerals import counted
from reachlab.models.study.study import Study
from reachlab.models.trials.main_result import main_result
from reachlab.models.trials.schedule import schedule_of


def cohort_figure(study: Study, cohorts: list[Cohort] | None = None) -> Figure:
    """The figure of the study's cohorts, which are simulated unless they are given."""
    cohorts, population = cohorts or cohorts_of(study), study.view.explore.population
    series = tuple(_mean_of(study, cohort) for cohort in cohorts)
    note = f"simulated; mean ± SE of {population.participants:,}" + (" in each group" if len(cohorts) > 1 else "")
    x, paradigm = Axis(trial_label(study, aligned=True), whole_span(study)), study.paradigm
    on = "channel trial" if paradigm.is_force_field else step_word(study)
    told = f"The {paradigm.measure} on each {on}, as the mean ± SE over participants. {_result(study, cohorts)}".strip()
    panel = Panel("cohort", x, Axis(paradigm.measure_axis), series, marks=(ZERO,), note=note, caption=told)
    caption = (
        f"{counted(population.participants, 'simulated participant')}{' a group' * (len(cohorts) > 1)}, who learn as "
        f"{the_model(study.selected_model.title)} does. They have motor noise of SD "
        f"{paradigm.stated(population.noise, 6)}, and their parameters differ with an SD of {population.spread:g} in "
        f"log odds (seed {study.seed})."
    )
    strip = tuple(lane_of(study, cohort.group) for cohort in cohorts)
    return Figure("Simulated cohort", (panel,), study, shared_x=True, strip=strip, caption=caption)


def _result(study: Study, cohorts: list[Cohort]) -> str:
    """The experiment's result in the groups' means, where they have every step that it needs."""
    result = main_result(study, [cohort.group for cohort in cohorts])
    if not result or (study.paradigm.is_force_field and result.signal == "error"):
        return ""
    key = "error" if result.signal == "error" else "hand"
    curves = {
        each.group.name: each.mean
        if key == "hand"
        else schedule_of(each.group).angles - study.paradigm.sign * each.mean
        for each in cohorts
    }
    return result_in_words(study, {study.selected_model.title: curves}, replace(result, people=""), key)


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
