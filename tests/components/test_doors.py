"""The page, the command line and Python give the same numbers, and the package runs outside the checkout."""

import io
import json
import os
import shutil
import subprocess
import sys
import urllib.request
import zipfile

import numpy as np
import pandas as pd
import pytest

import reachlab
from driving import served
from reachlab.components.cli import main
from reachlab.components.figures.curves import curves_figure
from reachlab.models.study import files
from support import DEADLINE_SECONDS, ROOT, require


def test_the_command_and_the_figure_hold_pythons_numbers_exactly(capsys):
    study = reachlab.load("example")
    table = reachlab.run(study)
    main(["run", "example"])
    printed = pd.read_csv(io.StringIO(capsys.readouterr().out))
    numbers = table.select_dtypes("number").columns
    pd.testing.assert_frame_equal(printed[numbers], table[numbers], check_exact=True)
    for series in (series for panel in curves_figure(study).panels for series in panel.series):
        column = table[table.group == series.meta["group"]][series.meta["signal"]]
        np.testing.assert_array_equal(series.y[~np.isnan(series.y)], column)


def test_presets_are_listed_and_printed_as_study_files(capsys):
    main(["presets"])
    assert "krakauer-2006 " in capsys.readouterr().out
    main(["presets", "krakauer-2006"])
    names = [group.name.removeprefix("Group ") for group in files.read(capsys.readouterr().out.encode()).groups]
    assert " ".join(names) == "1 2 3 4 5a 5b 5c 5d 6 7 8 9 10"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "nothing.json"], "neither a file nor a preset"),
        (["run"], "Missing argument"),
        (["run", "."], "cannot be read"),
        (["presets", "x"], "is not one of"),
        (["run", "example", "-o", "no/such/folder.csv"], "cannot be written"),
    ],
)
def test_a_mistake_exits_2_with_one_line(capsys, arguments, cause):
    with pytest.raises(SystemExit) as stop:
        main(arguments)
    out, err = capsys.readouterr()
    assert (stop.value.code, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_name_is_never_a_formula_and_an_empty_study_has_its_header(tmp_path, capsys):
    group = reachlab.load("example").groups[0].model_copy(update={"name": "=1+1"})
    reachlab.save(reachlab.Study(groups=(group,)), path := tmp_path / "study.json")
    main(["run", str(path)])
    assert capsys.readouterr().out.splitlines()[1].startswith("'=1+1,kalman,1,")
    reachlab.save(reachlab.Study(), path)
    main(["run", str(path)])
    (header,) = capsys.readouterr().out.splitlines()
    assert header.startswith("group,model,step,")


def test_the_page_starts_without_the_heavy_libraries():
    heavy = ("matplotlib", "pandas", "scipy.optimize", "joblib")
    script = f"import sys, reachlab.app; print([name for name in {heavy} if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


@pytest.mark.slow
def test_a_built_wheel_is_whole_and_serves_without_writing_to_its_folder(tmp_path):
    require(shutil.which("uv"), "building the wheel needs uv")
    shutil.copytree(
        ROOT, source := tmp_path / "source", ignore=shutil.ignore_patterns(".*", "__pycache__", "*.egg-info")
    )
    subprocess.run(["uv", "build", "--wheel", "-q", "-o", tmp_path], cwd=source, check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site := tmp_path / "site")

    def shipped(top):
        return {
            path.relative_to(top) for part in ("models", "components", "assets") for path in (top / part).rglob("*.*")
        }

    assert shipped(site / "reachlab") == shipped(source)
    # Permissions do not bind root, so a file in the way of each cache folder makes the install unwritable.
    for folder in {path.parent for path in site.rglob("*.py")}:
        (folder / "__pycache__").touch()
    environment = os.environ | {"PYTHONPATH": str(site), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    where = subprocess.check_output(
        [sys.executable, "-c", "import reachlab; print(reachlab)"], env=environment, cwd=tmp_path
    )
    assert str(site).encode() in where
    table = subprocess.check_output([sys.executable, "-m", "reachlab", "run", "example"], env=environment, cwd=tmp_path)
    assert table.count(b"\n") == 1 + 33 + 99 + 99
    with served(env=environment, cwd=tmp_path) as address:
        assert address.startswith("http://127.0.0.1:")
        with urllib.request.urlopen(f"{address}_dash-layout", timeout=DEADLINE_SECONDS) as answer:
            assert answer.headers["Server"] == "waitress"
            assert "Arm reversed" in json.dumps(json.load(answer))
        with urllib.request.urlopen(f"{address}assets/fonts/Inter-Regular.ttf", timeout=DEADLINE_SECONDS) as answer:
            assert answer.status == 200
