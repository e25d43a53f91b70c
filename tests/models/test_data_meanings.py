"""What columns mean, as other labs name and fill them. A doubt is asked, and its first answer is the right one."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

import reachlab
from labs import (
    BLOCK,
    HAND,
    NAMES,
    ROTATION,
    TARGETS,
    TRIAL_IN_BLOCK,
    answering,
    assert_same,
    csv,
    long,
    read,
    simulated,
    wide,
)
from reachlab import Block, Group, InputError, Study
from reachlab.components.export.spreadsheet import table_content
from reachlab.models.data.options import Reading, flags_of
from reachlab.models.data.questions import Question
from reachlab.models.outputs import file_content

ROWS = np.arange(HAND.size)
NOISE = np.random.default_rng(1).normal(size=(3, 80))
ONE = pd.DataFrame({"trial": np.arange(1, 81), "rotation": ROTATION})
PHASES = np.array(["baseline", "training", "washout"])[BLOCK - 1]
HALVES = np.repeat(["young", "old"], 160)
REUSED = long().assign(subject=np.tile(np.repeat([1, 2], 80), 2))


def renamed(table, **names):
    return table.rename(columns=names)


# Each is the clean experiment, after these answers.
SAME = {
    "directions in the room": (long(HAND + TARGETS, target=TARGETS), []),
    "directions from 0 to 360": (long((HAND + TARGETS) % 360, tgt_angle=TARGETS), []),
    "directions beside close targets": (long(HAND + 85 + TARGETS / 18, target=85 + TARGETS / 18), []),
    "directions beside one target": (long(HAND + 90, target=90), ["--angles absolute"]),
    "directions beside targets of unknown name": (long(HAND + TARGETS, goal=TARGETS), ["--column goal=target"]),
    "directions without a target": (long(HAND + 90), ["--target 90"]),
    "names on the first row alone": (long().assign(subject=lambda t: t.subject.where(t.trial == 1)), []),
    "a group called null": (long(group=np.repeat(["null", "field"], 160)), []),
    "directions in radians": (
        long(np.radians(HAND + TARGETS) % (2 * np.pi), target=np.radians(TARGETS)),
        ["--units radians"],
    ),
    "angles from the target beside targets": (long(target=TARGETS), []),
    "angles from 0 to 360": (long(HAND % 360), []),
    "angles that were never wrapped": (long(HAND - 360 * (TARGETS > 180)), []),
    "errors by name": (renamed(long(HAND + ROTATION), hand_angle="cursor_error"), []),
    "errors called hand angles": (long(HAND + ROTATION), ["--angles error"]),
    "errors of the other sign": (renamed(long(-HAND - ROTATION), hand_angle="error"), ["--sign flip"]),
    "errors, wide": (wide(**{name: HAND[at] + ROTATION for at, name in enumerate(NAMES)}), ["--angles error"]),
    "a hand called an error": (renamed(long(), hand_angle="aimingError"), []),
    "a hand beside its cursor": (long(cursor_angle=(HAND + ROTATION).ravel()), []),
    "a hand of unknown name": (renamed(long(RT=300 + NOISE[0], z=NOISE[1]), hand_angle="ha"), ["--column ha=hand"]),
    "a hand with a long name": (renamed(long(), hand_angle="HandAngleAtPeakVelocity"), []),
    "which hand beside the angle": (renamed(long().assign(hand=1), hand_angle="theta"), []),
    "a rotation of unknown name": (renamed(long(), rotation="shift"), ["--column shift=rotation"]),
    "a size beside phases": (long(rotation=30, phase=PHASES), ["--column phase=rotated --others ignore"]),
    "a size beside a switch": (long(rotation=30, perturbation=(BLOCK == 2) * 1), []),
    "a limb that is a side": (long(limb="right"), []),
    "feedback in a lab's own words": (
        long(feedback_type=np.where(BLOCK == 1, "online_fb", "dot")),
        ["--column feedback_type=feedback"],
    ),
    "participants as R names them": (wide(["X11", "X12", "X13", "X14"], foo=NOISE[0]), ["--column foo=ignore"]),
    "participants named for the hand": (wide(["hand_al", "hand_bo", "hand_cy", "hand_di"]), []),
    "a hand and a cursor for each participant": (
        wide(
            [f"{name}_hand" for name in NAMES],
            **{f"{name}_cursor": HAND[at] + ROTATION for at, name in enumerate(NAMES)},
        ),
        [],
    ),
    "two names for the participant": (long(id=np.repeat([11, 12, 13, 14], 80)), []),
    "blocks": (long(trial=TRIAL_IN_BLOCK, block=BLOCK), []),
    "blocks in any order of rows": (long(trial=TRIAL_IN_BLOCK, BN=BLOCK).sort_values(["trial", "subject"]), []),
    "blocks in words": (long(trial=TRIAL_IN_BLOCK, block=PHASES), []),
    "blocks sorted by the alphabet": (
        long(trial=TRIAL_IN_BLOCK, block=np.char.replace(PHASES, "training", "adapt")).sort_values(
            ["subject", "block"]
        ),
        [],
    ),
    "practice with trial numbers of its own": (
        long(trial=np.r_[1:5, 1:77], practice=np.repeat([1, 0], [4, 76])),
        ["--column practice=block"],
    ),
    "a size beside abbreviated phases": (
        long(rotation=30, epoch=np.array(["BL", "ROT", "WO"])[BLOCK - 1]),
        ["--column epoch=rotated --others ignore"],
    ),
    "groups by age": (long(age=HALVES), ["--column age=group --others ignore"]),
    "German headings": (long().set_axis(["Proband", "Handwinkel", "Durchgang", "Drehung"], axis=1), []),
    "blocks from 0": (long(trial=TRIAL_IN_BLOCK - 1, block_num=BLOCK - 1), []),
    "blocks with trials that run on": (long(block=BLOCK), []),
    "blocks, wide": (wide(trial=TRIAL_IN_BLOCK, block=BLOCK), []),
    "blocks under another name": (long(trial=TRIAL_IN_BLOCK, phase=PHASES), ["--column phase=block"]),
    "blocks under a cryptic name": (long(trial=TRIAL_IN_BLOCK, zz=BLOCK), ["--column zz=block"]),
    "blocks with no column": (long(trial=TRIAL_IN_BLOCK), ["--duplicates blocks"]),
    "trials that count cycles": (long(trial=np.arange(80) // 4 + 1), ["--duplicates order"]),
    "a participant's rows twice": (pd.concat([long(), long().tail(80)]), ["--duplicates first"]),
    "people under a cryptic name": (renamed(long(), subject="zz"), ["--column zz=participant"]),
    "people as numbers, without trials": (
        long(zz=ROWS // 80).drop(columns=["subject", "trial"]),
        ["--column zz=participant"],
    ),
    "people whose trials run on": (renamed(long(trial=ROWS), subject="zz"), ["--column zz=participant"]),
    "people who take turns": (
        renamed(long().sort_values("trial", kind="stable"), subject="zz").drop(columns="trial"),
        ["--column zz=participant"],
    ),
    "people with no column": (long().drop(columns="subject"), ["--duplicates people"]),
    "people and blocks": (
        renamed(long(trial=TRIAL_IN_BLOCK, block=BLOCK), subject="zz"),
        ["--column zz=participant"],
    ),
    "numbers reused in groups": (REUSED.assign(zz=HALVES), ["--column zz=group"]),
    "numbers reused, without trials": (REUSED.assign(zz=HALVES).drop(columns="trial"), ["--column zz=group"]),
    "numbers reused in named groups": (REUSED.assign(group=HALVES), []),
    "times among initials": (wide(["AB", "CD", "EF", "GH"], RT=300 + 20 * NOISE[0]), []),
    "times among codes": (wide(["kq", "mz", "xb", "dv"], lat=0.3 + NOISE[0] / 50), ["--column lat=ignore"]),
    "flags among codes": (wide(["kq", "mz", "xb", "dv"], zz=TARGETS > 100, nn=np.arange(80)), ["--others ignore"]),
    "a flag that changes nothing": (long(zz=(NOISE[0] > 0) * 1), ["--others ignore"]),
    "no header": (
        csv(long(subject=ROWS // 80 + 1)[["subject", "trial", "rotation", "hand_angle"]], header=False),
        ["--column 'column 1=participant'", "--column 'column 4=hand'", "--column 'column 3=rotation'"],
    ),
    "trials along the rows": (wide().T.to_csv(header=False), []),
    "trials along the rows, under their numbers": (wide().T.rename_axis("subject").to_csv(), []),
}


@pytest.mark.parametrize("kind", SAME)
def test_the_first_answers_give_the_clean_experiment(kind):
    table, expected = SAME[kind]
    data, answers = answering(partial(read, table))
    assert answers == expected
    assert_same(data)


@pytest.mark.parametrize("block", [BLOCK, PHASES, None])
def test_rows_may_be_missing_where_trial_numbers_start_again(block):
    gone = [0, 15, 80 + 16, 160 + 63, 319]
    table = long(trial=TRIAL_IN_BLOCK, **({} if block is None else {"block": block})).drop(index=gone)
    assert_same(answering(partial(read, table))[0], np.where(np.isin(ROWS, gone).reshape(4, 80), np.nan, HAND))


def test_a_participant_may_lack_a_whole_block():
    table = long(trial=TRIAL_IN_BLOCK, block=BLOCK).query("subject != 'P2' or block != 2")
    assert_same(read(table), np.where((np.array(NAMES) == "P2")[:, None] & (BLOCK == 2), np.nan, HAND))


ONE_PERSON = {
    "by its name": (ONE.assign(angle=HAND[0], cursor=HAND[0] + ROTATION, hit=NOISE[0] > 0, foo=NOISE[1]), {}),
    "among numbered flags": (ONE.assign(ha=HAND[0], f1=NOISE[0] > 0, f2=NOISE[1] > 0, t1=300 + NOISE[2]), {}),
    "by the user": (ONE.assign(ha=HAND[0], xq=NOISE[0], yq=NOISE[1], ok=1), {"columns": {"ha": "hand"}}),
    "beside a cursor of unknown name": (ONE.assign(ha=HAND[0], ca=HAND[0] + ROTATION), {}),
    "beside other measures": (ONE.assign(hand_50=HAND[0], hand_100=HAND[0] + NOISE[0] / 5), {}),
    "with two known names": (ONE.assign(hand_angle=HAND[0], reach_angle=HAND[0] + NOISE[0] / 5), {}),
}


@pytest.mark.parametrize("kind", ONE_PERSON)
def test_one_persons_columns_are_not_participants(kind):
    table, options = ONE_PERSON[kind]
    assert_same(answering(partial(read, table), **options)[0], HAND[:1])


SEEN = np.where((np.arange(80) // 6 % 2 == 1) & (np.arange(80) > 12), 0, 1)
UNSEEN_HAND = simulated(seen=SEEN)


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        *(({name: SEEN}, []) for name in ("cursor_vis", "showCursor", "VF", "Visual Feedback", "cursorOn")),
        ({"hide_cursor": 1 - SEEN}, []),
        ({"no_cursor": np.where(SEEN, "", "x")}, []),
        ({"feedback": np.where(SEEN, "WAHR", "FALSCH")}, []),
        ({"online_fb": 0, "endpoint_fb": SEEN}, []),
        ({"online_fb": SEEN * (TARGETS > 100), "endpoint_fb": SEEN * (TARGETS < 100)}, []),
        ({"curseur": np.where(SEEN, "oui", "non")}, []),
        ({"feedback": np.where(SEEN, "ja", "nee")}, []),
        ({"zz": np.where(SEEN, "training", "no cursor")}, ["--trial-types 'zz: no cursor=hidden' --others ignore"]),
        ({"saw_cursor": SEEN}, ["--column saw_cursor=feedback --others ignore"]),
    ],
    ids=lambda each: " ".join(each),
)
def test_trials_without_a_cursor_are_found(columns, expected):
    data, answers = answering(partial(read, long(UNSEEN_HAND, **columns)))
    assert answers == expected
    assert np.isfinite(data.recordings[0].schedule.steps["blur"]).tolist() == list(SEEN == 1)


ON, SIZE = (BLOCK == 2) * 1, np.where(BLOCK == 2, 30, 0)


@pytest.mark.parametrize(
    "columns",
    [
        {"rotation": 0, "clamp_size": SIZE},
        {"rotation": 0, "clamp_size": 30, "clamp": ON},
        {"rotation": 0, "clamp_angle": np.where(ON, 30, np.nan)},
        {"clamp_size": 30, "clamped": ON},
        {"rotation": 0, "clamp_size": 30, "feedback": np.where(ON, "clamp", "full")},
        {"clamp": ON, "feedback": np.where(ON, "clamp", "full")},
        {"rotation": None, "clampSize": SIZE},
    ],
    ids=list,
)
def test_a_clamp_and_its_size(columns):
    (recording,) = read(long(**columns).dropna(axis=1, how="all")).recordings
    assert recording.schedule.steps["clamped"].tolist() == ON.tolist()
    assert recording.schedule.angles.tolist() == SIZE.tolist()


def test_a_rotation_that_is_never_off_is_asked_about_if_nobody_adapts_at_first():
    with pytest.raises(Question, match=r"nobody adapts for the first 1[5-7] or so"):
        read(long(rotation=30))
    assert_same(read(long(rotation=30), columns={"rotation": "rotation"}), rotation=30)
    for seed in range(10):
        hand = simulated(np.full(80, 30.0), seed=seed, people=1)
        assert_same(read(long(hand, rotation=30)), hand, 30)


def test_a_clamp_that_is_never_off_is_asked_about():
    with pytest.raises(Question, match="no column says when it was on"):
        read(long(clamp_size=15))


REVERSAL = np.repeat([0.0, 30, -30], [16, 48, 16])
SIDES = np.array([1, -1, 1, -1])[:, None]
TURNED = SIDES * simulated(REVERSAL)
WORDS = np.repeat(np.where(SIDES > 0, "CCW", "CW"), 80)


@pytest.mark.parametrize(
    "columns",
    [
        {"rotation": REVERSAL, "direction": WORDS},
        {"rotation": -REVERSAL, "rot_dir": WORDS},
        {"rotation": REVERSAL, "rotation_sign": np.repeat(SIDES, 80)},
        {"rotation": REVERSAL, "CB": np.repeat(SIDES, 80)},
        {"rotation": REVERSAL, "way": WORDS},
        {"rotation": REVERSAL, "CCW": np.repeat(SIDES > 0, 80) * 1},
        {"rotation": REVERSAL, "CW": np.repeat(SIDES < 0, 80) * 1},
        {"rotation": np.abs(REVERSAL), "direction": np.where(SIDES * REVERSAL < 0, "cw", "ccw").ravel()},
        {"rotation": (SIDES * REVERSAL).ravel(), "direction": WORDS},
        {"rotation": (SIDES * REVERSAL).ravel(), "direction": WORDS[::-1]},  # a lab where clockwise is positive
    ],
    ids=range(10),
)
def test_a_direction_turns_the_whole_schedule_once(columns):
    data, _ = answering(partial(read, long(TURNED, **columns)), mirrored="keep")
    found = {name: each.schedule.angles.tolist() for each in data.recordings for name in each.participants}
    assert found == dict(zip(NAMES, (SIDES * REVERSAL).tolist(), strict=True))


@pytest.mark.parametrize(
    ("name", "bad", "good"),
    [("exclude", "x", ""), ("Excl.", "too slow", ""), ("outlier", "TRUE", "FALSE"), ("zz", "X", ""), ("keep", "", "x"),
     ("usable", "n", "y"), ("zz", "1", "0"), ("zz", "0", "1")],
)  # fmt: skip
def test_marked_reaches_are_asked_about_and_dropped(name, bad, good):
    wild = np.isin(ROWS, [5, 100, 200]).reshape(4, 80)
    table = long(np.where(wild, 150, HAND), **{name: np.where(wild, bad, good).ravel()})
    data, answers = answering(partial(read, table))
    assert len(answers) == 1
    assert_same(data, np.where(wild, np.nan, HAND))


def test_a_code_is_asked_about_among_angles_that_are_wrapped():
    hand = HAND - 360 * (TARGETS > 180)
    hand[1, 7] = 999
    data, answers = answering(partial(read, long(hand)))
    assert answers == ["--missing-code 999"]
    assert "Angles past ±180° were wrapped (79 values)." in data.notes


def test_simulated_angles_are_never_wrapped():
    assert read(long(10 * HAND, simulated=True)).recordings[0].hand.min() == 10 * HAND.min() < -180


def test_errors_under_a_gradual_rotation_and_rotations_from_0_to_360():
    ramp = np.r_[np.zeros(16), np.linspace(0, 30, 64)]
    data, answers = answering(partial(read, long(simulated(ramp) + ramp, rotation=ramp)))
    assert answers == ["--angles error"]
    assert_same(data, simulated(ramp), ramp)
    assert_same(read(long(-HAND, rotation=-ROTATION % 360)), -HAND, -ROTATION)


@pytest.mark.filterwarnings("error")
def test_a_large_clamp_is_read_without_a_warning():
    assert read(long(-np.abs(HAND), rotation=135, clamp=1)).recordings[0].schedule.angles.max() == 135


def test_a_failed_formula_is_a_missing_reach_but_no_rotation():
    assert "Missing reaches were skipped (1 reach)." in read(long(np.where(HAND[2, 9] == HAND, "#DIV/0!", HAND))).notes
    with pytest.raises(InputError, match='"#REF!" in row 17 of column "rotation"'):
        read(long(rotation=np.where(np.arange(80) == 16, "#REF!", ROTATION)))


def test_targets_cues_instructions_and_reports_stay_with_each_participant():
    targets = np.array([np.roll(TARGETS, shift) for shift in range(4)])
    reports = np.where(BLOCK == 2, np.round(HAND / 2), np.nan)
    table = long(
        target=targets.ravel(), cue=np.where(targets > 100, "tone", "light").ravel(),
        no_aim=(targets == 0).ravel() * 1, aim_angle=(reports + targets).ravel(),
    )  # fmt: skip
    (recording,) = read(table).recordings
    np.testing.assert_array_equal(recording.target, targets)
    np.testing.assert_array_equal(recording.cue, 1 + (targets > 100))
    np.testing.assert_array_equal(recording.aim, targets != 0)
    np.testing.assert_array_equal(recording.aim_report, reports)


def test_a_switch_is_no_rotation_and_positions_are_no_participants():
    with pytest.raises(InputError, match="when the rotation was on, but not its size"):
        read(long(rotation=(BLOCK == 2) * 1))
    with pytest.raises(InputError, match="holds positions"):
        read(ONE.assign(end_x=NOISE[0], end_y=NOISE[1]))


def test_numbers_of_targets_are_no_directions():
    data = read(long(target=TARGETS / 90 + 1))
    assert data.recordings[0].target is None
    assert data.notes == ("Columns not used: target.",)


def test_every_unused_column_is_listed():
    extras = {f"extra {letter}": "same" for letter in "abcdefghijklmnopqrst"}
    assert read(long(**extras)).notes == (f"Columns not used: {', '.join(extras)}.",)


def test_it_is_said_if_no_trial_has_feedback():
    assert "No trial has feedback" in read(long(fb=0)).notes[-1]


def test_a_dropout_is_no_mistyped_name():
    assert read(long().query("subject != 'P3' or trial <= 3").drop(index=[5])).participants == NAMES


@pytest.mark.parametrize("ending", [".csv", ".tsv", ".xlsx"])
def test_our_own_table_reads_back_as_the_same_data(ending, tmp_path):
    table = long(
        group=np.repeat(["+30°", "=Ältere"], 160), target=TARGETS, cue=BLOCK, no_aim=(BLOCK == 3) * 1,
        aim_report=np.round(HAND / 2).ravel(), fb=(BLOCK < 3) * 1, breaks=(np.arange(80) == 40) * 1,
    ).drop(index=[7])  # fmt: skip
    first = reachlab.data(table)
    (path := tmp_path / f"ours{ending}").write_bytes(file_content(table_content(first, ending), path.name))
    pd.testing.assert_frame_equal(reachlab.data(path), first)
    assert first["group"].unique().tolist() == ["+30°", "=Ältere"]
    assert np.isnan(first["hand_angle"][7])
    assert not reachlab.read_data(path).simulated
    cohort = reachlab.cohort(Study(groups=(Group(name="A", sequence=(Block(effector="arm", rotation=9, steps=3),)),)))
    assert first.columns.tolist() == [*cohort.columns, "target", "cue", "aim", "aim_report"]


def test_a_reading_is_spelt_as_options():
    reading = Reading(columns={"my id": "participant"}, missing_code=-99, baseline=(1, 8), exclude=("a", "b"))
    assert flags_of(reading.model_dump(exclude_defaults=True)) == (
        "--column 'my id=participant' --missing-code -99 --exclude a --exclude b --baseline 1:8"
    )


def test_a_flag_of_wild_reaches_is_asked_about_under_a_given_schedule_too():
    wild = np.isin(ROWS, [5, 100, 200]).reshape(4, 80)
    table = long(np.where(wild, 150, HAND), zz=1 * wild.ravel()).drop(columns="rotation")
    data, answers = answering(partial(read, table, Study(groups=[read(long()).recordings[0].lane])))
    assert answers == ["--column zz=excluded --others ignore"]
    assert_same(data, np.where(wild, np.nan, HAND))


def test_negative_cues_keep_their_numbers():
    assert read(long(cue=BLOCK - 2)).recordings[0].cue[0].tolist() == (BLOCK - 2).tolist()


def test_python_is_not_told_to_give_an_option_of_the_command_line():
    with pytest.raises(InputError, match=r'give target="DEGREES" .* or columns=\{"NAME": "target"\}'):
        reachlab.read_data(long(), angles="absolute")
    with pytest.raises(InputError, match='units="degrees"'):
        reachlab.read_data(long(rotation=(BLOCK == 2) * 1))
