"""The three small drawings at the cursor, as SVG. Colours and line widths are in workbench.css."""

import math
from html import escape

import numpy as np

from reachlab.components.figures.scales import round_step
from reachlab.models.fields import Array
from reachlab.models.observer.across_trials import WithinReach
from reachlab.models.trials.outcome import Outcome

_SIZE = 150
_TOP, _BOTTOM, _EDGE = 12, 127, 3
"""Where the plane's marks stay: between the names of its axes, and so clear of its ruler."""
_LONGEST_AXIS = 34
_LONGEST_ARROW = 38
_LETTER = 5.6
_TRAIL_POINTS = 200


def svg(name: str, width: int, height: int, about: str, *parts: str) -> str:
    body = f"<title>{escape(about)}</title>{''.join(parts)}"
    return f'<svg class="{name}" role="img" viewBox="0 0 {width} {height}">{body}</svg>'


def text(x: float, y: float, words: str, anchor: str = "middle", kind: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" class="{kind}">{escape(words)}</text>'


def points(x: Array, y: Array) -> str:
    return " ".join(f"{a:.1f},{b:.1f}" for a, b in zip(x.tolist(), y.tolist(), strict=True))


class Plane:
    """The plane of ŵ, on one scale for a whole run, so that the ellipse can be seen to turn and shrink."""

    def __init__(self, outcome: Outcome) -> None:
        own = self.own = outcome.own
        self.paradigm = outcome.schedule.paradigm
        w = np.stack([own["w_upper_arm"], own["w_wrist"]])
        gain = np.stack([own["gain_upper_arm"], own["gain_wrist"]])
        sizes = np.hypot(*gain)
        self.largest_gain = float(sizes.max())
        arrows = gain * _LONGEST_ARROW / np.sqrt(np.maximum(sizes * self.largest_gain, 1e-300))
        sds = np.sqrt(np.abs([own["variance_upper_arm"], own["variance_wrist"]])) if "covariance" in own else 0 * w
        widest = float(np.hypot(*sds).max())
        self.reach = max(float(np.ptp(w, axis=1).max()) / 2, 5.0 * self.paradigm.scale)
        # The largest scale at which the origin, the dot, the ellipse and the arrow of every step have room.
        for smaller in range(20):
            self.scale = 48 / self.reach * 0.93**smaller
            self.magnified = float(f"{_LONGEST_AXIS / widest / self.scale:.1g}") if widest else 0.0
            at, around = w * self.scale, sds * self.magnified * self.scale + 3
            low = (at + np.minimum(-around, arrows)).min(axis=1, initial=0)
            high = (at + np.maximum(around, arrows)).max(axis=1, initial=0)
            if (high - low <= (_SIZE - 2 * _EDGE, _BOTTOM - _TOP)).all():
                break
        self.origin = _SIZE / 2 - (low[0] + high[0]) / 2, (_TOP + _BOTTOM + low[1] + high[1]) / 2
        self.stride = max(1, w.shape[1] // _TRAIL_POINTS)
        self.trail = points(*self._xy(*w[:, :: self.stride])).split()
        self.backdrop = self._backdrop()

    def _xy(self, w1: Array | float, w2: Array | float) -> tuple:
        return self.origin[0] + w1 * self.scale, self.origin[1] - w2 * self.scale

    def _backdrop(self) -> str:
        """The axes with their names, and a ruler under them."""
        (x0, y0), unit = self.origin, round_step(self.reach, 2)
        level, length = _SIZE - 4, unit * self.scale
        self.words = [
            (length + 3, level + 3, self.paradigm.stated(unit), "start"),
            (_SIZE, level + 3, f"ellipse: SD × {self.magnified:g}" if self.magnified else "", "end"),
            (_SIZE, _BOTTOM + 10, "ŵ upper arm →", "end"),
            (min(max(x0, 18), _SIZE - 18), 8, "ŵ wrist", "middle"),
        ]
        axes = f'<path class="axis" d="M0 {y0:.1f}H{_SIZE}M{x0:.1f} {_TOP}V{_BOTTOM}"/>'
        return f'{axes}<path class="ruler" d="M0 {level}h{length:.1f}"/>' + "".join(text(*each) for each in self.words)

    def _is_free(self, x: float, y: float) -> bool:
        """Whether a letter here would be clear of the backdrop's words."""
        for at, level, words, anchor in self.words:
            width = _LETTER * len(words)
            start = at - width * {"start": 0, "middle": 0.5, "end": 1}[anchor]
            if words and start - _LETTER < x < start + width + _LETTER and abs(y - level) < 9:
                return False
        return True

    def at(self, step: int) -> str:
        now = {name: float(values[step]) for name, values in self.own.items()}
        x, y = self._xy(now["w_upper_arm"], now["w_wrist"])
        trail = " ".join(self.trail[: step // self.stride + 1])
        parts = [self.backdrop, f'<polyline class="trail" points="{trail} {x:.1f},{y:.1f}"/>']
        about = "The plane of ŵ. The dot is ŵ now, and the arrow is the gain k: the way that a positive error moves it."
        if self.magnified:
            p11, p22, p12 = now["variance_upper_arm"], now["variance_wrist"], now["covariance"]
            middle, half = (p11 + p22) / 2, math.hypot((p11 - p22) / 2, p12)
            long, short = (math.sqrt(max(v, 0)) * self.magnified * self.scale for v in (middle + half, middle - half))
            turn = -math.degrees(math.atan2(2 * p12, p11 - p22)) / 2
            place = f"translate({x:.1f} {y:.1f}) rotate({turn:.1f})"
            parts += [f'<ellipse rx="{long:.1f}" ry="{short:.1f}" transform="{place}"/>']
            about += " The ellipse is one SD of the uncertainty P, magnified: errors are blamed along its long axis."
        if gain := math.hypot(now["gain_upper_arm"], now["gain_wrist"]):
            # The length goes with the root of the gain, so that a late, small gain still shows its direction.
            length = _LONGEST_ARROW * math.sqrt(gain / self.largest_gain)
            angle, head = math.atan2(-now["gain_wrist"], now["gain_upper_arm"]), min(4.0, length / 2)
            shape = f"M0 0H{length:.1f}m{-head:.1f} {-head * 0.7:.1f}L{length:.1f} 0l{-head:.1f} {head * 0.7:.1f}"
            place = f"translate({x:.1f} {y:.1f}) rotate({math.degrees(angle):.1f})"
            parts += [f'<path class="gain" d="{shape}" transform="{place}"/>']
            tip = x + (length + 6) * math.cos(angle), y + (length + 6) * math.sin(angle) + 3
            parts += [text(*tip, "k", kind="ink")] if self._is_free(*tip) else []
        return svg("plane", _SIZE, _SIZE, about, *parts, f'<circle cx="{x:.1f}" cy="{y:.1f}" r="2.6"/>')


def within_reach(course: WithinReach, fills: list[str], seconds: float) -> str:
    left, right, top, bottom = 12, 138, 18, 80
    x, tops = left + course.phase * (right - left), bottom - course.posterior.cumsum(axis=1).T * (bottom - top)
    # Each band reaches down to the axis, and the next lower one is laid over it.
    bands = [
        f'<polygon points="{left},{bottom} {points(x, y)} {right},{bottom}" fill="{fill}"/>'
        for y, fill in zip(tops, fills, strict=True)
    ][::-1]
    end = f'<g transform="translate({right + 2})">{"".join(_column(tops[:, -1], bottom, fills))}</g>'
    about = "The observer's posterior during this reach: it drifts toward even odds, and jumps when the cursor is seen."
    return svg(
        "within", _SIZE, 94, about,
        f'<path class="axis" d="M{left} {top}V{bottom}H{right}"/>',
        text(left, 9, "P(context) in this reach", "start"),
        text(left - 3, top + 3, "1", "end"), text(left - 3, bottom + 3, "0", "end"),
        text(_SIZE, bottom + 11, f"end, {seconds:g} s", "end"),
        *bands, end,
    )  # fmt: skip


def _column(tops: Array, bottom: float, fills: list[str]) -> list[str]:
    """The posterior at the reach's end, which is what the plot shows. A last look at the cursor takes no time."""
    bars = zip(tops.tolist(), fills, strict=True)
    return [f'<rect y="{y:.1f}" width="9" height="{max(bottom - y, 0):.1f}" fill="{fill}"/>' for y, fill in bars][::-1]


def top_view(hand: float, cursor: float | None) -> str:
    """The reach from above, toward a target straight ahead. Angles are counter-clockwise; None is no cursor."""
    x0, y0, length = _SIZE / 2, 76, 60

    def ray(degrees: float, kind: str, left: bool) -> str:
        x, y = x0 - length * math.sin(math.radians(degrees)), y0 - length * math.cos(math.radians(degrees))
        label = text(
            x + (-7 if left else 7), y + 3, kind, "end" if left else "start", "hue" if kind == "cursor" else ""
        )
        tip = f'<circle class="{kind}" cx="{x:.1f}" cy="{y:.1f}" r="2.8"/>'
        return f'<path class="{kind}" d="M{x0} {y0}L{x:.1f} {y:.1f}"/>{tip}{label}'

    hand_left = hand > (cursor or 0)
    return svg(
        "top", _SIZE, 80, "The reach from above. The participant sees the cursor, but not the hand.",
        f'<circle class="target" cx="{x0}" cy="{y0 - length}" r="5.5"/>', text(x0, y0 - length - 9, "target"),
        ray(hand, "hand", hand_left),
        text(2, y0, "no cursor", "start", "hue") if cursor is None else ray(cursor, "cursor", not hand_left),
    )  # fmt: skip
