"""A table and a summary need no schedule, so a file without rotations gives them. A fit still refuses it."""

import io
import json

import numpy as np
import pandas as pd
import pytest

import reachlab
from labs import BLOCK, HAND, NAMES, ROTATION, long, simulated, wide
from reachlab import InputError
from reachlab.components.chrome.reports import report_of
from reachlab.components.cli import main

BARE = long().drop(columns="rotation")
FILES = {
    "long": BARE,
    "wide": wide().drop(columns="rotation"),
    "a row for each participant": pd.DataFrame(HAND).add_prefix("t").assign(subject=NAMES),
    "rotations in words": long(rotation=np.array(["baseline", "rotated", "washout"])[BLOCK - 1]),
    "a switch for a rotation": long(rotation=(BLOCK == 2) * 1),
}


@pytest.mark.parametrize("kind", FILES)
def test_the_commands_give_the_reaches_and_invent_no_rotation(kind, tmp_path, capsys):
    FILES[kind].to_csv(path := tmp_path / "reaches.csv", index=False)
    main(["data", str(path)])
    out, err = capsys.readouterr()
    table = pd.read_csv(io.StringIO(out))
    assert table["hand_angle"].tolist() == HAND.ravel().tolist()
    assert table["rotation"].isna().all()
    assert "The file gives no rotations" in err
    pd.testing.assert_frame_equal(reachlab.data(table), reachlab.data(path))

    main(["summary", str(path), "--window", "late=55:64", "--json"])
    (window,) = json.loads(capsys.readouterr().out)["windows"]
    assert window["groups"][0]["mean"] == pytest.approx(HAND[:, 54:64].mean())
    with pytest.raises(InputError, match=r'schedule="STUDY" \(a study whose lane has 80 steps'):
        reachlab.fit(path)


def test_days_and_hidden_cursors_are_kept():
    table = reachlab.data(long(day=1 + (BLOCK == 3), fb=1 * (BLOCK < 3)).drop(columns="rotation")).head(80)
    assert table["day"].tolist() == [1] * 64 + [2] * 16
    assert table["fb_visible"].tolist() == [1] * 64 + [0] * 16


def test_the_usual_windows_are_the_first_and_last_trials_and_nobody_is_flagged_for_not_learning():
    summary = reachlab.summary(BARE)
    assert repr(summary).endswith("first 1–10, last 71–80")
    assert summary.flags == {}


@pytest.mark.parametrize("name", ["means", "participants"])
def test_no_figure_draws_a_rotation(name):
    def labels(table):
        return {
            series.label
            for panel in report_of(reachlab.summary(table), name).figure().panels
            for series in panel.series
        }

    assert labels(long()) - labels(BARE) == {"−rotation"}


@pytest.mark.parametrize("rotation", [ROTATION, np.repeat([0.0, 30, -30], [16, 32, 32])])
def test_counterbalanced_participants_never_cancel_unasked(rotation):
    hand = simulated(rotation)
    rows = long(np.array([[1], [-1], [-1], [1]]) * hand).drop(columns="rotation")
    with pytest.raises(InputError, match=r'2 of 4 participants move the opposite way.*mirrored="flip"'):
        reachlab.summary(rows)
    assert reachlab.data(rows, mirrored="flip")["hand_angle"].tolist() == hand.ravel().tolist()


def test_participants_who_do_not_adapt_are_not_taken_for_mirrored():
    noise = simulated(0 * ROTATION)
    assert reachlab.data(long(noise).drop(columns="rotation"))["hand_angle"].tolist() == noise.ravel().tolist()


def test_cursor_errors_still_need_the_rotation():
    with pytest.raises(InputError, match="no usable schedule"):
        reachlab.data(BARE, angles="error")
