"""The small drawings at the cursor, as SVG: what happens on the step, and what the learner would do if probed.

Their colours and line widths are in workbench.css.
"""

import math
from contextlib import suppress
from functools import lru_cache
from html import escape
from typing import Any

import numpy as np

from reachlab.components.figures.scales import round_step
from reachlab.models.fields import Array
from reachlab.models.learners.learner import Learner, Trial
from reachlab.models.numerals import significant
from reachlab.models.observer.across_trials import WithinReach
from reachlab.models.paradigms import ROTATION, Paradigm
from reachlab.models.presets.findings import AtDirection, published_like
from reachlab.models.study.values import batch_of
from reachlab.models.trials.compiling import compile_soon
from reachlab.models.trials.engine import engine_of
from reachlab.models.trials.outcome import Outcome
from reachlab.models.trials.schedule import Schedule

_SIZE = 150
_TOP, _BOTTOM, _EDGE = 12, 127, 3
"""Where the plane's marks stay: between the names of its axes, and so clear of its ruler."""
_LONGEST_AXIS = 34
_LONGEST_ARROW = 38
_LETTER = 5.6
_TRAIL_POINTS = 200
_SMALL, _LARGE = (150, 94), (300, 126)
"""The width and height of a plot that shares its row, and of one that has it alone."""
_LEFT, _PROBE_TOP = 20, 18
_SAMPLES = 36
_MAX_WORK = 1_000_000
"""Steps times copies of the state. Past this there are no plots, so that pointing and sliders stay quick."""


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
        self.trail = _points(*self._xy(*w[:, :: self.stride])).split()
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
        return f'{axes}<path class="ruler" d="M0 {level}h{length:.1f}"/>' + "".join(_text(*each) for each in self.words)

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
            parts += [_text(*tip, "k", kind="ink")] if self._is_free(*tip) else []
        return _svg("plane", _SIZE, _SIZE, about, *parts, f'<circle cx="{x:.1f}" cy="{y:.1f}" r="2.6"/>')


