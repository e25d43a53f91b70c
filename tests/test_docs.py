"""The manual's examples print what it shows, its numbers are the code's, and its links lead somewhere."""

import io
import json
import re
import runpy
import shlex
import subprocess
import zipfile
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reachlab
from reachlab.components.chrome.talk.api import MAX_BYTES as TALK_BYTES
from reachlab.components.chrome.talk.api import MAX_STEPS as TALK_STEPS
from reachlab.components.chrome.talk.api import SLIDER_BYTES, SLIDER_SECONDS
from reachlab.components.chrome.talk.recording import MAX_FRAMES
from reachlab.components.cli import main
from reachlab.components.cli.serve import USUAL_PORTS
from reachlab.components.export.spreadsheet import MAX_WORKBOOK_ROWS
from reachlab.models.data.cleaning import USUAL_WINDOW
from reachlab.models.data.columns.table import MAX_CELLS as DATA_CELLS
from reachlab.models.data.columns.table import MAX_COLUMNS
from reachlab.models.data.formats.files import MAX_BYTES as DATA_BYTES
from reachlab.models.data.formats.files import MAX_FILES
from reachlab.models.data.formats.opening import MAX_BYTES as BINARY_BYTES
from reachlab.models.data.formats.opening import MAX_CELLS as BINARY_CELLS
from reachlab.models.data.reading.layout import MAX_PARTICIPANTS as DATA_PEOPLE
from reachlab.models.data.reading.layout import MAX_REACHES as DATA_REACHES
from reachlab.models.data.summaries.summary import MAX_COMPARED, MAX_INTERACTIONS
from reachlab.models.data.summaries.variables import MAX_LEVELS
from reachlab.models.data.summaries.windows import MAX_WINDOWS
from reachlab.models.explore.grids import MAX_CELLS as SWEPT_CELLS
from reachlab.models.explore.grids import MAX_CURVE_STEPS
from reachlab.models.explore.grids import MAX_TOTAL_STEPS as SWEPT_STEPS
from reachlab.models.explore.people import MAX_ROWS as COHORT_ROWS
from reachlab.models.fields import MAX_NAME
from reachlab.models.fit.api import USUAL_FOLDS
from reachlab.models.fit.likelihood import DRIFT_RETENTION, TAILS_FROM
from reachlab.models.fit.matching import MAX_STEPS as MATCHED_STEPS
from reachlab.models.fit.mixed import MOST_ROUNDS
from reachlab.models.fit.population import PRIOR_SD, PRIOR_VARIANCE
from reachlab.models.fit.verdict import CLEAR, NOTABLE_DEGREES, SAME_DEGREES
from reachlab.models.learners import LEARNERS
from reachlab.models.learners.coin_filter import MAX_CUES
from reachlab.models.learners.common import MAX_IDLE_STEPS
from reachlab.models.learners.equations.parsing import MAX_DEPTH as TYPED_DEPTH
from reachlab.models.learners.equations.parsing import MAX_INPUTS, MAX_LINES, MAX_PARAMETERS
from reachlab.models.learners.equations.parsing import MAX_LENGTH as TYPED_LENGTH
from reachlab.models.observer.reaches import MAX_FLASHES
from reachlab.models.papers.findings import DRAWS, SAMPLED_DRAWS
from reachlab.models.paradigms import MAX_DEGREES, USUAL_DEGREES
from reachlab.models.plan.assumptions import NOISE_SPREAD, OFFSET, PLANNING_NOISE
from reachlab.models.plan.design.limits import MAX_BLOCKS
from reachlab.models.plan.design.limits import MAX_STEPS as DESIGNED_STEPS
from reachlab.models.plan.design.results import SMALLEST_GAP
from reachlab.models.plan.fitted import STUDIES_A_REPEAT
from reachlab.models.plan.result import MOST, WANTED
from reachlab.models.study import files
from reachlab.models.study.conditions import MAX_CUE, MAX_DIRECTION, MAX_INTERVAL, MAX_OWN
from reachlab.models.study.embedding import MAX_BYTES as JSON_BYTES
from reachlab.models.study.experiment import MAX_GROUPS, MAX_MODELS, MAX_REACHES, MAX_TOTAL_STEPS
from reachlab.models.study.export_view import PAGE_MM, SIZES, ExportView
from reachlab.models.study.files import MAX_FIGURE_BYTES
from reachlab.models.study.links import MAX_LENGTH as LINK_LENGTH
from reachlab.models.study.sequence import MAX_DEPTH, MAX_ITEMS
from reachlab.models.study.stretches import MAX_STEPS
from reachlab.models.study.study import MAX_SCENES
from reachlab.models.study.values import MAX_RUN_STEPS
from reachlab.models.study.view import MAX_PARTICIPANTS, MAX_VALUES
from reachlab.models.task.layout import MAX_REACHES as TASK_REACHES
from reachlab.models.task.layout import USUAL_PARTICIPANTS
from reachlab.models.task.shortening import LONG
from reachlab.models.trials.claims import ARM_AGAIN, ARM_DESPITE_WRIST, TOLERANCE, baselines, replicate, standing
from reachlab.models.trials.disagreement import NEGLIGIBLE
from reachlab.models.trials.engine import MAX_DIRECTIONS
from reachlab.models.trials.running_order import MAX_TRIALS
from reachlab.models.trials.simulation import FURTHEST
from support import ROOT

