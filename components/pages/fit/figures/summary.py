"""Figures of named windows: where they lie, a dot for each participant, the levels of a split, and the targets."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from reachlab.components.figures.description import ZERO, Axis, Bracket, Figure, Mark, Panel, Series, Style
from reachlab.components.figures.scales import without_strays
from reachlab.components.figures.timeline import trace_told
from reachlab.components.pages.fit.figures.data import (
    MAX_BRACKETS,
    MAX_CURVES,
    hand_panel,
    hue_among,
    positions,
    sample_of,
    study_for,
    trial_axis,
    where_measured,
    with_band,
)
from reachlab.models.data.recordings import mean_of
from reachlab.models.data.summaries.estimates import MeanEstimate
from reachlab.models.data.summaries.groups import mean_and_error
from reachlab.models.data.summaries.summary import Summary, TestedPair, summary_of
from reachlab.models.data.summaries.windows import Window, step_name, step_numbers
from reachlab.models.errors import InputError
from reachlab.models.fields import Array
from reachlab.models.numerals import p_value, unbroken
from reachlab.models.study.edits.places import changed

_SLOT = 0.8
"""How much of the distance between two windows their dots take."""
_MAX_BRACKETED = 4
"""Of more groups than this, the differences are only in the caption and the numbers."""
_MAX_PLACES = 9
"""Each group has its own row of levels along the axis while they take no more places than this."""
_MAX_DOTS = 150
"""For one group in one window, on the screen."""
_LETTERS = 75
"""About how many letters of the windows' names fit along the axis."""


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
    plain = summary_of(data, (), changed(summary.comparing, change=False, split=None))
    quantity, panel = plain.quantity, hand_panel(data, summary.pools[:MAX_CURVES])
    if quantity.column != data.paradigm.measure_column:
        panel = Panel("measure", trial_axis(data), panel.y, tuple(_over_steps(plain)))
    y = Axis(quantity.axis.replace(quantity.name, f"{quantity.name} ± SE", 1))
    panel = replace(panel, y=y, marks=(*_zero(plain), *marks), note="")
    panel = replace(panel, caption=trace_told(data.paradigm) * data.has_rotations if panel.key == "hand" else "")
    return _figure("Means and windows", summary, [panel], f"{_measure(plain)} of {sample_of(data)}, as mean ± SE.")


def _over_steps(summary: Summary) -> Iterator[Series]:
    pools = summary.pools[:MAX_CURVES]
    for index, pool in enumerate(pools):
        x, y, error = where_measured(
            summary.data, positions(summary.data, pool.steps), *mean_and_error(summary.over_steps[pool.name])
        )
        meta = {"group": pool.name, "model": "data", "signal": summary.quantity.column}
        yield with_band(pool.name if len(pools) > 1 else "data", x, y, error, Style(hue_among(pools, index)), meta)


def _zero(summary: Summary) -> tuple[Mark, ...]:
    """A line at 0, unless the measure is far from it, as a reaction time is."""
    return (ZERO,) if summary.quantity.suffix or summary.comparing.change or not summary.comparing.of else ()


def dots_figure(summary: Summary, tested: bool = False) -> Figure:
    """`tested` adds the differences between groups, which the page has in a table."""
    return _figure(
        "Windows", summary, [dots_panel(summary, tested)], f"{_measure(summary)} of {sample_of(summary.data)}."
    )


