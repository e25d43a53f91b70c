"""The report of the Papers page: each paper's figures and tables, by section, and what to notice in them."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from reachlab.components.figures.description import Figure
from reachlab.components.figures.report import Exhibit, Report
from reachlab.components.pages.papers import claims_report, krakauer_figures, vetter_figures
from reachlab.components.pages.papers.findings_report import computed_columns, findings_table
from reachlab.models.paradigms import ROTATION
from reachlab.models.progress import unreported
from reachlab.models.study.edits.places import changed, put
from reachlab.models.study.study import Study
from reachlab.models.trials.outcome import Solver, outcome_of

if TYPE_CHECKING:
    from reachlab.models.fit.contrasts import ContrastFit

SECTIONS = {
    "krakauer": "Krakauer et al. 2006",
    "vetter": "Vetter & Wolpert 2000",
    "claims": "Claims",
    "findings": "Findings",
}


class Topic(NamedTuple):
    """One view of the page."""

    title: str
    draw: Callable[[Study, Solver], Figure]
    section: str
    height: int = 0
    """Of a figure on the page, in pixels."""
    notice: str = ""
    """What the page points out in it, under the published parameters."""
    tab: str = ""
    """Its name among those of its section, where its title begins with no number."""


def _at_once(draw: Callable[[Study], Figure]) -> Callable[[Study, Solver], Figure]:
    """For what runs no slow learner."""
    return lambda study, _: draw(study)


def fit_asked(study: Study, report: Callable[[float], None] = unreported) -> "ContrastFit":
    """The fit to the nine contrasts that the study's view asks for. This imports SciPy."""
    from reachlab.models.fit.api import fit_contrasts
    from reachlab.models.fit.workers import Workers

    model = study.view.papers.fitted or study.selected_model
    return fit_contrasts(model, workers=Workers.reporting(report), seed=study.seed)


def of_the_fit(name: str, study: Study, result: "ContrastFit") -> Figure:
    """One of `OF_THE_FIT`. Its study asks for the same fit, and so makes it again."""
    from reachlab.components.pages.papers.contrast_report import contrast_report

    figure = contrast_report(result).led_by(name.removeprefix("krakauer-")).figure()
    asking = put(figure.study, ["view", "papers", "fitted"], study.view.papers.fitted)
    return replace(figure, study=changed(asking, seed=study.seed))


def _fitting(name: str) -> Callable[[Study, Solver], Figure]:
    return lambda study, _: of_the_fit(name, study, fit_asked(study))


def _findings(study: Study, solve: Solver) -> Figure:
    return findings_table(study, computed_columns(study, solve))


