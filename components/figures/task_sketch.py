"""What people do in an experiment, in three pictures from above, for the page and for a talk's PDF."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from html import escape
from typing import Literal

import numpy as np

from reachlab.components.figures.description import Style
from reachlab.components.figures.palette import LIGHT, Theme, mix, pen_of
from reachlab.models.observer.reaches import CONTEXTS, REACH_CM, ROTATION_DEGREES, TRANSLATION_CM, cursor_offsets
from reachlab.models.reach.edits import experiment_of
from reachlab.models.study.study import Study
from reachlab.models.trials.outcome import Solver
from reachlab.models.trials.schedule import schedule_of

Point = tuple[float, float]
Ink = Literal["ink", "muted", "faint", "cursor", "paper"]

WIDTH, HEIGHT = 1200, 520
"""The sketch's own units, from its top left."""
_HOME, _LENGTH = (200.0, 390.0), 280
"""Where a reach starts in its picture, and how long it is."""
_SIDEWAYS = 3
"""How much the few centimetres between two contexts are magnified."""


@dataclass(frozen=True)
class Stroke:
    """A line with round ends. One of a single point is a dot."""

    points: Sequence[Point]
    ink: Ink = "ink"
    width: float = 3
    dashed: bool = False


@dataclass(frozen=True)
class Label:
    at: Point
    """On its baseline."""
    text: str
    ink: Ink = "muted"
    align: Literal["left", "center", "right"] = "center"
    size: float = 19


Part = Stroke | Label


def sketch_of(study: Study, solve: Solver) -> list[Part]:
    """The task of the selected lane, or without lanes that of the reaches. It is empty if neither can be drawn."""
    pictures = _flashed(experiment_of(study)) if study.reaches and not study.groups else _rotated(study, solve)
    parts: list[Part] = []
    for index, (title, words, drawn) in enumerate(pictures):
        lines = [
            Label((200, 450 + 27 * row), line, "ink", size=20) for row, line in enumerate(textwrap.wrap(words, 36))
        ]
        parts += [_moved(part, 400 * index) for part in (Label((200, 36), title, "ink", size=25), *drawn, *lines)]
    return parts


def colour_of(ink: Ink, theme: Theme = LIGHT) -> str:
    own = {"faint": mix(theme.paper, theme.muted, 0.3), "cursor": pen_of(Style(1), theme).colour}
    return own.get(ink) or getattr(theme, ink)


def sketch_svg(parts: Sequence[Part], theme: Theme, worded: bool = True) -> str:
    def drawn(part: Part) -> str:
        colour = colour_of(part.ink, theme)
        if isinstance(part, Stroke):
            path = "M" + "L".join(f"{x:.0f} {y:.0f}" for x, y in part.points) + "h0"
            dashes = f' stroke-dasharray="{2 * part.width} {3 * part.width}"' if part.dashed else ""
            return f'<path d="{path}" stroke="{colour}" stroke-width="{part.width}"{dashes}/>'
        anchor = {"left": "start", "center": "middle", "right": "end"}[part.align]
        look = f'fill="{colour}" font-size="{part.size}" text-anchor="{anchor}"'
        return f'<text x="{part.at[0]:.0f}" y="{part.at[1]:.0f}" {look}>{escape(part.text)}</text>' if worded else ""

    pen = 'fill="none" stroke-linecap="round" stroke-linejoin="round"'
    return f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" {pen}>{"".join(map(drawn, parts))}</svg>'


def _rotated(study: Study, solve: Solver) -> Iterator[tuple[str, str, list[Part]]]:
    """The lane's first steady rotation: before it, on meeting it, and on its last step."""
    group = study.selected_group
    if not (group and study.paradigm.is_rotation):
        return
    schedule = schedule_of(group)
    seen = (
        schedule.span(index)
        for index, block in enumerate(schedule.blocks)
        if block.feedbacks == {"full"} and block.angle and not block.irregular
    )
    if not (span := next(seen, None)):
        return
    turn = float(schedule.angles[span][-1])
    if (
        len({limb for each in study.visible_groups for block in schedule_of(each).blocks for limb in block.effectors})
        > 1
    ):
        yield (
            "Two ways to steer a cursor",
            "People cannot see their hand, and move it in one of two ways.",
            _limbs(),
        )
    else:
        yield "Steering a cursor", "People cannot see their hand, only a cursor that follows it.", _reach(0, 0)
    words = "A reach straight at the target now misses, and that angle is the error."
    yield f"The cursor is turned by {abs(turn):g}°", words, _reach(0, turn)
    if outcome := solve(study, group, study.selected_model):
        hand = float(outcome.measure[span][-1])
        way = "against" if hand * turn <= 0 else "with"
        words = f"The model aims {abs(hand):.0f}° {way} the turn, and misses by {abs(hand + turn):.0f}°."
        yield "After practice", words, _reach(hand, hand + turn)


