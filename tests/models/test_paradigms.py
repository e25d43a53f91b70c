"""Force fields and users' own units, time, and conditions of the user's own."""

import json
import math
from collections import namedtuple
from unittest import mock

import numpy as np
import pytest
from numpy.testing import assert_allclose

import reachlab
from reachlab import Block, Day, Group, InputError, MissingInputWarning, Model, Rest, Study, Table
from reachlab.components.export.spreadsheet import schedule_content
from reachlab.models.data.formats.files import File
from reachlab.models.data.schedules.reading import schedule_in
from reachlab.models.learners import BUILT_IN, LEARNERS
from reachlab.models.paradigms import FORCE_FIELD, paradigm_of
from reachlab.models.study import files, links
from reachlab.models.trials.engine import engine_of
from reachlab.models.trials.schedule import schedule_of

SACCADES = {"name": "Saccades", "measure": "gain change", "unit": "%", "size": 35}
MICRONS = {"name": "Drift", "measure": "shift", "unit": "µm", "size": 4000}


def study_of(*items, **more):
    document = {"format": 1, "groups": [{"name": "A", "sequence": list(items)}], **more}
    return files.read(json.dumps(document).encode())


def block(steps=5, **more):
    return {"kind": "block", "steps": steps, **more}


def varied_lane(size):
    return [
        block(4),
        block(12, perturbation=0, perturbation_to=size, probe_every=3, probe="channel", probe_shuffle=True),
        {"kind": "rest"},
        block(10, perturbation=5 * size, walk=size, seed=3, mirror=True),  # which runs into the paradigm's limit
        {"kind": "day"},
        block(6, feedback="clamp", clamp=-size / 2, effector="wrist"),
        {"kind": "table", "perturbation": [size, -size, 0], "feedback": ["full", "none", "channel"]},
    ]


@pytest.mark.parametrize("paradigm", ["force_field", SACCADES, MICRONS], ids=["field", "saccades", "microns"])
@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=pytest.mark.slow) if name == "coin" else name for name in sorted(BUILT_IN)]
)
def test_every_learner_gives_its_curves_in_degrees_scaled(name, paradigm):
    size = paradigm_of(paradigm).size
    given = {"coin": {"runs": 3}, "kalman": {"history": 0.9}}.get(name, {})
    models = [{"name": name, "parameters": given}]
    degrees = reachlab.run(study_of(*varied_lane(30), models=models))
    own = reachlab.run(study_of(*varied_lane(size), models=models, paradigm=paradigm))
    assert degrees["rotation"].max() == 180
    for theirs, ours, sign in (("rotation", "perturbation", 1), ("error", "error", 1), ("prediction", "prediction", 1)):
        assert_allclose(own[ours] * 30 / size, sign * degrees[theirs], rtol=0, atol=1e-9)
    assert_allclose(own.filter(like="posterior_"), degrees.filter(like="posterior_"), rtol=0, atol=1e-9)
    assert_allclose(own.filter(like="gain"), degrees.filter(like="gain"), rtol=0, atol=1e-9)


def test_a_channel_is_a_clamp_at_zero_whatever_the_field():
    study = study_of(block(2, perturbation=1), block(2, perturbation=1, feedback="channel"), paradigm="force_field")
    found = reachlab.simulate(study.groups[0], "single_rate", retention=0.9, rate=0.5)
    assert_allclose(found["error"], [1, 0.5, 0, 0])
    assert_allclose(found["prediction"], [0, 0.5, 0.7, 0.63])


def test_a_group_of_a_study_brings_its_unit_to_a_learner_that_is_only_named():
    study = study_of(block(20, perturbation=1), paradigm="force_field", models=[{"name": "pea"}])
    assert_allclose(reachlab.simulate(study.groups[0], "pea")["prediction"], reachlab.run(study)["prediction"])


def test_in_python_a_models_defaults_follow_the_unit_and_what_was_given_is_in_it():
    model = Model(name="kalman", parameters={"noise": 0.01})
    (held,) = Study(paradigm="force_field", models=[model]).models
    assert (held.parameters["noise"], held.parameters["drift"]) == (0.01, pytest.approx(0.0041 / 900))
    assert model.converted(FORCE_FIELD).parameters["noise"] == pytest.approx(0.01 / 900)
    assert Model(name="coin").converted(FORCE_FIELD).parameters["scale"] == 1


