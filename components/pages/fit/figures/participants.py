"""A panel for each participant: their own reaches over the perturbation, with their fit where there is one."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice

import numpy as np

from reachlab.components.figures.description import ZERO, Entry, Figure, Panel, Series, Span, Style
from reachlab.components.figures.scales import round_step
from reachlab.components.figures.timeline import traces_of
from reachlab.components.pages.fit.figures.data import (
    PALE,
    hue_among,
    measure_axis,
    positions,
    sample_of,
    study_for,
    trial_axis,
    where_measured,
)
from reachlab.models.data.recordings import Data
from reachlab.models.data.summaries.groups import PooledGroup, flags_by_participant, pooled_groups
from reachlab.models.fields import Array
from reachlab.models.study.study import Study

A_SHEET = 28
"""How many participants one exported figure holds, so that it fits a page."""


@dataclass(frozen=True, eq=False)
class ParticipantFits:
    """One learner's curve for each participant who has a fit."""

    label: str = ""
    title: str = ""
    curves: Mapping[str, Array] = field(default_factory=dict)
    style: Style = field(default_factory=Style)
    to: str = ""
    """What it was fitted to, such as "the mean"."""
    study: Study | None = None


def participant_panels(data: Data) -> Iterator[Panel]:
    """A panel for each participant, group by group and without fits. All have the same axes."""
    pools = pooled_groups(data)
    x, y = trial_axis(data), measure_axis(data, _common_span(pools, data.paradigm.sign))
    for index, pool in enumerate(pools):
        style = Style(hue_among(pools, index), 0 if len(pools) > 1 else PALE, "thin")
        panels = []
        for recording in pool.recordings:
            traces = tuple(traces_of(recording.schedule, pool.name, data.first_step - 1)) if data.has_rotations else ()
            at = positions(data, recording.hand.shape[1])
            for name, hand in zip(recording.participants, recording.hand, strict=True):
                meta = {
                    "group": pool.name,
                    "participant": name,
                    "model": "data",
                    "signal": data.paradigm.measure_column,
                }
                x_own, y_own = where_measured(data, at, hand)
                own = Series(pool.name if len(pools) > 1 else "data", x_own, y_own, style, meta=meta)
                panels.append(Panel("", x, y, (*traces, own), name, (ZERO,), least_ems=8))
        yield from sorted(panels, key=lambda panel: _in_natural_order(panel.title))


def fit_in(panel: Panel, fitted: ParticipantFits) -> Series | None:
    """The fit for one of those panels. Where colour tells groups apart, it is in ink."""
    own, curve = panel.series[-1], fitted.curves.get(panel.title)
    if curve is None:
        return None
    style = fitted.style if own.style.hue is None else Style(emphasis="strong")
    x = np.arange(len(curve)) + (panel.x.span or (0.5, 0))[0] + 0.5
    return Series(fitted.title, x, curve, style, meta={**own.meta, "model": fitted.label})


def participant_figures(
    data: Data, fitted: Callable[[], ParticipantFits] = ParticipantFits
) -> dict[str, Callable[[], Figure]]:
    """By name, as many figures as it takes to show everyone."""
    sheets = range(math.ceil(len(data.participants) / A_SHEET))
    names = ("participants" if not sheet else f"participants-{sheet + 1}" for sheet in sheets)
    return {name: partial(_sheet, data, fitted, sheet) for sheet, name in enumerate(names)}


def _sheet(data: Data, fit_them: Callable[[], ParticipantFits], sheet: int) -> Figure:
    flags, fitted, panels = flags_by_participant(data), fit_them(), []
    # The keys are numbers, since a file's metadata names any panels that were left out.
    for number, panel in enumerate(islice(participant_panels(data), sheet * A_SHEET, (sheet + 1) * A_SHEET), 1):
        fit, title = (
            fit_in(panel, fitted),
            ", ".join([panel.title, *(flag.kind for flag in flags.get(panel.title, ()))]),
        )
        *traces, own = panel.series
        # Without a fit over them, the reaches need not be pale, and would pass for the grey perturbation.
        series = (*traces, own, fit) if fit else (*traces, replace(own, style=replace(own.style, variant=0)))
        panels.append(replace(panel, key=str(number), title=title, series=series))
    entries = dict.fromkeys(Entry(each.label, each.style) for panel in panels for each in panel.series)
    for index, panel in enumerate(panels):  # one legend serves them all
        unnamed = tuple(replace(each, label="") if each.meta["model"] == "data" else each for each in panel.series)
        panels[index] = replace(panel, series=unnamed, legend=() if index else tuple(entries))
    first, last = sheet * A_SHEET + 1, sheet * A_SHEET + len(panels)
    whose = "each" if len(panels) == len(data.participants) else f"participants {first:,} to {last:,}, out"
    fit_told = f"The smooth lines are {fitted.title}, fitted to {fitted.to}." if fitted.curves else ""
    told = (
        f"The {data.paradigm.measure} of {whose} of {sample_of(data)}. All have the same axes, which cut off the few "
    )
    told += f"values beyond them. {fit_told}"
    columns = min(math.ceil(math.sqrt(len(panels))), 4)
    study = study_for(data, fitted.study)
    figure = Figure("Participants", tuple(panels), study, columns, True, lettered=False, caption=told.strip())
    return replace(figure, methods=tuple(data.public_notes))


def _in_natural_order(name: str) -> str:
    """A key that sorts p2 before p10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), name.casefold())


def _common_span(pools: list[PooledGroup], sign: int) -> Span:
    """Room for nearly every reach, so that a few wild ones do not flatten all the curves."""
    ends = [0.0]
    for pool in pools:
        ends += np.nanpercentile(pool.hand, [0.3, 99.7]).tolist()
        ends += (sign * np.percentile(pool.schedule.angles, [2, 98])).tolist()
    low, high = min(ends), max(ends)
    step = round_step(high - low or 1, 14)
    return math.floor(low / step - 0.2) * step, math.ceil(high / step + 0.2) * step
