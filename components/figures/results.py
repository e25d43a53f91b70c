"""The figures that each kind of result can draw."""

from collections.abc import Callable
from functools import partial

from reachlab.components.figures import fit
from reachlab.components.figures.description import Figure
from reachlab.components.figures.fit_people import people_figure
from reachlab.components.figures.participants import participant_figures
from reachlab.components.figures.plan import power_figure
from reachlab.components.figures.summary import summary_figures
from reachlab.models.analysis.planning import Plan
from reachlab.models.data.recordings import Data
from reachlab.models.data.summaries.summary import Summary
from reachlab.models.errors import InputError, explained
from reachlab.models.fields import one_of
from reachlab.models.fitting.comparison import Comparison
from reachlab.models.fitting.contrasts import ContrastFit
from reachlab.models.fitting.endpoints import ObserverFit


def figure_of(result: object, name: str | None = None) -> Figure:
    figures = _figures_of(result)
    with explained("figure"):
        draw = figures[one_of(name.lower(), figures) if name else next(iter(figures))]
    return draw()


def _figures_of(result: object) -> dict[str, Callable[[], Figure]]:
    """By name, the usual one first."""
    if isinstance(result, Comparison):
        each = participant_figures(result.data, partial(fit.fitted_to_participants, result, result.best))
        leading = next((own for own in result.people if own.model.label == result.best and own.space.free), None)
        dots = {"parameters": partial(people_figure, result, leading)} if leading else {}
        return {"means": partial(fit.result_figure, result)} | each | dots
    if isinstance(result, ContrastFit | ObserverFit):
        return {"fit": partial(fit.result_figure, result)}
    if isinstance(result, Data):
        return {"means": partial(fit.data_figure, result)} | participant_figures(result)
    if isinstance(result, Summary):
        return summary_figures(result)
    if isinstance(result, Plan):
        return {"power": partial(power_figure, result)}
    raise InputError(f"give a study, as reachlab.load returns it, or a fit; not a {type(result).__name__}")
