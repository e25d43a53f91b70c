"""Plans, against t tests of drawn numbers and against studies that share no participants."""

import numpy as np
import pytest
from scipy import stats

import reachlab
from reachlab import Block, Group, InputError, Model, Study
from reachlab.components.pages.plan.power_figures import power_figure
from reachlab.models.data.recordings import Data, Recording
from reachlab.models.explore.people import AllAtOnce, simulate_people
from reachlab.models.fit.workers import Workers
from reachlab.models.paradigms import FORCE_FIELD
from reachlab.models.plan import fitted, windows
from reachlab.models.plan.assumptions import assumed, people_of, unknowing
from reachlab.models.plan.fitted import participants_needed
from reachlab.models.plan.windows import Scatter
from reachlab.models.study.edits.paradigms import in_paradigm
from reachlab.models.study.edits.places import changed, put
from reachlab.models.study.view import PlanSettings, Population
from support import shared

RATES = (Model(name="single_rate"), Model(name="two_rate"))
REBOUND = reachlab.load("rebound")


def arm(rotation, steps, **more):
    return Block(effector="arm", rotation=rotation, steps=steps, **more)


def two_groups(**second):
    lane = (arm(30, 40), arm(0, 20, feedback="clamp"))
    own = {"single_rate": second} if second else {}
    groups = (Group(name="a", sequence=lane), Group(name="b", sequence=lane, parameters=own))
    return Study(groups=groups, models=RATES[:1])


def hands(group, model, people, count, seed=0):
    return simulate_people(group, model, people, AllAtOnce(count, seed)).hand


def pilot_of(model, people, count, seed=1):
    lane = REBOUND.groups[0]
    hand = hands(lane, model, people, count, seed)
    return Data((Recording("pilot", lane, tuple(map(str, range(count))), hand),), simulated=True)


def power_at_answer(plan):
    return plan.power[0, plan.sizes.index(plan.needed)]


def test_planning_noise_accumulates_and_people_differ_in_noise_and_offset():
    lane = Group(name="a", sequence=(arm(0, 200, feedback="none"),))
    hand = hands(lane, RATES[0], Population(noise=0, planning_noise=1), 2_000)
    assert hand[:, [0, -1]].var(axis=0) == pytest.approx([1, 1 / (1 - 0.8**2)], rel=0.1)
    hand = hands(lane, RATES[0], Population(noise_spread=0.25, offset=1), 500)
    assert np.log(hand.std(axis=1)).std() == pytest.approx(0.25, abs=0.03)
    assert hand.mean(axis=1).std() == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize(
    ("size", "difference", "sds"), [(2, 9, (1, 1)), (3, 5, (1, 3)), (18, 9.7, (12, 7.6)), (5, 1, (1,)), (4, 0, (1, 4))]
)
def test_the_closed_form_is_the_share_of_scipys_tests_that_succeed(size, difference, sds):
    drawn = np.random.default_rng(0).standard_normal((2, 40_000, size))
    first, second = difference + sds[0] * drawn[0], sds[-1] * drawn[1]
    test = stats.ttest_ind(first, second, axis=1, equal_var=False) if sds[1:] else stats.ttest_1samp(first, 0, axis=1)
    assert Scatter(0, difference, sds).power([size])[0] == pytest.approx(np.mean(test.pvalue < 0.05), abs=0.012)


def test_a_windows_difference_and_scatter_are_those_of_the_equations():
    """Under a clamp the hand's noise teaches nothing, so the means of a window and their SD are known exactly."""
    groups = tuple(Group(name=str(c), sequence=(arm(0, 9, feedback="clamp", clamp=c),)) for c in (5, 6))
    model = Model(name="single_rate", parameters={"retention": 0.9, "rate": 0.2})
    study = Study(groups=groups, models=(model,), view={"explore": {"population": {"noise_spread": 0}}})
    plan = reachlab.plan(study, window=(-4, -1), noise=2, planning_noise=0, spread=0)
    assert plan.difference == pytest.approx(np.mean([0.2 * (1 - 0.9**step) / 0.1 for step in range(5, 9)]))
    assert plan.basis.sd == pytest.approx(np.sqrt(2**2 / 4 + 1**2), rel=0.04)
    assert str(plan).startswith(f"{plan.needed} participants a group give 80% power to find that 5 and 6 differ")
    assert not plan.recovery and not plan.notes