EXHIBITS = {
    "krakauer-fig5": Topic(
        "Fig. 5. Inside the learner", krakauer_figures.fig5, "krakauer", 600,
        "In A only the wrist moves, yet the upper arm's estimate runs the other way, so their sum hardly changes and "
        "the arm gains little. In B both parts take a share of the error, and the wrist keeps its share. In C the "
        "wrist is well known by the time the arm starts, so most of the gain goes to the upper arm and the wrist is "
        "spared.",
    ),
    "krakauer-fig6": Topic(
        "Fig. 6. Learning curves", krakauer_figures.fig6, "krakauer", 420,
        "Each title lists a group's blocks, with | for a day break and − for the opposite rotation; the last is "
        "drawn. Experience helps in A, C and E, and a little in D. In B, F and G the model starts far worse than a "
        "naive learner, and far worse than people did.",
    ),
    "krakauer-bars": Topic(
        "Figs. 1C to 4B. Early error", krakauer_figures.bars, "krakauer", 420,
        "Above is the model's mean error over a block's first six cycles; below is the difference within each pair, "
        "beside the one printed for people (± 2 SE, our estimate). The model gets the benefits about right, in groups "
        "2, 5a, 4 and 7. It predicts costs in groups 3, 8 and 9 that people did not pay.",
    ),
    "krakauer-groups": Topic("Table 1. The groups", _at_once(claims_report.groups_table), "krakauer"),
    "krakauer-parameters": Topic(
        "The learner’s parameters", _at_once(claims_report.parameters_table), "krakauer", tab="Parameters"
    ),
    "krakauer-patterns": Topic("Krakauer et al.’s patterns", claims_report.patterns_table, "claims", tab="Patterns"),
    "krakauer-numbers": Topic("Krakauer et al.’s numbers", claims_report.numbers_table, "claims", tab="Numbers"),
    "krakauer-contrasts": Topic(
        "The nine contrasts", krakauer_figures.contrasts, "claims", 300,
        "A bar matches if it ends within the whisker beside it. The published learner's misses all point down: it "
        "keeps trusting a memory that has turned wrong. The gated learner can drop such a memory, and was tuned on "
        "these very numbers.", "Contrasts",
    ),
    "krakauer-fit": Topic(
        "A fit to the contrasts", _fitting("krakauer-fit"), "claims", 300,
        "Your learner's main parameters are fitted to the nine contrasts, and again with each left out in turn. "
        "With many free parameters, only the miss of those left out means anything.", "Fit",
    ),
    "krakauer-fitted": Topic("The fitted values", _fitting("krakauer-fitted"), "claims", tab="Fitted values"),
    "vetter-claims": Topic(
        "Vetter & Wolpert’s claims", _at_once(claims_report.vetter_table), "claims", tab="Vetter & Wolpert’s"
    ),
    "vetter-fig5": Topic(
        "Fig. 5. Mixing or switching", _at_once(vetter_figures.fig5), "vetter", 380,
        "A switching observer ends on one of two points, however little it saw; a mixing one also ends in between. "
        "Mixing still has two humps of its own, which merge only once the movement itself is noisy (here by 0.5 cm, "
        "our choice). People's end points had one peak after brief feedback and two after full feedback.",
    ),
    "vetter-fig6": Topic(
        "Fig. 6. The rotation experiment", _at_once(vetter_figures.fig6), "vetter", 400,
        "A later flash moves the end point further: the two cursors are further apart, and less time is left to "
        "forget. An agreeing flash at 10 cm adds much to an early one and almost nothing to a late one. Against a "
        "conflicting flash, the end point changes sides as the order reverses.",
    ),
    "vetter-fig7": Topic(
        "Fig. 7. The translation experiment", _at_once(vetter_figures.fig7), "vetter", 400,
        "Here every flash is equally clear, and the later of two still wins, so time itself must discount evidence. "
        "The same discount tilts the model's single-flash curves. People's were flat.",
    ),
    "vetter-fig9": Topic(
        "Fig. 9. Belief without feedback", _at_once(vetter_figures.fig9), "vetter", 400,
        "With the cursor in view both strategies follow the true context. Without it (shaded), weighting holds its "
        "last belief, while the transition strategy returns to ½. Only the second makes a finger that was 4 cm high "
        "rise after learning and sink before it, as people's did.",
    ),
    "vetter-fig10": Topic(
        "Fig. 10. Belief during a reach", _at_once(vetter_figures.fig10), "vetter", 380,
        "Belief jumps at each flash, here at 10 and 16 cm, and then fades toward ½. An agreeing second flash tops it "
        "up, and a conflicting one overturns it. The end point reads off whatever is left when the finger stops.",
    ),
    "findings": Topic("Which learner explains which", _findings, "findings"),
}  # fmt: skip
OF_THE_FIT = ("krakauer-fit", "krakauer-fitted")
"""The exhibits that are offered only once a fit has been asked for."""


def papers_report(study: Study, solve: Solver = outcome_of, at_hand: Mapping[str, Callable[[], Figure]] = {}) -> Report:
    """Led by what the study's view shows. `solve` gives the learners' curves.

    `at_hand` draws those exhibits for which the page has done the work already.
    """

    def drawn(name: str) -> Figure:
        figure = at_hand[name]() if name in at_hand else EXHIBITS[name].draw(study, solve)
        return replace(figure, study=at_exhibit(figure.study, name))

    exhibits = {
        name: Exhibit(f"{title}: {EXHIBITS[name].title}", partial(drawn, name))
        for section, title in SECTIONS.items()
        for name in names_in_section(study, section)
    }
    return Report(exhibits).led_by(exhibit_in(study))


def names_in_section(study: Study, section: str) -> list[str]:
    absent = () if study.view.papers.fitted else OF_THE_FIT
    return [name for name, topic in EXHIBITS.items() if topic.section == section and name not in absent]


def exhibit_in(study: Study) -> str:
    """The one that the study's view of the page shows."""
    names, chosen = names_in_section(study, study.view.papers.section), study.view.export.figure
    return chosen if chosen in names else names[0]


def at_exhibit(study: Study, name: str) -> Study:
    """The study with its view on this exhibit of the page."""
    view = study.view
    papers, export = changed(view.papers, section=EXHIBITS[name].section), changed(view.export, figure=name)
    if name in OF_THE_FIT and not papers.fitted:
        papers = changed(papers, fitted=study.selected_model.converted(ROTATION))
    return changed(study, view=changed(view, page="papers", papers=papers, export=export))
