"""The docs' examples give results, their tables are current, and their links lead somewhere."""

import io
import json
import re
import runpy
import shlex
import subprocess
import zipfile
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reachlab
from reachlab.components.cli import main
from reachlab.models.learners import LEARNERS
from reachlab.models.study import files
from support import ROOT

PAGES = {str(path.relative_to(ROOT)): path for path in sorted([ROOT / "README.md", *ROOT.glob("docs/**/*.md")])}
RELEASE = "37ea79c"
RELEASED_PAGES = ["commands", "data", "exploring", "exporting", "fitting", "papers", "planning", "study-file"]
RELEASED_PAGES += [
    f"models/{name}" for name in ("coin", "delta", "gated", "kalman", "observer", "single-rate", "two-rate")
]


def run_command(line):
    """Every command gives something, and a file that opens as what its ending says."""
    words = shlex.split(line, comments=True)
    if words[:1] != ["reachlab"] or words[1:2] in ([], ["serve"]):
        return
    to_file = ">" in words or "-o" in words
    printed = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True)
    with redirect_stdout(printed):
        main(words[1:-2] if ">" in words else words[1:])
    if ">" in words:
        Path(words[-1]).write_bytes(printed.buffer.getvalue())
    if to_file:
        assert_is_sound(Path(words[words.index(">" if ">" in words else "-o") + 1]))
    else:
        assert_has_no_gaps(printed.buffer.getvalue().decode(), line)


def assert_is_sound(path):
    if path.suffix in (".csv", ".xlsx"):
        numbers = (pd.read_csv if path.suffix == ".csv" else pd.read_excel)(path).select_dtypes("number")
        assert np.isfinite(numbers).any(axis=None), path
    elif path.name == "task.html":  # which holds no study, since participants get it
        assert "reachlab.runTask" in path.read_text(encoding="utf-8"), path
    elif path.suffix in (".pdf", ".svg", ".png", ".html"):
        assert reachlab.load(path).models, path
    elif path.suffix == ".zip":
        assert zipfile.ZipFile(path).namelist(), path
    else:
        assert json.loads(path.read_text(encoding="utf-8")), path


def assert_has_no_gaps(printed, example):
    assert printed.strip(), example
    assert not re.search(r"\bnan\b|Empty DataFrame| object at 0x", printed), example


@pytest.fixture
def run_examples(tmp_path, monkeypatch, capsys):
    def run(text):
        names = {}
        blocks = re.findall(r"^```(python|sh|json)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
        for number, (language, code) in enumerate(blocks):
            if language == "python":
                (script := tmp_path / f"example_{number}.py").write_text(code, encoding="utf-8")
                names = runpy.run_path(str(script), names, "__main__")
                if "print(" in code:
                    assert_has_no_gaps(capsys.readouterr().out, code)
            elif language == "sh":
                for line in code.replace("\\\n", " ").splitlines():
                    run_command(line)
            elif '"format"' in code:
                files.save(files.read(code.encode()), "study.json")

    monkeypatch.chdir(tmp_path)
    registered = dict(LEARNERS)
    yield run
    LEARNERS.clear()
    LEARNERS.update(registered)


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES)
def test_examples_give_results(page, run_examples):
    run_examples(PAGES[page].read_text(encoding="utf-8"))


@pytest.mark.slow
@pytest.mark.parametrize("page", RELEASED_PAGES)
def test_the_released_manuals_examples_still_give_results(page, run_examples):
    """Its page on adding a learner is left out: the changelog has that upgrade step."""
    shown = subprocess.run(["git", "show", f"{RELEASE}:docs/{page}.md"], cwd=ROOT, capture_output=True, check=False)
    if shown.returncode:
        pytest.skip("this checkout lacks the release's commit")
    run_examples(shown.stdout.decode())


@pytest.mark.parametrize("page", PAGES)
def test_tables_are_current_and_links_lead_somewhere(page):
    text = PAGES[page].read_text(encoding="utf-8")
    assert runpy.run_path(str(ROOT / "docs/remake.py"))["with_tables"](text) == text, "run python -m docs.remake"
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", text)
    assert [target for target in targets if not (PAGES[page].parent / target).exists()] == []
