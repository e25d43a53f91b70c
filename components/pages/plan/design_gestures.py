"""What the user can do on the Design tab, and what the session keeps of it."""

import zlib
from typing import Any, NamedTuple, Self

from pydantic import Field

from reachlab.components.runtime import jobs
from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.session import Session, new_key
from reachlab.models.analysis.design.limits import Limits
from reachlab.models.analysis.design.results import Design
from reachlab.models.errors import InputError
from reachlab.models.explore.selection import offered_models, planned_models
from reachlab.models.fields import Frozen
from reachlab.models.study.edits.places import changed
from reachlab.models.study.experiment import Model
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study

SEARCH = "plan-design-search"
"""The job's slot, and the key in `session.looking` of the search that is under way."""
_KEY, _PROBLEM = "plan-design", "plan-design-problem"


class Designing(Frozen):
    """The tab's settings and its last result. Undo and the autosave cover both."""

    learners: tuple[str, ...] = ()
    limits: Limits = Field(default_factory=Limits)
    marking: bool = False
    """Whether only the blocks in `limits.change` may change."""
    found: Design | None = None
    readjusted: bool = False
    """Whether a setting has changed since that was found."""

    @classmethod
    def of(cls, session: Session) -> Self:
        return cls.model_validate(session.private.get(_KEY, {}))

    def pair(self, study: Study) -> tuple[Model, Model]:
        """The chosen learners, or else those of the first tab, made up to two with the usual rivals."""
        offered = choosable(study)
        if len(self.learners) == 2 and all(label in offered for label in self.learners):
            return offered[self.learners[0]], offered[self.learners[1]]
        own = [model.label for model in planned_models(study)]
        rivals = ["single_rate", "two_rate"] if "two_rate" in own else ["two_rate", "single_rate"]
        first, second, *_ = (each for each in dict.fromkeys([*own, *rivals, *offered]) if each in offered)
        return offered[first], offered[second]

    def asked(self, lane: Group) -> Limits:
        """The limits that apply. Marks past the end of the lane were made on another."""
        if not self.marking:
            return changed(self.limits, change=())
        count = sum(1 for item in lane.sequence if item.steps)
        return changed(self.limits, steps=None, change=[number for number in self.limits.change if number <= count])


class Question(NamedTuple):
    """All that decides the result of a search."""

    pair: tuple[Model, Model]
    lane: Group | None
    limits: Limits
    seed: int
    trials_per_step: int

    @classmethod
    def of(cls, session: Session) -> Self:
        study, designing = session.study, Designing.of(session)
        lane = study.selected_group
        limits = designing.asked(lane) if lane else designing.limits
        return cls(designing.pair(study), lane, limits, study.seed, study.trials_per_step)

    @property
    def checksum(self) -> int:
        return zlib.crc32(repr(self).encode())


def problem_of(session: Session) -> str | None:
    """Why the last search found nothing, for as long as the question is the same."""
    checksum, problem = session.looking.get(_PROBLEM) or (None, None)
    return problem if problem and checksum == Question.of(session).checksum else None


def choosable(study: Study) -> dict[str, Model]:
    return {label: model for label, model in offered_models(study).items() if not model.learner.samples}


def _with(session: Session, **fields: Any) -> Session:
    kept = changed(Designing.of(session), readjusted="found" not in fields, **fields).model_dump(mode="json")
    return stop_design(session).with_private(_KEY, kept)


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
    return _with(session, limits=changed(Designing.of(session).limits, **{key: value or getattr(Limits(), key)}))


@gesture
def toggle_design_limit(session: Session, key: str, member: Any, value: bool) -> Session:
    """Allow a kind of block or mark a block, or take that back."""
    limits = Designing.of(session).limits
    others = [each for each in getattr(limits, key) if each != member]
    return _with(session, limits=changed(limits, **{key: [*others, member] if value else others}))


@gesture
def set_design_marking(session: Session, value: bool) -> Session:
    return _with(session, marking=value)


@gesture
def start_design(session: Session) -> Session:
    if Designing.of(session).marking and not Question.of(session).limits.change:
        raise InputError("tick the blocks that may change first")
    return stop_design(session).with_looking(SEARCH, new_key())


@gesture
def stop_design(session: Session) -> Session:
    jobs.cancel(session.tab, SEARCH)
    return session.with_looking(SEARCH, None).with_looking(_PROBLEM, None)


@gesture
def finish_design(session: Session) -> Session:
    job = jobs.find(session.tab, SEARCH)
    if not (job and job.done) or job.cancelled:
        return session
    if job.error:
        return stop_design(session).with_looking(_PROBLEM, [Question.of(session).checksum, job.error])
    return _with(session, found=job.result)


@gesture
def use_design(session: Session) -> Session:
    if not (found := Designing.of(session).found):
        raise InputError("search for a design first")
    study = found.added_to(session.study)
    told = f"Added “{study.groups[0].name}”. The other lanes and learners are hidden."
    return session.with_study(study).with_view(page="workbench").with_effect(notice=told, offer_undo=True)
