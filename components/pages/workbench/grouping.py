"""The gestures that add, name, move, hide and remove groups."""

from dataclasses import replace

from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.ids import group_index
from reachlab.components.runtime.session import Session
from reachlab.models.study.edits import lanes as lane_edits
from reachlab.models.study.edits.places import toggled


@gesture
def add_group(session: Session, like: str | None = None, mirrored: bool = False) -> Session:
    original = session.study.groups[group_index(session.ids, like)] if like else None
    return replace(session.with_study(lane_edits.with_group(session.study, original, mirrored)), selection=[])


@gesture
def drop_group(session: Session, group: str, before: str | None = None, copy: bool = False) -> Session:
    """Without `before`, it goes to the end."""
    index = group_index(session.ids, group)
    if copy:
        session, index = add_group(session, group), index + 1
    return _moved(session, index, group_index(session.ids, before) if before else len(session.ids))


@gesture
def nudge_group(session: Session, group: str, across: int) -> Session:
    index = group_index(session.ids, group)
    return _moved(session, index, max(index - 1, 0) if across < 0 else min(index + 2, len(session.ids)))


def _moved(session: Session, index: int, before: int) -> Session:
    return replace(session.with_study(lane_edits.moved_group(session.study, index, before)), selection=[])


@gesture
def rename_group(session: Session, group: str, value: str) -> Session:
    return session.with_study(lane_edits.renamed_group(session.study, group_index(session.ids, group), value))


@gesture
def toggle_group(session: Session, group: str) -> Session:
    name = session.study.groups[group_index(session.ids, group)].name
    return replace(session.with_view(hidden_groups=toggled(session.study.view.hidden_groups, name)), selection=[])


@gesture
def remove_group(session: Session, group: str) -> Session:
    index = group_index(session.ids, group)
    name = session.study.groups[index].name
    session = session.with_study(lane_edits.without_group(session.study, index)).removed(f"the group “{name}”")
    return session.with_effect(focus=session.ids[min(index, len(session.ids) - 1)][0]) if session.ids else session
