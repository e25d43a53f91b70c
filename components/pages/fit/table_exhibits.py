"""The tables of a fit and of a summary as exhibits, each of which can have the screen, a slide or a file to itself."""

from collections.abc import Callable, Sequence
from functools import partial

from reachlab.components.figures.description import Cell, Figure
from reachlab.components.figures.report import Exhibit
from reachlab.components.figures.tables import Rows, in_words, parameter_rows, table_figure
from reachlab.components.pages.fit import fit_text, summary_text
from reachlab.components.pages.fit.figures.data import marked_as_fit, study_for
from reachlab.models.data.summaries.summary import Summary
from reachlab.models.fit.comparison import Comparison
from reachlab.models.fit.endpoints import ObserverFit
from reachlab.models.fit.fitted_learner import FittedToEveryone

_CHECKS = "Each prediction is by the group’s typical values and offset, on the same trials."
_DIFFERENCES = "The first group minus the second, adjusted for the number of comparisons."
_RANKING = "Δ is a learner’s distance from the best, and R² the share of the variance of the mean that it explains."


def comparison_tables(result: Comparison) -> dict[str, Exhibit]:
    def ranking(listed: Comparison) -> Rows:
        heads, *rows = fit_text.ranking_rows(listed)
        titles = {model.label: model.title for model in result.models}
        return [heads, *([titles.get(label, label), *cells] for label, *cells in rows)]

    tables = {"ranking": _table("The learners compared", partial(ranking, result), result, lambda: _RANKING)}
    if result.apart:
        tables["apart"] = _table("Learners fitted to the mean", partial(ranking, result.apart), result)
    return tables


def learner_tables(result: Comparison, label: str) -> dict[str, Exhibit]:
    fitted, title = result.learner(label), result.title(label)
    held = partial(fit_text.fixed_note, fitted, in_words)
    if not isinstance(fitted, FittedToEveryone):
        fits = fitted.fits
        rows = partial(fit_text.scope_rows, fits, in_words) if fits[1:] else partial(parameter_rows, fits[0], in_words)
        return {"fitted": _table(f"{title}, fitted to {fitted.to}", rows, result, held)}
    checks = partial(fit_text.check_rows, result, label)
    tables = {
        "typical": _table(f"Typical values of {title}", partial(fit_text.typical_rows, fitted, in_words), result, held),
        "checks": _table(f"Checks of {title}", checks, result, lambda: _CHECKS),
        "people": _table(
            f"Each participant’s values of {title}", lambda: fit_text.people_rows(fitted.own_fits, in_words), result
        ),
    }
    if len(fitted.population.sample.groups) > 1 and fitted.population.free:
        rows = partial(fit_text.difference_rows, fitted, in_words)
        tables["differences"] = _table(f"Group differences in {title}", rows, result, lambda: _DIFFERENCES)
    return tables


def observer_tables(result: ObserverFit) -> dict[str, Exhibit]:
    rows = partial(parameter_rows, result.fit, in_words)
    return {"fitted": _table("The fitted observer", rows, result, partial(str, result))}


def statistics_tables(summary: Summary) -> dict[str, Exhibit]:
    """For each window: its means and tests, and its differences from the other windows."""

    def drawn(title: str, name: str) -> Figure:
        parts = summary_text.window_tables(summary, name) | summary_text.change_tables(summary, name)
        rows: list[Sequence[str | Cell]] = []
        for (first, *heads), *body in parts.values():
            rows += [[Cell(first, heading=True), *heads], *body]
        key = " ".join([summary_text.what_is_measured(summary), *summary.notes])
        return table_figure(title, rows, study_for(summary.data), key)

    titles = {window.name: f"Statistics of {window.name}, {window}" for window in summary.windows}
    return {
        f"statistics:{name}": Exhibit.of_table(title, partial(drawn, title, name)) for name, title in titles.items()
    }


def _table(
    title: str, rows: Callable[[], Rows], result: Comparison | ObserverFit, key: Callable[[], str] = str
) -> Exhibit:
    def drawn() -> Figure:
        cells = rows()
        told = " ".join(filter(None, [f"{fit_text.STARRED}." * fit_text.has_stars(cells), key()]))
        return table_figure(title, cells, marked_as_fit(result.study()), told)

    return Exhibit.of_table(title, drawn)
