"""What the Fit page has found: its figures, and the tables beneath them."""

from dataclasses import replace
from typing import Any

from dash import html

from reachlab.components.export import fit_report
from reachlab.components.figures import fit as figures
from reachlab.components.figures.data import curves_of
from reachlab.components.figures.description import Figure, Panel
from reachlab.components.pages.fit import gestures, windows
from reachlab.components.pages.fit.figures import figures_of
from reachlab.components.pages.fit.looking import look_at, shown
from reachlab.components.pages.fit.page import act
from reachlab.components.pages.fit.work import focus_of, work
from reachlab.components.runtime.page import Screen
from reachlab.components.widgets.controls import button, menu
from reachlab.components.widgets.frames import note, plot, stroke, table
from reachlab.models.fitting.comparison import Comparison
from reachlab.models.fitting.methods import methods_paragraph
from reachlab.models.fitting.results import Fit
from reachlab.models.learners import LEARNERS
from reachlab.models.study.model import Model

MAX_ROWS = 200
_MEANINGS = {
    "ΔAIC": "Akaike's criterion by each participant's own likelihood, summed, above the lowest. It decides the verdict",
    "best for": "The number of participants for whom it has the lowest AIC",
    "MSE": "The mean squared error of the curve that is drawn, in deg²",
    "R²": "The share of the variance that the curve explains",
    "held out": "The mean squared error, in deg², of single participants under a curve fitted to the others",
    "95% interval": "By bootstrap over participants",
    "difference (95% interval)": "Hodges–Lehmann shift and Mann–Whitney test, adjusted for the number of comparisons",
}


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
        return [_parameters([result.fit], result.fit.model)]

    rows: list[list[Any]] = list(fit_report.standing_rows(result))
    focus, lone = in_focus(screen, result), len(curves_of(result.data)) == 1
    for cells in rows[1 : 1 + len(result.models)]:
        label = cells[0]
        face = [stroke(screen, figures.model_style(result, label)) if lone else None, result.title(label)]
        pick, pressed = act(look_at, name="focus", value=label), label == focus.label
        cells[0] = button(face, pick, "Show its parameters", kind="quiet", pressed=pressed, name=f"show-{label}")
    return [explained_table(rows, "ranking"), _parameters(result.of(focus.label), f"Curve of {focus.title}")]


def in_focus(screen: Screen, result: Comparison) -> Model:
    """The learner whose parameters are shown. While the chosen one is being fitted, it is the best of the others."""
    models = {model.label: model for model in result.models}
    return models.get(focus_of(screen) or "", models[result.best])


def methods_menu(screen: Screen) -> list[Any]:
    result = screen.once(work).result
    if not isinstance(result, Comparison) or result.awaited or not (text := methods_paragraph(result)):
        return []
    copy = button("Copy", act(gestures.copy_methods), name="copy-methods")
    return [menu("Methods", html.Div([html.P(text), copy], className="methods"), "methods", "A paragraph for a paper")]


def _parameters(fits: list[Fit] | tuple[Fit, ...], title: str) -> Any:
    rows = fit_report.parameter_rows(fits[0]) if len(fits) == 1 else fit_report.scope_rows(fits[:MAX_ROWS])
    rows[0][0] = title if len(fits) == 1 else rows[0][0]
    starred = any("*" in cell for cells in rows[1:] for cell in cells[1:])
    more = f"The first {MAX_ROWS} of {len(fits):,}; Save has all." if len(fits) > MAX_ROWS else ""
    notes = [
        note(text) for text in (fit_report.STARRED if starred else "", fit_report.idle_note(fits[0]), more) if text
    ]
    return html.Div([explained_table(rows, "fitted"), *notes], className="one" if len(fits) == 1 else None)


def explained_table(rows: list[list[Any]], name: str) -> Any:
    heads = [html.Abbr(head, title=_MEANINGS[head]) if head in _MEANINGS else head for head in rows[0]]
    return html.Div(table(heads, rows[1:], name))
