"""Looking at data on the Fit page: the grid of participants, and the windows."""

import pandas as pd
import pytest
from pypdf import PdfReader
from reaches import person, table, two_groups
from selenium.webdriver import Keys
from selenium.webdriver.support.ui import Select

import reachlab
from support import shared


@pytest.fixture
def file(tmp_path):
    table(two_groups(), person("odd", gain=-1, group="old")).to_csv(path := tmp_path / "groups.csv", index=False)
    return path


def idle(tab):
    tab.until(lambda: tab.all("view-means") and not tab.all(".fit .progress"))
    return tab.settle()


def values(tab, name):
    return [box.get_attribute("value") for box in tab.all(name)]


def trial(tab, number, trials=100):
    return tab.point("[data-span] .nsewdrag", (number - 0.5) / trials)


def test_a_click_excludes_a_flagged_participant_and_undo_brings_them_back(start, file, tmp_path):
    tab = start().open(file)
    assert "1 flagged" in tab.find("view-participants").text
    tab.click("view-participants").until(lambda: len(tab.all(".person .model")) == 13)
    tab.js("document.fonts.dispatchEvent(new Event('loadingdone'))")  # a late font must refit only text, without errors
    assert tab.find(".person.flagged").text.split("\n") == ["odd", "wrong sign"]

    tab.click(".person.flagged")
    assert tab.find(".person.flagged").get_attribute("aria-pressed") == "true"
    assert "1 participant excluded: odd." in tab.find("notes").text
    saved = pd.read_csv(tab.click("save-fit").download("windows-csv", tmp_path), keep_default_na=False)
    pd.testing.assert_frame_equal(saved, reachlab.summary(file, exclude="odd").table())

    tab.press("z", Keys.CONTROL)
    assert tab.find(".person.flagged").get_attribute("aria-pressed") == "false"
    assert "13 participants" in idle(tab).find("#fit-status").text


def test_a_drag_names_a_window_which_keeps_its_trials_through_cycles_and_a_reload(start, file):
    tab = idle(start().open(file))
    tab.drag(trial(tab, 60), trial(tab, 41)).press("middle" + Keys.ENTER)
    assert values(tab, "window-name") == ["baseline", "early", "middle", "late", "aftereffect"]
    (contrast,) = reachlab.summary(file, {"middle": (41, 60)}).differences("middle")
    assert f"young − old 13 {contrast.found.difference:.2f}°".replace("-", "−") in tab.find("window-differences").text

    assert values(tab.type("cycle", "4"), "window-span")[2] == "11:15"
    tab.click(tab.find("remove-window", 4)).type("cycle", "").reload()
    tab.until(lambda: values(tab, "window-span") == ["11:20", "21:30", "41:60", "71:80"])
    assert "not within trials 1–100" in tab.type("window-span", "90:120").message
    assert values(idle(tab).click("offer"), "window-span")[::4] == ["11:20", "81:85"]


def test_avraham_et_als_result_is_reached_and_exported_without_leaving_the_page(start, tmp_path):
    tab = start().open(shared("data/avraham-cues/AssociativeAdaptation_Exp1_Differential_trials.mat"))
    tab.until(lambda: tab.all("question"))
    tab.click("accept-reading").until(lambda: tab.all("view-windows"))
    tab.click("view-windows").type("beyond", "60").type("window-span", "2:600").click("change")
    Select(tab.find("split")).select_by_visible_text("rotation (ri)")
    assert "0° − 15° 16 0.961° 0.301 to 1.620 3.11 (15)" in tab.settle().find("window-level-differences").text
    assert "0° − 15° 16 1.285° 0.520 to 2.051 3.58 (15)" in tab.click("previous").find("window-level-differences").text
    tab.click("export").until("document.querySelector('.export [aria-busy=false]')")
    text = PdfReader(tab.download('[data-testid="save-figure.pdf"]', tmp_path)).pages[0].extract_text()
    assert "rotation on the trial before" in text and "1.29°" in text
