"""A lane for each group, on the plots' own scale."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from reachlab.components import html
from reachlab.components.figures.description import Span, Style
from reachlab.components.figures.identity import hue_of
from reachlab.components.figures.item_words import Wording, wordings
from reachlab.components.figures.lane_pictures import LanePicture, Note, Tile, breaks_of, directions_of, pictures_of
from reachlab.components.figures.lane_shapes import Shape, Steps
from reachlab.components.figures.palette import pen_of
from reachlab.components.figures.short_names import short_names
from reachlab.components.figures.timeline import extents, item_label, lane_of, whole_span
from reachlab.components.pages.workbench import editing, viewing
from reachlab.components.pages.workbench.palette import DROPPED_FEEDBACK, first_blocks
from reachlab.components.pages.workbench.panels import span_of
from reachlab.components.pages.workbench.viewing import move_zoom, try_lane
from reachlab.components.runtime.gestures import Gesture, do, on
from reachlab.components.runtime.ids import slots_of
from reachlab.components.runtime.page import Screen
from reachlab.components.widgets.controls import attributes, icon
from reachlab.components.widgets.native import Drawing, FirstThatFits
from reachlab.models.fields import Array
from reachlab.models.numerals import counted
from reachlab.models.paradigms import Paradigm
from reachlab.models.study.sequence import Block, Item

_NAME_LETTERS, _MOST_ON_TWO_LINES = 15, 6
"""What fits on a line beside a lane, and up to how many lanes a name has two lines."""
_NARROW = 0.15
"""The share of a track under which a tile would rather keep its room than take a break's icon."""

_KEYS = {
    "Shift+Enter": do(viewing.select_item, extend=True),
    "Shift+ArrowLeft": do(viewing.extend_selection, along=-1),
    "Shift+ArrowRight": do(viewing.extend_selection, along=1),
    "Ctrl+a": do(viewing.select_lane),
    "Ctrl+ArrowLeft": do(editing.nudge_item, along=-1),
    "Ctrl+ArrowRight": do(editing.nudge_item, along=1),
    "Ctrl+ArrowUp": do(editing.nudge_item, across=-1),
    "Ctrl+ArrowDown": do(editing.nudge_item, across=1),
    "+": do(editing.resize_item, by=1),
    "-": do(editing.resize_item, by=-1),
    "f": do(editing.flip_item),
    "d": do(editing.duplicate_items),
    "m": do(editing.duplicate_items, mirrored=True),
    "r": do(editing.repeat_items, shuffle=False),
    "Delete": do(editing.remove_items),
}
"""On the item that has the focus, whose id the browser adds as `item`. The plain arrows are in lane-keys.js."""


def _group_keys(own: str) -> dict[str, Gesture]:
    return {
        "Ctrl+ArrowUp": do(editing.nudge_group, group=own, across=-1),
        "Ctrl+ArrowDown": do(editing.nudge_group, group=own, across=1),
        "Ctrl+a": do(viewing.select_lane, group=own),
        "+": do(editing.resize_item, group=own, by=1),
        "-": do(editing.resize_item, group=own, by=-1),
        "f": do(editing.flip_item, group=own),
        "d": do(editing.add_group, like=own),
        "m": do(editing.add_group, like=own, mirrored=True),
        "r": do(editing.repeat_items, group=own, shuffle=False),
        "h": do(editing.toggle_group, group=own),
        "Delete": do(editing.remove_group, group=own),
    }


def frame(content: Any) -> html.Div:
    """The box in which the lanes scroll."""
    return html.Div(content, className="lanes", **on(itemkeys=_KEYS))


def divider() -> html.Div:
    """It is moved in the browser alone; see divider.js."""
    tip = "Fold or unfold the lanes; ↑ and ↓ resize them"
    fold = html.Button(className="fold", title=tip, **attributes("fold", label=tip))
    how = "Drag to share the height between lanes and plots; a double click resets it"
    return html.Div(fold, className="divider", title=how, **attributes("divider"))


