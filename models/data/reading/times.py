"""Each participant's own intervals and rests, from a column of times, of intervals, of rests or of breaks."""

import numpy as np
import pandas as pd

from reachlab.models.data.columns.cells import marks, measurements, numbers, numbers_among, seconds_in
from reachlab.models.data.columns.names import unit_factor
from reachlab.models.data.columns.roles import Columns
from reachlab.models.data.options import Reading
from reachlab.models.data.questions import about_column, choice
from reachlab.models.data.reading.layout import Layout
from reachlab.models.errors import InputError, quoted
from reachlab.models.fields import Array
from reachlab.models.numerals import counted
from reachlab.models.study.conditions import CONDITIONS
from reachlab.models.study.sequence import Rest
from reachlab.models.trials.schedule import DAY_SECONDS

LONG_GAP = 30
"""Seconds. Of a longer gap between two trials, what passes the participant's median is a rest."""
_MAX_REST = 10_080
_INTERVAL = CONDITIONS["interval"]


def timing_in(columns: Columns, layout: Layout, reading: Reading, notes: list[str]) -> dict[str, Array]:
    """(units, trials) of `interval` and `rest_minutes`, as far as the file gives them."""
    if "time" in columns:
        return _from_the_clock(columns["time"], layout, reading, notes)
    found = {}
    if "interval" in columns:
        found["interval"] = layout.first_of(_within(columns["interval"], _INTERVAL.low, _INTERVAL.high, "seconds"))
    if "rest" in columns:
        found["rest_minutes"] = layout.first_of(np.nan_to_num(_within(columns["rest"], 0, _MAX_REST, "minutes")))
    elif "break" in columns and (breaks := marks(columns["break"]) == 1).any():
        found["rest_minutes"] = layout.first_of(breaks * Rest().minutes)
        notes.append(f"Each break became a rest of {Rest().minutes:g} minutes ({counted(breaks.sum(), 'break')}).")
    return {name: values for name, values in found.items() if (values > 0).any()}


def _within(column: pd.Series, low: float, high: float, unit: str) -> Array:
    values = numbers(column) * unit_factor(str(column.name), unit)
    if (outside := (values < low) | (values > high)).any():
        place = f"row {outside.argmax() + 1:,} of column {quoted(column.name)}"
        raise InputError(f"{values[outside.argmax()]:g} in {place} is out of range; give {low:g} to {high:,g} {unit}")
    return values


def _refuse_thousands(column: pd.Series) -> None:
    """Refuses times among which some are no numbers, or in which 1,004 follows 996 and would be read as 1.004."""
    values = measurements(column) if np.isfinite(numbers_among(column)).any() else np.empty(0)
    if (wrong := (values[1:] >= 1) & (values[:-1] > 500) & (values[:-1] < 1000) & (values[1:] < 2)).any():
        row = wrong.argmax() + 1
        if (after := values[row : row + 2]).max() < 2 and len(after) > 1 and 0 < np.diff(after)[0] < 0.2:
            place = f"row {row + 1:,} of column {quoted(column.name)}"
            raise InputError(f"the time in {place} seems to have a separator of thousands; save the times without one")


def _from_the_clock(column: pd.Series, layout: Layout, reading: Reading, notes: list[str]) -> dict[str, Array]:
    """Intervals and rests that add up to the times. A clock may start again, and a trial may lack its time."""
    seconds = seconds_in(column.rename("") if reading.time_unit else column) / (
        1000 if reading.time_unit == "ms" else 1
    )
    _refuse_thousands(column)
    clock = pd.DataFrame(layout.first_of(seconds).T).interpolate(limit_area="inside").to_numpy().T
    gaps = np.round(np.diff(clock, axis=1, append=np.nan), 6)
    if not (gaps > 0).sum() > 0.75 * np.isfinite(gaps).sum():
        raise about_column("does not rise from trial to trial, as the times of their starts do", str(column.name), {})
    gaps[~(gaps > 0)] = np.nan
    if (overall := np.nanmedian(gaps)) > 300 and reading.time_unit is None:
        doubt = f"column {quoted(column.name)} rises by about {overall:,.0f} from trial to trial"
        raise choice(doubt, "time_unit", {"ms": "it is in milliseconds", "s": "it is in seconds"})
    usual = pd.DataFrame(gaps.T).median().fillna(overall).to_numpy()[:, None]
    days = np.nan_to_num(np.diff(layout.first_of(layout.day.astype(float)), axis=1, append=np.nan)) > 0
    gaps = np.where(np.isnan(gaps), usual, np.where(days, np.maximum(gaps - DAY_SECONDS, usual), gaps))
    intervals = np.where((gaps > LONG_GAP) | days, np.minimum(gaps, usual), gaps)
    rests = np.roll((gaps - intervals) / 60, 1, axis=1).clip(0, _MAX_REST)
    count = int(np.count_nonzero(rests))
    long = f", and gaps over {LONG_GAP} s became rests ({counted(count, 'rest')})" if count else ""
    notes.append(f"Column {quoted(column.name)} gave intervals of about {overall:.3g} s{long}.")
    return {"interval": intervals.clip(_INTERVAL.low, _INTERVAL.high), "rest_minutes": rests}
