import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import logit

import reachlab
from reachlab import Day, Flash, Group, InputError, Model, Rest, Study, simulate
from reachlab.models.explore.people import simulate_cohort
from reachlab.models.learners import LEARNERS
from reachlab.models.presets.preset import arm, wrist
from reachlab.models.study.view import Population

GROUP = Group(name="g", sequence=(arm(30, 40),))
SINGLE = Model(name="single_rate", parameters={"retention": 0.95, "rate": 0.3})


def test_without_noise_or_spread_everyone_is_the_model():
    found = simulate_cohort(GROUP, Model(name="kalman"), Population(participants=2, noise=0, spread=0))
    assert_array_equal(found.hand, [-simulate(GROUP)["prediction"]] * 2)


@pytest.mark.parametrize(("feedback", "learned"), [("full", 0.3), ("clamp", 0), ("none", 0)])
def test_motor_noise_is_learned_from_only_where_it_is_seen(feedback, learned):
    group = Group(name="g", sequence=(arm(0, 5000, feedback=feedback),))
    hand = simulate_cohort(group, SINGLE, Population(noise=2, spread=0)).hand
    # The state is an autoregression driven by the slips, which gives the hand's variance and its lag-one covariance.
    pole = 0.95 - learned
    state = learned**2 * 4 / (1 - pole**2)
    assert np.mean(hand**2) == pytest.approx(4 + state, rel=0.02)
    assert np.mean(hand[:, 1:] * hand[:, :-1]) == pytest.approx(pole * state - learned * 4, abs=0.05)


def test_the_spread_is_in_log_odds_and_the_parameters_are_those_used():
    found = simulate_cohort(GROUP, SINGLE, Population(participants=1000, noise=0, spread=0.5))
    people = found.parameters
    assert logit(people["retention"]).mean() == pytest.approx(logit(0.95), abs=0.05)
    assert logit(people["rate"]).std() == pytest.approx(0.5, rel=0.08)
    assert set(people["day_steps"]) == {30}
    assert_allclose(found.hand, -simulate(GROUP, SINGLE, retention=people["retention"], rate=people["rate"])["state"])
    assert_allclose(found.standard_error[5], np.std(found.hand[:, 5], ddof=1) / 1000**0.5)


@pytest.mark.parametrize("name", LEARNERS)
def test_a_seed_and_stream_name_the_people(name):
    def hands(participants=3, **more):
        return simulate_cohort(GROUP, Model(name=name), Population(participants=participants), **more).hand

    assert_array_equal(hands(), hands(5)[:3])
    assert (hands() != hands(seed=1)).all()
    assert (hands() != hands(stream=1)).all()
    steady = simulate_cohort(GROUP, Model(name=name), Population(participants=12, noise=0, spread=0)).hand
    assert steady[:, -10:].mean() == pytest.approx(-simulate(GROUP, name)["prediction"][-10:].mean(), abs=2)


def test_the_data_file_holds_the_schedule_and_says_that_it_is_simulated():
    flashed = wrist(30, 1, feedback="flashes", flashes=[Flash(at_cm=4)])
    items = (wrist(30, 1), Rest(), arm(9, 1, feedback="clamp", clamp=1), Day(), arm(5, 1, feedback="none"), flashed)
    table = reachlab.cohort(Study(groups=(Group(name="a", sequence=items), GROUP)), participants=2, model="two_rate")
    assert table.groupby("subject")["group"].first().tolist() == ["a", "a", "g", "g"]
    assert table["simulated"].all()
    assert table.head(4).drop(columns=["subject", "group", "hand_angle", "simulated"]).to_csv(index=False).split() == [
        "trial,rotation,clamp,fb_visible,break_before,effector,day,rest_minutes,flashes_cm",
        "1,30.0,,1,0,wrist,1,0.0,",
        "2,1.0,1,1,1,arm,1,5.0,",
        "3,5.0,,0,1,arm,2,0.0,",
        "4,30.0,,1,0,wrist,2,0.0,4",
    ]


def test_the_data_file_holds_the_targets_cues_and_instruction_of_a_design_that_has_them():
    lane = Group(name="a", sequence=(arm(30, 2, targets=[0, 90], cue=1), arm(0, 1, feedback="none", aim=False)))
    table = reachlab.cohort(Study(groups=(lane,)), participants=1)
    assert table[["target", "cue", "aim"]].to_numpy().tolist() == [[0, 1, 1], [90, 1, 1], [0, 0, 0]]


@pytest.mark.parametrize(
    ("study", "options", "cause"),
    [
        (Study(), {}, "nothing to simulate"),
        (Study(groups=(GROUP,)), {"participants": 0}, "participants: 0 is out of range"),
        (Study(groups=(GROUP,)), {"nosie": 1}, "unknown key"),
        (Study(groups=(Group(name="g", sequence=(arm(0, 100_000),)),)), {"participants": 51}, "the limit is 5,000,000"),
        (GROUP, {}, "give a study"),
    ],
)
def test_a_mistake_is_named(study, options, cause):
    with pytest.raises(InputError, match=cause):
        reachlab.cohort(study, **options)
