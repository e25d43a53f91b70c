"""The Papers page: each paper's model figures and its tables of claims, computed on the spot, one at a time."""

from functools import partial
from typing import Any

from reachlab.components import html
from reachlab.components.figures.description import Figure
from reachlab.components.figures.report import Report
from reachlab.components.pages.papers import krakauer_figures
from reachlab.components.pages.papers.contrast_fit import finished_fit, fit_controls, fitting, use_contrast_fit
from reachlab.components.pages.papers.finding_table import finding_key, findings_for_a_file, findings_view
from reachlab.components.pages.papers.report import (
    EXHIBITS,
    OF_THE_FIT,
    SECTIONS,
    exhibit_in,
    names_in_section,
    of_the_fit,
    papers_report,
)
from reachlab.components.runtime.gestures import do, gesture, set_value
from reachlab.components.runtime.page import TITLES, Page, Screen
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.solver import solver_of, whole
from reachlab.components.widgets.controls import attributes, button, choice
from reachlab.components.widgets.frames import alert, headline, note, plot, region, row, table_exhibit
from reachlab.components.widgets.learner_panel import learner_panel
from reachlab.components.widgets.sliders import observer_card
from reachlab.models.observer.tracking import PUBLISHED
from reachlab.models.study.edits.places import changed, put
from reachlab.models.trials.claims import published

_HEADINGS = {
    "krakauer": (
        "Generalization of motor learning depends on the history of prior action",
        "Krakauer, Mazzoni, Ghazizadeh, Ravindran & Shadmehr, PLoS Biology 4: e316. Every curve is simulated.",
    ),
    "vetter": (
        "Context estimation for sensorimotor control",
        "Vetter & Wolpert, Journal of Neurophysiology 84: 1026–1034. Every curve is simulated.",
    ),
    "claims": (
        "What the papers claim, and whether a model agrees",
        "Each verdict is computed now, by the rule beneath its claim. A table’s last column follows the sliders.",
    ),
    "findings": (
        "Which learner explains which finding",
        "Every cell is simulated now, and nothing is tuned to pass. Click one to open its experiment.",
    ),
}


_TEST_IDS = {
    "krakauer-patterns": "patterns",
    "krakauer-numbers": "contrasts",
    "krakauer-fitted": "fitted",
    "vetter-claims": "reach-claims",
}


@gesture
def open_exhibit(session: Session, name: str) -> Session:
    # Only the figure's study is wanted, so no learner need run. Coming back finds the same figure.
    study, papers = EXHIBITS[name].draw(session.study, lambda *_: None).study, session.study.view.papers
    study = put(study, ["view", "papers"], changed(papers, learner=study.view.papers.learner))
    study = put(study, ["view", "export", "figure"], name)
    return session.opened(study).with_notice("Opened the figure's study. Undo brings yours back.")


def _tabs(screen: Screen) -> Any:
    section, go = screen.study.view.papers.section, do(set_value, place=["view", "papers", "section"])
    fit = [html.Span(className="gap"), *fit_controls(screen)] if section == "claims" else []
    return [choice(SECTIONS, section, go, "Section", "section"), _departure(screen), *fit]


def _exhibit(screen: Screen, name: str) -> html.Section:
    topic, job = EXHIBITS[name], screen.once(fitting) if name in OF_THE_FIT else None
    top = [html.H2(topic.title), html.Span(className="gap"), _other_exhibits(screen, name)]
    notice = html.P(topic.notice) if topic.notice else None
    if job and not job.result:
        waiting = alert(job.error) if job.error else note("The fit is under way.")
        return html.Section([row(*top), notice, waiting], key=name, **attributes(name))
    if job:
        figure = of_the_fit(name, screen.study, job.result)
        opener = button("Open in workbench", do(use_contrast_fit), name="use-contrast-fit")
    else:
        figure = topic.draw(screen.study, screen.once(solver_of))
        where = "One reach" if figure.study.view.page == "reach" else "workbench"
        tip = "Load this figure's study; Undo brings yours back"
        opener = button(f"Open in {where}", do(open_exhibit, name=name), tip, name=f"open-{name}")
    if figure.table:
        return html.Section(
            [row(*top, opener), table_exhibit(figure, _TEST_IDS.get(name))], key=name, **attributes(name)
        )
    height = 570 if screen.session.presenting else topic.height  # what a talk's screen leaves for it
    miss = headline(job.result.sentence(job.result.model.title), "contrast-miss") if job else None
    return html.Section([row(*top, opener), notice, miss, plot(screen, figure, height)], key=name, **attributes(name))


