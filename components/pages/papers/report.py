"""The one list of the figures that a study can make. Pages, the Export dialog, the command line and Python read it."""

from dataclasses import dataclass
from importlib import import_module

from reachlab.components.figures.description import Figure
from reachlab.models.errors import not_one_of
from reachlab.models.study.edits.places import changed
from reachlab.models.study.study import Study
from reachlab.models.trials.outcome import Solver, outcome_of

SECTIONS = {
    "krakauer": "Krakauer et al. 2006",
    "vetter": "Vetter & Wolpert 2000",
    "claims": "Claims",
    "findings": "Findings",
}
"""Of the Papers page."""


@dataclass(frozen=True)
class Entry:
    title: str
    builder: str
    """A function of the study in this folder, imported when it is wanted."""
    page: str
    section: str | None = None
    height: int = 0
    """In pixels, on the Papers page."""
    notice: str = ""
    """What the Papers page points out in it, under the published parameters."""

    @property
    def full_title(self) -> str:
        return f"{SECTIONS[self.section]}: {self.title}" if self.section else self.title

    def figure(self, study: Study, solve: Solver = outcome_of) -> Figure:
        """`solve` gives the learners' curves, to the figures that draw those."""
        module, name = self.builder.split(".")
        build = getattr(import_module(f"{__package__}.{module}"), name)
        return build(study, solve) if module in ("sequence", "krakauer") else build(study)


FIGURES = {
    "curves": Entry("Learning curves", "sequence.sequence_figure", "workbench"),
    "reach": Entry("One reach", "reach.reach_figure", "reach"),
    "sweep": Entry("Sweep", "sweep.sweep_figure", "explore"),
    "cohort": Entry("Cohort", "cohort.cohort_figure", "explore"),
    "krakauer-fig5": Entry(
        "Fig. 5. Inside the learner", "krakauer.fig5", "papers", "krakauer", 600,
        "In A only the wrist moves, yet the upper arm's estimate runs the other way, so their sum hardly changes and "
        "the arm gains little. In B both parts take a share of the error, and the wrist keeps its share. In C the "
        "wrist is well known by the time the arm starts, so most of the gain goes to the upper arm and the wrist is "
        "spared.",
    ),
    "krakauer-fig6": Entry(
        "Fig. 6. Learning curves", "krakauer.fig6", "papers", "krakauer", 420,
        "Each title lists a group's blocks, with | for a day break and − for the opposite rotation; the last is "
        "drawn. Experience helps in A, C and E, and a little in D. In B, F and G the model starts far worse than a "
        "naive learner, and far worse than people did.",
    ),
    "krakauer-bars": Entry(
        "Figs. 1C to 4B. Early error", "krakauer.bars", "papers", "krakauer", 420,
        "Above is the model's mean error over a block's first six cycles; below is the difference within each pair, "
        "beside the one printed for people (± 2 SE, our estimate). The model gets the benefits about right, in groups "
        "2, 5a, 4 and 7. It predicts costs in groups 3, 8 and 9 that people did not pay.",
    ),
    "krakauer-contrasts": Entry(
        "The nine contrasts", "krakauer.contrasts", "papers", "claims", 300,
        "A bar matches if it ends within the whisker beside it. The published learner's misses all point down: it "
        "keeps trusting a memory that has turned wrong. The gated learner can drop such a memory, and was tuned on "
        "these very numbers.",
    ),
    "vetter-fig5": Entry(
        "Fig. 5. Mixing or switching", "vetter.fig5", "papers", "vetter", 380,
        "A switching observer ends on one of two points, however little it saw; a mixing one also ends in between. "
        "Mixing still has two humps of its own, which merge only once the movement itself is noisy (here by 0.5 cm, "
        "our choice). People's end points had one peak after brief feedback and two after full feedback.",
    ),
    "vetter-fig6": Entry(
        "Fig. 6. The rotation experiment", "vetter.fig6", "papers", "vetter", 400,
        "A later flash moves the end point further: the two cursors are further apart, and less time is left to "
        "forget. An agreeing flash at 10 cm adds much to an early one and almost nothing to a late one. Against a "
        "conflicting flash, the end point changes sides as the order reverses.",
    ),
    "vetter-fig7": Entry(
        "Fig. 7. The translation experiment", "vetter.fig7", "papers", "vetter", 400,
        "Here every flash is equally clear, and the later of two still wins, so time itself must discount evidence. "
        "The same discount tilts the model's single-flash curves. People's were flat.",
    ),
    "vetter-fig9": Entry(
        "Fig. 9. Belief without feedback", "vetter.fig9", "papers", "vetter", 400,
        "With the cursor in view both strategies follow the true context. Without it (shaded), weighting holds its "
        "last belief, while the transition strategy returns to ½. Only the second makes a finger that was 4 cm high "
        "rise after learning and sink before it, as people's did.",
    ),
    "vetter-fig10": Entry(
        "Fig. 10. Belief during a reach", "vetter.fig10", "papers", "vetter", 380,
        "Belief jumps at each flash, here at 10 and 16 cm, and then fades toward ½. An agreeing second flash tops it "
        "up, and a conflicting one overturns it. The end point reads off whatever is left when the finger stops.",
    ),
}  # fmt: skip


def names_in_section(section: str) -> list[str]:
    return [name for name, entry in FIGURES.items() if entry.section == section]


def name_in(study: Study) -> str:
    """The figure that the study's view shows."""
    view = study.view
    if view.page == "papers":
        section = "claims" if view.papers.section == "findings" else view.papers.section  # which has only a table
        names = names_in_section(section)
        return view.export.figure if view.export.figure in names else names[0]
    if view.page == "explore":
        return "cohort" if view.explore.mode == "cohort" else "sweep"
    return "reach" if view.page == "reach" or (study.reaches and not study.groups) else "curves"


def remakes(study: Study, name: str | None = None) -> bool:
    """Whether drawing `name` gives again the figure that this study came from. One of data cannot be remade."""
    return not study.view.shows_results and (name is None or name.lower() == name_in(study))


def showing(study: Study, name: str) -> Study:
    """The study with its view on that figure."""
    if name not in FIGURES:
        raise not_one_of(name, FIGURES, ["figure"])
    entry, view = FIGURES[name], study.view
    if entry.section:
        papers, export = changed(view.papers, section=entry.section), changed(view.export, figure=name)
        view = changed(view, papers=papers, export=export)
    elif entry.page == "explore" and (name == "cohort") != (view.explore.mode == "cohort"):
        view = changed(view, explore=changed(view.explore, mode="cohort" if name == "cohort" else "fan"))
    return changed(study, view=changed(view, page=entry.page))


def names_on_page(study: Study) -> list[str]:
    """The figures that the study's page offers, with that of its view first."""
    if study.view.page == "papers":
        names = [name for name, entry in FIGURES.items() if entry.section]
        return sorted(names, key=lambda name: name != name_in(study))
    if study.view.page == "workbench":  # even where the study has only reaches
        return ["curves"]
    return [] if study.view.shows_results else [name_in(study)]
