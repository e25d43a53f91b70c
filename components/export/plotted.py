"""Cutting a study and a figure down to what is drawn, so that a file gives away nothing that was hidden."""

from dataclasses import replace

import numpy as np

from reachlab.components.figures.curves import shown_panels
from reachlab.components.figures.description import Figure, Panel, Series, Span
from reachlab.components.figures.outcomes import COMPARED
from reachlab.components.figures.timeline import shown_span, whole_span
from reachlab.models.study.edits.places import changed
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.looks import dashes_of, hidden_entries, hues_of, is_hidden, line_key, to_store
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study
from reachlab.models.study.view import View


def cut(study: Study) -> Study:
    """What the figure of the study's page draws. Cutting it again changes nothing."""
    return {"workbench": _of_curves, "explore": _of_exploration}.get(study.view.page, _without_hidden)(study)


def in_view(figure: Figure) -> Figure:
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
