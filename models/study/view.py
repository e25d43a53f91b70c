"""What is on screen, page by page. Groups and models are named, and a name that matches none is passed over.

A view is saved in the file, so every later version must read it.
"""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field

from reachlab.models.errors import InputError
from reachlab.models.fields import Frozen, Name, Seed, between, tidied
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.export_view import ExportView
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import MAX_STEPS

ExperimentName = Literal["rotation", "translation", "transition"]
RivalName = Literal["no_transitions", "no_noise", "switching", "weighting"]
MAX_TRIALS = 100_000
MAX_MOTOR_NOISE = 5.0


class ReachView(Frozen):
    experiment: ExperimentName | None = None
    """None takes the first reach's."""
    shown: tuple[str, ...] = ()
    """The reaches that stand side by side. If none of them is of the experiment, its first few do."""
    selected: str | None = None
    """The reach whose rivals and simulated trials are drawn."""
    rivals: tuple[RivalName, ...] = ()
    trials: Annotated[int, between(1, MAX_TRIALS, whole=True)] = 2000
    pooled: bool = False
    """Whether the simulated trials are shared among all the experiment's reaches."""
    histogram: bool = True
    """Whether the simulated trials are drawn."""
    motor_noise: Annotated[float, between(0, MAX_MOTOR_NOISE)] = 0.0
    """The standard deviation in cm that is added to each simulated end point."""


class PapersView(Frozen):
    section: Literal["krakauer", "vetter", "claims", "findings"] = "krakauer"
    learner: Literal["fitted", "generic", "study"] = "fitted"
    """What draws Krakauer et al.'s figures: one of their two parameter sets, or the study's selected model."""
    fitted: Model | None = None
    """The learner whose fit to the nine contrasts was asked for, as it was before that fit."""


MAX_PARTICIPANTS = 1_000
MAX_VALUES = 200

MeasureName = Literal["early_error", "late_error", "savings", "recovery", "rebound", "miss"]
Bound = Annotated[float, between(-1e6, 1e6)]
Noise = Annotated[float, between(0, 1e9)]
"""In the study's unit. The study holds it to the paradigm's own range."""
Spread = Annotated[float, between(0, 3)]
Participants = Annotated[int, between(1, MAX_PARTICIPANTS, whole=True)]
NOISES = ("noise", "planning_noise", "offset")
"""The keys of people that are in the study's unit."""


class Range(Frozen):
    """One axis of a sweep. What is left out takes the usual value, as does all of it if the name matches nothing."""

    name: Name | None = None
    """A parameter, or a block's length or rotation: block2_steps, block2_rotation."""
    low: Bound | None = None
    high: Bound | None = None
    count: Annotated[int, between(2, MAX_VALUES, whole=True)] | None = None


class Population(Frozen):
    """The people whom cohorts and plans simulate. A fit of pilot data fills in all of it.

    A cohort's people have none of what is None here, and a plan's have the usual amount.
    """

    participants: Participants = 20
    """In each group."""
    noise: Noise = 3.0
    """The SD of motor noise on each step. The default is in degrees, and follows the paradigm."""
    spread: Spread = 0.2
    """The SD between participants of each fitted parameter's log odds within its range."""
    spreads: dict[str, Annotated[float, between(0, 100)]] = Field(default={})
    """Of the parameters that have a spread of their own."""
    planning_noise: Noise | None = None
    """The SD on each step of noise that accumulates."""
    offset: Noise | None = None
    """The SD between participants of a constant bias."""
    noise_spread: Spread | None = None
    """The SD between participants of the logarithm of each noise."""

    def scaled(self, ratio: float) -> Self:
        """In a unit that is `ratio` times as fine."""
        return self.model_copy(update=noises_scaled(self, ratio))


def noises_of(settings: Frozen) -> dict[str, float]:
    """By key, those of the `NOISES` that these settings state."""
    return {key: value for key in NOISES if (value := getattr(settings, key, None)) is not None}


def noises_scaled(settings: Frozen, ratio: float) -> dict[str, Any]:
    return {key: tidied(value * ratio) for key, value in noises_of(settings).items()}


class ExploreView(Frozen):
    mode: Literal["fan", "map", "cohort"] = "fan"
    x: Range = Field(default_factory=Range)
    y: Range = Field(default_factory=Range)
    measure: MeasureName = "early_error"
    block: Annotated[int, between(1, 300_000, whole=True)] | None = None
    """The block that is measured, from 1 as they are written; None takes the last that suits the measure."""
    signal: Literal["error", "prediction"] = "error"
    """What the fan's curves are."""
    population: Population = Field(default_factory=Population)


Step = Annotated[int, between(-MAX_STEPS, MAX_STEPS, whole=True)]
Span = tuple[Step, Step]
"""The first and the last step, from 1, or counted back from the end if negative."""


class Effect(Frozen):
    """The effect that a study is to find. It holds whatever the learner's values and the pilot are."""

    kind: Literal["ratio", "difference"]
    size: Annotated[float, between(-1e9, 1e9)]
    """The second as a multiple of the first, or the first minus the second."""
    parameter: str | None = None
    """In which two groups differ. None is the mean in a window."""

    def applied_to(self, first: float) -> float:
        return first * self.size if self.kind == "ratio" else first - self.size


