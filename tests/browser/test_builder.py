import numpy as np
import pytest
from selenium.webdriver import Keys

import reachlab
from reachlab import Block, Day, Group, Study
from reachlab.components.figures.timeline import item_label
from reachlab.models.presets import FIRST
from reachlab.models.presets.preset import arm, wrist


def lanes(tab):
    return [[item_label(item, group.paradigm) for item in group.sequence] for group in tab.study.groups]


@pytest.fixture
def two_lanes(start):
    first = Group(name="A", sequence=(wrist(10), Day(), arm(20), wrist(30)))
    return start(Study(groups=(first, Group(name="B", sequence=(arm(-5),)))))


def test_group_7_is_built_by_dragging_and_plots_what_python_gives(start):
    tab = start(reachlab.load("empty"))
    assert "Drag a wrist or arm block" in tab.find("lane").text
    for kind in ("wrist", "rest", "arm", "day", "wrist"):
        tab.drag(f"palette-{kind}", tab.point("lane", 0.92))
    tab.click(tab.find("flip", 1))

    (built,) = tab.study.groups
    assert built.sequence == reachlab.load("krakauer-2006").groups[9].sequence
    table, plotted = reachlab.run(tab.study), tab.plotted()
    assert {signal for _, _, signal in plotted} >= {"error", "w_wrist", "w_arm", "gain_wrist", "posterior_-30"}
    for (_, _, signal), values in plotted.items():
        np.testing.assert_array_equal(values, table[signal])


def test_items_are_reordered_moved_copied_and_dragged_out(two_lanes):
    tab = two_lanes
    tab.drag(tab.point(tab.find("item", 3), 0.7), tab.point(tab.find("item", 0), 0.1))
    assert lanes(tab)[0] == ["wrist +30°", "wrist +10°", "day break", "arm +20°"]
    tab.drag(tab.find("item", 2), tab.point(tab.find("lane", 1), 0.8))
    tab.drag(tab.point(tab.find("item", 0), 0.7), tab.point(tab.find("lane", 1), 0.8), key=Keys.ALT)
    assert lanes(tab) == [["wrist +30°", "wrist +10°", "arm +20°"], ["arm −5°", "day break", "wrist +30°"]]
    tab.drag(tab.point(tab.find("item", 1), 0.7), (500, 500))
    assert lanes(tab)[0] == ["wrist +30°", "arm +20°"]


def test_a_drag_shows_a_ghost_and_a_marker_and_escape_cancels_it(two_lanes):
    tab, before = two_lanes, two_lanes.study
    x, y = tab.point(tab.find("item", 3), 0.1)
    tab.mouse(tab.point("palette-arm"), "down", (x, y - 9), (x, y))
    assert tab.find(".ghost").text == "Arm"
    assert tab.point(".marker")[0] == pytest.approx(tab.point(tab.find("item", 3), 0)[0], abs=2)
    tab.press(Keys.ESCAPE).mouse("up").settle()
    assert not tab.all(".ghost")
    assert tab.study == before


def test_blocks_stand_over_their_curves_and_an_edge_drag_is_one_undo(two_lanes):
    tab = two_lanes
    axis = tab.js(
        "const a = document.querySelector('.js-plotly-plot')._fullLayout.xaxis; return [a._offset, a._length]"
    )
    step = axis[1] / 99
    assert tab.point(tab.find("item", 2), 0)[0] == pytest.approx(axis[0] + 33 * step, abs=1.5)
    x, y = tab.point(tab.find("item", 0), 1)
    tab.drag((x - 2, y), (round(x - 2 - 3 * step), y))  # the edge that a day break follows
    assert [tab.study.groups[0].sequence[0].steps, tab.click("undo").study.groups[0].steps] == [30, 99]
    x, y = tab.point(tab.find(".edge", 1))
    tab.drag((x, y), (round(x - 13 * step), y), moves=8)
    assert tab.study.groups[0].sequence[2].steps == 20
    tab.click("undo")
    assert tab.study.groups[0].sequence[2].steps == 33
    tab.click("redo")
    assert tab.study.groups[0].sequence[2].steps == 20


def test_feedback_is_dropped_on_a_block_and_flashes_slide_along_the_ruler(two_lanes):
    tab = two_lanes

    def flashes():
        return [flash.at_cm for flash in tab.study.groups[0].sequence[2].flashes]

    tab.drag("palette-clamp", tab.point(tab.find("item", 0), 0.7)).drag("palette-flash", tab.find("item", 2))
    assert tab.study.groups[0].sequence[0].feedback == "clamp"
    assert flashes() == [10]
    tab.drag("flash", tab.point("ruler", 0.2)).click(tab.point("ruler", 0.8))
    assert flashes() == [5, 20]
    x, y = tab.point("flash")
    tab.drag((x, y), (x, y + 90))
    assert flashes() == [20]


def test_the_inspector_edits_exact_values_and_refuses_impossible_ones(two_lanes):
    tab = two_lanes.click(two_lanes.point("item", 0.7))
    tab.type("rotation", "−7,5").type("rotation_to", "45")
    before = tab.study
    assert lanes(tab)[0][0] == "wrist −7.5° → +45°"
    tab.type("steps", "0")
    assert tab.message == 'A, item 1, steps: "0" is out of range; give 1 to 100,000'
    assert tab.study == before
    tab.until(lambda: tab.find("steps").get_property("value") == "33")


