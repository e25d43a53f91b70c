"""Tests share a browser and an address, and must find nothing of each other's there."""

import pytest

LEFT = "return caches.has('left').then((has) => [has, localStorage.left, sessionStorage.left, reachlab.state.past])"


@pytest.mark.parametrize("_again", range(2))
def test_a_test_finds_no_tab_and_no_storage_of_the_last(start, _again):
    tab = start()
    assert (tab.js(LEFT), tab.study.seed, len(tab.driver.window_handles)) == ([False, None, None, []], 0, 2)
    tab.js("reachlab.send({ do: 'set_value', place: ['seed'], value: 7 })")
    tab.settle().js("localStorage.left = sessionStorage.left = 1; return caches.open('left').then(() => {})")
    address = tab.driver.current_url
    tab.driver.switch_to.new_window("tab")
    tab.visit(address)
