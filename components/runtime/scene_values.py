"""What a scene shows besides its study: the states of its page, data included.

States never enter a file or a link, so the session holds a scene's copy of them, and the scene only its key.
"""

import hashlib
from dataclasses import replace

import orjson

from reachlab.components.runtime.session import Session
from reachlab.components.runtime.states import KeptByScenes, States, Upload, with_entry
from reachlab.models.study.study import Scene

ELSEWHERE = "This scene was kept with data or settings that stay in the browser where it was made."


def kept(session: Session) -> tuple[str | None, Session]:
    """The key for a scene of what is on screen, and the session that holds its states. Most scenes need none."""
    page = session.study.view.page
    page = "fit" if page == "workbench" and session.state(Upload).overlaid else page
    states = {owner: {page: pages[page]} for owner, pages in session.states.items() if page in pages}
    if not states:
        return None, session
    earlier = session.state(KeptByScenes).states
    digest = hashlib.sha256(orjson.dumps(states, option=orjson.OPT_SORT_KEYS)).hexdigest()[:16]
    key = next((key for key, each in earlier.items() if each == states), digest)
    return key, session.with_state(KeptByScenes, states=earlier | {key: states})


def lacking(session: Session, scene: Scene) -> bool:
    return bool(scene.page_values) and scene.page_values not in session.state(KeptByScenes).states


def restored(session: Session, scene: Scene) -> Session:
    """With the states that the scene kept. A scene of Fit that has none shows the speaker's own."""
    page, states = scene.view.page, session.state(KeptByScenes).states.get(scene.page_values or "")
    if session.own:  # so that nothing is left over from the scene before
        session = replace(session, states=session.own["states"])
    if states is not None:
        return _with_page(session, "fit" if page == "workbench" else page, states)
    if page == "workbench":
        return session.with_state(Upload, overlaid=False)
    return session if page == "fit" else _with_page(session, page, {})


def _with_page(session: Session, page: str, kept: States) -> Session:
    """With these in place of the page's own."""
    states = session.states
    for owner in states.keys() | kept.keys():
        states = with_entry(states, (owner, page), kept.get(owner, {}).get(page))
    return replace(session, states=states)
