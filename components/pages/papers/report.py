"""The report of the Papers page: each paper's figures and tables, by section, and what to notice in them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from reachlab.components.figures.description import Figure
from reachlab.components.figures.report import Exhibit, Report
from reachlab.components.pages.papers import krakauer_figures, vetter_figures
from reachlab.models.study.edits.places import changed
from reachlab.models.study.study import Study
from reachlab.models.trials.outcome import Solver, outcome_of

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


def _of_the_observer(draw: Callable[[Study], Figure]) -> Callable[[Study, Solver], Figure]:
    return lambda study, _: draw(study)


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
    "krakauer-contrasts": Topic(
        "The nine contrasts", krakauer_figures.contrasts, "claims", 300,
        "A bar matches if it ends within the whisker beside it. The published learner's misses all point down: it "
        "keeps trusting a memory that has turned wrong. The gated learner can drop such a memory, and was tuned on "
        "these very numbers.",
    ),
    "vetter-fig5": Topic(
        "Fig. 5. Mixing or switching", _of_the_observer(vetter_figures.fig5), "vetter", 380,
        "A switching observer ends on one of two points, however little it saw; a mixing one also ends in between. "
        "Mixing still has two humps of its own, which merge only once the movement itself is noisy (here by 0.5 cm, "
        "our choice). People's end points had one peak after brief feedback and two after full feedback.",
    ),
    "vetter-fig6": Topic(
        "Fig. 6. The rotation experiment", _of_the_observer(vetter_figures.fig6), "vetter", 400,
        "A later flash moves the end point further: the two cursors are further apart, and less time is left to "
        "forget. An agreeing flash at 10 cm adds much to an early one and almost nothing to a late one. Against a "
        "conflicting flash, the end point changes sides as the order reverses.",
    ),
    "vetter-fig7": Topic(
        "Fig. 7. The translation experiment", _of_the_observer(vetter_figures.fig7), "vetter", 400,
        "Here every flash is equally clear, and the later of two still wins, so time itself must discount evidence. "
        "The same discount tilts the model's single-flash curves. People's were flat.",
    ),
    "vetter-fig9": Topic(
        "Fig. 9. Belief without feedback", _of_the_observer(vetter_figures.fig9), "vetter", 400,
        "With the cursor in view both strategies follow the true context. Without it (shaded), weighting holds its "
        "last belief, while the transition strategy returns to ½. Only the second makes a finger that was 4 cm high "
        "rise after learning and sink before it, as people's did.",
    ),
    "vetter-fig10": Topic(
        "Fig. 10. Belief during a reach", _of_the_observer(vetter_figures.fig10), "vetter", 380,
        "Belief jumps at each flash, here at 10 and 16 cm, and then fades toward ½. An agreeing second flash tops it "
        "up, and a conflicting one overturns it. The end point reads off whatever is left when the finger stops.",
    ),
}  # fmt: skip


def papers_report(study: Study, solve: Solver = outcome_of) -> Report:
    """Led by what the study's view shows. `solve` gives the learners' curves."""

    def drawn(name: str) -> Figure:
        figure = EXHIBITS[name].draw(study, solve)
        return replace(figure, study=at_exhibit(figure.study, name))

    titles = {name: f"{SECTIONS[each.section]}: {each.title}" for name, each in EXHIBITS.items()}
    exhibits = {name: Exhibit(title, partial(drawn, name)) for name, title in titles.items()}
    return Report(exhibits).led_by(exhibit_in(study))


def names_in_section(section: str) -> list[str]:
    return [name for name, topic in EXHIBITS.items() if topic.section == section]


def exhibit_in(study: Study) -> str:
    """The one that the study's view of the page shows."""
    view = study.view
    names = names_in_section(view.papers.section) or names_in_section("claims")
    return view.export.figure if view.export.figure in names else names[0]


def at_exhibit(study: Study, name: str) -> Study:
    """The study with its view on this exhibit of the page."""
    view = study.view
    papers, export = changed(view.papers, section=EXHIBITS[name].section), changed(view.export, figure=name)
    return changed(study, view=changed(view, page="papers", papers=papers, export=export))
