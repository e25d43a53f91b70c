"""Columns beside the usual ones that say what happened: the cursor's own record, other measures, later additions."""

import numpy as np
import pytest

import reachlab
from labs import HAND, ROTATION, TARGETS, answering, assert_same, csv, long, read, simulated
from reachlab.models.data.options import Reading, ReadingOptions
from reachlab.models.data.questions import Question
from reachlab.models.data.writing import tidy_table

SEEN = np.arange(80) % 5 != 4
NOISE = np.random.default_rng(1).normal(0, 1, HAND.size).round(2)


def accepted(content):
    return answering(lambda **options: read(content, **options))


def question_about(content):
    with pytest.raises(Question) as raised:
        read(content)
    return raised.value


@pytest.mark.parametrize(("name", "unseen"), [("shown_at", np.nan), ("cursor_angle", -999)])
def test_a_cursor_that_was_not_recorded_was_not_seen(name, unseen):
    hand = simulated(seen=SEEN)
    data, answers = accepted(long(hand, **{name: np.where(SEEN, hand + ROTATION, unseen).round(2).ravel()}))
    assert len(answers) == 1
    np.testing.assert_array_equal(np.isfinite(data.recordings[0].schedule.steps["blur"]), SEEN)


@pytest.mark.parametrize(("first", "last", "angle"), [(64, 80, 0), (40, 64, 30)])
def test_a_cursor_that_stays_put_was_clamped(first, last, angle):
    cursor = (HAND + ROTATION).round(2)
    cursor[:, first:last] = angle
    steps = accepted(long(cursor_angle=cursor.ravel()))[0].recordings[0].schedule.steps
    assert np.flatnonzero(steps["clamped"]).tolist() == list(range(first, last))
    assert set(steps["clamp"][first:last]) == {angle}


def test_a_cursor_that_agrees_or_is_lost_by_accident_takes_no_question():
    cursor = (HAND + ROTATION).round(1).ravel()
    cursor[[5, 100, 230]] = np.nan
    assert_same(read(long(cursor_angle=cursor, aim_time=np.where(np.tile(SEEN, 4), 300 + NOISE, np.nan))))


def test_the_user_chooses_among_measures_of_the_hand():
    table = long(hand_angle_pv=HAND.ravel() + NOISE)
    assert question_about(table).columns == ("hand_angle", "hand_angle_pv")
    assert_same(read(table, columns={"hand_angle_pv": "hand"}), HAND + NOISE.reshape(HAND.shape))
    assert_same(read(table, others="ignore"))


def test_absolute_errors_are_named_for_what_they_are():
    question = question_about(long(np.abs(HAND + ROTATION)).rename(columns={"hand_angle": "abs_error"}))
    assert "never negative" in question.doubt and question.is_open


def test_a_long_table_without_a_header_is_not_taken_for_a_wide_one():
    table = long(rt=350 + 40 * NOISE).assign(subject=np.repeat([1, 2, 3, 4], 80))
    assert_same(accepted(csv(table, header=False))[0])


def test_a_cryptic_column_is_an_open_question_unless_another_gives_the_feedback():
    assert question_about(long(code=TARGETS // 90)).is_open
    assert not question_about(long(code=TARGETS // 90, feedback=SEEN)).is_open
    assert question_about(long(feedback=2 - SEEN)).is_open


@pytest.mark.parametrize("kept", [{}, {"code": TARGETS // 90, "outlier": ~SEEN}])
def test_only_a_column_that_was_added_to_our_own_table_is_asked_about(kept):
    ours = tidy_table(read(long(**kept), others="ignore"))
    assert list(tidy_table(read(ours))) == list(ours)
    ours["exclude"] = np.where(ours["trial"] == 7, "x", "")
    assert question_about(ours).columns == ("exclude",)
    assert np.argwhere(np.isnan(accepted(ours)[0].recordings[0].hand))[:, 1].tolist() == [6] * 4


def test_an_editor_can_complete_every_option():
    assert list(ReadingOptions.__annotations__) == list(Reading.model_fields)
    for function in (reachlab.read_data, reachlab.data, reachlab.summary):
        assert "ReadingOptions" in str(function.__annotations__["options"])


def test_a_caption_says_which_label_was_which_type():
    data = read(long(kind=np.tile(np.where(SEEN, "A", "B"), 4)), trial_types="kind: A=full, B=hidden")
    assert 'The types of trial follow the labels of column "kind" (A = full, B = hidden).' in data.public_notes


def test_a_separator_at_the_end_of_each_row_adds_no_column():
    plain = long().to_csv(index=False, lineterminator="\n")
    assert tidy_table(read(plain.replace("\n", ",\n").encode())).equals(tidy_table(read(plain.encode())))
