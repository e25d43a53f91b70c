"""Two small plots at the cursor, of what the learner would do were it asked otherwise.

One is adaptation against direction, where there are several targets. The other is sensitivity against the size of an
error, for a learner whose sensitivity depends on that.
"""

import math
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from reachlab.components.figures.scales import round_step
from reachlab.components.pages.workbench.step_diagrams import points, svg, text
from reachlab.models.fields import Array
from reachlab.models.learners.learner import Learner, Trial
from reachlab.models.numerals import significant
from reachlab.models.paradigms import ROTATION, Paradigm
from reachlab.models.presets.findings import AtDirection, published_like
from reachlab.models.study.values import batch_of
from reachlab.models.trials.compiling import compile_soon
from reachlab.models.trials.engine import engine_of
from reachlab.models.trials.outcome import Outcome
from reachlab.models.trials.schedule import Schedule

_SMALL, _LARGE = (150, 94), (300, 126)
"""The width and height of a plot that shares its row, and of one that has it alone."""
_LEFT, _TOP = 20, 18
_SAMPLES = 36
_MAX_WORK = 1_000_000
"""Steps times copies of the state. Past this there are no plots, so that pointing and sliders stay quick."""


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
        return np.interp(x, self.x_span, (_LEFT, self.right)), np.interp(y, self.y_span, (self.bottom, _TOP))

    def frame(self, title: str, across: str, paradigm: Paradigm = ROTATION) -> str:
        (left, right), (low, high), level = self.x_span, self.y_span, self.at(0, 0)[1]
        return "".join(
            [
                f'<path class="axis" d="M{_LEFT} {_TOP}V{self.bottom}M{_LEFT} {level:.1f}H{self.right}"/>',
                text(_LEFT, 9, title, "start"),
                *(text(_LEFT - 3, y + 3, significant(v, 3), "end") for y, v in ((_TOP, high), (self.bottom, low))),
                text(_LEFT - 4, self.bottom + 12, paradigm.stated(left), "start"),
                text((_LEFT + self.right) / 2 + 2, self.bottom + 12, across),
                text(self.size[0], self.bottom + 12, paradigm.stated(right), "end"),
            ]
        )

    def curve(self, x: Array, y: Array) -> str:
        known = np.isfinite(y)
        return f'<polyline class="answer" points="{points(*self.at(x[known], y[known]))}"/>'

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
        parts.append(text(axes.size[0], 9, "• people", "end", "ink"))
        about += " The black points are people's means ± SE over all the probes, computed from the authors' data."
    return svg("by-direction", *axes.size, about, *parts)


def _sensitivity_plot(sizes: Array, shares: Array, error: float | None, paradigm: Paradigm) -> str:
    axes = _Axes(sizes, shares[np.isfinite(shares)])
    about = "The share of an error of each size that the learner would take up now. The dot is this step's error."
    parts = [axes.frame("sensitivity", "error", paradigm), axes.curve(sizes, shares)]
    if error is not None and sizes[0] <= error <= sizes[-1]:
        parts.append(axes.dot(error, float(np.interp(error, sizes, shares))))
    return svg("by-error", *axes.size, about, *parts)
