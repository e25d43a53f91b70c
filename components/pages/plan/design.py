"""The Plan page's second tab: the search for the schedule that best tells two learners apart."""

import zlib
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Self

from pydantic import Field

from reachlab.components import html
from reachlab.components.figures.report import Report
from reachlab.components.figures.timeline import item_label
from reachlab.components.pages.plan.design_figure import design_figure
from reachlab.components.pages.plan.design_report import advice, design_report, design_rows
from reachlab.components.pages.plan.work import Planner
from reachlab.components.runtime import jobs
from reachlab.components.runtime.failures import sentence
from reachlab.components.runtime.gestures import do, gesture, on
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session, new_key
from reachlab.components.runtime.states import PageState
from reachlab.components.widgets.controls import Kind, attributes, button, checkbox, choice, select, text_box
from reachlab.components.widgets.frames import alert, field, headline, labelled, plot, progress, table, table_opener
from reachlab.models.errors import InputError
from reachlab.models.explore.api import offered_models, planned_models
from reachlab.models.fit.workers import Workers
from reachlab.models.paradigms import ROTATION, AnyParadigm
from reachlab.models.plan.assumptions import people_of, pilot_fit
from reachlab.models.plan.design.api import design
from reachlab.models.plan.design.drafts import that_matter
from reachlab.models.plan.design.limits import MAX_STEPS, MIN_STEPS, Limits, kinds_in
from reachlab.models.plan.design.results import Design, Needed
from reachlab.models.plan.result import people_in_words
from reachlab.models.study.edits.places import changed
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Group, has_two_effectors
from reachlab.models.study.study import Study
from reachlab.models.study.values import model_in

_SEARCH = "plan-design-search"
"""The job's slot."""
_NEEDED = "design-needed"
_LIKE_THE_DATA = "They scatter and differ as those of the open data do, but learn with the workbench's values."
_INVITATION = (
    "Two theories differ only by what is left once one has been refitted to the other. "
    "Search finds the schedule that leaves the most, and says whether it needs fewer people than your lane."
)
_ALWAYS_OFFERED = ("rotation", "washout", "clamp", "angled_clamp", "no_feedback")
_MAX_LISTED = 100


class _SearchUnderWay(PageState, name="search under way", belongs_to="tab", page="plan"):
    run: str | None = None
    """A key for each press of Search, until that search ends."""
    problem: str | None = None
    """Why the last one found nothing."""
    failed_on: int | None = None
    """The checksum of what that one was asked."""


class DesignSettings(PageState, name="search", belongs_to="study", page="plan"):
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
        offered = _choosable(study)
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


class _SearchQuestion(NamedTuple):
    """All that decides the result of a search."""

    pair: tuple[Model, Model]
    lane: Group | None
    limits: Limits
    seed: int
    trials_per_step: int

    @classmethod
    def of(cls, session: Session) -> Self:
        study, settings = session.study, DesignSettings.of(session)
        return cls(settings.pair(study), settings.lane(study), settings.asked, study.seed, study.trials_per_step)

    @property
    def checksum(self) -> int:
        return zlib.crc32(repr(self).encode())


def _problem_of(session: Session) -> str | None:
    """Why the last search found nothing, for as long as the question is the same."""
    last = session.state(_SearchUnderWay)
    return last.problem if last.problem and last.failed_on == _SearchQuestion.of(session).checksum else None


def _choosable(study: Study) -> dict[str, Model]:
    return {label: model for label, model in offered_models(study).items() if not model.learner.samples}


def _with(session: Session, **fields: Any) -> Session:
    kept = changed(DesignSettings.of(session), readjusted="found" not in fields, **fields)
    kept = changed(kept, made_on=_checksum(kept.lane(session.study)))
    return stop_design(session).with_state(DesignSettings, **vars(kept))


@gesture
def choose_design_lane(session: Session, value: str) -> Session:
    return _with(session, group=value, limits=changed(DesignSettings.of(session).limits, change=(), steps=None))


@gesture
def choose_design_learner(session: Session, index: int, value: str) -> Session:
    """Choosing the other one swaps the two."""
    labels = [model.label for model in DesignSettings.of(session).pair(session.study)]
    if value == labels[1 - index]:
        labels.reverse()
    labels[index] = value
    return _with(session, learners=labels)


@gesture
def set_design_limit(session: Session, key: str, value: Any) -> Session:
    """An empty box takes the usual value."""
    limits = changed(DesignSettings.of(session).limits, **{key: value or None})
    limits.largest_in(session.study.paradigm)  # refuses a size that the paradigm does not have
    return _with(session, limits=limits)


