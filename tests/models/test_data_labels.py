"""Labels that do not explain themselves: numbered targets, types of trial, the parts of a session, and positions."""

from functools import partial

import numpy as np
import pytest

from labs import BLOCK, HAND, ROTATION, TRIAL_IN_BLOCK, answering, assert_same, long, read, zipped
from reachlab import InputError
from reachlab.models.data.columns.names import in_running_order, is_unperturbed
from reachlab.models.data.questions import Question

NOISE = np.random.default_rng(2).normal(size=(3, 320))


@pytest.mark.parametrize("directions", [(-20, 0, 20), (15, -15), (10, 20, 30), (0, 90, -135, 45), (-22.5, 0, 22.5)])
@pytest.mark.parametrize(("name", "marks"), [("target", "1234"), ("tgt_id", "0123"), ("zz", "ABCD")])
def test_directions_beside_numbered_targets(directions, name, marks):
    which = np.arange(80) % len(directions)
    target = np.array(directions)[which]
    data, answers = answering(partial(read, long(HAND + target, **{name: np.array([*marks])[which]})))
    assert [answer.split()[0] for answer in answers] == ["--targets"]
    assert_same(data)
    assert data.recordings[0].target[0].tolist() == target.tolist()
    assert not any("not used" in note for note in data.notes)


def test_learning_and_small_biases_may_differ_by_target():
    which = np.arange(80) % 3
    for hand in (HAND + 3 * (which - 1), np.where((which > 0) & (BLOCK > 1), NOISE[0, :80], HAND)):
        assert_same(read(long(hand, target=which + 1)), hand)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"targets": "target: 1=0, 2=20"}, "has no direction"),
        ({"targets": "goal: 1=0"}, "one of the file's columns"),
        ({"targets": "target: 1=0, 2"}, "LABEL=VALUE"),
        ({"trial_types": "target: 4=hidden"}, '"4" is not one of 1, 2, 3'),
        ({"trial_types": "target: 1=dark"}, '"dark" is not one of full, hidden, clamp'),
    ],
)
def test_mistyped_labels_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        read(long(target=np.arange(80) % 3 + 1), **options)


TYPE = np.where(np.arange(80) < 13, 0, np.array([0, 2, 1, 2, 0, 3])[np.arange(80) // 6 % 6])


@pytest.mark.parametrize("names", [("std", "bonus", "probe", "catch"), (1, 2, 3, 4)])
def test_types_of_trial_are_asked_about_and_explained(names):
    table = long(kind=np.array(names)[TYPE])
    with pytest.raises(Question, match="--trial-types 'NAME: LABEL=TYPE'"):
        read(table)
    said = "Kind: {1}=no_aim, {2}=hidden, {3}=clamp".format(*names).upper()
    (recording,) = read(table, trial_types=said).recordings
    steps = recording.schedules[0].steps
    assert (np.isinf(steps["blur"]) == (TYPE == 2)).all()
    assert (steps["clamped"] == (TYPE == 3)).all()
    assert (steps["aim"] == (TYPE != 1)).all()
    assert_same(read(table, others="ignore"))


def in_parts(names, trial, people=4, path="{}_{}.csv"):
    each = {name: rows.drop(columns=["subject", "trial"]) for name, rows in long(HAND[:people]).groupby("subject")}
    each = {name: rows if trial is None else rows.assign(trial=trial) for name, rows in each.items()}
    return zipped(
        {path.format(name, part): rows[at == BLOCK] for name, rows in each.items() for at, part in enumerate(names, 1)}
    )


@pytest.mark.parametrize("people", [1, 4])
@pytest.mark.parametrize(
    ("names", "trial", "expected"),
    [
        (("warm", "main", "end"), None, ["--order warm,main,end"]),
        (("vorher", "drehung", "nachher"), None, ["--order vorher,drehung,nachher"]),
        (("warm", "main", "end"), TRIAL_IN_BLOCK, ["--order warm,main,end", "--column part=block"]),
        (("warm", "main", "end"), np.arange(1, 81), []),
        (("baseline", "adaptation", "washout"), None, []),
    ],
)
def test_the_order_of_a_participants_files(names, trial, expected, people):
    data, answers = answering(partial(read, in_parts(names, trial, people)))
    assert answers == expected
    assert_same(data, HAND[:people])


def test_numbered_files_need_no_question():
    assert_same(read(in_parts(("8_warm", "9_main", "10_end"), None, path="{}/{}.csv")))


def test_an_order_names_every_part():
    with pytest.raises(InputError, match="name each of end, main, warm once"):
        read(in_parts(("warm", "main", "end"), None), order="warm,main")


@pytest.mark.parametrize("names", [("hand_x", "hand_y"), ("X", "Y"), ("xpos", "ypos"), ("endX (cm)", "endY (cm)")])
@pytest.mark.parametrize("dropped", [[], ["subject", "trial"]])
def test_positions_are_not_offered_as_hand_angles(names, dropped):
    angle = np.radians(HAND.ravel())
    table = long(RT=300 + NOISE[0], **dict(zip(names, (10 * np.sin(angle), 10 * np.cos(angle)), strict=True)))
    with pytest.raises(InputError, match="holds positions") as caught:
        read(table.drop(columns=["hand_angle", *dropped]))
    assert not isinstance(caught.value, Question)
    assert_same(answering(partial(read, table.rename(columns={"hand_angle": "ha"})))[0], HAND, ROTATION)


@pytest.mark.parametrize("phases", [("veridical", "rot30", "deadaptation"), ("BL1", "Training", "WO2")])
def test_the_same_words_give_a_phase_its_place_and_its_rotation(phases):
    assert in_running_order(sorted(phases)) == list(phases)
    assert [*map(is_unperturbed, phases)] == [True, False, True]
