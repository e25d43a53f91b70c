"""The results figure for a paper, and the differences in the figure of windows."""

import io

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from scipy.stats import ttest_ind
from sheets import faults, study_of

import reachlab
from reachlab import InputError
from reachlab.components.chrome import figure_files
from reachlab.components.cli import main
from reachlab.components.export.tables import numbers
from support import shared

pytestmark = pytest.mark.slow
LATE = {"late": (21, 30)}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    study = study_of("ab", 15, models=[{"name": "two_rate"}])
    path = tmp_path_factory.mktemp("data") / "simulated.csv"
    reachlab.cohort(study, participants=5).to_csv(path, index=False)
    return str(path)


@pytest.fixture(scope="module")
def fit(file):
    return reachlab.fit(file, "two_rate", starts=1)


def boxes_of(figure):
    return {axes.get_label(): axes.get_position() for axes in figure.axes}


@pytest.mark.parametrize("size", ["one-column", "two-columns"])
def test_all_its_panels_fit_and_the_residuals_are_low(fit, size):
    figure = reachlab.figure(fit, name="results", size=size)
    boxes = boxes_of(figure)
    assert list(boxes)[:5] == ["schedule", "data and fits", "residuals", "states", "windows"]
    assert boxes["residuals"].height < boxes["data and fits"].height / 2
    first, second = (box for key, box in list(boxes.items())[5:7])
    assert (first.y0, first.x1 < second.x0) == (second.y0, True)
    assert faults(figure) == []


def test_residuals_take_under_a_third_of_the_usual_figure_of_a_fit(fit):
    boxes = boxes_of(reachlab.figure(fit))
    assert boxes["residuals"].height < boxes["hand"].height / 2


def test_panels_come_in_the_order_given_with_the_same_bytes_from_the_command_line(fit, file, tmp_path):
    ours, theirs = tmp_path / "a.pdf", tmp_path / "b.pdf"
    figure = reachlab.figure(fit, ours, windows=LATE, panels=["windows", "fits"], size="one-column")
    boxes = boxes_of(figure)
    assert boxes["windows"].y0 > boxes["data and fits"].y1
    arguments = f"fit {file} --starts 1 --window late=21:30 --panel windows --panel fits --size one-column -o"
    main([*arguments.split(), str(theirs)])
    assert ours.read_bytes() == theirs.read_bytes()
    main([*arguments.split(), str(told := tmp_path / "caption.txt")])
    assert "(A) Each pale dot" in told.read_text(encoding="utf-8-sig")


def test_the_states_and_the_offset_add_up_to_the_fitted_hand_angle(fit):
    table = numbers(figure_files.describe(fit, name="results")).query("model == 'two_rate' and group == 'a'")
    states, line = table[table.panel == "states"], table[table.panel == "data and fits"]
    np.testing.assert_allclose(states.groupby("x").y.sum() + fit.fits[0].noise["offset"], line.y, atol=1e-9)


def test_the_window_figure_prints_and_lists_the_difference_between_groups(file):
    rows = pd.read_csv(file).query("trial >= 21").groupby(["group", "subject"]).hand_angle.mean()
    difference, p = rows["a"].mean() - rows["b"].mean(), ttest_ind(rows["a"], rows["b"], equal_var=False).pvalue
    summary = reachlab.summary(file, LATE)
    (row,) = numbers(figure_files.describe(summary)).query("signal == 'difference'").itertuples()
    assert (row.group, row.minus, row.difference, row.p) == ("a", "b", pytest.approx(difference), pytest.approx(p))
    words = " ".join(PdfReader(io.BytesIO(figure_files.content_of(summary, ".pdf"))).pages[0].extract_text().split())
    assert f"{difference:.1f}°, p = {p:.2f}".replace("-", "−") in words


def test_a_mistake_names_what_there_is(fit):
    with pytest.raises(InputError, match="is not one of schedule, data and fits, residuals"):
        figure_files.describe(fit, name="results", panels=["nothing"])
    with pytest.raises(InputError, match="windows belong to the results figure"):
        figure_files.describe(fit, name="means", windows=LATE)


def test_a_published_difference_is_in_the_figure():
    options = {"columns": {"hand_theta_maxradv": "hand"}, "mirrored": "flip"}
    data = reachlab.read_data(shared("data/kim-target-size/e1_data.mat"), **options)
    table = numbers(figure_files.describe(data, windows={"late": (681, 760)})).query("signal == 'difference'")
    found = table.set_index(["group", "minus"]).difference["small tgt", "big tgt"]
    assert abs(found) == pytest.approx(28.92 - 19.23, abs=0.01)
