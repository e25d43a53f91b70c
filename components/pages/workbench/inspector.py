"""The inspector: exact values of whatever is selected, and a button for all that a drag can do."""

from typing import Any

from dash import html

from reachlab.components.figures.timeline import describe
from reachlab.components.pages.workbench import editing
from reachlab.components.pages.workbench.editing import Path
from reachlab.components.pages.workbench.palette import FEEDBACK
from reachlab.components.runtime.gestures import Gesture, do, on, set_value
from reachlab.components.runtime.ids import slots_of
from reachlab.components.runtime.page import Screen
from reachlab.components.widgets.controls import attributes, button, checkbox, choice, icon, icon_button, text_box
from reachlab.components.widgets.frames import labelled, row
from reachlab.models.observer.flashes import REACH_CM
from reachlab.models.study.edits.places import get
from reachlab.models.study.sequence import Block, Item, Repeat

_FLASH_GRAIN = 0.5
_MAX_LISTED = 30
_TITLES = {"block": "Block", "table": "Table", "rest": "Rest", "day": "Day break", "repeat": "Repeat"}


def inspector(screen: Screen) -> list[Any]:
    selection = screen.session.selection
    if not selection:
        return _group(screen)
    if len(selection) > 1:
        return [_head(f"{len(selection)} items"), *_several()]
    item = get(screen.study, slots_of(screen.session.ids, selection)[0].place)
    return [_head(_TITLES[item.kind]), *_fields(selection[0], [], item)]


def _head(title: str) -> html.Div:
    return row(
        html.H2(title),
        icon_button("left", "Move earlier (←)", do(editing.nudge_item, along=-1)),
        icon_button("right", "Move later (→)", do(editing.nudge_item, along=1)),
        icon_button("up", "Move to the lane above (↑)", do(editing.nudge_item, across=-1)),
        icon_button("down", "Move to the lane below (↓)", do(editing.nudge_item, across=1)),
        icon_button("extend", "Select the next item too (Shift+click)", do(editing.extend_selection, along=1)),
        icon_button("repeat", "Repeat", do(editing.repeat_items, shuffle=False)),
        icon_button("copy", "Duplicate (D, or drag with Alt)", do(editing.duplicate_items), name="duplicate"),
        icon_button("trash", "Remove (Delete, or drag out)", do(editing.remove_items), name="remove"),
    )


def _several() -> list[Any]:
    return [
        row(
            button("Repeat in order", do(editing.repeat_items, shuffle=False), name="repeat"),
            button("Repeat shuffled", do(editing.repeat_items, shuffle=True), name="shuffle"),
        ),
        html.P("Drag any of them to move all. Shift+click adds an item, or takes one out.", className="quiet"),
    ]


def _group(screen: Screen) -> list[Any]:
    study, group = screen.study, screen.study.selected_group
    if group is None:
        return [row(html.H2("Group")), html.P("Add a group, or show a hidden one.", className="quiet")]
    own = screen.session.ids[study.groups.index(group)][0]
    per_step = text_box(
        study.trials_per_step,
        do(set_value, place=["trials_per_step"]),
        "Trials in one step; it names the axis, and converts no rates",
    )
    return [
        row(
            html.H2("Group"),
            icon_button("none", "Hide the group", do(editing.toggle_group, group=own)),
            icon_button("copy", "Duplicate the group", do(editing.add_group, like=own), name="duplicate-group"),
            icon_button("trash", "Remove the group", do(editing.remove_group, group=own), name="remove-group"),
        ),
        row(
            labelled(
                "Name",
                text_box(group.name, do(editing.rename_group, group=own), "Name of the group", name="group-name"),
            )
        ),
        row(
            labelled("Trials per step", per_step),
            labelled("Seed", text_box(study.seed, do(set_value, place=["seed"]), "Seed of the study's noise")),
        ),
        html.P(f"{group.steps:,} steps. Click an item in a lane to edit it here.", className="quiet"),
    ]


def _fields(name: str, path: Path, item: Item) -> list[Any]:
    match item.kind:
        case "block":
            return _block(name, path, item)
        case "table":
            return [html.P(f"{item.steps:,} steps, each with its own row.", className="quiet")]
        case "repeat":
            return _repeat(name, path, item)
        case "rest":
            about = "A rest changes nothing in the learner, unless its rest steps (under More) are above 0."
            return [
                row(labelled("Length", _box(name, path, item, "minutes", "Minutes of rest"), "min")),
                html.P(about, className="quiet"),
            ]
    return [html.P("24 hours pass. The learner's parameters set how much it forgets.", className="quiet")]


