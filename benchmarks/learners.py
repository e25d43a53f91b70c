"""Typed equations beside built-in learners, and the slider over many targets."""

import statistics
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from selenium.webdriver import ActionChains, Keys

import reachlab
from benchmarks.page import SLIDER, slide_latency, to_paint
from benchmarks.studies import study_of
from benchmarks.timing import Row, timed
from reachlab import Group, Model, Study
from reachlab.models.presets.preset import arm
from reachlab.models.study.edits.equations import typed_copy
from tests.driving import Tab, browser, served


def _fits() -> Iterator[Row]:
    people = reachlab.read_data(reachlab.cohort(reachlab.load("spontaneous-recovery"), model="two_rate", noise=8))
    typed = typed_copy(Model(name="two_rate"))
    reachlab.simulate(Group(name="g", sequence=(arm(30, 1000),)), typed, fast_rate=np.zeros(1000))  # which compiles it
    mine, theirs = (timed(partial(reachlab.fit, people, model), 31) for model in (typed, "two_rate"))
    yield Row("Python: `fit` of typed two-rate equations, once compiled", mine, "`two_rate`", theirs)


def _key_latency(tab: Tab) -> float:
    """Each key adds a digit to a rate, which makes equations that have never been seen."""
    tab.click("learner").click("learner-equations").press(Keys.END, Keys.CONTROL).press(" + error*0.0")
    tab.js("addEventListener('keydown', (event) => (watch.event = event.timeStamp), true)")
    times = []
    for digit in "1234567":
        times.append(to_paint(tab, ActionChains(tab.driver).send_keys(digit).perform))
        tab.press(Keys.BACKSPACE)
    return statistics.median(times)


def _page(tab: Tab, folder: Path) -> Iterator[Row]:
    def slider(study: Study, then: bool = False) -> tuple[float, float]:
        reachlab.save(study, path := folder / "study.json")
        with served(str(path)) as address:
            return slide_latency(tab.visit(address), tab.point(SLIDER, 0.92), -3), _key_latency(tab) if then else 0

    for groups, steps in ((13, 300), (3, 100)):
        usual, key = slider(study_of(groups, steps), then=True)
        yield Row(f"page: key press to new curves, {groups} × {steps} steps", key, "a slider move", usual)

    probes = arm(0, 57, feedback="none", targets=list(range(-135, 136, 15)), shuffle=True)
    spread = Study(
        groups=(Group(name="Targets", sequence=(arm(30, 120), probes)),),
        models=(Model(name="kalman", parameters={"width": 38}),),
    )
    yield Row("page: slider to paint, 19 targets with a width", slider(spread)[0], "3 × 100", usual)


def measure() -> Iterator[Row]:
    yield from _fits()
    with browser() as tab, tempfile.TemporaryDirectory() as folder:
        yield from _page(tab, Path(folder))