def within_reach(course: WithinReach, fills: list[str], seconds: float) -> str:
    left, right, top, bottom = 12, 138, 18, 80
    x, tops = left + course.phase * (right - left), bottom - course.posterior.cumsum(axis=1).T * (bottom - top)
    # Each band reaches down to the axis, and the next lower one is laid over it.
    bands = [
        f'<polygon points="{left},{bottom} {_points(x, y)} {right},{bottom}" fill="{fill}"/>'
        for y, fill in zip(tops, fills, strict=True)
    ][::-1]
    end = f'<g transform="translate({right + 2})">{"".join(_column(tops[:, -1], bottom, fills))}</g>'
    about = "The observer's posterior during this reach: it drifts toward even odds, and jumps when the cursor is seen."
    return _svg(
        "within", _SIZE, 94, about,
        f'<path class="axis" d="M{left} {top}V{bottom}H{right}"/>',
        _text(left, 9, "P(context) in this reach", "start"),
        _text(left - 3, top + 3, "1", "end"), _text(left - 3, bottom + 3, "0", "end"),
        _text(_SIZE, bottom + 11, f"end, {seconds:g} s", "end"),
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
        def at(share: float) -> tuple[float, float]:
            return x0 - share * length * math.sin(radians), y0 - share * length * math.cos(radians)

        radians, toward_the_target = math.radians(degrees), left == (degrees < 0) and abs(degrees) < 40
        (x, y), (beside, level) = at(1), at(0.7 if toward_the_target else 1)
        side, hue = "end" if left else "start", "hue" if kind == "cursor" else ""
        label = _text(beside + (-7 if left else 7), level + 3, kind, side, hue)
        tip = f'<circle class="{kind}" cx="{x:.1f}" cy="{y:.1f}" r="2.8"/>'
        return f'<path class="{kind}" d="M{x0} {y0}L{x:.1f} {y:.1f}"/>{tip}{label}'

    hand_left = hand > (cursor or 0)
    return _svg(
        "top", _SIZE, 80, "The reach from above. The participant sees the cursor, but not the hand.",
        f'<circle class="target" cx="{x0}" cy="{y0 - length}" r="5.5"/>', _text(x0, y0 - length - 9, "target"),
        ray(hand, "hand", hand_left),
        _text(2, y0, "no cursor", "start", "hue") if cursor is None else ray(cursor, "cursor", not hand_left),
    )  # fmt: skip


def probe_diagrams(outcome: Outcome, steps: range) -> list[list[str]]:
    """For each step, the plots that apply, as SVG."""
    learner, schedule = outcome.model.learner, outcome.schedule
    targets = targets_of(schedule)
    by_direction, by_error = (
        len(targets) > 1,
        not learner.samples and _is_nonlinear(learner.in_degrees or learner),
    )
    copies = len(targets) + _SAMPLES if by_direction and outcome.model.parameters.get("width") else 1
    too_large = len(schedule) * copies > _MAX_WORK
    if learner.samples or too_large or not (by_direction or by_error):
        return [[] for _ in steps]

    directions = _directions(targets) if by_direction else np.empty(0)
    paradigm = schedule.paradigm
    widest = min(30 * math.ceil(np.abs(schedule.angles).max() / paradigm.scale / 29 or 1), 180) * paradigm.scale
    sizes = np.linspace(-widest, widest, _SAMPLES) if by_error else np.empty(0)
    found = engine_of(learner).probe(schedule, batch_of(outcome.model, {}), steps, directions, sizes)
    compile_soon(learner)

    published = published_like(outcome.experiment, outcome.group)
    people = published[0].by_direction if published else ()
    whole_run = np.array([outcome["prediction"].min(), outcome["prediction"].max(), *(p.degrees for p in people)])
    diagrams, alone = [], not by_error
    for step, spread, change in zip(steps, *found, strict=True):
        now, own = schedule.steps[step], []
        if by_direction:
            target = (float(_signed(now["target"])), float(outcome["prediction"][step]))
            axes = _Axes(directions, np.append(spread[np.isfinite(spread)], whole_run), _LARGE if alone else _SMALL)
            own.append(_direction_plot(axes, directions, spread, target, people, paradigm))
        if by_error:
            error = outcome["error"][step] if now["blur"] == 0 else None
            own.append(_sensitivity_plot(sizes, change / sizes, error, paradigm))
        diagrams.append(own)
    return diagrams


def targets_of(schedule: Schedule) -> Array:
    return np.unique(_signed(schedule.steps["target"]))


def _signed(direction: Any) -> Any:
    """Within ±180°, with straight back at +180°."""
    return 180 - (180 - direction) % 360


def _directions(targets: Array) -> Array:
    """Round ends that take in the targets, with room beside them where they are close together."""
    margin = max(90 - np.ptp(targets) / 2, 0)
    low, high = 45 * math.floor((targets[0] - margin) / 45), 45 * math.ceil((targets[-1] + margin) / 45)
    low, high = (-180, 180) if high - low > 270 else (low, high)
    return np.linspace(low, high, _SAMPLES + 1)


@lru_cache(maxsize=64)
def _is_nonlinear(learner: Learner) -> bool:
    """Whether, at its defaults and after a few errors, it learns a different share of errors of different sizes."""
    rule: Any = learner
    p = learner.named(*np.array(learner.defaults))

    def after(state: Any, error: float) -> Any:
        return rule.update(state, rule.trial(Trial(error, 1.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0)), p)

    with np.errstate(all="ignore"), suppress(ArithmeticError):
        state, ahead = (
            after(after(rule.start(p), 10.0), 10.0),
            rule.trial(Trial(np.nan, 1.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0)),
        )
        sizes = np.array([0, -20, 0.1, 10, 90])
        next_ones = np.array([rule.predict(after(state, size), ahead, p) for size in sizes])
        return bool(np.ptp((next_ones[1:] - next_ones[0]) / sizes[1:]) > 1e-9)
    return False


class _Axes:
    """Over the range of `x`, and from 0 to round numbers that take in `y`."""

    def __init__(self, x: Array, y: Array, size: tuple[int, int] = _SMALL) -> None:
        self.size, self.right, self.bottom = size, size[0] - 6, size[1] - 14
        low, high = np.fmin.reduce(y, initial=0), np.fmax.reduce(y, initial=0)
        step = round_step(max(high - low, 0.01), 6)
        self.x_span = (x[0], x[-1])
        self.y_span = (step * math.floor(low / step + 1e-6), step * max(math.ceil(high / step - 1e-6), low >= 0))

    def at(self, x: Any, y: Any) -> tuple[Any, Any]:
        return np.interp(x, self.x_span, (_LEFT, self.right)), np.interp(y, self.y_span, (self.bottom, _PROBE_TOP))

    def frame(self, title: str, across: str, paradigm: Paradigm = ROTATION) -> str:
        (left, right), (low, high), level = self.x_span, self.y_span, self.at(0, 0)[1]
        return "".join(
            [
                f'<path class="axis" d="M{_LEFT} {_PROBE_TOP}V{self.bottom}M{_LEFT} {level:.1f}H{self.right}"/>',
                _text(_LEFT, 9, title, "start"),
                *(
                    _text(_LEFT - 3, y + 3, significant(v, 3), "end")
                    for y, v in ((_PROBE_TOP, high), (self.bottom, low))
                ),
                _text(_LEFT - 4, self.bottom + 12, paradigm.stated(left), "start"),
                _text((_LEFT + self.right) / 2 + 2, self.bottom + 12, across),
                _text(self.size[0], self.bottom + 12, paradigm.stated(right), "end"),
            ]
        )

    def curve(self, x: Array, y: Array) -> str:
        known = np.isfinite(y)
        return f'<polyline class="answer" points="{_points(*self.at(x[known], y[known]))}"/>'

    def dot(self, x: float, y: float, kind: str = "cursor", radius: float = 2.8) -> str:
        across, up = self.at(x, y)
        return f'<circle class="{kind}" cx="{across:.1f}" cy="{up:.1f}" r="{radius}"/>' if np.isfinite(y) else ""


def _direction_plot(
    axes: _Axes,
    directions: Array,
    spread: Array,
    target: tuple[float, float],
    people: tuple[AtDirection, ...],
    paradigm: Paradigm,
) -> str:
    about = "What the learner would predict now for a reach in each direction. The dot is this step's target."
    parts = [axes.frame(paradigm.axis("adaptation"), "direction"), axes.curve(directions, spread), axes.dot(*target)]
    for each in people:
        x, (low, high) = axes.at(each.direction, [each.degrees - each.se, each.degrees + each.se])
        parts += [f'<path class="people" d="M{x:.1f} {low:.1f}V{high:.1f}"/>', axes.dot(*each[:2], "people", 1.7)]
    if people:
        parts.append(_text(axes.size[0], 9, "• people", "end", "ink"))
        about += " The black points are people's means ± SE over all the probes, computed from the authors' data."
    return _svg("by-direction", *axes.size, about, *parts)


def _sensitivity_plot(sizes: Array, shares: Array, error: float | None, paradigm: Paradigm) -> str:
    axes = _Axes(sizes, shares[np.isfinite(shares)])
    about = "The share of an error of each size that the learner would take up now. The dot is this step's error."
    parts = [axes.frame("sensitivity", "error", paradigm), axes.curve(sizes, shares)]
    if error is not None and sizes[0] <= error <= sizes[-1]:
        parts.append(axes.dot(error, float(np.interp(error, sizes, shares))))
    return _svg("by-error", *axes.size, about, *parts)
