"""Several tabs share one browser's storage: newer work is never overwritten, and all of it can be found again."""

import json
import random
from contextlib import ExitStack
from pathlib import Path

import pytest

import reachlab
from driving import served
from reachlab.components.runtime import file_store
from reachlab.models.study import links

DATA = "participant,trial,rotation,hand\n" + "".join(f"a,{n},{30 * (n > 5)},{-n}\n" for n in range(1, 21))
CACHED = "caches.open('reachlab').then((cache) => cache.keys()).then((keys) => keys.map(({ url }) => url))"


class Browser:
    """Tabs of the app, beside a blank one that keeps the browser running."""

    def __init__(self, tab, address=None):
        self.tab, self.driver = tab, tab.driver
        self.address = address or tab.js("return location.origin + '/'")
        self.first = self.driver.current_window_handle
        self.driver.switch_to.new_window("tab")
        self.blank = self.driver.current_window_handle
        self.go_to(self.first)

    def go_to(self, handle):
        self.driver.switch_to.window(handle)
        return self.tab

    def open(self, *closed):
        """A new tab, once the browser has let go of the `closed` ones."""
        self.go_to(self.blank)
        self.driver.switch_to.new_window("tab")
        self.driver.get(f"{self.address}assets/icons.css")
        self.tab.until(
            f"navigator.locks.query().then(({{ held }}) => !held.some(({{ name }}) => {list(closed)}.includes(name)))"
        )
        self.tab.visit(self.address)
        return self.driver.current_window_handle

    def close(self):
        """Gives the closed tab's name."""
        name = self.tab.js("return reachlab.state.session.tab")
        self.driver.close()
        self.go_to(self.blank)
        return name

    def leave(self):
        name = self.tab.js("return reachlab.state.session.tab")
        self.driver.get("data:text/html,elsewhere")
        return name

    def back(self):
        self.driver.back()
        return self.tab.settle()


def send(tab, do, **arguments):
    tab.js("reachlab.send(arguments[0])", {"do": do, **arguments})
    return tab.settle()


def mark(tab, seed):
    """An edit that no other repeats."""
    return send(tab, "set_value", place=["seed"], value=seed)


def stored(tab):
    """The seeds of the autosaves, after this tab has stored its own."""
    tab.driver.execute_async_script(
        "document.addEventListener('reachlab:kept', () => arguments[0](), { once: true });"
        "reachlab.send({ do: 'refresh' })"
    )
    return sorted(
        json.loads(text)["seed"] for text in tab.js("return reachlab.archive.all().map((r) => r.session.study)")
    )


def listed(tab):
    stored(tab)
    tab.click("file")
    tab.driver.execute_async_script("setTimeout(arguments[0])")  # the menu is filled by a task of its own
    titles = tab.js("return [...document.querySelectorAll('.autosaves .menu-item')].map((b) => b.firstChild.data)")
    tab.click("file")
    return titles


def test_two_tabs_are_apart_and_a_closed_tabs_work_comes_back(start):
    browser = Browser(tab := start())
    mark(tab, 1)
    browser.open()
    assert tab.study.seed == 0
    mark(tab, 2)
    assert browser.go_to(browser.first).reload().study.seed == 1
    browser.open(browser.close())
    assert tab.study.seed == 1


def test_a_tab_that_comes_back_shows_the_newer_version_and_can_keep_both(start):
    browser = Browser(tab := start())
    mark(tab, 1)
    browser.open(browser.leave())
    assert mark(tab, 2).study.seed == 2
    assert stored(tab) == [2]
    browser.close()
    browser.go_to(browser.first)
    assert browser.back().study.seed == 2
    assert "newer version" in tab.message
    assert stored(tab) == [2]
    assert stored(tab.click("undo")) == [1, 2]


def test_a_tab_that_is_left_for_another_address_lets_go_of_its_work(start):
    """The browser freezes such a page, and a frozen page would hold its locks until someone asks about them."""
    tab = start()
    stored(mark(tab, 1))
    tab.until("navigator.locks.query().then(({ held }) => held.length >= 2)")
    tab.js("dispatchEvent(new PageTransitionEvent('pagehide', { persisted: true }))")
    own = "[reachlab.state.session.tab, reachlab.archive.placeOf(reachlab.state.session.work).key]"
    tab.until(f"reachlab.archive.held().then((held) => !{own}.some((name) => held.has(name)))")


