"""A results figure for a paper: all that is known of one set of data, in panels that users choose and order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from reachlab.components.figures.description import ZERO, Axis, Figure, Panel, Series, Style
from reachlab.components.figures.item_words import the_model
from reachlab.components.pages.fit.figures.data import curves_of, hue_among, legend_only, positions, trial_axis
from reachlab.components.pages.fit.figures.fit import data_figure
from reachlab.components.pages.fit.figures.parameters import people_figure
from reachlab.components.pages.fit.figures.summary import dots_panel, split_panel
from reachlab.models.data.recordings import Data
from reachlab.models.data.summaries.groups import PooledGroup
from reachlab.models.data.summaries.summary import Summary
from reachlab.models.fit.comparison import Comparison
from reachlab.models.paradigms import Paradigm

_DASHES = (0, 1, 2, 3, 5)
_MAX_STATES = 5


def results_figure(data: Data, summary: Summary | None = None, comparison: Comparison | None = None) -> Figure:
    """Without a `comparison` it has no fits, and without a `summary` no windows."""
    over_trials = data_figure(data, comparison)
    (hand, *others), pools = over_trials.panels, curves_of(data)
    schedule = _schedule(hand, data.paradigm, any(len(pool.recordings) > 1 for pool in pools))
    panels = [*schedule, replace(hand, key="data and fits" if comparison else "data", weight=2.4)]
    panels += [_with_groups(each, pools) for each in (*others, *(_states(comparison, pools) if comparison else ()))]
    if summary and summary.windows:
        panels.append(replace(dots_panel(summary, tested=True), weight=2))
        split = [
            split_panel(summary, each, tested=True) for each in summary.windows if len(summary.levels(each.name)) > 1
        ]
        panels += [replace(each, weight=2, small=True) for each in split]
    if comparison:
        panels += _parameters(comparison)
    return replace(over_trials, title="Results", panels=tuple(panels), strip=(), shared_x=False, ordered_freely=True)


def _with_groups(panel: Panel, pools: Sequence[PooledGroup]) -> Panel:
    """Any panel may come first, so each can say which colour is which group."""
    names = [legend_only(pool.name, Style(hue)) for hue, pool in enumerate(pools)] if len(pools) > 1 else []
    return replace(panel, series=(*panel.series, *names))


def _schedule(hand: Panel, paradigm: Paradigm, averaged: bool) -> Iterator[Panel]:
    """The traces that the hand is drawn over, if any, with the sign that the perturbation had."""
    traces = [each for each in hand.series if each.meta.get("model") == "schedule"]
    kinds = list(dict.fromkeys(each.meta["signal"] for each in traces))

    def as_given(trace: Series) -> Series:
        kind, hue = trace.meta["signal"], trace.style.hue
        words = [trace.meta["group"] if hue is not None else "", kind if len(kinds) > 1 else ""]
        return replace(
            trace,
            label=", ".join(filter(None, words)),
            y=paradigm.sign * trace.y + 0.0,
            style=Style(hue, kinds.index(kind)),
        )

    y = Axis(paradigm.axis(kinds[0] if len(kinds) == 1 else "perturbation"))
    caption = f"The perturbation{', averaged over the schedules of a group' * averaged}."
    marks = tuple(replace(mark, entry="") for mark in hand.marks)
    if traces:
        yield Panel("schedule", hand.x, y, tuple(map(as_given, traces)), marks=marks, weight=0.55, caption=caption)


def _states(comparison: Comparison, pools: Sequence[PooledGroup]) -> Iterator[Panel]:
    """The leading learner's states. A state has its own colour or, where colour is the group, its own dash."""
    data, model = comparison.data, comparison.fitted(comparison.best)
    signals = [each for each in model.learner.signals if each.panel == "state" and not (each.occasional or each.total)]
    if model.learner.samples or not 1 < len(signals) <= _MAX_STATES:
        return
    series = []
    for number, signal in enumerate(signals):
        curves = dict(zip(data.recordings, comparison.learner(model.label).state_curves(signal.name), strict=True))
        style = Style(part=number) if len(pools) == 1 else Style(variant=_DASHES[number])
        series.append(legend_only(signal.label, style))
        for index, pool in enumerate(pools):
            y, hue = pool.average(curves[each] for each in pool.recordings), hue_among(pools, index)
            meta = {"group": pool.name, "model": model.label, "signal": signal.name}
            series.append(Series("", positions(data, pool.steps), y, replace(style, hue=hue), meta=meta))
    caption = f"The states of {the_model(model.title)} as it was fitted, with the sign of the data."
    yield Panel(
        "states",
        trial_axis(data),
        Axis(data.paradigm.axis("state")),
        tuple(series),
        marks=(ZERO,),
        weight=1.5,
        caption=caption,
    )


def _parameters(comparison: Comparison) -> Iterator[Panel]:
    for panel in people_figure(comparison, comparison.best).panels if comparison.judged else ():
        yield replace(panel, key=f"parameters: {panel.key}", small=True, weight=1.5)
