"""A scene in miniature, for the strip in which a talk is made and for its overview."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from reachlab.components import html
from reachlab.components.chrome.reports import study_report
from reachlab.components.chrome.talk.presenting import show_scene
from reachlab.components.figures.curves import curves_figure
from reachlab.components.figures.description import Figure, Panel, Series
from reachlab.components.figures.geometry import as_drawn
from reachlab.components.figures.palette import Theme
from reachlab.components.figures.task_sketch import sketch_of, sketch_svg
from reachlab.components.figures.thumbnails import thumbnail
from reachlab.components.runtime.gestures import do, on
from reachlab.components.runtime.page import TITLES
from reachlab.components.widgets.controls import attributes
from reachlab.components.widgets.native import Drawing
from reachlab.models.errors import InputError
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import MAX_SCENES, Scene, ShownExperiment, Study
from reachlab.models.trials.outcome import Outcome, outcome_of

_SHOWN = set(ShownExperiment.model_fields)
_PANELS = 3


def overview(scenes: Sequence[Scene], chosen: int | None, theme: Theme) -> list[Any] | None:
    """All the scenes of a talk that is being given, to jump among."""
    tiles = [tile(scene, index, chosen, theme) for index, scene in enumerate(scenes)]
    columns = 3 + (len(tiles) > 6) + (len(tiles) > 12)
    return [html.Div(tiles, className="tiles", style={"--columns": columns})] if tiles else None


def tile(scene: Scene, index: int, chosen: int | None, theme: Theme, **triggers: Any) -> html.Button:
    """Its number and title, over its curves. A scene whose figure takes long work has its page's name instead."""
    markup = _picture(scene.model_dump_json(include=_SHOWN), theme)
    named = html.Span(TITLES[scene.view.page], className="picture")
    title = html.Span([html.B(index + 1), scene.title], className="title")
    extra = on(click=do(show_scene, index=index), **triggers) | attributes("scene", current=index == chosen)
    content = [title, Drawing(markup=markup, className="picture") if markup else named]
    return html.Button(content, id=f"stop-scene-{index}", className="tile", title=scene.title, **extra)


@lru_cache(maxsize=2 * MAX_SCENES)
def _picture(shown: str, theme: Theme) -> str:
    """It is kept by the scene's content, so that no gesture draws it a second time."""
    study = Study.model_validate_json(shown)
    view = study.view
    try:
        if view.page == "task":
            return sketch_svg(parts, theme, worded=False) if (parts := sketch_of(study, _at_once)) else ""
        if view.page == "workbench":
            return _curves(curves_figure(study, _at_once), theme)
        if view.page == "reach" or _of_a_paper(study):
            return _curves(study_report(study, _at_once).figure(), theme)
    except InputError:  # which the scene itself shows
        pass
    return ""


def _of_a_paper(study: Study) -> bool:
    """Whether it shows one of the papers' own figures, which are quick to draw."""
    from reachlab.components.pages.papers.report import EXHIBITS, exhibit_in

    topic = EXHIBITS[exhibit_in(study)]
    return study.view.page == "papers" and topic.section in ("krakauer", "vetter") and topic.height > 0


def _at_once(experiment: Experiment, group: Group, model: Model) -> Outcome | None:
    return None if model.learner.samples else outcome_of(experiment, group, model)


def _curves(figure: Figure, theme: Theme) -> str:
    """The first few panels, stacked or side by side as in the figure."""
    panels = [panel for panel in as_drawn(figure).panels if panel.series]
    panels = [panel for panel in panels if panel.key == figure.study.view.enlarged] or panels
    drawn = "".join(thumbnail(panel, list(_lines(panel)), theme, {}) for panel in panels[:_PANELS])
    return drawn and f'<div class="{"stacked" if figure.columns == 1 else "abreast"}">{drawn}</div>'


def _lines(panel: Panel) -> Iterator[Series]:
    """A bar is drawn as a stem, and points are left out."""
    for series in panel.series:
        if series.kind == "bars":
            heights = np.column_stack([0 * series.y, series.y, np.nan * series.y]).ravel()
            yield replace(series, x=np.repeat(series.x, 3), y=heights, style=replace(series.style, emphasis="strong"))
        elif series.kind != "points":
            yield series
