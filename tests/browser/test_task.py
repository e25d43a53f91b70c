"""The reaching task, done with the real mouse: as a file, on the page and in a talk."""

from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
from selenium.webdriver import Keys

import reachlab
from driving import FIREFOX, GECKODRIVER, firefox
from reachlab import Block, Day, Flash, Group, Model, Rest, Study
from reachlab.models.study.edits.scenes import with_scene
from support import require
from volunteer import Volunteer, polar, wrapped

HOSTILE = '=1+1, "</script><img src=x onerror=alert(1)>" é'


def study_of(*items, name="Mine", **more):
    return Study(groups=(Group(name=name, sequence=items),), models=(Model(name="single_rate"),), **more)


@contextmanager
def opened(tab, study, folder, **options):
    """A volunteer at the study's file."""
    reachlab.task(study, path := folder / "task.html", **options)
    tab.driver.get(path.as_uri())
    yield Volunteer(tab)
    assert tab.js("return performance.getEntriesByType('resource').filter((e) => /^http/.test(e.name))") == []


@pytest.fixture
def firefox_tab(tmp_path):
    require(FIREFOX and GECKODRIVER, "this test needs Firefox and geckodriver on the PATH")
    with firefox(tmp_path) as tab:
        yield tab


@pytest.mark.parametrize("browser", ["tab", "firefox_tab"], ids=["chromium", "firefox"])
def test_a_single_rate_learner_gets_its_angles_and_its_rate_back(tmp_path, browser, request):
    targets = {"targets": (0, 90, 180, 270), "shuffle": True}
    study = study_of(Block(steps=2, **targets), Block(rotation=45, steps=14, **targets), name=HOSTILE)
    with opened(request.getfixturevalue(browser), study, tmp_path) as you:
        assert "16 reaches, about 1 minute" in you.tab.until(lambda: you.words)
        meant = you.start(2).learn(rate=0.25, retention=0.95)
        assert "alert" not in you.words
        assert you.tab.until("!document.pointerLockElement")
        saved = you.save(tmp_path)

    table, given = pd.read_csv(saved), reachlab.schedule(study, 2).query("participant == 'p002'")
    assert table["group"].unique().tolist() == [f"'{HOSTILE}"]
    for name in ("participant", "mirrored", "trial", "block", "rotation", "target"):
        assert table[name].tolist() == given[name].tolist()
    assert meant[-1] > 30
    np.testing.assert_allclose(table["hand_angle"], meant, atol=1)
    assert (np.diff(table["time"]) > table["reaction_time"][:-1] + table["movement_time"][:-1] + 0.3).all()

    data = reachlab.read_data(saved)
    assert list(data.by_group) == [HOSTILE]
    (fit,) = reachlab.fit(data, "single_rate").fits
    assert fit.parameters["rate"] == pytest.approx(0.25, abs=0.01)


def test_the_frame_after_each_move_has_the_cursor_as_the_step_says(tab, tmp_path):
    one = {"steps": 1, "targets": (90,)}
    flashes = (Flash(at_cm=10), Flash(at_cm=20))
    study = study_of(
        Block(rotation=30, **one),
        Block(rotation=30, feedback="clamp", clamp=-15, aim=False, **one),
        Block(rotation=30, feedback="none", **one),
        Block(rotation=-20, feedback="flashes", flashes=flashes, **one),
        Block(**one),
    )
    with opened(tab, study, tmp_path) as you:
        you.start(1)

        def seen(**how):
            assert you.target() == 90
            return ([point and polar(point) for point in each] for each in you.reach(100, **how))

        for direction in (130, 75):  # a reach is 180 pixels
            drawn, flashed = seen()
            np.testing.assert_allclose(drawn, [(54, direction), (108, direction), (180, direction)], atol=1)
            assert flashed == []
        assert list(seen()) == [[None] * 3, []]
        drawn, flashed = seen()
        assert drawn == [None] * 3
        np.testing.assert_allclose(flashed, [(72, 80), (144, 80)], atol=1)
        assert [words.splitlines()[0] for words in you.told] == [
            "Do not aim", "The cursor will be hidden at times", "You will only glimpse the cursor at times",
        ]  # fmt: skip

        you.target()
        you.tab.js(
            "const remark = document.querySelector('.task-remark');"
            "new MutationObserver(() => (window.said = remark.textContent)).observe(remark, {childList: true})"
        )
        you.reach(90, slow=True)
        assert you.tab.until("window.said") == "Faster"


