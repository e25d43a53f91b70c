"""A talk as a file: what it holds, what it leaves out, and its limits."""

import io
import json
import re
from dataclasses import replace

import numpy as np
import pytest
from pypdf import PdfReader

import reachlab
from reachlab.components.chrome.figure_files import describe, render
from reachlab.components.chrome.reports import name_in
from reachlab.components.chrome.respond import applied
from reachlab.components.chrome.talk import api, thumbnails
from reachlab.components.chrome.talk.scenes import strip
from reachlab.components.cli import main
from reachlab.components.figures.description import Axis, Figure, Panel
from reachlab.components.figures.reach import lines_of
from reachlab.components.figures.screen import Look, to_plotly
from reachlab.components.pages.fit.fitting import with_fitting
from reachlab.components.pages.plan.state import Pilot
from reachlab.components.pages.workbench.diagrams import Plane
from reachlab.components.pages.workbench.why import frames_at
from reachlab.components.runtime import file_store
from reachlab.components.runtime.page import Screen, json_of
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.states import Upload
from reachlab.models.papers import findings
from reachlab.models.study import files
from reachlab.models.study.edits.looks import with_pin_toggled
from reachlab.models.study.edits.places import changed, put
from reachlab.models.study.edits.scenes import at_scene, with_scene
from reachlab.models.study.embedding import unpack
from reachlab.models.study.looks import hues_of
from reachlab.models.trials.claims import standing
from reachlab.models.trials.contrasts import CONTRASTS
from reachlab.models.trials.outcome import outcome_of

BLOCK = reachlab.Block(effector="arm", rotation=30, steps=6)
SHORT = reachlab.Study(
    groups=[{"name": name, "sequence": [BLOCK]} for name in ("Shown", "Other")],
    models=[{"name": "single_rate"}],
    view={"at_hand": ["rate"], "panels": ["error"]},
)


def slides_in(content):
    return json.loads(re.search(rb'<script id="slides"[^>]*>(.*?)</script>', content)[1])


def regions_of(picture):
    return json.loads(unpack(picture["regions"], "a picture"))


def text_of(content):
    """All that the scenes can show."""
    pictures = [each for s in slides_in(content) for row in ([s["kept"]], *s["sliders"]) for each in row if each]
    return "".join(unpack(each[part], "a picture").decode() for each in pictures for part in ("regions", "frames"))


def words_of(pdf):
    return " ".join(PdfReader(io.BytesIO(pdf)).pages[0].extract_text().split())


def page_of(study, **options):
    return api.content_of(study if isinstance(study, Session) else Session.of(study), ".html", **options)


@pytest.mark.slow
def test_each_place_of_a_slider_holds_the_curve_of_the_value_that_it_shows():
    content = page_of(SHORT)
    ((places,),) = (slide["sliders"] for slide in slides_in(content))
    rates = []
    for index, regions in ((index, regions_of(each)) for index, each in enumerate(places) if each):
        assert f'"value":{index},' in regions["learner"]
        rates.append(rate := float(re.search(r'"aria-valuetext":"([^"]+)', regions["learner"])[1]))
        kept = SHORT.models[0].parameters["retention"] - rate
        wanted = [30 - 30 * rate * sum(kept**n for n in range(step)) for step in range(6)]
        trace = next(
            t for t in json.loads(regions["plots"])[0]["props"]["figure"]["data"] if t["meta"].get("group") == "Shown"
        )
        assert [y for y in trace["y"] if y is not None] == pytest.approx(wanted)
    assert len(rates) >= 10 and rates == sorted(rates)
    assert files.read(content, "talk.HTML") == SHORT
    assert content == page_of(SHORT)


def test_a_figure_is_a_talk_of_one_without_scenes_or_hidden_groups():
    study = put(with_scene(SHORT, "Private thoughts"), ["view", "hidden_groups"], ["Other"])
    content = render(describe(study), ".html")
    reopened = files.read(content, "figure.html")
    assert ([group.name for group in reopened.groups], reopened.scenes) == (["Shown"], ())
    assert "param-retention" in (text := text_of(content)) and "Shown" in text
    assert "Other" not in text and "Private" not in text


