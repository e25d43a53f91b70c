"""Figures of named windows: where they lie, a dot for each participant, and the hand against the target."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from reachlab.components.figures.data import MAX_CURVES, hand_panel, hue_among, measure_axis, study_for
from reachlab.components.figures.description import ZERO, Axis, Bracket, Figure, Mark, Panel, Series, Style
from reachlab.models.data.summaries.estimates import Mean
from reachlab.models.data.summaries.summary import Summary
from reachlab.models.data.summaries.windows import Window, step_name, step_numbers
from reachlab.models.errors import InputError
from reachlab.models.fields import Array
from reachlab.models.numerals import p_value, unbroken

_SLOT = 0.8
"""How much of the distance between two windows their dots take."""
_MAX_BRACKETED = 4
"""Of more groups than this, the differences are only in the caption and the numbers."""
_LETTERS = 75
"""About how many letters of the windows' names fit along the axis."""


def summary_figures(summary: Summary) -> dict[str, Callable[[], Figure]]:
    """All that a summary can draw, by name."""
    found: dict[str, Callable[[], Figure]] = {"means": partial(means_figure, summary)}
    if summary.windows:
        found = {"windows": partial(dots_figure, summary, tested=True)} | found
    if summary.windows and summary.data.recordings[0].target is not None:
        found["targets"] = partial(targets_figure, summary)
    return found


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
            meaning=windows_sentence(summary),
        )
        for each, label in zip(summary.windows, labels, strict=True)
    ]
    paradigm = data.paradigm
    y = Axis(paradigm.measure_axis.replace(paradigm.measure, f"{paradigm.measure} ± SE", 1))
    panel = replace(hand_panel(data, summary.pools[:MAX_CURVES]), y=y, marks=(ZERO, *marks), note="")
    return _figure("Means and windows", summary, [panel], f"{_measure(summary)} of {data}, as mean ± SE.")


def dots_figure(summary: Summary, tested: bool = False) -> Figure:
    """`tested` adds the differences between groups, which the page has in a table."""
    return _figure("Windows", summary, [dots_panel(summary, tested)], f"{_measure(summary)} of {summary.data}.")


def dots_panel(summary: Summary, tested: bool) -> Panel:
    pools, series = summary.pools[:MAX_CURVES], []
    places, width = np.arange(float(len(summary.windows))), _SLOT / len(pools)
    shifts = {pool.name: (index + 0.5) * width - _SLOT / 2 for index, pool in enumerate(pools)}
    for index, pool in enumerate(pools):
        values = [groups[pool.name] for groups in summary.values.values()]
        dots = Series(
            "",
            np.repeat(places, len(pool.participants)),
            np.concatenate(values),
            Style(hue_among(pools, index), 0, "ghost"),
            "points",
            meta={"group": pool.name, "model": "data", "signal": summary.data.paradigm.measure_column},
            shift=shifts[pool.name] + width * (0.2 * np.concatenate(list(map(_scatter, values))) - 0.12),
            details={"participant": list(pool.participants) * len(places)},
        )
        means = _with_intervals(summary, index, places, [summary.means(window)[pool.name] for window in summary.values])
        series += [dots, replace(means, shift=shifts[pool.name] + 0.26 * width)]
    x = Axis.of("window", (each.name for each in summary.windows))
    caption = (
        f"Each pale dot is one participant's mean {summary.data.paradigm.measure} in a window, beside the group's mean "
        "with its 95% interval."
    )
    panel = Panel(
        "windows",
        x,
        measure_axis(summary.data),
        tuple(series),
        marks=(ZERO,),
        caption=caption,
        remarks=(windows_sentence(summary),),
    )
    if not tested or len(pools) == 1:
        return replace(panel, note="participants; mean and 95% interval")
    return replace(panel, brackets=tuple(_brackets(summary, shifts)), caption=f"{caption} {_tests(summary)}".strip())


def windows_sentence(summary: Summary) -> str:
    spans = ", ".join(f"{each.name} {each}" for each in summary.windows)
    return f"The windows, in {step_name(summary.data)}s, are {spans}." if spans else ""


