import numpy as np
import pytest

import reachlab
from reachlab import Block, Group, InputError, Model, Rest, Study
from reachlab.components.figures.curves import curves_figure
from reachlab.models.fit.matching import match
from reachlab.models.study import files
from reachlab.models.study.edits.learners import relabelled_model, with_match
from reachlab.models.study.edits.places import changed, put

ONE, TWO = Model(name="single_rate"), Model(name="two_rate")
REBOUND = changed(reachlab.load("rebound"), models=(ONE, TWO))


def arm(rotation, steps, **more):
    return Block(effector="arm", rotation=rotation, steps=steps, **more)


def test_a_match_does_as_well_as_a_fine_grid_over_all_values():
    group = REBOUND.groups[0]
    goal = reachlab.simulate(group, TWO)["prediction"]
    grid = reachlab.simulate(group, ONE, retention=np.linspace(0, 1, 51)[:, None], rate=np.linspace(0, 1, 51))
    least = np.sqrt(((grid["prediction"] - goal) ** 2).mean(axis=-1)).min()
    found = match(REBOUND, ONE, TWO)
    assert found.after <= least < found.before
    assert np.sqrt(((reachlab.simulate(group, found.model)["prediction"] - goal) ** 2).mean()) == pytest.approx(
        found.after
    )


@pytest.mark.parametrize("own", [{}, {"slow_retention": 0.9}, {"fast_retention": 0.9}])
def test_the_slow_state_of_a_match_is_the_one_that_lasts(own):
    values = {"slow_retention": 0.6, "slow_rate": 0.2, "fast_retention": 0.99, "fast_rate": 0.03}
    upside_down = Model(name="two_rate", label="truth", parameters=values)
    start = Model(name="two_rate", parameters=values | {"slow_rate": 0.19})
    group = changed(REBOUND.groups[0], parameters={"two_rate": own} if own else {})
    found = match(Study(groups=(group,), models=(start, upside_down)), start, upside_down)
    in_group = found.model.parameters | own
    assert in_group["slow_retention"] >= in_group["fast_retention"]
    if not own:
        assert [in_group[name] for name in values] == pytest.approx([0.99, 0.03, 0.6, 0.2], rel=1e-3)


@pytest.mark.slow
def test_rests_and_targets_are_refitted_too_and_a_groups_own_values_stay():
    lane = (arm(30, 30), Rest(minutes=2), arm(30, 10), arm(0, 8, feedback="none", targets=(0, 30, 60, 90)))
    own = {"single_rate": {"rate": 0.05}, "truth": {"rate": 0.05}}
    values = {"retention": 0.95, "rate": 0.3, "rest_steps": 4, "width": 25}
    truth = Model(name="single_rate", label="truth", parameters=values)
    groups = (Group(name="Controls", sequence=lane), Group(name="Patients", sequence=lane, parameters=own))
    found = match(Study(groups=groups, models=(ONE, truth)), ONE, truth)
    assert found.after < 1e-4
    assert found.model.parameters == pytest.approx(truth.parameters, rel=1e-3)


@pytest.mark.slow
def test_a_typed_learner_is_refitted_and_what_changes_nothing_keeps_its_value():
    text = "prediction = x + C*cue\nx <- A*x + B*error"
    mine = Model(name="equations", equations=text, parameters={"C": 0.123})
    values = match(REBOUND, mine, ONE).model.parameters
    assert [values[name] for name in "ABC"] == pytest.approx([0.98, 0.1, 0.123], abs=1e-5)


def test_a_learner_that_samples_can_be_the_target_but_is_not_refitted():
    coin = Model(name="coin", parameters={"runs": 8, "particles": 20})
    study = Study(groups=(Group(name="Plain", sequence=(arm(30, 60),)),), models=(TWO, coin))
    found = match(study, TWO, coin)
    assert found.after < 0.5 < 3 < found.before
    with pytest.raises(InputError, match="COIN samples"):
        match(study, coin, TWO)


def test_the_shading_claims_a_refit_only_while_the_refit_stands():
    def shading(study):
        (label,) = [m.label for panel in curves_figure(study).panels for m in panel.marks if m.kind == "highlight"]
        return label

    assert "with their present parameters" in shading(REBOUND)
    matched = with_match(REBOUND, match(REBOUND, ONE, TWO).model, TWO)
    for same in (matched, files.read(files.write(matched).encode()), relabelled_model(matched, 0, "Mine")):
        assert "even after a refit" in shading(same)
    assert "Single rate and Two rates differ" in shading(changed(matched, models=(*matched.models, Model(name="pea"))))
    for place, value in (
        (["models", 0, "parameters", "rate"], 0.5),
        (["models", 1, "parameters", "fast_rate"], 0.5),
        (["groups", 0, "sequence", 1, "steps"], 50),
        (["groups", 0, "parameters"], {"two_rate": {"slow_rate": 0.1}}),
    ):
        assert "with their present parameters" in shading(put(matched, place, value))
