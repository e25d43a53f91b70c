"""No command or function loses a file, and each writes the format that the file's ending names."""

import codecs
import errno
import json
import os
import stat
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import reachlab
from reachlab import Block, Group, InputError, Model, Study
from reachlab.components.cli import main
from reachlab.components.export import spreadsheet
from reachlab.components.runtime import file_store
from reachlab.components.runtime.session import Session

NAMES = ["+30°", "=1+1", "#REF!"]
STUDY = Study(
    groups=[Group(name=name, sequence=[Block(effector="arm", rotation=30, steps=20)]) for name in NAMES],
    models=[Model(name="single_rate")],
)
TABLES = [
    "run s.json",
    "sweep s.json",
    "cohort s.json -n 2",
    "figure s.json --schedule",
    "fit d.csv --starts 1",
    "data d.csv",
]
posix = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes and modes")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path.parent / "cache"))
    reachlab.save(STUDY, "s.json")
    run("cohort s.json -n 3 -o d.csv")


def run(line):
    main(line.split())


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def refusal(capsys):
    """The message of a command that must exit with 2, and leave every file as it was."""

    def message(line):
        before = contents()
        with pytest.raises(SystemExit, match="2"):
            run(line)
        assert contents() == before
        return capsys.readouterr().err

    return message


@pytest.mark.parametrize(
    "line",
    [
        *(f"{command} d.csv -o d.csv" for command in ("fit", "data", "summary")),
        "fit d.csv --save-study d.csv",
        "fit d.csv --schedule s.json -o s.json",
        "fit d.csv --schedule s.json --save-study s.json",
        *(
            f"{command} s.json -o s.json"
            for command in ("run", "reach", "sweep", "cohort", "plan", "figure", "schedule")
        ),
    ],
)
def test_an_input_is_never_the_output(line, refusal):
    assert "is also an input" in refusal(line)


@posix
@pytest.mark.parametrize("other", ["./d.csv", "~/d.csv", "sub/../d.csv", "soft.csv", "hard.csv", "here/d.csv"])
def test_an_input_is_known_by_any_path(other, refusal):
    Path("sub").mkdir()
    Path("soft.csv").symlink_to("d.csv")
    Path("hard.csv").hardlink_to("d.csv")
    Path("here").symlink_to(".")
    assert "is also an input" in refusal(f"fit d.csv -o {other}")
    assert "is also an input" in refusal(f"fit {other} -o d.csv")


def test_two_outputs_are_never_one_file(refusal):
    assert "a file of its own" in refusal("fit d.csv -o new.json --save-study ./new.json")


def test_a_preset_may_be_written_under_its_own_name():
    run("run example -o example")
    assert Path("example").read_text().startswith("group,model,")


def test_a_figure_is_replaced_only_by_its_own_remake(refusal):
    run("figure s.json -o f.svg")
    first = Path("f.svg").read_bytes()
    run("figure f.svg -o f.svg")
    reachlab.figure("f.svg", "f.svg")
    assert Path("f.svg").read_bytes() == first
    for line in ("figure f.svg --figure vetter-fig6", "sweep f.svg", "plan f.svg"):
        assert "is also an input" in refusal(f"{line} -o f.svg")
    with pytest.raises(InputError, match="is also an input"):
        reachlab.figure("f.svg", "f.svg", name="sweep")


def test_python_does_not_replace_a_recording_with_its_figures_numbers():
    before = contents()
    for source in (reachlab.read_data("d.csv"), reachlab.fit("d.csv", starts=1), reachlab.summary("d.csv")):
        with pytest.raises(InputError, match="is also an input"):
            reachlab.figure(source, "./d.csv")
    assert contents() == before


def test_a_file_in_a_folder_of_data_is_an_input(refusal):
    Path("lab").mkdir()
    Path("d.csv").rename("lab/d.csv")
    assert "is also an input" in refusal("fit lab -o lab/d.csv")


def test_a_name_like_a_formula_comes_back_as_it_was(capsys):
    run("cohort s.json -n 2 -o d.xlsx")
    for name in ("d.csv", "d.xlsx"):
        run(f"fit {name} --by-group --starts 1 --json")
        assert [fit["group"] for fit in json.loads(capsys.readouterr().out)["fits"]][:2] == NAMES[:2]


def test_a_figure_of_data_is_not_replaced_by_one_without(refusal):
    run("fit d.csv --starts 1 -o fit.svg")
    assert "is also an input" in refusal("figure fit.svg -o fit.svg")


@pytest.mark.parametrize(
    "write",
    [
        lambda: run("run example -o d.csv"),
        lambda: reachlab.save(reachlab.load("example"), "s.json"),
        lambda: reachlab.figure("example", "d.csv"),
    ],
)
def test_a_failed_write_leaves_the_old_file_and_no_other(write, monkeypatch, capsys):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = contents()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises((InputError, SystemExit)) as failure:
        write()
    assert "cannot be written: No space left" in f"{failure.value}{capsys.readouterr().err}"
    assert contents() == before


