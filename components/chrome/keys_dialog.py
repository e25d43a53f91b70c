"""The list of keys and gestures."""

from typing import Any

from reachlab.components import html
from reachlab.components.runtime.page import Screen

_KEYS = {
    "Building": (
        ("Drag or click a palette item", "add it to a lane, or to the selected block"),
        ("Drag an item or a group's name", "move it; with Alt, copy it; far from the lanes, remove it; Esc cancels"),
        ("Arrow keys; with Ctrl", "go from item to item; move the selection"),
        ("Shift+click, Shift+arrows, Ctrl+A", "select several items, or the whole lane"),
        ("Enter, Esc", "go to the selection's values, and back"),
        ("+ and −, F, R", "lengthen or shorten, flip the sign, repeat"),
        ("D, M, Delete", "duplicate, duplicate mirrored, remove"),
        ("Drag the words beside a number", "change the number"),
        ("Ctrl+V, or drop a CSV", "make a lane from a spreadsheet's cells"),
        ("Ctrl+Z, Ctrl+Shift+Z", "undo, redo"),
    ),
    "Reading a lane": (
        ("Above or below the line", "the perturbation; pale for the wrist, dark for the arm"),
        ("Grey, hatched, stippled", "a hidden cursor, a clamp or a channel, reaches without aiming"),
        ("A bar at the foot, dots on a circle", "a cue, the targets"),
        ("A bar at the top", "a condition of your own that is not 0"),
    ),
    "Plots": (
        ("Click, or ← and →", "place the cursor"),
        ("Drag, or + and −", "zoom; Shift+← and Shift+→ pan; a double click or 0 shows all"),
    ),
    "Your data": (
        ("Drag across the means; with Alt", "name a window of trials; zoom"),
        ("Click a participant, or a dot", "exclude or include them; see whose it is"),
    ),
    "Scenes": (
        ("Drag a scene, or Ctrl+← and Ctrl+→", "move it"),
        ("← and →, Delete", "show its neighbour, remove it"),
    ),
    "Presenting": (
        ("P, Shift+P, Esc", "from the start, from this screen, leave"),
        ("← and →, or a clicker", "previous and next scene, or the answer to a question"),
        ("Home, End, O", "first scene, last scene, an overview of all"),
        ("Space, comma, full stop", "play or pause, one step back, one step on"),
    ),
}


def dialog(_: Screen) -> list[Any]:
    return [
        html.Section([html.H3(title), html.Dl([tag for keys, what in rows for tag in (html.Dt(keys), html.Dd(what))])])
        for title, rows in _KEYS.items()
    ]
