from selenium.webdriver import Keys

import reachlab


def test_a_remedy_and_a_match_are_one_click_each_and_undo_takes_the_match_back(start):
    tab = start(reachlab.load("minute-wait"))
    assert tab.find("caution").text == "The rest has no effect on Two rates."
    curves = tab.click("remedy").plotted()
    assert curves["Wait", "two_rate", "prediction"][70] < curves["Wait", "two_rate", "prediction"][69] - 1
    assert curves["Wait", "people", "prediction"] == [26.7, 19.2]

    before = tab.click("overlay").click("overlay-single_rate").study.models
    tab.click("match").until(lambda: "Refitted Single rate" in tab.message)
    assert "even after a refit" in tab.settle().find("#plots").text
    assert tab.press("z", Keys.CONTROL).study.models == before
    assert "with their present parameters" in tab.find("#plots").text


def test_the_presets_fit_a_small_screen(start):
    tab = start(reachlab.load("empty")).resize(1280, 720).click("presets")
    script = "const s = arguments[0].parentNode; return [s.scrollHeight - s.clientHeight, s.getBoundingClientRect()]"
    hidden, box = tab.js(script, tab.find(".presets"))
    assert hidden == 0
    assert 0 <= box["left"] < box["right"] <= 1280
    assert box["bottom"] <= 720
