"""A talk as a file. The page, the command line and Python all come through here."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import TypeVar

from reachlab.components.chrome.reports import study_report
from reachlab.components.chrome.talk import web_page
from reachlab.components.chrome.talk.presenting import under_heading
from reachlab.components.chrome.talk.recording import RecordedScene, Slide
from reachlab.components.export import grid
from reachlab.components.export.caption import caption
from reachlab.components.figures.description import Figure
from reachlab.components.pages.plan.state import Pilot
from reachlab.components.runtime import file_store, jobs, scene_values, solver
from reachlab.components.runtime.naming import title_of
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session, new_key
from reachlab.components.runtime.states import EXAMPLE, KeptByScenes, Upload
from reachlab.models.errors import InputError
from reachlab.models.outputs import Destination
from reachlab.models.presets.loading import load
from reachlab.models.progress import Progress, part_of, unreported
from reachlab.models.study import embedding
from reachlab.models.study.edits.places import changed, put
from reachlab.models.study.edits.scenes import at_scene
from reachlab.models.study.export_view import AUTHORS_CHOICES
from reachlab.models.study.looks import hues_of, to_store
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Scene, ShownExperiment, Study
from reachlab.models.study.values import model_in

SUFFIXES = (".html", ".pdf")
MAX_STEPS = 3_000_000
"""Of all the scenes together, counting each learner, and each run of one that samples."""
MAX_BYTES = 50_000_000
SLIDER_SECONDS, SLIDER_BYTES = 60, 9_500_000
"""Sliders get values until they have taken this much CPU time in all, or the whole file is this large."""

Part = TypeVar("Part", bound=ShownExperiment)
_HTML_PARTS = 5
"""Of a web page's progress. The scenes are the first, and their sliders the rest."""
_NO_DATA = "This scene needs data, which was left out of this file."


@dataclass(frozen=True)
class _Scene:
    title: str
    session: Session
    missing: str = ""
    """Why it cannot be shown."""
    kept: Scene | None = None
    """None is a screen that was never kept as a scene."""


def talk(source: Study | str | Path, path: str | Path) -> None:
    """Write the scenes of a study, a preset or a file as one offline page (.html), or as slides (.pdf).

    A study without scenes is a talk of one. Hidden groups that no scene shows are left out.
    """
    destination = Destination.checked(path, SUFFIXES, () if isinstance(source, Study) else [source])
    destination.write(content_of(Session.of(source if isinstance(source, Study) else load(source)), destination.ending))


def content_of(session: Session, suffix: str, data: bool = False, report: Progress = unreported) -> bytes:
    """The talk of a session's study. Only with `data` does it show what the user has uploaded."""
    study = without_hidden_groups(session.study)
    embedding.metadata_of(study, ".pdf")  # which refuses a study that no file can hold
    with _own_tab() as tab:
        scenes = list(_scenes(replace(session, study=study, tab=tab), data))
        _refuse_too_long([scene.session.study for scene in scenes])
        title = study.name or scenes[0].title
        if suffix == ".html":
            return _page(title, scenes, study, report).encode()
        from reachlab.components.chrome.talk import pdf

        reports = (partial(report, index / len(scenes)) for index in range(len(scenes)))
        pages = (
            (scene.title, *(("", scene.missing) if scene.missing else pdf.printed(scene.session, waiting)))
            for scene, waiting in zip(scenes, reports, strict=True)
        )
        return pdf.document(title, pages, len(scenes), study)


def figure_page(figure: Figure) -> str:
    """A talk of one figure. One that is all that its page draws gets that page's lanes, playback and sliders."""
    study, words = figure.study, caption(figure, on_paper=False)
    with _own_tab() as tab:
        scene = _Scene(figure.title, _presenting(replace(Session.of(study), tab=tab), study))
        if _is_on_its_page(figure):
            if study.view.page == "workbench":  # which has the screen's panels
                words = caption(study_report(put(study, ["view", "result_panels"], ()), solver.whole).figure(), False)
            return _page(figure.title, [scene], study, unreported, words)
    alone = RecordedScene.of_content(web_page.figure_alone(Screen(scene.session), figure))
    return web_page.page(figure.title, [alone.slide(web_page.bar(figure.title, 0, 1, [], False, words))], study)


def step_at(study: Study, suffix: str, share: float) -> str:
    """In words, what `content_of` is at when it has reported this share of its work."""
    index = int(share * len(study.scenes) * (_HTML_PARTS if suffix == ".html" else 1) + 1e-9)
    if index >= len(study.scenes):
        return "Computing the sliders" if study.scenes else "Drawing the screen"
    return f"Scene {index + 1} of {len(study.scenes)}: {study.scenes[index].title}"


def uploads_in(session: Session) -> list[Upload]:
    """The user's data files that the talk would show."""
    found = (scene.session.upload for scene in _scenes(session, data=True))
    return list({each.key: each for each in found if each}.values())


def require(upload: Upload) -> None:
    """Has the browser send this file again, if the server has let go of it."""
    if upload.key != EXAMPLE:
        file_store.read(upload.key)


def _scenes(session: Session, data: bool) -> Iterator[_Scene]:
    study = session.study
    if not study.scenes:
        yield _scene(title_of(session), _presenting(session, study), data)
    for index, scene in enumerate(study.scenes):
        shown = _presenting(scene_values.restored(session, scene), at_scene(study, index))
        lacking = scene.view.page == "fit" and scene_values.lacking(session, scene)
        found = _Scene(scene.title, shown, scene_values.ELSEWHERE) if lacking else _scene(scene.title, shown, data)
        yield replace(found, kept=scene)


