"""The parts that every figure of reach data shares: means over the perturbation's trace, and their frame."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from reachlab.components.figures.description import ZERO, Axis, Panel, Series, Span, Style
from reachlab.components.figures.timeline import TRACE, open_loop_marks, traces_of
from reachlab.models.data.recordings import Data
from reachlab.models.data.summaries.groups import PooledGroup, mean_and_error, pooled_groups
from reachlab.models.data.summaries.windows import step_numbers
from reachlab.models.fields import Array
from reachlab.models.fit.comparison import fitted_study
from reachlab.models.numerals import counted
from reachlab.models.study.edits.places import changed, put
from reachlab.models.study.study import Study

MAX_CURVES = 13
MAX_BRACKETS = 4
"""Of more comparisons than this, a panel has brackets only for those with p < 0.05."""
PALE = 4
"""The variant of a hue that data takes beneath a fit."""
_FEW_LANES = 6
_DENSE = 400
"""A mean over more trials than this is drawn thin, or it would be a smear."""


def curves_of(data: Data) -> list[PooledGroup]:
    """What gets a mean of its own: each lane while there are few, and otherwise each group."""
    if len(data.recordings) > _FEW_LANES:
        return pooled_groups(data)[:MAX_CURVES]
    return [PooledGroup(each.lane.name, (each,)) for own in data.by_group.values() for each in own]


def hue_among(pools: Sequence[PooledGroup], index: int) -> int | None:
    """Colour tells groups apart, so a lone group is drawn in ink."""
    return index if len(pools) > 1 else None


def trial_axis(data: Data) -> Axis:
    first, last = step_numbers(data)
    unit = "trial" if data.trials_per_step == 1 else f"cycle of {data.trials_per_step} trials"
    return Axis(unit, (first - 0.5, last + 0.5))


def sample_of(data: Data) -> str:
    """Such as "48 participants in 3 groups"."""
    people = counted(len(data.participants), "simulated participant" if data.simulated else "participant")
    return people + f" in {len(data.groups):,} groups" * (len(data.groups) > 1)


def measure_axis(data: Data, span: Span | None = None) -> Axis:
    return Axis(data.paradigm.measure_axis, span)


def where_measured(data: Data, x: Array, *values: Array) -> tuple[Array, ...]:
    """In a force field a line runs from one channel trial to the next, since no other has a value."""
    if not data.paradigm.is_force_field:
        return x, *values
    return tuple(each[np.isfinite(values[0])] for each in (x, *values))


def positions(data: Data, steps: int) -> Array:
    return np.arange(float(steps)) + step_numbers(data)[0]


def hand_panel(data: Data, pools: Sequence[PooledGroup], pale: bool = False) -> Panel:
    """Each pool's mean ± SE over the perturbation. Where all had a clamp or no cursor, it is shaded."""
    offset = step_numbers(data)[0] - 1
    shaded = sorted(
        set.intersection(*(set(open_loop_marks(pool.schedule, offset)) for pool in pools)), key=lambda mark: mark.start
    )
    note = _note(data, pools)
    traces = _traces(pools, offset) if data.has_rotations else ()
    series = (*traces, *means(data, pools, "hand", pale))
    return Panel("hand", trial_axis(data), measure_axis(data), series, marks=(ZERO, *shaded), note=note)


def means(data: Data, pools: Sequence[PooledGroup], measure: str, pale: bool) -> Iterator[Series]:
    """`measure` is "hand", "aim_report" or "probe"."""
    for index, pool in enumerate(pools):
        values = pool.hand if measure == "hand" else pool.per_trial(measure)
        if values is not None:
            style = Style(hue_among(pools, index), PALE if pale else 0, "thin" if pool.steps > _DENSE else "normal")
            signal = data.paradigm.measure_column if measure == "hand" else measure
            meta = {"group": pool.name, "model": "data", "signal": signal}
            label = pool.name if len(pools) > 1 else "data"
            x, y, error = where_measured(data, positions(data, pool.steps), *mean_and_error(values))
            yield with_band(label, x, y, error, style, meta)


def with_band(label: str, x: Array, y: Array, error: Array, style: Style, meta: dict[str, str]) -> Series:
    error = np.nan_to_num(error)
    low, high = (y - error, y + error) if error.any() else (None, None)
    return Series(label, x, y, style, low=low, high=high, meta=meta)


def legend_only(label: str, style: Style) -> Series:
    """A series that draws nothing. It stands in a legend for lines that are drawn in several colours."""
    return Series(label, np.array([np.nan]), np.array([np.nan]), style)


def study_for(data: Data, study: Study | None = None) -> Study:
    """The study that a figure of data carries: the first schedules, and never the data."""
    study = study or fitted_study(data)
    return marked_as_fit(changed(study, groups=study.groups[:MAX_CURVES]))


def marked_as_fit(study: Study) -> Study:
    """Marks a figure's study as one that cannot remake it alone."""
    return put(study, ["view", "page"], "fit")


def _traces(pools: Sequence[PooledGroup], offset: int) -> Iterator[Series]:
    """One grey trace where all had the same perturbation, and otherwise one in each pool's colour."""
    if all(np.array_equal(pool.schedule.angles, pools[0].schedule.angles) for pool in pools):
        # The mean of several schedules is ragged, and is paler so as not to pass for data.
        style = TRACE if len(pools[0].recordings) == 1 else Style(emphasis="ghost")
        yield from _one_name([replace(t, style=style) for t in traces_of(pools[0].schedule, pools[0].name, offset)])
        return
    traces = [(hue, each) for hue, pool in enumerate(pools) for each in traces_of(pool.schedule, pool.name, offset)]
    yield from (legend_only(each.label, TRACE) for each in _one_name([each for _, each in traces])[:1])
    yield from (replace(each, label="", style=Style(hue, emphasis="ghost")) for hue, each in traces)


def _one_name(traces: list[Series]) -> list[Series]:
    """A rotation and a clamp are drawn alike, so a legend has one entry for both."""
    labels = {each.label for each in traces}
    label = re.sub(r"\w+", "perturbation", min(labels)) if len(labels) > 1 else min(labels, default="")
    return [replace(each, label=label) for each in traces]


def _note(data: Data, pools: Sequence[PooledGroup]) -> str:
    people, drawn = len(data.participants), sum(len(pool.participants) for pool in pools)
    what = "one participant" if people == 1 else f"mean ± SE of {people:,}" if len(pools) == 1 else "mean ± SE"
    parts = [f"simulated {what}" if data.simulated else what]
    if drawn < people:
        parts.append(f"the first {len(pools)} groups")
    if any(len(pool.recordings) > 1 for pool in pools):
        parts.append("averaged over schedules")
    return "; ".join(parts)
