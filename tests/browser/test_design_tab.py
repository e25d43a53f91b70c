from selenium.webdriver.support.select import Select

import reachlab
from reachlab.models.plan import fitted
from reachlab.models.plan.design import search
from reachlab.models.plan.result import SampleSize
from reachlab.models.study.edits.places import put


def design_tab(start, monkeypatch, tries):
    monkeypatch.setattr(search, "_ROUNDS", ((8, tries),))
    monkeypatch.setattr(fitted, "participants_needed", lambda lane, *_: [SampleSize(n, n, n) for n in (6, lane.steps)])
    return start(put(reachlab.load("rebound"), ["view", "page"], "plan")).click("plan-tab-design")


def test_a_search_gives_pythons_design_which_is_kept_undone_and_opened_in_the_workbench(start, monkeypatch, tmp_path):
    tab = design_tab(start, monkeypatch, 200)
    tab.type("design-steps", "60").click("start-design")
    expected = reachlab.design(["two_rate", "single_rate"], reachlab.load("rebound"), steps=60)
    answer = "The design needs 60 participants for 80% power, where “Rebound” needs 164."
    assert tab.until(lambda: tab.all("design-answer"))[0].text == answer
    assert expected.headline in tab.find("design-direction").text
    tab.until(lambda: [cell.text for cell in tab.all("#plan-stage td:last-child")] == ["60", "164"])

    assert not tab.click("undo").all("design-answer")
    tab.click("redo").reload()
    assert tab.until(lambda: tab.all("design-answer"))[0].text == answer

    tab.click("use-design")
    assert (tab.study.view.page, tab.study.visible_groups) == ("workbench", [expected.group])
    assert tab.click("undo").study.groups == reachlab.load("rebound").groups

    tab.click("design-marking-True").click("design-block-2")
    reachlab.save(put(reachlab.load("savings"), ["view", "page"], "plan"), other := tmp_path / "other.json")
    tab.open(other)
    tab.until(lambda: tab.all("design-steps"))  # the result and the marks went with their lane
    assert not tab.all("design-table")


def test_a_search_can_be_stopped_and_says_when_two_learners_are_one(start, monkeypatch):
    tab = design_tab(start, monkeypatch, 10**9)
    tab.click("design-marking-True").click("start-design")
    assert "tick the blocks" in tab.message.lower()
    tab.click("design-block-3").click("start-design").click("stop-design")
    assert tab.all("start-design")
    assert not tab.all("design-answer")

    assert not tab.all("design-no_aim")
    Select(tab.find("design-learner-1")).select_by_value("competition")
    tab.settle().click("design-no_aim").click("start-design")
    assert "cannot be told apart" in tab.until(lambda: tab.all("design-problem"))[0].text
    assert not tab.click("design-no_aim").all("design-problem")


def test_the_page_says_when_the_design_needs_more_people_and_what_the_open_data_gave_them(start, monkeypatch):
    tab = design_tab(start, monkeypatch, 50)
    tab.click(tab.button("Fit")).click("example-data").click(tab.button("Plan"))
    tab.type("design-steps", "170").click("start-design")
    tab.until(lambda: "Keep “Rebound”, which is as good" in tab.find("#plan-status").text)
    assert "as those of the open data do, but learn with the workbench's values" in tab.find("#plan-stage").text
