"""The plots, their legends, and the tools above them."""

from typing import Any

from dash import html

from reachlab.components.figures.description import Span, Style
from reachlab.components.figures.identity import dash_of, hue_of
from reachlab.components.figures.screen import to_plotly
from reachlab.components.figures.sequence import (
    OVERLAID,
    Results,
    axis_labels,
    error_key,
    possible_panels,
    results_of,
    sequence_figure,
    shown_panels,
    signal_styles,
)
from reachlab.components.figures.timeline import shown_span, whole_span
from reachlab.components.pages.workbench.viewing import (
    move_zoom,
    set_alignment,
    set_cursor,
    set_zoom,
    toggle_in_view,
    toggle_pin,
)
from reachlab.components.runtime.gestures import do, on
from reachlab.components.runtime.page import Overlay, Screen
from reachlab.components.runtime.solver import solver_of
from reachlab.components.widgets.controls import button, checkbox, choice, icon, icon_button, menu
from reachlab.components.widgets.frames import stroke
from reachlab.components.widgets.native import Plot

_MEANINGS = {
    "error": "Error: the rotation minus the learner's prediction of it",
    "prediction": "Adaptation: the rotation that the learner predicts, and aims against",
    "state": "What the learner believes about the rotation",
    "gain": "The share of an error that each state takes up",
    "posterior": "How probable each context is, after the step's feedback",
    "uncertainty": "How unsure the learner is of its state",
}


def span_of(screen: Screen) -> Span:
    """While an edge is dragged the axis may grow but not shrink, so that the edge stays under the pointer."""
    low, high = shown_span(screen.study)
    held = (screen.dragging or {}).get("held") or (low, high)
    return min(low, held[0]), max(high, held[1])


def results(screen: Screen) -> Results:
    return results_of(screen.study, screen.once(solver_of))


def gutters(screen: Screen) -> tuple[int, int]:
    """The pixels left and right of the step axis; workbench.css gives the lanes the same."""
    return (176, 186) if screen.session.presenting else (134, 146)


def plots(overlay: Overlay, screen: Screen) -> Any:
    study, span = screen.study, screen.once(span_of)
    figure = overlay(screen, sequence_figure(study, screen.once(solver_of), span, screen.once(results)))
    margins = (*gutters(screen), 14, 54 if screen.session.presenting else 38)
    drawn = to_plotly(figure, screen.look(margins=margins, height=460))
    keys = {
        "ArrowLeft": do(set_cursor, by=-1),
        "ArrowRight": do(set_cursor, by=1),
        "Shift+ArrowLeft": do(move_zoom, shift=-0.25),
        "Shift+ArrowRight": do(move_zoom, shift=0.25),
        "+": do(move_zoom, scale=0.5),
        "-": do(move_zoom, scale=2),
        "0": do(set_zoom),
    }
    return Plot(figure=drawn, zoom=do(set_zoom), label=figure.title, keys=None if screen.session.presenting else keys)


def legends(screen: Screen) -> list[Any]:
    """Beside each panel: its name, and its lines, each with its value at the cursor."""
    study, inner = screen.study, screen.once(results).inner
    hue = hue_of(study, study.selected_group.name) if study.selected_group else None
    entries: dict[str, list[Any]] = {key: [] for key in shown_panels(study)}

    def add(panel: str, label: str, key: str, style: Style, value: str) -> None:
        parts = [stroke(screen, style), html.Span(label, className="label"), html.Span(**on(reads=value))]
        toggle = do(toggle_in_view, field="hidden_lines", member=key)
        tip = f"{_MEANINGS[panel]}: {label}. Click to hide or show."
        entries.get(panel, []).append(
            button(parts, toggle, tip, kind="quiet", pressed=key not in study.view.hidden_lines)
        )

    for index, model in enumerate(study.models):
        for panel in OVERLAID:
            add(panel, model.label, error_key(model.label), Style(hue, dash_of(study, model.label)), f"{panel} {index}")
    for signal, style in signal_styles(study, inner).items() if inner else ():
        add(signal.panel or "", signal.label, signal.label, style, signal.name)
    names = axis_labels(study)
    return [
        html.Div([html.Abbr(names[key], title=_MEANINGS[key]), html.Div(lines, className="legend")])
        for key, lines in entries.items()
    ]


def tools(screen: Screen) -> list[Any]:
    study, view = screen.study, screen.study.view
    zoomed = shown_span(study) != whole_span(study)
    axes = axis_labels(study)
    panels = [
        checkbox(axes[key], key in view.panels, do(toggle_in_view, field="panels", member=key), _MEANINGS[key], key)
        for key in possible_panels(study)
    ]
    return [
        icon_button("left", "Pan left (Shift+←)", do(move_zoom, shift=-0.5)) if zoomed else None,
        icon_button("right", "Pan right (Shift+→)", do(move_zoom, shift=0.5)) if zoomed else None,
        button("Show all", do(set_zoom), "Undo the zoom (double click)", kind="quiet", name="unzoom")
        if zoomed
        else None,
        icon_button("zoom", "Zoom in at the cursor, or drag across a plot", do(move_zoom, scale=0.5), name="zoom"),
        choice(
            {"start": "Start", "last_block": "Last block"},
            view.align,
            do(set_alignment),
            "Align the groups at",
            "align",
        ),
        menu("Panels", panels, "panels", "Choose the panels, such as the uncertainty P"),
        button(
            [icon("pin"), "Pin"],
            do(toggle_pin),
            "Keep these curves as ghosts, to compare with the next change",
            pressed=view.pinned is not None,
            name="pin",
        ),
    ]
