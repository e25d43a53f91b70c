"""Thirty visitors at once on one real server, one of them running COIN."""

import json
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import reachlab
from driving import served
from reachlab.components.runtime.session import Session, parsed
from support import DEADLINE_SECONDS, dash_call, until


class Visitor:
    def __init__(self, address):
        self.address, self.stored = address, Session.of(reachlab.load("example")).to_store()
        self.do("resume", saved=None, shared=False)

    def do(self, gesture, **arguments):
        call = dash_call({"do": gesture, **arguments}, self.stored)
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(f"{self.address}_dash-update-component", json.dumps(call).encode(), headers)
        with urllib.request.urlopen(request, timeout=DEADLINE_SECONDS) as answer:
            response = json.load(answer)["response"]
        self.stored, reply = response["session"]["data"], response["reply"]["data"]
        assert "problem" not in json.dumps(reply)
        return reply


@pytest.mark.slow
def test_thirty_visitors_keep_their_own_studies_and_memory_levels_off(compiled_coin):
    with served() as address, ThreadPoolExecutor(30) as pool:
        (server,) = [child for child in psutil.Process().children() if "serve" in child.cmdline()]
        visitors = list(pool.map(Visitor, [address] * 30))
        visitors[0].do("choose_learner", value="coin")

        def lesson(number, turn):
            visitor, rotation = visitors[number], number + turn / 100
            reply = visitor.do("set_field", item=visitor.stored["ids"][0][1], path=["rotation"], value=rotation)
            assert parsed(visitor.stored["study"]).groups[0].sequence[0].rotation == rotation
            traces = json.loads(reply["regions"]["plots"])[0]["props"]["figure"]["data"]
            assert next(t["y"][0] for t in traces if t["meta"]["group"] == "Group 1") == rotation

        memory = []
        for turn in range(1, 25):
            list(pool.map(lesson, range(30), [turn] * 30))
            if turn % 8 == 0:
                until(lambda: not visitors[0].do("refresh")["again"])
                until(lambda: not server.children())  # a learner that is being compiled would add its code later
                memory.append(server.memory_info().rss)
    assert len({visitor.stored["tab"] for visitor in visitors}) == 30
    assert memory[2] < 1.05 * memory[1]
