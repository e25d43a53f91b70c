"""Exclusions, cut-offs and flips, and participants who must not block the others."""

import numpy as np
import pytest
from reaches import ROTATION, people, person, table, two_groups

import reachlab
from reachlab import InputError, read_data
from reachlab.components.chrome.figure_files import content_of


def hands(data):
    return {name: hand for each in data.recordings for name, hand in zip(each.participants, each.hand, strict=True)}


def test_excluding_is_as_if_the_rows_were_not_there_and_the_caption_only_counts():
    rows, options = two_groups(), {"baseline": (1, 20), "outliers": 1.5, "cycle": 4}
    data = read_data(rows, exclude=["Y2", "o1, o3"], **options)
    np.testing.assert_equal(hands(data), hands(read_data(rows[~rows.subject.isin(["y2", "o1", "o3"])], **options)))
    assert "3 participants excluded: y2, o1, o3." in data.notes
    caption = content_of(data, ".txt").decode()
    assert "3 participants excluded." in caption
    assert "y2" not in caption


def test_excluding_no_one_known_or_everyone_is_refused():
    with pytest.raises(InputError, match='no participant is named "p9"; they are p1, p2'):
        read_data(people(2), exclude="p9")
    with pytest.raises(InputError, match="leave no participant"):
        read_data(people(2), exclude=["p1", "p2"])


def test_an_excluded_participant_raises_no_question():
    rows = table(people(3), person("wrong", gain=-1))
    with pytest.raises(InputError, match="move with the rotation"):
        read_data(rows)
    assert read_data(rows, exclude="wrong").participants == ["p1", "p2", "p3"]


def test_the_cut_off_is_on_the_reach_itself_before_the_baseline():
    rows = people(3)
    rows.loc[[2, 150], "hand_angle"] = 61, -140
    data = read_data(rows, beyond=60, baseline=(1, 20))
    kept = rows.hand_angle.where(rows.hand_angle.abs() <= 60).to_numpy().reshape(3, -1)
    np.testing.assert_allclose(data.recordings[0].hand, kept - np.nanmean(kept[:, :20], axis=1, keepdims=True))
    assert "Reaches more than 60° from the target were dropped (2 reaches)." in data.notes


def test_a_participant_without_a_baseline_is_named_and_blocks_no_one():
    rows = people(3)
    rows.loc[(rows.subject == "p2") & (rows.trial <= 20), "hand_angle"] = np.nan
    data = read_data(rows, baseline=(11, 20))
    assert data.participants == ["p1", "p3"]
    assert data.notes[-1] == "1 participant left out, having no reach in the baseline: p2."


@pytest.mark.slow
@pytest.mark.parametrize("reaches", [3, 22])
def test_a_dropout_is_named_and_the_others_are_fitted(reaches):
    rows = people(4)
    rows.loc[(rows.subject == "p3") & (rows.trial > reaches), "hand_angle"] = np.nan
    result = reachlab.fit(rows, ["single_rate", "two_rate"], method="mean", by="participant")
    assert [fit.scope["participant"] for fit in result.of("single_rate")] == ["p1", "p2", "p4"]
    assert result.data.notes[-1].endswith("too few reaches for a fit of their own: p3.")
    assert len(reachlab.fit(rows, "single_rate").people()) == 4  # among everyone, a few reaches do no harm


@pytest.mark.slow
@pytest.mark.parametrize("by", ["all", "participant"])
def test_no_learner_explains_noise(by):
    noise = reachlab.fit(people(6, gain=0), ["single_rate", "two_rate"], by=by)
    assert noise.verdict().startswith("None of these learners explains the data")
    assert noise.document()["best"] is None
    assert reachlab.fit(people(6, gain=0.2), "single_rate", by=by).document()["best"] == "single_rate"


def test_mirrored_groups_are_turned_the_same_way():
    def half(group, *signs):
        return [person(f"{group}{n}", sign * ROTATION, group=group) for n, sign in enumerate(signs)]

    rows = table(*half("a", 1, -1), *half("b", -1, 1), *half("c", -1, -1))
    for exclude in ((), "a0"):
        data = read_data(rows, mirrored="flip", exclude=exclude)
        assert [(each.group, each.schedule.angles[50]) for each in data.recordings] == [(g, 30) for g in "abc"]
        assert all(hand[60:80].mean() < -20 for hand in hands(data).values())


def test_trials_without_a_cursor_can_be_probes_without_aiming():
    seen = (np.arange(100) % 10 != 9) & (np.arange(100) < 90)
    rows = people(3, fb_visible=seen.astype(int))
    assert read_data(rows).recordings[0].schedule.steps["aim"].all()
    (recording,) = read_data(rows, unseen="no_aim").recordings
    np.testing.assert_array_equal(recording.aim, [seen] * 3)
    np.testing.assert_array_equal(recording.schedule.steps["aim"], seen)
