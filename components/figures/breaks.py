"""Lines that part between blocks."""

from dataclasses import replace
from typing import Any

import numpy as np

from reachlab.components.figures.description import Series
from reachlab.models.trials.schedule import Schedule


def broken(series: Series, schedule: Schedule) -> Series:
    """A series with a value for each step, with a gap before each later block."""
    # Each block's steps move one place further on, which leaves the gaps.
    starts, places = schedule.edges[1:-1], np.arange(len(schedule)) + schedule.block_of_step
    gaps = starts + np.arange(len(starts))

    def parted(values: Any, filling: Any = np.nan) -> Any:
        spread = np.empty(len(places) + len(gaps))
        spread[places], spread[gaps] = values, filling
        return spread

    low, high = (None if edge is None else parted(edge) for edge in (series.low, series.high))
    return replace(series, x=parted(series.x, series.x[starts] - 0.5), y=parted(series.y), low=low, high=high)
