"""The gestures of the One reach page. Each names its reach, as positions may shift while it is on its way."""

from typing import Any

from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.session import Session
from reachlab.models.reach import edits
from reachlab.models.study.edits.places import toggled


@gesture
def bring_out_reach(session: Session, value: str) -> Session:
    return session.with_study(edits.bring_out(session.study, value)) if value else session


@gesture
def put_away_reach(session: Session, reach: str) -> Session:
    return session.with_study(edits.put_away(session.study, reach))


@gesture
def add_reach(session: Session) -> Session:
    return session.with_study(edits.add_reach(session.study))


@gesture
def remove_reach(session: Session, reach: str) -> Session:
    only = len(edits.available(session.study)) == 1  # the last reach stays, and loses its flashes
    what = f"the flashes of “{reach}”" if only else f"the reach “{reach}”"
    return session.with_study(edits.remove_reach(session.study, reach)).removed(what)


@gesture
def rename_reach(session: Session, reach: str, value: str) -> Session:
    return session.with_study(edits.rename(session.study, reach, value))


@gesture
def add_reach_flash(session: Session, context: str, reach: str | None = None, value: Any = None) -> Session:
    name = reach or edits.selected(session.study).name
    return session.with_study(edits.add_flash(session.study, name, context, value))


@gesture
def move_reach_flash(session: Session, reach: str, index: int, value: Any) -> Session:
    return session.with_study(edits.move_flash(session.study, reach, index, value))


@gesture
def nudge_reach_flash(session: Session, reach: str, index: int, by: float) -> Session:
    return session.with_study(edits.nudge_flash(session.study, reach, index, by))


@gesture
def flip_reach_flash(session: Session, reach: str, index: int) -> Session:
    return session.with_study(edits.flip_flash(session.study, reach, index))


@gesture
def remove_reach_flash(session: Session, reach: str, index: int) -> Session:
    return session.with_study(edits.remove_flash(session.study, reach, index)).removed(f"a flash from “{reach}”")


@gesture
def carry_reach_flash(session: Session, source: str, index: int, reach: str, value: Any, copy: bool = False) -> Session:
    return session.with_study(edits.carry_flash(session.study, source, index, reach, value, copy))


@gesture
def overlay_reach_rival(session: Session, name: str, value: bool) -> Session:
    now = session.study.view.reach.rivals
    return session if value == (name in now) else session.put(["view", "reach", "rivals"], toggled(now, name))
