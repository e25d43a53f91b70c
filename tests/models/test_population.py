"""The population fit: its likelihood and its algebra against brute force, and its answers on simulated people."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.integrate import quad
from scipy.stats import multivariate_normal, wilcoxon

import reachlab
from reachlab import Block, Day, Group, InputError, Model, Rest, Study
from reachlab.models.data.recordings import Data, Recording
from reachlab.models.fit import mixed
from reachlab.models.fit.api import candidates_of
from reachlab.models.fit.comparison import joined
from reachlab.models.fit.likelihood import Likelihood, Sample
from reachlab.models.fit.methods import methods_text
from reachlab.models.fit.space import Coordinates
from reachlab.models.fit.verdict import signed_rank_p
from reachlab.models.paradigms import paradigm_of
from reachlab.models.trials.outcome import outcome_of

REBOUND = reachlab.load("rebound").groups[0]
BOTH = ["single_rate", "two_rate"]


def cohort(model, **options):
    return reachlab.read_data(reachlab.cohort(reachlab.load("rebound"), model=model, **options))


def arm(rotation, steps, **more):
    return Block(effector="arm", rotation=rotation, steps=steps, **more)


def likelihood_of(name, recording):
    ((model, space),) = candidates_of([Model(name=name)], {})
    return Likelihood(model.learner, Coordinates(space), Sample((recording,)))


def test_the_likelihood_is_the_joint_normal_density_of_what_the_free_run_leaves():
    curve = 1.5 - reachlab.simulate(REBOUND, "single_rate", retention=0.95, rate=0.2)["prediction"]
    hand = curve + np.random.default_rng(0).uniform(-3, 3, len(curve))  # never as far as 3 SDs
    hand[[0, 40, 41, 150]] = np.nan
    likelihood = likelihood_of("single_rate", Recording("", REBOUND, ("a",), hand[None]))
    (found,) = likelihood.parabolas(np.array([[np.log(19), np.log(0.25), 1.5, np.log(2), np.log(0.7)]])).height

    drift = 0.7 * np.tril(0.8 ** np.abs(np.subtract.outer(*[np.arange(len(hand))] * 2)))
    covariance, seen = drift @ drift.T + (2**2 + 0.1**2) * np.eye(len(hand)), np.isfinite(hand)
    normal = multivariate_normal.logpdf((hand - curve)[seen], cov=covariance[np.ix_(seen, seen)])
    area = 2 * (quad(lambda z: np.exp(-z * z / 2), 0, 3)[0] + quad(lambda z: np.exp(-4.5) * (3 / z) ** 9, 3, np.inf)[0])
    assert found == pytest.approx(normal - seen.sum() * np.log(area / np.sqrt(2 * np.pi)), rel=1e-10)


def test_the_slopes_are_those_of_the_likelihood_with_wild_reaches_gaps_and_three_measures():
    random, (people,) = np.random.default_rng(1), cohort("competition", participants=2).recordings
    hand, aims, probes = people.hand * [[[1]], [[0.4]], [[0.6]]] + random.standard_t(1.5, (3, *people.hand.shape))
    aims[:, ::3] = np.nan
    likelihood = likelihood_of("competition", replace(people, hand=hand, aim_report=aims, probe=probes))
    at = likelihood.start(np.array([4.0, -2, 2, -3])) + random.normal(0, 0.3, (2, 13))
    heights = [[likelihood.parabolas(at + side * nudge).height for side in (1e-5, -1e-5)] for nudge in np.eye(13)]
    np.testing.assert_allclose(likelihood.parabolas(at).slope, -np.diff(heights, axis=1)[:, 0].T / 2e-5, 1e-3, 1e-3)


def test_a_linear_model_has_the_means_and_the_evidence_of_its_joint_normal():
    random, count = np.random.default_rng(2), 5
    prior, variance = mixed.Prior(np.array([1.0, -1]), np.array([3.0, 2]), np.array([0.3, 0.6])), np.array([0.3, 0.6])
    members, seen = np.eye(2)[:, [0, 0, 0, 1, 1]], random.normal(size=(count, 2))
    roots = random.normal(size=(count, 2, 2))
    noises = roots @ roots.mT + np.eye(2)
    at, information = random.normal(size=(count, 2)), np.linalg.inv(noises)
    heights = np.array([multivariate_normal.logpdf(*each) for each in zip(seen, at, noises, strict=True)])
    parabolas = mixed.Parabolas(at, heights, (information @ (seen - at)[..., None])[..., 0], information)
    estimate = mixed.Solution(parabolas, members, prior, variance).estimate

    of_means = np.kron(members, np.diag(prior.sd**2))
    joint = np.kron(members.T, np.eye(2)) @ of_means + np.kron(np.eye(count), np.diag(variance))
    for person, noise in enumerate(noises):
        joint[2 * person : 2 * person + 2, 2 * person : 2 * person + 2] += noise
    away = (seen - prior.centre).ravel()
    np.testing.assert_allclose(estimate.means, prior.centre + (of_means @ np.linalg.solve(joint, away)).reshape(2, 2))
    assert estimate.evidence.sum() == pytest.approx(multivariate_normal.logpdf(away, cov=joint))


@pytest.mark.parametrize("count", [6, 20, 100, 101, 400])
def test_the_signed_rank_test(count):
    values = np.random.default_rng(count).normal(0.15, 1, count)
    method = {"method": "exact"} if count <= 100 else {"method": "approx", "correction": True}
    assert signed_rank_p(values) == pytest.approx(wilcoxon(values, alternative="greater", **method).pvalue)


def test_people_with_one_rate_each_are_not_given_two_though_their_mean_is():
    data = cohort("single_rate", spread=0.8, seed=3)
    mean, everyone = reachlab.fit(data, BOTH, method="mean", folds=0), reachlab.fit(data, BOTH)
    assert (mean.ranking().index[0], mean.document()["best"]) == ("two_rate", None)
    assert "names no winner" in mean.verdict()
    assert everyone.ranking().index[0] == everyone.document()["best"] == "single_rate"
    assert reachlab.fit(data, BOTH, by="participant").verdict() == everyone.verdict()
    with pytest.raises(InputError, match="this is a fit of the mean"):
        mean.people()


def test_parameters_that_act_only_together_count_as_one():
    fits = reachlab.fit(cohort("two_rate", participants=2), ["kalman", "two_rate"]).populations
    assert [len(fits["kalman"].free), *(each.estimate.prior.spreads for each in fits.values())] == [5, 3, 4]


def test_two_names_for_one_model_have_no_winner_but_may_beat_a_third():
    result = reachlab.fit(cohort("two_rate", participants=8), ["two_rate", "competition", "single_rate"])
    assert result.winner is None
    assert "are one model on this schedule, which explains the data best." in result.answer().finding
    assert "above that of single_rate, and higher for 8 of 8 participants (Wilcoxon p = 0.008)" in result.verdict()


def test_learners_that_could_be_one_model_are_not_called_so_where_their_fitted_curves_differ():
    data, held = cohort("two_rate", participants=8), {"explicit_retention": (0.7, 1), "implicit_retention": (0.7, 1)}
    result = reachlab.fit(data, ["two_rate", "competition"], held)
    first, second = (result.learner(label).curves()[0] for label in result.order)
    assert np.abs(first - second).max() > 1
    assert "one model" not in result.verdict()


@pytest.mark.parametrize("most", [0.1, 0.15])
def test_slow_is_the_state_that_lasts_under_any_bounds(most):
    result = reachlab.fit(cohort("two_rate", participants=6), parameters={"fast_rate": (0, most)})
    for values in (result.fits[0].parameters, *(each["parameters"] for each in result.document()["people"])):
        assert values["slow_retention"] >= values["fast_retention"]
        assert values["fast_rate"] <= most


@pytest.fixture(scope="module")
def two_groups():
    def group(name, seed, rate, count):
        (own,) = cohort(Model(name="single_rate", parameters={"rate": rate}), participants=count, seed=seed).recordings
        names = tuple(f"{name}{n}" for n in range(count))
        return Recording(name, REBOUND.model_copy(update={"name": name}), names, own.hand + 2)

    return reachlab.fit(Data((group("a", 0, 0.3, 12), group("b", 1, 0.1, 8))), "single_rate")


def test_groups_differ_in_the_parameter_that_differs(two_groups):
    retention, rate = two_groups.differences().itertuples()
    assert (rate.p < 0.01, retention.p > 0.05, retention.low < 0 < retention.high) == (True, True, True)
    assert rate.low < 0.2 < rate.high
    assert "rate is higher in a than in b (p < 0.001)" in two_groups.verdict()
    document = two_groups.document()
    a, b = (document["typical_by_group"]["single_rate"][group] for group in "ab")
    assert b["rate"]["low"] < 0.1 < b["rate"]["high"] < a["rate"]["low"] < 0.3 < a["rate"]["high"]
    assert a["offset"]["low"] < 2 < a["offset"]["high"]
    odds = [each["rate"]["value"] / (1 - each["rate"]["value"]) for each in (a, b, document["typical"]["single_rate"])]
    assert odds[2] == pytest.approx(odds[0] ** 0.6 * odds[1] ** 0.4)


def test_one_set_of_values_is_reported_drawn_checked_and_saved(two_groups):
    study, typical = two_groups.study(), two_groups.typical().set_index(["group", "parameter"])["value"]
    checks, curves = two_groups.checks().set_index(["group", "window"]), two_groups.learner("single_rate").curves()
    for lane, fit, people, curve in zip(study.groups, two_groups.fits, two_groups.data.recordings, curves, strict=True):
        assert [fit.parameters["rate"], fit.noise["offset"]] == pytest.approx(typical[lane.name][["rate", "offset"]])
        expected = typical[lane.name, "offset"] - outcome_of(study, lane, study.models[0])["prediction"]
        np.testing.assert_allclose(curve, expected, atol=1e-9)
        assert fit.mse == pytest.approx(np.mean((people.mean - expected) ** 2))
        late = checks.loc[lane.name, "late"]
        means = people.hand[:, (span := slice(late["first"] - 1, late["last"]))].mean(axis=1)
        found = [means.mean(), means.std(ddof=1) / np.sqrt(len(means)), expected[span].mean()]
        assert late[["observed", "se", "predicted"]].tolist() == pytest.approx(found)
    assert two_groups.people()["participant"].tolist() == two_groups.data.participants
    assert "<table" in two_groups._repr_html_()


def test_the_verdict_says_where_its_winner_falls_short():
    result = reachlab.fit(cohort("two_rate"), "single_rate")
    worst = max(result.checks().itertuples(), key=lambda each: abs(each.observed - each.predicted))
    assert result.winner == "single_rate"
    assert result.answer().finding.startswith("single_rate explains the data, but ")
    assert f"{abs(worst.observed - worst.predicted):.1f}°" in result.answer().finding
    assert f"{worst.first}–{worst.last}" in result.answer().finding
    assert ", but " not in reachlab.fit(cohort("two_rate"), "two_rate").verdict()


def test_a_fit_that_does_not_converge_names_no_winner(monkeypatch):
    monkeypatch.setattr(mixed, "MOST_ROUNDS", 2)
    result = reachlab.fit(cohort("two_rate", participants=8), BOTH)
    assert (result.winner, result.document()["converged"]) == (None, {"single_rate": False, "two_rate": False})
    assert "did not converge" in result.verdict()


def test_wild_reaches_move_neither_the_values_nor_the_noise():
    data, random = cohort("two_rate"), np.random.default_rng(0)
    (people,) = data.recordings
    wild = np.where(random.random(people.hand.shape) < 0.01, random.uniform(-180, 180, people.hand.shape), people.hand)
    (clean,), (found,) = (reachlab.fit(each).fits for each in (data, Data((replace(people, hand=wild),))))
    for name in clean.bounds:
        assert found.parameters[name] == pytest.approx(clean.parameters[name], rel=0.03)
    assert found.noise["execution_noise"] == pytest.approx(clean.noise["execution_noise"], rel=0.1)


def test_another_unit_gives_the_same_fit_scaled():
    paradigm, (people,) = paradigm_of({"unit": "mm", "size": 3}), cohort("pea", participants=6).recordings
    blocks = tuple(each.model_copy(update={"rotation": each.rotation / 10}) for each in REBOUND.sequence)
    scaled = Recording("", Group(name="a", sequence=blocks, paradigm=paradigm), people.participants, people.hand / -10)
    degrees, other = (reachlab.fit(Data((each,)), "pea", only=["rate", "felt_sd"]) for each in (people, scaled))
    expected = degrees.typical()["value"] * [1, 0.1, -0.1]
    np.testing.assert_allclose(other.typical()["value"], expected, rtol=1e-3, atol=1e-4)
    assert "°" not in other.verdict() + methods_text(other)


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
    assert list(result.fits[0].bounds) == ["retention", "rate", name]
    assert result.study().models[0].parameters[name] == pytest.approx(value, rel=0.1)
    held = reachlab.fit(data, "single_rate", {name: value}, only=["rate"])
    assert held.populations["single_rate"].held == {"retention": 0.98, name: value}


def test_targets_that_are_all_trained_free_no_width():
    data = on_lanes([Group(name="a", sequence=(arm(30, 40, targets=(0, 90)), arm(0, 8, targets=(0, 90))))])
    assert list(reachlab.fit(data, "single_rate").fits[0].bounds) == ["retention", "rate"]


def test_a_group_that_had_no_day_break_is_not_compared_on_it():
    lanes = [Group(name=n, sequence=(arm(30, 40), *gap, arm(30, 30))) for n, gap in (("a", [Day()]), ("b", []))]
    result = reachlab.fit(on_lanes(lanes, day_steps=55), "single_rate")
    assert result.differences()["parameter"].tolist() == ["retention", "rate"]
    assert result.document()["typical"]["single_rate"]["day_steps"]["value"] == pytest.approx(55, rel=0.1)
    assert "no effect" in result.fits[1].warnings["day_steps"]


def test_each_participant_is_fitted_on_their_own_instructions():
    lane, random = Group(name="a", sequence=(arm(0, 10), arm(45, 90))), np.random.default_rng(0)
    aim = (random.random((6, 100)) > 0.15).astype(float)
    tables = [reachlab.Table.of({"rotation": [0] * 10 + [45] * 90, "aim": (own > 0).tolist()}) for own in aim]
    curves = [reachlab.simulate(lane.doing([table]), "competition")["prediction"] for table in tables]
    data = Data((Recording("", lane, tuple("abcdef"), random.normal(-np.array(curves), 0.5), aim=aim),))
    own = reachlab.fit(data, "competition").learner("competition").participant_curves()
    np.testing.assert_allclose(list(own.values()), -np.array(curves), atol=0.7)


@pytest.mark.parametrize("measure", ["aim_report", "probe"])
def test_a_second_measure_tells_an_aim_from_a_fast_state(measure):
    lane, random = Group(name="a", sequence=(arm(0, 20), arm(45, 80), arm(0, 30))), np.random.default_rng(0)
    truth = reachlab.simulate(lane, "competition", explicit_rate=0.2)
    second = random.normal(1 - truth["explicit" if measure == "aim_report" else "implicit"], 2, (8, 130))
    hand = random.normal(-truth["prediction"], 2, (8, 130))
    data = Data((Recording("", lane, tuple("abcdefgh"), hand, **{measure: second}),))
    text = "prediction = x + aim*s\naim_report = s\nx <- A*x + B*error\ns <- C*s + D*error"
    typed = Model(name="equations", label="Mine", equations=text, parameters={"A": 0.98, "B": 0.1, "C": 0.9, "D": 0.1})
    for model, rate in (("competition", "explicit_rate"), (typed, "D")):
        result = reachlab.fit(data, [model, "two_rate"])
        assert result.winner == result.models[0].label
        assert result.fits[0].parameters[rate] == pytest.approx(0.2, rel=0.1)
        assert result.fits[0].noise[f"{measure}_offset"] == pytest.approx(1, abs=0.5)
        assert set(result.checks()["measure"]) == {"hand_angle", measure}


@pytest.mark.parametrize("method", ["population", "mean"])
def test_a_typed_learner_gets_its_values_back_where_each_person_had_their_own_rewards(method):
    text, truth = "input reward\nprediction = x\nx <- A*x + (B + R*reward)*error", {"A": 0.95, "B": 0.1, "R": 0.3}
    random, rotation, people = np.random.default_rng(0), np.repeat([0, 30, -15, 30, 0], 25), []
    for person in "abcdefgh":
        rewards, states = random.integers(2, size=len(rotation)), [0.0]
        for size, reward in zip(rotation[:-1], rewards, strict=False):
            states.append(0.95 * states[-1] + (0.1 + 0.3 * reward) * (size - states[-1]))
        columns = {"rotation": rotation, "reward": rewards, "hand_angle": random.normal(-np.array(states), 0.5)}
        people.append(pd.DataFrame({"subject": person, "trial": np.arange(1, 126)} | columns))
    data = reachlab.read_data(pd.concat(people), others="ignore")
    parts = [reachlab.fit(data, m, method=method) for m in ("single_rate", Model(name="equations", equations=text))]
    result = joined(parts)  # as the page does, where only one of the two has read the column
    assert result.learner(result.best).values() == pytest.approx(truth, rel=0.05)
    assert result.document()["best"] == (result.best if method == "population" else None)


def test_a_learner_whose_input_the_data_lacks_is_refused():
    typed = Model(name="equations", equations="input reward\nprediction = x\nx <- A*x + (B + R*reward)*error")
    for method in ("population", "mean"):
        with pytest.raises(InputError, match='no column for the input "reward"'):
            reachlab.fit(cohort("two_rate", participants=2), typed, method=method)


def test_one_person_gets_values_intervals_and_a_verdict_that_speaks_for_them():
    result = reachlab.fit(cohort("two_rate", participants=1, spread=0), BOTH)
    assert result.winner == "two_rate"
    assert result.verdict().endswith("This speaks only for the 1 participant fitted.")
    low, high = result.of("two_rate")[0].intervals["fast_rate"]
    assert low < 0.21 < high
    assert result.checks()["se"].isna().all()


def test_many_people_are_started_from_a_few_and_still_fitted_each():
    study = Study(groups=(Group(name="a", sequence=(arm(0, 10), arm(30, 40), arm(0, 20))),))
    result = reachlab.fit(reachlab.cohort(study, model="single_rate", participants=150, spread=0.5), "single_rate")
    rate = result.typical().set_index("parameter").loc["rate"]
    assert (rate["low"] < 0.1 < rate["high"], len(result.people())) == (True, 150)
    assert rate["spread"] == pytest.approx(0.5, rel=0.2)


def test_resampling_chooses_the_mean_and_the_population_fit_refuses_it():
    data = cohort("two_rate", participants=3)
    assert [reachlab.fit(data, **each).method["method"] for each in ({}, {"bootstrap": 20}, {"folds": 0})] == [
        "population", "mean", "mean",
    ]  # fmt: skip
    with pytest.raises(InputError, match="belong to the fit of the mean"):
        reachlab.fit(data, method="population", bootstrap=20)


def test_the_methods_say_what_was_done_to_these_data(two_groups):
    typed = Model(name="equations", label="Mine", equations="prediction = x\nx <- A*x + B*error")
    many = methods_text(two_groups)
    few = methods_text(reachlab.fit(cohort("two_rate", participants=3), ["two_rate", typed], {"fast_rate": (0, 0.4)}))
    assert "20 participants" in many
    assert all(each in few for each in ("3 simulated participants", "fast rate (0 to 0.4)", "x ← A·x + B·error"))
    assert [(word in many, word in few) for word in ("Biometrics Bulletin", "pairs of groups")] == [(True, False)] * 2
    assert "we held" not in many + few
    resampled = methods_text(reachlab.fit(two_groups.data, by="group", starts=3, bootstrap=20))
    assert "each group's mean by least squares, from 3 starting points. The 95% intervals come from 20" in resampled
    assert "mixed-effects" not in resampled
