from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import multivariate_normal, quantile_test, wilcoxon

import reachlab
from reachlab import Block, Day, Group, Model, Rest, Study
from reachlab.models.data.recordings import Data, Recording
from reachlab.models.fitting.fits import candidates_of
from reachlab.models.fitting.methods import methods_paragraph
from reachlab.models.fitting.ranks import median_of, signed_rank_p
from reachlab.models.fitting.replay import Replay
from reachlab.models.fitting.verdict import follows
from reachlab.models.numerals import p_value
from reachlab.models.trials.outcome import outcome_of
from reachlab.models.trials.schedule import schedule_of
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

    lags, seen = np.subtract.outer(*[np.arange(len(hand))] * 2), np.isfinite(hand)
    drift = found.planning_noise * np.tril(0.8 ** np.abs(lags))
    covariance = drift @ drift.T + found.execution_noise**2 * np.eye(len(hand))
    state, left = 0.0, np.full(len(hand), np.nan)
    for t, (step, reach) in enumerate(zip(steps, hand, strict=True)):
        if np.isnan(reach):  # its expectation, given all that was left over before it
            past = np.isfinite(left)
            slip = covariance[t, past] @ np.linalg.solve(covariance[np.ix_(past, past)], left[past])
        else:
            slip = left[t] = reach + state - 1.5
        state = 0.95 * state + 0.2 * (step["clamp"] if step["clamped"] else step["rotation"] - state + slip)
    expected = multivariate_normal.logpdf(left[seen], cov=covariance[np.ix_(seen, seen)])
    assert found.log_likelihood == pytest.approx(expected, rel=1e-10)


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


def test_a_twin_of_the_leader_does_not_hide_that_the_other_rivals_lose_or_by_what_test():
    result = reachlab.fit(cohort("single_rate", spread=0.8, seed=3), [*BOTH, "kalman"], folds=0, starts=1)
    leads = result.people[1].aic - result.people[0].aic
    assert result.winner is None
    assert result.verdict() == (
        "single_rate and kalman are one model on this schedule, and it explains the data best: the AIC of single_rate "
        f"is {leads.sum():.1f} below that of two_rate in all, and lower for {(leads > 0).sum()} of 20 participants "
        f"(Wilcoxon {p_value(wilcoxon(leads).pvalue)})."
    )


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
    assert people.typical("rate", "b").low < 0.1 < people.typical("rate", "b").high < people.typical("rate", "a").low


@pytest.mark.parametrize("count", [6, 20, 100, 101, 400])
def test_the_signed_rank_test_and_the_median_s_interval(count):
    values = np.random.default_rng(count).normal(0.15, 1, count)
    method = {"method": "exact"} if count <= 100 else {"method": "approx", "correction": True}
    assert signed_rank_p(values) == pytest.approx(wilcoxon(values, alternative="greater", **method).pvalue)
    assert median_of(values)[1:] == tuple(quantile_test(values).confidence_interval())


def test_parameters_that_act_only_together_count_as_one():
    counts = {each.model.label: each.found("estimated")[0] - 4 for each in people_of(["kalman", "two_rate"])}
    assert counts == {"kalman": 3, "two_rate": 4}  # with one effector, the three of the prior are one variance


def people_of(models):
    return reachlab.fit(cohort("two_rate", participants=1), models).people


def arm(rotation, steps, **more):
    return Block(effector="arm", rotation=rotation, steps=steps, **more)


def on_lanes(lanes, **truth):
    """Six people a lane, alike but for 0.3° of noise that they do not see."""
    random, recordings = np.random.default_rng(0), []
    for lane in lanes:
        hand = random.normal(-reachlab.simulate(lane, "single_rate", **truth)["prediction"], 0.3, (6, lane.steps))
        recordings.append(Recording(lane.name, lane, tuple(f"{lane.name}{n}" for n in range(6)), hand))
    return Data(tuple(recordings))


@pytest.mark.parametrize(
    ("between", "name", "value"),
    [
        (Rest(minutes=2), "rest_steps", 12),
        (Day(), "day_steps", 55),
        (arm(0, 20, targets=(30, 60), feedback="none"), "width", 35),
    ],
)
def test_rests_days_and_probed_directions_free_what_they_bear_on(between, name, value):
    data = on_lanes([Group(name="a", sequence=(arm(0, 10), arm(30, 40), between, arm(30, 30)))], **{name: value})
    result = reachlab.fit(data, "single_rate")
    assert result.people[0].free == list(result.fits[0].bounds) == ["retention", "rate", name]
    assert result.people[0].typical(name).value == pytest.approx(value, rel=0.2)
    assert result.study().models[0].parameters[name] == pytest.approx(value, rel=0.1)
    assert list(reachlab.fit(data, "single_rate", only=["rate"]).fits[0].bounds) == ["rate"]