@pytest.mark.parametrize("paired", [False, True])
def test_a_windows_power_is_that_of_separate_studies(paired):
    asked = {"window": ["8:10", "11:13"]} if paired else {"window": (5, 20), "ratio": {"rate": 0.7}}
    plan = reachlab.plan(two_groups(), noise=9, spread=0.4, **asked)
    size, truth = plan.needed, plan.study.models[0]
    first, second = (
        hands(g, truth, plan.people, 1_000 * size, 7 + n).reshape(1_000, size, -1)
        for n, g in enumerate(plan.study.groups)
    )
    if paired:
        test = stats.ttest_rel(first[..., 7:10].mean(axis=2), first[..., 10:13].mean(axis=2), axis=1)
    else:
        test = stats.ttest_ind(first[..., 4:20].mean(axis=2), second[..., 4:20].mean(axis=2), axis=1, equal_var=False)
    assert power_at_answer(plan) == pytest.approx(np.mean(test.pvalue < 0.05), abs=0.05)


@pytest.mark.slow
def test_a_published_pilot_needs_what_its_means_and_sds_need():
    file, columns = shared("data/kim-target-size/e1_data.mat"), {"hand_theta_maxradv": "hand"}
    data = reachlab.read_data(file, mirrored="flip", columns=columns)
    plan = reachlab.plan(Study(), window="681:760", data=data)
    assert plan.needed == 18
    assert "9.69° (from the pilot) and SDs of 11.92° and 7.59°" in plan.preregistration
    halved = reachlab.plan(REBOUND, window="681:760", data=data, difference=9.69 / 2)
    assert (halved.basis.difference_from, halved.basis.sd) == ("as stated", plan.basis.sd)
    assert halved.needed == pytest.approx(4 * 17, abs=2)
    assert reachlab.plan(REBOUND, window="681:760", data=data, groups=["small tgt", "med tgt"]).needed is None


@pytest.mark.parametrize(
    ("asked", "expected", "tolerance"),
    [({"difference": 3}, 3, 1e-9), ({"ratio": 0.8}, None, 1e-9), ({"ratio": "rate=0.7"}, -3.7, 0.2)],
)
def test_a_pilot_of_one_group_gives_a_window_its_scatter(asked, expected, tolerance):
    pilot = pilot_of(RATES[0], Population(noise=8, offset=4), 12)
    means = pilot.recordings[0].hand[:, 39:50].mean(axis=1)
    plan = reachlab.plan(REBOUND, "single_rate", window=(40, 50), data=pilot, **asked)
    assert plan.basis.sd == pytest.approx(means.std(ddof=1))
    assert plan.difference == pytest.approx(expected or 0.2 * means.mean(), rel=tolerance)


@pytest.mark.parametrize(("angle", "said"), [(-30, False), (60, True)])
def test_a_plan_says_when_its_pilot_met_another_perturbation(angle, said):
    study = Study(groups=[reachlab.Group(name="Mine", sequence=[reachlab.Block(rotation=angle, steps=60)])])
    plan = reachlab.plan(study, "single_rate", window=(40, 50), difference=3, data=pilot_of(RATES[0], Population(), 5))
    assert any("60.0° for Mine, and was 30.0° in the pilot" in note for note in plan.notes) == said
    assert len(plan.notes) == said


def test_a_group_of_the_pilot_is_never_replaced_by_one_of_the_study():
    pilot = pilot_of(RATES[0], Population(), 5)
    with pytest.raises(InputError, match="not one of each"):
        reachlab.plan(two_groups(), window="40:50", difference=3, data=pilot, groups=["pilot", "b"])


def test_only_what_was_stated_is_said_to_be():
    plan = reachlab.plan(two_groups(), window="5:9", difference=30, noise=5)
    assert plan.basis.sd_from == "simulated; motor noise as stated; planning noise and spread assumed"
    assert "With the planned 20 the power is over 99%." in plan.detail


def test_another_window_or_size_takes_the_same_people_and_other_noise_does_not():
    asked = {"study": two_groups(rate=0.2), "window": "11:20"}
    windows._hands_of.cache_clear()
    fresh = reachlab.plan(**asked).document()
    reachlab.plan(**asked | {"window": "early", "participants": 9})
    assert reachlab.plan(**asked).document() == fresh
    assert windows._hands_of.cache_info().misses == 1
    assert reachlab.plan(**asked, noise=9).basis.sd > 1.2 * fresh["basis"]["sd"]


@pytest.mark.slow
@pytest.mark.parametrize("stated", [True, False])
def test_a_pilot_gives_the_people_and_leaves_the_effect_as_it_was(stated):
    truth = Model(name="single_rate", parameters={"retention": 0.95, "rate": 0.16})
    pilot = pilot_of(truth, Population(noise=7, planning_noise=2, spreads={"rate": 0.6, "retention": 0.1}), 60)
    effect = {"kind": "ratio", "size": 0.7, "parameter": "rate"} if stated else None
    study = two_groups() if stated else two_groups(rate=0.07)
    found = assumed(study, PlanSettings(question="parameter", effect=effect), pilot, Workers())
    first, second = found.values("rate")
    assert (first, second / first) == (pytest.approx(0.16, rel=0.2), pytest.approx(0.7))
    assert found.people.spreads == pytest.approx({"rate": 0.6, "retention": 0.1}, abs=0.2)
    scatter = np.hypot(found.people.noise, found.people.planning_noise / 0.6)  # a drift's SD is its step / √(1 − 0.8²)
    assert scatter == pytest.approx(np.hypot(7, 2 / 0.6), rel=0.05)


