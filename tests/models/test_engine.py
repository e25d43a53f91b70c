"""What the engine does for every learner: directions, breaks, slips, replays, and Python's own functions."""

import math
import pickle
from typing import NamedTuple

import cloudpickle
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import reachlab
from reachlab import Block, Day, Flash, Group, InputError, Learner, Model, Parameter, Rest, Study, replay, simulate
from reachlab.components.cli import main
from reachlab.models.learners import LEARNERS
from reachlab.models.presets.preset import arm
from reachlab.models.study.values import batch_of
from reachlab.models.trials.engine import engine_of
from reachlab.models.trials.schedule import schedule_of
from support import REFERENCE


def group(*items):
    return Group(name="g", sequence=items)


@pytest.fixture
def register(monkeypatch):
    def registered(learner):
        monkeypatch.setitem(LEARNERS, learner.name, learner)
        return learner.name

    return registered


def test_the_command_gives_the_reference_predictions(tmp_path):
    main(["run", str(REFERENCE / "learners.json"), "-o", str(tmp_path / "out.csv")])
    expected, found = pd.read_csv(REFERENCE / "learners.csv"), pd.read_csv(tmp_path / "out.csv")
    both = expected.merge(found, on=["group", "model", "step"], validate="one_to_one")
    assert len(both) == len(expected) == len(found)
    assert_allclose(both.prediction_y, both.prediction_x, rtol=0, atol=1e-9)


def test_learning_spreads_as_a_gaussian_of_the_angle_across_the_wrap():
    probes = [170, -170, 90, -10]
    trained = group(arm(30, 1, targets=[170]), arm(0, 4, feedback="none", targets=probes))
    found = simulate(trained, "single_rate", retention=1, rate=0.5, width=40)["prediction"][1:]
    assert_allclose(found, 15 * np.exp(-(np.array([0, 20, 80, 180]) ** 2) / (2 * 40**2)))
    assert_allclose(simulate(trained, "single_rate", retention=1, rate=0.5)["prediction"][1:], 15)


def test_the_shares_of_a_flash_and_of_a_direction_multiply():
    flashed = arm(30, 1, feedback="flashes", flashes=[Flash(at_cm=5)])
    found = simulate(group(flashed, arm(0, 1, targets=[40])), "single_rate", retention=1, rate=0.5, width=40)
    share = 3.8 / (3.8 + 0.22 / math.radians(5) ** 2)
    assert found["prediction"][1] == pytest.approx(15 * share * math.exp(-0.5))


def test_an_aim_goes_to_every_direction_whole():
    found = simulate(group(arm(30, 20), arm(30, 1, targets=[180])), "competition", width=10)
    alone = simulate(group(arm(30, 21)), "competition")
    assert (found["implicit"][-1], found["explicit"][-1]) == pytest.approx((0, alone["explicit"][-1]))


def test_each_direction_has_its_own_uncertainty():
    found = simulate(group(arm(30, 30), arm(30, 1, targets=[180])), "kalman", width=10, drift=0, retention=1)
    assert found["gain_wrist"][-1] == pytest.approx(found["gain_wrist"][0])


@pytest.mark.parametrize("name", ["single_rate", "two_rate", "pea", "premo", "competition", "error_memory"])
def test_a_break_is_that_many_steps_without_feedback_in_every_direction(name):
    before, after = arm(20, 12, targets=[0, 50]), arm(20, 6, targets=[0, 50])
    settings = {"rest_steps": 3, "day_steps": 5, "width": 30}
    rested = simulate(group(before, Rest(minutes=2), Day(), after), name, **settings)["prediction"]
    blind = simulate(group(before, arm(0, 11, feedback="none"), after), name, **settings)["prediction"]
    assert_allclose(rested[-6:], blind[-6:], rtol=1e-12)


