"""The list of keys and gestures."""

from typing import Any

from dash import html

from reachlab.components.runtime.page import Screen

_KEYS = {
    "Building": (
        ("Drag or click a palette item", "add it to a lane, or to the selected block"),
        ("Drag an item", "move it; with Alt, copy it; out of the lanes, remove it; Esc cancels"),
        ("Shift+click, or Shift+Enter", "select several items"),
        ("Arrow keys on an item", "move it along its lane, or to the next lane"),
        ("+ and −", "lengthen or shorten it"),
        ("F, D, Delete", "flip its sign, duplicate it, remove it"),
        ("Ctrl+Z, Ctrl+Shift+Z", "undo, redo"),
    ),
    "Plots": (
        ("Click, or ← and →", "place the cursor"),
        ("Drag, or + and −", "zoom; Shift+← and Shift+→ pan; a double click or 0 shows all"),
    ),
    "Presenting": (
        ("P, Esc", "enter, leave"),
        ("← and →, or a clicker", "previous and next scene"),
        ("Space, comma, full stop", "play or pause, one step back, one step on"),
    ),
}


def dialog(_: Screen) -> list[Any]:
    return [
        html.Section([html.H3(title), html.Dl([tag for keys, what in rows for tag in (html.Dt(keys), html.Dd(what))])])
        for title, rows in _KEYS.items()
    ]
