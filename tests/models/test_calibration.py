"""A small version of benchmarks/calibration.py, whose people are not simulated by the model that is fitted."""

import runpy
from pathlib import Path

import numpy as np
import pytest

pytestmark = pytest.mark.slow
STUDIES = 2


def test_verdicts_intervals_and_differences_are_right_about_as_often_as_they_say():
    calibration = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/calibration.py"))
    tally, cases = calibration["tally"], [case for case in calibration["CASES"] if case.people <= 20]
    found = [tally(case, (np.random.default_rng([7, n, k]) for k in range(STUDIES))) for n, case in enumerate(cases)]
    studies = STUDIES * len(cases)
    assert sum(each.unconverged for each in found) == 0
    assert sum(each.wrong for each in found) <= 0.05 * studies
    assert sum(each.groups_differ for each in found) <= 0.07 * studies
    assert sum(each.misses for each in found) <= 0.07 * studies
    assert np.mean([count for each in found for count in each.covered.values()]) >= 0.88 * STUDIES
    right = [each.right for c, each in zip(cases, found, strict=True) if (c.truth, c.people) == ("two_rate", 20)]
    assert np.mean(right) >= 0.95 * STUDIES
