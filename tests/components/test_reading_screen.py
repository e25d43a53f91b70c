"""The reading on the page, driven by the controls that it draws: every awkward file, and the public data."""

import json
from pathlib import Path

import numpy as np

import reachlab
from reachlab.components.chrome.respond import respond
from reachlab.components.pages.fit.looking import required
from reachlab.components.runtime import file_store
from reachlab.components.runtime.session import Session, new_key
from support import until


class FitPage:
    """The page as a browser holds it. No learner is ticked, so nothing waits for a fit."""

    def __init__(self, *paths):
        self.stored, self.regions = Session.of(reachlab.Study()).to_store(), {}
        self.stored["private"] = {"fit-analysis": {"fit": {"models": []}}}
        files = [
            (each.relative_to(path.parent).as_posix(), each.read_bytes())
            for path in map(Path, paths)
            for each in (sorted(path.rglob("*")) if path.is_dir() else [path])
            if each.is_file()
        ]
        listed = json.dumps([[name, len(content)] for name, content in files])
        packed = b"".join([f"reachlab files\n{listed}\n".encode(), *(content for _, content in files)])
        file_store.keep(key := new_key(), packed if len(files) > 1 else files[0][1])
        self.send({"do": "open_file", "key": key, "name": Path(paths[0]).name})

    def send(self, gesture):
        def answered(gesture):
            self.stored, reply = respond({"n": 0, "gesture": gesture}, self.stored)
            assert "problem" not in reply and "a bug" not in str(reply["regions"]), reply.get("problem")
            self.regions |= {name: json.loads(text) for name, text in reply["regions"].items()}
            return not reply["again"]

        return (answered(gesture) or until(lambda: answered({"do": "refresh"}))) and self

    def all(self, name, within=None):
        """The props of each element with this test id."""
        part = self.regions if within is None else within
        inner = part.values() if isinstance(part, dict) else part if isinstance(part, list) else ()
        found = [each for child in inner if child is not None for each in self.all(name, child)]
        return [part, *found] if isinstance(part, dict) and part.get("data-testid") == name else found

    def click(self, name, text=""):
        control = next(each for each in self.all(name) if text in str(each["children"]))
        assert not control.get("disabled")
        return self.send(json.loads(control["data-click"]))

    def set(self, name, value, column=None, index=0):
        within = column and next(each for each in self.all("column") if each["aria-label"] == column)
        control = self.all(name, within)[index]
        assert "options" not in control or value in dict(control["options"])
        return self.send(json.loads(control["data-change"]) | {"value": value})

    @property
    def data(self):
        return required(Session.from_store(self.stored)).data

    def mean(self, first, last, measure="hand"):
        """Over participants, of each one's mean."""
        own = [getattr(each, measure)[:, first - 1 : last] for each in self.data.recordings]
        return float(np.nanmean(np.nanmean(np.vstack(own), axis=1)))
