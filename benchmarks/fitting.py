"""Reading, fitting and planning, through Python, the command line and the page."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import least_squares

import reachlab
from benchmarks.page import IMPORTS
from benchmarks.timing import Row, command, timed
from reachlab.models.data.recordings import Data
from reachlab.models.fit.api import candidates_of
from tests.driving import browser, served

RECORDED = Path(__file__).resolve().parents[2] / "shared/data/ruttle-rebound/Continuous_Reaches.csv"
PLAIN = "the same starts, a Python loop under `least_squares`"


def _plain_fit(data: Data) -> float:
    """`two_rate` as a researcher would write it. Gives the mean squared error."""
    (recording,) = data.recordings
    hand, steps = recording.mean, recording.schedule.steps
    rotation, clamped = steps["rotation"], steps["clamped"]

    def residuals(parameters: np.ndarray) -> np.ndarray:
        slow_retention, slow_rate, fast_retention, fast_rate = parameters
        slow = fast = 0.0
        prediction = np.empty(len(hand))
        for trial in range(len(hand)):
            prediction[trial] = slow + fast
            error = 0.0 if clamped[trial] else rotation[trial] - slow - fast
            slow, fast = slow_retention * slow + slow_rate * error, fast_retention * fast + fast_rate * error
        return prediction + hand

    starts = candidates_of([reachlab.Model(name="two_rate")], {})[0][1].starts(10, 0)
    return min(2 * least_squares(residuals, start, bounds=(0, 1)).cost / len(hand) for start in starts)


def _simulated(path: Path, preset: str, participants: int) -> Path:
    study = reachlab.Study(groups=reachlab.load(preset).groups[:1])
    reachlab.cohort(study, model="two_rate", participants=participants, noise=8).to_csv(path, index=False)
    return path


def _in_proportion() -> Iterator[Row]:
    """Everyone on one schedule, and then each with targets of their own."""
    parts = [reachlab.cohort(reachlab.load("rebound"), model="two_rate", participants=250, seed=n) for n in range(10)]
    everyone = pd.concat(each.assign(subject=each["subject"] + f"-{n}") for n, each in enumerate(parts))
    few, many = reachlab.read_data(parts[0]), reachlab.read_data(everyone)
    for how, change in (("", lambda data: data), (", each on a schedule of their own", _with_own_targets)):
        small, large = (timed(partial(reachlab.fit, change(data)), 3) for data in (few, many))
        what = f"Python: `fit` of `two_rate`, {many}{how}"
        yield Row(what, large, "a tenth of them", small)


def _with_own_targets(data: Data) -> Data:
    (people,) = data.recordings
    targets = 45.0 * np.random.default_rng(0).integers(2, size=people.hand.shape)
    return Data((replace(people, target=targets),), simulated=True)


def _fits(usual: Path, other: Path) -> Iterator[Row]:
    of_the_mean = partial(reachlab.fit, method="mean")
    for path in (other, usual):
        data = reachlab.read_data(path)
        assert of_the_mean(data).fits[0].mse <= 1.001 * _plain_fit(data)
        plain, what = timed(partial(_plain_fit, data)), f"Python: `fit` of `two_rate` to the mean, {data}"
        yield Row(what, timed(partial(of_the_mean, data), 31), PLAIN, plain)
    bootstrap = timed(partial(of_the_mean, data, bootstrap=1000), 3)
    yield Row("Python: the same with 1,000 bootstrap refits", bootstrap, "one such plain fit", plain)
    everyone = timed(lambda: reachlab.fit(data, ["two_rate", "single_rate"]).verdict())
    yield Row("Python: the verdict of a population fit of two learners", everyone, "one such plain fit", plain)
    planned = timed(partial(reachlab.plan, reachlab.load("rebound"), ["single_rate", "two_rate"]), 1)
    yield Row("Python: `plan`, the participants that tell 2 learners apart", planned, "one such plain fit", plain)
    yield from _in_proportion()


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        other = _simulated(Path(scratch, "small.csv"), "spontaneous-recovery", 20)
        large = _simulated(Path(scratch, "large.csv"), "spontaneous-recovery", 1000)
        usual = RECORDED if RECORDED.exists() else _simulated(Path(scratch, "usual.csv"), "rebound", 32)
        yield from _fits(usual, other)
        for path in (other, large):
            what = f"Python: `read_data`, {path.stat().st_size / 1e6:.1f} MB"
            yield Row(what, timed(partial(reachlab.read_data, path), 3), "pandas", timed(partial(pd.read_csv, path), 3))

        imports = timed(IMPORTS[1], 3)
        for arguments in (("fit", str(usual)), ("plan", "rebound", "--model", "two_rate")):
            yield Row(f"command: `{arguments[0]}`", timed(partial(command, *arguments), 1), IMPORTS[0], imports)

        with served() as address, browser() as tab:

            def upload() -> None:
                tab.open(usual).until(lambda: tab.all("verdict") and not tab.all(".fit .progress"))

            tab.visit(address)
            python = timed(lambda: reachlab.fit(usual, ["two_rate", "single_rate"]).verdict(), 3)
            yield Row(
                "page: from upload to the verdict, with intervals", timed(upload, 3), "the same in Python", python
            )