def lanes(screen: Screen) -> Any:
    study, ids = screen.study, screen.session.ids
    if not study.groups:
        empty = "No groups yet. Drag a block here, or choose one of the Presets."
        return html.Div(empty, className="no-lanes", **on(drop={"item": {}}), **attributes("lane"))
    shown = screen.once(pictures)
    by_name = {picture.lane.label: picture for picture in shown}
    # The lanes are one stop for the Tab key: the item selected last, or else the selected group's name.
    drawn = {
        row[tile.number + 1]
        for row, group in zip(ids, study.groups, strict=True)
        for tile in (by_name[group.name].tiles if group.name in by_name else ())
    }
    name = ids[study.groups.index(study.selected_group) if study.selected_group else 0][0]
    stop = next((item for item in reversed(screen.session.selection) if item in drawn), name)
    rows = [_lane(screen, index, by_name.get(group.name), stop) for index, group in enumerate(study.groups)]
    letters = max(len(group.name) for group in study.groups) / (2 if len(rows) <= _MOST_ON_TWO_LINES else 1)
    classes = {
        "rows": True,
        "headroom": any(picture.headroom for picture in shown),
        "long-names": _NAME_LETTERS < letters <= 2 * _NAME_LETTERS,
        "longer-names": letters > 2 * _NAME_LETTERS,
    }
    return html.Div(rows, className=_classes(classes), style={"--count": len(rows)})


def pictures(screen: Screen) -> list[LanePicture]:
    shown = [lane_of(screen.study, group) for group in screen.study.visible_groups]
    return pictures_of(shown, screen.once(span_of), _newest(screen))


def _newest(screen: Screen) -> tuple[str, int] | None:
    """The group and the position of the item that was selected last."""
    if not screen.session.selection:
        return None
    (slot,) = slots_of(screen.session.ids, screen.session.selection[-1:])
    return screen.study.groups[slot.group].name, slot.item


def _lane(screen: Screen, index: int, picture: LanePicture | None, stop: str) -> html.Div:
    """A hidden group has no picture."""
    study, group, own = screen.study, screen.study.groups[index], screen.session.ids[index][0]
    hue, theme = picture.lane.hue if picture else hue_of(study, group.name), screen.look().theme
    classes = {"lane": True, "selected": group is study.selected_group, "hidden": not picture}
    classes["noted"] = bool(picture and picture.notes)
    drop = {"group": {"before": own}} | ({"item": {"group": own}} if picture else {})
    names = short_names(tuple(each.name for each in study.groups))[index]
    is_rotation = study.paradigm.is_rotation
    return html.Div(
        [
            _head(own, tuple(names), not picture, classes["selected"], own == stop),
            _track(screen, index, picture, stop),
            html.Span(className="tail", title="Error at the cursor", **on(reads=f"group {index}")),
            _try_button(group.name, classes["selected"]) if picture and group.steps and is_rotation else None,
        ],
        id=f"lane-{own}",
        className=_classes(classes),
        style={"--hue": theme.muted if hue is None else pen_of(Style(hue), theme).colour},
        **on(drop=drop, group=group.name),
        **attributes("lane"),
    )


def _try_button(name: str, selected: bool) -> html.Button:
    tip = f"Do {name} yourself, with the mouse or a trackpad"
    extra = on(click=do(try_lane, group=name)) | attributes("try-it")
    return html.Button("Try it", className="plain try", title=tip, tabIndex=0 if selected else -1, **extra)


@lru_cache(maxsize=256)
def _head(own: str, names: tuple[str, ...], hidden: bool, selected: bool, is_stop: bool) -> html.Div:
    toggle = f"{'Show' if hidden else 'Hide'} {names[0]} (H)"
    dot = on(click=do(editing.toggle_group, group=own)) | attributes("hide", label=toggle)
    drag = {
        "kind": "group",
        "gesture": do(editing.drop_group, group=own, copy=False),
        "out": do(editing.remove_group, group=own),
    }
    name = html.Button(
        FirstThatFits(
            wordings=[[each] for each in names],
            className="words strong" if selected else "words",
            children=html.Span(className="part"),
        ),
        id=f"stop-{own}",
        className="quiet name stop",
        title=f"{names[0]}: click to select and rename, drag to move",
        tabIndex=0 if is_stop else -1,
        **on(click=do(viewing.select_group, group=own), keys=_group_keys(own), drag=drag),
        **attributes("group", pressed=selected, label=names[0]),
    )
    parts = [html.Button(className="quiet icon-button dot", title=toggle, tabIndex=-1, **dot), name]
    return html.Div(parts, className="head", **on(drop={key: {"group": own} for key in DROPPED_FEEDBACK}))


