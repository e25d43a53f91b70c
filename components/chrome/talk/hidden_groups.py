"""Leaving out of a talk the groups that its author has hidden."""

from collections.abc import Sequence
from typing import TypeVar

from reachlab.models.study.edits.places import changed
from reachlab.models.study.looks import hues_of, to_store
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Shown, Study

Part = TypeVar("Part", bound=Shown)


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
