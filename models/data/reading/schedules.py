"""The schedules that participants followed: from the file's own columns, or from the lanes of a study."""

from collections.abc import Iterator, Mapping
from itertools import groupby

import numpy as np
import pandas as pd

from reachlab.models.data.columns.cells import is_number, labels
from reachlab.models.data.lanes import ANGLE, FEEDBACK, FEEDBACKS, in_trials, sequence_of
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import NoSchedule, Question
from reachlab.models.data.reading.conditions import Shown
from reachlab.models.data.reading.layout import Layout, schedules_in
from reachlab.models.errors import explained, not_one_of, quoted
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.sequence import Item

_MAX_PHASES = 40

Followed = tuple[tuple[Item, ...], list[int]]
"""A sequence, and the units of a layout that followed it."""


def require_rotations(columns: Mapping[str, pd.Series], layout: Layout) -> None:
    if "rotation" in columns and columns["rotation"].dtype.kind in "fi" and columns["rotation"].notna().any():
        return
    words = labels(columns["rotation"])[1] if "rotation" in columns else []
    if not any(map(is_number, words)):
        holds = f"its rotations are words, such as {', '.join(words[:4])}" if words else "no column holds the rotation"
        raise NoSchedule(f"the file has no usable schedule: {holds}", _phases(columns, layout))


def require_sizes(shown: Shown, columns: Mapping[str, pd.Series], layout: Layout) -> None:
    size = np.abs(shown.conditions[shown.conditions[:, FEEDBACK] != FEEDBACKS.index("clamp"), ANGLE])
    if size.max(initial=0) == 1 and not (size % 1).any():
        name = quoted(columns["rotation"].name)
        doubt = f"column {name} says when the rotation was on, but not its size (if that is 1°, give --units degrees)"
        raise NoSchedule(doubt, _phases(columns, layout))


def own_schedules(shown: Shown, layout: Layout, reached: np.ndarray, notes: list[str]) -> list[Followed]:
    # A row with neither a rotation nor a reach says nothing, where other participants can.
    silent = shown.blank & ~reached & (len(layout.units) > 1)
    with explained("schedule"):
        tables = schedules_in(layout, shown.conditions, ~silent, notes)
        return [(sequence_of(table, shown.flashes), units) for table, units in tables]


def _phases(columns: Mapping[str, pd.Series], layout: Layout) -> list[int]:
    """The lengths of the stretches over which the first unit's rotation, in words or numbers, stays the same."""
    if "rotation" not in columns:
        return [layout.shape[1]]
    codes = pd.Series(layout.spread(labels(columns["rotation"])[0].astype(float))[0]).ffill().bfill()
    lengths = [len(list(run)) for _, run in groupby(codes)]
    return lengths if len(lengths) <= _MAX_PHASES else [layout.shape[1]]


def given_schedules(
    study: Experiment, columns: Mapping[str, pd.Series], layout: Layout, reading: Reading, notes: list[str]
) -> Iterator[Followed]:
    lanes = {group.name.casefold(): group for group in study.groups if group.steps}
    if reading.lane is not None and reading.lane.casefold() not in lanes:
        raise not_one_of(reading.lane, (lane.name for lane in lanes.values()), ["lane"])
    for group in dict.fromkeys(group for group, _ in layout.units):
        units = [index for index, unit in enumerate(layout.units) if unit[0] == group]
        trials = int(layout.position[np.isin(layout.unit, units)].max()) + 1
        fitting = {
            key: lane for key, lane in lanes.items() if trials in (lane.steps, lane.steps * study.trials_per_step)
        }
        key = (reading.lane or group).casefold()
        if key not in lanes and len(fitting) > 1:
            ways = {lane.name: "this lane" for lane in fitting.values()}
            raise Question(f"{len(fitting)} lanes of the study have {trials:,} trials", "lane", ways)
        lane = fitting.get(key) if key in lanes else next(iter(fitting.values()), None)
        if lane is None:
            lengths = sorted({each.steps for each in ([lanes[key]] if key in lanes else lanes.values())}) or [0]
            doubt = f"the data has {trials:,} trials, but the study's lanes have {', '.join(map(str, lengths))} steps"
            raise NoSchedule(doubt, _phases(columns, layout) if trials == layout.shape[1] else [trials])
        notes.append(f"The schedule{f' of group {group}' if group else ''} is the lane {quoted(lane.name)}.")
        yield in_trials(lane.sequence, trials // lane.steps), units
