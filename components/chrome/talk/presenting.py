"""Giving a talk: the lab-meeting view's bar, and the steps from scene to scene."""

from dataclasses import replace
from typing import Any

from reachlab.components import html
from reachlab.components.runtime import scene_values
from reachlab.components.runtime.gestures import do, gesture, on, set_value
from reachlab.components.runtime.history import is_edit
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.states import PageState
from reachlab.components.widgets.controls import attributes, button, icon_button
from reachlab.models.study.edits.places import put
from reachlab.models.study.edits.scenes import at_scene, scenes_on_screen
from reachlab.models.study.study import Scene


class _Talk(PageState, name="talk", belongs_to="tab"):
    answered: bool = False
    """Whether the scene's question has its answer on screen."""
    editing: int | None = None
    """The scene that was chosen in the strip when the talk began."""


@gesture
def toggle_presenting(session: Session, to: bool | None = None, from_start: bool = False) -> Session:
    """Leaving brings back the work that was on screen when the talk began."""
    presenting = not session.presenting if to is None else to
    if presenting == session.presenting:
        return session
    editing = session.scene if presenting else session.state(_Talk).editing
    if session.own and not presenting:
        kept = (
            {"notice": "Your own work is back. What you changed in the talk is under File."} if session.edited else {}
        )
        session = session.with_own_work().with_effect(undoable=False, **kept)
    session, shown = replace(session, presenting=presenting, dialog=None, selection=[]), scene_on_screen(session)
    if not presenting:
        return replace(session.without_state(_Talk), scene=editing if shown is None else shown)
    session = replace(session.with_state(_Talk, answered=False, editing=editing), scene=shown)
    return show_scene(session, 0) if from_start and session.study.scenes and shown != 0 else session


def sparing_own_work(before: Session, after: Session) -> Session:
    """The first edit in a talk is made on a copy. The choice of sliders prepares a talk, and so stays."""
    if not (before.presenting and after.presenting) or before.own or before.work != after.work:
        return after
    prepared = put(before.study, ("view", "at_hand"), after.study.view.at_hand)
    return (
        after.as_copy_of(before) if after.work_states != before.work_states or is_edit(prepared, after.study) else after
    )


@gesture
def show_scene(session: Session, index: int, answered: bool = False) -> Session:
    """A scene is opened as a copy, so neither it nor the work that it covers is changed."""
    study = session.study
    shown = replace(session.opened(at_scene(study, index), study.scenes[index].title), scene=index, dialog=None)
    shown = scene_values.restored(shown, study.scenes[index])
    if not session.presenting and shown.work_states != session.work_states and scene_on_screen(session) is None:
        shown = shown.with_effect(displaced=replace(session.apart_from_talk(), edited=True))
    shown = shown.with_state(_Talk, answered=answered)
    if not session.presenting:
        shown = shown.with_effect(focus=f"scene-{index}")
    if scene_values.lacking(shown, study.scenes[index]):
        shown = shown.with_notice(scene_values.ELSEWHERE)
    if session.own and session.edited:
        return shown.with_notice("Your scenes and work stay as they were; Ctrl+Z brings your changes back.")
    return shown.with_effect(undoable=False) if session.own else shown


@gesture
def step_scene(session: Session, by: int) -> Session:
    """A question and its answer are a step each."""
    scenes, at = session.study.scenes, current_scene(session)
    if at is not None and scenes[at].answer and session.state(_Talk).answered != (by > 0):
        return session.with_state(_Talk, answered=by > 0)
    index = 0 if at is None else at + by
    return show_scene(session, index, answered=by < 0 and at is not None) if 0 <= index < len(scenes) else session


def current_scene(session: Session) -> int | None:
    """The scene that was last shown or kept, whatever has been changed since."""
    return session.scene if session.scene is not None and session.scene < len(session.study.scenes) else None


def scene_on_screen(session: Session) -> int | None:
    """The scene that the screen shows unchanged, if any."""
    key, scenes = scene_values.kept(session)[0], session.study.scenes
    shown = [index for index in scenes_on_screen(session.study) if scenes[index].page_values in (key, None)]
    return session.scene if session.scene in shown else next(iter(shown), None)


def present_buttons(with_scenes: bool) -> list[Any]:
    """For the header."""
    start, here = do(toggle_presenting, from_start=True), do(toggle_presenting)
    if not with_scenes:
        return [button("Present", here, "The lab-meeting view (P)", kind="primary", name="present")]
    return [
        button(["Present", html.Span(" from start")], start, "From scene 1 (P)", kind="primary", name="present"),
        button("This screen", here, "Present what is on screen (Shift+P)", name="present-screen"),
    ]


def bar(screen: Screen) -> list[Any]:
    session, scenes, dark = screen.session, screen.study.scenes, screen.study.view.dark
    if not session.presenting:
        keys = {"p": do(toggle_presenting, from_start=True), "Shift+p": do(toggle_presenting)}
        return [html.Div(**on(anywhere=keys))]
    index = current_scene(session)
    title = (screen.study.name or "reachlab") if index is None else scenes[index].title
    return [
        *heading(title, index, len(scenes)),
        html.Div(hidden=True, **on(anywhere=dict.fromkeys(("p", "Escape"), do(toggle_presenting, to=False)))),
        button("Light" if dark else "Dark", do(set_value, place=["view", "dark"], value=not dark), name="dark"),
        button("Leave", do(toggle_presenting), "Back to the full page (Esc)", name="leave"),
        *(() if index is None else under_heading(scenes[index], session.state(_Talk).answered)),
    ]


def heading(title: str, index: int | None, count: int) -> list[Any]:
    """The title, and where there are scenes the buttons and the keys that go from one to another."""
    if not count:
        return [html.H1(title)]
    back, onward = do(step_scene, by=-1), do(step_scene, by=1)
    keys = {"ArrowLeft": back, "PageUp": back, "ArrowRight": onward, "PageDown": onward}
    keys |= {"Home": do(show_scene, index=0), "End": do(show_scene, index=count - 1)}
    place = f"{'–' if index is None else index + 1} / {count}"
    return [
        html.H1(title, **on(clicker=keys)),
        icon_button("left", "Previous scene (←)", back, name="previous-scene"),
        html.Button(place, className="quiet count", title="All the scenes (O)", **attributes("overview")),
        icon_button("right", "Next scene (→)", onward, name="next-scene"),
    ]


def under_heading(scene: Scene, answered: bool = False) -> list[Any]:
    """The scene's line, or its question and answer, and the mark by which talk.css widens its plots."""
    words: list[Any] = [html.P(scene.text, **attributes("scene-text"))]
    if scene.answer:
        words += [
            html.P(scene.answer, className="answer", **attributes("scene-answer")),
            button("Show the answer", do(step_scene, by=1), "Or step on (→)", name="show-answer"),
        ]
    return [
        html.Div(words, className="words", **on(answered=answered)) if scene.text or scene.answer else None,
        html.Div(hidden=True, className="wide") if scene.wide else None,
    ]
