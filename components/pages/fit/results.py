"""What the Fit page has found: its figures, the tables beneath them, and the view of one learner's parameters."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from reachlab.components import html
from reachlab.components.figures.description import Figure
from reachlab.components.figures.tables import in_words, parameter_rows
from reachlab.components.pages.fit import fit_text, fitting, windows
from reachlab.components.pages.fit.figures import fit as figures
from reachlab.components.pages.fit.figures.data import curves_of
from reachlab.components.pages.fit.figures.parameters import DRAWN_IN, pair_among, pair_figure, people_figure
from reachlab.components.pages.fit.fitting import focus_of, work
from reachlab.components.pages.fit.loading import look_at, shown
from reachlab.components.pages.fit.on_show import report_on_show
from reachlab.components.pages.fit.state import in_view
from reachlab.components.runtime.gestures import do
from reachlab.components.runtime.page import Screen
from reachlab.components.widgets.controls import attributes, button, choice, menu, select
from reachlab.components.widgets.frames import headline, note, plot, row, stroke, table, table_opener
from reachlab.models.fit.comparison import Comparison
from reachlab.models.fit.fitted_learner import FittedToEveryone, FittedToMeans
from reachlab.models.fit.methods import methods_paragraphs
from reachlab.models.fit.results import Fit
from reachlab.models.fit.verdict import competes, failed_checks
from reachlab.models.learners import LEARNERS
from reachlab.models.numerals import unbroken
from reachlab.models.study.model import Model

MAX_ROWS = 200
_EXHIBITS = {"own-values": "people", "parameter-differences": "differences"}
"""The names of tables in the report, where they are not those on the page."""
_MEANINGS = {
    "Δ log evidence": "How far its log evidence is below the highest. It decides the verdict, where 3 is a clear lead",
    "best for": "The number of participants for whom it has the highest evidence",
    "MSE": "The mean squared error of the curve that is drawn",
    "R²": "The share of the variance of the mean that the curve explains",
    "ΔAIC": "Akaike's criterion, above the lowest. For a fit of the mean it overstates a lead",
    "held out": "The mean squared error of single participants under a curve fitted to the others",
    "95% interval": "By bootstrap over participants",
    "difference (95% interval)": "The first group minus the second, adjusted for the number of comparisons",
    "spread": "The SD between people: of a parameter's log odds, of a noise's logarithm, and of the offset itself",
    "predicted": "By the group's typical values and offset, on the same trials",
}
_MOST_IN_A_ROW = 4


def answer(result: Any) -> Any:
    """The verdict: its finding first, then how well the learner does and whether the groups differ."""
    if not isinstance(result, Comparison):
        return headline(str(result), "verdict")
    finding, *rest = map(unbroken, result.answer(titles=True))
    parts: list[Any] = [html.Strong(finding), " ", html.Span(" ".join(filter(None, rest)))]
    return html.P(parts, className="verdict answer", role="status", **attributes("verdict"))


def methods_menu(screen: Screen) -> list[Any]:
    result = screen.once(work).result
    if not isinstance(result, Comparison) or result.awaited:
        return []
    text = html.Div([html.P(each) for each in methods_paragraphs(result)])
    copy = button("Copy", do(fitting.copy_methods), name="copy-methods")
    return [menu("Methods", html.Div([text, copy], className="methods"), "methods", "Text for a paper")]


def main_plot(screen: Screen) -> Any:
    figure = report.figure() if (report := report_on_show(screen)).exhibits else None
    if figure and screen.once(shown):
        drawn = windows.spanned(plot(screen, _hinted(figure, screen.once(work).result), width=860), "means")
        return html.Div(drawn, className=f"over-trials panels-{len(figure.panels)}")
    return figure and plot(screen, figure, width=860)


def _hinted(figure: Figure, result: Any) -> Figure:
    """Aim reports without a learner's aim beside them say how to get one."""
    models = result.models if isinstance(result, Comparison) else ()
    if any(model.learner.aim_report in model.learner.outputs for model in models):
        return figure
    hint = f"; tick “{LEARNERS['competition'].title}” for a learner that aims"
    return replace(figure, panels=tuple(replace(p, note=p.note + hint) if p.key == "aim" else p for p in figure.panels))


def details(screen: Screen) -> list[Any]:
    result = screen.once(work).result
    if result is None:
        return []
    if not isinstance(result, Comparison):
        return [_of_a_mean([result.fit], result.fit.model)]
    focus = _in_focus(screen, result)
    rankings = [_ranking(screen, each, result, focus) for each in (result, result.apart) if each]
    fitted = result.learner(focus.label)
    if isinstance(fitted, FittedToMeans):
        return [html.Div(rankings), _of_a_mean(fitted.fits, f"{focus.title}, fitted to {fitted.to}")]
    beneath = in_view(screen.session).beneath
    failed = failed_checks(result.checks_by_model[focus.label], result.paradigm.scale)
    badge = html.Span(f"{len(failed):,}", className="badge", title="The checks that it fails") if failed else None
    faces = {"values": "Typical values", "checks": ["Checks", badge]}
    switch = choice(faces, beneath, do(look_at, name="beneath"), f"What to show of {focus.title}", "beneath")
    shown = _checks(result, focus.label) if beneath == "checks" else _typical_table(fitted, noises=False)
    return [html.Div(rankings), html.Div([row(switch, html.Span(focus.title, className="quiet told")), shown])]


