from selenium.webdriver import Keys

import reachlab
from reachlab.models.study.edits.places import changed
from reachlab.models.study.edits.scenes import with_scene

STEP = "document.querySelector('.why h3').firstChild.textContent"
REQUESTS = "return performance.getEntriesByType('resource').filter((e) => e.name.includes('update-component')).length"
SMALLEST_TEXT = """const size = (each) => {
    const { a, b } = each.getScreenCTM?.() ?? { a: 1, b: 0 };
    return parseFloat(getComputedStyle(each).fontSize) * Math.hypot(a, b);
};
const written = (each) => [...each.childNodes].some((node) => node.nodeValue?.trim()) && each.checkVisibility();
return Math.min(...[...document.querySelectorAll(".app :not(title)")].filter(written).map(size).filter(Boolean))"""


def test_playback_pauses_before_a_block_and_asks_for_no_single_frames(start):
    tab = start().press("p")
    assert not tab.find("palette-wrist").is_displayed()
    assert tab.js("return document.querySelector('.js-plotly-plot').layout.font.size") == 16
    requests = tab.js(REQUESTS)
    tab.press(" ").until(f"{STEP} === 'Step 25 ' && !document.querySelector('.playing')")
    assert tab.js(REQUESTS) - requests <= 2
    assert tab.find(".why .top").is_displayed()
    assert "polygon" in tab.js("return document.querySelector('#plots .scatterlayer').style.clipPath")
    tab.press(".").press(".").press(",").until(f"{STEP} === 'Step 26 '")
    tab.click(tab.point("scrub", 0.999)).until(f"{STEP} === 'Step 99 '")
    tab.click("dark")
    assert tab.js("return getComputedStyle(document.body).backgroundColor") == "rgb(18, 22, 28)"
    assert tab.press(Keys.ESCAPE).find("palette-wrist").is_displayed()


def titles(tab):
    return [scene.title for scene in tab.study.scenes]


def talk_of(*numbers):
    """The worked example under a title for each number, with that number as its seed."""
    study = reachlab.load("example")
    for number in numbers:
        study = with_scene(changed(study, seed=number), str(number))
    return study


def test_scenes_are_ordered_in_the_strip_by_hand_and_by_key(start):
    tab = start(talk_of(1, 2, 3, 4))
    assert len(tab.all(".tile svg")) >= 4 and tab.js("return page.scrollHeight <= page.clientHeight")
    assert titles(tab.drag(tab.find("scene", 0), tab.find("scene", 2))) == ["2", "3", "1", "4"]
    assert tab.click(tab.find("scene", 1)).study.seed == 3
    assert titles(tab.press(Keys.ARROW_RIGHT, Keys.CONTROL).press(Keys.ARROW_RIGHT, Keys.CONTROL)) == [
        "2",
        "1",
        "4",
        "3",
    ]
    assert tab.find("scene-title").get_attribute("value") == "3"
    assert tab.press(Keys.ARROW_LEFT).study.seed == 4
    assert titles(tab.press(Keys.DELETE)) == ["2", "1", "3"]
    assert titles(tab.click("undo")) == ["2", "1", "4", "3"]
    assert not tab.click("close-scenes").all("scene")


def test_a_question_is_answered_at_the_next_click_and_any_scene_is_a_jump_away(start):
    tab = start(talk_of(1, 2, 3))
    tab.click(tab.find("scene", 1)).type("scene-text", "Why?").type("scene-answer", "Because.").click("scene-wide")
    assert tab.click("flip").click("update-scene").study.scenes[1].groups == tab.study.groups

    def shown():
        return [each.text for each in tab.all("#talk h1, #talk .words p") if each.text]

    assert tab.click("present-screen") and shown() == ["2", "Why?"]
    assert tab.find("#plots").size["width"] == 1280
    assert tab.press(Keys.PAGE_DOWN) and shown() == ["2", "Why?", "Because."]
    assert tab.press(Keys.PAGE_DOWN) and shown() == ["3"]
    assert tab.press(Keys.PAGE_UP) and shown() == ["2", "Why?", "Because."]
    assert tab.press(Keys.HOME) and shown() == ["1"]
    assert tab.press(Keys.END) and shown() == ["3"]
    assert tab.press("o").press(Keys.ARROW_LEFT).press(Keys.ENTER) and shown() == ["2", "Why?"]
    assert tab.click("show-answer") and shown() == ["2", "Why?", "Because."]
    assert tab.click("overview").click(tab.find("scene", 2)) and shown() == ["3"]
    assert tab.click("leave").click("present") and shown() == ["1"]


