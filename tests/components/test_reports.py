"""Every view of every page shows the same thing on screen, in a talk's web page, in its PDF and in Export."""

import csv
import io
import json
import re
import threading

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

import reachlab
from pages import Page, elements
from reachlab.components.chrome import figure_files
from reachlab.components.chrome.export_source import awaited, describing
from reachlab.components.chrome.respond import respond
from reachlab.components.chrome.site import report_on
from reachlab.components.chrome.talk import api, pdf
from reachlab.components.export import finishing
from reachlab.components.export.sheet import sheet_of
from reachlab.components.figures.screen import Look, to_plotly
from reachlab.components.figures.tables import table_figure
from reachlab.components.pages.papers import report as papers
from reachlab.components.pages.papers.finding_table import DRAWING
from reachlab.components.runtime import file_store, solver
from reachlab.components.runtime.jobs import Jobs
from reachlab.components.runtime.page import TITLES, Screen, json_of
from reachlab.components.runtime.session import Session
from reachlab.models.errors import InputError
from reachlab.models.papers import findings
from reachlab.models.plan import fitted
from reachlab.models.plan.design import search
from reachlab.models.plan.result import SampleSize
from reachlab.models.study import files
from reachlab.models.study.edits.places import changed
from reachlab.models.study.embedding import unpack
from support import until

TURNS = [
    reachlab.Block(effector="arm", rotation=rotation, steps=steps) for rotation, steps in ((0, 8), (30, 30), (0, 12))
]
SMALL = reachlab.Study(
    groups=[{"name": "Long", "sequence": TURNS}, {"name": "Again", "sequence": TURNS}],
    models=[{"name": "single_rate"}, {"name": "two_rate"}],
    view={"result_panels": [], "readout": "blocks", "plan": {"repeats": 3, "participants": 4}},
)
REFRESH = {"n": 1, "gesture": {"do": "refresh"}}
UNPLOTTED = (None, "finger_cm", "flash")
"""Guides have no signal, and the One reach page draws the finger's paths and the flashes on its tracks."""
SWITCHES = ("figure-", "view-", "own-view-", "beneath-", "explore-mode-", "alone-")
"""The test ids of the buttons that lead to another view of a page."""


def at(page, **view):
    return Page(changed(SMALL, view=changed(SMALL.view, page=page, **view)))


def with_data():
    file_store.keep("walked", reachlab.cohort(SMALL, participants=4).to_csv(index=False).encode())
    return at("fit").send({"do": "open_file", "key": "walked", "name": "simulated.csv"}).settled()


def with_contrasts_fitted():
    return at("papers", papers={"section": "claims"}).click("fit-contrasts")


def with_a_plan():
    return Page(changed(SMALL, groups=SMALL.groups[:1], view=changed(SMALL.view, page="plan")))


def with_a_design():
    return at("plan").click("plan-tab-design").click("start-design").due()


def of_papers(section):
    return lambda: at("papers", papers={"section": section}), set(papers.names_in_section(SMALL, section))


WALKS = {
    "workbench": (lambda: at("workbench"), {"curves", "blocks"}),
    "reach": (lambda: Page(reachlab.load("vetter-wolpert-2000")), {"reach"}),
    "explore": (lambda: at("explore"), {"sweep", "cohort"}),
    "task": (lambda: at("task"), {"curves"}),
    **{f"papers {section}": of_papers(section) for section in papers.SECTIONS if section != "claims"},
    "papers claims": (with_contrasts_fitted, {*papers.names_in_section(SMALL, "claims"), *papers.OF_THE_FIT}),
    "fit": (with_data, {"means", "parameters", "participants", "ranking", "typical", "checks", "people", "statistics"}),
    "plan power": (with_a_plan, {"power", "verdicts"}),
    "plan design": (with_a_design, {"design", "lanes"}),
}
"""How to get to a page, and exhibits that a walk from there must come to."""


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    """What a result is does not matter here, so the slow ones are cut short."""
    monkeypatch.setattr(api, "SLIDER_SECONDS", -1)
    monkeypatch.setattr(search, "_ROUNDS", ((8, 100),))
    monkeypatch.setattr(fitted, "participants_needed", lambda *_: [SampleSize(6, 5, 7)] * 2)
    monkeypatch.setattr(fitted, "_judged", lambda *_: np.array([0.0, 1, 1, 0, 1]))
    monkeypatch.setattr(fitted, "_LARGE_STUDY", 6)
    monkeypatch.setattr(findings, "LEARNERS", ["single_rate", "two_rate"])


