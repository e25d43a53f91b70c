"""The parts that every figure of reach data shares: means over the perturbation's trace, and their frame."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from reachlab.components.figures.description import Axis, Mark, Panel, Series, Style
from reachlab.models.data.pools import Pool, mean_and_error, pools_of
from reachlab.models.data.recordings import Data
from reachlab.models.data.windows import step_numbers
from reachlab.models.fields import Array
from reachlab.models.fitting.comparison import study_of
from reachlab.models.study.edits.places import changed, put
from reachlab.models.study.study import Study

MAX_CURVES = 13
PALE = 4
"""The variant of a hue that data takes beneath a fit."""
ZERO = (Mark(0, axis="y"),)
HAND = Axis("hand angle (°)")
_FEW_LANES = 6
_LEAST_SHADED = 3
"""Shorter stretches without a cursor are probes among the other trials, and are not shaded."""


def curves_of(data: Data) -> list[Pool]:
    """What gets a mean of its own: each lane while there are few, and otherwise each group."""
    if len(data.recordings) > _FEW_LANES:
        return pools_of(data)[:MAX_CURVES]
    return [Pool(each.lane.name, (each,)) for each in data.recordings]


def hue_among(pools: Sequence[Pool], index: int) -> int | None:
    """Colour tells groups apart, so a lone group is drawn in ink."""
    return index if len(pools) > 1 else None


def trial_axis(data: Data) -> Axis:
    first, last = step_numbers(data)
    unit = "trial" if data.trials_per_step == 1 else f"cycle of {data.trials_per_step} trials"
    return Axis(unit, (first - 0.5, last + 0.5))


def positions(data: Data, steps: int) -> Array:
    return np.arange(float(steps)) + step_numbers(data)[0]


def hand_panel(data: Data, pools: Sequence[Pool], pale: bool = False) -> Panel:
    """Each pool's mean ± SE over the perturbation. Stretches on which no one had a cursor are shaded."""
    unseen = _unseen(data, pools)
    series = (*_traces(data, pools), *means(data, pools, "hand", pale))
    return Panel("hand", trial_axis(data), HAND, series, marks=(*ZERO, *unseen), note=_note(data, pools, bool(unseen)))


def means(data: Data, pools: Sequence[Pool], measure: str, pale: bool) -> Iterator[Series]:
    """`measure` is "hand" or "aim_report"."""
    for index, pool in enumerate(pools):
        values = pool.hand if measure == "hand" else pool.per_trial(measure)
        if values is not None:
            style = Style(hue_among(pools, index), PALE if pale else 0)
            meta = {"group": pool.name, "model": "data", "signal": "hand_angle" if measure == "hand" else measure}
            label = pool.name if len(pools) > 1 else "data"
            yield with_band(label, positions(data, pool.steps), *mean_and_error(values), style, meta)


def with_band(label: str, x: Array, y: Array, error: Array, style: Style, meta: dict[str, str]) -> Series:
    error = np.nan_to_num(error)
    low, high = (y - error, y + error) if error.any() else (None, None)
    return Series(label, x, y, style, low=low, high=high, meta=meta)


def perturbation_traces(data: Data, pool: Pool, hue: int | None = None) -> Iterator[Series]:
    """The rotation and the clamp with their signs turned, so that a hand which cancels a rotation lies on it."""
    clamped = pool.average(each.schedule.steps["clamped"] for each in pool.recordings) > 0.5
    shown = ~_in_stretches(_without_cursor(pool))
    for name, steps, variant in (("rotation", ~clamped & shown, 0), ("clamp", clamped, 2)):
        if steps.any():
            meta = {"group": pool.name, "model": "schedule", "signal": name}
            y = np.where(steps, 0 - pool.perturbation, np.nan)
            yield Series(f"−{name}", positions(data, pool.steps), y, Style(hue, variant, "ghost"), meta=meta)


def study_for(data: Data, study: Study | None = None) -> Study:
    """The study that a figure of data carries: the first schedules, and never the data."""
    study = study or study_of(data)
    return on_fit_page(changed(study, groups=study.groups[:MAX_CURVES]))


def on_fit_page(study: Study) -> Study:
    """Marks a figure's study as one that cannot remake it alone."""
    return put(study, ["view", "page"], "fit")


def _traces(data: Data, pools: Sequence[Pool]) -> Iterator[Series]:
    """One grey trace where all had the same perturbation, and otherwise one in each pool's colour."""
    if all(np.array_equal(pool.perturbation, pools[0].perturbation) for pool in pools):
        yield from perturbation_traces(data, pools[0])
        return
    for hue, pool in enumerate(pools):
        yield from perturbation_traces(data, pool, hue)


def _without_cursor(pool: Pool) -> np.ndarray:
    return pool.average(np.isinf(each.schedule.steps["blur"]) for each in pool.recordings) == 1


def _in_stretches(steps: np.ndarray) -> np.ndarray:
    run = np.cumsum(np.diff(steps, prepend=steps[0]))
    return steps & (np.bincount(run)[run] >= _LEAST_SHADED)


def _unseen(data: Data, pools: Sequence[Pool]) -> list[Mark]:
    everyone = Pool("", tuple(each for pool in pools for each in pool.recordings))
    marks, edge = [], step_numbers(data)[0] - 0.5
    for unseen, run in groupby(_in_stretches(_without_cursor(everyone)).tolist()):
        start, edge = edge, edge + len(list(run))
        if unseen:
            marks.append(Mark(start, edge))
    return marks


def _note(data: Data, pools: Sequence[Pool], shaded: bool) -> str:
    people, drawn = len(data.participants), sum(len(pool.participants) for pool in pools)
    what = "one participant" if people == 1 else f"mean ± SE of {people:,}" if len(pools) == 1 else "mean ± SE"
    parts = [f"simulated {what}" if data.simulated else what]
    if drawn < people:
        parts.append(f"the first {len(pools)} groups")
    if any(len(pool.recordings) > 1 for pool in pools):
        parts.append("averaged over schedules")
    if shaded:
        parts.append("shaded: no cursor")
    return "; ".join(parts)
