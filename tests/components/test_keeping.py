"""Scenes, undo, pages that keep to themselves, and the wording of problems, at the level of gestures."""

import json
import re
import time

import dash
import pytest

import reachlab
from reachlab.app import create_app
from reachlab.components.chrome import figure_files
from reachlab.components.chrome.export_source import chosen_figure
from reachlab.components.chrome.reports import name_in
from reachlab.components.chrome.respond import applied, respond
from reachlab.components.pages.fit.state import FitInView, analysis_of
from reachlab.components.runtime import file_store
from reachlab.components.runtime.naming import title_of
from reachlab.components.runtime.session import Session, parsed
from reachlab.components.runtime.states import EXAMPLE, Upload
from reachlab.models.explore.api import planned_models
from reachlab.models.learners.equations.parsing import equations_in
from reachlab.models.study import links
from reachlab.models.study.edits.learners import parameter_set_of
from reachlab.models.study.edits.places import changed

STEP = ("study", "ids", "work", "edited", "origin", "states", "scene", "own")


class Visitor:
    """It keeps a history, as the browser does."""

    def __init__(self, preset="example"):
        self.stored, self.past = Session.of(reachlab.load(preset)).to_store(), []

    def do(self, gesture, **arguments):
        before, page = self.stored, self.study.view.page
        self.stored, self.reply = respond({"n": 0, "gesture": {"do": gesture, **arguments}}, before)
        assert "a bug" not in str(self.reply)
        if self.reply["undoable"]:
            self.past.append({key: before[key] for key in STEP} | {"turn": [self.reply["page"], page]})
        return self

    def undo(self):
        return self.do("restore", **self.past.pop())

    def holding(self, kind, **fields):
        self.stored = self.session.with_state(kind, **fields).to_store()
        return self

    @property
    def session(self):
        return Session.from_store(self.stored)

    @property
    def study(self):
        return parsed(self.stored["study"])


def test_a_talk_is_made_from_several_presets_as_one_piece_of_work():
    visitor = Visitor().do("name_study", value="Lab meeting")
    work = visitor.stored["work"]
    for name in ("rebound", "vetter-wolpert-2000"):
        visitor.do("keep_scene").do("open_preset", name=name)
    study = visitor.do("keep_scene").study
    wanted = [reachlab.load(name).essentials for name in ("example", "rebound", "vetter-wolpert-2000")]
    assert [scene.essentials for scene in study.scenes] == wanted
    assert (study.name, visitor.stored["work"]) == ("Lab meeting", work)


@pytest.mark.parametrize(("answer", "count"), [("add", 9), ("replace", 8)])
def test_a_preset_that_is_a_talk_asks_what_to_do_with_the_scenes(answer, count):
    visitor = Visitor().do("keep_scene")
    mine = visitor.study
    assert visitor.do("open_preset", name="krakauer-2006-talk").study == mine
    assert "Add its scenes" in visitor.reply["regions"]["dialog"]
    assert len(visitor.do("open_preset", name="krakauer-2006-talk", scenes=answer).study.scenes) == count
    assert visitor.stored["dialog"] is None
    assert visitor.undo().study == mine


def test_open_in_keeps_a_talk_going_and_the_speakers_work_is_what_is_saved():
    visitor = Visitor("krakauer-2006-talk").do("set_value", place=["seed"], value=7)
    mine = visitor.study
    visitor.do("toggle_presenting").do("step_scene", by=1).do("open_exhibit", name="krakauer-fig6")
    assert visitor.do("step_scene", by=1).study.essentials == mine.scenes[1].essentials
    saved = file_store.read(visitor.do("save_file").reply["download"].split("/")[2])
    assert json.loads(saved) == mine.document()
    assert visitor.do("toggle_presenting").study == mine


def test_a_scene_that_undo_brings_back_after_the_talk_is_what_is_saved():
    visitor = Visitor("krakauer-2006-talk").do("toggle_presenting").do("step_scene", by=1)
    scene = visitor.study
    visitor.do("open_link", fragment=links.encode(reachlab.load("empty"))).do("toggle_presenting").undo()
    saved = file_store.read(visitor.do("save_file").reply["download"].split("/")[2])
    assert json.loads(saved) == scene.document()


