from typing import get_args

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import reachlab
from reachlab import Day, Group, InputError, Model, Repeat, Study, simulate, sweep
from reachlab.models.explore.api import applied, grid_of, sweeping
from reachlab.models.explore.grids import run_sweep
from reachlab.models.explore.scores import SCORES
from reachlab.models.learners.common import OWN_USE, is_among
from reachlab.models.presets.preset import arm, wrist
from reachlab.models.study import files
from reachlab.models.study.view import MeasureName
from reachlab.models.trials.disagreement import disagreement


def relearning(first=20, rotation=30):
    return Group(name="relearning", sequence=(wrist(rotation, first), Day(), wrist(-30, 10)))


STUDY = Study(groups=(relearning(),))


def test_one_parameter_gives_the_curves_that_simulate_does():
    table = sweep(STUDY, noise=[1, 4, 9])
    assert list(table) == ["group", "model", "noise", "step", "error", "prediction", "early_error"]
    measured = sweep(STUDY, noise=[1, 4, 9], measure="early_error")["early_error"]
    assert_array_equal(table["early_error"], np.repeat(measured, 30))
    assert_array_equal(table["error"], simulate(relearning(), noise=[1, 4, 9])["error"].ravel())


@pytest.mark.parametrize(
    "values",
    [
        {"retention": np.linspace(0.9, 1, 60), "drift": np.linspace(0, 1, 20)},
        {"block1_steps": [1, 5, 40], "retention": [0.9, 1]},
        {"retention": [0.9, 1], "block1_rotation": [-10, 0, 45]},
        {"block1_rotation": [-10, 45], "block1_steps": [1, 5, 40]},
    ],
    ids=", ".join,
)
def test_each_cell_is_the_measure_of_its_own_run(values):
    table = sweep(STUDY, measure="savings", **values)
    assert len(table) == np.prod([len(each) for each in values.values()])
    for cell in table.iloc[:: len(table) // 40 + 1].to_dict("records"):
        group = relearning(cell.get("block1_steps", 20), cell.get("block1_rotation", 30))
        parameters = {name: cell[name] for name in ("retention", "drift") if name in cell}
        naive = simulate(Group(name="naive", sequence=(wrist(-30, 6),)), **parameters)["error"]
        assert cell["savings"] == pytest.approx(simulate(group, **parameters)["error"][-10:-4].mean() - naive.mean())


def test_the_other_measures():
    def at_defaults(study, measure, **more):
        return sweep(study, measure=measure, rest_steps=[0], **more)[measure].item()

    error, rebound = simulate(relearning())["error"], reachlab.load("rebound")
    assert at_defaults(STUDY, "early_error") == pytest.approx(-error[20:26].mean())
    assert at_defaults(STUDY, "late_error", block=1) == pytest.approx(error[14:20].mean())
    assert at_defaults(STUDY, "miss") == pytest.approx(9.64, abs=0.005)
    assert at_defaults(STUDY, "miss", model="gated") == pytest.approx(1.87, abs=0.005)
    peak = simulate(rebound.groups[0], "two_rate")["prediction"][-20:].max()
    assert at_defaults(rebound, "rebound") == pytest.approx(peak)
    assert at_defaults(rebound, "rebound", model="single_rate") < 0 < peak


def recovery_and_peak(*items, model="two_rate"):
    study = Study(groups=(Group(name="g", sequence=items),))
    return [sweep(study, measure=key, model=model, rest_steps=[10])[key].item() for key in ("recovery", "rebound")]


@pytest.mark.parametrize("sign", [1, -1])
def test_recovery_is_what_comes_back_and_plain_decay_has_none(sign):
    trained, reversal, clamp = arm(30 * sign, 120), arm(-30 * sign, 12), arm(0, 40, feedback="clamp")
    recovery, peak = recovery_and_peak(trained, reversal, clamp)
    assert recovery == peak > 3  # the reversal ends below zero, so all of the peak has come back
    decay, kept = recovery_and_peak(trained, clamp)
    assert (decay, kept > peak) == (0, True)
    assert recovery_and_peak(trained, reversal, clamp, model="single_rate")[0] == 0
    assert recovery_and_peak(arm(30 * sign, 1), clamp)[0] == 0


def test_recovery_counts_from_the_lowest_point_and_across_a_break():
    items = (arm(30, 120), arm(0, 25), Day(), arm(0, 10, feedback="none"))
    adaptation = simulate(Group(name="g", sequence=items), "two_rate")["prediction"]
    assert 0 < adaptation[144] < adaptation[145] == adaptation[145:].max()
    assert recovery_and_peak(*items)[0] == pytest.approx(adaptation[145] - adaptation[144])


def test_a_block_in_a_repeat_is_varied_in_every_pass_and_measured_in_its_last():
    def alternating(steps):
        block = wrist(30, 6)
        return Group(name="g", sequence=(Repeat(times=3, sequence=(block, arm(-30, steps))), block))

    table = sweep(Study(groups=(alternating(4),)), block2_steps=[9], measure="early_error", block=1)
    assert table["early_error"].item() == pytest.approx(simulate(alternating(9))["error"][30:36].mean())


def test_ranges_follow_each_parameters_scale():
    drift, steps = grid_of(sweeping(STUDY, "Drift=0,01:1:3", "block2_steps=4:1:9")).axes.values()
    assert_allclose(drift, [0.01, 0.1, 1])
    assert_array_equal(steps, [1, 2, 3, 4])


def test_applying_a_cell_makes_the_study_that_it_scored():
    derived = Study(groups=STUDY.groups, models=(Model(name="kalman", parameters={"history": 0.9}),))
    grid = grid_of(derived := sweeping(derived, "prior_wrist=1:4:3", "block1_steps=5:15:3"))
    study = applied(derived, grid, (2, 0))
    assert (study.models[0].parameters["prior_wrist"], study.groups[0].steps) == (4, 15)
    error = simulate(study.groups[0], study.models[0])["error"]
    assert run_sweep(grid).scores[2, 0] == pytest.approx(-error[5:11].mean())


def test_a_saved_sweep_outlasts_a_change_of_learner_and_group():
    saved = files.read(files.write(sweeping(STUDY, "drift", "block2_steps", block=2)).encode())
    assert [target.name for target in grid_of(saved).axes] == ["drift", "block2_steps"]
    other = Study(groups=(Group(name="g", sequence=(arm(30),)),), models=(Model(name="two_rate"),), view=saved.view)
    assert list(sweep(other))[2:] == ["slow_retention", "slow_rate", "early_error"]


def test_coin_is_swept_on_the_studys_seed():
    model = Model(name="coin", parameters={"runs": 3})
    table = sweep(Study(groups=STUDY.groups, seed=7), model=model, stickiness=[0.1, 0.9])
    assert_array_equal(table["error"], simulate(relearning(), model, stickiness=[0.1, 0.9], seed=7)["error"].ravel())


@pytest.mark.parametrize(
    ("ranges", "options", "cause"),
    [
        (["nosie"], {}, '"nosie" is not one of retention'),
        (["noise=1"], {}, "write NAME, NAME=LOW:HIGH"),
        (["noise=1:x"], {}, 'noise.high: "x" is not a number'),
        (["noise=2:2"], {}, "starts and ends at 2"),
        (["retention=0:2"], {}, "retention: 2.0 is out of range"),
        (["noise=1:2:9999"], {}, "give 2 to 200"),
        (["noise", "noise"], {}, "one or two different things"),
        (["history", "prior_wrist"], {}, "history sets prior_wrist"),
        (["block1_steps"], {"measure": "miss"}, "does not depend on this group's blocks"),
        (["noise"], {"measure": "rebound"}, "needs a block with a clamp"),
        (["noise"], {"measure": "recovery"}, "needs a block with a clamp at 0"),
        (["noise"], {"block": 3}, "has no block 3"),
        (["noise"], {"model": "kalmann"}, "is not one of kalman"),
        (["noise"], {"group": "other"}, "is not one of relearning"),
        (["noise=1:2:200", "block1_steps=1:90000:200"], {}, "the limit is 500,000,000"),
        ([], {"noise": 3}, "flat list"),
    ],
)
def test_a_mistake_is_named(ranges, options, cause):
    with pytest.raises(InputError, match=cause):
        sweep(STUDY, *ranges, **options)


def test_disagreement_is_the_widest_lasting_gap():
    gap = np.zeros(100)
    gap[10], gap[40:60], gap[60:70] = 12, 5, 1
    assert disagreement([np.zeros(100), gap, gap / 2]) == range(40, 60)
    assert disagreement([gap, gap + 0.01]) is None
    assert disagreement([gap]) is None
    assert disagreement([np.zeros(100), np.linspace(9, 10, 100)]) == range(75, 100)
    assert disagreement([np.ones(2), np.zeros(2)]) == range(2)


def test_every_measure_can_be_stored_and_no_parameter_can_take_its_column():
    assert set(SCORES) == set(get_args(MeasureName))
    assert all(is_among(name, OWN_USE) for name in SCORES)
