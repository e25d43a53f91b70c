"""Gestures on the study as a whole: resume, open, save, share, and step through its history."""

from dataclasses import replace
from typing import Any

from reachlab.components.runtime import file_store
from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.session import Session, new_key, parsed
from reachlab.models.errors import InputError
from reachlab.models.presets import PRESETS
from reachlab.models.study import files, links
from reachlab.models.study.edits.places import put


@gesture
def resume(session: Session, saved: dict[str, Any] | None, shared: bool, hint: int) -> Session:
    """The first gesture of every page load. `shared` says that another open tab has the same work."""
    fresh = replace(session, tab=new_key(), work=new_key(), hint=hint)
    if not saved:
        return fresh
    try:
        study = files.read(saved["study"].encode())
    except InputError as error:
        return fresh.with_effect(problem=f"The autosave cannot be opened, and is kept as it is. {error}")
    anew: dict[str, Any] = {"study": study.model_dump_json(), "drawn": {}, "dialog": None, "hint": hint}
    session = Session.from_store(saved | anew)
    return replace(session, tab=fresh.tab, work=fresh.work, edited=False) if shared else session


@gesture
def restore(
    session: Session, study: str, ids: Any, work: str, edited: bool, scene: int | None, private: Any
) -> Session:
    """Undo and redo. Within one piece of work, the zoom stays where it is."""
    restored = parsed(study)
    if same := work == session.work:
        restored = put(restored, ("view", "dark"), session.study.view.dark)
        if restored.view.align == session.study.view.align:
            restored = put(restored, ("view", "zoom"), session.study.view.zoom)
    then = replace(session, study=restored, ids=ids, work=work, edited=edited or same, scene=scene, private=private)
    return then.with_study(restored)  # which drops from the selection whatever is gone


@gesture
def open_preset(session: Session, name: str) -> Session:
    return session.opened(PRESETS[name].build()).with_notice(PRESETS[name].summary)


@gesture
def open_link(session: Session, fragment: str) -> Session:
    return session.opened(links.decode(fragment))


@gesture
def open_autosave(session: Session, saved: dict[str, Any]) -> Session:
    return replace(session.opened(files.read(saved["study"].encode())), private=saved.get("private", {}))


@gesture
def save_file(session: Session) -> Session:
    return file_store.download(session, files.write(session.study), "study.json")


@gesture
def share(session: Session) -> Session:
    beside = " Your data is not included." if session.private.get("fit") else ""
    return session.with_effect(copy=links.encode(session.study)).with_notice(f"Link copied.{beside}")


@gesture
def show_dialog(session: Session, name: str | None = None) -> Session:
    return replace(session, dialog=name)


@gesture
def show_page(session: Session, page: str) -> Session:
    return session.with_view(page=page)
