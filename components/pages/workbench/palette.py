"""What can be dragged in, which the study's paradigm decides."""

from typing import Any

from reachlab.components import html
from reachlab.components.pages.workbench import editing
from reachlab.components.pages.workbench.study_settings import study_settings
from reachlab.components.runtime.gestures import Gesture, do, on
from reachlab.components.runtime.page import Screen
from reachlab.components.widgets.controls import attributes, icon
from reachlab.models.paradigms import Paradigm

_BLOCKS = {
    "rotation": {
        "wrist": ("Wrist", "A block of reaches with the wrist alone"),
        "arm": ("Arm", "A block of reaches with the whole arm"),
        "washout": ("Washout", "A block without rotation"),
    },
    "force_field": {
        "perturbed": ("Field", "A block of reaches in the force field"),
        "washout": ("Null", "A block of reaches without a field"),
        "channel": ("Channel", "A block of channel trials, which allow no error and measure the adaptation index"),
    },
    "own": {
        "perturbed": ("Perturbation", "A block with the usual perturbation"),
        "washout": ("Washout", "A block without a perturbation"),
    },
}
_BREAKS = {"day": ("Day", "A break until the next day"), "rest": ("Rest", "A few minutes without a trial")}
_FEEDBACK = {
    "rotation": {
        "flashes": ("Flash", "The cursor shows only briefly along the reach"),
        "none": ("None", "The cursor is hidden"),
        "clamp": ("Clamp", "The cursor misses by a fixed angle, whatever the hand does"),
    },
    "force_field": {},
    "own": {"none": ("None", "No error is shown"), "clamp": ("Clamp", "The error is fixed, whatever is done")},
}
DROPPED_FEEDBACK = tuple(_FEEDBACK["rotation"])
"""The kinds of feedback that have a chip in some paradigm."""


def palette(screen: Screen) -> list[Any]:
    kind = screen.study.paradigm.kind
    parts: list[Any] = [html.Span("Drag in", className="caption")]
    for key, texts in (_BLOCKS[kind] | _BREAKS).items():
        parts.append(_chip(key, texts, "item", do(editing.add_item, kind=key)))
    parts += [html.Span("Feedback", className="caption")] if _FEEDBACK[kind] else []
    for key, texts in _FEEDBACK[kind].items():
        parts.append(_chip(key, texts, key, do(editing.set_feedback, value=key, another=key == "flashes")))
    return [*parts, study_settings(screen.study)]


def feedbacks_in(paradigm: Paradigm, *used: str) -> dict[str, str]:
    """The kinds of feedback to offer, with their labels: the paradigm's own, and any other that is `used`."""
    if paradigm.is_force_field:
        own = {"full": "Free", "channel": "Channel"}
    else:
        own = {"full": "Full"} | {key: label for key, (label, _) in _FEEDBACK[paradigm.kind].items()}
    return own | {key: key.capitalize() for key in used if key not in own}


def first_blocks(paradigm: Paradigm) -> str:
    """What an empty lane asks for, such as "a wrist or arm block"."""
    return {"rotation": "a wrist or arm block", "force_field": "a field or null block", "own": "a block"}[paradigm.kind]


def _chip(key: str, texts: tuple[str, str], kind: str, gesture: Gesture) -> html.Button:
    label, meaning = texts
    tip = f"{meaning}. Drag it {'into a lane' if kind == 'item' else 'onto a block or a name'}, or click."
    extra = on(click=gesture, drag={"kind": kind, "gesture": gesture}) | attributes(f"palette-{label.lower()}")
    return html.Button([icon(key), label], className=f"chip {key}", title=tip, **extra)
