"""The figures that each kind of result can draw."""

from collections.abc import Callable
from functools import partial

from reachlab.components.figures import fit
from reachlab.components.figures.description import Figure
from reachlab.components.figures.fit_people import people_figure
from reachlab.components.figures.paper_results import results_figure
from reachlab.components.figures.participants import participant_figures
from reachlab.components.figures.plan import power_figure
from reachlab.components.figures.summary import summary_figures
from reachlab.models.analysis.plan import Plan
from reachlab.models.data.recordings import Data
from reachlab.models.data.summaries.summary import Summary, summary_of
from reachlab.models.data.summaries.windows import Windows
from reachlab.models.errors import InputError, explained
from reachlab.models.fields import one_of
from reachlab.models.fitting.comparison import Comparison
from reachlab.models.fitting.contrasts import ContrastFit
from reachlab.models.fitting.endpoints import ObserverFit


def figure_of(result: object, name: str | None = None, windows: Windows | None = None) -> Figure:
    """`windows` are for the results figure, and so choose that one."""
    figures = _figures_of(result)
    if isinstance(result, Comparison | Data | Summary):
        figures["results"] = partial(_results, result, windows)
    name = name or ("results" if windows else next(iter(figures)))
    with explained("figure"):
        name = one_of(name.lower(), figures)
    if windows and name != "results":
        raise InputError(f"windows belong to the results figure, and not to {name}")
    return figures[name]()


def _results(result: Comparison | Data | Summary, windows: Windows | None) -> Figure:
    data = result if isinstance(result, Data) else result.data
    summary = result if isinstance(result, Summary) and not windows else summary_of(data, windows)
    return results_figure(data, summary, result if isinstance(result, Comparison) else None)


def _figures_of(result: object) -> dict[str, Callable[[], Figure]]:
    """By name, the usual one first."""
    if isinstance(result, Comparison):
        each = participant_figures(result.data, partial(fit.fitted_to_participants, result, result.best))
        leading = result.people_of(result.best)
        dots = {"parameters": partial(people_figure, result, leading)} if leading and leading.space.free else {}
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
