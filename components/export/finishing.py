"""Getting a figure ready for export. It takes the export's settings, and both it and its study lose whatever is not
drawn, so that a file gives away nothing that was hidden.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from reachlab.components.export.authoring import authored, group_colours
from reachlab.components.figures.curves import shown_panels
from reachlab.components.figures.description import Figure, Panel, Series, Span
from reachlab.components.figures.outcomes import COMPARED
from reachlab.components.figures.timeline import shown_span, whole_span
from reachlab.models.errors import InputError
from reachlab.models.study.edits.looks import as_printed
from reachlab.models.study.edits.places import changed
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.export_view import BY_PANEL, ExportView
from reachlab.models.study.looks import dashes_of, hidden_entries, hues_of, is_hidden, line_key, to_store
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study
from reachlab.models.study.view import View

OWN_GROUPS = ("workbench", "explore")
"""The pages whose figures are of the study's own groups."""


def built_for_export(study: Study, build: Callable[[Study], Figure]) -> Figure:
    """The figure that `build` makes of the study, ready for export."""
    if study.view.page == "workbench":
        study = cut_to_figure(study)  # first, so that the file is the very figure that its study makes
    figure = build(as_printed(study) if study.view.page in OWN_GROUPS else study)
    if study.view.shows_results:
        figure = replace(figure, study=changed(figure.study, view=changed(figure.study.view, page=study.view.page)))
    return ready_for_export(figure, study.view.export)


def ready_for_export(figure: Figure, settings: ExportView) -> Figure:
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
    study = cut_to_figure(changed(study, view=changed(study.view, export=settings)))
    if study.view.page == "workbench" and hidden:  # a figure that only borrows the workbench's study
        study = changed(study, view=changed(study.view, export=settings))
    figure = authored(replace(figure, study=study), changed(settings, recolour=colours))
    return replace(_in_zoom(figure), as_built=built)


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


def cut_to_figure(study: Study) -> Study:
    """What the figure of the study's page draws. Cutting it again changes nothing."""
    return {"workbench": _of_curves, "explore": _of_exploration}.get(study.view.page, _without_hidden)(study)


def _in_zoom(figure: Figure) -> Figure:
    """Without the points that a zoom leaves out."""
    return replace(figure, panels=tuple(map(_cropped, figure.panels)))


def _of_curves(study: Study) -> Study:
    """All that the workbench's figure needs. It draws the same lines, in the same colours."""
    view, panels = study.view, shown_panels(study)
    overlaid, inner = bool(set(panels) & set(COMPARED)), bool(set(panels) - set(COMPARED))
    group, model = study.selected_group, study.selected_model

    def compared(each: Model) -> bool:
        return overlaid and not is_hidden(view, each.label)

    def groups(experiment: Experiment, lanes: bool) -> list[Group]:
        curves = any(map(compared, experiment.models))
        visible = [each for each in experiment.groups if each.name not in view.hidden_groups]
        return [each for each in visible if lanes or (each.steps and curves) or (group and each.name == group.name)]

    def models(experiment: Experiment) -> list[Model]:
        return [each for each in experiment.models if compared(each) or (inner and each.label == model.label)]

    pinned = None
    if view.pinned and (ghosts := groups(view.pinned, False)) and (learners := models(view.pinned)):
        pinned = changed(view.pinned, groups=ghosts, models=learners, reaches=())
    kept = models(study) or [model]
    labels = {each.label for each in (*kept, *(pinned.models if pinned else ()))}
    less = _with(
        study,
        groups(study, view.export.strip),
        kept,
        panels=panels if view.panels else (),
        result_panels=view.result_panels,
        pinned=pinned,
        export=changed(view.export, hidden_panels=()),
        hidden_lines=[line_key(label, entry) for label, entry in hidden_entries(study) if label in labels],
    )
    span = shown_span(study)
    return less if span == whole_span(less) else changed(less, view=changed(less.view, zoom=span))


def _of_exploration(study: Study) -> Study:
    """All that a sweep or a simulated cohort needs."""
    group, cohort = study.selected_group, study.view.explore.mode == "cohort"
    groups = [each for each in study.visible_groups if each.steps] if cohort else [group] if group else []
    former = {each.name: name for each in groups if cohort and (name := study.view.former_names.get(each.name))}
    return _with(study, groups, [study.selected_model], page="explore", explore=study.view.explore, former_names=former)


def _without_hidden(study: Study) -> Study:
    """For a figure that has chosen its own study: none of what no such figure draws."""
    view = changed(study.view, hidden_groups=(), hidden_lines=(), pinned=None, cursor=None, at_hand=None)
    group = study.selected_group and study.selected_group.name
    return changed(study, groups=study.visible_groups, name=None, scenes=(), view=changed(view, group=group))


def _with(study: Study, groups: list[Group], models: list[Model], **view: object) -> Study:
    names, labels = [group.name for group in groups], [model.label for model in models]
    kept = View(
        group=study.selected_group.name if study.selected_group and study.selected_group.name in names else None,
        model=study.selected_model.label if study.selected_model.label in labels else None,
        align=study.view.align,
        table=study.view.table,
        export=study.view.export,
    )
    less = changed(study, groups=groups, models=models, reaches=(), name=None, scenes=(), view=changed(kept, **view))
    hues, dashes = to_store(hues_of(study), list(hues_of(less))), to_store(dashes_of(study), list(dashes_of(less)))
    return changed(less, view=changed(less.view, hues=hues, dashes=dashes))


def _cropped(panel: Panel) -> Panel:
    span = panel.x.span
    return replace(panel, series=tuple(_within(series, span) for series in panel.series)) if span else panel


def _within(series: Series, span: Span) -> Series:
    """A line keeps one point beyond each edge, so that it runs up to it."""
    inside = np.flatnonzero((series.x >= span[0]) & (series.x <= span[1]))
    if series.kind not in ("line", "share") or len(inside) == len(series.x):
        return series
    keep = slice(max(inside[0] - 1, 0), inside[-1] + 2) if len(inside) else slice(0)
    low, high = (None if edge is None else edge[keep] for edge in (series.low, series.high))
    details = {name: values[keep] for name, values in series.details.items()}
    return replace(series, x=series.x[keep], y=series.y[keep], low=low, high=high, details=details)
