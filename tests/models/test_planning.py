"""Plans, against the closed-form power of a t test and against studies that share no participants."""

import numpy as np
import pytest
from scipy import stats

import reachlab
from reachlab import Block, Group, InputError, Model, Study
from reachlab.components.figures.plan import power_figure
from reachlab.models.analysis.participants import Participants, simulate_participants
from reachlab.models.analysis.planning import Setting, participants_needed, plan_of
from reachlab.models.analysis.pools import Pool, unknowing
from reachlab.models.analysis.power import Studies
from reachlab.models.analysis.questions import InWindow, verdicts
from reachlab.models.data.recordings import Data, Recording
from reachlab.models.explore.plans import participants_of, pilot_for
from reachlab.models.fitting.workers import Workers
from reachlab.models.study.edits.places import put

RATES = (Model(name="single_rate"), Model(name="two_rate"))


def arm(rotation, steps, **more):
    return Block(effector="arm", rotation=rotation, steps=steps, **more)


def rebound():
    return reachlab.load("rebound").groups[0]


def two_groups(**second):
    lane = (arm(30, 40), arm(0, 20, feedback="clamp"))
    own = {"single_rate": second} if second else {}
    groups = (Group(name="a", sequence=lane), Group(name="b", sequence=lane, parameters=own))
    return Study(groups=groups, models=RATES[:1])


def data_of(model, people, count, seed):
    hand = simulate_participants(rebound(), model, people, count, [seed]).hand
    return Data((Recording("a", rebound(), tuple(map(str, range(count))), hand),), simulated=True)


def t_test_power(effect, size):
    df, shift = 2 * size - 2, effect * np.sqrt(size / 2)
    critical = stats.t.ppf(0.975, df)
    return stats.nct.sf(critical, df, shift) + stats.nct.sf(critical, df, -shift)


def test_planning_noise_accumulates_and_people_differ_in_noise():
    lane = Group(name="a", sequence=(arm(0, 200, feedback="none"),))
    drifting = Participants(noise=0, planning_noise=1, noise_spread=0, offset=0, drift_retention=0.9)
    hand = simulate_participants(lane, RATES[0], drifting, 2_000, [0]).hand
    assert hand[:, [0, -1]].var(axis=0) == pytest.approx([1, 1 / (1 - 0.9**2)], rel=0.1)
    hand = simulate_participants(lane, RATES[0], Participants(planning_noise=0), 500, [0]).hand
    assert np.log(hand.std(axis=1)).std() == pytest.approx(0.25, abs=0.03)
    assert hand.mean(axis=1).std() == pytest.approx(1, abs=0.1)


@pytest.mark.slow
def test_the_power_of_a_window_is_that_of_a_t_test():
    """Under a clamp the hand's noise teaches nothing, so the means of a window and their SD are known exactly."""
    groups = tuple(Group(name=str(c), sequence=(arm(0, 9, feedback="clamp", clamp=c),)) for c in (5, 6))
    model = Model(name="single_rate", parameters={"retention": 0.9, "rate": 0.2})
    people = Participants(noise=2, planning_noise=0, spread=0, noise_spread=0, offset=1)
    difference = np.mean([0.2 * (1 - 0.9**step) / (1 - 0.9) for step in range(5, 9)])
    effect = difference / np.sqrt(2**2 / 4 + 1**2)

    study = Study(groups=groups, models=(model,))
    settings = [Setting(groups, people, repeats=100, seed=seed) for seed in range(6)]
    plans = [plan_of(study, setting, 20, InWindow(groups, (-4, -1)), Workers()) for setting in settings]
    for size in (8, 16, 20, 32, 48):  # with fewer, Welch's test is more cautious than Student's
        found = np.mean([plan.power[0, plan.sizes.index(size)] for plan in plans])
        assert found == pytest.approx(t_test_power(effect, size), abs=0.02)
    plan = plans[0]
    assert abs(plan.difference) == pytest.approx(difference, abs=0.03)
    assert plan.needed == pytest.approx(next(n for n in range(2, 200) if t_test_power(effect, n) >= 0.8), abs=2)
    assert str(plan).startswith(f"{plan.needed} participants a group give 80% power to find that 5 and 6 differ")