@pytest.mark.parametrize("spread", [0.19, 0.2, 0.21])
def test_a_plan_draws_from_the_cohorts_people_unless_it_states_its_own(spread):
    study = put(two_groups(), ["view", "explore", "population", "spread"], spread)
    assert people_of(study, PlanSettings()).spread == spread
    assert people_of(study, PlanSettings(spread=0.5)).spread == 0.5


@pytest.mark.parametrize("slope", [0.12, 0.3, 0.7])
def test_the_search_claims_the_power_that_its_studies_have(slope, monkeypatch):
    def true_power(size):
        return stats.norm.cdf(slope * np.sqrt(2 * size) - 1.2)

    def judged(source, _judge, size, first, _report):
        return 1.0 * (np.random.default_rng([source.seed, size, first]).random(5) < true_power(size))

    monkeypatch.setattr(fitted, "_judged", judged)
    errors = []
    for seed in range(12):
        found = fitted.Studies(fitted.StudySource(RATES[0], (), Population(), seed), None, 1, range(2, 201))
        *_, size = fitted.searched([found], 40, Workers(), (4, 8, 16, 32))
        errors.append(found.curve([size.needed]).power[0] - true_power(size.needed))
    assert abs(np.mean(errors)) < 0.015 and np.abs(errors).max() < 0.05


@pytest.mark.slow
def test_a_few_studies_already_tell_two_rates_from_one(small_plans):
    plan = reachlab.plan(REBOUND, RATES, repeats=3, participants=4)
    assert plan.needed >= 6 and plan.power[:, plan.sizes.index(plan.needed)].min() >= 0.8
    assert str(plan) == f"{plan.needed} participants a group give 80% power to tell Single rate from Two rates."
    assert set((document := plan.document())["power"]["participants"]) >= {4, 8, 16, 32}
    assert document["recovery"]["single_rate"]["rate"]["correlation"] > 0.7
    assert 10 ** power_figure(plan).panels[0].series[0].x[0] == pytest.approx(6)
    assert "speaks only for them" in plan.detail


@pytest.mark.long
def test_a_plan_says_how_many_tell_learners_apart_and_noise_hides_the_richer():
    quiet, noisy = (reachlab.plan(REBOUND, RATES, repeats=3, noise=noise, participants=4) for noise in (3, 25))
    assert quiet.needed >= 6
    assert noisy.power[1, noisy.sizes.index(6)] < 0.8 < quiet.power[1, quiet.sizes.index(6)]
    assert quiet.power[:, quiet.sizes.index(quiet.needed)].min() >= 0.8
    assert str(quiet) == f"{quiet.needed} participants a group give 80% power to tell Single rate from Two rates."
    document = quiet.document()
    assert set(document["power"]["participants"]) >= {4, 8, 16, 32}
    assert document["confusion"]["two_rate"]["two_rate"] > 0.8
    assert document["basis"]["difference"] == pytest.approx(
        3.97, abs=0.7
    )  # what Match leaves, less what an offset takes
    correlations = [plan.document()["recovery"]["single_rate"]["rate"]["correlation"] for plan in (quiet, noisy)]
    assert correlations[0] > 0.7 and correlations[0] > correlations[1]
    assert 10 ** power_figure(quiet).panels[0].series[0].x[0] == pytest.approx(6)
    assert "speaks only for them" in quiet.detail


@pytest.mark.slow
def test_learners_that_are_one_model_cannot_be_told_apart_and_one_that_samples_is_left_out(small_plans):
    plan = reachlab.plan(REBOUND, ["competition", "coin", "two_rate"], repeats=3)
    assert plan.needed is None and not plan.power.any()
    assert "one model on this schedule" in str(plan) and plan.notes[0].startswith("COIN is left out")
    assert plan.detail == "Choose other learners, or design a schedule that parts them."
    assert unknowing([Model(name="single_rate", parameters={"rate": 0.777})]) == [RATES[0]]


def test_a_lane_too_short_to_fit_has_no_answer():
    lane = Group(name="a", sequence=(arm(30, 8),))
    plan = reachlab.plan(Study(groups=(lane,)), RATES, repeats=3)
    assert (plan.needed, plan.recovery, plan.preregistration) == (None, {}, "")
    assert [each.needed for each in participants_needed(lane, RATES, Population(), 0, Workers())] == [None, None]
    assert "too few" in plan.notes[0]


