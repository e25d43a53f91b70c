"""What can be dragged in."""

from typing import Any

from dash import html

from reachlab.components.pages.workbench import editing
from reachlab.components.runtime.gestures import Gesture, do, on
from reachlab.components.widgets.controls import attributes, icon

_ITEMS = {
    "wrist": ("Wrist", "A block of reaches with the wrist alone"),
    "arm": ("Arm", "A block of reaches with the whole arm"),
    "washout": ("Washout", "A block without rotation"),
    "day": ("Day", "A break until the next day"),
    "rest": ("Rest", "A few minutes without reaching"),
}
FEEDBACK = {
    "flashes": ("Flash", "The cursor shows only briefly along the reach"),
    "none": ("None", "The cursor is hidden"),
    "clamp": ("Clamp", "The cursor misses by a fixed angle, whatever the hand does"),
}


def palette() -> html.Div:
    parts: list[Any] = [html.Span("Drag in", className="caption")]
    for key, texts in _ITEMS.items():
        parts.append(_chip(key, texts, "item", do(editing.add_item, kind=key)))
    parts.append(html.Span("Feedback", className="caption"))
    for key, texts in FEEDBACK.items():
        parts.append(_chip(key, texts, key, do(editing.set_feedback, value=key, another=key == "flashes")))
    return html.Div(parts, className="palette")


def _chip(key: str, texts: tuple[str, str], kind: str, gesture: Gesture) -> html.Button:
    label, meaning = texts
    tip = f"{meaning}. Drag it {'into a lane' if kind == 'item' else 'onto a block or a name'}, or click."
    extra = on(click=gesture, drag={"kind": kind, "gesture": gesture}) | attributes(f"palette-{label.lower()}")
    return html.Button([icon(key), label], className=f"chip {key}", title=tip, **extra)
