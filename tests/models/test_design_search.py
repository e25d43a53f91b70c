"""The search for a schedule. Gaps are checked by refits that share no code with it."""

from concurrent.futures import CancelledError
from functools import cache
from random import Random

import numpy as np
import pytest
from scipy.optimize import differential_evolution, least_squares

import reachlab
from reachlab import Block, Day, Group, InputError, Model, Repeat, Rest, Study, Table
from reachlab.models.paradigms import paradigm_of
from reachlab.models.plan.design import search
from reachlab.models.plan.design.drafts import Frame, that_matter
from reachlab.models.plan.design.limits import KINDS
from reachlab.models.plan.design.search import Contest
from reachlab.models.study import files
from reachlab.models.study.edits.learners import matched_pair
from reachlab.models.study.edits.paradigms import in_paradigm
from reachlab.models.study.edits.places import changed
from reachlab.models.study.looks import dashes_of
from reachlab.models.trials.schedule import schedule_of

pytestmark = pytest.mark.slow

PAIR = ["two_rate", "single_rate"]
REBOUND = reachlab.load("rebound")


@pytest.fixture
def brief(monkeypatch):
    """A short search, for what does not depend on how good the design is."""
    monkeypatch.setattr(search, "_STARTS", 30)
    monkeypatch.setattr(search, "_ROUNDS", ((8, 150), (1, 100)))


@cache
def usual_design():
    return reachlab.design(PAIR, steps=164, max_rotation=30)


def arm(rotation, steps, **more):
    return Block(effector="arm", rotation=rotation, steps=steps, **more)


def linear_curve(blocks, retentions, rates):
    states, curve = np.zeros(np.shape(rates)), []
    for block in blocks:
        for _ in range(block.steps):
            curve.append(states.sum(axis=0))
            error = {"full": block.rotation - curve[-1], "clamp": block.clamp, "none": 0}[block.feedback]
            states = retentions * states + rates * error
    return np.array(curve)


def single_rate_gap(blocks):
    """The least sum of squares between two_rate at its defaults and any single rate: a grid, and then SciPy."""
    goal = linear_curve(blocks, np.array([0.992, 0.59]), np.array([0.02, 0.21]))
    grid = np.array([(1 - a, b) for a in np.geomspace(1e-4, 1, 50) for b in np.geomspace(1e-3, 1, 50)])
    costs = ((linear_curve(blocks, *grid.T[:, None]) - goal[:, None]) ** 2).sum(axis=0)
    fits = (
        least_squares(lambda x: linear_curve(blocks, x[:1], x[1:]) - goal, start, bounds=(0, 1))
        for start in grid[np.argsort(costs)[:30:10]]
    )
    return min(2 * fit.cost for fit in fits)


def evolved_rms(group, refit):
    """The least RMS gap that a differential evolution over the rival's usual ranges finds."""
    free = [parameter for parameter in refit.rival.learner.parameters if parameter.fitted]
    goal = reachlab.simulate(group, refit.truth)["prediction"]

    def costs(values):
        given = {parameter.name: row for parameter, row in zip(free, values, strict=True)}
        return ((reachlab.simulate(group, refit.rival, **given)["prediction"] - goal) ** 2).mean(axis=-1)

    how = {"vectorized": True, "updating": "deferred", "polish": False, "maxiter": 300, "tol": 1e-6, "seed": 1}
    return differential_evolution(costs, [parameter.span for parameter in free], **how).fun ** 0.5


def test_the_design_leaves_nearly_twice_rebounds_gap_by_an_independent_refit():
    found = usual_design()
    after, before = single_rate_gap(found.group.sequence), single_rate_gap(REBOUND.groups[0].sequence)
    assert (before / 164) ** 0.5 == pytest.approx(3.97, abs=0.005)
    assert after / before >= 1.8
    assert (found.after.gap, found.before.gap, found.ratio) == pytest.approx((after, before, after / before), rel=1e-4)
    assert found.group.steps == 164
    assert len(found.group.sequence) <= 6
    assert all(abs(block.rotation) <= 30 and block.clamp == 0 for block in found.group.sequence)


