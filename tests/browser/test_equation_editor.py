"""Typing a learner into the page."""

import numpy as np
import pytest
from selenium.webdriver import Keys

import reachlab
from reachlab import Model

TWO_RATES = "prediction = slow + fast\nslow <- As*slow + Bs*error\nfast <- Af*fast + Bf*error"


def set_value(tab, name, value):
    tab.type(f'[data-testid="param-{name}"] input[type=text]', str(value))


def retype(tab, text):
    return tab.click("equations").press("a", Keys.CONTROL).press(text)


def test_three_lines_give_curves_sliders_states_and_working_and_a_mistake_keeps_them(start):
    tab = start().click("learner").click("learner-equations").press("a", Keys.CONTROL).press(TWO_RATES)
    for name, value in {"As": 0.992, "Bs": 0.02, "Af": 0.59, "Bf": 0.21}.items():
        set_value(tab, name, value)
    expected, good = reachlab.simulate(tab.study.groups[2], "two_rate"), tab.plotted()
    for signal in ("error", "slow", "fast"):
        np.testing.assert_allclose(good["Your group", "equations", signal], expected[signal], atol=1e-9)
    assert "0.992 × " in tab.click("readout-maths").find(".why:has(dl)").get_attribute("textContent")

    tab.click("equations").press(Keys.END, Keys.CONTROL).press(")")
    assert tab.find(".editor .wrong").get_attribute("textContent").endswith("Bf*error)")
    assert tab.find("p.mistake").text.startswith('Line 3: there is a ")"')
    assert tab.reload().plotted() == good
    assert tab.find("equations").get_attribute("value") == f"{TWO_RATES})"
    tab.click("undo").until(lambda: tab.find("equations").get_attribute("value") == TWO_RATES)
    assert not tab.all("p.mistake")


def test_a_value_that_divides_by_zero_names_the_step_and_leaves_the_other_learner(start):
    tab = start().click("overlay").click("overlay-equations")
    set_value(retype(tab, "prediction = x\nx <- 0.9*x + error/T"), "T", 170)
    assert tab.study.models[1].ranges == {"T": (0, 500)}
    set_value(tab, "T", 0)
    assert "at step 1, x on line 2 divides by zero" in tab.find("p.mistake").text
    assert {model for _, model, _ in tab.plotted()} == {"kalman"}
    set_value(tab, "T", 5)
    assert {model for _, model, _ in tab.plotted()} == {"kalman", "equations"}


def test_a_copy_lies_on_its_original_until_it_is_edited(start):
    study = reachlab.load("rebound").model_copy(update={"models": (Model(name="pea"),)})
    tab = start(study).click("edit-copy")

    def errors():
        return [values for (_, _, signal), values in tab.plotted().items() if signal == "error"]

    assert errors()[0] == pytest.approx(errors()[1])
    tab.press(Keys.END, Keys.CONTROL).press("/2")
    assert errors()[0] != pytest.approx(errors()[1])
    assert tab.study.models[0] == study.models[0]
