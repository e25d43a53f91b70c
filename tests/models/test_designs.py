"""Targets, cues, random blocks and tables."""

import json
import random
from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given

import reachlab
from reachlab import Block, Flash, Group, InputError, Repeat, Study, Table
from reachlab.models.presets.preset import arm
from reachlab.models.study import files
from reachlab.models.study.sequence import mirror_of, unroll
from reachlab.models.study.tables import table_of
from reachlab.models.trials.measures import early_error
from reachlab.models.trials.schedule import lay_out
from strategies import groups
from support import REFERENCE


def steps_of(*items):
    return lay_out(items).steps


def test_targets_come_in_turn_from_the_start_of_each_block():
    block = arm(30, 4, targets=[0, 90, 180], cue=2, aim=False)
    steps = steps_of(Repeat(times=2, sequence=[block]), arm(0, 1))
    assert steps["target"].tolist() == [0, 90, 180, 0, 0, 90, 180, 0, 0]
    assert steps["cue"].tolist() == [2] * 8 + [0]
    assert steps["aim"].tolist() == [0] * 8 + [1]


def test_the_order_of_draws_is_the_manuals():
    draw, normal = random.Random(7).random, NormalDist().inv_cdf
    sign, walked, angles = 1, 0, [10 + 2 * normal(draw())]
    for _ in range(5):
        sign *= 1 if draw() < 0.5 else -1
        walked += 3 * normal(draw())
        angles.append(sign * 10 + walked + 2 * normal(draw()))
    targets = [target for _ in range(2) for _, target in sorted((draw(), target) for target in (0, 45, 90))]

    steps = steps_of(arm(10, 6, stay=0.5, walk=3, jitter=2, targets=[0, 45, 90], shuffle=True, seed=7))
    assert steps["rotation"] == pytest.approx(angles, abs=1e-12)
    assert steps["target"].tolist() == targets


def test_a_saved_random_schedule_never_changes():
    assert steps_of(arm(-10, 8, stay=0.5, seed=3))["rotation"].tolist() == [-10, -10, 10, 10, -10, 10, 10, 10]


def test_each_pass_of_a_repeat_draws_afresh_from_its_own_seed():
    nested = Repeat(times=2, sequence=[Repeat(times=2, sequence=[arm(0, 3, jitter=5, seed=4)])])
    apart = [arm(0, 3, jitter=5, seed=4 + done * 1_000_003) for done in range(4)]
    assert steps_of(nested).tolist() == steps_of(*apart).tolist()
    assert len(set(steps_of(nested)["rotation"])) == 12


def test_under_a_clamp_it_is_the_clamp_that_is_drawn():
    steps = steps_of(arm(0, 4, feedback="clamp", clamp=-5, stay=0))
    assert (steps["clamp"].tolist(), steps["rotation"].tolist()) == ([-5, 5, -5, 5], [0] * 4)


def test_probes_take_the_place_of_every_nth_step():
    unseen = steps_of(arm(0, 7, feedback="clamp", clamp=15, probe_every=3))
    assert unseen["clamp"].tolist() == [15, 15, 0, 15, 15, 0, 15]
    assert unseen["aim"].tolist() == unseen["clamped"].tolist() == [1, 1, 0, 1, 1, 0, 1]
    assert np.flatnonzero(np.isinf(unseen["blur"])).tolist() == [2, 5]
    channels = steps_of(arm(30, 4, probe_every=2, probe="clamp"))
    assert (channels["clamped"].tolist(), channels["aim"].tolist()) == ([0, 1, 0, 1], [1] * 4)


def test_a_walk_stops_at_half_a_turn():
    assert np.abs(steps_of(arm(0, 500, walk=90))["rotation"]).max() == 180


@given(groups())
def test_a_mirror_image_negates_every_angle_and_nothing_else(group):
    expected = steps_of(*group.sequence).copy()
    expected["rotation"] *= -1
    expected["clamp"] *= -1
    assert steps_of(*mirror_of(group.sequence)).tolist() == expected.tolist()
    assert mirror_of(mirror_of(group.sequence)) == group.sequence


