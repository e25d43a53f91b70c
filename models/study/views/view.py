"""What is on screen. Groups and models are named, and a name that matches none is passed over."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from reachlab.models.errors import InputError
from reachlab.models.fields import Frozen, between
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.sequence import MAX_STEPS
from reachlab.models.study.views.explore import ExploreView
from reachlab.models.study.views.export import ExportView
from reachlab.models.study.views.plan import PlanSettings
from reachlab.models.study.views.reach import PapersView, ReachView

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
    hidden_lines: tuple[str, ...] = ()
    """Legend entries that are switched off, as `looks.line_key` writes them."""
    hues: dict[str, Style] = Field(default={})
    dashes: dict[str, Style] = Field(default={})
    """The colours of groups and the dashes or colours of models, where they are not those of their position."""
    panels: tuple[PanelName, ...] = ("error", "state", "gain", "posterior")
    enlarged: PanelName | None = None
    """The panel that has the screen's plots to itself."""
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
    reach: ReachView = Field(default_factory=ReachView)
    papers: PapersView = Field(default_factory=PapersView)
    explore: ExploreView = Field(default_factory=ExploreView)
    plan: PlanSettings = Field(default_factory=PlanSettings)
    export: ExportView = Field(default_factory=ExportView)

    @property
    def shows_results(self) -> bool:
        """Whether the page's figures are of fits or plans, which drawing the study does not remake."""
        return self.page in ("fit", "plan")