def views_from(page):
    """Keeps a scene of each view that the page's own buttons lead to. By exhibit, gives its regions and its export."""
    found, pressed = {}, set()

    def visit():
        session = Session.from_store(page.settled().stored)
        regions = {
            key: json.loads(text) for key, text in respond(REFRESH, page.stored | {"drawn": {}})[1]["regions"].items()
        }
        if (name := report_on(Screen(session)).leading) not in found:
            found[name] = regions, finishing.ready_for_export(awaited(describing(Screen(session))), SMALL.view.export)
            page.send({"do": "keep_scene"})
        tables = [each for each in elements(regions) if each.get("type") == "Table"]
        loose = [each for each in tables if "table-opener" not in str(each) and not session.study.view.table]
        assert session.study.view.page == "papers" or not loose, "a table has no view of its own"
        buttons = [each for each in elements(regions) if str(each.get("data-testid")).startswith(SWITCHES)]
        way_back = [json.loads(each["data-click"]) for each in buttons if each.get("aria-pressed") in (True, "true")]
        for button in buttons:
            if button["data-testid"] not in pressed:
                pressed.add(button["data-testid"])
                for gesture in (*way_back, json.loads(button["data-click"])):
                    page.send(gesture)
                visit()
                page.send({"do": "set_value", "place": ["view", "table"], "value": None})

    visit()
    return found


def plotted(part):
    """The lowest and highest value of each line, set of points or bars and heat map, which thinning leaves alone."""
    traces = [each for each in elements(part) if "xaxis" in each and "y" in each and "meta" in each]
    values = [
        np.array(each.get("z", each["y"]), float).ravel()
        for each in traces
        if each["meta"].get("signal") not in UNPLOTTED
    ]
    return {end(each).round(6) for each in values if np.isfinite(each).any() for end in (np.nanmin, np.nanmax)}


def squeezed(text):
    return re.sub(r"\s", "", text)


def worded(part):
    if isinstance(part, dict):
        return "".join(map(worded, [part["props"].get("children")] if "props" in part else part.values()))
    return "".join(map(worded, part)) if isinstance(part, list) else squeezed(part if isinstance(part, str) else "")


def test_the_walks_leave_out_no_page():
    assert {name.split()[0] for name in WALKS} == set(TITLES)


@pytest.mark.slow
@pytest.mark.parametrize("walk", WALKS)
def test_every_view_is_the_same_in_a_scene_the_web_page_the_pdf_and_export(walk, monkeypatch):
    start, expected = WALKS[walk]
    views = views_from(page := start())
    assert expected <= {name.partition(":")[0] for name in views}

    saved = Session.from_store(page.stored)
    saved = saved.with_study(files.read(files.write(saved.study).encode()))
    printed, draw = [], pdf._drawn
    monkeypatch.setattr(pdf, "_drawn", lambda figure, *more: printed.append(figure) or draw(figure, *more))
    pages = PdfReader(io.BytesIO(api.content_of(saved, ".pdf", data=True))).pages
    slides = json.loads(re.search(rb'<script id="slides"[^>]*>(.*?)</script>', api.content_of(saved, ".html", True))[1])

    for (name, (screen, exported)), slide, sheet, figure in zip(views.items(), slides, pages, printed, strict=True):
        sent = {key: json.loads(text) for key, text in json.loads(unpack(slide["kept"]["regions"], name)).items()}
        on_paper = squeezed(sheet.extract_text())
        numbers = figure_files.render(exported, ".csv")
        assert (figure.title, figure_files.render(figure, ".csv")) == (exported.title, numbers), name
        assert "cannotbedrawn" not in on_paper, name
        if exported.table:
            assert len(list(csv.reader(io.StringIO(numbers.decode())))) > 1, name
            for cell in (cell for row in exported.table[1:] for cell in row):
                assert squeezed(cell.with_verdict) in on_paper, name
                assert squeezed(cell.text) in worded(screen) and squeezed(cell.text) in worded(sent), name
        elif name.startswith("participants"):  # whose small plots the page draws itself
            for who in (squeezed(panel.title.split(",")[0]) for panel in exported.panels):
                assert who in on_paper and who in worded(screen) and who in worded(sent), name
        else:
            assert all(squeezed(panel.y.label) in on_paper for panel in exported.panels), name
            values = plotted(json.loads(json_of(to_plotly(exported, Look()))))
            assert values and values <= plotted(screen) & plotted(sent), name


