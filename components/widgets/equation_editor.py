"""The editor of a typed learner's equations.

Text with a mistake is a draft in the session. The study keeps the last good text, so the last good curves stay.
"""

import re
from typing import Any

from dash import html

from reachlab.components.runtime.drafts import DRAFTS, draft_of
from reachlab.components.runtime.failures import sentence
from reachlab.components.runtime.gestures import do, gesture
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.solver import failures
from reachlab.components.widgets.controls import attributes, text_box
from reachlab.components.widgets.frames import labelled, row
from reachlab.components.widgets.native import Editor
from reachlab.models.errors import InputError
from reachlab.models.learners.equations.expressions import FUNCTIONS
from reachlab.models.learners.equations.parsing import MAX_LENGTH, MAX_PARAMETERS, equations_in
from reachlab.models.study.edits.equations import retyped, settings_of, with_range
from reachlab.models.study.edits.learners import index_of
from reachlab.models.study.model import Model
from reachlab.models.study.study import Study
from reachlab.models.trials.outcome import outcome_of

EDITOR = "equations"
"""Names the text box, for a gesture that gives it the focus."""
_DROPPED = "dropped parameters"
"""The settings of those that have left the text being typed, in case they come back."""
_SYNTAX = {
    "name = …": "a quantity of this step; prediction is required",
    "name <- …": "the next value of a state, which starts at 0",
    "error": "in degrees, and 0 without feedback",
    "seen clamped aim arm": "each 1 or 0",
    "cue target": "the step's cue and direction",
    "any other name": "a parameter, with a slider",
    "+ - * / ^ < > ==": "and a if c else b",
    "functions": " ".join(FUNCTIONS),
}


@gesture
def type_equations(session: Session, model: str, value: str) -> Session:
    index = index_of(session.study, model)
    old, text = session.study.models[index], value[: MAX_LENGTH + 1000]
    earlier = session.looking.get(_DROPPED, {}).get(model, {})
    drafts = {label: each for label, each in session.private.get(DRAFTS, {}).items() if label != model}
    try:
        study = retyped(session.study, index, text, earlier)
        # New parameters may only need other values, for which they need their sliders.
        if set(equations_in(text).parameters) <= set(old.parameters):
            _try_out(study, study.models[index])
    except InputError as error:
        draft = {"of": old.equations, "text": text, "problem": error.cause}
        return session.with_private(DRAFTS, drafts | {model: draft})
    known = earlier | settings_of(session.study, old)
    dropped = [(name, each) for name, each in known.items() if name not in study.models[index].parameters]
    remembered = {model: dict(dropped[-2 * MAX_PARAMETERS :])}
    return session.with_study(study).with_private(DRAFTS, drafts).with_looking(_DROPPED, remembered)


@gesture
def set_typed_range(session: Session, model: str, name: str, end: int, value: str) -> Session:
    index = index_of(session.study, model)
    old = session.study.models[index]
    ends: list[object] = next(list(each.span) for each in old.learner.parameters if each.name == name)
    ends[end] = value
    return session.put(("models", index), with_range(old, name, *ends))


def _try_out(study: Study, model: Model) -> None:
    if study.selected_group:
        outcome_of(study, study.selected_group, model)


def editor(screen: Screen, model: Model) -> list[Any]:
    """The text, with what is wrong with it and a reminder of the syntax."""
    draft = draft_of(screen.session, model)
    problem = draft["problem"] if draft else screen.once(failures).get(model.label)
    line = re.search(r"\bline (\d+)", problem or "")
    text = Editor(
        id=f"stop-{EDITOR}",
        value=draft["text"] if draft else model.equations,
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