@pytest.mark.parametrize("shuffled", [False, True])
def test_channel_trials_are_scattered_one_in_every_n(shuffled):
    item = block(40, perturbation=1, probe_every=5, probe="channel", probe_shuffle=shuffled)
    study = study_of(item, paradigm="force_field")
    measured = schedule_of(study.groups[0]).measured.reshape(8, 5)
    assert measured.sum(axis=1).tolist() == [1] * 8
    assert measured[:, -1].all() != shuffled
    people = reachlab.cohort(study, model="two_rate", participants=1, noise=0, spread=0)
    expected = np.where(measured.ravel(), reachlab.simulate(study.groups[0], "two_rate")["prediction"], np.nan)
    assert_allclose(people.iloc[:, 3], expected)


@pytest.mark.parametrize("paradigm", ["force_field", SACCADES])
def test_a_study_is_stored_in_its_own_words_and_comes_back(paradigm):
    items = [*varied_lane(1)[:2], block(interval=4, conditions={"Reward": 1})]
    study = study_of(*items, paradigm=paradigm, observer={"duration": 2}, models=[{"name": "gated"}])
    text = files.write(study)
    assert text.count('"paradigm"') == 1
    assert '"rotation"' not in text and "usual_interval" not in text
    assert files.read(text.encode()) == study == links.decode(links.encode(study))


def test_a_rotation_study_is_stored_without_the_new_keys():
    assert "paradigm" not in files.write(reachlab.load("example"))


@pytest.mark.parametrize(
    ("item", "paradigm", "message"),
    [
        (block(perturbation=30), "force_field", "groups[0].sequence[0].perturbation: 30 is out of range; give -6 to 6"),
        (block(rotation=181), "rotation", "groups[0].sequence[0].rotation: 181 is out of range; give -180 to 180"),
        ({"kind": "table", "perturbation": [0, -211]}, SACCADES, "sequence[0].perturbation[1]: -211 is out of range"),
        (block(perturbation="much"), "force_field", 'sequence[0].perturbation: "much" is not a number'),
        (block(perturbation=1, rotation=1), "force_field", 'perturbation: is another name for "rotation"'),
        (block(feedback="flashes"), "force_field", "sequence[0].feedback: only a rotation study has flashes"),
        (block(), "prisms", 'paradigm: "prisms" is not a paradigm; give rotation, force_field'),
        (block(), {"name": "Prisms"}, "paradigm.size: missing"),
        (block(), SACCADES | {"size": 0}, "paradigm.size: 0 is out of range"),
        (block(interval=0), "rotation", "sequence[0].interval: 0 is out of range"),
        (block(conditions={"cue": 1}), "rotation", "conditions.cue: reachlab has its own use for this name"),
        (block(conditions={"reward": "high"}), "rotation", 'conditions.reward: "high" is not a number'),
        (block(conditions={"a b": 1, "A_b": 2}), "rotation", 'could not tell it from "a b"'),
        ({"kind": "table", "rotation": [1, 2], "conditions": {"r": [1]}}, "rotation", "conditions.r: 1 entries for 2"),
    ],
)
def test_a_mistake_is_refused_by_place_and_cause(item, paradigm, message):
    with pytest.raises(InputError) as refusal:
        study_of(item, paradigm=paradigm)
    assert message in str(refusal.value)


def typed(equations, **values):
    return Model(name="equations", equations=equations, parameters=values)


def test_dt_is_the_interval_and_the_breaks_that_follow():
    lane = [
        Block(steps=2),
        Rest(minutes=2),
        Table(rotation=[0, 0], interval=[4, 30]),
        Day(),
        Block(steps=1, interval=7),
    ]
    clock = typed("input dt\nprediction = 0\nclock <- clock + dt\ngap = dt")
    table = reachlab.run(Study(groups=[Group(name="A", sequence=lane)], models=[clock], observer={"duration": 2}))
    assert table["gap"].tolist() == [2, 122, 4, 86_430, 7]
    assert table["clock"].tolist() == [0, 2, 124, 128, 86_558]  # the day's idle updates add nothing
    assert table["interval"].tolist() == [2, 2, 4, 30, 7]


