"""The figures of the Papers page, each with what to notice in it under the published parameters."""

from collections.abc import Callable
from dataclasses import dataclass

from reachlab.components.figures import krakauer, vetter
from reachlab.components.figures.description import Figure
from reachlab.models.study.study import Study
from reachlab.models.trials.outcome import Solver, outcome_of


@dataclass(frozen=True)
class Exhibit:
    section: str
    title: str
    draw: Callable[..., Figure]
    height: int
    notice: str

    def figure(self, study: Study, solve: Solver = outcome_of) -> Figure:
        """The observer is never slow, and needs no solver."""
        return self.draw(study) if self.section == "vetter" else self.draw(study, solve)


EXHIBITS = {
    "krakauer-fig5": Exhibit(
        "krakauer", "Fig. 5. Inside the learner", krakauer.fig5, 600,
        "In A only the wrist moves, yet the upper arm's estimate runs the other way, so their sum hardly changes and "
        "the arm gains little. In B both parts take a share of the error, and the wrist keeps its share. In C the "
        "wrist is well known by the time the arm starts, so most of the gain goes to the upper arm and the wrist is "
        "spared.",
    ),
    "krakauer-fig6": Exhibit(
        "krakauer", "Fig. 6. Learning curves", krakauer.fig6, 420,
        "Each title lists a group's blocks, with | for a day break and − for the opposite rotation; the last is "
        "drawn. Experience helps in A, C and E, and a little in D. In B, F and G the model starts far worse than a "
        "naive learner, and far worse than people did.",
    ),
    "krakauer-bars": Exhibit(
        "krakauer", "Figs. 1C to 4B. Early error", krakauer.bars, 420,
        "Above is the model's mean error over a block's first six cycles; below is the difference within each pair, "
        "beside the one printed for people (± 2 SE, our estimate). The model gets the benefits about right, in groups "
        "2, 5a, 4 and 7. It predicts costs in groups 3, 8 and 9 that people did not pay.",
    ),
    "krakauer-contrasts": Exhibit(
        "claims", "The nine contrasts", krakauer.contrasts, 300,
        "A bar matches if it ends within the whisker beside it. The published learner's misses all point down: it "
        "keeps trusting a memory that has turned wrong. The gated learner can drop such a memory, and was tuned on "
        "these very numbers.",
    ),
    "vetter-fig5": Exhibit(
        "vetter", "Fig. 5. Mixing or switching", vetter.fig5, 270,
        "A switching observer ends on one of two points, however little it saw; a mixing one also ends in between. "
        "Mixing still has two humps of its own, which merge only once the movement itself is noisy (here by 0.5 cm, "
        "our choice). People's end points had one peak after brief feedback and two after full feedback.",
    ),
    "vetter-fig6": Exhibit(
        "vetter", "Fig. 6. The rotation experiment", vetter.fig6, 290,
        "A later flash moves the end point further: the two cursors are further apart, and less time is left to "
        "forget. An agreeing flash at 10 cm adds much to an early one and almost nothing to a late one. Against a "
        "conflicting flash, the end point changes sides as the order reverses.",
    ),
    "vetter-fig7": Exhibit(
        "vetter", "Fig. 7. The translation experiment", vetter.fig7, 290,
        "Here every flash is equally clear, and the later of two still wins, so time itself must discount evidence. "
        "The same discount tilts the model's single-flash curves. People's were flat.",
    ),
    "vetter-fig9": Exhibit(
        "vetter", "Fig. 9. Belief without feedback", vetter.fig9, 300,
        "With the cursor in view both strategies follow the true context. Without it (shaded), weighting holds its "
        "last belief, while the transition strategy returns to ½. Only the second makes a finger that was 4 cm high "
        "rise after learning and sink before it, as people's did.",
    ),
    "vetter-fig10": Exhibit(
        "vetter", "Fig. 10. Belief during a reach", vetter.fig10, 250,
        "Belief jumps at each flash, here at 10 and 16 cm, and then fades toward ½. An agreeing second flash tops it "
        "up, and a conflicting one overturns it. The end point reads off whatever is left when the finger stops.",
    ),
}  # fmt: skip
