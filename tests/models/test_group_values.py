"""Groups that differ in their parameters, and steps that average over targets."""

import json

import numpy as np
import pytest

import reachlab
from reachlab import Block, Group, InputError, Model, Study
from reachlab.components.export.caption import caption
from reachlab.components.export.script import script
from reachlab.components.figures.curves import curves_figure
from reachlab.models.explore.api import applied, grid_over
from reachlab.models.study import files, links
from reachlab.models.study.edits import learners
from reachlab.models.study.edits.learners import with_own_value, without_own_value
from reachlab.models.study.values import model_in
from reachlab.models.trials.outcome import outcome_of

LANE = [Block(effector="arm", rotation=30, steps=20)]
MODELS = [Model(name="single_rate", label="Mine", parameters={"retention": 1, "rate": 0.2}), Model(name="delta")]
CONTROLS = Group(name="Controls", sequence=LANE)
PATIENTS = Group(name="Patients", sequence=LANE, parameters={"Mine": {"rate": 0.05}})
STUDY = Study(groups=[CONTROLS, PATIENTS], models=MODELS)


def learned(rate):
    return pytest.approx(30 * (1 - (1 - rate) ** np.arange(20)))


def test_run_and_simulate_use_the_groups_own_values():
    table = reachlab.run(STUDY).query("model == 'Mine'").groupby("group")["prediction"]
    assert table.get_group("Controls").to_numpy() == learned(0.2)
    assert table.get_group("Patients").to_numpy() == learned(0.05)
    assert reachlab.simulate(PATIENTS, MODELS[0])["prediction"] == learned(0.05)
    assert reachlab.simulate(PATIENTS, MODELS[0], rate=0.5)["prediction"] == learned(0.5)


def test_sweeps_and_cohorts_use_them():
    assert reachlab.sweep(STUDY, group="Patients", retention=[1])["prediction"].to_numpy() == learned(0.05)
    people = reachlab.cohort(STUDY, participants=1, noise=0, spread=0).query("group == 'Patients'")
    assert -people["hand_angle"].to_numpy() == learned(0.05)


def test_a_sweeps_cell_goes_to_the_group_where_it_has_its_own_value():
    grid = grid_over(reachlab.sweeping(STUDY, group="Patients"), {"rate": [0.3], "retention": [0.9]})
    study = applied(STUDY, grid, (0, 0))
    assert study.groups[1].parameters == {"Mine": {"rate": 0.3}}
    assert [study.models[0].parameters[name] for name in ("rate", "retention")] == [0.2, 0.9]


def test_they_are_saved_shared_captioned_and_scripted():
    assert files.read(files.write(STUDY).encode()) == links.decode(links.encode(STUDY)) == STUDY
    assert "parameters" not in STUDY.document()["groups"][0]
    figure, made = curves_figure(STUDY), {}
    assert "In Patients, Mine has rate B = 0.05." in caption(figure)
    exec(script(figure).partition("figure = ")[0], made)
    assert made["study"] == STUDY


def test_they_follow_a_relabelled_learner_and_go_with_a_removed_one():
    assert learners.relabelled_model(STUDY, 0, "Ours").groups[1].parameters == {"Ours": {"rate": 0.05}}
    assert learners.without_model(STUDY, 0).groups[1].parameters == {}
    assert learners.with_model(STUDY, "two_rate", replacing=0).groups[1].parameters == {}
    assert without_own_value(STUDY, 1, MODELS[0], "rate").groups[1].parameters == {}


def test_a_groups_value_for_a_derived_parameter_takes_over_from_its_source():
    (derived, *_) = [p for p in Model(name="kalman").learner.parameters if p.overridden_by]
    model = Model(name="kalman", parameters={derived.overridden_by: 0.5})
    study = Study(groups=[CONTROLS], models=[model])
    own = with_own_value(study, 0, model, derived.name, derived.high / 1000).groups[0]
    assert model_in(own, model) == learners.with_parameter(study, 0, derived.name, derived.high / 1000).models[0]


def read(parameters):
    document = STUDY.document()
    document["groups"][1]["parameters"] = parameters
    return files.read(json.dumps(document).encode())


def test_a_label_keeps_its_case_and_a_built_in_parameter_need_not():
    assert read({"Mine": {"Rate": 0.05}}) == STUDY


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"mine": {"rate": 0.1}}, "mine: no model has this label; the labels here are Mine, delta"),
        ({"Mine": {"rat": 0.1}}, "Mine.rat: unknown parameter"),
        ({"Mine": {"rate": 7}}, "Mine.rate: 7 is out of range"),
        ({"rate": 0.1}, "rate: 0.1 is not an object"),
    ],
)
def test_a_mistake_in_them_is_named(parameters, message):
    with pytest.raises(InputError) as refusal:
        read(parameters)
    assert str(refusal.value).startswith(f"groups[1].parameters.{message}")


def test_the_parameters_of_typed_equations_keep_their_case():
    typed = {"name": "equations", "label": "Mine", "equations": "prediction = x\nx <- x + (B + b)*error"}
    document = STUDY.document() | {"models": [typed | {"parameters": {"B": 0.2, "b": 0}, "ranges": {"B": [0, 2]}}]}
    document["groups"][1]["parameters"] = {"Mine": {"B": 0.04, "b": 0.01}}
    table = reachlab.run(files.read(json.dumps(document).encode())).groupby("group")["prediction"]
    assert table.get_group("Controls").to_numpy() == learned(0.2)
    assert table.get_group("Patients").to_numpy() == learned(0.05)


def test_a_step_of_several_trials_averages_over_the_targets():
    group = Group(name="A", sequence=[Block(effector="arm", rotation=30, steps=4, targets=[0, 90])])
    for trials, targets in ((1, [0, 90, 0, 90]), (2, [0] * 4)):
        study = Study(groups=[group], trials_per_step=trials)
        assert outcome_of(study, group, study.models[0]).schedule.steps["target"].tolist() == targets