@pytest.mark.slow
@pytest.mark.parametrize("suffix", api.SUFFIXES)
@pytest.mark.parametrize("with_scenes", [False, True])
def test_a_hidden_group_is_sent_only_if_a_scene_shows_it(suffix, with_scenes, monkeypatch):
    monkeypatch.setattr(api, "SLIDER_SECONDS", -1)
    secret = reachlab.Group(name="Secret", sequence=[changed(BLOCK, rotation=77.125)])
    study = with_pin_toggled(changed(SHORT, groups=[secret, *SHORT.groups]))
    named = {"group": "Secret", "plan": {"groups": ["Secret", "Shown"]}, "hidden_groups": ["Secret", "Other"]}
    study = changed(study, view=changed(study.view, **named))
    if with_scenes:
        study = with_scene(put(with_scene(study, "One"), ["view", "hidden_groups"], ["Secret"]), "Both")
        study = put(study, ["groups", 2], changed(secret, name="Other"))  # it was edited after the scene was kept
        study = put(study, ["view", "hidden_groups"], ["Secret", "Other"])

    content = api.content_of(Session.of(study), suffix)
    reopened = files.read(content, f"talk{suffix}")
    held = files.write(reopened) + (text_of(content) if suffix == ".html" else words_of(content))
    assert "Shown" in held and not re.search(r"Secret|77\.125", held)
    assert ("Other" in held) == with_scenes
    assert [group.name for group in reopened.groups] == ["Shown"]
    assert hues_of(reopened)["Shown"] == hues_of(study)["Shown"] == 1
    for sent, kept in zip(reopened.scenes, study.scenes, strict=True):
        assert (sent.groups, sent.visible_groups) == (kept.groups[1:], kept.visible_groups)


def test_a_page_that_holds_no_study_is_refused_in_plain_words():
    with pytest.raises(reachlab.InputError, match=r"holds no study.*open it in a browser"):
        files.read(b"<!doctype html><title>Learning curves</title>", "figure.html")


@pytest.mark.slow
def test_sliders_give_way_to_the_limits_and_a_huge_talk_is_refused(monkeypatch):
    monkeypatch.setattr(api, "SLIDER_BYTES", api.web_page.SHELL_BYTES + 15_000)
    content = page_of(SHORT)
    assert 1 < len(slides_in(content)[0]["sliders"][0]) < 8 and len(content) < api.SLIDER_BYTES
    monkeypatch.setattr(api, "SLIDER_SECONDS", -1)
    assert slides_in(content := page_of(SHORT))[0]["sliders"] == [[None]]
    assert "too slow to make" in text_of(content)
    long = put(changed(SHORT, models=[{"name": "coin"}]), ["groups", 0, "sequence", 0, "steps"], 2000)
    with pytest.raises(reachlab.InputError, match="a talk has room for 3,000,000"):
        scenes = [with_scene(changed(long, seed=seed), "Long").scenes[0] for seed in range(100)]
        page_of(changed(long, scenes=scenes))


@pytest.mark.slow
def test_data_is_shown_only_when_it_is_ticked():
    rows = "".join(f"{who},{n},{30 * (n > 5)},{-n - len(who)}\n" for who in ("Ann", "Beatrix") for n in range(1, 21))
    file_store.keep("talk-data", f"participant,trial,rotation,hand\n{rows}".encode())
    session = Session.of(SHORT)
    for gesture in (
        {"do": "open_file", "key": "talk-data", "name": "patients.csv"},
        {"do": "look_at", "name": "view", "value": "participants"},
        {"do": "keep_scene"},
        {"do": "close_data"},
    ):
        session = applied(gesture, session)
        assert "problem" not in session.effects
    assert [upload.name for upload in api.uploads_in(session)] == ["patients.csv"]
    assert "Beatrix" in text_of(page_of(session, data=True))
    without = page_of(session)
    held = text_of(without) + files.write(files.read(without, "talk.html"))
    assert "was left out" in held and not re.search("Beatrix|patients", held)
    for data in (False, True):
        printed = PdfReader(io.BytesIO(api.content_of(session, ".pdf", data))).pages[0].extract_text()
        assert ("Beatrix" in printed) == data


