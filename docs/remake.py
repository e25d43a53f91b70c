"""`python -m docs.remake` remakes the docs' parameter tables and pictures."""

import re
import sys
import textwrap
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import reachlab
from reachlab.models.learners import LEARNERS
from reachlab.models.learners.common import SHARED
from reachlab.models.observer import tracking
from reachlab.models.parameters import Parameter

DOCS = Path(__file__).parent
DECLARED = {name: learner.parameters for name, learner in LEARNERS.items()} | {"observer": tracking.PARAMETERS}


def _row(p: Parameter) -> str:
    default = "off" if p.default is None else str(p.default).lower() if p.scale == "switch" else f"{p.default:.4g}"
    allowed = "true, false" if p.scale == "switch" else f"{p.low:,.10g} to {p.high:,.10g}"
    cells = (
        f"`{p.name}`",
        p.symbol.replace("*", r"\*"),
        default if p.default is None else f"{default} {p.unit}".strip(),
        allowed,
        p.meaning,
    )
    return f"| {' | '.join(cells)} |\n"


def with_tables(text: str) -> str:
    """A page with each parameter table and each learner's equations as the declaration now has them."""

    def table(found: re.Match[str]) -> str:
        declared = SHARED if found[1] == "shared" else DECLARED[found[1]]
        shared = [p for p in declared if p in SHARED and declared is not SHARED]
        head = "| parameter | symbol | default | allowed | meaning |\n| --- | --- | --- | --- | --- |\n"
        rows = "".join(_row(p) for p in declared if p not in shared)
        names = ", ".join(f"`{p.name}`" for p in shared)
        also = f"\nIt also has [the shared parameters](README.md#what-the-engine-does) {names}.\n" if shared else ""
        return f"<!-- parameters: {found[1]} -->\n{head}{rows}{also}\n<!-- end -->"

    def equations(found: re.Match[str]) -> str:
        lines = textwrap.indent(LEARNERS[found[1]].equations({}), "    ")
        return f"<!-- equations: {found[1]} -->\n\n{lines}\n\n<!-- end -->"

    text = re.sub(r"^<!-- equations: (\w+) -->\n.*?<!-- end -->", equations, text, flags=re.DOTALL | re.MULTILINE)
    return re.sub(r"^<!-- parameters: (\w+) -->\n.*?<!-- end -->", table, text, flags=re.DOTALL | re.MULTILINE)


def awkward_file(folder: Path) -> Path:
    """Simulated people as a lab might save them: half are mirrored, and a rotation of 360 stands for a clamp."""
    table = reachlab.cohort(reachlab.load("rebound"), participants=12)
    mirrored = table["subject"] > "sim006"
    table.loc[mirrored, ["rotation", "hand_angle"]] *= -1
    table.loc[table["clamp"] == 1, "rotation"] = 360
    table[["subject", "trial", "rotation", "hand_angle"]].round(2).to_csv(path := folder / "simulated.csv", index=False)
    return path


def pictures(folder: Path) -> None:
    sys.path.append(str(DOCS.parent / "tests"))
    from driving import browser, served
    from volunteer import Volunteer

    with served() as address, browser() as tab, TemporaryDirectory() as scratch:

        def shoot(name: str) -> None:
            tab.until("!document.querySelector('.toast, .progress')", 300)
            tab.mouse((640, 2))
            time.sleep(3)  # for the last of a sampling learner's runs
            tab.settle().screenshot(folder / f"{name}.png")

        def preset(title: str) -> None:
            tab.click("presets").click(tab.button(title))

        tab.visit(address)
        shoot("workbench")
        for name, title in {"reach": "One reach", "papers": "Papers", "explore": "Sweeps"}.items():
            tab.click(tab.button(title))
            shoot(name)
        tab.click(tab.button("Fit")).click("example-data").find("verdict")
        shoot("fit")
        tab.click(tab.button("Windows"))
        shoot("windows")
        tab.open(awkward_file(Path(scratch))).find("accept-reading")
        shoot("reading")
        tab.click("close-data")
        preset("Rebound")
        tab.click(tab.button("Plan")).until(lambda: tab.all("save-plan"), 300)
        shoot("plan")
        preset("Evoked recovery")
        shoot("rivals")
        preset("Two ways")
        Volunteer(tab.click("try-it")).start().learn(rate=0.2, retention=0.98)
        shoot("task")
        preset("Krakauer et al. 2006")
        tab.click(tab.find("scene", 3))
        shoot("scenes")
        tab.click("present-screen").click("dark").click("show-answer")
        shoot("present")
    reachlab.figure("krakauer-2006-exp3", folder / "figure.png", width_mm=174, dpi=300)


if __name__ == "__main__":
    for page in DOCS.rglob("*.md"):
        page.write_text(with_tables(page.read_text(encoding="utf-8")), encoding="utf-8")
    pictures(DOCS / "pictures")