def test_the_keyboard_alone_builds_and_edits(start):
    tab = start(Study())
    assert "No groups yet" in tab.find("lane").text
    for kind in ("wrist", "arm", "washout"):
        tab.js("arguments[0].focus()", tab.find(f"palette-{kind}"))
        tab.press(Keys.ENTER)
    tab.js("arguments[0].focus()", tab.find("item", 0))
    tab.press(Keys.ARROW_RIGHT, Keys.CONTROL).press(Keys.ARROW_RIGHT, Keys.CONTROL).press("f").press("+")
    assert lanes(tab) == [["arm +30°", "arm 0°", "wrist −30°"]]
    assert tab.study.groups[0].steps == 100
    tab.press(Keys.DELETE)
    assert lanes(tab) == [["arm +30°", "arm 0°"]]
    tab.press("z", Keys.CONTROL)
    assert len(lanes(tab)[0]) == 3


def test_a_finger_drags_a_block_in(start):
    tab = start(reachlab.load("empty"))
    tab.driver.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": True})
    (x0, y0), (x1, y1) = tab.point("palette-arm"), tab.point("lane")
    path = [("touchStart", x0, y0), ("touchMove", x0 + 30, y0 + 20), ("touchMove", x1, y1), ("touchEnd",)]
    for kind, *at in path:
        points = [dict(zip("xy", at, strict=True))] if at else []
        tab.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    tab.until(lambda: lanes(tab) == [["arm +30°"]])


def test_several_items_are_repeated_shuffled(two_lanes):
    tab = two_lanes
    tab.click(tab.point(tab.find("item", 2), 0.7)).click(tab.point(tab.find("item", 3), 0.7), key=Keys.SHIFT)
    tab.click("shuffle").type("times", "5")
    assert lanes(tab)[0][2:] == ["5 × (arm +20°, wrist +30°) shuffled"]
    assert len(tab.plotted()["A", "kalman", "error"]) == 33 * 11


def test_groups_are_added_named_duplicated_hidden_and_removed(two_lanes):
    tab, name = two_lanes, '<b>Müller "2"</b> $x_'
    tab.type("group-name", name).click("duplicate-group").click("add-group")
    assert [group.accessible_name for group in tab.all("group")] == [name, f"{name} copy", "B", "Group 4"]
    tab.click("remove-group").click(tab.find("hide", 0))
    assert {group for group, _, _ in tab.plotted()} == {f"{name} copy", "B"}
    tab.type("group-name", "B")
    assert '"B" is already the name' in tab.message


CONTROLS_IN_SIGHT = """return [...document.querySelectorAll("button, input, select, textarea, summary, a[href]")]
  .filter((each) => each.checkVisibility({ visibilityProperty: true, opacityProperty: true })).length"""


def test_the_first_screen_says_what_it_shows_with_few_controls(start):
    tab = start(opening=FIRST)
    assert tab.js(CONTROLS_IN_SIGHT) <= 60
    assert tab.find("story").text.startswith("Does learning the opposite erase a skill? People steer a cursor")
    assert [each.text for each in tab.all(".gloss")][:2] == ["how far it misses", "what it has learned"]
    assert tab.all(".why .top") and not tab.all(".why dl")
    assert "the learner expects +13.6°, so the cursor misses by 16.4°" in tab.find(".why .said").text
    tab.click("readout-maths").until("document.querySelector('.why dl') && document.querySelector('.why .plane')")
    assert all(max(values) > min(values) for (*_, signal), values in tab.plotted().items() if signal != "posterior_0")


def test_selecting_by_keyboard_fades_the_other_curves_and_enter_reaches_every_items_values(start):
    table, repeat = reachlab.Table(rotation=[1, 2]), reachlab.Repeat(times=2, sequence=[reachlab.Block(steps=2)])
    lane = reachlab.Group(name="All", sequence=[table, reachlab.Rest(), repeat, reachlab.Block(steps=5)])
    tab = start(reachlab.Study(groups=[reachlab.Group(name="Other", sequence=[table]), lane]))
    tab.js("document.querySelector('.lanes .name').focus()")
    tab.press(Keys.DOWN)
    tab.until(lambda: [each.get_attribute("data-group") for each in tab.all(".lane.lit")] == ['"All"'])
    for box in ("cell-rotation", "minutes", "times", "steps"):
        tab.press(Keys.RIGHT).press(Keys.ENTER).until(f"document.activeElement.dataset.testid === '{box}'")
        tab.press(Keys.ESCAPE)


def test_a_number_that_reaches_the_edge_of_a_narrow_block_still_flips_it(start):
    lane = [Block(perturbation=1, steps=186), Block(perturbation=1, steps=15)]
    tab = start(Study(paradigm="force_field", groups=[Group(name="A", sequence=lane)]))
    assert tab.point(tab.find("flip", 1))[0] > tab.point(tab.find(".edge", 1), 0)[0]
    assert tab.click(tab.find("flip", 1)).study.groups[0].sequence[1].rotation == -1
