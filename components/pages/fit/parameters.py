"""The Fit page's view of one learner's parameters: each participant's own, the typical values and the differences."""

from dataclasses import replace
from typing import Any

from reachlab.components import html
from reachlab.components.figures.tables import in_words
from reachlab.components.pages.fit import fit_report, gestures
from reachlab.components.pages.fit.figures.fit_people import DRAWN_IN, pair_among, pair_figure, people_figure
from reachlab.components.pages.fit.looking import look_at
from reachlab.components.pages.fit.results import MAX_ROWS, explained_table, in_focus, typical_table
from reachlab.components.pages.fit.state import in_view
from reachlab.components.pages.fit.work import work
from reachlab.components.runtime.gestures import do
from reachlab.components.runtime.page import Screen
from reachlab.components.widgets.controls import button, choice, select
from reachlab.components.widgets.frames import note, plot, row
from reachlab.models.fit.comparison import Comparison
from reachlab.models.fit.fitted_learner import FittedToEveryone
from reachlab.models.fit.verdict import competes
from reachlab.models.numerals import unbroken

_MOST_IN_A_ROW = 4


def dots(screen: Screen) -> Any:
    result = screen.once(work).result
    if not isinstance(result, Comparison):
        return None
    model = in_focus(screen, result)
    if not isinstance(fitted := result.learner(model.label), FittedToEveryone):
        everyone = button("Fit everyone", do(gestures.set_fit_method, name="method", value="population"))
        why = f"{model.title} is fitted to {fitted.to}, and its values are under Means and fits."
        return html.Div([note(why), everyone if competes(model) else None], className="no-people")
    population, looking = fitted.population, in_view(screen.session)
    ways = {"dots": "Each parameter"} if population.free else {}
    ways |= ({"pair": "One against another"} if len(population.sample) > 1 else {}) | {"table": "Table"}
    way = looking.own_values if looking.own_values in ways else "table"
    bar: list[Any] = [
        choice(ways, way, do(look_at, name="own_values"), "How to show the participants' values", "own-view")
    ]
    if way == "pair":
        y, x = pair_among(population, looking.pair)
        names = {name: in_words(name) for name in population.own}
        pick = [do(gestures.set_fit_pair, y=y, x=x, axis=axis) for axis in "yx"]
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


def _table(fitted: FittedToEveryone) -> Any:
    fits = fitted.own_fits
    more = note(f"The first {MAX_ROWS} of {len(fits):,}; Save has all.") if len(fits) > MAX_ROWS else None
    rows = fit_report.people_rows(fits[:MAX_ROWS], in_words)
    return html.Div([explained_table(rows, "own-values"), more], className="each-person")


def tables(screen: Screen) -> Any:
    result = screen.once(work).result
    fitted = result.learner(in_focus(screen, result).label) if isinstance(result, Comparison) else None
    if not isinstance(fitted, FittedToEveryone):
        return None
    differences = [list(map(unbroken, cells)) for cells in fit_report.difference_rows(fitted, in_words)]
    compared = explained_table(differences, "parameter-differences") if len(differences) > 1 else None
    return html.Div([typical_table(fitted, noises=True), compared, note(DRAWN_IN)], className="fitted-people")
