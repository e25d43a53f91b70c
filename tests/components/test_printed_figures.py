"""A figure that is exported with the usual settings shows its result, and its caption says it."""

import re
from itertools import combinations

import numpy as np
import pytest

import reachlab
from reachlab import Block, Group, Model, Rest, Study
from reachlab.components.chrome.figure_files import describe
from reachlab.components.export.caption import caption
from reachlab.components.export.print_styles import Inks
from reachlab.components.export.sheet import sheet_of
from reachlab.components.export.tables import numbers
from reachlab.components.figures.curves import curves_figure
from reachlab.components.figures.geometry import as_drawn
from reachlab.components.figures.printed_curves import printed_curves
from reachlab.components.figures.scales import y_span
from reachlab.models.presets import PRESETS
from reachlab.models.study.edits.places import put
from reachlab.models.trials.claims import standing
from reachlab.models.trials.outcome import outcome_of

EXPERIMENT_3 = reachlab.load("krakauer-2006-exp3")


def keys_of(figure):
    return [panel.key for panel in figure.panels]


def result_of(study):
    return numbers(describe(study)).query("panel == 'result'")


def quick(name):
    """The preset without its learners that sample."""
    study = reachlab.load(name)
    return put(study, ["models"], [model for model in study.models if not model.learner.samples])


def test_day_two_of_experiment_3_is_the_largest_panel_at_one_column():
    sheet = sheet_of(describe(EXPERIMENT_3, size="one-column"))
    sizes = {axes.get_label(): axes.get_position().size * sheet.get_size_inches() * 25.4 for axes in sheet.axes}
    assert list(sizes) == ["error", "state", "gain", "test", "result"]
    assert max(sizes, key=lambda key: sizes[key][1]) == "test"
    assert (sizes["test"] > (65, 30)).all()
    assert sheet.get_size_inches()[1] * 25.4 < 230
    assert keys_of(curves_figure(EXPERIMENT_3)) == ["error", "state", "gain", "posterior"]


def test_the_contrasts_stand_beside_peoples_until_the_experiment_is_another():
    table = result_of(EXPERIMENT_3).set_index(["model", "x_name"]).y
    assert list(table["people"]) == [-1.046, 6.49, 0.328]
    assert list(table["kalman"]) == pytest.approx([standing("kalman").contrasts[key] for key in "678"])
    assert "Group 7, 3.4° (people 6.5°)" in caption(describe(EXPERIMENT_3))

    for edited in (
        put(EXPERIMENT_3, ["groups", 2, "sequence", 0, "steps"], 20),
        put(EXPERIMENT_3, ["trials_per_step"], 4),
    ):
        table = result_of(edited)
        assert set(table.model) == {"kalman"}
        run = reachlab.run(edited).query("group == 'Group 8'")
        assert table.y.iloc[-1] == pytest.approx(run.error.iloc[33:39].mean())
    assert "people" in set(result_of(put(EXPERIMENT_3, ["groups", 2, "name"], "Protected")).model)


def test_a_findings_result_is_the_mean_over_peoples_own_trials():
    study = reachlab.load("recovery-in-clamp")
    table = result_of(study).set_index(["model", "x_name"]).y
    prediction = reachlab.simulate(study.groups[0], "two_rate")["prediction"]
    assert list(table["two_rate"]) == pytest.approx([prediction[236:240].mean(), prediction[240:].mean()])
    assert list(table["people"]) == [-11.0, 6.2]


@pytest.mark.parametrize("name", [name for name, preset in PRESETS.items() if preset.question and name != "empty"])
def test_every_preset_has_a_result_and_no_word_of_the_screen(name):
    figure = describe(quick(name))
    words = [caption(figure), *(text for p in figure.panels for text in (p.x.label, p.note, p.title))]
    assert figure.study.view.page != "workbench" or {"test", "result"} & set(keys_of(figure))
    assert not re.search(r"\bnow\b|@|\bpresent\b|\boff\b|\d steps|step \(", " ".join(words))
    assert "imulated" in words[0]


@pytest.mark.parametrize(("source", "name"), [("vetter-wolpert-2000", "reach"), ("first", "sweep")])
def test_shorthand_stays_on_the_screen(source, name):
    figure = describe(source, name=name)
    labels = [each.label for panel in figure.panels for each in (*panel.series, *panel.marks)]
    assert not re.search(r"\bnow\b|@", " ".join([caption(figure), *labels]))


