"""The words on and above the panels. The page lays them over the plot, so that they move without Plotly."""

from collections.abc import Iterator
from typing import Any

from reachlab.components import html
from reachlab.components.figures.description import Figure, Mark, Panel, Span
from reachlab.components.figures.identity import Compared
from reachlab.components.figures.outcomes import COMPARED, PINNED, signal_of
from reachlab.components.figures.palette import pen_of
from reachlab.components.figures.sequence import WATCHED
from reachlab.components.figures.shares import Room, rooms
from reachlab.components.figures.thinning import thinned
from reachlab.components.pages.workbench.legends import shortened
from reachlab.components.runtime.gestures import do, set_value
from reachlab.components.runtime.page import Screen
from reachlab.components.widgets.controls import button

_NAME_LETTERS, _NOTE_LETTERS = 18, 50


def captions(screen: Screen, figure: Figure) -> html.Div:
    inner = next((panel for panel in figure.panels if panel.key not in COMPARED), None)
    rows = []
    for panel in figure.panels:
        span = panel.x.span or (0, 1)
        shares = [thinned(series, span) for series in panel.series if series.kind == "share"]
        parts = [_head(screen, panel, span, panel is inner), *map(_band_name, rooms(shares, span))]
        rows.append(html.Div(parts, style={"flexGrow": panel.weight}))
    line = headline(figure)
    return html.Div([*rows, html.P(line, className="headline", title=line) if line else None], className="captions")


def headline(figure: Figure) -> str:
    """The notes that need a line of their own, above all the panels."""
    return " · ".join(dict.fromkeys(panel.note for panel in figure.panels if _crowds(panel)))


def _crowds(panel: Panel) -> bool:
    marked = any(mark.label for mark in panel.marks)
    return panel.key in COMPARED and bool(panel.note) and (marked or len(panel.note) > _NOTE_LETTERS)


def curve_names(screen: Screen, figure: Figure) -> list[dict[str, str]]:
    """The names that the browser may write beside the compared curves, where one stands apart from the rest."""
    study, compared = screen.study, Compared(screen.study)
    if compared.of_groups:
        short = shortened(compared.groups, _NAME_LETTERS)
        named = [(name, study.selected_model.label, short[name]) for name in compared.groups]
        rivals = [model for model in study.models if model.label in compared.models]
        if len(rivals) > 1 and not compared.crowded:
            named = [(name, m.label, f"{short[name]}, {m.title}") for m in rivals for name in compared.groups]
    else:
        several = compared.groups if len(compared.models) > 1 else []
        titles = {model.label: model.title for model in study.models}
        ghosts = [m for m in study.view.pinned.models if m.label not in titles] if study.view.pinned else []
        titles |= {model.label + PINNED: f"{model.title}, pinned" for model in ghosts}
        named = [(name, label, title) for name in several for label, title in titles.items()]
    signals = [signal_of(panel.key, study.paradigm) for panel in figure.panels if panel.key in COMPARED]
    return [{"group": name, "model": label, "signal": s, "text": text} for s in signals for name, label, text in named]


def _head(screen: Screen, panel: Panel, span: Span, first_inner: bool) -> html.Div:
    """The line above a panel."""
    marks = [mark for mark in panel.marks if mark.label and span[0] < (mark.end or mark.start) and mark.start < span[1]]
    if marks:
        return _marked(marks[0], span)
    note = html.Span(panel.note, className="note", title=panel.note) if panel.note and not _crowds(panel) else None
    whose = _whose(screen) if first_inner else None
    own = _own_posteriors(screen) if panel.note == WATCHED else ()
    return html.Div([whose, note, *own], className="head")


def _marked(mark: Mark, span: Span) -> html.Div:
    start, end = (min(max((at - span[0]) / (span[1] - span[0]), 0), 1) for at in (mark.start, mark.end or mark.start))
    side, near = ("Left", start + end) if start + end < 1 else ("Right", 2 - start - end)
    label = html.Span(mark.label, style={f"margin{side}": f"max({near / 2:.1%} - {len(mark.label) / 4}em, 0em)"})
    return html.Div(label, className="head" if side == "Left" else "head reversed")


def _whose(screen: Screen) -> html.Span | None:
    study, group = screen.study, screen.study.selected_group
    if not group or not group.steps:
        return None
    title = study.selected_model.title
    colour = pen_of(Compared(study).curve(group.name, study.selected_model.label), screen.look().theme).colour
    words: list[Any] = ["Inside ", html.B(title), *([" in ", html.B(group.name)] if len(study.groups) > 1 else [])]
    return html.Span(words, className="whose", style={"--hue": colour}, title=f"{title} in {group.name}")


def _own_posteriors(screen: Screen) -> Iterator[Any]:
    for model in screen.study.models:
        if any(signal.panel == "posterior" for signal in model.learner.signals):
            gesture = do(set_value, place=["view", "model"], value=model.label)
            tip = f"Show the contexts that {model.title} infers itself"
            yield button(f"{model.title}’s own", gesture, tip, name="own-posterior")


def _band_name(room: Room) -> html.Div:
    """The style sheet turns a name upright, or hides it, if its room is too small for it."""
    edges = {"left": room.left, "right": 1 - room.right, "bottom": room.bottom, "top": 1 - room.top}
    style = {side: f"{share:.1%}" for side, share in edges.items()} | {"--letters": len(room.label)}
    return html.Div([html.Span(room.label), html.Span(room.label, className="upright")], className="room", style=style)
