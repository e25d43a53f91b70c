"""The Papers page's tables of claims: a row for each claim, and a column for each model."""

from collections.abc import Iterable, Mapping
from typing import Any

from reachlab.components import html
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.solver import solver_of
from reachlab.components.widgets.controls import attributes
from reachlab.components.widgets.frames import row, table
from reachlab.models.learners import LEARNERS
from reachlab.models.observer.tracking import PUBLISHED
from reachlab.models.papers.vetter_claims import CLAIMS
from reachlab.models.paradigms import ROTATION
from reachlab.models.reach.accounts import RIVALS
from reachlab.models.study.model import Model
from reachlab.models.trials.claims import (
    MATCHES,
    PATTERNS,
    TOLERANCE,
    UNSCORED,
    baselines,
    published,
    replicate,
    standing,
)
from reachlab.models.verdicts import Claim, Judgement

Columns = Mapping[tuple[str, str], Any]
"""The model or observer that each column judges, by its heading and subheading. None is still being computed."""

_SAMPLED = "Your learner samples, so a small margin may be chance. More runs will tell."
_WAITING = html.Span("…", className="quiet", title="Still running")


def krakauer_tables(screen: Screen) -> list[html.Section]:
    mine = screen.study.selected_model.converted(ROTATION)
    yours = replicate(mine, screen.study.seed, screen.once(solver_of))
    sampled = f", runs: {yours.runs}" if yours and yours.runs else ""
    columns = {
        (published().title, "published"): standing("kalman"),
        (Model(name="gated").title, "ours"): standing("gated"),
        (mine.title, mine.whose + sampled): yours,
    }
    against = ", ".join(f"{label} {miss:.2f}°" for label, miss in baselines().items())
    misses = [
        _statement("Root mean square miss", f"For comparison: {against}."),
        "",
        *(html.B(f"{found.miss:.2f}°", **attributes("miss")) if found else _WAITING for found in columns.values()),
    ]
    rule = (
        "Each contrast is a naive group's early error minus an experienced group's. It holds within "
        f"{TOLERANCE:g}° of people's, which is twice our estimate of its standard error."
    )
    controls = [_statement("Control groups", "Three people each, and so not scored."), "", "", "", ""]
    return [
        _section(
            "Krakauer et al.: the patterns",
            _table(columns, _rows(PATTERNS, columns), "patterns"),
            html.P([f"{Model(name='gated').title}: ", LEARNERS["gated"].caveat], className="caveat"),
            html.P(_SAMPLED, className="caveat") if sampled else None,
        ),
        _section(
            "Krakauer et al.: the numbers",
            html.P(rule),
            _table(columns, [*_rows(MATCHES, columns), misses, controls, *_rows(UNSCORED, columns)], "contrasts"),
        ),
    ]


def vetter_table(screen: Screen) -> html.Section:
    rivals, mine = [RIVALS["no_transitions"], RIVALS["no_noise"]], screen.study.observer
    columns = {
        ("observer", "published"): PUBLISHED,
        **{(rival.label, "its rival"): rival.observer(PUBLISHED) for rival in rivals},
        ("observer", "defaults" if mine == PUBLISHED else "yours"): mine,
    }
    return _section("Vetter & Wolpert", _table(columns, _rows(CLAIMS, columns), "reach-claims"))


def _section(title: str, *parts: Any) -> html.Section:
    return html.Section([row(html.H2(title)), *parts], className="claims")


def _table(columns: Columns, rows: list[list[Any]], name: str) -> html.Table:
    heads = [
        [html.B(label, title=label), html.Small(whose)] for label, whose in [("people", "from the paper"), *columns]
    ]
    return table(["", *heads], rows, name)


def _rows(claims: Iterable[Claim[Any]], columns: Columns) -> list[list[Any]]:
    return [
        [
            _statement(claim.statement, claim.rule),
            claim.people,
            *(_verdict(claim.judge(subject)) if subject else _WAITING for subject in columns.values()),
        ]
        for claim in claims
    ]


def _statement(text: str, rule: str) -> Any:
    return [text, html.Small(rule)] if rule else text


def _verdict(verdict: Judgement) -> Any:
    if verdict.holds is None:
        return verdict.number
    word = "holds" if verdict.holds else "fails"
    return html.Div(
        [verdict.number, html.B(word), *([html.Small(verdict.detail)] if verdict.detail else [])], className=word
    )
