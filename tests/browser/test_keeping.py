"""Nothing is lost: files, links, reloads, closed tabs and a server that stops."""

import json

import pytest
from selenium.webdriver import Keys

import reachlab
from driving import served
from reachlab.models.study import links
from support import ROOT

FORMAT_1 = ROOT / "tests" / "format-1"


def address_of(tab):
    return tab.js("return location.origin + '/'")


def test_a_saved_file_opens_again_and_a_broken_one_changes_nothing(start, tmp_path):
    tab = start().click("flip")
    edited = tab.study
    saved = tab.click("file").download(tab.button("Save the study"), tmp_path)
    assert reachlab.load(saved) == edited

    (broken := tmp_path / "broken.json").write_text(saved.read_text().replace('"arm"', '"wirst"', 1))
    tab.open(broken)
    assert tab.message == 'broken.json: groups[1].sequence[2].effector: "wirst" is not one of wrist, arm'
    assert tab.study == edited
    assert tab.click("undo").open(saved).study == edited


def test_a_shared_link_gives_the_same_screen_in_a_fresh_browser(start):
    tab = start().click("flip").click("align-last_block").click("pin").click("zoom")
    tab.js("navigator.clipboard.writeText = async (text) => (window.copied = text)")
    link, study, plotted = tab.click("share").js("return window.copied"), tab.study, tab.plotted()
    tab.driver.switch_to.new_window("tab")
    tab.driver.execute_cdp_cmd("Storage.clearDataForOrigin", {"origin": link.split("/#")[0], "storageTypes": "all"})
    assert tab.visit(link).study == study
    assert tab.plotted() == plotted


def test_a_cut_off_link_is_refused_and_a_whole_one_can_be_undone(start):
    tab = start().click("flip")
    mine, link = tab.study, f"{address_of(tab)}#{links.encode(reachlab.load('krakauer-2006'))}"
    tab.visit(link[:-40]).until(lambda: "cut off" in tab.message)
    assert tab.study == mine
    tab.visit(link).until(lambda: len(tab.study.groups) == 13)
    assert tab.click("undo").study == mine


def test_pages_have_addresses_and_back_and_forward_change_only_the_page(start):
    tab = start()

    def where():
        return tab.settle().js("return location.pathname"), tab.study.view.page

    assert where() == ("/workbench", "workbench")
    tab.click(tab.button("Papers")).click(tab.button("Workbench")).click("flip").click(tab.button("Fit"))
    assert (where(), tab.driver.title) == (("/fit", "fit"), "Fit · reachlab")
    groups = tab.study.groups
    for go, page in (("go(-2)", "papers"), ("back()", "workbench"), ("go(3)", "fit")):
        tab.js(f"history.{go}")
        tab.until(lambda page=page: where() == (f"/{page}", page))
        assert tab.study.groups == groups
        assert links.decode(tab.js("return location.hash")) == tab.study

    assert tab.visit(f"{address_of(tab)}explore").study.groups == groups
    assert where() == ("/explore", "explore")
    tab.driver.back()
    tab.until(lambda: where() == ("/fit", "fit"))
    assert tab.study.groups == groups


def test_a_link_without_a_path_opens_on_its_studys_page(start):
    tab = start()
    address = f"{address_of(tab)}#{links.encode(reachlab.load('vetter-wolpert-2000'))}"
    tab.driver.switch_to.new_window("tab")
    assert tab.visit(address).study.view.page == "reach"
    assert tab.js("return location.pathname") == "/reach"


def test_a_removal_offers_undo_and_keys_act_only_on_what_has_focus(start):
    tab = start()
    whole = tab.study.groups
    tab.click("item").js("document.querySelector('[role=slider]').focus()")
    assert tab.press(Keys.BACKSPACE).study.groups == whole
    tab.js("document.activeElement.blur()")
    assert tab.press(Keys.DELETE).study.groups == whole

    tab.click("overlay").click("overlay-two_rate").click("remove-model")
    assert tab.message.startswith("Removed the learner")
    assert len(tab.click("undo-removal").study.models) == 2
    assert tab.click("remove-model").click("flip").message == ""


def test_a_problem_is_worded_as_the_page_is_and_goes_with_its_cause(start):
    tab = start().click("export").click("export-exact").type("export-width_mm", "5")
    assert tab.message == 'Width: "5" is out of range; give 20 to 1,500'
    assert tab.type("export-width_mm", "90").message == ""
    tab.click("export-width_mm").press("x").click("export-letters")  # one press, which leaves the box and ticks
    assert "is not a number" in tab.message
    assert tab.press(Keys.ESCAPE).message == ""


def test_a_reload_keeps_the_work_and_its_history(start):
    tab = start()
    first, edited = tab.study, tab.click("flip").study
    assert tab.reload().study == edited
    assert tab.click("undo").study == first
    assert tab.click(tab.point("group-name", 0.9)).press(" 2").reload().study.groups[2].name == "Your group 2"


def test_text_that_is_still_being_typed_survives_a_close_that_gives_no_warning(start):
    tab = start()
    tab.click(tab.point("group-name", 0.9)).press(" 2").until(
        "Object.values(localStorage).join().includes('Your group 2')"
    )
    tab.js("addEventListener('pagehide', (event) => event.stopImmediatePropagation(), true)")
    assert tab.reload().study.groups[2].name == "Your group 2"


def test_the_page_says_when_the_server_is_gone_and_catches_up_when_it_is_back(start):
    tab = start()
    with served("example") as address:
        tab.visit(address)
    tab.mouse(tab.point("flip"), "down", "up", tab.point("palette-day"), "down", "up")
    tab.until(lambda: "reachlab has stopped" in tab.find("#gone").text)
    with served("--port", address.strip("/").rpartition(":")[2]):
        study = tab.settle().study
        assert not tab.find("#gone").is_displayed()
    assert (study.groups[0].sequence[0].rotation, study.groups[2].sequence[-1].kind) == (-30, "day")
    assert all("ERR_CONNECTION_REFUSED" in line or "did not respond" in line for line in tab.complaints())


def test_a_released_autosave_opens_with_the_gesture_that_was_on_its_way(start):
    tab = start()
    session = json.loads((FORMAT_1 / "every-page-session.json").read_text(encoding="utf-8"))
    del session["looking"]["match"]  # which would end, and be the step to undo
    queue = [{"gesture": {"do": "on_fit_page", "what": "close_data"}}]
    record = {"format": 1, "saved": 2e12, "title": "Released", "session": session, "queue": queue}
    tab.js("localStorage['reachlab.autosave.released'] = arguments[0]", json.dumps(record))
    address, is_open = address_of(tab), "return 'upload' in reachlab.state.session.states.data.fit"
    tab.driver.switch_to.new_window("tab")
    assert len(tab.visit(address).study.scenes) == 5 and not tab.js(is_open)
    assert tab.click("undo").js(is_open)


@pytest.mark.parametrize("stored", ["link", "autosave"])
def test_format_1_opens_in_the_browser(start, stored):
    tab = start()
    address = address_of(tab)
    if stored == "link":
        address += (FORMAT_1 / "link.txt").read_text().strip()
    else:
        tab.js("Object.assign(localStorage, arguments[0])", json.loads((FORMAT_1 / "autosave.json").read_text()))
    tab.driver.switch_to.new_window("tab")
    assert tab.visit(address).study == reachlab.load(FORMAT_1 / "study.json")