def dots_panel(summary: Summary, tested: bool) -> Panel:
    pools, series = summary.pools[:MAX_CURVES], []
    places, width = np.arange(float(len(summary.windows))), _SLOT / len(pools)
    shifts = {pool.name: (index + 0.5) * width - _SLOT / 2 for index, pool in enumerate(pools)}
    for index, pool in enumerate(pools):
        drawn = [_drawn(groups[pool.name], every=tested) for groups in summary.values.values()]
        values = [groups[pool.name][rows] for groups, rows in zip(summary.values.values(), drawn, strict=True)]
        dots = Series(
            "",
            np.repeat(places, list(map(len, drawn))),
            np.concatenate(values),
            Style(hue_among(pools, index), 0, "ghost"),
            "points",
            meta={"group": pool.name, "model": "data", "signal": summary.quantity.column},
            shift=shifts[pool.name] + width * (0.2 * np.concatenate(list(map(_scatter, values))) - 0.12),
            details={"participant": np.take(pool.participants, np.concatenate(drawn)).tolist()},
        )
        means = _with_intervals(summary, index, places, [summary.means(window)[pool.name] for window in summary.values])
        series += [dots, replace(means, shift=shifts[pool.name] + 0.26 * width)]
    x = Axis.of("", (each.name for each in summary.windows))
    caption = (
        f"Each pale dot is one participant's mean {summary.quantity.name} in a window, beside the group's mean "
        f"with its 95% interval{_means_told(summary)}."
    )
    panel = Panel(
        "windows",
        x,
        Axis(summary.quantity.axis),
        tuple(series),
        marks=_zero(summary),
        caption=caption,
        remarks=(windows_sentence(summary),),
    )
    if not tested:
        return without_strays(replace(panel, note=f"{_whom(summary, tested)}; mean and 95% interval"))
    brackets = tuple(_brackets(summary, shifts))
    return without_strays(replace(panel, brackets=brackets, caption=f"{caption} {_tests(summary)}".strip()))


def _means_told(summary: Summary) -> str:
    """Those of a lone group. Of several, the differences are told."""
    if len(summary.pools) > 1:
        return ""
    means = {window: summary.means(window)[summary.pools[0].name].mean for window in summary.values}
    return f" ({'; '.join(f'{window}, {summary.quantity.amount(mean)}' for window, mean in means.items())})"


def _only_the_clear(summary: Summary) -> bool:
    """Whether there are so many pairs of groups that only those that differ are printed."""
    return sum(len(summary.differences(window)) for window in summary.values) > MAX_BRACKETS


def _drawn(values: Array, every: bool) -> np.ndarray:
    """Which participants get a dot. Of very many, the screen has some at even steps from the lowest to the highest."""
    if every or len(values) <= _MAX_DOTS:
        return np.arange(len(values))
    ranked = np.argsort(values)[: np.isfinite(values).sum()]
    return ranked[np.linspace(0, len(ranked) - 1, min(_MAX_DOTS, len(ranked))).round().astype(int)]


def _whom(summary: Summary, every: bool) -> str:
    is_whole = every or all(len(pool.participants) <= _MAX_DOTS for pool in summary.pools)
    return "participants" if is_whole else f"{_MAX_DOTS} people a group"


def windows_sentence(summary: Summary) -> str:
    spans = ", ".join(f"{each.name} {each}" for each in summary.windows)
    return f"Windows, by {step_name(summary.data)}: {spans}." if spans else ""


def _brackets(summary: Summary, shifts: dict[str, float]) -> Iterator[Bracket]:
    """A bracket for each pair of groups in each window. The narrow ones come first, since they lie lowest."""
    sparing = _only_the_clear(summary)
    for at, window in enumerate(summary.values):
        pairs = [each for each in summary.differences(window) if {each.first, each.second} <= shifts.keys()]
        for each in sorted(pairs, key=lambda each: shifts[each.second] - shifts[each.first]):
            row = {"group": each.first, "minus": each.second, "x_name": window}
            prefix = "" if len(shifts) <= _MAX_BRACKETED and (each.p_holm < 0.05 or not sparing) else None
            yield _bracket(summary, at + shifts[each.first], at + shifts[each.second], each, row, prefix)


def _tests(summary: Summary) -> str:
    """The differences between groups in words. Of many groups, only those that the corrected test finds."""
    many, told = _only_the_clear(summary), []
    omnibus = [
        f"{window}, F({anova.df}, {anova.df_error:.1f}) = {anova.f:.2f}, {unbroken(p_value(anova.p))}"
        for window in summary.values
        if (anova := summary.anova(window)) and not math.isnan(anova.p)
    ]
    for window in summary.values:
        for each in summary.differences(window):
            if each.p_holm < (0.05 if many else math.inf):
                told.append(_told(summary, f"{window}, {each.first} − {each.second}", each))
    holm = ", with p (but not the interval) corrected by Holm's method within each window"
    corrected = holm if len(summary.pools) > 2 else ""
    which = "Differences between groups with p < 0.05" if many else "Differences between groups"
    which += " (brackets)" * (len(summary.pools) <= _MAX_BRACKETED)
    sentences = {"Welch's ANOVA in each window: ": omnibus, f"{which}, by Welch's test{corrected}: ": told}
    said = [f"{start}{'; '.join(parts)}." for start, parts in sentences.items() if parts]
    return " ".join(said + [f"No two groups differ at p < 0.05, by Welch's test{corrected}."] * (many and not told))