@gesture
def toggle_design_limit(session: Session, key: str, member: Any, value: bool) -> Session:
    """Allow a kind of block or mark a block, or take that back."""
    limits = DesignSettings.of(session).limits
    members = limits.allowed_in(session.study.paradigm) if key == "allow" else limits.change
    others = [each for each in members if each != member]
    return _with(session, limits=changed(limits, **{key: [*others, member] if value else others}))


@gesture
def set_design_marking(session: Session, value: bool) -> Session:
    return _with(session, marking=value)


@gesture
def start_design(session: Session) -> Session:
    if DesignSettings.of(session).marking and not _SearchQuestion.of(session).limits.change:
        raise InputError("tick the blocks that may change first")
    return stop_design(session).with_state(_SearchUnderWay, run=new_key())


@gesture
def stop_design(session: Session) -> Session:
    jobs.cancel(session.tab, _SEARCH)
    return session.without_state(_SearchUnderWay)


@gesture
def finish_design(session: Session) -> Session:
    job = jobs.find(session.tab, _SEARCH)
    if not (job and job.done) or job.cancelled:
        return session
    if job.error:
        return stop_design(session).with_state(
            _SearchUnderWay, problem=job.error, failed_on=_SearchQuestion.of(session).checksum
        )
    return _with(session, found=job.result)


@gesture
def use_design(session: Session) -> Session:
    if not (found := DesignSettings.of(session).found):
        raise InputError("search for a design first")
    study = found.added_to(session.study)
    told = f"Added “{study.groups[0].name}”. The other lanes and learners are hidden."
    return session.with_study(study).with_view(page="workbench").with_effect(notice=told, offer_undo=True)


def head(screen: Screen, planner: Planner) -> list[Any]:
    if screen.session.state(_SearchUnderWay).run:
        job = _search(screen)
        if job.done and not job.cancelled:
            return [html.Span(**on(now=do(finish_design)))]
        return [progress(job.progress, "Searching"), button("Stop", do(stop_design), name="stop-design")]
    if not screen.once(_found) or _problem_of(screen.session):
        return [button("Search", do(start_design), kind="primary", name="start-design")]
    needed = screen.once(_Counting(planner)).needed
    kind: Kind = "primary" if needed and needed.saves_people else "plain"
    use = button("Use in workbench", do(use_design), "Add the design as a lane", kind=kind, name="use-design")
    return [button("Search", do(start_design), name="start-design"), use]


def status(screen: Screen, planner: Planner) -> Any:
    if problem := _problem_of(screen.session):
        return alert(problem, "design-problem")
    if not (found := screen.once(_found)):
        return None
    outdated = DesignSettings.of(screen.session).readjusted or _outdated(found, screen.study)
    since = html.Strong(" The settings, the lane or a learner have changed since this search.") if outdated else None
    counted = screen.once(_Counting(planner))
    waiting = (
        "The participants could not be counted."
        if counted.failed
        else "Counting the participants that each lane needs…"
    )
    return [
        headline(advice(found, counted.needed), "design-answer")
        if counted.needed
        else headline(waiting, "design-waiting"),
        html.P([f"{found.headline} {found.direction}", since], className="quiet", **attributes("design-direction")),
    ]


def stage(screen: Screen, planner: Planner) -> Any:
    if _problem_of(screen.session):
        return None
    if not (found := screen.once(_found)):
        return html.P(_INVITATION, className="quiet invitation")
    counted = screen.once(_Counting(planner))
    (first, *heads), *rows = design_rows(found, counted.needed)
    parts = [
        table([[first, counted.needed and table_opener("lanes")], *heads], rows, "design-table"),
        html.Div(counted.note, className="quiet"),
        plot(screen, design_figure(found), width=860),
    ]
    return html.Div(parts, className="designed outdated" if screen.session.state(_SearchUnderWay).run else "designed")


def report(screen: Screen, planner: Planner) -> Report:
    found = screen.once(_found)
    return design_report(found, screen.once(_Counting(planner)).needed) if found else Report()


def _found(screen: Screen) -> Design | None:
    return DesignSettings.of(screen.session).found


def _search(screen: Screen) -> jobs.Job:
    """The search's job. It starts afresh if the question changes on the way, as it can by Undo."""
    study, asked = screen.study, _SearchQuestion.of(screen.session)

    def work(job: jobs.Job) -> Design:
        return design(
            asked.pair, study, group=asked.lane.name if asked.lane else None, progress=job.report, **dict(asked.limits)
        )

    return jobs.watch(screen, _SEARCH, (screen.session.state(_SearchUnderWay).run, asked), work)


class _Counted(NamedTuple):
    needed: Needed | None
    note: Any
    """A line about the counts, or how far they have come."""
    failed: bool = False


