"""Folders import downward only, pages do not import each other, and the science is headless."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest

from support import ROOT

SOURCES = sorted(path for top in ("models", "components") for path in (ROOT / top).rglob("*.py"))


def imports_of(path, for_annotations=True):
    tree = ast.parse(path.read_text(encoding="utf-8"))
    if not for_annotations:
        tree.body = [each for each in tree.body if not ast.unparse(each).startswith("if TYPE_CHECKING")]
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from (f"{getattr(node, 'module', '')}.{alias.name}".lstrip(".") for alias in node.names)
        elif isinstance(node, ast.Call) and getattr(node.func, "id", "") == "import_module":
            yield from (name.value for name in node.args if isinstance(name, ast.Constant))


def folder_of(parts):
    """models/trials, or components/pages/fit. The few files directly in models/ count as one folder."""
    folder = parts[: 3 if parts[:2] == ("components", "pages") else 2]
    return "/".join(folder if ROOT.joinpath(*folder).is_dir() else folder[:-1])


def folder_graph():
    graph = {}
    for path in SOURCES:
        own = folder_of(path.relative_to(ROOT).parts)
        names = [tuple(name.split(".")[1:]) for name in imports_of(path) if name.startswith("reachlab.")]
        graph.setdefault(own, set()).update({folder_of(name) for name in names} - {own})
    return graph


def test_no_folders_import_in_a_circle():
    graph = folder_graph()
    assert "models/study" in graph["models/trials"]
    TopologicalSorter(graph).prepare()  # its CycleError names the circle


def test_no_files_import_in_a_circle_even_lazily():
    modules = {".".join(("reachlab", *path.relative_to(ROOT).with_suffix("").parts)): path for path in SOURCES}
    modules = {name.removesuffix(".__init__"): path for name, path in modules.items()}

    def home(name):
        return name if name in modules else name.rpartition(".")[0]

    used = {own: set(map(home, imports_of(path, for_annotations=False))) for own, path in modules.items()}
    graph = {own: names & modules.keys() - {own} for own, names in used.items()}
    graph["reachlab.components.chrome.site"] |= {name for name in modules if name.endswith(".page")}  # found by name
    assert "reachlab.components.runtime.early_start" in graph["reachlab.components.cli.serve"]  # within a function
    TopologicalSorter(graph).prepare()


@pytest.mark.slow
def test_the_first_plot_waits_for_no_other_page_and_any_gesture_finds_its_own():
    script = """
import sys
from reachlab import load
from reachlab.app import create_app, respond
from reachlab.components.runtime.session import Session

create_app()
stored, reply = respond({"n": 0, "gesture": {"do": "refresh"}}, Session.of(load("example")).to_store())
assert "plots" in reply["regions"] and "pandas" not in sys.modules
print(*(name.split(".")[3] for name in sys.modules if name.startswith("reachlab.components.pages.")))
stored, reply = respond({"n": 1, "gesture": {"do": "pause_plan", "value": True}}, stored)
assert Session.from_store(stored).states["tab"]["plan"], reply
"""
    imported = subprocess.run([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True, check=True).stdout
    assert set(imported.split()) == {"workbench"}


def test_pages_do_not_import_each_other_and_the_runtime_imports_none():
    importers = {own for own, used in folder_graph().items() if any(f.startswith("components/pages") for f in used)}
    assert importers == {"components/chrome", "components/cli"}


def test_reports_and_figures_beside_the_pages_need_no_dash():
    beside = (path.relative_to(ROOT) for path in (ROOT / "components/pages").rglob("*.py"))
    paths = [path for path in beside if "report" in str(path) or "figure" in str(path)]
    modules = [".".join(("reachlab", *path.with_suffix("").parts)) for path in paths]
    assert "reachlab.components.pages.fit.report" in modules
    loaded = "[name for name in sys.modules if name in ('dash', 'flask') or 'components.runtime' in name]"
    program = f"import sys, reachlab.components.chrome.figure_files, {', '.join(modules)}; print({loaded})"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"


@pytest.mark.parametrize(
    ("folder", "banned"),
    [
        ("models", ("dash", "flask", "plotly", "matplotlib", "click", "reachlab.components")),
        ("components/figures", ("dash", "matplotlib", "reachlab.components.runtime")),
        ("components/export", ("dash", "reachlab.components.runtime")),
    ],
)
@pytest.mark.slow
def test_what_is_headless_stays_so(folder, banned):
    found = [(path.name, name) for path in (ROOT / folder).rglob("*.py") for name in imports_of(path)]
    assert found
    assert [(file, name) for file, name in found if name.startswith(banned)] == []


@pytest.mark.parametrize("folder", ["explore", "trials", "fit", "data"])
def test_the_science_never_reads_the_view(folder):
    of_the_view = {"view", "visible_groups", "selected_group", "selected_model"}
    trees = {
        path.name: ast.parse(path.read_text(encoding="utf-8"))
        for path in (ROOT / "models" / folder).rglob("*.py")
        if (folder, path.name) not in {("explore", "api.py"), ("trials", "run.py")}  # these turn a view into arguments
    }
    assert trees
    reads = [(name, node) for name, tree in trees.items() for node in ast.walk(tree) if isinstance(node, ast.Attribute)]
    assert [(name, node.lineno) for name, node in reads if node.attr in of_the_view] == []
