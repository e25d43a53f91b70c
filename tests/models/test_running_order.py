"""The schedule that an experimenter follows."""

import io
import zipfile

import pandas as pd
import pytest

import reachlab
from reachlab import Block, Group, InputError, Repeat, Rest, Study
from reachlab.components.cli import main
from reachlab.components.export.spreadsheet import schedule_content
from reachlab.models.study.edits.places import put
from reachlab.models.trials.running_order import schedule

TARGETS = [0, 90, 180, 270]
TRAINING = Block(effector="arm", rotation=30, steps=12, targets=TARGETS, shuffle=True, cue=2)
PROBE = Block(effector="arm", rotation=0, steps=2, feedback="clamp", clamp=-15, aim=False)
STUDY = Study(groups=[Group(name="A", sequence=[TRAINING, Rest(), PROBE]), Group(name="B/2", sequence=[TRAINING])])


def test_it_has_targets_cues_and_instructions_only_where_the_design_does():
    table = schedule(STUDY).query("group == 'A'")
    assert table["cue"].tolist() == [2] * 12 + [0] * 2
    assert table["aim"].tolist() == [1] * 12 + [0] * 2
    plain = Study(groups=[Group(name="A", sequence=[Block(effector="arm", rotation=30, steps=2)])])
    assert list(schedule(plain))[-1] == "rest_minutes"


def test_in_a_step_of_several_trials_each_trial_has_its_own_target():
    jittered = TRAINING.model_copy(update={"jitter": 2.0})
    single, cycles = (
        schedule(Study(groups=[Group(name="A", sequence=[jittered])], trials_per_step=trials)) for trials in (1, 4)
    )
    assert all(sorted(cycle) == TARGETS for _, cycle in cycles.groupby("step")["target"])
    assert cycles["rotation"][::4].tolist() == single["rotation"].tolist()


def test_participants_join_the_groups_in_turn_and_every_second_is_mirrored():
    people = schedule(STUDY, 4).groupby("participant")
    assert people["group"].first().tolist() == ["A", "B/2"] * 4
    assert people["rotation"].first().tolist() == [30, 30, -30, -30] * 2
    assert people["mirrored"].first().tolist() == [0, 0, 1, 1] * 2
    assert people.get_group("p003")["clamp"].dropna().tolist() == [15, 15]
    assert set(schedule(STUDY, 4, counterbalance=False)["rotation"]) == {0, 30}


def test_each_has_an_order_of_their_own_which_the_seed_fixes():
    table = schedule(STUDY, 3, seed=5)
    orders = table.query("block == 1").groupby("participant")["target"].agg(tuple)
    assert orders.is_unique
    assert all(sorted(order[start : start + 4]) == TARGETS for order in orders for start in (0, 4, 8))
    assert schedule(STUDY, 6, seed=5).head(len(table)).equals(table)
    assert not schedule(STUDY, 3, seed=6).equals(table)


def test_a_shuffled_repeat_is_shuffled_afresh_for_each():
    items = [Block(effector="arm", rotation=angle, steps=1) for angle in range(8)]
    study = Study(groups=[Group(name="A", sequence=[Repeat(times=2, shuffle=True, sequence=items)])])
    assert schedule(study, 5, counterbalance=False).groupby("participant")["rotation"].agg(tuple).is_unique


def test_an_archive_holds_a_table_for_each():
    archive = zipfile.ZipFile(io.BytesIO(schedule_content(STUDY, ".zip", participants=2)))
    assert archive.namelist() == ["p001.csv", "p002.csv", "p003.csv", "p004.csv"]
    assert pd.read_csv(archive.open("p004.csv"))["rotation"].tolist() == [-30] * 12
    assert zipfile.ZipFile(io.BytesIO(schedule_content(STUDY, ".zip"))).namelist() == ["1-A.csv", "2-B-2.csv"]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"participants": 0}, "participants: 0 is out of range"), ({"seed": 3}, "say how many participants")],
)
def test_a_mistake_is_named(options, message):
    with pytest.raises(InputError, match=message):
        schedule(STUDY, **options)


def test_hiding_a_group_does_not_change_who_joins_which(tmp_path):
    study = reachlab.load("krakauer-2006-exp3")
    first, second, *_ = names = [group.name for group in study.groups]
    hidden = put(study, ("view", "hidden_groups"), [first])
    people = reachlab.schedule(hidden, 2)
    assert people.equals(reachlab.schedule(study, 2))
    assert people.drop_duplicates("participant").group.tolist() == names * 2
    assert set(reachlab.schedule(hidden, groups=[first.upper()]).group) == {first}
    reachlab.save(hidden, path := tmp_path / "study.json")
    for command in (["schedule"], ["figure", "--schedule"]):
        for more, expected in (([], names), (["--group", second], [second])):
            main([*command, str(path), *more, "-o", str(out := tmp_path / "schedule.csv")])
            assert pd.read_csv(out).group.unique().tolist() == expected
