"""The callback and the server around it, without a browser."""

import pytest

import reachlab
from pages import Page
from reachlab.app import create_app
from reachlab.components.chrome.respond import respond
from reachlab.components.chrome.site import page_named
from reachlab.components.figures.timeline import item_label
from reachlab.components.runtime.naming import facts_of
from reachlab.components.runtime.session import Session, parsed
from reachlab.models.presets import PRESETS, story_of
from reachlab.models.study.edits.places import put


class Visitor:
    def __init__(self, study):
        self.stored = Session.of(study).to_store()
        self.do("resume", saved=None, shared=False)

    def do(self, gesture, **arguments):
        self.stored, reply = respond({"n": 0, "gesture": {"do": gesture, **arguments}}, self.stored)
        assert "a bug" not in str(reply)
        return reply

    @property
    def study(self):
        return parsed(self.stored["study"])


def test_gestures_made_on_an_outdated_screen_find_their_items():
    visitor = Visitor(reachlab.load("example"))
    (first, _), (_, wrist, rest, arm, *_), _ = visitor.stored["ids"]
    visitor.do("remove_items", item=wrist)
    visitor.do("drop_item", item=arm, group=first)
    visitor.do("flip_item", item=arm)
    visitor.do("remove_items", item=rest)
    lanes = [[item_label(item, group.paradigm) for item in group.sequence] for group in visitor.study.groups[:2]]
    assert lanes == [["wrist +30°", "arm +30°"], ["day break", "wrist +30°"]]
    assert visitor.do("flip_item", item=wrist)["problem"] == "that has just been removed"


def test_only_what_changed_is_sent_and_looking_around_is_no_undo():
    visitor = Visitor(reachlab.load("example"))
    assert visitor.do("refresh")["regions"] == {}
    looked = visitor.do("set_cursor", value=40)
    assert (list(looked["regions"]), looked["undoable"]) == (["cursor"], False)
    assert visitor.do("toggle_pin")["undoable"]


@pytest.mark.parametrize("page", ["workbench", "reach", "papers", "explore", "fit", "plan"])
@pytest.mark.parametrize("study", [reachlab.Study(), reachlab.load("empty"), reachlab.load("vetter-wolpert-2000")])
def test_every_page_draws_a_study_without_steps(page, study):
    visitor = Visitor(study)
    visitor.stored["drawn"] = {}
    regions = visitor.do("show_page", page=page)["regions"]
    assert regions.keys() >= {"page", *page_named(page).regions}
    assert visitor.study.view.page == page


def test_a_moved_prior_slider_takes_over_from_the_history():
    visitor = Visitor(reachlab.load("example"))
    visitor.do("use_parameter_set", model="kalman", value="generic")
    visitor.do("set_parameter", model="kalman", name="prior_wrist", value="3,5")
    values = visitor.study.models[0].parameters
    assert (values["history"], values["prior_wrist"], round(values["prior_upper_arm"], 3)) == (None, 3.5, 2.627)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "elsewhere.invalid"},
    ],
)
def test_other_web_pages_are_refused(headers):
    client = create_app().server.test_client()
    calls = [("POST", "/_dash-update-component"), ("PUT", "/files/key"), ("GET", "/_dash-layout")]
    assert {client.open(path, method=method, headers=headers).status_code for method, path in calls} <= {400, 403}
    own = client.get("/_dash-layout", headers={"Sec-Fetch-Site": "same-origin", "Origin": "http://localhost"})
    assert own.status_code == 200
    assert "frame-ancestors 'none'" in own.headers["Content-Security-Policy"]


@pytest.mark.parametrize("name", [name for name, each in PRESETS.items() if each.build().view.page == "workbench"])
def test_every_preset_with_lanes_of_its_own_asks_a_question(name):
    question, task = story_of(study := reachlab.load(name))
    assert task.endswith(".") and (question.endswith("?") or study.scenes)


def test_an_empty_lane_gives_no_warning_with_its_first_block_and_an_edit_ends_its_question():
    page = Page(reachlab.load("empty")).click("palette-wrist")
    assert page.caution is None and story_of(page.study)[0] == ""


def test_versions_of_a_study_have_facts_that_tell_them_apart():
    first = reachlab.load("first")
    second = put(put(first, ["models", 0, "parameters", "noise"], 2), ["groups", 0, "sequence", 0, "steps"], 9)
    assert set(facts_of(second)) - set(facts_of(first)) == {
        "Kalman learner, noise 2",
        "Wrist reversed: wrist +30° × 9 · wrist −30° × 33 · day break · wrist +30° × 33",
    }