def _ranking(screen: Screen, listed: Comparison, result: Comparison, focus: Model) -> Any:
    """`listed` is the result itself, or what it lists apart."""
    rows: list[list[Any]] = list(fit_text.ranking_rows(listed))
    lone = len(curves_of(result.data)) == 1
    for cells in rows[1 : 1 + len(listed.populations or listed.models)]:
        label = cells[0]
        face = [stroke(screen, figures.model_style(result, label)) if lone else None, result.title(label)]
        pick, pressed = do(look_at, name="focus", value=label), label == focus.label
        cells[0] = button(face, pick, "Show its parameters", kind="quiet", pressed=pressed, name=f"show-{label}")
    if listed is result:
        return _explained_table(rows, "ranking")
    kept = [rows[0].index(head) for head in ("learner", "MSE", "R²")]
    rows[0][0] = "fitted to the mean"
    return _explained_table([[cells[index] for index in kept] for cells in rows], "apart")


def _typical_table(fitted: FittedToEveryone, noises: bool) -> Any:
    rows = fit_text.typical_rows(fitted, in_words, noises)
    notes = [fit_text.STARRED + "." if fit_text.has_stars(rows) else "", fit_text.fixed_note(fitted, in_words)]
    return html.Div([_explained_table(rows, "typical"), note(" ".join(notes).strip()) if any(notes) else None])


def _checks(result: Comparison, label: str) -> Any:
    heads, *rows = fit_text.check_rows(result, label)
    marked = [[*cells[:-1], html.Span(cells[-1], className="miss")] for cells in rows[:MAX_ROWS]]
    return _explained_table([heads, *marked], "checks")


def _of_a_mean(fits: Sequence[Fit], title: str) -> Any:
    named = in_words
    rows = parameter_rows(fits[0], named) if len(fits) == 1 else fit_text.scope_rows(fits[:MAX_ROWS], named)
    rows[0][0] = title if len(fits) == 1 else rows[0][0]
    notes = [note(fit_text.STARRED) if fit_text.has_stars(rows) else None, _rest_left_out(fits)]
    return html.Div([_explained_table(rows, "fitted"), *notes], className="one" if len(fits) == 1 else None)


def _in_focus(screen: Screen, result: Comparison) -> Model:
    """The learner whose parameters are shown. While the chosen one is being fitted, it is the best of the others."""
    models = {model.label: model for model in result.models}
    return models.get(focus_of(screen) or "", models[result.best])


def _explained_table(rows: list[list[Any]], name: str) -> Any:
    heads = [html.Abbr(head, title=_MEANINGS[head]) if head in _MEANINGS else head for head in rows[0]]
    return html.Div(table([[heads[0], table_opener(_EXHIBITS.get(name, name))], *heads[1:]], rows[1:], name))


def dots(screen: Screen) -> Any:
    result = screen.once(work).result
    if not isinstance(result, Comparison):
        return None
    model = _in_focus(screen, result)
    if not isinstance(fitted := result.learner(model.label), FittedToEveryone):
        everyone = button("Fit everyone", do(fitting.set_fit_method, name="method", value="population"))
        why = f"{model.title} is fitted to {fitted.to}, and its values are under Means and fits."
        return html.Div([note(why), everyone if competes(model) else None], className="no-people")
    population, viewed = fitted.population, in_view(screen.session)
    ways = {"dots": "Each parameter"} if population.free else {}
    ways |= ({"pair": "One against another"} if len(population.sample) > 1 else {}) | {"table": "Table"}
    way = viewed.own_values if viewed.own_values in ways else "table"
    bar: list[Any] = [
        choice(ways, way, do(look_at, name="own_values"), "How to show the participants' values", "own-view")
    ]
    if way == "pair":
        y, x = pair_among(population, viewed.pair)
        names = {name: in_words(name) for name in population.own}
        pick = [do(fitting.set_fit_pair, y=y, x=x, axis=axis) for axis in "yx"]
        bar += [select(names, y, pick[0], "Up", "pair-y"), "against", select(names, x, pick[1], "Across", "pair-x")]
        shown = plot(screen, pair_figure(result, model.label, y, x), width=860)
    elif way == "dots":
        figure = people_figure(result, model.label)
        rows = -(-len(figure.panels) // _MOST_IN_A_ROW)
        shown = plot(screen, replace(figure, columns=-(-len(figure.panels) // rows), lettered=False), width=860)
    else:
        shown = _table(fitted)
    told = html.Span(model.title, className="quiet", title=DRAWN_IN)
    return html.Div([row(*bar, told), shown], className="own-values")


def tables(screen: Screen) -> Any:
    result = screen.once(work).result
    fitted = result.learner(_in_focus(screen, result).label) if isinstance(result, Comparison) else None
    if not isinstance(fitted, FittedToEveryone):
        return None
    differences = [list(map(unbroken, cells)) for cells in fit_text.difference_rows(fitted, in_words)]
    compared = _explained_table(differences, "parameter-differences") if len(differences) > 1 else None
    return html.Div([_typical_table(fitted, noises=True), compared, note(DRAWN_IN)], className="fitted-people")


def _table(fitted: FittedToEveryone) -> Any:
    fits = fitted.own_fits
    rows = fit_text.people_rows(fits[:MAX_ROWS], in_words)
    return html.Div([_explained_table(rows, "own-values"), _rest_left_out(fits)], className="each-person")


def _rest_left_out(fits: Sequence[Fit]) -> Any:
    return note(f"The first {MAX_ROWS} of {len(fits):,}; Save has all.") if len(fits) > MAX_ROWS else None