@pytest.mark.filterwarnings("ignore::reachlab.RunawayWarning")
@pytest.mark.parametrize("pair", [("pea", "premo"), ("competition", "two_rate")])
def test_where_neither_contains_the_other_both_gaps_stand_up_to_another_optimiser(pair, brief):
    found = reachlab.design(pair, steps=80)
    assert [(refit.truth.name, refit.rival.name) for refit in found.after.refits] == [pair, pair[::-1]]
    for refit in found.after.refits:
        curves = [reachlab.simulate(found.group, model)["prediction"] for model in (refit.truth, refit.rival)]
        assert refit.rms == pytest.approx(np.sqrt(np.mean(np.subtract(*curves) ** 2)))
        assert 0.1 < refit.rms < 1.001 * evolved_rms(found.group, refit)


def test_estimates_that_flatter_a_schedule_decide_neither_the_winner_nor_its_gap(monkeypatch, brief):
    honest = Contest.estimate
    monkeypatch.setattr(
        Contest, "estimate", lambda self, schedule, *more: honest(self, schedule) + (len(schedule.blocks) == 5)
    )
    found = reachlab.design(PAIR, steps=60)
    assert found.after.gap == pytest.approx(single_rate_gap(found.group.sequence), rel=1e-4)


def test_the_learner_that_contains_the_other_is_true_whichever_is_named_first(brief):
    found = reachlab.design(PAIR[::-1], steps=30)
    assert [(refit.truth.name, refit.rival.name) for refit in found.after.refits] == [tuple(PAIR)]
    assert "Two rates can imitate Single rate" in str(found)
    assert found.group.steps == found.before.group.steps == 30


def test_a_seed_gives_one_design(brief):
    first, again, other = (reachlab.design(PAIR, steps=60, seed=seed) for seed in (4, 4, 5))
    assert first == again
    assert first.group != other.group


def test_learners_that_are_one_model_are_said_to_be_so_with_what_would_part_them(brief):
    with pytest.raises(InputError, match=r"cannot be told apart .* once you allow no-aim probes$"):
        reachlab.design(["competition", "two_rate"], allow="rotation, washout, clamp, no feedback")
    typed = Model(name="equations", equations="prediction = x\nx <- A*x + B*error", parameters={"A": 0.9, "B": 0.2})
    with pytest.raises(InputError, match=r"cannot be told apart .* RMS$"):
        reachlab.design([typed, "single_rate"])


def test_a_typed_learner_that_saturates_is_given_small_errors_and_large(brief):
    text = "prediction = x\nx <- A*x + B*clip(error, -L, L)"
    mine = Model(name="equations", equations=text, parameters={"A": 0.98, "B": 0.3, "L": 6}, ranges={"L": [0, 90]})
    found = reachlab.design([mine, "single_rate"], steps=60)
    assert [refit.truth for refit in found.after.refits] == [mine]
    assert found.after.rms < 1.001 * evolved_rms(found.group, found.after.refits[0])
    assert found.ratio > 1


def test_only_the_marked_blocks_change_and_the_lane_keeps_its_length_and_its_own_values(brief):
    kept = (arm(0, 20, jitter=2), Rest(), arm(0, 40, rotation_to=45))
    lane = (*kept, arm(45, 30, cue=1), Day(), arm(0, 10, feedback="none"))
    group = Group(name="Mine", sequence=lane, parameters={"two_rate": {"fast_rate": 0.4}})
    study = Study(groups=(group,), models=tuple(Model(name=name) for name in PAIR))
    found = reachlab.design(study=study, change=[3], blocks=5)
    new = found.group.sequence[3:-2]
    assert (found.group.sequence[:3], found.group.sequence[-2:]) == (kept, lane[-2:])
    assert (sum(block.steps for block in new), len(new), {block.cue for block in new}) == (30, 2, {1})
    assert found.after.refits[0].truth.parameters["fast_rate"] == 0.4
    assert found.group.parameters == group.parameters
    assert found.ratio > 1