class PlanSettings(Frozen):
    question: Literal["learners", "window", "change", "parameter"] = "learners"
    learners: tuple[str, ...] = ()
    """Labels of the study's models, or names of other learners. Without any, the study's models are taken."""
    learner: str | None = None
    """The label of the one that is true, in the other questions. None is the selected one."""
    groups: tuple[str, ...] = ()
    """Those that are compared, in the study or the pilot. The first ones stand in for any that are missing."""
    window: Span | None = None
    """In which two groups are compared. None is the start of the last block."""
    windows: tuple[Span, Span] = ((1, 10), (-10, -1))
    """Between which the same people change."""
    parameter: str | None = None
    """None is one in which the groups differ."""
    effect: Effect | None = None
    """None takes it from the pilot, or from the groups as they are."""
    participants: Participants | None = None
    """The planned number in each group."""
    noise: Noise | None = None
    planning_noise: Noise | None = None
    spread: Spread | None = None
    """Each of these four that is None is the pilot's, or else that of the study's people."""
    repeats: Annotated[int, between(3, 10_000, whole=True)] = 40
    """How long a plan simulates. The answer is as sure as twelve times so many studies make it."""
    seed: Seed | None = None
    """None is the study's."""

    def scaled(self, ratio: float) -> Self:
        """In a unit that is `ratio` times as fine."""
        effect = self.effect
        if effect and effect.kind == "difference" and effect.parameter is None:
            effect = effect.model_copy(update={"size": tidied(effect.size * ratio)})
        return self.model_copy(update=noises_scaled(self, ratio) | {"effect": effect})


PageName = Literal["workbench", "reach", "papers", "explore", "fit", "plan", "task"]
PanelName = Literal["error", "hand", "prediction", "state", "gain", "posterior", "uncertainty"]
PANELS_WITH_MEASURE: tuple[PanelName, ...] = ("error", "hand", "state", "posterior")
Style = Annotated[int, between(0, 1_000, whole=True)]
Position = Annotated[float, between(-2 * MAX_STEPS, 2 * MAX_STEPS)]


def _ascending(span: tuple[float, float]) -> tuple[float, float]:
    if span[1] - span[0] < 1:
        raise InputError("give the first and the last position, at least one step apart")
    return span


class View(Frozen):
    page: PageName = "workbench"
    group: str | None = None
    """The group that the inner panels show."""
    model: str | None = None
    """The label of the model that the inner panels show."""
    hidden_groups: tuple[str, ...] = ()
    former_names: dict[str, str] = Field(default={})
    """Of the groups that a figure renamed, which so keep their simulated people and the data laid over them."""
    hidden_lines: tuple[str, ...] = ()
    """Legend entries that are switched off, as `looks.line_key` writes them."""
    hues: dict[str, Style] = Field(default={})
    dashes: dict[str, Style] = Field(default={})
    """The colours of groups and the dashes or colours of models, where they are not those of their position."""
    panels: tuple[PanelName, ...] = ("error", "state", "gain", "posterior")
    result_panels: tuple[Literal["test", "result"], ...] | None = None
    """Those that an export adds to `panels`. None leaves them to it, and lets it drop panels that say nothing."""
    enlarged: PanelName | None = None
    """The panel that has the screen's plots to itself."""
    table: str | None = None
    """The table of the page's report that has the screen to itself, by its name there."""
    align: Literal["start", "last_block"] = "start"
    zoom: Annotated[tuple[Position, Position], AfterValidator(_ascending)] | None = None
    cursor: Annotated[int, between(-MAX_STEPS, MAX_STEPS, whole=True)] | None = None
    pinned: Experiment | None = None
    """An earlier state, drawn as ghosts."""
    matched: tuple[int, int] | None = None
    """Checksums of the last refit of one model to another, by which `edits/matches.py` knows that it still stands."""
    readout: Literal["cursor", "maths", "blocks", "groups"] | None = None
    """The tab at the lower right. None opens the groups' small plots if there are any, and otherwise Why."""
    first_block: Annotated[int, between(1, MAX_STEPS, whole=True)] = 1
    """Where the table of blocks begins."""
    dark: bool = False
    """Whether the lab-meeting view is dark."""
    at_hand: tuple[str, ...] | None = None
    """The parameters whose sliders the lab-meeting view keeps; None takes the first two."""
    task_in_full: bool = False
    """Whether a long lane is tried whole, and not in its short version."""
    task_sketched: bool = False
    """Whether the task is shown in pictures, and not there to be done."""
    reach: ReachView = Field(default_factory=ReachView)
    papers: PapersView = Field(default_factory=PapersView)
    explore: ExploreView = Field(default_factory=ExploreView)
    plan: PlanSettings = Field(default_factory=PlanSettings)
    export: ExportView = Field(default_factory=ExportView)

    @property
    def shows_results(self) -> bool:
        """Whether the page's figures are of fits or plans, which drawing the study does not remake."""
        return self.page in ("fit", "plan")
