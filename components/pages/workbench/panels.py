"""The plots, and the tools above them."""

from typing import Any

from reachlab.components import html
from reachlab.components.figures.curves import axis_labels, curves_figure, possible_panels, shown_panels
from reachlab.components.figures.description import Figure, Span
from reachlab.components.figures.outcomes import Outcomes, outcomes_of
from reachlab.components.figures.screen import to_plotly
from reachlab.components.figures.timeline import shown_span, whole_span
from reachlab.components.pages.workbench.legends import FigureOf, captions, curve_names, headline, meaning_of
from reachlab.components.pages.workbench.viewing import (
    move_zoom,
    set_alignment,
    set_cursor,
    set_zoom,
    toggle_panel,
    toggle_pin,
)
from reachlab.components.runtime.gestures import do
from reachlab.components.runtime.page import Overlay, Screen
from reachlab.components.runtime.solver import solver_of
from reachlab.components.widgets.controls import button, checkbox, choice, icon, icon_button, menu, menu_item
from reachlab.components.widgets.native import Plot
from reachlab.models.study.study import Study


def span_of(screen: Screen) -> Span:
    """While an edge is dragged the axis may grow but not shrink, so that the edge stays under the pointer."""
    low, high = shown_span(screen.study)
    held = (screen.dragging or {}).get("held") or (low, high)
    return min(low, held[0]), max(high, held[1])


def results(screen: Screen) -> Outcomes:
    return outcomes_of(screen.study, screen.once(solver_of))


def gutters(screen: Screen) -> tuple[int, int]:
    """The pixels left and right of the step axis; workbench.css and talk.css give the lanes the same."""
    return (176, 186) if screen.session.presenting else (134, 146)


def panels_on_screen(study: Study) -> list[str]:
    """The chosen panels, or only the enlarged one."""
    chosen, enlarged = shown_panels(study), study.view.enlarged
    return [enlarged] if enlarged and enlarged in chosen else chosen


def figure_of(overlay: Overlay, screen: Screen) -> Figure:
    study = screen.study
    if study.view.enlarged:
        study = study.model_copy(update={"view": study.view.model_copy(update={"panels": panels_on_screen(study)})})
    return overlay(screen, curves_figure(study, screen.once(solver_of), screen.once(span_of), screen.once(results)))


def plots(shown: FigureOf, screen: Screen) -> list[Any]:
    figure, presenting = screen.once(shown), screen.session.presenting
    gap, bottom = (28, 54) if presenting else (20, 38)  # workbench.css has them as --gap and --foot
    top = gap * 7 // 4 if headline(figure) else gap
    drawn = to_plotly(figure, screen.look(margins=(*gutters(screen), top, bottom)))
    drawn["stack"] = {"weights": [panel.weight for panel in figure.panels], "gap": gap}
    drawn["names"] = curve_names(screen, figure)
    keys = {
        "ArrowLeft": do(set_cursor, by=-1),
        "ArrowRight": do(set_cursor, by=1),
        "Shift+ArrowLeft": do(move_zoom, shift=-0.25),
        "Shift+ArrowRight": do(move_zoom, shift=0.25),
        "+": do(move_zoom, scale=0.5),
        "-": do(move_zoom, scale=2),
        "0": do(set_zoom),
    }
    plot = Plot(figure=drawn, label=figure.title, keys=None if presenting else keys)
    return [plot, captions(screen, figure)]


def tools(screen: Screen) -> list[Any]:
    study, view = screen.study, screen.study.view
    zoomed = shown_span(study) != whole_span(study)
    axes = axis_labels(study)
    panels = [
        checkbox(axes[key], key in view.panels, do(toggle_panel, panel=key), meaning_of(key, study.paradigm), key)
        for key in possible_panels(study)
    ]
    align = choice(
        {"start": "Start", "last_block": "Last block"}, view.align, do(set_alignment), "Align the groups at", "align"
    )
    views = [
        html.H3("Panels"),
        *panels,
        *([html.H3("Line the groups up at their"), align] if len(study.groups) > 1 or view.align != "start" else []),
        html.H3("Zoom"),
        menu_item("Zoom in at the cursor", do(move_zoom, scale=0.5), "Or drag across a plot", name="zoom"),
    ]
    return [
        icon_button("left", "Pan left (Shift+←)", do(move_zoom, shift=-0.5)) if zoomed else None,
        icon_button("right", "Pan right (Shift+→)", do(move_zoom, shift=0.5)) if zoomed else None,
        button("Show all", do(set_zoom), "Undo the zoom (double click)", kind="quiet", name="unzoom")
        if zoomed
        else None,
        menu("View", views, "panels", f"Choose the panels, such as the {study.paradigm.measure}; align and zoom"),
        button(
            [icon("pin"), "Pin"],
            do(toggle_pin),
            "Keep these curves as ghosts, to compare with the next change",
            pressed=view.pinned is not None,
            name="pin",
        ),
    ]
