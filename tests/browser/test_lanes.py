"""The lanes under real mouse and key events: nothing goes by accident, drags arrive, and labels fit."""

from selenium.webdriver import Keys

import reachlab
from reachlab import Day, Group, Repeat, Rest, Study
from reachlab.components.figures.timeline import item_label
from reachlab.models.presets.preset import arm, wrist
from reachlab.models.reach import edits
from reachlab.models.study.view import View

THIRTY = Study(
    groups=[
        Group(
            name=f"Interference after {days} days, {limb} first",
            sequence=(wrist(-12, 8 + days), Rest(), arm(-12.5, 2), Day(), arm(0, 40, rotation_to=45)),
        )
        for days in range(1, 16)
        for limb in ("wrist", "arm")
    ]
)


def lanes(tab):
    return [[item_label(item, group.paradigm) for item in group.sequence] for group in tab.study.groups]


def focus(tab):
    """The test id and the accessible name of what has the focus."""
    return tab.js("const e = document.activeElement; return [e.dataset.testid ?? e.tagName, e.ariaLabel]")


def in_sight(tab, element):
    script = """const [a, b] = [arguments[0], document.querySelector('.lanes')].map((e) => e.getBoundingClientRect());
        return a.top >= b.top - 1 && a.bottom <= b.bottom + 1"""
    return tab.js(script, element)


def test_no_key_or_double_click_removes_more_than_was_meant(start):
    tab = start(Study(groups=[Group(name="A", sequence=[arm(30, feedback="flashes", flashes=[{"at_cm": 4}])])]))
    tab.click(tab.point("item", 0.7)).click("[data-testid=param-retention] [type=range]").press(Keys.BACKSPACE)
    assert lanes(tab) == [["arm +30°, flashes"]]

    tab.click("flash").press(Keys.DELETE).press(Keys.DELETE)
    assert (lanes(tab), focus(tab)[0] != "BODY") == ([["arm +30°, no feedback"]], True)
    assert tab.message.startswith("Removed the last flash")
    assert lanes(tab.click("undo-removal")) == [["arm +30°, flashes"]]

    tab.click(tab.point("item", 0.7)).press(Keys.DELETE).press(Keys.DELETE)
    assert (lanes(tab), focus(tab)[0] != "BODY") == ([[]], True)

    # The group's card takes the place of the block's, under the pointer.
    x, y = tab.click("undo").click(tab.point("item", 0.7)).point("remove")
    for count in (1, 2):
        for kind in ("mousePressed", "mouseReleased"):
            event = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": count}
            tab.driver.execute_cdp_cmd("Input.dispatchMouseEvent", event)
        tab.settle()
    assert lanes(tab) == [[]]


def test_a_second_delete_spares_what_was_never_chosen(start):
    flashed = arm(4, feedback="flashes", flashes=[{"at_cm": 4}, {"at_cm": 12}])
    groups = [Group(name="A", sequence=[arm(1), arm(2), arm(3), flashed]), Group(name="B"), Group(name="C")]
    tab = start(Study(groups=groups))
    tab.click(tab.point("item", 0.7)).press(Keys.DELETE + Keys.DELETE).press(Keys.BACKSPACE)
    assert (len(lanes(tab)[0]), focus(tab)) == (3, ["item", "arm +2°, 33 steps"])
    assert tab.message.startswith("Removed “arm +1°”")
    assert lanes(tab.press(Keys.ARROW_RIGHT).press(Keys.DELETE))[0] == ["arm +2°", "arm +4°, flashes"]
    assert len(lanes(tab.click(tab.point("item", 0.7)).click("remove").press(Keys.DELETE))[0]) == 1

    tab.click(tab.point("item", 0.7)).click("flash").press(Keys.DELETE).press(Keys.DELETE)
    assert len(tab.study.groups[0].sequence[0].flashes) == 1
    tab.click(tab.find("group", 1)).press(Keys.DELETE).press(Keys.DELETE)
    assert ([group.name for group in tab.study.groups], focus(tab)) == (["A", "C"], ["group", "C"])


