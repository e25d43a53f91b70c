"""What the session keeps of the Fit page: the open file, and the choices of what is fitted."""

from typing import Any

from pydantic import Field

from reachlab.components.pages.fit.candidates import offered, still_valid
from reachlab.components.runtime.session import Session
from reachlab.models.data.options import Reading
from reachlab.models.data.summaries.windows import Window
from reachlab.models.errors import InputError
from reachlab.models.fields import Frozen
from reachlab.models.fitting.fits import Method
from reachlab.models.study.edits.places import changed
from reachlab.models.study.study import Study

EXAMPLE = "simulated-example"
"""The key of the one file that the server makes itself."""


class Upload(Frozen):
    key: str
    name: str
    reading: Reading = Field(default_factory=Reading)
    schedule: Study | None = None
    """The workbench's lanes and reaches, as they were when the user gave them to this file."""
    layout: str | None = None
    """Under what its answers are remembered; it is set with the first of them."""
    overlaid: bool = False
    """Whether the workbench shows the data."""
    fitted_to: str | None = None
    """A checksum of the data to which the workbench's curves were fitted."""
    windows: tuple[Window, ...] | None = None
    """In the file's trial numbers. None stands for the usual ones."""


class Choices(Frozen):
    previewing: bool = False
    models: tuple[str, ...] = ("two_rate", "single_rate", "kalman")
    unticked: tuple[str, ...] = ()
    """The typed learners that are left out. Any other is fitted, since that is what it was typed for."""
    focus: str | None = None
    """The model whose parameters are shown; None is the best."""
    settings: dict[str, dict[str, Any]] = {}  # noqa: RUF012
    method: Method = Method(bootstrap=200)
    resample_slow: bool = False
    """Whether a learner that samples is resampled too."""
    paused: bool = False


_LOOKING = {"previewing", "focus", "paused"}
"""The choices that are no step to undo."""


def upload_of(session: Session) -> Upload | None:
    return Upload.model_validate(stored) if (stored := session.private.get("fit")) else None


def required_upload(session: Session) -> Upload:
    if upload := upload_of(session):
        return upload
    raise InputError("no data is open")


def choices_of(session: Session) -> Choices:
    """The user's choices, less any for typed learners that the study no longer has."""
    stored = session.private.get("fit-choices", {}) | session.looking.get("fit", {})
    choices = Choices.model_validate({key: value for key, value in stored.items() if key in Choices.model_fields})
    known = offered(session.study)
    typed = [name for name, model in known.items() if model.equations and name not in choices.unticked]
    current = {
        "models": tuple(name for name in dict.fromkeys([*choices.models, *typed]) if name in known),
        "settings": {
            key: still_valid(known[key], own) if key in known else own for key, own in choices.settings.items()
        },
    }
    return choices.model_copy(update=current)


def with_upload(session: Session, upload: Upload | None) -> Session:
    return session.with_private("fit", upload and upload.model_dump(mode="json"))


def with_choices(session: Session, **fields: Any) -> Session:
    choices = changed(choices_of(session), **fields)
    typed = [name for name, model in offered(session.study).items() if model.equations]
    choices = changed(choices, unticked=[name for name in typed if name not in choices.models])
    usual = Choices().model_dump(mode="json")
    settings = {key: v for key, v in choices.model_dump(mode="json", exclude=_LOOKING).items() if v != usual[key]}
    return session.with_private("fit-choices", settings).with_looking("fit", choices.model_dump(include=_LOOKING))
