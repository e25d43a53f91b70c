import warnings
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import reachlab
from reachlab import Block, Group, InputError, Model, Study
from reachlab.components.export.caption import caption
from reachlab.components.pages.fit.figures.fit import data_figure
from reachlab.models.data.recordings import Data, Recording
from reachlab.models.explore.people import simulate_cohort
from reachlab.models.fit import search
from reachlab.models.fit.methods import methods_text
from reachlab.models.fit.problems import log_likelihood
from reachlab.models.fit.search import evolved
from reachlab.models.fit.verdict import NONE_EXPLAINS
from reachlab.models.study.values import batch_of
from reachlab.models.study.view import Population
from reachlab.models.trials.contrasts import PEOPLE, predicted
from support import shared

RATES = ("slow_retention", "slow_rate", "fast_retention", "fast_rate")
TRUTH = dict(zip(RATES, (0.99, 0.05, 0.6, 0.3), strict=True))
REBOUND = reachlab.load("rebound").groups[0]
fit_mean = partial(reachlab.fit, method="mean")


def arm(rotation, steps):
    return Block(effector="arm", rotation=rotation, steps=steps)


def simulated(model="two_rate", groups=(REBOUND,), seed=0, truth=TRUTH, **population):
    model, people = Model(name=model, parameters=truth), Population(**{"spread": 0} | population)
    hands = [simulate_cohort(group, model, people, seed, n).hand for n, group in enumerate(groups)]
    names = tuple(map(str, range(people.participants)))
    return Data(tuple(Recording(g.name, g, names, hand) for g, hand in zip(groups, hands, strict=True)))


def values(fit, names=RATES):
    return [fit.parameters[name] for name in names]


@pytest.mark.parametrize(
    ("file", "options", "parameters", "mse"),
    [
        ("ruttle-rebound/Continuous_Reaches.csv", {}, (0.9938, 0.0491, 0.6551, 0.3433), 8.3787),
        (
            "ruttle-rebound/Continuous_Reaches.csv",
            {"baseline": (33, 64), "outliers": 3},
            (1, 0.0582, 0.6189, 0.3837),
            7.4415,
        ),
        ("ruttle-varied/Reaches.csv", {"clamp_code": 360}, (1, 0.0188, 0.8165, 0.2383), 14.7583),
        ("thart-stepped/reachdevs_abrupt_30.csv", {}, (0.9927, 0.0320, 0.1710, 0.1655), 9.2873),
        ("thart-stepped/reachdevs_steps_30.csv", {}, (0.9915, 0.0434, 0.4471, 0.1376), 7.8463),
    ],
)
def test_reference_fits(file, options, parameters, mse):
    (fit,) = fit_mean(reachlab.read_data(shared(f"data/{file}"), **options)).fits
    assert fit.mse == pytest.approx(mse, rel=1e-4)
    assert values(fit) == pytest.approx(parameters, abs=1e-3)
    assert fit.warnings == ({"slow_retention": "sits on its upper bound"} if parameters[0] == 1 else {})


@pytest.mark.parametrize(
    ("file", "first"), [("condition 1 trialtype 1_cuttoff0.3.csv", 36), ("continuous_reaches.csv", 20)]
)
def test_files_without_a_schedule_fit_once_given_one(file, first):
    path = shared(f"data/ruttle-online/{file}")
    with pytest.raises(InputError, match="no usable schedule"):
        reachlab.read_data(path)
    data = reachlab.read_data(path, Group(name="online", sequence=(arm(0, first), arm(45, 100))))
    assert reachlab.fit(data).fits[0].r_squared > 0.8


@pytest.mark.parametrize("seed", range(4))
def test_noiseless_data_gives_back_its_parameters_the_right_way_round(seed):
    truth = dict(
        zip(RATES, np.random.default_rng(seed).uniform((0.9, 0.02, 0.2, 0.1), (1, 0.3, 0.8, 0.5)), strict=True)
    )
    upside_down = Model(name="two_rate", parameters={"slow_retention": 0.3, "fast_retention": 0.99})
    (fit,) = fit_mean(simulated(truth=truth, noise=0), upside_down, starts=1).fits
    assert values(fit) == pytest.approx(list(truth.values()), abs=1e-4)


def test_noisy_people_who_differ_each_get_back_their_own_parameters():
    people = Population(participants=30, spread=0.6, noise=3)
    cohort = simulate_cohort(REBOUND, Model(name="two_rate", parameters=TRUTH), people, 0, 0)
    (found,) = reachlab.fit(
        Data((Recording("", REBOUND, tuple(map(str, range(30))), cohort.hand),))
    ).populations.values()
    for name in RATES:
        assert np.corrcoef(found.own[name], cohort.parameters[name])[0, 1] > 0.7
    assert np.median(found.own["execution_noise"]) == pytest.approx(3, rel=0.1)


