"""A talk is made on the page, and given from its file."""

from selenium.webdriver import Keys

import reachlab
from reachlab.models.study.edits.places import changed, put
from reachlab.models.study.edits.scenes import with_scene

MARKUP = "</script><img src=x onerror=alert(1)> <b>"
STEP = "document.querySelector('.why h3')?.firstChild.textContent"


def test_a_talk_is_sent_given_offline_and_reopened(start, tmp_path):
    study = put(reachlab.load("example"), ["groups", 0, "name"], MARKUP)
    study = with_scene(put(study, ["view", "at_hand"], ["noise", "history"]), MARKUP)
    reach = with_scene(put(study, ["view", "page"], "reach"), "One reach")
    tab = start(study := changed(study, scenes=reach.scenes))
    address, live = tab.driver.current_url, tab.plotted()
    assert "only for people who run reachlab" in tab.click("share").message
    path = tab.click("offer").download("send-html", tmp_path)
    assert path.stat().st_size < 10e6

    tab.visit(path.as_uri())
    assert (tab.find("#talk h1").text, tab.driver.title, tab.all("body img")) == (MARKUP, MARKUP, [])
    assert len(tab.all("lane")) == len(study.groups) and tab.plotted() == live
    noise, history = (f'[data-testid="param-{name}"] [role="slider"]' for name in ("noise", "history"))
    own = tab.find(noise).get_attribute("aria-valuetext")
    value = tab.drag(noise, tab.point(noise, 0.99)).find(noise).get_attribute("aria-valuetext")
    (model,) = (changed(each, parameters=each.parameters | {"noise": float(value)}) for each in study.models)
    table = reachlab.run(changed(study, models=[model]))
    assert value != own and tab.plotted()[MARKUP, "kalman", "error"] == list(table[table.group == MARKUP].error)
    assert tab.click(history).find(noise).get_attribute("aria-valuetext") == own
    assert value in tab.click("about").find("about-text").text

    tab.press(" ").until(f"{STEP} === 'Step 25 ' && !document.querySelector('.playing')")
    tab.drag(tab.point("#cursor", 0.1, 0.6), tab.point("#cursor", 0.3, 0.6))
    assert tab.js("const [low, high] = reachlab.plotly.plots()[0].layout.xaxis.range; return high - low") < 30
    assert tab.press(Keys.PAGE_DOWN).reload().find("endpoint").is_displayed()
    assert tab.js("return performance.getEntriesByType('resource').length") == 0
    assert tab.visit(address).click("flip").open(path).study == study


def test_a_sent_talk_holds_back_an_answer_and_jumps_between_scenes(tab, tmp_path):
    study = put(reachlab.load("example"), ["view", "at_hand"], [])
    study = with_scene(with_scene(with_scene(study, "One"), "Two", text=MARKUP, answer="So."), "Three")
    reachlab.talk(study, path := tmp_path / "talk.html")
    tab.visit(path.as_uri())
    for key, wanted in (
        (Keys.END, ["Three"]),
        (Keys.PAGE_UP, ["Two", MARKUP, "So."]),
        (Keys.HOME, ["One"]),
        (Keys.PAGE_DOWN, ["Two", MARKUP]),
        (Keys.PAGE_DOWN, ["Two", MARKUP, "So."]),
        ("o" + Keys.ARROW_RIGHT + Keys.ENTER, ["Three"]),
    ):
        assert [each.text for each in tab.press(key).all("#talk h1, #talk .words p") if each.text] == wanted
    assert tab.click("overview").click("scene").find("#talk h1").text == "One"
