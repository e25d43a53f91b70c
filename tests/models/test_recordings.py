import numpy as np

from reachlab.models.data.recordings import Recording
from reachlab.models.study.sequence import Block, Group

LANE = Group(name="Lane", sequence=(Block(effector="arm", rotation=30, steps=3),))
NAN = np.nan


def test_participants_have_their_own_schedules_and_equal_ones_are_shared():
    targets = np.array([[0, 90, 0], [90, 0, NAN], [0, 90, 0], [NAN, NAN, NAN]])
    recording = Recording("", LANE, tuple("abcd"), np.zeros((4, 3)), target=targets)
    first, second, third, fourth = recording.schedules
    assert first is third
    assert fourth is recording.schedule
    assert (first.steps["target"].tolist(), second.steps["target"].tolist()) == ([0, 90, 0], [90, 0, 0])
    assert second.steps["rotation"].tolist() == [30] * 3


def test_a_flip_turns_every_measure_and_no_target():
    ones = np.ones((1, 3))
    flipped = Recording("", LANE, ("a",), ones, target=ones, aim_report=2 * ones, probe=3 * ones).flipped()
    assert [flipped.per_trial[name][0, 0] for name in ("hand", "aim_report", "probe", "target")] == [-1, -2, -3, 1]
