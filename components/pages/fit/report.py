"""The figures that each kind of result can draw. The page, the command line and Python all choose among these."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from reachlab.components.figures.description import Figure, Recipe
from reachlab.components.pages.fit.figures import fit
from reachlab.components.pages.fit.figures.fit_people import pair_among, pair_figure, people_figure
from reachlab.components.pages.fit.figures.paper_results import results_figure
from reachlab.components.pages.fit.figures.participants import A_SHEET, Fitted, participant_figures
from reachlab.components.pages.fit.figures.summary import summary_figures
from reachlab.components.pages.plan.power_figures import power_figure
from reachlab.models.data.analysis import Analysis
from reachlab.models.data.endpoints import Endpoints
from reachlab.models.data.questions import Question
from reachlab.models.data.recordings import Data
from reachlab.models.data.summaries.summary import Summary, recorded_summary
from reachlab.models.data.summaries.windows import Windows
from reachlab.models.errors import InputError, not_one_of
from reachlab.models.fit.comparison import Comparison
from reachlab.models.fit.contrasts import ContrastFit
from reachlab.models.fit.endpoints import ObserverFit
from reachlab.models.plan.result import Plan
from reachlab.models.study.edits.places import changed, put

AGAINST = "-against-"
"""Stands between two parameters in a figure's name."""
_OF_A_SUMMARY = {
    "windows": "Windows",
    "splits": "Split windows",
    "means": "Means and windows",
    "targets": "Hand against target",
}


class NamedFigure(NamedTuple):
    title: str
    draw: Callable[[], Figure]


def figure_of(result: object, name: str | None = None, windows: Windows | None = None) -> Figure:
    """By default as the result's analysis chose. `windows` are for the results figure, and so choose that one.

    A name such as "parameters:kalman" is that figure of one learner, where "parameters" is that of the best.
    """
    data = result if isinstance(result, Data) else getattr(result, "data", None)
    analysis = data.analysis or Analysis() if isinstance(data, Data | Endpoints) else Analysis()
    if windows and isinstance(data, Data):
        analysis = recorded_summary(data, analysis, windows).data.analysis or analysis
    chosen, export = analysis.export.figure, analysis.export

    def offered(name: str | None) -> dict[str, NamedFigure]:
        figure, _, focus = (name or "").partition(":")
        return figures_for(result, analysis, focus or None, figure.split(AGAINST))

    name = name or ("results" if windows else chosen if chosen in offered(chosen) else next(iter(offered(None))))
    figures = offered(name)
    if (found := next((each for each in figures if each.casefold() == name.casefold()), None)) is None:
        raise not_one_of(name, figures, ["figure"])
    if windows and found != "results":
        raise InputError(f"windows belong to the results figure, and not to {found}")
    if chosen not in (None, found):
        export = changed(export, hidden_panels=(), panel_order=())
    figure = figures[found].draw()
    if not isinstance(data, Data | Endpoints):
        return figure
    recipe = Recipe(function_for(result), found, analysis, _source_of(data, analysis))
    return replace(figure, study=put(figure.study, ["view", "export"], changed(export, figure=None)), recipe=recipe)


def function_for(result: object) -> Literal["read_data", "summary", "fit"]:
    return "read_data" if isinstance(result, Data) else "summary" if isinstance(result, Summary) else "fit"


def figures_for(
    result: object, analysis: Analysis, focus: str | None = None, pair: Sequence[str] = ()
) -> dict[str, NamedFigure]:
    """By name, the usual one first. Figures of one learner are of the one in `focus`, and then end in its label.

    `pair` names the parameters that are plotted against each other.
    """
    if isinstance(result, Plan):
        return {"power": NamedFigure("Power", partial(power_figure, result))}
    if isinstance(result, ContrastFit | ObserverFit):
        return {"fit": NamedFigure("Fit", partial(fit.result_figure, result))}
    if isinstance(result, Comparison):
        found = _of_a_fit(result, focus, pair)
    elif isinstance(result, Summary):
        found = {name: NamedFigure(_OF_A_SUMMARY[name], draw) for name, draw in summary_figures(result).items()}
        found |= _sheets(result.data, Fitted)
    elif isinstance(result, Data):
        found = {"means": NamedFigure("Data", partial(fit.data_figure, result))} | _sheets(result, Fitted)
    else:
        raise InputError(f"give a study, as reachlab.load returns it, or a fit; not a {type(result).__name__}")
    return found | {"results": NamedFigure("Results for a paper", partial(_results, result, analysis))}


def _of_a_fit(result: Comparison, focus: str | None, pair: Sequence[str]) -> dict[str, NamedFigure]:
    labels = {model.label.casefold(): model.label for model in result.models}
    label = labels.get((focus or "").casefold())
    label, ending = label or result.best, f":{label}" if label else ""
    title, population = result.title(label), result.populations.get(label)
    own = _sheets(result.data, partial(fit.fitted_to_participants, result, label))
    if population and population.free:
        own["parameters"] = NamedFigure(f"Participants' parameters of {title}", partial(people_figure, result, label))
    if population and len(population.sample) > 1:
        y, x = pair_among(population, pair)
        draw = partial(pair_figure, result, label, y, x)
        own[f"{y}{AGAINST}{x}"] = NamedFigure(f"One parameter of {title} against another", draw)
    if result.learner(label).fits[0].bounds:
        own["values"] = NamedFigure(f"Parameters of {title}", partial(fit.parameters_figure, result, label))
    found = {"means": NamedFigure("Data and fits", partial(fit.result_figure, result))}
    if len(result.populations or result.models) > 1:
        found["comparison"] = NamedFigure("Model comparison", partial(fit.comparison_figure, result))
    found |= {name + ending: each for name, each in own.items()}
    return {name: each._replace(draw=partial(_as_fitted, each.draw, result)) for name, each in found.items()}


def _as_fitted(draw: Callable[[], Figure], result: Comparison) -> Figure:
    return fit.as_fitted(draw(), result)


def _sheets(data: Data, fitted: Callable[[], Fitted]) -> dict[str, NamedFigure]:
    count, found = len(data.participants), {}
    for sheet, (name, draw) in enumerate(participant_figures(data, fitted).items()):
        which = f" {sheet * A_SHEET + 1:,} to {min((sheet + 1) * A_SHEET, count):,}" if count > A_SHEET else ""
        found[name] = NamedFigure(f"Participants{which}", draw)
    return found


def _results(result: Comparison | Data | Summary, analysis: Analysis) -> Figure:
    data = result if isinstance(result, Data) else result.data
    try:
        summary = recorded_summary(data, analysis)
    except Question:  # the windows of opposite schedules would cancel
        if analysis.windows:
            raise
        summary = None
    return results_figure(data, summary, result if isinstance(result, Comparison) else None)


def _source_of(data: Data | Endpoints, analysis: Analysis) -> tuple[str, ...] | str:
    """The files that the data came from: their folder, if that is what was given."""
    if not data.sources:
        return "...  # put your DataFrame here"
    shared, given = Path(os.path.commonpath(data.sources)), analysis.data.files if analysis.data else ()
    paths = [each for each in (shared, *shared.parents) if (each.name,) == given][:1] or data.sources
    near = [str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path) for path in paths]
    return tuple(near)
