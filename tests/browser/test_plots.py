import numpy as np
import pytest
from selenium.webdriver import Keys

import reachlab
from reachlab import Group, Repeat, Study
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
    tab = start().click("readout-maths").click("all-parameters")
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
    tab.double_click(tab.point("#cursor", 0.5, 0.6))
    tab.until(lambda: tab.js(X_RANGE) == [0.5, 99.5])


def test_the_cursor_shows_that_steps_update(start):
    tab = start(reachlab.load("krakauer-2006-exp3"))
    tab.click("readout-maths").click("align-start").mouse(tab.point("#cursor", 33.5 / 99, 0.6))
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


def on_curve(tab, group, step, signal="error"):
    """The pixel of one step of a group's curve, from Plotly's own drawing."""
    script = """const [group, step, signal] = arguments, div = document.querySelector('.js-plotly-plot');
        const trace = div.data.find(({ meta }) => meta.group === group && meta.signal === signal);
        const { xaxis, [trace.yaxis.replace('y', 'yaxis')]: yaxis } = div._fullLayout, box = div.getBoundingClientRect();
        return [box.left + xaxis._offset + xaxis.l2p(step), box.top + yaxis._offset + yaxis.l2p(trace.y[trace.x.indexOf(step)])]"""  # noqa: E501
    return tuple(map(round, tab.js(script, group, step, signal)))


def faded(tab):
    script = """return document.querySelector('.js-plotly-plot').data
        .filter(({ uid }) => getComputedStyle(document.querySelector('.trace' + uid)).opacity < 1)
        .map(({ name }) => name)"""
    return set(tab.js(script))


def test_pointing_names_a_curve_and_lights_its_lane_and_the_reverse(start):
    tab = start()
    tab.mouse(on_curve(tab, "Group 7", 45))
    assert tab.find(".curve-tip").text.startswith("Group 7")
    assert [lane.get_attribute("data-group") for lane in tab.all(".lane.lit")] == ['"Group 7"']
    assert faded(tab) == {"Group 1", "Your group"}

    tab.mouse(on_curve(tab, "Group 7", 20))  # where two groups share a curve
    assert len(tab.all(".lane.lit")) == 2
    tab.mouse(tab.point(tab.find("lane", 0), 0.7))
    assert (faded(tab), tab.all(".curve-tip")) == ({"Group 7", "Your group"}, [])
    assert tab.click(on_curve(tab, "Group 7", 45)).study.view.group == "Group 7"
    assert faded(tab.mouse(tab.point("#header"))) == set()
    tab.until(lambda: {name.text for name in tab.all(".curve-names b")} == {"Group 1", "Group 7", "Your group"})

    tab.mouse(tab.point(tab.find("lane", 1), 0.9))
    lit = {name.text for name in tab.all(".curve-names b") if name.value_of_css_property("opacity") == "1"}
    assert lit == {"Group 7"}


def test_the_name_of_a_curve_goes_with_its_page(start):
    tab = start()
    tab.click(tab.button("Fit")).click(tab.button("Workbench")).mouse(on_curve(tab, "Group 7", 45)).find(".curve-tip")
    tab.driver.back()
    tab.until(lambda: tab.all(".fit") and not tab.all(".curve-tip"))


def test_each_of_many_groups_has_a_small_plot_that_follows_a_slider(start):
    tab = start(reachlab.load("krakauer-2006"))

    def pictures():
        return tab.js("return [...document.querySelectorAll('.multiple canvas')].map((each) => each.toDataURL())")

    tab.until(lambda: len(set(pictures())) == 13)
    assert [each.text for each in tab.all("multiple")] == [group.name for group in tab.study.groups]
    before, (x, y) = pictures(), tab.point(slider("noise"), 0.65)
    tab.mouse((x, y), "down").pull(x + 20, y).until(lambda: not set(pictures()) & set(before))
    tab.release(x + 20, y).settle()

    assert tab.click(tab.find("multiple", 2)).study.view.group == "Group 3"
    tab.until(lambda: len(faded(tab)) == 12 and "Group 3" not in faded(tab))
    assert tab.click("readout-cursor").find(".why .whose").text == "Kalman learner in Group 3, at 1 on the axis"
    assert tab.find(".why h3").text.startswith("Step 67")
    assert not tab.all("multiple")


def test_a_panel_is_enlarged_and_put_back_with_no_step_to_undo(start):
    tab = start().click("enlarge-gain")
    assert {signal for _, _, signal in tab.plotted()} == {"gain_upper_arm", "gain_wrist"}
    assert tab.all("body.no-undo")
    assert ("Group 1", "kalman", "error") in tab.click("enlarge-gain").plotted()


def test_a_slider_moves_the_stacked_bands_without_redrawing_the_axes(start):
    tab = start(Study(groups=reachlab.load("krakauer-2006-exp4").groups[-1:], models=[{"name": "gated"}]))
    shapes = "return [...document.querySelectorAll('.js-fill')].map((path) => path.getAttribute('d'))"
    x, y = tab.point(slider("hazard"), 0.9)
    tab.mouse((x, y), "down").pull(x + 4, y).settle()
    before = tab.js(shapes)
    tab.js("const react = Plotly.react; window.redrawn = 0; Plotly.react = (...all) => (redrawn++, react(...all))")
    tab.pull(x - 4, y).settle().until(lambda: tab.js(shapes) != before)
    assert tab.js("return redrawn") == 0
    tab.release(x - 4, y).settle()
    run = reachlab.run(tab.study)
    assert tab.plotted()[run.group[0], "gated", "posterior_naive"] == run.posterior_naive.tolist()


def test_an_overlaid_learners_own_posterior_is_one_click_away(start):
    tab = start().click("overlay").click("overlay-gated").click("model")
    assert ("Your group", "gated", "posterior_memory") not in tab.plotted()
    assert ("Your group", "gated", "posterior_memory") in tab.click("own-posterior").plotted()
    tab.until(lambda: tab.find(".why .whose").text == "Gated Kalman (ours) in Your group")


def test_blocks_reaches_the_last_block_and_gives_the_adaptation_under_a_clamp(start):
    sequence = [Repeat(times=50, sequence=[arm(30, 2)]), arm(-30, 10), arm(0, 60, feedback="clamp")]
    study = Study(groups=[Group(name="G", sequence=sequence)], models=[{"name": "two_rate"}])
    tab = start(study).click("readout-blocks").click("blocks-right")
    clamp = reachlab.run(study).prediction[-60:]
    cells = [cell.get_property("textContent").replace("−", "-") for cell in tab.all('[data-testid="blocks"] td')[-4:]]
    assert cells[0].startswith("52 ")
    assert cells[1:3] == [f"{clamp[:6].mean():.1f}", f"{clamp[-6:].mean():.1f}"]
    assert cells[3] == f"adaptation {clamp.min():.1f} to {clamp.max():.1f}"
    assert tab.find("#blocks .whose").text == "Two rates in G"
    assert tab.type("first-block", "7").find('[data-testid="blocks"] td').text.startswith("7 ")
