"""The row above the lanes: what can be dragged in, and the study's paradigm, trials in a step and seed."""

from typing import Any

from reachlab.components import html
from reachlab.components.pages.workbench import editing
from reachlab.components.pages.workbench.fields import Scrubbing, number
from reachlab.components.runtime.gestures import Gesture, do, gesture, on, set_value
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.states import PageState
from reachlab.components.widgets.controls import attributes, choice, icon, menu, text_box
from reachlab.components.widgets.frames import labelled, note, row
from reachlab.models.errors import explained
from reachlab.models.paradigms import BUILT_IN, Paradigm, paradigm_of
from reachlab.models.study.edits.paradigms import in_paradigm
from reachlab.models.study.study import Study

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
_KINDS = {kind: paradigm.name for kind, paradigm in BUILT_IN.items()} | {"own": "Your own"}
_ABOUT = {
    "rotation": "The cursor is turned about the start, and the hand angle is measured in degrees.",
    "force_field": "A robot pushes the hand. The trained field is 1, and channel trials measure the adaptation index.",
    "own": "The learners’ defaults and ranges follow the usual size, as they follow 30° in a rotation.",
}
_OWN = {
    "name": ("Name", "What the paradigm is called, such as Saccades"),
    "measure": ("Measure", "What is recorded on a trial, such as gain change"),
    "unit": ("Unit", "Of the measure and the perturbation, such as % or mm; it may be empty"),
    "size": ("Usual size", "A usual perturbation, in that unit. Changing it rescales the whole study"),
}


def palette(screen: Screen) -> list[Any]:
    kind = screen.study.paradigm.kind
    parts: list[Any] = [html.Span("Drag in", className="caption")]
    for key, texts in (_BLOCKS[kind] | _BREAKS).items():
        parts.append(_chip(key, texts, "item", do(editing.add_item, kind=key)))
    parts += [html.Span("Feedback", className="caption")] if _FEEDBACK[kind] else []
    for key, texts in _FEEDBACK[kind].items():
        parts.append(_chip(key, texts, key, do(editing.set_feedback, value=key, another=key == "flashes")))
    return [*parts, _study_settings(screen.study)]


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


class _OwnParadigm(PageState, name="own paradigm", belongs_to="tab"):
    document: dict[str, Any] | None = None
    """The user's own paradigm, while another is chosen."""


@gesture
def choose_paradigm(session: Session, value: str) -> Session:
    now = session.study.paradigm
    if value == now.kind:
        return session
    if now.kind == "own":
        session = session.with_state(_OwnParadigm, document=now.document)
    return _converted(
        session, (session.state(_OwnParadigm).document or {"size": now.size}) if value == "own" else value
    )


@gesture
def define_paradigm(session: Session, key: str, value: str) -> Session:
    own = session.study.paradigm.document
    return _converted(session, own | {key: value}) if isinstance(own, dict) else session


def _converted(session: Session, given: Any) -> Session:
    with explained("paradigm"):
        old, new = session.study.paradigm, paradigm_of(given)
    study, notes = in_paradigm(session.study, new)
    if old.size != new.size and any(group.steps for group in study.groups):
        notes.insert(0, f"Rescaled the study: {old.stated(old.size)} is now {new.stated(new.size)}.")
    session = session.with_study(study)
    return session.with_effect(notice=" ".join(notes), offer_undo=True) if notes else session


def _study_settings(study: Study) -> html.Details:
    paradigm = study.paradigm
    per_step = number(
        "Trials per step",
        study.trials_per_step,
        do(set_value, place=["trials_per_step"]),
        "Trials in one step; it names the axis, and converts no rates",
        Scrubbing(1, 100),
        name="trials-per-step",
        also="palette",
    )
    seed = text_box(study.seed, do(set_value, place=["seed"]), "Seed of the study's noise", name="study-seed")
    content = [
        choice(_KINDS, paradigm.kind, do(choose_paradigm), "Paradigm", "paradigm"),
        html.Div(_own_fields(paradigm), className="own") if paradigm.kind == "own" else None,
        note(_ABOUT[paradigm.kind]),
        row(per_step, labelled("Seed", seed)),
    ]
    tip = "The study’s paradigm and unit, its trials per step, and its seed"
    return menu(html.Span(paradigm.name), html.Div(content, className="study-settings stays-open"), "paradigm", tip)


def _own_fields(paradigm: Paradigm) -> list[Any]:
    return [
        labelled(label, text_box(getattr(paradigm, key), do(define_paradigm, key=key), tip, name=f"paradigm-{key}"))
        for key, (label, tip) in _OWN.items()
    ]
