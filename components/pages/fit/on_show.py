"""The figures that the Fit page has for its stage and for Export, each with the recipe for its Script."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from reachlab.components.figures.description import Figure, Recipe
from reachlab.components.pages.fit.analyses import whole_analysis
from reachlab.components.pages.fit.loading import EXAMPLE_SOURCE
from reachlab.components.pages.fit.looking import shown, view_of
from reachlab.components.pages.fit.report import AGAINST, figures_for, function_for
from reachlab.components.pages.fit.state import EXAMPLE, looking_of, required_upload
from reachlab.components.pages.fit.windows import beside_of, summary_on_show
from reachlab.components.pages.fit.work import focus_of, work
from reachlab.components.runtime.page import Screen
from reachlab.models.data.summaries.summary import Summary
from reachlab.models.study.edits.places import changed


def figures_of(screen: Screen) -> dict[str, Callable[[], Figure]]:
    """By title, all that there is to draw, that of the view on show first."""
    found, summary, result = screen.once(shown), screen.once(summary_on_show), screen.once(work).result
    if (result := result or (found and found.data)) is None:
        return {}
    analysis, looking = screen.once(whole_analysis), looking_of(screen.session)
    source: tuple[str, ...] | str = analysis.data.files if analysis.data else ()
    if required_upload(screen.session).key == EXAMPLE:
        analysis, source = changed(analysis, data=None), EXAMPLE_SOURCE

    every = [(result, *each) for each in figures_for(result, analysis, focus_of(screen), looking.pair).items()]
    if isinstance(summary, Summary):
        own = figures_for(summary, analysis).items()
        every += [(summary, name, each) for name, each in own if name in ("splits", "windows", "means", "targets")]
    view = view_of(screen) or "means"
    first = beside_of(screen) if view == "windows" else view
    if view == "parameters" and looking.own_values == "pair":
        first = next((name.partition(":")[0] for _, name, _ in every if AGAINST in name), view)
    leading = summary if view == "windows" else result
    every.sort(key=lambda each: (each[0] is not leading or each[1].partition(":")[0] != first, each[1] != "results"))
    return {
        figure.title: partial(_with_recipe, figure.draw, Recipe(function_for(owner), name, analysis, source))
        for owner, name, figure in every
    }


def _with_recipe(draw: Callable[[], Figure], recipe: Recipe) -> Figure:
    return replace(draw(), recipe=recipe)