def test_groups_jointly_settle_the_kalman_prior():
    truth = {"prior_upper_arm": 0.9, "prior_wrist": 2.5, "prior_correlation": -0.5, "overnight": 0.6, "drift": 0.02}
    data = simulated("kalman", reachlab.load("krakauer-2006-exp3").groups, truth=truth, noise=0, participants=1)
    (fit,) = fit_mean(data, "kalman").fits
    assert values(fit, truth) == pytest.approx(list(truth.values()), rel=1e-3)
    assert (fit.parameters["rest_steps"], fit.warnings) == (0, {"rest_steps": "sits on its lower bound"})


def test_one_effector_cannot_and_the_fit_says_so():
    (fit,) = fit_mean(simulated("kalman", truth={}), "kalman").fits
    assert all("cannot be identified" in fit.warnings[name] for name in ("prior_upper_arm", "prior_wrist"))
    assert "no effect" in fit.warnings["overnight"]
    assert "overnight" not in fit.bounds


def test_a_derived_prior_follows_the_fitted_history():
    data = simulated("kalman", reachlab.load("krakauer-2006-exp2").groups, truth={"history": 0.7}, noise=0)
    (fit,) = fit_mean(data, "kalman", only=["history"]).fits
    assert fit.parameters["history"] == pytest.approx(0.7, abs=1e-4)


def test_parameters_can_be_fixed_and_bounded():
    data = simulated()
    (fit,) = fit_mean(data, parameters={"slow_retention": 1, "fast_rate": (0, 0.1)}).fits
    assert (fit.parameters["slow_retention"], fit.parameters["fast_rate"], len(fit.bounds)) == (1, 0.1, 3)
    assert fit.warnings["fast_rate"].startswith("sits on its upper bound")
    for wrong, cause in (({"rat": 1}, "unknown parameter"), ({"slow_rate": (1, 0)}, "lower bound and then a higher")):
        with pytest.raises(InputError, match=cause):
            reachlab.fit(data, parameters=wrong)


def test_a_schedule_without_a_rotation_is_refused():
    with pytest.raises(InputError, match="no learning to fit"):
        reachlab.fit(simulated(groups=(Group(name="flat", sequence=(arm(0, 20),)),)))


def test_the_measures_of_a_fit_with_nothing_free():
    data = simulated()
    (fit,) = fit_mean(data, parameters=TRUTH).fits
    left = data.recordings[0].hand.mean(axis=0) + reachlab.simulate(REBOUND, "two_rate", **TRUTH)["prediction"]
    score = norm.logpdf(left, scale=np.sqrt(np.mean(left**2))).sum()
    assert (fit.mse, fit.aic, fit.bic) == pytest.approx((np.mean(left**2), 2 - 2 * score, np.log(164) - 2 * score))


@pytest.mark.parametrize(("model", "truth"), [("two_rate", TRUTH), ("single_rate", {})])
def test_the_true_learner_wins(model, truth):
    studies = (simulated(model, truth=truth, seed=seed, spread=0.3) for seed in range(8))
    winners = [reachlab.fit(each, ["single_rate", "two_rate"]).winner for each in studies]
    assert set(winners) <= {model, None}
    assert winners.count(model) >= 6  # a plan gives the simpler one 9 in 10 with these 20 people


@pytest.mark.parametrize("kind", ["noise", "wrong way"])
def test_no_learner_wins_on_noise_or_on_hands_that_go_the_wrong_way(kind):
    (people,) = simulated().recordings
    hand = np.random.default_rng(0).normal(0, 3, people.hand.shape) if kind == "noise" else -people.hand
    result = reachlab.fit(Data((replace(people, hand=hand),)), ["single_rate", "two_rate"])
    assert (result.winner, result.answer().finding) == (None, f"{NONE_EXPLAINS}.")


def test_held_out_participants_are_predicted_from_the_others():
    data = simulated(participants=4, spread=0.5)
    (fit,) = fit_mean(data, folds=4).fits
    hand = data.recordings[0].hand
    (others,) = fit_mean(Data((Recording("", REBOUND, ("a", "b", "c"), hand[[0, 1, 3]]),))).fits
    assert fit.held_out[2] == pytest.approx(np.mean((hand[2] + others.predicted) ** 2), rel=1e-5)


def test_each_participant_and_each_group():
    groups = (REBOUND, Group(name="Other", sequence=(arm(-20, 60),)))
    data = simulated("single_rate", groups, truth={}, participants=3, noise=0, spread=0.4)
    each = fit_mean(data, "single_rate", by="participant")
    true = simulate_cohort(groups[1], Model(name="single_rate"), Population(participants=3, spread=0.4), 0, 1)
    assert [fit.parameters["rate"] for fit in each.fits[3:]] == pytest.approx(true.parameters["rate"], abs=1e-6)
    np.testing.assert_allclose(each.learner("single_rate").curves()[1], data.recordings[1].mean, atol=1e-5)
    assert [fit.scope for fit in reachlab.fit(data, by="group").fits] == [{"group": g.name} for g in groups]


