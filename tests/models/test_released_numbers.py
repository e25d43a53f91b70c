"""What the first release saved gives the numbers that it gave then: in a run, a simulated cohort and a figure."""

import pandas as pd
import pytest
from numpy.testing import assert_allclose

import reachlab
from support import ROOT

STUDY = reachlab.load(ROOT / "tests/format-1/learners.json")
THEN = pd.read_csv(ROOT / "tests/format-1/learners.csv")


@pytest.fixture(scope="module")
def now():
    return reachlab.run(STUDY)


@pytest.mark.parametrize("label", [model.label for model in STUDY.models])
def test_each_learner_gives_its_released_numbers(label, now):
    then = THEN[THEN.model == label]
    assert_allclose(now[now.model == label].prediction, then.prediction, rtol=0, atol=1e-9)
    people = reachlab.cohort(STUDY, model=label, participants=2)
    assert_allclose(people[people.subject == "sim002"].hand_angle, then.hand_angle, rtol=0, atol=1e-9)


@pytest.mark.parametrize("name", ["figure.pdf", "figure.svg"])
def test_a_released_figure_opens_with_the_numbers_that_it_showed(name, tmp_path):
    reachlab.figure(ROOT / "tests/format-1" / name, tmp_path / "numbers.csv")
    then, now = (
        pd.read_csv(path).set_index(["group", "signal", "x"]).y.sort_index()
        for path in (ROOT / "tests/format-1/figure.csv", tmp_path / "numbers.csv")
    )
    assert list(now.index) == list(then.index)
    assert_allclose(now, then, rtol=0, atol=1e-9)
