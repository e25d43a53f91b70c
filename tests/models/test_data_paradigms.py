"""Force fields, a unit of your own, times and conditions of your own, as data files hold them."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

import reachlab
from labs import BLOCK, HAND, ROTATION, answering, long, read
from reachlab import Block, Group, InputError, Rest, Study
from reachlab.components.figures.curves import curves_figure
from reachlab.components.pages.fit.figures.fit import over_data
from reachlab.models.data.interpretation import lines_as_read
from reachlab.models.data.questions import Question
from reachlab.models.study.edits.places import put
from reachlab.models.trials.schedule import schedule_of

DRAW = np.random.default_rng(0)
CHANNEL = (DRAW.random((4, 80)) < 0.2) | (BLOCK == 3)
SIDES = np.array([[-1], [1], [1], [-1]])
INDEX = np.where(CHANNEL, HAND / -30, np.nan)
FIELD = long(SIDES * INDEX, rotation=np.where(CHANNEL, 4000, SIDES * ROTATION / 2).ravel(), channel=1 * CHANNEL.ravel())
FIELD = FIELD.rename(columns={"hand_angle": "adaptation", "rotation": "field"})
SACCADES = {"name": "Saccades", "measure": "gain change", "unit": "%", "size": 35}


def in_order(data, values):
    """What `values` gives for each recording, as one array in the order of the participants' names."""
    return np.vstack([values(each) for each in data.recordings])[np.argsort(data.participants)]


FIELDS = {
    "a flag for the channel": (FIELD, []),
    "a word for it": (FIELD.assign(feedback=np.where(FIELD.channel, "Channel", "full")).drop(columns="channel"), []),
    "a clamp": (FIELD.rename(columns={"channel": "error_clamp"}), []),
    "a number for it": (
        FIELD.assign(kind=FIELD.channel + 3).drop(columns="channel"),
        ["--trial-types 'kind: 4=channel'"],
    ),
    "nothing but the index": (FIELD.drop(columns="channel"), []),
    "zeros off the channel": (FIELD.fillna(0), ["--missing-code 0"]),
    "percent": (FIELD.assign(adaptation=100 * FIELD.adaptation), ["--units percent"]),
}


@pytest.mark.parametrize("kind", FIELDS)
def test_people_share_a_field_and_keep_their_own_channel_trials(kind):
    table, expected = FIELDS[kind]
    data, answers = answering(partial(read, table))
    assert answers == ["--paradigm force_field", *expected, "--mirrored flip"]
    (recording,) = data.recordings
    np.testing.assert_allclose(in_order(data, lambda each: each.hand), INDEX)
    assert (in_order(data, lambda each: [own.measured for own in each.schedules]) == CHANNEL).all()
    assert (in_order(data, lambda each: [own.angles for own in each.schedules]) == ~CHANNEL * ROTATION / 30).all()
    assert not any("Missing" in note or "°" in note for note in (*data.notes, *lines_as_read(data)))
    assert lines_as_read(data)[1].startswith("Schedule: 0 × 16, +1 × 48, channel × 16; in all, channel on")
    assert recording.lane.paradigm.is_force_field


def test_the_study_of_a_field_measures_on_one_persons_channel_trials_and_lies_over_the_data():
    data = read(FIELD, paradigm="force_field", mirrored="flip")
    study = reachlab.fit(data, "single_rate").study()
    (lane,) = study.groups
    assert [item.steps for item in lane.sequence] == [16, 48, 16]
    assert schedule_of(lane).measured.tolist() in CHANNEL.tolist()
    hand = curves_figure(put(study, ["view", "panels"], ["hand"]))
    assert "data" in [series.meta["model"] for series in over_data(hand, data).panels[0].series]


