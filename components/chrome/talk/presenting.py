"""Giving a talk: the lab-meeting view's bar, and the steps from scene to scene."""

from dataclasses import replace
from typing import Any

from reachlab.components import html
from reachlab.components.runtime import scene_values
from reachlab.components.runtime.gestures import do, gesture, on, set_value
from reachlab.components.runtime.history import is_edit
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.controls import button, icon_button
from reachlab.models.study.edits.places import put
from reachlab.models.study.edits.scenes import at_scene, scenes_on_screen


@gesture
def toggle_presenting(session: Session, to: bool | None = None) -> Session:
    """Leaving brings back the work that was on screen when the talk began."""
    presenting = not session.presenting if to is None else to
    if session.own and not presenting:
        kept = (
            {"notice": "Your own work is back. What you changed in the talk is under File."} if session.edited else {}
        )
        session = session.with_own_work().with_effect(undoable=False, **kept)
    return replace(session, presenting=presenting, dialog=None, selection=[], scene=_scene_on_screen(session))


def sparing_own_work(before: Session, after: Session) -> Session:
    """The first edit in a talk is made on a copy. The choice of sliders prepares a talk, and so stays."""
    if not (before.presenting and after.presenting) or before.own or before.work != after.work:
        return after
    prepared = put(before.study, ("view", "at_hand"), after.study.view.at_hand)
    return (
        after.as_copy_of(before) if after.work_states != before.work_states or is_edit(prepared, after.study) else after
    )


@gesture
def show_scene(session: Session, index: int) -> Session:
    """A scene is opened as a copy, so neither it nor the work that it covers is changed."""
    study = session.study
    shown = replace(session.opened(at_scene(study, index), study.scenes[index].title), scene=index, dialog=None)
    shown = scene_values.restored(shown, study.scenes[index])
    if not session.presenting and shown.work_states != session.work_states and _scene_on_screen(session) is None:
        shown = shown.with_effect(displaced=replace(session.apart_from_talk(), edited=True))
    shown = shown.with_effect(scroll_to=study.scenes[index].scrolled_to or 0)
    if scene_values.lacking(shown, study.scenes[index]):
        shown = shown.with_notice(scene_values.ELSEWHERE)
    if session.own and session.edited:
        return shown.with_notice("Your scenes and work stay as they were; Ctrl+Z brings your changes back.")
    return shown.with_effect(undoable=False) if session.own else shown


@gesture
def step_scene(session: Session, by: int) -> Session:
    index = 0 if session.scene is None else session.scene + by
    return show_scene(session, index) if 0 <= index < len(session.study.scenes) else session


def _scene_on_screen(session: Session) -> int | None:
    """The scene that the screen shows unchanged, if any."""
    key, scenes = scene_values.kept(session)[0], session.study.scenes
    shown = [index for index in scenes_on_screen(session.study) if scenes[index].page_values in (key, None)]
    return session.scene if session.scene in shown else next(iter(shown), None)


def bar(screen: Screen) -> list[Any]:
    if not screen.session.presenting:
        return [html.Div(**on(anywhere={"p": do(toggle_presenting)}))]
    scenes, index, dark = screen.study.scenes, screen.session.scene, screen.study.view.dark
    index = index if index is not None and index < len(scenes) else None
    title = (screen.study.name or "reachlab") if index is None else scenes[index].title
    return [
        *heading(title, index, len(scenes)),
        html.Div(hidden=True, **on(anywhere=dict.fromkeys(("p", "Escape"), do(toggle_presenting, to=False)))),
        button("Light" if dark else "Dark", do(set_value, place=["view", "dark"], value=not dark), name="dark"),
        button("Leave", do(toggle_presenting), "Back to the full page (Esc)", name="leave"),
    ]


def heading(title: str, index: int | None, count: int) -> list[Any]:
    """The title, and where there are scenes the buttons and the keys that step through them."""
    if not count:
        return [html.H1(title)]
    back, onward = do(step_scene, by=-1), do(step_scene, by=1)
    return [
        html.H1(title, **on(clicker={"ArrowLeft": back, "PageUp": back, "ArrowRight": onward, "PageDown": onward})),
        icon_button("left", "Previous scene (←)", back, name="previous-scene"),
        html.Span(f"{'–' if index is None else index + 1} / {count}", className="count"),
        icon_button("right", "Next scene (→)", onward, name="next-scene"),
    ]
