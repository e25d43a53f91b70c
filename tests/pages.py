"""The page without a browser: gestures go in, and its regions come out."""

import json

from reachlab.components.chrome.respond import respond
from reachlab.components.runtime.session import Session, parsed
from support import until


def elements(part):
    """The props of everything in a region."""
    if isinstance(part, dict):
        yield part
    for child in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
        yield from elements(child)


class Page:
    def __init__(self, study):
        self.stored, self.regions = Session.of(study).to_store(), {}
        self.send({"do": "refresh"})

    def send(self, gesture):
        self.stored, self.reply = respond({"n": 1, "gesture": gesture}, self.stored)
        assert "a bug" not in str(self.reply)
        self.regions |= {name: json.loads(text) for name, text in self.reply["regions"].items()}
        self.study = parsed(self.stored["study"])
        return self

    def settled(self):
        until(lambda: not self.send({"do": "refresh"}).reply["again"])
        return self

    def find(self, name, key="data-testid"):
        return next((each for each in elements(self.regions) if key in each and name in (None, each[key])), None)

    def click(self, name):
        return self.send(json.loads(self.find(name)["data-click"]))

    def due(self):
        """Sends the gesture that the page makes by itself."""
        return self.send(json.loads(self.settled().find(None, "data-now")["data-now"]))

    @property
    def caution(self):
        return (self.find("caution") or {}).get("children")
