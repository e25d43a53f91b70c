"""Summaries and the grid of participants, with 500 simulated people."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import reachlab
from benchmarks.timing import Row, timed
from tests.driving import browser, served

PEOPLE = 500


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
