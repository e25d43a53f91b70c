"""A small version of benchmarks/calibration.py, whose people are not simulated by the model that is fitted."""

import numpy as np
import pytest

from benchmarks.calibration import CASES, tally

pytestmark = pytest.mark.slow
STUDIES = 3


def test_verdicts_intervals_and_differences_are_right_about_as_often_as_they_say():
    cases = [case for case in CASES if case.people <= 20]
    found = [tally(case, (np.random.default_rng([7, n, k]) for k in range(STUDIES))) for n, case in enumerate(cases)]
    studies = STUDIES * len(cases)
    assert sum(each.unconverged for each in found) == 0
    assert sum(each.wrong for each in found) <= 0.05 * studies
    assert sum(each.groups_differ for each in found) <= 0.07 * studies
    assert sum(each.misses for each in found) <= 0.07 * studies
    assert np.mean([count for each in found for count in each.covered.values()]) >= 0.88 * STUDIES
    of_two_rates = [
        each for case, each in zip(cases, found, strict=True) if (case.truth, case.people) == ("two_rate", 20)
    ]
    assert np.mean([each.right for each in of_two_rates]) >= 0.95 * STUDIES
