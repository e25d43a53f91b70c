"""Nothing is lost: files, links, reloads, closed tabs and a server that stops."""

import json

import pytest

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


def test_a_reload_keeps_the_work_and_its_history(start):
    tab = start()
    first, edited = tab.study, tab.click("flip").study
    assert tab.reload().study == edited
    assert tab.click("undo").study == first
    assert tab.click(tab.point("group-name", 0.9)).press(" 2").reload().study.groups[2].name == "Your group 2"


def test_two_tabs_are_apart_and_a_closed_tabs_work_comes_back(start):
    tab = start()
    example, mine, address = tab.study, tab.click("flip").study, address_of(tab)
    first = tab.driver.current_window_handle
    tab.driver.switch_to.new_window("tab")
    second = tab.driver.current_window_handle
    assert tab.visit(address).study == example
    tab.click("palette-arm")

    tab.driver.switch_to.window(first)
    assert tab.reload().study == mine
    tab.driver.close()
    tab.driver.switch_to.window(second)
    tab.until("navigator.locks.query().then(({ held }) => held.length === 1)")
    tab.driver.switch_to.new_window("tab")
    assert tab.visit(address).study == mine


def test_opening_a_preset_shelves_the_work_on_screen(start):
    tab = start().click("flip")
    mine = tab.study
    tab.click("presets").click(tab.button("All 13 groups")).click("flip")
    tab.click("file").click(tab.button("Group 1, Group 7, Your group"))
    assert tab.study == mine


def test_the_page_says_when_the_server_is_gone_and_catches_up_when_it_is_back(start):
    tab = start()
    with served() as address:
        tab.visit(address)
    tab.mouse(tab.point("flip"), "down", "up", tab.point("palette-day"), "down", "up")
    tab.until(lambda: "reachlab has stopped" in tab.find("#gone").text)
    with served("--port", address.strip("/").rpartition(":")[2]):
        study = tab.settle().study
        assert not tab.find("#gone").is_displayed()
    assert (study.groups[0].sequence[0].rotation, study.groups[2].sequence[-1].kind) == (-30, "day")
    assert all("ERR_CONNECTION_REFUSED" in line or "did not respond" in line for line in tab.complaints())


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
