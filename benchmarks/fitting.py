"""Reading, fitting and planning, through Python, the command line and the page."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import least_squares

import reachlab
from benchmarks.page import IMPORTS
from benchmarks.timing import Row, command, timed
from reachlab.models.data.recordings import Data
from reachlab.models.fitting.fits import candidates_of, entrants_of
from reachlab.models.fitting.people import members_of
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


def own_likelihoods(data: Data) -> Row:
    """`single_rate` for each participant, beside the same likelihood as a statsmodels `MLEModel` from one start."""
    from statsmodels.tsa.statespace.mlemodel import MLEModel

    class SingleRate(MLEModel):
        """The states are the learner's and the drift. After a missing reach, the learner sees what it expected."""

        def __init__(self, hand: np.ndarray, steps: np.ndarray) -> None:
            super().__init__(hand, k_states=2, k_posdef=1)
            self.taught, self.seen = 1 - steps["clamped"], np.isfinite(hand)
            self.shown = np.where(steps["clamped"], steps["clamp"], steps["rotation"] + np.nan_to_num(hand))
            self["design"], self["selection"] = [[-1.0, 1.0]], [[0.0], [1.0]]

        def update(self, params: np.ndarray, **options: Any) -> None:
            retention, rate, offset, kept, planning, execution = super().update(params, **options)
            expected, nothing = rate * self.taught * ~self.seen, np.zeros(self.nobs)
            self["transition"] = np.array([[retention - expected, expected], [nothing, nothing + kept]])
            self["state_intercept"] = np.array([rate * (self.shown - offset * self.taught * self.seen), nothing])
            self["obs_intercept", 0, 0], self["obs_cov", 0, 0] = offset, execution**2
            self["state_cov", 0, 0] = planning**2
            self.ssm.initialize_known(np.zeros(2), np.diag([0, planning**2]))

    def theirs() -> list[float]:
        bounds = [(0, 1), (0, 1), (-90, 90), (0, 1), (0, None), (0.01, None)]
        found = []
        for person in members_of(data.recordings):
            model = SingleRate(person.hand[0], person.schedule.steps)
            best = model.fit([0.98, 0.1, 0, 0.9, 1, 5], bounds=bounds, disp=False, maxiter=200, return_params=True)
            found.append(model.loglike(best))
        return found

    def ours() -> np.ndarray:
        return entrants_of([reachlab.Model(name="single_rate")], data.recordings)[0].found("log_likelihood")

    leads = ours() - theirs()
    assert abs(np.median(leads)) < 0.01, "the two likelihoods are not the same"
    assert leads.sum() > -0.1, "statsmodels finds better fits"
    what = f"Python: `single_rate` and the baseline by each participant's likelihood, {data}"
    return Row(what, timed(ours), "a statsmodels `MLEModel`, from one start", timed(theirs, 1), faster=30)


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
    yield own_likelihoods(data)
    planned = timed(partial(reachlab.plan, reachlab.load("rebound"), ["single_rate", "two_rate"]), 1)
    yield Row("Python: `plan`, the participants that tell 2 learners apart", planned, "one such plain fit", plain)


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
