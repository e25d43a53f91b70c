"""The lanes of imported data with irregular schedules."""

import numpy as np
import pytest

import reachlab
from reachlab import Block, Day, Group, Study
from reachlab.models.trials.schedule import schedule_of


def data_of(*items, **options):
    study = Study(groups=[Group(name="A", sequence=items)])
    table = reachlab.cohort(study, model="two_rate", participants=2, noise=0)
    (recording,) = reachlab.read_data(table, **options).recordings
    return study.groups[0], table, recording


def test_an_irregular_schedule_is_one_table_between_breaks():
    walk = Block(effector="arm", rotation=20, steps=300, walk=1, probe_every=7, probe="clamp")
    lane, _, recording = data_of(walk, Day(), Block(effector="wrist", rotation=30, steps=40))
    assert [item.kind for item in recording.lane.sequence] == ["table", "day", "block"]
    assert recording.schedule.angles == pytest.approx(schedule_of(lane).angles)
    assert recording.schedule.steps["clamped"].tolist() == schedule_of(lane).steps["clamped"].tolist()


def test_a_cycle_does_not_cross_a_change_within_a_table():
    probed = Block(effector="arm", rotation=30, steps=140, probe_every=7, probe="none")
    _, table, recording = data_of(probed, cycle=4)
    assert np.isinf(recording.schedule.steps["blur"]).tolist() == [False, False, True] * 20
    hand = table["hand_angle"].to_numpy()
    assert recording.hand[0, :3] == pytest.approx([hand[:4].mean(), hand[4:6].mean(), hand[6]])
