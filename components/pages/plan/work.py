"""The plan behind the Plan page: the background job that makes it, and the gestures that set, save and copy it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from reachlab.components.export.spreadsheet import as_csv
from reachlab.components.pages.plan.state import Pilot, PlanInView
from reachlab.components.runtime import file_store, jobs
from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.models.data.recordings import Data
from reachlab.models.errors import InputError
from reachlab.models.fit.workers import Workers
from reachlab.models.outputs import json_text
from reachlab.models.plan.api import plan_of, window_ends
from reachlab.models.plan.assumptions import true_models
from reachlab.models.plan.result import Plan
from reachlab.models.study.edits.places import changed
from reachlab.models.study.view import PlanSettings
from reachlab.models.trials.compiling import prepare

_PLAN = "plan"
_PATIENCE = 0.15
"""Seconds. A window's plan is then in the reply to the gesture that asked for it."""


@dataclass(frozen=True)
class PlanSoFar:
    """The plan, as far as it has come."""

    plan: Plan | None = None
    outdated: bool = False
    """Whether the plan is of earlier settings, and only stands in until the next is ready."""
    doing: str | None = None
    """What is under way, while something is."""
    share: float = 0.0
    problem: str | None = None


@dataclass(frozen=True)
class Planner:
    """What the page's tabs draw from. Pages do not import each other, so the site says how to get Fit's file."""

    read: Callable[[Screen], Any]
    """Gives an object with the file's `data`, or None while the file is being read."""

    def file_name(self, screen: Screen) -> str | None:
        return upload.name if (upload := screen.session.upload) else None

    def open_data(self, screen: Screen) -> Data | None:
        """The trials that are open on the Fit page, once they have been read."""
        file = screen.once(self.read) if self.file_name(screen) else None
        return file.data if file and isinstance(file.data, Data) else None

    def pilot(self, screen: Screen) -> Data | None:
        return None if screen.session.state(Pilot).unused else self.open_data(screen)

    def planned(self, screen: Screen) -> PlanSoFar:
        return screen.once(self._planned)

    def _planned(self, screen: Screen) -> PlanSoFar:
        session, study, settings = screen.session, screen.study, screen.study.view.plan
        if self.file_name(screen) and not session.state(Pilot).unused and not screen.once(self.read):
            return PlanSoFar(doing="Reading the data")
        pilot, fitted = self.pilot(screen), settings.question in ("learners", "parameter")

        def work(job: jobs.Job) -> PlanSoFar:
            for model in true_models(study, settings) if fitted else ():
                prepare(model.learner)
            workers = Workers.reporting(
                partial(job.report, rest=True),
                kept=job.kept,
                preview=lambda plan: setattr(job, "result", PlanSoFar(plan)),
            )
            return PlanSoFar(plan_of(study, settings, pilot, workers))

        view = study.view
        request = (settings, study.essentials, view.hidden_groups, view.model, view.explore.population, pilot)
        last, before = jobs.find(session.tab, _PLAN), PlanSoFar()
        if last and last.result and not last.error and last.request[0].question == settings.question:
            before = replace(last.result, outdated=True)
        if not session.state(PlanInView).paused:
            job = jobs.watch(screen, _PLAN, request, work, before, 0.05 if fitted else _PATIENCE)
        else:  # after Cancel no work starts, and what had been found stays
            if last and not last.done:
                last.cancel()
            job = last if last and last.request == request else jobs.Job(request, result=before)
        if job.error:
            return PlanSoFar(problem=job.error)
        doing = "Refining" if job.result.plan and not job.result.outdated else "Simulating"
        return replace(job.result, doing=doing if job.cancelled or not job.done else None, share=job.progress)


def latest(session: Session) -> Plan | None:
    """The plan that the page last showed, if it is complete."""
    job = jobs.find(session.tab, _PLAN)
    return job.result.plan if job and job.done and not job.cancelled and not job.error else None


@gesture
def set_plan(session: Session, name: str, value: Any) -> Session:
    """An emptied box goes back to the usual value."""
    return session.put(["view", "plan", name], None if value == "" else value).with_state(PlanInView, paused=False)


@gesture
def toggle_planned(session: Session, name: str, value: bool) -> Session:
    """A lone learner is given a rival, which then stands ticked too."""
    others = []
    with suppress(InputError):  # none of the study's learners competes
        others = [model.label for model in true_models(session.study, session.study.view.plan) if model.label != name]
    ticked = set_plan(session, "learners", [*others, name] if value else others)
    if not value and name in [model.label for model in true_models(ticked.study, ticked.study.view.plan)]:
        raise InputError("it takes two learners to tell apart; tick another first")
    return ticked


@gesture
def ask_question(session: Session, value: str) -> Session:
    """An effect belongs to the question for which it was stated."""
    return set_plan(set_plan(session, "effect", None), "question", value)


@gesture
def set_planned_group(session: Session, names: list[str], index: int, value: str) -> Session:
    """`names` are those that are compared. Choosing the other one swaps them."""
    chosen = [names[index] if name == value else name for name in names]
    chosen[index] = value
    return set_plan(session, "groups", chosen)


@gesture
def set_planned_window(session: Session, value: str, index: int | None = None) -> Session:
    """With an `index`, it is one of the two windows of the same people."""
    ends = window_ends(value)
    if index is None:
        return set_plan(session, "window", ends)
    windows = list(session.study.view.plan.windows)
    windows[index] = ends or PlanSettings().windows[index]
    return set_plan(session, "windows", windows)


@gesture
def choose_effect(session: Session, value: str) -> Session:
    """It starts as a ratio of 0.7, or as a difference of a sixth of a usual perturbation or of 0.02 in a parameter."""
    settings = session.study.view.plan
    parameter = settings.effect and settings.effect.parameter
    difference = (
        0.02 if parameter or settings.question == "parameter" else float(f"{session.study.paradigm.size / 6:.1g}")
    )
    size = 0.7 if value == "ratio" else difference
    return set_plan(session, "effect", {"kind": value, "size": size, "parameter": parameter} if value else None)


@gesture
def set_effect(session: Session, name: str, value: Any) -> Session:
    """An emptied size takes the effect back."""
    effect = session.study.view.plan.effect
    kept = effect and (value != "" or name == "parameter")
    return set_plan(session, "effect", changed(effect, **{name: None if value == "" else value}) if kept else None)


@gesture
def plan_from_data(session: Session, value: bool) -> Session:
    return session.with_state(Pilot, unused=not value).with_state(PlanInView, paused=False)


@gesture
def pause_plan(session: Session, value: bool) -> Session:
    return session.with_state(PlanInView, paused=value)


@gesture
def show_recovery(session: Session, value: str) -> Session:
    return session.with_state(PlanInView, recovery=value)


@gesture
def save_plan(session: Session, form: str) -> Session:
    plan = _complete(session)
    content = as_csv(plan.table()) if form == "csv" else json_text(plan.document())
    return file_store.download(session, content, f"simulated-plan.{form}")


@gesture
def copy_preregistration(session: Session) -> Session:
    return session.with_effect(copy_text=_complete(session).preregistration).with_notice("Paragraph copied.")


def _complete(session: Session) -> Plan:
    if (plan := latest(session)) is None:
        raise InputError("this is still being simulated; wait until it is complete")
    return plan
