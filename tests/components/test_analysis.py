"""An analysis is a document: the page, the commands and Python save it, and give the same numbers from it."""

import json
import runpy
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reachlab
from reachlab import Model
from reachlab.components.chrome import figure_files
from reachlab.components.chrome.export_choices import choose_export_figure, set_export_size
from reachlab.components.chrome.export_dialog import save_export
from reachlab.components.chrome.export_source import export_settings
from reachlab.components.chrome.respond import applied
from reachlab.components.chrome.site import open_file
from reachlab.components.cli import main
from reachlab.components.export import finishing
from reachlab.components.pages.fit import fitting, opening, page, saving, side, windows
from reachlab.components.pages.fit.fitting import USUAL, fitting_of, with_fitting, work
from reachlab.components.pages.fit.loading import loaded, look_at, required, view_of
from reachlab.components.pages.fit.on_show import report_on_show
from reachlab.components.pages.fit.opening import EarlierAnalyses
from reachlab.components.pages.fit.state import analysis_of
from reachlab.components.pages.fit.to_workbench import DATA_CHANGED, overlaid
from reachlab.components.pages.fit.windows import summary_on_show
from reachlab.components.runtime import file_store
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session, new_key
from support import ROOT, until

MINE = Model(name="equations", label="Mine", equations="prediction = x\nx <- A*x + B*error", parameters={"B": 0.3})
HELD = {"retention": 0.95, "rate": (0, 0.5)}
CHOSEN = "--baseline 1:10 --exclude P2 --cycle 2 --model single_rate --set retention=0.95 --set rate=0:0.5"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """It holds clean.csv, and other.csv without P2."""
    monkeypatch.chdir(tmp_path)
    table = pd.read_csv(shutil.copy(ROOT / "tests/cases/clean.csv", tmp_path))
    table[~table.isin(["P2"]).any(axis=1)].to_csv("other.csv", index=False)
    return tmp_path


def printed(capsys, arguments):
    main(arguments.split())
    return capsys.readouterr()


def dropped(session, *names):
    contents = [Path(name).read_bytes() for name in names]
    listed = json.dumps([[name, len(content)] for name, content in zip(names, contents, strict=True)])
    packed = contents[0] if len(names) == 1 else b"".join([f"reachlab files\n{listed}\n".encode(), *contents])
    file_store.keep(key := new_key(), packed)
    return open_file(session, key, names[0] if len(names) == 1 else "several")


def fitted(session):
    until(lambda: loaded(Screen(session)) and not work(Screen(session)).running)
    return session


def saved(session, which):
    return file_store.read(saving.save_result(session, which).effects["download"].split("/")[2]).decode("utf-8-sig")


def status(session):
    return str(page.status(Screen(fitted(session))))


@pytest.fixture
def worked_on():
    """The page, with a typed learner, a fixed parameter, an exclusion, cycles and a window."""
    session = Session.of(reachlab.Study(models=[MINE]))
    session = fitted(dropped(with_fitting(session, models=("single_rate", "Mine")), "clean.csv"))
    session = fitting.set_fit_parameter(session, "single_rate", "retention", "value", "0,95")
    session = side.toggle_excluded(windows.add_window(session, 41, 50, "mine"), "P2")
    return fitted(look_at(side.adjust(session, "cycle", "2"), "view", "means"))


def test_a_command_gives_its_numbers_again_from_the_analysis_that_it_saved(capsys):
    first = printed(capsys, f"fit clean.csv {CHOSEN} --json --save-analysis a.json").out
    again = printed(capsys, "fit clean.csv --analysis a.json --json")
    assert again.out == first != printed(capsys, "fit clean.csv --model single_rate --json").out
    assert "Single rate: retention fixed at 0.95" in again.err and "differs" not in again.err
    wanted = reachlab.fit(reachlab.read_data("clean.csv", baseline=(1, 10), exclude="P2", cycle=2), "single_rate", HELD)
    assert reachlab.fit("clean.csv", analysis="a.json").table().equals(wanted.table())
    assert reachlab.fit(reachlab.read_data("clean.csv", analysis="a.json")).table().equals(wanted.table())


