"""The observer within one reach, against the reference file and an oracle that shares no code with it."""

import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import expm
from scipy.optimize import brentq
from scipy.stats import norm

import reachlab
from reachlab.components.cli import main
from reachlab.models.observer.endpoints import endpoints, posteriors
from reachlab.models.observer.reaches import CONTEXTS, condition, conditions, trio
from reachlab.models.observer.tracking import PUBLISHED
from reachlab.models.reach.accounts import MODEL, RIVALS, course_of, sample
from reachlab.models.reach.transition import RUNS, drift_of
from support import REFERENCE

PLACES = st.one_of(st.sampled_from([0, 10, 25]), st.floats(0, 25))


@st.composite
def reaches(draw):
    experiment = draw(st.sampled_from(list(CONTEXTS)))
    flashes = draw(st.lists(st.tuples(st.sampled_from(CONTEXTS[experiment]), PLACES), max_size=4))
    return condition(experiment, *flashes)


def oracle(reach, q=0.45, variance=0.22, duration=1.15, steady=False):
    """Bayes' rule with Gaussian densities, and a matrix exponential between flashes."""
    p, then = np.array([0.5, 0.5]), 0.0
    rates = np.array([[-q, q], [q, -q]])
    for flash in sorted(reach.flashes, key=lambda flash: flash.at_cm):
        d = flash.at_cm
        now = d / 25 if steady else brentq(lambda t, d=d: 25 * (10 * t**3 - 15 * t**4 + 6 * t**5) - d, 0, 1)
        cursors = [0, d * np.sin(np.pi * 7 / 180)] if reach.experiment == "rotation" else [0, min(1.5, 1.5 * d / 4)]
        seen = cursors[flash.context in ("rotated", "right")]
        p = expm(rates * (now - then) * duration) @ p * norm.pdf(seen, cursors, variance**0.5)
        p, then = p / p.sum(), now
    return (expm(rates * (1 - then) * duration) @ p)[1]


def test_the_command_reproduces_the_reference(capsys):
    expected = pd.read_csv(REFERENCE / "reaches.csv")
    for source in (str(REFERENCE / "reaches.json"), "vetter-wolpert-2000"):
        main(["reach", source])
        pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(capsys.readouterr().out)), expected, atol=1e-7)


def test_the_command_and_python_agree_to_the_last_digit(capsys):
    main(["reach", "vetter-wolpert-2000"])
    printed = pd.read_csv(io.StringIO(capsys.readouterr().out))
    pd.testing.assert_frame_equal(printed, reachlab.reach(reachlab.load("vetter-wolpert-2000")), check_exact=True)
    assert (len(conditions("rotation")), len(conditions("translation")), len(printed)) == (39, 27, 66)


def test_a_study_without_reaches_gives_the_header_and_says_why(capsys):
    main(["reach", "krakauer-2006"])
    out, err = capsys.readouterr()
    assert out == "reach,posterior,endpoint_cm\n"
    assert "no reaches" in err


@given(reaches(), st.floats(0, 5), st.floats(0.1, 3), st.floats(0.3, 3), st.booleans())
def test_the_posterior_equals_the_oracle(reach, q, variance, duration, steady):
    observer = {"switch_rate": q, "visual_noise": variance, "duration": duration, "constant_speed": steady}
    assert posteriors([reach], observer)[0] == pytest.approx(oracle(reach, q, variance, duration, steady), abs=1e-4)


def test_parameters_broadcast_and_each_experiment_has_its_own_span():
    both = [*trio("rotation"), condition("translation", ("left", 8))]
    rates, spans = np.array([[0.0], [0.7]]), np.array([1.0, 2.0, 3.0])
    found = endpoints(both, {"switch_rate": rates, "span_translation": spans})
    assert found.shape == (2, 3, 4)
    for (row, column, index), value in np.ndenumerate(found):
        span = spans[column] if index == 3 else 1.3
        assert value == pytest.approx(span * (1 - 2 * oracle(both[index], q=rates[row, 0])))


@pytest.mark.parametrize("noise", [0.22, 0])
@pytest.mark.parametrize("experiment", CONTEXTS)
def test_edge_cases(experiment, noise):
    left, right = CONTEXTS[experiment]

    def end(*flashes, **observer):
        return endpoints([condition(experiment, *flashes)], {"visual_noise": noise} | observer)[0]

    assert end() == end((right, 0)) == 0
    assert end((left, 10), (right, 10)) == pytest.approx(0, abs=1e-6)
    assert end((left, 5), (right, 10), (left, 10)) == pytest.approx(end((left, 5)), abs=1e-6)
    assert end((right, 25)) == pytest.approx(-1.3, abs=0.02)
    assert end((right, 10), (right, 10)) <= end((right, 10)) < 0
    if not noise:
        assert end((right, 10), (left, 11)) == pytest.approx(end((left, 11)))