PAGES = {path.relative_to(ROOT).as_posix(): path for path in [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/**/*.md"))]}


def git(*words):
    return subprocess.run(["git", *words], cwd=ROOT, capture_output=True, check=False).stdout.decode()


def released_pages():
    """Those of the latest release, and the first release's where its examples differ. A shallow clone has none."""
    pages = git("ls-tree", "-r", "--name-only", "f71e25c", "README.md", "docs").split()
    yield from (f"f71e25c:{page}" for page in pages if page.endswith(".md") and "architecture" not in page)
    for page in ("data", "exploring", "planning") if pages else ():
        yield pytest.param(f"37ea79c:docs/{page}.md", marks=pytest.mark.long)


def flat(text):
    return " ".join(text.split())


def run_command(line):
    """Every command gives something, and a file that opens as what its ending says. Returns what a user would see."""
    words = shlex.split(line, comments=True)
    if words[:1] != ["reachlab"] or words[1:2] in ([], ["serve"]):
        return ""
    to_file = ">" in words or "-o" in words
    printed = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True)
    with redirect_stdout(printed), redirect_stderr(io.StringIO()) as messages:
        main(words[1:-2] if ">" in words else words[1:])
    if ">" in words:
        Path(words[-1]).write_bytes(printed.buffer.getvalue())
    if to_file:
        assert_is_sound(Path(words[words.index(">" if ">" in words else "-o") + 1]))
    else:
        assert_has_no_gaps(printed.buffer.getvalue().decode(), line)
    return messages.getvalue() + ("" if to_file else printed.buffer.getvalue().decode())


def assert_is_sound(path):
    if path.suffix in (".csv", ".xlsx"):
        numbers = (pd.read_csv if path.suffix == ".csv" else pd.read_excel)(path).select_dtypes("number")
        assert np.isfinite(numbers).any(axis=None), path
    elif path.name == "task.html":  # which holds no study, since participants get it
        assert "reachlab.runTask" in path.read_text(encoding="utf-8"), path
    elif path.suffix in (".pdf", ".svg", ".png", ".html"):
        assert reachlab.load(path).models, path
    elif path.suffix == ".txt":
        assert_has_no_gaps(path.read_text(encoding="utf-8"), path)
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
        """Runs a page's examples in order. An `output` block is part of what the example before it printed."""
        names, printed = {}, ""
        blocks = re.findall(r"^```(python|sh|json|output)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
        for number, (language, code) in enumerate(blocks):
            if language == "python":
                (script := tmp_path / f"example_{number}.py").write_text(code, encoding="utf-8")
                names = runpy.run_path(str(script), names, "__main__")
                printed = capsys.readouterr().out
                if "print(" in code:
                    assert_has_no_gaps(printed, code)
            elif language == "sh":
                printed = "".join(map(run_command, code.replace("\\\n", " ").splitlines()))
            elif language == "output":
                assert f" {flat(code)} " in f" {flat(printed)} ", printed
            elif '"format"' in code:
                files.save(files.read(code.encode()), "study.json")

    monkeypatch.chdir(tmp_path)
    registered = dict(LEARNERS)
    yield run
    LEARNERS.clear()
    LEARNERS.update(registered)


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES)
def test_examples_print_what_is_shown(page, run_examples):
    run_examples(PAGES[page].read_text(encoding="utf-8"))


@pytest.mark.slow
@pytest.mark.parametrize("page", list(released_pages()))
def test_the_released_manuals_examples_still_give_results(page, run_examples, small_plans):
    run_examples(git("show", page))


def limits():
    yield "reference/limits", (
        f"{MAX_GROUPS} groups, {MAX_MODELS} models, {MAX_REACHES:,} single reaches and {MAX_SCENES} scenes",
        f"{MAX_STEPS:,} a group, and {MAX_TOTAL_STEPS:,} in all",
        f"{MAX_ITEMS:,} a group, and {MAX_ITEMS * MAX_TOTAL_STEPS // MAX_STEPS:,} in all",
        f"repeats nest {MAX_DEPTH} deep",
        f"{MAX_FLASHES} flashes and {MAX_OWN} conditions",
        f"±{MAX_DEGREES:g}°, or {MAX_DEGREES / USUAL_DEGREES:g} times",
        f"targets of ±{MAX_DIRECTION}°; cues of ±{MAX_CUE}; an interval of {MAX_INTERVAL:,} s",
        f"{MAX_DIRECTIONS} different targets under a `width`, and {MAX_CUES} cues",
        f"its breaks | {MAX_IDLE_STEPS:,} steps",
        f"a name | {MAX_NAME} characters",
        f"{JSON_BYTES / 1e6:g} MB of JSON, a link of {LINK_LENGTH:,} characters",
        f"a figure of {MAX_FIGURE_BYTES / 1e6:g} MB",
        f"{TYPED_LENGTH:,} characters, {MAX_LINES} lines, {MAX_PARAMETERS} parameters and {MAX_INPUTS} inputs",
        f"nested {TYPED_DEPTH} deep",
        f"`simulate` | {MAX_RUN_STEPS:,} steps",
        f"Match | {MATCHED_STEPS:,} steps",
        f"{MAX_VALUES} values a range, {SWEPT_CELLS:,} cells, and {SWEPT_STEPS:,} steps",
        f"a fan {MAX_CURVE_STEPS:,} steps",
        f"{MAX_PARTICIPANTS:,} people a group, and {COHORT_ROWS:,} rows",
        f"{MAX_TRIALS:,} trials; in a task, {TASK_REACHES:,} for one",
        f"{DATA_BYTES / 1e6:g} MB, packed or unpacked, in {MAX_FILES:,} files; {DATA_CELLS:,} cells",
        f"{DATA_REACHES:,} reaches, {MAX_COLUMNS:,} columns and {DATA_PEOPLE:,} participants",
        f"R file | {BINARY_BYTES / 1e6:g} MB, and {BINARY_CELLS:,} cells",
        f"{MAX_WINDOWS} windows; pairs are compared among {MAX_COMPARED} groups or levels, with {MAX_INTERACTIONS}",
        f"a plan | {MOST} people a group; {COHORT_ROWS // 100:,} steps",
        f"{DESIGNED_STEPS:,} steps in {MAX_BLOCKS} blocks",
        f"{TALK_STEPS:,} simulated steps, counting each run of `coin`, and {TALK_BYTES / 1e6:g} MB",
        f"{MAX_WORKBOOK_ROWS:,} rows",
    )  # fmt: skip
    yield "../README", (f"{MAX_GROUPS} groups of {MAX_STEPS:,} steps", f"{DATA_BYTES / 1e6:g} MB")


def defaults():
    people = reachlab.Study().view.explore.population
    yield "predicting", (f"{people.noise:g}° by default", f"default of {people.spread:g}", f"tries {DRAWS} other sets")
    yield "planning", (
        f"{people.noise:g}° of motor noise, {PLANNING_NOISE:g}° of planning noise and a spread of {people.spread:g}",
        f"a group for {WANTED:.0%} power",
    )  # fmt: skip
    yield "task", (f"more than {LONG} reaches", f"holds {USUAL_PARTICIPANTS} people a group")
    yield "fitting", (f"evidence is higher by {CLEAR},",)
    sizes = {name: f"{width:g}" for name, (width, _) in SIZES.items()}
    yield "figures", (f"One column ({sizes['one-column']} mm), two columns ({sizes['two-columns']} mm)",)
    yield "reference/exports", (
        "{:g} × {:g} mm".format(*SIZES["slide"]),
        f"{ExportView().png_dpi}, or {ExportView(width_mm=PAGE_MM + 1).png_dpi} beyond {PAGE_MM} mm",
        f"pass {SLIDER_BYTES / 1e6:g} MB or they would take {SLIDER_SECONDS} s",
        f"over {MAX_FRAMES} steps",
    )  # fmt: skip
    yield "reference/commands", (f"port {USUAL_PORTS[0]}",)
    yield "reference/methods", (
        f"A gap under {NEGLIGIBLE}° is not shaded",
        f"passes {FURTHEST}° anywhere",
        f"1 in {DRAWS}, and is no proof. `coin` gets {SAMPLED_DRAWS} draws",
        f"a moving average of {USUAL_WINDOW} is",
        f"more than {MAX_LEVELS} numbers",
        f"next drift = {DRIFT_RETENTION} × drift",
        f"more than {TAILS_FROM:g} SDs from",
        f"within an SD of {PRIOR_SD:g}, in log odds",
        f"had one of {PRIOR_VARIANCE}",
        f"up to {MOST_ROUNDS} rounds",
        f"nowhere {SAME_DEGREES:g}° apart",
        f"misses by more than {NOTABLE_DEGREES:g}°",
        f"in {USUAL_FOLDS} folds",
        f"an SD of {OFFSET:g}°, and noises that differ between people by {NOISE_SPREAD:.0%}",
        f"{STUDIES_A_REPEAT * reachlab.Study().view.plan.repeats} studies make it ({STUDIES_A_REPEAT} times",
        f"within {SMALLEST_GAP}° RMS",
    )  # fmt: skip


def published_results():
    kalman, gated = standing("kalman").contrasts, standing("gated")
    yield "papers", (
        f"within {TOLERANCE:g}°",
        f"as published | {standing('kalman').miss:.2f}°",
        f"generic values | {standing('generic').miss:.2f}°",
        f"foil | {standing('delta').miss:.2f}°",
        f"no effect at all | {baselines()['no effect at all']:.2f}°",
        f"these contrasts | {gated.miss:.2f}°",
        f"by only {kalman['5a'] - kalman['4']:.1f}°",
    )  # fmt: skip
    despite, whole = (f"{gated.arm_savings(group):.1f}°".replace("-", "−") for group in (ARM_DESPITE_WRIST, ARM_AGAIN))
    yield "reference/models/gated", (f"{despite}, against {whole}",)
    for share in (0, 0.95, 1):
        found = replicate(reachlab.Model(name="kalman", parameters={"history": share})).contrasts
        yield "reference/models/kalman", (f"| {share} | {found['4']:.2f}° | {found['5a']:.2f}° |",)
    clamp = reachlab.Group(name="Clamp", sequence=[reachlab.Block(steps=1000, feedback="clamp", clamp=16)])
    yield "reference/models/pea", (f"settles at {reachlab.simulate(clamp, 'pea')['prediction'][-1]:.3f}°",)
    rates = reachlab.Model(name="two_rate").learner.parameters[:4]
    yield "fitting", ("simulated with {:g}, {:g}, {:g} and {:g}".format(*(each.default for each in rates)),)


def designs():
    for pair in ("error_memory single_rate", "competition two_rate", "kalman delta", "pea premo"):
        found = reachlab.design(pair.split())
        before = "under 0.1" if found.before.rms < 0.1 else f"{found.before.rms:.2f}"
        yield "reference/calibration", (f"| {before}° | {found.after.rms:.2f}° |",)


@pytest.mark.parametrize("quoted", [limits, defaults, published_results, pytest.param(designs, marks=pytest.mark.long)])
def test_quoted_numbers_are_the_codes(quoted):
    """Each function words some of the manual's numbers from the code, and the page must say just that."""
    for page, phrases in quoted():
        text = flat((ROOT / f"docs/{page}.md").read_text(encoding="utf-8"))
        assert [each for each in phrases if not re.search(rf"(?<![\d.,]){re.escape(each)}(?![.,]?\d)", text)] == []


def test_the_readmes_times_are_the_benchmarks():
    times = re.findall(r"[\d.]+ m?s\b", flat(PAGES["README.md"].read_text(encoding="utf-8")))
    measured = PAGES["docs/benchmarks.md"].read_text(encoding="utf-8")
    assert times and [time for time in times if f"| {time} |" not in measured] == []


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_tables_are_current_and_links_lead_somewhere(page):
    text = PAGES[page].read_text(encoding="utf-8")
    assert runpy.run_path(str(ROOT / "docs/remake.py"))["with_tables"](text) == text, "run python -m docs.remake"
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = PAGES[page].parent / file if file else PAGES[page]
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_every_learner_has_a_page_with_its_parameters():
    pages = "".join(path.read_text(encoding="utf-8") for name, path in PAGES.items() if "/models/" in name)
    assert set(re.findall(r"<!-- parameters: (\w+) -->", pages)) - {"shared", "observer"} == set(LEARNERS)