def test_findings_says_what_it_waits_for_and_a_file_neither_waits_nor_works_twice(monkeypatch):
    for job in DRAWING.drop(lambda _: True):  # of earlier tests, whose draws this one does not see
        job.finished.wait()
    monkeypatch.setattr(findings, "LEARNERS", ["single_rate", "two_rate", "coin"])
    monkeypatch.setattr(findings, "DRAWN", {})
    gate, drawn, draw = threading.Event(), [], findings.drawn_verdicts
    monkeypatch.setattr(solver, "RUNS", Jobs(200_000))
    monkeypatch.setattr(solver, "_add_runs", lambda *_: gate.wait())
    monkeypatch.setattr(findings, "drawn_verdicts", lambda learner: drawn.append(learner.name) or draw(learner))
    try:
        page = at("papers", papers={"section": "findings"})
        awaited = "Waiting for the runs of COIN (0 of 100), and for the draws of COIN."
        until(lambda: page.send({"do": "refresh"}).find("findings-awaited")["children"].startswith(awaited))
        ticks = [each for each in elements(page.find("findings")) if each.get("className") in ("holds", "fails")]
        assert len(ticks) == 2 * len(findings.FINDINGS)
        slide = PdfReader(io.BytesIO(api.content_of(Session.from_store(page.stored), ".pdf"))).pages[0].extract_text()
    finally:
        solver.RUNS.drop(lambda _: True)
        gate.set()
    assert "Pending: COIN" in slide and slide.count("pending") == len(findings.FINDINGS)
    assert slide.count("✓") - 1 == sum(each["className"] == "holds" for each in ticks) > 0  # one is in the key
    assert drawn == ["single_rate", "two_rate"]


@pytest.mark.slow
def test_a_saved_scene_keeps_the_fit_to_the_contrasts_when_the_learner_has_changed():
    page = with_contrasts_fitted().settled().send({"do": "keep_scene"})
    sentence = page.find("contrast-miss")["children"]
    page.send({"do": "set_parameter", "model": "single_rate", "name": "rate", "value": 0.9})
    reopened = Page(files.read(files.write(page.study).encode())).send({"do": "show_scene", "index": 0})
    assert reopened.settled().find("contrast-miss")["children"] == sentence
    assert squeezed(reachlab.fit_contrasts(SMALL.models[0]).sentence("Single rate")) == squeezed(sentence)


@pytest.mark.parametrize("name", ["blocks", "krakauer-numbers", "vetter-claims", "findings"])
def test_a_table_is_remade_by_the_study_in_its_file(name):
    first = figure_files.describe(SMALL, name=name)
    assert figure_files.describe(files.read(figure_files.render(first, ".svg"), "table.svg")).table == first.table != ()


def test_a_tables_numbers_are_numbers_with_their_verdicts():
    table = pd.read_csv(io.BytesIO(figure_files.content_of(reachlab.Study(), ".csv", name="krakauer-numbers")))
    savings, interference = (table.iloc[row] for row in (0, 1))
    assert (savings["people, from the paper (°)"], interference["people, from the paper (°)"]) == (9.86, -2.64)
    assert [row["Kalman learner, published: holds"] for row in (savings, interference)] == [True, False]


def test_a_table_that_goes_on_beneath_itself_names_each_participant_again():
    cells = [["group", "who", *"abcdefghijklmn"], *(["young", who, *["0.12345"] * 14] for who in ("p1", "p2"))]
    figure = figure_files.describe(table_figure("People", cells, SMALL), size="one-column")
    printed = [text.get_text() for text in sheet_of(figure).texts]
    assert printed.count("p2") == printed.count("group") > 1


def test_a_window_that_a_group_never_reached_is_in_none_of_its_comparisons():
    lanes = [{"name": "Short", "sequence": TURNS[:2]}, {"name": "Long", "sequence": TURNS}]
    data = reachlab.read_data(reachlab.cohort(changed(SMALL, groups=lanes), participants=4))
    summary = reachlab.summary(data, {"late": (30, 38), "after": (39, 50)})
    rows = [row[0].text for row in figure_files.describe(summary, name="statistics:after").table]
    assert [name for name in rows if "−" in name] == ["Long: after − late"]


def test_a_wide_table_goes_on_beneath_itself_and_a_long_one_says_what_a_slide_leaves_out():
    def printed(columns, rows, size):
        cells = [[f"r{row}c{column}" for column in range(columns)] for row in range(rows)]
        figure = figure_files.describe(table_figure("Cells", cells, SMALL), size=size)
        return [text.get_text() for text in sheet_of(figure).texts]

    wide = printed(16, 3, "one-column")
    assert wide.count("r1c0") == 2 and wide.count("r2c15") == 1
    assert re.fullmatch(r"The first (\d+) of 99 rows\. ?", printed(2, 100, "slide")[-1])
    with pytest.raises(InputError, match="does not fit"):
        printed(90, 2, "slide")
