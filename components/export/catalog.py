"""The figures that a study alone can make, by name, and what is done to any figure before it goes out."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module

from reachlab.components.export import plotted
from reachlab.components.figures.description import Figure
from reachlab.models.errors import InputError, not_one_of
from reachlab.models.study.edits.places import changed
from reachlab.models.study.study import Study
from reachlab.models.study.views.export import ExportView


@dataclass(frozen=True)
class Entry:
    builder: str
    """A function of the study in components/figures, imported when it is wanted."""
    page: str
    part: str | None = None
    """The section of the Papers page that shows it."""

    @property
    def build(self) -> Callable[[Study], Figure]:
        module, name = self.builder.split(".")
        return getattr(import_module(f"reachlab.components.figures.{module}"), name)


FIGURES = {
    "curves": Entry("sequence.sequence_figure", "workbench"),
    "reach": Entry("reach.reach_figure", "reach"),
    "sweep": Entry("sweep.sweep_figure", "explore"),
    "cohort": Entry("cohort.cohort_figure", "explore"),
    **{f"krakauer-{name}": Entry(f"krakauer.{name}", "papers", "krakauer") for name in ("fig5", "fig6", "bars")},
    "krakauer-contrasts": Entry("krakauer.contrasts", "papers", "claims"),
    **{f"vetter-fig{n}": Entry(f"vetter.fig{n}", "papers", "vetter") for n in (5, 6, 7, 9, 10)},
}


def name_in(study: Study) -> str:
    """The figure that the study's view shows."""
    view = study.view
    if view.page == "papers":
        names = [name for name, entry in FIGURES.items() if entry.part == view.papers.section]
        return view.export.figure if view.export.figure in names else names[0]
    if view.page == "explore":
        return "cohort" if view.explore.mode == "cohort" else "sweep"
    return "reach" if view.page == "reach" or (study.reaches and not study.groups) else "curves"


def remakes(study: Study, name: str | None = None) -> bool:
    """Whether drawing `name` gives again the figure that this study came from. One of data cannot be remade."""
    return study.view.page != "fit" and (name is None or name.lower() == name_in(study))


def showing(study: Study, name: str) -> Study:
    """The study with its view on that figure."""
    if name not in FIGURES:
        raise not_one_of(name, FIGURES, ["figure"])
    entry, view = FIGURES[name], study.view
    if entry.part:
        papers, export = changed(view.papers, section=entry.part), changed(view.export, figure=name)
        view = changed(view, papers=papers, export=export)
    elif entry.page == "explore" and (name == "cohort") != (view.explore.mode == "cohort"):
        view = changed(view, explore=changed(view.explore, mode="cohort" if name == "cohort" else "fan"))
    return changed(study, view=changed(view, page=entry.page))


def describe(study: Study, build: Callable[[Study], Figure] | None = None) -> Figure:
    """The figure that the study's view shows, ready to go out. A page may `build` it from results that it has."""
    if study.view.page == "workbench" or not build:
        study = showing(study, name_in(study) if not build else "curves")
    if study.view.page == "workbench":
        study = plotted.cut(study)  # first, so that the file is the very figure that its study makes
    figure = (build or FIGURES[name_in(study)].build)(study)
    if study.view.page == "papers":
        figure = replace(figure, study=showing(figure.study, name_in(study)))
    elif study.view.page == "fit":
        figure = replace(figure, study=changed(figure.study, view=changed(figure.study.view, page="fit")))
    return finished(figure, study.view.export)


def finished(figure: Figure, settings: ExportView) -> Figure:
    """With these settings in its study, and nothing in it that is not drawn."""
    keys, study = [panel.key for panel in figure.panels], figure.study
    if not any(panel.series or panel.heatmap for panel in figure.panels):
        raise InputError("there is nothing to draw; give a visible group at least one block, and show a line")
    hidden = [key for key in keys if key in settings.hidden_panels]
    name = study.view.export.figure if study.view.page == "papers" else None
    settings = changed(settings, figure=name, hidden_panels=hidden if hidden != keys else ())
    study = plotted.cut(changed(study, view=changed(study.view, export=settings)))
    if study.view.page == "workbench" and hidden:  # a figure that only borrows the workbench's study
        study = changed(study, view=changed(study.view, export=settings))
    return plotted.in_view(replace(figure, study=study))
