"""The pages' typed states: what undo and scenes keep of them, and the sessions that released versions autosaved."""

import json
from importlib import import_module

import pytest

import reachlab
from pages import Page
from reachlab.components.chrome.schedule_choices import ScheduleOptions
from reachlab.components.chrome.site import page_named
from reachlab.components.pages.fit.state import analysis_of, in_view
from reachlab.components.pages.plan.design import DesignSettings
from reachlab.components.pages.plan.state import Pilot, PlanInView
from reachlab.components.runtime.drafts import draft_of
from reachlab.components.runtime.page import TITLES
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.states import EXAMPLE, KeptByScenes, PageState, Upload
from support import ROOT

SESSION = Session.of(reachlab.Study())


def declared():
    import_module("reachlab.app")
    assert all(map(page_named, TITLES))
    return PageState.__subclasses__()


def released(name):
    return json.loads((ROOT / f"tests/format-1/{name}-session.json").read_text(encoding="utf-8"))


def opened(saved, how="resume"):
    page = Page(reachlab.Study())
    page.send({"do": how, "saved": saved} | ({"shared": False} if how == "resume" else {"work": "taken up"}))
    assert "problem" not in page.reply
    return page


def held(page):
    return Session.from_store(page.stored)


def test_no_two_states_are_stored_in_one_place():
    places = [kind.stored_at for kind in declared()]
    assert len(set(places)) == len(places) > 15


def test_a_state_is_checked_and_takes_no_room_at_its_defaults():
    paused = SESSION.with_state(PlanInView, paused=True)
    assert paused.state(PlanInView).paused and not paused.work_states
    assert paused.with_state(PlanInView, paused=False).states == paused.without_state(PlanInView).states == {}
    with pytest.raises(reachlab.InputError):
        SESSION.with_state(PlanInView, tab="elsewhere")


def test_undo_brings_back_the_states_of_the_work_and_leaves_those_of_the_tab():
    page = Page(reachlab.Study())
    step = {key: page.stored[key] for key in ("study", "ids", "work", "states")}
    assert page.send({"do": "plan_from_data", "value": False}).reply["undoable"]
    assert not page.send({"do": "pause_plan", "value": True}).reply["undoable"]
    session = held(page.send({"do": "restore", **step}))
    assert (session.state(Pilot).unused, session.state(PlanInView).paused) == (False, True)


@pytest.mark.parametrize("name", ["first-release", "every-page"])
def test_all_that_a_released_session_held_becomes_a_state_that_is_declared(name):
    session, kinds = held(opened(released(name))), {kind.stored_at: kind for kind in declared()}
    for states in (session.states, *session.state(KeptByScenes).states.values()):
        places = [(owner, page, key) for owner in states for page in states[owner] for key in states[owner][page]]
        assert places and all(kinds[place].read_from(states) != kinds[place]() for place in places)


@pytest.mark.slow
@pytest.mark.parametrize("how", ["resume", "open_autosave"])
def test_a_released_session_with_every_page_in_use_opens_whole(how):
    session = held(opened(released("every-page"), how))
    assert (session.upload.key, session.upload.overlaid) == (EXAMPLE, True)
    analysis, design = analysis_of(session), session.state(DesignSettings)
    assert (analysis.reading.beyond, analysis.reading.cycle) == (70, 4)
    assert analysis.fit.labels == ["two_rate", "single_rate"] and "mine" in [each.name for each in analysis.windows]
    assert (in_view(session).view, in_view(session).window) == ("participants", "mine")
    assert session.state(PlanInView) == PlanInView(tab="design", paused=True, recovery="two_rate")
    assert session.state(Pilot).unused and design.limits.steps == 60 and design.found and design.readjusted
    assert session.study.view.papers.fitted.name == "two_rate"
    assert draft_of(session, session.study.models[-1]).text == "prediction = x +"
    assert session.state(ScheduleOptions) == ScheduleOptions(participants=6, counterbalance=False)


@pytest.mark.slow
def test_its_scenes_show_the_data_and_the_settings_that_each_kept():
    page = opened(released("every-page")).send({"do": "toggle_presenting"})
    scenes = [held(page.send({"do": "show_scene", "index": index})) for index in range(5)]
    assert [each.study.view.page for each in scenes] == ["fit", "fit", "workbench", "plan", "explore"]
    of_data = [(in_view(each).view, analysis_of(each).reading.cycle, each.state(Upload).overlaid) for each in scenes]
    assert of_data[:3] == [("windows", None, False), ("participants", 4, False), ("participants", 4, True)]
    design = DesignSettings.of(scenes[3])
    assert design.limits.steps == 40 and design.found and not design.readjusted


@pytest.mark.slow
def test_a_session_of_the_first_release_opens_whole():
    session = held(opened(released("first-release")))
    fit = analysis_of(session).fit
    assert (session.study.view.page, session.study.view.plan.repeats, len(session.study.scenes)) == ("plan", 3, 2)
    assert (fit.labels, fit.parameters["single_rate"]) == (["two_rate", "single_rate"], {"retention": 0.9})
    assert (session.upload.key, in_view(session).focus) == (EXAMPLE, "single_rate")


def test_a_step_of_a_released_history_can_be_taken():
    saved = released("first-release") | {"study": SESSION.to_store()["study"], "ids": []}
    saved["private"]["fit-choices"]["mode"] = "data"
    step = {key: saved[key] for key in ("study", "ids", "work", "edited", "private", "scene")}
    assert held(Page(reachlab.Study()).send({"do": "restore", **step})).upload.key == EXAMPLE
