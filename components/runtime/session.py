"""One tab's state. The browser holds it and sends it with each gesture; the server keeps none of it."""

import secrets
from dataclasses import dataclass, field, fields, replace
from functools import lru_cache
from typing import Any, Self, TypeVar

from reachlab.components.runtime.ids import Ids, carried, fresh_ids
from reachlab.components.runtime.states import OF_WORK, KeptByScenes, Owner, PageState, States, Upload, with_entry
from reachlab.models.errors import Place
from reachlab.models.study.edits.places import changed, put
from reachlab.models.study.edits.scenes import scenes_on_screen
from reachlab.models.study.study import Study

_SET_ASIDE = ("ids", "work", "edited", "origin", "states", "scene", "last_edit")
Kind = TypeVar("Kind", bound=PageState)


def new_key() -> str:
    return secrets.token_hex(16)


@dataclass(frozen=True)
class Session:
    study: Study
    ids: Ids
    tab: str = field(default_factory=new_key)
    work: str = field(default_factory=new_key)
    """Names the autosave. Opening another study starts another, so that none is overwritten."""
    edited: bool = False
    """Whether there is anything here that was not simply opened."""
    last_edit: str | None = None
    """The latest change to the experiment on screen, in words. It is empty if there was none, and None if unknown."""
    origin: str = ""
    """The preset or file that the study was opened from, which stands in for a name."""
    selection: list[str] = field(default_factory=list)
    states: States = field(default_factory=dict)
    """What the pages keep outside the study. Use `state` and `with_state`."""
    dialog: str | None = None
    presenting: bool = False
    scene: int | None = None
    own: dict[str, Any] | None = None
    """In a talk, the speaker's own work, set aside while something else is on screen."""
    drawn: dict[str, int] = field(default_factory=dict)
    """A checksum of what each region shows."""
    effects: dict[str, Any] = field(default_factory=dict)
    """What the browser is to do once: show a notice, download, copy."""

    @classmethod
    def of(cls, study: Study) -> Self:
        return cls(study, fresh_ids(study))

    @classmethod
    def from_store(cls, stored: dict[str, Any]) -> Self:
        known = {f.name: stored[f.name] for f in fields(cls) if f.name in stored}
        return cls(parsed(known.pop("study")), **known)

    def to_store(self) -> dict[str, Any]:
        stored = {f.name: getattr(self, f.name) for f in fields(self) if f.name != "effects"}
        return stored | {"study": _dumped(self.study)}

    def with_study(self, study: Study) -> Self:
        ids = carried(self.ids, self.study, study)
        present = {each for row in ids for each in row} if self.selection else set()
        return replace(self, study=study, ids=ids, selection=[each for each in self.selection if each in present])

    def put(self, place: Place, value: Any) -> Self:
        return self.with_study(put(self.study, place, value))

    def with_view(self, **fields: Any) -> Self:
        return self.put(["view"], changed(self.study.view, **fields))

    def state(self, kind: type[Kind]) -> Kind:
        return kind.read_from(self.states)

    def with_state(self, kind: type[PageState], /, **fields: Any) -> Self:
        """With these fields of the state changed, and checked."""
        return replace(self, states=changed(self.state(kind), **fields).added_to(self.states))

    def without_state(self, kind: type[PageState]) -> Self:
        """With the state back at its defaults."""
        return replace(self, states=with_entry(self.states, kind.stored_at, None))

    def without_states_of(self, owner: Owner) -> Self:
        return replace(self, states=with_entry(self.states, (owner,), None))

    @property
    def work_states(self) -> States:
        """The states that are part of the user's work."""
        return {owner: self.states[owner] for owner in OF_WORK if owner in self.states}

    @property
    def upload(self) -> Upload | None:
        """The data file that is open."""
        return upload if (upload := self.state(Upload)).key else None

    def replaced(self, study: Study, origin: str = "") -> Self:
        """A whole other study takes the screen. The last stays under File, and one undo away."""
        anew: dict[str, Any] = {"work": new_key(), "edited": False, "selection": [], "scene": None, "own": None}
        return replace(self, study=study, ids=fresh_ids(study), origin=origin, last_edit="", **anew).pruned()

    def pruned(self) -> Self:
        """Without the states of scenes that are gone, so that their data files can go too."""
        wanted = {scene.page_values for scene in self.study.scenes}
        kept = self.state(KeptByScenes).states
        return self.with_state(KeptByScenes, states={key: each for key, each in kept.items() if key in wanted})

    def opened(self, study: Study, origin: str = "") -> Self:
        """Another experiment takes the screen. The scenes stay, with the name of their talk, and a talk goes on."""
        if self.study.scenes:
            study = changed(study, scenes=self.study.scenes, name=self.study.name)
        if self.presenting:
            study = put(study, ("view", "dark"), self.study.view.dark)
            return replace(self.replaced(study, origin), own=self.own or self._set_aside(), scene=self.scene)
        if not self.study.scenes:
            return self.replaced(study, origin)
        # A talk stays one entry under File. What leaves the screen gets its own, unless a scene holds it.
        opened = replace(self.replaced(study, origin), work=self.work, edited=self.edited)
        return opened.with_effect(displaced=None if scenes_on_screen(self.study) else self.apart_from_talk())

    def apart_from_talk(self) -> Self:
        """What is on screen, as a piece of work of its own."""
        study, edited = changed(self.study, scenes=(), name=None), self.edited and self.last_edit != ""
        return replace(self, study=study, work=new_key(), edited=edited, scene=None, dialog=None).pruned()

    def as_copy_of(self, own: Self) -> Self:
        """As a piece of work of its own, for the rest of a talk. The speaker's is set aside."""
        return replace(self, own=own._set_aside(), work=new_key())

    def with_own_work(self) -> Self:
        """With the work that a talk has set aside back on screen."""
        if not self.own:
            return self
        study = parsed(self.own["study"])
        study = changed(study, scenes=self.study.scenes, view=changed(study.view, dark=self.study.view.dark))
        own = {key: value for key, value in self.own.items() if key in _SET_ASIDE}
        return replace(self, study=study, own=None, selection=[], **own)

    def _set_aside(self) -> dict[str, Any]:
        """Without the scenes, which a talk does not change, and which would travel twice with every gesture."""
        study = changed(self.study, scenes=()).model_dump_json()
        return {key: getattr(self, key) for key in _SET_ASIDE} | {"study": study}

    def with_effect(self, **effects: Any) -> Self:
        return replace(self, effects=self.effects | effects)

    def with_notice(self, text: str) -> Self:
        return self.with_effect(notice=text)

    def removed(self, what: str) -> Self:
        """Says that `what` was removed, with an Undo button. Every gesture that removes something ends with this."""
        return self.with_effect(notice=f"Removed {what}.", offer_undo=True)


@lru_cache(maxsize=8)
def _study_of(text: str) -> list[Study]:
    """Holds the study that this text stands for, once that is known."""
    return []


def _dumped(study: Study) -> str:
    """Remembers the study, so that the next gesture need not parse its tables again.

    Ids follow objects, so a study that has one object in two places is left to be parsed afresh.
    """
    text, items = study.model_dump_json(), [id(item) for group in study.groups for item in group.sequence]
    if len(set(items)) == len(items):
        _study_of(text)[:] = [study]
    return text


def parsed(text: str) -> Study:
    """A study as this version stored it. One from an earlier visit goes through `files.read`."""
    if not (known := _study_of(text)):
        known.append(Study.model_validate_json(text))
    return known[0]
