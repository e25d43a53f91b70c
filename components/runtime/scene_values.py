"""What a scene shows besides its study: data, and the settings of a page that keeps them outside the study.

These never enter a file or a link. The session holds them, and the scene only their key.
"""

import hashlib
from dataclasses import replace

import orjson

from reachlab.components.runtime.session import KEPT, Session
from reachlab.models.study.study import Scene

ELSEWHERE = "This scene was kept with data or settings that stay in the browser where it was made."
DATA = "fit"
"""The entry of `Session.private` that stands for the user's data."""
_WHOLLY_IN_THE_STUDY = ("reach", "papers", "explore")


def kept(session: Session) -> tuple[str | None, Session]:
    """The key for a scene of what is on screen, and the session that holds its values. Most scenes need none."""
    page, overlaid = session.study.view.page, session.private.get(DATA, {}).get("overlaid")
    if page in _WHOLLY_IN_THE_STUDY or (page == "workbench" and not overlaid):
        return None, session
    values = {"private": session.with_private(KEPT, None).private, "looking": session.looking}
    key = hashlib.sha256(orjson.dumps(values, option=orjson.OPT_SORT_KEYS)).hexdigest()[:16]
    return key, session.with_private(KEPT, session.private.get(KEPT, {}) | {key: values})


def lacking(session: Session, scene: Scene) -> bool:
    return bool(scene.page_values) and scene.page_values not in session.private.get(KEPT, {})


def restored(session: Session, scene: Scene) -> Session:
    """With the values that the scene kept. Where it has none, the page goes on with those that it has."""
    all_kept = session.private.get(KEPT, {})
    if values := all_kept.get(scene.page_values):
        return replace(session, **values).with_private(KEPT, all_kept)
    if session.own:  # and not with those of the scene before
        session = replace(session, private=session.own["private"], looking=session.own.get("looking", {}))
    data = session.private.get(DATA)
    if data and scene.view.page == "workbench" and not scene.page_values:
        return session.with_private(DATA, data | {"overlaid": False})
    return session
