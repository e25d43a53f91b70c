"""Edits to a study's scenes, each a pure function from one study to the next."""

from reachlab.models.errors import explained
from reachlab.models.study.edits.places import changed, get
from reachlab.models.study.study import Scene, Study


def with_scene(study: Study, title: str, replacing: int | None = None) -> Study:
    """Keep what is on screen as a scene: the last, or in another's place."""
    scenes = list(study.scenes)
    index = len(scenes) if replacing is None else replacing
    with explained("scenes", index):
        scenes[index : index + 1] = [Scene(title=title, view=study.view, **study.essentials)]
    return changed(study, scenes=scenes)


def moved_scene(study: Study, index: int, to: int | None) -> Study:
    """`to` None removes it."""
    scene = get(study, ("scenes", index))
    scenes = [*study.scenes[:index], *study.scenes[index + 1 :]]
    if to is not None:
        scenes.insert(max(to, 0), scene)
    return changed(study, scenes=scenes)


def at_scene(study: Study, index: int) -> Study:
    """The study with a scene on screen. Light or dark belongs to the room, so it stays."""
    scene = get(study, ("scenes", index))
    return changed(study, view=changed(scene.view, dark=study.view.dark), **scene.essentials)
