"""Order, names, colours, direction, limits and heights: what they change in a figure, and what they leave true."""

import io
from dataclasses import replace
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure as Canvas
from sheets import faults

import reachlab
from reachlab import Block, Group, InputError, Study
from reachlab.components.chrome.figure_files import content_of, describe
from reachlab.components.cli import main
from reachlab.components.export.authoring import group_colours
from reachlab.components.export.caption import caption
from reachlab.components.export.tables import numbers
from reachlab.components.runtime.naming import file_name
from reachlab.components.runtime.session import Session
from reachlab.models.study import files
from reachlab.models.study.edits.lanes import renamed_group
from reachlab.models.study.edits.places import put

pytestmark = pytest.mark.slow
# Names that are also words of a caption.
STUDY = Study(
    groups=[
        Group(name=name, sequence=[Block(rotation=0, steps=5), Block(rotation=angle, steps=25)])
        for name, angle in (("A", 30), ("rotation", 15), ("C", 45))
    ],
    models=[{"name": "two_rate"}],
)
GROUPS = {"group_order": ["C", "A"], "rename": {"A": "Young", "rotation": "Old"}, "recolour": {"Young": "teal"}}
PRINTED = ["C", "Young", "Old"]


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "simulated.csv"
    reachlab.cohort(STUDY, participants=4).to_csv(path, index=False)
    return str(path)


@pytest.fixture(scope="module", params=["population", "mean"])
def fit(file, request):
    return reachlab.fit(
        file, "two_rate", starts=1, method=request.param, by="group" if request.param == "mean" else None
    )


def axes_of(figure):
    return {axes.get_label(): axes for axes in figure.axes}


def points(figure, rename=None):
    """The plotted values by group, in an order that does not depend on the groups'."""
    table = numbers(figure).dropna(subset="y").replace({"group": rename or {}})
    return {key: np.sort(rows.y.to_numpy()) for key, rows in table.groupby(["y_axis", "signal", "group"])}


def assert_only_renamed(source, name=None):
    before, after = describe(source, name=name), describe(source, name=name, group_order=["C"], rename=GROUPS["rename"])
    old, new = points(before, GROUPS["rename"]), points(after)
    assert old.keys() == new.keys()
    for key in old:
        np.testing.assert_allclose(new[key], old[key], err_msg=f"{name} {key}")
    assert group_colours(after) == {GROUPS["rename"].get(k, k): v for k, v in group_colours(before).items()}


@pytest.mark.parametrize("name", ["curves", "cohort"])
def test_a_studys_groups_keep_their_numbers_and_colours_under_new_names(name):
    assert_only_renamed(STUDY, name)


def test_so_do_those_of_every_figure_of_a_fit(fit):
    for name in ("means", "participants", "results", "parameters" if fit.populations else "results"):
        assert_only_renamed(fit, name)
    (first, *_) = describe(fit, name="values", **{**GROUPS, "recolour": None}).panels
    assert [text for _, text in first.x.ticks] == PRINTED


def test_the_legend_the_strip_and_the_caption_follow_and_other_words_stay():
    figure = describe(STUDY, panels=["hand"], **GROUPS)
    drawn = reachlab.figure(figure, size="one-column")
    assert [lane.label for lane in figure.strip] == PRINTED
    assert [text.get_text() for text in drawn.axes[0].get_legend().get_texts()][:3] == PRINTED
    assert {to_hex(line.get_color()) for line in drawn.axes[0].lines if line.get_label() == "Young"} == {"#008080"}
    assert figure.strip[1].colour == "#008080"
    assert (
        caption(figure).count("rotation")
        == caption(describe(STUDY, panels=["hand"], rename={"rotation": "x"})).count("rotation")
        > 0
    )
    assert not faults(drawn)


def test_brackets_are_left_minus_right_in_the_new_order(file):
    table = numbers(describe(reachlab.summary(file, {"late": (21, 30)}), **GROUPS))
    means = table[table.signal == "mean"].set_index("group").y
    tested = table[table.signal == "difference"]
    assert list(means.index) == PRINTED
    assert {*zip(tested.group, tested.minus, strict=True)} == {("C", "Young"), ("C", "Old"), ("Young", "Old")}
    np.testing.assert_allclose(tested.difference, means[tested.group].to_numpy() - means[tested.minus].to_numpy())


