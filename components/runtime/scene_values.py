"""What a scene shows besides its study: data, and the settings of a page that keeps them outside the study.

A page's entries in `Session.private` and `Session.looking` begin with its name. They never enter a file or a link, so
the session holds a scene's copy of them, and the scene only its key.
"""

import hashlib
from dataclasses import replace
from typing import Any

import orjson

from reachlab.components.runtime.session import KEPT, Session
from reachlab.models.study.study import Scene

ELSEWHERE = "This scene was kept with data or settings that stay in the browser where it was made."
DATA = "fit"
"""The entry of `Session.private` that stands for the user's data."""
_PARTS = ("private", "looking")


def kept(session: Session) -> tuple[str | None, Session]:
    """The key for a scene of what is on screen, and the session that holds its values. Most scenes need none."""
    page = session.study.view.page
    owner = DATA if page == "workbench" and session.private.get(DATA, {}).get("overlaid") else page
    values = {
        part: {key: each for key, each in getattr(session, part).items() if key.startswith(owner)} for part in _PARTS
    }
    if not any(values.values()):
        return None, session
    key = hashlib.sha256(orjson.dumps(values, option=orjson.OPT_SORT_KEYS)).hexdigest()[:16]
    return key, session.with_private(KEPT, session.private.get(KEPT, {}) | {key: values})


def lacking(session: Session, scene: Scene) -> bool:
    return bool(scene.page_values) and scene.page_values not in session.private.get(KEPT, {})


def restored(session: Session, scene: Scene) -> Session:
    """With the values that the scene kept. A scene of Fit that has none shows the speaker's own."""
    page, values = scene.view.page, session.private.get(KEPT, {}).get(scene.page_values)
    if session.own:  # so that nothing is left over from the scene before
        session = replace(session, **{part: session.own.get(part, {}) for part in _PARTS})
    if values:
        return _with_entries(session, DATA if page == "workbench" else page, values)
    if page == "workbench" and (data := session.private.get(DATA)):
        return session.with_private(DATA, data | {"overlaid": False})
    return session if page == DATA else _with_entries(session, page, {part: {} for part in _PARTS})


def _with_entries(session: Session, owner: str, values: dict[str, Any]) -> Session:
    """With these in place of the page's own."""
    others = {
        part: {key: each for key, each in getattr(session, part).items() if not key.startswith(owner)}
        for part in _PARTS
    }
    return replace(
        session, private=others["private"] | values["private"], looking=others["looking"] | values["looking"]
    )