def splits_figure(summary: Summary, only: str | None = None) -> Figure:
    """The levels of the split in each window, or without the tests in one."""
    panels = [
        split_panel(summary, each, tested=not only)
        for each in summary.windows
        if only in (None, each.name) and summary.levels(each.name)
    ]
    drawn = [each for panel in panels for series in panel.series for each in (series.y, series.low, series.high)]
    ends = np.concatenate([each for each in drawn if each is not None])
    if len(panels) > 1 and (room := 0.06 * (np.nanmax(ends) - np.nanmin(ends))):
        y = Axis(summary.quantity.axis, (np.nanmin(ends) - room, np.nanmax(ends) + room))
        panels = [each if each.y.span else replace(each, y=y) for each in panels]
    told = f"{_measure(summary)} of {sample_of(summary.data)}, by {summary.comparing.split_words}."
    return replace(_figure("Split windows", summary, panels, told), columns=min(math.ceil(math.sqrt(len(panels))), 3))


def split_panel(summary: Summary, window: Window, tested: bool) -> Panel:
    """Each participant's levels joined by a line, beside their group's means."""
    assert summary.split
    levels, pools = summary.levels(window.name), summary.pools[:MAX_CURVES]
    width, series, shifts = _SLOT / 2 / len(pools), [], {}
    apart = len(levels) * len(pools) <= _MAX_PLACES
    for index, pool in enumerate(pools):
        if not (own := summary.by_level[window.name][pool.name]):
            continue
        rows = _drawn(mean_of(np.array(list(own.values()))), every=tested)
        start, shift = (index * len(levels), 0.0) if apart else (0, (index + 0.5 - len(pools) / 2) * width)
        shifts[pool.name] = start + shift
        x, gap = start + np.array([*map(levels.index, own), np.nan]), np.full(len(rows), np.nan)
        beside = np.where(x[:-1] - start < len(levels) / 2 - 0.5, -0.3, 0.3) * (_SLOT / 2 if apart else width)
        meta = {"group": pool.name, "model": "data", "signal": summary.quantity.column}
        people = Series(
            "", np.tile(x, len(gap)), np.column_stack([*(each[rows] for each in own.values()), gap]).ravel(),
            Style(hue_among(pools, index), 0, "ghost", marked=False), meta=meta, dotted=True, shift=shift,
            details={"participant": np.repeat(np.take(pool.participants, rows), len(x)).tolist()},
        )  # fmt: skip
        means = _with_intervals(summary, index, x[:-1], list(summary.level_means(window.name)[pool.name].values()))
        series += [people, replace(means, shift=shift + beside)]
    series.sort(key=lambda each: each.kind == "points")  # no group's lines cover another's means
    axis = Axis.of(summary.comparing.split_words, map(summary.split.named, levels * len(pools) if apart else levels))
    panel = Panel(
        f"{window.name} split", axis, Axis(summary.quantity.axis), tuple(series), marks=_zero(summary),
        caption=f"{step_name(summary.data).capitalize()}s {window}.",
        remarks=("Each pale line joins one participant's means, beside the group's mean with its 95% interval.",),
    )  # fmt: skip
    if not tested:
        note = f"{window.name}; {_whom(summary, tested)}, mean and 95% interval"
        return without_strays(replace(panel, note=note))
    brackets = tuple(_level_brackets(summary, window.name, shifts))
    return replace(
        without_strays(panel),
        title=window.name,
        brackets=brackets,
        caption=f"{panel.caption} {_level_tests(summary, window.name)}".strip(),
    )


def _level_brackets(summary: Summary, window: str, shifts: dict[str, float]) -> Iterator[Bracket]:
    assert summary.split
    levels, named = summary.levels(window), summary.split.named
    pairs = [(group, each) for group in shifts for each in summary.level_differences(window, group)]
    for group, each in sorted(pairs, key=lambda pair: levels.index(pair[1].second) - levels.index(pair[1].first)):
        row = {"group": group, "x_name": named(each.first), "minus": named(each.second)}
        start, end = (levels.index(level) + shifts[group] for level in each[:2])
        whose = f"{group}: " if len(shifts) > 1 else ""
        yield _bracket(summary, start, end, each, row, whose if len(pairs) <= _MAX_BRACKETED else None)


