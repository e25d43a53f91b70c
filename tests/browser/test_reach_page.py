"""The One reach and Papers pages, under real mouse events."""

import numpy as np
import pytest
from selenium.webdriver import Keys

import reachlab
from reachlab.models.observer.reaches import condition
from reachlab.models.presets.vetter import study_of
from reachlab.models.study.view import View


def flashes(tab):
    return [(flash.context, flash.at_cm) for flash in tab.study.reaches[0].flashes]


def on_track(tab, cm):
    return tab.point("track", 0.5, 1 - cm / 25)


def by_hand(cm):
    """The end point after one rotated flash, at constant speed."""
    return -1.3 * np.tanh((cm * np.sin(np.radians(7))) ** 2 / 0.88) * np.exp(-0.9 * 1.15 * (1 - cm / 25))


def shown_end(tab):
    return float(tab.find("endpoint").text.removesuffix(" cm").replace("−", "-"))


def test_a_dragged_flash_moves_the_end_point_and_the_posterior(start):
    tab = start(study_of([condition("rotation").model_copy(update={"name": "<b>mine"})]))
    tab.click("speed-True").drag("palette-rotated", on_track(tab, 6))
    assert flashes(tab) == [("rotated", pytest.approx(6, abs=0.15))]
    assert "<b>mine" in tab.find(".reach-card").text

    x, y = tab.point("reach-flash")
    tab.mouse((x, y), "down", (x, y - 20), (x, on_track(tab, 16)[1])).settle()
    ((_, at),) = flashes(tab)
    assert at == pytest.approx(16, abs=0.2)
    assert shown_end(tab) == pytest.approx(by_hand(at), abs=0.005)  # with the button still down
    assert tab.plotted()["<b>mine", "observer", "posterior"][-1] == pytest.approx(0.5 - by_hand(at) / 2.6)
    tab.mouse("up").settle()
    assert reachlab.reach(tab.study).endpoint_cm[0] == pytest.approx(by_hand(at))

    tab.click("reach-flash")
    assert (flashes(tab), shown_end(tab)) == ([("veridical", at)], pytest.approx(-by_hand(at), abs=0.005))
    tab.press(Keys.ARROW_UP).press(Keys.ARROW_UP).press("f")
    assert flashes(tab) == [("rotated", pytest.approx(at + 1))]
    x, y = tab.point("reach-flash")
    assert (flashes(tab.drag((x, y), (x + 120, y))), shown_end(tab)) == ([], 0)
    for _ in range(6):
        tab.click("undo")
    assert flashes(tab) == [("rotated", pytest.approx(6, abs=0.15))]


def test_rivals_and_experiments(start):
    tab = start(reachlab.Study(view=View(page="reach")))
    tab.click("rival-weighting").click("experiment-translation")
    assert tab.plotted()["Translation, one flash", "weighting", "posterior"][-1] == pytest.approx(0.994, abs=0.001)
    assert tab.study.reaches == ()
    tab.click("palette-left").type(tab.find("flash-cm", 1), "40")
    assert ("give 0 to 25" in tab.message, flashes(tab)) == (True, [("right", 10), ("left", 16)])
    tab.click("experiment-transition")
    assert (tab.all("track"), tab.plotted()["after learning, from 4 cm", "observer", "height_cm"][0]) == (
        [],
        pytest.approx(4),
    )


def test_a_figure_opens_in_its_page_and_undo_comes_back(start):
    mine = reachlab.Study(groups=reachlab.load("example").groups, view=View(page="papers"))
    tab = start(mine)
    tab.click("draw-generic").click("open-krakauer-fig5")
    assert (len(tab.all("lane")), tab.study.models[0].parameters["drift"]) == (3, 0.5)
    assert (tab.click("undo").study.groups, tab.study.view.page) == (mine.groups, "papers")
    tab.click("section-vetter").click("figure-vetter-fig10").click("open-vetter-fig10")
    assert [each.text for each in tab.all("endpoint")] == ["−0.68 cm", "−0.84 cm", "+0.84 cm"]


def test_the_claims_follow_the_learner_and_the_observer(start):
    tab = start(reachlab.Study(view=View(page="papers", papers={"section": "claims"})))

    def failing(table):
        rows = tab.all(f'[data-testid="{table}"] tr:has(td:last-child .fails)')
        return [row.text.split("\n")[0].split(":")[0] for row in rows]

    def whose():
        return [each.text for each in tab.all(".claims th:last-child small")]

    assert whose() == ["defaults"]
    tab.click(tab.button("Numbers"))
    assert failing("contrasts") == ["Group 3", "Group 6", "Group 8", "Group 9"]
    assert "Root mean square miss 9.64° 1.87° 3.49°" in tab.click("set-generic").find("contrasts").text
    assert whose() == ["yours"]
    tab.click(tab.button("Vetter & Wolpert’s")).type("#papers-observer input.number", "0")
    assert whose() == ["yours"]
    assert failing("reach-claims") == ["The second of two conflicting flashes wins", "Belief drifts without feedback"]