@pytest.mark.parametrize(("rotation", "reversed_"), [(30, {"hand"}), (-30, {"prediction", "state"})])
def test_upward_reverses_the_axes_on_which_adaptation_falls_and_changes_no_number(rotation, reversed_):
    study = Study(groups=[Group(name="A", sequence=[Block(rotation=rotation, steps=30)])], models=STUDY.models)
    panels = ["error", "hand", "prediction", "state"]
    figure = describe(study, panels=panels, upward=True)
    drawn = axes_of(reachlab.figure(figure))
    assert {key for key, axes in drawn.items() if axes.yaxis_inverted()} == reversed_
    assert {key for key, axes in drawn.items() if "reversed" in axes.get_ylabel()} == reversed_
    assert f"adaptation to a {'positive' if rotation > 0 else 'negative'} rotation is upward" in caption(figure)
    pd.testing.assert_frame_equal(numbers(figure), numbers(describe(study, panels=panels)))


def test_limits_say_what_they_hide_and_only_then():
    errors = numbers(describe(STUDY, panels=["error"])).y
    cut = describe(STUDY, panels=["error"], ylim=(None, 20))
    assert reachlab.figure(cut).axes[0].get_ylim()[1] == 20
    assert f"cut at 20, which hides {(errors > 20).sum()} of 90 values" in caption(cut)
    assert len(numbers(cut)) == 90
    assert "is cut" not in caption(describe(STUDY, panels=["error"], ylim={"error": (-10, 60)}))


def test_limits_of_steps_hold_for_the_panels_that_share_them():
    figure = describe(STUDY, panels=["error", "state"], xlim={"state": (5.5, 15.5)})
    assert {axes.get_xlim() for axes in reachlab.figure(figure).axes} == {(5.5, 15.5)}
    assert set(numbers(figure).x) == set(range(6, 16))


@pytest.mark.parametrize("height_mm", [None, 150])
def test_a_panel_has_its_share_of_the_height(height_mm):
    panels = ["error", "hand", "state"]
    drawn = reachlab.figure(STUDY, panels=panels, width_mm=85, height_mm=height_mm, height_share={"hand": 60})
    heights = {key: axes.get_position().height for key, axes in axes_of(drawn).items()}
    assert heights["hand"] / sum(heights.values()) == pytest.approx(0.6)
    assert not faults(drawn)


