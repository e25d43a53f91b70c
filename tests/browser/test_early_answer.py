"""A drop is answered while the block is still carried, and only the drop that is made counts."""

import threading

import pytest
from flask import request

import reachlab
from driving import DEADLINE_SECONDS, until
from reachlab.models.presets.preset import wrist

STUDY = reachlab.Study(groups=[reachlab.Group(name=name, sequence=(wrist(30, 20),)) for name in "AB"])


class Server:
    """It notes each gesture, and holds the early ones until `gate` is set."""

    def __init__(self):
        self.asked, self.gate = [], threading.Event()

    def __call__(self):
        if request.method == "POST" and (store := request.json["inputs"][0])["id"] != "frames-request":
            self.asked.append((store["id"], store["value"]["gesture"]["do"]))
            if store["id"] == "early-request":
                assert self.gate.wait(DEADLINE_SECONDS)


def effectors(tab):
    return [[block.effector for block in group.sequence] for group in tab.study.groups]


def carry(tab, server, lane):
    server.asked.clear()
    tab.mouse(tab.point("palette-arm"), "down", place := tab.point(tab.find(".track", lane), 0.9))
    until(lambda: server.asked)
    return place


@pytest.mark.parametrize("answered", ["before the release", "after it"])
def test_a_drop_takes_the_early_answer_and_later_gestures_build_on_it(start, answered):
    tab = start(STUDY, server := Server())
    if answered == "before the release":
        server.gate.set()
    carry(tab, server, 0)
    assert effectors(tab) == [["wrist"], ["wrist"]]
    tab.mouse("up")
    server.gate.set()
    assert effectors(tab.settle()) == [["wrist", "arm"], ["wrist"]]
    assert [store for store, _ in server.asked] == ["early-request"]
    assert effectors(tab.click("add-group")) == [["wrist", "arm"], ["wrist"], []]
    assert effectors(tab.click("undo").click("undo")) == [["wrist"], ["wrist"]]


def test_an_answer_about_another_place_is_not_used(start):
    tab = start(STUDY, server := Server())
    carry(tab, server, 0)
    tab.release(*tab.point(tab.find(".track", 1), 0.9)).settle()
    server.gate.set()
    assert effectors(tab.click("add-group")) == [["wrist"], ["wrist", "arm"], []]


def test_an_answer_is_not_used_once_the_study_has_changed(start):
    tab = start(STUDY, server := Server())
    server.gate.set()
    place = carry(tab, server, 0)
    tab.js("reachlab.send({do: 'add_group'})")
    tab.settle().mouse(place, "up").settle()
    assert effectors(tab) == [["wrist", "arm"], ["wrist"], []]
