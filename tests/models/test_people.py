from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import multivariate_normal

import reachlab
from reachlab import Model
from reachlab.models.data.recordings import Data, Recording
from reachlab.models.fitting.fits import candidates_of
from reachlab.models.fitting.methods import methods_paragraph
from reachlab.models.fitting.replay import Replay
from reachlab.models.trials.outcome import outcome_of
from support import shared

REBOUND = reachlab.load("rebound").groups[0]
BOTH = ["single_rate", "two_rate"]


def cohort(model, **options):
    return reachlab.read_data(reachlab.cohort(reachlab.load("rebound"), model=model, **options))


def test_the_likelihood_is_the_joint_normal_density_of_what_the_replay_leaves():
    person = cohort("single_rate", participants=1).recordings[0]
    hand, steps = person.hand[0].copy(), person.schedule.steps
    hand[[0, 40, 41, 150]] = np.nan
    ((model, space),) = candidates_of([Model(name="single_rate", parameters={"retention": 0.95, "rate": 0.2})], {})
    replay = Replay(model.learner, space, replace(person, hand=hand[None]))
    found = replay.assess(np.append(space.base, [1.5, 0.8, 0.3])[None], 0)

    state, left = 0.0, []
    for step, reach in zip(steps, hand, strict=True):
        left.append(reach + state - 1.5)
        error = step["rotation"] + (-state if np.isnan(reach) else reach - 1.5)
        state = 0.95 * state + 0.2 * (step["clamp"] if step["clamped"] else error)
    lags, seen = np.subtract.outer(*[np.arange(len(hand))] * 2), np.isfinite(hand)
    drift = found.planning_noise * np.tril(0.8 ** np.abs(lags))
    covariance = (drift @ drift.T + found.execution_noise**2 * np.eye(len(hand)))[np.ix_(seen, seen)]
    assert found.log_likelihood == pytest.approx(multivariate_normal.logpdf(np.array(left)[seen], cov=covariance))


def test_people_with_one_rate_each_are_not_given_two_whatever_is_on_show():
    data = cohort("single_rate", spread=0.8, seed=3)
    results = [reachlab.fit(data, BOTH, by=by, seed=seed, folds=0) for seed, by in enumerate(["all", "participant"])]
    assert results[0].ranking().index[0] == "two_rate"
    assert results[0].document()["best"] == "single_rate"
    assert results[0].verdict() == results[1].verdict()


def test_two_names_for_one_model_have_no_winner():
    result = reachlab.fit(cohort("two_rate", participants=8), ["two_rate", "competition"], folds=0)
    assert result.winner is None
    assert result.verdict().endswith("are one model on this schedule.")


def test_each_participant_is_replayed_with_their_own_instructions():
    person = cohort("two_rate", participants=1).recordings[0]
    aim = np.ones_like(person.hand)
    aim[0, 60:70] = 0
    ((model, space),) = candidates_of([Model(name="competition")], {})
    row = np.append(space.base, [0, 0, 0])[None]
    plain, probed = (Replay(model.learner, space, p).innovations(row)[0] for p in (person, replace(person, aim=aim)))
    assert np.flatnonzero(plain != probed)[0] == 60


@pytest.mark.parametrize("most", [0.1, 0.15])
def test_slow_is_the_state_that_lasts_under_any_bounds(most):
    result = reachlab.fit(cohort("two_rate", participants=6), parameters={"fast_rate": (0, most)})
    for values in (result.fits[0].parameters, *(each["parameters"] for each in result.document()["people"])):
        assert values["slow_retention"] >= values["fast_retention"] - 1e-12
        assert values["fast_rate"] <= most


def two_groups():
    def group(name, seed, rate):
        hand = (
            cohort(Model(name="single_rate", parameters={"rate": rate}), participants=10, seed=seed).recordings[0].hand
        )
        return Recording(name, REBOUND.model_copy(update={"name": name}), tuple(f"{name}{n}" for n in range(10)), hand)

    return Data((group("a", 0, 0.3), group("b", 1, 0.1)))


def test_groups_differ_in_the_parameter_that_differs():
    (people,) = reachlab.fit(two_groups(), "single_rate").people
    retention, rate = people.differences()
    assert rate.p < 0.01 < retention.p
    assert rate.low < 0.2 < rate.high
    assert people.typical("rate")[1:] == tuple(np.sort(people.values("rate"))[[5, 14]])


@pytest.mark.parametrize(
    ("file", "winner"),
    [("ruttle-rebound/Continuous_Reaches.csv", "two_rate"), ("thart-stepped/reachdevs_steps_30.csv", None)],
)
def test_verdicts_on_recorded_data(file, winner):
    assert reachlab.fit(shared(f"data/{file}"), BOTH, folds=0).winner == winner


def test_the_study_of_fits_by_group_draws_each_group_s_fitted_curve():
    result = reachlab.fit(two_groups(), "single_rate", by="group")
    study = result.study()
    for lane, curve in zip(study.groups, result.curves("single_rate"), strict=True):
        np.testing.assert_allclose(-outcome_of(study, lane, study.models[0])["prediction"], curve, atol=1e-9)


def test_the_methods_say_what_was_done_to_these_data():
    many, few = (methods_paragraph(reachlab.fit(d)) for d in (two_groups(), cohort("two_rate", participants=3)))
    assert "20 participants" in many
    assert "3 simulated participants" in few
    assert [(word in many, word in few) for word in ("Wilcoxon", "Bonferroni")] == [(True, False)] * 2


def test_a_spare_parameter_does_not_lose_a_learner_the_verdict():
    result = reachlab.fit(cohort("premo", participants=8), ["premo", "pea"], folds=0, starts=1)
    assert result.winner != "pea"
