"""What docs/architecture.md says of a new built-in condition is all that it takes."""

import re
import shutil
import subprocess
import sys

import pytest

from support import ROOT

FOLLOWED = """
import reachlab
from pages import Page
from reachlab import Model, Study

model = Model(name="equations", equations="input delay\\nprediction = x\\nx <- x + delay + 0*error")
cells = "N trials\\tRotation\\tDelay (s)\\n2\\t30\\t0,5\\n1\\t30\\t0"
page = Page(Study(models=[model])).send({"do": "paste_cells", "text": cells})
assert "problem" not in page.reply, page.reply["problem"]
assert [(block.delay, block.conditions) for block in page.study.groups[0].sequence] == [(0.5, {}), (0, {})]
assert "delay 0.5 s" in page.find("item")["title"]
page.send({"do": "select_item", "item": page.stored["ids"][0][1], "extend": False})
assert page.find("condition-delay")["value"] == "0.5"
assert reachlab.run(page.study)["prediction"].tolist() == [0, 0.5, 1]
assert reachlab.schedule(page.study)["delay"].tolist() == [0.5, 0.5, 0]
"""


@pytest.mark.slow
def test_a_new_condition_takes_three_lines(tmp_path):
    package = tmp_path / "reachlab"
    shutil.copytree(ROOT, package, ignore=shutil.ignore_patterns(".*", "tests", "docs", "*.nb[ci]", "build"))
    lines = re.findall(r"\| `(study/\w+\.py)` \| `(.*)` \|", (ROOT / "docs/architecture.md").read_text())
    assert len(lines) == 3
    for name, line in lines:
        path, line = package / "models" / name, line.replace("\\|", "|")
        anchor, new = (
            ("_DECLARED = (\n", f"    {line},\n") if "Condition(" in line else ("    kind: Literal[", f"    {line}\n")
        )
        source = path.read_text()
        path.write_text(source.replace(anchor, anchor + new if "Condition(" in line else new + anchor, 1))
    found = f"import sys; sys.path[:0] = [{str(tmp_path)!r}, {str(ROOT / 'tests')!r}]\n"
    subprocess.run([sys.executable, "-c", found + FOLLOWED], check=True)
