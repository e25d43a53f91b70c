"""The learners against what the two papers print, and the rules of the table of claims."""

import numpy as np
import pytest

import reachlab
from reachlab.models.learners import LEARNERS
from reachlab.models.observer.tracking import PUBLISHED
from reachlab.models.papers.vetter_claims import CLAIMS
from reachlab.models.presets.preset import arm, wrist
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Group
from reachlab.models.study.values import batch_of
from reachlab.models.trials.claims import MATCHES, PATTERNS, UNSCORED, baselines, published, replicate, standing
from reachlab.models.trials.contrasts import CONTRASTS, predicted


def after(model, *blocks):
    """The signals on the step that follows these blocks, which is an arm step."""
    result = reachlab.simulate(Group(name="g", sequence=(*blocks, arm(-30, 1))), model)
    return {name: values[-1] for name, values in result.items()}


@pytest.mark.parametrize(
    ("blocks", "fitted", "generic"),
    [
        ([wrist(30)], (-22.4, 26.8), (-12.7, 29.4)),
        ([arm(30)], (14.5, 10.5), (15.2, 14.3)),
        ([wrist(30), arm(-30)], (-43.8, 18.7), (-43.7, 14.2)),
    ],
)
def test_the_estimates_of_fig_5(blocks, fitted, generic):
    for name, expected in (("fitted", fitted), ("generic", generic)):
        found = after(published(name), *blocks)
        assert (found["w_upper_arm"], found["w_wrist"]) == pytest.approx(expected, abs=0.05)


def test_wrist_training_shifts_the_arms_gain_to_the_upper_arm():
    trained, naive = after("kalman", wrist(30)), after("kalman")
    ratios = [trained[name] / naive[name] for name in ("gain_upper_arm", "gain_wrist")]
    assert ratios == pytest.approx([1.73, 0.36], abs=0.005)


def test_the_prior_from_history():
    found = after(Model(name="kalman", parameters={"history": 0.95}))
    prior = [found[name] for name in ("variance_upper_arm", "covariance", "variance_wrist")]
    assert prior == pytest.approx([2.627, -1.770, 2.534], abs=0.0005)


@pytest.mark.parametrize(("share", "to_arm", "to_wrist"), [(0, 4.33, 0.07), (0.95, 3.09, 3.73), (1, 0.53, 2.41)])
def test_history_decides_which_way_learning_transfers(share, to_arm, to_wrist):
    found = replicate(Model(name="kalman", parameters={"history": share})).contrasts
    assert (found["4"], found["5a"]) == pytest.approx((to_arm, to_wrist), abs=0.005)


def test_the_contrasts_of_the_published_learner():
    expected = [8.79, -18.58, 3.51, 3.91, -6.59, 3.44, -6.01, -22.42, 6.21]
    found = standing("kalman")
    assert [found.contrasts[contrast.key] for contrast in CONTRASTS] == pytest.approx(expected, abs=0.005)
    assert predicted(LEARNERS["kalman"], batch_of(published(), {})) == pytest.approx(expected, abs=0.005)
    assert found.miss == pytest.approx(9.64, abs=0.005)
    assert list(baselines().values()) == pytest.approx([4.91, 8.74, 3.49], abs=0.005)


def test_the_published_learner_has_every_pattern_and_misses_four_groups():
    found = standing("kalman")
    assert all(claim.judge(found).holds for claim in PATTERNS)
    assert PATTERNS[1].judge(found).number == "0.4°"
    assert PATTERNS[-1].judge(found) == ("10.6°", True, "of 13.9°")
    failing = [c.key for c, claim in zip(CONTRASTS, MATCHES, strict=True) if not claim.judge(found).holds]
    assert failing == ["3", "6", "8", "9"]
    assert {claim.judge(found).holds for claim in UNSCORED} == {None}


def test_gated_matches_every_contrast_and_shows_its_fault():
    found = standing("gated")
    assert all(claim.judge(found).holds for claim in MATCHES)
    assert PATTERNS[-1].judge(found) == ("−0.5°", False, "of 14.2°")


def test_a_learner_blind_to_the_effector_fails_the_claims_about_effectors():
    assert [claim.judge(standing("single_rate")).holds for claim in PATTERNS[:3]] == [False] * 3


@pytest.mark.parametrize("name", LEARNERS)
def test_any_learner_can_be_judged(name):
    quick = {"runs": 1, "particles": 10} if LEARNERS[name].samples else {}
    found = replicate(Model(name=name, parameters=quick))
    assert np.isfinite([found.miss, *found.contrasts.values()]).all()
    within_two_errors = [abs(found.contrasts[contrast.key] - contrast.people) <= 4.4 for contrast in CONTRASTS]
    assert [claim.judge(found).holds for claim in MATCHES] == within_two_errors
    if not quick:
        error = reachlab.simulate(reachlab.load("krakauer-2006").groups[1], name)["error"]
        assert found.contrasts["2"] == pytest.approx(error[:6].mean() - error[33:39].mean(), abs=1e-9)


def test_there_is_no_replication_while_a_solver_is_waiting():
    assert replicate(published(), solve=lambda *_: None) is None


@pytest.mark.parametrize(
    ("changes", "holds"),
    [
        ({}, [True, True, True, True, False]),
        ({"switch_rate": 0}, [True, False, True, False, True]),
        ({"visual_noise": 0}, [True, True, False, True, False]),
        ({"span_rotation": 0, "span_translation": 0}, [False, False, False, True, False]),
    ],
)
def test_each_claim_about_one_reach_needs_its_part_of_the_observer(changes, holds):
    assert [claim.judge(PUBLISHED | changes).holds for claim in CLAIMS] == holds


def test_the_observer_wrongly_cares_where_a_translated_flash_is():
    assert CLAIMS[-1].judge(PUBLISHED) == ("0.17 cm", False, "from 0.64 to 0.81")
