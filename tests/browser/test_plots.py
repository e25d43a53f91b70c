import numpy as np
import pytest
from selenium.webdriver import Keys

import reachlab
from reachlab import Group, Study
from reachlab.models.presets.preset import arm, wrist

X_RANGE = "return document.querySelector('.js-plotly-plot').layout.xaxis.range"


def slider(name):
    return f'[data-testid="param-{name}"] [role="slider"]'


def test_plots_follow_a_slider_end_on_its_last_value_and_undo_in_one(start):
    tab = start().click("group-name")  # the focus leaves this box as the drag begins
    before = tab.plotted()
    x, y = tab.point(slider("noise"), 0.65)
    tab.mouse((x, y), "down").pull(x + 20, y)
    tab.until(lambda: tab.plotted() != before)
    for shift in range(40):
        tab.pull(x + 20 - shift, y)
    tab.release(x - 45, y).settle()

    noise = tab.study.models[0].parameters["noise"]
    assert noise == pytest.approx(10 ** float(tab.find(slider("noise")).get_property("value")), rel=0.03)
    assert noise < 1
    expected = reachlab.simulate(tab.study.groups[1], noise=noise)["error"]
    tab.until(lambda: tab.plotted()["Group 7", "kalman", "error"] == expected.tolist())
    tab.click("undo").until(lambda: tab.plotted() == before)


def test_the_history_slider_sets_the_prior_and_turns_the_ellipse(start):
    tab = start()
    turn = tab.find(".why ellipse").get_attribute("transform")
    tab.type('[data-testid="param-history"] [type="text"]', "0.95")
    assert tab.find('[data-testid="param-prior_wrist"] [type="text"]').get_property("value") == "2.534"
    tab.click(tab.point(slider("history"), 0.02))
    assert tab.study.models[0].parameters["history"] < 0.05
    assert tab.find(".why ellipse").get_attribute("transform") != turn


def test_zoom_is_shared_with_the_lanes_and_survives_an_edit_and_its_undo(start):
    tab = start()
    width = tab.find("item", 2).size["width"], tab.find("item", 3).size["width"]
    tab.drag(tab.point("#cursor", 0.3, 0.6), tab.point("#cursor", 0.7, 0.6))
    zoom = tab.js(X_RANGE)
    assert zoom == pytest.approx([30.2, 69.8], abs=0.5)
    assert tab.find("item", 3).size["width"] == pytest.approx(2.5 * width[1], rel=0.02)
    tab.click(tab.find("flip", 2)).click("undo").click("redo")
    assert tab.js(X_RANGE) == zoom
    tab.mouse(tab.point("#cursor", 0.5, 0.6), "down", "up", "down", "up")
    tab.until(lambda: tab.js(X_RANGE) == [0.5, 99.5])


def test_the_cursor_shows_that_steps_update(start):
    tab = start(reachlab.load("krakauer-2006-exp3"))
    tab.click("align-start").mouse(tab.point("#cursor", 33.5 / 99, 0.6))
    tab.until(lambda: tab.js("return document.querySelector('.why h3').textContent") == "Step 34 arm −30°")
    step = reachlab.run(tab.study).query("group == 'Group 7' and step == 34").iloc[0]
    assert f"{step.error:.1f}°".replace("-", "−") in tab.find(".why dl").text
    assert f"({step.gain_upper_arm:.3f}, {step.gain_wrist:.3f})" in tab.find(".why dl").text
    assert tab.all(".why ellipse") and tab.all(".why .gain") and tab.all(".why .within")


def test_legend_pin_panels_and_the_table_of_blocks(start):
    tab = start(Study(groups=(reachlab.load("krakauer-2006").groups[1],)))
    first = tab.plotted()["Group 2", "kalman", "error"]
    tab.click("readout-blocks")
    assert tab.all('[data-testid="blocks"] td')[-1].text == "8.8"

    tab.click("pin").click("set-generic").click("panels").click("uncertainty").press(Keys.ESCAPE)
    tab.click(tab.button("upper arm"))
    plotted = tab.plotted()
    assert plotted["Group 2", "kalman (pinned)", "error"] == first != plotted["Group 2", "kalman", "error"]
    signals = {signal for _, _, signal in plotted}
    assert "variance_wrist" in signals
    assert not any("upper_arm" in signal for signal in signals)


def test_learners_are_overlaid_and_the_inner_panels_follow_the_selected_one(start):
    tab = start().click("overlay").click("overlay-delta")
    assert {(model, signal == "error") for _, model, signal in tab.plotted()} == {
        ("kalman", True), ("delta", True), ("delta", False)
    }  # fmt: skip
    tab.click(tab.find("model", 0))
    assert ("Your group", "kalman", "gain_wrist") in tab.plotted()
    assert "learners differ most" in tab.find("#plots").text


def test_a_long_study_is_thinned_on_screen_and_zoom_shows_every_step(start):
    study = Study(groups=(Group(name="long", sequence=(wrist(30, 50_000), arm(-30, 50_000))),))
    tab, error = start(study), reachlab.simulate(study.groups[0])["error"]
    shown = tab.plotted()["long", "kalman", "error"]
    assert len(shown) < 2000
    assert (min(shown), max(shown)) == (error.min(), error.max())

    tab.drag(tab.point("#cursor", 0.49, 0.6), tab.point("#cursor", 0.512, 0.6))
    low, high = tab.js(X_RANGE)
    shown = tab.plotted()["long", "kalman", "error"]
    np.testing.assert_array_equal(shown[1:-1], error[int(np.ceil(low)) - 1 : int(high)])


@pytest.mark.parametrize("size", [(1280, 720), (1440, 900)])
def test_the_first_screen_fits_and_every_control_has_a_name(start, size):
    tab = start().resize(*size).settle()
    for selector in ("html", "#page", ".lanes", ".side", ".sliders"):
        assert tab.js(
            "const e = document.querySelector(arguments[0]); return e.scrollHeight <= e.clientHeight", selector
        )
    controls = [each for each in tab.all("button, input, select, summary") if each.is_displayed()]
    assert [each.get_attribute("outerHTML") for each in controls if not each.accessible_name.strip()] == []
    requested = tab.js("return performance.getEntriesByType('resource').map((entry) => new URL(entry.name).origin)")
    assert set(requested) == {tab.js("return location.origin")}
