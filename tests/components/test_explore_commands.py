import json

import pandas as pd
import pytest
from numpy.testing import assert_allclose

import reachlab
from reachlab.components.cli import main
from reachlab.components.export.spreadsheet import as_csv
from reachlab.components.pages.explore.sweep_figure import nearest_cell, sweep_figure
from reachlab.models.explore.api import grid_of, sweeping


def printed(capsys, line):
    main(line.split())
    return capsys.readouterr().out


def test_the_commands_print_pythons_tables(capsys):
    study = reachlab.load("savings")
    curves = reachlab.sweep(study, slow_rate=[0, 0.1, 0.2])
    assert printed(capsys, "sweep savings --vary slow_rate=0:0.2:3") == as_csv(curves)
    cells = reachlab.sweep(study, model="delta", measure="late_error", block=2, rate=[0.1, 0.2], block2_steps=[5, 9])
    line = "sweep savings --model delta --measure late_error --block 2 --vary rate=0.1:0.2:2 --vary block2_steps=5:9:2"
    assert printed(capsys, line) == as_csv(cells)
    people = reachlab.cohort(study, participants=3, noise=1.5, seed=4)
    assert printed(capsys, "cohort savings -n 3 --noise 1,5 --seed 4") == as_csv(people)


@pytest.mark.parametrize("line", ["sweep {} --vary fast_rate=0:0.5:4", "cohort {} -n 3 --seed 2"])
def test_a_figure_carries_the_study_that_remakes_it(line, tmp_path, capsys):
    main([*line.format("gradual-abrupt").split(), "-o", path := str(tmp_path / "figure.svg")])
    assert printed(capsys, f"{line.split()[0]} {path}") == printed(capsys, line.format("gradual-abrupt"))


def test_a_saved_cohort_is_read_back_with_its_schedule(tmp_path, capsys):
    main(["cohort", "rebound", "--noise", "0", "--spread", "0", "-n", "2", "-o", path := str(tmp_path / "people.csv")])
    assert pd.read_csv(path)["simulated"].all()
    (fit,) = json.loads(printed(capsys, f"fit {path} --model two_rate --json"))["fits"]
    assert_allclose([fit["parameters"][name] for name in ("slow_rate", "fast_retention")], [0.02, 0.59], rtol=1e-3)


def test_a_mistake_exits_with_one_sentence(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["sweep", "empty"])
    assert capsys.readouterr().err.startswith("reachlab: there is nothing to sweep yet")


def test_a_logarithmic_axis_is_labelled_and_clicked_in_true_values():
    study = sweeping(reachlab.load("krakauer-2006"), "retention=0.9:1:3", "drift=0.01:1:5")
    (panel,) = sweep_figure(study).panels
    assert panel.heatmap.values.shape == (5, 3)
    at = {text: position for position, text in panel.y.ticks}
    assert panel.heatmap.y[2] == at["0.1"]
    assert nearest_cell(grid_of(study), (0.99, at["0.1"])) == (2, 2)


def test_a_heat_maps_numbers_are_the_settings_that_were_run(tmp_path):
    study = sweeping(reachlab.load("krakauer-2006"), "block1_steps=2:9:4", "drift=0.01:1:3")
    reachlab.figure(study, path := tmp_path / "numbers.csv")
    cells = pd.read_csv(path).dropna(subset="value").sort_values(["x", "y"])
    assert_allclose(cells[["x", "y", "value"]], reachlab.sweep(study)[["block1_steps", "drift", "early_error"]])
