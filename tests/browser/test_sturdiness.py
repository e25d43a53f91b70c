"""A long run of random gestures, checked against a plain list that keeps the same books; and Firefox."""

import json
import random
import time

import numpy as np
import pytest
from flask import request
from invariants import checking

import reachlab
from driving import FIREFOX, GECKODRIVER, firefox, served
from reachlab import Group, Study
from reachlab.components.chrome.respond import respond
from reachlab.models.presets.preset import wrist
from support import require

# Each gesture is made at once, on whatever the screen shows, and says whether its control was there.
GESTURE = """
const [kind, selector, value] = arguments, element = document.querySelector(selector);
if (!element) return false;
if (kind === "click") element.click();
if (kind === "key") dispatchEvent(new Event("pointerdown")); // Delete spares an item that the user has not gone to
if (kind === "key") element.dispatchEvent(new KeyboardEvent("keydown", { key: value, bubbles: true }));
if (kind === "set") {
  element.value = value;
  for (const name of ["input", "change"]) element.dispatchEvent(new Event(name, { bubbles: true }));
}
return true;
"""


class Books:
    """What the study should be: (items as (id, rotation, steps), overnight), with its history."""

    def __init__(self, items):
        self.now, self.past, self.future = (tuple(items), 0.79), [], []

    def edit(self, items=None, overnight=None):
        new = (self.now[0] if items is None else tuple(items), overnight or self.now[1])
        if new != self.now:
            self.now, self.past, self.future = new, [*self.past, self.now], []

    def travel(self, source, target):
        if source:
            target.append(self.now)
            self.now = source.pop()


def random_gesture(tab, books, ids, chance):
    name, items = chance.choice(ids), books.now[0]
    item = f"[data-id='{json.dumps(name)}']"
    match chance.choices(["flip", "grow", "remove", "add", "slide", "undo", "redo", "page"], [5, 3, 1, 1, 3, 4, 2, 2])[
        0
    ]:
        case "flip" if tab.js(GESTURE, "click", f"{item} [data-testid=flip]"):
            books.edit((key, -rotation if key == name else rotation, steps) for key, rotation, steps in items)
        case "grow" if tab.js(GESTURE, "key", item, "+"):
            books.edit((key, rotation, steps + (key == name)) for key, rotation, steps in items)
        case "remove" if tab.js(GESTURE, "key", item, "Delete"):
            books.edit(each for each in items if each[0] != name)
        case "add" if tab.js(GESTURE, "click", "[data-testid=palette-arm]"):
            books.edit([*items, (None, 30, 33)])
        case "slide" if tab.js(
            GESTURE, "set", ".workbench [data-testid=param-overnight] input", value := chance.randint(1, 99) / 100
        ):
            books.edit(overnight=value)
        case "undo" if tab.js(GESTURE, "click", "[data-testid=undo]"):
            books.travel(books.past, books.future)
        case "redo" if tab.js(GESTURE, "click", "[data-testid=redo]"):
            books.travel(books.future, books.past)
        case "page":
            for number in (chance.randint(2, 5), 1):
                tab.js(GESTURE, "click", f"nav button:nth-child({number})")


@pytest.mark.parametrize("delay", [pytest.param(0, marks=pytest.mark.long), 0.12])
def test_no_edit_is_lost_in_a_long_random_session(start, delay, monkeypatch, full_size):
    faults = []
    monkeypatch.setattr("reachlab.app.respond", checking(respond, (), faults))
    chance, lag = random.Random(delay), random.Random(1)
    study = Study(groups=(Group(name="g", sequence=[wrist(5 * n, 20 + n) for n in range(1, 11)]),))
    tab = start(study, before_request=lambda: time.sleep(lag.uniform(0, delay) * (request.method == "POST")))
    ids = tab.js("return reachlab.state.session.ids[0].slice(1)")
    books = Books((name, 5 * n, 20 + n) for n, name in enumerate(ids, 1))

    for round_ in range(rounds := 10 if full_size else 3):
        for _ in range(20):
            random_gesture(tab, books, ids, chance)
        if round_ % 3 == 0:
            tab.driver.refresh()  # with gestures still on their way
        study = tab.settle().click("nav button").study
        assert [(item.rotation, item.steps) for item in study.groups[0].sequence] == [each[1:] for each in books.now[0]]
        assert study.models[0].parameters["overnight"] == books.now[1]
        table = reachlab.run(study)
        for (_, _, signal), values in tab.plotted().items():
            np.testing.assert_array_equal(values, table[signal])
    assert len(books.past) > 2 * rounds
    assert faults == []


def test_firefox_builds_slides_and_remembers():
    require(FIREFOX and GECKODRIVER, "this test needs Firefox and geckodriver on the PATH")
    with served("empty") as address, firefox() as tab:
        tab.visit(address)
        tab.drag("palette-wrist", "lane").drag("palette-arm", tab.point("lane", 0.9)).click(tab.find("flip", 1))
        slider = '[data-testid="param-noise"] [role="slider"]'
        tab.drag(slider, tab.point(slider, 0.1))
        study = tab.study
        assert [(item.effector, item.rotation) for item in study.groups[0].sequence] == [("wrist", 30), ("arm", -30)]
        assert study.models[0].parameters["noise"] < 1
        assert tab.reload().study == study
        assert tab.plotted()["Group 1", "kalman", "error"] == reachlab.run(study)["error"].tolist()
        assert tab.all(".why .top")
