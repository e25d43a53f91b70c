"""One line above the plots: why a true result looks like a bug or, on a first visit, a hint."""

from dataclasses import replace
from typing import Any

import numpy as np
from dash import html

from reachlab.components.pages.workbench.panels import results
from reachlab.components.runtime.gestures import do, gesture
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.controls import button, icon_button
from reachlab.models.trials.outcome import Outcome

_HINTS = (
    "Drag a block into a lane, or click a block's angle to flip it.",
    "Point at a plot to see why; drag across it to zoom.",
    "Pin the curves, then move a slider to compare.",
)
_FAR_DEGREES = 90


@gesture
def show_hint(session: Session, number: int) -> Session:
    return replace(session, hint=number)


def remark(screen: Screen) -> list[Any] | None:
    inner, number = screen.once(results).inner, screen.session.hint
    if inner and (oddity := _oddity(inner)):
        return [html.Span(oddity, title=oddity)]
    if number >= len(_HINTS) or screen.session.presenting:
        return None
    return [
        html.Span(_HINTS[number], className="hint"),
        button("Next", do(show_hint, number=number + 1), "The next hint", kind="quiet")
        if number + 1 < len(_HINTS)
        else None,
        icon_button("close", "Dismiss the hints", do(show_hint, number=len(_HINTS)), name="dismiss"),
    ]


def _oddity(outcome: Outcome) -> str | None:
    schedule = outcome.schedule
    if schedule.steps["clamp"].any() and np.abs(outcome["prediction"]).max() > _FAR_DEGREES:
        return "A clamped error never shrinks, so the learner keeps correcting, far past what people do."
    baseline = not schedule.angles[schedule.span(0)].any() and schedule.blocks[0].feedbacks == {"full"}
    if baseline and "covariance" in outcome.own and schedule.steps["rotation"].any():
        return "A baseline makes this learner surer (P shrinks), so it then learns more slowly."
    return None
