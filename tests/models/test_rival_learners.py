"""single_rate, two_rate and gated against closed forms and plain matrix algebra."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm

from reachlab import Day, Flash, Group, Model, Rest, simulate
from reachlab.models.presets.preset import arm, wrist
from reachlab.models.study.values import batch_of
from reachlab.models.trials import contrasts


def group(*items):
    return Group(name="g", sequence=items)


def test_single_rate_approaches_its_asymptote_geometrically():
    a, b = 0.95, 0.2
    expected = 30 * b / (1 - a + b) * (1 - (a - b) ** np.arange(40))
    assert_allclose(simulate(group(wrist(30, 15), arm(30, 25)), "single_rate", retention=a, rate=b)["state"], expected)


def test_two_rate_follows_the_powers_of_its_transition_matrix():
    rates = np.array([0.02, 0.21])
    transition = np.diag([0.992, 0.59]) - np.outer(rates, [1, 1])
    asymptote = np.linalg.solve(np.eye(2) - transition, 30 * rates)
    expected = [asymptote - np.linalg.matrix_power(transition, n) @ asymptote for n in range(60)]
    result = simulate(group(arm(30, 60)), "two_rate")
    assert_allclose(np.c_[result["slow"], result["fast"]], expected, atol=1e-12)


@pytest.mark.parametrize("name", ["single_rate", "two_rate", "coin"])
@pytest.mark.parametrize(("pause", "steps"), [(Day(), 30), (Rest(minutes=4), 8)])
def test_a_break_is_so_many_steps_without_feedback(name, pause, steps):
    more = {"runs": 2} if name == "coin" else {}
    paused, blind = (
        simulate(group(arm(30, 20), between, arm(30, 5)), name, rest_steps=2, **more)["prediction"]
        for between in (pause, arm(0, steps, feedback="none"))
    )
    assert_allclose(paused[-5:], blind[-5:])
    assert paused[-5] < paused[-6]


def test_flashes_scale_a_fixed_rate():
    v = 0.22 / (np.radians(5) ** 2 + np.radians(10) ** 2)
    flashed = arm(30, 1, feedback="flashes", flashes=[Flash(at_cm=5), Flash(at_cm=10)])
    assert_allclose(simulate(group(flashed), "two_rate")["gain_fast"], 0.21 * 3.8 / (3.8 + v))


def test_each_effector_can_keep_its_own_slow_state():
    result = simulate(group(wrist(30, 20), arm(-30, 10), wrist(30, 1)), "two_rate", slow_per_effector=True)
    shared = simulate(group(wrist(30, 21)), "two_rate")
    assert result["slow"][20] == 0
    assert_allclose(result["fast"][20], shared["fast"][20])
    assert_allclose(result["slow"][30], shared["slow"][20] * 0.992**10)


def gated_by_matrices(trials, hazard=0.02, spread=8.0):
    """Each trial is (cue, rotation, added variance) or "day". The gate comes from Bayes' rule on two densities."""
    prior = np.array([[1.7, -1.4], [-1.4, 1.6]])
    w, cov = np.zeros(2), prior
    for trial in trials:
        if trial == "day":
            w, cov = 0.79 * w, 0.79**2 * cov + (1 - 0.79**2) * prior
            continue
        c, r, v = np.array(trial[0]), *trial[1:]
        row, chances = [(1 - hazard) * c @ w], np.array([1 - hazard, hazard])
        if v < np.inf:
            chances *= norm.pdf(r, [c @ w, 0], np.sqrt(spread**2 + v))
            chances /= chances.sum()
            covs = [np.linalg.inv(np.linalg.inv(each) + np.outer(c, c) / (3.8 + v)) for each in (cov, prior)]
            means = [m + after @ c * (r - c @ m) / (3.8 + v) for m, after in zip((w, 0 * w), covs, strict=True)]
            w, cov = chances @ means, np.tensordot(chances, covs, 1)
        yield [*row, chances[1]]
        w, cov = 0.9968 * w, 0.9968**2 * cov + 0.0041 * np.eye(2)


def test_gated_agrees_with_matrix_algebra():
    flashed = arm(20, 6, feedback="flashes", flashes=[Flash(at_cm=8)])
    result = simulate(group(wrist(30, 9), arm(-30, 9), Day(), wrist(0, 3, feedback="none"), flashed), "gated")
    trials = [((0, 1), 30, 0)] * 9 + [((1, 1), -30, 0)] * 9 + ["day"] + [((0, 1), 0, np.inf)] * 3
    trials += [((1, 1), 20, 0.22 / np.radians(8) ** 2)] * 6
    expected = list(gated_by_matrices(trials))
    assert_allclose(np.c_[result["prediction"], result["posterior_naive"]], expected, atol=1e-10)


def test_gated_without_a_hazard_is_the_kalman_learner():
    both = group(wrist(30), arm(-30), Day(), wrist(30))
    kalman = simulate(both, "kalman", relax_overnight=True)
    gated = simulate(both, "gated", hazard=0)
    for name, values in kalman.items():
        assert_allclose(gated[name], values, atol=1e-10)


def test_gated_on_the_nine_contrasts():
    model = Model(name="gated")
    found = contrasts.predicted(model.learner, batch_of(model, {}))
    assert_allclose(found, [10.29, -3.46, 3.15, 4.12, -2.81, 3.64, -2.81, -2.68, 6.10], atol=0.005)
    assert contrasts.miss(found) == pytest.approx(1.87, abs=0.005)


def test_gated_has_the_faults_that_it_admits():
    gated, kalman = (simulate(group(arm(30), arm(0, 2)), name)["error"][-2:] for name in ("gated", "kalman"))
    assert gated[0] < -20
    assert gated[1] / gated[0] < 1 / 3 < kalman[1] / kalman[0]

    def savings(*between):
        error = simulate(group(arm(30), *between, Day(), arm(30)), "gated")["error"]
        return error[:6].mean() - error[-33:-27].mean()

    assert savings() == pytest.approx(14.2, abs=0.05)
    assert savings(wrist(-30)) == pytest.approx(-0.5, abs=0.05)