def test_a_name_is_saved_with_the_study_and_stays_out_of_its_figures(tmp_path):
    visitor = Visitor().do("name_study", value=" Grant: aim 2/3 ")
    assert visitor.do("save_file").reply["download"].endswith("/Grant%20aim%202%203.json")
    reachlab.save(visitor.study, tmp_path / "study.json")
    assert reachlab.load(tmp_path / "study.json").name == "Grant: aim 2/3"
    assert figure_files.describe(visitor.study).study.name is None
    assert "name" not in visitor.do("name_study", value="").study.document()


def typed(visitor, update):
    return visitor.do("type_equations", model="equations", value=f"prediction = x\nx <- {update}")


def keyed(visitor, start, keys, end=""):
    """Types key by key between two texts, with backspaces too."""
    for key in keys:
        start = start[:-1] if key == "\b" else start + key
        typed(visitor, start + end)
    return visitor


def own_values(visitor):
    model = visitor.study.selected_model
    return {name: model.parameters[name] for name in equations_in(model.equations).parameters}


@pytest.mark.parametrize("name", ["eta", "Alpha", "xi", "error_gain", "aim2", "expo"])
def test_a_rename_keeps_the_value_whatever_is_spelled_on_the_way(name):
    visitor = keyed(Visitor().do("choose_learner", value="equations"), "", "A*x + B*error")
    assert own_values(visitor) == {"A": 0.98, "B": 0.1}
    keyed(visitor.do("set_parameter", model="equations", name="B", value=0.07), "A*x + B", f"\b{name}", "*error")
    assert own_values(visitor) == {"A": 0.98, name: 0.07}
    keyed(visitor, "A", "\bkeep", f"*x + {name}*error")
    keyed(visitor, f"keep*x + {name}*error", " + C*cue")
    assert own_values(visitor) == {"keep": 0.98, name: 0.07, "C": 0.5}


@pytest.mark.parametrize("keys", [" + tanh(", " + habit\b\b\b\b\b", " + hab\nhab <- ", " + 0.5*clip(error, "])
def test_while_there_is_a_mistake_no_slider_belongs_to_half_a_name(keys):
    visitor = keyed(Visitor().do("choose_learner", value="equations"), "A*x + B*error", " + C*cue" + keys)
    assert own_values(visitor) == {"A": 0.98, "B": 0.1, "C": 0.5}
    visitor.do("relabel_learner", model="equations", value="Mine")
    assert "have a mistake" in visitor.do("share").reply["notice"]


def test_a_published_set_leaves_what_it_does_not_speak_of_and_tells_what_it_replaces():
    visitor = Visitor().do("set_parameter", model="kalman", name="rest_steps", value=4)
    assert "notice" not in visitor.do("use_parameter_set", model="kalman", value="generic").reply
    model = visitor.study.selected_model
    assert (model.parameters["rest_steps"], model.parameters["history"], parameter_set_of(model)) == (
        4,
        0.95,
        "generic",
    )
    visitor.do("set_parameter", model="kalman", name="noise", value=9)
    assert visitor.do("use_parameter_set", model="kalman", value="fitted").reply["offer_undo"]
    assert visitor.study.selected_model == reachlab.Model(name="kalman", parameters={"rest_steps": 4})


@pytest.mark.parametrize("preset", ["example", "smith-2006"])
def test_building_a_lane_for_data_keeps_the_learners(preset):
    visitor = typed(Visitor(preset).do("choose_learner", value="equations"), "A*x + eta*error")
    models = tuple(model.converted(Visitor().study.paradigm) for model in visitor.study.models)
    study = visitor.do("build_schedule", blocks=[3, 4]).study
    assert (study.models, study.selected_model, study.view.page) == (models, models[-1], "workbench")
    assert [item.steps for group in study.groups for item in group.sequence] == [3, 4]


