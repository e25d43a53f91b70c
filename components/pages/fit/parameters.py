"""The Fit page's view of one learner's parameters: a dot for each participant, typical values and differences."""

from dataclasses import replace
from typing import Any

from dash import html

from reachlab.components.export import fit_report
from reachlab.components.figures.fit_people import NOT_THE_CURVES, people_figure
from reachlab.components.pages.fit.results import MAX_ROWS, explained_table, in_focus
from reachlab.components.pages.fit.work import work
from reachlab.components.runtime import jobs
from reachlab.components.runtime.page import Screen
from reachlab.components.widgets.frames import alert, note, plot, progress
from reachlab.models.fitting.comparison import Comparison
from reachlab.models.fitting.people import FEWEST_REACHES, People
from reachlab.models.fitting.verdict import competes
from reachlab.models.fitting.workers import Workers

_MOST_IN_A_ROW = 4


def dots(screen: Screen) -> Any:
    result = screen.once(work).result
    if not isinstance(result, Comparison):
        return None
    model, people = in_focus(screen, result), _people(screen)
    if people and people.free:
        figure = people_figure(result, people, typical=screen.once(_bias_job).result is not None)
        rows = -(-len(figure.panels) // _MOST_IN_A_ROW)
        return plot(screen, replace(figure, columns=-(-len(figure.panels) // rows), lettered=False), width=860)
    if people:
        why = f"{model.title} has no free parameters here."
    elif competes(model):
        why = f"No participant has the {FEWEST_REACHES} reaches that a fit of their own needs."
    else:
        why = f"{model.title} is fitted only to the mean. Its values are under Means and fits."
    return note(why)


def tables(screen: Screen) -> Any:
    if not (people := _people(screen)):
        return None
    if (job := screen.once(_bias_job)).result is None:
        return alert(job.error) if job.error else progress(job.progress, "Finding typical values")
    typical, differences = fit_report.typical_rows(people), fit_report.difference_rows(people)
    typical[0][0] = f"{people.model.title}, {typical[0][0]}"
    shown = [
        explained_table(rows[:MAX_ROWS], name)
        for rows, name in ((typical, "typical"), (differences, "parameter-differences"))
        if len(rows) > 1
    ]
    return html.Div([*shown, note(f"{NOT_THE_CURVES} {fit_report.fixed_note(people)}")], className="fitted-people")


def _bias_job(screen: Screen) -> jobs.Job:
    """Typical values take longer than the fits did, so they are found only for the learner that is looked at."""
    people = _people(screen)
    assert people

    def measure(job: jobs.Job) -> Any:
        return people.measure_bias(Workers.reporting(job.report))

    return jobs.watch(screen, "bias", people, measure)


def _people(screen: Screen) -> People | None:
    result = screen.once(work).result
    if not isinstance(result, Comparison):
        return None
    return result.people_of(in_focus(screen, result).label)