def _reach(hand: float, cursor: float) -> list[Part]:
    """Angles are counter-clockwise from the target."""
    side = 1 if hand <= cursor else -1
    finger, shown = _toward(hand), _toward(cursor)
    parts: list[Part] = [*_target(), *_hidden([_HOME, finger]), *_cursor([_HOME, shown])]
    parts += [_beside(finger, "hand", side, "muted"), _beside(shown, "cursor", -side, "cursor")]
    if abs(cursor) >= 15:
        arc = [_toward(angle, 170) for angle in np.linspace(0, cursor, 20)]
        parts += [Stroke(arc, width=1.5), Label(_toward(cursor / 2, 185), "error", "ink")]
    return parts


def _limbs() -> list[Part]:
    """Two right arms, each with a pale copy of where its moving parts go."""
    parts: list[Part] = []
    for x, name, moving in ((75.0, "wrist", "the hand moves"), (255.0, "arm", "all of it moves")):
        for ink, swing in (("faint", -1), ("ink", 0)):
            whole, shoulder = swing * 16 * (name == "arm"), (x, 330.0)
            elbow = _toward(whole - 22, 100, shoulder)
            wrist = _toward(whole + 16, 95, elbow)
            tip = _toward(16 + (whole or swing * 55), 48, wrist)
            still = ink == "ink" and name == "wrist"
            parts += [Stroke([shoulder, elbow, wrist], "faint" if still or swing else "ink", 17)]
            parts += [Stroke([wrist, tip], "faint" if swing else "ink", 17)]
        parts += [Stroke([joint], "paper", 7) for joint in (shoulder, elbow, wrist)]
        parts += [Label((x + 25, 372), name, "ink", size=22), Label((x + 25, 398), moving)]
    return parts


def _flashed(experiment: str) -> Iterator[tuple[str, str, list[Part]]]:
    """How each context is met with the cursor in view, and then a reach with one flash."""
    if experiment not in CONTEXTS:
        return
    along, names = np.linspace(0, REACH_CM, 26), CONTEXTS[experiment]
    scale = _LENGTH / REACH_CM
    fingers = [
        [(_HOME[0] - _SIDEWAYS * x * scale, _HOME[1] - y * scale) for x, y in zip(each, along, strict=True)]
        for each in cursor_offsets(experiment, along)
    ]
    turned = f"is turned {ROTATION_DEGREES:g}° to the right, so the finger must aim left (drawn wider here)."
    shifted = [f"is {TRANSLATION_CM / 2:g} cm to the {name} of the finger (drawn wider here)." for name in names]
    meanings = (
        ("is true to the hidden finger, so people point straight.", turned) if experiment == "rotation" else shifted
    )
    for number, (name, meaning, finger) in enumerate(zip(names, meanings, fingers, strict=True), 1):
        side = 1 if finger[-1][0] >= _HOME[0] else -1
        labels = [_beside(finger[-1], "finger", side, "muted"), _beside(_toward(0), "cursor", -side, "cursor")]
        drawn = [*_target(), *_cursor([_HOME, _toward(0)]), *_hidden(finger), *labels]
        yield f"Context {number}: {name}", f"The cursor {meaning}", drawn
    stem = [((a[0] + b[0]) / 2, a[1]) for a, b in zip(*fingers, strict=True)][:11]
    flash = (stem[-1][0] + _HOME[0] - fingers[1][10][0], stem[-1][1])
    forks = [part for finger in fingers for part in _hidden([stem[-1], finger[-1]])]
    glimpse: list[Part] = [Stroke([flash], "cursor", 18), _beside(flash, "flash", 1, "cursor")]
    doubt = Label(((fingers[0][-1][0] + fingers[1][-1][0]) / 2, 150), "?", "ink", size=30)
    words = "The cursor only flashes. Where the finger stops tells which context people believe in."
    yield "The test: which is it?", words, [*_target(), Stroke(stem, "muted", dashed=True), *forks, *glimpse, doubt]


def _target() -> list[Part]:
    at = _toward(0)
    rings = [Stroke([at], width=36), Stroke([at], "paper", 31), Stroke([_HOME], "muted", 12)]
    return [*rings, Label((at[0], at[1] - 28), "target", "ink")]


def _hidden(path: Sequence[Point]) -> list[Part]:
    return [Stroke(path, "muted", dashed=True), Stroke(path[-1:], "muted", 11)]


def _cursor(path: Sequence[Point]) -> list[Part]:
    return [Stroke(path, "cursor", 4), Stroke(path[-1:], "cursor", 19)]


def _beside(point: Point, text: str, side: int, ink: Ink) -> Label:
    """To the right of a point, or with a `side` of −1 to its left. Near the picture's edge it is above."""
    if abs(point[0] - _HOME[0]) > 110:
        return Label((point[0], point[1] - 20), text, ink)
    return Label((point[0] + 26 * side, point[1] + 6), text, ink, "left" if side > 0 else "right")


def _toward(degrees: float, length: float = _LENGTH, start: Point = _HOME) -> Point:
    return start[0] - length * math.sin(math.radians(degrees)), start[1] - length * math.cos(math.radians(degrees))


def _moved(part: Part, right: float) -> Part:
    if isinstance(part, Label):
        return replace(part, at=(part.at[0] + right, part.at[1]))
    return replace(part, points=[(x + right, y) for x, y in part.points])
