"""COIN, sweeps and cohorts, through Python, the command line and the page."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import reachlab
from benchmarks.page import IMPORTS, SLIDER, slide_latency
from benchmarks.simulation import cues_and_rotations, with_filterpy
from benchmarks.studies import study_of
from benchmarks.timing import Row, command, timed
from reachlab.models.explore.api import sweeping
from tests.driving import browser, served


def _coin() -> Iterator[Row]:
    groups = [reachlab.load(name).groups[0] for name in ("spontaneous-recovery", "cued-alternation")]
    for group, runs in (*((group, 200) for group in groups), (study_of(1, 5_000).groups[0], 4)):
        each = timed(partial(reachlab.simulate, group, "coin", runs=runs), 3) / runs
        kalman = timed(partial(with_filterpy, *cues_and_rotations(group)), 9)
        what = f"Python: one `coin` run of {runs}, {group.steps:,} steps"
        yield Row(what, each, "filterpy's Kalman filter", kalman)


def _sweeps_and_cohorts() -> Iterator[Row]:
    small = study_of(1, 100)
    for count in (50, 500):
        noise, drift = np.linspace(1, 9, count), np.linspace(0, 1, count)
        row = timed(partial(reachlab.simulate, small.groups[0], noise=noise[0], drift=drift), 15)
        grid = timed(partial(reachlab.sweep, small, noise=noise, drift=drift), 3)
        yield Row(f"Python: `sweep`, {count} × {count} × 100 steps", grid, "`simulate`, row by row", count * row)
    few = timed(partial(reachlab.cohort, study_of(3, 300), participants=100))
    many = timed(partial(reachlab.cohort, study_of(3, 300), participants=1000), 3)
    yield Row("Python: `cohort`, 3 × 1,000 people × 300 steps", many, "ten times 3 × 100", 10 * few)

    imports = timed(IMPORTS[1], 3)
    for arguments in ("sweep krakauer-2006 --vary noise --vary drift", "cohort krakauer-2006", "run rebound"):
        yield Row(f"command: `{arguments}`", timed(partial(command, *arguments.split()), 3), IMPORTS[0], imports)


def _page(folder: Path) -> Iterator[Row]:
    small = study_of(1, 100)
    beside_coin = reachlab.Study(groups=small.groups, models=(*small.models, reachlab.Model(name="coin")))
    coin = reachlab.Study(groups=small.groups, models=(reachlab.Model(name="coin", parameters={"runs": 2}),))
    cases = (
        ("a 50 × 50 sweep of `kalman` over 100 steps", sweeping(small, "noise", "drift"), SLIDER),
        ("`kalman` with `coin` overlaid", beside_coin, SLIDER),
        ("the first two runs of `coin`", coin, SLIDER.replace("retention", "retention_mean")),
    )
    with browser() as tab:

        def latency(study: reachlab.Study, slider: str) -> float:
            reachlab.save(study, path := folder / "study.json")
            with served(str(path)) as address:
                tab.visit(address).until("document.querySelector('.js-line, .heatmaplayer image')")
                return slide_latency(tab, tab.point(slider, 0.92), -3)

        one_move = latency(small, SLIDER)
        for what, study, slider in cases:
            yield Row(f"page: slider to paint, {what}", latency(study, slider), "a slider move", one_move)


def measure() -> Iterator[Row]:
    yield from _coin()
    yield from _sweeps_and_cohorts()
    with tempfile.TemporaryDirectory() as folder:
        yield from _page(Path(folder))