@pytest.mark.slow
def test_groups_differ_in_a_parameter_only_if_they_do():
    equal, unequal = (reachlab.plan(each, parameter="rate", repeats=3) for each in (two_groups(), two_groups(rate=0.4)))
    assert equal.needed is None and equal.power.mean() < 0.15
    assert "do not differ in rate" in str(equal)
    assert unequal.needed < 8
    assert unequal.difference == pytest.approx(RATES[0].parameters["rate"] - 0.4)


def test_a_plan_in_another_unit_is_the_same_plan():
    asked = {"question": "window", "window": (41, 50), "noise": 5, "effect": {"kind": "difference", "size": 1.5}}
    study = changed(two_groups(), view={"plan": asked})
    degrees, field = (reachlab.plan(each) for each in (study, in_paradigm(study, FORCE_FIELD)[0]))
    assert (field.needed, 30 * field.basis.sd) == (degrees.needed, pytest.approx(degrees.basis.sd, rel=0.01))
    assert "°" not in str(field.document()) + power_figure(field).caption
    with pytest.raises(InputError, match="no channel trial in steps 1 to 40"):
        reachlab.plan(field.study, window=(1, 40))


@pytest.mark.slow
def test_an_interrupted_plan_goes_on_to_the_same_numbers(tmp_path, small_plans):
    def stop(share, _stage):
        if share > 0.4:
            raise KeyboardInterrupt

    stages, journal, asked = [], tmp_path / "journal", {"ratio": "rate=0.5", "repeats": 3}
    with pytest.raises(KeyboardInterrupt):
        reachlab.plan(two_groups(), workers=Workers(stop, journal=journal), **asked)
    resumed = reachlab.plan(two_groups(), workers=Workers(lambda _, at: stages.append(at), None, journal), **asked)
    assert any("kept" in stage for stage in stages)
    assert resumed.document() == reachlab.plan(two_groups(), **asked).document()


@pytest.mark.slow
def test_a_cluster_gives_the_same_plan(small_plans):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None, "threads_per_worker": 1}
    asked = {"ratio": "rate=0.5", "repeats": 3}
    with distributed.LocalCluster(n_workers=1, processes=False, protocol="tcp://", **local) as cluster:
        there = reachlab.plan(two_groups(), workers=cluster.scheduler_address, **asked)
    assert there.document() == reachlab.plan(two_groups(), **asked).document()
    assert there.needed and there.recovery


@pytest.mark.parametrize(
    ("study", "options", "cause"),
    [
        (Study(groups=(Group(name="a", sequence=(arm(0, 20),)),)), {}, "no rotation"),
        (Study(groups=two_groups().groups[:1]), {"window": "1:5"}, "two groups"),
        (two_groups(), {"window": "50:61"}, "within the 60 steps"),
        (two_groups(), {"window": "9:3"}, "run forwards"),
        (two_groups(), {"window": "0:3"}, "within the 60 steps"),
        (two_groups(), {"window": "late"}, "window"),
        (two_groups(), {"window": ["1:5", "1:5"]}, "two windows that differ"),
        (two_groups(), {"window": ["1:5", "early"]}, "two by their steps"),
        (two_groups(), {"window": "1:5", "parameter": "rate"}, "not both"),
        (two_groups(), {"window": "1:5", "ratio": 2, "difference": 1}, "not both"),
        (two_groups(), {"ratio": 0.7}, "say what it is in"),
        (two_groups(), {"ratio": "rate=slow"}, "not a number"),
        (two_groups(), {"ratio": "retention=2"}, "outside 0 to 1"),
        (two_groups(), {"window": "1:5", "ratio": "speed=2"}, "retention"),
        (two_groups(), {"parameter": "speed"}, "retention"),
        (two_groups(), {"groups": ["a", "c"]}, "groups"),
        (two_groups(), {"groups": ["a", "a"]}, "two groups"),
        (two_groups(), {"models": "coin"}, "left out"),
        (two_groups(), {"planning_noise": -1}, "planning.noise"),
    ],
)
def test_what_cannot_be_planned_is_refused_with_its_cause(study, options, cause):
    with pytest.raises(InputError, match=cause):
        reachlab.plan(study, **options)


def test_several_models_ask_which_is_true_whatever_the_study_last_asked(monkeypatch):
    monkeypatch.setattr("reachlab.models.plan.api.plan_of", lambda _study, settings, *_: settings.question)
    saved = put(two_groups(rate=0.2), ["view", "plan", "question"], "window")
    asked = [reachlab.plan(saved, RATES), reachlab.plan(saved, RATES[:1]), reachlab.plan(saved, RATES, window="early")]
    assert asked == ["learners", "window", "window"]
