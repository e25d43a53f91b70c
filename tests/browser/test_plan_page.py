"""From a question to the participants needed."""

import json

from reaches import table, two_groups
from selenium.webdriver.support.ui import Select

import reachlab
from reachlab.components.runtime import jobs
from reachlab.models.study.edits.places import changed


def on_plan(**plan):
    study = reachlab.load("rebound")
    groups = [changed(study.groups[0], name=name) for name in ("Controls", "Patients")]
    view = changed(study.view, page="plan", plan={"repeats": 3, **plan})
    return changed(study, groups=groups, models=[{"name": "single_rate"}], view=view)


def answer(tab):
    tab.until(lambda: tab.settle().all("save-plan"))
    return tab.find("answer").text


def test_the_page_answers_as_python_does_and_saves_that(start, tmp_path, small_plans):
    tab = start(on_plan())
    assert "to tell Single rate from Two rates" in answer(tab)
    assert tab.find("plan-two_rate").is_selected()

    Select(tab.find("question")).select_by_value("parameter")
    Select(tab.settle().find("parameter")).select_by_value("rate")
    tab.until(lambda: "do not differ in rate" in answer(tab))
    Select(tab.find("effect")).select_by_value("ratio")
    plan = reachlab.plan(tab.settle().type("effect-size", "0.4").study)
    assert plan.needed and answer(tab) == str(plan)
    assert "a rate of 0.1 against 0.04" in tab.find("basis").text
    assert json.loads(tab.click("save-plan").download("plan-json", tmp_path).read_text()) == plan.document()


def test_a_plan_is_cancelled_and_started_again(start, small_plans):
    tab = start(on_plan(repeats=2_000))
    tab.js("arguments[0].click()", tab.find("cancel-plan"))
    tab.find("resume-plan")
    tab.until(lambda: all(job.done for (_, slot), job in list(jobs.SLOTS.held.items()) if slot == "plan"))
    assert "participants a group" in answer(tab.type("repeats", "3"))


def test_a_window_takes_its_scatter_from_the_open_data_and_changes_no_other_pages_settings(start):
    tab = start(on_plan(question="window", window=(40, 60), effect={"kind": "difference", "size": 2}))
    tab.click(tab.button("Fit")).click("example-data").click(tab.button("Plan"))
    tab.until(lambda: answer(tab) and "from the pilot's 24 participants" in tab.find("basis").text)
    assert tab.find("preregistration").text.startswith("We will test") and not tab.all("noise")
    assert not tab.all(".scatters")
    before = tab.click("like-data").study
    after = tab.type("participants", "33").type("noise", "5").study
    assert "With the planned 33" in tab.until(lambda: answer(tab) and tab.find("#plan-status").text)
    assert changed(after, view=changed(after.view, plan=before.view.plan)) == before


def test_the_groups_that_are_chosen_are_those_that_are_compared(start, tmp_path):
    table(two_groups()).to_csv(path := tmp_path / "groups.csv", index=False)
    tab = start(on_plan(question="window", window=(40, 60), effect={"kind": "difference", "size": 2})).open(path)
    tab.click(tab.button("Plan")).until(lambda: "young and old differ" in answer(tab))
    for first, second in (("Patients", "Controls"), ("old", "young")):
        Select(tab.find("compared-0")).select_by_value(first)
        tab.until(lambda pair=f"{first} and {second} differ": pair in answer(tab))
        other = Select(tab.find("compared-1"))
        assert (other.first_selected_option.text, {each.text for each in other.options}) == (second, {first, second})