def test_reaches_outlast_esc_and_a_reload_and_a_second_person_loses_none(tab, tmp_path):
    study = study_of(Block(rotation=30, steps=2), Rest(minutes=5), Block(steps=1), Day(), Block(steps=1))
    with opened(tab, study, tmp_path, participants=3) as you:
        you.wait_for("ready")
        you.tab.find("task-code").send_keys("4" + Keys.ENTER)
        assert "from 1 to 3" in you.words
        you.tab.find("task-code").clear()
        you.start(3).target()
        you.reach(10)
        you.target()
        you.reach(-60, shares=(0.5,))
        you.press(Keys.ESCAPE)
        you.wait_for("pause")
        you.target()
        you.reach(20)

        you.tab.driver.refresh()
        you.start().target()
        you.reach(30)
        you.target()
        you.reach(40)
        assert [words.splitlines()[0] for words in you.told] == ["Paused", "Take a rest", "That was day 1"]
        you.wait_for("done")
        table = pd.read_csv(you.save(tmp_path))
        np.testing.assert_allclose(table["hand_angle"], [10, 20, 30, 40], atol=1)
        assert table["day"].tolist() == [1] * 4  # no night passed
        clock = pd.to_datetime(table["clock"])
        np.testing.assert_allclose((clock - clock[0]).dt.total_seconds(), table["time"], atol=1e-6)

        you.tab.find("task-next").click()
        you.tab.find("task-code").send_keys("3")
        assert "Number 3 has made 4 of 4" in you.words
        (elsewhere := tmp_path / "again").mkdir()
        assert pd.read_csv(you.save(elsewhere, "task-again")).equals(table)
        assert you.start().target() == 0


def test_a_lane_is_tried_drawn_over_its_prediction_and_fitted(start):
    tab = start(study_of(Block(steps=1), Block(rotation=40, steps=7), trials_per_step=20))
    you = Volunteer(tab.click("try-it"))
    assert "8 reaches" in you.words
    assert "160 reaches" in tab.click("task-in-full-True").find("task").text
    tab.click("task-in-full-False")
    meant = you.start().learn(rate=0.3)
    key = ("Mine", "you", "hand_angle")
    tab.until(lambda: len(tab.plotted()[key]) == 8)
    np.testing.assert_allclose(tab.plotted()[key], meant, atol=1)
    assert len(tab.plotted()["Mine", "single_rate", "hand_angle"]) == 8

    tab.reload().click("task-again").click("undo-removal").click("task-fit")
    assert tab.find("verdict").text
    assert "1 participant, 8 trials" in tab.find("#fit-status").text


def test_a_scene_is_the_task_and_the_room_sees_each_reach_arrive(start, tmp_path):
    study = with_scene(study_of(Block(rotation=30, steps=3), view={"page": "task"}), "Who will try?")
    tab = start(study)
    tab.js("Element.prototype.requestFullscreen = async () => {}")  # where no driver can move a locked pointer
    tab.click("present")
    reachlab.talk(study, sent := tmp_path / "talk.html")
    for offline in (False, True):
        if offline:
            tab.driver.get(sent.as_uri())
        you = Volunteer(tab).start()
        for count, hand in enumerate((-10, 170), 1):
            you.reach(you.target() + hand)
            tab.until(lambda count=count: len(tab.plotted()["Mine", "you", "hand_angle"]) == count)
        yours = tab.js("return document.querySelector('.js-plotly-plot').data.at(-1)")
        assert yours["marker"]["symbol"] == ["circle", "triangle-up"]
        assert abs(wrapped(yours["customdata"][1] - 170)) < 1
        you.press(Keys.ESCAPE)
        you.wait_for("pause")
        assert tab.js("return reachlab.state.session.presenting")
