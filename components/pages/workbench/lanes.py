"""A lane for each group, on the plots' own scale."""

from collections import Counter
from functools import lru_cache
from typing import Any

from dash import html

from reachlab.components.figures.description import Span, Style
from reachlab.components.figures.identity import hue_of
from reachlab.components.figures.palette import pen_of
from reachlab.components.figures.timeline import describe, extents, offset_of, rotation_text
from reachlab.components.pages.workbench import editing
from reachlab.components.pages.workbench.palette import FEEDBACK
from reachlab.components.pages.workbench.panels import span_of
from reachlab.components.runtime.gestures import do, on
from reachlab.components.runtime.page import Screen
from reachlab.components.widgets.controls import attributes, button, icon, icon_button
from reachlab.models.study.sequence import Block, Item

_MAX_DRAWN = 150

KEYS = {
    "Enter": do(editing.select_item),
    "Shift+Enter": do(editing.select_item, extend=True),
    "ArrowLeft": do(editing.nudge_item, along=-1),
    "ArrowRight": do(editing.nudge_item, along=1),
    "ArrowUp": do(editing.nudge_item, across=-1),
    "ArrowDown": do(editing.nudge_item, across=1),
    "+": do(editing.resize_item, by=1),
    "-": do(editing.resize_item, by=-1),
    "f": do(editing.flip_item),
    "d": do(editing.duplicate_items),
    "Delete": do(editing.remove_items),
}
"""On the item that has the focus, whose id the browser adds as `item`."""


def lanes(screen: Screen) -> list[Any]:
    if not screen.study.groups:
        empty = "No groups yet. Drag a block here, or choose one of the Presets."
        return [html.Div(empty, className="no-lanes", **on(drop={"item": {}}), **attributes("lane"))]
    return [_lane(screen, index) for index in range(len(screen.study.groups))]


def _lane(screen: Screen, index: int) -> html.Div:
    study, group = screen.study, screen.study.groups[index]
    own, *item_ids = screen.session.ids[index]
    hidden, selected = group.name in study.view.hidden_groups, group is study.selected_group
    choose = do(editing.select_group, group=own)
    head = [
        icon_button(
            "dot", f"{'Show' if hidden else 'Hide'} {group.name}", do(editing.toggle_group, group=own), name="hide"
        ),
        button(
            group.name,
            choose,
            f"{group.name}: click to select and to rename",
            kind="quiet",
            pressed=selected,
            name="group",
        ),
    ]
    span = screen.once(span_of)
    placed = [
        (name, *extent)
        for name, extent in zip(item_ids, extents(group.sequence, offset_of(group, study.view.align)), strict=True)
    ]
    beyond = next((name for name, _, start, end in placed if start > span[1] or end > start == span[1]), None)
    track = [html.Span("hidden", className="empty")] if hidden else _items(screen, placed)
    return html.Div(
        [
            html.Div(head, className="head"),
            html.Div(
                track,
                className="track",
                style={"--low": span[0], "--high": span[1]},
                **on(click=choose, ruler=span, beyond=beyond),
            ),
            html.Span(className="tail", title="Error at the cursor", **on(reads=f"group {index}")),
        ],
        className="lane" + " selected" * selected + " hidden" * hidden,
        style={"--hue": pen_of(Style(hue_of(study, group.name)), screen.look().theme).colour},
        **on(drop=None if hidden else {"item": {"group": own}}),
        **attributes("lane"),
    )


def _items(screen: Screen, placed: list[tuple[str, Item, float, float]]) -> list[Any]:
    low, high = screen.once(span_of)
    if not placed:
        return [html.Span("Drag a wrist or arm block here, or click one above", className="empty")]
    shown = [(name, item, start, end) for name, item, start, end in placed if end >= low and start <= high]
    if len(shown) > _MAX_DRAWN:
        return [html.Span(f"{len(shown):,} items: zoom in to edit them", className="empty")]

    # Breaks take no steps. They stand side by side just after their place, clear of the edge before it.
    seen = Counter[float]()
    drawn = []
    for name, item, start, end in shown:
        first, last = max(start, low), min(end, high)
        rank = seen[start] if start == end else None
        seen[start] += start == end
        if start == end or first < last:
            drawn.append(_item(name, item, (first, last), rank, end <= high, name in screen.session.selection))
    return drawn


@lru_cache(maxsize=2048)
def _item(name: str, item: Item, extent: Span, rank: int | None, edge: bool, chosen: bool) -> html.Div:
    """Placed in steps, which the track turns into pixels, so that an edit leaves most items as they were.

    A break has a `rank` among those at its place. `edge` says whether the right edge is in sight.
    """
    drop, words = None, describe(item)
    parts: list[Any]
    if rank is not None:
        look, parts = "pause", [icon(item.kind)]
    elif item.kind == "block":
        look, parts = f"{item.effector} {item.feedback}", _block_face(name, item)
        drop = {key: {"item": name} for key in FEEDBACK}
        words += f", {item.steps:,} steps"
        if edge:
            slide = do(editing.resize_item, item=name, held=None, also=["lanes"])
            parts.append(
                html.Div(className="edge", title="Drag to change the length", **on(slide=slide, at=item.steps))
            )
    else:
        look, parts = "repeat", [icon("repeat"), html.Span(words, className="words")]
    drag = {
        "kind": "item",
        "gesture": do(editing.drop_item, item=name, copy=False),
        "out": do(editing.remove_items, item=name),
    }
    return html.Div(
        parts,
        className=f"item {look}" + " chosen" * chosen,
        style={"--from": extent[0], "--to": extent[1], "--rank": rank},
        title=words,
        tabIndex=0,
        role="group",
        **on(id=name, click=do(editing.select_item, item=name, extend=False), drag=drag, drop=drop),
        **attributes("item", label=words, current=chosen),
    )


def _block_face(name: str, block: Block) -> list[Any]:
    angle = block.clamp if block.feedback == "clamp" else block.last_rotation or block.rotation
    turn = "↺" if angle > 0 else "↻" if angle < 0 else ""
    way = "counter-clockwise" if angle > 0 else "clockwise" if angle < 0 else "no rotation"
    face = [turn, html.Span(rotation_text(block))]
    return [
        html.Span(block.effector, className="words"),
        button(
            face,
            do(editing.flip_item, item=name),
            f"{way.capitalize()}; click to flip the sign (F)",
            kind="quiet",
            name="flip",
        ),
        *([] if block.feedback == "full" else [icon(block.feedback)]),
    ]
