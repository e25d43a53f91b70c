"""Figures of named windows: where they lie, a dot for each participant, and the hand against the target."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from reachlab.components.figures.data import HAND, MAX_CURVES, ZERO, hand_panel, hue_among, study_for
from reachlab.components.figures.description import Axis, Figure, Mark, Panel, Series, Style
from reachlab.components.figures.participants import participant_figures
from reachlab.models.data.summaries.estimates import Mean
from reachlab.models.data.summaries.summary import Summary
from reachlab.models.data.summaries.windows import Window, step_name, step_numbers
from reachlab.models.errors import InputError
from reachlab.models.fields import Array

_SLOT = 0.8
"""How much of the distance between two windows their dots take."""
_LETTERS = 75
"""About how many letters of the windows' names fit along the axis."""


def summary_figures(summary: Summary) -> dict[str, Callable[[], Figure]]:
    """All that a summary can draw, by name."""
    found: dict[str, Callable[[], Figure]] = {"means": partial(means_figure, summary)}
    if summary.windows:
        found = {"windows": partial(dots_figure, summary)} | found
    if summary.windows and summary.data.recordings[0].target is not None:
        found["targets"] = partial(targets_figure, summary)
    return found | participant_figures(summary.data)


def means_figure(summary: Summary, selected: str | None = None) -> Figure:
    """The groups' means over the perturbation, with the windows shaded."""
    data = summary.data
    first, last = step_numbers(data)
    labels = _labels(summary.windows, (last - first + 1) / _LETTERS)
    # Each is drawn a little narrower, so that windows which touch can be told apart.
    gap = min([(last - first) / 500, *((each.last - each.first + 1) / 4 for each in summary.windows)])
    marks = [
        Mark(
            each.first - 0.5 + gap,
            each.last + 0.5 - gap,
            label,
            "highlight" if selected in (None, each.name) else "faint",
        )
        for each, label in zip(summary.windows, labels, strict=True)
    ]
    panel = replace(
        hand_panel(data, summary.pools[:MAX_CURVES]), y=Axis("hand angle ± SE (°)"), marks=(*ZERO, *marks), note=""
    )
    return _figure("Means and windows", summary, [panel], f"Hand angle of {data}, as mean ± SE.")


def dots_figure(summary: Summary) -> Figure:
    pools, series = summary.pools[:MAX_CURVES], []
    for index, pool in enumerate(pools):
        hue, width = hue_among(pools, index), _SLOT / len(pools)
        centres = np.arange(len(summary.windows)) + (index + 0.5) * width - _SLOT / 2
        values = [groups[pool.name] for groups in summary.values.values()]
        x = np.concatenate([at + width * (0.2 * _scatter(own) - 0.12) for at, own in zip(centres, values, strict=True)])
        meta = {"group": pool.name, "model": "data", "signal": "hand_angle"}
        series.append(Series("", x, np.concatenate(values), Style(hue, 0, "ghost"), "points", meta=meta))
        means = [summary.means(window)[pool.name] for window in summary.values]
        series.append(_with_intervals(summary, index, centres + 0.26 * width, means))
    names = tuple((float(at), each.name) for at, each in enumerate(summary.windows))
    x_axis = Axis("window", (-0.55, len(names) - 0.45), names)
    panel = Panel("windows", x_axis, HAND, tuple(series), marks=ZERO, note="participants; mean and 95% interval")
    told = f"Each pale dot is one participant's mean hand angle, of {summary.data}; beside them is the group's mean"
    return _figure("Windows", summary, [panel], f"{told} with its 95% interval.")


def targets_figure(summary: Summary, only: str | None = None) -> Figure:
    """The hand against the target's direction, in each window or in one."""
    panels = []
    for window in (each for each in summary.windows if only in (None, each.name)):
        if found := summary.by_target(window.name):
            directions = sorted({direction for means in found.values() for direction in means})
            ticks = tuple((at, f"{at:g}".replace("-", "−")) for at in directions) if len(directions) <= 8 else None
            series = tuple(_tuning(summary, found))
            title, note = ("", f"{window.name}; mean and 95% interval") if only else (window.name, "")
            x = Axis("target direction (°)", ticks=ticks)
            panels.append(Panel(window.name, x, HAND, series, title, ZERO, note=note))
    if not panels:
        raise InputError("no reach in the windows has a target")
    told = f"Hand angle at each target, of {summary.data}, as the mean over participants with its 95% interval."
    return replace(
        _figure("Hand against target", summary, panels, told), columns=min(math.ceil(math.sqrt(len(panels))), 3)
    )


def _tuning(summary: Summary, found: dict[str, dict[float, Mean]]) -> Iterator[Series]:
    for index, pool in enumerate(summary.pools[:MAX_CURVES]):
        if means := found.get(pool.name):
            points = _with_intervals(summary, index, np.array(list(means)), list(means.values()))
            yield replace(points, label="", kind="line", style=replace(points.style, emphasis="thin"))
            yield replace(points, low=None, high=None)


def _with_intervals(summary: Summary, index: int, x: Array, means: Sequence[Mean]) -> Series:
    """The means of one pool."""
    name, hue = summary.pools[index].name, hue_among(summary.pools, index)
    _, y, low, high, _ = np.array(means, float).T
    meta = {"group": name, "model": "data", "signal": "mean"}
    return Series("" if hue is None else name, x, y, Style(hue, 0, "strong"), "points", low, high, meta=meta)


def _scatter(values: Array) -> Array:
    """From −1 to 1: sideways shifts that keep dots of nearly the same value apart."""
    rank = np.argsort(np.argsort(values, kind="stable"))
    return 2 * ((rank * 0.618 + 0.5) % 1) - 1


def _labels(windows: Sequence[Window], letter: float) -> list[str]:
    """Each window's name. Names that would overlap are joined on one of their windows. `letter` is in steps."""
    middle = {each.name: (each.first + each.last) / 2 for each in windows}
    runs: list[list[str]] = []

    def anchor(run: list[str]) -> str:
        return run[len(run) // 2]

    def overlap(left: list[str], right: list[str]) -> bool:
        letters = len(", ".join(left + right)) / 2
        return middle[anchor(right)] - middle[anchor(left)] < letters * letter

    for name in sorted(middle, key=middle.__getitem__):
        runs.append([name])
        while len(runs) > 1 and overlap(*runs[-2:]):
            runs[-2:] = [runs[-2] + runs[-1]]
    joined = {anchor(run): ", ".join(run) for run in runs}
    return [joined.get(each.name, "") for each in windows]


def _figure(title: str, summary: Summary, panels: Sequence[Panel], shows: str) -> Figure:
    data, spans = summary.data, ", ".join(f"{each.name} {each}" for each in summary.windows)
    parts = [shows, f"The windows, in {step_name(data)}s, are {spans}." if spans else ""]
    if len(summary.pools) > MAX_CURVES:
        parts.append(f"The first {MAX_CURVES} groups are drawn.")
    caption = " ".join(filter(None, [*parts, *data.public_notes, *summary.notes]))
    return Figure(title, tuple(panels), study_for(data), caption=caption)
