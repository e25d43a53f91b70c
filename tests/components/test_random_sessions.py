"""Random use of whatever controls the workbench draws, held to the invariants of every gesture."""

import json
import random
from collections import defaultdict

import pytest
from invariants import checking

from reachlab import Block, Group, Model, Repeat, Rest, Study, Table
from reachlab.components.chrome.respond import respond
from reachlab.components.runtime.session import Session, parsed

pytestmark = pytest.mark.filterwarnings("ignore::reachlab.RunawayWarning")

REGIONS = ("lanes", "inspector", "learner", "tools", "remark")
SLOW = ("coin", "start_match")


def parts_of(node):
    if isinstance(node, dict):
        yield node
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from parts_of(child)


class User:
    def __init__(self, seed):
        arm = Block(effector="arm", rotation=30, steps=6)
        table = Table(effector="arm", rotation=[1, 2, 3], feedback=["full", "clamp", "none"], clamp=4)
        lane = (arm, Rest(), Repeat(times=2, sequence=(arm, table)))
        typed = Model(name="equations", equations="prediction = x\nx <- A*x + B*error")
        groups = (Group(name="A", sequence=lane), Group(name="B", sequence=(table, arm)))
        study = Study(groups=groups, models=[(Model(name="kalman"), typed), (typed, Model(name="pea"))][seed % 2])
        self.stored = Session.of(parsed(study.model_dump_json())).to_store()
        self.chance, self.regions, self.typed, self.faults, self.made = random.Random(seed), {}, set(), [], set()
        self.respond = checking(respond, self.typed, self.faults)
        self.send({"do": "refresh"})

    def send(self, gesture):
        self.stored, reply = self.respond({"n": 0, "gesture": gesture}, self.stored)
        self.regions |= {name: json.loads(text) for name, text in reply["regions"].items() if name in REGIONS}
        self.made.add(gesture["do"])

    def text(self, kind):
        text = (
            f"0.{self.chance.randrange(10**5, 10**6)}1"[:8] if kind == "number" else f"n{self.chance.getrandbits(40)}"
        )
        self.typed.add(text := text.rstrip("0"))
        return text

    def act(self):
        """Each kind of gesture is as likely as another, however many controls make it."""
        controls, kind = defaultdict(list), self.chance.choice(["arm", "wrist", "washout", "rest", "day"])
        controls["add_item"] = [("data-click", {"do": "add_item", "kind": kind}, {})]
        for part in parts_of(self.regions):
            for key in ("data-click", "data-change", "gesture") if not part.get("disabled") else ():
                gesture = part.get(key)
                gesture = json.loads(gesture) if isinstance(gesture, str) else gesture
                if gesture and part.get("type") != "range" and not any(word in str(gesture) for word in SLOW):
                    controls[gesture["do"]].append((key, gesture, part))
        kinds = sorted(controls)
        often = {"select_item": 3, "set_field": 4, "set_parameter": 3, "set_feedback": 3, "type_equations": 3}
        (kind,) = self.chance.choices(kinds, [often.get(kind, 0.3 if "group" in kind else 1) for kind in kinds])
        key, gesture, part = self.chance.choice(controls[kind])
        self.send(gesture | (self.where(gesture) if key == "data-click" else {"value": self.value(key, part)}))

    def where(self, gesture):
        return {"at": self.chance.uniform(0, 30)} if "at" in gesture else {}

    def value(self, key, part):
        if key == "gesture":
            text = part["value"]
            return self.chance.choice([f"{text} + C*cue", f"{text} + ", text[:-1], text.replace("B", "eta"), text[:-8]])
        if part.get("options"):
            return self.chance.choice(part["options"])[0]
        if part["type"] == "checkbox":
            return not part["value"]
        number = part["className"] == "number" or part.get("data-testid") in ("targets", "cell-flashes")
        return self.text("number" if number else "name") if self.chance.random() < 0.8 else "3"


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_a_gesture_changes_only_what_it_names_and_loses_nothing_typed(seed):
    user = User(seed)
    for _ in range(150):
        user.act()
    assert user.faults == []
    assert len(user.made) > 20