@pytest.mark.parametrize(
    ("mean", "size", "succeeds", "exact"),
    [
        (0.5, 25, lambda values: values.mean(axis=1) * 5 > 1.96, stats.norm.sf(1.96 - 0.5 * 5)),
        (1.8, 6, lambda values: values.min(axis=1) > 0, stats.norm.cdf(1.8) ** 6),
    ],
    ids=["a test of the mean", "all must agree"],
)
def test_the_band_of_a_curve_covers_the_true_power(mean, size, succeeds, exact):
    def covered(seed):
        pool = np.random.default_rng([seed, 9]).normal(mean, 1, 200)
        curve = Studies(lambda drawn: succeeds(pool[drawn[:, 0]]), True, 1, 200, 100, seed).curve([size])
        return curve.low[0] <= exact <= curve.high[0]

    assert np.mean([covered(seed) for seed in range(100)]) >= 0.93


@pytest.mark.slow
def test_a_drawn_study_gets_the_verdict_that_a_fit_of_its_data_gives():
    pool = Pool(RATES[1], (rebound(),), RATES, Participants(noise=7, planning_noise=1), seed=0)
    pool.grow(30, Workers())
    studies, hand = verdicts(pool, 5), np.vstack([each.hand for each in pool.cohorts])
    drawn = np.arange(30).reshape(5, 1, 6)
    named = []
    for (people,) in drawn:
        data = Data((Recording("a", rebound(), tuple("abcdef"), hand[people]),))
        named.append(reachlab.fit(data, ["single_rate", "two_rate"]).document()["best"])
    assert [("single_rate", "two_rate", None)[outcome] for outcome in studies.judge(drawn)] == named
    assert len(set(named)) > 1


@pytest.mark.slow
def test_a_plan_says_how_many_tell_learners_apart_and_noise_makes_that_more():
    study = reachlab.load("rebound")
    quiet, noisy = (reachlab.plan(study, RATES, repeats=6, noise=noise) for noise in (3, 40))
    simpler, richer = quiet.power[:, quiet.sizes.index(8)]
    assert simpler < 0.8 < richer  # two rates can imitate one, so it is confirming one that takes the people
    assert noisy.needed is None or noisy.needed > quiet.needed > 8
    assert quiet.power[:, quiet.sizes.index(quiet.needed)].min() >= 0.8
    assert str(quiet) == f"{quiet.needed} participants a group give 80% power to tell Single rate from Two rates."
    document = quiet.document()
    assert document.keys() >= {"simulated", "recovery", "confusion", "power", "notes", "needed"}
    assert set(document["power"]["participants"]) >= {4, 8, 16, 20, 32}
    assert document["confusion"]["two_rate"]["two_rate"] > 0.9
    correlations = [plan.document()["recovery"]["single_rate"]["rate"]["correlation"] for plan in (quiet, noisy)]
    assert correlations[0] > 0.8 and correlations[0] > correlations[1]


@pytest.mark.slow
def test_learners_that_are_one_model_cannot_be_told_apart():
    plan = reachlab.plan(reachlab.load("rebound"), ["competition", "two_rate"], repeats=3)
    assert plan.needed is None and not plan.power.any()
    assert "one model on this schedule" in str(plan)
    assert plan.detail == "Choose other learners, or design a schedule that parts them."


def test_a_lane_too_short_to_fit_has_no_answer():
    lane = Group(name="a", sequence=(arm(30, 8),))
    plan = reachlab.plan(Study(groups=(lane,)), RATES, repeats=3)
    assert (plan.needed, plan.recovery, participants_needed(lane, RATES)) == (None, {}, [None, None])
    assert "too few" in plan.notes[0]


@pytest.mark.slow
def test_groups_differ_in_a_parameter_only_if_they_do():
    equal, unequal = (
        reachlab.plan(each, parameter="rate", repeats=12) for each in (two_groups(), two_groups(rate=0.4))
    )
    assert equal.needed is None and equal.power[0, equal.sizes.index(8)] < 0.08
    assert "do not differ in rate" in str(equal)
    assert unequal.needed < 20
    assert unequal.difference == pytest.approx(RATES[0].parameters["rate"] - 0.4)