def test_whatever_is_drawn_can_be_clicked_and_keys_act_on_the_highlight(start):
    crowd = Group(name="B", sequence=[arm(n % 2, 1) for n in range(200)])
    tab = start(Study(groups=[Group(name="A", sequence=[arm(1, 150), arm(2, 2), arm(3, 150)]), crowd]))

    def highlighted():
        titles = tab.js("return [...document.querySelectorAll('.chosen')].map((each) => each.ariaLabel)")
        return [title.partition(",")[0] for title in titles]

    for index, share in ((2, 0.99), (1, 0.5), (0, 0.99), (1, 0.9)):
        tab.click(tab.point(tab.find("item", index), share, 0.8))
        assert highlighted() == [f"arm +{index + 1}°"]
    tab.click("flip")
    assert (highlighted(), focus(tab)[1]) == (["arm +2°"], "arm +2°, 2 steps")
    tab.click("group").click(".narrow .part")
    assert (highlighted(), focus(tab)[1]) == (["arm +2°"], "arm +2°, 2 steps")
    x, y = tab.point(tab.find(".edge", 2))
    tab.drag((x, y), (x - 30, y))
    assert highlighted() == ["arm +3°"]

    for _ in range(2):  # into the selection, and out again
        tab.click(tab.point("item", 0.7), Keys.SHIFT)
    assert lanes(tab.press(Keys.DELETE))[0] == ["arm −1°", "arm +2°"]
    tab.click(tab.point(tab.find(".track", 1), 0.5))
    assert len(lanes(tab.press(Keys.DELETE))[1]) == 199
    tab.click("group").press("d").press(Keys.DELETE)
    assert [group.name for group in tab.study.groups] == ["A", "B"]


def test_drags_arrive_below_the_fold_and_the_divider_makes_room(start):
    tab = start(THIRTY)
    (x, y), below = tab.point("item", 0.3), tab.point(".lanes", 0.8, 1)
    tab.mouse((x, y), "down", (x, y + 20), (below[0], below[1] + 150))
    tab.until(lambda: in_sight(tab, tab.all("lane")[-1]))
    tab.release(below[0], below[1] + 151).settle()
    assert (len(lanes(tab)[0]), lanes(tab)[-1][-1]) == (4, "wrist −12°")

    tab.click("add-group")
    assert in_sight(tab, tab.find(".lane.selected"))

    def plots():
        return tab.find(".panels").size["height"]

    before, (x, y) = plots(), tab.point("divider")
    tab.drag((x, y), (x, y - 100))
    assert abs(plots() - before - 100) <= 1
    tab.click("fold")
    assert [in_sight(tab, lane) for lane in tab.all("lane")[-2:]] == [False, True]
    assert plots() > before + 180
    tab.click("fold").reload()
    assert abs(plots() - before - 100) <= 1


def test_drops_land_where_they_seem_to(start):
    pair = Repeat(times=2, sequence=(wrist(1, 10), arm(2, 10)))
    tab = start(Study(groups=[Group(name="A", sequence=(pair, arm(3), Day())), Group(name="B", sequence=(arm(4),))]))
    tab.drag(tab.point(tab.find("item", 1), 0.6), tab.point(tab.find("item", 1), 0.8))
    tab.drag("palette-wrist", tab.point(".track", 0.98))
    assert lanes(tab)[0][1:] == ["arm +3°", "day break", "wrist +30°"]

    tab.drag("palette-none", "item").drag("palette-clamp", tab.find("group", 1))
    tab.drag(tab.find("group", 1), tab.point("lane", 0.1, 0.2))
    assert lanes(tab)[0] == ["arm, clamp 0°"]
    assert lanes(tab)[1][0] == "2 × (wrist +1°, no feedback; arm +2°, no feedback)"

    tab.drag(tab.point("item", 0.7), (500, 560))
    assert (lanes(tab)[0], tab.message) == ([], "Removed “arm, clamp 0°” from B.Undo")


def test_a_drag_pans_a_zoomed_lane(start):
    group = Group(name="A", sequence=[arm(angle, 30) for angle in (1, 2, 3)])
    tab = start(Study(groups=[group], view=View(zoom=(0.5, 55.5))))
    beside = tab.point(".tail")
    tab.mouse(tab.point("item", 0.7), "down", tab.point(".track", 0.7), beside)
    tab.until(lambda: tab.study.view.zoom[1] == 90.5)
    tab.settle().release(beside[0] + 1, beside[1]).settle()
    assert lanes(tab) == [["arm +2°", "arm +3°", "arm +1°"]]


