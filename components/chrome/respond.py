"""The one callback: a gesture and the session come in; the next session and what to repaint go out."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from reachlab.components.chrome import export_dialog, header, keys_dialog
from reachlab.components.chrome.site import handler_named, page_of
from reachlab.components.chrome.talk import presenting, scenes, send_dialog
from reachlab.components.runtime import file_store
from reachlab.components.runtime.documents import ADD_OR_REPLACE
from reachlab.components.runtime.failures import told
from reachlab.components.runtime.history import is_edit
from reachlab.components.runtime.naming import edit_in_words, entry_of
from reachlab.components.runtime.page import TITLES, Screen, draw
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.frames import dialog_frame
from reachlab.models.errors import InputError
from reachlab.models.study import links

Json = dict[str, Any]

DIALOGS = {
    "Export": export_dialog.dialog,
    "Keys and gestures": keys_dialog.dialog,
    send_dialog.NAME: send_dialog.dialog,
    ADD_OR_REPLACE: scenes.add_or_replace_dialog,
}


def respond(request: Json, stored: Json) -> tuple[Json, Json]:
    try:
        session, reply = _respond(request, Session.from_store(stored))
    except file_store.Missing as missing:
        return stored, {"n": request["n"], "missing": missing.args[0]}
    return session.to_store(), reply | {"n": request["n"]}


def _respond(request: Json, before: Session) -> tuple[Session, Json]:
    gesture, live = request["gesture"], request.get("live", False)
    session = applied(gesture, before)
    file_store.follow(session)
    new_step = gesture["do"] not in ("resume", "restore")
    same_work = session.work == before.work
    edit = (
        new_step and same_work and (session.work_states != before.work_states or is_edit(before.study, session.study))
    )
    session = presenting.sparing_own_work(before, session) if edit else session
    if same_work and "displaced" not in session.effects and gesture["do"] != "resume":
        session = replace(session, last_edit=edit_in_words(before.study, session.study) or session.last_edit)
    if made_on := session.effects.get("made_on"):
        session = session.with_notice(f"That step was made on the {TITLES[made_on]} page.")

    screen = Screen(session, gesture if live else None)
    around = {"header": header.bar, "talk": presenting.bar, "scenes": scenes.strip, "dialog": _dialog}
    regions, drawn = draw(screen, page_of(screen), around)
    session = replace(session, drawn=drawn, edited=session.edited or edit)
    reply = {"undoable": edit or (new_step and not same_work)} | session.effects
    reply |= {"regions": regions, "again": screen.again_ms, "page": session.study.view.page}
    if displaced := session.effects.get("displaced"):
        reply["displaced"] = {"entry": entry_of(displaced), "session": displaced.to_store()}
    if not live:
        reply["entry"] = entry_of(session)
        reply |= {"dark": session.presenting and session.study.view.dark, "link": ""}
        with suppress(InputError):
            reply["link"] = links.encode(session.study)
    return session, reply


def applied(gesture: Json, session: Session) -> Session:
    """The session after the gesture. One that is refused leaves it as it was, with a problem to tell."""
    arguments = {key: _well_formed(value) for key, value in gesture.items() if key not in ("do", "also")}
    try:
        return handler_named(gesture["do"], session)(session, **arguments)
    except Exception as error:
        problem = told(error, f"The gesture {gesture['do']}", "; your work is as it was", session.study)
    return session.with_effect(problem=problem)


def _well_formed(value: Any) -> Any:
    """Text as its box shows it: half of a surrogate pair, which no reply could carry, is the replacement character."""
    return re.sub("[\ud800-\udfff]", "\ufffd", value) if isinstance(value, str) else value


def _dialog(screen: Screen) -> Any:
    name = screen.session.dialog
    return dialog_frame(name, DIALOGS[name](screen)) if name else None
