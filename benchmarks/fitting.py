"""Reading, fitting and planning, through Python, the command line and the page."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import least_squares

import reachlab
from benchmarks.page import IMPORTS
from benchmarks.timing import Row, command, timed
from reachlab.models.data.recordings import Data
from reachlab.models.fitting.fits import candidates_of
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


def _fits(usual: Path, other: Path) -> Iterator[Row]:
    for path in (other, usual):
        data = reachlab.read_data(path)
        assert reachlab.fit(data).fits[0].mse <= 1.001 * _plain_fit(data)
        plain = timed(partial(_plain_fit, data))
        yield Row(
            f"Python: `fit` of `two_rate`, {data}", timed(partial(reachlab.fit, data), 31), PLAIN, plain, faster=50
        )
    bootstrap = timed(partial(reachlab.fit, data, bootstrap=1000), 3)
    yield Row("Python: the same with 1,000 bootstrap refits", bootstrap, "one such plain fit", plain, within=10)
    each = timed(partial(reachlab.fit, data, by="participant"), 3)
    yield Row("Python: the same for each participant", each, "one such plain fit", plain)
    own = timed(lambda: reachlab.fit(data, "single_rate").verdict(), 3)
    yield Row(
        "Python: `single_rate` and the baseline by each participant's likelihood", own, "one such plain fit", plain
    )
    planned = timed(partial(reachlab.plan, reachlab.load("rebound"), ["single_rate", "two_rate"]), 1)
    yield Row("Python: `plan`, 2 learners × 40 studies (880 fits)", planned, "one such plain fit", plain)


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
            models = ["two_rate", "single_rate", "kalman"]
            python = timed(lambda: reachlab.fit(usual, models, bootstrap=200), 3)
            yield Row("page: from upload to three fits with intervals", timed(upload, 3), "the same in Python", python)
