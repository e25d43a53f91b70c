"""What the session keeps of the Fit page: the open file, its analysis, and what of them is in view."""

from typing import Any, Literal

from reachlab.components.runtime.session import Session
from reachlab.models.data.analysis import Analysis
from reachlab.models.errors import InputError
from reachlab.models.fields import Frozen
from reachlab.models.study.edits.places import changed
from reachlab.models.study.export_view import ExportView

EXAMPLE = "simulated-example"
"""The key of the one file that the server makes itself."""
UNTICKED = "fit-unticked"
"""The study's typed learners that are left out. Any other is fitted, since that is what it was typed for."""


class Upload(Frozen):
    key: str
    name: str
    layout: str | None = None
    """A digest of its columns, by which its answers are offered again; it is set with the first of them."""
    overlaid: bool = False
    """Whether the workbench shows the data."""
    fitted_to: str | None = None
    """A checksum of the data to which the workbench's curves were fitted."""


class Looking(Frozen):
    """What changes no number, and is no step to undo."""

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


def upload_of(session: Session) -> Upload | None:
    return Upload.model_validate(stored) if (stored := session.private.get("fit")) else None


def required_upload(session: Session) -> Upload:
    if upload := upload_of(session):
        return upload
    raise InputError("no data is open")


def with_upload(session: Session, upload: Upload | None) -> Session:
    return session.with_private("fit", upload and upload.model_dump(mode="json"))


def analysis_of(session: Session) -> Analysis:
    """It names the study's typed learners by their labels, so that it follows their equations."""
    return Analysis.model_validate(session.private.get("fit-analysis", {}))


def with_analysis(session: Session, **fields: Any) -> Session:
    """With these parts of the analysis replaced. Cancelled work starts again, unless only windows changed."""
    analysis = changed(analysis_of(session), **fields)
    paused = looking_of(session).paused and fields.keys() <= {"windows", "compare"}
    return with_looking(session.with_private("fit-analysis", analysis.choices()), paused=paused)


def with_export(session: Session, export: ExportView) -> Session:
    return session.with_private("fit-analysis", changed(analysis_of(session), export=export).choices())


def without_analysis(session: Session) -> Session:
    return session.with_private("fit-analysis", None).with_private(UNTICKED, None)


def looking_of(session: Session) -> Looking:
    key, looking = session.private.get("fit", {}).get("key", ""), Looking.model_validate(session.looking.get("fit", {}))
    return looking if looking.key == key else Looking(key=key)


def with_looking(session: Session, **fields: Any) -> Session:
    return session.with_looking("fit", changed(looking_of(session), **{"naming": False} | fields).model_dump())