@pytest.mark.slow
def test_the_pdf_has_a_slide_for_each_scene_and_reopens(tmp_path):
    titles = ["Costs $5 or $6 <b>", "A title that is far too long for one line, " * 2 + "and so wraps", "Fig. 9"]
    paper = put(
        SHORT, ["view"], {"page": "papers", "papers": {"section": "vetter"}, "export": {"figure": "vetter-fig9"}}
    )
    scenes = [with_scene(each, title).scenes[0] for each, title in zip((SHORT, SHORT, paper), titles, strict=True)]
    reachlab.talk(study := changed(SHORT, scenes=scenes), path := tmp_path / "talk.pdf")
    texts = [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]
    assert [text[: len(title)] for text, title in zip(texts, titles, strict=True)] == titles
    assert "Shown" in texts[0] and "Transition strategy" in texts[2]
    assert reachlab.load(path) == study


@pytest.mark.slow
def test_the_slide_of_a_fit_has_its_verdict():
    table = reachlab.cohort(reachlab.load("rebound"), model="two_rate", participants=4)
    file_store.keep("talk-fit", table.to_csv(index=False).encode())
    session, models = Session.of(SHORT), ["two_rate", "single_rate"]
    session = applied({"do": "open_file", "key": "talk-fit", "name": "simulated.csv"}, session)
    session = with_fitting(session, models=tuple(models))
    assert reachlab.fit(table, models).verdict(titles=True) in words_of(api.content_of(session, ".pdf", True))


@pytest.mark.slow
def test_the_slide_of_the_findings_has_their_table(monkeypatch):
    model = reachlab.Model(name="two_rate")
    study = changed(SHORT, view={"page": "papers", "papers": {"section": "findings"}}, models=[model])
    monkeypatch.setattr(findings, "models_of", lambda _: [study.selected_model])
    printed = words_of(api.content_of(Session.of(study), ".pdf")).replace(" ", "")
    for finding, result in zip(findings.FINDINGS, findings.results_of(model), strict=True):
        row = finding.published.title + ("✓" if result.holds else "✗") + result.number(finding)
        assert row.replace(" ", "") in printed


def test_a_plan_that_rests_on_data_is_never_sent_with_another_answer():
    session = Session.of(put(SHORT, ["view", "page"], "plan")).with_state(Upload, key="k", name="pilot.csv")
    assert [upload.name for upload in api.uploads_in(session)] == ["pilot.csv"]
    assert "was left out" in text_of(page_of(session))
    assert api.uploads_in(session.with_state(Pilot, unused=True)) == []


def test_a_y_title_that_is_longer_than_its_panel_puts_its_unit_beneath():
    axis = Axis("residual (°)", (0, 1))
    figure = Figure("", (Panel("tall", axis, axis), Panel("low", axis, axis, weight=0.28)), SHORT, shared_x=True)
    layout = to_plotly(figure, Look(font=16))["layout"]
    assert [layout[key]["title"]["text"] for key in ("yaxis", "yaxis2")] == ["residual (°)", "residual<br>(°)"]


def test_the_command_writes_the_page_and_refuses_other_endings(tmp_path, capsys):
    reachlab.save(SHORT, study := tmp_path / "study.json")
    main(["talk", str(study), "-o", str(tmp_path / "talk.html")])
    assert reachlab.load(tmp_path / "talk.html") == SHORT
    for source, name, cause in ((study, "talk.pptx", "must end in"), (tmp_path / "talk.html", "talk.html", "an input")):
        with pytest.raises(SystemExit):
            main(["talk", str(source), "-o", str(tmp_path / name)])
        assert cause in capsys.readouterr().err


