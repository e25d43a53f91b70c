"""Making the scenes of a talk, and putting them in order."""

from dataclasses import replace
from typing import Any

from reachlab.components import html
from reachlab.components.chrome.talk.presenting import show_scene
from reachlab.components.chrome.talk.send_dialog import show_send_dialog
from reachlab.components.runtime import scene_values
from reachlab.components.runtime.documents import AskedPreset, open_preset, show_dialog
from reachlab.components.runtime.gestures import do, gesture, set_value
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.controls import button, icon_button, text_box
from reachlab.components.widgets.frames import row
from reachlab.models.presets import PRESETS
from reachlab.models.study.edits.places import unused_name
from reachlab.models.study.edits.scenes import moved_scene, with_scene


@gesture
def keep_scene(session: Session, index: int | None = None, scrolled_to: int | None = None) -> Session:
    """The browser fills in `scrolled_to`."""
    scenes = session.study.scenes
    untitled = unused_name("Scene", (scene.title for scene in scenes), len(scenes) + 1)
    key, kept = scene_values.kept(session)
    title = untitled if index is None else scenes[index].title
    study = with_scene(session.study, title, index, page_values=key, scrolled_to=scrolled_to)
    kept = replace(kept.with_study(study), scene=len(scenes) if index is None else index).pruned()
    if index is None or study == session.study:
        return kept
    return kept.removed(f"what “{scenes[index].title}” showed before")


@gesture
def move_scene(session: Session, index: int, to: int | None = None) -> Session:
    """Without `to`, the scene is removed."""
    moved = replace(session.with_study(moved_scene(session.study, index, to)), scene=None).pruned()
    return moved.removed(f"the scene “{session.study.scenes[index].title}”") if to is None else moved


def scenes_dialog(screen: Screen) -> list[Any]:
    rows = [
        html.Li(
            [
                text_box(scene.title, do(set_value, place=["scenes", index, "title"]), f"Title of scene {index + 1}"),
                button("Show", do(show_scene, index=index)),
                button("Replace", do(keep_scene, index=index), "Replace it with what is on screen"),
                icon_button("up", "Move earlier", do(move_scene, index=index, to=index - 1)),
                icon_button("down", "Move later", do(move_scene, index=index, to=index + 1)),
                icon_button("trash", "Remove the scene", do(move_scene, index=index)),
            ],
            className="row",
        )
        for index, scene in enumerate(screen.study.scenes)
    ]
    about = "A scene keeps the study and the view as they are now. In Present, the arrow keys or a clicker step on."
    return [
        html.P(about, className="quiet"),
        html.Ol(rows, className="scenes"),
        row(
            button("Add what is on screen", do(keep_scene), kind="primary", name="add-scene"),
            button("Send as a talk…", do(show_send_dialog), name="send-scenes") if rows else None,
        ),
    ]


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