def test_idle_panels_are_left_out_unless_they_are_asked_for():
    assert keys_of(describe("error-size")) == ["prediction", "result"]  # a constant rate, and the prediction again
    assert "posterior" in keys_of(describe("example"))  # flashes leave the observer in doubt
    for asked in (["error", "state", "gain", "posterior"], ["posterior", "result"], ["test"]):
        figure = describe(EXPERIMENT_3, panels=asked)
        assert keys_of(figure) == keys_of(describe(figure.study)) == asked


def test_the_result_waits_for_a_learner_that_has_no_run_yet():
    def solve(experiment, group, model):
        return None if model.learner.samples else outcome_of(experiment, group, model)

    assert keys_of(printed_curves(reachlab.load("rebound"), solve)) == ["hand", "state"]


def test_a_height_that_held_the_screens_panels_still_does():
    figure = describe(EXPERIMENT_3, width_mm=85, height_mm=120)
    assert keys_of(figure) == ["error", "state", "test", "result"]


def test_a_caption_lists_only_the_values_that_had_an_effect():
    def told(*items, **parameters):
        study = Study(groups=[Group(name="a", sequence=items)], models=[Model(name="two_rate", parameters=parameters)])
        return caption(describe(study))

    block = Block(rotation=30, steps=20)
    glimpsed = Block(rotation=30, steps=20, feedback="flashes", flashes=[{"at_cm": 4}])
    assert not re.search("(rest|day) trials|noise|effector|seed", told(block, rest_steps=3, slow_per_effector=False))
    assert "rest trials n = 3" in told(block, Rest(minutes=2), block, rest_steps=3)
    assert "flash noise" in told(glimpsed)
    assert "span translation" not in caption(describe("vetter-wolpert-2000-fig10"))


def test_thirteen_groups_differ_in_grey_even_without_their_markers():
    figure = as_drawn(describe("krakauer-2006"))
    inks = Inks.of(figure, 7, greyscale=True)
    strokes = [inks.stroke(series.style) for series in figure.panels[0].series]
    assert len({(each["marker"], each["markerfacecolor"] == "#ffffff") for each in strokes}) == 13
    for one, other in combinations(strokes, 2):
        apart = abs(int(one["color"][1:3], 16) - int(other["color"][1:3], 16))
        assert one["linestyle"] != other["linestyle"] or apart > 40


def test_a_clamp_is_hatched_and_a_hidden_cursor_is_grey():
    blocks = [Block(rotation=30, steps=9), Block(steps=5, feedback="clamp"), Block(steps=5, feedback="none")]
    figure = describe(Study(groups=[Group(name="a", sequence=blocks)]), panels=["hand"])
    shaded = [(mark.start, mark.end, mark.kind) for mark in figure.panels[0].marks if mark.end]
    assert shaded == [(9.5, 14.5, "clamped"), (14.5, 19.5, "faint")]
    assert re.search(
        "A hatched background marks trials in an error clamp.*Grey shading marks trials with no cursor", caption(figure)
    )


@pytest.fixture(scope="module")
def people():
    groups = [
        Group(name=name, sequence=[Block(rotation=30, steps=40)], parameters={"single_rate": {"rate": rate}})
        for name, rate in (("slow", 0.05), ("quick", 0.3))
    ]
    return reachlab.cohort(Study(groups=groups, models=[Model(name="single_rate")]), participants=8)


def test_a_stray_participant_stands_at_the_edge_and_is_told(people):
    def windows(table):
        return describe(reachlab.summary(table, {"late": (31, 40)}))

    assert "off the scale" not in caption(windows(people))
    strayed = people.copy()
    strayed.loc[strayed.subject == strayed.subject[0], "hand_angle"] = 150.0
    figure = windows(strayed)
    low, high = y_span(figure.panels[0])
    assert high - low < 80
    assert [series.style.beyond for series in as_drawn(figure).panels[0].series if series.style.beyond] == ["^"]
    assert "off the scale, at 150°" in caption(figure)
    assert numbers(figure).y.max() == 150


@pytest.mark.slow
def test_parameters_have_brackets_with_the_fits_own_tests(people):
    fit = reachlab.fit(people, "single_rate")
    figure = describe(fit, name="parameters")
    found = [bracket.numbers["p"] for panel in figure.panels for bracket in panel.brackets]
    np.testing.assert_array_equal(found, fit.differences().p)
    assert figure.panels[1].brackets[0].label.endswith("0.001")
    assert re.search(r"simulated participants.*rate, slow − quick: −0\.\d+", caption(figure))
