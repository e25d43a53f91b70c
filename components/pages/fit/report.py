"""The report of data, of its summary or of a fit to it."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal

from reachlab.components.figures.description import Figure, Recipe
from reachlab.components.figures.report import Exhibit, Report
from reachlab.components.pages.fit import table_exhibits
from reachlab.components.pages.fit.figures import fit
from reachlab.components.pages.fit.figures.paper_results import results_figure
from reachlab.components.pages.fit.figures.parameters import pair_among, pair_figure, people_figure
from reachlab.components.pages.fit.figures.participants import A_SHEET, ParticipantFits, participant_figures
from reachlab.components.pages.fit.figures.summary import dots_figure, means_figure, splits_figure, targets_figure
from reachlab.components.pages.fit.fit_text import fit_text
from reachlab.components.pages.fit.summary_text import summary_text
from reachlab.models.data.analysis import Analysis
from reachlab.models.data.endpoints import Endpoints
from reachlab.models.data.questions import Question
from reachlab.models.data.recordings import Data
from reachlab.models.data.summaries.summary import Summary, recorded_summary
from reachlab.models.data.summaries.windows import Windows
from reachlab.models.errors import InputError
from reachlab.models.fit.comparison import Comparison
from reachlab.models.fit.endpoints import ObserverFit
from reachlab.models.fit.regrouping import group_names, regrouped_result
from reachlab.models.study.edits.places import changed, put

AGAINST = "-against-"
"""Stands between two parameters in a figure's name."""


def analysed_report(result: object, name: str | None = None, windows: Windows | None = None) -> Report:
    """Led by the exhibit that the result's analysis chose, unless another is named, and drawn as that analysis says.

    A name such as "parameters:kalman" is that exhibit of one learner, where "parameters" is that of the best.
    `windows` are for the results figure, and so choose that one.
    """
    if not isinstance(result, Data | Summary | Comparison | ObserverFit):
        raise InputError(f"give a study, as reachlab.load returns it, or a fit; not a {type(result).__name__}")
    data = result if isinstance(result, Data) else result.data
    analysis = data.analysis or Analysis()
    if windows and isinstance(data, Data):
        analysis = recorded_summary(data, analysis, windows).data.analysis or analysis
    chosen, export = analysis.export.figure, changed(analysis.export, figure=None)

    def offering(name: str | None) -> Report:
        figure, _, focus = (name or "").partition(":")
        return data_report(result, analysis, _source_of(data, analysis), focus or None, figure.split(AGAINST))

    name = name or ("results" if windows else chosen if chosen in offering(chosen).exhibits else None)
    report = offering(name).led_by(name)
    if windows and report.leading != "results":
        raise InputError(f"windows belong to the results figure, and not to {report.leading}")

    def as_chosen(name: str, figure: Figure) -> Figure:
        settings = export if chosen in (None, name) else changed(export, hidden_panels=(), panel_order=())
        return replace(figure, study=put(figure.study, ["view", "export"], settings))

    return report.finished_by(as_chosen)


def data_report(
    result: Data | Summary | Comparison | ObserverFit,
    analysis: Analysis,
    source: tuple[str, ...] | str,
    focus: str | None = None,
    pair: Sequence[str] = (),
) -> Report:
    """Exhibits of one learner are of the one in `focus`, and their names then end in its label.

    `source` is where a script finds the data, and `pair` names the parameters that are plotted against each other.
    """
    function: Literal["read_data", "summary", "fit"] = "fit"
    if isinstance(result, ObserverFit):
        exhibits = {"fit": Exhibit("Fit", partial(fit.endpoints_figure, result))}
        exhibits |= table_exhibits.observer_tables(result)
    elif isinstance(result, Comparison):
        exhibits = _of_a_fit(result, focus, pair)
    elif isinstance(result, Summary):
        exhibits, function = _of_a_summary(result) | _sheets(result.data, ParticipantFits), "summary"
    else:
        exhibits = {"means": Exhibit("Data", partial(fit.data_figure, result))} | _sheets(result, ParticipantFits)
        function = "read_data"
    if not isinstance(result, ObserverFit):
        exhibits["results"] = Exhibit("Results for a paper", partial(_results, result, analysis))
    report = Report(exhibits)
    if not isinstance(result, Data):
        text = partial(summary_text, result) if isinstance(result, Summary) else partial(fit_text, result)
        report = Report(exhibits, text, result.table, result.document)

    def regrouped(name: str, names: Mapping[str, str]) -> Figure:
        assert not isinstance(result, ObserverFit)
        return data_report(regrouped_result(result, names), analysis, source, focus, pair).exhibits[name].draw()

    def with_recipe(name: str, figure: Figure) -> Figure:
        groups = () if isinstance(result, ObserverFit) else group_names(result)
        return replace(figure, recipe=Recipe(function, name, analysis, source, partial(regrouped, name)), groups=groups)

    return report.finished_by(with_recipe)


def _of_a_summary(summary: Summary) -> dict[str, Exhibit]:
    found = {}
    if any(map(summary.levels, summary.by_level)):
        found["splits"] = Exhibit("Split windows", partial(splits_figure, summary))
    if summary.windows:
        found["windows"] = Exhibit("Windows", partial(dots_figure, summary, tested=True))
    found["means"] = Exhibit("Means and windows", partial(means_figure, summary))
    if summary.windows and summary.data.recordings[0].target is not None:
        found["targets"] = Exhibit("Hand against target", partial(targets_figure, summary))
    return found | table_exhibits.statistics_tables(summary)


def _of_a_fit(result: Comparison, focus: str | None, pair: Sequence[str]) -> dict[str, Exhibit]:
    labels = {model.label.casefold(): model.label for model in result.models}
    chosen = labels.get((focus or "").casefold())
    label = chosen or result.best
    ending = f":{chosen}" if chosen else ""
    title, population = result.title(label), result.populations.get(label)
    own = _sheets(result.data, partial(fit.fitted_to_participants, result, label))
    if population and population.free:
        own["parameters"] = Exhibit(f"Participants' parameters of {title}", partial(people_figure, result, label))
    if population and len(population.sample) > 1:
        y, x = pair_among(population, pair)
        draw = partial(pair_figure, result, label, y, x)
        own[f"{y}{AGAINST}{x}"] = Exhibit(f"One parameter of {title} against another", draw)
    if result.learner(label).fits[0].bounds:
        own["values"] = Exhibit(f"Parameters of {title}", partial(fit.parameters_figure, result, label))
    found = {"means": Exhibit("Data and fits", partial(fit.data_figure, result.data, result))}
    if len(result.populations or result.models) > 1:
        found["comparison"] = Exhibit("Model comparison", partial(fit.comparison_figure, result))
    found |= {name + ending: each for name, each in (own | table_exhibits.learner_tables(result, label)).items()}
    found |= table_exhibits.comparison_tables(result)
    return {name: each._replace(draw=partial(_as_fitted, each.draw, result)) for name, each in found.items()}


def _as_fitted(draw: Callable[[], Figure], result: Comparison) -> Figure:
    return fit.as_fitted(draw(), result)


def _sheets(data: Data, fitted: Callable[[], ParticipantFits]) -> dict[str, Exhibit]:
    count, found = len(data.participants), {}
    for sheet, (name, draw) in enumerate(participant_figures(data, fitted).items()):
        which = f" {sheet * A_SHEET + 1:,} to {min((sheet + 1) * A_SHEET, count):,}" if count > A_SHEET else ""
        found[name] = Exhibit(f"Participants{which}", draw)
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
