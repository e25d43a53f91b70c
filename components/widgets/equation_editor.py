"""The editor of a typed learner's equations.

Text with a mistake is a draft in the session. The study keeps the last good text that has no half-typed name, so
its curves and sliders stay.
"""

import hashlib
import re
from typing import Any

import orjson
from pydantic import Field

from reachlab.components import html
from reachlab.components.runtime.drafts import Draft, draft_of, with_draft
from reachlab.components.runtime.failures import sentence
from reachlab.components.runtime.gestures import do, gesture
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.solver import failures
from reachlab.components.runtime.states import PageState
from reachlab.components.widgets.controls import attributes, text_box
from reachlab.components.widgets.frames import labelled, row
from reachlab.components.widgets.native import Editor
from reachlab.models.errors import InputError
from reachlab.models.fields import Frozen
from reachlab.models.learners.equations.parsing import FUNCTIONS, MAX_LENGTH, MAX_PARAMETERS, equations_in
from reachlab.models.study.edits.equations import retyped, settings_of, with_range, words_in
from reachlab.models.study.edits.learners import index_of
from reachlab.models.study.edits.places import changed
from reachlab.models.study.model import Model
from reachlab.models.study.study import Study
from reachlab.models.trials.outcome import outcome_of

EDITOR = "equations"
"""Names the text box, for a gesture that gives it the focus."""
_WORKED = 4
_SYNTAX = {
    "name = …": "a quantity of this step; prediction is required",
    "name <- …": "the next value of a state, which starts at 0",
    "error": "in the study's unit, and 0 without feedback",
    "seen clamped aim arm": "each 1 or 0",
    "cue target": "the step's cue and direction",
    "input dt, reward": "reads the seconds to the next step, and conditions of your own",
    "any other name": "a parameter, with a slider",
    "+ - * / ^ < > ==": "and a if c else b",
    "functions": " ".join(FUNCTIONS),
}


class _Run(Frozen):
    """Typing in which no value was set. What it makes of the parameters does not depend on the keys along the way."""

    since: str = ""
    """The text before it."""
    settings: dict[str, Any] = Field(default_factory=dict)
    """The `Setting` of each of that text's parameters, and of those that earlier runs dropped."""
    worked: tuple[str, ...] = ()
    """The latest texts without a mistake or a name that has since turned out to be half typed."""
    left: str = ""
    """A digest of the learner as the last key left it."""


class _Typing(PageState, name="typing", belongs_to="tab"):
    by_label: dict[str, _Run] = Field(default_factory=dict)


@gesture
def type_equations(session: Session, model: str, value: str) -> Session:
    study, index = session.study, index_of(session.study, model)
    old, text, run = study.models[index], value[: MAX_LENGTH + 1000], _run_of(session, index)
    worked = [each for each in run.worked if not _has_fragment(each, text, run.since)]
    try:
        study = retyped(study, index, text, run.settings, run.since)
        # New parameters may only need other values, for which they need their sliders.
        if set(equations_in(text).parameters) <= set(old.parameters):
            _try_out(study, study.models[index])
        draft, worked = None, [*worked[1 - _WORKED :], text]
    except InputError as error:
        whole = worked[-1] if worked else run.since
        study = retyped(session.study, index, whole, run.settings, run.since)
        draft = Draft(of=whole, text=text, problem=error.cause)
    runs = session.state(_Typing).by_label | {model: changed(run, worked=worked, left=_digest(study, index))}
    runs = {each.label: runs[each.label] for each in study.models if each.label in runs}
    return with_draft(session.with_study(study), model, draft).with_state(_Typing, by_label=runs)


def _run_of(session: Session, index: int) -> _Run:
    """The run that goes on, or a new one if anything else has changed the learner."""
    study, model = session.study, session.study.models[index]
    run = session.state(_Typing).by_label.get(model.label, _Run())
    if run.left == _digest(study, index):
        return run
    own = settings_of(study, model)
    dropped = [(name, each) for name, each in run.settings.items() if name not in own]
    return _Run(since=model.equations or "", settings=dict(dropped[-2 * MAX_PARAMETERS :]) | own)


def _digest(study: Study, index: int) -> str:
    model = study.models[index]
    return hashlib.sha256(orjson.dumps([model.equations, settings_of(study, model)])).hexdigest()[:16]


def _has_fragment(earlier: str, text: str, since: str) -> bool:
    """Whether a parameter that the typing brought into `earlier` is none in `text`, which may have a mistake."""
    heads = {word for line in text.splitlines() for word in words_in(line)[:1]}
    return not set(equations_in(earlier).parameters) <= {*equations_in(since).parameters, *{*words_in(text)} - heads}


@gesture
def set_typed_range(session: Session, model: str, name: str, end: int, value: str) -> Session:
    index = index_of(session.study, model)
    old = session.study.models[index]
    ends: list[object] = next(list(each.span) for each in old.learner.parameters if each.name == name)
    ends[end] = value
    new = with_range(old, name, *ends)
    session, was, now = session.put(("models", index), new), old.parameters[name], new.parameters[name]
    notice = f"Moved {name} from {was:.6g} to {now:.6g}, into its range."
    return session if now == was else session.with_effect(notice=notice, offer_undo=True)


def _try_out(study: Study, model: Model) -> None:
    if study.selected_group:
        outcome_of(study, study.selected_group, model)


def editor(screen: Screen, model: Model) -> list[Any]:
    """The text, with what is wrong with it and a reminder of the syntax."""
    draft = draft_of(screen.session, model)
    problem = draft.problem if draft else screen.once(failures).get(model.label)
    line = re.search(r"\bline (\d+)", problem or "")
    text = Editor(
        id=f"stop-{EDITOR}",
        value=draft.text if draft else model.equations,
        gesture=do(type_equations, model=model.label),
        wrong=int(line[1]) if line else None,
        **attributes("equations", label=f"The equations of {model.title}"),
    )
    syntax = html.Dl([part for code, meaning in _SYNTAX.items() for part in (html.Dt(code), html.Dd(meaning))])
    return [
        text,
        html.P(sentence(problem or _remark(model)), className="mistake" if problem else "quiet", role="status"),
        html.Details([html.Summary("How to write them"), syntax], className="syntax"),
    ]


def range_rows(model: Model) -> list[Any]:
    """The ends of each typed parameter's slider, which are also its bounds in a fit."""

    def box(name: str, end: int, value: float) -> Any:
        change = do(set_typed_range, model=model.label, name=name, end=end)
        return text_box(value, change, f"{('Lowest', 'Highest')[end]} value of {name}", name=f"range-{name}-{end}")

    own = equations_in(model.equations or "").parameters
    rows = [
        row(html.Var(p.name), labelled("from", box(p.name, 0, p.low)), labelled("to", box(p.name, 1, p.high)))
        for p in model.learner.parameters
        if p.name in own
    ]
    return [html.H3("Ranges, for sliders and fits"), html.Div(rows, className="ranges")] if rows else []


def _remark(model: Model) -> str:
    equations = equations_in(model.equations or "")
    feeds = {"prediction"}
    for _ in equations.lines:
        feeds = feeds.union(*(equations.sources(name) for name in feeds))
    return "" if "error" in feeds else "nothing from “error” reaches the prediction, so it does not learn"
