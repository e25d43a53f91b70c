"""The workbench, sweeps and exports in a force field and in a user's own unit."""

import json
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

import reachlab
from pages import Page, elements
from reachlab import Block, Flash, Group, Model, Study, Table
from reachlab.components.chrome.site import page_named
from reachlab.components.figures.curves import curves_figure
from reachlab.models.learners import BUILT_IN
from reachlab.models.papers import findings
from reachlab.models.paradigms import FORCE_FIELD, ROTATION, paradigm_of
from reachlab.models.presets.findings import fading_learner
from reachlab.models.study.edits.looks import with_pin_toggled
from reachlab.models.study.edits.paradigms import in_paradigm
from reachlab.models.study.edits.places import changed, put

MILLIMETRES = paradigm_of({"name": "Walking", "measure": "step asymmetry", "unit": "mm", "size": 120})


def words_on(page):
    """All that the page shows or says when pointed at, but for the dial of targets."""
    texts = []
    for props in elements({name: page.regions[name] for name in page_named("workbench").regions}):
        for key, value in props.items():
            if not key.startswith("data-"):
                texts += [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]
        texts += ["".join(wording) for wording in props.get("wordings", ())]
    return [text for text in texts if not re.fullmatch(r"\d*°(: click to .*target.*)?|w: How far learning.*", text)]


@pytest.mark.parametrize("name", sorted(BUILT_IN - {"coin"}))
@pytest.mark.parametrize("paradigm", [FORCE_FIELD, MILLIMETRES], ids=["field", "mm"])
def test_the_workbench_never_speaks_of_degrees(name, paradigm):
    study = in_paradigm(reachlab.load("smith-2006"), paradigm)[0]
    study = changed(
        study,
        models=[Model(name=name)],
        view=changed(study.view, panels=["error", "hand", "state", "gain", "posterior", "uncertainty"]),
    )
    page = Page(study)
    page.send({"do": "select_item", "item": page.stored["ids"][0][2], "extend": False})
    shown = words_on(page)
    page.send({"do": "set_value", "place": ["view", "readout"], "value": "blocks"})
    about_units = [text for text in (*shown, *words_on(page)) if re.search("°|deg²|hand angle|[Ff]lash", text)]
    assert [text for text in about_units if "30° in a rotation" not in text and "Reset width" not in text] == []


@pytest.mark.parametrize("view", [{}, {"page": "explore"}, {"page": "explore", "explore": {"mode": "cohort"}}])
def test_a_figure_and_its_caption_never_speak_of_degrees(view, tmp_path):
    study = reachlab.load("smith-2006")
    study = changed(study, view=changed(study.view, **view))
    for ending in (".txt", ".svg"):
        reachlab.figure(study, path := tmp_path / f"figure{ending}")
        assert not re.search("°|hand angle|wrist|flash", re.sub(r"(?s)<metadata>.*</metadata>", "", path.read_text()))


def test_a_large_unit_is_written_out():
    large = paradigm_of({"unit": "µm", "size": 50_000})
    page = Page(in_paradigm(reachlab.load("smith-2006"), large)[0])
    page.send({"do": "select_item", "item": page.stored["ids"][0][2], "extend": False})
    assert "+50000 µm" in str(page.find("lane"))
    assert [text for text in words_on(page) if re.search(r"\de\+", text) and "<svg" not in text] == []


def test_a_tiny_value_keeps_its_power_of_ten_in_sight():
    page = Page(Study(paradigm={"unit": "m", "size": 0.0002}, models=[Model(name="pea")]))
    (box,) = (each for each in elements(page.find("param-felt_sd")) if "Exact" in each.get("aria-label", ""))
    assert box["value"] == "7.41e-5"
    assert (
        page.send(json.loads(box["data-change"]) | {"value": "7.5e-5"}).study.models[0].parameters["felt_sd"] == 7.5e-5
    )


def test_only_what_applies_is_offered():
    page = Page(reachlab.load("smith-2006"))
    chips = [
        props["data-testid"] for props in elements(page.regions["palette"]) if "chip" in props.get("className", "")
    ]
    assert chips == ["palette-field", "palette-null", "palette-channel", "palette-day", "palette-rest"]
    page.click("palette-field")
    assert page.study.groups[0].sequence[-1] == Block(rotation=1, steps=33)
    assert page.find("effector-wrist") is page.find("param-slow_per_effector") is page.find("feedback-flashes") is None
    assert "A theory of seen angles." in str(page.find("overlay-pea"))


def test_a_constant_gets_no_panel_outside_a_rotation_study():
    def panels(study, name):
        study = changed(study, models=[Model(name=name)], view=changed(study.view, panels=["error", "gain"]))
        return [panel.key for panel in curves_figure(study).panels]

    assert panels(reachlab.load("smith-2006"), "two_rate") == ["error"]
    assert panels(reachlab.load("smith-2006"), "error_memory") == ["error", "gain"]
    assert panels(reachlab.load("rebound"), "two_rate") == ["error", "gain"]