def _level_tests(summary: Summary, window: str) -> str:
    """The differences between levels, and their interactions with the group. Of many, only those that are found."""
    assert summary.split
    named, several = summary.split.named, len(summary.pools) > 1
    within = [
        (f"{pool.name}, " * several + f"{named(each.first)} minus {named(each.second)}", each)
        for pool in summary.pools
        for each in summary.level_differences(window, pool.name)
    ]
    crossed = [
        (f"{named(found.first)} minus {named(found.second)}, {each.first} − {each.second}", each)
        for found in summary.interactions(window)
        for each in found.differences
    ]
    tests = {
        "By the paired t test": [pair for pair in within if pair[1].paired],
        "In different participants, by Welch's test": [pair for pair in within if not pair[1].paired],
        "Between groups, those differences differ, by Welch's test": crossed,
    }
    sentences = []
    for start, pairs in tests.items():
        many = len(pairs) > 2 * _MAX_BRACKETED
        holm = ", with p corrected by Holm's method" if any(each.p_holm > each.found.p for _, each in pairs) else ""
        if told := [_told(summary, *pair) for pair in pairs if pair[1].p_holm < (0.05 if many else math.inf)]:
            sentences.append(f"{start}{holm}{', where p < 0.05' * many}: {'; '.join(told)}.")
    return " ".join(sentences)


def _told(summary: Summary, what: str, contrast: TestedPair) -> str:
    size, (low, high) = (
        summary.quantity.amount(contrast.found.difference),
        map(summary.quantity.number, contrast.found[2:4]),
    )
    return f"{what}: {size} (95% interval {low} to {high}), {unbroken(p_value(contrast.p_holm))}"


def _bracket(
    summary: Summary, start: float, end: float, contrast: TestedPair, row: Mapping[str, str], prefix: str | None
) -> Bracket:
    """`row` says what is compared. Without a `prefix` for its label, the bracket is only in the exported table."""
    found = contrast.found
    numbers = {
        "difference": found.difference,
        "low": found.low,
        "high": found.high,
        "p": found.p,
        "p_holm": contrast.p_holm,
    }
    label = f"{prefix}{summary.quantity.amount(found.difference)}, {unbroken(p_value(contrast.p_holm))}"
    printed = prefix is not None and not math.isnan(found.p)
    return Bracket(start, end, label if printed else "", {**row, "model": "data", "signal": "difference", **numbers})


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
                Panel(
                    window.name, x, Axis(summary.quantity.axis), series, title, _zero(summary), note=note, caption=span
                )
            )
    if not panels:
        raise InputError("no reach in the windows has a target")
    told = f"{_measure(summary)} at each target, of {sample_of(summary.data)}, as the mean with its 95% interval."
    return replace(
        _figure("Hand against target", summary, panels, told), columns=min(math.ceil(math.sqrt(len(panels))), 3)
    )


def _tuning(summary: Summary, found: dict[str, dict[float, MeanEstimate]]) -> Iterator[Series]:
    for index, pool in enumerate(summary.pools[:MAX_CURVES]):
        if means := found.get(pool.name):
            points = _with_intervals(summary, index, np.array(list(means)), list(means.values()))
            yield replace(points, kind="line", dotted=True, style=replace(points.style, emphasis="normal"))


def _with_intervals(summary: Summary, index: int, x: Array, means: Sequence[MeanEstimate]) -> Series:
    """The means of one pool."""
    name, hue = summary.pools[index].name, hue_among(summary.pools, index)
    _, y, low, high, _ = np.array(means, float).T
    meta, details = {"group": name, "model": "data", "signal": "mean"}, {"n": [mean.n for mean in means]}
    label = "" if hue is None else name
    return Series(label, x, y, Style(hue, 0, "strong"), "points", low, high, meta=meta, details=details)


def _measure(summary: Summary) -> str:
    """Its name, at the start of a sentence."""
    name, is_a_column = summary.quantity.name, summary.quantity.name == summary.quantity.column
    before = f" from the {step_name(summary.data)} before" if summary.comparing.change else ""
    return (name if is_a_column else name[0].upper() + name[1:]) + before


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
    methods = (*data.public_notes, *summary.notes)
    return Figure(title, tuple(panels), study_for(data), caption=" ".join(parts), methods=methods)