def _scene(title: str, session: Session, data: bool) -> _Scene:
    page, upload = session.study.view.page, session.upload
    of_data = page == "fit"
    if page == "plan":  # whose answer rests on the data that is open, unless it was told not to
        of_data = bool(upload) and not session.state(Pilot).unused
    if upload and data and (of_data or (page == "workbench" and upload.overlaid)):
        return _Scene(title, session)
    return _Scene(title, session.without_states_of("data"), _NO_DATA if of_data else "")


def _presenting(session: Session, study: Study) -> Session:
    """Ids go by position, so that the same study gives the same file."""
    ids = [[f"{row}-{at}" for at in range(len(group.sequence) + 1)] for row, group in enumerate(study.groups)]
    shown = Session(changed(study, scenes=()), ids, session.tab, "talk", presenting=True)
    return replace(shown, states=session.without_state(KeptByScenes).states)


@contextmanager
def _own_tab() -> Iterator[str]:
    """A name for the talk's background work, which ends with it and leaves that of the page alone."""
    tab = new_key()
    try:
        yield tab
    finally:
        for held in (jobs.SLOTS, solver.RUNS):
            held.release(tab, kept=())


def _refuse_too_long(studies: list[Study]) -> None:
    """Scenes share the runs of a learner that samples, so those count once."""
    steps: dict[object, int] = {}
    for number, study in enumerate(each for each in studies if each.view.page == "workbench"):
        for group, shared in product(study.visible_groups, study.models):
            model = model_in(group, shared)
            runs = int(model.parameters["runs"] or 1) if model.learner.samples else 1
            same = (group.sequence, model.model_dump_json(), study.seed)
            steps[same if model.learner.samples else (number, group.name, model.label)] = group.steps * runs
    if (total := sum(steps.values())) > MAX_STEPS:
        raise InputError(
            f"these scenes simulate {total:,} steps, and a talk has room for {MAX_STEPS:,}; "
            "hide some groups, lower the runs of a learner that samples, or send it in parts"
        )


def _page(title: str, scenes: list[_Scene], study: Study, report: Progress, words: str = "") -> str:
    recordings, size = [], web_page.SHELL_BYTES
    for index, scene in enumerate(scenes):
        (waiting := partial(part_of(report, 0, _HTML_PARTS), index / len(scenes)))()
        recording = (
            RecordedScene.of_content(web_page.note(scene.missing))
            if scene.missing
            else RecordedScene.of_page(scene.session, waiting)
        )
        recordings.append(recording)
        if (size := size + recording.kept.size) > MAX_BYTES:
            raise InputError(f"the talk passes {MAX_BYTES // 10**6} MB at scene {index + 1}; send it in parts")

    # Each slider gets an equal share of what those before it have left.
    sliders = [(recording, slider) for recording in recordings for slider in recording.sliders]
    deadline = time.process_time() + SLIDER_SECONDS
    for index, (recording, slider) in enumerate(sliders):
        left, waiting = (
            len(sliders) - index,
            partial(report, (1 + (_HTML_PARTS - 1) * index / len(sliders)) / _HTML_PARTS),
        )
        size += recording.record(slider, (deadline - time.process_time()) / left, (SLIDER_BYTES - size) / left, waiting)

    def slide(index: int, scene: _Scene, recording: RecordedScene) -> Slide:
        plays = scene.session.study.view.page == "workbench"
        bar = web_page.bar(scene.title, index, len(scenes), recording.sliders, plays, words)
        if not (kept := scene.kept):
            return recording.slide(bar)
        return replace(recording.slide([*bar, *under_heading(kept)]), asks=bool(kept.answer))

    return web_page.page(title, list(map(slide, range(len(scenes)), scenes, recordings)), study)


def _is_on_its_page(figure: Figure) -> bool:
    """Whether the page of the figure's study draws just this figure: no data besides, and no panel less."""
    study = figure.study
    if study.view.page not in ("workbench", "reach") or any(getattr(study.view.export, key) for key in AUTHORS_CHOICES):
        return False
    remade = study_report(study, solver.whole).figure()
    drawn, made = (
        [(p.key, [s.label for s in p.series]) for p in each] for each in (grid.printed_panels(figure), remade.panels)
    )
    return drawn == made


def without_hidden_groups(study: Study) -> Study:
    """The study as it is sent. A hidden group stays only where a scene shows that very group, under that name."""
    shown = [group for scene in study.scenes for group in scene.visible_groups]
    return changed(_keeping(study, shown), scenes=[_keeping(scene, shown) for scene in study.scenes])


def _keeping(part: Part, shown: Sequence[Group]) -> Part:
    """Without its other hidden groups, their ghosts and their names. The rest keep their colours."""
    view = part.view

    def kept(groups: Sequence[Group]) -> list[Group]:
        return [group for group in groups if group.name not in view.hidden_groups or group in shown]

    pinned = view.pinned and changed(view.pinned, groups=kept(view.pinned.groups))
    less = changed(part, groups=kept(part.groups), view=changed(view, pinned=pinned))
    names = list(hues_of(less))
    if not view.hidden_groups or (less == part and set(view.hidden_groups) <= set(names)):
        return part
    unnamed = changed(
        less.view,
        group=view.group if view.group in names else None,
        hidden_groups=[name for name in view.hidden_groups if name in names],
        hues=to_store(hues_of(part), names),
        plan=changed(view.plan, groups=[name for name in view.plan.groups if name in names]),
    )
    return changed(less, view=unnamed)