@pytest.mark.parametrize(
    ("line", "work"),
    [
        ("fit d.csv -o no/r.csv", "models.fit.api.fit"),
        ("fit d.csv --save-study no/r.json", "models.fit.api.fit"),
        ("plan s.json -o no/r.csv", "components.cli.planning.plan"),
        ("sweep s.json -o no/r.csv", "components.cli.exploring.run_sweep"),
        ("run s.json -o no/r.csv", "components.cli.running.results_of"),
        ("figure s.json -o no/r.pdf", "components.chrome.figure_files.describe"),
    ],
)
def test_the_destination_is_checked_before_the_work(line, work, refusal, monkeypatch):
    monkeypatch.setattr(f"reachlab.{work}", lambda *_, **__: pytest.fail("the work began"))
    assert "its folder does not exist" in refusal(line)


@pytest.mark.parametrize(
    "line",
    [
        *(f"{command} -o out.mat" for command in TABLES),
        "run s.json -o out.pdf",
        "run s.json -o out.json",
        "run s.json -o out.csv.gz",
        "reach s.json -o out.xls",
        "fit d.csv --json -o out.csv",
        "fit d.csv --save-study out.pdf",
        "figure s.json --format png -o out.pdf",
        "presets example -o out.xlsx",
        "presets -o out.json",
    ],
)
def test_an_ending_that_cannot_be_written_is_refused(line, refusal):
    assert "must end in" in refusal(line)


def test_python_refuses_such_an_ending_too():
    with pytest.raises(InputError, match=r"must end in one of \.json"):
        reachlab.save(STUDY, "d.csv")


@pytest.mark.parametrize("command", [*TABLES, "figure s.json", "reach vetter-wolpert-2000"])
def test_a_table_is_the_same_in_every_format(command):
    for ending in ("csv", "TSV", "xlsx"):
        run(f"{command} -o out.{ending}")
    table = pd.read_csv("out.csv")
    pd.testing.assert_frame_equal(pd.read_csv("out.TSV", sep="\t"), table)
    without_apostrophes = table.replace("^'", "", regex=True)
    pd.testing.assert_frame_equal(
        pd.read_excel("out.xlsx", engine="openpyxl"), without_apostrophes, check_dtype=False, rtol=1e-12
    )


def test_names_in_a_workbook_are_text():
    run("run s.json -o out.xlsx")
    cells = openpyxl.load_workbook("out.xlsx").active["A"][1:]
    assert {(cell.value, cell.data_type) for cell in cells} == {(name, "s") for name in NAMES}


def test_a_table_too_long_for_a_workbook_is_refused(refusal, monkeypatch):
    monkeypatch.setattr(spreadsheet, "MAX_WORKBOOK_ROWS", 59)
    assert "has 60 rows" in refusal("run s.json -o out.xlsx")


def test_a_report_takes_the_form_that_its_ending_names():
    for ending in ("json", "txt", "png"):
        run(f"fit d.csv --starts 1 -o out.{ending}")
    assert json.loads(Path("out.json").read_bytes())["fits"]
    assert b"slow" in Path("out.txt").read_bytes()
    assert Path("out.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("command", ["run s.json", "figure s.json --format csv"])
def test_a_csv_file_is_marked_as_utf8_for_excel_and_standard_output_is_not(command, capsysbinary):
    run(command)
    printed = capsysbinary.readouterr().out
    assert printed[:1].isalpha()
    assert "'+30°".encode() in printed
    run(f"{command} -o out.csv")
    assert Path("out.csv").read_bytes() == codecs.BOM_UTF8 + printed


def test_the_page_marks_its_csv_files_too_unless_they_are_ascii(monkeypatch):
    sent = []
    monkeypatch.setattr(file_store, "url_of", lambda content, *_: sent.append(content))
    for text, name in (("°", "a.csv"), ("a", "a.csv"), ("°", "a.json")):
        file_store.download(Session.of(STUDY), text, name)
    assert [content.startswith(codecs.BOM_UTF8) for content in sent] == [True, False, False]


@posix
def test_a_replaced_file_keeps_its_mode_and_the_links_to_it():
    Path("d.csv").chmod(0o600)
    Path("link.csv").symlink_to("d.csv")
    run("run example -o link.csv")
    assert Path("link.csv").is_symlink()
    assert Path("d.csv").read_text().startswith("group,model,")
    assert stat.S_IMODE(Path("d.csv").stat().st_mode) == 0o600


@posix
def test_a_pipe_is_written_into():
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        run("presets empty -o pipe")
        assert json.load(pipe)["format"] == 1
    assert Path("pipe").is_fifo()