def test_targets_that_are_all_trained_free_no_width():
    data = on_lanes([Group(name="a", sequence=(arm(30, 40, targets=(0, 90)), arm(0, 8, targets=(0, 90))))])
    assert reachlab.fit(data, "single_rate").people[0].free == ["retention", "rate"]


def test_a_group_that_had_no_day_break_is_not_compared_on_it():
    lanes = [Group(name=n, sequence=(arm(30, 40), *gap, arm(30, 30))) for n, gap in (("a", [Day()]), ("b", []))]
    (people,) = reachlab.fit(on_lanes(lanes, day_steps=55), "single_rate").people
    assert [each.parameter for each in people.differences()] == ["retention", "rate"]
    assert people.typical("day_steps").value == pytest.approx(55, rel=0.1)


@pytest.mark.slow
def test_the_correction_takes_typical_values_toward_the_truth():
    random, steps, count = np.random.default_rng(0), schedule_of(REBOUND).steps, 600
    hand, slow, fast = np.empty((count, len(steps))), np.zeros(count), np.zeros(count)
    for t, step in enumerate(steps):
        hand[:, t] = random.normal(-slow - fast, 3)
        error = 0 if step["clamped"] else step["rotation"] + hand[:, t]
        slow, fast = random.normal(0.992 * slow + 0.02 * error, 1), 0.59 * fast + 0.21 * error
    (people,) = reachlab.fit(Data((Recording("", REBOUND, tuple(map(str, range(count))), hand),))).people
    for name, truth in (("slow_rate", 0.02), ("fast_retention", 0.59)):
        assert abs(people.typical(name).value - truth) < 0.7 * abs(np.median(people.values(name)) - truth)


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
    bounded = reachlab.fit(cohort("two_rate", participants=1), "two_rate", {"fast_rate": (0, 0.4)})
    assert "fast retention (0 to 1), fast rate (0 to 0.4)" in methods_paragraph(bounded)
    assert "3 simulated participants" in few
    assert few.endswith("least-squares fits to the mean, from 10 starting points.")
    resampled = reachlab.fit(two_groups(), by="group", starts=3, bootstrap=20)
    assert "each group's mean, from 3 starting points, with 95% intervals from 20 " in methods_paragraph(resampled)
    assert [(word in many, word in few) for word in ("Wilcoxon", "Bonferroni")] == [(True, False)] * 2


def test_a_spare_parameter_does_not_lose_a_learner_the_verdict():
    result = reachlab.fit(cohort("premo", participants=8), ["premo", "pea"], folds=0, starts=1)
    assert result.people[0].found("estimated").max() == 4 + 4  # its six act as A − B·wp, B·η·wv, B·η·wp and B·sat
    assert result.winner != "pea"


@pytest.mark.slow
def test_a_difference_that_no_participant_can_show_does_not_go_to_the_learner_with_fewer_parameters():
    washout = Study(groups=(Group(name="a", sequence=(arm(0, 20), arm(45, 80), arm(0, 40))),))
    result = reachlab.fit(reachlab.cohort(washout, model="pea", participants=20), ["pea", "premo"], folds=0, starts=1)
    assert result.verdict().endswith("are one model on this schedule.")


@pytest.mark.parametrize(
    ("gains", "expected"),
    [([-4e7, 5e4, 5e4], True), ([-9, -9, 5], False), ([-1, -2], False), ([0, 0, 0, 3], True), ([-4e7, 5e4], False)],
)
def test_one_unstable_participant_does_not_outweigh_all_who_are_followed(gains, expected):
    assert follows(np.array(gains, float)) is expected


@pytest.mark.slow
def test_a_typed_learner_beats_single_rate_on_public_data_though_one_persons_fit_is_unstable():
    text = "prediction = x\nx <- A*x + B*error + C*habit\nhabit <- habit + D*(x - habit)"
    habit = Model(name="equations", label="Habit", equations=text, parameters={"A": 0.98, "B": 0.1})
    result = reachlab.fit(shared("data/ruttle-rebound/Continuous_Reaches.csv"), [habit, "single_rate"], folds=0)
    assert result.winner == "Habit"
