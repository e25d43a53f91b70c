"""What the user can do on the Design tab, and what the session keeps of it."""

import zlib
from typing import Any, NamedTuple, Self

from pydantic import Field

from reachlab.components.runtime import jobs
from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.session import Session, new_key
from reachlab.components.runtime.states import State
from reachlab.models.errors import InputError
from reachlab.models.explore.api import offered_models, planned_models
from reachlab.models.paradigms import ROTATION, AnyParadigm
from reachlab.models.plan.design.limits import Limits
from reachlab.models.plan.design.results import Design
from reachlab.models.study.edits.places import changed
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study

SEARCH = "plan-design-search"
"""The job's slot."""


class SearchUnderWay(State, name="search under way", belongs_to="tab", page="plan"):
    run: str | None = None
    """A key for each press of Search, until that search ends."""
    problem: str | None = None
    """Why the last one found nothing."""
    failed_on: int | None = None
    """The checksum of what that one was asked."""


class Designing(State, name="search", belongs_to="study", page="plan"):
    """The tab's settings and its last result. Undo and the autosave cover both."""

    learners: tuple[str, ...] = ()
    group: str | None = None
    """The lane to improve on. None is the selected one."""
    limits: Limits = Field(default_factory=Limits)
    marking: bool = False
    """Whether only the blocks in `limits.change` may change."""
    found: Design | None = None
    readjusted: bool = False
    """Whether a setting has changed since that was found."""
    made_on: int | None = None
    """The checksum of the lane to which the marks and the length belong."""
    paradigm: AnyParadigm = ROTATION
    """That of the limits."""

    @classmethod
    def of(cls, session: Session) -> Self:
        """Without whatever was chosen or found for a lane or a paradigm that the study no longer has."""
        kept, study = session.state(cls), session.study
        if kept.paradigm != study.paradigm:
            return cls(paradigm=study.paradigm)
        if kept.found and all(group.sequence != kept.found.before.group.sequence for group in study.groups):
            kept = kept.model_copy(update={"found": None})
        if kept.made_on not in (None, _checksum(kept.lane(study))):
            kept = kept.model_copy(update={"marking": False, "limits": changed(kept.limits, change=(), steps=None)})
        return kept

    def lane(self, study: Study) -> Group | None:
        return next((group for group in study.groups if group.name == self.group), study.selected_group)

    def pair(self, study: Study) -> tuple[Model, Model]:
        """The chosen learners, or else those of the first tab, made up to two with the usual rivals."""
        offered = choosable(study)
        if len(self.learners) == 2 and all(label in offered for label in self.learners):
            return offered[self.learners[0]], offered[self.learners[1]]
        own = [model.label for model in planned_models(study, study.view.plan)]
        rivals = ["single_rate", "two_rate"] if "two_rate" in own else ["two_rate", "single_rate"]
        first, second, *_ = (each for each in dict.fromkeys([*own, *rivals, *offered]) if each in offered)
        return offered[first], offered[second]

    @property
    def asked(self) -> Limits:
        """The limits that apply."""
        return changed(self.limits, steps=None) if self.marking else changed(self.limits, change=())


def _checksum(lane: Group | None) -> int:
    return zlib.crc32(lane.model_dump_json(include={"sequence"}).encode()) if lane else 0


class Searched(NamedTuple):
    """All that decides the result of a search."""

    pair: tuple[Model, Model]
    lane: Group | None
    limits: Limits
    seed: int
    trials_per_step: int

    @classmethod
    def of(cls, session: Session) -> Self:
        study, designing = session.study, Designing.of(session)
        return cls(designing.pair(study), designing.lane(study), designing.asked, study.seed, study.trials_per_step)

    @property
    def checksum(self) -> int:
        return zlib.crc32(repr(self).encode())


def problem_of(session: Session) -> str | None:
    """Why the last search found nothing, for as long as the question is the same."""
    last = session.state(SearchUnderWay)
    return last.problem if last.problem and last.failed_on == Searched.of(session).checksum else None


def choosable(study: Study) -> dict[str, Model]:
    return {label: model for label, model in offered_models(study).items() if not model.learner.samples}


def _with(session: Session, **fields: Any) -> Session:
    kept = changed(Designing.of(session), readjusted="found" not in fields, **fields)
    kept = changed(kept, made_on=_checksum(kept.lane(session.study)))
    return stop_design(session).with_state(Designing, **vars(kept))


@gesture
def choose_design_lane(session: Session, value: str) -> Session:
    return _with(session, group=value, limits=changed(Designing.of(session).limits, change=(), steps=None))


@gesture
def choose_design_learner(session: Session, index: int, value: str) -> Session:
    """Choosing the other one swaps the two."""
    labels = [model.label for model in Designing.of(session).pair(session.study)]
    if value == labels[1 - index]:
        labels.reverse()
    labels[index] = value
    return _with(session, learners=labels)


@gesture
def set_design_limit(session: Session, key: str, value: Any) -> Session:
    """An empty box takes the usual value."""
    limits = changed(Designing.of(session).limits, **{key: value or None})
    limits.largest_in(session.study.paradigm)  # refuses a size that the paradigm does not have
    return _with(session, limits=limits)


@gesture
def toggle_design_limit(session: Session, key: str, member: Any, value: bool) -> Session:
    """Allow a kind of block or mark a block, or take that back."""
    limits = Designing.of(session).limits
    members = limits.allowed_in(session.study.paradigm) if key == "allow" else limits.change
    others = [each for each in members if each != member]
    return _with(session, limits=changed(limits, **{key: [*others, member] if value else others}))


@gesture
def set_design_marking(session: Session, value: bool) -> Session:
    return _with(session, marking=value)


@gesture
def start_design(session: Session) -> Session:
    if Designing.of(session).marking and not Searched.of(session).limits.change:
        raise InputError("tick the blocks that may change first")
    return stop_design(session).with_state(SearchUnderWay, run=new_key())


@gesture
def stop_design(session: Session) -> Session:
    jobs.cancel(session.tab, SEARCH)
    return session.without_state(SearchUnderWay)


@gesture
def finish_design(session: Session) -> Session:
    job = jobs.find(session.tab, SEARCH)
    if not (job and job.done) or job.cancelled:
        return session
    if job.error:
        return stop_design(session).with_state(
            SearchUnderWay, problem=job.error, failed_on=Searched.of(session).checksum
        )
    return _with(session, found=job.result)


@gesture
def use_design(session: Session) -> Session:
    if not (found := Designing.of(session).found):
        raise InputError("search for a design first")
    study = found.added_to(session.study)
    told = f"Added “{study.groups[0].name}”. The other lanes and learners are hidden."
    return session.with_study(study).with_view(page="workbench").with_effect(notice=told, offer_undo=True)