@pytest.mark.parametrize("compiled", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_equations_read_time_and_conditions(compiled):
    rewards, intervals = [0, 1, 1, 0, 1], [4, 30, 4, 9, 4]
    lane = Table(rotation=[30] * 5, interval=intervals, conditions={"Belohnung (€)": rewards, "größe": 2})
    rule = "input belohnung, größe, dt\nprediction = x\nx <- (A*x + (B + R*belohnung)*error/größe) * exp(-dt/tau)"
    model = typed(rule, A=0.99, B=0.2, R=0.1, tau=20)
    if compiled:
        engine_of(model.learner).plain.compile()
        assert engine_of(model.learner).plain.ready
    x, expected = 0.0, []
    for reward, seconds in zip(rewards, intervals, strict=True):
        expected.append(x)
        x = (0.99 * x + (0.2 + 0.1 * reward) * (30 - x) / 2) * math.exp(-seconds / 20)
    assert_allclose(reachlab.simulate(Group(name="A", sequence=[lane]), model)["prediction"], expected, rtol=1e-12)


def test_a_learner_in_python_reads_its_inputs_from_the_trial():
    state = namedtuple("State", "x")
    learner = reachlab.Learner(
        name="timed",
        inputs=("dt", "reward"),
        start=lambda p: state(0.0),
        predict=lambda now, trial, p: now.x,
        update=lambda now, trial, p: state(now.x + trial.dt * trial.reward),
    )
    group = Group(name="A", sequence=[Block(steps=3, interval=4, conditions={"Reward": 2})])
    with mock.patch.dict(LEARNERS):
        reachlab.register(learner)
        assert reachlab.simulate(group, "timed")["prediction"].tolist() == [0, 8, 16]


def test_an_input_that_no_step_has_is_zero_and_named():
    model = typed("input reward\nprediction = x\nx <- x + reward")
    with pytest.warns(MissingInputWarning, match='reads "reward", which no step of "A" has'):
        assert not reachlab.simulate(Group(name="A", sequence=[Block(steps=3)]), model)["prediction"].any()
    lane = [Block(steps=1), Block(steps=2, conditions={"reward": 2})]
    assert reachlab.simulate(Group(name="A", sequence=lane), model)["prediction"].tolist() == [0, 0, 2]


def test_the_new_words_are_still_plain_names_in_equations():
    group = Group(name="A", sequence=[Block(rotation=30, steps=3)])
    model = typed(
        "prediction = adaptation\ninput = dt*error\nadaptation <- interval*adaptation + input", dt=0.5, interval=1
    )
    table = reachlab.run(Study(groups=[group], models=[model]))
    assert (table["adaptation"].tolist(), table["input"].tolist()) == ([0, 15, 22.5], [15, 7.5, 3.75])


def test_a_state_keeps_its_values_beside_a_condition_of_its_name():
    group = Group(name="A", sequence=[Block(rotation=30, steps=2, conditions={"state": 7})])
    table = reachlab.run(Study(groups=[group], models=[Model(name="single_rate")]))
    assert (table["state"].tolist(), table["own_state"].tolist()) == ([7, 7], [0, 3])


@pytest.mark.parametrize("paradigm", ["rotation", "force_field", SACCADES])
@pytest.mark.parametrize("trials", [1, 4])
def test_an_exported_schedule_brings_back_its_paradigm_times_and_conditions(paradigm, trials):
    items = [
        block(6, perturbation=1, interval=14, conditions={"reward": 1}),
        block(3, feedback="channel", interval=8, conditions={"reward": 0}),
        {"kind": "table", "perturbation": [1, -1, 0], "interval": [4, 30, 4], "conditions": {"reward": [0, 1, 1]}},
    ]
    study = study_of(*items, paradigm=paradigm, trials_per_step=trials)
    found = schedule_in([File("schedule.csv", schedule_content(study))])
    assert (found.groups, found.paradigm) == (study.groups, study.paradigm)