@pytest.mark.slow
def test_intervals_cover_the_truth_about_95_times_in_100():
    fits = [
        reachlab.fit(simulated(seed=seed, noise=5), bootstrap=100, starts=2, seed=seed).fits[0] for seed in range(80)
    ]
    covered = [[low <= TRUTH[name] <= high for name, (low, high) in fit.intervals.items()] for fit in fits]
    assert 0.91 <= np.mean(covered) <= 0.985


def test_the_likelihood_of_a_sampling_learner_is_the_mean_over_its_runs():
    runs, target, reaches = np.array([[0.0, 1, 2], [1, 5, 3]]), np.array([0.5, 99, 2]), np.array([4, 0, 1])
    each = [norm.pdf(0.5, run[0], 1) * norm.pdf(2, run[2], 2) for run in runs]
    assert log_likelihood(runs, target, reaches, 2) == pytest.approx(np.log(np.mean(each)))


def test_coin_gives_back_its_motor_noise():
    group, light = Group(name="short", sequence=(arm(0, 10), arm(30, 50))), {"particles": 10}
    hand = -reachlab.simulate(group, "coin", runs=40, motor_noise=0.1, **light)["prediction"]
    data = Data((Recording("", group, tuple("abcdef"), hand + np.random.default_rng(0).normal(0, 3, (6, 60))),))
    (fit,) = reachlab.fit(data, "coin", light, only=["motor_noise"], starts=1).fits
    assert fit.parameters["motor_noise"] == pytest.approx(0.1, rel=0.3)
    assert fit.estimated == 1
    both = reachlab.fit(data, ["coin", "delta"], light, only=[])
    assert both.verdict().endswith("coin is left out of the verdict, because its likelihood varies with the seed.")
    document = both.document()
    assert [[fit["model"] for fit in document[key]] for key in ("fits", "apart")] == [["delta"], ["coin"]]
    assert both.ranking().index.tolist() == both.table()["model"].tolist() == ["delta"]
    assert "by its own likelihood" in methods_text(both)
    assert "runs R = 16," in caption(data_figure(data, both))
    assert both.study().models[1].parameters["runs"] == 100


def test_several_evolutions_find_a_narrow_valley_far_from_a_wide_one():
    def cost(at):
        return min(1 + np.sum((at - 0.2) ** 2), 40 * np.sum((at - 0.85) ** 2))

    shares = []
    best = min(evolved(cost, np.array([[0.0, 0.0], [1.0, 1.0]]), 8, 0, shares.append), key=cost)
    assert best == pytest.approx([0.85, 0.85], abs=0.03)
    assert shares == sorted(shares)


def test_the_observer_gives_back_its_parameters():
    truth = {"switch_rate": 0.9, "visual_noise": 0.4, "span_rotation": 1.1, "span_translation": 1.6}
    table = reachlab.reach(Study(reaches=reachlab.load("vetter-wolpert-2000").reaches, observer=truth))
    noise = np.random.default_rng(0).normal(0, 0.02, (5, len(table)))
    result = reachlab.fit(
        pd.concat(table.assign(subject=n, endpoint_cm=table.endpoint_cm + noise[n]) for n in range(5))
    )
    assert values(result.fit, truth) == pytest.approx(list(truth.values()), rel=0.05)
    assert result.study().observer == result.fit.parameters


@pytest.mark.slow
def test_contrasts_in_sample_and_left_out():
    held = reachlab.fit_contrasts("kalman", only=[])
    assert held.miss == held.leave_one_out_miss == pytest.approx(9.64, abs=0.005)

    result = reachlab.fit_contrasts("delta", only=["rate"], starts=4)

    grid = predicted(result.model.learner, batch_of(Model(name="delta"), {"rate": np.geomspace(1e-4, 1, 4001)}))
    squares = (grid - PEOPLE) ** 2
    assert result.miss == pytest.approx(np.sqrt(squares.mean(axis=1).min()), abs=1e-3)
    best = (squares.sum(axis=1, keepdims=True) - squares).argmin(axis=0)
    np.testing.assert_allclose(result.left_out, grid[best, range(9)], atol=0.05)


def test_a_fit_that_ends_leaves_the_unconverged_starts_of_other_threads_silent():
    with warnings.catch_warnings(record=True, action="always") as warned:
        reachlab.fit(simulated(participants=1), "single_rate")
        for module in (search.__name__, __name__):
            warnings.warn_explicit(f"maxfev, in {module}", RuntimeWarning, module, 1, module)
    assert [str(each.message) for each in warned] == [f"maxfev, in {__name__}"]
