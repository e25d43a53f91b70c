import json

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from selenium.webdriver.support.select import Select

import reachlab
from reachlab.models.explore.api import populated, sweeping
from reachlab.models.study.edits.places import put


def traces(tab):
    tab.until("document.querySelector('#explore-plot > :not(.outdated)') && !document.querySelector('progress')")
    return json.loads(tab.js("return JSON.stringify(document.querySelector('.js-plotly-plot').data)"))


def test_a_heat_map_equals_pythons_and_a_click_applies_its_cell(start):
    tab = start(put(reachlab.load("rebound"), ["view", "page"], "explore"))
    tab.click("explore-mode-map")
    Select(tab.find("y-name")).select_by_value("block3_steps")
    tab.settle().type("x-count", "5").type("y-count", "4").type("y-low", "3").type("y-high", "12")
    expected = reachlab.sweep(tab.study, slow_retention=np.linspace(0.9, 1, 5), block3_steps=[3, 6, 9, 12])
    before = traces(tab)[0]["z"]
    assert_allclose(np.ravel(before, "F"), expected["rebound"])

    tab.click(tab.point(".heatmaplayer image", 0.3, 0.9))
    tab.until(lambda: tab.study.groups[0].sequence[2].steps == 3)
    assert tab.study.models[0].parameters["slow_retention"] == 0.925
    assert traces(tab)[0]["z"] == before
    assert tab.click("undo").study.groups[0].sequence[2].steps == 12

    tab.type("x-high", "2")
    assert "Slow retention: 2.0 is out of range" in tab.message
    assert tab.study.view.explore.x.high is None


def test_a_fan_follows_a_slider_and_its_highest_value_can_be_applied(start):
    tab = start(sweeping(reachlab.load("krakauer-2006"), "overnight=0:1:3", group="Group 2", measure="savings"))
    slider = '[data-testid="param-retention"] [role="slider"]'
    tab.drag(tab.point(slider, 0.9), tab.point(slider, 0.6))
    assert tab.study.models[0].parameters["retention"] < 0.98
    curves = [y for trace in traces(tab)[:3] for y in trace["y"] if y is not None]
    assert_allclose(curves, reachlab.sweep(tab.study)["error"])
    assert tab.click("highest").study.models[0].parameters["overnight"] == 1


def tooltip(tab, place):
    tab.mouse((place[0] + 1, place[1]), place)
    script = "return [...document.querySelectorAll('.hovertext .nums')].map((text) => text.dataset.unformatted)[0]"
    return tab.until(lambda: tab.js(script))


def test_tooltips_on_a_logarithmic_axis_give_the_values(start):
    tab = start(sweeping(reachlab.load("krakauer-2006"), "drift=0.01:1:6", "block1_steps=2:9:4"))
    traces(tab)
    across, up, _ = tooltip(tab, tab.point(".heatmaplayer image", 4.5 / 6, 2.5 / 4)).split("<br>")
    assert (across.split(": ")[1], up) == ("0.3981", "block 1 steps: 4")
    traces(tab.click("explore-mode-fan"))
    assert tooltip(tab, tab.point(tab.find(".scatterlayer .point", 4))).startswith("0.3981, ")


def test_a_cohort_is_drawn_and_saved_as_python_simulates_it(start, tmp_path):
    tab = start(populated(reachlab.load("rebound")))
    tab.type("participants", "5").click("reseed")
    traces(tab)
    expected = reachlab.cohort(reachlab.load("rebound"), participants=5, seed=1)
    assert_allclose(tab.plotted()["Rebound", "two_rate", "hand_angle"], expected.groupby("trial")["hand_angle"].mean())
    assert_allclose(pd.read_csv(tab.download("explore-save", tmp_path))["hand_angle"], expected["hand_angle"])


def test_coin_sharpens_on_the_workbench_into_pythons_mean(start, compiled_coin):
    study = put(reachlab.load("rebound"), ["models", 1, "parameters", "runs"], 40)
    tab = start(study)
    tab.until("document.querySelector('#page').textContent.includes('SD of 40 runs')")
    expected = reachlab.simulate(study.groups[0], study.models[1])["prediction"]
    assert_allclose(tab.settle().plotted()["Rebound", "coin", "hand_angle"], -expected)