@pytest.mark.parametrize("width", [None, 30])
def test_several_targets_do_not_keep_two_rates_from_imitating_one(width, brief):
    lane = Group(name="Spread", sequence=tuple(arm(angle, 24, targets=(0, 45, 90, 135)) for angle in (0, 30)))
    pair = [Model(name="two_rate", parameters={"width": width}), "single_rate"]
    found = reachlab.design(pair, Study(groups=(lane,)), change=2)
    assert [refit.truth.name for refit in found.after.refits] == ["two_rate"]
    assert {block.targets for block in found.group.sequence} == {(0, 45, 90, 135)}
    assert found.ratio > 1


def test_a_lane_that_no_allowed_change_improves_is_left_alone(brief):
    with pytest.raises(InputError, match=r"no allowed change was found that widens the gap of 3\.97°"):
        reachlab.design(PAIR, REBOUND, change=[2], max_rotation=5, blocks=4)


@pytest.mark.parametrize("kinds", [["rotation"], ["washout", "angled_clamp", "day"], list(KINDS)])
def test_every_draft_is_within_the_limits(kinds):
    table = Table(effector="wrist", rotation=[1, 2, 3], target=[0, 90, 0])
    lane = (arm(5, 9), kept := arm(7, 4), Repeat(times=2, sequence=(arm(9, 3),)), table)
    frame, random, seen = Frame(lane, (0, 2, 3), kinds, 22.5, 4), Random(0), set()
    draft = frame.drawn(random)
    for _ in range(1500):
        items = frame.filled(draft := frame.varied(draft, random))
        assert Group.model_validate(Group(name="x", sequence=items).model_dump()).steps == 22
        assert sum(item is kept for item in items) == 1
        blocks = [item for item in items if item.steps and item is not kept]
        assert 1 <= len(blocks) <= 4
        assert all(abs(block.angle) <= 22.5 for block in blocks)
        seen |= {item.kind for item in items if not item.steps}
        seen |= {kind_of(block) for block in blocks}
    assert seen == set(kinds) - {"effectors"}


def kind_of(block):
    if block.feedback == "none":
        return "no_feedback" if block.aim else "no_aim"
    plain, angled = ("clamp", "angled_clamp") if block.feedback == "clamp" else ("washout", "rotation")
    return angled if block.angle else plain


def test_only_kinds_that_bear_on_the_learners_are_searched():
    def extra(*models):
        return set(that_matter(KINDS, models)) - {"rotation", "washout", "clamp", "angled_clamp", "day"}

    one = Model(name="single_rate")
    assert extra(one, Model(name="two_rate")) == set()
    assert extra(one, Model(name="two_rate", parameters={"rest_steps": 2})) == {"rest"}
    assert extra(one, Model(name="competition")) == {"no_aim"}
    assert extra(one, Model(name="kalman")) == {"no_feedback", "effectors"}
    assert that_matter(["rotation", "no_aim"], [one]) == ["rotation", "no_aim"]


@pytest.mark.parametrize(
    ("models", "options", "cause"),
    [
        (["coin", "two_rate"], {}, "COIN samples"),
        (["two_rate"], {}, "give two learners to tell apart, not 1"),
        (["two_rate", "two_rate"], {}, "both learners are Two rates"),
        (["two_rate", "three_rate"], {}, '"three_rate" is not one of'),
        (PAIR, {"steps": 2001}, "steps: 2001 is out of range; give 10 to 2,000"),
        (PAIR, {"allow": "rotation,ramp"}, 'allow: "ramp" is not one of'),
        (PAIR, {"allow": ["day"]}, "at least one kind of block"),
        (PAIR, {"change": "5"}, "has no block 5; its last is 4"),
        (PAIR, {"change": [2], "steps": 100, "study": REBOUND}, "keeps its 164 steps"),
        (PAIR, {"study": Study()}, "no lane to improve on"),
        (PAIR, {"study": Study(groups=(Group(name="Long", sequence=(arm(9, 2001),)),))}, "has 2,001 steps"),
    ],
)
def test_what_cannot_be_designed_is_refused_with_the_cause(models, options, cause):
    with pytest.raises(InputError, match=cause):
        reachlab.design(models, **options)