def test_a_field_in_cycles_and_with_a_cut_off():
    data = read(FIELD, paradigm="force_field", mirrored="flip", cycle=16, beyond=0.7)
    assert data.recordings[0].schedule.angles.tolist() == [0, 1, 1, 1, 0]
    kept = pd.DataFrame(np.where(np.abs(INDEX) > 0.7, np.nan, INDEX).reshape(-1, 16))
    np.testing.assert_allclose(in_order(data, lambda each: each.hand).ravel(), kept.mean(axis=1))


def test_a_field_with_a_given_schedule():
    blocks = [Block(steps=16), Block(rotation=1, steps=48), Block(steps=16, feedback="channel")]
    study = Study(paradigm="force_field", groups=[Group(name="a", sequence=blocks)])
    data = read(FIELD.drop(columns=["field", "channel"]), study, mirrored="flip")
    assert (in_order(data, lambda each: [own.measured for own in each.schedules]) == CHANNEL).all()
    with pytest.raises(InputError, match="paradigm is rotation, but the study's is force field"):
        read(FIELD, study, paradigm="rotation")


def test_a_channel_in_a_rotation_is_no_clamp_at_that_rotation():
    (recording,) = read(long(feedback=np.where(CHANNEL, "channel", "full").ravel())).recordings
    assert (np.array([own.angles for own in recording.schedules]) == ~CHANNEL * ROTATION).all()


def test_a_unit_of_your_own_is_neither_wrapped_nor_turned():
    own = SACCADES | {"unit": "mm", "size": 300}
    table = long(-10 * HAND, rotation=10 * ROTATION).rename(columns={"hand_angle": "step (mm)"})
    data = read(table, paradigm=own, columns={"step (mm)": "adaptation"})
    np.testing.assert_allclose(data.recordings[0].hand, -10 * HAND)
    with pytest.raises(Question, match="run against the perturbation"):
        read(long(), paradigm=SACCADES)
    with pytest.raises(InputError, match='300 in row 17 of column "rotation" is out of range'):
        read(table, paradigm=SACCADES, columns={"step (mm)": "adaptation"})


@pytest.mark.parametrize("paradigm", ["rotation", "force_field", SACCADES])
def test_a_cohort_of_any_paradigm_reads_back_as_its_study(paradigm):
    blocks = (
        Block(steps=9, interval=4),
        Block(rotation=0.5, steps=20, interval=14, conditions={"reward": 1}),
        Rest(minutes=2),
        Block(steps=9, feedback="channel" if paradigm == "force_field" else "clamp", interval=4),
    )
    study = Study(paradigm=paradigm, groups=[Group(name="A", sequence=blocks)])
    data = reachlab.read_data(reachlab.cohort(study, model="two_rate", participants=3)).with_inputs(["reward"])
    expected = reachlab.models.trials.schedule.schedule_of(study.groups[0])
    (recording,) = data.recordings
    assert data.paradigm == study.paradigm
    for schedule in (recording.schedule, *recording.schedules):
        assert schedule.steps.tolist() == expected.steps.tolist()
        assert schedule.input("reward").tolist() == expected.input("reward").tolist()


GAPS = DRAW.uniform(3, 6, (4, 80)).round(2)
GAPS[:, 39] = [60, 300, 90, 45]
GAPS[0, 9] = 31
CLOCK = 1000 + np.cumsum(GAPS, axis=1) - GAPS


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ({"start_time": CLOCK.ravel()}, []),
        ({"onset_ms": 1000 * CLOCK.ravel()}, []),
        ({"timestamp": pd.to_datetime(CLOCK.ravel().round(2), unit="s").round("ms")}, []),
        ({"time": CLOCK.ravel()}, ["--column time=time --others ignore"]),
        ({"onset": 1000 * CLOCK.ravel()}, ["--column onset=time --time-unit ms --others ignore"]),
    ],
    ids=lambda each: " ".join(each),
)
def test_each_keeps_their_own_clock_on_one_lane(column, expected):
    data, answers = answering(partial(read, long(**column)))
    (recording,) = data.recordings
    assert answers == expected
    np.testing.assert_allclose([own.dt[:-1] for own in recording.schedules], GAPS[:, :-1])
    rests = np.array([own.steps["rest_minutes"] for own in recording.schedules])
    assert np.argwhere(rests).tolist() == [[0, 10], [0, 40], [1, 40], [2, 40], [3, 40]]
    assert 60 * rests[1, 40] == pytest.approx(300 - np.median(GAPS[1, :-1]))
    assert [item.kind for item in recording.lane.sequence] == ["block", "block", "rest", "block", "block"]


