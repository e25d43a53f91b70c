"""Getting a figure ready for export: its study takes the export's settings, and loses whatever is not drawn."""

from collections.abc import Callable
from dataclasses import replace

from reachlab.components.export import plotted
from reachlab.components.figures.description import Figure
from reachlab.models.errors import InputError
from reachlab.models.study.edits.places import changed
from reachlab.models.study.export_view import ExportView
from reachlab.models.study.study import Study


def describe(study: Study, build: Callable[[Study], Figure]) -> Figure:
    """The figure that `build` makes of the study, ready for export."""
    if study.view.page == "workbench":
        study = plotted.cut(study)  # first, so that the file is the very figure that its study makes
    figure = build(study)
    if study.view.shows_results:
        figure = replace(figure, study=changed(figure.study, view=changed(figure.study.view, page=study.view.page)))
    return finished(figure, study.view.export)


def finished(figure: Figure, settings: ExportView) -> Figure:
    """With these settings in its study, and nothing in it that is not drawn."""
    keys, study = [panel.key for panel in figure.panels], figure.study
    if not figure.table and not any(panel.series or panel.heatmap for panel in figure.panels):
        raise InputError("there is nothing to draw; give a visible group at least one block, and show a line")
    if not figure.table:  # its study may come from a screen that showed one
        study = changed(study, view=changed(study.view, table=None))
    hidden = [key for key in keys if key in settings.hidden_panels]
    name = study.view.export.figure if study.view.page == "papers" else None
    order = [key for key in settings.panel_order if key in keys and figure.ordered_freely]
    settings = changed(settings, figure=name, hidden_panels=hidden if hidden != keys else (), panel_order=order)
    study = plotted.cut(changed(study, view=changed(study.view, export=settings)))
    if study.view.page == "workbench" and hidden:  # a figure that only borrows the workbench's study
        study = changed(study, view=changed(study.view, export=settings))
    return plotted.in_view(replace(figure, study=study))
