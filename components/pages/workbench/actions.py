"""The inspector's buttons for what drags and keys do to the selection, or to a whole group."""

from typing import Any

from reachlab.components import html
from reachlab.components.pages.workbench import editing, grouping, selecting
from reachlab.components.pages.workbench.palette import feedbacks_in
from reachlab.components.runtime.gestures import Gesture, do
from reachlab.components.widgets.controls import button, choice, menu
from reachlab.components.widgets.frames import row
from reachlab.models.paradigms import Paradigm

Action = tuple[str, str, Gesture, str]
"""Its label, the key that does the same, its gesture and its test id."""


def item_buttons() -> list[Any]:
    return _shown_and_folded(
        [
            # Remove is first, where the group's card has no button for a double click to land on.
            ("Remove", "Delete, or drag out", do(editing.remove_items), "remove"),
            ("Repeat", "R", do(editing.repeat_items, shuffle=False), "repeat-selection"),
            ("Duplicate", "D, or drag with Alt", do(editing.duplicate_items), "duplicate"),
        ],
        [
            ("Flip the sign", "F", do(editing.flip_item), "flip-selection"),
            ("Duplicate, mirrored", "M", do(editing.duplicate_items, mirrored=True), "mirror"),
            ("Move earlier", "Ctrl+←", do(editing.nudge_item, along=-1), "earlier"),
            ("Move later", "Ctrl+→", do(editing.nudge_item, along=1), "later"),
            ("Move to the lane above", "Ctrl+↑", do(editing.nudge_item, across=-1), "above"),
            ("Move to the lane below", "Ctrl+↓", do(editing.nudge_item, across=1), "below"),
            ("Select the next item too", "Shift+→", do(selecting.extend_selection, along=1), "extend"),
        ],
    )


def for_several(paradigm: Paradigm) -> html.Div:
    """What a single block has boxes for."""
    tip = "Feedback of every block among them"
    return row(
        choice(feedbacks_in(paradigm), None, do(editing.set_feedback), tip, "all-feedback"),
        button("Shorter", do(editing.resize_item, by=-1), "Each by one step, or one pass (−)", name="shorter"),
        button("Longer", do(editing.resize_item, by=1), "Each by one step, or one pass (+)", name="longer"),
    )


def group_buttons(own: str) -> list[Any]:
    return _shown_and_folded(
        [("Duplicate", "D", do(grouping.add_group, like=own), "duplicate-group")],
        [
            ("Duplicate, mirrored", "M", do(grouping.add_group, like=own, mirrored=True), "mirror-group"),
            ("Flip every sign", "F", do(editing.flip_item, group=own), "flip-group"),
            ("Select all its items", "Ctrl+A", do(selecting.select_lane, group=own), "select-all"),
            ("Move up", "Ctrl+↑", do(grouping.nudge_group, group=own, across=-1), "group-up"),
            ("Move down", "Ctrl+↓", do(grouping.nudge_group, group=own, across=1), "group-down"),
            ("Hide", "H", do(grouping.toggle_group, group=own), "hide-group"),
            ("Remove", "Delete", do(grouping.remove_group, group=own), "remove-group"),
        ],
    )


def _shown_and_folded(shown: list[Action], folded: list[Action]) -> list[Any]:
    buttons = [
        button(label, gesture, f"{label} ({key})", kind="quiet", name=name) for label, key, gesture, name in shown
    ]
    items = [
        button([label, html.Kbd(key)], gesture, kind="menu-item", name=name) for label, key, gesture, name in folded
    ]
    return [html.Div([*buttons, menu("Edit", items, "actions", "Flip, move and more")], className="actions")]