def test_cycles_keep_the_clock_and_the_other_columns():
    table = long(start_time=CLOCK.ravel(), rt=GAPS.ravel(), phase=BLOCK.astype(str).astype(object) + "a")
    data = read(table, cycle=8)
    np.testing.assert_allclose(data.recordings[0].schedules[1].dt[:-1], np.diff(CLOCK[1, ::8]))
    np.testing.assert_allclose(data.numbers("rt")[0], GAPS.reshape(4, 10, 8).mean(axis=2))
    assert data.labels("phase")[0][2].tolist() == ["1a"] * 2 + ["2a"] * 6 + ["3a"] * 2
    np.testing.assert_allclose(reachlab.data(data)["rt"], GAPS.reshape(-1, 8).mean(axis=1))


def test_times_that_do_not_rise_are_no_clock():
    assert read(long(start_time=GAPS.ravel())).recordings[0].interval is None
    with pytest.raises(Question, match="does not rise"):
        read(long(start_time=GAPS.ravel()), columns={"start_time": "time"})


def test_times_with_a_separator_of_thousands_are_refused():
    times = np.array([f"{time:,}" for time in 880 + 4 * np.arange(80)])
    with pytest.raises(InputError, match=r"row 31 .* separator of thousands"):
        answering(partial(read, long(start_time=times)))


def test_any_column_is_an_input_and_a_missing_one_is_named():
    table = long(**{"Target jump (cm)": np.where(CHANNEL, 2.5, np.nan).ravel()}, tester="Al")
    data = read(table[::-1], others="ignore", exclude="P2").with_inputs(["target_jump_cm", "dt"])
    own = in_order(data, lambda each: [schedule.input("target_jump_cm") for schedule in each.schedules])
    assert (own == 2.5 * CHANNEL[[0, 2, 3]]).all()
    with pytest.raises(InputError, match='no column for the input "reward"; its other columns are target_jump_cm'):
        data.with_inputs(["reward"])
    with pytest.raises(InputError, match='"Al" in row 1 of column "tester"'):
        data.with_inputs(["tester"])


def test_intervals_are_read_in_the_unit_that_their_column_names():
    (recording,) = read(long(**{"Interval (ms)": 2500})).recordings
    np.testing.assert_allclose(recording.schedules[0].dt, 2.5)


@pytest.mark.parametrize("size", [50_000, 0.0002])
def test_a_learner_of_reward_and_time_gets_its_values_back_from_the_mean_of_its_cohort(size):
    truth = {"A": 0.98, "B": 0.1, "R": 0.15, "tau": 100}
    text = "input reward, dt\nprediction = x\nx <- (A*x + (B + R*reward)*error) * exp(-dt/tau)"
    model = reachlab.Model(name="equations", equations=text, parameters=truth)
    lane = [
        Block(perturbation=size, steps=40, interval=2, conditions={"reward": 1}),
        Block(perturbation=size, steps=40, interval=12),
        Block(perturbation=-size, steps=40, interval=2),
    ]
    study = Study(paradigm=SACCADES | {"size": size}, groups=[Group(name="NA", sequence=lane)], models=[model])
    people = reachlab.cohort(study, participants=10, spread=0, noise=size / 100)
    guess = reachlab.Model(name="equations", equations=text, parameters={"tau": 60})
    result = reachlab.fit(people, guess, method="mean", bootstrap=0)
    assert result.learner(result.best).values() == pytest.approx(truth, rel=0.03)