def test_an_analysis_holds_choices_a_version_and_a_checksum_and_nothing_else(folder):
    reachlab.fit("clean.csv", "single_rate", {"rate": (0, 0.5)}, save_analysis="a.json")
    document = json.loads((folder / "a.json").read_text())
    assert document.pop("data").keys() == {"files", "sha256"} and document.pop("reachlab")
    fit = {"models": ["single_rate"], "parameters": {"single_rate": {"rate": [0, 0.5]}}}
    assert document == {"analysis": 1, "fit": fit}


def test_options_that_are_given_as_well_win_and_each_command_adds_its_own(capsys):
    printed(capsys, f"fit clean.csv {CHOSEN} --save-analysis a.json")
    printed(capsys, "summary clean.csv --analysis a.json --window late=21:25 --save-analysis a.json")
    changed = "--set retention=0.9 --baseline 1:4 --json"
    direct = printed(capsys, f"fit clean.csv {CHOSEN} {changed}").out
    assert printed(capsys, f"fit clean.csv --analysis a.json {changed}").out == direct
    assert [str(each) for each in reachlab.summary("clean.csv", analysis="a.json", cycle=1).windows] == ["41–50"]
    wanted = reachlab.data("clean.csv", baseline=(1, 10), exclude="P2", cycle=2)
    pd.testing.assert_frame_equal(reachlab.data("clean.csv", analysis="a.json"), wanted)


def test_a_schedule_travels_in_the_analysis_and_a_plan_reads_its_pilot_by_it(folder):
    lane = reachlab.read_data("clean.csv").recordings[0].lane
    rows = reachlab.data("clean.csv")
    rows[["subject", "trial", "hand_angle"]].to_csv("bare.csv", index=False)
    reachlab.read_data("bare.csv", schedule=lane, save_analysis="a.json")
    assert reachlab.read_data("bare.csv", analysis="a.json").recordings[0].lane.sequence == lane.sequence
    reachlab.read_data("clean.csv", cycle=2, save_analysis="a.json")
    with pytest.raises(reachlab.InputError, match="a cycle of 2 trials in the data"):
        reachlab.plan(reachlab.load("rebound"), data="clean.csv", analysis="a.json")


def test_a_file_of_aim_reports_is_found_again_beside_the_data(capsys):
    reaches = reachlab.data("clean.csv")
    reaches.assign(aim_angle=reaches.hand_angle / 2)[["subject", "trial", "aim_angle"]].to_csv("said.csv", index=False)
    first = printed(capsys, "data clean.csv --aims said.csv --save-analysis a.json").out
    again = printed(capsys, "data clean.csv --analysis a.json")
    assert again.out == first and "aim_report" in first and "differs" not in again.err
    assert "aim_report" in reachlab.data("clean.csv", analysis="a.json")


def test_other_data_and_another_version_are_said_and_absent_people_are_passed_over(folder):
    reachlab.read_data("clean.csv", exclude=["P2", "P3"], save_analysis="a.json")
    with pytest.warns(reachlab.OtherDataWarning, match="differs from that with which the analysis was made: clean.csv"):
        assert reachlab.read_data("other.csv", analysis="a.json").participants == ["P1", "P4"]
    older = json.loads((folder / "a.json").read_text()) | {"reachlab": "0.0.1"}
    with pytest.warns(reachlab.OtherDataWarning, match="made with reachlab 0.0.1"):
        reachlab.read_data(shutil.copy("clean.csv", "renamed.csv"), analysis=older)


