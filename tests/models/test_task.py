"""How a study is laid out as a task: who gets what, what they are told, and the short version."""

import numpy as np
import pytest

import reachlab
from reachlab import Block, Day, Flash, Group, InputError, Repeat, Rest, Study, Table
from reachlab.models.presets import PRESETS
from reachlab.models.task.layout import left_out, length_of, task_of, to_be_done
from reachlab.models.task.shortening import shortened
from reachlab.models.trials.schedule import schedule_of


def study_of(*items, **more):
    return Study(groups=(Group(name="Mine", sequence=items),), **more)


def told(*items):
    (you,) = task_of(study_of(*items)).people
    return {at: pause.title for at, pause in you.pauses.items()}, you


def test_a_rule_is_told_where_it_starts_and_its_reminder_stays():
    wrist = Block(effector="wrist", steps=10)
    pauses, you = told(wrist, Rest(minutes=2), Block(steps=10), Block(steps=8, aim=False), Day(), wrist)
    assert pauses == {0: "Use your wrist alone", 10: "Take a rest", 20: "Do not aim", 28: "That was day 1"}
    rest, night = you.pauses[10], you.pauses[28]
    assert rest.seconds == 120
    assert "2 minutes" in rest.lines[0]
    assert [line.partition(".")[0] for line in (*rest.lines[1:], *night.lines[1:])] == [
        "Use your whole arm", "Use your wrist alone", "You may aim again",
    ]  # fmt: skip
    assert you.trials["reminder"][[9, 10, 20, 28]].tolist() == [
        "Wrist alone", "Whole arm", "Whole arm · Do not aim", "Wrist alone",
    ]  # fmt: skip


def test_rules_that_alternate_quickly_pause_only_once():
    pauses, you = told(Repeat(times=20, sequence=(Block(effector="wrist", steps=1), Block(steps=1))))
    assert list(pauses) == [0, 1]
    assert you.trials["reminder"][-2:].tolist() == ["Wrist alone", "Whole arm"]
    assert list(told(Block(steps=40, probe_every=4))[0]) == [3]


def test_a_rotation_or_a_clamp_comes_unannounced():
    pauses, you = told(Block(steps=9), Block(rotation=30, steps=9), Block(feedback="channel", steps=9))
    assert pauses == {}
    assert set(you.trials["reminder"]) == {""}
    np.testing.assert_array_equal(you.trials["clamp"][17:19], [np.nan, 0])


def test_what_is_seen_of_each_trial():
    flashed = Block(steps=1, feedback="flashes", flashes=(Flash(at_cm=20), Flash(at_cm=5)), cue=7, interval=6)
    _, you = told(Block(steps=1), Block(steps=1, feedback="none"), flashed)
    assert you.trials["glimpses"].tolist() == [None, (), (0.2, 0.8)]
    assert you.trials["colour"][0] == you.trials["colour"][1] != you.trials["colour"][2]
    assert you.trials["interval"][2] == 6


def test_the_length_counts_intervals_and_rests_but_no_nights():
    _, you = told(Block(steps=60, interval=10), Rest(minutes=5), Block(steps=60, interval=10), Day(), Block(steps=1))
    assert length_of(you) == "121 reaches, about 25 minutes, with 1 day break"
    assert length_of(you, told(Block(steps=1))[1]) == "1 to 121 reaches, about 1 to 25 minutes, with up to 1 day break"


@pytest.mark.parametrize(
    ("study", "reason"),
    [
        (study_of(Block(steps=5), paradigm="force_field"), "needs a robot"),
        (study_of(Block(steps=5), paradigm={"name": "Saccades", "size": 35}), "Saccades.* only rotate a cursor"),
        (study_of(), "no reaches"),
        (study_of(Block(steps=3_000), trials_per_step=8), "24,000 reaches.* short version"),
        (study_of(Table(cue=list(range(9)))), "8 colours for 9 cues"),
    ],
)
def test_what_a_mouse_cannot_do_is_refused_with_the_reason(study, reason):
    with pytest.raises(InputError, match=reason):
        task_of(study)


def test_conditions_of_ones_own_are_said_to_be_left_out():
    study = study_of(Block(steps=5, conditions={"reward": 1}))
    assert "reward" in left_out(study)
    assert "reward" not in task_of(study).recorded
    assert left_out(study_of(Block(steps=5, cue=1, interval=3))) == ""


def test_the_short_version_of_cycles_has_one_reach_for_each():
    study = to_be_done(reachlab.load("krakauer-2006"), ["Group 7"], short=True)
    (you,) = task_of(study).people
    assert you.trials["rotation"].tolist() == [30] * 33 + [-30] * 33 + [30] * 33
    assert (you.pauses[33].seconds, you.nights) == (15, 1)
    paced = shortened(study_of(Block(steps=20, interval=24), Table(interval=[8, None]), trials_per_step=8))
    assert [item.interval for item in paced.groups[0].sequence] == [3, (1, None)]


def test_a_short_version_keeps_the_shape_of_the_design():
    days = Repeat(times=3, sequence=(Block(rotation=30, steps=100), Day()))
    pairs = Repeat(times=100, sequence=(Block(rotation=5, steps=1), Block(rotation=-5, steps=1)))
    pasted = Table(rotation=[0] * 200 + [45] * 200, target=[0, 90, 180, 270] * 100)
    ramp = Block(rotation=0, rotation_to=60, steps=100)
    days, pairs, pasted, ramp = shortened(study_of(days, pairs, pasted, ramp)).groups[0].sequence
    assert (days.times, days.steps, pairs.times, pairs.steps) == (3, 30, 10, 20)
    assert pasted.rotation == (0,) * 20 + (45,) * 20
    assert pasted.target == (0, 90, 180, 270) * 10
    assert (ramp.steps, ramp.rotation_to) == (10, 60)
    brief = study_of(Block(steps=120), Rest(minutes=5))
    assert shortened(brief) == brief


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_has_a_version_of_a_few_minutes(name):
    for group in shortened(reachlab.load(name)).groups:
        assert len(schedule_of(group)) <= 130
