"""`reachlab summary`, and the figures of data."""

import json
import re
from functools import partial

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from reaches import people, person, table, two_groups

import reachlab
from reachlab.components.chrome.figure_files import describe
from reachlab.components.chrome.reports import report_of
from reachlab.components.cli import main
from reachlab.components.export.caption import caption
from reachlab.components.figures.description import Axis, Panel, Series
from reachlab.components.figures.palette import LIGHT
from reachlab.components.figures.thumbnails import thumbnail
from reachlab.components.pages.fit.figures.summary import dots_figure


@pytest.fixture
def file(tmp_path):
    table(two_groups(), person("odd", gain=-1, group="old")).to_csv(path := tmp_path / "groups.csv", index=False)
    return str(path)


def test_the_screen_draws_a_large_group_by_rank_and_a_file_draws_everyone():
    summary = reachlab.summary(people(200), {"late": (61, 80)})
    values, dots = summary.values["late"]["Data"], dots_figure(summary).panels[0].series[0]
    assert (len(dots.y), dots.y.min(), dots.y.max()) == (150, values.min(), values.max())
    assert dots.details["participant"][0] == f"p{values.argmin() + 1}"
    assert len(report_of(summary).figure().panels[0].series[0].y) == 200


def test_the_command_gives_pythons_numbers_in_every_form(file, tmp_path, capsys):
    arguments = ["summary", file, "--window", "late=61:80", "--window", "21-30", "--exclude", "y1", "--beyond", "30"]
    summary = reachlab.summary(file, {"late": (61, 80), "21-30": (21, 30)}, exclude="y1", beyond=30)
    main([*arguments, "--json"])
    assert json.loads(capsys.readouterr().out) == summary.document()
    main(arguments)
    printed = capsys.readouterr()
    assert "1 participant excluded: y1." in printed.err
    assert "young − old" in printed.out
    assert "odd  wrong sign" in printed.out
    main([*arguments, "--statistics", "-o", str(output := tmp_path / "statistics.csv")])
    pd.testing.assert_frame_equal(pd.read_csv(output), summary.statistics())
    main([*arguments, "--figure", "participants", "-o", str(output := tmp_path / "each.pdf")])
    words = PdfReader(output).pages[0].extract_text()
    assert ("wrong sign" in words, "y2" in words, "y1" in words) == (True, True, False)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--window", "a=1:5", "--window", "a=6:9"], 'two windows are named "a"'),
        (["--window", "late"], "not a number"),
        (["--figure", "means"], "needs an output"),
        (["--figure", "targets", "-o", "x.pdf"], "is not one of windows, means, statistics:baseline"),
    ],
)
def test_a_mistake_is_one_sentence(file, arguments, cause, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="2"):
        main(["summary", file, *arguments])
    assert cause in capsys.readouterr().err


def test_the_dots_are_the_participants_and_the_bars_their_intervals(file):
    summary = reachlab.summary(file, {"late": (61, 80)})
    old = {
        each.meta["signal"]: each
        for each in report_of(summary).figure().panels[0].series
        if each.meta["group"] == "old"
    }
    np.testing.assert_array_equal(old["hand_angle"].y, summary.table().query("group == 'old'").hand_angle)
    assert (old["mean"].y, old["mean"].low, old["mean"].high) == summary.means("late")["old"][1:4]


def test_every_participant_is_on_a_sheet_with_their_own_fit():
    result = reachlab.fit(table(people(29), person("weak", gain=0.5)), "single_rate", by="participant", starts=1)
    assert len(report_of(result, "participants").figure().panels) == 28
    last = report_of(result, "participants-2").figure().panels[-1]
    assert last.title == "weak"
    np.testing.assert_array_equal(last.series[-1].y, -result.fits[-1].predicted)


def test_a_figure_of_data_alone_names_no_participant_and_no_model_outside_its_picture(file):
    figure = describe(reachlab.summary(file, exclude="y1"), name="participants", panels=["2", "3"])
    told = caption(figure) + figure.study.model_dump_json()
    assert "1 participant excluded." in told
    assert not re.search(r"y[1-7]|o[1-5]|odd|Kalman", told)


def test_aim_reports_are_drawn_beside_the_explicit_state():
    block = partial(reachlab.Block, effector="arm", rotation=30)
    probed = [block(steps=8), block(steps=2, feedback="none", aim=False)] * 10
    truth = reachlab.simulate(reachlab.Group(name="a", sequence=probed), "competition", explicit_rate=0.2)
    columns = {"rotation": 30, "fb_visible": np.tile([1] * 8 + [0] * 2, 10), "aim_report": -truth["explicit"]}
    rows = pd.DataFrame({"subject": "a", "trial": np.arange(1, 101), "hand_angle": -truth["prediction"]} | columns)
    result = reachlab.fit(reachlab.read_data(rows, unseen="no_aim"), "competition")
    reports, state = next(each for each in report_of(result).figure().panels if each.key == "aim").series
    np.testing.assert_allclose(reports.y, -truth["explicit"], atol=1e-9)
    np.testing.assert_allclose(state.y, reports.y, atol=0.01)


def test_a_thumbnail_keeps_a_lone_extreme_and_a_wide_gap():
    y = np.zeros(1000)
    y[499], y[700:800] = 10, np.nan
    line = Series("", np.arange(1.0, 1001), y)
    markup = thumbnail(Panel("p", Axis(span=(0, 1000)), Axis(span=(-10, 10))), [line], LIGHT, {})
    pieces = markup.split('d="m')[1].split('"')[0].replace("h0", "").replace("-", " -").split("m")
    points = np.array(" ".join(pieces).split(), int).reshape(-1, 2).cumsum(axis=0)
    assert len(pieces) == 2
    assert len(points) < 200
    assert points[points[:, 1] != 100].tolist() == [[500, 0]]
