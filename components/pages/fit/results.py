"""What the Fit page has found: its figures, and the tables beneath them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from dash import html

from reachlab.components.export import fit_report
from reachlab.components.figures import fit as figures
from reachlab.components.figures.data import curves_of
from reachlab.components.figures.description import Figure, Panel
from reachlab.components.figures.fit_people import people_figure
from reachlab.components.figures.paper_results import results_figure
from reachlab.components.pages.fit import gestures, participants, windows
from reachlab.components.pages.fit.looking import shown, view_of
from reachlab.components.pages.fit.page import act
from reachlab.components.pages.fit.state import focus_of, work
from reachlab.components.runtime.page import Screen
from reachlab.components.widgets.controls import button
from reachlab.components.widgets.frames import plot, stroke, table
from reachlab.models.data.summaries.summary import Summary
from reachlab.models.fitting.comparison import Comparison
from reachlab.models.fitting.contrasts import ContrastFit
from reachlab.models.fitting.methods import methods_paragraph
from reachlab.models.fitting.people import People
from reachlab.models.fitting.results import Fit
from reachlab.models.learners import LEARNERS

_MAX_ROWS = 200
_MEANINGS = {
    "free": "The number of free parameters",
    "MSE": "The mean squared error of the fitted mean, in deg²",
    "R²": "The share of the variance that the fit explains",
    "ΔAIC": "Akaike's information criterion, above the lowest",
    "ΔBIC": "The Bayesian information criterion, above the lowest",
    "each participant": "Fits by each participant's own likelihood, which decide the verdict",
    "best for": "The number of participants for whom it has the lowest AIC",
    "curves": "The fits that are drawn. They describe the data, and do not decide the verdict",
    "adjusted p": "By the Mann–Whitney test, multiplied by the number of comparisons",
    "held out": "The mean squared error, in deg², of single participants under a fit to the others",
    "95% interval": "By bootstrap over participants",
    "left out": "As predicted by a fit to the other eight",
}


def figures_of(screen: Screen) -> dict[str, Callable[[], Figure]]:
    """All that there is to draw, that of the view on show first."""
    result, found = screen.once(work).result, screen.once(shown)
    if not found:
        return {"Fit": partial(figures.result_figure, result)} if result is not None else {}
    views = {
        "means": _fit_figures(result) if result else {"Data": partial(figures.data_figure, found.data)},
        "participants": participants.figures(screen, found),
        "windows": windows.figures(screen),
    }
    first, summary = views[view_of(screen) or "means"], screen.once(windows.summary_on_show)
    paper = partial(results_figure, found.data, summary if isinstance(summary, Summary) else None, result)
    return (
        first | {"Results for a paper": paper} | {title: draw for own in views.values() for title, draw in own.items()}
    )


def _fit_figures(result: Comparison) -> dict[str, Callable[[], Figure]]:
    found: dict[str, Callable[[], Figure]] = {"Data and fits": partial(figures.result_figure, result)}
    if len(result.models) > 1:
        found["Model comparison"] = partial(figures.comparison_figure, result)
    for model in (model for model in result.models if result.of(model.label)[0].bounds):
        found[f"Parameters of {model.title}"] = partial(figures.parameters_figure, result, model.label)
    for people in (each for each in result.people if each.free):
        found[f"Participants' parameters of {people.model.title}"] = partial(people_figure, result, people)
    return found


def main_plot(screen: Screen) -> Any:
    figure = next((draw() for draw in figures_of(screen).values()), None)
    if figure and screen.once(shown):
        return windows.spanned(plot(screen, _hinted(figure), width=860), "means")
    return figure and plot(screen, figure, width=860)


def _hinted(figure: Figure) -> Figure:
    """Aim reports without a model's aim beside them say how to get one."""

    def hinted(panel: Panel) -> Panel:
        alone = panel.key == "aim" and all(each.meta.get("model") == "data" for each in panel.series)
        hint = f"; tick “{LEARNERS['competition'].title}” for its explicit state"
        return replace(panel, note=panel.note + hint) if alone else panel

    return replace(figure, panels=tuple(map(hinted, figure.panels)))


def details(screen: Screen) -> list[Any]:
    result = screen.once(work).result
    if result is None:
        return []
    if not isinstance(result, Comparison):
        contrasts = [_table(fit_report.contrast_rows(result), "contrasts")] if isinstance(result, ContrastFit) else []
        return [*contrasts, _parameters([result.fit], result.fit.model)]

    rows: list[list[Any]] = list(fit_report.ranking_rows(result))
    focus = next((model.label for model in result.models if model.label == focus_of(screen)), result.best)
    for cells in rows[1:]:
        label, lone = cells[0], len(curves_of(result.data)) == 1
        face = [stroke(screen, figures.model_style(result, label)) if lone else None, result.title(label)]
        pick = act(gestures.set_fit_choice, name="focus", value=label)
        cells[0] = button(face, pick, "Show its parameters", kind="quiet", pressed=label == focus, name=f"show-{label}")
    rows[0][0] = "curves"
    curves = [_table(rows, "ranking"), _parameters(result.of(focus), result.title(focus))]
    return [html.Div([*_people(result, focus), html.Div(curves, className="pair")])]


def _people(result: Comparison, focus: str) -> list[Any]:
    """What the verdict rests on, and the participants' parameters for the learner in focus."""
    if not result.people:
        return []
    rows = fit_report.evidence_rows(result)
    for cells in rows[1:-1]:
        cells[0] = result.title(cells[0])
    people = next((each for each in result.people if each.model.label == focus and each.free), None)
    methods = html.Details([html.Summary("Methods", className="quiet"), html.P(methods_paragraph(result))])
    evidence = html.Div([_table(rows, "evidence"), methods])
    return [html.Div([evidence, _typical(people) if people else None], className="pair")]


def _typical(people: People) -> Any:
    rows, differences = fit_report.typical_rows(people), fit_report.difference_rows(people)
    rows[0][0] = f"{people.model.title}, typical participant"
    between = _table(differences[:_MAX_ROWS], "parameter-differences") if len(differences) > 1 else None
    return html.Div([_table(rows, "typical"), html.P(fit_report.fixed_note(people), className="quiet"), between])


def _parameters(fits: list[Fit] | tuple[Fit, ...], title: str) -> Any:
    rows = fit_report.parameter_rows(fits[0]) if len(fits) == 1 else fit_report.scope_rows(fits[:_MAX_ROWS])
    rows[0][0] = title if len(fits) == 1 else rows[0][0]
    starred = any("*" in cell for cells in rows[1:] for cell in cells[1:])
    more = f"The first {_MAX_ROWS} of {len(fits):,}; Save has all." if len(fits) > _MAX_ROWS else ""
    notes = [
        html.P(text, className="quiet")
        for text in (fit_report.STARRED if starred else "", fit_report.idle_note(fits[0]), more)
        if text
    ]
    return html.Div([_table(rows, "fitted"), *notes], className="one" if len(fits) == 1 else None)


def _table(rows: list[list[Any]], name: str) -> Any:
    heads = [html.Abbr(head, title=_MEANINGS[head]) if head in _MEANINGS else head for head in rows[0]]
    return html.Div(table(heads, rows[1:], name))
