"""Which view of the data is on show, and the data as those views need it."""

from dataclasses import dataclass
from typing import Any, Literal

from reachlab.components.pages.fit.cache import remembered
from reachlab.components.pages.fit.loading import loaded, with_adjustments
from reachlab.components.pages.fit.state import Upload, choices_of, upload_of, with_choices
from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.models.data.recordings import Data
from reachlab.models.data.summaries.participant_flags import Flag, flags_by_participant
from reachlab.models.errors import InputError
from reachlab.models.fields import Frozen
from reachlab.models.study.edits.places import changed


class Looking(Frozen):
    key: str = ""
    """Of the upload. Another file starts afresh."""
    view: Literal["means", "parameters", "participants", "windows"] = "means"
    among: Literal["all", "flagged", "excluded"] = "all"
    sheet: int = 0
    """Which page of the grid."""
    window: str | None = None
    beside: Literal["dots", "targets"] = "dots"
    """The plot beside that of the means."""
    naming: bool = False
    """Whether that window was just made, and waits for its name."""


@dataclass(frozen=True, eq=False)
class Shown:
    upload: Upload
    as_read: Data
    data: Data
    """With the user's adjustments."""

    @property
    def everyone(self) -> Data:
        """The same with no one excluded."""
        return with_adjustments(self.as_read, changed(self.upload.reading, exclude=()))

    @property
    def flags(self) -> dict[str, list[Flag]]:
        """Judged among everyone, so that excluding one participant flags no other."""
        everyone = self.everyone
        return remembered(everyone, "flags", lambda: flags_by_participant(everyone))


def looking_of(session: Session) -> Looking:
    upload, looking = upload_of(session), Looking.model_validate(session.looking.get("fit-data", {}))
    return looking if not upload or looking.key == upload.key else Looking(key=upload.key)


def with_looking(session: Session, **fields: Any) -> Session:
    return session.with_looking("fit-data", changed(looking_of(session), **{"naming": False} | fields).model_dump())


def shown(screen: Screen) -> Shown | None:
    """The hand angles that the page has, if they could be read."""
    upload = upload_of(screen.session)
    file = upload and screen.once(loaded)
    return (
        Shown(upload, file.as_read, file.data)
        if upload and file and file.as_read and isinstance(file.data, Data)
        else None
    )


def required(session: Session) -> Shown:
    if found := shown(Screen(session)):
        return found
    raise InputError("the data has not been read yet")


def view_of(screen: Screen) -> str | None:
    """The view on show; None where the page shows something other than hand angles."""
    on_show = screen.once(shown) and not choices_of(screen.session).previewing
    return looking_of(screen.session).view if on_show else None


@gesture
def look_at(session: Session, name: str, value: Any) -> Session:
    fields = {"sheet": 0, name: value}
    return with_looking(with_choices(session, previewing=False), **fields)