def _set(name: str, path: Path, *field: str | int) -> Gesture:
    return do(editing.set_field, item=name, path=[*path, *field])


def _box(name: str, path: Path, item: Item, field: str, label: str, placeholder: str = "") -> Any:
    return text_box(getattr(item, field), _set(name, path, field), label, placeholder=placeholder, name=field)


def _block(name: str, path: Path, block: Block) -> list[Any]:
    feedback = {"full": "Full"} | {key: texts[0] for key, texts in FEEDBACK.items()}
    clamp = labelled("at", _box(name, path, block, "clamp", "The error that the clamp shows"), "°")
    return [
        row(
            choice(
                {"wrist": "Wrist", "arm": "Arm"}, block.effector, _set(name, path, "effector"), "Effector", "effector"
            ),
            labelled("for", _box(name, path, block, "steps", "Number of steps"), "steps"),
        ),
        row(
            labelled("Rotation", _box(name, path, block, "rotation", "Rotation; counter-clockwise is positive"), "°"),
            labelled(
                "ramp to",
                _box(name, path, block, "rotation_to", "Rotation on the last step; empty for no ramp", "none"),
                "°",
            ),
            button("±", do(editing.flip_item, item=name, path=path), "Flip the sign (F)"),
        ),
        row(
            choice(feedback, block.feedback, do(editing.set_feedback, item=name, path=path), "Feedback", "feedback"),
            clamp if block.feedback == "clamp" else None,
        ),
        *([_flash_ruler(name, path, block)] if block.feedback == "flashes" else []),
    ]


def _flash_ruler(name: str, path: Path, block: Block) -> html.Div:
    add = do(editing.add_flash, item=name, path=path)
    flashes = []
    for index, flash in enumerate(block.flashes):
        move = _set(name, path, "flashes", index, "at_cm")
        remove = do(editing.remove_flash, item=name, path=path, index=index)
        keys = {
            "ArrowLeft": move | {"value": max(flash.at_cm - _FLASH_GRAIN, 0)},
            "ArrowRight": move | {"value": min(flash.at_cm + _FLASH_GRAIN, REACH_CM)},
            "Delete": remove,
        }
        tip = f"Flash at {flash.at_cm:g} cm. Slide it, or drag it off to remove it."
        triggers = on(slide=move | {"also": ["inspector"]}, at=flash.at_cm, out=remove, keys=keys)
        extra = triggers | attributes("flash", label=tip)
        place = {"left": f"{100 * flash.at_cm / REACH_CM}%"}
        flashes.append(
            html.Button([icon("flashes"), f"{flash.at_cm:g}"], className="flash", style=place, title=tip, **extra)
        )
    triggers = on(ruler=(0, REACH_CM), grain=_FLASH_GRAIN, click=add, drop={"flashes": add})
    ruler = html.Div(
        flashes, className="ruler", title="The reach: click to add a flash", **triggers, **attributes("ruler")
    )
    return row(
        html.Span("0", className="quiet"),
        ruler,
        html.Span(f"{REACH_CM:g} cm", className="quiet"),
        icon_button("plus", "Add a flash", add),
    )


def _repeat(name: str, path: Path, repeat: Repeat) -> list[Any]:
    inner = [
        html.Details(
            [html.Summary(describe(item)), *_fields(name, [*path, "sequence", index], item)], className="inner"
        )
        for index, item in enumerate(repeat.sequence[:_MAX_LISTED])
    ]
    settings = row(
        labelled("", _box(name, path, repeat, "times", "Number of passes"), "times"),
        checkbox("shuffle", repeat.shuffle, _set(name, path, "shuffle"), "Reorder the items on each pass"),
        _box(name, path, repeat, "seed", "Seed of the order") if repeat.shuffle else None,
        None if path else button("Unwrap", do(editing.unwrap_repeat, item=name), "Put its items back in the lane"),
    )
    more = len(repeat.sequence) - _MAX_LISTED
    return [settings, *inner, *([html.P(f"Unwrap it to edit the other {more:,}.", className="quiet")] * (more > 0))]
