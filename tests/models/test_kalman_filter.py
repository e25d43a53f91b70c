"""The Kalman learner and the observer of a sequence, against derivations that share nothing with them."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import expm
from scipy.optimize import brentq

import reachlab
from reachlab import Day, Flash, Group, Rest, Study
from reachlab.models.presets.preset import arm, wrist
from strategies import groups
from support import REFERENCE

A, OVERNIGHT, Q, NOISE, PRIOR = 0.9968, 0.79, 0.0041, 3.8, np.array([[1.7, -1.4], [-1.4, 1.6]])


@pytest.mark.parametrize(("name", "tolerance"), [("kalman", 1e-9), ("observer", 1e-4)])
def test_the_reference_output_is_reproduced(name, tolerance):
    expected = pd.read_csv(REFERENCE / f"{name}.csv")
    table = reachlab.run(reachlab.load(REFERENCE / f"{name}.json"))
    pd.testing.assert_frame_equal(table[expected.columns], expected, check_dtype=False, rtol=0, atol=tolerance)


def test_the_filter_equals_conditioning_one_joint_gaussian():
    flashes = [Flash(at_cm=4), Flash(at_cm=10)]
    blocks = [wrist(30, 8), arm(-30, 6, feedback="flashes", flashes=flashes), arm(10, 3, feedback="none"), wrist(20, 7)]
    result = reachlab.simulate(Group(name="g", sequence=blocks))

    per_step = [block for block in blocks for _ in range(block.steps)]
    count = len(per_step)
    cues = np.array([[block.effector == "arm", 1] for block in per_step], dtype=float)
    rotations = np.array([block.rotation for block in per_step])
    extra = {"full": 0, "none": 0, "flashes": 0.22 / np.sum(np.radians([4, 10]) ** 2)}
    noise = np.array([NOISE + extra[block.feedback] for block in per_step])
    variances = [A ** (2 * t) * PRIOR + Q * sum(A ** (2 * s) for s in range(t)) * np.eye(2) for t in range(count)]

    def covariance(s, t):
        return A ** abs(s - t) * variances[min(s, t)]

    for t in range(1, count):
        seen = [s for s in range(t) if per_step[s].feedback != "none"]
        among = np.array([[cues[a] @ covariance(a, b) @ cues[b] for b in seen] for a in seen]) + np.diag(noise[seen])
        across = np.array([covariance(t, s) @ cues[s] for s in seen]).T
        mean = across @ np.linalg.solve(among, rotations[seen])
        spread = variances[t] - across @ np.linalg.solve(among, across.T)
        np.testing.assert_allclose([result["w_upper_arm"][t], result["w_wrist"][t]], mean, atol=1e-9)
        found = [result[name][t] for name in ("variance_upper_arm", "covariance", "variance_wrist")]
        np.testing.assert_allclose(found, spread[np.triu_indices(2)], atol=1e-9)


def test_a_day_shrinks_the_weights_and_leaves_the_covariance():
    plain, slept = (
        reachlab.simulate(Group(name="g", sequence=(wrist(30, 9), *pause, arm(30, 1))))
        for pause in ([], [Day(), Day()])
    )
    assert slept["w_wrist"][9] == pytest.approx(OVERNIGHT**2 * plain["w_wrist"][9])
    assert slept["covariance"][9] == plain["covariance"][9]


def test_a_rest_does_nothing_unless_it_counts_as_steps_without_feedback():
    def last(between, **parameters):
        result = reachlab.simulate(Group(name="g", sequence=(wrist(30, 9), *between, arm(30, 1))), **parameters)
        return [values[-1] for values in result.values()]

    assert last([Rest(minutes=5)]) == last([])
    assert last([Rest(minutes=5)], rest_steps=4) == pytest.approx(last([wrist(30, 20, feedback="none")]))


@pytest.mark.parametrize(
    "parameters", [{}, {"drift": 0, "retention": 1}, {"noise": 1e-3, "prior_correlation": -0.9999}]
)
def test_the_covariance_stays_positive_definite_over_100_000_steps(parameters):
    result = reachlab.simulate(Group(name="g", sequence=(arm(30, 60_000), wrist(-30, 40_000))), **parameters)
    assert (result["variance_wrist"] > 0).all()
    assert (result["variance_upper_arm"] * result["variance_wrist"] > result["covariance"] ** 2).all()


@given(groups(), st.floats(0.01, 100))
def test_scaling_every_variance_together_changes_nothing(group, factor):
    variances = {"drift": Q, "noise": NOISE, "prior_upper_arm": 1.7, "prior_wrist": 1.6, "flash_noise": 0.22}
    scaled = reachlab.simulate(group, **{name: value * factor for name, value in variances.items()})
    np.testing.assert_allclose(scaled["error"], reachlab.simulate(group)["error"], atol=1e-7)


def test_parameters_broadcast_as_in_numpy():
    group = Group(name="g", sequence=(wrist(30, 5),))
    result = reachlab.simulate(group, "kalman", noise=np.array([1, 2, 3]), history=np.array([[0.2], [0.9]]))
    assert result["error"].shape == (2, 3, 5)
    np.testing.assert_array_equal(result["error"][1, 2], reachlab.simulate(group, noise=3, history=0.9)["error"])


def test_the_observer_equals_a_matrix_exponential_filter():
    glimpse = wrist(-7, 3, feedback="flashes", flashes=[Flash(at_cm=9), Flash(at_cm=3)])
    sequence = (wrist(7, 2), wrist(7, 2, feedback="none"), Rest(minutes=0.02), glimpse)
    table = reachlab.run(Study(groups=(Group(name="g", sequence=sequence),)))

    contexts, rates = np.array([-7, 0, 7]), 0.45 * (np.ones((3, 3)) / 2 - 1.5 * np.eye(3))
    belief, expected = np.ones(3) / 3, []
    for wait, rotation, sightings in (
        [(0, 7, [25])] * 2 + [(0, 7, [])] * 2 + [(1.2, -7, [3, 9])] + [(0, -7, [3, 9])] * 2
    ):
        now = -wait
        for cm in sightings:
            then = 1.15 * brentq(lambda t, cm=cm: 10 * t**3 - 15 * t**4 + 6 * t**5 - cm / 25, 0, 1)
            belief = belief @ expm(rates * (then - now)) * np.exp(-((cm * np.radians(rotation - contexts)) ** 2) / 0.44)
            belief, now = belief / belief.sum(), then
        expected.append(belief := belief @ expm(rates * (1.15 - now)))
    np.testing.assert_allclose(table[["posterior_-7", "posterior_0", "posterior_7"]], expected, atol=1e-9)


def test_the_observer_knows_at_most_nine_contexts_and_is_sure_of_a_single_one():
    many = Group(name="many", sequence=[wrist(rotation, 1) for rotation in range(-40, 41, 5)])
    table = reachlab.run(Study(groups=(many, Group(name="one", sequence=(wrist(0, 2),)))))
    assert list(table.filter(like="posterior_")) == [f"posterior_{r}" for r in range(-40, 41, 10)]
    assert table.query("group == 'one'")["posterior_0"].tolist() == [1, 1]