def test_data_that_was_read_otherwise_is_not_passed_off_as_the_analysis_and_a_result_leaks_no_setting():
    result = reachlab.fit(
        reachlab.read_data("clean.csv", exclude="P2"), "single_rate", {"rate": 0.5}, save_analysis="a"
    )
    with pytest.raises(reachlab.InputError, match="read already; give analysis to read_data"):
        reachlab.fit(reachlab.read_data("clean.csv"), analysis="a")
    clean = reachlab.fit(reachlab.read_data("clean.csv", exclude="P2"), "single_rate")
    assert reachlab.fit(result.data, "single_rate").table().equals(clean.table())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"analysis": 1,', "breaks at line 1"),
        ('{"format": 1}', "a study, not an analysis"),
        ('{"analysis": 2}', "upgrade reachlab"),
        ('{"analysis": 1, "reading": {"cycle": 0}}', "reading.cycle: 0 is out of range"),
        ('{"analysis": 1, "fit": {"models": ["three_rate"]}}', 'fit.models[0]: "three_rate" is not one of'),
        ('{"analysis": 1, "fit": {"models": ["delta"], "parameters": {"delta": {"rate": [1]}}}}', "lower bound"),
        ('{"analysis": 1, "fit": {"models": ["delta"], "parameters": {"delta": {"rate": 7}}}}', "7.0 is out of range"),
    ],
)
def test_a_faulty_analysis_is_refused_by_place_and_cause(content, cause, folder, capsys):
    (folder / "a.json").write_text(content)
    with pytest.raises(SystemExit):
        main(["fit", "clean.csv", "--analysis", "a.json"])
    assert cause in capsys.readouterr().err
    if "format" not in content:
        assert cause in dropped(Session.of(reachlab.Study()), "a.json").effects["problem"]


@pytest.mark.parametrize("outputs", ["--save-analysis clean.csv", "--save-analysis b.json -o b.json", "-o a.json"])
def test_no_output_replaces_an_input_or_the_other_output(outputs, folder):
    reachlab.data("clean.csv", save_analysis="a.json")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    with pytest.raises(SystemExit):
        main(f"summary clean.csv --analysis a.json {outputs}".split())
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_the_pages_analysis_gives_its_numbers_in_a_command_and_on_another_page(worked_on, folder, capsys):
    (folder / "a.json").write_text(saved(worked_on, "analysis-json"))
    fits, statistics = saved(worked_on, "fit-csv"), saved(worked_on, "statistics-csv")
    assert "Mine" in fits and "mine" in statistics
    assert printed(capsys, "summary clean.csv --analysis a.json --statistics").out == statistics
    main(["fit", "clean.csv", "--analysis", "a.json", "-o", "fits.csv"])
    assert (folder / "fits.csv").read_text("utf-8-sig").splitlines() == fits.splitlines()
    empty = Session.of(reachlab.Study())
    for drops in ([["a.json", "clean.csv"]], [["a.json"], ["clean.csv"]], [["clean.csv"], ["a.json"]]):
        session = empty
        for names in drops:
            session = dropped(session, *names)
        assert saved(fitted(session), "fit-csv") == fits and "differs" not in status(session)
    assert "The data differs" in status(dropped(empty, "a.json", "other.csv"))


def test_what_shapes_a_result_stands_beside_it_and_a_new_file_starts_clean(worked_on):
    for words in ("Single rate: retention fixed at 0.95", "without P2", "in cycles of 2"):
        assert words in status(worked_on)
    second = dropped(worked_on, "other.csv")
    assert analysis_of(second).choices() == {} and fitting_of(second).labels == [*USUAL.labels, "Mine"]
    assert "For clean.csv you chose" in status(second) and "shaped-by" not in status(second)
    assert "For clean.csv" not in status(opening.decline_earlier_analysis(second))
    again = opening.use_earlier_analysis(second)
    assert fitting_of(again) == fitting_of(worked_on)
    assert (analysis_of(again).reading.cycle, analysis_of(again).reading.exclude) == (2, ())
    assert analysis_of(opening.close_data(again)).choices() == {}


