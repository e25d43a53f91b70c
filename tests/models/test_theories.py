"""The values that the papers print for their own models, and what each theory is known for."""

import numpy as np
import pytest

from reachlab import Group, Repeat, simulate
from reachlab.models.presets.preset import arm


def settled(name, block, signal="prediction", **parameters):
    return simulate(Group(name="g", sequence=(block,)), name, **parameters)[signal][-1]


def clamp(angle):
    return arm(0, 4000, feedback="clamp", clamp=angle, aim=False)


def test_pea_settles_where_its_equation_3_says():
    assert settled("pea", clamp(16)) == pytest.approx(20.725, abs=5e-4)
    assert settled("pea", clamp(95)) < settled("pea", clamp(16))


@pytest.mark.parametrize("angle", [15, 60])
def test_premo_has_one_ceiling_whatever_the_clamp(angle):
    assert settled("premo", clamp(angle), retention=1) == pytest.approx(2.0756 / 0.1424)


def test_without_aiming_the_implicit_state_settles_at_the_printed_share():
    found = settled("competition", arm(30, 500, aim=False), implicit_retention=0.943, implicit_rate=0.346)
    assert found / 30 == pytest.approx(0.346 / (1 - 0.943 + 0.346))
    assert round(found / 30, 2) == 0.86


def test_aiming_takes_from_implicit_learning_unless_the_two_are_independent():
    alone = settled("competition", arm(30, 3000, aim=False), "implicit")
    assert settled("competition", arm(30, 3000), "implicit") < alone - 2
    assert settled("competition", arm(30, 3000), "implicit", independent=True) == pytest.approx(alone)


def test_under_a_clamp_independence_changes_nothing():
    block = arm(0, 50, feedback="clamp", clamp=5)
    assert settled("competition", block, independent=True) == settled("competition", block)


def test_sensitivity_rises_by_beta_after_each_repeat_of_an_error_and_falls_when_errors_flip():
    def gains(*angles):
        items = tuple(arm(0, 1, feedback="clamp", clamp=angle) for angle in angles)
        return simulate(Group(name="g", sequence=(Repeat(times=10, sequence=items),)), "error_memory")["gain"]

    np.testing.assert_allclose(gains(10)[1:], 0.1 + 0.002 * np.arange(9))
    assert gains(30, -30)[-1] == pytest.approx(0.1 - 0.002 * 9, abs=1e-5)


def test_coin_keeps_opposite_rotations_apart_by_their_cues():
    def gap(cues):
        pair = (arm(30, 1, cue=cues[0]), arm(-30, 1, cue=cues[1]))
        lane = Group(name="g", sequence=(Repeat(times=100, shuffle=True, sequence=pair),))
        return np.abs(simulate(lane, "coin", runs=4, particles=30)["error"][-40:]).mean()

    assert gap((1, 2)) < gap((1, 1)) / 2