def _brackets(summary: Summary, shifts: dict[str, float]) -> Iterator[Bracket]:
    """A bracket for each pair of groups in each window. The narrow ones come first, since they lie lowest."""
    for at, window in enumerate(summary.values):
        pairs = [each for each in summary.differences(window) if {each.first, each.second} <= shifts.keys()]
        for each in sorted(pairs, key=lambda each: shifts[each.second] - shifts[each.first]):
            found, whose = each.found, {"group": each.first, "minus": each.second, "model": "data"}
            numbers = {"difference": found.difference, "low": found.low, "high": found.high, "p": found.p}
            row: dict[str, str | float] = {**whose, "signal": "difference", "x_name": window, **numbers}
            printed = len(shifts) <= _MAX_BRACKETED and not math.isnan(found.p)
            size = summary.data.paradigm.amount(found.difference)
            label = f"{size}, {unbroken(p_value(each.p_holm))}" if printed else ""
            yield Bracket(at + shifts[each.first], at + shifts[each.second], label, row | {"p_holm": each.p_holm})


def _tests(summary: Summary) -> str:
    """The differences between groups in words. Of many groups, only those that the corrected test finds."""
    many, told, paradigm = len(summary.pools) > _MAX_BRACKETED, [], summary.data.paradigm
    for window in summary.values:
        for each in summary.differences(window):
            if each.p_holm < (0.05 if many else math.inf):
                size, (low, high) = paradigm.amount(each.found.difference), map(paradigm.number, each.found[2:4])
                pair = f"{window}, {each.first} − {each.second}"
                told.append(f"{pair}: {size} (95% interval {low} to {high}), {unbroken(p_value(each.p_holm))}")
    holm = ", with p (but not the interval) corrected by Holm's method within each window"
    corrected = holm if len(summary.pools) > 2 else ""
    which = "Differences with p < 0.05" if many else "Brackets give the differences between groups"
    return f"{which}, by Welch's test{corrected}: {'; '.join(told)}." if told else ""


def targets_figure(summary: Summary, only: str | None = None) -> Figure:
    """The hand against the target's direction, in each window or in one."""
    panels = []
    for window in (each for each in summary.windows if only in (None, each.name)):
        if found := summary.by_target(window.name):
            directions = sorted({direction for means in found.values() for direction in means})
            ticks = tuple((at, f"{at:g}".replace("-", "−")) for at in directions) if len(directions) <= 8 else None
            series = tuple(_tuning(summary, found))
            title, note = ("", f"{window.name}; mean and 95% interval") if only else (window.name, "")
            x, span = Axis("target direction (°)", ticks=ticks), f"{step_name(summary.data).capitalize()}s {window}."
            panels.append(
                Panel(window.name, x, measure_axis(summary.data), series, title, (ZERO,), note=note, caption=span)
            )
    if not panels:
        raise InputError("no reach in the windows has a target")
    told = (
        f"{_measure(summary)} at each target, of {summary.data}, as the mean over participants with its 95% interval."
    )
    return replace(
        _figure("Hand against target", summary, panels, told), columns=min(math.ceil(math.sqrt(len(panels))), 3)
    )


def _tuning(summary: Summary, found: dict[str, dict[float, Mean]]) -> Iterator[Series]:
    for index, pool in enumerate(summary.pools[:MAX_CURVES]):
        if means := found.get(pool.name):
            points = _with_intervals(summary, index, np.array(list(means)), list(means.values()))
            yield replace(points, kind="line", dotted=True, style=replace(points.style, emphasis="normal"))


def _with_intervals(summary: Summary, index: int, x: Array, means: Sequence[Mean]) -> Series:
    """The means of one pool."""
    name, hue = summary.pools[index].name, hue_among(summary.pools, index)
    _, y, low, high, _ = np.array(means, float).T
    meta, details = {"group": name, "model": "data", "signal": "mean"}, {"n": [mean.n for mean in means]}
    label = "" if hue is None else name
    return Series(label, x, y, Style(hue, 0, "strong"), "points", low, high, meta=meta, details=details)


def _measure(summary: Summary) -> str:
    """Its name, at the start of a sentence."""
    name = summary.data.paradigm.measure
    return name[0].upper() + name[1:]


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
    data, parts = summary.data, [shows]
    if len(summary.pools) > MAX_CURVES:
        parts.append(f"The first {MAX_CURVES} groups are drawn.")
    caption = " ".join(filter(None, [*parts, *data.public_notes, *summary.notes]))
    return Figure(title, tuple(panels), study_for(data), caption=caption)
