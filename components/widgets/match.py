"""Match: refit one of the overlaid learners to another's curves, in the background."""

from functools import partial
from typing import Any

from reachlab.components import html
from reachlab.components.runtime import jobs
from reachlab.components.runtime.gestures import do, gesture, on
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.solver import whole
from reachlab.components.runtime.states import PageState
from reachlab.components.widgets.controls import button, menu, menu_item
from reachlab.models.errors import InputError
from reachlab.models.study.edits.learners import checksum_of, model_labelled, with_match
from reachlab.models.study.model import Model
from reachlab.models.study.study import Study
from reachlab.models.trials.compiling import prepare_for_many
from reachlab.models.trials.schedule import schedule_of

_SLOT = "match"
_WHY = "What is left is then a difference between the theories."
_SAMPLES = "A learner that samples is never refitted: the search could stop short, and overstate the difference."


class _Matching(PageState, name="match", belongs_to="tab"):
    """The refit that is under way: two labels, and checksums of what decided their curves when it began."""

    model: str = ""
    target: str = ""
    of_models: int = 0
    of_lanes: int = 0


@gesture
def start_match(session: Session, model: str, target: str) -> Session:
    jobs.cancel(session.tab, _SLOT)
    pair = (model_labelled(session.study, label) for label in (model, target))
    of_models, of_lanes = checksum_of(session.study, *pair)
    return session.with_state(_Matching, model=model, target=target, of_models=of_models, of_lanes=of_lanes)


@gesture
def stop_match(session: Session, why: str | None = None) -> Session:
    jobs.cancel(session.tab, _SLOT)
    session = session.without_state(_Matching)
    return session.with_notice(why) if why else session


@gesture
def finish_match(session: Session) -> Session:
    pair, job = _pair_under_way(session), jobs.find(session.tab, _SLOT)
    if not (pair and job and job.done) or job.cancelled:
        return session
    session, (model, target) = stop_match(session), pair
    if job.error:
        return session.with_effect(problem=job.error)
    refitted, before, after = job.result
    session = session.with_study(with_match(session.study, refitted, target))
    was, now = (session.study.paradigm.amount(gap, 2) for gap in (before, after))
    if refitted == model:
        return session.with_notice(f"No values bring {model.title} nearer to {target.title}: {now} RMS apart.")
    told = f"Refitted {model.title} to {target.title}: from {was} to {now} RMS apart."
    return session.with_effect(notice=told, offer_undo=True)


def match_control(screen: Screen) -> Any:
    """A button where there is one pair to match, a menu where there are more, and the progress of a refit."""
    if screen.session.state(_Matching).model:
        return html.Div(_progress(screen), className="match")
    chosen = screen.study.selected_model
    others = [model for model in screen.study.models if model is not chosen]
    pairs = [(other, chosen) if chosen.learner.samples else (chosen, other) for other in others]
    offers = [
        (f"Refit {model.title} to {target.title}", do(start_match, model=model.label, target=target.label))
        for model, target in pairs
        if not model.learner.samples
    ]
    about = f"{_WHY} {_SAMPLES}" if chosen.learner.samples else _WHY
    control: Any
    if len(offers) > 1:
        control = menu("Match", [menu_item(*offer) for offer in offers], "match", f"Refit one to another. {about}")
    elif offers:
        control = button("Match", offers[0][1], f"{offers[0][0]}. {about}", name="match")
    else:
        control = button("Match", do(stop_match, why=_SAMPLES), _SAMPLES, name="match")
    return html.Div(control, className="match")


def _progress(screen: Screen) -> Any:
    if not (pair := _pair_under_way(screen.session)):
        return html.Span(**on(now=do(stop_match, why="The match was stopped, because the study changed.")))
    job = jobs.watch(screen, _SLOT, screen.session.state(_Matching), partial(_refit, screen.study, *pair))
    if job.done and not job.cancelled:
        return html.Span(**on(now=do(finish_match)))
    return button(f"Matching… {job.progress:.0%}", do(stop_match), "Stop the refit", name="stop-match")


def _pair_under_way(session: Session) -> tuple[Model, Model] | None:
    """The model and its target, if their curves are still those that the match began with."""
    if not (asked := session.state(_Matching)).model:
        return None
    try:
        model, target = (model_labelled(session.study, label) for label in (asked.model, asked.target))
    except InputError:
        return None
    return (model, target) if checksum_of(session.study, model, target) == (asked.of_models, asked.of_lanes) else None


def _refit(study: Study, model: Model, target: Model, job: jobs.Job) -> Any:
    from reachlab.models.fit.matching import match  # which imports SciPy

    groups = study.visible_groups
    prepare_for_many(model.learner)
    if any(len(set(schedule_of(study.stepped(group)).steps["target"])) > 1 for group in groups):
        prepare_for_many(model.learner, directed=True)
    return match(study, model, target, groups, whole, job.report)
