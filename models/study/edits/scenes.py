"""Edits to a study's scenes, each a pure function from one study to the next."""

from typing import Any

from reachlab.models.errors import explained
from reachlab.models.study.edits.places import changed, get, put
from reachlab.models.study.study import Scene, Study


def with_scene(study: Study, title: str, **besides: Any) -> Study:
    """Keep what is on screen as the last scene."""
    with explained("scenes", len(study.scenes)):
        scene = Scene(title=title, view=study.view, **study.essentials, **besides)
    return changed(study, scenes=(*study.scenes, scene))


def updated_scene(study: Study, index: int, **besides: Any) -> Study:
    """Put what is on screen in a scene, which keeps its words."""
    place = ("scenes", index)
    return put(study, place, changed(get(study, place), view=study.view, **study.essentials, **besides))


def with_scenes_of(study: Study, other: Study) -> Study:
    """The study with another's scenes after its own."""
    return changed(study, scenes=(*study.scenes, *other.scenes))


def moved_scene(study: Study, index: int, to: int | None) -> Study:
    """Move a scene to the position `to`, or remove it if that is None."""
    scene = get(study, ("scenes", index))
    scenes = [*study.scenes[:index], *study.scenes[index + 1 :]]
    if to is not None:
        scenes.insert(max(to, 0), scene)
    return changed(study, scenes=scenes)


def at_scene(study: Study, index: int) -> Study:
    """The study with a scene on screen. Light or dark belongs to the room, so it stays."""
    scene = get(study, ("scenes", index))
    return changed(study, view=changed(scene.view, dark=study.view.dark), **scene.essentials)


def scenes_on_screen(study: Study) -> list[int]:
    """The positions of the scenes that are just what the study shows."""
    return [
        index
        for index, scene in enumerate(study.scenes)
        if scene.essentials == study.essentials and at_scene(study, index) == study
    ]