def _track(screen: Screen, index: int, picture: LanePicture | None, stop: str) -> html.Div:
    span, (own, *items) = screen.once(span_of), screen.session.ids[index]
    choose, more = do(viewing.select_group, group=own), {}
    pick = do(viewing.select_at, group=own, at=None, extend=False)
    parts: list[Any]
    if picture is None:
        parts = [html.Span("hidden", className="empty")]
    elif not items:
        words = f"Drag {first_blocks(screen.study.paradigm)} here, or click one above"
        parts = [html.Span(words, id=f"stop-{own}-empty", className="empty stop", tabIndex=-1, **on(click=choose))]
    else:
        parts = [shape(picture), *_items(picture, items, span, set(screen.session.selection), stop)]
        parts += [_scale(picture), *(_note(note, pick) for note in picture.notes)]
        if len(picture.tiles) < len(items):
            placed = zip(items, extents(picture.lane.group.sequence, picture.lane.offset), strict=True)
            beyond = next((name for name, (_, start, end) in placed if end > span[1] <= start), None)
            more = on(partial=True, beyond=beyond)
            if not screen.study.view.zoom:
                more["title"] = "Too many items to show: zoom in to edit the narrow ones"
        if not picture.tiles and picture.shape:
            parts.append(html.Span(f"{len(items):,} items: zoom in to edit them", className="crowd"))
    zoomed = screen.study.view.zoom and span != whole_span(screen.study)
    return html.Div(
        parts,
        className="track",
        style={"--low": span[0], "--high": span[1]},
        **on(click=pick, ruler=span, pan=do(move_zoom) if zoomed else None) | more,
    )


def shape(picture: LanePicture) -> html.Div | None:
    if not picture.shape:
        return None
    start, end = (edge + picture.lane.offset for edge in picture.shape.span)
    drawing = Drawing(markup=_shape_markup(picture.shape, picture.angles, picture.two_effectors))
    return html.Div(drawing, className="shape", style={"--from": start, "--to": end})


def _scale(picture: LanePicture) -> html.Div | None:
    """The lowest and the highest angle, written beside the track at their own heights."""
    low, high = picture.angles
    ticks = [html.Span(text, style={"--at": round((at - low) / (high - low), 3)}) for at, text in picture.scale]
    return html.Div(ticks, className="scale") if ticks else None


def _note(note: Note, pick: Gesture) -> html.Div:
    """A bracket under the narrow items, and their labels as near to its middle as the room allows."""
    low, high = note.room
    words = FirstThatFits(
        wordings=[[each] for each in note.wordings], className="words", children=html.Span(className="part")
    )
    middle = {"--middle": round(((note.start + note.end) / 2 - low) / (high - low), 4)}
    parts = [
        html.I(style={"--from": note.start, "--to": note.end}),
        html.Div(words, style={"--from": low, "--to": high} | middle),
    ]
    return html.Div(parts, className="narrow", **on(click=pick | {"among": (note.start, note.end)}))


class _Seat(NamedTuple):
    """Where an item has its label, and how it shares its place with breaks."""

    classes: str = ""
    style: tuple[tuple[str, float], ...] = ()


def _items(picture: LanePicture, ids: list[str], span: Span, selection: set[str], stop: str) -> list[html.Div]:
    seats = {tile.number: _Seat(tile.free) for tile in picture.tiles}
    for breaks in breaks_of(picture.tiles, _NARROW * (span[1] - span[0])):
        count, host = len(breaks.tiles), breaks.host
        room = (host.end - host.start if host else span[1] - span[0]) / count
        for rank, tile in enumerate(breaks.tiles):
            seats[tile.number] = _Seat(
                f"pause {(host or tile).free}",
                (("--rank", rank - count if breaks.leftward else rank), ("--host", room)),
            )
        if host:
            classes, style = seats[host.number]
            seats[host.number] = _Seat(classes, (*style, ("--trail" if breaks.leftward else "--lead", count)))
    return [
        _item(
            name := ids[tile.number],
            tile,
            seats[tile.number],
            picture.lane.group.paradigm,
            picture.two_effectors,
            name in selection,
            name == stop,
        )
        for tile in picture.tiles
    ]