@pytest.mark.parametrize("route", ["reload", "undo", "edit"])
def test_an_open_tab_never_overwrites_what_another_made_of_its_work(start, route):
    browser = Browser(tab := start())
    stored(mark(tab, 1))
    if route == "undo":
        send(tab, "open_preset", name="empty")
    browser.open()
    tab.click("file").click(tab.button("Worked example"))
    assert tab.study.seed == 1
    stored(mark(tab, 2))
    browser.close()
    browser.go_to(browser.first).until("Object.values(localStorage).join().includes('seed\\\\\":2')")
    {"reload": tab.reload, "undo": lambda: tab.click("undo"), "edit": lambda: mark(tab, 3)}[route]()
    shown = {"reload": 2, "undo": 1, "edit": 3}[route]
    assert tab.study.seed == shown
    assert set(stored(tab)) - {0} == {2, shown}


def test_a_new_tab_shows_what_was_last_on_screen_though_it_was_not_edited(start, tmp_path):
    browser = Browser(tab := start())
    reachlab.save(theirs := reachlab.load("rebound"), path := tmp_path / "pilot.json")
    mark(tab, 1).open(path)
    browser.open(browser.close())
    assert (tab.study, tab.find("study-name").get_attribute("placeholder")) == (theirs, "pilot")
    tab.click("file").click(tab.button("Worked example"))
    browser.open(browser.close())
    assert tab.study.seed == 1


def test_earlier_work_goes_by_name_and_does_not_multiply(start):
    tab = start()
    for seed in (1, 2):
        send(mark(tab, seed), "open_preset", name="example")
    tab.type("study-name", "Pilot, second try")
    assert listed(tab) == ["Worked example (2)", "Worked example"]
    for seed, title in enumerate(["Worked example (2)", "Pilot"] * 2, 3):
        mark(tab.click("file").click(tab.button(title)), seed)
    assert listed(tab) == ["Worked example (2)", "Worked example"]
    assert stored(tab) == [1, 5, 6]

    tab.click("file").click(".autosaves .trash")
    assert tab.message.startswith("Removed “Worked example (2)”")
    assert stored(tab) == [1, 6]
    assert stored(tab.click("undo-removal")) == [1, 5, 6]


def test_a_study_that_was_only_opened_gets_no_number_from_a_gesture_on_its_way(start):
    tab = start()
    send(mark(tab, 1), "open_preset", name="example")
    record = "{ title: 'Worked example', content: 'c', session: reachlab.state.session, queue: arguments[0] }"
    for queue in ([{"gesture": {"do": "open_preset", "name": "empty"}}], []):
        number = tab.js(f"reachlab.archive.write({record}); return reachlab.archive.all()[0].number", queue)
        assert number == (2 if queue else None)


def test_an_edit_is_stored_though_another_study_follows_at_once(start):
    tab = start()
    tab.js(
        "reachlab.send({ do: 'set_value', place: ['seed'], value: 1 });"
        "reachlab.send({ do: 'open_preset', name: 'empty' })"
    )
    assert stored(tab.settle()) == [0, 1]


def test_a_data_file_is_kept_only_while_something_can_bring_it_back(start, tmp_path):
    browser = Browser(tab := start())
    (path := tmp_path / "people.csv").write_text(DATA)
    tab.open(path)
    (key,) = (Path(url).name for url in tab.js(f"return {CACHED}"))
    send(tab, "close_data")

    reachlab.save(reachlab.load("empty"), study := tmp_path / "study.json")
    other = browser.open()
    tab.open(study).until(f"{CACHED}.then((urls) => urls.length === 1)")  # a study file goes once it has been read
    browser.go_to(browser.first).reload().click("undo")
    assert tab.js("return reachlab.state.session.states.data.fit.upload") and file_store.read(key) == DATA.encode()
    assert len(tab.js(f"return {CACHED}")) == 1

    tab.click("redo")
    browser.open(browser.close())
    tab.until(f"{CACHED}.then((urls) => !urls.length)")
    tab.until(lambda: DATA.encode() not in [file.content for file in list(file_store._files.values())])
    browser.go_to(other)


