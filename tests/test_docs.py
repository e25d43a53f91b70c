"""The docs' examples run, their tables are current, and their links lead somewhere."""

import re
import runpy
import shlex
from contextlib import redirect_stdout

import pytest

from reachlab.components.cli import main
from reachlab.models.learners import LEARNERS
from reachlab.models.study import files
from support import ROOT

PAGES = {str(path.relative_to(ROOT)): path for path in sorted([ROOT / "README.md", *ROOT.glob("docs/**/*.md")])}
pytestmark = pytest.mark.parametrize("page", PAGES)


def run_command(line):
    words = shlex.split(line, comments=True)
    if words[:1] != ["reachlab"] or words[1:2] in ([], ["serve"]):
        return
    if ">" not in words:
        main(words[1:])
        return
    with open(words[-1], "w", encoding="utf-8") as target, redirect_stdout(target):  # noqa: PTH123
        main(words[1:-2])


def test_examples_run(page, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    registered = dict(LEARNERS)
    request.addfinalizer(lambda: (LEARNERS.clear(), LEARNERS.update(registered)))
    names = {}
    blocks = re.findall(
        r"^```(python|sh|json)\n(.*?)^```", PAGES[page].read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )
    for number, (language, code) in enumerate(blocks):
        if language == "python":
            (script := tmp_path / f"example_{number}.py").write_text(code, encoding="utf-8")
            names = runpy.run_path(str(script), names, "__main__")
        elif language == "sh":
            for line in code.replace("\\\n", " ").splitlines():
                run_command(line)
        elif '"format"' in code:
            files.save(files.read(code.encode()), "study.json")


def test_tables_are_current_and_links_lead_somewhere(page):
    text = PAGES[page].read_text(encoding="utf-8")
    assert runpy.run_path(str(ROOT / "docs/remake.py"))["with_tables"](text) == text, "run python -m docs.remake"
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", text)
    assert [target for target in targets if not (PAGES[page].parent / target).exists()] == []