def _other_exhibits(screen: Screen, name: str) -> Any:
    """One figure or table is shown at a time, so that a scene, a link and Export all know which is meant."""
    names = names_in_section(screen.study, EXHIBITS[name].section)
    tabs = {each: EXHIBITS[each].tab or EXHIBITS[each].title.rpartition(". ")[0] for each in names}
    return choice(tabs, name, do(set_value, place=["view", "export", "figure"]), "Figure", "figure")


def _body(screen: Screen) -> html.Article:
    section = screen.study.view.papers.section
    title, about = _HEADINGS[section]
    head = html.Header([html.H1(title), note(about)])
    parts = findings_view(screen) if section == "findings" else [_exhibit(screen, exhibit_in(screen.study))]
    # Another key starts the new section at its top.
    return html.Article([head, *parts], key=section, className=section if section == "claims" else None)


def _departure(screen: Screen) -> html.P | None:
    """A caveat, where the figures are drawn with other values than the published ones."""
    study, view = screen.study, screen.study.view.papers
    model = krakauer_figures.model_of(study)
    if view.section == "krakauer" and model.parameters != published().parameters:
        return html.P(
            f"Drawn with {model.title}, as set here; the notes describe the published fit.", className="caveat"
        )
    if view.section == "vetter" and study.observer != PUBLISHED:
        return html.P("Drawn with your values; the notes describe the published ones.", className="caveat")
    return None


def _drawn_with(screen: Screen) -> list[Any] | None:
    view = screen.study.view.papers
    if view.section != "krakauer":
        return None
    learners = {"fitted": "fitted", "generic": "generic", "study": "your learner"}
    options = choice(learners, view.learner, do(set_value, place=["view", "papers", "learner"]), "Draw with", "draw")
    card = [row(html.H2("Draw with"), options)]
    return card if view.learner == "study" else [*card, _beside(screen, "krakauer-parameters")]


def _groups(screen: Screen) -> list[Any] | None:
    groups = _beside(screen, "krakauer-groups") if screen.study.view.papers.section == "krakauer" else None
    return groups and [row(html.H2(EXHIBITS["krakauer-groups"].title)), groups]


def _beside(screen: Screen, name: str) -> Any:
    """A table that explains the figures, unless it is on show itself."""
    return None if exhibit_in(screen.study) == name else table_exhibit(EXHIBITS[name].draw(screen.study, whole))


def _learner(screen: Screen) -> list[Any] | None:
    view = screen.study.view.papers
    in_use = view.section in ("claims", "findings") or (view.section, view.learner) == ("krakauer", "study")
    only_the_fit = screen.session.presenting and exhibit_in(screen.study) in OF_THE_FIT  # which no slider moves
    return learner_panel(screen) if in_use and not (only_the_fit or _observer(screen)) else None


def _observer(screen: Screen) -> list[Any] | None:
    return observer_card(screen) if exhibit_in(screen.study).startswith("vetter") else None


def _report(screen: Screen) -> Report:
    def fitted(name: str) -> Figure:
        return of_the_fit(name, screen.study, finished_fit(screen))

    at_hand = {name: partial(fitted, name) for name in OF_THE_FIT} | {"findings": partial(findings_for_a_file, screen)}
    return papers_report(screen.study, whole, at_hand)


def _layout() -> Any:
    main = html.Div([region("papers-tabs"), region("papers-body")], className="reading")
    cards = ("papers-drawn-with", "learner", "papers-observer", "papers-groups", "papers-key")
    side = [region(name, "card") for name in cards]
    return html.Div([main, html.Aside(side, className="side")], className="papers with-side")


PAGE = Page(
    TITLES["papers"],
    _layout,
    {
        "papers-tabs": _tabs,
        "papers-body": _body,
        "papers-drawn-with": _drawn_with,
        "learner": _learner,
        "papers-observer": _observer,
        "papers-groups": _groups,
        "papers-key": finding_key,
    },
    live=("papers-tabs", "papers-body"),
    report=_report,
)