@pytest.mark.slow
def test_a_learner_that_takes_no_part_in_verdicts_is_left_out_and_none_is_told_its_values():
    study = reachlab.load("rebound")
    plan = reachlab.plan(study, ["coin", "two_rate"], repeats=3)
    assert plan.labels == ["two_rate", "single_rate"] and plan.notes[0].startswith("COIN is left out")
    assert unknowing([Model(name="single_rate", parameters={"rate": 0.777})]) == [RATES[0]]


@pytest.mark.slow
@pytest.mark.parametrize("spread", [0.0, 0.6])
def test_people_like_a_pilots_have_its_values_noise_and_true_spread(spread):
    truth = Model(name="single_rate", parameters={"retention": 0.95, "rate": 0.15})
    data = data_of(truth, Participants(noise=7, planning_noise=2, spread=spread, drift_retention=0.8), 60, seed=1)
    pilot = pilot_for(put(two_groups(), ["view", "plan", "question"], "window"), data, Workers())
    assert pilot.people.spread == pytest.approx(spread, abs=0.2)
    scatter = np.hypot(pilot.people.noise, pilot.people.planning_noise / 0.6)  # a drift's SD is its step / √(1 − 0.8²)
    assert scatter == pytest.approx(np.hypot(7, 2 / 0.6), rel=0.05)
    assert pilot.models[0].parameters["rate"] == pytest.approx(0.15, rel=0.2)


def test_a_plans_own_settings_come_before_a_cohorts():
    study = put(two_groups(), ["view", "explore", "population", "noise"], 8)
    assert participants_of(study) == Participants(noise=8)
    assert participants_of(put(study, ["view", "plan", "noise"], 5)) == Participants(noise=5)


@pytest.mark.slow
def test_an_interrupted_plan_goes_on_to_the_same_numbers(tmp_path):
    def stop(share, _stage):
        if share > 0.7:
            raise KeyboardInterrupt

    stages, journal = [], tmp_path / "journal"
    with pytest.raises(KeyboardInterrupt):
        reachlab.plan(two_groups(), repeats=4, workers=Workers(stop, journal=journal))
    resumed = reachlab.plan(
        two_groups(), repeats=4, workers=Workers(lambda _, stage: stages.append(stage), None, journal)
    )
    assert any("kept" in stage for stage in stages)
    assert resumed.document() == reachlab.plan(two_groups(), repeats=4).document()


@pytest.mark.slow
def test_a_cluster_gives_the_same_plan():
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None, "threads_per_worker": 1}
    asked = {"window": (1, 10), "repeats": 3}
    with distributed.LocalCluster(n_workers=1, processes=False, protocol="tcp://", **local) as cluster:
        there = reachlab.plan(two_groups(rate=0.2), workers=cluster.scheduler_address, **asked)
    assert there.document() == reachlab.plan(two_groups(rate=0.2), **asked).document()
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
        (two_groups(), {"window": "1:5", "parameter": "rate"}, "not both"),
        (two_groups(), {"parameter": "speed"}, "retention"),
        (two_groups(), {"groups": ["a", "c"]}, "groups"),
        (two_groups(), {"models": "coin"}, "left out"),
        (two_groups(), {"planning_noise": -1}, "planning.noise"),
    ],
)
def test_what_cannot_be_planned_is_refused_with_its_cause(study, options, cause):
    with pytest.raises(InputError, match=cause):
        reachlab.plan(study, **options)


@pytest.mark.slow
def test_four_participants_are_not_shown_to_have_power_since_their_verdict_is_not_tested():
    study = Study(groups=two_groups().groups[:1], models=RATES)
    plan = reachlab.plan(study, participants=4, repeats=3)
    assert (plan.sizes[0], plan.sizes[plan.shown][0]) == (4, 6)
    assert 10 ** power_figure(plan).panels[0].series[0].x[0] == pytest.approx(6)
    assert "speaks only for them" in plan.detail
