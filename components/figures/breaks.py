"""Lines that part between blocks."""

from dataclasses import replace
from typing import Any

import numpy as np

from reachlab.components.figures.description import Series
from reachlab.models.trials.schedule import Schedule


def broken(series: Series, schedule: Schedule) -> Series:
    """A series with a value for each step, with a gap before each later block."""
    starts = schedule.edges[1:-1]
    values = {"y": series.y, "low": series.low, "high": series.high}
    parted: dict[str, Any] = {key: np.insert(each, starts, np.nan) for key, each in values.items() if each is not None}
    return replace(series, x=np.insert(series.x, starts, series.x[starts] - 0.5), **parted)
