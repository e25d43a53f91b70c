"""Which view of the data is on show, and the data as those views need it."""

from dataclasses import dataclass
from typing import Any

from reachlab.components.pages.fit.cache import remembered
from reachlab.components.pages.fit.loading import loaded, with_adjustments
from reachlab.components.pages.fit.state import analysis_of, in_view, with_in_view
from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.models.data.analysis import Analysis
from reachlab.models.data.recordings import Data
from reachlab.models.data.summaries.groups import Flag, flags_by_participant
from reachlab.models.errors import InputError
from reachlab.models.study.edits.places import changed


@dataclass(frozen=True, eq=False)
class Shown:
    analysis: Analysis
    as_read: Data
    data: Data
    """With the user's adjustments."""

    @property
    def everyone(self) -> Data:
        """The same with no one excluded."""
        return with_adjustments(self.as_read, changed(self.analysis.reading, exclude=()))

    @property
    def flags(self) -> dict[str, list[Flag]]:
        """Judged among everyone, so that excluding one participant flags no other."""
        everyone = self.everyone
        return remembered(everyone, "flags", lambda: flags_by_participant(everyone))


def shown(screen: Screen) -> Shown | None:
    """The hand angles that the page has, if they could be read."""
    file = screen.once(loaded)
    if file and file.as_read and isinstance(file.settled, Data):
        return Shown(analysis_of(screen.session), file.as_read, file.settled)
    return None


def required(session: Session) -> Shown:
    if found := shown(Screen(session)):
        return found
    raise InputError("the data has not been read yet")


def view_of(screen: Screen) -> str | None:
    """The view on show; None where the page shows something other than hand angles."""
    looking = in_view(screen.session)
    return looking.view if screen.once(shown) and not looking.previewing else None


@gesture
def look_at(session: Session, name: str, value: Any) -> Session:
    """Sets one field of `FitInView`. Any but the focus and a pause leaves the reading, for the first page."""
    moved = {} if name in ("focus", "paused", "resample_slow") else {"sheet": 0, "previewing": False}
    return with_in_view(session, **moved | {name: value})
