"""The inspector: exact values of whatever is selected, and a button for all that a drag can do."""

from collections.abc import Callable
from typing import Any

from reachlab.components import html
from reachlab.components.figures.timeline import item_label
from reachlab.components.pages.workbench import editing, viewing
from reachlab.components.pages.workbench.fields import COUNTS, ItemAddress, Scrubbing, field
from reachlab.components.pages.workbench.item_inspector import block_fields, table_fields
from reachlab.components.pages.workbench.palette import feedbacks_in
from reachlab.components.runtime.gestures import Gesture, do
from reachlab.components.runtime.ids import slots_of
from reachlab.components.runtime.page import Screen
from reachlab.components.widgets.controls import button, checkbox, choice, menu, text_box
from reachlab.components.widgets.frames import labelled, note, row
from reachlab.components.widgets.group_values import own_value_menu
from reachlab.models.numerals import counted
from reachlab.models.paradigms import Paradigm
from reachlab.models.study.edits.places import get
from reachlab.models.study.sequence import Item, Repeat, Rest

_MAX_LISTED = 30
_Action = tuple[str, str, Gesture, str]
"""Its label, the key that does the same, its gesture and its test id."""


def inspector(screen: Screen) -> list[Any]:
    selection = screen.session.selection
    if not selection:
        return _group(screen)
    if len(selection) > 1:
        return [_head(f"{len(selection)} items"), *_several(screen)]
    item = get(screen.study, slots_of(screen.session.ids, selection)[0].place)
    return [_head(_KINDS[item.kind][0]), *_fields(screen, ItemAddress(selection[0]), item)]


def _head(title: str) -> html.Div:
    return row(html.H2(title), *_item_buttons())


def _several(screen: Screen) -> list[Any]:
    return [
        row(
            button("Repeat in order", do(editing.repeat_items, shuffle=False), name="repeat"),
            button("Repeat shuffled", do(editing.repeat_items, shuffle=True), name="shuffle"),
        ),
        _for_several(screen.study.paradigm),
        note("Drag any of them to move all. Shift+click adds an item, or takes one out."),
    ]


def _group(screen: Screen) -> list[Any]:
    study, group = screen.study, screen.study.selected_group
    if group is None:
        return [row(html.H2("Group")), note("Add a group, or show a hidden one.")]
    own = screen.session.ids[study.groups.index(group)][0]
    return [
        row(html.H2("Group"), *_group_buttons(own)),
        row(
            labelled(
                "Name",
                text_box(group.name, do(editing.rename_group, group=own), "Name of the group", name="group-name"),
            )
        ),
        own_value_menu(screen),
        note(f"{counted(group.steps, 'step')}. Click a block to edit it, or paste a table."),
    ]


def _fields(screen: Screen, at: ItemAddress, item: Item) -> list[Any]:
    return _KINDS[item.kind][1](screen, at, item)


def _rest(_: Screen, at: ItemAddress, rest: Rest) -> list[Any]:
    return [
        row(field(at, rest, "minutes", "Length", "Minutes of rest", Scrubbing(0, 10_080), "min")),
        note("A learner forgets in a rest if its parameter “rest steps” is above 0, or its equations read dt."),
    ]


def _day(*_: Any) -> list[Any]:
    return [note("24 hours pass. The learner's parameters set how much it forgets.")]


def _repeat(screen: Screen, at: ItemAddress, repeat: Repeat) -> list[Any]:
    inner = [
        html.Details(
            [
                html.Summary(item_label(item, screen.study.paradigm)),
                *_fields(screen, at.within("sequence", index), item),
            ],
            className="inner",
        )
        for index, item in enumerate(repeat.sequence[:_MAX_LISTED])
    ]
    unwrap = button("Unwrap", do(editing.unwrap_repeat, item=at.item), "Put its items back in the lane")
    settings = row(
        field(at, repeat, "times", "", "Number of passes", COUNTS, "times"),
        checkbox("shuffle", repeat.shuffle, at.do(editing.shuffle_repeat), "Reorder the items on each pass"),
        text_box(repeat.seed, at.set("seed"), "Seed of the order", name="seed") if repeat.shuffle else None,
        None if at.path else unwrap,
    )
    more = len(repeat.sequence) - _MAX_LISTED
    return [settings, *inner, *([note(f"Unwrap it to edit the other {more:,}.")] if more > 0 else [])]


_KINDS: dict[str, tuple[str, Callable[[Screen, ItemAddress, Any], list[Any]]]] = {
    "block": ("Block", block_fields),
    "table": ("Table", table_fields),
    "rest": ("Rest", _rest),
    "day": ("Day break", _day),
    "repeat": ("Repeat", _repeat),
}


def _item_buttons() -> list[Any]:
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
            ("Select the next item too", "Shift+→", do(viewing.extend_selection, along=1), "extend"),
        ],
    )


def _for_several(paradigm: Paradigm) -> html.Div:
    """What a single block has boxes for."""
    tip = "Feedback of every block among them"
    return row(
        choice(feedbacks_in(paradigm), None, do(editing.set_feedback), tip, "all-feedback"),
        button("Shorter", do(editing.resize_item, by=-1), "Each by one step, or one pass (−)", name="shorter"),
        button("Longer", do(editing.resize_item, by=1), "Each by one step, or one pass (+)", name="longer"),
    )


def _group_buttons(own: str) -> list[Any]:
    return _shown_and_folded(
        [("Duplicate", "D", do(editing.add_group, like=own), "duplicate-group")],
        [
            ("Duplicate, mirrored", "M", do(editing.add_group, like=own, mirrored=True), "mirror-group"),
            ("Flip every sign", "F", do(editing.flip_item, group=own), "flip-group"),
            ("Select all its items", "Ctrl+A", do(viewing.select_lane, group=own), "select-all"),
            ("Move up", "Ctrl+↑", do(editing.nudge_group, group=own, across=-1), "group-up"),
            ("Move down", "Ctrl+↓", do(editing.nudge_group, group=own, across=1), "group-down"),
            ("Hide", "H", do(editing.toggle_group, group=own), "hide-group"),
            ("Remove", "Delete", do(editing.remove_group, group=own), "remove-group"),
        ],
    )


def _shown_and_folded(shown: list[_Action], folded: list[_Action]) -> list[Any]:
    buttons = [
        button(label, gesture, f"{label} ({key})", kind="quiet", name=name) for label, key, gesture, name in shown
    ]
    items = [
        button([label, html.Kbd(key)], gesture, kind="menu-item", name=name) for label, key, gesture, name in folded
    ]
    return [html.Div([*buttons, menu("Edit", items, "actions", "Flip, move and more")], className="actions")]
