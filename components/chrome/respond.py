"""The one callback: a gesture and the session come in; the next session and what to repaint go out."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from reachlab.components.chrome import export_dialog, header, keys_dialog, presenting
from reachlab.components.chrome.site import PAGES
from reachlab.components.runtime import file_store
from reachlab.components.runtime.drawing import draw
from reachlab.components.runtime.failures import told
from reachlab.components.runtime.gestures import HANDLERS
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session, is_edit
from reachlab.components.widgets.frames import dialog_frame
from reachlab.models.errors import InputError
from reachlab.models.study import links

Json = dict[str, Any]

DIALOGS = {"Export": export_dialog.dialog, "Scenes": presenting.scenes_dialog, "Keys and gestures": keys_dialog.dialog}


def respond(request: Json, stored: Json) -> tuple[Json, Json]:
    try:
        session, reply = _respond(request, Session.from_store(stored))
    except file_store.Missing as missing:
        return stored, {"n": request["n"], "missing": missing.args[0]}
    return session.to_store(), reply | {"n": request["n"]}


def _respond(request: Json, before: Session) -> tuple[Session, Json]:
    gesture, live = request["gesture"], request.get("live", False)
    session = _apply(gesture, before)
    resumed = gesture["do"] in ("resume", "restore")
    same_work = not resumed and session.work == before.work
    edit = same_work and (session.private != before.private or is_edit(before.study, session.study))

    screen = Screen(session, gesture if live else None)
    around = {"header": header.bar, "talk": presenting.bar, "dialog": _dialog}
    regions, drawn = draw(screen, PAGES[session.study.view.page], around)
    session = replace(session, drawn=drawn, edited=session.edited or edit)
    reply = session.effects | {
        "regions": regions,
        "undoable": edit or (session.work != before.work and not resumed),
        "restored": gesture["do"] == "restore",
        "again": screen.again_ms,
    }
    if not live:
        reply |= {"title": _title(session), "dark": session.presenting and session.study.view.dark, "link": ""}
        with suppress(InputError):
            reply["link"] = links.encode(session.study)
    return session, reply


def _apply(gesture: Json, session: Session) -> Session:
    arguments = {key: value for key, value in gesture.items() if key not in ("do", "also")}
    try:
        return HANDLERS[gesture["do"]](session, **arguments)
    except Exception as error:
        problem = told(error, f"The gesture {gesture['do']}", "; your work is as it was")
    return session.with_effect(problem=problem)


def _dialog(screen: Screen) -> Any:
    name = screen.session.dialog
    return dialog_frame(name, DIALOGS[name](screen)) if name else None


def _title(session: Session) -> str:
    """A few words to know an autosave by."""
    study = session.study
    names = [group.name for group in study.groups] + [reach.name for reach in study.reaches]
    return ", ".join(names[:3]) + ", …" * (len(names) > 3) if names else "Empty study"