def test_a_part_of_a_step_is_that_power_of_the_retention_and_a_long_rest_costs_nothing():
    found = simulate(group(arm(30, 1), Rest(minutes=1), arm(30, 1)), "single_rate", rest_steps=2.5)
    assert found["prediction"][1] == pytest.approx(3 * 0.98**2.5)
    weeks = group(arm(30, 1), *[Rest(minutes=10_080)] * 50, arm(30, 1))
    assert simulate(weeks, "single_rate", rest_steps=100, retention=1)["prediction"][1] == 3
    drifting = Model(name="equations", equations="prediction = x\nx <- 0.9*x + 1")
    with pytest.raises(InputError, match=r"count as 50,400,000 steps; .* limit is 200,000"):
        simulate(weeks, drifting, rest_steps=100)


def test_a_replay_learns_from_the_errors_given_or_else_its_own():
    lane = group(arm(30, 4), arm(0, 1, feedback="clamp", clamp=4), arm(30, 1, feedback="none"), arm(30, 1))
    found = replay(lane, "single_rate", [10, -2, np.nan, 6, 99, 99, 0], retention=1, rate=0.5)
    assert_allclose(found["prediction"], [0, 5, 4, 17, 20, 22, 22])
    with pytest.raises(InputError, match="each of the group's 7 steps"):
        replay(lane, "single_rate", [1, 2])
    with pytest.raises(InputError, match="cannot replay"):
        replay(lane, "coin", np.zeros(7))


@pytest.mark.parametrize("name", [name for name, learner in LEARNERS.items() if not learner.samples])
def test_replaying_its_own_errors_changes_nothing(name):
    lane = group(arm(30, 9), arm(-10, 5, feedback="flashes", flashes=[Flash(at_cm=9)]), Day(), arm(0, 5))
    own = simulate(lane, name)
    assert_array_equal(replay(lane, name, own["error"])["prediction"], own["prediction"])


def test_probes_tell_what_a_reach_elsewhere_or_another_error_would_give():
    lane, model = group(arm(30, 20)), Model(name="error_memory", parameters={"width": 38})
    found = engine_of(model.learner).probe(
        schedule_of(lane), batch_of(model, {}), range(10, 20), np.array([0.0, -45]), np.array([5.0, -90])
    )
    elsewhere = simulate(group(arm(30, 19), arm(30, 1, targets=[-45])), model)["prediction"]
    assert_allclose(found.by_direction[-1], [simulate(lane, model)["prediction"][-1], elsewhere[-1]])
    assert found.by_error[-1, 1] == pytest.approx(-90 * 0.1)
    assert found.by_error[-1, 0] > 5 * 0.1


def test_a_learner_that_runs_away_is_reported_in_python_and_on_the_command_line(tmp_path, capsys):
    wild = Model(name="two_rate", parameters={"slow_rate": 1, "fast_rate": 1, "fast_retention": 0})
    reachlab.save(study := Study(groups=[group(arm(30, 200))], models=[wild]), tmp_path / "wild.json")
    with pytest.warns(reachlab.RunawayWarning, match='two_rate runs away in "g": it passes 200° at step 6'):
        assert np.isfinite(reachlab.run(study).prediction).all()
    main(["run", str(tmp_path / "wild.json")])
    assert capsys.readouterr().err.startswith("reachlab: warning: two_rate runs away")


class State(NamedTuple):
    x: float = 0


SHARE = 0.5


def taken(error):
    return SHARE * error


def own_learner(update=lambda state, trial, p: State(p.keep * state.x + taken(trial.error)), name="own"):
    keep = Parameter("keep", "A", "Share kept", 0.9)
    return Learner(name, (keep,), lambda p: State(), lambda state, trial, p: state.x, update)


@pytest.mark.slow
def test_ordinary_functions_are_compiled_for_a_large_job_and_follow_a_changed_global(register, monkeypatch):
    name, lane, keep = register(own_learner()), group(arm(30, 100)), np.linspace(0, 1, 2001)
    assert_allclose(
        simulate(lane, name, keep=keep)["x"], simulate(lane, "single_rate", rate=0.5, retention=keep)["state"]
    )
    assert engine_of(LEARNERS[name]).plain.ready
    monkeypatch.setitem(globals(), "SHARE", 0.25)
    assert simulate(lane, name)["x"][1] == 7.5


