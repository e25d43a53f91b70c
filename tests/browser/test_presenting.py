from selenium.webdriver import Keys

import reachlab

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


def test_scenes_are_kept_reordered_and_stepped_through(start):
    tab = start()
    for title in ("As published", "Flipped"):
        tab.click("file").click(tab.button("Scenes")).click("add-scene")
        tab.type(tab.all(".scenes input")[-1], title).press(Keys.ESCAPE).click("flip")
    tab.click("file").click(tab.button("Scenes")).click(tab.find(".scenes .up", 1)).press(Keys.ESCAPE)
    assert [scene.title for scene in tab.study.scenes] == ["Flipped", "As published"]

    def on_screen():
        return tab.find("#talk h1").text, tab.plotted()["Group 1", "kalman", "error"][0]

    tab.click("present")
    assert on_screen() == ("As published", 30)
    tab.press(Keys.PAGE_UP).until(lambda: on_screen() == ("Flipped", -30))
    for touched in ("flip", '[role="slider"]'):  # which have uses of their own for the arrow keys
        tab.click(touched).press(Keys.ARROW_RIGHT).until(lambda: on_screen() == ("As published", 30))
        assert "Ctrl+Z brings your changes back" in tab.message
        tab.press(Keys.ARROW_LEFT)


def test_leaving_a_talk_brings_back_the_speakers_work_and_its_history(start, tmp_path):
    tab = start(reachlab.load("krakauer-2006-talk"))
    first, mine = tab.study, tab.click("flip").study
    assert tab.press("p").click('[role="slider"]').study != mine  # before the first scene
    tab.press(Keys.PAGE_DOWN).press(Keys.PAGE_DOWN).click("flip").press(Keys.PAGE_DOWN).reload()
    assert tab.find("#talk h1").text == mine.scenes[2].title
    assert tab.click("leave").study == mine
    assert reachlab.load(tab.click("file").download(tab.button("Save the study"), tmp_path)) == mine
    assert tab.click("undo").study == first
    assert "as changed in a talk" in tab.click("file").find(".autosaves").text


def test_the_browsers_back_leaves_the_talk(start):
    tab = start(reachlab.load("krakauer-2006-talk"))
    mine = tab.study
    tab.click(tab.button("Sweeps")).press("p").press(Keys.PAGE_DOWN).press(Keys.PAGE_DOWN).driver.back()
    tab.until("!document.body.matches('.presenting')")
    assert tab.settle().study == mine


def test_the_clicker_and_space_work_whatever_was_last_touched(start):
    tab = start(reachlab.load("krakauer-2006-talk")).press("p")
    box = '[data-testid="param-retention"] [type="text"]'
    for number, key in enumerate((Keys.PAGE_DOWN, Keys.ARROW_RIGHT), 2):
        assert tab.type(box, "0.9").press(key).find("#talk .count").text == f"{number} / 7"
    for touch in (lambda: tab.type(box, "0.9"), lambda: tab.click("stops"), lambda: tab.click("dark")):
        touch().press(" ").until("document.querySelector('.playing')")
        tab.press(" ")
    assert tab.study.view.dark and not tab.find("stops").is_selected()


def test_a_talk_grows_with_the_screen_and_has_no_small_print(start):
    tab = start(reachlab.load("krakauer-2006-talk")).press("p")
    for width, height in ((1920, 1080), (1024, 768), (1280, 720)):
        tab.resize(width, height).until(
            f"Math.abs(reachlab.plotly.plots()[0].layout.font.size - {16 * height / 720}) < 0.01"
        )
        assert 0.02 <= tab.settle().js(SMALLEST_TEXT) / height < 0.022


def test_a_scene_of_a_long_page_shows_the_part_that_was_kept(start):
    tab = start()
    tab.click(tab.button("Papers")).click("section-claims")
    tab.js("document.querySelector('[data-testid=krakauer-contrasts]').scrollIntoView()")
    tab.click("file").click(tab.button("Scenes")).click("add-scene").press(Keys.ESCAPE)
    tab.click("section-vetter").press("p").press(Keys.PAGE_DOWN)
    tab.until("document.querySelector('[data-testid=krakauer-contrasts]')?.getBoundingClientRect().top < 150")
