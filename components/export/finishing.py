"""Getting a figure ready for export: its study takes the export's settings, and loses whatever is not drawn."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from reachlab.components.export import plotted
from reachlab.components.export.authoring import authored, group_colours
from reachlab.components.figures.description import Figure
from reachlab.models.errors import InputError
from reachlab.models.study.edits.looks import as_printed
from reachlab.models.study.edits.places import changed
from reachlab.models.study.export_view import BY_PANEL, ExportView
from reachlab.models.study.study import Study

OWN_GROUPS = ("workbench", "explore")
"""The pages whose figures are of the study's own groups."""


def describe(study: Study, build: Callable[[Study], Figure]) -> Figure:
    """The figure that `build` makes of the study, ready for export."""
    if study.view.page == "workbench":
        study = plotted.cut(study)  # first, so that the file is the very figure that its study makes
    figure = build(as_printed(study) if study.view.page in OWN_GROUPS else study)
    if study.view.shows_results:
        figure = replace(figure, study=changed(figure.study, view=changed(figure.study.view, page=study.view.page)))
    return finished(figure, study.view.export)


def finished(figure: Figure, settings: ExportView) -> Figure:
    """As these settings choose, with them in its study, and with nothing in it that is not drawn."""
    built = figure.as_built or figure
    figure, settings, colours = _regrouped(built, settings)
    keys, study = [panel.key for panel in figure.panels], figure.study
    if not figure.table and not any(panel.series or panel.heatmap for panel in figure.panels):
        raise InputError("there is nothing to draw; give a visible group at least one block, and show a line")
    if not figure.table:  # its study may come from a screen that showed one
        study = changed(study, view=changed(study.view, table=None))
    hidden = [key for key in keys if key in settings.hidden_panels]
    name = study.view.export.figure if study.view.page == "papers" else None
    order = [key for key in settings.panel_order if key in keys and figure.ordered_freely]
    settings = changed(settings, figure=name, hidden_panels=hidden if hidden != keys else (), panel_order=order)
    settings = changed(settings, **{key: _only(getattr(settings, key), keys) for key in BY_PANEL})
    study = plotted.cut(changed(study, view=changed(study.view, export=settings)))
    if study.view.page == "workbench" and hidden:  # a figure that only borrows the workbench's study
        study = changed(study, view=changed(study.view, export=settings))
    figure = authored(replace(figure, study=study), changed(settings, recolour=colours))
    return replace(plotted.in_view(figure), as_built=built)


def _regrouped(figure: Figure, settings: ExportView) -> tuple[Figure, ExportView, dict[str, str]]:
    """The figure with its groups in order and renamed, the settings that remake it, and its groups' colours.

    A study has taken the new names before its figure was built. Data keeps its own, and its figure is drawn again.
    """
    if not figure.recipe:
        own = [group.name for group in figure.study.groups] if figure.study.view.page in OWN_GROUPS else []
        colours = _only({settings.rename.get(name, name): each for name, each in settings.recolour.items()}, own)
        return (
            replace(figure, groups=tuple(own)),
            changed(settings, group_order=(), rename={}, recolour=colours),
            colours,
        )
    settings = settings.following({name: name for name in figure.groups})
    names = settings.names_of(figure.groups)
    keeps_colours = tuple(names) != figure.groups and len(figure.study.groups) == len(names)
    colours = (group_colours(figure) if keeps_colours else {}) | settings.recolour
    if tuple(names.values()) != figure.groups or settings.rename:
        figure = replace(figure.recipe.regrouped(names), recipe=figure.recipe)
    return figure, settings, {names[name]: colour for name, colour in colours.items() if name in names}


def _only(chosen: dict[str, Any], keys: Sequence[str]) -> dict[str, Any]:
    return {key: chosen[key] for key in keys if key in chosen}
