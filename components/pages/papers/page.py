"""The Papers page: each paper's model figures, computed on the spot, and the table of claims."""

from typing import Any

from reachlab.components import html
from reachlab.components.figures.report import Report
from reachlab.components.figures.timeline import describe
from reachlab.components.pages.papers import claim_tables, krakauer_figures
from reachlab.components.pages.papers.contrast_fit import contrast_exhibits, contrast_section
from reachlab.components.pages.papers.finding_table import finding_key, finding_table
from reachlab.components.pages.papers.report import EXHIBITS, SECTIONS, exhibit_in, names_in_section, papers_report
from reachlab.components.runtime.gestures import do, gesture, set_value
from reachlab.components.runtime.page import Page, Screen
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.solver import solver_of, whole
from reachlab.components.widgets.controls import attributes, button, choice
from reachlab.components.widgets.frames import note, plot, region, row, table
from reachlab.components.widgets.learner_panel import learner_panel
from reachlab.components.widgets.observer_card import observer_card
from reachlab.models.numerals import significant
from reachlab.models.observer.tracking import PUBLISHED
from reachlab.models.presets.krakauer import GROUPS
from reachlab.models.study.edits.learners import in_effect
from reachlab.models.study.edits.places import put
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
        "Each verdict is computed now, by the rule beneath its claim. The last column follows the sliders.",
    ),
    "findings": (
        "Which learner explains which finding",
        "Every cell is simulated now, and nothing is tuned to pass. Click one to open its experiment.",
    ),
}


@gesture
def open_exhibit(session: Session, name: str) -> Session:
    # Only the figure's study is wanted, so no learner need run. Coming back finds the same figure.
    study = EXHIBITS[name].draw(session.study, lambda *_: None).study
    study = put(study, ["view", "papers", "section"], session.study.view.papers.section)
    study = put(study, ["view", "export", "figure"], name)
    return session.opened(study).with_notice("Opened the figure's study. Undo brings yours back.")


def _tabs(screen: Screen) -> Any:
    go = do(set_value, place=["view", "papers", "section"])
    return [choice(SECTIONS, screen.study.view.papers.section, go, "Section", "section"), _departure(screen)]


def _exhibit(screen: Screen, name: str) -> html.Section:
    exhibit = EXHIBITS[name]
    figure = exhibit.draw(screen.study, screen.once(solver_of))
    where = "One reach" if figure.study.view.page == "reach" else "workbench"
    tip = "Load this figure's study; Undo brings yours back"
    opener = button(f"Open in {where}", do(open_exhibit, name=name), tip, name=f"open-{name}")
    height = 570 if screen.session.presenting else exhibit.height  # what a talk's screen leaves for it
    top = row(html.H2(exhibit.title), html.Span(className="gap"), _other_figures(name), opener)
    parts = [top, html.P(exhibit.notice), plot(screen, figure, height)]
    return html.Section(parts, key=name, **attributes(name))


def _other_figures(name: str) -> Any:
    """One figure is shown at a time, so that a scene, a link and Export all know which is meant."""
    names = names_in_section(EXHIBITS[name].section)
    numbers = {each: EXHIBITS[each].title.rpartition(". ")[0] for each in names}
    go = do(set_value, place=["view", "export", "figure"])
    return choice(numbers, name, go, "Figure", "figure") if len(names) > 1 else None


def _body(screen: Screen) -> html.Article:
    section = screen.study.view.papers.section
    title, about = _HEADINGS[section]
    head = html.Header([html.H1(title), note(about)])
    parts = finding_table(screen) if section == "findings" else [_exhibit(screen, exhibit_in(screen.study))]
    if section == "claims":
        parts = [
            *claim_tables.krakauer_tables(screen),
            *parts,
            contrast_section(screen),
            claim_tables.vetter_table(screen),
        ]
    # Another key starts the new section at its top.
    return html.Article([head, *parts], key=section)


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
    about = (
        "The paper gives two sets of parameters for its Kalman learner, and neither yields all of Fig. 5: its text "
        "matches the fitted set for A and C, and the generic set for B."
    )
    card = [row(html.H2("Draw with"), options)]
    if view.learner == "study":
        return card
    sets: list[Any] = [in_effect(published(name)) for name in ("fitted", "generic")]
    rows = [
        [
            html.Abbr([html.B(p.symbol), " ", p.words], title=p.meaning),
            *(f"{significant(values[p.name])} {p.unit}" for values in sets),
        ]
        for p in published().learner.parameters
        if not p.advanced and p.default is not None
    ]
    return [*card, note(about), table(["", "fitted", "generic"], rows)]


def _groups(screen: Screen) -> list[Any] | None:
    if screen.study.view.papers.section != "krakauer":
        return None
    rows = []
    for number, group in GROUPS.items():
        days = " ".join(
            describe(item, group.paradigm) if item.kind == "block" else item.kind for item in group.sequence
        )
        first, _, second = days.replace(" rest", ",").partition(" day ")
        rows.append([number, first, second])
    shoulder = html.Small("Groups 5b and 5d used the shoulder alone, which counts here as the arm.")
    return [row(html.H2("Table 1. The groups")), table(["", "day 1", "day 2"], rows), shoulder]


def _learner(screen: Screen) -> list[Any] | None:
    view = screen.study.view.papers
    in_use = view.section in ("claims", "findings") or (view.section, view.learner) == ("krakauer", "study")
    return learner_panel(screen) if in_use else None


def _observer(screen: Screen) -> list[Any] | None:
    return observer_card(screen) if screen.study.view.papers.section in ("vetter", "claims") else None


def _report(screen: Screen) -> Report:
    return Report({**papers_report(screen.study, whole).exhibits, **contrast_exhibits(screen.session)})


def _layout() -> Any:
    main = html.Div([region("papers-tabs"), region("papers-body")], className="reading")
    cards = ("papers-drawn-with", "learner", "papers-observer", "papers-groups", "papers-key")
    side = [region(name, "card") for name in cards]
    return html.Div([main, html.Aside(side, className="side")], className="papers with-side")


PAGE = Page(
    "Papers",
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