@pytest.mark.parametrize("preset", ["example", "krakauer-2006-talk"])
def test_a_slider_moved_before_the_first_scene_leaves_the_speakers_study_alone(preset):
    visitor = Visitor(preset).do("toggle_presenting").do("keep_at_hand", name="noise", value=True)
    mine, work = visitor.study, visitor.stored["work"]
    for value in (7, 9):
        visitor.do("set_parameter", model="kalman", name="noise", value=value)
    assert (visitor.study.selected_model.parameters["noise"], visitor.stored["work"] != work) == (9, True)
    assert visitor.undo().study.selected_model.parameters["noise"] == 7
    visitor.do("step_scene", by=1).do("toggle_presenting")
    assert (visitor.study, visitor.stored["work"]) == (mine, work)
    assert "noise" in mine.view.at_hand


def test_saving_or_sharing_says_that_equations_with_a_mistake_are_left_out():
    visitor = typed(Visitor().do("choose_learner", value="equations"), "A*x + (")
    for gesture in ("save_file", "share"):
        assert "“Your learner” have a mistake" in visitor.do(gesture).reply["notice"]
    assert "notice" not in typed(visitor, "A*x + error").do("save_file").reply


def test_another_learner_offers_undo_if_it_takes_the_place_of_values_that_were_set():
    visitor = Visitor().do("choose_learner", value="two_rate", replacing="kalman")
    assert "offer_undo" not in visitor.reply
    for gesture, whose in (("set_parameter", {}), ("set_own_value", {"group": visitor.stored["ids"][1][0]})):
        mine = visitor.do(gesture, model="two_rate", name="slow_rate", value=0.014, **whose).study
        visitor.do("choose_learner", value="pea", replacing="two_rate")
        assert visitor.reply["offer_undo"] and "“Two rates”" in visitor.reply["notice"]
        assert visitor.undo().study == mine
        visitor.undo()


def test_cells_that_replace_a_table_offer_undo():
    visitor = Visitor("empty").do("paste_cells", text="1\n5\n2")
    assert "offer_undo" not in visitor.reply
    visitor.stored["selection"] = [visitor.stored["ids"][0][1]]
    assert visitor.do("paste_cells", text="7\n3").reply["offer_undo"]


def test_plan_and_export_leave_the_workbench_alone():
    visitor = (
        Visitor().do("choose_learner", value="two_rate").do("set_parameter", model="kalman", name="noise", value=2)
    )
    mine = visitor.study
    assert visitor.do("show_exported_group", key="Group 1", value=False).study == mine
    assert visitor.do("show_exported_panel", key="gain", value=False).study == mine
    study = visitor.do("toggle_planned", name="kalman", value=False).study
    assert (study.models, planned_models(study, study.view.plan)) == (mine.models, mine.models[1:])
    study = visitor.do("toggle_planned", name="kalman", value=True).study
    assert planned_models(study, study.view.plan)[:2] == mine.models


@pytest.mark.parametrize(("page", "opened"), [("fit", "plan"), ("explore", "explore")])
def test_an_autosave_from_when_the_fit_page_held_the_plan_opens_with_its_settings(page, opened):
    saved = Visitor().do("show_page", page=page).stored
    del saved["states"]
    saved["private"] = {"fit-choices": {"mode": "plan", "effort": {"repeats": 3}, "models": ["delta"]}}
    visitor = Visitor().do("resume", saved=saved, shared=False)
    assert (visitor.study.view.page, visitor.study.view.plan.repeats) == (opened, 3)
    assert analysis_of(visitor.session).fit.models == ("delta",)


def test_fits_settings_and_the_closing_of_its_data_are_undone_but_looking_is_not():
    visitor = Visitor().do("set_fit_method", name="starts", value=3)
    assert not visitor.do("look_at", name="previewing", value=True).reply["undoable"]
    with_data = visitor.holding(Upload, key=EXAMPLE, name="people.csv").session.work_states
    assert visitor.do("close_data").reply["offer_undo"]
    assert visitor.undo().session.work_states == with_data
    assert visitor.undo().session.work_states == {}


def test_undo_leaves_the_page_the_tabs_and_the_selection_where_they_are():
    visitor = Visitor().do("choose_learner", value="two_rate").do("set_value", place=["seed"], value=1)
    item = visitor.stored["ids"][1][1]
    visitor.do("select_item", item=item).do("show_page", page="explore")
    for place, value in ((["model"], "kalman"), (["readout"], "blocks"), (["explore", "mode"], "cohort")):
        visitor.do("set_value", place=["view", *place], value=value)
    looking = visitor.study.view
    assert visitor.undo().study.seed == 0
    assert (visitor.study.view, visitor.stored["selection"]) == (looking, [item])
    assert visitor.reply["notice"] == "That step was made on the Workbench page."


