"""A closed data file leaves the server, with all that was made from it, and a closed tab's work stops.

These tests search the whole of the process's memory, so they also fail for a new cache that holds on to data.
"""

import gc
import io
import threading
import time
from functools import lru_cache
from itertools import filterfalse

import numpy as np
import pandas as pd
import pytest

import reachlab
from reachlab.app import create_app
from reachlab.components.chrome.respond import respond
from reachlab.components.runtime import file_store, jobs
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session, new_key
from support import until


class SimulatedFile:
    """A file with names and hand angles that nothing else in the process has. It keeps neither in one piece."""

    def __init__(self):
        self.key, self._halves = new_key(), (new_key()[:6], new_key()[:6])
        self._angle = -7 - int(self._halves[0], 16) / 2**24

    def content(self):
        table = reachlab.cohort(reachlab.load("rebound"), model="two_rate", participants=6)
        table["subject"] = "".join(self._halves) + table["subject"]
        table.loc[table["trial"] == 40, "hand_angle"] = self._angle
        return table.to_csv(index=False).encode()

    def traces(self):
        """The types of all the objects in memory that hold a participant's name or that hand angle."""
        name, found = "".join(self._halves), set()
        marks, parts = {str: name, bytes: name.encode()}, gc.get_referents(*gc.get_objects())
        while level := list(filterfalse(gc.is_tracked, parts)):  # the tracked ones have given their parts
            parts = gc.get_referents(*level)
            for kind, mark in marks.items():
                found.update(kind for each in level if type(each) is kind and mark in each and each is not mark)
            for each in [each for each in level if type(each) is np.ndarray]:
                if each.dtype == object:
                    parts += each.ravel().tolist()
                elif each.dtype == float and (abs(abs(each) + self._angle) < 1e-13).any():
                    found.add(np.ndarray)
        return found

    def goes(self):
        """The search holds every object while it runs, so it waits for the server's own collection to end."""
        until(lambda: not file_store.holds([self.key]))
        until(lambda: not any(self.key in job.uploads for job in list(jobs.SLOTS.held.values())))
        with jobs.SLOTS.lock:  # under which the collection is started
            pass
        until(lambda: not any(thread.name == "collector" for thread in threading.enumerate()))
        assert not self.traces()


class Visitor:
    """It sends a file when the server asks for it, as the browser does, and keeps no reply."""

    def __init__(self, file):
        self.file, self.stored = file, Session.of(reachlab.load("rebound")).to_store()

    def do(self, gesture, **arguments):
        """Makes the gesture, and waits for all the work that the page then shows."""
        self._next = {"do": gesture, **arguments}
        until(self._settled)
        return self

    def _settled(self):
        self.stored, reply = respond({"n": 0, "gesture": self._next}, self.stored)
        if "missing" in reply:
            file_store.keep(self.file.key, self.file.content())
            return False
        assert "problem" not in reply and "a bug" not in str(reply), reply.get("problem")
        self._next = {"do": "refresh"}
        return not reply["again"]

    def open(self):
        return self.do("open_file", key=self.file.key, name="simulated.csv")


@pytest.fixture
def file():
    """Nothing collects garbage meanwhile unless the server does, as when it is idle."""
    gc.disable()
    yield SimulatedFile()
    gc.enable()


@pytest.mark.slow
def test_the_search_finds_what_a_cache_holds(file):
    cached = lru_cache(lambda: reachlab.read_data(pd.read_csv(io.BytesIO(file.content()))).recordings)
    cached()
    gc.collect()
    assert file.traces() >= {str, np.ndarray}
    cached.cache_clear()
    gc.collect()
    assert not file.traces()


@pytest.mark.slow
def test_closed_data_goes_with_all_that_every_page_has_made_from_it(file):
    visitor = Visitor(file).open()
    for view in ("participants", "windows", "means"):
        visitor.do("look_at", name="view", value=view)
        visitor.do("show_dialog", name="Export").do("show_dialog", name=None)
    visitor.do("save_result", which="data-csv")
    visitor.do("use_in_workbench").do("ask_question", value="window")
    learner = Session.from_store(visitor.stored).study.selected_model.learner
    effect = {"kind": "ratio", "size": 0.9, "parameter": learner.parameters[0].name}
    visitor.do("set_plan", name="effect", value=effect)  # which takes both the pilot's windows and its fit
    visitor.do("set_value", place=["view", "page"], value="plan")
    assert file.traces() == {str, bytes, np.ndarray}
    visitor.do("close_data")
    file.goes()


@pytest.mark.slow
@pytest.mark.parametrize("how", ["replaced", "deleted by the browser", "expired"])
def test_data_goes_in_each_way_that_it_can_end(file, how, monkeypatch):
    visitor = Visitor(file).open()
    assert file.traces()
    if how == "replaced":
        visitor.do("open_example_data")
    elif how == "expired":
        monkeypatch.setattr(file_store, "_LIFE_SECONDS", 0.01)
        file_store._start_expiring.__wrapped__()  # the usual thread sleeps for a minute
    else:
        create_app().server.test_client().delete(f"/files/{file.key}")
    file.goes()


@pytest.mark.slow
def test_data_stays_while_another_tab_or_a_scene_has_it_and_comes_back_with_undo(file):
    first, second = Visitor(file).open(), Visitor(file).open()
    opened = first.stored
    first.do("close_data")
    second.do("keep_scene").do("close_data")
    assert file_store.holds([file.key])
    second.do("restore", **{key: first.stored[key] for key in ("study", "ids", "work", "states")})
    file.goes()
    first.stored = opened
    first.do("refresh")
    assert file.traces()


def test_a_collection_breaks_no_tuple_that_another_thread_is_building(monkeypatch):
    monkeypatch.setattr(jobs, "_UNWINDING_SECONDS", 0)
    collector = threading.Thread(target=jobs._collect_garbage, args=[[]])

    def numbers():
        time.sleep(1e-4)
        yield from range(50)  # a tuple of unknown length begins shorter, and is resized

    collector.start()
    while collector.is_alive():
        assert len(tuple(numbers())) == 50


def test_a_closed_tabs_work_stops_and_a_reloaded_ones_goes_on(monkeypatch):
    monkeypatch.setattr(jobs, "_RELOADING_SECONDS", 0)
    client, end = create_app().server.test_client(), threading.Event()
    closed, reloaded, elsewhere = (Screen(Session.of(reachlab.load("empty"))) for _ in range(3))

    def work(job):
        while not end.wait(0.01):
            job.report(0)

    started = [jobs.watch(screen, "endless", None, work, patience=0) for screen in (closed, reloaded, elsewhere)]
    for job, ago in zip(started, (60, -600, 60), strict=True):  # when its tab last asked for it
        job.watched = time.monotonic() - ago
    for screen in (reloaded, closed):
        assert client.post(f"/left/{screen.session.tab}").status_code == 204
    until(lambda: started[0].done)
    assert [job.cancelled for job in started] == [True, False, False]
    end.set()