@given(groups())
def test_unrolling_or_writing_out_as_tables_keeps_the_schedule(group):
    written_out = [item.mapped(table_of) for item in unroll(group.sequence)]
    assert steps_of(*written_out).tolist() == steps_of(*group.sequence).tolist()


def test_a_table_runs_as_its_rows_would_as_blocks():
    flashes = [Flash(at_cm=5)]
    table = Table(
        effector=["arm", "wrist", "arm", "arm"], rotation=[4, -4, 0, 9], feedback=["full", "flashes", "clamp", "none"],
        flashes=flashes, clamp=-8,
    )  # fmt: skip
    blocks = [
        arm(4, 1),
        Block(effector="wrist", rotation=-4, steps=1, feedback="flashes", flashes=flashes),
        arm(0, 1, feedback="clamp", clamp=-8),
        arm(9, 1, feedback="none"),
    ]
    as_table, as_blocks = (reachlab.run(Study(groups=[Group(name="A", sequence=s)])) for s in ([table], blocks))
    assert as_table.drop(columns="block").equals(as_blocks.drop(columns="block"))
    assert [lay_out((table,)).block_at(step) for step in range(4)] == blocks


def test_where_the_sign_switches_each_step_is_measured_toward_its_own():
    schedule = lay_out((arm(10, 6, stay=0),))
    assert early_error(schedule.steps["rotation"], schedule) == 10


def read(item):
    return files.read(json.dumps({"format": 1, "groups": [{"name": "A", "sequence": [item]}]}).encode())


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        (
            {"feedback": ["full", "ful", "none"]},
            'feedback[1]: in row 2, "ful" is not one of full, none, flashes, clamp, channel',
        ),
        ({"target": [0, 45]}, "target: 2 entries for 3 rotations, so row 3 has no target"),
        ({"rotation": [1, 2, None]}, "rotation[2]: in row 3, null is not a number"),
        ({"rotation": [1.0, float("nan"), 2.0]}, "rotation[1]: in row 2, NaN is out of range"),
        ({"rotation": []}, "rotation: a table needs at least one row"),
        ({"rotation": 3}, "rotation: 3.0 is not a list in [ ]"),
        ({"cue": [0, 1, 1.5]}, "cue[2]: in row 3, 1.5 is not a whole number"),
        ({"aim": [True, "maybe", False]}, 'aim[1]: in row 2, "maybe" is not true or false'),
        ({"clamp": [0, 5, 0]}, 'clamp[1]: in row 2, it has no effect unless "feedback" is "clamp"'),
        ({"flashes": [[], [{"at_cm": 99}], []]}, "flashes[1][0].at_cm: in row 2, 99 is out of range; give 0 to 25"),
    ],
)
def test_a_faulty_table_is_refused_by_row_and_cause(columns, message):
    with pytest.raises(InputError) as refusal:
        read({"kind": "table", "effector": "arm", "rotation": [1, 2, 3]} | columns)
    assert str(refusal.value) == f"groups[0].sequence[0].{message}"


def test_a_tables_words_may_be_in_any_case():
    study = read({"kind": "Table", "effector": ["Arm", "WRIST"], "rotation": [1, 2]})
    assert study.groups[0].sequence[0].effector == ("arm", "wrist")


def test_a_plain_block_is_saved_without_the_keys_that_it_does_not_use():
    assert list(arm(30, 5).model_dump()) == ["kind", "effector", "rotation", "steps", "feedback"]


def test_run_has_the_hand_angle_where_the_study_plots_it():
    lanes = [Group(name="A", sequence=[arm(30, 3)])]
    table = reachlab.run(Study(groups=lanes, view={"panels": ["hand"]}))
    assert table["hand_angle"].tolist() == (-table["prediction"]).tolist()
    assert not {"hand_angle", "target", "cue", "aim"} & set(reachlab.run(Study(groups=lanes)))


def test_the_reference_designs_load():
    document = json.loads((REFERENCE / "learners.json").read_text())
    study = files.from_document({"format": 1, "groups": document["groups"]})
    assert [group.steps for group in study.groups] == [50, 50, 8]
    assert reachlab.run(study).query("group == 'Table'")["target"].tolist() == [0, 30, 0, 30, 0, 0, 30, 0]
