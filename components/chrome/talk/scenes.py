"""The strip in which the scenes of a talk are made, worded and put in order."""

from dataclasses import replace
from typing import Any

from reachlab.components import html
from reachlab.components.chrome.talk.presenting import current_scene, scene_on_screen, show_scene
from reachlab.components.chrome.talk.send_dialog import show_send_dialog
from reachlab.components.chrome.talk.thumbnails import overview, tile
from reachlab.components.figures.palette import LIGHT
from reachlab.components.runtime import scene_values
from reachlab.components.runtime.documents import AskedPreset, open_preset, show_dialog
from reachlab.components.runtime.gestures import Gesture, do, gesture, set_value
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.states import PageState
from reachlab.components.widgets.controls import button, checkbox, icon, icon_button, text_box
from reachlab.components.widgets.frames import note, row
from reachlab.models.presets import PRESETS
from reachlab.models.study.edits.places import unused_name
from reachlab.models.study.edits.scenes import moved_scene, updated_scene, with_scene


class _Strip(PageState, name="scene strip", belongs_to="tab"):
    """It is open wherever there are scenes, until it is closed."""

    asked_for: bool = False
    closed_in: str = ""
    """The work in which it was closed."""


@gesture
def show_strip(session: Session, value: bool = True) -> Session:
    return session.with_state(_Strip, asked_for=value, closed_in="" if value else session.work)


@gesture
def keep_scene(session: Session, index: int | None = None) -> Session:
    """Adds what is on screen, or puts it in the scene at `index`."""
    scenes = session.study.scenes
    key, kept = scene_values.kept(session)
    if index is None:
        title = unused_name("Scene", (scene.title for scene in scenes), len(scenes) + 1)
        study = with_scene(session.study, title, page_values=key)
        return replace(kept.with_study(study), scene=len(scenes))
    study = updated_scene(session.study, index, page_values=key)
    kept = replace(kept.with_study(study), scene=index).pruned()
    return kept if study == session.study else kept.removed(f"what “{scenes[index].title}” showed before")


@gesture
def move_scene(session: Session, index: int, to: int | None = None) -> Session:
    """Without `to`, the scene is removed. The one that was chosen stays so."""
    scenes, chosen = session.study.scenes, current_scene(session)
    study = moved_scene(session.study, index, to)
    order = [at for at in range(len(scenes)) if at != index]
    if to is not None:
        order.insert(max(to, 0), index)
    moved = replace(session.with_study(study), scene=order.index(chosen) if chosen in order else None).pruned()
    if to is None:
        return show_strip(moved).removed(f"the scene “{scenes[index].title}”")
    return moved.with_effect(focus=f"scene-{order.index(index)}")


def strip(screen: Screen) -> list[Any] | None:
    """In a talk it is the overview."""
    session, scenes, state = screen.session, screen.study.scenes, screen.session.state(_Strip)
    if session.presenting:
        return overview(scenes, current_scene(session), screen.look().theme)
    if not (state.asked_for or (scenes and state.closed_in != session.work)):
        return None
    chosen = current_scene(session)
    chosen = scene_on_screen(session) if chosen is None else chosen
    tiles = [tile(scene, index, chosen, LIGHT, **_ordering(index, len(scenes))) for index, scene in enumerate(scenes)]
    about = "A scene keeps what is on screen, on any page. Add a few, and present them or send them as one file."
    tools = [
        button([icon("plus"), "Scene"], do(keep_scene), "Add what is on screen as a scene", name="add-scene"),
        button("Send…", do(show_send_dialog), "As one file", kind="quiet", name="send-scenes") if tiles else None,
        icon_button("close", "Close; File → Scenes opens it again", do(show_strip, value=False), name="close-scenes"),
    ]  # fmt: skip
    hint = row(note("Click a scene to show it and write its words. Drag it to move it.")) if tiles else None
    return [
        html.Div(tiles or note(about), className="tiles"),
        html.Div(tools, className="adding"),
        hint if chosen is None else _editor(session, chosen),
    ]


def _ordering(index: int, count: int) -> dict[str, Any]:
    """A scene that is dropped on another takes its place."""
    move, keys = do(move_scene, index=index), {"Delete": do(move_scene, index=index)}
    for key, to in (("ArrowLeft", index - 1), ("ArrowRight", index + 1), ("Home", 0), ("End", count - 1)):
        if 0 <= to < count and to != index:
            keys |= {key: do(show_scene, index=to), f"Ctrl+{key}": move | {"to": to}}
    return {"keys": keys, "drag": {"kind": "scene", "gesture": move}, "drop": {"scene": {"to": index}}}


def _editor(session: Session, index: int) -> html.Div:
    scene = session.study.scenes[index]

    def setting(field: str) -> Gesture:
        return do(set_value, place=["scenes", index, field])

    def box(field: str, label: str) -> Any:
        return text_box(getattr(scene, field), setting(field), label, placeholder=label, name=f"scene-{field}")

    wide = checkbox("Plots only", scene.wide, setting("wide"), "Leave the readout off this slide", "scene-wide")
    return row(
        box("title", "Title"),
        box("text", "A line of text, or a question"),
        box("answer", "Its answer, shown at the next click"),
        wide if scene.view.page == "workbench" else None,
        button("Update", do(keep_scene, index=index), "Put what is on screen in this scene", name="update-scene"),
        icon_button("trash", "Remove this scene", do(move_scene, index=index), name="remove-scene"),
    )


def add_or_replace_dialog(screen: Screen) -> list[Any]:
    preset, count = PRESETS[screen.session.state(AskedPreset).name], len(screen.study.scenes)
    yours = "one scene" if count == 1 else f"{count} scenes"
    choose = do(open_preset, name=preset.name)
    return [
        html.P(f"“{preset.title}” is a talk, and your study has {yours} already."),
        html.P("If you replace it, your study stays under File, and one Undo away.", className="quiet"),
        row(
            button("Add its scenes to mine", choose | {"scenes": "add"}, kind="primary", name="add-scenes"),
            button("Replace my study", choose | {"scenes": "replace"}, name="replace-scenes"),
            button("Cancel", do(show_dialog), kind="quiet"),
        ),
    ]