def test_functions_that_cannot_be_compiled_still_run(register, monkeypatch):
    monkeypatch.setattr("reachlab.models.kernels.PatientKernel._seconds_before_compiling", 0)
    rates = {"usual": 0.5}
    name = register(own_learner(lambda state, trial, p: State(state.x + rates["usual"] * trial.error)))
    with pytest.warns(RuntimeWarning, match=r"own could not be compiled \(see line \d+ of .*test_engine.py"):
        assert_allclose(simulate(group(arm(8, 3)), name)["prediction"], [0, 4, 6])
    assert engine_of(LEARNERS[name]).plain.uncompilable


def test_a_function_that_fails_is_told_by_its_step(register):
    name = register(own_learner(lambda state, trial, p: State(state.x + 1 / (2 - math.floor(state.x)))))
    with pytest.raises(InputError, match='own in "g": a division by zero or an overflow stops it at step 4'):
        simulate(group(arm(8, 9)), name)


def test_the_logarithm_of_zero_is_told_by_its_step_too(register):
    name = register(own_learner(lambda state, trial, p: State(state.x + 0 * math.log(trial.seen))))
    with pytest.raises(InputError, match="stops it at step 3"):
        simulate(group(arm(8, 2), arm(8, 2, feedback="none")), name)


def test_a_registered_learner_travels_to_another_process_with_its_model(register):
    sent = cloudpickle.dumps(Model(name=register(own_learner())))
    del LEARNERS["own"]
    assert simulate(group(arm(8, 2)), pickle.loads(sent))["x"][1] == 4


def test_a_declaration_that_is_incomplete_or_takes_a_built_in_name_is_refused():
    with pytest.raises(InputError, match="needs the functions start, predict and update"):
        Learner("old", kernel=lambda steps, runs, out: None)
    with pytest.raises(InputError, match="one of reachlab's own"):
        reachlab.register(own_learner(name="kalman"))


def test_any_learner_that_samples_can_be_fitted(register):
    def kernel(steps, runs, out, random, halt):
        x = 0.0
        for t, step in enumerate(steps):
            out[:, 0, t] = step["rotation"] - x, x
            x += runs[0]["rate"] * (step["rotation"] - x + 0.1 * random.standard_normal())

    runs = Parameter("runs", "R", "Runs", 4, 1, 100, scale="count", fitted=False)
    name = register(Learner("noisy", (Parameter("rate", "B", "Rate", 0.6), runs), samples=True, kernel=kernel))
    truth = Model(name="single_rate", parameters={"retention": 1, "rate": 0.2})
    people = reachlab.cohort(Study(groups=[group(arm(30, 30))], models=[truth]), participants=6, noise=1, spread=0)
    (fit,) = reachlab.fit(people, name, starts=2).fits
    assert fit.parameters["rate"] == pytest.approx(0.2, abs=0.02)


@pytest.mark.parametrize("kind", [list, np.array])
def test_a_plain_list_of_perturbations_is_a_lane_with_full_feedback(kind):
    group = Group(name="A", sequence=[Block(rotation=0, steps=2), Block(rotation=30, steps=3)])
    given, expected = (
        reachlab.simulate(each, "two_rate", fast_rate=[0.1, 0.3]) for each in (kind([0, 0, 30, 30, 30]), group)
    )
    assert given.keys() == expected.keys()
    for name in given:
        np.testing.assert_array_equal(given[name], expected[name])


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ([0, np.nan], "at step 2"),
        ([], "flat list"),
        (np.zeros((2, 3)), "flat list"),
        (30, "not a int"),
        ([0, 500], "500"),
    ],
)
def test_what_is_no_list_of_perturbations_is_refused(given, cause):
    with pytest.raises(reachlab.InputError, match=cause):
        reachlab.simulate(given)