def test_groups_that_ran_opposite_ways_are_said_above_their_difference():
    rows = reachlab.data("clean.csv")
    older = rows.subject.isin(["P3", "P4"])
    rows.loc[older, ["rotation", "hand_angle"]] *= -1
    rows.assign(group=np.where(older, "Older", "Young")).to_csv("both.csv", index=False)
    session = fitted(dropped(with_fitting(Session.of(reachlab.Study()), models=()), "both.csv"))
    session = windows.add_window(session, 41, 50, "mine")
    assert "Young and Older were perturbed in opposite directions" in status(session)
    assert "opposite directions" not in status(side.adjust(session, "mirrored", "flip"))


def test_the_script_of_each_of_fits_figures_remakes_it(worked_on, folder, monkeypatch):
    remade = []
    monkeypatch.setattr(
        reachlab, "figure", lambda result, _path: remade.append(figure_files.describe(result)), raising=False
    )
    session = set_export_size(worked_on, "one-column")
    figures = report_on_show(Screen(session)).exhibits
    assert len(figures) > 5
    for title, draw in figures.values():
        figure = finishing.ready_for_export(draw(), export_settings(session))
        (folder / "remake.py").write_bytes(figure_files.render(figure, ".py"))
        runpy.run_path("remake.py")
        for ending in (".csv", ".txt"):
            assert figure_files.render(remade[-1], ending) == figure_files.render(figure, ending), title
        assert remade[-1].study.view.export.width_mm == 85


def test_the_figure_that_was_exported_is_part_of_the_pages_analysis_and_not_of_the_study(worked_on, folder):
    chosen = choose_export_figure(set_export_size(worked_on, "one-column"), "Results for a paper")
    exported = until(lambda: (after := save_export(chosen, "figure.svg")).effects.get("download") and after)
    (folder / "a.json").write_text(saved(exported, "analysis-json"))
    main(["fit", "clean.csv", "--analysis", "a.json", "-o", "again.svg"])
    assert (folder / "again.svg").read_bytes() == file_store.read(exported.effects["download"].split("/")[2])
    assert exported.study == worked_on.study and export_settings(dropped(exported, "other.csv")).width_mm == 174


def test_a_figures_choices_are_saved_and_no_picture_carries_the_analysis(folder):
    choices = "--figure results --panel windows --panel data --size one-column --exclude P2 --window x=41:50"
    main(f"summary clean.csv {choices} --save-analysis a.json -o first.svg".split())
    main(["summary", "clean.csv", "--analysis", "a.json", "-o", "again.svg"])
    assert (folder / "again.svg").read_bytes() == (folder / "first.svg").read_bytes()
    assert "P2" not in reachlab.load("first.svg").model_dump_json()


def test_an_autosave_of_version_0_1_opens_with_its_data_settings_and_scenes(folder):
    """The numbers are those that version 0.1 showed when it wrote the autosave."""
    file_store.keep("clean", (folder / "clean.csv").read_bytes())
    stored = json.loads((ROOT / "tests/format-1/fit-autosave.json").read_text())
    session = applied({"do": "resume", "saved": stored, "shared": True}, Session.of(reachlab.Study()))

    def seen(session):
        summary, fitting = summary_on_show(Screen(fitted(session))), fitting_of(session)
        assert summary.means("mine")["Data"].mean == pytest.approx(-24.859)
        assert fitting.labels == ["two_rate", "single_rate"]
        return str(required(session).data), fitting.parameters["single_rate"], view_of(Screen(session))

    latest = ("3 participants, 40 cycles", {"retention": 0.95, "rate": [0, 0.5]}, "means")
    assert seen(session) == latest
    curves = overlaid(Screen(session), figure_files.describe(session.study))
    assert curves.panels[0].note != DATA_CHANGED and curves.panels[0].series[0].meta["model"] == "data"
    scenes = [applied({"do": "show_scene", "index": index}, replace(session, presenting=True)) for index in (0, 1)]
    assert list(map(seen, scenes)) == [("3 participants, 80 trials", {"retention": 0.95}, "windows"), latest]
    assert [each.analysis.reading.beyond for each in session.state(EarlierAnalyses).latest_first] == [60]
