"""One line above the plots: a caution with its remedy, why a true result looks like a bug or else a hint."""

from typing import Any

from reachlab.components import html
from reachlab.components.pages.workbench.cautions import (
    Caution,
    mismatches,
    missing_inputs,
    runaways,
    unseen_adaptation,
)
from reachlab.components.pages.workbench.panels import results
from reachlab.components.runtime.gestures import do, gesture
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.states import State
from reachlab.components.widgets.controls import attributes, button, icon_button
from reachlab.models.trials.outcome import Outcome

_HINT = "The curves are a model’s. Drag a block into a lane, flip one by its number, or point at a plot."


class _Cautions(State, name="cautions", belongs_to="tab"):
    number: int = 0
    """Which is on show, when there are several."""
    dismissed: tuple[str, ...] = ()


@gesture
def show_caution(session: Session, number: int) -> Session:
    return session.with_state(_Cautions, number=number)


@gesture
def dismiss_caution(session: Session, key: str) -> Session:
    """Hides a caution for this study and this learner."""
    own = [each for each in session.state(_Cautions).dismissed if each.startswith(session.work)]
    return session.with_state(_Cautions, dismissed=[*own, key])


def remark(screen: Screen) -> list[Any] | None:
    inner = screen.once(results).inner
    if cautions := _cautions(screen):
        return _caution(screen, cautions)
    if inner and (oddity := _oddity(inner)):
        return [html.Span(oddity, title=oddity)]
    return None if screen.session.presenting else [html.Span(_HINT, className="hint")]


def _cautions(screen: Screen) -> dict[str, Caution]:
    """By the key that dismisses each. An audience is only told of a learner that runs away or lacks an input."""
    session, found = screen.session, screen.once(results)
    cautions = [*missing_inputs(found.curves, found.inner), *runaways(screen.study, found.curves, found.inner)]
    if found.inner and not session.presenting:
        cautions += [*unseen_adaptation(screen.study, found.inner), *mismatches(screen, found.inner)]
    keyed = {f"{session.work} {each.kind} {screen.study.selected_model.label}": each for each in cautions}
    return {key: each for key, each in keyed.items() if key not in session.state(_Cautions).dismissed}


def _caution(screen: Screen, cautions: dict[str, Caution]) -> list[Any]:
    number = screen.session.state(_Cautions).number % len(cautions)
    key, (_, text, remedy) = list(cautions.items())[number]
    others = do(show_caution, number=number + 1)
    return [
        html.Span(text, className="caution", title=text, **attributes("caution")),
        button(*remedy, name="remedy") if remedy else None,
        button(f"{number + 1} of {len(cautions)}", others, "The next caution", kind="quiet", name="next-caution")
        if len(cautions) > 1
        else None,
        icon_button("close", "Dismiss this caution", do(dismiss_caution, key=key), name="dismiss-caution"),
    ]


def _oddity(outcome: Outcome) -> str | None:
    schedule = outcome.schedule
    baseline = not schedule.angles[schedule.span(0)].any() and schedule.blocks[0].feedbacks == {"full"}
    if baseline and "covariance" in outcome.own and schedule.steps["rotation"].any():
        return "A baseline makes this learner surer (P shrinks), so it then learns more slowly."
    return None
