"""Summaries and the grid of participants, with 500 simulated people; and reading a set of 2,547."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import reachlab
from benchmarks.timing import Row, timed
from tests.driving import browser, served

PEOPLE = 500
LARGEST = (2_547, 347_520)
"""The people and the rows of OpenMotor's largest set."""


def _largest_set(rows: pd.DataFrame) -> pd.DataFrame:
    """A simulated set of that size, with each trial's own times and about 30 columns of labels."""
    (people, count), random = LARGEST, np.random.default_rng(0)
    first = reachlab.data(rows[rows["subject"] == rows["subject"][0]], format="openmotor")
    person = np.arange(count) * people // count
    table = first.take(pd.Series(person).groupby(person).cumcount()).reset_index(drop=True)
    names = pd.Series([f"Simulated_S{number:04}" for number in range(people)]).to_numpy()[person]
    gaps = random.gamma(5, 0.3, count).round(2)
    labels = dict.fromkeys(table.columns[table.isna().all()][::4].difference(["cue_elements", "session"]), "unknown")
    own = {"subject": names, "person": names, "gap_before_s": gaps, "rt_ms": random.integers(200, 900, count)}
    own |= {"time_s": pd.Series(gaps + 1).groupby(person).cumsum().round(2), "target_angle": 90, "aim_report": np.nan}
    own |= dict.fromkeys(("hand_angle", "hand_angle_fb"), (table["hand_angle"] + random.normal(0, 5, count)).round(3))
    return table.assign(**labels | own)


def measure() -> Iterator[Row]:
    rows = reachlab.cohort(reachlab.load("rebound"), model="two_rate", participants=PEOPLE, noise=8)
    data = reachlab.read_data(rows)
    windows = reachlab.summary(data).windows

    def with_pandas() -> None:
        for window in windows:
            rows[rows["trial"].between(window.first, window.last)].groupby("subject")["hand_angle"].mean()

    summarised = timed(lambda: reachlab.summary(data).document())
    yield Row(
        f"Python: `summary` with tests and flags, {data}", summarised, "pandas, the means alone", timed(with_pandas)
    )

    with tempfile.TemporaryDirectory() as scratch, served() as address, browser() as tab:
        _largest_set(rows).to_csv(path := Path(scratch, "set.csv"), index=False, lineterminator="\r\n")
        what = f"Python: `read_data`, an OpenMotor set of {LARGEST[1]:,} rows, {path.stat().st_size / 1e6:.0f} MB"
        ours, theirs = (timed(partial(read, path), 3) for read in (reachlab.read_data, pd.read_csv))
        yield Row(what, ours, "pandas", theirs)

        tab.visit(address)
        seconds = {}
        for people in (20, PEOPLE):
            path = Path(scratch, f"{people}.csv")
            rows[rows["subject"].isin(data.participants[:people])].to_csv(path, index=False)
            tab.open(path).until(lambda: tab.all("verdict") and not tab.all(".fit .progress"))
            opened = timed(lambda: tab.click("view-participants").click("view-means"))
            tab.click("view-participants")
            seconds[people] = opened, timed(lambda: tab.click(".person:first-of-type"))
        for what, many, few in zip(
            ("to the grid and back", "excluding one"), seconds[PEOPLE], seconds[20], strict=True
        ):
            yield Row(f"page, with {PEOPLE} participants: {what}", many, "the same with 20", few)