@pytest.mark.filterwarnings("ignore::reachlab.RunawayWarning")
def test_a_learner_that_runs_away_is_not_said_to_be_imitated():
    text = "prediction = x\nx <- A*x + B*error"
    unstable = Model(name="equations", label="Mine", equations=text, parameters={"A": 1.2, "B": 0.05})
    with pytest.raises(InputError, match="Mine runs away"):
        reachlab.design([unstable, "two_rate"], steps=100, allow="rotation")


def test_progress_rises_to_the_end_and_can_stop_the_search(brief):
    shares = []
    reachlab.design(PAIR, steps=30, progress=shares.append)
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)

    def stop(share):
        if share > 0.5:
            raise CancelledError

    with pytest.raises(CancelledError):
        reachlab.design(PAIR, steps=30, progress=stop)


def test_the_design_is_an_ordinary_study_that_shows_the_refit_and_costs_no_learner_its_values():
    found = usual_design()
    study = files.read(files.write(found.study).encode())
    assert study.groups == (found.group, REBOUND.groups[0])
    assert [model.label for model in matched_pair(study)] == ["Single rate, refitted", "two_rate"]

    edited = changed(REBOUND, models=(Model(name="two_rate", parameters={"fast_rate": 0.5}),))
    added = found.added_to(edited)
    assert (added.models[0], added.visible_groups) == (edited.models[0], [found.group])
    assert matched_pair(added)[1].parameters == Model(name="two_rate").parameters
    assert found.added_to(study).groups == study.groups


def test_the_two_curves_of_a_design_have_neighbouring_colours_whatever_learners_are_hidden():
    numbers = dashes_of(usual_design().added_to(REBOUND))
    assert (numbers["two_rate"], numbers["Single rate, refitted"]) == (0, 1)
    assert len(set(numbers.values())) == len(numbers) == 4


def test_the_most_blocks_hold_when_some_are_marked(brief):
    assert len(reachlab.design(PAIR, REBOUND, change=[1, 2, 3, 4], blocks=3).group.sequence) <= 3
    with pytest.raises(InputError, match="keeps 3 blocks and the marked ones need another"):
        reachlab.design(PAIR, REBOUND, change=[4], blocks=3)


def test_in_a_force_field_only_channel_trials_count(brief):
    lane = (Block(perturbation=1, steps=60, probe_every=6, probe="channel"), Block(steps=20, feedback="channel"))
    study = Study(paradigm="force_field", groups=(Group(name="Field", sequence=lane),))
    found = reachlab.design(PAIR, study)
    assert all(abs(block.rotation) <= 1 and block.feedbacks <= {"full", "channel"} for block in found.group.sequence)
    for each in (found.after, found.before):
        refit, measured = each.nearest, schedule_of(each.group).measured
        truth, rival = (reachlab.simulate(each.group, model)["prediction"] for model in (refit.truth, refit.rival))
        assert each.gap == pytest.approx(((truth - rival)[measured] ** 2).sum())
    assert found.ratio > 1 and "°" not in str(found)
    assert type(found).model_validate(found.model_dump(mode="json")) == found
    assert files.read(files.write(found.study).encode()).groups[0] == found.group
    with pytest.raises(InputError, match="it has field, null, channel"):
        reachlab.design(PAIR, study, allow="field, no aim")


def test_a_design_in_another_unit_is_the_same_design(brief):
    own = in_paradigm(REBOUND, paradigm_of({"unit": "mm", "size": 300}))[0]
    degrees, millimetres = (reachlab.design(PAIR, each, steps=40) for each in (REBOUND, own))
    assert millimetres.after.rms == pytest.approx(10 * degrees.after.rms, rel=0.03)
    assert "mm RMS" in str(millimetres)


def test_a_plan_still_compares_the_groups_that_a_design_has_hidden():
    study = changed(REBOUND, groups=[changed(REBOUND.groups[0], name=name) for name in ("Controls", "Patients")])
    assert "Controls and Patients differ" in str(
        reachlab.plan(usual_design().added_to(study), window="40:50", difference=2)
    )
