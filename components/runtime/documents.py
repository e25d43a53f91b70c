"""Gestures on the study as a whole: resume, open, name, save and share it."""

from dataclasses import replace
from typing import Any

from reachlab.components.runtime import drafts, file_store
from reachlab.components.runtime.failures import told
from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.naming import own_file_name
from reachlab.components.runtime.session import Session, new_key
from reachlab.components.runtime.states import PageState
from reachlab.components.runtime.upgrading import upgraded
from reachlab.models.errors import InputError
from reachlab.models.presets import PRESETS
from reachlab.models.reach import edits
from reachlab.models.study import files, links
from reachlab.models.study.edits.scenes import with_scenes_of

ADD_OR_REPLACE = "Add or replace scenes"
"""The dialog that a talk among the presets opens, when the study has scenes already."""


class AskedPreset(PageState, name="preset", belongs_to="dialog"):
    """The talk that this dialog asks about."""

    name: str = ""


@gesture
def resume(session: Session, saved: dict[str, Any] | None, shared: bool, newer: bool = False) -> Session:
    """The first gesture of every page load.

    `shared` says that `saved` is a copy of another open tab's, and `newer` that it has overtaken this tab's own.
    """
    fresh = replace(session, tab=new_key(), work=new_key())
    if not saved:
        return fresh
    try:
        saved = upgraded(saved)
        study = files.read(saved["study"].encode())
    except InputError as error:
        return fresh.with_effect(problem=f"The autosave cannot be opened, and is kept as it is. {told(error)}")
    anew: dict[str, Any] = {"study": study.model_dump_json(), "drawn": {}, "dialog": None}
    session = Session.from_store(saved | anew | ({"tab": fresh.tab} if shared else {}))
    notice = "This study was changed in another tab, and this is the newer version. Undo shows the one you left here."
    return session.with_notice(notice) if newer else session


@gesture
def open_preset(session: Session, name: str, scenes: str | None = None) -> Session:
    """The study's scenes stay. If the preset has scenes too, `scenes` says whether to "add" or "replace"."""
    preset, own = PRESETS[name], session.study
    study = preset.build()
    if study.scenes and own.scenes and study.scenes != own.scenes and scenes is None:
        return show_dialog(session, ADD_OR_REPLACE).with_state(AskedPreset, name=name)
    session = replace(session, dialog=None)
    if scenes == "add":
        added = f"Added {len(study.scenes)} scenes after your {len(own.scenes)}."
        return session.with_study(with_scenes_of(own, study)).with_notice(added)
    origin = "" if name == "empty" else preset.title  # what is built from nothing is known by its groups
    opened = session.replaced(study, origin) if study.scenes else session.opened(study, origin)
    return opened.with_notice(preset.summary)


@gesture
def open_link(session: Session, fragment: str) -> Session:
    try:
        return session.replaced(links.decode(fragment))
    except InputError as error:
        return session.with_effect(problem=told(error))  # whose place is in the link's study, not in ours


@gesture
def open_autosave(session: Session, saved: dict[str, Any], work: str) -> Session:
    """Takes up earlier work where it was left. The browser has chosen `work`, so that it can go on in its entry."""
    saved = upgraded(saved)
    opened = session.replaced(files.read(saved["study"].encode()), saved.get("origin", ""))
    own = {key: saved[key] for key in ("ids", "edited", "states")}
    return replace(opened, work=work, last_edit=saved.get("last_edit"), **own)


@gesture
def name_study(session: Session, value: str) -> Session:
    return session.put(["name"], value.strip() or None)


@gesture
def save_file(session: Session) -> Session:
    """In mid-talk, it is the speaker's own work that is saved, and not the scene."""
    own = session.with_own_work()
    study, left_out = edits.as_shown(own.study), drafts.left_out(own)
    saved = file_store.download_as(session, files.write(study), own_file_name(session, ".json"))
    return saved.with_notice(f"Saved the study. {left_out}") if left_out else saved


@gesture
def show_dialog(session: Session, name: str | None = None) -> Session:
    return replace(session.without_states_of("dialog"), dialog=name)


@gesture
def show_page(session: Session, page: str) -> Session:
    return replace(session.with_view(page=page), dialog=None)
