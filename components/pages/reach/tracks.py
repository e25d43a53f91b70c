"""The reaches from above, side by side, and the gestures that edit them.

Each gesture names its reach, as positions may shift while it is on its way.
"""

import re
from typing import Any

from reachlab.components import html
from reachlab.components.figures.description import Span
from reachlab.components.figures.palette import pen_of
from reachlab.components.figures.reach import Line, end_point_limit, lines_of
from reachlab.components.figures.screen import Look
from reachlab.components.runtime.gestures import do, gesture, on
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.controls import attributes, button, icon_button
from reachlab.components.widgets.native import Drawing
from reachlab.models.fields import Array
from reachlab.models.numerals import shown
from reachlab.models.observer.reaches import CONTEXTS, REACH_CM, cursor_offsets
from reachlab.models.reach import edits
from reachlab.models.reach.accounts import MODEL
from reachlab.models.reach.edits import experiment_of
from reachlab.models.study.edits.places import toggled

_GRAIN_CM = 0.1
_NUDGE_CM = 0.5
SIDES = ("leftward", "rightward")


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


def lines(screen: Screen) -> list[Line]:
    return lines_of(screen.study) if experiment_of(screen.study) in CONTEXTS else []


def tracks(screen: Screen) -> list[Any] | None:
    reaches = [line for line in screen.once(lines) if line.account is MODEL]
    if not reaches:
        return None
    experiment = experiment_of(screen.study)
    limit = end_point_limit([reaches[0].reach], screen.study.observer) + 0.4
    left, right = cursor_offsets(experiment, REACH_CM)
    span = (float(left) - limit, float(right) + limit)
    ticks = [html.Span(f"{cm} cm" if cm == REACH_CM else cm, style={"bottom": _up(cm)}) for cm in range(0, 26, 5)]
    key = [
        html.Span("finger", className="finger", title="Drawn heading for the end point that the belief implies"),
        *(html.Span(f"{name} cursor", className=side) for name, side in zip(CONTEXTS[experiment], SIDES, strict=True)),
    ]
    cards = [_card(screen, line, number, span, len(reaches) > 1) for number, line in enumerate(reaches, 1)]
    return [html.Div([html.Div(ticks, className="scale"), *cards], className="cards"), html.Div(key, className="key")]


def _card(screen: Screen, line: Line, number: int, span: Span, others: bool) -> html.Div:
    reach, course, look = line.reach, line.course, screen.look()
    selected = line.style.emphasis == "strong"
    choose = do(bring_out_reach, value=reach.name)
    words = re.sub(rf"(?i)^(edited )?{reach.experiment},? ", r"\1", reach.name)
    breakable = [piece for word in re.split("(?=@)", words) for piece in (word, html.Wbr())]  # never inside a number
    head = [button([html.B(number), html.Span(breakable)], choose, reach.name, kind="quiet", pressed=selected)]
    if others:
        away = do(put_away_reach, reach=reach.name)
        head.append(icon_button("close", f"Put {reach.name} away; it stays in the study", away, name="put-away"))

    cursors = [course.finger + offset for offset in cursor_offsets(reach.experiment, course.distance)]
    paths = [f'<path class="{side}" d="{_path(x, course.distance)}"/>' for side, x in zip(SIDES, cursors, strict=True)]
    paths += [_finger(each, look) for each in reversed(screen.once(lines)) if each.reach == reach]
    grid = "".join(f"M{span[0]} {-cm}H{span[1]}" for cm in range(0, 26, 5)) + f"M0 0V{-REACH_CM}"
    box = f"{span[0]} {-REACH_CM} {span[1] - span[0]} {REACH_CM}"
    markup = f'<svg viewBox="{box}" preserveAspectRatio="none"><path class="grid" d="{grid}"/>{"".join(paths)}</svg>'

    flashes = []
    for index, flash in enumerate(reach.flashes):
        across = course.finger_at(flash.at_cm) + cursor_offsets(reach.experiment, flash.at_cm)[reach.side_of(flash)]
        flashes.append(_flash(line, index, float(across - span[0]) / (span[1] - span[0])))
    triggers = on(ruler=(0, REACH_CM), upright=True, grain=_GRAIN_CM, drop={"reach-flash": {"reach": reach.name}})
    ending = html.Output(
        f"{'+' if course.endpoint >= 0.005 else ''}{shown(course.endpoint, 2)} cm",
        title="The end point, rightward of where a reach without feedback ends",
        **attributes("endpoint"),
    )
    field = html.Div([Drawing(markup=markup), *flashes], className="field", **triggers, **attributes("track"))
    return html.Div(
        [html.Div(head, className="head"), ending, field],
        className="reach-card selected" if selected else "reach-card",
        style={"--hue": pen_of(line.style, look.theme).colour},
        **on(click=choose),
    )


def _flash(line: Line, index: int, across: float) -> html.Button:
    flash, which = line.reach.flashes[index], {"reach": line.reach.name, "index": index}
    flip, remove = do(flip_reach_flash, **which), do(remove_reach_flash, **which)
    keys = {
        "ArrowUp": do(nudge_reach_flash, by=_NUDGE_CM, **which),
        "ArrowDown": do(nudge_reach_flash, by=-_NUDGE_CM, **which),
        "f": flip,
        "Delete": remove,
    }
    tip = (
        f"{flash.context.capitalize()} flash at {flash.at_cm:g} cm. Slide it (↑ ↓), click to flip it, "
        "drag it to another reach, or drag it away to remove it."
    )
    carry = do(carry_reach_flash, source=line.reach.name, index=index, copy=False)
    triggers = on(slide=do(move_reach_flash, **which), at=flash.at_cm, out=remove, click=flip, keys=keys)
    triggers |= on(drag={"kind": "reach-flash", "gesture": carry})
    return html.Button(
        f"{flash.at_cm:.3g}",
        className=f"glimpse {SIDES[line.reach.side_of(flash)]}",
        style={"left": f"{100 * across:.2f}%", "bottom": _up(flash.at_cm)},
        title=tip,
        **triggers | attributes("reach-flash", label=tip),
    )


def _finger(line: Line, look: Look) -> str:
    """The path, and a dot at its end."""
    pen, course = pen_of(line.style, look.theme), line.course
    width = look.line * pen.weight
    dashes = " ".join(_pixels(length * width) for length in pen.dashes) or "none"
    style = f"stroke-width:{_pixels(width)};stroke-dasharray:{dashes}"
    path = f'<path d="{_path(course.finger, course.distance)}" style="{style}"/>'
    dot = f'<path class="end" d="M{course.endpoint:.3f} {-REACH_CM}h0" style="stroke-width:{_pixels(4 * width)}"/>'
    return f'<g stroke="{pen.colour}">{path}{dot}</g>'


def _pixels(length: float) -> str:
    return f"calc({length:.1f}*var(--px))"


def _path(across: Array, along: Array) -> str:
    return "M" + "L".join(f"{x:.3f} {-y:.2f}" for x, y in zip(across.tolist(), along.tolist(), strict=True))


def _up(cm: float) -> str:
    return f"{100 * cm / REACH_CM:g}%"