def test_a_change_of_paradigm_keeps_the_curves_and_comes_back():
    lane = [
        Block(rotation=20, steps=9, jitter=3, probe_every=3, probe="clamp"),
        Block(steps=4, feedback="clamp"),
        Table(rotation=[7, -45]),
    ]
    group = Group(name="A", sequence=lane, parameters={"pea": {"felt_sd": 6}})
    models = [Model(name="pea", parameters={"seen_sd": 3}), Model(name="kalman", parameters={"history": 0.8})]
    study = with_pin_toggled(Study(groups=[group], models=models))
    field, notes = in_paradigm(study, FORCE_FIELD)
    assert notes == []
    assert (field.groups[0].sequence[0].probe, field.groups[0].sequence[1].feedback) == ("channel", "channel")
    assert (field.view.explore.population.noise, field.view.pinned.groups) == (0.1, field.groups)
    assert_allclose(30 * reachlab.run(field)["prediction"], reachlab.run(study)["prediction"], rtol=0, atol=1e-9)
    back = in_paradigm(field, ROTATION)[0]
    assert_allclose(reachlab.run(back)["prediction"], reachlab.run(study)["prediction"], rtol=0, atol=1e-9)
    assert back.groups == study.groups and back.models == study.models


def test_a_change_of_paradigm_says_what_it_could_not_convert():
    flashed = Block(rotation=30, steps=3, feedback="flashes", flashes=[Flash(at_cm=5)])
    page = Page(Study(groups=[Group(name="A", sequence=[flashed])], models=[fading_learner()])).click(
        "paradigm-force_field"
    )
    assert page.reply["offer_undo"]
    for part in ("30° is now 1", "Flashes became full feedback", "Fades in seconds are as you set them"):
        assert part in page.reply["notice"]


def test_a_study_without_a_view_takes_its_noise_and_panels_from_its_paradigm():
    study = Study(paradigm=MILLIMETRES, groups=[Group(name="A", sequence=[Block(rotation=120, steps=400)])])
    assert "adaptation" in reachlab.run(study)
    people = reachlab.cohort(study, model="single_rate", participants=30, spread=0)
    assert people[people["trial"] == 1]["adaptation"].std() == pytest.approx(12, rel=0.3)
    with pytest.raises(reachlab.InputError, match=r"noise: 400\.0 is out of range; give 0 to 360"):
        put(study, ["view", "explore", "population", "noise"], 400)


def test_findings_judge_a_learner_of_another_paradigm_in_degrees():
    field = Study(paradigm="force_field", models=[Model(name="pea")])
    assert reachlab.findings(field, draws=False).equals(reachlab.findings("pea", draws=False))


def test_a_fast_state_that_fades_in_seconds_explains_the_minutes_wait():
    (index,) = (n for n, each in enumerate(findings.FINDINGS) if each.published.name == "minute-wait")
    assert findings.results_of(fading_learner())[index].holds
    assert not any(findings.results_of(Model(name=name))[index].holds for name in BUILT_IN - {"coin"})


@pytest.mark.filterwarnings("ignore::reachlab.MissingInputWarning")
def test_a_missing_input_is_named_and_has_a_box_in_the_inspector():
    model = Model(name="equations", equations="input reward\nprediction = x\nx <- x + reward + 0*error")
    page = Page(Study(groups=[Group(name="A", sequence=[Block(steps=3)])], models=[model]))
    assert page.caution.startswith("No step of A has “reward”, so Your learner takes it as 0.")
    page.send({"do": "select_item", "item": page.stored["ids"][0][1], "extend": False})
    change = json.loads(page.find("condition-reward")["data-change"])
    page.send(change | {"value": "0,5"})
    assert page.caution is None
    assert np.array_equal(reachlab.run(page.study)["prediction"], [0, 0.5, 1])
    assert "reward 0.5" in page.find("item")["title"]
    assert not page.send(change | {"value": ""}).study.groups[0].sequence[0].conditions


def test_time_and_conditions_that_a_learner_ignores_are_named():
    def caution(**more):
        lane = [Block(rotation=30, steps=9, **more)]
        return Page(Study(groups=[Group(name="A", sequence=lane)], models=[Model(name="two_rate")]))

    assert caution(conditions={"Target jump": 2}).caution.endswith("input target_jump")
    page = caution(interval=20)
    assert page.caution == "The intervals have no effect on Two rates."
    assert page.click("remedy").caution is None


def test_a_table_of_another_paradigm_is_not_pasted_into_a_study_that_has_lanes():
    text = reachlab.schedule(reachlab.load("smith-2006")).to_csv(sep="\t", index=False)
    refused = Page(reachlab.load("rebound")).send({"do": "paste_cells", "text": text})
    assert "“Force field”, and this study’s is “Rotation”" in refused.reply["problem"]
    assert Page(reachlab.load("empty")).send({"do": "paste_cells", "text": text}).study.paradigm == FORCE_FIELD