@lru_cache(maxsize=2048)
def _item(
    name: str, tile: Tile, seat: _Seat, paradigm: Paradigm, two_effectors: bool, chosen: bool, is_stop: bool
) -> html.Div:
    """Placed in steps, which the track turns into pixels, so that an edit leaves most items as they were."""
    item, words = tile.item, item_label(tile.item, paradigm, two_effectors or None)
    drop, choose = None, do(viewing.select_item, item=name, extend=False)
    parts: list[Any]
    if tile.start == tile.end:
        parts = [icon(item.kind)]
    else:
        drop = {key: {"item": name} for key in DROPPED_FEEDBACK}
        words += f", {counted(item.steps, 'step')}"
        parts = [_label(name, item, paradigm, wordings(item, paradigm, two_effectors))]
        if directions := directions_of(item):
            parts.append(Drawing(markup=_targets_markup(directions), className="targets"))
        if not tile.cut and item.kind != "table":
            slide = do(editing.resize_item, item=name, held=None, also=["lanes", "multiples"])
            tip = "Drag to change the length"
            parts.append(html.Div(className="edge", title=tip, **on(slide=slide, at=item.steps, click=choose)))
    drag = {
        "kind": "item",
        "gesture": do(editing.drop_item, item=name, copy=False),
        "out": do(editing.remove_items, item=name),
    }
    return html.Div(
        parts,
        id=f"stop-{name}",
        className=_classes({f"item stop {item.kind} {seat.classes}": True, "chosen": chosen}),
        style={"--from": tile.start, "--to": tile.end, **dict(seat.style)},
        title=words,
        tabIndex=0 if is_stop else -1,
        role="group",
        **on(id=name, click=choose, drag=drag, drop=drop),
        **attributes("item", label=words, current=chosen),
    )


def _label(name: str, item: Item, paradigm: Paradigm, choices: tuple[Wording, ...]) -> FirstThatFits:
    """A block's angle is the button that flips it."""
    main: Any = html.B(className="part")
    if isinstance(item, Block) and (paradigm.is_rotation or item.angle or item.irregular):
        way = "Counter-clockwise" if item.angle > 0 else "Clockwise" if item.angle < 0 else "No rotation"
        tip = f"{way}; click to flip the sign (F)" if paradigm.is_rotation else "Click to flip the sign (F)"
        extra = on(click=do(editing.flip_item, item=name)) | attributes("flip", label=tip)
        main = html.Button(className="quiet part", title=tip, tabIndex=-1, **extra)
    parts = [html.Span(className="part"), main, html.Span(className="part")]
    return FirstThatFits(wordings=[list(each) for each in choices], className="label", children=html.Span(parts))


def _classes(wanted: dict[str, bool]) -> str:
    return " ".join(name for name, applies in wanted.items() if applies)


@lru_cache(maxsize=128)
def _shape_markup(shape: Shape, angles: Span, two_effectors: bool) -> str:
    (left, right), (low, high) = shape.span, angles
    stretches = [_stretches(f"texture {name}", each, shape.span) for name, each in shape.textures.items()]
    stretches += [_stretches(f"cue shade-{shade}", each, shape.span) for shade, each in shape.cues.items()]
    paths = {"zero": f"M{left} 0H{right}"}
    for effector, steps in shape.fills.items():
        paths[f"fill {effector if two_effectors else ''}"] = f"M{left} 0L{_line(steps)[1:]}V0"
    paths |= {f"line {name}": _line(steps) for name, steps in shape.lines.items()}
    paths |= {f"break {kind}": "".join(f"M{at} {-low}V{-high}" for at in each) for kind, each in shape.breaks.items()}
    drawn = "".join(f'<path class="{name}" d="{path}"/>' for name, path in paths.items())
    box = f"{left} {-high} {right - left} {high - low}"
    return f'{"".join(stretches)}<svg viewBox="{box}" preserveAspectRatio="none">{drawn}</svg>'


def _line(steps: Steps) -> str:
    edges, path, joined = steps.edges.tolist(), [], False
    for start, end, down in zip(edges, edges[1:], (0.0 - steps.heights).tolist(), strict=False):
        if not math.isnan(down):
            path.append(f"V{down:.4g}H{end}" if joined else f"M{start} {down:.4g}H{end}")
        joined = not math.isnan(down)
    return "".join(path)


def _stretches(name: str, stretches: Array, span: Span) -> str:
    """One element, cut to the stretches, so that its pattern is not stretched as one in the SVG would be."""
    shares = 100 * (stretches - span[0]) / (span[1] - span[0])
    corners = ",".join(f"{a:.3f}% 100%,{a:.3f}% 0,{b:.3f}% 0,{b:.3f}% 100%" for a, b in shares.tolist())
    return f'<i class="{name}" style="clip-path:polygon({corners})"></i>'


def _targets_markup(directions: tuple[float, ...]) -> str:
    """The targets as dots around the start. 0° is to the right, and angles run counter-clockwise."""
    turns = np.radians(directions)
    dots = "".join(f"M{x:.2f} {-y:.2f}h0" for x, y in zip(np.cos(turns), np.sin(turns), strict=True))
    return f'<svg viewBox="-1.5 -1.5 3 3"><circle r="1"/><path d="{dots}"/></svg>'