def test_the_ellipse_never_reaches_the_words_of_its_plane():
    for scene in reachlab.load("krakauer-2006-talk").scenes[1:]:
        plane = Plane(outcome_of(scene, scene.selected_group, scene.selected_model))
        levels = np.array([level for _, level, *_ in plane.words])
        for step in range(scene.selected_group.steps):
            found = re.search(
                r'rx="(.*?)" ry="(.*?)" transform="translate\(\S+ (.*?)\) rotate\((.*?)\)', plane.at(step)
            )
            long, short, y, turn = map(float, found.groups())
            half = np.hypot(long * np.sin(np.radians(turn)), short * np.cos(np.radians(turn)))
            assert ((levels < y - half) | (levels - 8 > y + half)).all()


@pytest.mark.slow
def test_the_pdf_shows_the_task_and_answers_a_question_on_the_next_page():
    task = put(SHORT, ["view"], {"page": "task", "task_sketched": True})
    study = changed(SHORT, scenes=with_scene(task, "Task", text="A line").scenes)
    reader = PdfReader(
        io.BytesIO(api.content_of(Session.of(with_scene(study, "Ask", text="Why?", answer="So.")), ".pdf"))
    )
    first, asked, answered = (" ".join(page.extract_text().split()) for page in reader.pages)
    late = reachlab.run(SHORT).error.iloc[-1]
    assert "A line" in first and "turned by 30°" in first and f"misses by {late:.0f}°" in first
    assert "Why?" in asked and "So." not in asked and answered.replace("So. ", "") == asked
    assert ([each.title for each in reader.outline], reader.page_labels) == (["Task", "Ask"], ["1", "2", "2"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "keys"), [("krakauer-2006-talk", ["arm", "5a", "7", "9"]), ("vetter-wolpert-2000-talk", [])]
)
def test_each_number_in_a_preset_scene_is_on_its_slide_or_sets_the_model_beside_people_on_one_measure(name, keys):
    talk, elsewhere = reachlab.load(name), []
    assert talk.scenes[0].view.page == "task"
    for index, scene in enumerate(talk.scenes):
        screen = Screen(Session.of(at_scene(talk, index)))
        shown = {f"{abs(line.course.endpoint):.2f}" for line in lines_of(screen.study)} if scene.reaches else set()
        if scene.view.page == "workbench":
            (frame,) = frames_at(screen, range(scene.view.cursor, scene.view.cursor + 1)).values()
            shown = {value.strip("−°") for value in frame["values"].values()}
        elsewhere += [each for each in re.findall(r"\d+\.\d+", f"{scene.text} {scene.answer}") if each not in shown]
    model, people = standing("kalman").contrasts, {each.key: each.people for each in CONTRASTS}
    assert elsewhere == [f"{abs(whose[key]):.1f}" for key in keys for whose in (model, people)]


def test_a_scene_that_was_scrolled_down_the_claims_opens_on_that_table():
    view = {"page": "papers", "papers": {"section": "claims"}}
    scenes = [{"title": "Old", "view": view, "scrolled_to": place} for place in (None, 3, 5)]
    study = files.read(json.dumps({"format": 1, "scenes": scenes}).encode())
    shown = [name_in(at_scene(study, index)) for index in range(3)]
    assert shown == ["krakauer-patterns", "krakauer-contrasts", "vetter-claims"]


def test_an_edit_draws_no_thumbnail_again(monkeypatch):
    session = Session.of(with_scene(SHORT, "One"))
    before = json_of(strip(Screen(session)))
    monkeypatch.setattr(thumbnails, "curves_figure", None)
    edited = Session.of(files.read(files.write(put(session.study, ["seed"], 5)).encode()))
    assert json_of(strip(Screen(replace(edited, scene=0)))) == before and b"<path" in before
