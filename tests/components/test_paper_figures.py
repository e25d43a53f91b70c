"""The figures of both papers and of the One reach page, as descriptions."""

import numpy as np
import pytest

import reachlab
from reachlab import Model, Study
from reachlab.components.figures.reach import reach_figure
from reachlab.components.pages.papers import krakauer_figures, vetter_figures
from reachlab.models.reach import edits
from reachlab.models.reach.accounts import RIVALS
from reachlab.models.study import files
from reachlab.models.study.edits.places import changed, put

KRAKAUER = [krakauer_figures.fig5, krakauer_figures.fig6, krakauer_figures.bars, krakauer_figures.contrasts]
VETTER = [vetter_figures.fig5, vetter_figures.fig6, vetter_figures.fig7, vetter_figures.fig9, vetter_figures.fig10]
PAPER = reachlab.load("vetter-wolpert-2000")
OWN = Study(models=[Model(name="two_rate")], observer={"switch_rate": 1}, seed=3)
STUDIES = [
    Study(),
    put(OWN, ["view", "papers", "learner"], "study"),
    edits.viewing(put(PAPER, ["view", "papers", "learner"], "generic"), pooled=True, rivals=tuple(RIVALS)),
    edits.viewing(OWN, experiment="transition", rivals=tuple(RIVALS)),
    edits.viewing(PAPER, experiment="translation", selected="translation right@15"),
]


def numbers(figure):
    return [(p.key, s.label, s.x, s.y) for p in figure.panels for s in p.series]


def panel(figure, key):
    return next(each for each in figure.panels if each.key == key)


@pytest.mark.parametrize("draw", [*KRAKAUER, *VETTER, reach_figure])
def test_a_figures_study_makes_it_again_after_saving(draw):
    for study in STUDIES:
        figure = draw(study)
        assert len({each.key for each in figure.panels}) == len(figure.panels)
        assert all(each.series for each in figure.panels)
        np.testing.assert_equal(numbers(draw(files.read(files.write(figure.study).encode()))), numbers(figure))


@pytest.mark.parametrize("draw", KRAKAUER)
def test_a_slow_learner_leaves_the_frame_standing(draw):
    waiting, done = draw(STUDIES[1], lambda *_: None), draw(STUDIES[1])
    assert [each.key for each in waiting.panels] == [each.key for each in done.panels]
    assert len(numbers(waiting)) < len(numbers(done))


def test_fig_5_has_three_columns_of_four_rows_and_is_the_published_model_by_default():
    figure = krakauer_figures.fig5(OWN)
    assert (len(figure.panels), figure.columns) == (12, 3)
    assert next(s for s in panel(figure, "state A").series if s.label == "upper arm").y[-1] == pytest.approx(
        -22.3, abs=0.1
    )
    assert len(panel(figure, "uncertainty C").series) == 4


def test_fig_6_plots_the_blocks_that_the_run_command_prints():
    figure = krakauer_figures.fig6(Study())
    table = reachlab.run(figure.study)
    assert [each.key for each in figure.panels] == list("ABCDEFG")
    for key, group, block in (("E", "Group 7", 3), ("F", "Group 3", 2)):
        expected = table.error[(table.group == group) & (table.block == block)]
        np.testing.assert_array_equal(panel(figure, key).series[1].y, expected)


def test_the_bars_differ_by_the_contrasts_beneath_them():
    figure = krakauer_figures.bars(Study())
    naive, experienced = panel(figure, "errors 2C").series
    people, model = panel(figure, "contrasts 2C").series
    np.testing.assert_allclose(naive.y - experienced.y, model.y)
    assert list(people.y) == [5.52, 3.52]


def test_the_nine_contrasts_give_each_miss_beside_its_baselines():
    caption = krakauer_figures.contrasts(OWN).caption
    assert all(words in caption for words in ("(published) 9.64°", "no effect at all 4.91°", "in-sample"))


@pytest.mark.parametrize(("parameters", "whose"), [({}, "defaults"), ({"fast_rate": 0.3}, "yours")])
def test_a_learner_is_called_yours_only_once_it_is_changed(parameters, whose):
    figure = krakauer_figures.contrasts(Study(models=[Model(name="two_rate", parameters=parameters)]))
    assert figure.panels[0].series[-1].label == f"Two rates ({whose})"
    assert f"Two rates ({whose})" in figure.caption


def test_figs_6_and_7_plot_every_condition_with_a_flash():
    for draw in (vetter_figures.fig6, vetter_figures.fig7):
        figure = draw(OWN)
        plotted = np.concatenate([s.y for p in figure.panels for s in p.series])
        np.testing.assert_allclose(np.sort(plotted), np.sort(reachlab.reach(figure.study).endpoint_cm[1:]))


def test_a_figure_carries_only_the_reaches_that_it_shows():
    study = changed(PAPER, groups=reachlab.load("example").groups)
    assert (reach_figure(study).study.reaches, reach_figure(study).study.groups) == (tuple(edits.shown(study)), ())


@pytest.mark.parametrize("name", ["krakauer-2006-talk", "vetter-wolpert-2000-talk"])
def test_a_talk_opens_on_its_first_scene_and_survives_saving(name):
    talk = reachlab.load(name)
    assert 5 <= len(talk.scenes) <= 8
    assert (talk.essentials, talk.view) == (talk.scenes[0].essentials, talk.scenes[0].view)
    assert files.read(files.write(talk).encode()) == talk
