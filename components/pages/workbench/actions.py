"""The inspector's buttons for what drags and keys do to the selection, or to a whole group."""

from typing import Any

from dash import html

from reachlab.components.pages.workbench import editing, grouping, selecting
from reachlab.components.pages.workbench.palette import feedbacks_in
from reachlab.components.runtime.gestures import do
from reachlab.components.widgets.controls import button, choice, icon_button
from reachlab.components.widgets.frames import row
from reachlab.models.paradigms import Paradigm

_MIRROR = "Duplicate, mirrored (M)"


def item_buttons() -> list[Any]:
    return [
        icon_button("left", "Move earlier (Ctrl+←)", do(editing.nudge_item, along=-1)),
        icon_button("right", "Move later (Ctrl+→)", do(editing.nudge_item, along=1)),
        icon_button("up", "Move to the lane above (Ctrl+↑)", do(editing.nudge_item, across=-1)),
        icon_button("down", "Move to the lane below (Ctrl+↓)", do(editing.nudge_item, across=1)),
        icon_button("extend", "Select the next item too (Shift+→)", do(selecting.extend_selection, along=1)),
        icon_button("flip", "Flip the sign (F)", do(editing.flip_item), name="flip-selection"),
        icon_button("repeat", "Repeat (R)", do(editing.repeat_items, shuffle=False)),
        icon_button("copy", "Duplicate (D, or drag with Alt)", do(editing.duplicate_items), name="duplicate"),
        icon_button("mirror", _MIRROR, do(editing.duplicate_items, mirrored=True), name="mirror"),
        icon_button("trash", "Remove (Delete, or drag out)", do(editing.remove_items), name="remove"),
    ]


def for_several(paradigm: Paradigm) -> html.Div:
    """What a single block has boxes for."""
    return row(
        choice(
            feedbacks_in(paradigm), None, do(editing.set_feedback), "Feedback of every block among them", "all-feedback"
        ),
        button("Shorter", do(editing.resize_item, by=-1), "Each by one step, or one pass (−)", name="shorter"),
        button("Longer", do(editing.resize_item, by=1), "Each by one step, or one pass (+)", name="longer"),
    )


def group_buttons(own: str) -> list[Any]:
    everything = "Select all its items, to repeat them or to change their feedback or length (Ctrl+A)"
    return [
        button("Select all", do(selecting.select_lane, group=own), everything, kind="quiet", name="select-all"),
        icon_button("up", "Move the group up (Ctrl+↑)", do(grouping.nudge_group, group=own, across=-1)),
        icon_button("down", "Move the group down (Ctrl+↓)", do(grouping.nudge_group, group=own, across=1)),
        icon_button("none", "Hide the group (H)", do(grouping.toggle_group, group=own)),
        icon_button("flip", "Flip every sign (F)", do(editing.flip_item, group=own), name="flip-group"),
        icon_button("copy", "Duplicate the group (D)", do(grouping.add_group, like=own), name="duplicate-group"),
        icon_button("mirror", _MIRROR, do(grouping.add_group, like=own, mirrored=True), name="mirror-group"),
        icon_button("trash", "Remove the group (Delete)", do(grouping.remove_group, group=own), name="remove-group"),
    ]
