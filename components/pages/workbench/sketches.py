"""The three small drawings at the cursor, as SVG. Colours and line widths are in workbench.css."""

import math
from html import escape

import numpy as np

from reachlab.components.figures.palette import Pen
from reachlab.components.figures.scales import round_step
from reachlab.models.fields import Array
from reachlab.models.reach.watching import WithinReach
from reachlab.models.trials.learner import shown
from reachlab.models.trials.outcome import Outcome

_SIZE = 150
_RADIUS = 58
_LONGEST_AXIS = 34
_LONGEST_ARROW = 40
_TRAIL_POINTS = 200


def _svg(name: str, width: int, height: int, about: str, *parts: str) -> str:
    body = f"<title>{escape(about)}</title>{''.join(parts)}"
    return f'<svg class="{name}" role="img" viewBox="0 0 {width} {height}">{body}</svg>'


def _text(x: float, y: float, words: str, anchor: str = "middle", kind: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" class="{kind}">{escape(words)}</text>'


def _points(x: Array, y: Array) -> str:
    return " ".join(f"{a:.1f},{b:.1f}" for a, b in zip(x.tolist(), y.tolist(), strict=True))


class Plane:
    """The plane of ŵ, on one scale for a whole run, so that the ellipse can be seen to turn and shrink."""

    def __init__(self, outcome: Outcome) -> None:
        own = self.own = outcome.own
        self.steps = outcome.schedule.steps
        w = np.stack([own["w_upper_arm"], own["w_wrist"]])
        low, high = w.min(axis=1), w.max(axis=1)  # both begin at 0, so the origin is in view
        self.centre, self.reach = (low + high) / 2, max(float((high - low).max()) / 2, 5.0)
        self.scale = (_RADIUS - 10) / self.reach
        self.arrow = _LONGEST_ARROW / max(float(np.hypot(own["gain_upper_arm"], own["gain_wrist"]).max()), 1e-12)
        self.magnified = 0.0
        if "covariance" in own:
            widest = math.sqrt(float((own["variance_upper_arm"] + own["variance_wrist"]).max()))
            self.magnified = float(f"{_LONGEST_AXIS / widest / self.scale:.1g}")
        self.backdrop = self._backdrop(w[:, :: max(1, w.shape[1] // _TRAIL_POINTS)])

    def _xy(self, w1: Array | float, w2: Array | float) -> tuple:
        return _SIZE / 2 + (w1 - self.centre[0]) * self.scale, _SIZE / 2 - (w2 - self.centre[1]) * self.scale

    def _backdrop(self, trail: Array) -> str:
        (x0, y0), unit = self._xy(0, 0), round_step(self.reach, 2)
        ruler = f"M{_SIZE - 4 - unit * self.scale:.1f} {_SIZE - 6}H{_SIZE - 4}"
        return "".join(
            [
                f'<path class="axis" d="M0 {y0:.1f}H{_SIZE}M{x0:.1f} 0V{_SIZE}"/><path class="ruler" d="{ruler}"/>',
                _text(_SIZE - 4, _SIZE - 10, f"{unit:g}°", "end"),
                _text(2, y0 + 11, "ŵ upper arm", "start"),
                _text(x0 + 4 if x0 < 105 else x0 - 4, 10, "ŵ wrist", "start" if x0 < 105 else "end"),
                f'<polyline class="trail" points="{_points(*self._xy(*trail))}"/>',
            ]
        )

    def at(self, step: int) -> str:
        now = {name: float(values[step]) for name, values in self.own.items()}
        x, y = self._xy(now["w_upper_arm"], now["w_wrist"])
        parts = [self.backdrop]
        about = "The plane of ŵ. The dot is ŵ now, and the arrow is the gain k: the way that a positive error moves it."
        if self.magnified:
            p11, p22, p12 = now["variance_upper_arm"], now["variance_wrist"], now["covariance"]
            middle, half = (p11 + p22) / 2, math.hypot((p11 - p22) / 2, p12)
            long, short = (math.sqrt(max(v, 0)) * self.magnified * self.scale for v in (middle + half, middle - half))
            turn = -math.degrees(math.atan2(2 * p12, p11 - p22)) / 2
            place = f"translate({x:.1f} {y:.1f}) rotate({turn:.1f})"
            parts += [f'<ellipse rx="{long:.1f}" ry="{short:.1f}" transform="{place}"/>']
            parts += [_text(2, _SIZE - 4, f"P: 1 SD × {self.magnified:g}", "start")]
            about += " The ellipse is the uncertainty P: errors are blamed along its long axis."
        dx, dy = now["gain_upper_arm"] * self.arrow, -now["gain_wrist"] * self.arrow
        if length := math.hypot(dx, dy):
            place = f"translate({x:.1f} {y:.1f}) rotate({math.degrees(math.atan2(dy, dx)):.1f})"
            head = min(4.0, length / 2)
            shape = f"M0 0H{length:.1f}m{-head:.1f} {-head * 0.7:.1f}L{length:.1f} 0l{-head:.1f} {head * 0.7:.1f}"
            parts += [f'<path class="gain" d="{shape}" transform="{place}"/>']
            parts += [_text(x + dx * (1 + 7 / length), y + dy * (1 + 7 / length) + 3, "k", kind="ink")]
        return _svg("plane", _SIZE, _SIZE, about, *parts, f'<circle cx="{x:.1f}" cy="{y:.1f}" r="2.6"/>')


def within_reach(course: WithinReach, pens: list[Pen], seconds: float) -> str:
    left, right, top, bottom = 12, 146, 16, 58
    lines = [
        f'<polyline points="{_points(left + course.phase * (right - left), bottom - p * (bottom - top))}" '
        f'stroke="{pen.colour}" stroke-dasharray="{" ".join(f"{1.6 * d:g}" for d in pen.dashes) or "none"}"/>'
        for p, pen in zip(course.posterior.T, pens, strict=True)
    ]
    about = "The observer's posterior during this reach: it drifts toward even odds, and jumps when the cursor is seen."
    return _svg(
        "within", _SIZE, 72, about,
        f'<path class="axis" d="M{left} {top}V{bottom}H{right}"/>',
        _text(left, 9, "P(context) in this reach", "start"),
        _text(left - 3, top + 3, "1", "end"), _text(left - 3, bottom + 3, "0", "end"),
        _text(right, bottom + 11, f"{seconds:g} s", "end"),
        *lines,
    )  # fmt: skip


def top_view(hand: float, cursor: float | None) -> str:
    """The reach from above, toward a target straight ahead. Angles are counter-clockwise; None is no cursor."""
    x0, y0, length = _SIZE / 2, 70, 58

    def ray(degrees: float, kind: str) -> str:
        x, y = x0 - length * math.sin(math.radians(degrees)), y0 - length * math.cos(math.radians(degrees))
        return f'<path class="{kind}" d="M{x0} {y0}L{x:.1f} {y:.1f}"/><circle class="{kind}" cx="{x:.1f}" cy="{y:.1f}" r="2.8"/>'

    seen = "hidden" if cursor is None else f"{shown(cursor, 0)}°"
    return _svg(
        "top", _SIZE, 74, "The reach from above: the ring is the target.",
        f'<circle class="target" cx="{x0}" cy="{y0 - length}" r="5.5"/>',
        ray(hand, "hand"), "" if cursor is None else ray(cursor, "cursor"),
        _text(2, y0 + 2, f"cursor {seen}", "start", "hue"), _text(_SIZE - 2, y0 + 2, f"hand {shown(hand, 0)}°", "end"),
    )  # fmt: skip
