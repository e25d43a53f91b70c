from selenium.webdriver import Keys

import reachlab

STEP = "document.querySelector('.why h3').firstChild.textContent"
REQUESTS = "return performance.getEntriesByType('resource').filter((e) => e.name.includes('update-component')).length"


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
    tab.press("p").press(Keys.PAGE_DOWN).press(Keys.PAGE_DOWN).click("flip").press(Keys.PAGE_DOWN).reload()
    assert tab.find("#talk h1").text == mine.scenes[2].title
    assert tab.click("leave").study == mine
    assert reachlab.load(tab.click("file").download(tab.button("Save the study"), tmp_path)) == mine
    assert tab.click("undo").study == first
    assert "as changed in a talk" in tab.click("file").find(".autosaves").text


def test_the_browsers_back_leaves_the_talk(start):
    tab = start(reachlab.load("krakauer-2006-talk"))
    mine = tab.study
    tab.click(tab.button("Explore")).press("p").press(Keys.PAGE_DOWN).press(Keys.PAGE_DOWN).driver.back()
    tab.until("!document.body.matches('.presenting')")
    assert tab.settle().study == mine