@pytest.mark.parametrize("name", ["curves", "cohort"])
def test_the_file_its_script_and_the_command_make_the_same_figure(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    choices = GROUPS | {"name": name, "upward": True, "ylim": (-20, None), "xlim": (3, 28), "size": "one-column"}
    reachlab.figure(STUDY, "first.svg", **choices)
    first = (tmp_path / "first.svg").read_bytes()
    assert content_of("first.svg", ".svg") == first
    script = content_of(STUDY, ".py", **choices).decode()
    exec(script.rpartition("figure = ")[0], found := {})
    assert content_of(found["study"], ".svg") == first

    reachlab.save(STUDY, "study.json")
    options = "--group-order c --group-order a --rename A=Young --rename rotation=Old --recolour Young=teal --upward"
    main(f"figure study.json --figure {name} {options} --ylim -20: --xlim 3:28 --size one-column -o again.svg".split())
    assert (tmp_path / "again.svg").read_bytes() == first


def test_an_analysis_keeps_them(file, tmp_path):
    saved, first, again = (str(tmp_path / name) for name in ("analysis.json", "first.txt", "again.txt"))
    options = [
        "--rename",
        "A=Young",
        "--group-order",
        "C",
        "--upward",
        "--ylim",
        "windows=-10:5",
        "--save-analysis",
        saved,
    ]
    main(["summary", file, "--figure", "windows", *options, "-o", first])
    text = content_of(reachlab.summary(file, analysis=saved), ".txt").decode()
    assert text == Path(first).read_text(encoding="utf-8")
    assert all(words in text for words in ("C − Young", "is upward", "is cut at −10"))
    main(["summary", file, "--analysis", saved, "--figure", "windows", "--rename", "A=", "-o", again])
    assert "C − A" in Path(again).read_text(encoding="utf-8")


def test_they_follow_a_group_that_is_renamed_and_name_none_that_is_hidden():
    study = put(STUDY, ["view", "export"], {"recolour": {"A": "#008080", "C": "#111111"}, "group_order": ["C", "A"]})
    export = files.read(files.write(renamed_group(study, 0, "First")).encode()).view.export
    assert (export.recolour, export.group_order) == ({"First": "#008080", "C": "#111111"}, ("C", "First"))
    assert '"C"' not in files.write(describe(study, groups=["A", "rotation"]).study)


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"rename": {"B": "x"}}, 'rename: "B" is not one of A, rotation, C'),
        ({"rename": {"A": "C"}}, 'two groups would be called "C"'),
        ({"rename": ["x"]}, "give a dict by name"),
        ({"recolour": {"A": "bleu"}}, '"bleu" is not a colour'),
        ({"ylim": (5, -5)}, "give the lower limit first"),
        ({"ylim": (500, None)}, "would run from 500 to"),
        ({"ylim": {"eror": (0, 1)}}, '"eror" is not one of error'),
        ({"height_share": {"error": 0.6}}, "give 5 to 90"),
        ({"height_share": {"error": 60, "hand": 60}, "panels": ["error", "hand", "state"]}, "add up to 120%"),
        ({"name": "vetter-fig6", "group_order": ["A"]}, "has no groups of yours"),
        ({"ax": Canvas().subplots(1, 2), "panels": ["error"]}, r"2 axes for 1 panel \(error\)"),
        ({"ax": Canvas().subplots(), "size": "slide"}, "size: does not go with ax"),
        ({"ax": Canvas()}, "give matplotlib axes"),
    ],
)
def test_a_mistake_is_named(choices, cause):
    with pytest.raises(InputError, match=cause):
        reachlab.figure(STUDY, **choices)


def test_a_plot_goes_into_the_users_axes_and_touches_nothing_else(file):
    with matplotlib.rc_context({"font.size": 13}):
        before = dict(matplotlib.rcParams.copy())
        canvas = Canvas((9, 4))
        left, middle, right = canvas.subplots(1, 3)
        left.plot([1, 30], [80, 80], label="mine")
        others, place = right.get_children(), [axes.get_position().bounds for axes in canvas.axes]
        assert reachlab.figure(STUDY, ax=left, rename={"A": "$x_"}) is canvas
        reachlab.figure(reachlab.read_data(file), ax=middle, upward=True)
        canvas.savefig(io.BytesIO())
        assert dict(matplotlib.rcParams.copy()) == before
    assert (right.get_children(), [axes.get_position().bounds for axes in canvas.axes]) == (others, place)
    assert not (canvas.texts or canvas.artists or canvas.legends)
    assert [text.get_text() for text in left.get_legend().get_texts()] == ["mine", "$x_", "rotation", "C"]
    assert (left.get_ylim()[1] > 80, left.yaxis.label.get_size(), middle.yaxis_inverted()) == (True, 13, True)
    (line,) = (line for line in left.lines if line.get_label() == "C")
    drawn = line.get_ydata()[np.isfinite(line.get_ydata())]
    np.testing.assert_allclose(drawn, reachlab.simulate(STUDY.groups[2], "two_rate")["error"])


def test_several_axes_take_the_panels_as_they_are_named():
    own = Canvas().subplots(2)
    reachlab.figure(STUDY, ax=own, panels=["hand", "error"])
    assert [axes.get_ylabel() for axes in own] == ["hand angle (°)", "error (°)"]


@pytest.mark.parametrize(
    ("name", "origin", "expected"),
    [
        ("Müller’s aim 2/3", "", "müllers-aim-2-3-sweep.csv"),
        (None, "savings-sweep", "savings-sweep.csv"),
        (None, "", "a-rotation-c-sweep.csv"),
        ("!", "", "sweep.csv"),
    ],
)
def test_a_file_is_named_for_its_study(name, origin, expected):
    session = replace(Session.of(put(STUDY, ["name"], name)), origin=origin)
    assert file_name(session, "sweep.csv") == expected