def test_looking_around_is_no_new_version_of_the_work_and_a_setting_is():
    visitor = Visitor()
    first = visitor.do("refresh").reply["entry"]["content"]
    visitor.do("set_cursor", value=9).do("set_value", place=["view", "explore", "mode"], value="map")
    assert visitor.reply["entry"]["content"] == first
    assert visitor.do("set_fit_method", name="starts", value=3).reply["entry"]["content"] != first
    assert visitor.undo().do("toggle_pin").reply["entry"]["content"] != first


def test_undo_moves_the_view_only_where_it_must():
    visitor = Visitor()
    group = visitor.stored["ids"][1][0]
    visitor.do("select_group", group=group).do("rename_group", group=group, value="Renamed")
    assert visitor.undo().study.selected_group.name == "Group 7"
    visitor.do("show_page", page="papers").do("open_exhibit", name="krakauer-fig6")
    assert (visitor.study.view.page, visitor.undo().study.view.page) == ("workbench", "papers")


@pytest.mark.parametrize(
    ("place", "value", "told"),
    [
        (["groups", 1, "name"], "Group 1", 'Group 7, name: "Group 1" is already the name of another group; give'),
        (["groups", 1, "sequence", 0, "steps"], "many", 'Group 7, item 1, steps: "many" is not a number'),
        (["models", 0, "parameters", "noise"], "loud", 'Kalman learner, noise: "loud" is not a number'),
        (["view", "export", "width_mm"], 5, "Width: 5 is out of range"),
        (["view", "explore", "population", "participants"], 0, "Participants: 0 is out of range"),
        (["trials_per_step"], 0, "Trials per step: 0 is out of range"),
    ],
)
def test_a_problem_names_its_place_as_the_page_does(place, value, told):
    assert Visitor().do("set_value", place=place, value=value).reply["problem"].startswith(told)


def boxes_in(node):
    """The gestures of all the text boxes in a region."""
    if isinstance(node, list):
        return [gesture for each in node for gesture in boxes_in(each)]
    props = node.get("props", {}) if isinstance(node, dict) else {}
    if props.get("type") == "text" and "data-change" in props:
        return [json.loads(props["data-change"])]
    return boxes_in(props["children"]) if "children" in props else []


@pytest.mark.parametrize("page", ["workbench", "reach", "explore", "fit"])
def test_no_box_on_any_page_is_refused_in_the_words_of_a_file(page):
    visitor = Visitor().do("choose_learner", value="two_rate").do("keep_scene").do("show_page", page=page)
    visitor.do("select_item", item=visitor.stored["ids"][0][1]).do("show_dialog", name="Keys and gestures")
    visitor.stored["drawn"] = {}
    boxes = boxes_in([json.loads(text) for text in visitor.do("refresh").reply["regions"].values()])
    session = Session.from_store(visitor.stored)
    problems = [applied(gesture | {"value": "x" * 330}, session).effects["problem"] for gesture in boxes]
    assert len(problems) > 3
    assert [text for text in problems if re.search(r"\[\d|\w[._][a-z]|a bug", text)] == []


def test_the_servers_copy_of_a_file_expires_though_no_other_arrives(monkeypatch):
    file_store.keep("old", b"people")
    later = time.time() + 7 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    with pytest.raises(file_store.Missing):
        file_store.read("old")


def test_every_page_is_registered_with_dash_and_another_site_may_link_to_it():
    client = create_app(changed(reachlab.load("empty"), name="Given")).server.test_client()
    paths = [page["path"] for page in dash.page_registry.values()]
    assert paths == ["/workbench", "/reach", "/papers", "/explore", "/fit", "/plan", "/task"]
    assert {client.get(path, headers={"Sec-Fetch-Site": "cross-site"}).status_code for path in paths} == {200}