def test_scenes_are_kept_and_stepped_through(start):
    tab = start()
    assert not tab.all("add-scene") and not tab.all("present-screen")
    tab.click("scenes")
    for title in ("As published", "Flipped"):
        tab.click("add-scene").type("scene-title", title).click("flip")
    assert titles(tab.drag(tab.find("scene", 1), tab.find("scene", 0))) == ["Flipped", "As published"]

    def on_screen():
        return tab.find("#talk h1").text, tab.plotted()["Group 1", "kalman", "error"][0]

    tab.click("present-screen")
    assert on_screen() == ("As published", 30)
    tab.press(Keys.PAGE_UP).until(lambda: on_screen() == ("Flipped", -30))
    for touched in ("flip", '[role="slider"]'):  # which have uses of their own for the arrow keys
        tab.click(touched).press(Keys.ARROW_RIGHT).until(lambda: on_screen() == ("As published", 30))
        assert "Ctrl+Z brings your changes back" in tab.message
        tab.press(Keys.ARROW_LEFT)


def test_leaving_a_talk_brings_back_the_speakers_work_and_its_history(start, tmp_path):
    tab = start(talk_of(1, 2, 3))
    first, mine = tab.study, tab.click("flip").study
    assert tab.press("p", Keys.SHIFT).click('[role="slider"]').study != mine  # before the first scene
    tab.press(Keys.PAGE_DOWN).press(Keys.PAGE_DOWN).click("flip").press(Keys.PAGE_DOWN).reload()
    assert tab.find("#talk h1").text == mine.scenes[2].title
    assert tab.click("leave").study == mine
    assert reachlab.load(tab.click("file").download(tab.button("Save the study"), tmp_path)) == mine
    assert tab.click("undo").study == first
    assert "as changed in a talk" in tab.click("file").find(".autosaves").text


def test_the_browsers_back_leaves_the_talk(start):
    tab = start(talk_of(1, 2, 3))
    mine = tab.study
    tab.click(tab.button("Sweeps")).press("p").press(Keys.PAGE_DOWN).press(Keys.PAGE_DOWN).driver.back()
    tab.until("!document.body.matches('.presenting')")
    assert tab.settle().study == mine


def test_the_clicker_and_space_work_whatever_was_last_touched(start):
    tab = start(talk_of(1, 2, 3)).press("p")
    box = '[data-testid="param-retention"] [type="text"]'
    for number, key in enumerate((Keys.PAGE_DOWN, Keys.ARROW_RIGHT), 2):
        assert tab.type(box, "0.9").press(key).find("#talk .count").text == f"{number} / 3"
    for touch in (lambda: tab.type(box, "0.9"), lambda: tab.click("stops"), lambda: tab.click("dark")):
        touch().press(" ").until("document.querySelector('.playing')")
        tab.press(" ")
    assert tab.study.view.dark and not tab.find("stops").is_selected()


def test_a_talk_grows_with_the_screen_and_has_no_small_print(start):
    tab = start(talk_of(1, 2, 3)).press("p")
    for width, height in ((1920, 1080), (1024, 768), (1280, 720)):
        tab.resize(width, height).until(
            f"Math.abs(reachlab.plotly.plots()[0].layout.font.size - {16 * height / 720}) < 0.01"
        )
        assert 0.02 <= tab.settle().js(SMALLEST_TEXT) / height < 0.022
