"""What the session keeps of the Fit page: the open file, its analysis, and what of them is in view."""

from typing import Annotated, Any, Literal

from pydantic import Field, PlainSerializer

from reachlab.components.runtime.session import Session
from reachlab.components.runtime.states import PageState, Upload
from reachlab.models.data.analysis import Analysis
from reachlab.models.errors import InputError
from reachlab.models.study.edits.places import changed
from reachlab.models.study.export_view import ExportView

StoredAnalysis = Annotated[Analysis, PlainSerializer(Analysis.choices)]


class FitChoices(PageState, name="analysis", belongs_to="data", page="fit"):
    analysis: StoredAnalysis = Field(default_factory=Analysis)
    """It names the study's typed learners by their labels, so that it follows their equations."""
    unticked: tuple[str, ...] = ()
    """The study's typed learners that are left out. Any other is fitted, since that is what it was typed for."""


class FitInView(PageState, name="in view", belongs_to="tab", page="fit"):
    """What changes no number."""

    key: str = ""
    """Of the upload. Another file starts afresh."""
    view: Literal["means", "parameters", "participants", "windows"] = "means"
    previewing: bool = False
    """Whether the reading is on show in place of that view."""
    ticked: tuple[str, ...] = ()
    """The reading's columns that are to be set at once."""
    search: str = ""
    typing: str | None = None
    """The column whose labels are being given types of trial."""
    focus: str | None = None
    """The learner whose parameters are shown; None is the best."""
    beneath: Literal["values", "checks"] = "values"
    """That learner's table beneath the means."""
    own_values: Literal["dots", "pair", "table"] = "dots"
    """How the participants' values are shown."""
    pair: tuple[str, ...] = ()
    """The parameters that are plotted against each other: y, and then x."""
    paused: bool = False
    resample_slow: bool = False
    """Whether a learner that samples is resampled too."""
    declined: bool = False
    """Whether the offer of an earlier analysis was put away."""
    among: Literal["all", "flagged", "excluded"] = "all"
    sheet: int = 0
    """Which page of the grid."""
    window: str | None = None
    beside: Literal["dots", "levels", "targets"] | None = None
    """The plot beside that of the means. By default it is that of the levels, if there is a split."""
    naming: bool = False
    """Whether that window was just made, and waits for its name."""


def required_upload(session: Session) -> Upload:
    if upload := session.upload:
        return upload
    raise InputError("no data is open")


def analysis_of(session: Session) -> Analysis:
    return session.state(FitChoices).analysis


def with_analysis(session: Session, **fields: Any) -> Session:
    """With these parts of the analysis replaced. Cancelled work starts again, unless only windows changed."""
    analysis = changed(analysis_of(session), **fields)
    paused = in_view(session).paused and fields.keys() <= {"windows", "compare"}
    return with_in_view(session.with_state(FitChoices, analysis=analysis), paused=paused)


def with_export(session: Session, export: ExportView) -> Session:
    return session.with_state(FitChoices, analysis=changed(analysis_of(session), export=export))


def in_view(session: Session) -> FitInView:
    key, last = session.state(Upload).key, session.state(FitInView)
    return last if last.key == key else FitInView(key=key)


def with_in_view(session: Session, **fields: Any) -> Session:
    return session.with_state(FitInView, **vars(in_view(session)) | {"naming": False} | fields)