def test_a_talk_stays_one_entry_and_work_that_is_no_scene_gets_its_own():
    visitor = Visitor().do("name_study", value="Lab meeting").do("keep_scene").do("open_preset", name="rebound")
    assert visitor.reply["displaced"] is None
    work = visitor.stored["work"]
    assert not visitor.do("open_preset", name="example").reply["displaced"]["session"]["edited"]
    mine = visitor.do("set_parameter", model="kalman", name="noise", value=2).study
    displaced = visitor.do("open_exhibit", name="krakauer-fig6").reply["displaced"]
    assert (visitor.stored["work"], visitor.study.name) == (work, "Lab meeting")
    assert parsed(displaced["session"]["study"]) == changed(mine, scenes=(), name=None)
    assert displaced["session"]["edited"] and displaced["session"]["work"] != work
    assert displaced["entry"]["title"] == "Worked example"
    assert displaced["session"]["last_edit"] == "Kalman learner, noise: 2"
    assert visitor.undo().study.essentials == mine.essentials
    assert visitor.do("open_preset", name="empty").reply["displaced"]["session"]["edited"]


def test_scenes_of_the_fit_page_show_what_each_kept_and_no_file_holds_that():
    visitor = Visitor().do("show_page", page="fit")
    data = visitor.holding(Upload, key=EXAMPLE, name="people.csv").session.upload
    visitor.holding(FitInView, key=EXAMPLE, paused=True)
    visitor.do("keep_scene").do("close_data").do("look_at", name="focus", value="kalman")
    visitor.do("keep_scene").do("set_fit_method", name="starts", value=3)
    own = visitor.session.work_states

    def shown():
        return visitor.session.upload, visitor.session.state(FitInView).focus

    visitor.do("toggle_presenting").do("show_scene", index=0)
    assert shown() == (data, None)
    visitor.do("step_scene", by=1)
    assert shown() == (None, "kalman")
    assert visitor.do("step_scene", by=-1).do("toggle_presenting").session.work_states == own
    assert shown() == (None, "kalman")
    assert "people" not in visitor.stored["study"]
    elsewhere = Visitor().do("open_link", fragment=links.encode(visitor.study)).do("show_scene", index=0)
    assert "stay in the browser" in elsewhere.reply["notice"]
    assert "people" not in str(visitor.do("move_scene", index=0).session.work_states)


def test_a_paper_figure_is_what_export_offers_and_what_undo_returns_to():
    visitor = (
        Visitor().do("show_page", page="papers").do("set_value", place=["view", "papers", "section"], value="vetter")
    )
    visitor.do("set_value", place=["view", "export", "figure"], value="vetter-fig9")
    session = applied({"do": "choose_export_figure", "value": "krakauer-bars"}, Session.from_store(visitor.stored))
    assert chosen_figure(session) == "krakauer-bars"
    assert chosen_figure(applied({"do": "show_dialog", "name": "Export"}, session)) == "vetter-fig9"
    assert visitor.do("open_exhibit", name="vetter-fig9").study.view.page == "reach"
    assert name_in(visitor.undo().study) == "vetter-fig9"


def test_fig_5_opens_in_one_reach_with_its_motor_noise():
    study = Visitor().do("open_exhibit", name="vetter-fig5").study
    opened, printed = (
        figure_files.describe(study).panels[-1],
        figure_files.describe(study, name="vetter-fig5").panels[1],
    )
    assert [list(each.y) for each in opened.series] == [list(each.y) for each in printed.series]


def test_saving_the_untouched_one_reach_page_saves_the_reaches_on_it(monkeypatch):
    saved = []
    monkeypatch.setattr(file_store, "download_as", lambda session, content, _name: saved.append(content) or session)
    Visitor().do("save_file").do("show_page", page="reach").do("save_file")
    assert [len(json.loads(each).get("reaches", [])) for each in saved] == [0, 3]


@pytest.mark.parametrize(("preset", "title"), [("empty", "Group 1"), ("rebound", "Rebound")])
def test_work_is_known_by_its_preset_unless_that_was_empty(preset, title):
    visitor = Visitor().do("open_preset", name=preset).do("paste_cells", text="1\n5\n2")
    assert title_of(Session.from_store(visitor.stored)).startswith(title)