@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.long)])
def test_no_study_is_lost_in_a_random_session_of_several_tabs(start, seed, full_size):
    """Every edit leaves a mark. One that nobody has since built on or undone is on screen or under File."""
    chance, tab = random.Random(seed), start()
    with ExitStack() as server:
        browser = Browser(tab, server.enter_context(served()))
        browser.close()
        here, away, owed, marks = [browser.open()], [], set(), iter(range(1, 1000))
        send(tab, "open_preset", name="krakauer-2006-talk")
        moves = ["edit"] * 22 + ["preset", "undo", "present", "scene", "earlier"] * 5 + ["redo", "reload"] * 2
        moves += ["open", "close", "leave", "back"] * 3 + ["restart"]

        if not full_size:
            moves = ["edit"] * 7 + sorted(set(moves))

        for move in chance.sample(moves, len(moves)):
            here = here or [browser.open()]
            browser.go_to(handle := chance.choice(here))
            before = tab.js("return reachlab.state.session")
            match move:
                case "edit":
                    owed.discard(tab.study.seed)
                    owed.add(mark(tab, next(marks)).study.seed)
                case "undo" | "redo":
                    if send(tab, move).js("return reachlab.state.session.work") == before["work"]:
                        owed = owed - {json.loads(before["study"])["seed"]} | {tab.study.seed}
                case "preset":
                    send(
                        tab,
                        "open_preset",
                        name=chance.choice(["example", "empty", "krakauer-2006-talk"]),
                        scenes="replace",
                    )
                case "present":
                    send(tab, "toggle_presenting")
                case "scene":
                    send(send(tab, "toggle_presenting", to=True), "step_scene", by=1)
                case "earlier" if not before["presenting"] and listed(tab):
                    tab.click("file").until(lambda: tab.find(".autosaves .menu-item").is_displayed())
                    tab.click(chance.choice(tab.all(".autosaves .menu-item")))
                case "reload":
                    tab.reload()
                case "open":
                    here.append(browser.open())
                case "close" | "leave":
                    here.remove(handle)
                    browser.close() if move == "close" else (browser.leave(), away.append(handle))
                case "back" if away:
                    here.append(away.pop())
                    browser.go_to(here[-1])
                    browser.back()
                case "restart":
                    server.close()
                    server.enter_context(served("--port", browser.address.strip("/").rpartition(":")[2]))
                    tab.reload()

            def found(here=here):
                on_screen = {browser.go_to(each).study.seed for each in here}
                return on_screen | set(stored(tab))

            if here:
                tab.until(lambda owed=owed: owed - {0} <= found())

        for handle in here + away:
            browser.go_to(handle).driver.close()
        browser.open()
        seen = {tab.study.seed}
        tab.click("file").until(lambda: tab.find(".autosaves .menu-item").is_displayed())
        for button in tab.all(".autosaves .menu-item"):
            tab.js("(window.buttons ??= []).push(arguments[0])", button)
        while tab.js("return buttons.length && (buttons.pop().onclick(), true)"):
            seen.add(tab.settle().study.seed)
        assert len(owed) > 3
        assert owed - {0} <= seen
        browser.close()
    assert all("ERR_CONNECTION_REFUSED" in line for line in tab.complaints())


def test_a_named_talk_is_listed_once_and_versions_say_how_they_differ(start):
    tab = send(send(start(), "name_study", value="Lab meeting"), "keep_scene")
    for seed in (1, 2):
        mark(send(tab, "open_preset", name="example"), seed)
    send(send(tab, "open_preset", name="rebound"), "open_link", fragment=links.encode(reachlab.load("empty")))
    assert sorted(listed(tab)) == ["Lab meeting", "Worked example", "Worked example (2)"]
    rows = tab.click("file").find(".autosaves").text
    assert "Last edit: Seed: 1" in rows and "Last edit: Seed: 2" in rows