@given(reaches(), st.sampled_from([0, 100]), st.sampled_from([0, 100]), st.sampled_from([0.05, 60]))
def test_all_is_finite_at_the_bounds(reach, q, variance, duration):
    observer = PUBLISHED | {"switch_rate": q, "visual_noise": variance, "duration": duration}
    for account in (MODEL, *RIVALS.values()):
        course = course_of(reach, observer, account)
        assert np.isfinite([course.seconds, course.belief, course.aim, course.finger]).all()
    assert np.abs(sample([reach], observer, 20, 0)).max() <= 1.3


@given(reaches())
def test_the_course_and_the_finger_end_at_the_end_point(reach):
    course = course_of(reach, PUBLISHED)
    assert course.endpoint == pytest.approx(endpoints([reach], PUBLISHED)[0], abs=1e-9)
    assert (course.finger[0], course.finger[-1]) == pytest.approx((0, course.endpoint))
    assert (course.belief[0], course.seconds[-1]) == (0.5, 1.15)
    assert (np.diff(course.seconds) >= 0).all()


def test_the_rivals():
    def end(rival, *flashes):
        return course_of(condition("translation", *flashes), PUBLISHED, RIVALS[rival]).endpoint

    conflict = (("right", 5), ("left", 15))
    assert end("no_transitions", *conflict) == pytest.approx(0, abs=1e-12)
    assert end("no_noise", *conflict) == pytest.approx(end("no_noise", conflict[1]))
    assert (end("switching", *conflict), end("switching")) == (1.3, 0)
    held = 1.3 * np.tanh(1.5**2 / (4 * 0.22))
    assert end("weighting", ("left", 5)) == end("weighting", ("left", 15)) == pytest.approx(held)
    assert end("weighting", *conflict) > 1


def test_sampled_trials_are_seeded_and_err_as_often_as_detection_theory_says():
    reach = condition("rotation", ("rotated", 6))
    trials = sample([reach], PUBLISHED, 40_000, seed=1)
    assert set(trials.switching) == {-1.3, 1.3}
    wrong = norm.sf(6 * np.sin(np.radians(7)) / 2 / 0.22**0.5)
    assert np.mean(trials.switching > 0) == pytest.approx(wrong, abs=0.007)
    assert (np.sign(trials.mixing) == np.sign(trials.switching)).all()
    assert np.mean(np.abs(trials.mixing) < 0.3) > 0.2
    np.testing.assert_array_equal(trials, sample([reach], PUBLISHED, 40_000, seed=1))
    assert not np.array_equal(trials, sample([reach], PUBLISHED, 40_000, seed=2))


def test_without_a_flash_switching_tosses_a_coin_and_mixing_shows_only_motor_noise():
    trials = sample([condition("rotation")], PUBLISHED, 10_000, 0, motor_noise=0.1)
    assert np.mean(trials.switching > 0) == pytest.approx(0.5, abs=0.02)
    assert trials.mixing.std() == pytest.approx(0.1, rel=0.03)


def test_the_transition_experiment_follows_its_closed_form():
    rising, falling, before = (drift_of(run, PUBLISHED) for run in RUNS)
    left = 2 * np.exp(-2 * 0.45 * 1.15 * np.maximum(rising.movement - 3, 0))
    np.testing.assert_allclose([rising.height, falling.height, before.height], [6 - left, 6 + left, 2 + left])
    np.testing.assert_allclose(drift_of(RUNS[0], PUBLISHED, RIVALS["weighting"]).height, 4)


@pytest.mark.parametrize("rate", [0.45, 2.4, 100])
def test_switching_keeps_to_the_likelier_context_however_far_the_belief_has_faded(rate):
    observer, reach = PUBLISHED | {"switch_rate": rate}, condition("rotation", ("rotated", 12))
    for run in RUNS:
        np.testing.assert_array_equal(drift_of(run, observer, RIVALS["switching"]).height, run.shown)
    assert course_of(reach, observer, RIVALS["switching"]).endpoint == -1.3
    wrong = norm.sf(12 * np.sin(np.radians(7)) / 2 / 0.22**0.5)
    assert np.mean(sample([reach], observer, 4000, seed=1).switching > 0) == pytest.approx(wrong, abs=0.015)