@dataclass(frozen=True)
class _Counting:
    """The participants that the two lanes need. The people are those of the first tab."""

    planner: Planner

    def __call__(self, screen: Screen) -> _Counted:
        study, settings, found, pilot = (
            screen.study,
            screen.study.view.plan,
            screen.once(_found),
            self.planner.pilot(screen),
        )
        if not found or screen.session.state(_SearchUnderWay).run:
            jobs.cancel(screen.session.tab, _NEEDED)
            return _Counted(None, "")

        def work(job: jobs.Job) -> _Counted:
            fit = pilot_fit(study, pilot, found.models, Workers(lambda *_: job.report(0))).leader if pilot else None
            people = people_of(study, settings, fit)
            note = f"The counts are for 80% power. {people_in_words(people, study)}" + f" {_LIKE_THE_DATA}" * bool(
                pilot
            )
            return _Counted(found.needed(people, partial(job.report, rest=True)), note)

        job = jobs.watch(screen, _NEEDED, (found, people_of(study, settings), pilot), work)
        if job.error:
            return _Counted(None, sentence(job.error), failed=True)
        return job.result or _Counted(None, progress(job.progress, "Simulating studies"))


def _outdated(found: Design, study: Study) -> bool:
    lane = next((group for group in study.groups if group.name == found.before.group.name), None)
    offered = offered_models(study)
    if not lane or lane.sequence != found.before.group.sequence or study.trials_per_step != found.trials_per_step:
        return True
    own = found.before.group.parameters
    return any(offered.get(m.label) != m or lane.parameters.get(m.label) != own.get(m.label) for m in found.models)


def side(screen: Screen, _planner: Planner) -> list[Any]:
    study, settings = screen.study, DesignSettings.of(screen.session)
    pair, lane, limits = settings.pair(study), settings.lane(study), settings.limits
    titles = {label: model.title for label, model in _choosable(study).items()}
    tip = "A learner that samples, such as COIN, is too slow to refit and is not listed"
    parts = [html.H2("Tell apart", title=tip)]
    for index, model in enumerate(pair):
        choose = do(choose_design_learner, index=index)
        parts.append(select(titles, model.label, choose, tip, f"design-learner-{index}"))
    if not lane:
        return parts

    names = {group.name: group.name for group in study.groups}
    lanes = select(names, lane.name, do(choose_design_lane), "The lane to improve on", "design-group")
    scopes = {False: "All of it", True: "Some blocks"}
    scope = choice(scopes, settings.marking, do(set_design_marking), "What may change", "design-marking")
    steps = _box("steps", limits.steps or lane.steps, f"From {MIN_STEPS} to {MAX_STEPS:,} steps", "steps")
    paradigm, words = study.paradigm, kinds_in(study.paradigm)
    allowed, tip = (
        limits.allowed_in(paradigm),
        f"The largest {paradigm.perturbation}" + " or clamp" * ("angled_clamp" in words),
    )
    largest = _box(
        "max_rotation",
        limits.largest_in(paradigm),
        tip,
        "× the trained field" if paradigm.is_force_field else paradigm.unit,
    )
    kinds = {*_ALWAYS_OFFERED, *that_matter(words, [model_in(lane, model) for model in pair])}
    return [
        *parts,
        html.H2("Schedule"),
        field("Improve on", lanes),
        field("Change", scope),
        _marks(lane, limits) if settings.marking else field("Length", steps),
        field("Angles up to" if paradigm.is_rotation else "Sizes up to", largest),
        field(
            "At most",
            _box("blocks", settings.asked.most_blocks(lane), "The most blocks that the lane may have", "blocks"),
        ),
        html.H2("Allowed"),
        html.Div([_kind(kind, words[kind], kind in allowed) for kind in words if kind in kinds], className="boxes"),
    ]


def _box(key: str, value: float, tip: str, unit: str) -> Any:
    return labelled("", text_box(value, do(set_design_limit, key=key), tip, name=f"design-{key}"), unit)


def _kind(kind: str, words: str, allowed: bool) -> Any:
    toggle = do(toggle_design_limit, key="allow", member=kind)
    return checkbox(words[0].upper() + words[1:], allowed, toggle, name=f"design-{kind}")


def _marks(lane: Group, limits: Limits) -> Any:
    blocks = [item for item in lane.sequence if item.steps][:_MAX_LISTED]
    two_effectors = has_two_effectors(blocks)
    boxes = [
        checkbox(
            [item_label(block, lane.paradigm, two_effectors), html.Span(f"{block.steps:,} steps", className="quiet")],
            number in limits.change,
            do(toggle_design_limit, key="change", member=number),
            "This block may change",
            f"design-block-{number}",
        )
        for number, block in enumerate(blocks, 1)
    ]
    return html.Div(boxes, className="marks")