def test_a_flash_is_carried_to_the_next_reach(start):
    tab = start(Study(view=View(page="reach")))

    def flashes():
        return [[flash.at_cm for flash in reach.flashes] for reach in edits.shown(tab.study)]

    first, second, third = before = flashes()
    tab.drag("reach-flash", tab.point(tab.find("track", 1), 0.5, 0.2), moves=8)
    assert flashes() == [first[1:], [*second, flashes()[1][-1]], third]
    assert abs(flashes()[1][-1] - 20) < 0.2
    tab.click("undo")
    assert flashes() == before
    tab.drag("reach-flash", "#reach-plots")
    assert (flashes(), tab.message.startswith("Removed a flash")) == ([first[1:], second, third], True)


def test_the_lanes_are_one_stop_and_the_focus_survives(start):
    tab = start(reachlab.load("krakauer-2006"))
    tab.js("arguments[0].focus()", tab.find("paradigm"))
    assert focus(tab.press(Keys.TAB)) == ["group", "Group 7"]
    tab.press(Keys.ARROW_UP).press(Keys.ARROW_RIGHT).press(Keys.END)
    assert (focus(tab), tab.study.view.group) == (["item", "wrist +30°, 33 steps"], "Group 6")
    assert tab.press(Keys.TAB).js("return Boolean(document.activeElement.closest('#inspector'))")

    tab.press(Keys.TAB, Keys.SHIFT)
    assert focus(tab.press(Keys.ENTER))[0] == "steps"
    tab.press("40" + Keys.ENTER).press(Keys.ESCAPE)
    assert focus(tab) == ["item", "wrist +30°, 40 steps"]
    tab.press(Keys.ARROW_LEFT, Keys.SHIFT).press("m").press(Keys.DELETE)
    assert (len(lanes(tab)[8]), focus(tab)) == (5, ["item", "wrist +30°, 40 steps"])

    for menu in ("presets", "overlay"):
        before = tab.study
        tab.js("arguments[0].focus()", tab.find(menu))
        tab.press(Keys.ENTER).js("arguments[0].parentElement.querySelector('.sheet button').focus()", tab.find(menu))
        assert tab.press(Keys.ENTER).study != before
        assert focus(tab)[0] == menu


FAULTS = """
const box = (node) => { const range = new Range(); range.selectNodeContents(node); return range.getBoundingClientRect(); };
const faults = [];
for (const lane of document.querySelectorAll(".lane")) {
  const icons = [...lane.querySelectorAll(".pause .icon")].map((icon) => icon.getBoundingClientRect());
  for (const part of lane.querySelectorAll(".part:not(:empty)")) {
    const [own, room] = [box(part), part.closest(".item, .name").getBoundingClientRect()];
    if (own.left < room.left - 0.5 || own.right > room.right + 0.5) faults.push(`${part.textContent} overflows`);
    if (icons.some((icon) => icon.left < own.right - 0.5 && own.left < icon.right - 0.5)) faults.push(`${part.textContent} is covered`);
  }
}
return faults;
"""  # noqa: E501


def test_labels_and_names_fit_whole_at_any_size(start):
    tab = start(THIRTY)
    whole = {"wrist −12°", "−12°", "−12", "arm −12.5°", "−12.5°", "−12.5", ""}
    for size in ((1024, 768), (1280, 720), (1920, 1080)):
        tab.resize(*size).settle().settle()
        assert tab.js(FAULTS) == []
        assert tab.point("palette-clamp", 1)[0] < tab.point(".side", 0)[0]
        tab.until(lambda: abs(tab.point(".nsewdrag", 1)[0] - tab.point(".track", 1)[0]) <= 1)
        assert abs(tab.point(".nsewdrag", 0)[0] - tab.point(".track", 0)[0]) <= 1
        names = tab.js("return [...document.querySelectorAll('.lane .name')].map((each) => each.textContent)")
        assert len(set(names)) == 30
        assert all(f"{index // 2 + 1} " in name for index, name in enumerate(names))
        labels = tab.js("return [...document.querySelectorAll('.item .label')].map((each) => each.textContent)")
        assert set(labels[::3] + labels[1::3]) <= whole
        assert all("−12" in label for label in labels[::3][4:])
